"""The sandbox's process: one request in, one answer out. It imports nothing of VITA, to start fast.

DuckDB is shut off from files and extensions. Since a SELECT can still read its settings, which
hold paths, a query may also name only the public tables and harmless functions.
"""

import json
import os
import re
import resource
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any, NoReturn

import duckdb

_TABLE_FUNCTIONS = ("range", "generate_series", "unnest")
_REFUSED_FUNCTION = re.compile(
    r"(pg|duckdb|pragma|txid|has)_.*|.*(serialize|setting|getenv|variable|secret|sleep).*"
    r"|current_(?!date|time|local).*|.*_log(_.*)?|(next|curr|set)val|get_block_size|in_search_path"
    r"|format_type"
)
_MOST_COLUMNS = 60
_OWN_MEGABYTES = 200  # Python and DuckDB themselves
_ANSWERING = threading.Lock()


class _Refused(Exception):
    pass


def main() -> NoReturn:
    request = json.load(sys.stdin)
    most_bytes = (request["megabytes"] + _OWN_MEGABYTES) * 2**20
    with suppress(ValueError, OSError):  # where the system allows no such limit, the watch remains
        resource.setrlimit(resource.RLIMIT_DATA, (4 * most_bytes, 4 * most_bytes))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        connection = duckdb.connect(request["file"], read_only=True, config=_config(request))
        watched = (request["seconds"], most_bytes)
        threading.Thread(target=_watch, args=watched, daemon=True).start()
        _check(connection, request["sql"], request["tables"])
        _answer(_fetch(connection, request))
    except (duckdb.OutOfMemoryException, MemoryError):
        _answer({"over": "memory"})
    except _Refused as refusal:
        _answer({"error": str(refusal)})
    except (duckdb.Error, ValueError, TypeError, OverflowError, RecursionError) as error:
        _answer({"error": f"The query failed. {str(error)[:600]}"})


def _config(request: dict[str, Any]) -> dict[str, Any]:
    return {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "python_enable_replacements": False,
        "memory_limit": f"{request['megabytes']}MiB",
        "temp_directory": "",
        "threads": 1,
        "enable_external_access": False,
        "lock_configuration": True,
    }


def _watch(seconds: float, most_bytes: int) -> None:
    """DuckDB counts no strings against its limit, and heeds no interrupt within a function."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if _resident_bytes() > most_bytes:
            _answer({"over": "memory"})
        time.sleep(0.01)
    _answer({"over": "time"})


def _resident_bytes() -> int:
    """On Linux the peak is inherited from the parent, so the present size is asked for."""
    with suppress(OSError):
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _answer(content: dict[str, Any]) -> NoReturn:
    with _ANSWERING:
        sys.stdout.write(json.dumps(content))
        sys.stdout.flush()
        os._exit(0)


def _check(connection: duckdb.DuckDBPyConnection, sql: str, tables: list[str]) -> None:
    [(serialized,)] = connection.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()
    tree = json.loads(serialized)
    if tree.get("error_type") == "parser":
        raise _Refused(f"The query failed. {tree['error_message'][:600]}")
    if tree["error"] or len(tree["statements"]) != 1:
        raise _Refused("The record is read-only. Give exactly one SELECT statement.")
    nodes = list(_nodes(tree))
    # A WITH elsewhere in the query must not lend its name to one of DuckDB's own views.
    builtin = connection.execute("SELECT lower(view_name) FROM duckdb_views() WHERE internal")
    own = {each["key"].lower() for node in nodes for each in node.get("cte_map", {}).get("map", ())}
    allowed = {*tables, *own - {name for (name,) in builtin.fetchall()}}
    for node in nodes:
        if node.get("type") == "BASE_TABLE":
            *within, name = (part.lower() for part in node["qualified_name"]["path"])
            if name not in allowed or (within and (within != ["main"] or name not in tables)):
                raise _Refused(f"{name[:80]} is no public table. They are {', '.join(tables)}.")
        elif node.get("type") == "SHOW_REF" and not node.get("query"):
            raise _Refused("The read `schema` lists the tables and their columns.")
        elif node.get("type") == "TABLE_FUNCTION":
            if (name := node["function"].get("function_name", "").lower()) not in _TABLE_FUNCTIONS:
                raise _Refused(f"{name[:80]}() is not allowed: a query reads only the tables.")
        elif _REFUSED_FUNCTION.fullmatch(name := str(node.get("function_name", "")).lower()):
            raise _Refused(f"{name[:80]}() is not allowed: a query reads only the tables.")


def _nodes(tree: object) -> Iterator[dict[str, Any]]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict):
            yield node
            waiting += node.values()
        elif isinstance(node, list):
            waiting += node


def _fetch(connection: duckdb.DuckDBPyConnection, request: dict[str, Any]) -> dict[str, Any]:
    cursor = connection.execute(request["sql"])
    if len(cursor.description) > _MOST_COLUMNS:
        raise _Refused(f"The query has more than {_MOST_COLUMNS} columns. Name those you need.")
    names: list[str] = []
    for place, (name, *_) in enumerate(cursor.description):
        names.append(f"{name[:80]}_{place}" if name[:80] in names else name[:80])
    rows = cursor.fetchmany(request["rows"] + 1)
    return {
        "rows": [
            {
                name: _cell(value, request["cell_chars"])
                for name, value in zip(names, row, strict=True)
            }
            for row in rows[: request["rows"]]
        ],
        "has_more": len(rows) > request["rows"],
    }


def _cell(value: object, most: int) -> object:
    """One character too many is kept, so that the reader sees the cut and says so."""
    if isinstance(value, Decimal):
        return float(value)
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, list | dict) and len(str(value)) <= most:
        with suppress(TypeError):
            return json.loads(json.dumps(value, default=str))
    return (value.isoformat() if isinstance(value, date) else str(value))[: most + 1]


if __name__ == "__main__":
    main()
