"""Decides which marker a printed row is, from its name, unit and specimen together."""

import hashlib
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from math import isclose
from pathlib import Path
from types import MappingProxyType

from vita_pipeline.markers import names
from vita_pipeline.markers.checks import mistakes
from vita_pipeline.markers.conversions import (
    Conversion,
    convert,
    distinct,
    only_plausible,
    own_unit,
    readings_for,
    scales_for,
)
from vita_pipeline.markers.definitions import read_markers
from vita_pipeline.markers.index import Entry, Index
from vita_pipeline.markers.model import BODY, CatalogueError, Marker
from vita_pipeline.markers.names import Name
from vita_pipeline.markers.units import Unit, readings

DATA = Path(__file__).parent / "data"
LONGEST_NAME = 160
SUGGESTION_SCORE = 75  # Our choice: below it, suggestions share little more than a syllable.


class Catalogue:
    """The built-in markers and the person's own. Get one from `load_catalogue`."""

    def __init__(self, markers: Mapping[str, Marker], fingerprint: str) -> None:
        self.markers: Mapping[str, Marker] = MappingProxyType(dict(markers))
        self.fingerprint = fingerprint
        self._lookup = lru_cache(maxsize=16384)(self._look_up)
        self._conversions = lru_cache(maxsize=4096)(self._find_conversions)

    @cached_property
    def index(self) -> Index:
        return Index(m for m in self.markers.values() if m.specimen != BODY)

    @cached_property
    def body_index(self) -> Index:
        """Only for what a person types. The kind of report decides a body marker, not its name."""
        return Index(m for m in self.markers.values() if m.specimen == BODY)

    def identify(
        self,
        name: str,
        *,
        unit: str | None,
        specimen: str | None,
        is_text: bool = False,
        panel: str | None = None,
    ) -> Marker | None:
        """The one marker that a row can be. None if there is none, or more than one."""
        read, entries = self._lookup(name)
        if not entries and panel:
            read, entries = self._under(panel, name)
        if not entries:
            return None
        units = readings(unit) if unit else ()
        if read.unit:
            entries = _fitting(entries, readings(read.unit))
            units = units or readings(read.unit)
        stated = read.specimen or (names.specimen_named(specimen) if specimen else None)
        if stated is None and any(reading.per in ("hpf", "lpf") for reading in units):
            stated = "urine"
        entries = _of_specimen(entries, stated, is_text)
        if not units:
            return _sole([entry for entry in entries if not entry.needs_unit])
        if fitting := _fitting(entries, units):
            return _sole(fitting)
        if is_text and stated:
            # A dipstick form may print "mg/dL" beside a grade that has no unit.
            return _sole([e for e in entries if e.marker.text and not e.marker.unit])
        return None

    def conversion(
        self, marker_id: str, *, name: str, unit: str | None, value: float
    ) -> Conversion | None:
        """How to bring a row to its marker's unit. None where that would take a guess."""
        marker = self.markers.get(marker_id)
        if marker is None:
            return None
        printed = (unit or "").strip() or self._lookup(name)[0].unit
        if not printed and not marker.unit:
            return Conversion()
        units = [printed] if printed else scales_for(marker, value)
        options, forms = self._conversions(marker_id, name, *units)
        if printed and len(options) == 1:
            return options[0]
        if printed and forms > 1:
            return None  # Urea and its nitrogen are too close for plausible limits to choose.
        return only_plausible(marker, options, value)

    def _find_conversions(
        self, marker_id: str, name: str, *units: str
    ) -> tuple[list[Conversion], int]:
        """With the number of forms that the name leaves open."""
        marker, (_, entries) = self.markers[marker_id], self._lookup(name)
        forms = {entry.alias.form for entry in entries if entry.marker is marker} - {None}
        masses: list[float | None] = [m for form, m in marker.forms if form in forms or not forms]
        options = distinct(
            convert(marker, reading, mass)
            for text in units
            for reading in readings_for(marker, text)
            for mass in masses or [None]
        )
        return options, len(masses)

    def knows(self, name: str) -> bool:
        """Whether the name is some marker's, whatever the unit or specimen."""
        return bool(self._lookup(name)[1])

    def find(self, words: str) -> list[Marker]:
        """The markers that a typed id, name or alias means exactly, best first."""
        typed = words.strip().casefold()
        read, entries = self._lookup(words.replace("_", " "))
        if read.unit:
            entries = _fitting(entries, readings(read.unit))
        found = [m for m in self.markers.values() if typed in (m.id, m.name.casefold())]
        found += [
            entry.marker
            for entry in sorted(entries, key=lambda e: (e.marker.specimen != "blood", e.needs_unit))
            if read.specimen in (None, entry.marker.specimen)
        ]
        if read.specimen is None:
            found += [
                entry.marker for entry in self.body_index.entries.get(names.key(read.words), ())
            ]
        return list({marker.id: marker for marker in found}.values())

    def suggest(self, name: str, limit: int = 3) -> list[Marker]:
        """Markers with similar names, for a person to choose from. LDL and HDL are similar."""
        from rapidfuzz import fuzz, process

        read = names.read_name(name)
        entries = {**self.body_index.entries, **self.index.entries}
        close = process.extract(
            names.key(read.words),
            list(entries),
            scorer=fuzz.ratio,
            score_cutoff=SUGGESTION_SCORE,
            limit=None,
        )
        found = [entry.marker for key, _, _ in close for entry in entries[key]]
        found.sort(key=lambda marker: marker.specimen != (read.specimen or "blood"))
        return list({marker.id: marker for marker in found}.values())[: max(limit, 0)]

    def _look_up(self, text: str) -> tuple[Name, list[Entry]]:
        if len(text) > LONGEST_NAME:
            return Name((), None, None), []
        read = names.read_name(text)
        entries = self.index.lookup(read)
        # Tried second, since the letter belongs to the name in "B-hCG" and "p-ANCA".
        for spelled_out in () if entries else names.with_system_spelled_out(text):
            read = names.read_name(spelled_out)
            if entries := self.index.lookup(read):
                break
        return read, entries

    def _under(self, panel: str, text: str) -> tuple[Name, list[Entry]]:
        """Completes a name with its heading: "Direct" under "Bilirubin"."""
        read, heading = self._lookup(text)[0], self._lookup(panel)[0]
        read = read._replace(specimen=read.specimen or heading.specimen)
        if names.stands_for_heading(text):
            read = read._replace(words=())
        elif not read.words:
            return read, []  # "Female" or "Serum" under a test labels a range, not a result.
        for start in (heading.words, names.heading_words(heading.words)):
            if entries := self.index.lookup(read._replace(words=start + read.words)):
                return read, entries
        return read, []


