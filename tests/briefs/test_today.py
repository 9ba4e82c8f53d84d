"""Today's session and the week, as the record has them on the day."""

import re
from datetime import datetime, time

import pytest

from tests.support.mornings import PROGRAMME, day, lifting, start_lifter, text_of
from tests.support.wearables import fill
from vita_pipeline.journal.goals import add_goal
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.training.gate.deciding import accept, reject
from vita_pipeline.training.gate.drain import drain
from vita_pipeline.training.planning import rearranging
from vita_pipeline.training.planning.week import plan_week
from vita_pipeline.wearables.records import Activity, Records

pytestmark = pytest.mark.slow

HOLD = "Hold: deadlift at 245 lb until 2 clean sessions\n"
RUN = '\n[[session]]\nname = "Jog"\nsport = "running"\ndays = "{}"\nminutes = 30\n'


def brief(home):
    text = text_of(home)
    assert "[unchecked]" not in text
    return text


def waiting(home):
    return load_decisions(home, states=["proposed"])


def carry_out(home):
    accept(home, [each.id for each in waiting(home)])
    assert {each.decision.state for each in drain(home)} == {"applied"}


def run(offset, **fields):
    start = datetime.combine(day(offset), time(5))
    return Records(
        "Run",
        "garmin",
        activities=[Activity("garmin", str(offset), start, start, "running", 1800, **fields)],
    )


@pytest.mark.parametrize("accepts", [True, False])
def test_case_17_a_hold_has_one_count_and_its_end_is_followed_by_progress(home, at, accepts):
    start_lifter(home)
    home.training_log.write_text(HOLD)
    for offset, count in ((0, "0"), (3, "1")):
        at(offset)
        text = brief(home)
        assert re.findall(r"\((\d) so far\)", text) == [count] * 2
        assert "Deadlift (Barbell): 3 x 5 at 245 lb; held until" in text
        if accepts:
            carry_out(home)
        fill(home, lifting(offset))
    at(7)
    text = brief(home)
    assert "The hold on Deadlift (Barbell) has ended: you had 2 clean sessions" in text
    assert "3 x 5 at 250 lb; its hold has ended; up from 245 lb" in text


def test_a_moved_session_keeps_its_reasons(home, at):
    start_lifter(home)
    plan_week(home, day(0))
    carry_out(home)
    rearranging.swap(home, day(0), day(0), day(1))
    carry_out(home)
    at(1)
    text = brief(home)
    assert "- Pull is accepted.\n" in text
    assert "3 x 5 at 250 lb; up from 245 lb, since you made all the reps." in text


@pytest.mark.parametrize("rejects", [True, False])
def test_a_revision_reads_as_one_session_and_no_outdated_reason_is_given(home, rejects):
    start_lifter(home)
    plan_week(home, day(0))
    carry_out(home)
    home.training_log.write_text(HOLD)
    revised = plan_week(home, day(0)).added[0]
    if rejects:
        reject(home, [revised.id])
    text = brief(home)
    assert "since you made all the reps" in re.search("Bench.*", text)[0]
    if rejects:
        assert "Your record has changed since it was planned.\n" in text
        assert "Deadlift (Barbell): 3 x 5 at 250 lb.\n" in text
    else:
        assert (
            f"Today\n- Pull ({revised.id}) is proposed, and waits for you. It replaces the version "
            "that you accepted, because a hold has begun.\n"
        ) in text


@pytest.mark.parametrize(("weekday", "offset"), [("tue", 1), ("thu", 3)])
def test_no_run_is_offered_after_todays_run(home, at, weekday, offset):
    start_lifter(home)
    (home.training / "programme.toml").write_text(PROGRAMME + RUN.format(weekday))
    plan_week(home, day(0))
    at(offset)
    fill(home, run(offset))
    today = re.search(r"\nToday\n(.*?)\n\n", brief(home), re.DOTALL)[1]
    assert "Jog" not in today
    assert ("Deadlift" in today) == (weekday == "thu")
    assert any(each.proposal.date == day(offset) for each in waiting(home)) == (weekday == "thu")


@pytest.mark.parametrize(
    ("times", "said"), [(2, "met last week, with 2 of 2."), (3, "missed last week, with 2 of 3.")]
)
def test_on_monday_a_habit_is_judged_by_the_week_that_ended(home, times, said):
    start_lifter(home, lifting(0))
    add_goal(home, "Lift", start=day(-7), main=True, times=times, per="week", workouts="strength")
    assert f"Your main goal, “Lift”: {said}" in brief(home)


@pytest.mark.parametrize(("offset", "lifts", "is_told"), [(0, 1, 1), (21, 1, 0), (0, 0, 0)])
def test_the_deload_clock_is_told_once_and_only_to_someone_who_lifts(
    home, at, offset, lifts, is_told
):
    if lifts:
        start_lifter(home)
        (home.training / "programme.toml").write_text(PROGRAMME.replace("weeks = 0", "weeks = 6"))
    else:
        fill(home, *map(run, (-12, -9, -5, -2)))
    at(offset)
    assert ("deload" in brief(home)) == is_told
    at(offset + 1)
    assert "deload" not in brief(home)


def test_a_run_without_a_pulse_is_judged_by_its_length(home, at):
    start_lifter(home, *(run(offset, max_hr_bpm=185) for offset in (-9, -6, -3)))
    (home.training / "programme.toml").write_text(PROGRAMME + RUN.format("tue"))
    plan_week(home, day(0))
    carry_out(home)
    at(2)
    fill(home, run(1))
    assert "Jog yesterday: 30 min: as long as planned." in brief(home)
