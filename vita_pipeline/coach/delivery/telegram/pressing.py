"""The owner's press of a button: the one way in which the phone decides anything."""

from collections.abc import Sequence
from contextlib import suppress

from vita_pipeline.coach.delivery.channels import Channel
from vita_pipeline.coach.delivery.outlets.failures import NotSent
from vita_pipeline.coach.delivery.telegram import api, buttons
from vita_pipeline.coach.delivery.telegram.offers import heading, waiting
from vita_pipeline.coach.delivery.telegram.updates import Pressed
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import Detail
from vita_pipeline.ledger.model import UNPROVEN, Decision
from vita_pipeline.training.gate import deciding
from vita_pipeline.training.gate.drain import drain
from vita_pipeline.training.gate.standing import describe_standing, findings, next_step

UNCHANGED = "Nothing was changed."
_NOT_OURS = f"{UNCHANGED} That button does not match what is on the board. /board shows what waits."


def press(
    home: Home, bot: Channel, pressed: Pressed, detail: Detail, *, is_resumed: bool
) -> tuple[str, list[Decision]]:
    """Gives the answer, and what was accepted. `is_resumed`: VITA was stopped over this press."""
    _courtesy(bot, "answerCallbackQuery", callback_query_id=pressed.id)
    try:
        return _decide(home, bot, pressed.data, detail, is_resumed=is_resumed)
    finally:
        _remove_spent_buttons(home, bot, pressed)


def describe_result(decision: Decision, detail: Detail, waits: str | None = None) -> str:
    """At `notice` it names no workout, and so no difference."""
    if detail == "notice":
        return f"{decision.id} is {decision.state}. `vita board {decision.id}` shows it."
    lines = [f"{heading(decision)} ({decision.id}) is {describe_standing(decision)}."]
    if waits:
        lines.append(waits)
    elif decision.state in (*UNPROVEN, "failed"):
        lines += [*findings(decision), next_step(decision) or ""]
    elif decision.state == "verified":
        lines += decision.receipts[-1].detail.get("notes", [])
    return "\n  ".join(line for text in lines for line in text.splitlines())


def _decide(
    home: Home, bot: Channel, data: str, detail: Detail, *, is_resumed: bool
) -> tuple[str, list[Decision]]:
    if (claimed := buttons.read_button(data)) is None:
        return _NOT_OURS, []
    verb, ids = claimed
    try:
        shown = [deciding.load_decision(home, name) for name in ids]
    except VitaError:
        waiting(home)  # which raises if the fault is the ledger's rather than the button's
        return _NOT_OURS, []
    if not buttons.is_sealed(bot, data, verb, shown):
        return _NOT_OURS, []
    if not is_resumed and any(each.state != "proposed" for each in shown):
        return _why_not(shown, detail), []
    try:
        if verb == "reject":
            return _results([each.decision for each in deciding.reject(home, ids)], detail), []
        deciding.accept(home, ids, shown={each.id: each.content_hash for each in shown})
    except VitaError as error:
        return (f"{UNCHANGED} `vita board` shows why." if detail == "notice" else str(error)), []
    return _carry_out(home, ids, detail)


def _carry_out(home: Home, ids: Sequence[str], detail: Detail) -> tuple[str, list[Decision]]:
    try:
        waits = {each.decision.id: each.waits for each in drain(home)}
    except VitaError as error:
        waits = dict.fromkeys(ids, str(error))
    # Read afresh, since the drain of `vita up` may have been the quicker.
    after = [deciding.load_decision(home, name) for name in ids]
    return "\n".join(describe_result(each, detail, waits.get(each.id)) for each in after), after


def _why_not(shown: Sequence[Decision], detail: Detail) -> str:
    gone = [each for each in shown if each.state != "proposed"]
    return f"{UNCHANGED}\n{_results(gone, detail)}\n/board shows what waits."


def _results(decisions: Sequence[Decision], detail: Detail) -> str:
    return "\n".join(describe_result(each, detail) for each in decisions)


def _remove_spent_buttons(home: Home, bot: Channel, pressed: Pressed) -> None:
    with suppress(VitaError):
        open_ids = {each.id for each in waiting(home)}
        rows = pressed.message.reply_markup.inline_keyboard
        claims = (buttons.read_button(row[0].get("callback_data", "")) for row in rows)
        kept = [row for row, it in zip(rows, claims, strict=True) if it and set(it[1]) <= open_ids]
        if kept != rows:
            where = {"chat_id": bot.owner, "message_id": pressed.message.message_id}
            _courtesy(
                bot, "editMessageReplyMarkup", **where, reply_markup={"inline_keyboard": kept}
            )


def _courtesy(bot: Channel, method: str, **fields: object) -> None:
    """Telegram refuses these for an old press, which counts all the same."""
    with suppress(NotSent):
        api.call(bot.address, method, fields)
