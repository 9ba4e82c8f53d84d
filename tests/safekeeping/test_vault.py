import errno
import io
import json
import os
import pty
import select
import shutil
import stat
import subprocess
import sys
import tarfile
import zlib

import pyrage
import pytest
from dulwich.repo import Repo

from vita_pipeline.home import VitaError, snapshots
from vita_pipeline.recall.search.indexing import update_index
from vita_pipeline.safekeeping import aside
from vita_pipeline.safekeeping.keys import Key, unseal
from vita_pipeline.safekeeping.vault import count_items, open_vault

VITA = [sys.executable, "-m", "vita_pipeline"]
NAME, CONTENT = "zygomatic résult.txt", b"quokka-positive " * 10_000


@pytest.fixture
def original(tmp_path):
    path = tmp_path / NAME
    path.write_bytes(CONTENT)
    return path


@pytest.fixture
def filled(home, vita, passphrase, original):
    assert vita("vault", "add", original).code == 0
    return next(home.root.glob("vault/*/content.age"))


def at_a_terminal(command, *answers):
    """The exit code and all that was shown, with each answer typed at a prompt."""
    own, theirs = pty.openpty()
    become = "import os, sys; os.login_tty(0); os.execvp(sys.argv[1], sys.argv[1:])"
    environment = {k: v for k, v in os.environ.items() if not k.endswith("_PASSPHRASE")}
    arguments = [sys.executable, "-c", become, *map(str, command)]
    with subprocess.Popen(arguments, stdin=theirs, env=environment) as process:
        os.close(theirs)
        shown, waiting = b"", list(answers)
        while select.select([own], [], [], 120)[0]:
            try:
                shown += (more := os.read(own, 4096))
            except OSError:
                break
            if not more:
                break
            if waiting and shown.endswith(b": "):
                os.write(own, waiting.pop(0).encode() + b"\n")
        os.close(own)
    return process.returncode, shown.decode(errors="replace")


@pytest.mark.slow
def test_a_file_comes_back_as_it_went_in(home, vita, passphrase, original, tmp_path):
    (empty := tmp_path / "empty").touch()
    added = vita("vault", "add", original, empty)
    assert f"The original is still at {original}" in added.err
    assert "inside the home" not in added.err
    assert original.read_bytes() == CONTENT
    listed = vita("vault", "list", "--json").json
    assert [(each["name"], each["size"]) for each in listed] == [("empty", 0), (NAME, len(CONTENT))]
    assert "160 kB" in vita("vault", "list").out
    (out := tmp_path / "out").mkdir()
    for name in ("empty", "Zygomatic re\u0301sult.txt"):
        assert vita("vault", "get", name, "--out", out).code == 0
    assert {each.name: each.read_bytes() for each in out.iterdir()} == {NAME: CONTENT, "empty": b""}
    assert stat.S_IMODE((out / NAME).stat().st_mode) == 0o600


def test_no_name_content_or_passphrase_is_plain_in_the_home_git_or_a_backup(
    home, vita, filled, passphrase, files_of, tmp_path
):
    assert vita("vault", "get", NAME + "x").code == 1
    assert vita("checkin", "Slept well").code == 0
    update_index(home)
    assert snapshots.commit(home, [home.root], "All") is None
    assert vita("backup", tmp_path / "b.tar.gz").code == 0
    files = files_of(home.root)
    objects = [zlib.decompress(v) for k, v in files.items() if k.startswith(".git/objects/")]
    with tarfile.open(tmp_path / "b.tar.gz") as tar:
        assert f"home/{home.relative(filled)}" in tar.getnames()
        saved = [tar.extractfile(each).read() for each in tar if each.isfile()]
    everything = b"".join([*files.values(), *objects, *saved, *map(os.fsencode, files)])
    assert b"Slept well" in b"".join(objects)
    for secret in (b"zygomatic", b"quokka", b"with spaces", b"AGE-SECRET-KEY"):
        assert secret not in everything
    with Repo(str(home.root)) as repo:
        assert not [name for name in repo.open_index() if b"vault" in name]
    assert vita("search", "zygomatic quokka", "--json").json == []


