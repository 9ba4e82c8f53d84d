"""Write out what a clause leaves to the others: `skip them`, `how about tomorrow?`."""

import re

from vita_pipeline.coach.dialogue.reading import pauses, words
from vita_pipeline.coach.dialogue.reading.days import MARK
from vita_pipeline.coach.dialogue.reading.wishes import Kind, leftover, read_clause
from vita_pipeline.training.sessions.mentions import names_a_lift

_DO = r"(?:do|go|make|try|fit|catch up|train|work ?out|lift)"
_LEAD = (
    r"(?:(?:can|could|shall|will) (?:we|i|you) |please |just "
    r"|(?:(?:i|we) )?(?:will|can|could|(?:would )?rather|(?:would like|want|prefer) to) ){0,6}"
)
_ON, _END = r"(?:on )?@\d+@", r"(?: (?:morning|afternoon|evening|night|please|then|instead))*"
_OFFER = re.compile(
    rf"{_LEAD}(?:{_DO} (?:it|that|this|them|(?:the|that) (?:session|workout|one))(?: up| in)? {_ON}"
    rf"|(?:catch|make) up {_ON}|(?:{_DO} )?{_ON} instead|(?:how|what) about {_ON}"
    rf"|@\d+@ (?:(?:would )?works?(?: better)?|does|(?:is|would be) better)){_END}"
)
_SESSION = (
    r"(?:(?:long|easy|tempo) )?(?:run|ride)|intervals|leg day|full body"
    r"|(?:upper|lower)(?! back| leg| arm)"
)
_WISHED = re.compile(
    rf"(?P<lead>{_LEAD})(?P<do>do )?(?:the |my )?(?P<what>{_SESSION}|legs) (?P<day>{_ON}){_END}"
)
_IT = re.compile(r"\b(skip|drop|cancel|remove|hold|keep|leave|take) (it|that|them|those)\b")
_KIND_OF_LIFT = r"(?:overhead|shoulder|leg|incline|romanian|front|bench|lateral|calf|lat|pull) "
_HINDRANCES = {"rest", "short", "travel", "tired", "sore", "ill"}


def link(clauses: list[str], sentence: str, earlier: set[Kind]) -> list[str]:
    """`earlier` is what the sentences before have asked for."""
    kinds = earlier | {wish.kind for each in clauses for wish in read_clause(each)}
    is_hindered = bool(kinds & _HINDRANCES) or "missed" in sentence
    is_hindered |= any(MARK.search(each) and not _OFFER.fullmatch(each) for each in clauses[:-1])
    is_asked = sentence.endswith("?") and "rest" in kinds
    linked, thing = list[str](), ""
    for clause in clauses:
        is_listed = re.search(rf"\b(?:and|or) {re.escape(clause)}", sentence)
        is_bare = is_asked and clause == clauses[-1] and MARK.fullmatch(clause) and not is_listed
        wished = _WISHED.fullmatch(clause)
        goes_on = bool(is_listed and linked and linked[-1].startswith("can we move"))
        if is_hindered and (is_bare or _OFFER.fullmatch(clause)):
            linked.append(f"can we move it to @{MARK.findall(clause)[0]}@")
        elif wished and (wished["do"] or "rather" in wished["lead"] or goes_on):
            linked.append(f"can we move {wished['what']} to {wished['day'].removeprefix('on ')}")
        else:
            linked.append(_with_thing(clause, thing))
        thing = _thing_in(clause) or thing
    return linked


def _with_thing(clause: str, thing: str) -> str:
    if not thing or names_a_lift(clause):
        return clause
    if _IT.search(clause) and not words.LIGHTER.search(clause) and not words.MINUTES.search(clause):
        return _IT.sub(rf"\1 {thing}", clause)
    held = names_a_lift(thing) and pauses.read_hold(f"{clause} {thing}")
    return f"{clause} {thing}" if held and held.lift == thing else clause


def _thing_in(clause: str) -> str:
    """The lift or session that it is about, and not one that it gives as a cause."""
    if re.search(r"\b(?:from|after|since)\b", clause):
        return ""
    found = (each[0] for each in re.finditer(rf"\b(?:{_KIND_OF_LIFT})?[a-z]+", clause))
    if lifts := [each for each in found if names_a_lift(each)]:
        return lifts[-1]
    session = re.search(rf"\b(?:{_SESSION})\b", clause)
    return session[0] if session and not words.IS_PAST.search(clause) else ""


def is_of_training(clause: str) -> bool:
    """As `I will train tomorrow`, whose day is no further day off."""
    verbs = rf"\b(?:{_DO}|run|ride|works|free|fine|good|instead|can|will)\b"
    return bool(re.search(verbs, clause)) and not leftover(re.sub(verbs, " ", clause))
