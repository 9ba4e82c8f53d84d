"""Read dates and weekdays."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date

from vita_pipeline.claims.language import times
from vita_pipeline.claims.language.numbers import ORDINALS, count_of
from vita_pipeline.claims.language.time_patterns import NO_UNIT, Readers
from vita_pipeline.claims.language.times import DAY, Span, When, months_before, on
from vita_pipeline.journal.days import MONTHS, WEEKDAYS, month_named

READERS = Readers()
YEARS_BACK = 12  # in which a month without its year is looked for
_DAYS_AHEAD = 60  # within which a date without its year may be a coming one

MONTH = rf"(?P<month>{'|'.join(MONTHS)}|(?:{'|'.join(m[:3] for m in MONTHS)}|sept)\b\.?)"
_WEEKDAY = rf"(?P<weekday>{'|'.join(WEEKDAYS)}|(?:mon|tues?|wed|thu|thurs?|fri|sat|sun)\b\.?)"
_DAY = rf"(?P<day>\d\d?)(?:st|nd|rd|th)?{NO_UNIT}"
YEAR = rf"(?P<year>(?:19|20)\d\d|'\d\d){NO_UNIT}"
_PART = r"(?: (?P<part>night|morning|afternoon|evening))?"
_NAMED = rf"(?:(?:the )?(?P<night>night (?:of|to)) )?(?:{_WEEKDAY},? \(?)?(?:the )?"


_WORDED_DAY = rf"(?:(?P<tens>twenty|thirty)[ -])?(?P<word>{'|'.join(ORDINALS)}|thirtieth)"
_WORDED_DATES = (
    re.compile(rf"(?<=the ){_WORDED_DAY}(?= of (?:{'|'.join(MONTHS)})\b|$|,)"),
    re.compile(rf"(?P<before>\b(?:{'|'.join(MONTHS)}) (?:the )?){_WORDED_DAY}\b(?! of| time)"),
)


def with_days_in_digits(text: str) -> str:
    """`the twenty-fifth of April`"""

    def in_digits(found: re.Match[str]) -> str:
        is_alone = "before" not in found.groupdict() and not text.startswith(" of", found.end())
        if is_alone and not follows(found, "on the"):
            return found[0]
        day = 30 if found["word"] == "thirtieth" else ORDINALS.index(found["word"]) + 1
        return f"{found.groupdict().get('before', '')}{day + count_of(found['tens'] or 'zero')}th"

    for pattern in _WORDED_DATES:
        text = pattern.sub(in_digits, text)
    return text


def _weekday_named(word: str) -> int:
    return [each[:3] for each in WEEKDAYS].index(word[:3])


def year_of(text: str) -> int:
    number = int(text.lstrip("'"))
    return number + 2000 * (number < 100)


def follows(found: re.Match[str], words: str) -> bool:
    return bool(
        re.search(rf"(?:{words}) ?$", found.string[max(found.start() - 20, 0) : found.start()])
    )


@READERS.of(
    rf"{_NAMED}(?P<year>\d{{4}})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
    rf"{_NAMED}{_DAY}(?: of |[ -]){MONTH}(?:(?:,? |-){YEAR}| (?P<which>last|this) year)?",
    rf"{_NAMED}{MONTH} (?:the )?{_DAY}(?:,? {YEAR}| (?P<which>last|this) year)?",
    rf"{_NAMED}(?<=the )(?P<day>\d\d?)(?:st|nd|rd|th)(?! (?:percentile|day|night|time|straight"
    r"|\w+est))",
)
def _date(found: re.Match[str], today: date) -> When | None:
    said = found.groupdict()
    day, word = int(said["day"]), said.get("month")
    if day > 31 and not said.get("year"):  # a value that stands beside a month
        return None
    if not word:
        start = months_before(today, day > today.day)
        days = [start.replace(day=day)]
        with suppress(ValueError):
            days += [today.replace(day=day)] * (day > today.day)
    else:
        month = int(word) if word.isdigit() else month_named(word)
        if said["year"] or said.get("which"):
            year = year_of(said["year"]) if said["year"] else today.year - (said["which"] == "last")
            days = [date(year if 1900 <= year <= 2200 else 0, month, day)]
        else:
            days = _in_recent_years(month, day, today)
    return _named(days, found, today)


def _in_recent_years(month: int, day: int, today: date) -> list[date]:
    """The last one first, then a coming one, then the earlier ones."""
    days = []
    for year in range(today.year + 1, today.year - YEARS_BACK, -1):
        with suppress(ValueError):
            days.append(date(year, month, day))
    past = [each for each in days if each <= today]
    coming = [each for each in days if 0 < (each - today).days <= _DAYS_AHEAD]
    if not past:
        raise ValueError
    return [past[0], *coming, *past[1:]]


def _named(days: list[date], found: re.Match[str], today: date) -> When:
    if word := found["weekday"]:
        near = [each for n, each in enumerate(days[:2]) if not n or (each - days[0]).days > -365]
        agreeing = [each for each in near if each.weekday() == _weekday_named(word)]
        if not agreeing:
            return When("impossible", fault=f"{days[0]} is a {days[0]:%A}.")
        days = agreeing
    ahead = next((each for each in days if each >= today), None)
    when = on(days[0], *(Span(e, e, "spare") for e in days[1:] if e <= today), ahead=ahead)
    return replace(when, is_night=found["night"] == "night of")


@READERS.of(
    rf"{_NAMED}(?P<a>\d\d?)[/.](?P<b>\d\d?)[/.](?P<year>\d{{4}})",
    rf"{_NAMED}(?P<a>\d\d?)/(?P<b>\d\d?)(?:/(?P<year>\d\d))?(?!/)",
)
def _in_digits(found: re.Match[str], today: date) -> When | None:
    if len(found["year"] or "") < 4 and not (
        found["weekday"] or follows(found, r"\bon|since|as of")
    ):
        return None
    days: list[date] = []
    for month, day in ((found["a"], found["b"]), (found["b"], found["a"])):
        with suppress(ValueError):
            year = year_of(found["year"]) if found["year"] else None
            days += (
                [date(year, int(month), int(day))]
                if year
                else _in_recent_years(int(month), int(day), today)[:1]
            )
    if not days:
        raise ValueError
    when = _named(days, found, today)
    return replace(when, spans=tuple(each._replace(fit="fair") for each in when.spans))


@READERS.of(rf"{MONTH} (?P<a>\d\d?) ?(?:-|–|to) ?(?P<b>\d\d?){NO_UNIT}(?:,? {YEAR})?",
        rf"between (?P<a>\d\d?) and (?P<b>\d\d?) {MONTH}(?: {YEAR})?",
    rf"between {MONTH} (?P<a>\d\d?) and (?P<b>\d\d?){NO_UNIT}(?:,? {YEAR})?",
    rf"from (?P<a>\d\d?) to (?P<b>\d\d?) {MONTH}(?: {YEAR})?",
    rf"(?P<a>\d\d?)[-–](?P<b>\d\d?) {MONTH}(?: {YEAR})?")  # fmt: skip
def _days_of_a_month(found: re.Match[str], today: date) -> When:
    month = month_named(found["month"])
    year = year_of(found["year"]) if found["year"] else today.year - (month > today.month)
    return times.between(*(on(date(year, month, int(found[end]))) for end in "ab"))


@READERS.of(
    rf"(?:(?P<which>last|this past|this|next|coming) )?{_WEEKDAY}{_PART}(?: (?:of )?"
    r"(?P<week>last|this|next) week)?"
)
def _weekday(found: re.Match[str], today: date) -> When | None:
    word, which, week = found["weekday"], found["which"], found["week"]
    if (
        word in ("sat", "sun")
        and found.start()
        and not follows(found, r"\bon|[,(:|]|since|from|to")
    ):
        return None
    number = _weekday_named(word)
    in_this_week = today + (number - today.weekday()) * DAY
    last, coming = (
        in_this_week - 7 * DAY * (number > today.weekday()),
        in_this_week + 7 * DAY * (number < today.weekday()),
    )
    if week:
        when = on(in_this_week + {"last": -7, "this": 0, "next": 7}[week] * DAY)
    elif which in ("next", "coming"):
        when = on(coming + 7 * DAY * (coming == today))
    elif which in ("last", "this past"):
        before = in_this_week - 7 * DAY
        when = on(last - 7 * DAY * (last == today), *[Span(before, before)] * (which == "last"))
    elif last == today and found["part"] == "night":
        when = on(today - 7 * DAY, ahead=today)
    else:
        week_ago = [Span(last, last).shifted(-7, fit) for fit in ("spare", "loose")]
        when = on(last, *week_ago * (last == today), ahead=coming)
    return replace(when, is_night=found["part"] == "night")


_NEAR_DAYS = {
    "today": 0, "this morning": 0, "this afternoon": 0, "this evening": 0, "earlier today": 0,
    "yesterday": -1, "the day before yesterday": -2, "tomorrow": 1, "the day after tomorrow": 2,
}  # fmt: skip
_NEAR_NIGHTS = {"last night": -1, "the night before last": -2, "tonight": 0, "this past night": -1}


@READERS.of(rf"(?P<words>{'|'.join([*_NEAR_DAYS, *_NEAR_NIGHTS])}){_PART}")
def _near(found: re.Match[str], today: date) -> When:
    when = on(today + (_NEAR_DAYS | _NEAR_NIGHTS)[found["words"]] * DAY)
    return replace(when, is_night=found["words"] in _NEAR_NIGHTS or found["part"] == "night")


@READERS.of(rf"(?:(?:on )?christmas(?: (?P<eve>eve)| day)?)(?: {YEAR})?")
def _christmas(found: re.Match[str], today: date) -> When | None:
    day = 24 if found["eve"] else 25
    if follows(found, "merry|happy"):
        return None
    return on(
        date(year_of(found["year"]), 12, day)
        if found["year"]
        else _in_recent_years(12, day, today)[0]
    )
