import shutil
import subprocess

import pytest

from tests.measures.athlete import TODAY
from vita_pipeline.coach.memory.appending import remember
from vita_pipeline.home import Home, snapshots
from vita_pipeline.home.files import write_atomically
from vita_pipeline.home.starter import init_home

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(folder, *arguments):
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_git_reads_each_entry_and_no_hook_runs(home):
    hook = home.root / ".git/hooks/pre-commit"
    hook.write_text(f"#!/bin/sh\ntouch {home.root}/ran\nexit 1\n")
    hook.chmod(0o755)
    git(home.root, "config", "commit.gpgsign", "true")
    git(home.root, "add", "vita.toml")
    for name in (f"{TODAY}.md", "2020-01-01.md"):
        write_atomically(home.briefs / name, "A brief")
    for _ in range(2):
        assert remember(home, TODAY, ["Ferritin is low."], []) == []
    messages = git(home.root, "log", "--format=%s")
    assert messages == [f"Add the coach's entry of {TODAY}", "Begin the home"]
    assert git(home.root, "show", "--name-only", "--format=") == [
        "memory/_meta/training-log.json",
        f"memory/briefs/{TODAY}.md",
        "memory/training-log.md",
    ]
    assert git(home.root, "status", "--short", "--untracked-files=no") == ["A  vita.toml"]
    assert git(home.root, "fsck", "--strict") == git(home.root, "remote") == []
    assert not (home.root / "ran").exists()
    git(home.root, "gc", "--quiet")
    assert remember(home, TODAY.replace(day=2), ["Rest."], []) == []
    assert len(git(home.root, "log", "--format=%s")) == 3


def test_secrets_and_bulk_stay_out_whatever_is_asked(home):
    left_out = [
        "secrets/a",
        "vault/a",
        ".vita/a",
        "data/a.csv",
        "x/.env.local",
        "a.key",
        "tokens/a",
    ]
    for name in left_out:
        write_atomically(home.root / name, "private")
    (home.root / "link").symlink_to(home.root / "secrets/a")
    (home.root / ".gitignore").unlink()
    assert snapshots.commit(home, [home.root], "All") is None
    tracked = git(home.root, "ls-files")
    assert "vita.toml" in tracked
    assert not {*left_out, "link"} & {*tracked}
    assert git(home.root, "check-ignore", *left_out) == left_out


def test_only_its_own_repository_is_committed_to(tmp_path, monkeypatch):
    theirs, older = Home(tmp_path / "theirs"), Home(tmp_path / "older")
    inner = Home(theirs.root / "inner")
    theirs.root.mkdir()
    git(theirs.root, "init", "--quiet")
    init_home(theirs)
    monkeypatch.setenv("VITA_SNAPSHOTS__ENABLED", "false")
    for home in (inner, older):
        init_home(home)
        assert remember(home, TODAY, ["Rest."], []) == []
        assert not (home.root / ".git").exists()
    monkeypatch.delenv("VITA_SNAPSHOTS__ENABLED")
    for home in (theirs, inner, older):
        assert remember(home, TODAY, ["Rest."], []) == []
    assert git(theirs.root, "rev-list", "--all") == git(theirs.root, "ls-files") == []
    assert not (inner.root / ".git").exists()
    assert "memory/training-log.md" in git(older.root, "ls-files")


def test_a_damaged_repository_is_a_warning(home):
    (home.root / ".git/index").write_text("damaged")
    [warning] = remember(home, TODAY, ["Rest."], [])
    assert "Nothing was committed" in warning
    assert "Said: Rest." in home.training_log.read_text("utf-8")


def test_the_repository_is_opened_only_when_a_file_has_changed(home, monkeypatch):
    remember(home, TODAY, ["Rest."], [])
    commits, commit = [], snapshots.commit
    monkeypatch.setattr(snapshots, "commit", lambda *given: commits.append(commit(*given)))
    remember(home, TODAY, ["Rest."], [])
    assert commits == []
    write_atomically(home.briefs / f"{TODAY}.md", "An update")
    remember(home, TODAY, ["Rest."], [])
    assert git(home.root, "show", "--name-only", "--format=") == [f"memory/briefs/{TODAY}.md"]
