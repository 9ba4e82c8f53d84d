import json
import os
import shutil
from pathlib import Path

import pytest


class Guard:
    """What the processes that a test starts, and their children, have done."""

    def __init__(self, folder):
        self._log = folder / "events.jsonl"

    def extend(self, source):
        with self._log.with_name("sitecustomize.py").open("a") as file:
            file.write(source)

    def events(self, *kinds):
        lines = self._log.read_text().splitlines() if self._log.exists() else []
        return [each for each in map(json.loads, lines) if not kinds or each["event"] in kinds]

    @property
    def refused(self):
        return [(each["event"], each["host"]) for each in self.events() if each.get("is_refused")]

    @property
    def unguarded(self):
        """But for `file`, with which Python's own `platform` looks at the interpreter."""
        others = (each["words"] for each in self.events("spawn") if not each["is_guarded"])
        return [words for words in others if words[0] != "file"]

    @property
    def command_lines(self):
        return "\n".join(" ".join(each["words"]) for each in self.events("start", "spawn"))


@pytest.fixture
def guard(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("guard")
    shutil.copy(Path(__file__).parent / "guard" / "sitecustomize.py", folder)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(folder), str(Path(__file__).parents[2])]))
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)  # one on loopback would hide where a request goes
    return Guard(folder)


@pytest.fixture
def umask():
    before = os.umask(0o022)
    yield os.umask
    os.umask(before)
