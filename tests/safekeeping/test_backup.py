import os
import sqlite3
import stat
import subprocess
import sys
import tarfile
import threading
from contextlib import closing
from datetime import date

import pytest
from dulwich.repo import Repo
from filelock import FileLock

from tests.support import gate
from vita_pipeline.coach.delivery.message import Message
from vita_pipeline.coach.delivery.sending import deliver
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.files import write_atomically
from vita_pipeline.ledger.connection import open_ledger
from vita_pipeline.ledger.meals import Meal, add_meal, load_meals
from vita_pipeline.provider.switch import enable_writes, enabled_providers
from vita_pipeline.safekeeping import archive, backing_up, capturing
from vita_pipeline.safekeeping.backing_up import back_up
from vita_pipeline.safekeeping.last import last_backup
from vita_pipeline.safekeeping.restoring import restore_backup

DAY = date(2026, 5, 18)


@pytest.fixture
def again(home, tmp_path, passphrase):
    """Back the home up, and restore its files."""

    def run(name="new", **options):
        made = back_up(home, str(tmp_path / f"{name}.bak"), **options)
        new = Home(tmp_path / name)
        return made, new, restore_backup(tmp_path / f"{name}.bak", new, lambda _: passphrase)

    return run


def eat(home, words="Oats"):
    add_meal(home, Meal(DAY, None, words, kcal=100))


def meals(home):
    return [each.words for each in load_meals(home, DAY, DAY)[0]]


@pytest.mark.slow
def test_every_file_comes_back_with_its_time_and_the_history(home, again, files_of):
    odd = {
        "data/zeros.csv": bytes(9 * 2**20),  # large, and packs like a bomb
        "data/noise.zip": os.urandom(3 * 2**20),
        "data/empty": b"",
        f"memory/{'é' * 100}/a\\b: c\n.md": b"long",
        "my notes/Talk.odp": b"slides",
        os.fsdecode(b"data/caf\xe9.csv" if sys.platform == "linux" else b"data/c"): b"legacy",
    }
    for name, content in odd.items():
        write_atomically(home.root / name, content)
    write_atomically(home.cache / "junk", b"junk")
    write_atomically(home.root / ".git" / "hooks" / "post-commit", b"#!/bin/sh")
    made, new, _ = again()
    restored = files_of(new.root)
    assert odd.items() <= restored.items()
    for name, content in files_of(home.root).items():
        if not name.startswith((".git/", ".vita/", "memory/_meta/last")):
            assert restored[name] == content
            assert (new.root / name).stat().st_mtime_ns == (home.root / name).stat().st_mtime_ns
    assert not new.cache.exists()
    assert not (new.root / ".git" / "hooks").exists()
    assert (new.sources / "imaging").is_dir()
    with Repo(str(home.root)) as old, Repo(str(new.root)) as repo:
        assert repo[repo.head()].tree == old[old.head()].tree
    modes = (stat.S_IMODE(os.stat(each).st_mode) for each in (made.backup.path, new.root))  # noqa: PTH116
    assert list(modes) == [0o600, 0o700]


@pytest.mark.slow
def test_entries_still_in_the_ledgers_log_are_saved(home, again):
    with open_ledger(home) as holding:
        holding.execute("SELECT count(*) FROM meals").fetchall()
        eat(home)
        assert home.ledger_file.with_name("ledger.sqlite-wal").stat().st_size
        _, new, _ = again()
    assert meals(new) == ["Oats"]


def test_files_and_ledger_are_of_one_moment_though_a_writer_takes_no_lock(home, again, monkeypatch):
    copy, steps = capturing._back_up, iter(["one", "two"])

    def write_meanwhile(*paths):
        copy(*paths)
        if step := next(steps, None):
            eat(home, step)
            write_atomically(home.data / step, step)
            (home.data / "gone").unlink(missing_ok=True)

    eat(home)
    write_atomically(home.data / "gone", "gone")
    monkeypatch.setattr(capturing, "_back_up", write_meanwhile)
    _, new, _ = again()
    assert sorted(meals(new)) == ["Oats", "one", "two"]
    assert sorted(each.name for each in new.data.iterdir()) == ["one", "two"]


def test_a_short_step_is_waited_for_and_a_long_one_is_not(home, again, monkeypatch):
    home.cache.mkdir(exist_ok=True)
    lock = FileLock(home.cache / "drain.lock", thread_local=False)
    lock.acquire()
    monkeypatch.setattr(capturing, "_SECONDS_FOR_ALL_LOCKS", 0)
    assert again("early")[1].exists()
    monkeypatch.setattr(capturing, "_SECONDS_FOR_ALL_LOCKS", 60)
    threading.Timer(0.5, lambda: (eat(home), lock.release())).start()
    assert meals(again("late")[1]) == ["Oats"]


