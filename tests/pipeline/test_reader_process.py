import os
import signal
import subprocess
import sys
import time

import pytest

from tests.support.cluster import until
from vita_pipeline.home.cores import usable_cores
from vita_pipeline.ingest import reader_process
from vita_pipeline.ingest.reader_process import ReaderProcess, Request


def reader(before):
    """Speaks as the real one does, without the second that it takes to start."""
    script = f"""
import os, sys, time
from pathlib import Path
print("ready", flush=True)
for line in sys.stdin:
    {before}
    print('{{"source_file": "a.pdf", "extracted_at": "2025-01-01T00:00:00Z"}}', flush=True)
"""
    return [sys.executable, "-c", script]


@pytest.mark.parametrize(("kills", "failure"), [(1, None), (2, "killed twice")])
def test_a_reader_that_is_killed_gets_a_second_try(tmp_path, monkeypatch, kills, failure):
    monkeypatch.chdir(tmp_path)
    dying = (
        f"Path(str(os.getpid())).touch(); len(os.listdir()) > {kills} or os.kill(os.getpid(), 9)"
    )
    monkeypatch.setattr(reader_process, "_COMMAND", reader(dying))
    process = ReaderProcess(None)
    extraction = process.read(Request("a.pdf", None, None), 60)
    process.close()
    assert len(list(tmp_path.iterdir())) == 2
    assert failure in extraction.failure if failure else not extraction.failure


@pytest.mark.slow
def test_time_spent_frozen_is_not_held_against_a_report(tmp_path):
    waiting = 'Path("begun").touch()\n    while not Path("woken").exists(): time.sleep(0.05)'
    script = f"""
from vita_pipeline.ingest import reader_process as r
r._COMMAND = {reader(waiting)!r}
print(r.ReaderProcess(None).read(r.Request("a.pdf", None, None), 4).failure)
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE, process_group=0
    ) as tree:
        until((tmp_path / "begun").exists)
        os.killpg(tree.pid, signal.SIGSTOP)
        time.sleep(5)
        os.killpg(tree.pid, signal.SIGCONT)
        time.sleep(0.5)
        (tmp_path / "woken").touch()
        assert tree.stdout.read() == b"None\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines a process to cores")
def test_only_the_cores_that_the_process_may_use_count():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert usable_cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)
