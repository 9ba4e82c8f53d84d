"""The files that VITA ships for a new home."""

from pathlib import Path

REGISTRY = "memory/_meta/view-registry.json"
PROMPTS = "memory/prompts"


def starter_file(name: str) -> bytes:
    """A wheel carries these beside this module. A checkout's own `memory/` may be a person's."""
    here = Path(__file__).parent
    if (packaged := here / "starter_files").is_dir():
        return (packaged / name).read_bytes()
    is_editable = name.startswith("memory/")
    path = here / "unedited" / Path(name).name if is_editable else here.parents[1] / name
    return path.read_bytes()
