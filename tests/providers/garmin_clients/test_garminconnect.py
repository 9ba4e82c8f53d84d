"""The real `garminconnect`, against the stand-in."""

import json
from datetime import date
from types import SimpleNamespace

import pytest

from adapter.protocol import ProviderError, SignIn
from tests.support.recorded import serve_recorded
from tests.support.vendors import CODE, EMAIL, NAME, PASSWORD, zipped
from vita_pipeline.provider import connecting, process
from vita_pipeline.provider.status import load_status
from vita_pipeline.provider.sync import sync

sso = pytest.importorskip("garminconnect.client.sso", reason="`./run test-garmin` runs this")

TODAY = date(2026, 5, 18)
SQUATS = {
    "activityId": 1,
    "exerciseSets": [
        {
            "setType": "ACTIVE",
            "startTime": "2026-05-18T07:05:00.0",
            "repetitionCount": 5,
            "weight": 82500.0,
            "exercises": [{"category": "SQUAT", "name": "BARBELL_BACK_SQUAT"}],
        }
    ],
}


@pytest.fixture(autouse=True)
def _no_pauses_in_signing_in(monkeypatch):
    monkeypatch.setattr(sso, "time", SimpleNamespace(sleep=lambda seconds: None))


@pytest.fixture
def sign_in(home, adapter, garmin):
    def by_hand():
        given = SignIn(email=EMAIL, password=PASSWORD)
        connecting.connect(home, adapter, "garminconnect", given, ask_code=lambda complaint: CODE)
        garmin.requests.clear()

    garmin.live(date(2026, 5, 1), TODAY)
    return by_hand


def test_one_sign_in_with_a_mistyped_code_and_then_syncs_from_the_tokens(vita, home, garmin, typed):
    """Each command starts the real process."""
    garmin.live(TODAY, TODAY)
    asked = typed(EMAIL, PASSWORD, "000000", "481 516")
    outcome = vita("connect", "garminconnect")
    assert (outcome.code, asked["Password"]) == (0, True)
    assert "does not accept that code" in outcome.err
    assert sync(home).files
    assert len(garmin.asked("/api/login")) == 1
    files = {p: p.read_text(errors="replace") for p in home.root.rglob("*") if p.is_file()}
    for secret in (PASSWORD, EMAIL, CODE):
        assert [path for path, text in files.items() if secret in text] == []
    for secret in (garmin.issued[0], *garmin.refresh_tokens, NAME):
        holders = [path for path, text in files.items() if secret in text]
        assert holders == [process.credentials_folder(home) / "garminconnect.json"]


def test_an_account_without_mfa_is_asked_for_no_code(vita, adapter, garmin, typed):
    garmin.needs_code = False
    typed(EMAIL, PASSWORD)
    assert vita("connect", "garminconnect").code == 0


def test_it_never_signs_in_without_a_terminal(vita, adapter, garmin, pipe):
    pipe(f"{EMAIL}\n{PASSWORD}\n".encode())
    assert "in a terminal" in vita("connect", "garminconnect").err
    assert garmin.requests == []


def test_a_wrong_password_is_sent_once(vita, home, adapter, garmin, typed):
    typed(EMAIL, "wrong")
    assert "does not accept that address or password" in vita("connect", "garminconnect").err
    assert (len(garmin.asked("/api/login")), load_status(home)) == (1, [])


def test_a_blocked_sign_in_is_not_repeated_for_an_hour(vita, adapter, garmin, typed):
    garmin.fail(429)
    typed(EMAIL, PASSWORD)
    assert "before 2026-05-18 13:00" in vita("connect", "garminconnect").err
    garmin.mend()
    assert (vita("connect", "garminconnect").code, garmin.requests) == (1, [])


def test_alone_it_fetches_everything(home, garmin, sign_in, fetched):
    garmin.train(1, TODAY, "strength_training")
    garmin.sets[1], garmin.files[1] = SQUATS, zipped("1.fit", b"recorded")
    sign_in()
    assert "data/activities/garmin-1.zip" in sync(home).files
    found = fetched()
    assert {len(days) for days in found.daily.values()} == {10}
    assert (found.daily["readiness"][str(TODAY)], found.daily["sleep_s"][str(TODAY)]) == (78, 25200)
    assert [(s.reps, s.weight_kg) for s in found.sets["1"]] == [(5, 82.5)]
    assert sync(home).files == []


