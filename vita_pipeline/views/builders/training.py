"""Training status: recovery, load, recent sessions, zones and lifts, against the goals."""

from collections.abc import Sequence
from datetime import date, timedelta

from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person, load_settings
from vita_pipeline.measures import goals, lift_wording, muscles, zones
from vita_pipeline.measures.daily import WEEK
from vita_pipeline.measures.lifts import load_lifts
from vita_pipeline.measures.load import (
    Load,
    Span,
    describe_load,
    describe_scale,
    load_training,
    show_load,
)
from vita_pipeline.measures.recovery import describe_readiness, describe_recovery, load_recovery
from vita_pipeline.measures.sessions import (
    Session,
    describe_time,
    load_sessions,
    show_distance,
    total,
)
from vita_pipeline.measures.wording import dated, duration, first_of, with_weekday
from vita_pipeline.store.generations import kept_open
from vita_pipeline.trends.markdown import bullets, escape, table
from vita_pipeline.trends.rendering import section
from vita_pipeline.views.builders import resting_on
from vita_pipeline.views.builders.plan import plan_blocks
from vita_pipeline.views.facts import Facts

_WEEKS = 4  # that zones, muscles and lifts look back
_SESSIONS, _LIFTS, _RECORDS = 10, 15, 8  # the most that are listed
_RECORD_DAYS = 14
_NO_WORKOUTS = (
    "No workouts yet. Add an export from a watch or a lifting app with `vita add`, or set up "
    "syncing with `vita connect`."
)
_HOW_TO_MAP = (
    'To map one, give it a line in the home\'s `exercises.toml`, under `[aliases]`: `"My name" = '
    '"Bench Press (Barbell)"`. Or describe it: `[exercises."My name"]`, and beneath that '
    '`primary_muscles = ["chest"]`.'
)


def build(home: Home, today: date) -> Facts:
    with kept_open():
        person = load_settings(home).person
        recovery, load = load_recovery(home, today, person), load_training(home, today)
        blocks = [
            "# Training status",
            f"**{escape(describe_readiness(recovery))}**",
            *plan_blocks(home, today, person, with_week=True),
            *section("Recovery", describe_recovery(recovery)),
        ]
        if lines := goals.describe_training_goals(home, today):
            blocks += ["## Training goals", "\n".join(lines)]
        if load.last_day:
            blocks += _load(load, person) + _sessions(home, load, load.last_day, person)
            blocks += _zones(home, load, today)
        else:
            blocks.append(_NO_WORKOUTS)
        if lifted_on := muscles.last_lifting_day(home, today):
            blocks += _muscles(home, today) + _lifts(home, lifted_on, today, person)
        sources = [resting_on.wearable(recovery), resting_on.workouts(home, today)]
    return Facts("\n\n".join(blocks) + "\n", resting_on.resting_on(sources, today))


