"""Every real table agrees with the facts that were counted from it."""

import json
from collections import Counter
from datetime import datetime
from statistics import mean

import pytest

from tests.csv_exports.tables_made import read, rows_of, typed, workbook
from vita_pipeline.units import KG_PER_LB
from vita_pipeline.wearables.exercises import load_exercises
from vita_pipeline.wearables.tables import recognise_table

KINDS = {"warmup": "warmup", "failure": "failure", "dropset": "drop", "normal": "work"}


@pytest.fixture
def exports(samples):
    expected = json.loads((samples / "expected.json").read_text("utf-8"))

    def read_all(folder, *makers):
        paths = [path for maker in makers for path in sorted(samples.glob(f"{maker}/*.csv"))]
        assert paths
        for path in paths:
            content = path.read_bytes()
            assert recognise_table(content[:65536]) == folder
            records = read(content)
            assert not records.problems
            yield path.name, records, expected[path.relative_to(samples).as_posix()]

    return read_all


def values(records, metric):
    return [each.value for each in records.daily if each.metric == metric]


def test_lifting(exports):
    for name, records, facts in exports("lifting", "strong", "hevy"):
        labels = facts["non_numeric_set_labels"]
        unit = KG_PER_LB if "lbs" in name or "unit_column" in name else 1
        volumes = Counter()
        for each in records.sets:
            volumes[each.key] += (each.weight_kg or 0) * (each.reps or 0) / unit
        first = facts["first_listed_workout"]
        assert len(records.activities) == facts["workouts"]
        assert len(records.sets) == facts["rows"] - labels.get("Ruhezeit", 0)
        assert volumes.total() == pytest.approx(facts["volume_all_rows_file_unit"], abs=0.01)
        assert volumes[f"{typed(first['start']):%Y-%m-%dT%H:%M}"] == pytest.approx(first["volume"])
        if "normal" in labels:
            kinds = Counter(each.kind for each in records.sets)
            assert kinds == {KINDS[label]: count for label, count in labels.items()}


def test_nearly_every_set_has_its_exercise(exports):
    catalogue = load_exercises()
    sets = [s for _, records, _ in exports("lifting", "strong", "hevy") for s in records.sets]
    assert mean(catalogue.identify(each.exercise) is not None for each in sets) > 0.97


def test_dexcom(exports):
    for _, records, facts in exports("cgm", "dexcom"):
        numeric = [each.mg_dl for each in records.glucose if not each.comparator]
        lows = [each.mg_dl for each in records.glucose if each.comparator == "<"]
        assert len(records.glucose) == facts["egv_rows"]
        assert lows == [40] * facts["text_values"]["Low"]
        assert round(mean(numeric), 2) == facts["mean_numeric_mgdl"]
        assert round(100 * mean(70 <= v <= 180 for v in numeric), 2) == facts["pct_numeric_70_180"]
        rows = sum(facts["event_types"].values())
        assert len(records.glucose) + sum(records.passed_over.values()) == rows


def test_libre(exports):
    for _, records, facts in exports("cgm", "libreview"):
        factor = 18.016 if facts["unit"] == "mmol/L" else 1
        rows = facts["rows_by_record_type"]
        assert len(records.glucose) == rows["0"]
        assert sum(records.passed_over.values()) == sum(rows.values()) - rows["0"]
        assert round(mean(g.mg_dl for g in records.glucose) / factor, 2) == facts["mean_historic"]
        span = [records.glucose[0].time, records.glucose[-1].time]
        assert span == [datetime.fromisoformat(each) for each in facts["historic_range_local"]]


def test_whoop(exports):
    for _, records, facts in exports("whoop", "whoop"):
        assert len({each.date for each in records.daily}) == facts["rows"]
        assert len(values(records, "readiness")) == facts["rows_with_recovery"]
        assert round(mean(values(records, "hrv_rmssd_ms")), 2) == facts["mean_hrv_ms"]
        assert round(mean(values(records, "resting_hr_bpm")), 2) == facts["mean_rhr"]


def test_oura(exports):
    for _, records, facts in exports("oura", "oura"):
        assert len({each.date for each in records.daily}) == facts["rows"]
        assert sum(values(records, "steps")) == facts["total_steps"]
        assert round(mean(values(records, "hrv_rmssd_ms")), 2) == facts["mean_hrv_ms"]
        assert values(records, "sleep_s")[0] == facts["first_day_sleep_seconds"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hevy/kg_b.csv", "strong/comma_a.csv", "oura/trends.csv"])
def test_as_a_workbook(samples, name):
    text = (samples / name).read_text("utf-8")
    assert read(workbook([list(map(typed, row)) for row in rows_of(text)])) == read(text)


def test_no_report_is_claimed(corpus):
    paths = [path for path in corpus.rglob("*") if path.suffix in (".csv", ".tsv", ".txt", ".pdf")]
    assert paths
    assert not [path for path in paths if recognise_table(path.read_bytes()[:65536])]
