import json
import subprocess
import sys
from datetime import date

import pytest

from benchmarks.claims.record import TODAY, pinned
from benchmarks.claims.reports import reports
from tests.support.exports import garmin_day
from tests.support.views import record
from vita_pipeline.claims.amending import amend
from vita_pipeline.claims.checking import check_prose
from vita_pipeline.claims.manifest import Manifest, Read
from vita_pipeline.claims.prescriptions import find_prescriptions
from vita_pipeline.claims.sentences import split_sentences

YES, NO, OPEN, NONE = "supported", "contradicted", "unchecked", "no-claim"


def manifest_of(**read):
    manifest = Manifest()
    manifest.add(Read(**{"name": "provider", "by": "chosen"} | read))
    return manifest


def test_sentences_end_where_a_reader_ends_them():
    text = (
        "\ufeff# Title\r\n\r\nLDL was 3.1 vs. 2.9 on Apr. 28 (Plews et al. 2014). "
        "“Go. Now.” he said.\r\n"
        "- One\n  and more\n2. Two!\n\n| a | b |\n|---|---|\n| 1. x | y |\n"
    )
    assert [text[a:b] for a, b in split_sentences(text)] == [
        "Title",
        "LDL was 3.1 vs. 2.9 on Apr. 28 (Plews et al. 2014).",
        "“Go. Now.” he said.",
        "One\n  and more",
        "Two!",
        "| a | b |",
        "| 1. x | y |",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Your LDL is 118. It was 143 in March 2024. It was 130 in June 2023.", [YES, YES, NO]),
        ("## Sleep\n- Last night: 6 h 12 min\n- Last night: 8 h", [NONE, YES, NO]),
        ("**Labs from March 2024**\n- LDL: 143\n- HDL: 55", [NONE, YES, NO]),
        ("## Your goals\n- LDL: 70 mg/dL", [NONE, OPEN]),
        (
            "| Marker | Result | Range | Status |\n|-|-|-|-|\n| LDL | 118 mg/dL | <100 | High |\n"
            "| Ferritin | 26 | | Normal |",
            [NONE, YES, NO],
        ),
        (
            "| Marker | Sep 2025 | Apr 2026 | Change |\n|-|-|-|-|\n| LDL | 112 | 118 | +6 |\n"
            "| HDL | 55 | 59 | -4 |",
            [NONE, YES, NO],
        ),
        (
            "| Day | HRV (ms) | Steps |\n|-|-|-|\n| Mon | 49 | 9,075 |\n| Tue | 49 | |",
            [NONE, YES, NO],
        ),
        ("You wrote “my LDL is 90”. Run `LDL is 90`.\n```\nLDL is 90\n```", [NONE, NONE, NONE]),
        ("Your HRV was 43 ms on March 25.", [OPEN]),
        ("Your newest weigh-in is of 2026-05-20. Your newest ECG is of 2026-05-20.", [YES, OPEN]),
        ("Your newest workout is of 2026-05-19. Your newest workout is of 2026-05-10.", [YES, NO]),
    ],
)
def test_markdown_and_what_went_before_give_the_subject_and_the_time(verdicts, text, expected):
    assert verdicts(text) == expected


def test_wrong_counts_and_loads_are_corrected_and_a_chosen_read_survives(check):
    """Case 14."""
    manifest = manifest_of(rows=[{"calendarDate": "2026-05-19", "avgStressLevel": 31}])
    draft = (
        "You have had two clean squat sessions. You benched 85 kg on 13 May. "
        "Your average stress level was 31 yesterday. Your knee has healed."
    )
    checked = check(draft, manifest)
    assert amend(draft, checked) == (
        "Squat (Barbell) has had 1 clean session at 100 kg. Bench Press (Barbell) was 80 kg on "
        "2026-05-13. Your average stress level was 31 yesterday. Your knee has healed [unchecked]."
    )
    by = {each.id: each.by for each in manifest.reads}
    assert [[by[e] for e in each.reads] for each in checked] == [["checker"]] * 2 + [["chosen"], []]


def test_a_move_that_nobody_accepted_is_only_proposed(check, known):
    """Case 15."""
    [moved] = check("Thursday was moved.")
    assert (moved.verdict, "is only proposed" in moved.correction) == (NO, True)
    draft = "You deadlifted 140 kg on Friday. Deadlift 3 x 5 at 205 lb tomorrow.\n\n"
    draft += "Squat 90 kg, because you slept badly."
    found = find_prescriptions(known, draft, TODAY)
    assert [(e.exercise, round(e.load_kg), e.day, e.gives_reason) for e in found] == [
        ("Deadlift (Barbell)", 93, date(2026, 5, 21), False),
        ("Squat (Barbell)", 90, None, True),
    ]


