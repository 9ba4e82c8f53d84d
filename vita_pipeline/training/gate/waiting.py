"""Why an acceptance has not gone yet, for a screen that did not watch the drain."""

import json
from collections.abc import Mapping
from contextlib import suppress

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import read_cache, write_atomically
from vita_pipeline.provider.writing import obstacle

_FILE, _VERSION = "waits.json", 1


def note_waits(home: Home, waits: Mapping[str, str]) -> None:
    """What the last drain found, by decision. It is a courtesy, and never fails a drain."""
    if waits or (home.cache / _FILE).exists():
        with suppress(VitaError):
            write_atomically(home.cache / _FILE, json.dumps({"version": _VERSION, "waits": waits}))


def why_it_waits(home: Home, name: str, provider: str | None) -> str | None:
    if provider and (now := obstacle(home, provider)):
        return now
    noted = read_cache(home.cache / _FILE)
    waits = noted.get("waits") if noted.get("version") == _VERSION else None
    found = waits.get(name) if isinstance(waits, dict) else None
    return f"At the last try: {found}" if found else None
