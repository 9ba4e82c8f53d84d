"""A number in digits or in words, with the precision at which it is said."""

import re
from typing import NamedTuple

SMALL = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = {word: n for n, word in enumerate(SMALL)} | {
    word: 20 + 10 * n for n, word in enumerate(TENS)
}
ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth",
    "eighteenth", "nineteenth", "twentieth",
)  # fmt: skip
_DIGIT = "|".join(SMALL[:10])
_TO_99 = rf"(?:(?:{'|'.join(TENS)})(?:[ -](?:{_DIGIT})\b)?|{'|'.join(reversed(SMALL))})\b"
_TO_999 = rf"(?:(?:a|{_TO_99}) hundred(?:(?: and)? {_TO_99})?|{_TO_99})"
_WORDED = rf"(?:(?:a|{_TO_999}) thousand(?:,?(?: and)? {_TO_999})?|{_TO_999}|a dozen)"
COUNT = rf"(?:\d{{1,4}}|{_WORDED}|an?\b|a couple of)"
_LONGEST = 100  # characters; with a few hundred decimals, the step would be zero
_NUMBER = re.compile(
    r"(?:(?P<digits>\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d{1,12}(?:\.\d+|,\d\d?(?![\d,]))?|\.\d+)"
    rf"(?P<scale> thousand| million)?|(?P<words>{_WORDED})(?P<point> point(?: (?:{_DIGIT})\b)+)?)"
    r"(?P<part>[ -]and[ -](?:a[ -]half|a[ -]quarter|three[ -]quarters)| ?[½¼¾]| 1/2)?"
)
_PARTS = (("three", 0.75), ("¾", 0.75), ("quarter", 0.25), ("¼", 0.25), ("", 0.5))


class Number(NamedTuple):
    value: float
    step: float  # of its last digit
    end: int


def read_number(text: str, start: int) -> Number | None:
    found = _NUMBER.match(text, start)
    if found is None or len(found[0]) > _LONGEST:
        return None
    if digits := found["digits"]:
        digits = re.sub(r",(?=\d{3})", "", digits).replace(",", ".")
        scale = {" thousand": 1e3, " million": 1e6}.get(found["scale"], 1)
        value, step = float(digits) * scale, 10.0 ** -len(digits.partition(".")[2]) * scale
    else:
        decimals = "".join(str(_VALUES[word]) for word in (found["point"] or "").split()[1:])
        value, step = float(f"{count_of(found['words'])}.{decimals}0"), 10.0 ** -len(decimals)
        step = 1000 if found["words"].endswith("thousand") else step
    if part := found["part"]:
        share = next(share for word, share in _PARTS if word in part)
        value, step = value + share, 0.5 if share == 0.5 else 0.25
    return Number(value, step, found.end())


def count_of(text: str) -> int:
    """Of what `COUNT` matches."""
    if text.isdigit():
        return int(text)
    done = going = 0
    for word in re.findall(r"[a-z]+", text):
        if word == "thousand":
            done, going = max(going, 1) * 1000, 0
        elif factor := {"hundred": 100, "dozen": 12, "couple": 2}.get(word):
            going = max(going, 1) * factor
        else:
            going += _VALUES.get(word, 0)
    return done + going or int(text != "zero")
