"""The command as a real process: supervised, killed, and run twice at once."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request

import pytest

from tests.support.pdfs import glucose_report
from vita_pipeline.lineage.pending import pending_work
from vita_pipeline.store import query

pytestmark = pytest.mark.slow

VITA = [sys.executable, "-m", "vita_pipeline"]


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def has_text(path, text):
    return path.exists() and text in path.read_text()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_up_takes_in_a_dropped_report_and_leaves_nothing_running(home, drop, tmp_path, ending):
    port, web_port, log = free_port(), free_port(), tmp_path / "up.log"
    command = [*VITA, "up", "--port", str(web_port), "--dagster-port", str(port)]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as up:
        try:
            wait_for(lambda: has_text(log, "Watching") or up.poll() is not None)
            assert up.poll() is None, log.read_text()
            if ending == signal.SIGINT:
                drop("a.pdf", glucose_report())
                drop("b.pdf", b"<html>")
                wait_for(lambda: has_text(home.trends / "metabolic.md", "| 92 |"))
                wait_for(lambda: has_text(log, "medical/b.pdf: it is a web page"))
                body = json.dumps({"query": "{assetNodes {assetKey {path}}}"}).encode()
                request = urllib.request.Request(
                    f"http://127.0.0.1:{port}/graphql", body, {"Content-Type": "application/json"}
                )
                direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                assert b"metabolic_trends" in direct.open(request).read()
                assert b"Glucose" in direct.open(f"http://127.0.0.1:{web_port}/trends").read()
                second = subprocess.run(command, capture_output=True, text=True)
                assert (second.returncode, "already running" in second.stderr) == (1, True)
        finally:
            up.send_signal(ending)
    assert up.returncode == (0 if ending == signal.SIGINT else -signal.SIGKILL)
    workspace = json.loads((home.cache / "dagster" / "workspace.yaml").read_text())
    code_port = workspace["load_from"][0]["grpc_server"]["port"]
    wait_for(lambda: not any(map(is_listening, (port, web_port, code_port))))


@pytest.mark.parametrize(
    "moment", [".vita/dagster/history", "memory/extracted/medical/*.json", ".vita/store/gen-*"]
)
def test_a_killed_update_is_completed_by_the_next(home, drop, vita, moment):
    values = list(range(70, 100))
    for value in values:
        drop(f"{value}.pdf", glucose_report(value))
    with subprocess.Popen([*VITA, "update-trends"], stdout=subprocess.DEVNULL) as update:
        wait_for(lambda: any(home.root.glob(moment)))
        os.kill(update.pid, signal.SIGKILL)
    assert vita("update-trends").code == 0
    assert [row["value"] for row in query(home, "FROM results ORDER BY value")] == values
    assert len(list((home.extracted / "medical").iterdir())) == len(values)
    assert pending_work(home).assets == []


def test_two_updates_at_once(home, drop):
    drop("a.pdf", glucose_report())
    updates = [subprocess.Popen([*VITA, "update-trends"], stdout=subprocess.DEVNULL) for _ in "ab"]
    assert [update.wait() for update in updates] == [0, 0]
    assert len(query(home, "FROM results")) == 1
