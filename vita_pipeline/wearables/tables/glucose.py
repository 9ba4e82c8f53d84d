"""Dexcom Clarity and LibreView: the regular series of a glucose sensor, on the local clock."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, timedelta
from itertools import compress, pairwise
from operator import itemgetter
from typing import Literal

from vita_pipeline.units import GLUCOSE_MG_DL_PER_MMOL_L
from vita_pipeline.wearables.records import Glucose
from vita_pipeline.wearables.tables.numbers import NotANumberError
from vita_pipeline.wearables.tables.table import Table
from vita_pipeline.wearables.tables.times import Times
from vita_pipeline.wearables.tables.vocabulary import fold, meaning

_Value = tuple[float, Literal["<", ">"] | None]

_LOW: _Value = (40.0, "<")
_HIGH: _Value = (400.0, ">")
_LEAST_MG_DL, _MOST_MG_DL = 20, 600  # Our choice: wider than any sensor's range.
_MOST_MMOL_L = _MOST_MG_DL / GLUCOSE_MG_DL_PER_MMOL_L
_HOURS_OF_CLOCK_CHANGES = (23, 0, 1, 2, 3)
_READINGS_IN_AN_HOUR = 12
_MOST_AT_ONCE = 8  # readings of one time that are compared


def read_dexcom(table: Table) -> None:
    labels = table.column("kind")
    kinds = {label: meaning("dexcom_event", label) for label in set(labels)}
    # In any language, only the sensor's readings have the transmitter's time, and most rows are
    # readings.
    timed = Counter(compress(labels, table.column("sensor_time")))
    has_readings = "reading" in kinds.values() or bool(timed)
    for label, count in Counter(labels).items():
        is_common = not has_readings and count > max(len(labels) / 2, _READINGS_IN_AN_HOUR)
        if not kinds[label] and (timed[label] == count or is_common):
            kinds[label] = "reading"
    events = {label: kind or "other events" for label, kind in kinds.items() if label.strip()}
    _read(table, "dexcom", events, apart=timedelta(minutes=2.5))


def read_libre(table: Table) -> None:
    labels = (
        label for label in set(table.column("kind")) if re.fullmatch(r"\s*\d[\d.,]*\s*", label)
    )
    kinds = {label: meaning("libre_record", label) or "other events" for label in labels}
    _read(table, "libre", kinds, apart=timedelta(minutes=7.5))
    made = Times([[table.title_date]], [0])
    order = made.own_order() or table.date_order
    if (order or not made.question()) and (at := made.resolved(order, latest=date.max)[0][0]):
        table.records.as_of = at.astimezone(UTC).replace(tzinfo=None)


def _read(table: Table, source: str, kinds: Mapping[str, str], *, apart: timedelta) -> None:
    """`apart` is half the longest step between a device's readings."""
    (times,) = table.times("time")
    texts = table.column("glucose")
    factor = _factor(table)
    values = {text: _value(table, text, factor) for text in set(texts)}
    by_device: dict[str, list[Glucose]] = defaultdict(list)
    rows = zip(table.column("kind"), times, texts, table.column("device"), strict=True)
    for row, (label, at, text, device) in enumerate(rows):
        if (kind := kinds.get(label)) != "reading":
            if kind:
                table.pass_over(kind)
            else:
                table.bad_cell("kind", row, "does not say what the row is")
        elif not at:
            table.bad_time("time", row)
        elif isinstance(value := values[text], str):
            table.bad_cell("glucose", row, value)
        else:
            local = table.on_the_clock(at) if at.tzinfo else at
            by_device[device].append(Glucose(source, local, *value))
    table.records.glucose = _without_copies(table, _one_device_at_a_time(table, by_device, apart))


def _factor(table: Table) -> float:
    """From the header, else from the values, as the ranges of the two units do not meet."""
    title = fold(table.title("glucose"))
    if unit := re.search("(mmol|ммоль)|mg|мг", title):
        return GLUCOSE_MG_DL_PER_MMOL_L if unit[1] else 1.0
    votes: Counter[bool] = Counter()
    for text, count in Counter(table.column("glucose")).items():
        with suppress(NotANumberError):
            if value := table.parse(text, 1, _MOST_MG_DL):
                votes[value < _MOST_MMOL_L] += count
    return GLUCOSE_MG_DL_PER_MMOL_L if votes[True] > votes[False] else 1.0


def _value(table: Table, text: str, factor: float) -> _Value | str:
    """A reading, or what is wrong with the cell."""
    if word := meaning("glucose", text):
        return _LOW if word == "<" else _HIGH
    text = text.strip()
    try:
        number = table.parse(text.lstrip("<>"), _LEAST_MG_DL / factor, _MOST_MG_DL / factor)
    except NotANumberError as error:
        return str(error)
    if not number:
        return "is empty" if number is None else "0 is not plausible"
    return round(number * factor, 4), "<" if text[0] == "<" else ">" if text[0] == ">" else None


def _one_device_at_a_time(
    table: Table, by_device: Mapping[str, list[Glucose]], apart: timedelta
) -> list[Glucose]:
    """A phone and a reader that both follow one sensor each upload its whole series."""
    kept: list[Glucose] = []
    for readings in sorted(by_device.values(), key=len, reverse=True):
        if kept:
            times = [reading.time for reading in kept]
            alone = [
                reading
                for reading in readings
                if (at := bisect_left(times, reading.time - apart)) == len(times)
                or times[at] > reading.time + apart
            ]
            # A few readings meet at any change of phone, and are not the same ones.
            if len(readings) - len(alone) >= _READINGS_IN_AN_HOUR:
                table.pass_over("readings that another device has too", len(readings) - len(alone))
                readings = alone
        kept += readings
        kept.sort(key=itemgetter(1))
    return kept


def _without_copies(table: Table, readings: list[Glucose]) -> list[Glucose]:
    """A row that stands twice counts once, but an hour that the clock repeats counts twice."""
    copies: list[int] = []
    for at, (before, reading) in enumerate(pairwise(readings), 1):
        if reading.time == before.time and reading in readings[max(0, at - _MOST_AT_ONCE) : at]:
            copies.append(at)
    per_day = Counter(readings[at].time.date() for at in copies)
    dropped = {
        at
        for at in copies
        if readings[at].time.hour not in _HOURS_OF_CLOCK_CHANGES
        or per_day[readings[at].time.date()] > _READINGS_IN_AN_HOUR
    }
    table.pass_over("repeated rows", len(dropped))
    return [each for at, each in enumerate(readings) if at not in dropped] if dropped else readings
