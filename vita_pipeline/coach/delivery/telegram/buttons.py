"""What a button carries: its verb, the decisions' ids, and a seal over their content hashes.

A Telegram client can send any data as a press, so the seal is keyed, and only VITA can make one.
"""

import base64
import hmac
from collections.abc import Sequence
from typing import Literal

from vita_pipeline.coach.delivery.channels import Channel
from vita_pipeline.ledger.model import Decision

Verb = Literal["accept", "reject"]
MOST_BYTES = 64
_VERBS: dict[str, Verb] = {"a": "accept", "r": "reject"}
_SEAL_BYTES = 12


def button_data(bot: Channel, verb: Verb, decisions: Sequence[Decision]) -> str:
    shown = " ".join([verb, *(f"{each.id}={each.content_hash}" for each in decisions)])
    seal = hmac.digest(bot.button_key.encode(), shown.encode(), "sha256")[:_SEAL_BYTES]
    ids = ",".join(each.id for each in decisions)
    return f"{verb[0]}:{ids}:{base64.urlsafe_b64encode(seal).decode()}"


def read_button(data: str) -> tuple[Verb, list[str]] | None:
    """What it claims to be. `is_sealed` says whether it is."""
    match data.split(":"):
        case [letter, ids, _] if letter in _VERBS and data.isascii():
            return _VERBS[letter], ids.split(",")
    return None


def is_sealed(bot: Channel, data: str, verb: Verb, decisions: Sequence[Decision]) -> bool:
    return hmac.compare_digest(data, button_data(bot, verb, decisions))
