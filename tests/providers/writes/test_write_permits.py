"""What the adapter turns away, through its real routes."""

import json
import shutil
import time
from datetime import date

import httpx2
import pytest

from adapter.protocol import ProviderError, Put, Remove, WriteRequest, content_hash
from tests.support.adapter import DirectAdapter, decided, running_adapter
from tests.support.workouts import PUSH, RUN, but
from vita_pipeline.home import Home
from vita_pipeline.provider import switch
from vita_pipeline.provider.process import open_adapter
from vita_pipeline.provider.writing import (
    carry_out,
    list_workouts,
    make_permit,
    obstacle,
    read_back,
    write_provider,
)

PUT = Put(date=date(2026, 5, 19), workout=PUSH)


def request_for(home, decision, content, **changes):
    """`changes` are made to the permit before it is signed."""
    key = switch.drain_key(home, "simulator")
    permit = but(make_permit(key, decision, content), **changes).signed(key)
    return WriteRequest(permit=permit, content=content)


@pytest.fixture
def refused(record):
    def send(adapter, request, words):
        before = record.read_bytes()
        with pytest.raises(ProviderError, match=words) as caught:
            adapter.write("simulator", request)
        assert (caught.value.kind, record.read_bytes()) == ("forbidden", before)

    return send


@pytest.mark.slow
def test_the_real_process_writes_and_reads_back_under_a_pinned_clock(home, record, at):
    at("2019-01-01T00:00:00Z")
    decision = decided(home, write_provider(home, "strength"), PUT)
    with open_adapter(home) as adapter:
        outcome = carry_out(home, adapter, *decision)
        (held,) = list_workouts(home, adapter, "simulator")
    assert outcome.state == "verified"
    assert outcome.summary == "Push is stored on the simulator and scheduled for 2026-05-19."
    row = held.row()
    assert (row["id"], row["date"], row["name"]) == (outcome.held[0].id, "2026-05-19", "Push")
    assert [len(step["sets"]) for step in row["steps"]] == [5, 2, 3]
    log = (home.cache / "adapter" / "adapter.log").read_text()
    assert "write simulator verified" in log


def test_the_token_for_reads_neither_writes_nor_makes_a_permit(home, record, adapter, refused):
    decision, content = decided(home, "simulator", PUT)
    for key in (adapter.endpoint.token.encode(), b"", bytes(32)):
        permit = make_permit(key, decision, content)
        refused(adapter, WriteRequest(permit=permit, content=content), "not the drain's")
    url = f"http://127.0.0.1:{adapter.endpoint.port}/v1/providers/simulator/writes"
    bearer = {"Authorization": f"Bearer {adapter.endpoint.token}"}
    good = request_for(home, decision, content).model_dump(mode="json")
    with httpx2.Client(trust_env=False) as http:
        assert http.post(url, json={"content": content}, headers=bearer).status_code == 400
        assert http.post(url, json=good).status_code == 401
    with pytest.raises(ProviderError, match="no such call"):
        adapter.read("simulator", "upload_workout", {}, timezone="UTC")
    assert read_back(home, adapter, decision, content).differences == [
        "2026-05-19, Push: it is not there"
    ]
    assert list_workouts(home, adapter, "simulator") == []


def test_an_altered_permit_or_content_writes_nothing(home, direct, refused):
    decision, content = decided(home, "simulator", PUT)
    other, other_content = decided(home, "simulator", but(PUT, workout=RUN))
    good = request_for(home, decision, content)
    for changes in (
        {"decision": other},
        {"content_hash": content_hash(other_content)},
        {"provider": "garminconnect"},
        {"dates": (date(2026, 5, 20),)},
        {"nonce": "another"},
        {"issued_at": good.permit.issued_at + 1},
        {"signature": "é"},
    ):
        refused(direct, but(good, permit=but(good.permit, **changes)), "not the drain's")
    refused(direct, but(good, content=other_content), "not that which was accepted")
    refused(direct, but(good, content=content | {"more": 1}), "not that which was accepted")
    refused(direct, request_for(home, decision, other_content), "not that which was accepted")
    refused(direct, request_for(home, decision, content, dates=()), "another provider or day")
    refused(direct, request_for(home, *decided(home, "hevy", PUT)), "another provider or day")
    refused(direct, request_for(home, "never", content), "no such workout decision")
    assert direct.write("simulator", good).state == "verified"


@pytest.mark.parametrize("seconds", [-121, 60])
def test_a_permit_from_another_time_writes_nothing(home, direct, refused, seconds):
    decision = decided(home, "simulator", PUT)
    refused(direct, request_for(home, *decision, issued_at=time.time() + seconds), "expired")


