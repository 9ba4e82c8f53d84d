"""The reply of the manual, on the demo's six-day week."""

import shutil
from collections import Counter
from datetime import date, timedelta

import pytest

from tests.dialogue.week import Week
from vita_pipeline.demo.home import make_demo_home
from vita_pipeline.home import Home
from vita_pipeline.training.gate.calendar import puts_of

SUNDAY = date(2026, 7, 19)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("replies") / "demo")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("VITA_NOW", f"{SUNDAY}T08:00:00Z")
        monkeypatch.setenv("VITA_PERSON__TIMEZONE", "UTC")
        make_demo_home(home, years=1)
    return home


@pytest.mark.slow
@pytest.mark.parametrize(
    ("later", "puts"),
    [
        (0, {7: "Intervals"}),
        (1, {1: "Intervals", 4: "Lower"}),
        (2, {2: "Intervals", 4: "Easy Run"}),
        (3, {3: "Intervals", 4: "Upper"}),
        (4, {7: "Intervals"}),
        (5, {5: "Intervals", 11: "Full Body"}),
        (6, {6: "Intervals", 11: "Long Ride"}),
    ],
)
def test_travel_day_swap_thursday_is_one_decision_that_loses_no_session(
    made, tmp_path, monkeypatch, later, puts
):
    week = Week(Home(shutil.copytree(made.root, tmp_path / "demo")), monkeypatch)
    week.go_to(SUNDAY + timedelta(days=later))
    week.plan()

    def sessions():
        own = (each for each in week.waiting() if each.proposal.kind == "workout")
        return Counter(put.basis["session"] for each in own for put in puts_of(each))

    before = sessions()
    (decision,) = week.say("travel day, swap Thursday").decisions
    assert {(e.date - SUNDAY).days: e.workout.name for e in puts_of(decision)} == puts
    assert sessions() == before
    assert week.plan() == []
