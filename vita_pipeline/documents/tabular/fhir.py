"""Lab results in FHIR R4 JSON, as patient portals export them."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from vita_pipeline.documents.extraction import NotReported
from vita_pipeline.documents.labs.sections import specimen_in
from vita_pipeline.documents.language.dates import find_dates
from vita_pipeline.documents.pages.errors import UnreadableFileError
from vita_pipeline.documents.tabular.delimited import decode_table
from vita_pipeline.documents.tabular.model import Cell, Entry, Listing
from vita_pipeline.home.structured import without_half_characters
from vita_pipeline.markers import Catalogue, Marker
from vita_pipeline.markers.units import readings

Resource = dict[str, Any]

_OWN_IDS = "urn:uuid:6f1c0b52-7a0e-4d0b-9d55-3c1f6f0a8e41"  # the system of `vita export`
_VOID = ("entered-in-error", "cancelled")
_FINAL = ("final", "amended", "corrected", "appended")
_NOT_LAB = frozenset(
    (
        "vital-signs",
        "social-history",
        "survey",
        "exam",
        "imaging",
        "procedure",
        "therapy",
        "activity",
    )
)
# The LOINC codes of FHIR's vital-signs profile, for exports that give no category.
_VITAL_SIGNS = {
    "85353-1", "9279-1", "8867-4", "2708-6", "59408-5", "8310-5", "8302-2", "9843-4", "29463-7",
    "39156-5", "85354-9", "55284-4", "8480-6", "8462-4",
}  # fmt: skip
_FLAGS = {"HU": "H", "LU": "L", "H>": "H", "L<": "L"} | {
    code: code for code in ("H", "L", "HH", "LL", "N", "A", "AA")
}
_LOINC_NAME = re.compile(r"(.+?) \[[^\]]+\] (?:in|of) (.+)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_SPACE = re.compile(r"\s*")


def read_fhir(content: bytes, catalogue: Catalogue) -> Listing:
    try:
        text = without_half_characters(decode_table(content))
        found = [pair for value in _values(text) for pair in _resources(value)]
    except json.JSONDecodeError as error:
        raise UnreadableFileError(
            f"its JSON is damaged or cut short at line {error.lineno}. Download it again."
        ) from error
    except (RecursionError, ValueError) as error:
        raise UnreadableFileError("its JSON is no FHIR export. Download it again.") from error
    return _Reader(found, catalogue).read()


def _values(text: str) -> Iterator[Any]:
    """One JSON value, or one a line. Decimals keep their printed digits."""
    decoder, at = json.JSONDecoder(parse_float=Decimal, parse_constant=str), 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        value, at = decoder.raw_decode(text, space.end())
        yield value


def _resources(value: Any, url: str = "") -> Iterator[tuple[str, Resource]]:
    """Each resource with its address. One contained in another is known only within that."""
    for resource in _objects(value):
        if resource.get("resourceType") == "Bundle":
            for entry in _objects(resource.get("entry")):
                yield from _resources(entry.get("resource"), _text(entry, "fullUrl"))
        elif "resourceType" in resource:
            yield url, resource
            for inner in _objects(resource.get("contained")):
                yield "", {**inner, "_container": resource}


def _objects(value: Any) -> list[Resource]:
    """Exports give one object where the standard has a list, and the other way round."""
    return [
        each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)
    ]


def _text(value: Any, *path: str) -> str:
    for key in path:
        value = next((each[key] for each in _objects(value) if key in each), None)
    if isinstance(value, Decimal):
        return f"{value:f}" if abs(value.adjusted()) < 30 else str(value)
    return " ".join(str(value).split()) if isinstance(value, str | int) else ""


def _codings(concept: Any) -> list[Resource]:
    return [coding for each in _objects(concept) for coding in _objects(each.get("coding"))]


def _label(concept: Any) -> str:
    shown = (_text(c, key) for key in ("display", "code") for c in _codings(concept))
    return _text(concept, "text") or next(filter(None, shown), "")


def _loincs(concept: Any) -> list[str]:
    systems = ("loinc", "2.16.840.1.113883.6.1")
    return [
        _text(coding, "code")
        for coding in _codings(concept)
        if _text(coding, "system").lower().rstrip("/").removesuffix(".org").endswith(systems)
    ]


def _unit(quantity: Any) -> str | None:
    """The unit as shown, unless only its UCUM code can be read. UCUM's `1` is no unit."""
    given = [unit for key in ("unit", "code") if (unit := _text(quantity, key)) not in ("", "1")]
    return next(filter(readings, given), next(iter(given), None))


