"""What devices and apps recorded, and how far each sport's record reaches."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from vita_pipeline.home import Home
from vita_pipeline.measures.sessions import load_sessions
from vita_pipeline.provider.status import load_status
from vita_pipeline.store.generations import connect
from vita_pipeline.store.workouts import LIFTING_APPS
from vita_pipeline.training.model import SPORTS, DoneSet

_SOURCE_OF = {"garminconnect": "garmin", "simulator": "garmin"}
_USUAL_SESSIONS = 3  # Our choice: the last few of a sport show what records it.


@dataclass(frozen=True, slots=True)
class RecordedSet:
    exercise: str
    exercise_id: str | None
    done: DoneSet
    printed: str | None = None  # as the app or watch names the exercise
    step: int | None = None  # of the workout that the watch followed
    notes: str | None = None
    is_typed: bool = True  # in an app; a watch leaves out what it was not told


@dataclass(frozen=True, slots=True)
class Recording:
    id: str
    date: dt.date
    sport: str
    sets: Sequence[RecordedSet] = field(default_factory=tuple)
    name: str | None = None
    start: dt.datetime | None = None  # with its zone
    duration_s: float | None = None
    distance_m: float | None = None
    avg_hr_bpm: float | None = None
    seconds_by_bpm: Sequence[float] | None = None
    notes: str | None = None


def load_recordings(home: Home, first: dt.date, last: dt.date) -> list[Recording]:
    """Oldest first, both days included."""
    with connect(home) as connection:  # held open, so that each query need not open it again
        sessions = load_sessions(home, first, last)
        rest = connection.execute(
            "SELECT id, start_utc, notes FROM activities WHERE date BETWEEN ? AND ?", [first, last]
        ).fetchall()
        rows = connection.execute(
            """SELECT workout_id, source, exercise, exercise_id, printed_exercise, step, notes,
                      position, kind, reps, weight_kg, duration_s, rpe
               FROM sets WHERE date BETWEEN ? AND ? ORDER BY position""",
            [first, last],
        ).fetchall()
    sets = defaultdict(list)
    for workout, source, name, key, printed, step, notes, position, kind, reps, kg, s, rpe in rows:
        is_typed = source in LIFTING_APPS
        # A watch that counted nothing says 0.
        done = DoneSet(position, kind, reps if is_typed else reps or None, kg, s, rpe, workout)
        sets[workout].append(RecordedSet(name, key, done, printed, step, notes, is_typed))
    starts = {key: start and start.replace(tzinfo=dt.UTC) for key, start, _ in rest}
    words = {key: notes for key, _, notes in rest}
    return [
        Recording(
            each.id,
            each.date,
            each.sport,
            sets[each.id],
            each.name,
            starts.get(each.id),
            each.duration_s,
            each.distance_m,
            each.avg_hr_bpm,
            each.seconds_by_bpm,
            words.get(each.id),
        )
        for each in sessions
    ]


def last_syncs(home: Home) -> dict[str, dt.date]:
    """By source."""
    synced = sorted((e.last_sync.date(), e.provider) for e in load_status(home) if e.last_sync)
    return {_SOURCE_OF.get(provider, provider): day for day, provider in synced}


def heard_until(home: Home, today: dt.date) -> dict[str, dt.date]:
    """By sport, the day before which a workout would be on record by now."""
    with connect(home) as connection:
        newest = connection.execute(
            """SELECT source, max(date) FROM (
                   SELECT source, date FROM daily_by_source
                   UNION ALL SELECT unnest(sources), date FROM activities)
               WHERE date <= ? GROUP BY source""",
            [today],
        ).fetchall()
        usual = connection.execute(
            """SELECT sport, sources FROM activities WHERE date <= ? QUALIFY
               row_number() OVER (PARTITION BY sport ORDER BY start_local DESC) <= ?""",
            [today, _USUAL_SESSIONS],
        ).fetchall()
    heard: dict[str, dt.date] = dict(newest)
    for source, day in last_syncs(home).items():
        heard[source] = max(day, heard.get(source, day))

    def until(sport: str) -> dt.date:
        if own := [sources for each, sources in usual if each == sport]:
            return min(max(heard[source] for source in sources) for sources in own)
        able = {
            s for _, each in usual for s in each if sport == "strength" or s not in LIFTING_APPS
        }
        return max((heard[source] for source in able), default=dt.date.min)

    return {sport: until(sport) for sport in SPORTS}
