"""The known record's watch, lifting log and glucose sensor. The labels rest on every number."""

import json
import math
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from random import Random
from typing import Any

TODAY = date(2026, 5, 20)  # a Wednesday
_DAYS = [TODAY - timedelta(days=ago) for ago in range(119, -1, -1)]
_WATCH_OFF = date(2026, 3, 23), date(2026, 3, 29)  # and no training

# HRV in ms, resting heart rate, minutes asleep, steps, kg.
_SET_DAYS = {
    date(2026, 2, 10): (34, 64, 412, 2140, 83.9),
    date(2026, 4, 12): (81, 47, 552, 7310, 82.6),
    date(2026, 5, 2): (63, 52, 447, 21480, 82.0),
    date(2026, 5, 11): (62, 52, 455, 8420, 81.9),
    date(2026, 5, 12): (60, 51, 440, 11260, 81.8),
    date(2026, 5, 13): (54, 54, 426, 7150, 81.9),
    date(2026, 5, 14): (58, 53, 468, 12030, 81.7),
    date(2026, 5, 15): (56, 54, 432, 6890, 81.6),
    date(2026, 5, 16): (55, 55, 495, 5240, 81.8),
    date(2026, 5, 17): (52, 56, 450, 14610, 81.7),
    date(2026, 5, 18): (49, 57, 408, 9075, 81.5),
    date(2026, 5, 19): (46, 58, 318, 10482, 81.6),
    date(2026, 5, 20): (43, 60, 372, None, 81.4),
}
# Kilometres, minutes, mean heart rate.
_SET_OUTINGS = {
    date(2026, 4, 19): ("running", 21.1, 118, 158),
    date(2026, 4, 25): ("cycling", 80.0, 185, 134),
    date(2026, 5, 12): ("running", 7.0, 42, 141),
    date(2026, 5, 14): ("running", 10.0, 52, 156),
    date(2026, 5, 16): ("cycling", 54.0, 120, 131),
    date(2026, 5, 19): ("running", 8.0, 46, 144),
}
# The workout, its weekday, and the load of each week in kg, up to the latest.
_LIFTS = {
    "Squat (Barbell)": ("Lower", 0, (85, 87.5, 90, 92.5, 95, 100, 102.5, 100)),
    "Bench Press (Barbell)": ("Upper", 2, (67.5, 70, 72.5, 75, 75, 77.5, 80)),
    "Bent Over Row (Barbell)": ("Upper", 2, (60, 60, 62.5, 62.5, 65, 65, 65)),
    "Deadlift (Barbell)": ("Full Body", 4, (115, 120, 125, 130, 132.5, 135, 140)),
    "Overhead Press (Barbell)": ("Full Body", 4, (42.5, 45, 45, 47.5, 50, 50, 47.5)),
}
_FIRST_LIFTING_WEEK = date(2026, 3, 30)
_REPS = {"Bent Over Row (Barbell)": (8, 8, 8), "Deadlift (Barbell)": (5, 5)}
_MISSED = {("Squat (Barbell)", date(2026, 5, 11)): (5, 4, 3)}
_SET_GLUCOSE = {datetime.fromisoformat("2026-05-09T20:00"): 192}
_SET_GLUCOSE |= {datetime.fromisoformat("2026-05-15T03:00"): 64}


def exports() -> dict[str, str]:
    """By their paths under the home's data."""
    responses = [
        {"call": call, "arguments": {}, "body": body}
        for call, body in (*_days(), ("get_activities", list(_outings())))
    ]
    head = {"vita_sync": 1, "provider": "garminconnect", "fetched_at": f"{TODAY}T07:30:00Z"}
    return {
        "garmin/Connect.json": json.dumps(head | {"responses": responses}),
        "lifting/Hevy.csv": "\n".join(_lifting()) + "\n",
        "cgm/Clarity.csv": "\n".join(_glucose()) + "\n",
    }


