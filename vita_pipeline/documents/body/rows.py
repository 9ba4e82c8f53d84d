"""Hold a table row to its own arithmetic, which also covers columns that are no marker."""

from collections.abc import Mapping
from dataclasses import replace

from vita_pipeline.documents.body.findings import Finding
from vita_pipeline.documents.body.meaning import MASS_UNITS
from vita_pipeline.documents.body.relations import MASS_RELATIONS
from vita_pipeline.documents.checks.relations import Draw, Relation, check_relations
from vita_pipeline.documents.extraction import Result
from vita_pipeline.documents.language.numbers import Mark
from vita_pipeline.documents.measurement import Measurement, measure
from vita_pipeline.markers import Catalogue
from vita_pipeline.units import GRAMS_PER_LB

# A row's area is no marker; this one lends its units.
AREA = "visceral_fat_area"

_RELATIONS = (
    *MASS_RELATIONS,
    Relation(
        "BMD is bone mass over area",
        "total_bmd",
        ("bone_mass", AREA),
        lambda pounds, area: pounds * GRAMS_PER_LB / area,
        0.01,  # A mean of two hips is not quite the ratio of their means.
    ),
)
_PERCENT = "total_body_fat_pct"
_PARTS = ("fat_tissue", "lean_tissue", "bone_mass", "total_mass", "fat_free_mass")


def check_row(columns: Mapping[str, Finding], mark: Mark, catalogue: Catalogue) -> None:
    """`columns` go by the marker that each would be in the row of the whole body."""
    masses = [columns[part] for part in _PARTS if part in columns]
    units = {finding.unit for finding in masses} & set(MASS_UNITS)
    if len(units) == 1:
        # A column without a unit is in that of its neighbours; the sums and limits test it.
        for finding in masses:
            (finding.unit,) = units
    draw = {
        marker_id: measured
        for marker_id, finding in columns.items()
        if (measured := measure_finding(replace(finding, marker_id=marker_id), mark, catalogue))
    }
    if _is_without_bone(draw):
        draw["tissue_fat_pct"] = draw.pop(_PERCENT)
        columns = {**columns, "tissue_fat_pct": columns[_PERCENT]}
        columns[_PERCENT].is_without_bone = columns[_PERCENT].marker_id == _PERCENT
    check_relations(draw, _RELATIONS)
    for marker_id, (result, _) in draw.items():
        finding = columns[marker_id]
        # A correction tests the whole body's masses anew, but cannot test the rest of a row.
        is_retested = finding.marker_id == marker_id and AREA not in draw
        finding.doubts += [
            ("" if is_retested else "in its row, ") + r for r in result.review_reasons
        ]
        finding.confirmed_by += result.confirmed_by


def _is_without_bone(draw: Draw) -> bool:
    """Some reports print GE's tissue fat % as plain body fat; their masses show it."""
    if "tissue_fat_pct" in draw or not {_PERCENT, *_PARTS[:3]} <= draw.keys():
        return False
    fat, lean, bone = (draw[part][1].value for part in _PARTS[:3])
    if min(fat, lean, bone) <= 0:
        return False
    percent = draw[_PERCENT][1]
    with_bone, without = (abs(100 * fat / (fat + lean + b) - percent.value) for b in (bone, 0))
    return without <= 2 * percent.rounding < with_bone / 2


def measure_finding(
    finding: Finding, mark: Mark, catalogue: Catalogue
) -> tuple[Result, Measurement] | None:
    if finding.value.kind != "number":
        return None
    result = Result(
        marker="",
        marker_id=finding.marker_id,
        value=finding.number(mark),
        unit=finding.unit,
        printed_value=finding.value.text,
    )
    measurement = measure(result, catalogue)
    return (result, measurement) if measurement else None
