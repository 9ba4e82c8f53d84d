"""Notice what a person changed in an extraction file, and make corrections of it.

Each file carries digests of its values as VITA wrote them, so an edit shows without the original,
whatever reader made it.
"""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from vita_pipeline.corrections.amending import VOUCHED, parse_value
from vita_pipeline.corrections.log import Correction, Kind, Target
from vita_pipeline.documents.extraction import Extraction
from vita_pipeline.home import VitaError
from vita_pipeline.home.fingerprints import fingerprint

# The order is part of the stored format: add only at the ends.
_OF_A_RESULT = (
    *VOUCHED,
    *("date", "reference_range", "range_low", "range_high", "status", "needs_review"),
    "printed_value",
)
_OF_THE_DOCUMENT = (
    *("document_date", "document_type", "lab_name", "fasting", "facility", "patient"),
    *("zones", "fitness_class", "exercise_mode", "imaging"),
)
_WORDS = (str, bool, type(None))  # these recur, and equal ones have equal digests
_WIDTH = 5  # hex digits for each field


def seal(extraction: Extraction) -> None:
    content = extraction.model_dump(mode="json")
    extraction.as_written = {
        "document": _digests(content, _OF_THE_DOCUMENT),
        "rest": _rest(content),
        **{str(result["id"]): _digests(result, _OF_A_RESULT) for result in _results(content)},
        **{str(problem.id): "" for problem in extraction.problems},
    }


def has_other_edits(extraction: Extraction) -> bool:
    """Whether something changed that no correction can hold, such as a panel's name."""
    return _rest(extraction.model_dump(mode="json")) != extraction.as_written.get("rest")


def find_edits(extraction: Extraction, *, occasion: object) -> list[Correction]:
    """The same edits on the same `occasion` have the same ids, so none is recorded twice."""
    return [
        Correction(
            id="c" + fingerprint(occasion, place)[:9],
            kind=kind,
            summary=f"edited in the extraction: {summary}",
            sha256=extraction.sha256,
            source_file=extraction.source_file,
            target=target,
            values=values,
            is_edit=True,
        )
        for place, (kind, summary, target, values) in enumerate(_edits(extraction))
    ]


def _edits(extraction: Extraction) -> Iterator[tuple[Kind, str, Target | None, dict[str, Any]]]:
    written, content = dict(extraction.as_written), extraction.model_dump(mode="json")
    if "document" not in written:
        return
    if values := _changed(content, _OF_THE_DOCUMENT, written.pop("document")):
        yield "document", ", ".join(values), None, values
    written.pop("rest", None)
    for result, fields in zip(extraction.results(), _results(content), strict=True):
        digests = written.pop(result.id or "", None)
        if digests is None:
            given = {name: fields[name] for name in _OF_A_RESULT if fields[name] is not None}
            yield "add", f"{result.marker} added", None, _with_number(given)
        elif values := _changed(fields, _OF_A_RESULT, digests):
            if "value" not in values and (printed := values.pop("printed_value", None)):
                values["value"] = printed
            # What an earlier correction has set stays its own, so that it can be taken back.
            vouched = {} if result.corrections else {name: fields[name] for name in VOUCHED}
            yield (
                "fix",
                f"{', '.join(values)} of {result.marker}",
                Target.of(result),
                vouched | _with_number(values),
            )
    for problem in extraction.problems:
        written.pop(problem.id or "", None)
    for gone, digests in written.items():
        what = "a result" if digests else "a problem"
        yield "drop" if digests else "dismiss", f"{what} removed", Target(id=gone), {}


def _with_number(values: dict[str, Any]) -> dict[str, Any]:
    """`"120"` and `"<0.5"` are numbers, as they are when typed in a command."""
    try:
        parsed = parse_value(values["value"]) if isinstance(values.get("value"), str) else {}
    except VitaError:
        return values
    return values | {name: value for name, value in parsed.items() if value is not None}


def _results(content: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [result for panel in content["panels"] for result in panel["results"]]


def _rest(content: Mapping[str, Any]) -> str:
    names = {panel["panel_name"] for panel in content["panels"]}
    return _digest([sorted(names), content["observations"], content["raw_text"]])


def _digest(value: object) -> str:
    plain = float(value) if isinstance(value, int) and not isinstance(value, bool) else value
    return f"{zlib.crc32(ascii(plain).encode()):08x}"[:_WIDTH]


_of_word = lru_cache(maxsize=4096)(_digest)


def _digests(fields: Mapping[str, Any], names: Sequence[str]) -> str:
    values = [fields[name] for name in names]
    return "".join([_of_word(v) if isinstance(v, _WORDS) else _digest(v) for v in values])


def _changed(fields: Mapping[str, Any], names: Sequence[str], digests: str) -> dict[str, Any]:
    known = [digests[at : at + _WIDTH] for at in range(0, len(digests), _WIDTH)]
    return {n: fields[n] for n, was in zip(names, known, strict=False) if _digest(fields[n]) != was}
