"""Each action as the corrections that record it. One that is refused records nothing."""

from datetime import date

from vita_pipeline.corrections.log import TYPED_IN, Correction
from vita_pipeline.documents.extraction import Problem, Result
from vita_pipeline.documents.measurement import measure
from vita_pipeline.documents.second_reader.need import can_be_read_again
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.ingest.successors import is_sheet
from vita_pipeline.review.deferred import with_deferred
from vita_pipeline.review.items import Item, find_item, find_marker, repeats_of, waiting_in
from vita_pipeline.review.typed import Typed, describe, own_part, values_for
from vita_pipeline.store import query


def confirm(home: Home, item: Item) -> tuple[list[Correction], list[str]]:
    """With, for a whole document, why some of its items cannot be confirmed."""
    if item.subject:
        return [_confirm_one(home, item, force=True)], []
    confirmed, left = [], []
    for each in waiting_in(home, item):
        try:
            confirmed.append(_confirm_one(home, each, force=False))
        except VitaError as error:
            left.append(str(error))
    if not confirmed and not left:
        raise VitaError(f"Nothing of {item.extraction.source_file} waits for review.")
    return confirmed, left


def _confirm_one(home: Home, item: Item, *, force: bool) -> Correction:
    """Only a value that is named by its own id may be implausible."""
    subject = item.subject
    if isinstance(subject, Result):
        try:
            values = values_for(subject, Typed(force=force), home_catalogue(home))
        except VitaError as error:
            raise VitaError(f"{subject.id} needs `vita review fix`: {error}") from None
        own = own_part(values, subject, Typed())
        return item.correction("confirm", f"confirmed {describe(values)}", **own)
    assert subject is not None
    if subject.kind == "unreadable_row":
        raise VitaError(f"{subject.id} has no value to confirm. Use `vita review fix` or `drop`.")
    if subject.left_out or (subject.kind == "date" and item.extraction.document_date is None):
        raise VitaError(f"{subject.id} needs a day: `vita review date {subject.id} 2026-05-14`.")
    return item.correction("dismiss", f"accepted that {subject.message}")


def fix(home: Home, item: Item, typed: Typed) -> Correction:
    subject, catalogue = item.subject, home_catalogue(home)
    if typed.is_empty:
        raise VitaError("Say what is right: --value, --unit, --marker, --date or --range.")
    if typed.day and typed == Typed(day=typed.day) and not isinstance(subject, Result):
        return _date_document(item, typed.day)
    if isinstance(subject, Result):
        values = values_for(subject, typed, catalogue)
        was = describe(subject.model_dump())
        now = describe(values) + (f" on {typed.day}" if typed.day else "")
        if typed.reference_range is not None:
            now += f", range {typed.reference_range or 'none'}"
        return item.correction("fix", f"{was} is now {now}", **own_part(values, subject, typed))
    row = subject if isinstance(subject, Problem) and subject.kind == "unreadable_row" else None
    if typed.value is None or not (typed.marker or (row and row.marker)):
        raise VitaError(
            "To add a result to a document, give --value, and --marker if none is read."
        )
    empty = Result(marker=(row and row.marker) or "", value="", unit=row.unit if row else None)
    values = values_for(empty, typed, catalogue)
    if row and row.reference_range and typed.reference_range is None:
        values["reference_range"] = row.reference_range
    # A sheet's own date is that of its newest row, and moves on when it is edited.
    newest = item.extraction.document_date if is_sheet(item.extraction.source_file) else None
    if day := typed.day or (row and row.date) or newest:
        values["date"] = day.isoformat()
    return (item if row else item.document).correction("add", f"added {describe(values)}", **values)


def correct(home: Home, item: Item, typed: Typed) -> Correction:
    """The trends show converted values, so a bare number could be meant in either unit."""
    result = item.subject
    if isinstance(result, Result) and typed.value and typed.unit is None:
        measurement = measure(result, home_catalogue(home))
        is_bare = not any(map(str.isalpha, typed.value))
        if measurement and measurement.value != result.value and is_bare:
            raise VitaError(
                f"It is printed in {result.unit} and shown in {measurement.marker.unit}. "
                "Say which you mean with --unit."
            )
    return fix(home, item, typed)


def drop(item: Item) -> Correction:
    subject = item.subject
    if isinstance(subject, Result):
        return item.correction("drop", f"dropped {describe(subject.model_dump())}")
    is_about_all = subject is None or subject.kind == "patient"
    if subject and not is_about_all and not _holds_document(item):
        return item.correction("dismiss", f"dismissed: {subject.message}")
    return item.document.correction("drop", "dropped the whole document")


