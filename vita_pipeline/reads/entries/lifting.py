"""The lifts, with their records and history."""

from datetime import date, timedelta

from pydantic import Field

from vita_pipeline.home import VitaError
from vita_pipeline.measures import lift_wording, lifts
from vita_pipeline.measures.wording import dated, first_of
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.model import Entry, Limit, Name, Result, Span
from vita_pipeline.reads.wording import describe_span, left_out

_LOOKING_BACK = {0: "now", 84: "12 weeks earlier", 365: "a year earlier"}


class OneLift(Span):
    name: Name = Field(description="The lift's name, or a part of it")
    limit: Limit = 8


def _lifts(context: Context, given: Span) -> Result:
    first, last = given.days(context.today, 28)
    newest = sorted(context.lifts, key=lambda lift: lift.efforts[-1].date, reverse=True)
    titles, person = lift_wording.LIFT_TITLES, context.person
    rows = [dict(zip(titles, lift_wording.lift_cells(e, person), strict=True)) for e in newest]
    if not newest:
        return Result(["No lift with reps and loads is on record."])
    until = lifts.load_lifts(context.home, last) if last < context.today else newest
    records = lift_wording.describe_records(until, first, person)
    return Result(records or [f"No lift set a record {describe_span(first, last)}."], rows)


def _lift(context: Context, given: OneLift) -> Result:
    if not context.lifts:
        raise VitaError("No lift with reps and loads is on record.")
    lift, person, today = lifts.find_lift(context.lifts, given.name), context.person, context.today
    _, heaviest, estimate = lift_wording.describe_lift(lift, person)
    first, last = given.first or date.min, given.last or today
    days = [day for day in reversed(lift.days) if first <= day[0].date <= last]

    def best_of(day: list[lifts.Effort]) -> str:
        return lift_wording.show_set(lift, lift.best(day), person)

    final = lift.days[-1]
    said = [
        f"{lift.exercise} was last done on {dated(final[0].date, today)}, "
        f"with a best set of {best_of(final)}.",
        f"{lift.exercise}, h{heaviest[1:]} {estimate}",
    ]
    estimates = []
    for back, when in _LOOKING_BACK.items():
        until = today - timedelta(days=back)
        if found := lifts.best_one_rep_max(lift, first_of(lift_wording.FORM_DAYS, until), until):
            estimates.append(f"{lift_wording.show_estimate(lift, found[0], person)} {when}")
    if estimates:
        said.append(
            f"{lift.exercise}, best estimated 1RM within {lift_wording.FORM_DAYS} days: "
            f"{', '.join(estimates)}."
        )
    if given.first or given.last:
        when = describe_span(given.first or min(lift.days[0][0].date, last), last)
        if days:
            best = lift.best([each for day in days for each in day])
            shown = f"the best set was {lift_wording.show_set(lift, best, person)} on {best.date}"
        said.insert(0, f"{lift.exercise} {when}: {shown if days else 'nothing is on record'}.")
    rows = [{"date": day[0].date, "best_set": best_of(day)} for day in days[: given.limit]]
    said += lift_wording.describe_doubts(lift, person)
    return Result(said, rows, cut=left_out(len(days), given.limit, "days"))


ENTRIES = (
    Entry(
        "lifts",
        "Every lift with its last and best set, and the personal records of a span (28 days).",
        _lifts,
        Span,
        "pr prs pb strength stronger strongest 1rm max lifting",
        needs_record=True,
    ),
    Entry(
        "lift",
        "One lift's history: its heaviest set, estimated 1RM and each day's best set.",
        _lift,
        OneLift,
        "squat bench deadlift press row progress",
        needs_record=True,
    ),
)