class _Reader:
    def __init__(self, found: list[tuple[str, Resource]], catalogue: Catalogue) -> None:
        self._catalogue, self._listing = catalogue, Listing()
        self._by_loinc = {m.loinc: m for m in catalogue.markers.values() if m.loinc}
        self._index: dict[object, Resource] = {}
        self._all: list[Resource] = []
        for url, resource in found:
            name = f"{_text(resource, 'resourceType')}/{_text(resource, 'id')}"
            container = resource.get("_container")
            key = (id(container), _text(resource, "id")) if container else name
            if self._index.get(key) != resource:  # Pages of a search may overlap.
                self._all.append(resource)
                self._index[key] = resource
            self._index[url or None] = self._index[key]

    def read(self) -> Listing:
        listing, reports = self._listing, dict[int, Resource]()
        for patient in self._of_type("Patient"):
            listing.births += [printed for _, _, printed in find_dates(_text(patient, "birthDate"))]
        for report in self._of_type("DiagnosticReport"):
            reports |= {id(member): report for member in self._members(report, "result")}
        observations = self._of_type("Observation")
        for panel in observations:
            for member in self._members(panel, "hasMember"):
                reports.setdefault(id(member), reports.get(id(panel), panel))
        for number, observation in enumerate(observations, start=1):
            report = reports.get(id(observation)) or observation.get("_container", {})
            self._read_observation(
                observation, report, f"Observation {_text(observation, 'id') or number}"
            )
        skipped = [f"{each.marker}: {each.text}" for each in listing.not_reported]
        listing.raw_text = "\n".join([*(entry.line for entry in listing.entries), *skipped])
        return listing

    def _of_type(self, kind: str) -> list[Resource]:
        return [resource for resource in self._all if resource.get("resourceType") == kind]

    def _resolve(self, source: Resource, link: Any) -> Resource | None:
        address = _text(link, "reference")
        if address.startswith("#"):
            return self._index.get((id(source.get("_container", source)), address[1:]))
        relative = "/".join(address.partition("/_history")[0].split("/")[-2:])
        return self._index.get(address) or self._index.get(relative)

    def _members(self, source: Resource, key: str) -> Iterator[Resource]:
        for link in _objects(source.get(key)):
            if member := self._resolve(source, link):
                yield member
            elif _text(source, "status") not in _VOID:
                name = _text(link, "display") or _text(link, "reference")
                place = f"{source['resourceType']} {_label(source.get('code'))}".strip()
                cause = f"its result {name} is not in the file; export the observations too"
                self._listing.unreadable(place, cause, f"{place}: {_text(link, 'reference')}")

    def _read_observation(self, observation: Resource, report: Resource, place: str) -> None:
        statuses = [_text(observation, "status"), _text(report, "status")]
        categories = {_text(c, "code") for c in _codings(observation.get("category"))}
        loincs = _loincs(observation.get("code"))
        why = next((status for status in statuses if status in _VOID), None)
        if "laboratory" not in categories and not self._own_marker(observation.get("code")):
            is_vital = _VITAL_SIGNS.intersection(loincs)
            why = why or min(categories & _NOT_LAB, default="vital-signs" if is_vital else None)
        if why:
            name = _label(observation.get("code")) or place
            self._listing.not_reported.append(NotReported(marker=name, text=why))
            return
        parts = _objects(observation.get("component"))
        has_value = any(key.startswith("value") for key in observation)
        is_group = (parts or observation.get("hasMember")) and not has_value
        for part in parts if is_group else [observation, *parts]:
            entry = self._entry(part, observation, report, place)
            if statuses[0] not in ("", *_FINAL) and entry.value.text:
                entry.doubts.append(f"the lab marks the result as {statuses[0]}")
            elif not statuses[0] and statuses[1] == "preliminary":
                entry.doubts.append("the lab marks the report as preliminary")
            if "modifierExtension" in observation:
                entry.doubts.append("an extension that VITA does not know changes its meaning")
            if entry.name:
                self._listing.add(entry)
            else:
                self._listing.unreadable(place, "it names no test", entry.line)

    def _entry(self, part: Resource, observation: Resource, report: Resource, place: str) -> Entry:
        code = part.get("code")
        name, (value, unit) = _label(code), _value(part)
        specimen = self._resolve(observation, observation.get("specimen")) or {}
        collection = specimen.get("collection")
        times = (
            _text(observation, "effectiveDateTime"),
            _text(observation, "effectivePeriod", "start"),
            _text(observation, "effectiveInstant"),
            _text(collection, "collectedDateTime"),
            _text(collection, "collectedPeriod", "start"),
            _text(report, "effectiveDateTime"),
            _text(report, "effectivePeriod", "start"),
        )
        # The day as written is the local one; turning it to UTC could move it.
        when = next(filter(None, times), "")
        day = when[:10] if _DAY.match(when) else when
        shown = [name, *(_text(coding, "display") for coding in _codings(code))]
        # A formal name states its specimen, and one that VITA does not know is not blood.
        stated = [specimen_in(m[2]) or "fluid" for m in map(_LOINC_NAME.fullmatch, shown) if m]
        panel = _label(report.get("code")) or (
            part is not observation and _label(observation.get("code"))
        )
        sources = (
            _label(specimen.get("type")),
            _text(observation, "specimen", "display"),
            *shown,
            panel or "",
        )
        flags = [_FLAGS.get(_text(c, "code")) for c in _codings(part.get("interpretation"))]
        subject = self._resolve(observation, observation.get("subject"))
        own = self._own_marker(code)
        entry = Entry(
            place=place,
            line=f"{place}: {' '.join(filter(None, (day, name, value.text, unit)))}",
            name=name,
            value=value,
            date_text=day,
            unit=unit,
            reference=_reference(part, unit),
            flag=next(filter(None, flags), _text(part, "interpretation", "text")),
            panel=panel or None,
            specimen=next(filter(None, (*stated, *map(specimen_in, sources))), None),
            method=_label(observation.get("method")) or None,
            person=_person(subject, _text(observation, "subject", "reference")),
            coded=next(filter(None, map(self._by_loinc.get, _loincs(code))), own),
        )
        self._check_name(entry)
        self._check_unknown_code(entry, code)
        for performer in _objects(observation.get("performer") or report.get("performer")):
            if "Organization/" in _text(performer, "reference"):
                lab = _text(performer, "display") or _text(
                    self._resolve(observation, performer), "name"
                )
                self._listing.labs |= {lab} - {""}
        return entry

    def _own_marker(self, code: Any) -> Marker | None:
        ids = (_text(c, "code") for c in _codings(code) if _text(c, "system") == _OWN_IDS)
        return self._catalogue.markers.get(next(ids, ""))

    def _check_name(self, entry: Entry) -> None:
        """A code wins over the name, but a name that is surely another marker's is a doubt."""
        formal = _LOINC_NAME.fullmatch(entry.name)
        if entry.coded is None:
            if formal and self._catalogue.knows(formal[1]) and specimen_in(formal[2]):
                entry.name = formal[1]
            return
        named = self._catalogue.identify(entry.name, unit=entry.unit, specimen=entry.coded.specimen)
        if named and named is not entry.coded and not _is_variant(named.id, entry.coded.id):
            entry.doubts.append(f"its name says {named.name}, and its code {entry.coded.name}")

    def _check_unknown_code(self, entry: Entry, code: Any) -> None:
        """`Calcium` may be the short name of ionized calcium, which only the code tells."""
        named = self._catalogue.identify(entry.name, unit=entry.unit, specimen=entry.specimen)
        if entry.coded or named is None or not (loincs := _loincs(code)):
            return
        displays = [text for coding in _codings(code) if (text := _text(coding, "display"))]
        titles = (*displays, _text(code, "text"))
        formal = [match[1] for match in map(_LOINC_NAME.fullmatch, titles) if match]
        meant = self._catalogue.find(formal[0].replace(".", " ")) if formal else []
        if meant:
            is_unsure = named not in meant
        else:
            is_described = any(text.casefold() != entry.name.casefold() for text in displays)
            is_unsure = not is_described and _has_namesake(named, self._catalogue)
        if is_unsure:
            entry.doubts.append(f"its code {loincs[0]} is not known to mean {named.name}")


