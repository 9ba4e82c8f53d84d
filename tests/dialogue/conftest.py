import shutil

import pytest

from tests.dialogue.week import PROGRAMME, Week
from tests.measures.athlete import TODAY, Athlete
from vita_pipeline.home import Home
from vita_pipeline.home.starter import init_home

_LOGGED = {
    5: [("Squat (Barbell)", 100, 5), ("Romanian Deadlift (Barbell)", 80, 8)],
    3: [("Bench Press (Barbell)", 60, 5), ("Bent Over Row (Barbell)", 50, 8)],
}


@pytest.fixture(scope="session")
def _recorded(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("dialogue") / "home")
    init_home(home, timezone="UTC")
    athlete = Athlete(home)
    for ago, lifts in _LOGGED.items():
        athlete.lift(ago, *(each for each in lifts for _ in range(3)))
    athlete.stored().training.mkdir(exist_ok=True)
    (home.training / "programme.toml").write_text(PROGRAMME)
    return home


@pytest.fixture
def home(_recorded, tmp_path, monkeypatch):
    """`TODAY` is a Saturday."""
    monkeypatch.setenv("VITA_NOW", f"{TODAY}T08:00:00Z")
    return Home(shutil.copytree(_recorded.root, tmp_path / "lifter"))


@pytest.fixture
def week(home, monkeypatch):
    return Week(home, monkeypatch)
