"""How each channel stands, for `vita notify` and the brief."""

from dataclasses import dataclass
from datetime import datetime

from filelock import Timeout

from vita_pipeline.coach.delivery import log
from vita_pipeline.coach.delivery.channels import Channel, channel_names, is_copied, load_channel
from vita_pipeline.coach.delivery.telegram.state import load_state
from vita_pipeline.home import Home, VitaError

CUT_SHORT = "VITA was stopped while it was sending"


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    kind: str | None
    to: str | None
    outcome: str | None  # of the last message: as in `Delivered`, or `sending`
    key: str | None = None
    at: datetime | None = None
    retry_at: datetime | None = None
    problem: str | None = None


def load_standings(home: Home) -> list[Standing]:
    standings = []
    for name in channel_names(home):
        try:
            standings.append(_standing(home, load_channel(home, name)))
        except VitaError as error:
            standings.append(Standing(name, None, None, "failed", problem=str(error)))
    return standings


def problems(home: Home) -> list[str]:
    """A sentence or two on each channel that is failing, with no secret."""
    return [each.problem for each in load_standings(home) if each.problem]


def paused(name: str) -> str:
    return (
        f"Nothing is sent to {name}, because this home is a copy or was restored. "
        f"If it is the only one in use, `vita notify test {name}` turns it on again."
    )


def describe_key(key: str) -> str:
    day, _, update = key.partition("+")
    return "the test" if key == log.TEST else f"{'an update' if update else 'the brief'} of {day}"


def _standing(home: Home, channel: Channel) -> Standing:
    name, what = channel.name, (channel.name, channel.kind, channel.shown)
    if is_copied(home, channel):
        return Standing(*what, "paused", problem=paused(name))
    last, is_sending = _last(home, channel), False
    if last and last.part:  # only the lock tells whether its sender still lives
        try:
            with log.sending_lock(home, channel, 0):
                last = _last(home, channel)
        except Timeout:
            last, is_sending = _last(home, channel), True
    if last is None:
        return Standing(*what, None, problem=_deafness(home, channel))
    message, problem = describe_key(last.key).capitalize(), None
    outcome: str = last.event
    if last.part and is_sending:
        outcome = "sending"
    elif last.part or last.event == "unknown":
        outcome, cause = "unknown", CUT_SHORT if last.part else last.problem
        problem = f"{message} may not have reached {name}, and is not sent again: {cause}."
    elif last.event == "failed":
        outcome = "waiting" if last.retry_at else "failed"
        problem = (
            f"{message} did not reach {name}: {last.problem}. "
            f"`vita notify test {name}` tries the channel."
        )
    problem = _deafness(home, channel) or problem
    return Standing(*what, outcome, last.key, last.at, last.retry_at, problem)


def _last(home: Home, channel: Channel) -> log.Entry | None:
    return next(
        (e for e in reversed(log.read_entries(home, channel)) if e.event != "skipped"), None
    )


def _deafness(home: Home, channel: Channel) -> str | None:
    return load_state(home).problem if channel.kind == "telegram" else None
