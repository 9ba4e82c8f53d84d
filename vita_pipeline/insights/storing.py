"""The last report, kept in the cache with a digest of all that it was made from."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from pydantic import ValidationError

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import read_cache, write_atomically
from vita_pipeline.home.fingerprints import code_version, fingerprint
from vita_pipeline.home.settings import Settings, load_settings
from vita_pipeline.insights.model import Report
from vita_pipeline.ledger.connection import open_ledger
from vita_pipeline.store.generations import current_generation
from vita_pipeline.training.sessions.page_files import notes_folder, page_files

_VERSION = 1


@dataclass(frozen=True, slots=True)
class Stored:
    report: Report
    is_stale: bool


def read_insights(home: Home) -> Stored | None:
    """None if there are none that this version can read."""
    kept = read_cache(home.cache / "insights.json")
    if kept.get("version") != _VERSION:
        return None
    try:
        report = Report.model_validate(kept.get("report"))
    except ValidationError:
        return None
    settings = load_settings(home)
    return Stored(report, kept.get("inputs") != _inputs(home, settings, settings.today()))


def write_insights(home: Home) -> Report:
    """Does nothing if they are current."""
    if (stored := read_insights(home)) and not stored.is_stale:
        return stored.report
    from vita_pipeline.insights.reporting import work_out

    settings = load_settings(home)
    today = settings.today()
    inputs = _inputs(home, settings, today)  # first, so that a change meanwhile is not missed
    report = work_out(home, settings.person, today)
    content = {"version": _VERSION, "inputs": inputs, "report": report.model_dump(mode="json")}
    write_atomically(home.cache / "insights.json", json.dumps(content))
    return report


def _inputs(home: Home, settings: Settings, today: date) -> str:
    generation, person = current_generation(home), settings.person
    paths = [path for _, _, path in page_files(home)]
    for folder in (home.profile_file.parent, home.checkins, notes_folder(home)):
        paths += sorted(folder.rglob("*.toml"))
    states = []
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            states.append((path.name, status.st_size, status.st_mtime_ns))
    return fingerprint(
        code_version("insights"),
        generation and generation.path.name,
        (today, person.weight_unit, person.distance_unit, person.lab_units),
        states,
        _meals(home),
    )


def _meals(home: Home) -> object:
    """Each meal, and each voiding of one, adds a total."""
    if not home.ledger_file.exists():
        return 0
    try:
        with open_ledger(home) as ledger:
            return ledger.execute("SELECT count(*) FROM meal_totals").fetchone()[0]
    except VitaError as error:
        return str(error)
