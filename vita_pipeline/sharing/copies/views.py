"""The views, made anew from their figures. A view's own file has notes, names and summaries."""

from collections.abc import Callable
from datetime import date, timedelta

from vita_pipeline.charts.units import System
from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person
from vita_pipeline.journal.checkins import RATINGS, load_checkins
from vita_pipeline.measures import weeks
from vita_pipeline.measures.checkins import show_day_ratings
from vita_pipeline.measures.daily import WEEK
from vita_pipeline.measures.glucose import describe_glucose, load_glucose
from vita_pipeline.measures.load import load_training
from vita_pipeline.measures.recovery import describe_readiness, describe_recovery, load_recovery
from vita_pipeline.measures.weight import describe_weight, load_weight
from vita_pipeline.measures.wording import first_of
from vita_pipeline.sharing.copies import results, training
from vita_pipeline.sharing.page import Block, Heading, Paragraph, section, trimmed
from vita_pipeline.trends import body, fitness
from vita_pipeline.trends.changes import describe_standing
from vita_pipeline.trends.series import BODY, load_series
from vita_pipeline.views.builders.week import day_cells

Builder = Callable[[Home, date, Person, System], list[Block]]


def _week(home: Home, today: date, person: Person, units: System) -> list[Block]:
    checkins, first = load_checkins(home).entries, first_of(WEEK, today)
    compared = [
        *weeks.compare_daily(home, load_recovery(home, today, person), person),
        *weeks.compare_training(load_training(home, today), person),
        *weeks.compare_checkins(checkins, today),
    ]
    if not compared:
        return []
    measured = day_cells(home, [first + timedelta(days=n) for n in range(WEEK)], person)
    rows = [[str(day), *cells, *show_day_ratings(checkins, day)] for day, cells in measured.items()]
    return [
        *trimmed(("", f"{first} to {today}", f"The {WEEK} days before", "Change"), compared),
        Paragraph("Means are of the days that have data. The last day was not over yet."),
        Heading("Day by day"),
        *trimmed(("Date", "Sleep", "Steps", "Training", *map(str.title, RATINGS)), rows),
    ]


def _recovery(home: Home, today: date, person: Person) -> list[Block]:
    recovery = load_recovery(home, today, person)
    said = [describe_readiness(recovery), *describe_recovery(recovery)]
    return section("Recovery", said) if recovery.readings else []


def _glucose(home: Home, today: date) -> list[Block]:
    return section("Glucose sensor", describe_glucose(load_glucose(home, today), today))


def _current(home: Home, today: date, person: Person, units: System) -> list[Block]:
    load = training.load_blocks(home, today, person)
    return [*_recovery(home, today, person), *load, *_glucose(home, today)]


def _training(home: Home, today: date, person: Person, units: System) -> list[Block]:
    parts = _recovery, training.load_blocks, training.history_blocks
    return [block for part in parts for block in part(home, today, person)]


def _snapshot(home: Home, today: date, person: Person, units: System) -> list[Block]:
    known, left_out = results.scrub_known(load_series(home), units)
    flagged = [
        f"{describe_standing(each)}.{' The lab marked it critical.' * each.latest.critical}"
        for each in known
        if each.is_lab and (each.latest.is_out_of_range or each.latest.critical)
    ]
    rows = [
        (
            s.name,
            s.amount(s.latest),
            s.latest.shown_range,
            s.latest.shown_status,
            str(s.latest.date),
        )
        for s in known
        if s.is_lab
    ]
    latest = trimmed(("Marker", "Value", "Reference", "Status", "Date"), rows)
    scans = [
        *(*body.describe_dexa(known), *body.describe_bioimpedance(known)),
        *(*fitness.describe_vo2_test(known, [], []), *fitness.describe_rmr(known)),
    ]
    return [
        *section("Out of range", flagged),
        *([Heading("Latest results"), *latest] if latest else []),
        *left_out,
        *section("Body and fitness", scans),
        *_recovery(home, today, person),
        *_glucose(home, today),
    ]


def _hormones(home: Home, today: date, person: Person, units: System) -> list[Block]:
    return results.histories(load_series(home, trend="hormones"), units)


def _body(home: Home, today: date, person: Person, units: System) -> list[Block]:
    scale = section("On the scale", describe_weight(load_weight(home, today), person))
    return [*scale, *results.histories(load_series(home, trend=BODY), units)]


def _ratings(home: Home, today: date, person: Person, units: System) -> list[Block]:
    compared = weeks.compare_checkins(load_checkins(home).entries, today)
    return trimmed(("", f"The {WEEK} days to {today}", f"The {WEEK} before", "Change"), compared)


# Goals, the identity and views of the person's own consist of their words, and have no copy.
VIEWS: dict[str, tuple[str, Builder]] = {
    "week-summary": ("Week summary", _week),
    "training-status": ("Training status", _training),
    "current-status": ("Current status", _current),
    "health-snapshot": ("Health snapshot", _snapshot),
    "hormone-history": ("Hormone history", _hormones),
    "body-composition-trend": ("Body composition trend", _body),
    "ceo-scorecard": ("Daily ratings", _ratings),
}
