"""The disk fills just before a write. `VITA_TEST_THOROUGH=1` tries each of VITA's writes in turn.

Where no small disk can be mounted, a limit on the size of files stands in for it.
"""

import errno
import os
import random
import resource
import shutil
import subprocess
from contextlib import contextmanager, suppress

import pytest

from tests.faults import homes
from tests.faults.running import IS_THOROUGH, choose_step
from tests.support.exports import dexcom
from vita_pipeline.home import VitaError
from vita_pipeline.home.errors import DISK_FULL, explain
from vita_pipeline.home.files import append_to_log
from vita_pipeline.imports import cache
from vita_pipeline.imports.importing import import_exports
from vita_pipeline.journal.training_log.lines import append_lines


@pytest.fixture
def disk(tmp_path):
    """A folder, and the fault that leaves no room in it."""
    folder = tmp_path / "disk"
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=48m", "vita-test", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        yield folder, {"kind": "limit", "bytes": 0}
        return
    try:
        yield folder, {"kind": "fill", "filler": folder / "filler"}
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def _writes(steps):
    """Each place at which VITA begins to write something, and every 40th of Dagster's."""
    places = [n for n, step in enumerate(steps) if step.startswith(("open", "BEGIN", "start"))]
    own = [n for n in places if "/dagster/" not in steps[n]]
    return sorted({*own, *[n for n, step in enumerate(steps) if "/dagster/" in step][::40]})


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["ingest", "update", "correct", "checkin", "accept", "brief", "drain", "backup"]
)
def test_a_command_says_so_and_the_next_heals(launcher, rehearse, disk, name):
    (job, ready, steps, undisturbed), (folder, fault) = rehearse(name), disk
    wrong = {}
    in_git = [n for n, step in enumerate(steps) if step.startswith("open .git/objects")]
    some = in_git[:1] or [choose_step(steps, random.Random(name))]
    for place in _writes(steps) if IS_THOROUGH else some:
        home = homes.copy_home(ready, folder / "trial")
        before = homes.files(home)
        (outcome,) = launcher.start(home, job.command, at=place, **fault).wait().outcomes
        (folder / "filler").unlink(missing_ok=True)
        # Each of the person's own files is as it was, or as it is meant to become.
        own = {key: text for key, text in homes.files(home).items() if homes.is_truth(key)}
        found = [key for key in own if own[key] not in (before.get(key, ""), undisturbed.get(key))]
        says_so = any(words in outcome.said for words in (DISK_FULL, os.strerror(errno.ENOSPC)))
        if outcome.code and fault["kind"] == "fill" and not (outcome.code == 1 and says_so):
            found.append(outcome)
        is_stored = name in ("correct", "checkin") and own != {k: before.get(k) for k in own}
        is_done = not outcome.code and name == "backup"
        launcher.succeed(home, homes.UPDATE if is_stored or is_done else job.afterwards)
        if name == "brief":  # a delivery that failed is due again after a minute
            launcher.succeed(home, job.afterwards, environment={"VITA_NOW": "2026-05-18T08:02Z"})
        if found := found or homes.differences(homes.state(home), undisturbed):
            wrong[f"{place}: {steps[place]}"] = found
        shutil.rmtree(folder / "trial")
    assert not wrong, "\n".join(map(str, wrong.items()))


@contextmanager
def _room_for(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    "append",
    [
        lambda home: append_to_log(home.training_log, b"Hold: Squat at 100 kg"),
        lambda home: append_lines(home, ["Hold: Squat at 100 kg"]),
    ],
)
def test_no_half_line_stays_in_a_log(home, append):
    home.training_log.write_text("Before\n")
    with pytest.raises((OSError, VitaError)), _room_for(len("Before\nHold: Squat at 10")):
        append(home)
    assert home.training_log.read_text() == "Before\n"


def test_an_export_whose_rows_do_not_fit_is_no_bad_file(home):
    home.data.mkdir(exist_ok=True)
    (home.data / "sensor.csv").write_text(dexcom("2026-05-17", readings=200))
    with suppress(VitaError), _room_for(1000):  # which the list of exports fits in
        import_exports(home)
    assert not cache.cached_names(home)
    (listed,) = import_exports(home).imports.values()
    assert (listed.error, listed.rows["glucose"]) == (None, 200)


def test_a_full_disk_is_named_through_the_errors_that_it_led_to():
    error = RuntimeError("The step failed")
    error.__cause__ = RuntimeError("Its wrapper")
    error.__cause__.__cause__ = error
    assert "error of its own" in explain(error)
    error.__cause__ = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert explain(error) == DISK_FULL
