"""Parts of the body, symptoms, what is taken, lab markers and lifts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vita_pipeline.markers import Catalogue
from vita_pipeline.recall.entities.finding.model import GROUPS, Finding, catalogue, split, word_list
from vita_pipeline.recall.entities.names import Phrases, key_of, sentence_at
from vita_pipeline.training.sessions.concern_words import FEELING, PAIN, any_of
from vita_pipeline.wearables.exercises import Exercises

_LIFT_DAYS = 3  # Our choice: a lift that is named once or twice needs no file.
_CLAUSE = re.compile(r"[,;:]| (?:but|so|then|while|though|because) ")
_CARE = any_of(r"""
    mri x_?ray ultrasound scan surgery operation rehab physio\w* iced icing taped brace injection
    fractur\w+ broke broken bruis\w+ tear cramp\w* healed healing twinge splints
    blister\w* \w+itis
""")
_OWNED = re.compile(r"\b(?:my|left|right|sore|bad|stiff|tight) $")
_BACK_BEFORE = re.compile(r"(?:^|\b(?:my|the|sore|bad|stiff|tight|mid) )$")
_BACK_AFTER = re.compile(
    r" (?:of|to|at|in|on|from|home|into|with|after|for|half|nine|seat"
    r"|\w+ing\b(?<!hurting)(?<!aching))\b"
)
_IDIOM = re.compile(
    r"pain in the neck|neck and neck|achilles'? heel|elbow grease|cold shoulder|hard shoulder"
    r"|shoulder to shoulder|knee[- ]jerk|(?:flu|covid) (?:shot|jab|vaccin\w+|booster)"
    r"|creatine (?:phospho)?kinase|stress (?:test|fracture|reaction|score)|cabin fever"
    r"|training stress|cramp\w* my style|wine (?:vinegar|sauce)|cough\w* up \W?\d"
    r"|(?:pump\w*|cast|flat) iron"
    r"|iron ?man|(?:what|such|bit of) a headache|headache to\b"
)
_DENIED = re.compile(r"\b(?:no|not|without|zero|never)\b(?: \w+){0,2} $")
_RELATIVE = (
    r"(?:mum|mom|mother|dad|father|wife|husband|partner|son|daughter|kid"
    r"|baby|toddler|dog|cat)s?"
)
_OF_ANOTHER = re.compile(
    rf"(?:\b(?:his|her|their|{_RELATIVE}'s)|\b(?:he|she|{_RELATIVE}) "
    r"(?:has|have|had|got|is|was|takes))"
    r"(?: (?!and|but|my|me|i\b|to\b|\w+ing\b)\w+){0,2} $"
)
_TAKEN = any_of(r"""
    tak(?:e|es|ing|en) took start\w* stop\w* quit\w* cut\w* skip\w* dos(?:e|es|ing) supplement\w*
    tablets? pills? capsules? \d*mg \d*mcg \d*iu infusion low levels? deficien\w+ too_m(?:uch|any)
    no late glass\w* bottles? drank drink\w* gave_up switch\w* decaf
""")
_LAB = any_of(r"""
    labs? blood\w* results? levels? test\w* retest\w* panel came_back range mg/dl mmol\S* fasting
    elevated cgm spik\w+