def test_no_lock_is_held_while_packing_and_a_large_file_may_move(home, again, monkeypatch):
    write_atomically(home.data / "large", content := os.urandom(9 * 2**20))

    def meanwhile(*arguments):
        for name in capturing._LOCKS:
            with FileLock(home.cache / name, timeout=0):
                write_atomically(home.data / "large", b"replaced")
        return archive.pack(*arguments)

    monkeypatch.setattr(backing_up, "pack", meanwhile)
    assert (again()[1].data / "large").read_bytes() == content


@pytest.mark.parametrize("fault", ["rewritten", "misstored"])
def test_a_failed_backup_leaves_the_earlier_one(home, tmp_path, monkeypatch, files_of, fault):
    write_atomically(home.data / "large", bytes(9 * 2**20))
    write_atomically(path := tmp_path / "out" / "b", b"earlier")

    def badly(*arguments):
        if fault == "rewritten":
            (home.data / "large").write_bytes(b"short")
        return list(archive.pack(*arguments))[:-1]

    monkeypatch.setattr(backing_up, "pack", badly)
    with pytest.raises(VitaError, match="was changed" if fault == "rewritten" else "not read back"):
        back_up(home, str(path), may_replace=True)
    assert (files_of(path.parent), last_backup(home)) == ({"b": b"earlier"}, None)


def test_where_a_backup_goes(home, vita, tmp_path, monkeypatch):
    monkeypatch.setenv("VITA_NOW", gate.NOW)
    usual = tmp_path / "home-backups" / "vita-backup-2026-05-18-0800"
    paths = [vita("backup", "--json").json["path"] for _ in range(2)]
    assert paths == [f"{usual}.tar.gz", f"{usual}-2.tar.gz"]
    assert last_backup(home).path == paths[1]
    assert vita("backup", f"{tmp_path}/made/").code == 0
    assert len(list((tmp_path / "made").iterdir())) == 1
    (tmp_path / "link").symlink_to(home.data)
    for place, cause in {
        paths[0]: "is there already",
        home.root: "inside the home",
        tmp_path / "link" / "b.tar.gz": "inside the home",
        tmp_path / "unplugged" / "b.tar.gz": "no folder",
    }.items():
        outcome = vita("backup", place)
        assert (outcome.code, cause in outcome.err) == (1, True)
    assert vita("backup", paths[0], "--force").code == 0


def test_links_are_followed_where_vita_follows_them(home, again, tmp_path):
    write_atomically(tmp_path / "disk" / "a.csv", "a")
    home.data.rmdir()
    home.data.symlink_to(tmp_path / "disk")
    (home.sources / "medical" / "b.txt").symlink_to(tmp_path / "disk" / "a.csv")
    (home.root / "loop").symlink_to(home.root)
    os.mkfifo(home.root / "pipe")
    made, new, _ = again()
    assert (new.data / "a.csv").read_text() == (new.sources / "medical/b.txt").read_text() == "a"
    assert (made.left_out, made.backup.problems) == (["loop", "pipe"], [])
    (tmp_path / "disk").rename(tmp_path / "unplugged")
    assert "data is not in the backup" in again("second")[0].backup.problems[0]


def test_of_a_checkout_only_the_record_is_saved(home, again):
    write_atomically(home.root / "vita_pipeline" / "a.py", "")
    write_atomically(home.root / ".venv" / "b", "")
    names = {each.name for each in again()[1].root.iterdir()}
    assert names == {"vita.toml", "memory", "trends", "data"}


def test_a_damaged_ledger_and_settings_stop_no_backup(home, vita, tmp_path):
    home.ledger_file.write_bytes(b"not a database" * 100)
    home.settings_file.write_text("[oops")
    outcome = vita("backup", tmp_path / "b")
    assert (outcome.code, "ledger.sqlite is damaged" in outcome.err) == (1, True)
    assert vita("restore", tmp_path / "b", "--check").code == 0
    outcome = vita("restore", tmp_path / "b", tmp_path / "new")
    assert (outcome.code, "The record was not built" in outcome.err) == (1, True)
    assert (tmp_path / "new" / "ledger.sqlite").read_bytes() == home.ledger_file.read_bytes()


