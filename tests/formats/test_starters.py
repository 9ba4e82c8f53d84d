"""What an upgrade does with the prompts, the registry's entries and the rules for git."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from vita_pipeline.home import shipped, snapshots, stamp
from vita_pipeline.home.files import home_lock
from vita_pipeline.home.starter_file import REGISTRY, starter_file
from vita_pipeline.safekeeping import refreshing
from vita_pipeline.views.registry import load_registry

WEEK, GOALS = "memory/prompts/build-week-summary.md", "memory/prompts/build-goal-progress.md"
HORMONES, SLEEP = "memory/prompts/build-hormone-history.md", "memory/prompts/build-sleep.md"


class Release:
    """The starters of a later one."""

    def __init__(self):
        self.registry, self.prompts = json.loads(starter_file(REGISTRY)), {}
        self.views = self.registry["views"]

    def file(self, name):
        if name == REGISTRY:
            return json.dumps(self.registry).encode()
        return self.prompts[name].encode() if name in self.prompts else starter_file(name)

    def add_view(self, *dependencies):
        self.views["sleep"] = {"prompt": SLEEP, "dependencies": list(dependencies)}
        self.prompts[SLEEP] = "How did I sleep?"


@pytest.fixture
def release(home, monkeypatch):
    later = Release()
    for module in (shipped, refreshing):
        monkeypatch.setattr(module, "starter_file", later.file)
    return later


@pytest.fixture
def upgrade(vita):
    def run():
        outcomes = vita("upgrade", "--json").json["starters"]
        assert vita("upgrade", "--json").json["starters"] == {}  # nothing is said twice
        return {name.removeprefix(f"{REGISTRY}: "): each for name, each in outcomes.items()}

    return run


def entries(home):
    return json.loads((home.root / REGISTRY).read_text())["views"]


def edit_entries(home, **changes):
    content = json.loads((home.root / REGISTRY).read_text())
    views = content["views"] | {name.replace("_", "-"): each for name, each in changes.items()}
    content["views"] = {name: each for name, each in views.items() if each is not None}
    (home.root / REGISTRY).write_text(json.dumps(content | {"my note": "Grüße"}, sort_keys=True))


def test_prompts_are_refreshed_unless_edited_or_deleted(home, release, upgrade):
    release.prompts |= dict.fromkeys((WEEK, GOALS, HORMONES), "Newer words")
    release.add_view()
    (home.root / GOALS).write_text("My words")
    (home.root / HORMONES).unlink()
    assert upgrade() == {WEEK: "refreshed", GOALS: "kept", SLEEP: "added", "views.sleep": "added"}
    assert (home.root / WEEK).read_text() == "Newer words"
    assert (home.root / GOALS).read_text() == "My words"
    assert (home.root / SLEEP).read_text() == "How did I sleep?"
    assert not (home.root / HORMONES).exists()

    release.prompts |= dict.fromkeys((WEEK, GOALS, HORMONES, SLEEP), "The newest words")
    (home.root / SLEEP).unlink()
    assert upgrade() == {WEEK: "refreshed", GOALS: "kept"}


def test_an_edit_of_what_has_not_changed_is_not_spoken_of(home, release, upgrade):
    (home.root / GOALS).write_text("My words")
    release.prompts[WEEK] = "Newer words"
    assert upgrade() == {WEEK: "refreshed"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_saving_in_another_editor_is_no_edit(home, release, upgrade, encoding):
    text = (home.root / WEEK).read_text().replace("\n", "\r\n") + "\r\n"
    (home.root / WEEK).write_bytes(text.encode(encoding))
    release.prompts[WEEK] = "Newer words"
    assert upgrade() == {WEEK: "refreshed"}


def test_the_registry_is_refreshed_entry_by_entry(home, release, upgrade):
    own, edited = {"dependencies": ["week-summary"]}, {"staleness_days": 3}
    edit_entries(home, my_own=own, goal_progress=edited, hormone_history=None)
    for name in ("week-summary", "goal-progress", "hormone-history"):
        release.views[name]["staleness_days"] = 11
    release.add_view("week-summary")
    release.registry["planned"] = []
    assert upgrade() == {
        "views.week-summary": "refreshed",
        "views.goal-progress": "kept",
        "views.sleep": "added",
        SLEEP: "added",
        "planned": "refreshed",
    }
    del release.views["hormone-history"]
    assert entries(home) == release.views | {"my-own": own, "goal-progress": edited}
    assert json.loads((home.root / REGISTRY).read_text())["my note"] == "Grüße"


def test_no_entry_is_taken_that_would_break_the_registry(home, release, upgrade):
    edit_entries(home, hormone_history=None)
    release.add_view("hormone-history")
    release.views["week-summary"]["dependencies"].append("hormone-history")
    release.views["goal-progress"]["staleness_days"] = 11
    assert upgrade() == {
        "views.sleep": "kept",
        SLEEP: "added",
        "views.week-summary": "kept",
        "views.goal-progress": "refreshed",
    }
    assert "sleep" not in load_registry(home).views


def test_an_own_view_keeps_the_name_of_a_new_one(home, release, upgrade):
    edit_entries(home, sleep={"description": "Mine"})
    (home.root / SLEEP).write_text("My words")
    release.add_view()
    assert upgrade() == {"views.sleep": "kept", SLEEP: "kept"}
    assert entries(home)["sleep"] == {"description": "Mine"}


def test_a_broken_registry_is_refreshed_once_it_is_mended(home, release, upgrade):
    sound = (home.root / REGISTRY).read_text()
    (home.root / REGISTRY).write_text(sound + ",")
    release.views["week-summary"]["staleness_days"] = 11
    release.add_view()
    assert upgrade() == {SLEEP: "added"}
    assert (home.root / REGISTRY).read_text() == sound + ","
    (home.root / REGISTRY).write_text(sound)
    assert upgrade() == {"views.week-summary": "refreshed", "views.sleep": "added"}


def test_the_rules_for_git_are_refreshed(home, upgrade, monkeypatch):
    (home.root / ".gitignore").write_text("/mine/\n")
    monkeypatch.setattr(snapshots, "IGNORED", snapshots.IGNORED + "/newer/\n")
    assert upgrade() == {".gitignore": "kept", ".git/info/exclude": "refreshed"}
    assert (home.root / ".git/info/exclude").read_text().endswith("/newer/\n")


def test_the_first_writing_command_does_it(home, vita, release):
    release.prompts[WEEK] = "Newer words"
    before = (home.root / WEEK).read_text()
    assert (vita("usage").code, vita("checkin", "--help").code) == (0, 0)
    assert (home.root / WEEK).read_text() == before
    outcome = vita("checkin", "Fine", "--json")
    assert (outcome.code, f"Refreshed {WEEK}." in outcome.err) == (0, True)
    assert outcome.json
    assert (home.root / WEEK).read_text() == "Newer words"


def test_a_busy_home_delays_no_command(home, vita, release):
    release.prompts[WEEK] = "Newer words"
    with home_lock(home), ThreadPoolExecutor(1) as other:
        outcome = other.submit(vita, "checkin", "Fine").result(30)
    assert (outcome.code, "Refreshed" in outcome.err) == (0, False)
    assert "Refreshed" in vita("checkin", "Still fine").err


def test_a_home_without_a_stamp_is_known_by_what_was_shipped_before(home, release, upgrade):
    (home.root / stamp.FILE).unlink()
    (home.root / GOALS).write_text("My words")
    (home.root / HORMONES).unlink()
    (home.root / WEEK).write_text(_WEEK_BEFORE_THE_STAMP)
    release.prompts |= dict.fromkeys((WEEK, GOALS, HORMONES), "Newer words")
    release.add_view()
    outcomes = upgrade()
    assert [outcomes.get(name) for name in (WEEK, GOALS, HORMONES, SLEEP)] == [
        "refreshed", "kept", None, "added",
    ]  # fmt: skip


_WEEK_BEFORE_THE_STAMP = """\
Answer: how was the week? Compare sleep, activity and check-ins with the week before, and leave out
differences that are small or rest on few days. Claim no cause. At most four sentences. Address the
person as "you".

Today is {{today}}.

<facts>
{{facts}}
</facts>

This page as it last stood, only to see what has changed:

<previous>
{{previous_view}}
</previous>
"""


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_a_checkout_stays_clean(vita, release, tmp_path):
    def git(*words):
        who = ["-c", "user.name=Test", "-c", "user.email=test@localhost"]
        done = subprocess.run(["git", *who, *words], cwd=root, capture_output=True, check=True)
        return done.stdout

    root = tmp_path / "checkout"
    (root / "vita_pipeline").mkdir(parents=True)
    for name in (REGISTRY, *(view["prompt"] for view in release.views.values())):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(starter_file(name))
    shutil.copy(Path(__file__).parents[2] / ".gitignore", root)
    git("init")
    git("add", ".")
    git("commit", "--no-gpg-sign", "--no-verify", "-m", "Clone")
    release.prompts[WEEK] = "Newer words"
    release.add_view()
    assert vita("--home", root, "checkin", "Fine").code == 0
    assert (root / stamp.FILE).exists()
    assert git("status", "--porcelain") == b""
