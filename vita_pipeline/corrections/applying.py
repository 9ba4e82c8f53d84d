"""Apply the person's corrections to a fresh reading."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from vita_pipeline.corrections.amending import VOUCHED, amended
from vita_pipeline.corrections.identity import assign_ids, find_result, present_ids
from vita_pipeline.corrections.log import TYPED_IN, Correction, Corrections, Target
from vita_pipeline.documents.checks.values import check_value, recheck
from vita_pipeline.documents.extract import blank_extraction
from vita_pipeline.documents.extraction import Extraction, Problem, Result
from vita_pipeline.documents.language.vocabulary import plain_words
from vita_pipeline.documents.panels import make_panel, observe
from vita_pipeline.home import VitaError
from vita_pipeline.markers import Catalogue

_ADDED_PANEL = "Added by the person"


def apply_corrections(
    extraction: Extraction,
    corrections: Sequence[Correction],
    catalogue: Catalogue,
    *,
    birth_date: date | None = None,
) -> None:
    hold_if_anothers(extraction, birth_date)
    assign_ids(extraction)
    if not corrections:
        return
    corrections = list(_in_force(extraction, corrections))
    stale = set(observe(extraction, catalogue))
    # Targets are found before anything changes, as they describe the reading.
    as_read = list(extraction.results())
    targets = [each.target and find_result(each.target, as_read) for each in corrections]
    for correction, found in zip(corrections, targets, strict=True):
        try:
            _apply(extraction, correction, found.id if found else None, catalogue)
        except (ValueError, KeyError) as error:
            raise VitaError(
                f"The correction {correction.id} cannot be applied. "
                f"Take it back with `vita correct --undo {correction.id}`."
            ) from error
    for result in extraction.results():
        if result.date == extraction.document_date:
            result.date = None
    extraction.panels = [
        make_panel(panel.panel_name, panel.results, catalogue)
        for panel in extraction.panels
        if panel.results
    ]
    recheck(extraction, catalogue)
    kept = [note for note in extraction.observations if note not in stale]
    extraction.observations = list(dict.fromkeys(observe(extraction, catalogue) + kept))


def _in_force(extraction: Extraction, corrections: Sequence[Correction]) -> Iterator[Correction]:
    """Those made to an earlier state of a spreadsheet hold for the rows that are unchanged."""
    earlier = {each.sha256 for each in corrections if each.sha256} - {extraction.sha256}
    present: dict[str, str | None] = {each.id: each.id for each in corrections}
    for sha256 in earlier:
        present |= present_ids(extraction, sha256 or "")
    for each in corrections:
        if each.sha256 not in earlier or each.target is None:
            yield each
        elif now := present.get(each.target.id):
            yield each.model_copy(update={"target": Target(id=now)})


def typed_in(corrections: Corrections, catalogue: Catalogue) -> Extraction | None:
    """The values of `vita record`, as if they were one document."""
    own = [each for each in corrections.of(TYPED_IN) if each.sha256]
    if not own:
        return None
    extraction = blank_extraction(TYPED_IN)
    extraction.sha256, extraction.document_type = TYPED_IN, "comprehensive_lab_panel"
    apply_corrections(extraction, own, catalogue)
    extraction.document_date = max((r.date for r in extraction.results() if r.date), default=None)
    return extraction


def hold_if_anothers(extraction: Extraction, birth_date: date | None) -> None:
    if any(problem.kind == "patient" for problem in extraction.problems):
        return
    if birth_date and extraction.birth_dates and birth_date not in extraction.birth_dates:
        message = (
            f"it prints the birth date {extraction.birth_dates[0]}, and the profile has "
            f"{birth_date}: it may be someone else's"
        )
        extraction.problems.insert(0, Problem(kind="patient", message=message))


def _apply(
    extraction: Extraction, correction: Correction, found: str | None, catalogue: Catalogue
) -> None:
    target, values = correction.target, correction.values
    wanted = found or (target.id if target else None)
    match correction.kind:
        case "confirm" | "fix":
            if (
                not _replace(extraction, wanted, correction, catalogue)
                and correction.sha256 != TYPED_IN
                and values.keys() >= set(VOUCHED)
            ):
                _add(extraction, correction, catalogue)  # a later reader no longer finds it
        case "add":
            _add(extraction, correction, catalogue)
        case "drop":
            for panel in extraction.panels:
                extraction.dropped += [r for r in panel.results if wanted in (None, r.id)]
                panel.results = [r for r in panel.results if wanted not in (None, r.id)]
            if target is None:
                extraction.problems, extraction.imaging, extraction.zones = [], None, []
        case "dismiss":
            extraction.problems = [p for p in extraction.problems if p.id != wanted]
        case "date_rows":
            _date_rows(extraction, wanted, correction, catalogue)
        case "document":
            _amend_document(extraction, correction)
        case "map":
            for result in extraction.results():
                if plain_words(result.marker) == plain_words(values["name"]):
                    _map(result, values["marker_id"], catalogue)


def _replace(
    extraction: Extraction, wanted: str | None, correction: Correction, catalogue: Catalogue
) -> bool:
    for panel in extraction.panels:
        for index, result in enumerate(panel.results):
            if result.id == wanted:
                panel.results[index] = _amended(result, correction, catalogue)
                panel.results[index].corrections.append(correction.id)
                return True
    return False


def _add(extraction: Extraction, correction: Correction, catalogue: Catalogue) -> None:
    """An added result takes the place and the id of the problem that it answers."""
    target = correction.target
    place = target.model_dump(include={"page", "value_bbox", "date"}) if target else {}
    empty = Result(marker="", value="", id=target.id if target else correction.id, **place)
    result = _amended(empty, correction, catalogue)
    result.corrections = [correction.id]
    extraction.problems = [problem for problem in extraction.problems if problem.id != result.id]
    _append(extraction, result, catalogue)


def _date_rows(
    extraction: Extraction, wanted: str | None, correction: Correction, catalogue: Catalogue
) -> None:
    day = date.fromisoformat(correction.values["date"])
    for problem in [problem for problem in extraction.problems if problem.id == wanted]:
        extraction.problems.remove(problem)
        extraction.document_date = extraction.document_date or day
        for result in problem.left_out:
            result.date = day
            _append(extraction, result, catalogue)


def _amended(result: Result, correction: Correction, catalogue: Catalogue) -> Result:
    """An edit of a file gets the checks that a command makes before it records anything."""
    new = amended(result, correction.values, catalogue)
    if correction.is_edit and correction.values.get("needs_review") is not False:
        marker = catalogue.markers.get(new.marker_id or "")
        if isinstance(new.value, str) and new.value != result.value and marker and not marker.text:
            new.doubt(f"{marker.name} takes a number")
        check_value(new, catalogue)
        if _is_future(new.date, correction):
            new.doubt(f"{new.date} is in the future")
    return new


def _is_future(day: date | None, correction: Correction) -> bool:
    """When the correction was made, in any time zone."""
    return day is not None and (day - timedelta(days=1)).isoformat() > correction.at[:10]


def _append(extraction: Extraction, result: Result, catalogue: Catalogue) -> None:
    if extraction.document_type == "other":
        extraction.document_type = "comprehensive_lab_panel"
    if not extraction.panels or extraction.panels[-1].panel_name != _ADDED_PANEL:
        extraction.panels.append(make_panel(_ADDED_PANEL, [], catalogue))
    extraction.panels[-1].results.append(result)


def _amend_document(extraction: Extraction, correction: Correction) -> None:
    if unknown := correction.values.keys() - Extraction.model_fields.keys():
        raise KeyError(unknown)
    old_date = extraction.document_date
    changed = Extraction.model_validate(
        extraction.model_dump(include={"source_file", "extracted_at"}) | correction.values
    )
    for name in correction.values:
        setattr(extraction, name, getattr(changed, name))
    if _is_future(changed.document_date, correction):
        extraction.document_date = None
        message = f"it was given the date {changed.document_date}, which is in the future"
        extraction.problems.append(Problem(kind="date", message=message, id=correction.id))
        return
    settled = {"document_date": "date", "document_type": "document_type"}
    kinds = {kind for name, kind in settled.items() if correction.values.get(name)}
    extraction.problems = [p for p in extraction.problems if p.kind not in kinds or p.line]
    imaging = extraction.imaging
    for study in (imaging, *imaging.studies) if imaging else ():
        if study.date in (None, old_date):
            study.date = extraction.document_date


def _map(result: Result, marker_id: str, catalogue: Catalogue) -> None:
    if result.marker_id is None and marker_id in catalogue.markers:
        result.marker_id, result.specimen = marker_id, catalogue.markers[marker_id].specimen
        check_value(result, catalogue)
