"""Corrections that were made while an update held the home's lock, until it lets go.

They wait in a file beside the log, so that no one waits for a rebuild and a kill loses none.
"""

import secrets
from collections.abc import Sequence
from pathlib import Path

from vita_pipeline.corrections.log import VERSION, Correction, Corrections, append, load_corrections
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.files import (
    home_lock,
    home_lock_within,
    named_lock,
    refuse_newer,
    write_atomically,
)


def record_soon(home: Home, corrections: Sequence[Correction]) -> list[Correction]:
    """In the log now if the home is free, and else with the next update."""
    made = [
        each.model_copy(update={"id": f"c{secrets.token_hex(5)[:9]}", "at": clock.stamp()})
        for each in corrections
    ]
    load_corrections(home)  # a damaged log refuses now, and not later out of sight
    with named_lock(home, "deferred"):
        lines = (each.model_dump_json(exclude_none=True) for each in [*_waiting(home), *made])
        write_atomically(_file(home), "".join(f"{line}\n" for line in lines))
    with home_lock_within(home, 0) as is_free:
        if is_free:
            record_deferred(home)
    return made


def record_deferred(home: Home) -> None:
    if _file(home).exists():
        with home_lock(home), named_lock(home, "deferred"):
            append(home, _waiting(home))
            _file(home).unlink(missing_ok=True)


def deferred_version(home: Home) -> str | None:
    """None if no correction waits."""
    try:
        status = _file(home).stat()
    except FileNotFoundError:
        return None
    return f"{status.st_size} {status.st_mtime_ns}"


def with_deferred(home: Home) -> Corrections:
    """The log as it will be."""
    waiting = _waiting(home)  # first, as they move to the log
    entries = load_corrections(home).entries
    known = {each.id for each in entries}
    return Corrections([*entries, *(each for each in waiting if each.id not in known)])


def _waiting(home: Home) -> list[Correction]:
    try:
        lines = _file(home).read_bytes().splitlines()
        waiting = [Correction.model_validate_json(line) for line in lines if line.strip()]
    except FileNotFoundError:
        return []
    except ValueError:
        raise VitaError(f"{_file(home)} holds a line that is no correction. Mend it.") from None
    refuse_newer(_file(home), max((each.version for each in waiting), default=0), known=VERSION)
    return waiting


def _file(home: Home) -> Path:
    return home.corrections_file.with_name("corrections-deferred.jsonl")