def _holds_document(item: Item) -> bool:
    subject = item.subject
    is_undated = isinstance(subject, Problem) and subject.kind == "date" and not subject.line
    return is_undated and item.extraction.document_date is None


def drop_with_repeats(home: Home, item: Item) -> list[Correction]:
    """Else another report's print of the same measurement would take its place."""
    together = {"values": {"together": fingerprint(item.subject and item.subject.id, clock.now())}}
    return [drop(each).model_copy(update=together) for each in (item, *repeats_of(home, item))]


def set_date(home: Home, item: Item, day: date) -> Correction:
    if isinstance(item.subject, Result):
        return fix(home, item, Typed(day=day, force=True))
    return _date_document(item, day)


def _date_document(item: Item, day: date) -> Correction:
    """Or the values that a problem has left out. A row's date never becomes the document's."""
    problem, name = item.subject, item.extraction.source_file
    if isinstance(problem, Problem) and problem.left_out:
        names = ", ".join(result.marker for result in problem.left_out)
        return item.correction("date_rows", f"dated {names} {day}", date=day.isoformat())
    if isinstance(problem, Problem) and problem.line:
        raise VitaError(
            f"{problem.id} is about single rows. Add each with `vita review fix {problem.id} "
            "--marker M --value V --date DAY`; if the order of day and month is open, use "
            "`vita add FILE --date-order dmy` (or mdy)."
        )
    if any(result.date and not result.previous for result in item.extraction.results()):
        raise VitaError(f"{name} has results of several days. Date one by its id.")
    summary = f"dated the document {day}"
    return item.document.correction("document", summary, document_date=day.isoformat())


def map_marker(home: Home, name: str, words: str) -> Correction:
    """An id maps that one result; a printed name maps it wherever it is unmapped."""
    item = find_item(home, name)
    if item and isinstance(item.subject, Result):
        return fix(home, item, Typed(marker=words))
    sql = "SELECT printed_unit FROM internal.readings WHERE marker_id IS NULL AND lower(marker) = ?"
    rows = query(home, sql, [name.lower()])
    if not rows:
        raise VitaError(f"No unmapped result is named {name!r}. trends/other-labs.md lists them.")
    marker = find_marker(home_catalogue(home), words, rows[0]["printed_unit"])
    values = {"name": name, "marker_id": marker.id}
    return Correction(kind="map", summary=f"{name} means {marker.name}", values=values)


def record(home: Home, typed: Typed) -> Correction:
    catalogue = home_catalogue(home)
    values = values_for(Result(marker="", value=""), typed, catalogue)
    marker = catalogue.markers[values["marker_id"]]
    if values["unit"] is None and marker.unit and not isinstance(values["value"], str):
        raise VitaError(f"{marker.name} needs a unit, such as {marker.unit!r}.")
    summary = f"recorded {describe(values)} on {typed.day}"
    return Correction(
        kind="add", summary=summary, sha256=TYPED_IN, source_file=TYPED_IN, values=values
    )


def ask_model(home: Home, item: Item) -> Correction:
    if not load_settings(home).model.enabled:
        raise VitaError(
            "The model is off, so nothing was sent. To turn it on, set `enabled = true` "
            f"under [model] in {home.settings_file}."
        )
    if not can_be_read_again(item.extraction):
        name = item.extraction.source_file
        raise VitaError(
            f"{name} is a table or an imaging report, which VITA keeps whole. Nothing was sent."
        )
    return item.document.correction("ask_model", "asked the model to read it")


def undo(home: Home, correction_id: str) -> list[Correction]:
    """With the drops that were made together with it."""
    log = with_deferred(home)
    entry = next((each for each in log.entries if each.id == correction_id), None)
    if entry is None or entry.kind == "undo" or entry.id in log.undone:
        raise VitaError(f"{correction_id} is no correction in force. See `vita correct --history`.")
    group = entry.values.get("together")
    return [
        Correction(
            kind="undo",
            summary=f"took back: {each.summary}",
            source_file=each.source_file,
            values={"id": each.id},
        )
        for each in log.entries
        if each is entry or (group and each.values.get("together") == group)
    ]


def restore(home: Home, item: Item) -> list[Correction]:
    """Take back every correction of one result."""
    if not isinstance(item.subject, Result) or not item.subject.corrections:
        raise VitaError("That result has no correction to take back.")
    return [made for each in item.subject.corrections for made in undo(home, each)]
