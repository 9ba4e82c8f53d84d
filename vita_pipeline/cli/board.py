"""Print decisions."""

import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import Any

from vita_pipeline.cli.output import note, print_json, print_table, say
from vita_pipeline.evidence import CitationError, cite
from vita_pipeline.home import Home
from vita_pipeline.home.settings import Settings, load_settings
from vita_pipeline.ledger.model import UNPROVEN, WORKOUT, Decision
from vita_pipeline.training.gate.conflicts import without_rivals
from vita_pipeline.training.gate.rows import decision_rows
from vita_pipeline.training.gate.standing import next_step, provider_title

_IN_FULL = ("proposed", *UNPROVEN)
_LABEL_WIDTH, _NARROWEST = 10, 40


def print_board(home: Home, decisions: Sequence[Decision], *, as_json: bool) -> None:
    rows = decision_rows(home, decisions)
    if as_json:
        print_json(rows)
        return
    for row in (row for row in rows if row["state"] in _IN_FULL):
        _print_card(row)
        say("")
    # Each new plan supersedes a week of proposals, which would bury the rest.
    if rest := [row for row in rows if row["state"] not in (*_IN_FULL, "superseded")]:
        cells = ((r["id"], _day(r), r["title"], r["standing"]) for r in rest)
        print_table(("Id", "Day", "Decision", "State"), cells)
        say("")
    states = {row["state"] for row in rows}
    if states.intersection(UNPROVEN):
        note("Something is unproven, and blocks the next plan. `vita sweep` shows the way out.")
    if "accepted" in states:
        note("`vita drain` carries out what you accepted.")
    if waiting := [each for each in decisions if each.state == "proposed"]:
        together, rivals = without_rivals(waiting)
        what = "all that goes together" if rivals else "all that waits"
        note(f"To accept {what}: vita accept {' '.join(together)}")
        for name, rival in rivals.items():
            note(f"{name} is left out: it and {rival} change the same day, so accept only one.")
        note("`vita reject ID` says no, and `vita board ID` shows one with its history.")
    else:
        note("Nothing waits for your decision. `vita plan` proposes the week.")


def print_decision(home: Home, decision: Decision, *, as_json: bool) -> None:
    (row,) = decision_rows(home, [decision])
    if as_json:
        print_json(row)
        return
    settings = load_settings(home)
    _print_card(row)
    _print_field("Hash", [decision.content_hash])
    _print_field(
        "History", [_step(e, f"{e['state']}, by {e['by']}", settings) for e in row["history"]]
    )
    _print_field("Receipts", [_step(each, each["outcome"], settings) for each in row["receipts"]])
    if step := next_step(decision):
        note(f"\n{step}")


def _print_card(row: dict[str, Any]) -> None:
    say("  ".join(filter(None, [row["id"], _day(row), " ".join(row["title"].split())])))
    _print_field("State", [row["standing"]])
    _print_field("Found", row["findings"])
    _print_field("Before", row["before"] or ["Nothing"])
    _print_field("After", row["after"])
    if row["kind"] == WORKOUT and row["state"] in ("proposed", "accepted"):
        home = "the plan in the home alone; no provider takes it, so nothing is sent"
        _print_field("Goes to", [provider_title(row["provider"]) if row["provider"] else home])
    _print_field("Reason", [row["reason"]])
    _print_field("Evidence", row["evidence"])
    _print_field("Sources", [_cited(key) for key in row["citations"]])


def _day(row: dict[str, Any]) -> str:
    """A local change's date is only that on which it expires."""
    return f"{row['date']:%a} {row['date']}" if row["kind"] == WORKOUT else ""


def _print_field(label: str, texts: Sequence[str]) -> None:
    """Every line is indented, so no text can pass for another decision."""
    for index, line in enumerate(line for text in texts for line in text.splitlines()):
        line = f"  {'' if index else label:<{_LABEL_WIDTH}}{line}"
        if sys.stdout.isatty():
            width = max(shutil.get_terminal_size().columns, _NARROWEST)
            hanging = " " * (_LABEL_WIDTH + 6)
            line = textwrap.fill(line, width, subsequent_indent=hanging, break_on_hyphens=False)
        say(line)


def _step(step: dict[str, Any], what: str, settings: Settings) -> str:
    words = step.get("reason") or step.get("summary")
    return f"{settings.local(step['at']):%Y-%m-%d %H:%M}  {what}" + (f": {words}" if words else "")


def _cited(key: str) -> str:
    try:
        return cite(key, superseded=True)
    except CitationError:
        return f"{key} (not in the bibliography)"
