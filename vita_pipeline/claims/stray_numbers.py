"""Find the numbers and dates of a sentence that its evidence does not hold at all."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from vita_pipeline.claims.language.numbers import SMALL, TENS
from vita_pipeline.journal.days import MONTHS

_WORDS = {
    **{word: value for value, word in enumerate(SMALL) if word != "one"},  # "one of", "the one"
    **{word: 20 + 10 * n for n, word in enumerate(TENS)},
    **{f"{t}-{SMALL[u]}": 20 + 10 * n + u for n, t in enumerate(TENS) for u in range(1, 10)},
    "twice": 2,
    "dozen": 12,
    "hundred": 100,
    "thousand": 1000,
}
_MONTH = "|".join(f"{name[:3].title()}(?:{name[3:]})?" for name in MONTHS)
_DAY, _YEAR = r"\d{1,2}(?!\d|[.,]\d)(?:st|nd|rd|th)?", r"(?:19|20)\d\d\b"
_ISO_DATE = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)\b")
_WORDED_DATE = re.compile(
    rf"(?<![\w.])(?:{_DAY} (?:of )?(?:{_MONTH})\b|(?:{_MONTH})\.? {_DAY})(?:,? {_YEAR})?"
)
# Digits after a letter are part of a name: A1c, B12, VO2. After a number and `x` they are not.
_NUMBER = re.compile(
    r"(?P<sign>(?<![\w%)])[-−+])?(?:(?<![^\W_])|(?<=\d[xhm]))"
    r"(?P<digits>\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.])\.\d+)"
    rf"|\b(?P<word>{'|'.join(sorted(_WORDS, key=len, reverse=True))})\b",
    re.IGNORECASE,
)


def unfounded_numbers(summary: str, facts: str) -> list[str]:
    """As they are written. The day and month of a date are no licence for those numbers."""
    days = {day for found in _ISO_DATE.finditer(facts) if (day := _iso(found))}
    known = {(sign, value) for sign, value, _ in _numbers(_ISO_DATE.sub(" ", facts))}
    known |= {("", value) for _, value in known} | {("+", v) for sign, v in known if not sign}
    known |= {("", Decimal(day.year)) for day in days}

    unfounded = [found[0] for found in _ISO_DATE.finditer(summary) if _iso(found) not in days]
    rest = _ISO_DATE.sub(" ", summary)
    worded: list[str] = _WORDED_DATE.findall(rest)
    unfounded += [text for text in worded if text not in facts and not _is_among(text, days)]
    numbers = _numbers(_WORDED_DATE.sub(" ", rest))
    unfounded += [text for sign, value, text in numbers if (sign, value) not in known]
    return list(dict.fromkeys(unfounded))


def _numbers(text: str) -> Iterator[tuple[str, Decimal, str]]:
    for found in _NUMBER.finditer(text):
        digits, word = found["digits"], found["word"]
        value = Decimal(digits.replace(",", "") if digits else _WORDS.get(word.lower(), -1))
        yield (found["sign"] or "").replace("−", "-"), value, found[0]


def _iso(found: re.Match[str]) -> date | None:
    try:
        return date(*map(int, found.groups()))
    except ValueError:
        return None


def _is_among(worded: str, days: set[date]) -> bool:
    month = next(n for n, name in enumerate(MONTHS, start=1) if name[:3].title() in worded)
    day, *year = map(int, re.findall(r"\d+", worded))
    return any(
        (each.month, each.day) == (month, day) and year in ([], [each.year]) for each in days
    )
