"""Today's date and the brief's time, across trips."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from vita_pipeline.home.settings import Person, Settings, load_settings
from vita_pipeline.home.trips import Trip, Trips, load_trips, trips_file

DAY, HOUR = timedelta(days=1), timedelta(hours=1)
AUCKLAND, LOS_ANGELES = "Pacific/Auckland", "America/Los_Angeles"
# The farthest apart, and those whose clocks change at or just before midnight.
ZONES = st.sampled_from(
    [
        AUCKLAND,
        LOS_ANGELES,
        "Pacific/Kiritimati",
        "Pacific/Pago_Pago",
        "Europe/Berlin",
        "America/Santiago",
        "America/Havana",
        "America/Nuuk",
        "Australia/Lord_Howe",
    ]
)
BEFORE_CHANGES = st.sampled_from(
    [date(2026, *each) for each in [(3, 5), (3, 26), (4, 2), (9, 3), (9, 24), (10, 22), (10, 29)]]
)
LEGS = st.lists(st.tuples(ZONES, st.integers(0, 4), st.integers(0, 3)), min_size=1, max_size=3)


def living(zone, *trips):
    found = Settings(person=Person(timezone=zone))
    found._trips = Trips(trips)
    return found


@pytest.mark.slow
@settings(max_examples=60, derandomize=True, deadline=None)
@given(ZONES, BEFORE_CHANGES, LEGS, st.sampled_from([time(0), time(2, 30), time(7), time(23, 30)]))
@example(AUCKLAND, date(2026, 3, 5), [(LOS_ANGELES, 1, 3)], time(2, 30))
@example(LOS_ANGELES, date(2026, 9, 24), [(AUCKLAND, 1, 3)], time(7))
def test_every_date_comes_once_in_order_and_has_its_brief(zone, start, legs, at):
    trips = [
        Trip(first=start + n * DAY, last=start + (n + m) * DAY, timezone=z) for z, n, m in legs
    ]
    own, begin = living(zone, *trips), datetime.combine(start - 2 * DAY, time(), UTC)
    days = [own.day_at(begin + n * 3 * HOUR) for n in range(8 * 12)]
    assert {later - day for day, later in pairwise(days)} == {0 * DAY, DAY}
    spare = HOUR * (0.5 if at.hour == 23 else 4) - timedelta(seconds=1)
    for day in set(days):
        due = own.due_at(day, at).astimezone(UTC)
        assert own.day_at(due) == own.day_at(due + spare) == day


@pytest.mark.slow
@settings(max_examples=60, derandomize=True, deadline=None)
@given(ZONES, ZONES, BEFORE_CHANGES, st.integers(0, 23), st.integers(0, 1))
def test_entering_or_ending_a_trip_never_puts_the_date_back(zone, away, start, hour, later):
    now = datetime.combine(start, time(hour), UTC)
    today = living(zone).day_at(now)
    trip = Trip(first=today + later * DAY, last=today + 9 * DAY, timezone=away)
    assert living(zone, trip).day_at(now) - today in (0 * DAY, DAY)
    then = living(zone, trip).day_at(now + 4 * DAY)
    ended = trip.model_copy(update={"last": then - DAY})
    assert living(zone, ended).day_at(now + 4 * DAY) - then in (0 * DAY, DAY)


def test_the_brief_is_due_at_its_time_where_the_person_is():
    own = living(
        "Europe/Berlin", Trip(first="2026-06-01", last="2026-06-05", timezone="Asia/Tokyo")
    )
    due = [own.due_at(date(2026, 5, 31) + n * DAY, time(7)).astimezone(UTC) for n in (0, 1, 5, 6)]
    assert [f"{each:%d %H}" for each in due] == ["31 05", "31 22", "04 22", "06 05"]
    assert own.zone() == ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    ("text", "named", "count"),
    [
        ("[[trip]\n", "line 1", 0),
        ("version = 2\n", "newer VITA", 0),
        ("first = 2024-06-01\n", "begins with the line [[trip]]", 0),
        ('{good}[[trip]]\nfirst = 2024-06-03\nlast = 2024-06-04\ntimezone = "Mars"', "line 7", 1),
        ("{good}[[trip]]\nfirst = 2024-06-03\nlast = 2024-06-01", "before the first day", 1),
    ],
)
def test_a_mistake_in_the_file_is_named_and_stops_nothing(week, home, text, named, count):
    trips_file(home).parent.mkdir(exist_ok=True)
    good = '[[trip]]\nfirst = "2024/06/01"\nlast = 2024-06-02\n'
    trips_file(home).write_text(text.format(good=good))
    trips = load_trips(home)
    assert len(trips.entries) == count
    assert named in trips.problems[0]
    assert load_settings(home).today() == date(2024, 6, 1)
