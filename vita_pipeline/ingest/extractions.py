"""The files under `memory/extracted/`: their names, and reading and writing them."""

import hashlib
import re
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from vita_pipeline.documents.extraction import SCHEMA_VERSION, Extraction
from vita_pipeline.home import Home
from vita_pipeline.home.files import decode_text, refuse_newer, write_atomically
from vita_pipeline.home.structured import load_json
from vita_pipeline.ingest.manifest import category_of

_PREFIXES = {"medical": "labs", "imaging": "imaging", "performance": "performance"}
_LONGEST_DESCRIPTION = 50  # characters, each up to four bytes of a file name's 255


def load_extraction(path: Path) -> Extraction | None:
    """None if the file is missing or is no valid extraction."""
    try:
        content = load_json(decode_text(path.read_bytes()))
        refuse_newer(path, content["schema_version"], known=SCHEMA_VERSION)
        return Extraction.model_validate(content)
    except (OSError, ValueError, KeyError, TypeError):
        return None


def save_extraction(home: Home, name: str, extraction: Extraction) -> str:
    """Returns the hash of what was written."""
    content = (extraction.model_dump_json(indent=1) + "\n").encode()
    write_atomically(home.root / name, content)
    return hashlib.sha256(content).hexdigest()


def extraction_name(source: str, extraction: Extraction, *, taken: Collection[str]) -> str:
    """`taken` holds names in lower case, as some file systems know no other."""
    category = category_of(source)
    prefix = "other" if extraction.document_type == "other" else _PREFIXES[category]
    described = re.sub(r"^\d{4}-\d\d-\d\d", "", PurePosixPath(source).stem)
    description = re.sub(r"[^\w-]+", "_", described).strip("_-")[:_LONGEST_DESCRIPTION] or "Report"
    day = extraction.document_date or "undated"
    stem = f"memory/extracted/{category}/{prefix}_{day}_{description}"
    is_free = f"{stem}.json".lower() not in taken
    return f"{stem}.json" if is_free else f"{stem}_{(extraction.sha256 or '')[:8]}.json"
