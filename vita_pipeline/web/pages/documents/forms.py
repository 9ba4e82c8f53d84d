"""The fields in which a person says what a result really is."""

from dataclasses import asdict, dataclass, fields
from typing import Annotated

from fastapi import Depends, Request

from vita_pipeline.documents.extraction import Problem, Result
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.review.items import Item
from vita_pipeline.review.typed import Typed, day_in
from vita_pipeline.web.site import Visit

_LONGEST = 200


@dataclass(frozen=True, slots=True)
class Fields:
    """None for one that the form lacks."""

    value: str | None = None
    unit: str | None = None
    marker: str | None = None
    day: str | None = None
    range: str | None = None
    force: str | None = None
    seen: str | None = None  # the `digest` of the form as it was drawn

    @property
    def digest(self) -> str:
        return fingerprint(self.value, self.unit, self.marker, self.day, self.range)


async def _sent(request: Request) -> Fields:
    form = await request.form()
    given = {each.name: form.get(each.name) for each in fields(Fields)}
    texts = {name: text.strip() for name, text in given.items() if isinstance(text, str)}
    if any(len(text) > _LONGEST for text in texts.values()):
        raise VitaError(f"A field takes up to {_LONGEST} characters.")
    return Fields(**texts)


Sent = Annotated[Fields, Depends(_sent)]


def filled_in(home: Home, item: Item) -> Fields:
    subject = item.subject
    if isinstance(subject, Result):
        marker = home_catalogue(home).markers.get(subject.marker_id or "")
        day = subject.date or item.extraction.document_date
        value = f"{subject.comparator or ''}{subject.value}"
        name = marker.name if marker else subject.marker
        return Fields(
            value, subject.unit or "", name, str(day or ""), subject.reference_range or ""
        )
    if isinstance(subject, Problem):
        return Fields(
            "",
            subject.unit or "",
            subject.marker or "",
            str(subject.date or ""),
            subject.reference_range or "",
        )
    return Fields("", "", "", "", "")


def typed_over(home: Home, item: Item, sent: Fields) -> Typed:
    """Only what differs from the form as it was shown."""
    now = filled_in(home, item)
    if sent.seen not in (None, now.digest):
        raise VitaError("It has changed since this page was drawn. Nothing was saved: reload it.")
    shown = asdict(now)
    new = Fields(**{name: text for name, text in asdict(sent).items() if text != shown[name]})
    day = day_in(home, new.day) if new.day else None
    return Typed(new.value, new.unit, new.marker or None, day, new.range, bool(sent.force))


def marker_names(visit: Visit) -> list[str]:
    return (
        []
        if visit.is_guest
        else sorted(m.name for m in home_catalogue(visit.home).markers.values())
    )
