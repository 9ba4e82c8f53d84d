"""Each lift in a row, and one lift's charts and tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from vita_pipeline.charts import Datum, Days, Drawing, Trace, lay_out, sparkline
from vita_pipeline.home.settings import Person
from vita_pipeline.measures.lift_wording import (
    FORM_DAYS,
    describe_day_of_records,
    describe_doubts,
    describe_lift,
    estimate_number,
    show_estimate,
    show_set,
)
from vita_pipeline.measures.lifts import (
    MAX_REPS,
    Effort,
    Lift,
    Record,
    find_records,
    heaviest,
    rep_maxima,
)
from vita_pipeline.measures.wording import plate_number
from vita_pipeline.web.pages.trends.figures import (
    MOST_MARKS,
    SIZE,
    Figure,
    Key,
    axis_from,
)
from vita_pipeline.web.pages.wording import lettered
from vita_pipeline.web.rendering import day

_GAP_DAYS = 2 * FORM_DAYS  # Our choice: no line is drawn across a longer break.
_SPARK_DAYS, _LISTED = 364, 20


class LiftRow(NamedTuple):
    address: str
    name: str
    last: date
    best_set: str
    estimate: str
    spark: Drawing


class SetRow(NamedTuple):
    day: date
    best_set: str
    estimate: str
    is_record: bool = False


@dataclass(frozen=True, slots=True)
class LiftSheet:
    sentences: list[str]
    doubts: list[str]
    figures: list[Figure]
    records: list[tuple[date, str]]
    maxima: list[SetRow]
    days: list[SetRow]


def lift_rows(lifts: Sequence[Lift], person: Person) -> list[LiftRow]:
    """The last done first."""
    rows = []
    for lift in lifts:
        best = _form(lift)
        levels = [(each.date, _level(lift, each, person)) for each in best]
        key = quote(lift.exercise_id or lift.exercise, safe="", errors="replace")
        last = _set_row(lift, lift.best(lift.days[-1]), person)
        spark = sparkline(levels, gap=3 * FORM_DAYS)
        rows.append(LiftRow(f"/trends/lift?name={key}", lift.exercise, *last[:3], spark))
    return sorted(rows, key=lambda row: row.last, reverse=True)


def lift_sheet(lift: Lift, first: date, today: date, person: Person) -> LiftSheet:
    days = [own for own in lift.days if own[0].date >= first]
    axis = axis_from(first, today, lift.efforts[0].date)
    records = find_records(lift, first)
    by_day = {when: list(own) for when, own in groupby(records, key=lambda r: r.effort.date)}
    told = [
        (when, describe_day_of_records(lift, own, person, is_dated=False))
        for when, own in reversed(by_day.items())
    ]
    is_long = len(days) > MOST_MARKS
    charted = _in_blocks([each for own in days for each in own]) if is_long else days
    figures = _Charts(lift, charted, axis, records, person).figures()
    note = f"Each point is the best of {FORM_DAYS} days." * is_long
    return LiftSheet(
        [lettered(each) for each in describe_lift(lift, person)[1:]],
        describe_doubts(lift, person, first),
        [replace(each, note=note) for each in figures],
        [(when, text.removeprefix(f"{lift.exercise}: ")) for when, text in told[:_LISTED]],
        [_set_row(lift, each, person) for each in rep_maxima(lift)],
        [
            _set_row(lift, lift.best(own), person)._replace(is_record=own[0].date in by_day)
            for own in reversed(days[-_LISTED:])
        ],
    )


@dataclass(frozen=True, slots=True)
class _Charts:
    lift: Lift
    days: Sequence[Sequence[Effort]]
    axis: Days
    records: Sequence[Record]
    person: Person

    def figures(self) -> list[Figure]:
        lift, person, unit = self.lift, self.person, self.person.weight_unit
        tops = [heaviest(own) for own in self.days]
        loads = [(each, abs(plate_number(each.kg, person))) for each in tops]
        if lift.style == "weighted":
            best = [(e, _level(lift, e, person)) for e in map(lift.best, self.days)]
            return [
                self._figure("Estimated 1RM", unit, best, "one_rep_max"),
                self._figure("Top set", unit, loads, "load"),
            ]
        most = [max(own, key=lambda each: each.reps) for own in self.days]
        reps = self._figure("Most reps in a set", "reps", [(e, e.reps) for e in most], "reps")
        title = "Least help" if lift.style == "assisted" else "Most added load"
        is_loaded = any(each.kg for each in tops)
        return [reps, self._figure(title, unit, loads, "load")] if is_loaded else [reps]

    def _figure(
        self, title: str, unit: str, levels: Sequence[tuple[Effort, float]], kind: str
    ) -> Figure:
        records, data = {each.effort for each in self.records if each.kind == kind}, []
        for effort, level in levels:
            row, is_record = _set_row(self.lift, effort, self.person), effort in records
            lines = [row.best_set, day(effort.date), row.estimate and f"1RM {row.estimate}"]
            datum = Datum(
                effort.date, level, "\n".join(filter(None, [*lines, "A record" * is_record]))
            )
            if kind == "one_rep_max" and effort.reps > MAX_REPS:
                datum = datum._replace(symbol="above")
            data.append(datum._replace(symbol="diamond", role="record") if is_record else datum)
        drawing = lay_out(self.axis, [Trace(data, gap=_GAP_DAYS)], SIZE)
        keys: list[Key] = [
            ("diamond", "record", "A record"),
            ("above", "main", f"At least this: a set of over {MAX_REPS} reps"),
        ]
        return Figure(title, unit, drawing, [key for key in keys if key[0] in drawing.kinds])


def _form(lift: Lift) -> list[Effort]:
    """The best set of each four weeks of its last year, so that a light week is no dip."""
    last = lift.efforts[-1].date
    recent = [each for each in lift.efforts if (last - each.date).days < _SPARK_DAYS]
    return [lift.best(own) for own in _in_blocks(recent)]


def _in_blocks(efforts: Sequence[Effort]) -> list[list[Effort]]:
    blocks = groupby(efforts, key=lambda each: (efforts[-1].date - each.date).days // FORM_DAYS)
    return [list(own) for _, own in blocks]


def _level(lift: Lift, effort: Effort, person: Person) -> float:
    """The one number that says most of a set."""
    if lift.style == "assisted":
        return plate_number(effort.kg, person)
    return estimate_number(lift, effort, person) or effort.reps


def _set_row(lift: Lift, effort: Effort, person: Person) -> SetRow:
    return SetRow(effort.date, show_set(lift, effort, person), show_estimate(lift, effort, person))
