import re
import shlex
import socket
import subprocess

import pytest

from tests.support.checkup import free_ports, keep_one_view, state_of
from tests.support.gate import NOW
from vita_pipeline.cli import building, correcting
from vita_pipeline.home import zones
from vita_pipeline.imports.importing import import_exports
from vita_pipeline.ingest.survey import survey
from vita_pipeline.runner.report import report_changes


class Doctor:
    """Each visit also proves that the home stays as it is, and that nothing is connected to."""

    def __init__(self, vita, root):
        self.vita, self.root, self.options = vita, root, free_ports()

    def visit(self, *options):
        before, connected = state_of(self.root), []
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(socket.socket, "connect", lambda _, to: connected.append(to))
            outcome = self.vita("doctor", *self.options, *options)
        assert (state_of(self.root), connected) == (before, [])
        assert "error of its own" not in outcome.out
        return outcome

    def findings(self, *options):
        outcome = self.visit("--json", *options)
        findings = outcome.json["findings"]
        has_problem = any(each["state"] == "problem" for each in findings)
        assert (outcome.code, outcome.json["ok"]) == (int(has_problem), not has_problem)
        assert all(each["mend"] for each in findings if each["state"] in ("warning", "problem"))
        return findings

    def finds(self, check, state, words):
        """No other check has a problem with the same fault."""
        findings = self.findings()
        assert {each["check"] for each in findings if each["state"] == "problem"} <= {check}
        own = [each for each in findings if (each["check"], each["state"]) == (check, state)]
        (found,) = (each for each in own if words in each["found"])
        return found

    def is_content_with(self, check):
        return {each["state"] for each in self.findings() if each["check"] == check} == {"ok"}

    def follow(self, finding, place=0, **placeholders):
        """Run a command of its advice as it is written."""
        command = re.findall("`([^`]+)`", finding["mend"])[place]
        program, *words = (placeholders.get(word, word) for word in shlex.split(command))
        if program == "vita":
            self.vita(*words)
        else:
            subprocess.run([program, *words], check=True)
        assert self.is_content_with(finding["check"])


@pytest.fixture
def doctor(vita, tmp_path, monkeypatch):
    monkeypatch.setenv("VITA_NOW", NOW)
    monkeypatch.setattr(zones, "machine_timezone", lambda: "UTC")
    return Doctor(vita, tmp_path)


@pytest.fixture
def update(home, build, monkeypatch):
    """Also for `vita update-trends`, which other tests run through Dagster."""
    keep_one_view(home)

    def run(*_, **__):
        before = survey(home).manifest
        import_exports(home)
        manifest = build().manifest
        return report_changes(home, before, manifest, remaining=0)

    for commands in (building, correcting):
        monkeypatch.setattr(commands, "run_update", run)
    return run
