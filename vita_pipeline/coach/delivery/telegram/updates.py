"""Read what Telegram brings. Only a person's own words or press, in their private chat, count."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from vita_pipeline.coach.delivery.parts import Keyboard

# Such a message is in the person's chat, and yet not their own words, written now.
_SECOND_HAND = frozenset({"forward_origin", "forward_date", "via_bot", "sender_chat", "edit_date"})


class _User(BaseModel):
    id: int
    is_bot: bool
    first_name: str = ""


class _Chat(BaseModel):
    id: int
    type: str


class _Markup(BaseModel):
    inline_keyboard: Keyboard = []


class Posted(BaseModel):
    message_id: int
    date: datetime
    chat: _Chat
    reply_markup: _Markup = _Markup()


class Said(Posted):
    sender: _User = Field(alias="from")
    text: str | None = None


class Pressed(BaseModel):
    id: str
    sender: _User = Field(alias="from")
    message: Posted
    data: str = ""


def read_update(update: dict[str, Any]) -> Said | Pressed | None:
    found: Said | Pressed
    try:
        if "callback_query" in update:
            found = Pressed.model_validate(update["callback_query"])
        else:
            found = Said.model_validate(update.get("message"))
    except ValidationError:
        return None
    if isinstance(found, Said) and _SECOND_HAND & update["message"].keys():
        return None
    chat = found.chat if isinstance(found, Said) else found.message.chat
    is_private = chat.type == "private" and chat.id == found.sender.id
    return found if is_private and not found.sender.is_bot else None