def test_it_adds_to_the_official_api_and_stands_in_for_it(home, garmin, sign_in, connect):
    garmin.train(1, TODAY, "strength_training")
    connect("garmin")
    sign_in()
    assert not sync(home, only="garminconnect").has_failed
    services = {request.path.split("/")[1] for request in garmin.requests}
    assert services == {"metrics-service", "activitylist-service", "activity-service"}
    garmin.keys.clear()
    garmin.tokens.discard(garmin.issued[0])
    assert [report.state for report in sync(home).providers] == ["expired", "connected"]
    assert len(garmin.asked("dailySleepData")) == 10


def test_a_renewed_token_is_kept_for_the_next_process(home, garmin, sign_in):
    sign_in()
    garmin.tokens.clear()
    assert not sync(home).has_failed
    stored = (process.credentials_folder(home) / "garminconnect.json").read_text()
    assert {json.loads(json.loads(stored)["tokens"])["di_refresh_token"]} == garmin.refresh_tokens


def test_a_lost_sign_in_is_shown_and_never_made_again(home, garmin, sign_in):
    sign_in()
    garmin.tokens, garmin.refresh_tokens = set(), set()
    assert sync(home).providers[0].state == "signed_out"
    assert "`vita connect garminconnect`" in load_status(home)[0].warning(TODAY)
    assert garmin.asked("login") + garmin.asked("sign-in") == []


@pytest.mark.parametrize(("status", "state"), [(429, "rate_limited"), (503, "failing")])
def test_a_renewal_that_fails_for_now_is_no_lost_sign_in(home, garmin, sign_in, status, state):
    sign_in()
    garmin.tokens.clear()
    garmin.fail(status, "/oauth/token")
    assert sync(home).providers[0].state == state


def test_a_429_is_one_request_and_its_retry_after_holds(home, garmin, sign_in):
    sign_in()
    garmin.fail(429, Retry_After=7200)
    assert "before 2026-05-18 14:00" in sync(home).providers[0].error
    sync(home, by_hand=True)
    assert len(garmin.requests) == 1


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [(500, None, "vendor_error"), (200, b"<html>", "vendor_error"), (0, None, "unreachable")],
)
def test_the_package_retries_nothing_itself(adapter, garmin, sign_in, status, body, kind):
    sign_in()
    garmin.fail(status, body=body)
    with pytest.raises(ProviderError) as raised:
        adapter.read("garminconnect", "hrv", {}, timezone="UTC")
    assert (raised.value.kind, len(garmin.requests)) == (kind, 1)


def test_every_listed_call_only_reads_and_sends_its_arguments(adapter, garmin, sign_in):
    sign_in()
    garmin.train(777, "2026-05-12")
    garmin.files[777] = b"file"
    days = {"date": "2026-05-13", "start": "2026-05-11", "end": "2026-05-13"}
    others = {"year": 2026, "month": 1, "exercise": "BENCH_PRESS", "offset": 31, "limit": 47}
    for call in adapter.calls("garminconnect"):
        arguments = {a.name: (days | others).get(a.name, 777) for a in call.arguments}
        garmin.requests.clear()
        adapter.read("garminconnect", call.name, arguments, timezone="UTC")
        assert {request.method for request in garmin.requests} == {"GET"}, call.name
        sent = str([(request.path, request.query) for request in garmin.requests])
        wanted = ["2026/month/0"] if call.name == "calendar" else arguments.values()
        assert all(str(value) in sent for value in wanted), (call.name, sent)


def test_recorded_responses_read_the_same_after_a_sync(
    home, garmin, sign_in, samples, fetched, at, monkeypatch
):
    sign_in()
    daily, _ = serve_recorded(garmin, samples)
    folder = samples / "garmin_api"
    garmin.status["2026-01-27"] = json.loads((folder / "training_status.json").read_text())
    sets = json.loads((folder / "exercise_sets_a.json").read_text())
    garmin.train(sets["activityId"], "2026-01-26", "strength_training", manualActivity=True)
    garmin.sets[sets["activityId"]] = sets
    at("2026-01-27T18:00:00Z")
    monkeypatch.setenv("VITA_SYNC__BACKFILL_DAYS", "27")
    assert not sync(home).has_failed
    at("2026-12-01T00:00:00Z")
    found = fetched()
    wanted = {key: value for key, value in daily.items() if key[1].startswith("2026-01")}
    assert {metric for metric, _ in wanted} >= {"readiness", "weight_kg"}
    assert {(metric, day): found.daily[metric].get(day) for metric, day in wanted} == wanted
    assert found.daily["acute_load"] == {"2026-01-27": 249}
    active = [one for one in sets["exerciseSets"] if one["setType"] == "ACTIVE"]
    assert len(found.sets[str(sets["activityId"])]) == len(active)
