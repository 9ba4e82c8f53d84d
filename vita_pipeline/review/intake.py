"""Take uploaded files into the home, as `vita add` takes those that it is given."""

import hashlib
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.errors import explain
from vita_pipeline.home.files import home_lock, printable, write_atomically
from vita_pipeline.home.hashes import sha256_of, visible_files
from vita_pipeline.imports.adding import ExportAdder
from vita_pipeline.imports.answers import Given
from vita_pipeline.ingest.adding import add_documents, free_path, unnumbered
from vita_pipeline.ingest.filing import file_by_kind
from vita_pipeline.ingest.manifest import Manifest, load_manifest
from vita_pipeline.review import uploads
from vita_pipeline.review.uploads import Taken

_MOST_CRASHES = 2
_CRASHED = "taking this upload in crashed VITA twice."


def take_uploads(home: Home) -> list[str]:
    """Gives the reason for each that was not taken in. Its files are kept."""
    if not uploads.waiting_uploads(home):
        return []
    problems = []
    with home_lock(home):
        uploads.clear_receipts(home, only_old=True)
        for upload in uploads.waiting_uploads(home):
            try:
                problems.append(_take_or_set_aside(home, upload))
            except (VitaError, OSError) as error:  # the home's trouble, such as a full disk
                problems.append(f"An upload still waits in {upload}. {explain(error)}")
    return list(filter(None, problems))


def file_uploads(home: Home) -> bool:
    """Move the reports that have been read to the folder for their kind. True if any moved."""
    is_moved = False
    with home_lock(home):
        for upload, sources in uploads.unfiled_reports(home).items():
            is_moved |= file_by_kind(home, sources)
            manifest = load_manifest(home) or Manifest()
            unread = sources - manifest.entries.keys() - manifest.failures.keys()
            uploads.mark_unfiled(upload, is_unfiled=any((home.root / s).exists() for s in unread))
    return is_moved


def _take_or_set_aside(home: Home, upload: Path) -> str | None:
    """A file that crashes this process must not stop every later update."""
    crashes = len(list(upload.glob("try-*")))
    if crashes >= _MOST_CRASHES:
        return _set_aside(home, upload, _CRASHED)
    try:
        with _left_by_a_crash(upload / f"try-{crashes}"):
            files = _take(home, upload)
    except (VitaError, OSError):
        raise
    except Exception as error:
        return _set_aside(home, upload, explain(error))
    uploads.mark_unfiled(upload, is_unfiled=True)
    uploads.write_receipt(upload, files)
    return None


@contextmanager
def _left_by_a_crash(mark: Path) -> Iterator[None]:
    """The mark stays only if the process dies without having been asked to end."""

    def end(number: int, _: object) -> None:
        mark.unlink(missing_ok=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    is_main = threading.current_thread() is threading.main_thread()
    ending = (signal.SIGTERM, signal.SIGHUP) if is_main else ()
    unhandled = [number for number in ending if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in unhandled:
            signal.signal(number, end)
        mark.touch()
        yield
    finally:
        mark.unlink(missing_ok=True)
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)


def _set_aside(home: Home, upload: Path, cause: str) -> str:
    names = [printable(path.name) for path in uploads.offered_in(upload)]
    folder = home.relative(uploads.set_aside(home, upload))
    said = printable(f"{cause} The files are kept in {folder}/ in your home. Add them one by one.")
    uploads.write_receipt(upload, [Taken(name=n, outcome="refused", said=said) for n in names])
    return f"An upload was not taken in: {said}"


def _refuse_unless_whole(upload: Path) -> None:
    """A file that the disk did not give up is no bad file. Raises OSError."""
    for path in (upload / uploads.FILES).rglob("*"):
        if not path.is_dir():
            with path.open("rb") as file:
                hashlib.file_digest(file, "sha256")


def _take(home: Home, upload: Path) -> list[Taken]:
    place = re.compile(re.escape(printable(str(upload / uploads.FILES))) + r"[/\\]\d+[/\\]")
    exports, locked = ExportAdder(home, Given()), dict[str, str]()

    def keep(given: str, name: str, content: bytes) -> None:
        locked[given] = hashlib.sha256(content).hexdigest()
        folder = upload / uploads.LOCKED / locked[given]
        write_atomically(free_path(folder, name, ".pdf"), content)

    before = {printable(home.relative(file)) for file in visible_files(home.data)}
    added = add_documents(home, uploads.offered_in(upload), claim=exports.claim, on_locked=keep)
    if uncopied := [f"{place.sub('', given)}: {cause}" for given, cause in exports.refused]:
        raise VitaError(" ".join(uncopied))
    if added.refused:
        _refuse_unless_whole(upload)

    def taken(given: str, outcome: uploads.Outcome, path: str = "", said: str = "") -> Taken:
        sha256 = locked.get(given) or (path.startswith("memory/") and sha256_of(home.root / path))
        name = place.sub("", given)
        return Taken(name=name, outcome=outcome, path=path, sha256=sha256 or "", said=said)

    known = [*added.known, *exports.known]
    new_exports = sorted(exports.offered - before)
    stays = "An earlier file of that name stays. If this replaces it, delete {}."
    namesakes = " ".join(stays.format(source) for source in added.namesakes)
    return [
        *(
            taken(given, "locked" if given in locked else "refused", said=cause)
            for given, cause in added.refused
        ),
        *(
            taken(Path(path).name, "copied", path, namesakes * _is_namesake(path, added.namesakes))
            for path in [*added.copied, *new_exports]
        ),
        *(taken(given, "known", path) for given, path in known),
        *(taken(given, "passed_over") for given in exports.passed_over),
    ]


def _is_namesake(path: str, others: list[str]) -> bool:
    return unnumbered(path) in map(unnumbered, others)
