"""The table in `docs/upgrades.md`, and what the code stores, to hold each against the other."""

import re
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from vita_pipeline.ledger.connection import MIGRATIONS

ROOT = Path(__file__).parents[2]
_WRITES = re.compile(
    r"(?<!def )\b(write_atomically|append_to_log|write_private|sqlite3\.connect)\("
    r"|\.write_(text|bytes)\("
    r"""|\bopen\([^()]*["'][wax]b?\+?["']"""
)


class Row(NamedTuple):
    patterns: list[str]
    is_truth: bool
    newer: str
    modules: list[str]  # those that hold its version; other writers are in `writers.txt`

    def matching(self, names):
        return {p: [n for n in names if matches(p, n)] for p in self.patterns}


@cache
def rows():
    lines = (ROOT / "docs" / "upgrades.md").read_text("utf-8").splitlines()
    table = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    return [
        Row(re.findall("`(.+?)`", cells[0]), cells[1] == "truth", cells[4], _modules(cells[2]))
        for cells in table
        if cells[1:2] in (["truth"], ["derived"])
    ]


def _modules(cell):
    return re.findall(r"`([\w.]+)`", cell)


def matches(pattern, name):
    parts = re.split(r"(\*\*|\*)", pattern)
    wild = {"**": ".*", "*": "[^/]*"}
    return bool(re.fullmatch("".join(wild.get(each, re.escape(each)) for each in parts), name))


def versions():
    """Of each format of the truth."""
    return {m: version_in(m) for row in rows() if row.is_truth for m in row.modules}


def version_in(module):
    if module == "ledger.connection":
        return len(list(MIGRATIONS.glob("*.sql")))
    loaded = import_module(module if module.startswith("adapter.") else f"vita_pipeline.{module}")
    if module in _IN_A_MODEL:
        return getattr(loaded, _IN_A_MODEL[module])().version
    (version,) = _constants(Path(loaded.__file__).read_text("utf-8"))
    return version


_IN_A_MODEL = {"adapter.protocol": "SimulatorRecord", "adapter.writing.memory": "Note"}


def storing_modules():
    """Those that write a file, or define the version of a format."""
    found = set()
    for package in ("vita_pipeline", "adapter", "assets", "sensors", "resources"):
        for path in (ROOT / package).rglob("*.py"):
            text = path.read_text("utf-8")
            if _WRITES.search(text) or _constants(text):
                parts = path.relative_to(ROOT).with_suffix("").parts
                found.add(".".join(e for e in parts if e not in ("vita_pipeline", "__init__")))
    return found


def _constants(text):
    return [*map(int, re.findall(r"(?m)^_?(?:[A-Z]+_)?VERSION = (\d+)\b", text))]
