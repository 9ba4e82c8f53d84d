"""To Garmin's JSON and back, which needs no Garmin client."""

import json
from datetime import date
from types import SimpleNamespace

import pytest
from hypothesis import given, settings

from adapter.protocol import Effort, LiftSet, ProviderError, Put
from adapter.writing.comparing import compare
from adapter.writing.garmin.connect import ConnectWriter
from adapter.writing.garmin.decoding import from_garmin
from adapter.writing.garmin.encoding import to_garmin
from adapter.writing.garmin.simulator import SimulatorWriter
from adapter.writing.writer import Opinion
from tests.support.adapter import DirectAdapter, decided
from tests.support.garmin_library import Library, steps_of
from tests.support.gate import MON, connect
from tests.support.workouts import BENCH, PUSH, RUN, STEADY, WORKOUTS, but
from vita_pipeline.provider.process import simulator_file
from vita_pipeline.provider.switch import enable_writes
from vita_pipeline.provider.writing import carry_out, read_back

MARK = "vita-0123456789"
HEAVY = but(PUSH, weight_unit="kg", steps=(but(BENCH, sets=(LiftSet(reps=5, weight_kg=82.5),)),))


def sent(workout):
    return json.loads(json.dumps(to_garmin(Put(date=date(2026, 5, 19), workout=workout), MARK)))


def found(workout, place, **changes):
    """The differences, had Garmin changed one step so."""
    payload = sent(workout)
    list(steps_of(payload))[place].update(changes)
    held = from_garmin(payload)
    return compare(workout, held.workout) + held.oddities


@pytest.mark.slow
@given(WORKOUTS)
@settings(max_examples=150)
def test_any_workout_means_the_same_after_garmin_has_stored_it(workout):
    library = Library()
    held = from_garmin(library.workouts[library.add(sent(workout))])
    assert (compare(workout, held.workout), held.oddities, held.mark) == ([], [], MARK)


def test_a_load_is_sent_in_the_unit_that_labels_it():
    in_kg, in_lb = next(steps_of(sent(HEAVY))), list(steps_of(sent(PUSH)))[3]
    assert (in_kg["category"], in_kg["exerciseName"]) == ("BENCH_PRESS", "BARBELL_BENCH_PRESS")
    assert in_kg["weightValue"] == 82.5
    assert in_kg["weightUnit"] == {"unitId": 8, "unitKey": "kilogram", "factor": 1000}
    assert in_lb["weightValue"] == 50
    assert in_lb["weightUnit"] == {"unitId": 9, "unitKey": "pound", "factor": 453.59237}


def test_a_pace_is_sent_faster_first_and_a_heart_rate_lower_first():
    targets = [
        (step["targetType"]["workoutTargetTypeId"], step["targetValueOne"], step["targetValueTwo"])
        for step in steps_of(sent(RUN))
        if "targetValueOne" in step
    ]
    assert targets == [(4, 143, 157), (6, 4.4, 4.0)]


@pytest.mark.parametrize(
    ("workout", "place", "changes", "words"),
    [
        (HEAVY, 0, {"weightValue": 82500}, "82500 kg, not 82.5 kg"),
        (HEAVY, 0, {"weightValue": -1}, "no load, not 82.5 kg"),
        (HEAVY, 0, {"weightUnit": {"unitId": 9, "unitKey": "kilogram"}}, "37.42 kg, not 82.5 kg"),
        (HEAVY, 0, {"weightUnit": {"unitId": 8, "factor": 1}}, "82.5 in no clear unit"),
        (HEAVY, 0, {"weightUnit": None}, "82.5 in no clear unit"),
        (HEAVY, 0, {"category": None}, "the exercise is not set"),
        (HEAVY, 0, {"exerciseName": None}, "the exercise is BENCH_PRESS,"),
        (HEAVY, 0, {"endCondition": {"conditionTypeId": 2, "conditionTypeKey": "reps"}}, "5 s,"),
        (HEAVY, 0, {"stepType": {"stepTypeId": 2}}, "is of the kind cooldown"),
        (PUSH, 2, {"numberOfIterations": 1, "endConditionValue": 1}, "1 set, not 4"),
        (PUSH, 2, {"endConditionValue": 3}, "repeats both 4 and 3 times"),
        (PUSH, 2, {"skipLastRestStep": True}, "skips its last rest"),
        (RUN, 1, {"zoneNumber": 4}, "has the target heart.rate.zone 4"),
        (RUN, 1, {"secondaryTargetType": {"workoutTargetTypeId": 6}}, "a second target"),
        (RUN, 1, {"endCondition": {"conditionTypeId": 4, "conditionTypeKey": "time"}}, "number 4"),
        (RUN, 2, {"numberOfIterations": 1e9, "endConditionValue": None}, "1000000000 times"),
        (RUN, 0, {"stepOrder": 99}, "the order is another"),
        (
            RUN,
            1,
            {"targetType": {"workoutTargetTypeId": 6, "workoutTargetTypeKey": "heart.rate.zone"}},
            "a pace target of 143-157 m/s, not a heart rate target",
        ),
    ],
)
def test_a_wrong_record_does_not_pass_whatever_its_keys_say(workout, place, changes, words):
    assert words in " | ".join(found(workout, place, **changes))


