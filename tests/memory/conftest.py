import shutil
from contextlib import ExitStack
from datetime import timedelta

import pytest

from tests.measures.athlete import TODAY, Athlete
from tests.planning.diary import BENCH, SQUAT, work_of
from vita_pipeline.coach.memory.appending import remember
from vita_pipeline.coach.memory.recalling import recall
from vita_pipeline.home import Home
from vita_pipeline.home.files import write_atomically
from vita_pipeline.home.starter import init_home
from vita_pipeline.store.generations import connect
from vita_pipeline.training.planning.asking import coach_of

_PROGRAMME = """\
unit = "kg"
deload_after_weeks = 0
days = "mon,tue,wed,thu,fri,sat,sun"
[[session]]
name = "A"
lifts = [
  { exercise = "Squat (Barbell)", sets = 3, reps = 5 },
  { exercise = "Bench Press (Barbell)", sets = 3, reps = 5 },
]
"""
_FIRST = (-2, 100, 5)


def _store(home, sessions):
    athlete = Athlete(home)
    for number, squat, reps in sessions:
        athlete.lift(-number, *[(SQUAT, squat, reps)] * 3, *[(BENCH, 60, 5)] * 3)
    athlete.stored()


class Lifter:
    """Squatted 100 kg and benched 60 kg two days before `TODAY`, and has earned more of both."""

    def __init__(self, home, monkeypatch, stack):
        self.home, self._monkeypatch, self._stack = home, monkeypatch, stack
        self._sessions = [_FIRST]
        self.go_to(0)
        stack.enter_context(connect(home))  # Opening it for each query is most of a test's time.

    def go_to(self, number):
        self.today = TODAY + timedelta(days=number)
        self._monkeypatch.setenv("VITA_NOW", f"{self.today}T08:00:00Z")

    def lift(self, *numbers, squat=100, reps=5):
        self._sessions += [(number, squat, reps) for number in numbers]
        self._stack.close()
        _store(self.home, self._sessions)
        self._stack.enter_context(connect(self.home))

    def load(self, lift=SQUAT):
        return work_of(coach_of(self.home, self.today).draft_week()[0].workout, lift)[0][0]

    def notes(self, *kinds):
        return [e for e in recall(self.home, self.today).notes if not kinds or e.kind in kinds]

    def brief(self, number, said=("Train today.",), flags=()):
        self.go_to(number)
        notes = self.notes()
        assert remember(self.home, self.today, list(said), list(flags)) == []
        if any(each.is_news for each in notes):
            assert self.notes() == notes
        return notes

    def hold(self, load=100, clean=2):
        (self.home.training / "holds.toml").write_text(
            f'[[hold]]\nexercise = "{SQUAT}"\nsince = {TODAY}\nload = {load}\nunit = "kg"\n'
            f"clean_sessions = {clean}\n"
        )

    @property
    def log(self):
        return self.home.training_log.read_text("utf-8")

    def add(self, line):
        with self.home.training_log.open("a", encoding="utf-8") as file:
            file.write(f"{line}\n")

    def edit(self, old, new, count=1):
        assert old in self.log
        self.home.training_log.write_text(self.log.replace(old, new, count), "utf-8")

    def delete(self, words):
        self.edit(next(line for line in self.log.splitlines(True)[::-1] if words in line), "")


@pytest.fixture(scope="session")
def _trained(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("trained"))
    init_home(home, timezone="UTC")
    write_atomically(home.training / "programme.toml", _PROGRAMME)
    _store(home, [_FIRST])
    return home


@pytest.fixture
def lifter(_trained, tmp_path, monkeypatch):
    home = Home(shutil.copytree(_trained.root, tmp_path / "home"))
    with ExitStack() as stack:
        yield Lifter(home, monkeypatch, stack)