def test_a_sentence_without_a_correction_is_withheld_with_its_bullet(check):
    draft = "Rest.\n\n- See nobody2020.\n- Your LDL is 118.\n"
    assert amend(draft, check(draft)) == "Rest.\n\n- Your LDL is 118.\n"


SQL = "SELECT avg(value) AS avg_stress FROM daily WHERE date BETWEEN '2026-04-01' AND '2026-04-30'"
STRESS = {"rows": [{"date": "2026-05-19", "maxStressLevel": 92, "bodyBattery": 40}]}


@pytest.mark.parametrize(
    ("read", "text", "verdict"),
    [
        (STRESS, "Your body battery was 40 yesterday.", YES),
        (STRESS, "Your stress peaked at 92 yesterday.", YES),
        (STRESS, "Your body battery was 92 yesterday.", NO),
        (STRESS, "Your body battery was 40 on Monday.", OPEN),
        (STRESS, "Your average stress was 92 yesterday.", OPEN),
        (STRESS, "Your wife's body battery was 40 yesterday.", OPEN),
        (
            {"arguments": {"sql": SQL}, "rows": [{"avg_stress": 30.6}]},
            "Stress averaged 31 in April.",
            YES,
        ),
        (
            {"arguments": {"sql": SQL}, "rows": [{"avg_stress": 30.6}]},
            "Stress averaged 31 in March.",
            OPEN,
        ),
        (
            {"arguments": {"sql": "SELECT 85 AS stress"}, "rows": [{"stress": 85}]},
            "Stress is 85.",
            OPEN,
        ),
        (
            {"arguments": {"sql": "SELECT 80 + 5 AS stress FROM daily"}, "rows": [{"stress": 85}]},
            "Stress is 85.",
            OPEN,
        ),
        ({"quoted": "Your stress is 85."}, "Your stress is 85.", OPEN),
        ({"statements": ["Fine. The cyst is 1.4 cm."]}, "The cyst is **1.4  cm**.", YES),
        ({"statements": ["Your LDL is 130."], "rows": [{"ldl": 130}]}, "Your LDL is 130.", NO),
    ],
)
def test_a_read_settles_only_what_the_record_cannot(verdicts, read, text, verdict):
    assert verdicts(text, manifest_of(**read)) == [verdict]


def test_without_a_record_claims_are_unchecked_and_nothing_is_written(home):
    before = sorted(home.root.rglob("*"))
    text = (
        "Your LDL is 118. You ran on Monday. Thursday was moved. Your squat is on hold. Rest well."
    )
    assert [each.verdict for each in check_prose(home, text, TODAY)] == [OPEN] * 4 + [NONE]
    assert sorted(home.root.rglob("*")) == before


@pytest.mark.slow
def test_the_command_reads_standard_input_without_dagster(known):
    script = (
        "import atexit, sys;"
        "atexit.register(lambda: print('dagster' in sys.modules, file=sys.stderr));"
        "import runpy; runpy.run_module('vita_pipeline', run_name='__main__')"
    )
    with pinned():
        done = subprocess.run(
            [sys.executable, "-c", script, "verify", "-", "--json", "--home", str(known.root)],
            input="Your LDL is 156.".encode("utf-16"),
            capture_output=True,
            check=True,
        )
    [found] = json.loads(done.stdout)
    assert (found["verdict"], done.stderr.strip()) == (NO, b"False")
    assert found["reason"] == "LDL Cholesterol was 118 mg/dL on 2026-04-28."


@pytest.mark.parametrize(
    ("name", "cause"), [("none.txt", "cannot be read"), ("a.pdf", "not plain")]
)
def test_the_command_names_a_file_that_is_no_text(home, tmp_path, vita, name, cause):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7")
    done = vita("verify", str(tmp_path / name))
    assert (done.code, name in done.err, cause in done.err) == (1, True, True)


@pytest.mark.slow
def test_what_a_record_of_wearables_alone_lacks_is_unchecked(home):
    (home.data / "day.json").write_text(garmin_day("2026-05-17"))
    record(home)
    text = (
        "Your resting heart rate was 52 on Sunday.\n\nYour resting heart rate is 52 today.\n\n"
        "Your LDL is 118.\n\nYou didn't run on Monday.\n\nYou squatted 100 kg."
    )
    assert [each.verdict for each in check_prose(home, text, TODAY)] == [YES, NO, OPEN, OPEN, OPEN]


@pytest.mark.slow
def test_what_a_record_of_labs_alone_lacks_is_unchecked(home):
    for name, content in reports().items():
        (home.sources / name).write_bytes(content)
    record(home)
    text = "Your LDL is 118.\n\nYour HRV is below baseline.\n\nYou did not train this week."
    assert [each.verdict for each in check_prose(home, text, TODAY)] == [YES, OPEN, OPEN]
