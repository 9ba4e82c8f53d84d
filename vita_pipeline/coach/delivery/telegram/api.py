"""Telegram's Bot API. The token is part of each URL, so no URL goes into a log or an error."""

import logging
import os
import re
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from vita_pipeline.coach.delivery.channels import Channel
from vita_pipeline.coach.delivery.outlets.failures import (
    NO_ANSWER,
    UNREACHABLE,
    NotSent,
    refusal,
    within,
)
from vita_pipeline.coach.delivery.parts import Keyboard
from vita_pipeline.home import VitaError

if TYPE_CHECKING:
    import httpx2

MOST_BYTES = 4000  # of 4,096 characters; the rest is for the title
_SERVER, _SERVER_VARIABLE = "https://api.telegram.org", "VITA_TELEGRAM_URL"
_TOKEN = re.compile(r"\d{4,}:[A-Za-z0-9_-]{20,}")
_SECONDS_TO_CONNECT, _SECONDS_TO_ANSWER = 10.0, 20.0
_CAUSES = {
    401: "Telegram refuses the bot's token, which may have been revoked",
    403: "the bot is blocked in your Telegram",
    404: "Telegram knows no bot with that token",
    409: "another program or a webhook takes this bot's messages",
}


def address_of(token: str) -> str:
    found = _TOKEN.search(token)
    if not found:
        raise VitaError(
            "That is not a bot's token. @BotFather in Telegram gives one after /newbot: "
            "digits, a colon, and some 35 letters."
        )
    server = os.environ.get(_SERVER_VARIABLE, _SERVER).rstrip("/")
    place = urlsplit(server)
    if place.scheme != "https" and place.hostname not in ("127.0.0.1", "::1", "localhost"):
        raise VitaError(f"{_SERVER_VARIABLE} must begin with https://, or be on this machine.")
    return f"{server}/bot{found[0]}"


def send_text(bot: Channel, text: str, keyboard: Keyboard | None = None) -> None:
    """Without `parse_mode`, text stays text. A preview would have Telegram fetch any link in it."""
    buttons = {"reply_markup": {"inline_keyboard": keyboard}} if keyboard else {}
    no_preview = {"link_preview_options": {"is_disabled": True}}
    call(bot.address, "sendMessage", {"chat_id": bot.owner, "text": text, **no_preview, **buttons})


def get_updates(address: str, offset: int | None, seconds: int) -> list[dict[str, Any]]:
    """Telegram forgets those before `offset`, and waits up to `seconds` for a new one."""
    asked = {"timeout": seconds, "allowed_updates": ["message", "callback_query"]}
    found = call(address, "getUpdates", asked | ({"offset": offset} if offset else {}), seconds)
    if not isinstance(found, list):
        raise NotSent("the answer was not Telegram's")
    return [u for u in found if isinstance(u, dict) and isinstance(u.get("update_id"), int)]


def call(address: str, method: str, fields: dict[str, Any], waiting: float = 0) -> Any:
    seconds = _SECONDS_TO_ANSWER + waiting
    response = within(
        _SECONDS_TO_CONNECT + seconds, lambda: _post(f"{address}/{method}", fields, seconds)
    )
    status, answer, pause = response.status_code, {}, 0.0
    with suppress(ValueError, TypeError):
        answer = dict(response.json())
    if status == 200 and answer.get("ok") and "result" in answer:
        return answer["result"]
    if status == 200:
        raise NotSent("the answer was not Telegram's", is_unknown=True)
    if status in _CAUSES:
        raise NotSent(_CAUSES[status], is_lasting=True, status=status)
    with suppress(KeyError, TypeError, ValueError):
        pause = float(response.headers.get("Retry-After") or answer["parameters"]["retry_after"])
    raise refusal(status, pause)


def _post(url: str, fields: dict[str, Any], seconds: float) -> "httpx2.Response":
    import httpx2

    try:
        timeout = httpx2.Timeout(seconds, connect=_SECONDS_TO_CONNECT)
        return _client().post(url, json=fields, timeout=timeout)
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError):
        failure = NotSent(UNREACHABLE)
    except httpx2.HTTPError:
        failure = NotSent(NO_ANSWER, is_unknown=True)
    raise failure  # out here, it does not carry the library's error and its request along


@cache
def _client() -> "httpx2.Client":
    import httpx2

    logging.getLogger("httpx2").addFilter(lambda record: not _TOKEN.search(record.getMessage()))
    # A kept connection that has died would turn a plain failure into an unknown outcome.
    return httpx2.Client(limits=httpx2.Limits(max_keepalive_connections=0))