def _of_specimen(entries: list[Entry], stated: str | None, is_text: bool) -> list[Entry]:
    if is_text and any(entry.marker.text for entry in entries):
        # "Glucose: Negative" is a dipstick, even where the report says blood.
        entries = [entry for entry in entries if entry.marker.text]
    if stated:
        return [entry for entry in entries if entry.marker.specimen == stated]
    blood = [entry for entry in entries if entry.marker.specimen == "blood"]
    return blood or [entry for entry in entries if not entry.needs_specimen]


def _fitting(entries: list[Entry], units: tuple[Unit, ...]) -> list[Entry]:
    """Entries measured in one of the units, or failing that, those that convert from one."""
    entries = [e for e in entries if e.unit is None or _share_a_scale(readings(e.unit), units)]
    dimensions = {unit.dimension for unit in units}
    direct = [entry for entry in entries if own_unit(entry.marker).dimension in dimensions]
    return direct or [e for e in entries if any(convert(e.marker, unit) for unit in units)]


def _share_a_scale(some: tuple[Unit, ...], others: tuple[Unit, ...]) -> bool:
    return any(
        one.dimension == other.dimension and isclose(one.scale, other.scale)
        for one in some
        for other in others
    )


def _sole(entries: list[Entry]) -> Marker | None:
    return entries[0].marker if len({entry.marker.id for entry in entries}) == 1 else None


def load_catalogue(extra: Path | None = None) -> Catalogue:
    """The built-in markers, with those of the person's `markers.toml` if that file exists."""
    if extra is None:
        return _built_in()
    try:
        content = extra.read_bytes()
    except FileNotFoundError:
        return _built_in()
    except OSError as error:
        raise CatalogueError(
            f"{extra}: cannot be read ({error.strerror}). Make it a readable file, or remove it."
        ) from None
    return with_personal(content, str(extra))


@cache
def _built_in() -> Catalogue:
    markers: dict[str, Marker] = {}
    digest = hashlib.sha256(names.WORDS_FILE.read_bytes())
    for path in sorted(DATA.glob("[0-9]*.toml")):
        content = path.read_bytes()
        digest.update(content)
        read_markers(content, path.name, markers)
    return Catalogue(markers, digest.hexdigest())


@lru_cache(maxsize=8)
def with_personal(content: bytes, file: str) -> Catalogue:
    """With the markers in this content of a `markers.toml`, which errors name as `file`."""
    markers = dict(_built_in().markers)
    changed = read_markers(content, file, markers)
    digest = hashlib.sha256(_built_in().fingerprint.encode() + content)
    catalogue = Catalogue(markers, digest.hexdigest())
    for is_body, index in ((False, catalogue.index), (True, catalogue.body_index)):
        for marker, mistake in mistakes(
            [m for m in changed if (m.specimen == BODY) == is_body], index
        ):
            raise CatalogueError(f"{file}, [{marker.id}]: {mistake}")
    return catalogue
