"""Each page is drawn once, in a process of its own, and kept in the home's cache."""

import json
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from vita_pipeline.documents.pages.opening import ocr_version
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import write_atomically
from vita_pipeline.home.fingerprints import code_version, fingerprint
from vita_pipeline.ingest.manifest import source_file
from vita_pipeline.ingest.passwords import load_passwords
from vita_pipeline.review.originals import original_content, original_path
from vita_pipeline.review.pages.drawing import LOCKED

SECONDS_TO_DRAW = 20.0

_COMMAND = [sys.executable, "-P", "-m", "vita_pipeline.review.pages.drawing"]
_SECONDS_BEFORE_RETRY = 120
_MOST_KEPT = 200  # pages, of up to a few megabytes
# Pages that share a lock wait for each other, so this many are drawn at once, and none twice.
_LOCKS = [threading.Lock() for _ in range(3)]
_failed: dict[Path, float] = {}


def drawn_page(home: Home, source: str, sha256: str, number: int) -> Path:
    original_path(home, source)
    scanned = home.cache / "ocr" / f"{sha256}-{number}-{ocr_version()}.json"
    name = fingerprint(sha256, number, scanned.is_file(), code_version("review/pages"))
    path, lock = home.cache / "pages" / f"{name}.png", _LOCKS[int(name, 16) % len(_LOCKS)]
    if not path.is_file() and not _has_failed(path) and lock.acquire(timeout=SECONDS_TO_DRAW):
        try:
            if not path.is_file() and not _has_failed(path):
                content = original_content(home, source, sha256)
                _draw(path, content, number, load_passwords(home).get(sha256), str(scanned))
        finally:
            lock.release()
    if not path.is_file():
        raise VitaError(f"Page {number} of {source_file(source)} could not be drawn.")
    return path


def is_wrong_password(content: bytes, password: str) -> bool:
    """Whatever else is wrong with the PDF is for its reader to say."""
    tried = _run(content, 1, password, None)
    return tried is not None and tried.returncode == LOCKED


def _has_failed(path: Path) -> bool:
    return path in _failed and time.monotonic() - _failed[path] < _SECONDS_BEFORE_RETRY


def _run(content: bytes, *request: object) -> "subprocess.CompletedProcess[bytes] | None":
    """None if it took too long."""
    try:
        return subprocess.run(
            _COMMAND,
            input=json.dumps(request).encode() + b"\n" + content,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=SECONDS_TO_DRAW,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return None


def _draw(path: Path, content: bytes, *request: object) -> None:
    drawn = _run(content, *request)
    if drawn is None or drawn.returncode:
        _failed[path] = time.monotonic()
        return
    write_atomically(path, drawn.stdout, private=True)
    with suppress(OSError):  # another thread may be clearing too
        kept = sorted(path.parent.glob("*.png"), key=lambda each: each.stat().st_mtime)
        for old in kept[:-_MOST_KEPT]:
            old.unlink()