def _table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Of plain text, without the columns that are empty."""
    columns = (each for each in zip(titles, *rows, strict=True) if any(each[1:]))
    kept, *cells = ([*map(escape, row)] for row in zip(*columns, strict=True))
    return table(kept, cells)


def _load(load: Load, person: Person) -> list[str]:
    is_scored = any(week.scores for week in load.weeks)

    def row(week: Span) -> list[str]:
        days = [f"{week.first} to {week.last}", f"{week.recorded_days} of {WEEK}"]
        if not week.sessions:
            return [
                *days,
                "none" * bool(week.recorded_days),
                "",
                "0" * (week.load == 0) * is_scored,
            ]
        amount = show_load(week.scores, week.unscored) * is_scored
        return [*days, str(len(week.sessions)), describe_time(total(week.sessions)), amount]

    blocks = section("Load", describe_load(load, person))
    if any(week.sessions for week in load.weeks[1:]):
        titles = ("Week", "Days on record", "Sessions", "Time", "Load")
        blocks.append(_table(titles, [row(week) for week in load.weeks]))
    return [*blocks, describe_scale(load.scale)] if is_scored else blocks


def _sessions(home: Home, load: Load, last: date, person: Person) -> list[str]:
    first = first_of(_WEEKS * WEEK, last)
    sets = muscles.sets_by_workout(home, first, last)

    def row(session: Session) -> list[str]:
        score, name = load.scale.score(session), session.name or ""
        return [
            with_weekday(session.date),
            session.sport,
            "" if name.casefold() == session.sport else name,
            duration(session.duration_s) if session.duration_s else "unknown",
            show_distance(session, person),
            f"{session.avg_hr_bpm:.0f} bpm" if session.avg_hr_bpm else "",
            str(sets.get(session.id, "")),
            show_load([score]) if score else "",
        ]

    titles = ("Date", "Sport", "Name", "Time", "Distance", "Mean heart rate", "Work sets", "Load")
    newest = load_sessions(home, first, last)[::-1][:_SESSIONS]
    return ["## Latest sessions", _table(titles, [row(session) for session in newest])]


def _zones(home: Home, load: Load, today: date) -> list[str]:
    sessions = [session for week in load.weeks[:_WEEKS] for session in week.sessions]
    if not any(s.avg_hr_bpm or s.seconds_by_zone for s in sessions if s.sport != "strength"):
        return []
    own = zones.load_zones(home, today)
    week, month = (zones.time_in_zones(each, own) for each in (load.weeks[0].sessions, sessions))
    blocks = ["## Time in zones"]
    if own and month.placed:
        recent = zones.show_shares(week.seconds) or [""] * len(own.zones)
        cells = zip(own.zones, month.seconds, recent, zones.show_shares(month.seconds), strict=True)
        rows = [
            [zone.name, zone.limits, *shares]
            for zone, seconds, *shares in cells
            if seconds or not zone.is_filler
        ]
        titles = ("Zone", "Heart rate", f"Last {WEEK} days", f"Last {_WEEKS * WEEK} days")
        blocks += [
            _table(titles, rows),
            f"{escape(zones.describe_zones(own, today))} Lifting is left out.",
        ]
    if gaps := zones.describe_zone_gaps(month, _WEEKS * WEEK):
        blocks.append(bullets(gaps))
    if own is None:
        blocks.append("Zones of your own take a VO2 max report, or `vita profile --birth-date`.")
    return blocks


def _muscles(home: Home, today: date) -> list[str]:
    whole = muscles.load_volume(home, first_of(_WEEKS * WEEK, today), today)
    if not whole.sets:
        return []
    ends = [today - timedelta(weeks=back) for back in range(_WEEKS)]
    weeks = [muscles.load_volume(home, first_of(WEEK, last), last) for last in ends]
    rows = [
        [
            muscle.replace("_", " ").capitalize(),
            *(f"{week.by_muscle.get(muscle, 0):g}" if week.sets else "–" for week in weeks),
        ]
        for muscle in whole.by_muscle
    ]
    rows.append(["All work sets", *(str(week.sets or "none recorded") for week in weeks)])
    titles = ["Muscle", f"Last {WEEK} days", *(f"Week to {last}" for last in ends[1:])]
    blocks = ["## Sets per muscle", _table(titles, rows), muscles.METHOD]
    blocks += muscles.describe_unnamed(whole)
    return blocks + [f"{escape(each)} {_HOW_TO_MAP}" for each in muscles.describe_unmapped(whole)]


def _lifts(home: Home, last: date, today: date, person: Person) -> list[str]:
    first = first_of(_WEEKS * WEEK, last)
    lifts = load_lifts(home, today, done_since=first)
    if not lifts:
        return []
    lifts.sort(
        key=lambda lift: (sum(day[0].date >= first for day in lift.days), lift.days[-1][0].kg),
        reverse=True,
    )
    rows = [
        [*lift_wording.lift_cells(lift, person), lift_wording.show_form(lift, today, person)]
        for lift in lifts[:_LIFTS]
    ]
    form = f"Best 1RM of {lift_wording.FORM_DAYS} days (change)"
    records = lift_wording.describe_records(lifts, first_of(_RECORD_DAYS, today), person)
    if records[_RECORDS:]:
        records[_RECORDS:] = [f"And {len(records) - _RECORDS} more."]
    doubts = [each for lift in lifts for each in lift_wording.describe_doubts(lift, person, first)]
    return [
        "## Lifts",
        f"Those done most often in the {_WEEKS} weeks to {dated(last, today)}. "
        "`vita lifts` has them all.",
        _table([*lift_wording.LIFT_TITLES, form], rows),
        *lift_wording.suggest_unit(lifts, person),
        *[bullets(doubts)] * bool(doubts),
        *section(f"Records in the last {_RECORD_DAYS} days", records),
    ]
