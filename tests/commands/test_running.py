"""What docs/running.md promises: the files for starting at login, and several homes at once."""

import configparser
import json
import plistlib
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest

from tests.support.cluster import until
from tests.support.pdfs import glucose_report
from tests.support.web import Client, words_of
from vita_pipeline.home import Home
from vita_pipeline.home.starter import init_home
from vita_pipeline.runner.history import instance_folder
from vita_pipeline.runner.launching import vita_command
from vita_pipeline.runner.upkeep import LARGEST_LOG
from vita_pipeline.store import query
from vita_pipeline.web.safety.access import set_password
from vita_pipeline.web.site import Site

MANUAL = (Path(__file__).parents[2] / "docs" / "running.md").read_text("utf-8")


def example(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def test_both_services_run_the_same_command(vita):
    plist, unit = plistlib.loads(example("xml").encode()), configparser.RawConfigParser()
    unit.read_string(example("ini"))
    assert f"LaunchAgents/{plist['Label']}.plist" in MANUAL
    command = unit["Service"]["ExecStart"].replace("%h", "/Users/you").split()
    assert plist["ProgramArguments"] == command
    assert "--dagster-port" in vita(*command[1:], "--help").out


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_takes_the_unit(tmp_path):
    unit = tmp_path / "vita.service"
    unit.write_text(example("ini").replace("%h/vita-app/.venv/bin/vita", sys.executable))
    checked = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (checked.returncode, "vita.service" in checked.stderr) == (0, False), checked.stderr


@pytest.mark.parametrize("option", ["--port", "--dagster-port"])
def test_a_port_that_another_home_has_taken(home, vita, monkeypatch, option):
    monkeypatch.setattr("vita_pipeline.cli.serving._stop_on_signals", lambda: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        with socket.create_server(("127.0.0.1", 0)) as free:
            ports = dict.fromkeys(["--port", "--dagster-port"], free.getsockname()[1])
        ports[option] = taken.getsockname()[1]
        outcome = vita("up", *(word for pair in ports.items() for word in pair))
    assert outcome.code == 1
    assert re.search(rf"Port {ports[option]} .*in use\. Choose another with {option}", outcome.err)


@pytest.mark.slow
def test_one_browser_stays_signed_in_to_two_homes(home, tmp_path):
    init_home(other := Home(tmp_path / "other"), timezone="UTC")
    tabs = []
    for port, each in enumerate((home, other), start=33801):
        set_password(each, "the same long password")
        tabs.append(Client(Site(each, is_open=True), f"http://127.0.0.1:{port}"))
    tabs[1].cookies = tabs[0].cookies.jar  # a browser's cookies know no ports

    def signed_in():
        return [tab.get("/status").status_code == 200 for tab in tabs]

    tabs[0].press("/sign-in", password="the same long password")
    assert signed_in() == [True, False]
    tabs[1].press("/sign-in", password="the same long password")
    assert signed_in() == [True, True]
    tabs[0].press("/sign-out")
    assert signed_in() == [False, True]


@pytest.mark.slow
def test_two_homes_run_at_once(home, tmp_path):
    init_home(other := Home(tmp_path / "other"), timezone="UTC")
    values = {home.root: 91, other.root: 77}
    with ExitStack() as cleanup:
        with ExitStack() as probes:
            free = [probes.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(4)]
            ports = [str(each.getsockname()[1]) for each in free]
        started = []
        for each in (home, other):
            (each.sources / "medical" / "a.pdf").write_bytes(glucose_report(values[each.root]))
            options = "--port", ports.pop(), "--dagster-port", ports.pop()
            up = subprocess.Popen(
                vita_command(each, "--json", "up", *options), stdout=subprocess.PIPE
            )
            cleanup.enter_context(up)
            cleanup.callback(up.terminate)
            started.append((each, up))
        for each, up in started:
            url = json.loads(up.stdout.readline())["url"]
            until((each.trends / "metabolic.md").exists, seconds=600)
            assert query(each, "SELECT value FROM results") == [{"value": values[each.root]}]
            page = httpx2.get(f"{url}/trends", trust_env=False, timeout=120)
            assert f"{values[each.root]} mg/dL" in words_of(page)
        log = instance_folder(home) / "daemon.log"
        log.write_bytes(b"." * 2 * LARGEST_LOG)
        until(lambda: log.with_name("daemon.log.1").exists() and log.stat().st_size < LARGEST_LOG)