@pytest.mark.slow
def test_a_wrong_passphrase_changes_nothing(home, vita, filled, original, files_of, monkeypatch):
    before = files_of(home.root / "vault")
    monkeypatch.setenv("VITA_VAULT_PASSPHRASE", "another")
    for command in (
        ("add", original, "--name", "b"),
        ("list",),
        ("get", NAME, "--out", "-"),
        ("remove", NAME, "--yes"),
    ):
        outcome = vita("vault", *command)
        assert (outcome.code, outcome.out) == (1, "")
        assert "That passphrase does not open the vault" in outcome.err
    assert files_of(home.root / "vault") == before


@pytest.mark.slow
def test_a_lost_or_foreign_key_does_not_begin_a_second_vault(
    home, vita, filled, original, passphrase
):
    key = home.root / "vault" / "key.age"
    key.unlink()
    assert "key.age is missing" in vita("vault", "add", original, "--name", "b").err
    assert not key.exists()
    key.write_bytes(b"")
    assert "key of the vault is damaged" in vita("vault", "list").err
    key.write_bytes(pyrage.passphrase.encrypt(b"%s" % str(Key()._identity).encode(), passphrase))
    assert "opens nothing" in vita("vault", "add", original, "--name", "b").err
    assert count_items(home) == 1


def test_a_vault_made_while_the_person_types_is_not_replaced(home, passphrase):
    def slowly(is_new):
        open_vault(home, lambda _: passphrase, may_make=True).add("first", [b"1"])
        return "another"

    with pytest.raises(VitaError, match="does not open"):
        open_vault(home, slowly, may_make=True)
    assert open_vault(home, lambda _: passphrase).find("first").size == 1


def test_a_name_is_never_taken_over_and_the_rest_is_still_added(vita, filled, original, tmp_path):
    assert "already" in vita("vault", "add", original).out
    original.write_bytes(b"other")
    (second := tmp_path / "second").write_bytes(b"2")
    outcome = vita("vault", "add", original, tmp_path, tmp_path / "none", second, "--json")
    assert (outcome.code, [each["name"] for each in outcome.json]) == (1, ["second"])
    for cause in ("another file of that name", "it is a folder", "no such file"):
        assert cause in outcome.err
    assert vita("vault", "get", NAME, "--out", "-").out == CONTENT.decode()
    for name in ("../up", "..", " "):
        assert "with no folder" in vita("vault", "add", second, "--name", name).err


@pytest.mark.parametrize("has_nameless_files", [True, False])
def test_get_overwrites_only_by_force(vita, filled, tmp_path, monkeypatch, has_nameless_files):
    if not has_nameless_files:
        monkeypatch.setattr(aside, "_nameless", lambda folder: None)
    (out := tmp_path / "out").mkdir()
    (out / NAME).write_text("mine")
    monkeypatch.chdir(out)
    assert "is there already" in vita("vault", "get", NAME).err
    assert (out / NAME).read_text() == "mine"
    assert vita("vault", "get", NAME, "--force").code == 0
    assert [(e.read_bytes(), e.stat().st_mode & 0o777) for e in out.iterdir()] == [(CONTENT, 0o600)]


def test_plain_files_inside_the_home_are_warned_of(home, vita, filled):
    inside = home.root / "memory" / "note.txt"
    assert "inside the home" in vita("vault", "get", NAME, "--out", inside).err
    assert "git's history" in vita("vault", "add", inside).err
    assert vita("vault", "get", NAME, "--out", home.root / "vault").code == 1
    assert not (home.root / "vault" / NAME).exists()


@pytest.mark.parametrize("damage", [lambda c: c[:-1], lambda c: c[:70_000], lambda c: c[::-1]])
def test_a_damaged_item_writes_nothing_and_is_not_called_kept(
    vita, filled, original, tmp_path, damage
):
    filled.write_bytes(damage(filled.read_bytes()))
    (out := tmp_path / "out").mkdir()
    for outcome in (vita("vault", "get", NAME, "--out", out), vita("vault", "add", original)):
        assert (outcome.code, f"{filled} is missing, damaged" in outcome.err) == (1, True)
    assert not list(out.iterdir())


