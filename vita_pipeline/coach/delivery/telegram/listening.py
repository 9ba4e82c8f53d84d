"""Listen to the owner by long polling, which needs no open port.

An update's answer and the offset past it are stored in one step, before Telegram is told to forget
the update. So a restart neither repeats a reply nor loses one.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from filelock import FileLock, Timeout

from vita_pipeline.coach.delivery.channels import (
    TELEGRAM,
    Channel,
    channel_names,
    delivery_folder,
    load_bot,
)
from vita_pipeline.coach.delivery.outlets.failures import NotSent, explain
from vita_pipeline.coach.delivery.parts import Part
from vita_pipeline.coach.delivery.standing import paused
from vita_pipeline.coach.delivery.telegram import api
from vita_pipeline.coach.delivery.telegram.conversing import (
    answer,
    as_parts,
    count_replies,
    keep_unanswered,
)
from vita_pipeline.coach.delivery.telegram.pressing import describe_result, press
from vita_pipeline.coach.delivery.telegram.state import Begun, load_state, save_state
from vita_pipeline.coach.delivery.telegram.updates import Pressed, Said, read_update
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ledger.model import UNPROVEN
from vita_pipeline.training.gate.deciding import load_decision

_POLL_SECONDS = 25
_FIRST_PAUSE_S, _LONGEST_PAUSE_S, _LONGEST_IF_LASTING_S = 2, 60, 900
_SECONDS_BETWEEN_LOOKS = 5  # at whether the bot was removed, during a pause
_FAILURES_BEFORE_TELLING = 3  # one conflict is only a restart overlapping the last poll
# Telegram keeps an update for a day, and after a quiet week numbers the next one at random.
_OFFSET_LASTS = timedelta(days=2)
_UNSETTLED = ("accepted", *UNPROVEN)
_sleep = time.sleep


def listen(home: Home, tell: Callable[[str], None], *, once: bool = False) -> None:
    """Until the bot is removed; or with `once`, until nothing waits. `tell` gets no one's words."""
    bot = load_bot(home)
    if bot is None:
        none = "No bot is set up. `vita notify add telegram` does that."
        raise VitaError(paused(TELEGRAM) if TELEGRAM in channel_names(home) else none)
    lock = FileLock(delivery_folder(home) / "_listening.lock", mode=0o600)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise VitaError(f"VITA already listens for {home.root}, as `vita up` does.") from None
    try:
        if once:
            _Listener(home, bot, tell).catch_up()
            return
        while bot:
            tell(f"Listening to {bot.shown}.")
            _Listener(home, bot, tell).run()
            bot = load_bot(home)
        tell("The bot was removed, so there is nothing to listen to.")
    finally:
        lock.release()


class _Listener:
    def __init__(self, home: Home, bot: Channel, tell: Callable[[str], None]) -> None:
        self._home, self._bot, self._tell = home, bot, tell
        self._state = load_state(home)

    def run(self) -> None:
        failures = 0
        while self._is_wanted():
            began = time.monotonic()
            try:
                has_heard = self._poll(_POLL_SECONDS)
            except NotSent as failure:
                failures += 1
                self._back_off(failure, failures)
                continue
            if failures:
                self._tell("Telegram answers again.")
            failures = 0
            if not has_heard and time.monotonic() - began < 1:  # a proxy that does not wait
                _sleep(1)

    def catch_up(self) -> None:
        try:
            while self._poll(0):
                pass
        except NotSent as failure:
            raise VitaError(f"The bot could not listen: {failure}. Try again later.") from None

    def _is_wanted(self) -> bool:
        return load_bot(self._home) == self._bot

    def _poll(self, seconds: int) -> bool:
        state = self._state
        self._follow()
        self._send_answers()
        is_fresh = state.offset_at and clock.now() - state.offset_at < _OFFSET_LASTS
        updates = api.get_updates(self._bot.address, state.offset if is_fresh else None, seconds)
        if state.offset or state.problem:
            state.offset = state.offset_at = state.problem = None
            self._save()
        for update in updates:
            if not self._is_wanted():
                return False
            found = read_update(update)
            if found and found.sender.id == self._bot.owner:
                state.outbox += self._answer(update["update_id"], found)
            state.offset, state.offset_at, state.begun = update["update_id"] + 1, clock.now(), None
            self._save()
            self._send_answers()
        return bool(updates)

    def _answer(self, number: int, found: Said | Pressed) -> list[Part]:
        """One that fails is answered too, or it would come again for ever and block the rest."""
        state, home, settings = self._state, self._home, None
        try:
            begun = state.begun if state.begun and state.begun.update == number else None
            replies = count_replies(home, found) if isinstance(found, Said) else 0
            state.begun = begun or Begun(update=number, replies=replies)
            self._save()
            is_stored = replies > state.begun.replies
            try:
                settings = load_settings(home)
            except VitaError:
                if isinstance(found, Said) and not is_stored:
                    keep_unanswered(home, found)
                raise
            if isinstance(found, Said):
                return answer(home, self._bot, found, settings, is_stored=is_stored)
            detail = settings.delivery.detail
            text, accepted = press(home, self._bot, found, detail, is_resumed=bool(begun))
            state.following |= {d.id: d.state for d in accepted if d.state in _UNSETTLED}
            return as_parts(text)
        except Exception as error:
            self._tell(f"A message from the phone could not be dealt with: {explain(error)}.")
            is_full = settings and settings.delivery.detail == "full"
            why = explain(error) if is_full else "Try it at your computer, which says why"
            return as_parts(f"That did not work. {why}.")

    def _follow(self) -> None:
        """Tell what became of an acceptance that had to wait, or was not proven."""
        state = self._state
        for name, told in list(state.following.items()):
            with suppress(VitaError):
                decision = load_decision(self._home, name)
                if decision.state in (told, "sent"):
                    continue
                detail = load_settings(self._home).delivery.detail
                state.outbox += as_parts(describe_result(decision, detail))
                state.following[name] = decision.state
                if decision.state not in _UNSETTLED:
                    del state.following[name]
                self._save()

    def _send_answers(self) -> None:
        """Unlike a brief, one in doubt after a kill goes again: silence would be the worse."""
        while self._state.outbox:
            part = self._state.outbox[0]
            try:
                api.send_text(self._bot, part.text, part.keyboard)
            except NotSent as failure:
                if not failure.is_unknown and failure.status not in (400, 403):
                    raise
                self._tell(f"An answer may not have arrived: {failure}.")
            del self._state.outbox[0]
            self._save()

    def _back_off(self, failure: NotSent, failures: int) -> None:
        longest = _LONGEST_IF_LASTING_S if failure.is_lasting else _LONGEST_PAUSE_S
        pause = max(min(_FIRST_PAUSE_S * 2 ** min(failures - 1, 10), longest), failure.retry_after)
        if failures == 1:
            self._tell(f"The bot cannot listen: {failure}. It keeps trying.")
        if failure.is_lasting and failures >= _FAILURES_BEFORE_TELLING:
            renew = "Run `vita notify remove telegram`, and add it again."
            advice = "Stop that, or make a bot for VITA alone." if failure.status == 409 else renew
            self._state.problem = f"Replies from Telegram are not read: {failure}. {advice}"
            self._save()
        while pause > 0 and self._is_wanted():
            _sleep(min(pause, _SECONDS_BETWEEN_LOOKS))
            pause -= _SECONDS_BETWEEN_LOOKS

    def _save(self) -> None:
        if self._is_wanted():  # else the state is gone, or a newer pairing's
            save_state(self._home, self._state)
