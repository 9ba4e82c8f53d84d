"""Change `profile/trips.toml`, and leave the rest of it as the person wrote it."""

from collections.abc import Mapping, Sequence

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import write_atomically
from vita_pipeline.home.toml_files import parse, read_text
from vita_pipeline.home.trips import VERSION, Trip, load_trips, trips_file
from vita_pipeline.journal.writing import journal_lock

_HEAD = f"# Days in another time zone, or with other equipment.\nversion = {VERSION}\n"


def change_trips(home: Home, changed: Mapping[Trip, Trip | None], added: Sequence[Trip]) -> None:
    """None removes a trip."""
    import tomlkit
    from tomlkit.items import AoT

    path = trips_file(home)
    with journal_lock(home):
        trips = load_trips(home)
        if trips.problems:
            raise VitaError(f"The trip was not changed. Mend this first: {trips.problems[0]}")
        document = tomlkit.parse(parse(read_text(path), path.name).text.rstrip() + "\n")
        tables = document.get("trip")
        if not isinstance(tables, AoT) or len(tables) != len(trips.entries):
            document, tables = tomlkit.parse(_HEAD), tomlkit.aot()
            document["trip"] = tables
            for each in trips.entries:
                tables.append(_written(each))
        for place, old in reversed(list(enumerate(trips.entries))):
            if (new := changed.get(old, old)) is None:
                del tables[place]
            elif new != old:
                tables[place] = tomlkit.item(_written(new))
        for each in added:
            tables.append(_written(each))
        write_atomically(path.resolve(), tomlkit.dumps(document))


def _written(trip: Trip) -> dict[str, object]:
    values = trip.model_dump(exclude_none=True)
    return {key: list(each) if isinstance(each, tuple) else each for key, each in values.items()}