def _worn() -> list[date]:
    return [day for day in _DAYS if not _WATCH_OFF[0] <= day <= _WATCH_OFF[1]]


def _near(chance: Random, centre: float, reach: float) -> float:
    """`random()` alone is promised to repeat in every version of Python."""
    return centre + reach * (chance.random() + chance.random() - 1)


def _days() -> Iterator[tuple[str, Any]]:
    chance = Random(1)
    for day in _worn():
        usual = (
            round(_near(chance, 62, 11)),
            round(_near(chance, 52, 3.4)),
            round(_near(chance, 445, 65)),
            round(_near(chance, 9200, 5000)),
            round(_near(chance, 81.6 + 0.025 * (TODAY - day).days, 0.3), 1),
        )
        hrv, resting, minutes, steps, kg = _SET_DAYS.get(day, usual)
        on = {"calendarDate": str(day)}
        yield "get_user_summary", on | {"totalSteps": steps, "restingHeartRate": resting}
        yield "get_sleep_data", {"dailySleepDTO": on | {"sleepTimeSeconds": 60 * minutes}}
        yield "get_hrv_data_range", {"hrvSummaries": [on | {"lastNightAvg": hrv}]}
        yield "get_weigh_ins", {"dateWeightList": [on | {"weight": round(1000 * kg)}]}


def _outings() -> Iterator[dict[str, Any]]:
    chance = Random(2)
    for day in _worn()[:-1]:
        run, ride = round(_near(chance, 7.5, 2), 1), round(_near(chance, 42, 10))
        easy = "running", run, round(6 * run), round(_near(chance, 143, 6))
        usual = {1: easy, 3: easy, 5: ("cycling", ride, round(2.3 * ride), 129)}
        if outing := _SET_OUTINGS.get(day, usual.get(day.weekday())):
            sport, km, minutes, pulse = outing
            yield {
                "activityId": day.toordinal(),
                "activityType": {"typeKey": sport},
                "startTimeLocal": f"{day} 07:00:00",
                "startTimeGMT": f"{day} 07:00:00",
                "duration": 60 * minutes,
                "distance": round(1000 * km),
                "averageHR": pulse,
            }


def _lifting() -> Iterator[str]:
    yield (
        "title,start_time,end_time,description,exercise_title,superset_id,exercise_notes,"
        "set_index,set_type,weight_kg,reps,distance_km,duration_seconds,rpe"
    )
    for exercise, (workout, weekday, loads) in _LIFTS.items():
        for week, kg in enumerate(loads):
            day = _FIRST_LIFTING_WEEK + timedelta(weeks=week, days=weekday)
            head = f'{workout},"{day:%d %b %Y}, 17:30","{day:%d %b %Y}, 18:20",,{exercise},,'
            yield f"{head},0,warmup,20,10,,,"
            for at, reps in enumerate(_MISSED.get((exercise, day), _REPS.get(exercise, (5,) * 3))):
                yield f"{head},{at + 1},normal,{kg},{reps},,,"


def _glucose() -> Iterator[str]:
    yield (
        "Index,Timestamp (YYYY-MM-DDThh:mm:ss),Event Type,Event Subtype,Patient Info,Device Info,"
        "Source Device ID,Glucose Value (mg/dL),Insulin Value (u),Carb Value (grams),"
        "Duration (hh:mm:ss),Glucose Rate of Change (mg/dL/min)"
    )
    chance, start = Random(3), datetime.combine(TODAY - timedelta(days=14), time())
    for index in range(14 * 288):
        moment = start + timedelta(minutes=5 * index)
        hour = moment.hour + moment.minute / 60
        meals = sum(42 * math.exp(-((hour - peak) ** 2)) for peak in (8.5, 13.5, 20))
        mg_dl = _SET_GLUCOSE.get(moment, round(_near(chance, 97 + meals, 8)))
        yield f"{index + 1},{moment.isoformat()},EGV,,,,Phone,{mg_dl},,,,"
