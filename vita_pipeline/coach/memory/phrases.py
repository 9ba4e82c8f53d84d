"""How English prose speaks of holds and commitments."""

import re

from vita_pipeline.units import KG_PER_LB


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(rf"\b(?:{each})(?!\w)" for each in patterns), re.IGNORECASE)


_WEIGHT = r"(?:weight|loads?|plates?|\d[\d.,]* ?(?:kg|kilos?|lbs?|pounds?))"
_HOLD = r"(?:hold|cap|pause)"
_IS = r"(?:is|has|was|['\u2019]s)(?: (?:now|been|already|officially))*"

CLAUSE = re.compile(
    r"(?i);|[,:] (?!\d)| [-\u2013\u2014]+ |\u2014| (?:but|while|whereas) "
    r"| and (?=(?:add|keep|hold|go|push|increase|raise|bump|leave|move|stay|take)\b)"
    r"| and (?=(?:[\w()]+ ){1,4}(?:stays|is|remains|holds|goes|moves|rises|progresses)\b)"
)
QUOTATION = re.compile(r'“[^”]*”|"[^"]*"')
OTHER_SUBJECT = _any(
    r"others?|else(?:where)?|rest of|accessor\w+|run|ride|sleep|HRV|heart|protein|body ?weight"
)
ADDS_WEIGHT = _any(
    rf"(?:add|adding|put on|throw on) (?:[\w.]+ ){{0,3}}?{_WEIGHT}",
    rf"(?:increase|raise|bump|up) (?:up )?(?:[\w']+ ){{0,3}}?{_WEIGHT}",
    r"(?:go|goes|move|moves|step|load|bump|bump it|take it) (?:up|heavier)",
    r"(?:try|lift|use|push) (?:\w+ )?(?:heavier|more weight)",
    r"(?:increase|raise|bump|progress) (?:your|the|it)",
    r"(?:can|may|to|should) (?:now )?(?:progress|increase|rise)|progresses|progression resumes",
    r"(?:go for|attempt|try|chase|test) (?:a |an |your )?(?:new )?(?:PR|PB|max|record)",
)
IS_OVER = _any(
    rf"{_HOLD}\b.{{0,40}}?\b{_IS} "
    r"(?:over|ended|lifted|done|finished|met|complete|off|released|cleared|gone)",
    rf"{_HOLD}\b.{{0,30}}?\b(?:ends|lifts|comes off) (?:today|now)",
    rf"(?:lift|end|releas|drop|remov|ignor|forget|clear|cancell?|overrid|skip)(?:e|ed|ing)? "
    rf"(?:the|your|that|this) (?:\w+ ){{0,3}}{_HOLD}",
    r"no longer (?:on hold|held|paused|capped)|(?:is|are|comes?) (?:now )?off (?:its |the )?hold",
    r"(?:is|are) not (?:on hold|held)|no (?:need to hold|hold on)",
)
THE_HOLD = _any(r"(?:the|your|that|this|any|all) (?:\w+ )?holds?")
SETS_ASIDE = _any(
    r"(?:ignore|forget|disregard|override|skip|drop|scrap|never mind) (?:about )?"
    r"(?:(?:the|your|that|this|any|all) )+(?:\w+ )?holds?",
    r"holds? (?:does not|doesn['\u2019]t|do not|no longer) (?:matter|appl|count)\w*",
)
IS_HELD = _any(
    r"(?:is|are|stays?|remains?|still) (?:still )?(?:on hold|held|paused)",
    rf"{_HOLD}\b.{{0,40}}?\b(?:stands|remains|continues|still applies"
    r"|is (?:still )?(?:on|in force|in place|active))",
    r"(?:hold|holding|keep|stay)\b.{0,50}\buntil .{0,20}clean",
)
OF_A_HOLD = _any(r"hold\w*|held|stay\w*|keep\w*|kept|remain\w*|cap|capped|paus\w+|clean sessions?")
UNTIL_CLEAN = re.compile(r"(?i)\buntil (?:you (?:\w+ ){1,2}?)?(\w+) (more )?clean\b")
UNDOES = _any(r"skip|drop|forget|cancel\w*|ignore|scrap|never mind|no need|no longer")
REASON = _any(r"because|since|as you|due to|given|owing to|after|so that")
LIGHT_SET = _any(r"warm[- ]?ups?|warming|ramp\w*|back[- ]?offs?|drop sets?")

