"""What makes one home's FHIR ids its own, and the same in each export."""

import json
import platform
import uuid
from pathlib import Path

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import named_lock, refuse_newer, write_atomically

VERSION = 1


def seed_of(home: Home) -> uuid.UUID:
    """Drawn at the first export. A home that cannot keep one goes by where it lies."""
    path = home.meta / "fhir-seed.json"
    if not path.exists():
        try:
            with named_lock(home, "fhir-seed.lock"):
                if not path.exists():
                    drawn = {"version": VERSION, "seed": str(uuid.uuid4())}
                    write_atomically(path, json.dumps(drawn) + "\n")
        except (VitaError, OSError):
            return uuid.uuid5(uuid.NAMESPACE_URL, ascii((platform.node(), str(home.root))))
    return _load(path)


def _load(path: Path) -> uuid.UUID:
    try:
        stored = json.loads(path.read_bytes())
        refuse_newer(path, stored["version"], known=VERSION)
        return uuid.UUID(str(stored["seed"]))
    except (ValueError, KeyError, TypeError):
        raise VitaError(
            f"{path} is damaged. Restore it from a backup, or delete it, which gives every "
            "FHIR resource a new id."
        ) from None
