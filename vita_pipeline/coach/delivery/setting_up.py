"""Keep a channel only once a test message has gone through, and say what it will get."""

from itertools import count

from filelock import Timeout

from vita_pipeline.coach.delivery import log
from vita_pipeline.coach.delivery.channels import (
    Channel,
    channel_names,
    is_copied,
    readable_channels,
    save_channel,
)
from vita_pipeline.coach.delivery.handing import hand_over
from vita_pipeline.coach.delivery.outlets.failures import NotSent
from vita_pipeline.coach.delivery.parts import Part
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import named_lock, read_cache, refuse_newer
from vita_pipeline.home.settings import load_settings

_TEST = Part("text-1", "This is a test from VITA. Your briefs will arrive here.", "VITA test")
_SECONDS_FOR_THE_LOCK = 60
_LEVELS = {
    "notice": "that a brief is ready, with no workout or health value",
    "training": "workouts, sleep, HRV and your notes and replies on them, with no lab or scan",
    "full": "the whole brief, with lab results and scans",
}
_READERS = {
    "apprise": "The service's operator can read that, and so can whoever has access to where it "
    "lands. On a public ntfy server, that is anyone who knows the topic.",
    "telegram": "Telegram can read and keep that, and your replies: a bot's chat is not encrypted "
    "end to end. Whoever can use your Telegram account can accept workouts.",
}


def disclose(home: Home, kind: str) -> list[str]:
    """What such a channel gets, and who can read it."""
    if kind not in _READERS:
        return [
            "It gets the whole brief, with lab results, whatever `[delivery] detail` says.",
            "If the place is synced or shared, that service and those people can read it.",
        ]
    detail = load_settings(home).delivery.detail
    buttons = ["Accept and Reject buttons need `training` or `full`."] * (kind == "telegram")
    return [
        f"What leaves this machine is set by `detail` under [delivery] in {home.settings_file}:",
        *(f"  {name:<10}{what}" + "  (now)" * (name == detail) for name, what in _LEVELS.items()),
        *buttons,
        _READERS[kind],
    ]


def add_channel(home: Home, channel: Channel) -> Channel:
    with named_lock(home, "channels.lock"):
        if same := [each.name for each in readable_channels(home) if each.id == channel.id]:
            raise VitaError(f"That is set up already. `vita notify test {same[0]}` tries it.")
        if failure := _send_test(channel):
            raise VitaError(
                f"The test did not reach {channel.shown}: {failure}. Nothing was set up. "
                "Check what you gave, and run the command again."
            )
        names = (channel.name + f"-{n}" * (n > 1) for n in count(1))
        name = next(each for each in names if each not in channel_names(home))
        log.append(home, log.Entry(key=log.TEST, channel=channel.id, event="sent"))
        after = restored_on(home)
        return save_channel(home, channel.model_copy(update={"name": name, "after": after}))


def restored_on(home: Home) -> str:
    stored = read_cache(path := home.meta / "restored.json")
    refuse_newer(path, stored.get("version"), known=1)
    return str(stored.get("restored_on", ""))


def try_channel(home: Home, channel: Channel) -> str | None:
    """Gives why the test did not go. One that does turns a copied home's channel on again."""
    try:
        with log.sending_lock(home, channel, _SECONDS_FOR_THE_LOCK):
            failure = _send_test(channel)
            event: log.Event = "unknown" if failure and failure.is_unknown else "failed"
            entry = log.Entry(
                key=log.TEST,
                channel=channel.id,
                event=event if failure else "sent",
                problem=str(failure) if failure else None,
            )
            log.append(home, entry)
    except Timeout:
        return "another process is sending to it"
    if not failure and is_copied(home, channel):
        today = load_settings(home).today().isoformat()
        save_channel(home, channel.model_copy(update={"after": today}))
    return entry.problem


def _send_test(channel: Channel) -> NotSent | None:
    try:
        hand_over(channel, log.TEST, _TEST)
    except NotSent as failure:
        return failure
    return None
