import json

import pytest

from tests.sessions.logs import accepted, day, did, easy, exported, lift, lifted, proposed, ran
from tests.support.wearables import fill
from vita_pipeline.training.sessions.card_files import write_cards, write_list
from vita_pipeline.units import KG_PER_LB

SQUAT, BENCH = lift("Squat", 3, 5, 100), lift("Bench Press", 3, 5, 80)


def texts(card, section):
    return [each["text"] for each in card[section]]


@pytest.mark.slow
def test_a_card_links_each_observation_to_its_records(home, vita, on):
    decision = accepted(home, 0, SQUAT, BENCH, lift("Bent Over Row", 2, 8, 60))
    on(0, hour=20)
    squats, presses = [(60, 5), *[(100, 5)] * 3], [(80, 5), (80, 5), (80, 3)]
    today = lifted(0, did("Squat", *squats), did("Bench Press", *presses))
    fill(home, exported(lifted(-3, did("Squat", (97.5, 5))), today))
    vita("session", "note", "Squats felt great. Shoulder hurt on bench.")

    [card] = vita("session", "review", "--json").json
    assert card["quality"] == {
        "verdict": "short",
        "summary": "5 of 8 work sets met the plan; 1 missed and 2 left out. You noted pain.",
        "sets_planned": 8,
        "sets_met": 5,
        "sets_missed": 3,
        "sets_unknown": 0,
    }
    assert card["went_well"] == [
        {
            "text": "Squat (Barbell): 3 x 5 at 100 kg, as planned.",
            "links": [
                {"kind": "activity", "id": "hevy:w0-17", "positions": [2, 3, 4]},
                {"kind": "decision", "id": decision.id, "positions": []},
            ],
        }
    ]
    assert texts(card, "worth_watching") == [
        "Read as pain: “Shoulder hurt on bench.” It bears on Bench Press (Barbell).",
        "Bench Press (Barbell): 5, 5, 3 at 80 kg, where the plan had 3 x 5 at 80 kg.",
        "Bent Over Row (Barbell) was left out.",
    ]
    assert card["worth_watching"][0]["links"][0]["id"] == "training/notes/2026-05.toml#1"
    [record] = card["records"]  # and none for the first bench press
    assert "100 kg × 5, heaviest (was 97.5 kg)" in record["text"]
    assert [link["id"] for link in record["links"]] == ["hevy:w0-17", "hevy:w-3-17"]
    assert all(each["links"] for each in card["even_better_if"])
    for name in (decision.id.upper(), "hevy:w0-17", "monday", "2026-05-18"):
        assert vita("session", "review", name, "--json").json == [card]


def test_a_card_is_in_the_unit_of_the_plan_or_else_of_the_log(home, vita, on):
    on(0, hour=20)
    fill(home, exported(lifted(0, did("Squat", *[(225 * KG_PER_LB, 5)] * 3))))
    [card] = vita("session", "review", "--json").json
    assert {each["done"] for each in card["sets"]} == {"5 at 225 lb"}

    accepted(home, 0, SQUAT)
    [card] = vita("session", "review", "--json").json
    assert texts(card, "went_well") == [
        "Squat (Barbell): 3 x 5 at 102.1 kg, for a plan of 3 x 5 at 100 kg."
    ]


def test_loads_over_the_plan_are_named_and_not_taken_for_tiredness(home, vita, on):
    accepted(home, 0, SQUAT, BENCH, lift("Pull Up (Assisted)", 1, 5, 20))
    on(0, hour=20)
    squats = did("Squat", *[(100, 5)] * 3, (160, 3))
    presses = did("Bench Press", (85, 5), (85, 5), (85, 4))
    fill(home, exported(lifted(0, squats, presses, did("Pull Up (Assisted)", (40, 5)))))
    [card] = vita("session", "review", "--json").json
    assert [text for text in texts(card, "worth_watching") if "well over" in text] == [
        "Squat (Barbell): 1 x 3 at 160 kg is well over the plan's 100 kg."
    ]
    assert texts(card, "even_better_if")[0] == (
        "Keep to the planned load of Bench Press (Barbell), so that every set makes its reps."
    )