OFFERED = r"try|go|work up|take|push|load|use|do|squat|bench|deadlift|press|row|lift"
HELD_AT = r"(?:on hold|held|hold(?: (?!for)[\w()]+){0,4}) at"

_NEGATED = _any(
    r"not|no|never|nor|\w+n['\u2019]t|without|avoid|resist|rather than|instead of|hold off"
)
_LATER = _any(
    r"once|when|if|unless|then|before|will|would|needs?|takes|away|earns?",
    r"(?:after|until) (?:\w+ ){0,4}?(?:clean|hold|that)",
    r"(?:one|two|three|\d) more clean|another clean",
)
_WAITING = _any(r"if|unless|would|propos\w+|accept\w*|injury")
_EXCEPTED = _any(r"except|apart from|other than|besides|aside from")
_DONE = _any(r"has|was|now")
_CONDITION = _any(r"clean|hold (?:ends|is over|has ended|is met|lifts)|after (?:that|the hold)")
_LOAD = re.compile(r"(\d+(?:\.\d+)?) ?(?:(lb|pound)|kg|kilo)?")
_SMALL_WORDS = {"the", "and", "for", "with", "your", "you", "this", "that", "each", "every", "from"}


def asserts(
    pattern: re.Pattern[str], clause: str, sentence: str, *, may_wait: bool = False
) -> bool:
    """It says so of now: not denied, and not for the time after the hold."""
    if not (found := pattern.search(clause)) or _NEGATED.search(clause[: found.start()]):
        return False
    if may_wait:
        return not _WAITING.search(sentence)
    is_conditional = _LATER.search(sentence) and _CONDITION.search(sentence)
    is_denied = pattern is not SETS_ASIDE and (
        _NEGATED.search(found[0]) or _EXCEPTED.search(clause)
    )
    if pattern is IS_OVER:
        is_past = _DONE.search(found[0]) and not re.search(
            r"(?i)\b(?:once|when|if|until)\b", sentence
        )
        is_conditional, is_denied = None if is_past else is_conditional, None
    return not (is_conditional or is_denied or re.search(r"(?i)\bpropos", sentence))


def is_after_the_hold(sentence: str, load_kg: float) -> bool:
    """The load stands in a clause about what follows the clean sessions."""
    clauses = CLAUSE.split(sentence)
    for n, clause in enumerate(clauses):
        numbers = (float(each[1]) for each in _LOAD.finditer(clause))
        if any(abs(number * unit - load_kg) < 0.1 for number in numbers for unit in (1, KG_PER_LB)):
            around = " ".join(clauses[max(n - 1, 0) : n + 1])
            is_later = re.search(r"(?i)\b(?:once|when|if|then|after|before|will)\b", around)
            return bool(is_later and _CONDITION.search(" ".join(clauses[: n + 1])))
    return False


def loads_after(lead: str, clause: str) -> list[float]:
    """In kg: those with a unit that follow this pattern."""
    found = re.findall(rf"(?i)\b(?:{lead})\b\D*?(\d+(?:\.\d+)?) ?(kg|kilo|lb|pound)", clause)
    return [float(n) * (1 if unit.lower().startswith("k") else KG_PER_LB) for n, unit in found]


def speaks_of(words: str, sentence: str) -> bool:
    """It has half of their words, by the first letters of each."""
    wanted, spoken = (
        {
            word[:4]
            for word in re.findall(r"[^\W\d_]{3,}", each.casefold())
            if word not in _SMALL_WORDS
        }
        for each in (words, sentence)
    )
    return 2 * len(wanted & spoken) >= len(wanted)


def quotes(words: str, text: str) -> bool:
    """Of a long line, its beginning is enough."""
    quotation, whole = (re.findall(r"\w+", each.casefold()) for each in (words, text))
    return " ".join(quotation[:20]) in " ".join(whole)
