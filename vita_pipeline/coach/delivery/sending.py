"""Send each message once to each channel.

A try is logged before it is made, under the channel's lock. So what may have arrived is known
after any crash, and only what provably did not is tried again.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from filelock import Timeout

from vita_pipeline.coach.delivery import log
from vita_pipeline.coach.delivery.channels import (
    Channel,
    channel_names,
    is_copied,
    load_channel,
    readable_channels,
)
from vita_pipeline.coach.delivery.handing import hand_over, parts_of
from vita_pipeline.coach.delivery.message import Message
from vita_pipeline.coach.delivery.outlets.failures import NotSent, explain
from vita_pipeline.coach.delivery.outlets.files import has_arrived
from vita_pipeline.coach.delivery.parts import Part
from vita_pipeline.coach.delivery.standing import CUT_SHORT, paused, problems
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.settings import load_settings

__all__ = ["Delivered", "deliver", "is_owed", "problems"]

_QUICK_PAUSES_S = (1, 4)
_LONGEST_QUICK_PAUSE_S = 10
_MINUTES_BETWEEN_ROUNDS = (1, 2, 4, 8, 15, 30, 60, 60, 120, 120, 240)  # 11 hours in all
_SECONDS_FOR_A_ROUND = 90  # no try begins later
_SECONDS_FOR_THE_LOCK = 20
_LONGEST_WAIT_S = 86400
_sleep = time.sleep

Outcome = Literal["sent", "already", "skipped", "paused", "waiting", "unknown", "failed"]


@dataclass(frozen=True, slots=True)
class Delivered:
    channel: str
    outcome: Outcome  # `waiting` is tried again, and `failed` is not
    problem: str | None = None  # a sentence, with no secret or health value


def deliver(home: Home, message: Message) -> list[Delivered]:
    """Never raises. The channels go side by side, so that a slow one holds up no other."""
    names = channel_names(home)
    with ThreadPoolExecutor(len(names) or 1) as pool:
        return list(pool.map(lambda name: _deliver_safely(home, name, message), names))


def is_owed(home: Home, key: str) -> bool:
    for channel in readable_channels(home):
        with suppress(VitaError):
            if not is_copied(home, channel) and _day(key) > channel.after:
                entries = [e for e in log.read_entries(home, channel, key) if e.key == key]
                if not entries or entries[-1].is_due(clock.now()):
                    return True
    return False


def _day(key: str) -> str:
    return key.partition("+")[0]


def _deliver_safely(home: Home, name: str, message: Message) -> Delivered:
    try:
        channel = load_channel(home, name)
        if is_copied(home, channel):
            return Delivered(name, "paused", paused(name))
        if _day(message.key) <= channel.after:
            return Delivered(name, "skipped")
        with log.sending_lock(home, channel, _SECONDS_FOR_THE_LOCK):
            return _Round(home, channel, message).run()
    except Timeout:
        return Delivered(name, "waiting", f"Another process is sending to {name}.")
    except Exception as error:
        return Delivered(name, "failed", f"Nothing went to {name}: {explain(error)}.")


class _Round:
    """One go at what a channel still lacks of a message, with a few quick tries of each part."""

    def __init__(self, home: Home, channel: Channel, message: Message) -> None:
        self._home, self._channel, self._message = home, channel, message
        self._deadline = time.monotonic() + _SECONDS_FOR_A_ROUND
        of_the_day = log.read_entries(home, channel, _day(message.key))
        self._entries = [each for each in of_the_day if each.key == message.key]
        latest = {(each.key, each.part): each.event for each in of_the_day}
        self._tried = {name for name, event in latest.items() if event != "failed"}

    def run(self) -> Delivered:
        if self._entries and not (last := self._entries[-1]).is_due(clock.now()):
            is_done = last.event == "sent"
            return Delivered(self._channel.name, "already") if is_done else self._report(last)
        try:
            for part in self._parts():
                if (self._message.key, part.name) not in self._tried or self._is_missing(part):
                    self._send(part)
        except NotSent as failure:
            return self._report(self._postpone(str(failure), failure.retry_after))
        except Exception as error:
            return self._report(self._postpone(explain(error), 0))
        latest = {each.part: each for each in self._entries if each.part}.values()
        if doubts := [each for each in latest if each.event in ("sending", "unknown")]:
            return self._report(self._note("unknown", problem=doubts[0].problem or CUT_SHORT))
        is_sent = any(each.event == "sent" for each in latest)
        return self._report(self._note("sent" if is_sent else "skipped"))

    def _parts(self) -> list[Part]:
        settings = load_settings(self._home).delivery
        if "+" in self._message.key and not settings.updates:
            return []
        tried = [part for _, part in self._tried if part]
        return parts_of(self._home, self._channel, self._message, settings.detail, tried)

    def _is_missing(self, part: Part) -> bool:
        """A file or folder can be read back, so a try that was cut short there leaves no doubt."""
        last = [each.event for each in self._entries if each.part == part.name][-1]
        if last != "sending" or not self._channel.is_local:
            return False
        if is_there := has_arrived(self._channel, self._message.key, part):
            self._note("sent", part.name)
        return is_there is False

    def _send(self, part: Part) -> None:
        """Raises only if it provably did not go."""
        for pause in (*_QUICK_PAUSES_S, None):
            if time.monotonic() > self._deadline:
                raise NotSent("the service is too slow")
            self._note("sending", part.name)
            failure = self._try(part)
            if failure is None:
                self._note("sent", part.name)
                return
            self._note("unknown" if failure.is_unknown else "failed", part.name, str(failure))
            if failure.is_unknown:
                return
            if pause is None or failure.is_lasting or failure.retry_after > _LONGEST_QUICK_PAUSE_S:
                raise failure
            _sleep(max(pause, failure.retry_after))

    def _try(self, part: Part) -> NotSent | None:
        try:
            hand_over(self._channel, self._message.key, part)
        except NotSent as failure:
            return failure
        except Exception as error:
            return NotSent(explain(error), is_unknown=True)
        return None

    def _postpone(self, cause: str, retry_after: float) -> log.Entry:
        rounds = sum(each.part is None for each in self._entries)
        if rounds >= len(_MINUTES_BETWEEN_ROUNDS):
            return self._note("failed", problem=cause)
        seconds = max(_MINUTES_BETWEEN_ROUNDS[rounds] * 60, min(retry_after, _LONGEST_WAIT_S))
        return self._note("failed", problem=cause, again_in=timedelta(seconds=seconds))

    def _note(
        self,
        event: log.Event,
        part: str | None = None,
        problem: str | None = None,
        again_in: timedelta | None = None,
    ) -> log.Entry:
        entry = log.Entry(
            key=self._message.key,
            channel=self._channel.id,
            event=event,
            part=part,
            problem=problem,
            retry_at=clock.now() + again_in if again_in else None,
        )
        self._entries.append(log.append(self._home, entry))
        return entry

    def _report(self, entry: log.Entry) -> Delivered:
        name = self._channel.name
        if entry.event == "unknown":
            doubt = f"It may not have reached {name}, and is not sent again: {entry.problem}."
            return Delivered(name, "unknown", doubt)
        if entry.event == "failed":
            outcome: Outcome = "waiting" if entry.retry_at else "failed"
            return Delivered(name, outcome, f"It has not reached {name}: {entry.problem}.")
        return Delivered(name, "sent" if entry.event == "sent" else "skipped")