def test_the_number_decides_the_sport():
    swum = sent(RUN) | {"sportType": {"sportTypeId": 4, "sportTypeKey": "running"}}
    held = from_garmin(swum)
    assert (held.workout, held.oddities) == (None, ["the sport is number 4"])


@pytest.mark.parametrize("wrong", [None, "", "text", -1, 0, [], [None], {}, {"a": 1}, True])
def test_no_field_of_a_wrong_type_breaks_the_reading(wrong):
    workout = but(PUSH, steps=(BENCH, STEADY))
    for place, row in enumerate([whole := sent(workout), *steps_of(whole)]):
        for key in row:
            payload = sent(workout)
            [payload, *steps_of(payload)][place][key] = wrong
            assert from_garmin(payload).id == "None"


def recorded(samples, name):
    return json.loads((samples / "garmin_api" / f"workout_{name}.json").read_text("utf-8"))


@pytest.mark.parametrize("name", ["run", "strength", "longname"])
def test_a_recorded_answer_means_what_its_upload_meant(samples, name):
    upload, answer = (from_garmin(recorded(samples, f"{name}_{x}")) for x in ("sent", "returned"))
    assert compare(upload.workout, answer.workout) == []
    assert len(upload.oddities) == len(answer.oddities)
    assert len(answer.name) <= 256


def test_the_recorded_workouts_are_read_as_their_steps_say(samples):
    lifts = from_garmin(recorded(samples, "strength_returned")).workout.steps
    assert lifts[0] == Effort(role="warmup", seconds=300)
    assert [(s.sets[0].reps, s.rest_s) for s in lifts[1:-1]] == [(10, 60), (15, 90)] * 3
    run = from_garmin(recorded(samples, "run_returned"))
    assert (run.workout.steps[4].times, len(run.workout.steps[4].steps)) == (3, 9)
    assert run.oddities == [
        "Garmin's step 2 has the target heart.rate.zone 4",
        "Garmin's step 4 has a second target, heart.rate.zone",
        "Garmin's step 4 ends on calories",
    ]


def test_every_code_that_is_sent_is_one_that_garmin_answered_with(samples):
    def codes(*workouts):
        parts = [row for w in workouts for row in (w, *steps_of(w))]
        return {
            (field, *(row[field][key] for key in sorted(row[field]) if key[-2:] in ("Id", "ey")))
            for row in parts
            for field in ("sportType", "stepType", "endCondition", "targetType")
            if row.get(field)
        }

    answers = [recorded(samples, f"{name}_returned") for name in ("run", "strength")]
    assert codes(sent(PUSH), sent(RUN)) == codes(*answers) - {("endCondition", 4, "calories")}


def second_opinion(workout, download):
    account = SimpleNamespace(unavailable=lambda: None, ask=lambda method, id: download())
    return ConnectWriter(account).second_opinion(from_garmin(sent(workout)))


@pytest.mark.parametrize("workout", [HEAVY, PUSH])
def test_the_file_for_the_watch_shows_a_load_that_was_taken_for_grams(workout):
    library = Library()
    number = library.add(sent(workout))
    assert second_opinion(workout, lambda: library.watch_file(number)) == Opinion()
    library.takes_grams = True
    (difference,) = second_opinion(workout, lambda: library.watch_file(number)).differences
    assert difference.endswith(
        "its record has " + ("82.5 kg" if workout is HEAVY else "25 lb, 50 lb")
    )


def test_the_loads_of_a_file_that_garmin_made_are_read(samples):
    content = (samples / "fit" / "workout_strength_from_connect.fit").read_bytes()
    (difference,) = second_opinion(HEAVY, lambda: content).differences
    assert "has 2 kg, 4 kg, 8 kg, 10 kg, where" in difference


def test_without_that_file_the_outcome_says_that_loads_are_unchecked():
    def missing():
        raise ProviderError("not_found", "")

    for download in (missing, lambda: b"<html>", lambda: b"", lambda: None):
        differences, (unchecked,), _ = second_opinion(HEAVY, download)
        assert (differences, "check the loads" in unchecked) == ((), True)


def test_a_write_is_unverified_until_its_loads_were_checked(home):
    connect(home)
    library, files = Library(), [None]
    simulator = SimulatorWriter(simulator_file(home))

    def ask(method, *arguments):
        return files[-1] if method == "download_workout" else simulator.ask(method, *arguments)

    enable_writes(home, "garminconnect")
    writer = ConnectWriter(SimpleNamespace(unavailable=lambda: None, ask=ask))
    adapter = DirectAdapter(home, [writer])
    decision = decided(home, "garminconnect", Put(date=MON, workout=HEAVY))
    outcome = carry_out(home, adapter, *decision)
    assert (outcome.state, "check the loads" in outcome.differences[0]) == ("unverified", True)
    assert "is stored on Garmin Connect" in outcome.summary
    files.append(library.watch_file(library.add(sent(HEAVY))))
    assert read_back(home, adapter, *decision).state == "verified"
