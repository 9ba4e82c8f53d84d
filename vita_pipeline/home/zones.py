"""Time zones, and when a day begins for someone whose zone changes from one day to the next."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

ZoneOn = Callable[[date], ZoneInfo]

_DAY = timedelta(days=1)
_SHORTEST_DAY = timedelta(hours=12)  # Our choice: flying east leaves half a day at least.
_SPARE = timedelta(hours=4)  # Our choice: time to wait for sleep, write and deliver.
_REACH = 3  # days; no two zones are far enough apart to push a later day's start


def check_timezone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError, RecursionError):
        raise ValueError(f"{name!r} is no time zone; write one like Europe/Berlin") from None
    return name


def machine_timezone() -> str:
    from tzlocal import get_localzone_name

    try:
        return check_timezone(get_localzone_name() or "UTC")
    except (LookupError, ValueError):
        return "UTC"


def start_of(day: date, zone_on: ZoneOn) -> datetime:
    """In UTC: the earlier midnight of its own zone and the eve's, once the eve has had its hours.

    So a trip that is entered today, or ended yesterday, cannot put the date back.
    """

    def midnight(of: date) -> datetime:
        zones = {zone_on(of - _DAY), zone_on(of)}
        return min(datetime.combine(of, time(), zone).astimezone(UTC) for zone in zones)

    return max(midnight(day - n * _DAY) + n * _SHORTEST_DAY for n in range(_REACH))


def day_at(moment: datetime, zone_on: ZoneOn) -> date:
    day = moment.astimezone(UTC).date() + _DAY
    while start_of(day, zone_on) > moment:
        day -= _DAY
    return day


def moment_of(day: date, at: time, zone_on: ZoneOn) -> datetime:
    """That time in the day's zone, or the nearest to it that lies well within a shortened day."""
    wall = datetime.combine(day, at.replace(tzinfo=None))
    spare = min(_SPARE, datetime.combine(day + _DAY, time()) - wall)
    wanted = wall.replace(tzinfo=zone_on(day)).astimezone(UTC)
    latest = start_of(day + _DAY, zone_on) - spare
    return max(min(wanted, latest), start_of(day, zone_on)).astimezone(zone_on(day))
