"""Real processes: the commands, the adapter that they start, and the drain of `vita up`."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta
from types import SimpleNamespace

import pytest

from tests.support.gate import MON, TUE, connect, proposal, propose, put, remove, states, stored
from vita_pipeline.home import VitaError
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.provider.process import simulator_file
from vita_pipeline.provider.switch import disable_writes, enable_writes
from vita_pipeline.runner import drainer
from vita_pipeline.training.gate import board, deciding
from vita_pipeline.training.gate.drain import drain
from vita_pipeline.training.gate.sweep import refuse_if_unproven

_RACER = """
import json, sys
from vita_pipeline.home import VitaError, find_home
from vita_pipeline.ledger.connection import open_ledger
from vita_pipeline.training.gate import deciding, drain

print(flush=True)
home, won = find_home(), []
input()
with open_ledger(find_home(home.root / "new")):
    pass
for name in sys.argv[2:]:
    try:
        if sys.argv[1] == "drain":
            drain.drain(home)
        else:
            won += [d.decision.id for d in getattr(deciding, sys.argv[1])(home, [name]) if d.is_new]
    except VitaError as error:
        assert "cannot be" in str(error), error
print(json.dumps(won))
"""


# A real `vita drain`, which gets SIGKILL at one moment of its write.
_KILLED = """
import os, signal, sys, threading, time
from vita_pipeline.cli import main
from vita_pipeline.home import find_home
from vita_pipeline.provider.client import Adapter
from vita_pipeline.provider.process import simulator_file

moment, write, record = sys.argv.pop(), Adapter.write, simulator_file(find_home())


def dying_write(*request):
    before = record.read_bytes()
    if moment == "during":
        threading.Thread(target=write, args=request).start()
        deadline = time.monotonic() + 60
        while record.read_bytes() == before and time.monotonic() < deadline:
            pass
    elif moment == "after":
        write(*request)
    os.kill(os.getpid(), signal.SIGKILL)


