"""Training load week by week."""

from collections.abc import Sequence
from datetime import date, timedelta
from statistics import fmean

from vita_pipeline.charts import Bars, Datum, Days, lay_out
from vita_pipeline.charts.shapes import Role
from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person
from vita_pipeline.measures.daily import WEEK
from vita_pipeline.measures.load import (
    CHRONIC_WEEKS,
    Span,
    describe_load,
    describe_scale,
    load_training,
    recorded_days,
    show_load,
)
from vita_pipeline.measures.sessions import Session, load_sessions
from vita_pipeline.measures.wording import counted, first_of
from vita_pipeline.store import query
from vita_pipeline.web.pages.trends.figures import MOST_MARKS, SIZE, Figure, Key, span_of
from vita_pipeline.web.pages.wording import for_a_page


def trained_between(home: Home, today: date) -> tuple[date | None, date | None]:
    sql = "SELECT min(date) AS first, max(date) AS last FROM activities WHERE date <= ?"
    [row] = query(home, sql, [today])
    return row["first"], row["last"]


def load_figure(
    home: Home, today: date, person: Person, axis: Days, size: tuple[float, float] = SIZE
) -> list[Figure]:
    """Weeks count back from today, so that the last bar is the brief's figure."""
    training = load_training(home, today)
    if training.last_day is None:
        return []
    count = int((today.toordinal() - axis.start) // WEEK) + 1
    first = first_of(count * WEEK, today)
    sessions: dict[int, list[Session]] = {}
    for session in load_sessions(home, first, today):
        sessions.setdefault((today - session.date).days // WEEK, []).append(session)
    recorded = [0] * max(count, 0)
    for day in recorded_days(home, first, today):
        recorded[(today - day).days // WEEK] += 1
    weeks = []
    for back in range(count):
        last, own = today - timedelta(weeks=back), sessions.get(back, [])
        scores = [score for each in own if (score := training.scale.score(each))]
        weeks.append(Span(first_of(WEEK, last), last, own, scores, recorded[back]))
    legend: list[Key] = [("bar", "main", f"Load of {WEEK} days")]
    bars = Bars([_bar(week) for week in weeks if week.load is not None], span=WEEK)
    if len(bars.data) > MOST_MARKS:
        fours = (weeks[at : at + CHRONIC_WEEKS] for at in range(0, count, CHRONIC_WEEKS))
        bars = Bars([bar for own in fours if (bar := _mean_bar(own))], span=WEEK * CHRONIC_WEEKS)
        legend = [("bar", "main", f"Weekly mean of {CHRONIC_WEEKS} weeks")]
    drawing = lay_out(axis, [bars], size)
    if "faint" in drawing.kinds:
        legend.append(("bar", "faint", "Only partly on record"))
    note = f"{describe_scale(training.scale)} Where there is no bar, the load is unknown."
    sentences = describe_load(training, person)
    return [Figure("Training load", "a week", drawing, legend, sentences, for_a_page(note))]


def _mean_bar(weeks: Sequence[Span]) -> Datum | None:
    """Of those weeks that are on record well enough to compare. The newest comes first."""
    loads = [week.load or 0 for week in weeks if week.is_comparable]
    if not loads:
        return None
    mean, first, last = round(fmean(loads)), weeks[-1].first, weeks[0].last
    label = f"Load {mean} a week\n{span_of(first, last)}\nMean of {counted(len(loads), 'week')}"
    return Datum((first.toordinal() + last.toordinal()) / 2, mean, label)


def _bar(week: Span) -> Datum:
    amount = show_load(week.scores, week.unscored) if week.sessions else "0"
    lines = [
        f"Load {amount}",
        span_of(week.first, week.last),
        counted(len(week.sessions), "session"),
    ]
    if week.recorded_days < WEEK:
        lines.append(f"The record covers {counted(week.recorded_days, 'day')}")
    role: Role | None = None if week.is_comparable else "faint"
    return Datum(week.last - timedelta(days=3), week.load or 0, "\n".join(lines), role=role)
