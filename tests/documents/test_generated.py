"""The reader against reports from `tests.support.generator`. VITA_TEST_SEEDS tries more."""

import os
from collections import Counter

import pytest

from tests.support.generator import LANGUAGES, Truth, generate

SEEDS = range(int(os.environ.get("VITA_TEST_SEEDS", "120")))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_result_is_read_and_nothing_else(read, seed):
    report = generate(seed)
    extraction = read(report.content)
    assert extraction.document_date == report.day, report.features
    found = [
        Truth(
            r.marker_id,
            r.value,
            r.comparator,
            r.unit,
            r.date or report.day,
            r.range_low,
            r.range_high,
        )
        for r in extraction.results()
    ]
    assert Counter(found) == Counter(report.truths), report.features
    assert [r.review_reasons for r in extraction.results() if r.needs_review] == []
    assert extraction.problems == []


@pytest.mark.slow
def test_the_seeds_reach_every_feature():
    seen = Counter(feature for seed in range(60) for feature in generate(seed).features)
    assert set(seen) == {
        *LANGUAGES,
        *("decimal comma", "two columns", "cumulative", "no header", "previous", "column order"),
        *("range below", "tiers", "dual units", "wrapped", "drift", "superscripts", "comments"),
        "watermark",
    }
