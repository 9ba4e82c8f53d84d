"""The days that a time can mean for one series."""

from datetime import date

from vita_pipeline.claims.language.times import (
    ALL_VALUES,
    DAY,
    Span,
    When,
    ending,
    month_of,
    months_before,
)
from vita_pipeline.claims.record.series import Series


def spans_of(series: Series, when: When, today: date) -> list[Span]:
    """In the days by which the series is dated, up to today. None is spare."""
    spans = list(when.spans)
    if when.kind == "before":
        spans = [ending(when.days, today - when.days * DAY)]
        if when.days == 7:
            spans.append(ending(7, today - (today.weekday() + 1) * DAY))
        elif when.days == 30:
            spans.append(month_of(*months_before(today, 1).timetuple()[:2]))
    if when.kind == "last":
        days = sorted({each.date for each in series.points})[-when.days :]
        if when.place is not None:
            one, other = days[when.place :][:1], days[::-1][when.place :][:1]
            return [*(Span(e, e) for e in one), *(Span(e, e, "loose") for e in other)]
        is_short = len(days) < when.days < ALL_VALUES
        return [Span(days[0], days[-1], "loose" if is_short else "fair")] if days else []
    if series.is_nightly and when.kind == "day":
        is_last_night = when.span.first == today - DAY
        if when.is_night:
            spans = [e.shifted(1) for e in spans] + [when.span.shifted(0, "loose")] * (
                not is_last_night
            )
        elif series.dimension == "time":
            spans.append(when.span.shifted(1, "loose"))
    is_partial = series.kind == "daily" and series.is_additive and not series.is_nightly
    is_behind = series.kind == "daily" and series.points and series.points[-1].date < today
    if when.kind == "rolling" and (is_partial or is_behind):
        spans.append(when.span.shifted(-1))
    spans = [e._replace(last=min(e.last, today)) for e in spans if e.first <= today]
    if is_partial and when.is_running and spans and spans[0].days > 1:
        spans.append(spans[0]._replace(last=today - DAY))
    kept = [each for each in spans if each.fit != "spare"]
    spare = [each for each in spans if each.fit == "spare"]
    if not any(series.within(each) for each in kept if each.fit == "fair") and not series.over:
        nearest = next((each for each in spare if series.within(each)), None)
        is_fair = series.kind == "tests" or when.kind == "around"
        wide = [e for each in kept if when.kind == "around" for e in series.within(each)]
        if wide and not nearest and series.kind == "tests":
            day = min((each.date for each in wide), key=lambda each: abs(each - when.span.first))
            nearest = Span(day, day)
        if nearest and (series.kind != "events" or is_fair or when.span.last == today):
            is_fair |= when.span.last == today and series.kind == "events"
            kept.append(nearest._replace(fit="fair" if is_fair else "loose"))
    elif when.kind == "around":
        kept = [each for each in kept if each.fit == "fair" or series.kind != "daily"]
        kept += spare and [spare[0]._replace(fit="fair" if series.kind == "daily" else "loose")]
    return kept