""")
_ENDS_THERE = re.compile(
    r"\s*(?:$|[^\w\s]|(?:and|but|so|since|from|for|is|has|on|coming|again|all|this|that|now)\b)"
)
# The endings that the international names of medicines share.
_DRUG = re.compile(
    r"\b[a-z]{2,}(?:triptan|olol|sartan|[ano]opril|[ai]pril|dipine|prazole|conazole|cillin|mycin"
    r"|floxacin|oxetine|alopram|fenac|profen|gliflozin|glutide|asteride|nisolone|nisone|azepam)\b",
    re.IGNORECASE,
)
_MOVEMENT = re.compile(
    r"\b(?:(?:squat|bench|dead ?lift)(?:t?ed|t?ing)?|press"
    r"|row|curl|lunge|dip|(?:pull|chin|push)[- ]?up"
    r"|pull[- ]?down|thrust|snatch|shrug|raise|swing|rdl|ohp)(?:e?s)?\b",
    re.IGNORECASE,
)
_NO_LIFT = re.compile(r"(?:park|a) bench|in a row|a dip|dips? in|a row with|diddly squat")
_SHORT_FOR = {"bench": "bench press", "rdl": "romanian deadlift", "ohp": "overhead press"}
_ALONE = re.compile(r"squat|bench|dead ?lift|lunge|dips|(?:pull|chin|push)[- ]?up|rdl|ohp|pull")


class _Term(NamedTuple):
    group: str
    name: str
    is_doubtful: bool
    letters: str = ""  # if it counts only in these very letters


class Topics:
    def __init__(self, markers: Catalogue, exercises: Exercises) -> None:
        self._exercises = exercises
        self._terms = Phrases[_Term]()
        for group in GROUPS:
            for name, words in catalogue()[group].items():
                for word in split(words):
                    self._terms.add(word, _Term(group, name, word.endswith("?")))
        for marker in markers.markers.values():
            if marker.specimen == "blood" or marker.name in ("VO2 Max", "Visceral Fat Mass"):
                aliases = (
                    e.text for e in marker.aliases if e.language == "en" and not e.needs_unit
                )
                for word in (marker.name, *aliases):
                    self._add_marker(word, marker.name)

    def _add_marker(self, word: str, name: str) -> None:
        key = key_of(word)
        is_short = len(key) <= 4 and key not in word_list("lab_letters")
        is_doubtful = key in word_list("everyday") or is_short
        if len(key) > 1:
            self._terms.add(word, _Term("marker", name, is_doubtful, word * is_short))

    def find(self, text: str) -> list[Finding]:
        lifts = list(self._lifts(text))
        terms = [each for each in self._of_terms(text) if not any(map(each.overlaps, lifts))]
        drugs = (
            Finding("topics", e[0].capitalize(), e[0], e.start()) for e in _DRUG.finditer(text)
        )
        return [*terms, *lifts, *(e for e in drugs if not any(map(e.overlaps, terms)))]

    def in_title(self, title: str) -> list[Finding]:
        """The part that an imaging study is of."""
        return [
            Finding(
                "topics", term.name, title[start:end], start, None if term.name == "Chest" else 1
            )
            for start, end, (term, *_) in self._terms.find(title)
            if term.group == "body"
        ]

    def of_marker(self, marker: str) -> str:
        """`Vitamin D, 25-Hydroxy` goes with the supplement."""
        first = next(self._terms.find(marker), None)
        if first and first[2][0].group == "intake" and marker[first[1] :][:1] in ("", ","):
            return first[2][0].name
        return marker

    def lift_named(self, printed: str) -> str | None:
        found = self._exercises.identify(printed)
        return found.name.partition(" (")[0] if found and not found.is_cardio else None

    def _of_terms(self, text: str) -> Iterator[Finding]:
        for start, end, terms in self._terms.find(text):
            term, said = terms[0], text[start:end]
            first, last = sentence_at(text, start)
            before, after = (
                e.lower().replace("’", "'") for e in (text[first:start], text[end:last])
            )
            sentence = before + said.lower() + after
            idioms = (each.span() for each in _IDIOM.finditer(sentence))
            if term.letters not in ("", said) or (
                term.group != "marker" and any(a <= len(before) < b for a, b in idioms)
            ):
                continue
            counts, is_enough = _judge(term, before, said.lower(), after)
            is_ailment = term.group in ("body", "symptoms")
            counts = counts and not (is_ailment and _OF_ANOTHER.search(before))
            if counts:
                side = re.search(r"\b(?:left|right) $", before) if term.group == "body" else None
                start -= len(side[0]) if side else 0
                yield Finding("topics", term.name, text[start:end], start, 1 if is_enough else None)

    def _lifts(self, text: str) -> Iterator[Finding]:
        for found in _MOVEMENT.finditer(text):
            if _NO_LIFT.search(text[max(found.start() - 5, 0) : found.end() + 5].lower()):
                continue
            lead = re.search(
                r"(?:[^\W\d]+[ -]){0,3}$", text[max(found.start() - 40, 0) : found.start()]
            )
            words = re.findall(r"[^\W\d]+[ -]", lead[0] if lead else "")
            tail = re.match(r"(?i) press(?:es)?\b", text[found.end() :])
            if tail or (not words and not _ALONE.match(found[0].lower())):
                continue
            for skipped in range(len(words) + 1):
                said = "".join(words[skipped:]) + found[0]
                short = re.sub(r"(?:(?<=t)t)?(?:ed|ing)$|(?<!s)s$", "", said.lower())
                is_named = skipped < len(words) or _ALONE.match(said.lower())
                if key_of(said).split()[0] in word_list("not_names") or not is_named:
                    continue
                if name := self.lift_named(_SHORT_FOR.get(short, short)):
                    yield Finding("topics", name, said, found.end() - len(said), _LIFT_DAYS)
                    break


def _judge(term: _Term, before: str, said: str, after: str) -> tuple[bool, bool]:
    """Whether it is a mention, and whether that is reason enough for a file."""
    sentence = before + said + after
    if term.group == "body":
        return _judge_body(term, before, said, after)
    if term.group == "symptoms":
        is_meant = not term.is_doubtful or said in ("stress", "flu") or _ENDS_THERE.match(after)
        return bool(is_meant), not _DENIED.search(before)
    context = _LAB if term.group == "marker" else _TAKEN
    is_measured = term.group == "marker" and term.letters and re.match(r" (?:\w+ ){0,3}\d", after)
    return bool(not term.is_doubtful or is_measured or context.search(sentence)), True


def _judge_body(term: _Term, before: str, said: str, after: str) -> tuple[bool, bool]:
    following = re.match(r"[ -](\w+)", after)
    if following and following[1] in word_list("after_body") and not _OWNED.search(before):
        return False, False
    lead = _CLAUSE.split(before)[-1]
    if said == "back" and not lead.endswith("my "):
        is_named = _BACK_BEFORE.search(lead.lstrip()) or after.startswith((" pain", " ache"))
        if not is_named or _BACK_AFTER.match(after):
            return False, False
    near = " ".join(lead.split()[-5:]), " ".join(_CLAUSE.split(after)[0].split()[:5])
    around = f"{near[0]} {said} {near[1]}" if term.is_doubtful else before + said + after
    is_hurt = bool(PAIN.search(around) or FEELING.search(around) or _CARE.search(around))
    if not term.is_doubtful:
        return True, is_hurt or bool(_OWNED.search(before))
    is_state = said == "back" and re.match(r" (?:is|was|feels|felt)\b", after)
    return is_hurt or bool(is_state), is_hurt
