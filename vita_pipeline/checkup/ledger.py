"""The ledger: whether it is as it was written, and what in it is unproven."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import date

from vita_pipeline.checkup.findings import Check, Found, HaltError, Patient, ok, problem, warning
from vita_pipeline.home import Home
from vita_pipeline.ledger.connection import MIGRATIONS, open_ledger
from vita_pipeline.ledger.decisions import read_decisions
from vita_pipeline.ledger.meals import load_meals
from vita_pipeline.measures.wording import counted
from vita_pipeline.training.gate.standing import named
from vita_pipeline.training.gate.sweep import find_unproven

_RESTORE = (
    "Stop VITA, and move ledger.sqlite and any ledger.sqlite-* out of the home. If you have a "
    "backup, `vita restore FILE DIR` unpacks it elsewhere: copy its ledger.sqlite in."
)


def _ledger(patient: Patient) -> Iterator[Found]:
    home = patient.home
    if not home.ledger_file.exists():
        yield ok("Nothing has been decided or logged yet.")
        return
    if _is_older(home):
        raise HaltError(
            warning("It is of an earlier format, which was not checked.", "Run `vita board`.")
        )
    with open_ledger(home) as ledger:
        if (verdict := ledger.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(" ".join(verdict.split()))
        decisions = read_decisions(ledger)  # which compares each with its hash
        days = [date.fromisoformat(day) for (day,) in ledger.execute(_MEAL_DAYS) if day]
    yield ok(f"Whole, with {counted(len(decisions), 'decision')}.")
    for day in load_meals(home, min(days), max(days))[1] if days else ():
        found = f"The meals of {day} do not add up to the total that was kept."
        yield warning(found, f"Look at that day's meals, and run `vita food recount --date {day}`.")


def _is_older(home: Home) -> bool:
    """Opening it as VITA does would bring it up to date, which is a change."""
    try:
        with closing(sqlite3.connect(home.ledger_file)) as ledger:
            (version,) = ledger.execute("PRAGMA user_version").fetchone()
            (tables,) = ledger.execute("SELECT count(*) FROM sqlite_master").fetchone()
    except sqlite3.Error:
        return False
    return bool(not tables or 0 < version < len([*MIGRATIONS.glob("*.sql")]))


def _actions(patient: Patient) -> Iterator[Found]:
    for each in find_unproven(patient.home):
        first = (
            "`vita drain` to finish it" if each.state == "sent" else "`vita sweep` to read it back"
        )
        yield problem(
            f"{named(each)} is {each.state} and unproven, so nothing is planned.",
            f'Run {first}, or close it with `vita resolve {each.id} --reason "what you found"`.',
        )


_MEAL_DAYS = "SELECT min(day) FROM meal_totals UNION SELECT max(day) FROM meal_totals"
CHECKS = [
    Check("ledger", _ledger, mend=_RESTORE),
    Check("actions", _actions, "None is unproven.", _RESTORE, needs=("ledger",)),
]
