"""The home's folder: whether it is whole, who can read it, and whether it leaves the machine."""

import os
import re
import shlex
import shutil
import stat
import subprocess
from collections.abc import Iterator
from pathlib import Path

from vita_pipeline.checkup.findings import (
    Check,
    Found,
    HaltError,
    Patient,
    ok,
    problem,
    size,
    warning,
)
from vita_pipeline.home import VitaError, snapshots
from vita_pipeline.home.paths import CATEGORIES
from vita_pipeline.store.generations import current_generation
from vita_pipeline.trends.markdown import listed

# Our choices. A build writes a whole new record beside the old one.
_LEAST_BYTES, _FEW_BYTES = 100_000_000, 1_000_000_000
_OTHERS = stat.S_IRWXG | stat.S_IRWXO
_CLOUD = re.compile(
    r"(?i)(Dropbox|OneDrive|Google ?Drive|iCloud ?Drive|Nextcloud|ownCloud|pCloud ?Drive)( [-(].*)?"
    r"|Mobile Documents|CloudStorage|My Drive"
)
_MARKS = {".stfolder": "Syncthing", ".dropbox.cache": "Dropbox"}
_NETWORK = re.compile(
    r"nfs\d?|cifs|smb\w*|afpfs|webdav|davfs|9p|drvfs|vboxsf|fuse\.(sshfs|rclone|s3fs|gvfsd-fuse)"
)
_MOUNTS = Path("/proc/mounts")
_MOVE = (
    "Stop VITA, move the folder to this machine's own disk, such as ~/vita, and name it with "
    "VITA_HOME. Keep an encrypted backup in the old place instead."
)


def _home(patient: Patient) -> Iterator[Found]:
    home = patient.home
    if not home.exists():
        has_files = home.settings_file.exists() or home.sources.is_dir()
        raise VitaError(
            f"{home.meta} is missing." if has_files else f"There is no home in {home.root}."
        )
    try:
        home.required()
    except VitaError as error:  # another format, whose files these checks would misjudge
        raise HaltError(problem(str(error), "Do as it says.")) from None
    folders = (*(home.sources / category for category in CATEGORIES), home.data, home.trends)
    if missing := [f"{home.relative(each)}/" for each in folders if not each.is_dir()]:
        mend = "Put back what you moved, or make them empty with `vita init`."
        yield warning(f"{home.root} lacks {listed(missing)}.", mend)
    else:
        yield ok(str(home.root))


def _permissions(patient: Patient) -> Iterator[Found]:
    home = patient.home
    root, secrets = shlex.quote(str(home.root)), shlex.quote(str(home.secrets))
    written = home.root, home.meta, home.cache, home.extracted, home.trends, home.ledger_file
    if shut := [str(e) for e in written if e.exists() and not os.access(e, os.R_OK | os.W_OK)]:
        yield problem(
            f"You cannot read and write {listed(shut, most=3)}.",
            f"Run `chmod -R u+rwX {root}`. If another user owns it, take it over with chown first.",
        )
    if is_open := home.root.stat().st_mode & _OTHERS:
        yield warning("Other users of this machine can open the home.", f"Run `chmod 700 {root}`.")
    if home.secrets.is_dir() and home.secrets.stat().st_mode & _OTHERS:
        files = (each for each in home.secrets.rglob("*") if each.is_file())
        if any(each.stat().st_mode & _OTHERS and each.stat().st_size for each in files):
            found = "The files in secrets/ are not for your eyes alone."
            yield (problem if is_open else warning)(found, f"Run `chmod -R go= {secrets}`.")


def _disk(patient: Patient) -> Iterator[Found]:
    free, record = shutil.disk_usage(patient.home.root).free, current_generation(patient.home)
    needed = _LEAST_BYTES + (2 * record.path.stat().st_size if record else 0)
    mend = f"Free {size(needed + _FEW_BYTES - free)} on the disk that holds the home."
    if free < needed:
        yield problem(f"{size(free)} free, and a build may take {size(needed)}.", mend)
    elif free < needed + _FEW_BYTES:
        yield warning(f"Only {size(free)} free.", mend)
    else:
        yield ok(f"{size(free)} free.")


def _location(patient: Patient) -> Iterator[Found]:
    root = patient.home.root.resolve()
    named = (part for part in root.parts if _CLOUD.fullmatch(part))
    marked = (
        n for each in (root, *root.parents) for m, n in _MARKS.items() if os.path.lexists(each / m)
    )
    if service := next(named, None) or next(marked, None):
        yield warning(
            f"The home seems to be synced ({service}). That copies your records and keys off this "
            "machine, and a copy of the ledger in use can be damaged.",
            _MOVE,
        )
    if _NETWORK.fullmatch(kind := _file_system(root)):
        found = (
            f"The home is on a shared file system ({kind}), where locks and the ledger can fail."
        )
        yield warning(found, _MOVE)


def _file_system(folder: Path) -> str:
    if _MOUNTS.exists():
        lines = (line.split() for line in os.fsdecode(_MOUNTS.read_bytes()).splitlines())
        mounts = {Path(each[1].replace("\\040", " ")): each[2] for each in lines if each[2:]}
    else:  # macOS prints `//me@nas/share on /Volumes/share (smbfs, nodev)`
        try:
            text = subprocess.run(
                ["/sbin/mount"], capture_output=True, timeout=5, check=False
            ).stdout
        except (OSError, subprocess.TimeoutExpired):
            return ""
        mounts = {Path(at): kind for at, kind in re.findall(r" on (.+) \((\w+)", os.fsdecode(text))}
    return next((mounts[each] for each in (folder, *folder.parents) if each in mounts), "")


def _git(patient: Patient) -> Iterator[Found]:
    """A remote's address can hold a token, so only its name is told."""
    from dulwich.repo import Repo

    home = patient.home
    root = shlex.quote(str(home.root))
    if not (home.root / ".git").exists():
        yield ok("The home has no repository of its own.")
        return
    try:
        with Repo(str(home.root)) as repo:
            sections = list(repo.get_config().sections())
            head = repo.refs.follow(b"HEAD")[1]  # type: ignore[arg-type]
            is_whole = head is None or head in repo.object_store
    except Exception:  # dulwich has no common base for a damaged repository
        sections, is_whole = [], False
    if not is_whole:
        yield warning(
            "The home's git repository is damaged, so no snapshot is taken.",
            f"Run `mv {root}/.git {root}/.git-damaged`. The next snapshot begins a new history.",
        )
    for name in (os.fsdecode(e[1]) for e in sections if e[0] == b"remote" and e[1:]):
        if snapshots.is_own(home):
            yield warning(
                f"The home's repository has the remote {name}. A push sends your reports there.",
                f"Run `git -C {root} remote remove {shlex.quote(name)}`, unless you want that.",
            )
        else:
            yield warning(
                f"The home is in a repository that VITA did not make, with the remote {name}. "
                "Only its .gitignore keeps your records from a push.",
                "Keep your record in a folder of its own: `vita backup` saves it, and "
                "`vita restore FILE DIR` makes the new home.",
            )


CHECKS = [
    Check(
        "home", _home, mend="Run `vita init`, or name your home with --home or VITA_HOME.", needs=()
    ),
    Check("permissions", _permissions, "Only you can open the home and its secrets."),
    Check("disk", _disk),
    Check("location", _location, "No sign of a synced or shared folder."),
    Check("git", _git, "The home's repository has no remote."),
]
