"""The local time of an instant in Apple's export.

Every time is written with the offset in force at export, whatever the season or place. So the
instant is right and the clock is not. Sleep and workouts name their zone, which dates the rest.
"""

from bisect import bisect_left
from collections import Counter
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

HOUR_S, DAY_S = 3600, 86_400

_SLOT_S = 900  # every offset, and every change of one, is on a quarter hour
_EPOCH = datetime.fromtimestamp(0, UTC).replace(tzinfo=None)
# Our choices: how long a named zone holds on its own, and between two that agree.
_NEAR_S, _STAY_S = 18 * HOUR_S, 30 * DAY_S


def instant(text: str) -> int:
    """Epoch seconds of `2026-05-14 07:30:00 +0200`."""
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None or not 1900 < moment.year < 2200:
        raise ValueError(text)
    return int(moment.timestamp())


def utc(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)


@lru_cache(maxsize=1024)
def zone_named(name: str) -> tzinfo | None:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError, RecursionError):
        pass
    try:
        return datetime.strptime(name.removeprefix("GMT").removeprefix("UTC"), "%z").tzinfo
    except ValueError:
        return None


class Clock:
    """It is told all zones before it is asked."""

    def __init__(self, home: tzinfo) -> None:
        self.exported: datetime | None = None
        self._home = home
        self._zones: dict[int, tzinfo] = {}
        self._slots: list[int] | None = None
        self._usual = home

    def was_in(self, zone: tzinfo, start: float, end: float) -> None:
        self._zones[int(start // _SLOT_S)] = self._zones[int(end // _SLOT_S)] = zone

    def was_written(self, text: str, seconds: float) -> None:
        """An offset that neither the export's nor its summer time explains is the place's own."""
        offset = datetime.fromisoformat(text).utcoffset()
        usual = self.exported.utcoffset() if self.exported else None
        if offset is not None and usual is not None and abs(offset - usual) > timedelta(hours=1):
            self._zones.setdefault(int(seconds // _SLOT_S), timezone(offset))

    def is_known(self, seconds: float) -> bool:
        return self._named(int(seconds // _SLOT_S)) is not None

    def local(self, seconds: float) -> datetime:
        zone = self._named(int(seconds // _SLOT_S)) or self._usual
        return datetime.fromtimestamp(seconds, zone).replace(tzinfo=None)

    def day(self, seconds: float) -> date:
        return self.local(seconds).date()

    def _named(self, slot: int) -> tzinfo | None:
        if self._slots is None:
            self._slots, self._usual = sorted(self._zones), self._usual_zone()
        at = bisect_left(self._slots, slot)
        around = self._slots[max(at - 1, 0) : at + 1]
        if not around:
            return None
        before, after = around[0], around[-1]
        nearest = before if abs(slot - before) < abs(slot - after) else after
        is_stay = (
            0 < (after - before) * _SLOT_S <= _STAY_S and self._zones[before] == self._zones[after]
        )
        return self._zones[nearest] if is_stay or abs(slot - nearest) * _SLOT_S <= _NEAR_S else None

    def _usual_zone(self) -> tzinfo:
        """The home's, unless the phone was in another one that most of its records name too."""
        named = Counter(zone for zone in self._zones.values() if isinstance(zone, ZoneInfo))
        if not (named and self.exported):
            return self._home
        commonest = named.most_common(1)[0][0]
        for zone in (self._home, commonest):
            if self.exported.astimezone(zone).utcoffset() == self.exported.utcoffset():
                return zone
        return self._home
