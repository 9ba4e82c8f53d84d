"""Archives are written here from the documented format, so the first test also pins format 1."""

import gzip
import hashlib
import io
import json
import random
import tarfile

import pytest

from vita_pipeline.home import Home, VitaError
from vita_pipeline.safekeeping.restoring import restore_backup

FOLDERS = ("memory", "memory/_meta", ".git", "secrets")
FILES = {"memory/note.md": b"note", "noise": random.Random(0).randbytes(3000)}


def member(name, content=b"", kind=tarfile.REGTYPE, **fields):
    info = tarfile.TarInfo(name)
    info.type, info.size = kind, len(content)
    for field, value in fields.items():
        setattr(info, field, value)
    return info.tobuf(tarfile.PAX_FORMAT) + content + bytes(-len(content) % 512)


def made(files=FILES, *, listed=None, more=b"", after=b"", folders=FOLDERS, **changes):
    header = {"version": 1, "made_at": "2026-05-18T08:00:00Z", "has_secrets": True}
    header |= {"files": len(files), "folders": len(folders), "size": sum(map(len, files.values()))}
    text = json.dumps(header | changes).encode()
    entries = {
        name: {"sha256": hashlib.sha256(content).hexdigest(), "mtime_ns": 10**18}
        for name, content in (files if listed is None else listed).items()
    }
    manifest = json.dumps({"header": hashlib.sha256(text).hexdigest(), "files": entries})
    parts = [
        member("vita-backup.json", text),
        *(member(f"home/{name}", kind=tarfile.DIRTYPE) for name in folders),
        *(member(f"home/{name}", content) for name, content in files.items()),
        *(more, member("manifest.json", manifest.encode()), after, bytes(1024)),
    ]
    return gzip.compress(b"".join(parts), 6)


def restore(tmp_path, content, to="a/new"):
    (tmp_path / "backup").write_bytes(content)
    return restore_backup(tmp_path / "backup", Home(tmp_path / to), ask=None)


def test_a_backup_of_format_1_is_restored(tmp_path):
    restore(tmp_path, made())
    assert (tmp_path / "a/new/memory/note.md").read_bytes() == b"note"
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a", "backup"]


def special(kind, **fields):
    return lambda: made(more=member("home/x", kind=kind, **fields))


def holding(name):
    return lambda: made(FILES | {name: b"x"})


BAD = {
    "empty": (lambda: b"", "not a backup"),
    "a PDF": (lambda: b"%PDF-1.7" * 200, "not a backup"),
    "other gzip": (lambda: gzip.compress(b"words" * 200), "not a backup"),
    "other tar": (lambda: gzip.compress(member("a", b"a") + bytes(1024)), "not a backup"),
    "newer": (lambda: made(version=2, files={}, made_at=None), "newer VITA"),
    "bad header": (lambda: made(size="many"), "damaged"),
    "changed": (lambda: made(listed=FILES | {"noise": b"x"}), "noise is not as it was saved"),
    "missing": (lambda: made(listed=FILES | {"../x": b""}), "x is not as it was saved"),
    "unlisted": (lambda: made(listed={}), "not as it was saved"),
    "no home": (lambda: made({}, folders=()), "holds no home"),
    "upward": (holding("../../x"), "leads out"),
    "upward within": (holding("memory/../../x"), "leads out"),
    "two slashes": (holding("/x"), "leads out"),
    "absolute": (lambda: made(more=member("/no-such-folder/x")), "leads out"),
    "link": (special(tarfile.SYMTYPE, linkname=".."), "a link"),
    "hard link": (special(tarfile.LNKTYPE, linkname="home/noise"), "a link"),
    "device": (special(tarfile.CHRTYPE), "device"),
    "pipe": (special(tarfile.FIFOTYPE), "special file"),
    "sparse": (special(tarfile.GNUTYPE_SPARSE), "special file"),
    "twice": (lambda: made(more=member("home/noise")), "one name twice"),
    "under a file": (holding("noise/x"), "outside its folders"),
    "cache": (lambda: made(folders=(*FOLDERS, ".VITA")), "no backup has"),
    "the switch": (lambda: made(folders=(*FOLDERS, "secrets/Writes")), "no backup has"),
    "git's settings": (holding(".git/config"), "no backup has"),
    "git's hooks": (lambda: made(folders=(*FOLDERS, ".git/hooks")), "no backup has"),
    "a ledger's log": (holding("ledger.sqlite-wal"), "no backup has"),
    "after the end": (lambda: made(after=member("home/x")), "after its manifest"),
    "understated": (lambda: made(size=10), "more than it declares"),
    "too large": (lambda: made(size=10**18), "MB free"),
    "bomb": (lambda: made({"x": bytes(20 * 2**20)}), "far more"),
    "bomb in a name": (lambda: made(more=member("home/" + "x" * 2**20)), "far more"),
    "bomb behind": (lambda: made() + gzip.compress(bytes(2**22)), "far more"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_archive_is_refused_and_leaves_nothing(tmp_path, case):
    content, cause = BAD[case]
    with pytest.raises(VitaError, match=cause) as refusal:
        restore(tmp_path, content())
    assert str(tmp_path / "backup") in str(refusal.value)
    assert [each.name for each in tmp_path.iterdir()] == ["backup"]


def test_no_cut_and_no_changed_byte_passes(tmp_path):
    whole = made()
    places = [*range(10, len(whole), 41), *range(len(whole) - 8, len(whole))]
    for at in places:
        for content in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x11]) + whole[at + 1 :]):
            with pytest.raises(VitaError):
                restore(tmp_path, content)
        with pytest.raises(VitaError, match="cut off"):
            restore(tmp_path, whole[:at])
    assert [each.name for each in tmp_path.iterdir()] == ["backup"]


def test_a_tar_that_lacks_its_manifest_is_cut_off(tmp_path):
    plain = gzip.decompress(made())
    with tarfile.open(fileobj=io.BytesIO(plain)) as tar:
        end = tar.getmember("manifest.json").offset
    with pytest.raises(VitaError, match="cut off"):
        restore(tmp_path, gzip.compress(plain[:end]))


def test_nothing_is_overwritten(home, vita, tmp_path, files_of):
    (backup := tmp_path / "backup").write_bytes(made())
    (tmp_path / "used").mkdir()
    (tmp_path / "used" / ".hidden").write_text("mine")
    before = files_of(tmp_path)
    for place, cause in {
        (): "is a home already",
        (home.root,): "is a home already",
        ("--home", tmp_path / "used"): "is not empty",
        (backup,): "is a file",
        (backup / "below",): "Nothing was restored",
    }.items():
        outcome = vita("restore", backup, *place)
        assert (outcome.code, cause in outcome.err) == (1, True)
    assert vita("restore", backup, tmp_path / "a", "--home", tmp_path / "b").code == 2
    assert "does not exist" in vita("restore", tmp_path / "none", tmp_path / "a").err
    assert files_of(tmp_path) == before


def test_an_empty_folder_stays_itself_and_what_a_kill_left_is_cleared(tmp_path):
    (left := tmp_path / "new" / ".vita-restoring-x").mkdir(parents=True)
    (left / "lock").touch()
    inode = left.parent.stat().st_ino
    restore(tmp_path, made(), to="new")
    assert (Home(left.parent).exists(), left.exists()) == (True, False)
    assert left.parent.stat().st_ino == inode
