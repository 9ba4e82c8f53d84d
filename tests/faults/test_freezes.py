"""A process tree is stopped with SIGSTOP and woken, as when a laptop's lid is closed."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.commands.test_processes import free_port, has_text
from tests.faults import homes
from tests.faults.running import has_ended, wait_for
from tests.support.gate import states, stored
from tests.support.pdfs import glucose_report
from vita_pipeline.ingest.manifest import load_manifest

pytestmark = pytest.mark.slow
_LIMIT_SECONDS = 8  # ample for a page on a busy machine
_FREEZE_SECONDS = float(os.environ.get("VITA_TEST_FREEZE_SECONDS", 10))


def test_a_report_that_was_being_read_has_not_taken_too_long(launcher, used):
    for value in range(70, 76):
        (used.sources / "medical" / f"{value}.pdf").write_bytes(glucose_report(value))
    limit = {"VITA_PIPELINE__DOCUMENT_SECONDS": str(_LIMIT_SECONDS)}
    update = launcher.start(used, homes.UPDATE, environment=limit, kind="freeze", of="ask", at=1)
    assert update.wait().status == "frozen"
    time.sleep(_LIMIT_SECONDS + 1)
    assert [each.said for each in update.wake().outcomes if each.code] == []
    manifest = load_manifest(used)
    assert (len(manifest.entries), manifest.failures) == (8, {})


@pytest.mark.parametrize(
    ("woken_at", "ends"),
    [
        ("2026-05-18T09:00:00Z", ["verified", "verified"]),
        ("2026-05-19T09:00:00Z", ["failed", "verified"]),
    ],
)
def test_a_drain_whose_token_ran_out_writes_what_still_has_its_day(
    launcher, rehearse, tmp_path, woken_at, ends
):
    job, ready, *_ = rehearse("drain")
    home = homes.copy_home(ready, tmp_path)
    waking = {"clock_lag": 3600, "on_waking": {"VITA_NOW": woken_at}}
    drain = launcher.start(home, job.command, kind="freeze", of="send POST", at=0, **waking)
    assert drain.wait().status == "frozen"
    (outcome,) = drain.wake().outcomes
    assert (list(states(home).values()), outcome.code) == (ends, int("failed" in ends))
    assert len(stored(home)) == ends.count("verified")


def _tree(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [pid, *(p for each in lists for n in each.read_text().split() for p in _tree(int(n)))]


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="No list of children.")
def test_up_goes_on(home, drop, tmp_path):
    """`VITA_TEST_FREEZE_SECONDS` gives a longer sleep."""
    ports, log = ["--port", str(free_port()), "--dagster-port", str(free_port())], tmp_path / "log"
    command = [sys.executable, "-m", "vita_pipeline", "up", *ports]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as up:
        try:
            wait_for(lambda: has_text(log, "Watching") or up.poll() is not None)
            tree = _tree(up.pid)
            assert len(tree) > 3, log.read_text()
            try:
                for pid in tree:
                    os.kill(pid, signal.SIGSTOP)
                drop("a.pdf", glucose_report())
                time.sleep(_FREEZE_SECONDS)
            finally:
                for pid in tree:
                    os.kill(pid, signal.SIGCONT)
            wait_for(lambda: has_text(home.trends / "metabolic.md", "| 92 |") or up.poll(), 600)
        finally:
            up.send_signal(signal.SIGINT)
    assert up.returncode == 0, log.read_text()
    wait_for(lambda: all(map(has_ended, tree)))
