"""The training log, to read and to correct. An edit never overwrites what it has not seen."""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query
from fastapi.responses import Response
from pydantic import BaseModel, Field, ValidationError

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import read_cache, write_atomically
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.journal.training_log.index import log_lock
from vita_pipeline.journal.training_log.lines import read_log
from vita_pipeline.web.pages.training.log_file import LogFile, typed_lines
from vita_pipeline.web.pages.training.log_reading import bears_on_the_plan, understood
from vita_pipeline.web.pages.training.merging import edits, merge
from vita_pipeline.web.pages.training.standing import kept_open, load_open, plan_afresh
from vita_pipeline.web.site import Visit

router = APIRouter(prefix="/log")

_Name = Annotated[str, Field(pattern=r"^[0-9a-f]*$")]


class _Edit(BaseModel):
    """The editor's form. One that was refused is kept in the cache until it is merged."""

    version: int = 1
    seen: str  # the file's hash, as it was shown
    first: int = Field(ge=0)  # the part's lines
    end: int = Field(ge=0)
    following: str = ""  # the heading after them
    shown: str = ""
    text: str = ""
    draft: _Name = ""  # the refused edit that this one merges


@router.get("")
def log(visit: Visit, line: int = 0, draft: Annotated[_Name, Query()] = "") -> Response:
    """`line` chooses the part that has it."""
    values: dict[str, Any] = {"opened": kept_open(visit), "conflict": None, "line": line}
    values["soon"] = [visit.today + timedelta(days=n) for n in (7, 13)]  # for the examples
    try:
        file = LogFile.read(visit.home)
    except VitaError as error:
        return visit.page("training/log.html", edit=None, problem=str(error), **values)
    parts = file.parts()
    part = next((each for each in parts if line - 1 in each), parts[-1])
    lines = file.lines(part.start, part.stop)
    if refused := _load_draft(visit.home, draft):
        part = _now_at(file, refused)
        base, now = typed_lines(refused.shown), file.lines(part.start, part.stop)
        lines, clashes = merge(base, typed_lines(refused.text), now)
        values["conflict"] = {"typed": refused.text, "edits": edits(base, now), "clashes": clashes}
    edit = _Edit(
        seen=file.version,
        first=part.start,
        end=part.stop,
        following="".join(file.lines(part.stop, part.stop + 1)),
        shown=_text(file.lines(part.start, part.stop)),
        text=_text(lines),
        draft=draft if refused else "",
    )
    days = file.headings
    spans = {each.start: _span([days[at] for at in each if at in days]) for each in parts[::-1]}
    return visit.page("training/log.html", edit=edit, spans=spans, **values)


@router.post("")
def save(visit: Visit, edit: Annotated[_Edit, Form()]) -> Response:
    home, lines = visit.home, typed_lines(edit.text)
    with log_lock(home):
        read_log(home)  # refuses one of a newer format
        before = load_open(home, visit.today)  # so that this edit is told from an earlier one
        file = LogFile.read(home)
        if file.version != edit.seen or not edit.first <= edit.end <= len(file.raw):
            name = fingerprint(edit.seen, edit.first, edit.text)
            write_atomically(_draft_file(home, name), edit.model_dump_json(), private=True)
            return visit.go(f"/training/log?draft={name}")
        changes = edits(file.lines(edit.first, edit.end), lines)
        if changes:
            file.write(home, range(edit.first, edit.end), lines)
        after = load_open(home, visit.today) if changes else before
    if edit.draft:
        _draft_file(home, edit.draft).unlink(missing_ok=True)
    back = "/training/log" + f"?line={edit.first + len(lines)}" * bool(edit.following)
    if not changes:
        return visit.go(back, "Nothing was changed.")
    if bears_on_the_plan(before, after):
        plan_afresh(visit)
    told = understood(before, after, [line for each in changes for line in each.come])
    return visit.go(back, "\n".join(["Saved.", *told]), "note")


def _now_at(file: LogFile, edit: _Edit) -> range:
    """Its part, by the headings around it. Where one is gone, up to that end of the file."""
    opening = typed_lines(edit.shown)[:1]
    first = file.place_of(opening[0], edit.first) if edit.first and opening else None
    end = file.place_of(edit.following, edit.end) if edit.following else None
    return range(first or 0, end if end is not None and end >= (first or 0) else len(file.raw))


def _span(days: list[str]) -> str:
    return " to ".join(dict.fromkeys([min(days), max(days)])) if days else "No dated entry"


def _text(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _draft_file(home: Home, name: str) -> Path:
    return home.cache / "log-drafts" / f"{name}.json"


def _load_draft(home: Home, name: str) -> _Edit | None:
    with suppress(ValidationError):
        return _Edit.model_validate(read_cache(_draft_file(home, name))) if name else None
    return None
