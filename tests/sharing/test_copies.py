import re

import pymupdf
import pytest

from vita_pipeline.sharing.copies.views import VIEWS
from vita_pipeline.trends.files import TRENDS

PLANTED = re.compile(
    r"(?i)zebulon|quixote|hawthorne|marrowby|thistledown|1971|血液|Витамин|\.pdf|\.csv|strong:"
)
EVERYTHING = [
    *(name for name in VIEWS if name != "hormone-history"),
    *(name for name in TRENDS if name not in ("hormones", "blood-counts", "fitness")),
    *("ldl", "Hawthorne index", "urine color", "egfr", "2026-05-17", "session"),
]


@pytest.mark.parametrize("name", EVERYTHING)
def test_no_planted_identifier_and_no_date_is_left(planted, vita, tmp_path, name):
    dated = vita("share", name, "--json").json["text"]
    assert "2026-0" in dated
    assert PLANTED.findall(dated) == []
    file = tmp_path / "copy.pdf"
    text = vita("share", name, "--relative-dates", "--out", file, "--json").json["text"]
    with pymupdf.open(file) as document:
        printed = "".join(page.get_text() for page in document) + str(document.metadata)
    for each in (text, printed):
        assert re.search(r"[Dd]ay \d", each)
        assert PLANTED.findall(each) == []
        assert re.findall(r"\b(?:202[56]|Mon|Sun|May|Jan|Jul|Oct)\b|days ago|\(today\)", each) == []


def test_the_identifiers_are_in_the_originals(planted, vita):
    views = [planted.root / "memory" / "views" / f"{name}.md" for name in VIEWS]
    texts = [path.read_text() for path in (*views, *planted.trends.glob("*.md"))]
    found = {
        word.lower() for word in PLANTED.findall("".join(texts) + vita("session", "review").out)
    }
    assert found >= {"zebulon", "quixote", "hawthorne", "marrowby", "thistledown", "strong:"}


def test_a_trend_keeps_its_facts(planted, vita):
    shared = vita("share", "trend", "hs", "crp", "--relative-dates")
    assert "| Day 1 | <0.3 | mg/L | 0–3 | normal |" in shared.out
    assert "| Day 366 | 4.2 | mg/L | 0–3 | high |" in shared.out
    assert "Lab changed from one to another." in shared.out
    assert "Still in it: the health facts" in shared.err
    in_si = vita("share", "ldl", "--units", "si").out
    assert "| 2025-05-14 | 2.60 | mmol/L | 0–3 | normal |" in in_si
    others = vita("share", "other-labs").out
    assert "| Negative |" in others
    assert "Left out: 3 tests outside the catalogue" in others


def test_a_card_keeps_its_lifts_and_numbers_the_own_ones(planted, vita):
    text = vita("share", "review", "yesterday").out
    assert "| Squat (Barbell) | 5 at 105 kg |" in text
    assert "- Exercise 1: " in text
    assert "You noted pain." in text
    assert "knee" not in text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["identity-snapshot"], "consists of your own words"),
        (["view", "nothing"], "is no view"),
        (["hormones"], "has no data to share"),
        (["ldll"], "No marker is named"),
        (["2026-05-19"], "nothing to review"),
    ],
)
def test_what_has_no_copy_is_refused(planted, vita, words, cause):
    refused = vita("share", *words)
    assert (refused.code, refused.out) == (1, "")
    assert cause in refused.err
