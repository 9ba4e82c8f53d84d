import re
from pathlib import Path

import pytest

from tests.measures.athlete import METRIC, TODAY, day
from vita_pipeline.evidence import bibliography
from vita_pipeline.measures import __file__ as package_file
from vita_pipeline.measures.glucose import describe_glucose, load_glucose
from vita_pipeline.measures.load import describe_load, load_training
from vita_pipeline.measures.recovery import describe_readiness, describe_recovery, load_recovery
from vita_pipeline.measures.weight import describe_weight, load_weight
from vita_pipeline.views.builders import body, current, hormones, snapshot, training

PAGES = (training, current, snapshot, hormones, body)
BENCH = "Bench Press (Barbell)"


def ages(page, home):
    return {each.kind: (TODAY - each.date).days for each in page.build(home, TODAY).newest}


def train(athlete, *, ending=0):
    athlete.steady(ending=ending)
    athlete.daily("weight_kg", [80] * 40, ending=ending)
    athlete.sense(ending + 1, [100, 120] * 200)
    for ago in range(ending, ending + 40, 2):
        trace = [0] * 150 + [3600]
        athlete.session(ago, distance_m=12_000, max_hr_bpm=185, seconds_by_bpm=trace)
        athlete.lift(ago + 1, (BENCH, 100 - ago, 5))


def test_an_empty_home_is_told_how_to_add_data_and_shown_no_figure(athlete):
    home = athlete.stored()
    for page in PAGES:
        facts = page.build(home, TODAY)
        assert facts.newest == []
        assert "`vita add`" in facts.text
        assert not re.search(r"\d", facts.text)


@pytest.mark.slow
def test_pages_that_share_a_measure_share_its_sentence(athlete):
    train(athlete)
    home = athlete.stored()
    text = {page: page.build(home, TODAY).text for page in PAGES}
    recovery = load_recovery(home, TODAY, METRIC)
    shared = {
        (training, current, snapshot): [describe_readiness(recovery), *describe_recovery(recovery)],
        (training, current): describe_load(load_training(home, TODAY), METRIC),
        (current, snapshot): describe_glucose(load_glucose(home, TODAY), TODAY)[:1],
        (body, snapshot): describe_weight(load_weight(home, TODAY), METRIC)[:1],
    }
    assert [len(sentences) for sentences in shared.values()] == [5, 2, 1, 1]
    for pages, sentences in shared.items():
        assert all(sentence in text[page] for page in pages for sentence in sentences)
    for shown in (
        "| Sat 2024-06-01 | running | 1 h 00 min | 12.0 km at 5:00/km | 150 bpm |",
        "| Zone 4 | 148–165 bpm | 4 h 00 min (100%) | 14 h 00 min (100%) |",
        "| Chest | 3 | 4 | 3 | 4 |",
        f"| {BENCH} | 2024-05-31 | 100 kg × 5 | 112.5 kg | 112.5 kg on 2024-05-31 |",
    ):
        assert shown in text[training]


@pytest.mark.slow
def test_later_data_changes_no_page(athlete):
    train(athlete)
    home = athlete.stored()
    before = [page.build(home, TODAY) for page in PAGES]
    train(athlete, ending=-70)
    athlete.stored()
    assert [page.build(home, TODAY) for page in PAGES] == before


@pytest.mark.slow
def test_scans_and_hormones_are_worded_as_in_their_trend_files(athlete, reports):
    athlete.daily("weight_kg", [70])
    athlete.stored()
    for date, testosterone, lean in (("2022-03-01", 520, 130.0), ("2024-03-01", 240, 134.2)):
        result = {"value": testosterone, "reference_range": "264-916"}
        reports.add(date, {"total_testosterone": result, "tsh": {"value": 0.01, "comparator": "<"}})
        reports.add(date, {"lean_tissue": lean}, name=f"scan {date}", document_type="dexa")
    for page, name, count in ((hormones, "hormones", 2), (body, "body-composition", 1)):
        trends = re.findall(r"\*\*Trend\*\*: (.+)", reports.trend(name))
        text = page.build(athlete.home, TODAY).text
        assert sum(trend in text for trend in trends) == count
    scans, _, scale = text.partition("## On the scale")
    assert "134.2 lb (60.9 kg)" in scans
    assert "70.0 kg" in scale
    assert "70.0" not in scans
    assert "| 2024-03-01 | <0.01 |" in hormones.build(athlete.home, TODAY).text


@pytest.mark.slow
def test_a_watch_that_stopped_is_listed_though_the_phone_counts_on(athlete):
    athlete.steady(ending=8)
    athlete.daily("steps", [5000] * 30, source="apple_health")
    athlete.lift(1, (BENCH, 100, 5))
    home = athlete.stored()
    for page in (training, current, snapshot):
        assert ages(page, home)["wearable"] == 8
        assert "Readiness: unknown. The last HRV is of 2024-05-24" in page.build(home, TODAY).text


@pytest.mark.slow
def test_what_was_tried_once_is_listed_only_when_there_is_nothing_else(athlete):
    athlete.sense(23, [100] * 96 * 14, every=15)
    athlete.daily("weight_kg", [80], ending=900)
    home = athlete.stored()
    assert ages(snapshot, home) == {"cgm": 10, "weight": 900}
    assert ages(body, home) == {"weight": 900}
    athlete.steady()
    athlete.stored()
    assert ages(snapshot, home) == ages(current, home) == {"wearable": 0}
    assert "Glucose: nothing recent" in current.build(home, TODAY).text


@pytest.mark.parametrize(("silent", "listed"), [(10, {"cgm": 10}), (31, {})])
def test_a_sensor_that_was_a_habit_is_missed_for_a_month(athlete, silent, listed):
    athlete.steady()
    athlete.sense(silent + 39, [100] * 24 * 40, every=60)
    assert ages(current, athlete.stored()) == {"wearable": 0, **listed}


def test_a_persons_names_stay_text(athlete):
    athlete.lift(0, ("<b>Zork|[x](y)", 10, 5), name="Legs | <script>\n# now")
    text = training.build(athlete.stored(), TODAY).text
    assert r"Legs \| \<script> # now" in text
    assert not re.search(r"(?<!\\)(<b>|<script|\[x\])", text)
    assert "exercises.toml" in text


def test_an_old_log_shows_its_last_lifts_and_no_empty_weeks(athlete):
    athlete.lift(400, (BENCH, 100, 5))
    text = training.build(athlete.stored(), TODAY).text
    assert f"no data. The last session was on {day(400)} (400 days ago)" in text
    assert "100 kg × 5" in text
    assert "Sets per muscle" not in text


def test_every_work_that_the_measures_cite_is_in_the_bibliography():
    folder = Path(package_file).parent
    files = [*folder.glob("*.py"), folder.parents[1] / "docs" / "measures.md"]
    text = "".join(file.read_text("utf-8") for file in files)
    assert {"plews2014"} < set(re.findall(r"\b[a-z]{3,}(?:19|20)\d\d\b", text)) <= {*bibliography()}
