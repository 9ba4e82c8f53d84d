"""Faults and crashes at every request, against the simulator's record."""

import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapter.protocol import ProviderError, Put, Remove, SimulatorRecord
from adapter.writing.carrying import Item, Job
from adapter.writing.garmin.encoding import to_garmin
from adapter.writing.garmin.simulator import SimulatorWriter
from tests.support.adapter import DirectAdapter, decided
from tests.support.workouts import PUSH, RUN, but
from vita_pipeline.provider.writing import carry_out, list_workouts, obstacle, read_back

TUESDAY, THURSDAY = date(2026, 5, 19), date(2026, 5, 21)
PUT = Put(date=TUESDAY, workout=PUSH)


class Killed(BaseException):
    pass


class Unreliable(SimulatorWriter):
    """`fate` gives what becomes of each request, by its method."""

    def __init__(self, record, fate):
        super().__init__(record)
        self._fate, self._late, self.writes = fate, None, []

    def with_fault(self, fault):
        return self

    def ask(self, method, *arguments):
        fate, is_write = self._fate(method), not method.startswith("get_")
        self.writes += [method] * is_write
        if is_write and self._late:
            late, self._late = self._late, None
            super().ask(*late)
        if fate == "late" and method in ("upload_workout", "schedule_workout"):
            self._late = (method, *arguments)
        if fate == "killed":
            raise Killed
        if fate not in (None, "arrives", "killed after", "refused after"):
            raise ProviderError("unreachable" if fate in ("lost", "late") else fate, "No.")
        answer = super().ask(method, *arguments)
        if fate == "killed after":
            raise Killed
        if fate:
            raise ProviderError("refused" if fate == "refused after" else "unreachable", "No.")
        return answer


def holds(record):
    """Each workout's name with its days, from the file itself."""
    stored = json.loads(record.read_text())
    return sorted(
        (row["workoutName"], [e["date"] for e in stored["calendar"] if e["workoutId"] == id])
        for row in stored["workouts"]
        for id in [row["workoutId"]]
    )


def edit(record, change):
    stored = json.loads(record.read_text())
    change(stored)
    record.write_text(json.dumps(stored))


def moved(home, first):
    remove = Remove(date=TUESDAY, decision=first[0], place=0)
    return decided(home, "simulator", but(PUT, date=THURSDAY), remove)


@pytest.fixture
def first(home, direct):
    decision = decided(home, "simulator", PUT)
    assert carry_out(home, direct, *decision).state == "verified"
    return decision


@pytest.fixture
def meeting(home, record):
    """An adapter whose requests of each method meet these fates in turn."""

    def adapter(**fates):
        left = {method: iter(some) for method, some in fates.items()}
        writer = Unreliable(record, lambda method: next(left.get(method, iter(())), None))
        made = DirectAdapter(home, [writer])
        made.writes = writer.writes
        return made

    return adapter


@pytest.mark.parametrize(
    ("fault", "state", "difference", "copies"),
    [
        ("drop-sets", "unverified", "2026-05-19, Push: Bench Press: 1 set, not 4", 1),
        ("lose-write", "unverified", "2026-05-19, Push: it is not there", 0),
        ("timeout-after-write", "verified", None, 1),
        ("drop-set", "failed", None, 0),
    ],
)
def test_the_simulators_faults_come_with_the_command(
    home, record, adapter, monkeypatch, fault, state, difference, copies
):
    decision = decided(home, "simulator", PUT)
    monkeypatch.setenv("VITA_SIMULATOR_FAULT", fault)
    outcome = carry_out(home, adapter, *decision)
    monkeypatch.delenv("VITA_SIMULATOR_FAULT")
    assert (outcome.state, next(iter(outcome.differences), None)) == (state, difference)
    assert holds(record) == [("Push", ["2026-05-19"])] * copies
    assert (read_back(home, adapter, *decision).state == "verified") == (state == "verified")


def test_dropping_sets_spoils_a_workout_that_repeats_nothing(home, direct, monkeypatch):
    monkeypatch.setenv("VITA_SIMULATOR_FAULT", "drop-sets")
    for workout in (but(RUN, steps=RUN.steps[:1]), but(RUN, steps=RUN.steps[:2])):
        decision = decided(home, "simulator", but(PUT, workout=workout))
        assert carry_out(home, direct, *decision).state == "unverified"


