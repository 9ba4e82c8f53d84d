"""Read dates, weekdays, months, seasons and years."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date

from vita_pipeline.claims.language import times
from vita_pipeline.claims.language.numbers import ORDINALS, count_of
from vita_pipeline.claims.language.time_patterns import NO_UNIT, Readers
from vita_pipeline.claims.language.times import DAY, Span, When, month_of, months_before, on
from vita_pipeline.journal.days import WEEKDAYS

READERS = Readers()
_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_THIRDS = {"early": (1, 12), "mid": (9, 22), "late": (19, 31)}  # of a month; they overlap
_YEARS_BACK = 12  # in which a month without its year is looked for
_DAYS_AHEAD = 60  # within which a date without its year may be a coming one

_MONTH = rf"(?P<month>{'|'.join(_MONTHS)}|(?:{'|'.join(m[:3] for m in _MONTHS)}|sept)\b\.?)"
_WEEKDAY = rf"(?P<weekday>{'|'.join(WEEKDAYS)}|(?:mon|tues?|wed|thu|thurs?|fri|sat|sun)\b\.?)"
_DAY = rf"(?P<day>\d\d?)(?:st|nd|rd|th)?{NO_UNIT}"
_YEAR = rf"(?P<year>(?:19|20)\d\d|'\d\d){NO_UNIT}"
_PART = r"(?: (?P<part>night|morning|afternoon|evening))?"
_NAMED = rf"(?:(?:the )?(?P<night>night (?:of|to)) )?(?:{_WEEKDAY},? \(?)?(?:the )?"


_WORDED_DAY = rf"(?:(?P<tens>twenty|thirty)[ -])?(?P<word>{'|'.join(ORDINALS)}|thirtieth)"
_WORDED_DATES = (
    re.compile(rf"(?<=the ){_WORDED_DAY}(?= of (?:{'|'.join(_MONTHS)})\b|$|,)"),
    re.compile(rf"(?P<before>\b(?:{'|'.join(_MONTHS)}) (?:the )?){_WORDED_DAY}\b(?! of| time)"),
)


def with_days_in_digits(text: str) -> str:
    """`the twenty-fifth of April`"""

    def in_digits(found: re.Match[str]) -> str:
        is_alone = "before" not in found.groupdict() and not text.startswith(" of", found.end())
        if is_alone and not _follows(found, "on the"):
            return found[0]
        day = 30 if found["word"] == "thirtieth" else ORDINALS.index(found["word"]) + 1
        return f"{found.groupdict().get('before', '')}{day + count_of(found['tens'] or 'zero')}th"

    for pattern in _WORDED_DATES:
        text = pattern.sub(in_digits, text)
    return text


def _index(word: str, names: tuple[str, ...]) -> int:
    return next(n for n, name in enumerate(names) if name.startswith(word[:3]))


def _year(text: str) -> int:
    number = int(text.lstrip("'"))
    return number + 2000 * (number < 100)


def _follows(found: re.Match[str], words: str) -> bool:
    return bool(
        re.search(rf"(?:{words}) ?$", found.string[max(found.start() - 20, 0) : found.start()])
    )


@READERS.of(
    rf"{_NAMED}(?P<year>\d{{4}})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
    rf"{_NAMED}{_DAY}(?: of |[ -]){_MONTH}(?:(?:,? |-){_YEAR}| (?P<which>last|this) year)?",
    rf"{_NAMED}{_MONTH} (?:the )?{_DAY}(?:,? {_YEAR}| (?P<which>last|this) year)?",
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
        month = int(word) if word.isdigit() else _index(word, _MONTHS) + 1
        if said["year"] or said.get("which"):
            year = _year(said["year"]) if said["year"] else today.year - (said["which"] == "last")
            days = [date(year if 1900 <= year <= 2200 else 0, month, day)]
        else:
            days = _in_recent_years(month, day, today)
    return _named(days, found, today)


def _in_recent_years(month: int, day: int, today: date) -> list[date]:
    """The last one first, then a coming one, then the earlier ones."""
    days = []
    for year in range(today.year + 1, today.year - _YEARS_BACK, -1):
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
        agreeing = [each for each in near if each.weekday() == _index(word, WEEKDAYS)]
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
        found["weekday"] or _follows(found, r"\bon|since|as of")
    ):
        return None
    days: list[date] = []
    for month, day in ((found["a"], found["b"]), (found["b"], found["a"])):
        with suppress(ValueError):
            year = _year(found["year"]) if found["year"] else None
            days += (
                [date(year, int(month), int(day))]
                if year
                else _in_recent_years(int(month), int(day), today)[:1]
            )
    if not days:
        raise ValueError
    when = _named(days, found, today)
    return replace(when, spans=tuple(each._replace(fit="fair") for each in when.spans))


@READERS.of(rf"{_MONTH} (?P<a>\d\d?) ?(?:-|–|to) ?(?P<b>\d\d?){NO_UNIT}(?:,? {_YEAR})?",
        rf"between (?P<a>\d\d?) and (?P<b>\d\d?) {_MONTH}(?: {_YEAR})?",
    rf"between {_MONTH} (?P<a>\d\d?) and (?P<b>\d\d?){NO_UNIT}(?:,? {_YEAR})?",
    rf"from (?P<a>\d\d?) to (?P<b>\d\d?) {_MONTH}(?: {_YEAR})?",
    rf"(?P<a>\d\d?)[-–](?P<b>\d\d?) {_MONTH}(?: {_YEAR})?")  # fmt: skip
def _days_of_a_month(found: re.Match[str], today: date) -> When:
    month = _index(found["month"], _MONTHS) + 1
    year = _year(found["year"]) if found["year"] else today.year - (month > today.month)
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
        and not _follows(found, r"\bon|[,(:|]|since|from|to")
    ):
        return None
    number = _index(word, WEEKDAYS)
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


@READERS.of(rf"(?:(?:on )?christmas(?: (?P<eve>eve)| day)?)(?: {_YEAR})?")
def _christmas(found: re.Match[str], today: date) -> When | None:
    day = 24 if found["eve"] else 25
    if _follows(found, "merry|happy"):
        return None
    return on(
        date(_year(found["year"]), 12, day)
        if found["year"]
        else _in_recent_years(12, day, today)[0]
    )


@READERS.of(
    rf"(?:(?P<which>last|this) |(?P<third>early|mid|late)[ -])?{_MONTH}(?:,? (?:of )?{_YEAR}| "
    r"(?:of )?(?P<of>last|this) year)?",
    r"(?P<year>(?:19|20)\d\d)-(?P<month>[01]\d)(?!-)",
)
def _month(found: re.Match[str], today: date) -> When | None:
    said = found.groupdict()
    if found[0] == "may" and not _follows(
        found,
        r"\b(?:in|since|from|to|of|and|than|your|the|on|until|before|after|between|for|vs\.?)"
        r"|[(|]|^",
    ):
        return None
    when = _whole_month(said, today)
    if not said.get("third"):
        return when
    start, end = _THIRDS[said["third"]]
    parts = (
        Span(e.first.replace(day=start), e.last.replace(day=min(end, e.last.day)), e.fit)
        for e in when.spans
    )
    return When("period", (*parts, when.span._replace(fit="loose")))


def _whole_month(said: dict[str, str], today: date) -> When:
    word = said["month"]
    month = int(word) if word.isdigit() else _index(word, _MONTHS) + 1
    if said["year"] or said.get("of"):
        year = _year(said["year"]) if said["year"] else today.year - (said.get("of") == "last")
        return When("period", (month_of(year, month),))
    year = today.year - (month > today.month or (month == today.month and said["which"] == "last"))
    if said["which"] == "last":
        return When("period", (month_of(year, month), month_of(today.year - 1, month)))
    earlier = (month_of(year - back, month, "spare") for back in range(1, _YEARS_BACK))
    return When("period", (month_of(year, month), *earlier))


@READERS.of(rf"the (?P<edge>start|beginning|middle|end) of {_MONTH}(?: {_YEAR})?")
def _edge_of_a_month(found: re.Match[str], today: date) -> When:
    month = _index(found["month"], _MONTHS) + 1
    span = month_of(
        _year(found["year"]) if found["year"] else today.year - (month > today.month), month
    )
    day = {"middle": span.first + 14 * DAY, "end": span.last}.get(found["edge"], span.first)
    return When("around", (Span(day, day), Span(day - 5 * DAY, day + 5 * DAY, "spare")))


@READERS.of(
    rf"(?:(?:over|within|in) )?the (?P<which>first|second|last|final) (?P<part>week|half|two weeks)"
    rf" (?:of|in) {_MONTH}(?: {_YEAR})?"
)
def _part_of_a_month(found: re.Match[str], today: date) -> When:
    """A week of a month may also be one that begins on a Monday."""
    month = _whole_month(found.groupdict() | {"which": ""}, today).span
    days = {"week": 7, "two weeks": 14, "half": 15}[found["part"]]
    if found["which"] == "first" or (found["which"], days) == ("second", 7):
        span = times.ending(days, month.first).shifted(days - 1 + 7 * (found["which"] == "second"))
    else:
        span = times.ending(days, month.last)
    weeks = (span.shifted(n - span.first.weekday(), "loose") for n in (0, 7))
    return When("period", (span, *weeks))


@READERS.of(rf"(?:(?:early|mid|late)[ -])?{_YEAR}")
def _whole_year(found: re.Match[str], today: date) -> When | None:
    """`1999` is as likely a number of calories."""
    year = _year(found["year"])
    is_cued = _follows(
        found, r"\b(?:in|since|during|for|until|before|after|than|your|the|throughout|through)|\("
    )
    is_plausible = today.year - 25 <= year <= today.year + 1 and not _follows(
        found, r"\b(?:is|was|at|about)"
    )
    if not (is_cued or is_plausible):
        return None
    return When("period", (Span(date(year, 1, 1), date(year, 12, 31)),))


@READERS.of(rf"(?:(?P<which>last|this|the) )?(?P<season>{'|'.join(_SEASONS)})(?: (?:of )?{_YEAR})?",
        rf"q(?P<quarter>[1-4])(?: (?:of )?{_YEAR})?")  # fmt: skip
def _season(found: re.Match[str], today: date) -> When | None:
    said = found.groupdict()
    if said.get("season") == "fall" and not said["year"] and said["which"] not in ("last", "this"):
        return None
    month = _SEASONS[said["season"]] if "season" in said else int(said["quarter"]) * 3 - 2
    year = _year(said["year"]) if said["year"] else today.year - (month > today.month)
    starts = [date(year, month, 1), date(year - 1, month, 1)]
    one, earlier = (Span(each, months_before(each, -3) - DAY) for each in starts)
    if "quarter" in said:
        return When("period", (one,))
    is_open = said["which"] == "last" or month == 12
    return When("period", (one, one.shifted(21, "loose"), *[earlier] * is_open))
