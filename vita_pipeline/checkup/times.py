"""The time zone and the clock."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from vita_pipeline.checkup.findings import Check, Found, Patient, ok, warning
from vita_pipeline.corrections.log import load_corrections
from vita_pipeline.home import Home, clock, zones
from vita_pipeline.home.files import read_cache
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.views.logs import BUILDS, JOBS, read_lines

_SLACK = timedelta(minutes=5)


def _zone(patient: Patient) -> Iterator[Found]:
    settings, now, machine = patient.settings, clock.now(), zones.machine_timezone()
    zone = settings.zone_on(settings.today())
    here, there = now.astimezone(ZoneInfo(machine)), now.astimezone(zone)
    if here.utcoffset() == there.utcoffset():
        yield ok(f"{zone.key}, where it is {there:%H:%M}, as on this machine.")
    else:
        yield warning(
            f"VITA's days are those of {zone.key} ({there:%H:%M}), and this machine is on "
            f"{machine} ({here:%H:%M}).",
            f'If you have moved, write timezone = "{machine}" under [person] in vita.toml. If you '
            "are away, add the trip to profile/trips.toml. On a server, nothing is wrong.",
        )


def _clock(patient: Patient) -> Iterator[Found]:
    now, is_pinned = clock.now(), bool(os.environ.get("VITA_NOW"))
    newest, what = max(_events(patient.home), default=(now, ""))
    found = f"{'VITA_NOW says' if is_pinned else 'It is'} {now:%Y-%m-%d %H:%M} UTC"
    if newest > now + _SLACK:
        mend = "Run `unset VITA_NOW`." if is_pinned else "Set this machine's clock."
        yield warning(
            f"{found}, but {what} is of {newest:%Y-%m-%d %H:%M} UTC.",
            f"{mend} If the time is right now, it was wrong then, and this passes on that day.",
        )
    else:
        yield ok(f"{found}, and nothing stored is later.")


def _events(home: Home) -> Iterator[tuple[datetime, str]]:
    stamps = [
        (read_cache(home.manifest_file).get("generated_at"), "the last reading of a report"),
        *((each.at, "a correction") for each in load_corrections(home).entries),
        *((line.get("at"), "the last build") for line in read_lines(home, BUILDS)[-1:]),
        *((line.get("at"), "the last job") for line in read_lines(home, JOBS)[-1:]),
    ]
    for stamp, what in stamps:
        with suppress(ValueError):
            yield datetime.fromisoformat(str(stamp)).astimezone(UTC), what
    for decision in load_decisions(home):
        yield decision.history[-1].at, "a step of a decision"


CHECKS = [
    Check("time zone", _zone),
    Check("clock", _clock, needs=("ledger",)),
]
