"""How much was lifted on each day."""

from datetime import date
from typing import NamedTuple

from vita_pipeline.home import Home
from vita_pipeline.measures.muscles import sets_by_workout
from vita_pipeline.store import query

_WORKOUTS = """
    SELECT a.id, a.date, coalesce(any_value(a.duration_s), 0) AS seconds,
           coalesce(sum(reps * weight_kg) FILTER (kind <> 'warmup' AND weight_kg > 0), 0) AS kg,
           any_value(sport) = 'strength' AS is_strength
    FROM activities AS a LEFT JOIN sets AS s ON s.workout_id = a.id
    WHERE a.date <= ? GROUP BY a.id, a.date ORDER BY a.date"""


class Lifted(NamedTuple):
    sets: int = 0  # 0 if only a watch recorded it
    kg: float = 0  # load times reps
    seconds: float = 0


def load_lifted(home: Home, today: date) -> dict[date, Lifted]:
    sets = sets_by_workout(home, date.min, today)
    days: dict[date, Lifted] = {}
    for row in query(home, _WORKOUTS, [today]):
        if row["is_strength"] or row["id"] in sets:
            had = days.get(row["date"], Lifted())
            days[row["date"]] = Lifted(
                had.sets + sets.get(row["id"], 0), had.kg + row["kg"], had.seconds + row["seconds"]
            )
    return days
