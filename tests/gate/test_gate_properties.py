"""Any order of decisions, crashes, timeouts, faults and races, judged by the files on the disk."""

import json
import os
import sqlite3
import tempfile
from contextlib import closing, nullcontext, suppress
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from adapter.protocol import ProviderError, Put
from adapter.writing.garmin.simulator import FAULTS, SimulatorWriter
from adapter.writing.memory import Memory
from adapter.writing.writer import make_mark, mark_in
from tests.support.adapter import DirectAdapter
from tests.support.gate import MON, NOW, connect, proposal, put, remove, stored
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.starter import init_home
from vita_pipeline.ledger import decisions
from vita_pipeline.provider import process
from vita_pipeline.training.gate import board, deciding, drain, sweep, undoing
from vita_pipeline.training.gate.calendar import planned_sessions

_DAYS = st.integers(0, 2)
_PICK = st.integers(0, 5)
_MISHAPS = ("crash", "timeout", "adapter dies", "withdrawal")


class Crash(BaseException):
    """Nothing of VITA catches it, as nothing catches a kill."""


class Gate(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.patch = tempfile.TemporaryDirectory(), pytest.MonkeyPatch()
        self.home = Home(Path(self.folder.name))
        self.patch.setenv("VITA_NOW", NOW)
        self.patch.setattr(os, "fsync", lambda file: None)
        init_home(self.home, timezone="UTC")
        connect(self.home)
        self.today, self.made = MON, 0
        self.consented = set()  # by the person's own account, not the ledger's
        self.uploads, self.requests, self.history = set(), [], {}
        self.mishap, self.steps_left = None, None
        self.faults = []  # found within the code under test, which might swallow an assertion
        self._watch_every_step()
        self.reader = None

    def teardown(self):
        if self.reader:
            self.reader.close()
        self.patch.undo()
        self.folder.cleanup()

    def _watch_every_step(self):
        adapter = DirectAdapter(self.home)
        self.write = adapter.write
        self.patch.setattr(process, "open_adapter", lambda home: nullcontext(adapter))
        self._around(adapter, "write", "adapter", lambda *request: self.requests.append(request))
        self._around(SimulatorWriter, "ask", "provider", self._check_request)
        self._around(Memory, "save", "memory")
        self._around(decisions, "_insert", "ledger", self._check_entry)
        self._around(drain._Run, "_send", "drain")

    def _around(self, owner, name, place, check=lambda *arguments: None):
        real = getattr(owner, name)

        def step(*arguments, **named):
            if place != "provider" or not arguments[1].startswith("get_"):  # a read has one side
                self._step(place)
            check(*arguments, **named)
            answer = real(*arguments, **named)
            self._step(place)
            return answer

        self.patch.setattr(owner, name, step)

    def _step(self, place):
        fits = {
            "crash": True,
            "timeout": place == "provider",
            "adapter dies": place == "adapter",
            "withdrawal": place in ("drain", "adapter"),
        }
        if not fits.get(self.mishap):
            return
        self.steps_left -= 1
        if self.steps_left >= 0:
            return
        mishap, self.mishap = self.mishap, None
        if mishap == "crash":
            raise Crash
        if mishap != "withdrawal":
            raise ProviderError("unreachable" if mishap == "timeout" else "unavailable", "Silence.")
        for name in sorted(self.consented):
            self._withdraw(name)

    def _rows(self, query):
        if not self.home.ledger_file.exists():
            return []
        self.reader = self.reader or sqlite3.connect(self.home.ledger_file)
        with closing(self.reader.execute(query)) as cursor:
            return cursor.fetchall()

    def _ids(self, *wanted):
        rows = self._rows("SELECT decision, state FROM states")
        return [name for name, state in rows if not wanted or state in wanted]

    def _changes(self, name):
        """Each with the mark of the workout that it concerns."""
        rows = {
            row[0]: row for row in self._rows("SELECT id, content_hash, content FROM decisions")
        }
        for place, change in enumerate(json.loads(rows[name][2])["changes"]):
            owner = change.get("decision", name)
            yield change, make_mark(owner, rows[owner][1], change.get("place", place))

    def _record(self):
        return json.loads(process.simulator_file(self.home).read_text())

    def _check_request(self, writer, method, *arguments):
        """No write without an acceptance, nor before `sent` is committed."""
        if method.startswith("get_"):
            return
        record = self._record()
        if method == "upload_workout":
            workout = arguments[0]
            if mark_in(json.dumps(workout)) in self.uploads:
                self.faults.append("a workout that had arrived was sent again")
        else:
            entries = {str(each["id"]): each["workoutId"] for each in record["calendar"]}
            wanted = str(entries.get(str(arguments[0]), arguments[0]))
            workout = [each for each in record["workouts"] if str(each["workoutId"]) == wanted]
        under_way = self.consented.intersection(self._ids("sent"))
        allowed = {mark for name in under_way for _, mark in self._changes(name)}
        if mark_in(json.dumps(workout)) not in allowed:
            self.faults.append(f"{method} without an acceptance")
        self._count_uploads()

    def _count_uploads(self):
        for workout in self._record()["workouts"]:
            self.uploads.add(mark_in(json.dumps(workout)))

    def _check_entry(self, ledger, table, **values):
        """No `verified` unless the provider's record is as it was accepted."""
        if values.get("state") != "verified":
            return
        record = self._record()
        for change, mark in self._changes(values["decision"]):
            found = [
                (
                    [e["date"] for e in record["calendar"] if e["workoutId"] == each["workoutId"]],
                    each["workoutSegments"][0]["workoutSteps"][0].get("numberOfIterations"),
                )
                for each in record["workouts"]
                if mark in json.dumps(each)
            ]
            if found != ([([change["date"]], 4)] if change["action"] == "put" else []):
                self.faults.append(f"verified, but the provider has {found}")

    def _plan(self):
        return planned_sessions(self.home, MON, self.today + timedelta(days=3))

    def _propose(self, changes, is_accepted, **options):
        for added in board.propose(self.home, [proposal(*changes, **options)]):
            if is_accepted:
                self._accept([added.id])

    def _accept(self, names):
        before = self._rows("SELECT * FROM entries WHERE state = 'accepted'")
        try:
            deciding.accept(self.home, names)
            self.consented |= set(names)
        except VitaError:
            assert self._rows("SELECT * FROM entries WHERE state = 'accepted'") == before

    def _withdraw(self, name):
        with suppress(VitaError):
            deciding.withdraw(self.home, [name])
            self.consented.discard(name)

    @initialize(is_drained=st.booleans())
    def begin(self, is_drained):
        self.propose(0, True)
        if is_drained:
            self.drain_well()

    @rule(day=_DAYS, is_accepted=st.booleans())
    def propose(self, day, is_accepted):
        """Whatever stands on that day is replaced."""
        day, self.made = self.today + timedelta(days=day), self.made + 1
        old = [remove(p.decision, day, p.place) for p in self._plan() if p.date == day]
        self._propose([*old, put(day, f"Workout {self.made}")], is_accepted)

    @rule(pick=_PICK, day=_DAYS, is_accepted=st.booleans())
    def move(self, pick, day, is_accepted):
        day = self.today + timedelta(days=day)
        for old in _one([each for each in self._plan() if each.date >= self.today], pick):
            changes = [
                remove(old.decision, old.date, old.place),
                Put(date=day, workout=old.workout),
            ]
            self._propose(changes, is_accepted, subject=f"move:{old.id}:{day}")

    @rule(pick=_PICK, is_at_once=st.booleans())
    def accept_rival_moves(self, pick, is_at_once):
        for day in (1, 2):
            self.move(pick, day, is_accepted=False)
        rivals = self._ids("proposed")[-2:]
        for names in [rivals] if is_at_once else [[name] for name in rivals]:
            self._accept(names)

    @rule(pick=_PICK, other=st.none() | _PICK)
    def accept(self, pick, other):
        names = _one(self._ids("proposed"), pick)
        self._accept(names if other is None else names + _one(self._ids(), other))

    @rule(pick=_PICK)
    def say_no(self, pick):
        for name in _one(self._ids("proposed", "accepted", "sent"), pick):
            self._withdraw(name)
            with suppress(VitaError):
                deciding.reject(self.home, [name])

    @rule(pick=_PICK, resend=st.booleans())
    def resolve_or_undo(self, pick, resend):
        for name in _one(
            self._ids("sent", "unverified") or self._ids("verified", "resolved"), pick
        ):
            with suppress(VitaError):
                deciding.resolve(self.home, [name], "I looked.")
            with suppress(VitaError):
                self._accept([undoing.undo(self.home, name, resend=resend).id])

    @rule()
    def drain_well(self):
        drain.drain(self.home)
        assert self._ids("sent") == [] or self._ids("unverified")

    @rule(fault=st.sampled_from(FAULTS))
    def drain_with_a_fault(self, fault):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("VITA_SIMULATOR_FAULT", fault)
            drain.drain(self.home)

    @rule(mishap=st.sampled_from(_MISHAPS), step=st.sampled_from(range(40)))
    def drain_with_a_mishap(self, mishap, step):
        self.drain_until(mishap, step if mishap in ("crash", "timeout") else step % 4)

    def drain_until(self, mishap, step):
        self.mishap, self.steps_left = mishap, step
        with suppress(Crash):
            drain.drain(self.home)
        self.mishap = None

    @rule(pick=_PICK)
    def replay_a_token_and_sweep(self, pick):
        before = self._record()
        if not self._ids("sent"):
            for request in _one(self.requests, pick):
                with pytest.raises(ProviderError):
                    self.write(*request)
        drain.read_again(self.home)
        assert self._record() == before

    @rule()
    def sleep(self):
        self.today += timedelta(days=1)
        self.patch.setenv("VITA_NOW", f"{self.today}T08:00:00Z")

    @invariant()
    def nothing_is_written_twice_or_without_consent(self):
        self._count_uploads()
        assert self.faults == []
        record = self._record()
        marks = [mark_in(json.dumps(each)) for each in record["workouts"]]
        assert len(set(marks)) == len(marks)
        assert len({each["workoutId"] for each in record["calendar"]}) == len(record["calendar"])

    @invariant()
    def the_plan_has_each_workout_once_and_only_with_consent(self):
        plan = self._plan()
        assert {each.decision for each in plan} <= self.consented
        names = [each.workout.name for each in plan]
        if not self._ids("withdrawn", "failed", "resolved") and self.today == MON:
            assert len(set(names)) == len(names)

    @invariant()
    def no_workout_is_on_two_coming_days(self):
        held = [name for day, name in stored(self.home) if day and day >= self.today]
        assert len(set(held)) == len(held)

    @invariant()
    def history_only_grows(self):
        for table in ("decisions", "entries", "receipts"):
            rows, old = (
                self._rows(f"SELECT * FROM {table} ORDER BY seq"),
                self.history.get(table, []),
            )
            assert rows[: len(old)] == old
            self.history[table] = rows

    @invariant()
    def the_provider_has_the_plan_unless_the_person_was_told(self):
        if self._ids("sent", "unverified"):
            with pytest.raises(VitaError, match="unproven"):
                sweep.refuse_if_unproven(self.home)
        elif not self._ids("resolved"):
            held = stored(self.home)
            assert len({name for _, name in held}) == len(held)
            if not self._ids("accepted"):
                plan = [(p.date, p.workout.name) for p in self._plan() if p.state == "verified"]
                assert held == sorted(plan, key=str)


def _one(items, pick):
    return [items[-1 - pick % len(items)]] if items else []


TestGate = pytest.mark.slow(Gate.TestCase)
TestGate.settings = settings(max_examples=40, stateful_step_count=20, phases=[Phase.generate])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mishap", "least_steps"), list(zip(_MISHAPS, (20, 12, 2, 4), strict=True))
)
def test_a_move_survives_a_mishap_between_any_two_steps(mishap, least_steps):
    for step in range(1000):
        gate = Gate()
        try:
            gate.begin(is_drained=True)
            gate.move(0, 1, is_accepted=True)
            gate.drain_until(mishap, step)
            is_past_the_end = gate.steps_left >= 0
            gate.the_provider_has_the_plan_unless_the_person_was_told()
            gate.drain_well()
            gate.nothing_is_written_twice_or_without_consent()
            gate.the_provider_has_the_plan_unless_the_person_was_told()
            if mishap == "crash":
                assert gate._ids("verified") == gate._ids()
                assert stored(gate.home) == [(MON + timedelta(days=1), "Workout 1")]
        finally:
            gate.teardown()
        if is_past_the_end:
            break
    assert least_steps <= step < 999