@pytest.fixture
def with_keys(home, vita, tmp_path):
    gate.connect(home)
    enable_writes(home, "hevy")
    write_atomically(home.secrets / "providers" / "hevy.json", "hunter2")
    write_atomically(home.root / ".env", "KEY=hunter2")
    (home.data / "link").symlink_to(home.secrets / "providers" / "hevy.json")
    (tmp_path / "briefs").mkdir()
    assert vita("notify", "add", "file", tmp_path / "briefs").code == 0


def test_secrets_stay_out_and_the_restore_says_what_to_set_up(with_keys, again, vita, files_of):
    made, new, restored = again()
    assert b"hunter2" not in b"".join(files_of(new.root).values())
    assert (new.secrets.exists(), enabled_providers(new)) == (False, [])
    assert made.left_out == [".env", "data/link"]
    for command in ("connect hevy`", "notify add", "hevy --writes", "simulator --writes"):
        assert command in " ".join(restored.steps)
    assert vita("backup", "--secrets").code == 2


def test_a_channel_that_is_added_again_gets_no_brief_twice(
    home, with_keys, again, vita, tmp_path, files_of
):
    _, new, _ = again()
    assert vita("--home", new.root, "notify", "add", "file", tmp_path / "briefs").code == 0
    for day, text in ((str(clock.now().date()), "Of today"), ("2099-01-01", "Of later")):
        deliver(new, Message(day, "Brief", dict.fromkeys(("notice", "training", "full"), text)))
    sent = b"".join(files_of(tmp_path / "briefs").values())
    assert (b"Of today" in sent, b"Of later" in sent) == (False, True)


@pytest.mark.slow
def test_with_secrets_writes_are_still_off_and_nothing_is_delivered(
    home, with_keys, again, passphrase, tmp_path, files_of
):
    with pytest.raises(VitaError, match="only in an encrypted"):
        back_up(home, with_secrets=True)
    _, new, restored = again(ask=lambda _: passphrase, with_secrets=True)
    assert (new.secrets / "providers" / "hevy.json").read_text() == "hunter2"
    assert (enabled_providers(home), enabled_providers(new)) == (["hevy", "simulator"], [])
    assert "paused" in restored.steps[0]
    texts = dict.fromkeys(("notice", "training", "full"), "Once only")
    for each in (home, new):
        deliver(each, Message("2099-01-01", "Brief", texts))
    assert b"".join(files_of(tmp_path / "briefs").values()).count(b"Once only") == 1


@pytest.mark.slow
def test_an_encrypted_backup_shows_nothing_and_needs_its_passphrase(
    home, vita, passphrase, tmp_path, monkeypatch
):
    write_atomically(home.data / "zygomatic", noise := os.urandom(2**20))
    path = tmp_path / "b"
    assert vita("backup", path, "--encrypt").code == 0
    with tarfile.open(path) as tar:
        assert tar.getnames() == ["key.age", "backup.tar.gz.age"]
    whole = path.read_bytes()
    assert noise[500_000:500_020] not in whole
    assert vita("restore", path, "--check").code == 0
    flipped = whole[:600_000] + bytes([whole[600_000] ^ 1]) + whole[600_001:]
    for content in (whole[:300], whole[:1200], whole[:600_000], whole[:-2000], flipped):
        (bad := tmp_path / "bad").write_bytes(content)
        assert "damaged or cut off" in vita("restore", bad, tmp_path / "new").err
    monkeypatch.setenv("VITA_BACKUP_PASSPHRASE", "another")
    assert "passphrase does not open" in vita("restore", path, tmp_path / "new").err
    monkeypatch.delenv("VITA_BACKUP_PASSPHRASE")
    assert "needs a passphrase" in vita("backup", tmp_path / "c", "--encrypt").err
    assert sorted(each.name for each in tmp_path.iterdir()) == ["b", "bad", "home"]


def test_tar_opens_a_backup(home, tmp_path):
    eat(home)
    write_atomically(home.data / "a", content := os.urandom(3 * 2**20))
    back_up(home, str(tmp_path / "b.tar.gz"))
    (out := tmp_path / "out").mkdir()
    subprocess.run(["tar", "xzf", tmp_path / "b.tar.gz"], cwd=out, check=True)
    assert (out / "home" / "data" / "a").read_bytes() == content
    with closing(sqlite3.connect(out / "home" / "ledger.sqlite")) as ledger:
        assert ledger.execute("SELECT count(*) FROM meals").fetchone() == (1,)
