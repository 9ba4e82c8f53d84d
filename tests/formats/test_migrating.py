"""A backup first, then each step in order. The steps are these tests' own."""

import json
import os
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock

from tests.formats.trees import files
from vita_pipeline.home import Home, VitaError, stamp
from vita_pipeline.home.files import home_lock_within
from vita_pipeline.safekeeping import backing_up, capturing
from vita_pipeline.safekeeping.migrations import MIGRATIONS

FIRST = stamp.VERSION


def replacing(old, new):
    def migration(home):
        path = home.root / "memory" / "note.md"
        path.write_text(path.read_text().replace(old, new))

    return migration


def failing(home):
    raise OSError(28, "No space left on device")


@pytest.fixture
def note(home):
    (path := home.root / "memory" / "note.md").write_text("one")
    return path


@pytest.fixture
def backups(home):
    """The note as each backup has it."""

    def read(folder=None):
        found = []
        for path in sorted((folder or backing_up.usual_folder(home)).glob("*")):
            with tarfile.open(path) as archive:
                found.append(archive.extractfile("home/memory/note.md").read().decode())
        return found

    return read


def test_every_format_has_its_migration():
    assert sorted(MIGRATIONS) == list(range(2, stamp.VERSION + 1))


def test_a_current_home_needs_nothing(home, vita, backups):
    before = files(home.root)
    assert vita("upgrade", "--json").json == {
        "was": FIRST, "format": FIRST, "backup": None, "starters": {},
    }  # fmt: skip
    assert "is up to date" in vita("upgrade").out
    assert (files(home.root), backups()) == (before, [])


@pytest.mark.parametrize("command", [["upgrade"], ["checkin", "Fine"], ["freshness"], ["init"]])
@pytest.mark.parametrize("is_stamped", [True, False])
def test_it_backs_up_and_migrates_once(
    home, vita, note, backups, next_release, command, is_stamped
):
    if not is_stamped:
        (home.root / stamp.FILE).unlink()
    next_release(replacing("one", "two"), replacing("two", "two three"))
    outcome = vita(*command)
    assert outcome.code == 0
    assert (
        f"to {FIRST + 2}. The home as it was is in {home.root}-backups" in outcome.out + outcome.err
    )
    assert "Upgraded" not in vita(*command).err
    assert (note.read_text(), backups()) == ("two three", ["one"])
    assert json.loads((home.root / stamp.FILE).read_text()).keys() == {"version", "starters"}


def test_no_one_else_writes_meanwhile(home, vita, next_release):
    def is_free():
        with home_lock_within(home, 0) as answer:
            return answer

    def migration(home):
        with ThreadPoolExecutor(1) as other:
            seen.append(other.submit(is_free).result())

    seen = []
    next_release(migration)
    assert (vita("upgrade").code, seen, is_free()) == (0, [False], True)


@pytest.mark.parametrize("lock", ["up.lock", "journal.lock"])
def test_it_waits_for_an_earlier_vita_to_stop(home, vita, note, next_release, monkeypatch, lock):
    monkeypatch.setattr(capturing, "_SECONDS_FOR_ALL_LOCKS", 0)
    next_release(replacing("one", "two"))
    with FileLock(home.cache / lock):
        outcome = vita("upgrade")
    assert (outcome.code, "Stop `vita up`" in outcome.err, note.read_text()) == (1, True, "one")


def test_without_a_backup_nothing_is_migrated(home, vita, note, backups, next_release, tmp_path):
    backing_up.usual_folder(home).write_text("a file in the folder's place")
    next_release(replacing("one", "two"))
    before = files(home.root)
    outcome = vita("checkin", "Fine")
    assert (outcome.code, "for want of a backup" in outcome.err) == (1, True)
    assert files(home.root) == before
    assert vita("upgrade", "--backup", f"{tmp_path}/stick/").code == 0
    assert (note.read_text(), backups(tmp_path / "stick")) == ("two", ["one"])


def test_a_backup_that_is_not_whole_will_not_do(home, vita, note, next_release):
    home.ledger_file.write_text("no database " * 100)
    next_release(replacing("one", "two"))
    outcome = vita("upgrade")
    assert (outcome.code, "is not whole" in outcome.err, note.read_text()) == (1, True, "one")


def test_a_failed_step_is_gone_on_from(home, vita, note, backups, next_release, monkeypatch):
    next_release(replacing("one", "one two"), failing)
    outcome = vita("checkin", "Fine")
    assert (outcome.code, f"to format {FIRST + 2} stopped" in outcome.err) == (1, True)
    assert not home.checkins.exists()
    with pytest.raises(VitaError, match="vita upgrade"):
        home.required()
    monkeypatch.setitem(MIGRATIONS, FIRST + 2, replacing("two", "three"))
    assert vita("upgrade").code == 0
    assert (note.read_text(), backups()) == ("one three", ["one"])


_KILLED = """
import os, signal, sys
from vita_pipeline.cli import main
from vita_pipeline.home import stamp
from vita_pipeline.safekeeping.migrations import MIGRATIONS

def half(home):
    (home.root / "memory" / "note.md").write_text("half one")
    os.kill(os.getpid(), signal.SIGKILL)

stamp.VERSION += 1
MIGRATIONS[stamp.VERSION] = half
main(["upgrade"])
"""


@pytest.mark.slow
def test_a_killed_upgrade_is_run_again(home, vita, note, backups, next_release):
    assert subprocess.run([sys.executable, "-c", _KILLED], env=os.environ).returncode == -9
    assert "newer VITA" in vita("checkin", "Fine").err  # says the earlier release
    next_release(replacing("half one", "two"))
    assert vita("checkin", "Fine").code == 0
    assert (note.read_text(), backups()) == ("two", ["one"])


def test_an_older_home_is_backed_up_as_it_is(home, vita, note, backups, next_release):
    next_release(replacing("one", "two"))
    assert vita("backup").code == 0
    assert (note.read_text(), backups()) == ("one", ["one"])


def test_an_older_backup_is_migrated_as_it_is_restored(
    vita, note, next_release, tmp_path, monkeypatch
):
    from vita_pipeline.cli.safekeeping import backups

    monkeypatch.setattr(backups, "_rebuild", lambda home: home.required() and [])
    assert vita("backup", tmp_path / "b.tar.gz").code == 0
    next_release(replacing("one", "two"))
    assert vita("restore", tmp_path / "b.tar.gz", tmp_path / "new").code == 0
    assert (Home(tmp_path / "new").required().root / "memory" / "note.md").read_text() == "two"
    assert (note.read_text(), list(tmp_path.glob("*-backups"))) == ("one", [])