@pytest.mark.slow
@pytest.mark.parametrize("fate", ["killed", "killed after", "lost", "arrives", "late"])
def test_a_move_leaves_one_workout_whichever_request_meets_trouble(home, record, first, fate):
    before = record.read_bytes()
    for unlucky in count():
        record.write_bytes(before)
        decision, numbers = moved(home, first), count()
        writer = Unreliable(record, lambda _, n=numbers, u=unlucky: fate if next(n) == u else None)
        adapter = DirectAdapter(home, [writer])
        try:
            outcome = carry_out(home, adapter, *decision)
        except Killed:
            outcome = None
        requests = next(numbers)
        assert len(holds(record)) <= 1
        if outcome and outcome.state == "failed":
            assert record.read_bytes() == before
        if not outcome or outcome.state != "verified":
            assert carry_out(home, adapter, *decision, again=True).state == "verified"
        assert holds(record) == [("Push", ["2026-05-21"])]
        if requests <= unlucky:
            break
    assert unlucky > 15


_FATES = [None] * 8 + ["killed", "killed after", "lost", "arrives", "rate_limited", "refused"]


@pytest.mark.slow
@given(st.lists(st.sampled_from(_FATES), min_size=20, max_size=90))
@settings(max_examples=30)
def test_no_run_of_troubles_doubles_a_workout_or_misstates_an_outcome(fates):
    old, new, other = (f"vita-{digit * 10}" for digit in "123")
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder) / "record.json"
        record.write_text(SimulatorRecord().model_dump_json())
        Job(SimulatorWriter(record), [Item(PUT, old)]).carry_out()
        before, left = record.read_bytes(), iter(fates)
        items = [
            Item(Remove(date=TUESDAY, decision="old", place=0), old),
            Item(but(PUT, date=THURSDAY), new),
            Item(but(PUT, workout=RUN), other),
        ]
        job, state = Job(Unreliable(record, lambda _: next(left, None)), items), None
        for _ in range(len(fates) + 1):
            try:
                state = job.carry_out().state
            except Killed:
                state = None
            names = [name for name, days in holds(record) for _ in days or [None]]
            assert len(names) == len(set(names))
            assert state != "failed" or record.read_bytes() == before
            if state == "verified":
                break
        assert state == "verified"
        assert holds(record) == [("Intervals", ["2026-05-19"]), ("Push", ["2026-05-21"])]


def test_what_arrived_without_an_answer_is_not_sent_again(home, meeting):
    adapter = meeting(upload_workout=["arrives"], schedule_workout=["arrives"])
    assert carry_out(home, adapter, *decided(home, "simulator", PUT)).state == "verified"
    assert adapter.writes == ["upload_workout", "schedule_workout"]


def test_what_cannot_be_looked_for_is_not_sent_again(home, record, meeting):
    adapter = meeting(upload_workout=["arrives"], get_workouts=[None, "lost", "lost"])
    decision = decided(home, "simulator", PUT)
    assert carry_out(home, adapter, *decision).state == "unverified"
    assert (adapter.writes, holds(record)) == (["upload_workout"], [("Push", [])])
    assert read_back(home, adapter, *decision).differences[0].endswith("it is not scheduled")


@pytest.mark.parametrize(
    ("fates", "state"),
    [
        ({"get_workouts": ["lost"]}, "failed"),
        ({"upload_workout": ["refused"]}, "failed"),
        ({"upload_workout": ["signed_out"]}, "failed"),
        ({"upload_workout": ["refused after"]}, "unverified"),
        ({"upload_workout": ["lost", "lost"]}, "unverified"),
        ({"upload_workout": ["lost", "refused"]}, "unverified"),
        ({"schedule_workout": ["refused"]}, "unverified"),
    ],
)
def test_only_what_is_provably_unwritten_has_failed(home, meeting, fates, state):
    assert carry_out(home, meeting(**fates), *decided(home, "simulator", PUT)).state == state


def test_a_second_try_that_gets_nowhere_does_not_deny_the_first(home, meeting):
    decision = decided(home, "simulator", PUT)
    with pytest.raises(Killed):
        carry_out(home, meeting(upload_workout=["killed after"]), *decision)
    assert carry_out(home, meeting(get_workouts=["lost"] * 9), *decision).state == "unverified"


