"""The home's own git repository: no remote, no hooks, no signing, and never anyone else's."""

import os
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from vita_pipeline.home import clock
from vita_pipeline.home.errors import VitaError, causes_of, is_disk_full
from vita_pipeline.home.files import named_lock, write_atomically
from vita_pipeline.home.paths import Home
from vita_pipeline.home.settings import load_settings

if TYPE_CHECKING:
    from dulwich.repo import Repo

VERSION = 1
_MARK = "vita-snapshots"  # inside `.git`, where a clone does not carry it
_COMMITTING = "vita-committing"
_AUTHOR = b"VITA <vita@localhost>"
IGNORED = """\
# VITA leaves these out of its snapshots.
/secrets/
/vault/
/.vita/
/data/
/exports/
/inbox/
/ledger.sqlite*
/memory/_meta/*.jsonl
/memory/_meta/nights.json
/memory/_meta/staleness.json
*.age
*.zip
.env*
*.key
*.pem
*.p12
*.pfx
id_rsa*
id_ecdsa*
id_ed25519*
*[Tt]oken
*[Tt]okens
*[Tt]oken.*
*[Tt]okens.*
*[Cc]redentials
*[Cc]redential.*
*[Cc]redentials.*
*.vita-partial
.DS_Store
"""
_RECORD = (
    *("memory", "trends", "profile", "goals", "checkins", "training"),
    *("vita.toml", "markers.toml", "exercises.toml", ".gitignore"),
)


def begin(home: Home, *, is_empty: bool) -> None:
    """For `vita init`. A folder that was empty gets its repository wherever it lies."""
    try:
        if load_settings(home).snapshots.enabled and _make(home, may_nest=is_empty):
            _commit(home, [home.root / ".gitignore"], "Begin the home")
    except (VitaError, OSError):
        return  # The first commit tries again, and tells what is wrong.


def whole(home: Home) -> list[Path]:
    """What VITA knows to be the record. A file that merely lies in the home may be anything."""
    return [home.root / name for name in _RECORD]


def commit(home: Home, paths: Iterable[Path], message: str) -> str | None:
    """Commit these files and folders alone, as they are now or as gone. Gives any warning."""
    try:
        if not load_settings(home).snapshots.enabled:
            return None
        with named_lock(home, "snapshots.lock"):
            is_new = _make(home, may_nest=False)
            if is_own(home):
                with _healing_locks(home.root / ".git"):
                    _commit(home, [*paths, *[home.root / ".gitignore"] * is_new], message)
    except Exception as error:  # dulwich has no common base for a damaged repository
        cause = error.strerror if isinstance(error, OSError) else None
        cause = str(error) if isinstance(error, VitaError) else cause or type(error).__name__
        return (
            f"Nothing was committed to {home.root / '.git'} ({cause}). No file was lost. "
            "`git status` there may say more."
        )
    return None


def is_own(home: Home) -> bool:
    folder = home.root / ".git"
    try:
        return not folder.is_symlink() and int((folder / _MARK).read_bytes()) <= VERSION
    except (OSError, ValueError):
        return False


def _make(home: Home, *, may_nest: bool) -> bool:
    """It is made aside and renamed, so that a kill leaves no repository without its mark."""
    root = home.root.resolve()
    around = (root,) if may_nest else (root, *root.parents)
    if any(os.path.lexists(folder / ".git") for folder in around):
        return False
    import tempfile

    from dulwich.config import ConfigDict
    from dulwich.repo import Repo

    with tempfile.TemporaryDirectory(prefix=".vita-git-", dir=root) as aside:
        # An empty configuration, or the person's templates and their hooks would come along.
        with Repo.init(aside, config=ConfigDict(), default_branch=b"main") as repo:  # type: ignore[arg-type]
            folder = Path(repo.controldir())
        (folder / "info" / "exclude").write_text(IGNORED, "utf-8")
        (folder / _MARK).write_text(f"{VERSION}\n", "utf-8")
        folder.chmod(0o700)
        folder.rename(root / ".git")
    if not (root / ".gitignore").exists():
        write_atomically(root / ".gitignore", IGNORED)
    return True