@pytest.mark.parametrize(
    "states", [(), ("accepted",), ("rejected",), ("accepted", "withdrawn"), ("expired",)]
)
def test_even_the_drains_key_writes_only_what_the_ledger_has_as_sent(home, direct, refused, states):
    decision = decided(home, "simulator", PUT, states=states)
    refused(direct, request_for(home, *decision), f"is {(states or ['proposed'])[-1]}")
    assert carry_out(home, direct, *decision).state == "failed"


def test_a_permit_is_good_once_also_after_a_restart(home, record, refused):
    request = request_for(home, *decided(home, "simulator", PUT))
    empty = record.read_bytes()
    with running_adapter(home) as adapter:
        assert adapter.write("simulator", request).state == "verified"
        record.write_bytes(empty)  # the person deletes the workout
        refused(adapter, request, "has been used")
    shutil.rmtree(home.cache)
    with running_adapter(home) as adapter:
        refused(adapter, request, "has been used")


def test_turning_writes_off_voids_a_permit_for_good(home, direct, refused):
    decision = decided(home, "simulator", PUT)
    request = request_for(home, *decision)
    switch.disable_writes(home, "simulator")
    refused(direct, request, "Writes are off")
    outcome = carry_out(home, direct, *decision)
    assert (outcome.state, "--writes" in outcome.summary) == ("failed", True)
    switch.enable_writes(home, "simulator")
    refused(direct, request, "not the drain's")


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1, "key": ""}', '{"version": 2}'])
def test_a_damaged_switch_is_off(home, direct, refused, text):
    request = request_for(home, *decided(home, "simulator", PUT))
    (switch.writes_folder(home) / "simulator.json").write_text(text)
    assert write_provider(home, "running") is None
    refused(direct, request, "Writes are off")


def test_a_home_restored_without_its_secrets_has_writes_off_and_still_reads_back(
    home, direct, tmp_path
):
    decision = decided(home, "simulator", PUT)
    carry_out(home, direct, *decision)
    restored = Home(tmp_path / "restored")
    shutil.copytree(home.root, restored.root, ignore=shutil.ignore_patterns("secrets"))
    assert write_provider(restored, "strength") is None
    assert "are off" in obstacle(restored, "simulator")
    adapter = DirectAdapter(restored)
    assert carry_out(restored, adapter, *decision, again=True).state == "verified"
    switch.enable_writes(restored, "simulator")
    removal = decided(restored, "simulator", Remove(date=PUT.date, decision=decision[0], place=0))
    assert carry_out(restored, adapter, *removal).state == "verified"
    assert list_workouts(restored, adapter, "simulator") == []


def test_a_home_restored_with_its_secrets_has_writes_off_too(home, tmp_path):
    for provider in ("hevy", "simulator"):
        switch.enable_writes(home, provider)
    time.sleep(0.02)  # a tick of the file system's clock
    backup = shutil.copytree(home.root, tmp_path / "backup")
    assert switch.enabled_providers(home) == ["hevy", "simulator"]
    shutil.rmtree(home.root)
    shutil.copytree(backup, home.root)
    assert switch.enabled_providers(home) == ["simulator"]
    assert "copied or restored" in obstacle(home, "hevy")
    switch.enable_writes(home, "hevy")
    assert obstacle(home, "hevy") is None


@pytest.mark.slow
def test_the_switch_is_off_until_asked_for_and_goes_with_the_connection(vita, home, adapter):
    def writes(*arguments):
        outcome = vita("connect", "simulator", *arguments, "--json")
        listed = {row["provider"]: row["writes"] for row in vita("connect", "--json").json}
        assert (
            listed["simulator"] == outcome.json["writes"] == bool(write_provider(home, "running"))
        )
        return listed["simulator"]

    assert [writes(), writes("--writes"), writes(), writes("--no-writes")] == [0, 1, 1, 0]
    assert "strength, running, cycling to simulator" in vita("connect", "simulator", "--writes").out
    path = switch.writes_folder(home) / "simulator.json"
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    key = json.loads(path.read_text())["key"]
    files = [file for file in home.root.rglob("*") if file.is_file()]
    assert [file for file in files if key.encode() in file.read_bytes()] == [path]
    vita("disconnect", "simulator")
    assert write_provider(home, "running") is None


def test_writes_are_refused_for_a_provider_that_only_reads_and_for_none(vita, home):
    outcome = vita("connect", "garmin", "--writes")
    assert (outcome.code, "garminconnect" in outcome.err) == (1, True)
    assert vita("connect", "--writes").code == 2


def test_both_sides_agree_on_who_takes_which_sport(home):
    writers = DirectAdapter(home).desk.writers
    assert {n: set(w.sports) for n, w in writers.items()} == {
        name: set(sports) for name, sports in switch.SPORTS.items()
    }