def test_a_removal_that_is_refused_halfway_has_not_failed(home, record, first, meeting):
    outcome = carry_out(home, meeting(delete_workout=["refused"]), *moved(home, first))
    assert (outcome.state, holds(record)) == ("unverified", [("Push", [])])
    assert "2026-05-19, Push: it is still there" in outcome.differences


def test_nothing_is_put_while_the_old_workout_stays(home, record, first, meeting, monkeypatch):
    adapter = meeting()
    monkeypatch.setattr(Unreliable, "remove", lambda self, held: None)
    assert carry_out(home, adapter, *moved(home, first)).state == "unverified"
    assert holds(record) == [("Push", ["2026-05-19"])]


def test_a_429_stops_all_requests_until_the_pause_is_over(home, meeting, at):
    adapter = meeting(schedule_workout=["rate_limited"], get_workouts=[None, None, "killed"])
    decision = decided(home, "simulator", PUT)
    outcome = carry_out(home, adapter, *decision)
    assert (outcome.state, "before 2026-05-18" in outcome.summary) == ("unverified", True)
    assert "pause" in obstacle(home, "simulator")
    assert carry_out(home, adapter, *decision, again=True).state == "unverified"
    at("2026-05-18T13:00:00Z")
    assert obstacle(home, "simulator") is None


def test_racing_adapters_write_once(home, record):
    decision = decided(home, "simulator", PUT)
    with ThreadPoolExecutor(6) as pool:
        outcomes = pool.map(lambda _: carry_out(home, DirectAdapter(home), *decision), range(6))
        assert {outcome.state for outcome in outcomes} == {"verified"}
    assert holds(record) == [("Push", ["2026-05-19"])]


def test_a_move_spares_the_persons_own_workout_and_their_copy_of_vitas(home, record, direct, first):
    writer = SimulatorWriter(record)
    own = writer.ask("upload_workout", to_garmin(PUT, "") | {"description": None})
    writer.ask("schedule_workout", own["workoutId"], "2026-05-19")
    vitas = json.loads(record.read_text())["workouts"][0]
    writer.ask("upload_workout", vitas | {"workoutName": "My push"})
    assert carry_out(home, direct, *moved(home, first)).state == "verified"
    assert holds(record) == [("My push", []), ("Push", ["2026-05-19"]), ("Push", ["2026-05-21"])]
    listed = list_workouts(home, direct, "simulator")
    assert [held.row()["date"] for held in listed] == ["2026-05-19", "2026-05-21", None]
    assert listed[0].id == str(own["workoutId"])


@pytest.mark.parametrize(
    "change",
    [
        lambda stored: stored["workouts"][0].update(workoutName="Mine", description="felt good"),
        lambda stored: stored["calendar"][0].update(date="2026-05-20"),
        lambda stored: stored["workouts"].clear(),
        lambda stored: stored.update(workouts=[], calendar=[]),
    ],
)
def test_a_move_leaves_one_whatever_the_person_did_to_the_old(home, record, direct, first, change):
    edit(record, change)
    assert carry_out(home, direct, *moved(home, first)).state == "verified"
    assert holds(record) == [("Push", ["2026-05-21"])]
    assert len(json.loads(record.read_text())["calendar"]) == 1


@pytest.mark.parametrize(
    "wrong", [{"place": 1}, {"place": -1}, {"date": THURSDAY}, {"decision": "x"}]
)
def test_a_removal_of_what_vita_never_put_changes_nothing(home, record, direct, first, wrong):
    remove = but(Remove(date=TUESDAY, decision=first[0], place=0), **wrong)
    decision = decided(home, "simulator", remove, but(PUT, workout=RUN))
    assert carry_out(home, direct, *decision).state == "failed"
    assert holds(record) == [("Push", ["2026-05-19"])]


def test_a_workout_on_another_provider_is_not_called_gone(home, record, direct):
    move = moved(home, decided(home, "garminconnect", PUT))
    outcome = carry_out(home, direct, *move)
    assert (outcome.state, holds(record)) == ("failed", [])
    assert "went to garminconnect" in outcome.summary
    assert read_back(home, direct, *move).state == "unverified"


def test_the_mark_is_found_in_a_long_library(home, record, direct, first):
    own = [{"workoutId": n, "workoutName": "Own", "description": None} for n in range(1, 231)]
    edit(record, lambda stored: stored["workouts"].extend(own))
    assert carry_out(home, direct, *moved(home, first)).state == "verified"
    assert holds(record)[230:] == [("Push", ["2026-05-21"])]
