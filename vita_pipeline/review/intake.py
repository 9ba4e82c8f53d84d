"""Take uploaded files into the home, as `vita add` takes those that it is given."""

import hashlib
import re
from pathlib import Path

from vita_pipeline.home import Home
from vita_pipeline.home.errors import explain
from vita_pipeline.home.files import home_lock, printable, write_atomically
from vita_pipeline.home.hashes import sha256_of, visible_files
from vita_pipeline.imports.adding import ExportAdder
from vita_pipeline.imports.answers import Given
from vita_pipeline.ingest.adding import add_documents, free_path, unnumbered
from vita_pipeline.review import uploads
from vita_pipeline.review.uploads import Taken

_MOST_TRIES = 2
_CRASHED = "taking this upload in was cut short twice. Add its files one by one."


def take_uploads(home: Home) -> set[str]:
    """The reports that were copied, which are yet to be filed by their kind."""
    if not uploads.waiting_uploads(home):
        return set()
    copied: set[str] = set()
    with home_lock(home):
        uploads.clear_receipts(home, only_old=True)
        for upload in uploads.waiting_uploads(home):
            # A file that crashes this process must not stop every later update.
            tries = len(list(upload.glob("try-*")))
            (upload / f"try-{tries}").touch()
            try:
                files = _take(home, upload) if tries < _MOST_TRIES else _refuse(upload, _CRASHED)
            except Exception as error:
                files = _refuse(upload, explain(error))
            uploads.write_receipt(upload, files)
            copied |= {each.path for each in files if each.outcome == "copied" and each.sha256}
    return copied


def _refuse(upload: Path, cause: str) -> list[Taken]:
    names = (printable(path.name) for path in uploads.offered_in(upload))
    return [Taken(name=name, outcome="refused", said=cause) for name in names]


def _take(home: Home, upload: Path) -> list[Taken]:
    place = re.compile(re.escape(printable(str(upload / uploads.FILES))) + r"[/\\]\d+[/\\]")
    exports, locked = ExportAdder(home, Given()), dict[str, str]()

    def keep(given: str, name: str, content: bytes) -> None:
        locked[given] = hashlib.sha256(content).hexdigest()
        folder = upload / uploads.LOCKED / locked[given]
        write_atomically(free_path(folder, name, ".pdf"), content)

    before = {printable(home.relative(file)) for file in visible_files(home.data)}
    added = add_documents(home, uploads.offered_in(upload), claim=exports.claim, on_locked=keep)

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
            for given, cause in [*added.refused, *exports.refused]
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
