"""The starters: what VITA puts in a home and the person may then edit, each known by a digest."""

import json
from typing import Any

from vita_pipeline.home import snapshots
from vita_pipeline.home.files import decode_text
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.starter_file import REGISTRY, starter_file

IGNORE_FILES = (".gitignore", ".git/info/exclude")
PLANNED = f"{REGISTRY}: planned"


def shipped_registry() -> dict[str, Any]:
    return dict(json.loads(starter_file(REGISTRY)))


def shipped_files() -> dict[str, bytes]:
    prompts = (view["prompt"] for view in shipped_registry()["views"].values())
    ignored = dict.fromkeys(IGNORE_FILES, snapshots.IGNORED.encode())
    return {name: starter_file(name) for name in prompts} | ignored


def shipped_digests() -> dict[str, str]:
    files = {name: text_digest(content) for name, content in shipped_files().items()}
    return files | entry_digests(shipped_registry())


def entry_name(view: str) -> str:
    return f"{REGISTRY}: views.{view}"


def entry_digests(registry: dict[str, Any]) -> dict[str, str]:
    """The layout and the order of keys are no edit."""
    entries = {entry_name(view): entry for view, entry in registry["views"].items()}
    entries |= {PLANNED: registry["planned"]} if "planned" in registry else {}
    return {name: fingerprint(json.dumps(each, sort_keys=True)) for name, each in entries.items()}


def text_digest(content: bytes) -> str:
    """An editor's encoding and line ends are no edit."""
    return fingerprint(decode_text(content).strip().splitlines())
