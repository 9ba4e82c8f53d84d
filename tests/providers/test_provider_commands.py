import sys
from datetime import date

import pytest

from tests.support.vendors import KEY
from vita_pipeline.cli import piping
from vita_pipeline.provider.status import load_status

pytestmark = pytest.mark.usefixtures("adapter")


@pytest.mark.parametrize(
    "content",
    [
        KEY.encode(),
        f"\n  {KEY} \r\nurl: a note below\r\n".encode(),
        f'"{KEY}"\n'.encode("utf-8-sig"),
        f"{KEY}\r\n".encode("utf-16"),
        f"ApiKey {KEY}\n".encode(),
    ],
)
def test_a_key_is_read_from_standard_input_however_it_was_saved(vita, home, pipe, content):
    pipe(content)
    outcome = vita("connect", "Garmin", "--expires", "90", "--json")
    assert outcome.json == {"provider": "garmin", "state": "connected", "writes": False}
    assert load_status(home)[0].expires_on == date(2026, 8, 16)
    assert KEY not in outcome.out + outcome.err


@pytest.mark.parametrize("is_closed", [True, False])
def test_without_a_terminal_or_a_key_it_says_how(vita, pipe, monkeypatch, is_closed):
    monkeypatch.setattr(piping, "_SECONDS_FOR_A_PIPE", 0.01)
    if is_closed:
        pipe(b"")
    outcome = vita("connect", "hevy")
    assert outcome.code == 1
    assert "`vita connect hevy < FILE`" in outcome.err


def test_at_a_terminal_the_key_is_hidden_and_the_expiry_is_asked_until_it_is_one(vita, home, typed):
    asked = typed(KEY, "05/06/2026", "2026-05-20")
    outcome = vita("connect", "garmin")
    assert (outcome.code, list(asked.values())) == (0, [True, False])
    assert "personalApiToken" in outcome.err
    standing = vita("connect", "--json").json
    assert [row["state"] for row in standing] == ["connected", *[None] * 5]
    assert "expires on 2026-05-20" in standing[0]["warning"]


def test_a_key_on_the_command_line_is_refused_and_not_repeated(vita, garmin):
    outcome = vita("connect", "garmin", KEY)
    assert (outcome.code, garmin.requests) == (2, [])
    assert KEY not in outcome.err


@pytest.mark.parametrize(
    ("key", "words"), [("mistyped", "does not accept the key"), ("two wörds", "That is no key")]
)
def test_a_wrong_key_leaves_the_working_one(vita, home, connect, pipe, key, words):
    connect("hevy")
    pipe(key.encode())
    outcome = vita("connect", "hevy")
    assert outcome.code == 1
    assert words in outcome.err
    assert vita("calls", "workout_count", "--json").json == {"workout_count": 0}


def test_a_429_while_connecting_is_kept_to_and_connects_nothing(vita, home, garmin, typed):
    garmin.fail(429, Retry_After=600)
    typed(KEY, "")
    assert ["12:10" in vita("connect", "garmin").err for _ in range(2)] == [True, True]
    assert (len(garmin.requests), load_status(home)) == (1, [])


def test_garminconnect_says_what_it_needs_on_python_3_11(vita, monkeypatch):
    if sys.version_info >= (3, 12):
        monkeypatch.setattr(sys, "version_info", (3, 11, 7))
    outcome = vita("connect", "garminconnect")
    assert outcome.code == 1
    assert "needs Python 3.12" in outcome.err


def test_disconnecting_deletes_the_key(vita, home, connect):
    connect("hevy")
    assert vita("disconnect", "hevy", "--json").json["was_connected"]
    assert not any(KEY in path.read_text() for path in home.secrets.rglob("*") if path.is_file())
    assert "was not connected" in vita("disconnect", "hevy").out
    outcome = vita("sync")
    assert (outcome.code, load_status(home)) == (1, [])
    assert "`vita connect PROVIDER`" in outcome.err


@pytest.mark.slow
def test_a_sync_reaches_the_record_though_another_provider_fails(vita, connect, garmin, hevy):
    garmin.live(date(2026, 5, 17), date(2026, 5, 18))
    connect("garmin")
    connect("hevy")
    hevy.keys.clear()
    outcome = vita("sync", "--json")
    assert outcome.code == 1
    assert [row["state"] for row in outcome.json["providers"]] == ["connected", "expired"]
    assert "`vita connect hevy`" in outcome.err
    steps = vita("sql", "SELECT value FROM daily WHERE metric = 'steps' ORDER BY date", "--json")
    assert steps.json == [{"value": 8017}, {"value": 8018}]
    again = vita("sync", "garmin")
    assert again.code == 0
    assert "garmin: nothing new." in again.out


@pytest.mark.parametrize("since", ["2026-05-19", "1/2/2020", "0001-01-01"])
def test_since_is_a_past_day(vita, since):
    assert vita("sync", "--since", since).code == 2


def test_calls_are_listed_with_descriptions_and_arguments(vita, connect):
    everything = vita("calls", "--json").json
    assert all(row["description"] for row in everything)
    assert len([row for row in everything if row["provider"] == "garminconnect"]) >= 90
    connect("garmin")
    listed = vita("calls").out
    assert "start [end=today]" in listed
    assert "routines" not in listed


def test_a_call_is_made_by_name_and_stores_nothing(vita, home, connect, garmin):
    garmin.live(date(2026, 5, 17), date(2026, 5, 17))
    connect("garmin")
    night = vita("calls", "sleep", "date=yesterday", "--json").json
    assert night == {"dailySleepDTO": {"calendarDate": "2026-05-17", "sleepTimeSeconds": 25200}}
    assert vita("calls", "hrv").out == "There is no data for that.\n"
    assert list(home.data.rglob("*.json")) == []


@pytest.mark.parametrize(
    ("words", "code", "complaint"),
    [
        ("slep", 2, "Did you mean sleep"),
        ("delete_workout id=1", 2, "has no call"),
        ("sleep 2026-05-17", 2, "KEY=VALUE"),
        ("sleep day=2026-05-17", 2, "It takes date"),
        ("sleep date=17.5.2026", 2, "a day like"),
        ("activity", 2, "needs activity_id="),
        ("activity activity_id=1/workouts", 2, "a whole number"),
        ("workout id=../user/info", 2, "letters, digits and hyphens"),
        ("steps_range start=2026-01-01", 2, "1 to 28 days"),
        ("steps_range start=2026-05-02 end=2026-05-01", 2, "on or before"),
        ("readiness", 1, "`vita connect garminconnect`"),
    ],
)
def test_a_wrong_call_is_explained_and_reaches_no_vendor(
    vita, connect, garmin, hevy, words, code, complaint
):
    connect("garmin")
    connect("hevy")
    outcome = vita("calls", *words.split())
    assert (outcome.code, len(garmin.requests), len(hevy.requests)) == (code, 1, 1)
    assert complaint in outcome.err
