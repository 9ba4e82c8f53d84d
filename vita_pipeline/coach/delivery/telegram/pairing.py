"""Find the owner: the private chat that sends the code which VITA showed."""

import re
import secrets
import time
from collections.abc import Callable

from vita_pipeline.coach.delivery.channels import TELEGRAM, Channel, channel_names
from vita_pipeline.coach.delivery.outlets.failures import NotSent
from vita_pipeline.coach.delivery.parts import one_line
from vita_pipeline.coach.delivery.setting_up import add_channel
from vita_pipeline.coach.delivery.telegram import api
from vita_pipeline.coach.delivery.telegram.state import State, save_state
from vita_pipeline.coach.delivery.telegram.updates import Said, read_update
from vita_pipeline.home import Home, VitaError, clock

SECONDS_TO_PAIR = 300
_SIGNS, _CODE_LENGTH = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789", 8
_POLL_SECONDS, _PAUSE_SECONDS = 10, 2
_MOST_CONFLICTS = 5  # a listener that was just removed may still be in its last poll
_sleep = time.sleep


def refuse_a_second_bot(home: Home) -> None:
    if TELEGRAM in channel_names(home):
        raise VitaError("A bot is set up already. Run `vita notify remove telegram` first.")


def pair(home: Home, token: str, show: Callable[[str, str], None]) -> Channel:
    """`show` is given the bot's user name and the code."""
    refuse_a_second_bot(home)
    address = api.address_of(token)
    code = "".join(secrets.choice(_SIGNS) for _ in range(_CODE_LENGTH))
    try:
        name = one_line(api.call(address, "getMe", {})["username"])
        show(name, code)
        said, offset = _wait_for(address, code)
    except NotSent as failure:
        raise VitaError(
            f"The bot was not set up: {failure}. Check the network and the token, which must be "
            "of a bot for VITA alone, and run the command again."
        ) from None
    bot = Channel(
        name=TELEGRAM,
        kind="telegram",
        shown=f"{one_line(said.sender.first_name)}'s chat with @{name}",
        address=address,
        owner=said.sender.id,
        button_key=secrets.token_hex(32),
        most_bytes=api.MOST_BYTES,
    )
    save_state(home, State(offset=offset, offset_at=clock.now()))
    return add_channel(home, bot)


def _wait_for(address: str, code: str) -> tuple[Said, int]:
    deadline, offset, conflicts = time.monotonic() + SECONDS_TO_PAIR, None, 0
    while (left := deadline - time.monotonic()) > 0:
        try:
            updates = api.get_updates(address, offset, min(_POLL_SECONDS, int(left) + 1))
        except NotSent as failure:
            conflicts += failure.status == 409
            if conflicts > _MOST_CONFLICTS or (failure.is_lasting and failure.status != 409):
                raise
            _sleep(min(max(_PAUSE_SECONDS, failure.retry_after), left))
            continue
        for update in updates:
            said, offset = read_update(update), update["update_id"] + 1
            words = (said.text or "").removeprefix("/start") if isinstance(said, Said) else ""
            if isinstance(said, Said) and re.sub(r"\W", "", words).upper() == code:
                return said, offset
        if not updates:
            _sleep(min(1, left))
    raise VitaError(
        f"The code did not come from a private chat within {SECONDS_TO_PAIR // 60} minutes, so the "
        "bot was not set up. Run the command again for a new one."
    )