def test_records_are_no_warm_ups_changes_of_unit_or_first_attempts(home, vita, on):
    cases = [
        ([(100, 5)], [(100, 6)], True),
        ([(100, 5)], [(101, 5)], True),
        ([(100, 5)], [(110, 5, "warmup"), (100, 5)], False),
        ([(60, 5), (100, 5)], [(60, 10), (100, 5)], False),
        ([(60, 5), (100, 5)], [(100, 5), (60, 10)], True),
        ([(61, 5)], [(135 * KG_PER_LB, 5)], False),
        ([(20, 10)], [(45 * KG_PER_LB, 10)], False),
        ([(100, 5)], [(220, 5)], False),
        ([], [(100, 5)], False),
    ]
    before, now = ([did(f"Odd {n}", *case[k]) for n, case in enumerate(cases)] for k in (0, 1))
    later = [did(f"Odd {n}", (120, 12)) for n in range(len(cases))]
    fill(home, exported(lifted(-9, *before), lifted(-5, *now), lifted(-1, *later)))
    [card] = vita("session", "review", day(-5), "--json").json
    named = [text.partition(":")[0] for text in texts(card, "records")]
    assert named == [f"Odd {n}" for n, (_, _, is_record) in enumerate(cases) if is_record]


@pytest.mark.slow
def test_missing_loads_are_said_to_be_unknown(home, vita, on):
    accepted(home, 0, SQUAT)
    fill(home, exported(lifted(0, did("SQUAT", *[(None, 5)] * 3)), source="garmin"))
    [card] = vita("session", "review", "--json").json
    assert (card["quality"]["verdict"], card["quality"]["sets_missed"]) == ("unclear", 0)
    assert (
        "no load for 3 sets of 3. That is neither met nor missed" in vita("session", "review").out
    )


def test_a_run_that_was_too_hard(home, vita, on):
    accepted(home, 0, easy(40))
    fill(home, exported(ran(0, 41, avg_hr_bpm=157, distance_m=8200), source="garmin"))
    [card] = vita("session", "review", "--json").json
    assert card["quality"]["summary"] == "41 min, 8.2 km, 5:00/km, 157 bpm: harder than planned."
    assert texts(card, "went_well") == ["41 min, for a plan of 40 min."]
    assert texts(card, "worth_watching") == [
        "The mean of 157 bpm is above the target of 130-145 bpm."
    ]


@pytest.mark.slow
def test_a_session_is_skipped_only_once_its_own_source_has_reported(home, vita, on):
    accepted(home, 0, SQUAT)
    proposed(home, 1, BENCH)
    on(3)
    fill(home, exported(lifted(-7, did("Squat", (90, 5)))), exported(ran(2, 30), source="garmin"))

    def outcome():
        [row] = (each for each in vita("session", "--json").json if each["decision"])
        return row["outcome"]

    assert outcome() == "unknown"
    refused = vita("session", "review", "monday")
    assert (refused.code, "may not have synced" in refused.err) == (1, True)
    synced = {"hevy": {"state": "connected", "last_sync": f"{day(2)}T09:00:00Z"}}
    (home.meta / "providers.json").write_text(json.dumps({"version": 1, "providers": synced}))
    assert outcome() == "skipped"
    assert "**Skipped.**" in vita("session", "review", "monday").out


def test_only_recent_sessions_get_files_and_words_stay_words(home, on):
    named = lifted(-1, did("Squat", (90, 5)), name="[x](y) | <b>", notes="# Big\n<script>")
    fill(home, exported(lifted(-90, did("Squat", (90, 5))), named, lifted(-1, hour=6)))
    (home.training / "reviews").mkdir(parents=True)
    (home.training / "reviews" / "2026-05-16 mine.md").write_text("Mine")
    assert (write_cards(home), write_list(home)) == (2, 2)
    assert sorted(path.name for path in (home.training / "reviews").iterdir()) == [
        "2026-05-16 mine.md",
        "2026-05-17-strength-2.md",
        "2026-05-17-strength.md",
    ]
    text = (home.training / "reviews" / "2026-05-17-strength-2.md").read_text()
    assert r"# \[x\](y) \| \<b>" in text
    assert r"> \<script>" in text
    assert "(reviews/2026-05-17-strength-2.md)" in (home.training / "sessions.md").read_text()


@pytest.mark.parametrize("words", [[], ["friday"], ["nonsense"], ["hevy:1"], ["0001-01-01"]])
def test_nothing_to_review_is_said(home, vita, on, words):
    outcome = vita("session", "review", *words)
    assert (outcome.code, "`vita " in outcome.err) == (1, True)
    assert vita("session", "--json").json == []


def test_a_real_watch_file_without_weights(home, vita, samples, monkeypatch):
    from vita_pipeline.imports.importing import import_exports

    (home.data / "sets.fit").write_bytes(
        (samples / "fit/strength_sets_no_weights.fit").read_bytes()
    )
    import_exports(home)
    fill(home)
    [card] = vita("session", "review", "--json").json
    assert card["sets"]
    assert (card["outcome"], card["records"]) == ("unplanned", [])
