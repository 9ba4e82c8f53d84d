"""Gather the patient, the reports and their observations into one collection."""

import json
import re
import uuid
from base64 import b64encode
from collections import Counter, defaultdict
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from vita_pipeline.home import Home, clock
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.journal.profile import load_profile
from vita_pipeline.sharing.fhir.codes import VITALS, Element, hl7_concept
from vita_pipeline.sharing.fhir.observations import is_lab, result_observation, vital_observation
from vita_pipeline.sharing.fhir.seed import seed_of
from vita_pipeline.trends.markdown import source_label
from vita_pipeline.trends.series import BODY, READINGS, Point

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_RESULTS = f"""
    SELECT series, marker_id, marker, specimen, {", ".join(Point._fields)} FROM ({READINGS})
    WHERE outcome IN ('result', 'text', 'unmapped') ORDER BY date, source_file, position
"""
_STUDIES = "SELECT date, modality, title, impression, findings, source_file, page FROM imaging"
# Today's steps are not yet a day's, and a zero is a device's way to say that it measured nothing.
_VITALS = """
    SELECT date, source, metric, value FROM daily
    WHERE list_contains(?, metric) AND value > 0 AND (metric != 'steps' OR date < ?)
    ORDER BY date, metric
"""
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")  # which FHIR's strings forbid


class _Entries:
    """Ids follow from what a resource is of, so the next export gives it the same one."""

    def __init__(self, home: Home) -> None:
        profile = load_profile(home)
        self.written: list[str] = []
        self._seen: Counter[str] = Counter()
        self._person = seed_of(home)
        born = profile.birth_date and str(profile.birth_date)
        self._patient = self.add(
            {"resourceType": "Patient", "gender": profile.sex, "birthDate": born}
        )

    def add(self, resource: Element, *identity: object) -> Element:
        """Gives a reference to it."""
        key = "|".join(map(str, (resource["resourceType"], *identity)))
        self._seen[key] += 1
        own = uuid.uuid5(self._person, ascii(f"{key}|{self._seen[key]}"))
        resource = {"resourceType": None, "id": str(own)} | resource
        if resource["resourceType"] != "Patient":
            resource["subject"] = self._patient
        self.written.append(_dump({"fullUrl": own.urn, "resource": resource}))
        return {"reference": own.urn}


def make_bundle(home: Home, connection: "DuckDBPyConnection") -> tuple[int, bytes]:
    """The number of its resources, and its JSON with one of them a line."""
    entries = _Entries(home)
    _add_results(entries, home, connection.execute(_RESULTS).fetchall())
    for study in connection.execute(_STUDIES).fetchall():
        entries.add(_imaging_report(*study), *study[:3])
    days = connection.execute(_VITALS, [list(VITALS), load_settings(home).today()])
    for day, source, metric, value in days.fetchall():
        entries.add(vital_observation(day, source, metric, value), day, metric)
    head = f'"resourceType":"Bundle","type":"collection","timestamp":"{clock.stamp()}"'
    body = ",\n".join(entries.written)
    return len(entries.written), f'{{{head},"entry":[\n{body}\n]}}\n'.encode()


def _add_results(entries: _Entries, home: Home, rows: list[tuple[Any, ...]]) -> None:
    markers = home_catalogue(home).markers
    reports: dict[tuple[date, str, str | None, str], list[Element]] = defaultdict(list)
    for series, marker_id, name, specimen, *fields in rows:
        point, marker = Point._make(fields), markers.get(marker_id)
        lab = None if point.previous else point.lab_name  # another lab may have measured it
        observation = result_observation(point, marker, name, specimen)
        observation["performer"] = [{"display": lab}]
        kind = marker.trend if marker and not is_lab(marker) else "lab"
        reference = entries.add(observation, point.date, series)
        reports[point.date, point.source_file, lab, kind].append(reference)
    for (day, _, lab, kind), results in reports.items():
        title = {"lab": "Laboratory report", BODY: "Body composition"}.get(kind, "Fitness test")
        report = _report(title, "LAB" if kind == "lab" else "OTH", day)
        entries.add(report | {"performer": [{"display": lab}], "result": results}, day, kind)


def _imaging_report(
    day: date | None,
    modality: str | None,
    title: str | None,
    impression: str | None,
    findings: str | None,
    source_file: str,
    page: int | None,
) -> Element:
    parts = {
        "Findings": findings,
        "Impression": impression,
        "Source": source_label(source_file, page),
    }
    text = "\n\n".join(f"{label}: {part}" for label, part in parts.items() if part)
    form = {
        "contentType": "text/plain; charset=utf-8",
        "data": b64encode(text.encode("utf-8", "replace")).decode(),
    }
    report = _report(title or modality or "Imaging study", "RAD", day)
    return report | {"conclusion": impression, "presentedForm": [form]}


def _report(title: str, section: str, day: date | None) -> Element:
    return {
        "resourceType": "DiagnosticReport",
        "status": "final",
        "category": [hl7_concept("v2-0074", section)],
        "code": {"text": title},
        "effectiveDateTime": day and str(day),
    }


def _dump(value: object) -> str:
    """JSON in which a decimal keeps its digits. FHIR allows nothing empty, so that gives ``."""
    if isinstance(value, str):
        text = _CONTROL.sub(" ", value).strip()
        return text and json.dumps(text, ensure_ascii=False)
    if isinstance(value, dict):
        members = [f'"{key}":{text}' for key, each in value.items() if (text := _dump(each))]
        return f"{{{','.join(members)}}}" if members else ""
    if isinstance(value, list):
        items = [text for each in value if (text := _dump(each))]
        return f"[{','.join(items)}]" if items else ""
    return f"{value:f}" if isinstance(value, Decimal) else ""