def test_a_damaged_label_hides_no_other_and_a_newer_vault_is_refused(home, vita, filled, original):
    vita("vault", "add", original, "--name", "b")
    filled.with_name("label.age").write_bytes(b"x")
    outcome = vita("vault", "list", "--json")
    assert (outcome.code, [each["name"] for each in outcome.json]) == (1, ["b"])
    (home.root / "vault" / "vault.json").write_text('{"version": 2}')
    assert "newer VITA" in vita("vault", "list").err


def test_remove_needs_a_yes(home, vita, filled):
    assert "--yes" in vita("vault", "remove", NAME).err
    assert filled.exists()
    assert vita("vault", "remove", NAME, "--yes").code == 0
    assert not list(home.root.glob("vault/*/*"))
    assert vita("vault", "list", "--json").json == []


def test_a_full_disk_at_the_last_write_is_not_passed_over():
    class Full(io.BytesIO):
        def write(self, block):
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        Key().encrypt([b"short"], Full())


def test_a_busy_moment_neither_weakens_a_key_nor_locks_it(monkeypatch):
    def key_of(work):
        stanza = b"-> scrypt %s %d\n%s" % (b"A" * 22, work, b"A" * 43)
        return b"age-encryption.org/v1\n%s\n--- %s\n%s" % (stanza, b"A" * 43, bytes(32))

    with pytest.raises(VitaError, match="more work"):
        unseal(key_of(40), lambda _: "words", what="it")
    real, works, key = pyrage.passphrase.decrypt, iter([13, 19, 14]), Key()
    answers = iter([None, None, str(key._identity).encode()])
    monkeypatch.setattr(pyrage.passphrase, "encrypt", lambda *given: key_of(next(works)))
    monkeypatch.setattr(
        pyrage.passphrase, "decrypt", lambda *given: next(answers) or real(key_of(40), "words")
    )
    assert key.sealed("words") == key_of(19)
    assert str(unseal(key_of(19), lambda _: "words", what="it")._identity) == str(key._identity)


@pytest.mark.slow
def test_a_kill_while_adding_loses_nothing_and_leaves_nothing_plain(
    home, vita, filled, original, files_of
):
    with subprocess.Popen([*VITA, "vault", "add", "-", "--name", "b"], stdin=subprocess.PIPE) as p:
        p.stdin.write(CONTENT * 30)  # which returns only once most of it was taken
        p.stdin.flush()
        p.kill()
    assert list(home.root.glob("vault/.*partial"))
    assert b"quokka" not in b"".join(files_of(home.root).values())
    assert [each["name"] for each in vita("vault", "list", "--json").json] == [NAME]
    assert vita("vault", "add", original, "--name", "b").code == 0
    assert not list(home.root.glob("vault/.*partial"))


@pytest.mark.slow
def test_without_a_terminal_the_passphrase_is_piped_or_missed(filled, passphrase, monkeypatch):
    monkeypatch.delenv("VITA_VAULT_PASSPHRASE")

    def run(*words, given):
        return subprocess.run([*VITA, "vault", *words], input=given, capture_output=True)

    piped = run("list", "--json", given=f"{passphrase}\r\n".encode())
    assert json.loads(piped.stdout)[0]["name"] == NAME
    for missed in (run("list", given=b""), run("add", "-", "--name", "b", given=b"content\n")):
        assert (missed.returncode, b"needs a passphrase" in missed.stderr) == (1, True)
    assert run("list", "--passphrase=x", given=b"").returncode == 2


@pytest.mark.slow
def test_a_new_passphrase_is_typed_twice_unseen_and_age_opens_the_vault(home, original, tmp_path):
    add = [*VITA, "vault", "add", original]
    code, shown = at_a_terminal(add, "horse battery", "horse batterie")
    assert (code, "differ" in shown, (home.root / "vault").exists()) == (1, True, False)
    code, shown = at_a_terminal(add, "horse battery", "horse battery")
    assert (code, "horse" in shown, count_items(home)) == (0, False, 1)
    if not shutil.which("age"):
        pytest.skip("the age tool is not installed")
    content, out = next(home.root.glob("vault/*/content.age")), tmp_path / "by-age"
    age = ["age", "--decrypt", "--identity", home.root / "vault" / "key.age", "-o", out, content]
    assert at_a_terminal(age, "horse battery")[0] == 0
    assert out.read_bytes() == CONTENT
