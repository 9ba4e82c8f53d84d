"""Bring the ways in which people type to one spelling."""

import re
import unicodedata

from vita_pipeline.claims.language.numbers import SMALL
from vita_pipeline.journal.days import WEEKDAYS

_VERBS = (
    "be|do|skip|swap|move|rest|take|have|need|go|train|run|ride|lift|only|just|get|make|not|try|see"
)
_SPELLINGS = {
    r"i'?m": "i am",
    r"i've|ive": "i have",
    rf"i'll|(?<!am )(?<!feel )(?<!feeling )(?<!still )ill(?= (?:{_VERBS})\b(?! day))": "i will",
    r"can'?t|cannot|unable to|not able to|won'?t be able to": "can not",
    r"won'?t": "will not",
    r"(do|does|did|is|are|was|were|have|has|could|should|would)n'?t": r"\1 not",
    r"(it|that|what|there|how)'s": r"\1 is",
    r"(\w+)(?<!day)(?<!row)'s(?= (?:better|fine|ok|off|sore|cancel+ed|been|gone|still|a bit)\b)": (
        r"\1 is"
    ),
    r"let'?s": "please",
    r"i'd": "i would",
    r"pl[sz]": "please",
    r"anymore": "any more",
    r"gonna": "going to",
    r"wanna": "want to",
    r"tdy|2day|tonight|tonite|this (?:morning|afternoon|evening|am|pm)": "today",
    r"tmr+w?|tmw|tmoz|tomm?o?|tomoz|2moro|2morrow": "tomorrow",
    r"tom+or+ows": "tomorrow",
    r"todays": "today",
    r"wkn?d|wkend": "weekend",
    r"nxt": "next",
    r"wk(s?)": r"week\1",
    r"'?till?|untill|up to(?= (?:mon|tue|wed|thu|fri|sat|sun))": "until",
    r"thru": "through",
    r"b/c|cos|coz|cuz|bc": "because",
    r"w/o": "without",
    r"dbs?|dumb ?bells?|dumb?ells?|dumbbels?": "dumbbells",
    r"kbs?|kettle ?bells?": "kettlebells",
    r"bw|body.weight": "bodyweight",
    r"mon": "monday",
    r"tues?": "tuesday",
    r"weds?": "wednesday",
    r"thu|thurs?|thrs|thr": "thursday",
    r"fri": "friday",
    r"(?<!i )sat(?! (?:all|down|at|around|too|for (?:hours|ages))\b)": "saturday",
    r"(?<!the )(?<!much )sun": "sunday",
    rf"({'|'.join(WEEKDAYS)})s": r"\1",
    rf"missed (?:on )?(?=(?:{'|'.join(WEEKDAYS)}))(\w+)": r"missed last \1",
    r"half an? h(?:ou)?r|half.hour": "30 minutes",
    r"an hour and a half": "90 minutes",
    r"(?:a )?quarter of an hour": "15 minutes",
    r"an hour": "60 minutes",
    r"forty.?five": "45",
    r"twenty.?five": "25",
    r"thirty.?five": "35",
    r"fifteen": "15",
    r"twenty": "20",
    r"thirty": "30",
    r"fou?rty": "40",
    r"fifty": "50",
    r"(?:a )?couple(?: of)?": "2",
    r"(?:a )?few(?= (?:more )?days)": "3",
    r"(busy|hectic|crazy) week": r"busy this week",
    r"(?<=min |ins |tes )(?:a|per|each) day": "",
    r"a fortnight": "2 weeks",
} | {
    rf"{word}(?= (?:more )?(?:day|week|night|hour|min|clean|good|session|workout))": str(n)
    for n, word in enumerate(SMALL[1:15], 1)
}
_PATTERNS = [(re.compile(rf"(?<![\w'])(?:{old})(?!\w)"), new) for old, new in _SPELLINGS.items()]
# Long enough that one slip makes no other word of them, but for those of `_OTHER_WORDS`.
_MENDED = (
    *WEEKDAYS,
    "tomorrow",
    "today",
    "travel",
    "travelling",
    "minutes",
    "exhausted",
    "weekend",
)
_LONG = ("wednesday", "saturday", "tomorrow")  # in which two slips are mended
_OTHER_WORDS = {
    "sundae",
    "sundry",
    "toady",
    "gravel",
    "ravel",
    "travels",
    "weakend",
    "minute",
    "toddy",
}


def tidy(text: str) -> str:
    """Small letters without accents, abbreviations written out, and slips in key words mended."""
    plain = unicodedata.normalize("NFKD", re.sub("[\u2018\u2019`\u00b4]", "'", text)).casefold()
    plain = "".join(each for each in plain if not unicodedata.combining(each))
    plain = re.sub(r"\s{20,}", lambda run: "\n" if "\n" in run[0] else " ", plain)
    plain = re.sub(r"\s*(?:<->|<>|\u2194|\u21c4)\s*", " <> ", plain)
    plain = re.sub(r"\s*(?:-{1,9}>|=>|\u2192)\s*", " to ", plain)
    plain = re.sub(r"[\u2010-\u2015]", "-", plain).replace("&", " and ")
    plain = re.sub(r"(?<=\d)\.\.(?=\d)", " to ", plain)
    plain = re.sub(r"(?<=\d),(?=[27]?5 ?(?:kg|lb|$))", ".", plain)
    plain = re.sub(r"\bw/(?!o\b)", "with ", plain)
    plain = re.sub(
        r"\b(mon|tues?|weds?|thu|thurs?|fri|sat|mins?)\.(?= (?:to|and|-|with)\b)", r"\1", plain
    )
    plain = re.sub(r'[^\S\n]+|[*"\u201c\u201d]', " ", plain)
    for pattern, new in _PATTERNS:
        plain = pattern.sub(new, plain)
    plain = re.sub(r"[a-z]{5,}", lambda word: _mended(word[0]), plain)
    return re.sub(r"(?<=day|row)'s\b", "", plain).strip()


def _mended(word: str) -> str:
    from rapidfuzz.distance import OSA

    if word in _MENDED or word in _OTHER_WORDS:
        return word
    slips = {each: OSA.distance(word, each) for each in _MENDED if each[0] == word[0]}
    near = [each for each, count in slips.items() if count == 1]
    near = near or [each for each, count in slips.items() if count == 2 and each in _LONG]
    return near[0] if len(near) == 1 else word
