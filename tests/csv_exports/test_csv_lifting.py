import pytest

from tests.csv_exports.tables_made import HEVY, HEVY_HEADER, STRONG, STRONG_HEADER, read
from vita_pipeline.units import KG_PER_LB
from vita_pipeline.wearables.records import UnsettledError

AT = "2025-03-04 18:05:41"


def strong(*rows, duration="50m"):
    return STRONG_HEADER + "".join(f"{AT},Push,{duration},{row}\n" for row in rows)


def test_strong():
    records = read(STRONG)
    assert [(a.key, a.name, a.sport, a.duration_s, a.notes) for a in records.activities] == [
        ("2025-03-04T18:05", "Push", "strength", 3000, "Müde, aber gut"),
        ("2025-03-17T07:30", "Pull", "strength", 3900, None),
    ]
    assert [(s.position, s.kind, s.reps, s.weight_kg, s.rpe) for s in records.sets] == [
        (1, "warmup", 10, 40, None),
        (2, "work", 5, 82.5, 8.5),
        (1, "work", 8, None, None),
    ]


def test_hevy():
    run, legs = (records := read(HEVY)).activities
    assert (run.sport, run.distance_m, run.duration_s) == ("running", 3218.688, 1800)
    assert (legs.sport, str(legs.start_local), legs.duration_s) == (
        "strength",
        "2025-03-19 23:40:00",
        3000,
    )
    assert [(s.kind, s.reps, s.duration_s) for s in records.sets] == [
        ("work", None, 1500),
        ("work", 5, None),
        ("drop", 9, None),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Workout #;Date;Workout Name;Duration (sec);Exercise Name;Set Order;Weight (lbs);Reps\n"
        f"7;{AT};A;3000;Squat;1;50.0;5\n",
        "Date;Workout Name;Exercise Name;Set Order;Weight;Weight Unit;Reps;Workout Duration\n"
        f"{AT};A;Squat;1;50;lbs;5;50m\n",
        strong("Squat,1,50 lb,5,0,0,,,", duration="3000"),
        HEVY_HEADER + f"A,{AT},2025-03-04 18:55:41,,Squat,,,0,normal,50,5,,,\n",
    ],
)
def test_case_11_fifty_pounds_and_fifty_minutes(text):
    records = read(text, weight_unit="kg")
    assert records.sets[0].weight_kg / KG_PER_LB == pytest.approx(50)
    assert records.activities[0].duration_s == 50 * 60


def test_the_unit_is_asked_only_if_there_are_weights():
    assert read(strong("Pull Up,1,0.0,8,0,0,,,"), weight_unit=None).sets[0].reps == 8
    with pytest.raises(UnsettledError, match=r"--weight-unit kg\|lb"):
        read(STRONG, weight_unit=None)
    assert read(STRONG, weight_unit="lb").sets[0].weight_kg == pytest.approx(18.1437, abs=1e-4)


def test_each_row_has_its_own_units():
    records = read(
        "Date;Exercise Name;Set Order;Weight;Weight Unit;Reps;Distance;Distance Unit\n"
        f"{AT};Squat;1;100;kg;5;;\n{AT};Squat;2;100;lbs;5;;\n{AT};Running;1;;;;2;km\n",
        weight_unit=None,
    )
    assert [(s.weight_kg, s.distance_m) for s in records.sets] == [
        (100, None),
        (pytest.approx(45.359237), None),
        (None, 2000),
    ]


def test_a_distance_without_a_unit_is_not_guessed():
    records = read(strong("Running,1,0,0,5.0,1500,,,"))
    assert (records.sets[0].distance_m, records.sets[0].duration_s) == (None, 1500)
    assert records.passed_over == {"distances without a unit": 1}


@pytest.mark.parametrize(
    ("spelled", "seconds"),
    [
        ("2h", 7200),
        ("11s", 11),
        ("31min", 1860),
        ("1 Std. 5 Min.", 3900),
        ("1:05:30", 3930),
        ("1:05", 3900),
        ("45", 2700),
        ("42h 13m", None),
        ("", None),
    ],
)
def test_durations(spelled, seconds):
    records = read(strong("Squat,1,50,5,0,0,,,", duration=spelled))
    assert (records.activities[0].duration_s, records.problems) == (seconds, [])


def test_a_workout_across_a_clock_change():
    row = 'A,"9 Mar 2025, 01:30","9 Mar 2025, 03:30",,Squat,,,0,normal,50,5,,,\n'
    assert read(HEVY_HEADER + row).activities[0].duration_s == 3600


@pytest.mark.parametrize(
    "header",
    [
        "Datum,Workout-Name,Dauer,Name der Übung,Reihenfolge festlegen,Gewicht,Wiederh.,"
        "Entfernung,Sekunden,Notizen,Workout-Notizen,RPE",
        "Data,Nazwa treningu,Czas,Ćwiczenie,Seria,Ciężar,Powt.,Dystans,Sekundy,Uwagi,Opis,RPE",
        "日期,训练名称,时长,动作名称,组序,重量,次数,距离,秒,备注,训练备注,RPE",
    ],
)
def test_languages(header):
    assert read(STRONG.replace(STRONG_HEADER, header + "\n")) == read(STRONG)


def test_rows_that_are_no_sets():
    records = read(
        strong(
            'Squat,Note,0,0,0,0,"knees out,\nslow",,',
            "Squat,1,50,5,0,0,,,",
            "Squat,Rest Timer,0,0,0,90,,,",
            "Squat,Lepoaika,0,0,0,90,,,",
            "Squat,F,50,4,0,0,,,",
            "Squat,D,30,9,0,0,,,",
        )
    )
    assert [(s.kind, s.notes) for s in records.sets] == [
        ("work", "knees out,\nslow"),
        ("failure", None),
        ("drop", None),
    ]
    assert (sum(records.passed_over.values()), records.problems) == (3, [])


def test_bad_rows_are_reported_and_the_rest_is_kept():
    records = read(
        strong(
            "Squat,1,5000,5,0,0,,,",
            "Squat,2,50,4.5,0,0,,,",
            "Squat,3,n/a,5,0,0,,,",
            "Squat,4,50,5,0,0,,,85",
            "Pull Up (Assisted),X,-20,5,0,0,,,",
        )
        + "2099-01-01 10:00:00,A,5m,Squat,1,50,5,0,0,,,\n"
    )
    assert [(s.weight_kg, s.rpe) for s in records.sets] == [(50, None), (20, None)]
    assert records.problems == [
        'line 2: "Weight" 5000 is not plausible, so the set is left out',
        'line 3: "Reps" 4.5 is not plausible, so the set is left out',
        'line 4: "Weight" is not a number, so the set is left out',
        'line 5: "RPE" 85 is not plausible',
        'line 6: "Set Order" is no known kind of set, so it is counted as a working set',
        'line 7: "Date" is not a possible date and time',
    ]


def test_keys_outlast_dropped_seconds_and_other_workouts():
    alone = read(strong("Squat,1,50,5,0,0,,,")).activities
    among = read(STRONG.replace(":05:00", ":05")).activities
    assert alone[0].key == among[0].key


def test_two_workouts_in_one_minute_stay_two():
    records = read(strong("Squat,1,50,5,0,0,,,") + f"{AT},Abs,5m,Crunch,1,0,20,0,0,,,\n")
    assert len({each.key for each in records.activities}) == 2
    assert {each.key for each in records.sets} == {each.key for each in records.activities}
