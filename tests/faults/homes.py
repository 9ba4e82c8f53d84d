"""A small home in use, the work that is done to it, and all that can be seen of it afterwards."""

import hashlib
import json
import re
import shutil
import sqlite3
from contextlib import closing
from difflib import unified_diff
from pprint import pformat
from typing import NamedTuple

from dulwich.object_store import iter_tree_contents
from dulwich.repo import Repo

from tests.support import body
from tests.support.exports import dexcom, garmin_day, strong
from tests.support.gate import connect
from tests.support.mornings import PROGRAMME, day
from tests.support.pdfs import glucose_report
from vita_pipeline.coach.delivery.channels import save_channel
from vita_pipeline.coach.delivery.outlets.files import file_channel
from vita_pipeline.home import Home
from vita_pipeline.home.starter import init_home
from vita_pipeline.home.starter_file import REGISTRY
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.store import query

TABLES = ("results", "daily", "activities", "sets", "glucose")
VIEW = "health-snapshot"
UPDATE = ["update-trends"]
# Logs of what each run did, and what only says how a run came to the same end.
_OF_THE_RUN = re.compile(r"\.git/|\.vita/|secrets/|ledger\.sqlite|memory/_meta/.*\.jsonl|.*-backup")
_TRUTH = ("memory/corrections", "memory/briefs/", "memory/training-log", "checkins/", "data/")
_LEFTOVER = re.compile(r"partial$|\.incoming$|^\.git/.*\.lock$|^\.vita/(tmp|backup-)|^\.vita-")


class Job(NamedTuple):
    command: list
    afterwards: list  # what a person runs if it did not finish
    before: list = []  # noqa: RUF012


def make_home(folder, launcher):
    """With reports, exports, a correction, a programme and proposals. `new/` waits beside it."""
    home = Home(folder / "home")
    init_home(home, timezone="UTC")
    connect(home)
    registry = json.loads((home.root / REGISTRY).read_text())
    registry["views"] = {VIEW: registry["views"][VIEW]}  # each costs a step of Dagster's
    (home.root / REGISTRY).write_text(json.dumps(registry))
    home.training.mkdir(exist_ok=True)
    (home.training / "programme.toml").write_text(PROGRAMME)
    lifts = strong((day(-7), 240), (day(-4), 245), exercise="Deadlift (Barbell)")
    files = {
        "old/2023.pdf": glucose_report(88, "05/14/2023"),
        "old/2024.pdf": glucose_report(92),
        "old/strong.csv": lifts.encode(),
        "old/sunday.json": garmin_day(str(day(-1))).encode(),
        "new/2025.pdf": glucose_report(95, "05/14/2025"),
        "new/2026.pdf": glucose_report(104, "05/14/2026"),
        "new/scan.pdf": body.report("DXA Body Composition", "Total Body Fat: 21.4 %"),
        "new/sensor.csv": dexcom(str(day(-1))).encode(),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    launcher.succeed(
        home,
        ["add", folder / "old", "--weight-unit", "lb"],
        ["correct", "glucose", "--on", "2023-05-14", "--value", "89"],
    )
    return home


def jobs(home):
    add = ["add", home.root.with_name("new")]
    accept = ["accept", *(each.id for each in load_decisions(home, states=("proposed",)))]
    assert len(accept) > 2
    correct = ["correct", "glucose", "--on", "2024-05-14", "--value", "93"]
    checkin = ["checkin", "Slept well.", "--energy", "4"]
    return {
        "correct": Job(correct, correct),
        "checkin": Job(checkin, checkin),
        "backup": Job(["backup"], ["backup"]),
        "ingest": Job(add, add),
        "update": Job(UPDATE, UPDATE),
        "rebuild": Job(["rebuild"], UPDATE),
        "brief": Job(["brief"], ["brief"]),
        "accept": Job(accept, accept),
        "drain": Job(["drain"], ["drain"], [accept]),
    }


def copy_home(original, folder):
    """With a folder for its briefs."""
    home = Home(folder / "home")
    shutil.copytree(original.root, home.root)
    save_channel(home, file_channel(home, str(folder / "home-briefs")))
    return home


def drop_new(original, home, pattern="*"):
    for path in original.root.with_name("new").glob(pattern):
        shutil.copy(path, home.sources / "medical" if path.suffix == ".pdf" else home.data)


def tables(home):
    return {name: query(home, f"FROM {name} ORDER BY ALL") for name in TABLES}


def files(home):
    paths = (path for path in sorted(home.root.rglob("*")) if path.is_file())
    return {home.relative(p): _text(p) for p in paths if not _OF_THE_RUN.match(home.relative(p))}


def is_truth(name):
    """Reports aside, which may yet be moved to the folder for their kind."""
    return name.startswith(_TRUTH)


def leftovers(home):
    return [name for name in map(home.relative, home.root.rglob("*")) if _LEFTOVER.search(name)]


def state(home):
    """What must not depend on whether a run was disturbed."""
    with closing(sqlite3.connect(home.ledger_file)) as ledger:
        assert ledger.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with Repo(str(home.root)) as repo:
        committed = iter_tree_contents(repo.object_store, repo[repo.head()].tree)
        git = sorted(each.path for each in committed), len(list(repo.get_walker()))
    delivered = home.root.with_name("home-briefs").iterdir()
    return {
        **tables(home),
        **files(home),
        "ledger": {d.id: [entry.state for entry in d.history] for d in load_decisions(home)},
        "delivered": {path.name: path.read_text() for path in delivered},
        "git": git,
        "leftovers": leftovers(home),
    }


def differences(found, wanted):
    """The lines that differ, by table or file."""
    keys = (key for key in found | wanted if found.get(key) != wanted.get(key))
    return {key: _differing(found.get(key), wanted.get(key)) for key in keys}


def _differing(found, wanted):
    one, other = (e if isinstance(e, str) else pformat(e) for e in (found, wanted))
    return list(unified_diff(other.splitlines(), one.splitlines(), n=0))[2:8]


def _text(path):
    content = path.read_bytes()
    if path.name == "imports.json":  # without the time at which each file was copied
        return [each | {"arrived": 0} for each in json.loads(content)["files"]]
    return hashlib.sha256(content).hexdigest() if path.suffix == ".pdf" else content.decode()
