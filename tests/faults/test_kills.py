"""`kill -9`. `VITA_TEST_KILLS=200` gives the longer run, and `VITA_TEST_SEED` other moments."""

import os
import random
import signal

import pytest

from tests.faults import homes
from tests.faults.running import choose_step, has_ended, wait_for
from vita_pipeline.home.files import write_atomically

pytestmark = pytest.mark.slow
_JOBS = ("ingest", "brief", "drain", "rebuild", "brief", "drain")


@pytest.fixture
def kill(launcher, rehearse, tmp_path):
    def trial(name, **fault):
        job, ready, _, unkilled = rehearse(name)
        home = homes.copy_home(ready, tmp_path)
        killed = launcher.start(home, job.command, **fault).wait()
        launcher.succeed(home, job.afterwards)  # at once, while any orphan still works
        wait_for(lambda: not killed.struck or all(map(has_ended, killed.struck["children"])))
        for partial in list(home.root.rglob(".[0-9]*-partial")):
            # The next run may have had nothing to write there. They must not pile up.
            write_atomically(later := partial.with_name("later"), "")
            later.unlink()
        differences = homes.differences(homes.state(home), unkilled)
        assert not differences, f"{fault} {killed.struck['steps'][-3:]} {differences}"
        return killed

    return trial


@pytest.mark.parametrize("number", range(int(os.environ.get("VITA_TEST_KILLS", 4))))
def test_a_kill_at_a_random_moment(kill, rehearse, number, record_property):
    chance = random.Random(f"{os.environ.get('VITA_TEST_SEED')} {number}")
    name = _JOBS[number % len(_JOBS)]
    steps, kind = rehearse(name).steps, chance.choice(["kill", "kill-parent"])
    delay = chance.choice([0, chance.uniform(0, 0.05)])  # into DuckDB, a worker or the adapter
    killed = kill(name, kind=kind, at=choose_step(steps, chance), delay=delay)
    # One that is delayed past the last step may find the work done.
    assert delay or killed.status == -signal.SIGKILL
    is_midway = killed.status == -signal.SIGKILL and len(killed.struck["steps"]) < len(steps)
    record_property("landed", f"{name} {'midway' if is_midway else 'late'}")


@pytest.mark.parametrize(
    ("name", "step"),
    [
        ("ingest", "rename memory/sources/performance/"),  # read, but not yet in its folder
        ("brief", "rename memory/_meta/training-log.json"),  # the log is ahead of its index
        ("brief", "rename .git/index"),  # git's lock is left
        ("brief", "rename ../home-briefs/"),  # logged as `sending`, and not there
    ],
)
def test_a_kill_at_an_awkward_moment(kill, name, step):
    assert kill(name, kind="kill", of=step, at=0).status == -signal.SIGKILL
