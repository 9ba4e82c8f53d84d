"""Read decisions and append to them. Which entry may follow which, the ledger's triggers say."""

import datetime as dt
import hashlib
import itertools
import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from adapter.protocol import content_hash
from vita_pipeline.home import Home, clock
from vita_pipeline.ledger.connection import open_ledger
from vita_pipeline.ledger.model import Decision, Entry, Outcome, Proposal, Receipt, State

_LETTERS = "bcdfghjkmnpqrstvwxz"  # no vowels to spell words with, and none that looks like a digit
_ID_LENGTH = 5
_COLUMNS = ("kind", "subject", "date", "content")


def load_decisions(
    home: Home, since: dt.date | None = None, *, states: Collection[State] | None = None
) -> list[Decision]:
    """Oldest first. With `since`, those that touch that day or a later one."""
    if not home.required().ledger_file.exists():
        return []
    with open_ledger(home) as ledger:
        return read_decisions(ledger, since=since, states=states)


def read_decisions(
    ledger: sqlite3.Connection,
    *,
    since: dt.date | None = None,
    states: Collection[State] | None = None,
    ids: Collection[str] | None = None,
    subject: str | None = None,
) -> list[Decision]:
    among = "IN (SELECT value FROM json_each(?))"
    filters = {
        "last_day >= ?": since and since.isoformat(),
        f"id IN (SELECT decision FROM states WHERE state {among})": _list(states),
        f"id {among}": _list(ids),
        "subject = ?": subject,
    }
    given = {clause: value for clause, value in filters.items() if value is not None}
    ledger.execute("SAVEPOINT reading")  # one moment for all three tables
    try:
        where = " AND ".join(given) or "true"
        rows = ledger.execute(
            f"SELECT * FROM decisions WHERE {where} ORDER BY seq", list(given.values())
        ).fetchall()
        entries, receipts = (
            _by_decision(ledger, table, [row["id"] for row in rows])
            for table in ("entries", "receipts")
        )
    finally:
        ledger.execute("RELEASE reading")
    return [_decision(row, entries[row["id"]], receipts[row["id"]]) for row in rows]


def add_decision(
    ledger: sqlite3.Connection, proposal: Proposal, by: str, **detail: Any
) -> Decision:
    digest = content_hash(proposal.content)
    name = _new_id(ledger, digest)
    shown = {key: value for key, value in asdict(proposal).items() if key not in _COLUMNS}
    _insert(
        ledger,
        "decisions",
        id=name,
        kind=proposal.kind,
        subject=proposal.subject,
        date=proposal.date.isoformat(),
        last_day=max([proposal.date.isoformat(), *(change["date"] for change in proposal.changes)]),
        content=json.dumps(proposal.content),
        content_hash=digest,
        shown=json.dumps(shown),
    )
    return append_entry(ledger, Decision(name, proposal, digest, ()), "proposed", by, **detail)


def append_entry(
    ledger: sqlite3.Connection, decision: Decision, state: State, by: str, **detail: Any
) -> Decision:
    """Gives the decision as it now stands."""
    _insert(ledger, "entries", **_about(decision, detail), state=state, made_by=by)
    return read_decisions(ledger, ids=[decision.id])[0]


def add_receipt(
    ledger: sqlite3.Connection, decision: Decision, outcome: Outcome, **detail: Any
) -> None:
    _insert(ledger, "receipts", **_about(decision, detail), outcome=outcome)


def _about(decision: Decision, detail: dict[str, Any]) -> dict[str, str]:
    return {
        "decision": decision.id,
        "content_hash": decision.content_hash,
        "at": clock.stamp(),
        "detail": json.dumps(detail),
    }


def _insert(ledger: sqlite3.Connection, table: str, **values: str) -> None:
    ledger.execute(
        f"INSERT INTO {table} (seq, {', '.join(values)}) "
        f"VALUES ((SELECT coalesce(max(seq), 0) + 1 FROM {table}){', ?' * len(values)})",
        list(values.values()),
    )


def _new_id(ledger: sqlite3.Connection, digest: str) -> str:
    """Not a running number: a slip of the finger must not accept the neighbour."""
    for attempt in itertools.count():
        first, *rest = hashlib.sha256(f"{digest} {clock.now()} {attempt}".encode()).digest()
        signs = _LETTERS + "23456789"
        name = _LETTERS[first % len(_LETTERS)]
        name += "".join(signs[byte % len(signs)] for byte in rest[: _ID_LENGTH - 1])
        if not ledger.execute("SELECT 1 FROM decisions WHERE id = ?", [name]).fetchone():
            break
    return name


def _list(values: Collection[str] | None) -> str | None:
    return None if values is None else json.dumps(list(values))


def _by_decision(
    ledger: sqlite3.Connection, table: str, ids: list[str]
) -> dict[str, list[sqlite3.Row]]:
    found = defaultdict(list)
    among = "decision IN (SELECT value FROM json_each(?))"
    for row in ledger.execute(f"SELECT * FROM {table} WHERE {among} ORDER BY seq", [_list(ids)]):
        found[row["decision"]].append(row)
    return found


def _decision(
    row: sqlite3.Row, entries: list[sqlite3.Row], receipts: list[sqlite3.Row]
) -> Decision:
    moment = dt.datetime.fromisoformat
    try:
        proposal = Proposal(
            kind=row["kind"],
            subject=row["subject"],
            date=dt.date.fromisoformat(row["date"]),
            content=json.loads(row["content"]),
            **json.loads(row["shown"]),
        )
        history = tuple(
            Entry(each["state"], moment(each["at"]), each["made_by"], json.loads(each["detail"]))
            for each in entries
        )
        proofs = tuple(
            Receipt(each["outcome"], moment(each["at"]), json.loads(each["detail"]))
            for each in receipts
        )
        is_whole = bool(history) and content_hash(proposal.content) == row["content_hash"]
    except (ValueError, TypeError):
        is_whole = False
    if not is_whole:
        raise sqlite3.DatabaseError(f"decision {row['id']} is not as it was written")
    return Decision(row["id"], proposal, row["content_hash"], history, proofs)
