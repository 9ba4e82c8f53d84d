"""A FIT file to its workouts and sets, or to the night's HRV."""

from datetime import datetime, timedelta

from vita_pipeline.units import KG_PER_LB
from vita_pipeline.wearables.fit.messages import (
    ACTIVITY_FILE,
    HRV_FILE,
    Fit,
    Message,
    decode,
    name_of,
)
from vita_pipeline.wearables.gathering import Gathered
from vita_pipeline.wearables.heart_rate import with_heart_rate
from vita_pipeline.wearables.records import Activity, ExportError, Set
from vita_pipeline.wearables.sports import sport_of

_EPOCH = datetime.fromisoformat("1989-12-31")
_FIRST_REAL_TIME = 0x10000000  # a smaller time counts from when the device was switched on
_GARMIN = {"garmin", "garmin_fr405_antfs", "dynastream", "dynastream_oem"}
_WEIGHT_STEP_KG = 1 / 16
_QUARTER_HOUR_S = 900


def read_fit(content: bytes, found: Gathered, activity_id: str | None = None) -> None:
    for index, fit in enumerate(decode(content)):
        identity = (fit.messages["file_id"] or [{}])[0]
        kind = identity.get("type", ACTIVITY_FILE)
        source = "garmin" if _name(identity, "manufacturer") in _GARMIN else "fit"
        if kind == HRV_FILE:
            _read_hrv(fit, source, found)
        elif kind == ACTIVITY_FILE and (sessions := fit.messages["session"] or _implied(fit)):
            key = activity_id if len(sessions) == 1 and not index else None
            for session in sessions:
                _read_session(fit, session, "garmin" if key else source, key, found)
        elif not index:
            what = "no recorded workout"
            if name_of("file", kind) == "workout":
                what = "a planned workout, not a recorded one"
            raise ExportError(f"this FIT file holds {what}. Add the activity's own file.")


def _number(message: Message, field: str) -> float | None:
    value = message.get(field)
    return value if isinstance(value, int | float) and value >= 0 else None


def _positive(message: Message, field: str) -> float | None:
    return float(_number(message, field) or 0) or None


def _name(message: Message, field: str, enumeration: str | None = None) -> str | None:
    return name_of(enumeration or field, message.get(field))


def _utc(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)


def _read_hrv(fit: Fit, source: str, found: Gathered) -> None:
    for summary in fit.messages["hrv_status_summary"]:
        value, time = _positive(summary, "last_night_average"), _number(summary, "timestamp")
        if value and time and time >= _FIRST_REAL_TIME:
            found.timed(source, _utc(time), "hrv_rmssd_ms", round(value))
        else:
            found.passed_over["nights without HRV"] += 1


def _implied(fit: Fit) -> list[Message]:
    """A session for a file that has samples and no summary, as after a flat battery."""
    times = [time for time, _ in fit.heart_rate if time >= _FIRST_REAL_TIME]
    if len(times) < 2:
        return []
    start, end = min(times), max(times)
    paused = sum(min(until, end) - since for since, until in _pauses(fit) if since < end)
    session = {
        "start_time": start,
        "total_elapsed_time": end - start,
        "total_timer_time": end - start - paused,
        "total_distance": fit.last_record.get("distance"),
    }
    return [(fit.messages["sport"] or [{}])[0] | session]


