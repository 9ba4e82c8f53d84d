import json
import re
from datetime import date, timedelta

import pytest

from adapter.protocol import ProviderError
from vita_pipeline.provider.sync import sync


@pytest.fixture(autouse=True)
def _account(hevy, connect):
    for number in range(45):
        hevy.lift(f"w{number}", date(2026, 5, 17) - timedelta(days=40 * number), 100 + number)
    connect("hevy")
    hevy.requests.clear()


def test_the_whole_history_is_paged_and_then_only_events_are_asked_for(home, hevy, fetched):
    assert sync(home).files == ["data/lifting/sync/2026-05-18T12-00-00.000Z.json"]
    assert len(fetched().activities) == 45
    assert [(s.weight_kg, s.reps) for s in fetched().sets["w44"]] == [(144, 5)]
    hevy.mend()
    assert sync(home).files == []
    assert [request.path for request in hevy.requests] == ["/v1/workouts/events"]


def test_new_edited_and_deleted_workouts_follow(home, hevy, fetched, at):
    sync(home)
    for number in range(12):
        hevy.lift(f"new{number}", date(2026, 5, 19) + timedelta(days=number))
    hevy.lift("w30", "2023-02-02", 62.5, at="2026-05-20T10:00:00Z")
    hevy.delete("w3", at="2026-05-21T10:00:00Z")
    at("2026-06-15T12:00:00Z")
    sync(home)
    found = fetched()
    assert set(found.activities) == set(hevy.workouts)
    assert found.sets["w30"][0].weight_kg == 62.5
    assert sync(home).files == []


def test_a_clock_that_was_ahead_hides_no_workout(home, hevy, fetched, at):
    at("2027-05-18T12:00:00Z")
    sync(home)
    hevy.lift("missed", "2026-05-20", at="2026-05-20T10:00:00Z")
    at("2026-06-15T12:00:00Z")
    sync(home)
    assert set(fetched().activities) == set(hevy.workouts)


def test_a_backfill_resumes_and_misses_nothing_when_the_pages_shift(home, hevy, fetched, at):
    hevy.fail(429, after=3, body=b"<html>Slow down</html>")
    assert sync(home).providers[0].state == "rate_limited"
    hevy.mend()
    hevy.delete("w1", at="2026-05-18T12:30:00Z")
    at("2026-05-18T13:00:00Z")
    sync(home)
    assert set(fetched().activities) == set(hevy.workouts)
    assert [r.query["page"] for r in hevy.requests if r.path == "/v1/workouts"] == ["3", "4", "5"]


def test_many_deletions_during_a_backfill_lose_nothing(home, hevy, fetched, at):
    hevy.fail(429, after=4)
    sync(home)
    hevy.mend()
    for number in range(25):
        hevy.delete(f"w{number}", at="2026-05-18T12:30:00Z")
    at("2026-05-18T13:00:00Z")
    sync(home)
    assert set(fetched().activities) == set(hevy.workouts)


def test_events_that_failed_are_asked_for_again(home, hevy, fetched, at):
    sync(home)
    hevy.lift("new", "2026-05-19")
    hevy.fail(500)
    at("2026-06-15T12:00:00Z")
    assert sync(home).has_failed
    hevy.mend()
    sync(home)
    assert "new" in fetched().activities


def test_an_empty_account_is_no_failure(home, hevy):
    hevy.workouts.clear()
    report = sync(home)
    assert (report.files, report.has_failed) == ([], False)


@pytest.mark.parametrize("status", [401, 403])
def test_a_refused_key_is_expired(home, hevy, status):
    hevy.fail(status)
    assert sync(home).providers[0].state == "expired"


def test_an_answer_of_another_form_is_reported_and_not_taken_for_the_end(home, hevy, fetched):
    hevy.fail(200, after=1, body={"items": []})
    assert "a form that VITA does not know" in sync(home).providers[0].error
    hevy.mend()
    sync(home)
    assert len(fetched().activities) == 45


def test_the_key_does_not_follow_a_redirect(adapter, hevy):
    hevy.fail(302, Location="/elsewhere")
    with pytest.raises(ProviderError, match="302"):
        adapter.read("hevy", "workout_count", {}, timezone="UTC")
    assert len(hevy.requests) == 1


def test_every_call_is_in_hevys_specification(adapter, hevy, samples):
    paths = json.loads((samples / "hevy_api" / "openapi.json").read_text())["paths"]
    given = {"id": "a1", "exercise_id": "a1", "since": "2026-01-01", "start": "2026-01-01"}
    for call in adapter.calls("hevy"):
        arguments = {a.name: given[a.name] for a in call.arguments if a.default is None}
        adapter.read("hevy", call.name, arguments, timezone="UTC")
        sent = hevy.requests[-1]
        matching = [p for p in paths if re.fullmatch(re.sub(r"{\w+}", "[^/]+", p), sent.path)]
        specified = paths[sent.path if sent.path in paths else matching[0]]["get"]
        assert set(sent.query) <= {parameter["name"] for parameter in specified["parameters"]}
