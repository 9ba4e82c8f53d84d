"""Every value that one side of a clause can fairly mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from statistics import fmean, median
from typing import Any

from vita_pipeline.claims.judging.spans import spans_of
from vita_pipeline.claims.language.clauses import Clause, Side
from vita_pipeline.claims.language.times import (
    DAY,
    Span,
    When,
    ending,
)
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.claims.record.series import Point, Series
from vita_pipeline.claims.record.workouts import is_recorded

ALWAYS = Span(date(1900, 1, 1), date(2200, 1, 1))
_RECENT_DAYS = 30  # how far back an undated past tense may reach in a daily metric
_USUAL_WINDOWS = (7, 14, 28, 30, 60, 90, 365, 36500)
_PLURALS = ("ides", "lets", "phils", "cytes")
_VERBS = {"mean": "averaged", "total": "totalled", "median": "had a median of"}


@dataclass(frozen=True, slots=True)
class Value:
    number: float
    span: Span
    is_sure: bool = True
    statistic: str | None = None
    point: Point | None = None
    count: int = 1  # of the values behind it
    # One of several things that loose words may mean. A number can pick it; else all must agree.
    is_vague: bool = False

    @property
    def comparator(self) -> str | None:
        return self.point.comparator if self.point else None

    def fact(self, series: Series) -> str:
        if series.dimension == "report":
            return f"there was {series.an_event} {self.span}"
        if not self.count:
            return f"there was no {series.event} {self.span}"
        shown = f"{self.comparator or ''}{series.show(self.number)}"
        if self.statistic in ("highest", "lowest"):
            return f"{series.name} {self.span} was {shown} at its {self.statistic}"
        verb = _VERBS.get(self.statistic or "", "was") if self.span.days > 1 else "was"
        verb = "were" if verb == "was" and series.name.endswith(_PLURALS) else verb
        return f"{series.name} {verb} {shown} {self.span}"

    def row(self, series: Series) -> dict[str, Any]:
        days = {"date": str(self.span.last)}
        days |= {"since": str(self.span.first)} if self.span.days > 1 else {}
        return days | {
            self.statistic or "value": f"{self.comparator or ''}{series.show(self.number)}"
        }


def value_of(point: Point, is_sure: bool = True, *, is_vague: bool = False) -> Value:
    return Value(point.value, Span(point.date, point.date), is_sure, point=point, is_vague=is_vague)


@dataclass(frozen=True, slots=True)
class Case:
    """A clause, under one reading of its subject and its time."""

    record: Record
    series: Series
    clause: Clause

    @property
    def today(self) -> date:
        return self.record.today

    def spans(self, when: When) -> list[Span]:
        return spans_of(self.series, when, self.today)

    def values(self, side: Side) -> list[Value]:
        if side.statistic in ("best", "worst") and self.series.better:
            is_high = (side.statistic == "best") == (self.series.better > 0)
            side = replace(side, statistic="highest" if is_high else "lowest")
        if self.series.over:
            return self._worked_out(side)
        if side.when is None:
            return self._undated(side)
        is_around = side.when.kind == "around"
        found = [v for span in self.spans(side.when) for v in self.over(span, side, is_around)]
        if side.order in ("latest", "first") and self.series.kind != "daily":
            own = self.series.points[-1 if side.order == "latest" else 0 :][:1]
            is_scope = side.when.kind != "day" and side.order == "first"
            found = [
                replace(e, is_sure=e.is_sure and (e.point in own))
                for e in found
                if e.point in own or is_scope
            ]
        return found

    def over(self, span: Span, side: Side, is_around: bool = False) -> Iterator[Value]:
        series, is_sure = self.series, span.fit == "fair"
        points = series.within(span)
        if series.kind == "events" and series.is_additive and not points:
            if (series.points and is_recorded(self.record, span)) or self._never_done(span):
                yield Value(0, span, is_sure, "total", count=0)
            return
        if not points:
            return
        if span.days == 1 and side.statistic in (None, "mean", "total") and len(points) == 1:
            yield value_of(points[0], is_sure)
            return
        statistic = side.statistic or ("mean" if side.per else None)
        if statistic is None and series.kind == "tests":
            yield from (value_of(each, is_sure) for each in reversed(points))
            return
        if statistic in (None, "total") and series.is_additive and not is_around:
            is_meant = statistic is not None or series.kind == "events" or any(side.amounts)
            total = Value(
                sum(each.value for each in points), span, is_sure, "total", count=len(points)
            )
            is_bound = any(
                each.hedge for each in side.amounts if each.hedge not in ("about", "nearly")
            )
            if (
                statistic
                or series.kind == "events"
                or (is_meant and (not is_bound or self._is_total(side, total)))
            ):
                yield total
                if series.kind == "daily" and is_bound:
                    return
        if statistic in ("highest", "lowest"):
            point = (max if statistic == "highest" else min)(points, key=lambda each: each.value)
            yield value_of(point, is_sure)
        elif statistic == "median":
            yield Value(median(e.value for e in points), span, is_sure, "median", count=len(points))
        elif statistic == "mean" or (
            statistic is None and not (series.kind == "events" and series.is_additive)
        ):
            yield from (
                Value(e, span, is_sure, "mean", count=len(points))
                for e in self._means(points, span, side.per)
            )
        if statistic is None and side.amounts and series.dimension != "times":
            is_any = (
                self._is_one_session()
                if series.kind == "events"
                else series.resolution < 0.1 and not any(e.hedge for e in side.amounts)
            )
            is_any |= any(e.when and e.text.startswith("earlier") for e in self.clause.tokens)
            if not (series.kind == "events" and not is_any and self.clause.has("total")):
                yield from (value_of(each, is_sure and is_any) for each in reversed(points))

    def _never_done(self, span: Span) -> bool:
        """A walk or a stretch often goes unrecorded."""
        is_casual = self.series.key in ("sport:walking", "sport:yoga", "sport:hiking")
        return not is_casual and not self.series.points and is_recorded(self.record, span)

    def _is_total(self, side: Side, total: Value) -> bool:
        """`over 70,000 steps last week` is no day's count."""
        amount = side.amounts[0]
        scales = self.series.scales(amount.unit, amount.value)
        return bool(scales) and amount.value * scales[0].factor > 2.5 * total.number / total.count

    def _is_one_session(self) -> bool:
        nouns = (each for each in self.clause.tokens if each.subject and not each.has("past"))
        is_noun = any(not each.text.endswith(("s", "ing")) for each in nouns)
        return (
            (is_noun and not self.clause.has("perfect"))
            or self.clause.has("article")
            or len(self.clause.main.amounts) > 1
        )

    def _means(self, points: Sequence[Point], span: Span, per: str | None) -> list[float]:
        series, numbers = self.series, [each.value for each in points]
        days = {"day": 1, "week": 7, "month": 30.4}.get(per or "")
        if series.kind == "events" and series.is_additive and days:
            return [sum(numbers) / span.days * days]
        if series.kind == "daily" and series.is_additive and days and days > 1:
            return [fmean(numbers), fmean(numbers) * days]
        weighted = [fmean(numbers, [e.weight for e in points])] * (series.kind == "events")
        return weighted + [mean(numbers) for mean in series.means]

    def _undated(self, side: Side) -> list[Value]:
        series, clause, points = self.series, self.clause, self.series.points
        is_of_one = series.kind == "events" and (not series.is_additive or side.order)
        if (side.statistic or side.per in ("week", "month")) and not is_of_one:
            windows = _USUAL_WINDOWS if series.kind != "tests" else _USUAL_WINDOWS[-1:]
            if side.statistic in ("highest", "lowest") and clause.relation:
                windows = windows[::-1]  # `its peak` is first of all that of all time
            if side.per == "week" and not series.is_additive and series.kind == "daily":
                windows = windows[:1]
            ends = [self.today, *[self.today - DAY] * (series.key == "daily:steps")]
            spans = [
                ending(n, end, "fair" if n == windows[0] else "loose")
                for n in windows
                for end in ends
            ]
            found = [each for span in spans for each in self.over(span, side)]
            return [replace(each, is_vague=True) for each in found]
        if not points:
            return []
        if side.order in ("previous", "first"):
            own = series.before(points[-1].date)[-1:] if side.order == "previous" else points[:1]
            is_any = side.order == "previous" and not clause.has("event", "subject", "of")
            older = series.before(points[-1].date)[:-1] if is_any or clause.has("recently") else []
            is_last = any(each.text == "last time" for each in clause.tokens)
            is_last &= clause.has_own_subject and side is not clause.other
            is_last &= clause.is_change or not (clause.relation or clause.factor)
            if (
                is_last
                and series.key.startswith(("lift", "sport"))
                and points[-1].date < self.today
            ):
                own, older = points[-1:], own
            elif is_last:
                older = [*older, points[-1]]
            return [*map(value_of, own), *(value_of(each, False) for each in older)]
        age = (self.today - points[-1].date).days
        is_current = series.fresh_days is None or age <= series.fresh_days or side.order == "latest"
        last_day = series.within(Span(points[-1].date, points[-1].date))
        found = [
            value_of(each, is_current or clause.tense == "past") for each in reversed(last_day)
        ]
        older = series.before(points[-1].date)
        if series.key == "daily:steps" and age == 0:
            found += [value_of(each, side.order == "latest") for each in older[-1:]]
        if side.per == "day":
            found += self.over(ending(7, self.today), side)
        if side.order is None and (
            clause.tense in ("past", "perfect")
            or clause.has("recently")
            or series.key.startswith(("lift", "sport"))
        ):
            reach = (
                older[-_RECENT_DAYS:]
                if series.kind == "daily" and not clause.has("recently")
                else older
            )
            is_told = (
                clause.tense == "past"
                or clause.has("recently")
                or (not clause.relation and any(each.text == "been" for each in clause.tokens))
                or series.kind != "tests"
                or series.key.startswith("lift")
            )
            is_told &= not any(each.text == "came" for each in clause.tokens)  # `came in at`
            is_told &= not (clause.tense == "perfect" and clause.is_change and clause.has("to"))
            is_once = not clause.is_negated and any(
                e.text in ("at one point", "at some point") for e in clause.tokens
            )
            if is_told and (side.amounts or (clause.status and clause.has("recently"))):
                found += [
                    value_of(each, is_once or (clause.has("recently") and series.kind == "tests"))
                    for each in reversed(reach)
                ]
        return found

    def _worked_out(self, side: Side) -> list[Value]:
        over, found = self.series.over, []
        for span in self.spans(side.when) if side.when else [None]:
            if over and (result := over(span, side.statistic)):
                is_level = self.series.key == "sensor:mean_mg_dl" and side.statistic in (
                    None,
                    "mean",
                )
                is_sure = span is None or span.fit == "fair"
                found.append(Value(*result, is_sure, "mean" if is_level else side.statistic))
        if side.when is None and found and over and not self.clause.has("ever"):
            last = found[0].span.last
            others = (over(ending(days, last), side.statistic) for days in (1, 7, 30))
            found += [Value(*each, is_sure=False) for each in others if each]
        return found
