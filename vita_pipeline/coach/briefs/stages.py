"""What the brief's three assets do. Each leaves its result for the next, and none sends."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from vita_pipeline.coach.briefs import archive
from vita_pipeline.coach.briefs.drafting import Draft, draft
from vita_pipeline.coach.briefs.evidence import Evidence, gather
from vita_pipeline.coach.briefs.model import VERSION, Edition
from vita_pipeline.coach.briefs.verifying import count_faults, verify
from vita_pipeline.home import Home
from vita_pipeline.home.files import named_lock, read_cache, write_atomically
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.settings import load_settings

_Staged = TypeVar("_Staged", bound=BaseModel)


def brief_lock(home: Home) -> AbstractContextManager[None]:
    """Not the home's, for which a backfill would keep it waiting."""
    return named_lock(home.required(), "brief.lock")


def build_evidence(home: Home) -> Evidence | None:
    with brief_lock(home):
        if evidence := gather(home):
            _save(_file(home, "evidence"), "", evidence)
        else:
            _file(home, "evidence").unlink(missing_ok=True)
        return evidence


def build_draft(home: Home) -> Draft | None:
    """A model is paid once for the same evidence."""
    with brief_lock(home):
        if not (evidence := _evidence(home)):
            return None
        paid = home.model_answers / "brief.json"
        made = _load(paid, _inputs(home, evidence), Draft) or draft(home, evidence)
        if made.has_proposed and (again := gather(home)):  # what is on the board has changed
            _save(_file(home, "evidence"), "", evidence := again)
        for path in (_file(home, "draft"), *[paid] * bool(made.body)):
            _save(path, _inputs(home, evidence), made)
        return made


def build_verified(home: Home) -> Edition | None:
    with brief_lock(home):
        evidence = _evidence(home)
        made = evidence and _load(_file(home, "draft"), _inputs(home, evidence), Draft)
        if not evidence or not made:
            return None
        # Made afresh unless a model wrote it, whose second pass would be paid for again.
        edition = (made.body and load_verified(home)) or verify(home, evidence, made)
        _save(_file(home, "verified"), _inputs(home, evidence), edition)
        return edition


def check_verified(home: Home) -> int:
    """How many of its sentences do not hold. With any, it is taken away and so never delivered."""
    with brief_lock(home):
        edition = load_verified(home)
        if faults := count_faults(home, edition) if edition else 0:
            _file(home, "verified").unlink()
        return faults


def load_verified(home: Home) -> Edition | None:
    """The one that is next to be delivered."""
    evidence = _evidence(home)
    return _load(_file(home, "verified"), _inputs(home, evidence), Edition) if evidence else None


def _evidence(home: Home) -> Evidence | None:
    """None once its edition is stored, or its day is over."""
    evidence, today = _load(_file(home, "evidence"), "", Evidence), load_settings(home).today()
    next_one = today, archive.next_number(home, today)
    return evidence if evidence and (evidence.date, evidence.number) == next_one else None


def _inputs(home: Home, evidence: Evidence) -> str:
    settings = load_settings(home)
    return fingerprint(evidence.model_dump(), settings.model, settings.coach.mode)


def _file(home: Home, name: str) -> Path:
    return home.cache / "brief" / f"{name}.json"


def _save(path: Path, inputs: str, content: BaseModel) -> None:
    head = f'{{"version": {VERSION}, "inputs": "{inputs}", "content": '
    write_atomically(path, f"{head}{content.model_dump_json()}}}\n")


def _load(path: Path, inputs: str, shape: type[_Staged]) -> _Staged | None:
    stored = read_cache(path)
    try:
        is_current = (stored["version"], stored["inputs"]) == (VERSION, inputs)
        return shape.model_validate(stored["content"]) if is_current else None
    except (KeyError, ValueError):
        return None
