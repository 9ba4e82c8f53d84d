import os
from datetime import UTC, date, datetime, time, timedelta

import pytest

from vita_pipeline.demo.home import make_demo_home
from vita_pipeline.home import Home
from vita_pipeline.home.starter import init_home
from vita_pipeline.journal.checkins import add_checkin
from vita_pipeline.recall.entities.consolidating import consolidate
from vita_pipeline.recall.search.finding import search
from vita_pipeline.recall.search.model import Filters
from vita_pipeline.runner import update
from vita_pipeline.runner.briefing import todays_brief

NOW = "2026-07-20T20:00:00Z"


@pytest.fixture(autouse=True)
def _pinned(_own_environment, monkeypatch):
    monkeypatch.setenv("VITA_NOW", NOW)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("searched") / "demo")
    with pytest.MonkeyPatch.context() as monkeypatch:
        for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "VITA_"))]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("VITA_NOW", NOW)
        init_home(home, timezone="UTC")
        make_demo_home(home, years=2)
        update(home)
        todays_brief(home)
        consolidate(home)
    return home


@pytest.fixture
def note(home):
    def write(text, days_ago=0):
        day = date.fromisoformat(NOW[:10]) - timedelta(days=days_ago)
        add_checkin(home, text, at=datetime.combine(day, time(9), UTC), day=day)

    return write


@pytest.fixture
def find(home):
    def snippets(words, limit=5, **filters):
        return [hit.snippet for hit in search(home, words, Filters(**filters), limit=limit).hits]

    return snippets
