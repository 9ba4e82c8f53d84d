"""The series that a subject's key stands for."""

from vita_pipeline.claims.record import days, reports, workouts
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.claims.record.series import Series


def find_series(
    record: Record, key: str, aspect: str = "", device: str | None = None
) -> Series | None:
    """None if the record has nothing of it. `aspect` is of a sport or a lift."""
    found = record.once((key, aspect, device), lambda: _load(record, key, aspect, device))
    return found if found and (found.points or found.over or found.kind == "events") else None


def _load(record: Record, key: str, aspect: str, device: str | None) -> Series | None:
    family, _, name = key.partition(":")
    if family == "rating":
        return days.rating_series(record, name)
    if not record.exists:
        return None
    match family:
        case "marker":
            return reports.marker_series(record, name)
        case "index":
            return reports.index_series(record, name)
        case "report":
            return reports.report_series(record, name)
        case "daily":
            return days.daily_series(record, name, device)
        case "sensor":
            return days.sensor_series(record, name)
        case "figure":
            return days.figure_series(record, name)
        case "lift":
            return workouts.lift_series(record, name, aspect)
    return workouts.sport_series(record, name, aspect)