def _has_namesake(marker: Marker, catalogue: Catalogue) -> bool:
    """Another marker in the same unit, with this one's name and more: calcium, ionized."""
    words = set(marker.id.split("_")) - {"total"}
    return any(
        other is not marker and other.unit == marker.unit and words < set(other.id.split("_"))
        for other in catalogue.markers.values()
    )


def _is_variant(one: str, other: str) -> bool:
    """`Glucose` coded as fasting glucose is no contradiction."""
    return set(one.split("_")) <= set(other.split("_"))


def _person(patient: Resource | None, address: str) -> str | None:
    """Two hospitals give one person two ids, so a birth date tells people apart where it can."""
    return _text(patient, "birthDate") or (
        None if patient or address[:1] == "#" else address.rpartition("/")[2] or None
    )


def _value(part: Resource) -> tuple[Cell, str | None]:
    if (quantity := part.get("valueQuantity")) is not None and (digits := _text(quantity, "value")):
        is_number = bool(re.fullmatch(r"-?\d+(\.\d+)?", digits))
        return Cell(_text(quantity, "comparator") + digits, is_number), _unit(quantity)
    if ratio := part.get("valueRatio"):
        ends = (_text(ratio, end, "value") for end in ("numerator", "denominator"))
        return Cell(_text(ratio, "numerator", "comparator") + ":".join(ends)), None
    if span := part.get("valueRange"):
        return Cell(_span(span)), _unit(_objects(span)[0].get("high") if _objects(span) else None)
    if isinstance(part.get("valueBoolean"), bool):
        return Cell("Positive" if part["valueBoolean"] else "Negative"), None
    text = (
        _text(part, "valueString")
        or _text(part, "valueInteger")
        or _label(part.get("valueCodeableConcept"))
    )
    unknown = next((key for key in part if key.startswith("value") and part[key]), None)
    if not text and unknown and unknown != "valueQuantity":
        return Cell(unknown, fault=f"VITA does not read a {unknown}"), None
    return Cell(text), None


def _span(limits: Any) -> str:
    low, high = (_text(limits, end, "value") for end in ("low", "high"))
    return (
        f"{low} - {high}" if low and high else f">= {low}" if low else f"<= {high}" if high else ""
    )


def _reference(part: Resource, unit: str | None) -> Cell:
    """The normal range; of several, for ages or phases, each is shown and none judges."""
    ranges = _objects(part.get("referenceRange"))
    normal = [
        r
        for r in ranges
        if not r.get("type") or re.search("(?i)normal|reference", _label(r["type"]))
    ]
    texts = []
    for each in normal:
        own = _unit(each.get("high")) or _unit(each.get("low"))
        text = f"{_span(each)} {own}" if _span(each) and own and own != unit else _span(each)
        texts.append(text or _text(each, "text"))
    return Cell("; ".join(filter(None, texts)), is_number=all(map(_span, normal)))
