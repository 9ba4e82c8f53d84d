import json
from collections import Counter

import pytest

from tests.support.views import record
from vita_pipeline.claims.checking import check_prose
from vita_pipeline.demo.home import make_demo_home
from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.views.building import build_view
from vita_pipeline.views.freshness import read_view

MOSTLY_MEASURED = ("current-status", "health-snapshot", "week-summary", "board")


@pytest.mark.slow
def test_nothing_that_vita_says_of_the_demo_is_contradicted(tmp_path, monkeypatch, vita):
    """Case 16. There is no manifest, so each figure is worked out again."""
    monkeypatch.setenv("VITA_NOW", "2026-07-20T05:00:00Z")
    home = Home(tmp_path / "demo")
    make_demo_home(home, years=1)
    names = list(json.loads((home.root / "memory/_meta/view-registry.json").read_text())["views"])
    record(home)
    for name in names:
        build_view(home, name)
    pages = {name: read_view(home, name).text for name in names}
    pages["board"] = vita("board", "--home", home.root).out
    today = load_settings(home).today()
    checked = {name: check_prose(home, text, today) for name, text in pages.items()}

    wrong = [
        (e.text, e.reason) for own in checked.values() for e in own if e.verdict == "contradicted"
    ]
    assert (len(pages), wrong) == (10, [])
    counts = Counter(each.verdict for name in MOSTLY_MEASURED for each in checked[name])
    assert counts["supported"] > 1.5 * counts["unchecked"]
