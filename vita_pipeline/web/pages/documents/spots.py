"""What shows where a result or a problem stands in its source."""

from dataclasses import dataclass
from urllib.parse import urlencode

from vita_pipeline.corrections.log import TYPED_IN
from vita_pipeline.documents.extraction import Result
from vita_pipeline.home import Home, VitaError
from vita_pipeline.review.items import Item
from vita_pipeline.review.originals import has_pictures, original_path
from vita_pipeline.web.pages.documents.shelf import Report

_OPENING = 600  # characters that stand for a file without pictures


@dataclass(frozen=True, slots=True)
class Spot:
    page: int | None = None
    picture: str | None = None  # the address of its page, to which a view is added
    is_outlined: bool = False
    line: tuple[str, str, str] | None = None  # as printed: before the value, it, and after it
    why_not: str | None = None

    def view(self, name: str) -> str:
        return f"{self.picture}&view={name}"


def spot_of(home: Home, report: Report, item: Item) -> Spot:
    subject = item.subject
    if report.source == TYPED_IN or subject is None:
        return Spot()
    try:
        is_pictured = has_pictures(original_path(home, report.source))
    except (VitaError, OSError) as error:
        return Spot(why_not=str(error))
    is_result = isinstance(subject, Result)
    value = subject.printed_value if isinstance(subject, Result) else None
    line = _around(subject.line, value) if subject.line else None
    page = subject.page or (None if is_result else 1)  # a result that was added has none
    if not is_pictured and not is_result and line is None:
        line = "\n".join(item.extraction.raw_text[:_OPENING].strip().splitlines()[:8]), "", ""
    if not is_pictured or page is None:
        return Spot(line=line)
    box = (subject.value_bbox if isinstance(subject, Result) else None) or subject.bbox
    boxes = {"value": box, "row": subject.bbox}
    query = urlencode({name: " ".join(map(str, at)) for name, at in boxes.items() if at})
    return Spot(page, f"{report.address}/pages/{page}?{query}", box is not None, line)


def _around(line: str, value: str | None) -> tuple[str, str, str]:
    """The value is marked only where the line leaves no doubt which it is."""
    places = [
        at
        for at in range(len(line) if value else 0)
        if value
        and line.startswith(value, at)
        and line[at - 1 : at] in ("", " ", "\t", "|", ";", ":")
        and line[at + len(value) : at + len(value) + 1] in ("", " ", "\t", "|", ";", "%")
    ]
    if not value or len(places) != 1:
        return line, "", ""
    return line[: places[0]], value, line[places[0] + len(value) :]
