"""A client's reply, read by the rules of `vita reply` but held to the limits of a model.

It sets no trip, takes nothing back, leaves the person's own requests alone, and asks no model.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from vita_pipeline.coach.dialogue import wording
from vita_pipeline.coach.dialogue.acting import Actor, title_of
from vita_pipeline.coach.dialogue.reading.message import Reading
from vita_pipeline.coach.dialogue.travelling import Travel, note_travel
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import Decision
from vita_pipeline.mcp.session import CLIENT
from vita_pipeline.training.planning.reshaping.applying import Reshaper
from vita_pipeline.training.planning.reshaping.requests import Change, Restore
from vita_pipeline.training.planning.reshaping.reshape import Reshaped, reshape

_THEMSELVES = "They can send these words themselves, in VITA's reply box or with `vita reply`."
_EXAMPLES = (
    "These work: travel day, swap Thursday; ill; legs are sore; my knee hurts; tired; only 30 "
    "minutes today; skip tomorrow; move Friday to Sunday."
)


def relay(home: Home, text: str, reading: Reading) -> Reshaped:
    """Raises `VitaError` for what is not understood, or cannot be done."""
    if not reading.wishes:
        raise VitaError(_why_not(reading))
    reason = f"An MCP client wrote: “{text}”"
    if same := _asked_already(home, reading, reason):
        return Reshaped(same, ["This was proposed before, and still waits."])
    actor = Actor(reading, _travel_days(reading))
    try:
        done = reshape(
            home,
            reading.today,
            lambda week: actor(cast("Reshaper", _Week(week))),
            by=CLIENT,
            reason=reason,
            title=title_of(reading),
        )
    except wording.Unsure as unsure:
        raise VitaError(str(unsure)) from None
    lines = [f"Read as: {'; '.join(dict.fromkeys(actor.read_as))}."] * bool(actor.read_as)
    lines += [*actor.travel.said, *done.remarks, *dict.fromkeys(actor.advice)]
    lines += ["The rest of the words changes nothing."] * bool(reading.doubt or reading.has_more)
    return Reshaped(done.decisions, lines)


class _Week:
    """Illness begins by taking back an earlier one's easy days, of which there may be none."""

    def __init__(self, week: Reshaper) -> None:
        self._week = week

    def __getattr__(self, name: str) -> Any:
        return getattr(self._week, name)

    def apply(self, change: Change) -> None:
        if not isinstance(change, Restore):
            self._week.apply(change)
        elif {*change.causes} & self._week.causes():
            raise VitaError(f"Only the person can take back an earlier change. {_THEMSELVES}")


def _why_not(reading: Reading) -> str:
    if reading.alarm:
        return "The words are kept."
    if reading.decides:
        return wording.CANNOT_DECIDE
    if reading.is_question:
        return "That is a question, which `overview`, `search_reads` and `read` can answer."
    return f"{reading.doubt or 'The words were not understood.'} {_EXAMPLES}"


def _asked_already(home: Home, reading: Reading, reason: str) -> list[Decision]:
    """Sent twice, a swap must not swap back."""
    day_at = load_settings(home).day_at
    return [
        each
        for each in load_decisions(home, reading.today, states=["proposed"])
        if (each.history[0].by, day_at(each.history[0].at)) == (CLIENT, reading.today)
        and each.proposal.basis.get("reasons", [])[-1:] == [reason]
    ]


def _travel_days(reading: Reading) -> Travel:
    """A trip is written without a yes and moves the time zone, so it is tried on a blank home."""
    with TemporaryDirectory() as folder:
        blank = Home(Path(folder))
        blank.meta.mkdir(parents=True)
        travel = note_travel(blank, reading)
    if not (travel.is_written or travel.is_over):
        return travel
    if reading.alarm:  # the rest that it calls for comes first
        return Travel()
    raise VitaError(f"Only the person can set or end a trip, or change equipment. {_THEMSELVES}")
