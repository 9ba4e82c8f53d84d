"""Read dates, weekdays, periods and windows."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date

from vita_pipeline.claims.language import times
from vita_pipeline.claims.language.numbers import COUNT, count_of
from vita_pipeline.claims.language.times import DAY, Span, When, ending, month_of, months_before, on

_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_LENGTHS = {
    "day": 1,
    "night": 1,
    "morning": 1,
    "week": 7,
    "fortnight": 14,
    "month": 30,
    "year": 365,
}
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_YEARS_BACK = 12  # in which a month without its year is looked for
_DAYS_AHEAD = 60  # within which a date without its year may be a coming one

_MONTH = rf"(?P<month>{'|'.join(_MONTHS)}|(?:{'|'.join(m[:3] for m in _MONTHS)}|sept)\b\.?)"
_WEEKDAY = rf"(?P<weekday>{'|'.join(_WEEKDAYS)}|(?:mon|tues?|wed|thu|thurs?|fri|sat|sun)\b\.?)"
_NO_UNIT = r"(?![.,:]?\d| ?(?:%|/|(?:mg|ng|ms|bpm|kg|lbs?|km|mi|h|hours?|min\w*|steps|kcal|cal\w*|reps|sets|miles|pounds|g|m)\b))"
_DAY = rf"(?P<day>\d\d?)(?:st|nd|rd|th)?{_NO_UNIT}"
_YEAR = rf"(?P<year>(?:19|20)\d\d|'\d\d){_NO_UNIT}"
_LENGTH = rf"(?P<length>{'|'.join(_LENGTHS)})s?"
_PART = r"(?: (?P<part>night|morning|afternoon|evening))?"
_NAMED = rf"(?:(?:the )?(?P<night>night (?:of|to)) )?(?:{_WEEKDAY},? \(?)?(?:the )?"

Reader = Callable[[re.Match[str], date], When | None]
_READERS: list[tuple[re.Pattern[str], Reader]] = []


def _reads(*patterns: str) -> Callable[[Reader], Reader]:
    def register(reader: Reader) -> Reader:
        _READERS.extend((re.compile(rf"(?:{each})(?:'s|')?(?!\w)"), reader) for each in patterns)
        return reader

    return register


def read_time(text: str, start: int, today: date) -> tuple[When, int] | None:
    matches = ((found, read) for pattern, read in _READERS if (found := pattern.match(text, start)))
    for found, read in sorted(matches, key=lambda each: -each[0].end()):
        try:
            when = read(found, today)
        except (ValueError, OverflowError):
            when = When("impossible", fault=f"There is no such day as “{found[0]}”.")
        if when:
            is_open = "(" in found[0] and text[found.end() : found.end() + 1] == ")"
            return when, found.end() + is_open
    return None


def _index(word: str, names: tuple[str, ...]) -> int:
    return next(n for n, name in enumerate(names) if name.startswith(word[:3]))


def _year(text: str) -> int:
    number = int(text.lstrip("'"))
    return number + 2000 * (number < 100)


def _follows(found: re.Match[str], words: str) -> bool:
    return bool(
        re.search(rf"(?:{words}) ?$", found.string[max(found.start() - 20, 0) : found.start()])
    )


@_reads(
    rf"{_NAMED}(?P<year>\d{{4}})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
    rf"{_NAMED}{_DAY}(?: of |[ -]){_MONTH}(?:(?:,? |-){_YEAR}| (?P<which>last|this) year)?",
    rf"{_NAMED}{_MONTH} (?:the )?{_DAY}(?:,? {_YEAR}| (?P<which>last|this) year)?",
    rf"{_NAMED}(?<=the )(?P<day>\d\d?)(?:st|nd|rd|th)(?! (?:percentile|day|night|time|straight|\w+est))",
)
def _date(found: re.Match[str], today: date) -> When:
    said = found.groupdict()
    day, word = int(said["day"]), said.get("month")
    if not word:
        start = months_before(today, day > today.day)
        days = [start.replace(day=day)]
        with suppress(ValueError):
            days += [today.replace(day=day)] * (day > today.day)
    else:
        month = int(word) if word.isdigit() else _index(word, _MONTHS) + 1
        if said["year"] or said.get("which"):
            year = _year(said["year"]) if said["year"] else today.year - (said["which"] == "last")
            days = [date(year, month, day)]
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
        agreeing = [each for each in near if each.weekday() == _index(word, _WEEKDAYS)]
        if not agreeing:
            return When("impossible", fault=f"{days[0]} is a {days[0]:%A}.")
        days = agreeing
    ahead = next((each for each in days if each >= today), None)
    when = on(days[0], *(Span(e, e, "spare") for e in days[1:] if e <= today), ahead=ahead)
    return replace(when, is_night=found["night"] == "night of")


@_reads(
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


@_reads(rf"{_MONTH} (?P<a>\d\d?) ?(?:-|–|to) ?(?P<b>\d\d?){_NO_UNIT}(?:,? {_YEAR})?",
        rf"(?P<a>\d\d?)[-–](?P<b>\d\d?) {_MONTH}(?: {_YEAR})?")  # fmt: skip
def _days_of_a_month(found: re.Match[str], today: date) -> When:
    month = _index(found["month"], _MONTHS) + 1
    year = _year(found["year"]) if found["year"] else today.year - (month > today.month)
    return times.between(*(on(date(year, month, int(found[end]))) for end in "ab"))


@_reads(
    rf"(?:(?P<which>last|this past|this|next|coming) )?{_WEEKDAY}{_PART}(?: (?:of )?(?P<week>last|this|next) week)?"
)
def _weekday(found: re.Match[str], today: date) -> When | None:
    word, which, week = found["weekday"], found["which"], found["week"]
    if (
        word in ("sat", "sun")
        and found.start()
        and not _follows(found, r"\bon|[,(:|]|since|from|to")
    ):
        return None
    number = _index(word, _WEEKDAYS)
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
        week_ago = Span(last, last).shifted(-7, "spare")
        when = on(last, *[week_ago] * (last == today), ahead=coming)
    return replace(when, is_night=found["part"] == "night")


_NEAR_DAYS = {
    "today": 0, "this morning": 0, "this afternoon": 0, "this evening": 0, "earlier today": 0,
    "yesterday": -1, "the day before yesterday": -2, "tomorrow": 1, "the day after tomorrow": 2,
}  # fmt: skip
_NEAR_NIGHTS = {"last night": -1, "the night before last": -2, "tonight": 0, "this past night": -1}


@_reads(rf"(?P<words>{'|'.join([*_NEAR_DAYS, *_NEAR_NIGHTS])}){_PART}")
def _near(found: re.Match[str], today: date) -> When:
    when = on(today + (_NEAR_DAYS | _NEAR_NIGHTS)[found["words"]] * DAY)
    return replace(when, is_night=found["words"] in _NEAR_NIGHTS or found["part"] == "night")


@_reads(rf"(?:(?:on )?christmas(?: (?P<eve>eve)| day)?)(?: {_YEAR})?")
def _christmas(found: re.Match[str], today: date) -> When | None:
    day = 24 if found["eve"] else 25
    if _follows(found, "merry|happy"):
        return None
    return on(
        date(_year(found["year"]), 12, day)
        if found["year"]
        else _in_recent_years(12, day, today)[0]
    )


@_reads(
    rf"(?:(?P<which>last|this) |(?P<third>early|mid|late)[ -])?{_MONTH}(?:,? (?:of )?{_YEAR}| (?:of )?(?P<of>last|this) year)?",
    r"(?P<year>(?:19|20)\d\d)-(?P<month>[01]\d)(?!-)",
)
def _month(found: re.Match[str], today: date) -> When | None:
    said = found.groupdict()
    word = said["month"]
    if found[0] == "may" and not _follows(
        found,
        r"\b(?:in|since|from|to|of|and|than|your|the|on|until|before|after|between|for|vs\.?)|[(|]|^",
    ):
        return None
    month = int(word) if word.isdigit() else _index(word, _MONTHS) + 1
    if said["year"] or said["of"]:
        year = _year(said["year"]) if said["year"] else today.year - (said["of"] == "last")
        return When("period", (month_of(year, month),))
    year = today.year - (month > today.month or (month == today.month and said["which"] == "last"))
    if said["which"] == "last":
        return When("period", (month_of(year, month), month_of(today.year - 1, month)))
    earlier = (month_of(year - back, month, "spare") for back in range(1, _YEARS_BACK))
    return When("period", (month_of(year, month), *earlier))


@_reads(rf"(?:(?:early|mid|late)[ -])?{_YEAR}")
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


@_reads(rf"(?:(?P<which>last|this|the) )?(?P<season>{'|'.join(_SEASONS)})(?: (?:of )?{_YEAR})?",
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


@_reads(r"(?:earlier )?(?P<which>this|last|next|this past) (?:calendar )?(?P<length>weekend|week|month|year)",
        r"(?P<which>the|all) (?P<length>weekend|week|month|year)(?! (?:before|of|to|prior|earlier|ending))",
        r"(?P<length>week|month|year)[ -]to[ -](?P<which>date)")  # fmt: skip
def _calendar(found: re.Match[str], today: date) -> When:
    length, monday = found["length"], today - today.weekday() * DAY
    if length == "weekend":
        coming = Span(monday + 5 * DAY, monday + 6 * DAY)
        is_past = today < coming.first or found["which"] == "last"
        return When(
            "period",
            (coming.shifted(-7) if is_past and found["which"] != "next" else coming,),
            ahead=coming,
        )
    back, days = {"last": 1, "next": -1}.get(found["which"], 0), _LENGTHS[length]
    if found["which"] == "this past":
        return _rolling(days, length, today)
    others = [ending(days, today, "loose")] * (back == 0 and length == "week")
    if length == "week":
        span = Span(monday, monday + 6 * DAY).shifted(-7 * back)
        others += [ending(7, today - DAY * n, "loose") for n in (0, 7)] * (back == 1)
    elif length == "month":
        span = month_of(*months_before(today, back).timetuple()[:2])
    else:
        span = Span(date(today.year - back, 1, 1), date(today.year - back, 12, 31))
    return When("period", (span, *others), ahead=span, is_running=not back)


@_reads(r"the (?:start|beginning|turn) of (?:the|this) (?P<length>week|month|year)")
def _start(found: re.Match[str], today: date) -> When:
    starts = {"week": today - today.weekday() * DAY, "month": today.replace(day=1)}
    first = starts.get(found["length"], date(today.year, 1, 1))
    slack = _LENGTHS[found["length"]] // 7
    return When(
        "around", (Span(first, first), Span(first - slack * DAY, first + slack * DAY, "spare"))
    )


def _rolling(days: int, length: str, today: date) -> When:
    when = times.rolling(days, today)
    if length in ("month", "year"):
        start = months_before(today, days // 30 if length == "month" else days // 365 * 12)
        weeks = [ending(28, today, "loose")] * (days == 30)
        when = replace(when, spans=(*when.spans, Span(start + DAY, today), *weeks))
    return when


@_reads(
    rf"(?:(?:over|within|in) )?(?:(?:the|these|your) )?(?:last|past|latest|most recent|trailing) (?P<count>{COUNT})[ -]{_LENGTH}",
    rf"(?:(?:over|within|in) )?(?:the last|the past|past) (?P<count>){_LENGTH}",
    rf"(?:in|over|within|across|during) (?:the |just |about |over |more than |nearly |almost )?(?P<count>{COUNT}) {_LENGTH}(?! (?:ago|in a row|straight|running|before|earlier))",
    rf"(?P<count>{COUNT})-(?P<length>day|night|week|month|year)(?! streak| run of)",
    r"(?P<count>\d+) ?(?P<length>day|d|week)(?= (?:avg|average|mean|total|baseline|high|low))",
)
def _window(found: re.Match[str], today: date) -> When:
    length = "day" if found["length"] == "d" else found["length"]
    return _rolling(count_of(found["count"]) * _LENGTHS[length], length, today)


@_reads(r"(?:(?:over|within|in) )?(?:the )?(?:last|past) 24 hours")
def _last_day(_: re.Match[str], today: date) -> When:
    return on(today, Span(today - DAY, today - DAY), ending(2, today, "loose"))


@_reads(
    rf"the (?P<count>{COUNT} )?{_LENGTH} (?:before|prior|earlier)(?: that| it| then| today)?(?! last| yesterday)",
    rf"(?:the )?(?:previous|prior|preceding) (?P<count>{COUNT} )?{_LENGTH}",
)
def _before(found: re.Match[str], today: date) -> When:
    days = count_of((found["count"] or "").strip()) * _LENGTHS[found["length"]]
    if found[0].endswith("today"):
        return When("rolling", (ending(days, today - DAY),))
    return When("before", days=days)


@_reads(r"(?P<length>day|week|month|year)[ -](?:over|on)[ -](?:day|week|month|year)")
def _on_the_last(found: re.Match[str], today: date) -> When:
    return _rolling(_LENGTHS[found["length"]], found["length"], today)


@_reads(
    rf"(?:between |(?:over|across) )?(?:the |your |my )?(?:last|past|latest) (?P<count>{COUNT}){_NO_UNIT}(?<! a)(?<! an)",
    r"(?:between|from) (?:your|the|my) first(?: \w+){0,2} (?:and|to) (?:your |the |my )?(?P<count>)(?:latest|last|most recent)(?: one)?",
)
def _last_values(found: re.Match[str], _: date) -> When:
    return When("last", days=count_of(found["count"]) if found["count"] else 100_000)


@_reads(r"(?:counting|starting) from monday|since the week began")
def _from_monday(found: re.Match[str], today: date) -> When:
    return When("period", (Span(today - today.weekday() * DAY, today),), is_running=True)


@_reads(r"the week before last")
def _two_weeks_back(_: re.Match[str], today: date) -> When:
    return When("period", (ending(7, today - (today.weekday() + 8) * DAY),))


@_reads(
    rf"(?P<about>about |around |roughly |nearly |almost |(?:just |a little )?(?:over|under) )?(?P<count>{COUNT}) {_LENGTH} (?P<word>ago|back|earlier|before|old|since)",
    r"(?P<about>)(?P<count>)(?:this|the same) time last (?P<length>week|month|year)(?P<word>)",
)
def _ago(found: re.Match[str], today: date) -> When:
    count, length = count_of(found["count"]), found["length"]
    size = _LENGTHS[length]
    day = today - count * size * DAY if size < 30 else months_before(today, count * (size // 30))
    if size == 1 and not found["about"]:
        return replace(on(day), is_night=length == "night")
    near = {1: max(1, count // 8), 7: 3, 14: 4, 30: 16, 365: 75}[size]
    wide = 240 if length == "year" else 2 * near
    spans = (Span(day - n * DAY, day + n * DAY, "spare") for n in (near, wide))
    close, far = spans
    if re.search("over|under", found["about"] or ""):
        step = size * DAY
        close = (
            Span(day - step, day, "spare")
            if "over" in found["about"]
            else Span(day, day + step, "spare")
        )
    return When("around", (Span(day, day), close, far._replace(fit="loose")))
