"""`vita up` with all its processes: where they listen and connect, and what they log."""

import ipaddress
import json
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest

from assets.masking import errors_file
from tests.commands.test_processes import free_port, has_text, wait_for
from tests.privacy.planted import FAULT, HEALTH, fill
from tests.privacy.searching import contents, found_in, open_to_others
from vita_pipeline.provider.process import endpoint_file
from vita_pipeline.runner.history import instance_folder

KEY = "sk-test-invented-for-up"
# In the code server, a sensor trips over a file. In a run, writing a trend file fails.
FAULTS = f"""
def _fail(event, arguments):
    if event == "open" and "grpc" in sys.orig_argv and str(arguments[0]).endswith("trap.pdf"):
        raise ZeroDivisionError({FAULT!r})
    if event == "os.rename" and str(arguments[1]).endswith("hormones.md"):
        raise OverflowError({FAULT!r})

sys.addaudithook(_fail)
"""


def addresses(pids):
    """Both ends of each of their sockets, as Linux has them: gRPC passes by Python's hooks."""
    held = set()
    for link in (link for pid in pids for link in Path("/proc").glob(f"{pid}/fd/*")):
        with suppress(OSError):
            held.add(str(link.readlink()))
    tables = (Path("/proc/net", name) for name in ("tcp", "tcp6", "udp", "udp6"))
    rows = [line.split() for t in tables if t.exists() for line in t.read_text().splitlines()[1:]]
    ends = [end for row in rows if f"socket:[{row[9]}]" in held for end in row[1:3]]
    for host, port in (end.split(":") for end in ends if not end.endswith(":0000")):
        words = [
            int(host[n : n + 8], 16).to_bytes(4, sys.byteorder) for n in range(0, len(host), 8)
        ]
        address = ipaddress.ip_address(b"".join(words))
        yield getattr(address, "ipv4_mapped", None) or address, int(port, 16)


@pytest.mark.slow
def test_up_stays_on_loopback_and_logs_nothing_personal(home, guard, drop, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("VITA_NIGHTLY__ENABLED", "false")
    monkeypatch.setenv("VITA_NOW", "2026-07-20T05:00:00Z")
    guard.extend(FAULTS)
    fill(home)
    port, ui_port, log = free_port(), free_port(), tmp_path / "up.log"
    command = [sys.executable, "-m", "vita_pipeline", "up"]
    command += ["--port", str(port), "--dagster-port", str(ui_port)]
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output, umask=0) as up,
        httpx2.Client(trust_env=False, timeout=120) as http,
    ):
        try:
            wait_for(lambda: has_text(log, "Watching") or up.poll() is not None, 900)
            assert up.poll() is None, log.read_text()
            wait_for(lambda: has_text(errors_file(home), "OverflowError"), 900)
            drop("trap.pdf", b"<html>")
            wait_for(lambda: has_text(errors_file(home), "ZeroDivisionError"), 900)
            assert "Ferritin" in http.get(f"http://127.0.0.1:{port}/trends").text
            assert http.get(f"http://127.0.0.1:{port}/search?q=Quillfeather").is_success
            assert http.get(f"http://127.0.0.1:{ui_port}/").is_success
            token = json.loads(endpoint_file(home).read_text())["token"]
            seen = set(addresses({each["pid"] for each in guard.events("start")}))
        finally:
            up.send_signal(signal.SIGINT)
    assert (guard.refused, guard.unguarded) == ([], [])
    for service in ("api grpc", "dagster-daemon", "dagster-webserver", "serve", "-m adapter"):
        assert service in guard.command_lines
    if sys.platform == "linux":
        assert {port, ui_port} < {number for _, number in seen}
        assert [each for each in seen if not each[0].is_loopback] == []
    places = contents(instance_folder(home)) | {"errors": errors_file(home).read_bytes()}
    places["command lines"] = guard.command_lines.encode()
    assert {"code-server.log", "daemon.log", "web-app.log", "adapter.log"} < places.keys()
    assert b"masked" in places["daemon.log"]
    assert found_in(places, [*HEALTH, KEY, token]) == []
    assert open_to_others(home.cache) == []
