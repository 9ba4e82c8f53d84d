"""Hold a result to its limits, make it JSON, and say what was left out."""

import dataclasses
import json
import math
import os
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from typing import Any

from vita_pipeline.home import Home
from vita_pipeline.reads.model import MOST_ROWS, Result

MOST_CHARS = 12_000  # of the statements, of the rows and of the quoted text, each
MOST_CELL_CHARS = 600
_MOST_STATEMENT_CHARS = 1200


def bounded(home: Home, result: Result) -> Result:
    cuts = [result.cut] if result.cut else []
    said = [" ".join(without_paths(home, each).split()) for each in result.statements if each]
    statements = _fitting([_short(each, _MOST_STATEMENT_CHARS) for each in said])
    if any(len(each) > _MOST_STATEMENT_CHARS for each in said):
        cuts.append("A long statement is cut short, at …")
    if len(statements) < len(said):
        cuts.append(f"The last {len(said) - len(statements)} statements are left out.")
    whole = [_plain(home, row) for row in result.rows[:MOST_ROWS]]
    rows = _fitting([{key: _cell(value) for key, value in row.items()} for row in whole])
    if rows != whole[: len(rows)]:
        cuts.append(f"Cells over {MOST_CELL_CHARS} characters are cut short, at …")
    if len(rows) < len(result.rows):
        cuts.append(f"Only the first {len(rows)} of {len(result.rows)} rows fit. Ask for less.")
    quoted = without_paths(home, result.quoted)
    if len(quoted) > MOST_CHARS:
        cuts.append(f"The last {len(quoted) - MOST_CHARS} characters of the text are left out.")
    return Result(statements, rows, quoted[:MOST_CHARS], " ".join(cuts) or None)


def without_paths(home: Home, text: str) -> str:
    """Where a home is tells whose it is. The text also becomes fit for JSON."""
    if len(home.root.parts) > 2:  # `/data` could be part of any text
        text = text.replace(f"{home.root}{os.sep}", "").replace(str(home.root), "the home")
    return text.encode("utf-8", "replace").decode()


def _fitting(items: list[Any]) -> list[Any]:
    room = MOST_CHARS
    for count, item in enumerate(items):
        room -= len(json.dumps(item, ensure_ascii=False))
        if room < 0:
            return items[:count]
    return items


def _short(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def _cell(value: object) -> object:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return value if len(text) <= MOST_CELL_CHARS else _short(text, MOST_CELL_CHARS)


def _plain(home: Home, value: object) -> Any:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = dataclasses.asdict(value)
    match value:
        case Mapping():
            return {without_paths(home, str(k)): _plain(home, v) for k, v in value.items()}
        case list() | tuple():
            return [_plain(home, each) for each in value]
        case float() | Decimal():
            return float(f"{value:.12g}") if math.isfinite(value) else None
        case date() | time():
            return value.isoformat()
        case int() | None:
            return value
    return without_paths(home, str(value))
