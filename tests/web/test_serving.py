import io
import json
import os
import signal
import socket
import subprocess
import sys

import httpx2
import pytest

from vita_pipeline.web.safety import access


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.mark.parametrize("command", ["serve", "up"])
@pytest.mark.parametrize("option", ["--host=0.0.0.0", "--name=vita.example"])
def test_another_address_is_refused_without_a_password(home, vita, command, option):
    outcome = vita(command, option)
    assert outcome.code == 1 and "`vita password`" in outcome.err


@pytest.mark.slow
def test_a_password_comes_from_standard_input(home, vita, monkeypatch):
    for typed, code in ((b"short\n", 1), (b"\xef\xbb\xbflong enough now\r\n", 0)):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
        assert vita("password").code == code
    assert access.sign_in(home, "long enough now")


@pytest.mark.slow
@pytest.mark.parametrize("command", ["serve", "up"])
def test_a_port_in_use_is_named(home, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        ended = subprocess.run(
            [sys.executable, "-m", "vita_pipeline", command, "--port", port],
            capture_output=True,
            text=True,
        )
    assert ended.returncode == 1
    assert f"Port {port}" in ended.stderr and "--port" in ended.stderr


def serving(*options, **environment):
    command = [sys.executable, "-m", "vita_pipeline", "serve", "--port", str(free_port())]
    return subprocess.Popen(
        [*command, "--json", *options], stdout=subprocess.PIPE, env={**os.environ, **environment}
    )


def announced(server):
    lines = iter(server.stdout.readline, b"")
    said = b""
    while not said.rstrip().endswith(b"}"):
        said += next(lines)
    return json.loads(said)


@pytest.mark.slow
def test_serve_makes_a_missing_home_which_explains_itself(tmp_path):
    with serving() as server:
        try:
            page = httpx2.get(announced(server)["url"], trust_env=False, timeout=60)
        finally:
            server.send_signal(signal.SIGINT)
    assert "Add reports and exports" in page.text
    assert server.returncode == 0 and (tmp_path / "home" / "vita.toml").exists()


@pytest.mark.slow
def test_a_guest_is_served_an_invented_person_who_is_then_removed(home, tmp_path):
    (tmp_path / "scratch").mkdir()
    with serving("--guest", TMPDIR=str(tmp_path / "scratch"), VITA_MODEL__ENABLED="true") as server:
        try:
            told = announced(server)
            page = httpx2.get(told["url"], trust_env=False, timeout=60)
        finally:
            server.send_signal(signal.SIGTERM)
    assert told["home"] != str(home.root)
    assert "You are a guest" in page.text
    assert "Written by the rules, and checked against your record.</p>" in page.text
    assert not list((tmp_path / "scratch").glob("vita-guest-*"))
