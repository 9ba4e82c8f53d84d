"""With default settings nothing goes beyond loopback, though there is a key in the environment."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec

import pytest
import typer

from tests.ocr.scans import scanned
from tests.privacy import tour
from tests.privacy.searching import open_to_others
from tests.support.exports import dexcom
from tests.support.pdfs import lab_report, row
from vita_pipeline.cli.app import app

VITA = [sys.executable, "-m", "vita_pipeline"]
OUTSIDE = "192.0.2.1"  # set aside for examples


@pytest.fixture(autouse=True)
def _a_key_and_no_consent(_own_environment, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-test-invented")


def commands(group, words=()):
    for name, command in getattr(group, "commands", {}).items():
        if getattr(command, "invoke_without_command", True):
            yield (*words, name)
        yield from commands(command, (*words, name))


def test_the_tour_leaves_out_no_command():
    known = set(commands(typer.main.get_command(app)))
    lines = [tuple(words) for words, *_ in tour.steps(tour.IN_A_NEW_HOME + tour.IN_THE_DEMO[1:])]
    toured = {line[:2] if line[:2] in known else line[:1] for line in lines}
    assert known == toured | {(name,) for name in tour.SERVERS}


def test_the_guard_refuses_in_a_childs_child(guard):
    """The events are only raised: nothing is looked up or sent."""
    events = [
        ("socket.connect", None, (OUTSIDE, 443)),
        ("socket.sendto", None, (OUTSIDE, 53)),
        ("socket.bind", None, ("0.0.0.0", 80)),
        ("socket.bind", None, ("", 80)),
        ("socket.getaddrinfo", "example.invalid", 443, 0, 0, 0),
        ("socket.gethostbyaddr", OUTSIDE),
        ("socket.connect", None, ("127.0.0.1", 80)),
    ]
    inner = f"import sys\nfor e in {events}:\n try: sys.audit(*e)\n except OSError: print('no')"
    outer = "import subprocess, sys\n"
    outer += "for flag in '-P', '-I': subprocess.run([sys.executable, flag, *sys.argv[1:]])"
    ran = subprocess.run([sys.executable, "-c", outer, "-c", inner], capture_output=True)
    assert ran.stdout.split() == [b"no"] * 6
    assert [event for event, _ in guard.refused] == [each[0] for each in events[:-1]]
    assert [words[1] for words in guard.unguarded] == ["-I"]


@contextmanager
def shell(folder):
    command, pipe = [sys.executable, "-m", "tests.privacy.shell"], subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True) as process:

        def run(words, typed=""):
            words = words if "--home" in words else [*words, "--home", run.home]
            process.stdin.write(json.dumps([words, typed, words[0] in tour.WITH_SHORTCUTS]) + "\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        yield run


def looked_up(run, word):
    if not (command := tour.LOOK_UPS.get(state := word.strip("{}"))):
        return word
    items = json.loads(run([command, "--json"])[1])
    return next((each["id"] for each in items if each.get("state", state) == state), word)


@pytest.mark.slow
def test_no_command_leaves_loopback_or_a_file_that_others_can_read(
    guard, tmp_path, monkeypatch, umask
):
    monkeypatch.setenv("VITA_NOW", "2026-07-20T08:00:00Z")
    monkeypatch.setenv("VITA_VAULT_PASSPHRASE", "invented passphrase")
    monkeypatch.setenv("VITA_PIPELINE__WORKERS", "1")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    rows = [row("Glucose", "92", "mg/dL", "70-99"), row("Quillase", "30", "ng/mL", "20-300")]
    rows += [row(name, "99999", "mg/dL", "1-9") for name in ("Calcium", "Magnesium", "Creatinine")]
    (tmp_path / "labs.pdf").write_bytes(lab_report(*rows))
    (tmp_path / "undated.pdf").write_bytes(lab_report(rows[0], collected=""))
    (tmp_path / "glucose.csv").write_text(dexcom("2026-07-19"))
    (tmp_path / "scan.pdf").write_bytes(scanned())
    given, wrong = set(tmp_path.iterdir()), []
    scan = "add scan.pdf" if find_spec("rapidocr") else ""
    umask(0)
    with shell(tmp_path) as run:
        for run.home, script in (("home", tour.IN_A_NEW_HOME + scan), ("demo", tour.IN_THE_DEMO)):
            for words, typed, expected in tour.steps(script):
                code, _, said = run([looked_up(run, word) for word in words], typed)
                if code != expected or "error of its own" in said:
                    wrong.append(f"{words}: {said}")
    assert (guard.refused, guard.unguarded) == ([], [])
    assert not wrong, "\n".join(wrong)
    assert " -m adapter " in guard.command_lines
    assert guard.events("socket.connect")
    made = set(tmp_path.iterdir()) - given
    assert {"restored", "home-backups", "briefs", "shared"} < {path.name for path in made}
    inside = (path for top in made for path in (top, *top.rglob("*")))
    assert [path for path in inside if open_to_others(path)] == []


@pytest.mark.slow
def test_the_mcp_server_stays_on_its_pipes(home, guard):
    import anyio
    import mcp

    async def ask():
        server = mcp.StdioServerParameters(
            command=VITA[0], args=[*VITA[1:], "mcp"], env=dict(os.environ)
        )
        async with mcp.Client(server) as client:
            return await client.call_tool("read", {"name": "sleep", "arguments": {}})

    assert "Freshness" in anyio.run(ask).content[0].text
    assert "vita_pipeline mcp" in guard.command_lines
    assert (guard.refused, guard.unguarded) == ([], [])
