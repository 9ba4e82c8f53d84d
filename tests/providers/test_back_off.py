"""A provider that limits, fails or refuses meets no storm of retries, and the person is told."""

from datetime import UTC, date, datetime, timedelta
from email.utils import format_datetime

import pytest

from adapter.providers.web import retry_after
from vita_pipeline.home import VitaError, clock
from vita_pipeline.provider.calls import make_call
from vita_pipeline.provider.connecting import disconnect
from vita_pipeline.provider.status import load_status
from vita_pipeline.provider.sync import sync

TODAY = date(2026, 5, 18)


@pytest.fixture(autouse=True)
def _account(garmin, connect):
    garmin.live(date(2026, 5, 1), TODAY)
    connect("garmin")
    garmin.requests.clear()


def test_after_a_429_nothing_is_sent_until_retry_after(home, adapter, connect, garmin, at):
    garmin.fail(429, Retry_After=1800)
    assert "before 2026-05-18 12:30" in sync(home).providers[0].error
    at("2026-05-18T12:29:59Z")
    assert sync(home).providers[0].state == "rate_limited"
    assert sync(home, by_hand=True).has_failed
    with pytest.raises(VitaError, match="12:30"):
        make_call(home, adapter, "sleep", {})
    disconnect(home, "garmin", print)
    with pytest.raises(VitaError, match="12:30"):
        connect("garmin")
    assert len(garmin.requests) == 1
    garmin.mend()
    at("2026-05-18T12:30:00Z")
    connect("garmin")
    assert sync(home).providers[0].state == "connected"


@pytest.mark.slow
def test_a_day_of_429s_costs_a_handful_of_requests(home, garmin, at):
    garmin.fail(429)
    pauses = []
    for _ in range(7):
        sync(home, by_hand=True)
        sync(home, by_hand=True)
        retry_at = load_status(home)[0].retry_at
        pauses.append((retry_at - clock.now()) / timedelta(minutes=1))
        at(retry_at.isoformat())
    assert pauses == [15, 30, 60, 120, 240, 480, 480]
    assert len(garmin.requests) == 7


def test_a_pause_does_not_grow_while_a_long_backfill_makes_headway(home, garmin, at, monkeypatch):
    monkeypatch.setenv("VITA_SYNC__BACKFILL_DAYS", "3650")
    for _ in range(2):
        garmin.fail(429, after=30, Retry_After=60)
        sync(home)
        retry_at = load_status(home)[0].retry_at
        assert retry_at == clock.now() + timedelta(seconds=60)
        at(retry_at.isoformat())


def test_a_short_retry_after_is_waited_out_once(home, garmin, waits):
    garmin.fail(429, times=1, Retry_After=2)
    assert not sync(home).has_failed
    garmin.mend()
    garmin.fail(429, Retry_After=2)
    assert sync(home).providers[0].state == "rate_limited"
    assert (waits, len(garmin.requests)) == ([2, 2], 2)


def test_retry_after_is_seconds_or_a_date():
    later = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert retry_after({"Retry-After": later}) == pytest.approx(3600, abs=60)
    assert retry_after({"Retry-After": " 120 "}) == 120
    for text in ("", "soon", "-5", "nan", "inf", "Mon, 01 Jan 2001 00:00:00 GMT"):
        assert retry_after({"Retry-After": text}) is None


@pytest.mark.parametrize("status", [500, 0])
def test_a_passing_fault_is_tried_again(home, garmin, waits, status):
    garmin.fail(status, times=1)
    assert not sync(home).has_failed
    assert waits == [1]


@pytest.mark.parametrize(("status", "most"), [(503, 6), (403, 6), (0, 2)])
def test_an_outage_costs_a_few_requests_and_is_no_expired_key(home, garmin, status, most):
    garmin.fail(status)
    (report,) = sync(home).providers
    assert (report.state, report.files) == ("failing", [])
    assert len(garmin.requests) <= most
    assert load_status(home)[0].last_sync is None


def test_one_kind_of_data_failing_holds_up_no_other(home, garmin, fetched):
    garmin.fail(500, "/hrv/")
    assert "Not fetched: HRV" in sync(home).providers[0].error
    assert set(fetched().daily) == {"steps", "resting_hr_bpm", "sleep_s"}
    garmin.mend()
    assert sync(home).providers[0].state == "connected"
    assert len(fetched().daily["hrv_rmssd_ms"]) == 10


@pytest.mark.slow
def test_an_expired_key_is_shown_left_alone_and_replaced(home, garmin, hevy, connect, at):
    connect("hevy")
    sync(home)
    garmin.keys, garmin.tokens = {"the-new-key"}, set()
    at("2026-05-20T12:00:00Z")
    assert [report.state for report in sync(home).providers] == ["expired", "connected"]
    assert load_status(home)[0].warning(date(2026, 5, 20)) == (
        "The Garmin key has expired or was revoked: no sync since 2026-05-18. "
        "Make a new one, and run `vita connect garmin`."
    )
    garmin.mend()
    at("2026-05-20T13:00:00Z")
    assert sync(home).has_failed
    assert garmin.requests == []
    garmin.fail(503)
    assert sync(home, by_hand=True).providers[0].state == "expired"
    garmin.mend()
    connect("garmin", "the-new-key")
    assert load_status(home)[0].warning(date(2026, 5, 20)) is None
    assert (sync(home).files, load_status(home)[0].state) == ([], "connected")


@pytest.mark.parametrize("content", [None, "{", '{"version": 1}'])
def test_a_lost_or_damaged_credential_is_a_lost_sign_in(home, content):
    path = home.secrets / "providers" / "garmin.json"
    path.unlink() if content is None else path.write_text(content)
    (report,) = sync(home).providers
    assert report.state == "signed_out"
    assert str(path) in report.error
    assert "`vita connect garmin`" in report.error