def _read_session(
    fit: Fit, session: Message, source: str, key: str | None, found: Gathered
) -> None:
    sport, sub_sport = _name(session, "sport"), _name(session, "sub_sport")
    if sport == "transition":
        found.passed_over["transitions between sports"] += 1
        return
    timer, elapsed = (_positive(session, f"total_{clock}_time") for clock in ("timer", "elapsed"))
    start = _number(session, "start_time")
    if start is None:
        start = (_number(session, "timestamp") or 0) - round(elapsed or timer or 0)
    if start < _FIRST_REAL_TIME:
        raise ExportError("the device's clock was not set, so the workout has no date.")
    printed = "/".join(name for name in (sport, sub_sport) if name and name != "generic") or None
    utc, offset = _utc(start), _offset(fit)
    planned = (fit.messages["workout"] or [{}])[0].get("wkt_name")
    activity = Activity(
        source,
        key or utc.isoformat(),
        found.home_time(utc) if offset is None else utc + offset,
        utc,
        sport_of(printed),
        duration_s=timer or elapsed,
        elapsed_s=elapsed,
        distance_m=_positive(session, "total_distance"),
        name=planned if isinstance(planned, str) else None,
        printed_sport=printed,
        avg_hr_bpm=_positive(session, "avg_heart_rate"),
        max_hr_bpm=_positive(session, "max_heart_rate"),
        kcal=_positive(session, "total_calories"),
        vendor_load=_positive(session, "training_load_peak"),
        seconds_by_zone=_zones(fit, session),
        is_local_assumed=offset is None,
    )
    starts = [_number(other, "start_time") or 0 for other in fit.messages["session"]]
    since = start if any(0 < other < start for other in starts) else 0
    until = min((other for other in starts if other > start), default=float("inf"))
    samples = [sample for sample in fit.heart_rate if start <= sample[0] <= until]
    entries = [
        entry
        for entry in fit.messages["set"]
        if since <= (_number(entry, "start_time") or _number(entry, "timestamp") or 0) < until
    ]
    active = [entry for entry in entries if _name(entry, "set_type") != "rest"]
    found.passed_over["rests between sets"] += len(entries) - len(active)
    found.recording(
        with_heart_rate(activity, sorted(samples, key=lambda sample: sample[0]), _pauses(fit)),
        [_set(fit, entry, activity, position) for position, entry in enumerate(active, 1)],
    )


def _offset(fit: Fit) -> timedelta | None:
    for summary in fit.messages["activity"]:
        local, utc = _number(summary, "local_timestamp"), _number(summary, "timestamp")
        if local and utc and abs(local - utc) <= 14.25 * 3600:
            return timedelta(seconds=round((local - utc) / _QUARTER_HOUR_S) * _QUARTER_HOUR_S)
    return None


def _pauses(fit: Fit) -> list[tuple[float, float]]:
    pauses, stopped = [], None
    for event in fit.messages["event"]:
        if _name(event, "event") != "timer":
            continue
        action, time = _name(event, "event_type") or "", _number(event, "timestamp") or 0
        if action.startswith("stop"):
            stopped = stopped or time
        elif action == "start" and stopped:
            pauses.append((stopped, time))
            stopped = None
    return [*pauses, (stopped, float("inf"))] if stopped else pauses


def _zones(fit: Fit, session: Message) -> list[float] | None:
    """The first of Garmin's seven counts is the time below zone 1, and the last above zone 5."""
    for message in fit.messages["time_in_zone"]:
        spent = message.get("time_in_hr_zone")
        if (
            _name(message, "reference_mesg", "mesg_num") == "session"
            and message.get("reference_index", 0) == session.get("message_index", 0)
            and isinstance(spent, list)
            and len(spent) >= 6
        ):
            seconds = [float(each or 0) for each in spent]
            return [*seconds[1:5], sum(seconds[5:])] if any(seconds) else None
    return None


def _set(fit: Fit, entry: Message, activity: Activity, position: int) -> Set:
    # The watch lists its guesses, best first. If that one is "unknown", the rest are poor.
    category, subtype = (
        value[0] if isinstance(value, list) else value
        for value in (entry.get("category"), entry.get("category_subtype"))
    )
    group = name_of("exercise_category", category) or "unknown"
    name = name_of(f"{group}_exercise_name", subtype)
    step, reps = _number(entry, "wkt_step_index"), _number(entry, "repetitions")
    is_warm_up = group == "warm_up" or any(
        planned.get("message_index", -1) == step and _name(planned, "intensity") == "warmup"
        for planned in fit.messages["workout_step"]
    )
    return Set(
        activity.source,
        activity.key,
        position,
        (f"{group}/{name}" if name else group).upper(),
        "warmup" if is_warm_up else "work",
        None if reps is None else int(reps),
        _weight_kg(entry),
        duration_s=_positive(entry, "duration"),
        step=None if step is None else int(step),
    )


def _weight_kg(entry: Message) -> float | None:
    """FIT counts in sixteenths of a kilogram, so 50 lb comes back as 50.02 unless it is mended."""
    kg = _positive(entry, "weight")
    if kg is None or _name(entry, "weight_display_unit", "fit_base_unit") != "pound":
        return kg
    entered = round(kg / KG_PER_LB * 2) / 2 * KG_PER_LB
    return entered if entered and abs(entered - kg) <= _WEIGHT_STEP_KG else kg
