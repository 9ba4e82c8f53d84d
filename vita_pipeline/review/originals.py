"""The source file behind a line of the manifest, if it may be shown."""

import hashlib
from pathlib import Path

from vita_pipeline.documents.pages.opening import MAX_BYTES
from vita_pipeline.documents.pages.pictures import picture_suffix
from vita_pipeline.home import Home, VitaError
from vita_pipeline.ingest.manifest import source_file
from vita_pipeline.ingest.scanning import on_disk


def original_path(home: Home, source: str) -> Path:
    """A link may lead anywhere, so what counts is where the file really lies."""
    name = source_file(source)
    try:
        path = on_disk(home.root / source).resolve(strict=True)
    except (OSError, RuntimeError, ValueError):
        raise VitaError(f"{name} is no longer in the home.") from None
    if not path.is_relative_to(home.root.resolve() / home.relative(home.sources)):
        raise VitaError(f"{name} is a link that leads out of the sources, so it is not shown.")
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise VitaError(f"{name} is too large to show, or no file.")
    return path


def original_content(home: Home, source: str, sha256: str) -> bytes:
    content = original_path(home, source).read_bytes()
    if hashlib.sha256(content).hexdigest() != sha256:
        raise VitaError(f"{source_file(source)} has changed since it was read.")
    return content


def has_pictures(path: Path) -> bool:
    """A PDF or a picture. The pages of other files are only the reader's own typesetting."""
    with path.open("rb") as file:
        start = file.read(1024)
    return bool(picture_suffix(start)) or (b"%PDF-" in start and not start.startswith(b"PK"))