Adapter.write = dying_write
main()
"""


def _race(home, actions, names):
    """They begin at one moment, by making one new ledger. Gives what each was told that it did."""
    (home.root / "new" / "memory" / "_meta").mkdir(parents=True, exist_ok=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    racers = [subprocess.Popen([sys.executable, "-c", _RACER, a, *names], **pipes) for a in actions]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        print("go", file=racer.stdin, flush=True)
    answers = [racer.communicate(timeout=120)[0] for racer in racers]
    assert [racer.returncode for racer in racers] == [0] * len(racers)
    return [json.loads(answer) for answer in answers]


def _days(home, count):
    made = board.propose(home, [proposal(put(MON + timedelta(days=n))) for n in range(count)])
    return {each.id: each.proposal.date for each in made}


@pytest.mark.slow
def test_of_racing_answers_exactly_one_counts(home):
    days = _days(home, 20)
    yes, again, no = _race(home, ["accept", "accept", "reject"], days)
    assert sorted(yes + again + no) == sorted(days)
    assert states(home) == dict.fromkeys(yes + again, "accepted") | dict.fromkeys(no, "rejected")


@pytest.mark.slow
def test_racing_drains_write_once_and_nothing_that_was_withdrawn(home):
    connect(home)
    days = _days(home, 12)
    deciding.accept(home, list(days))
    *_, withdrawn = _race(home, ["drain", "drain", "withdraw"], list(days)[::2])
    written = [name for name in days if name not in withdrawn]
    assert stored(home) == sorted(((days[name], "Legs") for name in written), key=str)
    assert {d.id: [entry.state for entry in d.history[2:]] for d in load_decisions(home)} == {
        name: ["sent", "verified"] if name in written else ["withdrawn"] for name in days
    }


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="There is no SIGKILL.")
@pytest.mark.parametrize("moment", ["before", "during", "after"])
def test_a_move_whose_drain_was_killed_is_finished_with_one_copy(home, simulator, moment):
    deciding.accept(home, [first := propose(home, put(MON))])
    drain(home)
    deciding.accept(home, [move := propose(home, remove(first, MON), put(TUE))])
    killed = subprocess.run([sys.executable, "-c", _KILLED, "drain", moment], timeout=120)
    assert (killed.returncode, states(home)[move]) == (-signal.SIGKILL, "sent")
    assert ((MON, "Legs") in stored(home)) == (moment == "before")
    with pytest.raises(VitaError, match=move):
        refuse_if_unproven(home)
    drain(home)
    assert (states(home)[move], stored(home)) == ("verified", [(TUE, "Legs")])
    record = json.loads(simulator_file(home).read_text())
    assert record["last_id"] == 4  # two workouts and their calendar entries, each made once


def test_a_write_under_way_is_not_taken_for_that_of_a_dead_drain(home, simulator, monkeypatch):
    deciding.accept(home, [name := propose(home, put(MON))])
    write, others = simulator.write, []

    def slow_write(*request):
        if not others:
            others.append(pool.submit(deciding.resolve, home, [name], "It hangs."))
            others.append(pool.submit(drain, home))
            wait(others, timeout=0.5)
        return write(*request)

    monkeypatch.setattr(simulator, "write", slow_write)
    with ThreadPoolExecutor() as pool:
        drain(home)
    assert "it is verified" in str(others[0].exception())
    assert others[1].result() == []


@pytest.mark.slow
def test_the_drainer_carries_out_an_acceptance_in_a_process_of_its_own(home, capfd):
    connect(home)
    deciding.accept(home, [name := propose(home, put(MON))])
    with drainer.Drainer(home) as tended:
        assert tended.tend() is None
        assert tended._process.wait(120) == 0
    assert (states(home), stored(home)) == ({name: "verified"}, [(MON, "Legs")])
    out, err = capfd.readouterr()
    assert out == ""
    assert "stored on the simulator" in err


@pytest.fixture
def tend(home, simulator, monkeypatch):
    """Lets minutes pass, and gives the minute of each drain. It drains here and now."""
    clock, tended = SimpleNamespace(minute=0), drainer.Drainer(home)
    monkeypatch.setattr(drainer, "time", SimpleNamespace(monotonic=lambda: clock.minute * 60))

    def run(minutes):
        starts = []
        monkeypatch.setattr(tended, "_start", lambda: drain(home) and starts.append(clock.minute))
        for _ in range(minutes):
            assert tended.tend() is None
            clock.minute += 1
        return starts

    return run


@pytest.mark.slow
def test_the_drainer_backs_off_but_takes_a_new_acceptance_at_once(home, tend):
    name = propose(home, put(MON))
    assert tend(2) == []
    (home.meta / "simulator.json").write_text("damaged")
    deciding.accept(home, [name])
    assert tend(190) == [2, 3, 5, 9, 17, 33, 65, 125, 185]
    connect(home)
    deciding.accept(home, [propose(home, put(TUE))])
    assert tend(70) == [192]
    assert len(stored(home)) == 2


def test_the_drainer_waits_for_writes_to_be_on_and_gives_up_reading_back(home, tend, monkeypatch):
    monkeypatch.setenv("VITA_SIMULATOR_FAULT", "drop-sets")
    deciding.accept(home, [propose(home, put(MON))])
    disable_writes(home, "simulator")
    assert tend(10) == [0]
    enable_writes(home, "simulator")
    assert tend(150) == [10, 11, 13, 17, 25, 41]


def test_the_drainer_tells_of_a_damaged_ledger_once(home, monkeypatch):
    monkeypatch.setattr(drainer, "_SECONDS_BETWEEN_LOOKS", 0)
    home.ledger_file.write_text("Not a database, and long enough to be read as one. " * 9)
    tended = drainer.Drainer(home)
    assert "is damaged" in tended.tend()
    assert tended.tend() is None
