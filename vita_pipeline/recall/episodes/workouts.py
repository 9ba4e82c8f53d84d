"""A line for each workout, to set a day's words beside."""

from vita_pipeline.home import Home
from vita_pipeline.home.files import printable
from vita_pipeline.home.settings import Person
from vita_pipeline.imports.listing import load_imports
from vita_pipeline.measures import wording
from vita_pipeline.recall.notes import Passage
from vita_pipeline.store.generations import connect, current_generation

_WORKOUTS = """SELECT date, export_sha256, name, sport, duration_s, distance_m
               FROM activities ORDER BY start_local, id"""


def read_workouts(home: Home, person: Person) -> list[Passage]:
    if current_generation(home) is None:
        return []
    paths = {each.sha256: printable(path) for path, each in sorted(load_imports(home).items())}
    with connect(home) as connection:
        rows = connection.execute(_WORKOUTS).fetchall()
    workouts = []
    for day, export, name, sport, seconds, metres in rows:
        parts = [name or sport.replace("_", " ").capitalize()]
        parts += [wording.duration(seconds)] if seconds else []
        parts += [wording.distance(metres, person)] if metres else []
        workouts.append(Passage(day, "Workout", paths.get(export, "data"), ", ".join(parts)))
    return workouts
