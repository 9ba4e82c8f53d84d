import os
import shutil

import pytest

from tests.agents.scripting import PLANTED, PROGRAMME, SQUAT, TODAY, Coach
from tests.measures.athlete import Athlete
from tests.support.anthropic_server import logged_usage, standing_in
from vita_pipeline.home import Home
from vita_pipeline.home.starter import init_home
from vita_pipeline.ingest.sync import sync_extractions
from vita_pipeline.training.planning.week import plan_week

NOW = f"{TODAY}T08:00:00Z"


@pytest.fixture(scope="session")
def planned_home(tmp_path_factory):
    """Legs is proposed for today, a Saturday, and for Wednesday; Pull for Monday."""
    made = Home(tmp_path_factory.mktemp("agents") / "home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [each for each in os.environ if each.startswith(("ANTHROPIC_", "VITA_"))]:
            patch.delenv(name)
        patch.setenv("VITA_NOW", NOW)
        init_home(made, timezone="UTC")
        (made.sources / "medical" / "letter.txt").write_text(PLANTED)
        sync_extractions(made)
        athlete = Athlete(made)
        athlete.steady(days=30)
        athlete.daily("steps", [8123, 9456])
        athlete.lift(5, *[(SQUAT, 100, 5)] * 3)
        athlete.lift(3, *[("Deadlift (Barbell)", 111.13, 5)] * 3)
        made.training.mkdir(exist_ok=True)
        (athlete.stored().training / "programme.toml").write_text(PROGRAMME)
        plan_week(made, TODAY)
    return made


@pytest.fixture
def home(planned_home, tmp_path, monkeypatch):
    monkeypatch.setenv("VITA_NOW", NOW)
    return Home(shutil.copytree(planned_home.root, tmp_path / "home"))


@pytest.fixture
def server(monkeypatch):
    with standing_in(monkeypatch) as running:
        yield running


@pytest.fixture
def coach(home, server):
    return Coach(home, server)


@pytest.fixture
def usage(home):
    return lambda: logged_usage(home)
