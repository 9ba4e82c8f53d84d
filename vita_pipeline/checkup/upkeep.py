"""The last backup and the last night."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from vita_pipeline.checkup.findings import Check, Found, Patient, ok, warning
from vita_pipeline.home import Home, clock
from vita_pipeline.home.hashes import visible_files
from vita_pipeline.safekeeping.last import last_backup
from vita_pipeline.views.nights import TITLES, load_nights

_OLD_BACKUP, _OLD_NIGHT = timedelta(days=30), timedelta(days=3)  # Our choices.
_LONGEST_NIGHT = timedelta(hours=2)
_BACK_UP = "Run `vita backup DIR`, with a folder on another disk."


def _has_data(home: Home) -> bool:
    folders = home.sources, home.data, home.checkins, home.goals
    has_files = any(next(visible_files(folder), None) for folder in folders)
    return has_files or home.corrections_file.exists() or home.ledger_file.exists()


def _backup(patient: Patient) -> Iterator[Found]:
    backup = last_backup(patient.home)
    if not backup:
        has_data = _has_data(patient.home)
        yield warning("VITA has made none.", _BACK_UP) if has_data else ok("Nothing to save yet.")
        return
    found = f"The last is of {patient.settings.day_at(backup.made_at)}"
    path = Path(backup.path) if backup.path else None
    if backup.problems:
        yield warning(f"{found}, and is not whole: {backup.problems[0]}", _BACK_UP)
    elif (age := clock.now() - backup.made_at) > _OLD_BACKUP:
        yield warning(f"{found}, {age.days} days ago.", _BACK_UP)
    elif path and path.parent.is_dir() and not path.exists():  # else its disk may be unplugged
        yield warning(f"{found}, and is no longer at {path}.", f"Unless you moved it: {_BACK_UP}")
    else:
        yield ok(f"{found}.")


def _night(patient: Patient) -> Iterator[Found]:
    settings, nights = patient.settings, load_nights(patient.home)
    mend = "Run `vita sleep`. It runs by itself while `vita up` does."
    if not nights:
        yield ok("None yet: it runs while `vita up` does." if settings.nightly.enabled else "Off.")
        return
    last = nights[-1]
    found, age = f"The last, of {settings.day_at(last.started_at)},", clock.now() - last.started_at
    for step in last.failed:
        yield warning(f"{found} failed to {TITLES[step.step]}: {step.detail}", f"Mend that. {mend}")
    if last.unfinished and age > _LONGEST_NIGHT:
        yield warning(f"{found} was stopped before its end.", mend)
    elif settings.nightly.enabled and age > _OLD_NIGHT:
        yield warning(f"{found} was {age.days} days ago.", mend)
    elif not last.failed:
        yield ok(f"{found} {'has not ended yet' if last.unfinished else 'went through'}.")


CHECKS = [Check("backup", _backup), Check("nightly cycle", _night)]
