"""Series of what reports hold: markers, indices, and the days of the reports themselves."""

from collections.abc import Callable
from datetime import date

from vita_pipeline.claims.language.vocabulary import better_way, units
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.claims.record.series import Point, Scale, Series
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.markers import Catalogue, Marker
from vita_pipeline.trends import series as trends
from vita_pipeline.trends.indices.computing import derive
from vita_pipeline.trends.indices.definitions import INDICES

_REPORTS: dict[str, tuple[str, Callable[[trends.Series], bool]]] = {
    "labs": ("Blood test", lambda each: each.is_lab),
    "lipids": ("Lipid panel", lambda each: each.group == "Lipids"),
    "scan": (
        "DEXA scan",
        lambda each: each.trend == trends.BODY and "bioimpedance" not in each.name,
    ),
    "fitness": ("Exercise test", lambda each: each.marker_id == "vo2_max"),
}
_FAR_APART = 4  # scales that differ less could be taken for each other without a unit


def _everything(record: Record) -> list[trends.Series]:
    return record.once("markers", lambda: trends.load_series(record.home))


def marker_series(record: Record, marker_id: str) -> Series | None:
    own = next((each for each in _everything(record) if each.marker_id == marker_id), None)
    predicted = marker_series(record, "predicted_rmr") if marker_id == "rmr" else None
    notes = {"predicted": predicted.points[-1].value} if predicted and predicted.points else {}
    return _series(record, f"marker:{marker_id}", own, marker_id, notes) if own else None


def is_measured(record: Record, marker_id: str) -> bool:
    """Also if the record cannot tell, or has it under a kindred name."""
    stem = marker_id.removeprefix("marker:").split("_")[0]
    every = _everything(record) if record.exists else []
    return not every or any(
        stem in (each.marker_id or each.name.lower()).split("_") for each in every
    )


def index_series(record: Record, index_id: str) -> Series | None:
    derived = derive(record.home, [each for each in INDICES if each.id == index_id])
    found = next(iter(derived), None)
    if found is None:
        return None
    return _series(record, f"index:{index_id}", found.series, found.index.printed_as, {})


def report_series(record: Record, kind: str) -> Series:
    name, is_of_kind = _REPORTS[kind]
    own = (each for each in _everything(record) if is_of_kind(each))
    days = sorted({p.date for each in own for p in each.points if p.date <= record.today})
    return Series(f"report:{kind}", name, "tests", [Point(day, 1) for day in days], str, "report")


def results_on(record: Record, kind: str, day: date) -> dict[str, bool]:
    """The markers of that day's report, each with whether it is out of range."""
    own = (each for each in _everything(record) if _REPORTS[kind][1](each))
    return {e.name: p.is_out_of_range for e in own for p in e.points if p.date == day}


def _series(
    record: Record, key: str, own: trends.Series, marker_id: str | None, notes: dict[str, float]
) -> Series:
    points = [
        Point(e.date, e.value, e.comparator, e.ref_low, e.ref_high, e.status, e.critical)
        for e in own.points
        if e.value is not None and e.date <= record.today
    ]
    decimals = (own.points[-1].decimals or 0) if own.points else 0
    catalogue = home_catalogue(record.home)
    marker = catalogue.markers.get(marker_id or "")

    def convert(unit: str | None, value: float) -> list[Scale]:
        if unit is not None and unit.lower() == own.unit.lower():
            return [Scale()]
        return _scales(catalogue, marker, unit, value) if marker else [Scale()] * (unit is None)

    def show(value: float) -> str:
        places = decimals + (decimals == 0 and value % 1 != 0 and value < 100)
        return f"{value:.{places}f}{' ' * (own.unit != '%')}{own.unit}".strip()

    name = own.name.removesuffix(" %")
    return Series(
        key, name, "tests", points, show, "share" if own.unit == "%" else own.unit,
        convert=convert, better=better_way(key.partition(":")[2]), resolution=10**-decimals,
        notes=notes,
    )  # fmt: skip


def _scales(catalogue: Catalogue, marker: Marker, unit: str | None, value: float) -> list[Scale]:
    def scale(text: str) -> list[Scale]:
        found = catalogue.conversion(marker.id, name=marker.name, unit=text, value=value)
        return [Scale(found.factor, found.offset)] if found else []

    if unit is None:
        others = [each for text in marker.scales for each in scale(text)]
        others += scale("kg") * (marker.unit == "lb")
        far = 1 / _FAR_APART, _FAR_APART
        return [Scale(), *(e._replace(is_sure=not far[0] < e.factor < far[1]) for e in others)]
    if unit == "k":
        return [Scale(), Scale(1000)]
    known, own = units().get(unit), units().get(marker.unit.removesuffix("/day"))
    if known and own and known.dimension == own.dimension != "lab":
        return [Scale(known.size / own.size)]
    return scale(unit) if known is None or known.dimension in ("lab", "share") else []
