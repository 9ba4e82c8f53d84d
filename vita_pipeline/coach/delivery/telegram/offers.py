"""Show waiting decisions whole, several to a message, each with its buttons."""

from collections.abc import Collection, Sequence
from textwrap import shorten
from typing import Any

from vita_pipeline.coach.delivery.channels import Channel
from vita_pipeline.coach.delivery.parts import Keyboard, Part, one_line, plain, size, split_text
from vita_pipeline.coach.delivery.telegram import buttons
from vita_pipeline.coach.delivery.telegram.api import MOST_BYTES
from vita_pipeline.home import Home
from vita_pipeline.home.settings import Detail
from vita_pipeline.ledger.model import WORKOUT, Decision
from vita_pipeline.measures.wording import counted
from vita_pipeline.training.gate.board import load_board
from vita_pipeline.training.gate.rows import decision_rows
from vita_pipeline.training.gate.standing import provider_title

OFFER = "offer:"  # and the ids, as a part's name
_MOST_MESSAGES = 3
_MOST_IN_ONE = 7  # a week, and as many ids as "Accept all" can carry
_LABEL_CHARS = 24


def waiting(home: Home, ids: Collection[str] | None = None) -> list[Decision]:
    proposed = (each for each in load_board(home) if each.state == "proposed")
    return [each for each in proposed if ids is None or each.id in ids]


def offer(home: Home, bot: Channel, decisions: Sequence[Decision], detail: Detail) -> list[Part]:
    """Nothing at `notice`: what may not be shown cannot be accepted."""
    if detail == "notice":
        return []
    cards = {row["id"]: _card(row, detail) for row in decision_rows(home, decisions)}
    groups: list[list[Decision]] = []
    for decision in decisions:
        joined = [*groups[-1], decision] if groups else []
        if 0 < len(joined) <= _MOST_IN_ONE and size(_text(joined, cards)) <= MOST_BYTES:
            groups[-1] = joined
        else:
            groups.append([decision])
    parts = []
    for group in groups[:_MOST_MESSAGES]:
        name = OFFER + ",".join(each.id for each in group)
        *beginning, end = split_text(_text(group, cards), MOST_BYTES)
        parts += [Part(f"{group[0].id}-{n}", text) for n, text in enumerate(beginning, 1)]
        parts.append(Part(name, end, keyboard=_keyboard(bot, group)))
    if left := sum(map(len, groups[_MOST_MESSAGES:])):
        more = f"And {counted(left, 'more decision')}. Send /board when you have decided these."
        parts.append(Part("more", more))
    return parts


def heading(decision: Decision) -> str:
    title, day = one_line(decision.proposal.title), decision.proposal.date
    return f"{day:%a} {day.day} {day:%b}: {title}" if decision.proposal.kind == WORKOUT else title


def _text(group: Sequence[Decision], cards: dict[str, str]) -> str:
    return "\n\n".join(f"{heading(each)} ({each.id})\n{cards[each.id]}" for each in group)


def _card(row: dict[str, Any], detail: Detail) -> str:
    """Every line is indented, so that no text can pass for another decision."""
    lines = list(row["after"])
    is_workout = row["kind"] == WORKOUT
    if is_workout and lines[0] == f"{row['date']:%a} {row['date']}: {row['title']}":
        is_alone = len(row["content"]["changes"]) == 1
        lines = [line.removeprefix("  ") for line in lines[1:]] if is_alone else lines
    elif not is_workout and row["before"]:
        lines = ["Now:", *_indented(row["before"]), "Then:", *_indented(lines)]
    if is_workout:
        place = provider_title(row["provider"]) if row["provider"] else "your plan; no device"
        lines.append(f"Goes to {place}.")
    if detail == "full":  # a reason may be a model's, and rest on a lab result
        first, _, rest = row["reason"].partition("\n")
        lines += [f"Why: {first}", *_indented([rest])]
    return "\n".join(_indented(lines))


def _indented(texts: Sequence[str]) -> list[str]:
    return [f"  {line}" for text in texts for line in plain(text).splitlines()]


def _keyboard(bot: Channel, group: Sequence[Decision]) -> Keyboard:
    def button(text: str, verb: buttons.Verb, decisions: Sequence[Decision]) -> dict[str, str]:
        return {"text": text, "callback_data": buttons.button_data(bot, verb, decisions)}

    if len(group) == 1:
        return [[button("Accept", "accept", group), button("Reject", "reject", group)]]
    labels = [_label(each) for each in group]
    labels = [
        label if label and labels.count(label) == 1 else each.id
        for label, each in zip(labels, group, strict=True)
    ]
    rows = [
        [button(f"Accept {label}", "accept", [each]), button(f"Reject {label}", "reject", [each])]
        for label, each in zip(labels, group, strict=True)
    ]
    everything = button(f"Accept all {len(group)}", "accept", group)
    return (
        [*rows, [everything]] if size(everything["callback_data"]) <= buttons.MOST_BYTES else rows
    )


def _label(decision: Decision) -> str:
    """Half a phone's width has room for little."""
    day = decision.proposal.date
    if decision.proposal.kind == WORKOUT:
        return f"{day:%a} {day.day} {day:%b}"
    return shorten(one_line(decision.proposal.title), _LABEL_CHARS, placeholder="")