@contextmanager
def _healing_locks(folder: Path) -> Iterator[None]:
    """Git's locks are files, which outlive a kill. A mark tells VITA's from the person's own."""
    mark = folder / _COMMITTING
    if mark.exists():
        for lock in folder.rglob("*.lock"):
            lock.unlink()
    mark.touch()
    try:
        yield
    except Exception as error:
        if is_disk_full(error):  # on which dulwich leaves its lock too
            _drop_quietly(error)
        else:
            mark.unlink()
        raise
    mark.unlink()


def _drop_quietly(error: Exception) -> None:
    """dulwich's open file fails once more when it is collected, and would print a traceback."""
    hook, sys.unraisablehook = sys.unraisablehook, lambda unraisable: None
    try:
        for cause in causes_of(error):
            traceback.clear_frames(cause.__traceback__)
    finally:
        sys.unraisablehook = hook


def _commit(home: Home, paths: list[Path], message: str) -> None:
    """From the objects up, which passes by hooks, filters and whatever the person has staged."""
    from dulwich.index import commit_tree, index_entry_from_stat
    from dulwich.object_store import iter_tree_contents
    from dulwich.objects import Blob, Commit, Tree
    from dulwich.repo import Repo

    with Repo(str(home.root)) as repo:
        store, parent = repo.object_store, repo.refs.follow(b"HEAD")[1]  # type: ignore[arg-type]
        head = store[parent] if parent else None
        tree = store[head.tree] if isinstance(head, Commit) else Tree()
        assert isinstance(tree, Tree)
        committed = {
            each.path: (each.mode, each.sha)
            for each in iter_tree_contents(store, tree.id if head else None)
        }
        index, before, files = repo.open_index(), dict(committed), dict(_files(home, paths))
        for name, path in files.items():
            try:
                status, blob = path.stat(), Blob.from_string(path.read_bytes())
            except FileNotFoundError:  # the pipeline has removed it since
                continue
            if committed.get(name, (0, None))[1] != blob.id:
                store.add_object(blob)
                committed[name] = 0o100644, blob.id
                index[name] = index_entry_from_stat(status, blob.id, mode=0o100644)
        for name in before.keys() - files.keys():
            path = home.root / os.fsdecode(name)
            if not path.is_file() and any(map(path.is_relative_to, paths)):
                del committed[name]
                with suppress(KeyError):
                    del index[name]
        if committed == before:
            return
        new = Commit()
        new.tree = commit_tree(
            store, [(name, sha, mode) for name, (mode, sha) in committed.items()]
        )
        new.parents = [parent] if parent else []
        new.author = new.committer = _AUTHOR
        new.author_time = new.commit_time = int(clock.now().timestamp())
        new.author_timezone = new.commit_timezone = 0
        new.message = f"{message}\n".encode()
        store.add_object(new)
        index.write()
        _advance(repo, parent, new.id)


def _advance(repo: "Repo", parent: bytes | None, new: bytes) -> None:
    from dulwich.objects import ObjectID
    from dulwich.refs import HEADREF

    if not repo.refs.set_if_equals(HEADREF, ObjectID(parent) if parent else None, ObjectID(new)):
        raise VitaError("another commit was made at the same moment")


def _files(home: Home, paths: Iterable[Path]) -> list[tuple[bytes, Path]]:
    """No link, which may lead to a secret, and nothing that VITA's or the person's rules ignore."""
    from dulwich.ignore import IgnoreFilter

    own = home.root / ".gitignore"
    rules = [IgnoreFilter(IGNORED.encode().splitlines()[1:])]
    rules += [IgnoreFilter.from_path(own)] if own.is_file() else []
    every = (each for path in paths for each in (path, *sorted(path.rglob("*"))))
    found, root = [], home.root.resolve()
    for path in every:
        name = path.relative_to(home.root)
        if not path.is_file() or path.resolve() != root / name or ".git" in name.parts:
            continue
        names = [f"{each.as_posix()}/" for each in name.parents[:-1]] + [name.as_posix()]
        if not any(rule.is_ignored(os.fsencode(each)) for rule in rules for each in names):
            found.append((os.fsencode(name.as_posix()), path))
    return found
