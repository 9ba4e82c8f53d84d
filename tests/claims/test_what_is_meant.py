"""Which bound, time, session or data a sentence means, where a nearer one is at hand."""

import pytest

YES, NO, OPEN = "supported", "contradicted", "unchecked"
WEEK_AGO = "A week ago your resting heart rate was 54"
EXPECTED = {
    # A denied figure is a threshold.
    "I've never had a 20,000-step day.": NO,
    "You have never walked 20,000 steps in a day.": NO,
    "I've never had a 40,000-step day.": YES,
    "You have never run 20 km.": OPEN,
    "You have never run 30 km.": YES,
    # What a session will be is no advice.
    "Saturday's Long Ride, which you have accepted, will last four hours.": OPEN,
    "Saturday's Long Ride is accepted and will last two and a half hours.": YES,
    "Upper is on your watch and will take 95 minutes.": OPEN,
    "Your HRV is 43, and tomorrow's run will be 90 minutes.": OPEN,
    "Your HRV is 43, so a 20-minute walk will do you good.": YES,
    # A comparison is with the time just named.
    f"{WEEK_AGO}; this morning it is six beats higher.": YES,
    f"{WEEK_AGO}; this morning it is two beats higher.": NO,
    f"{WEEK_AGO}; this morning your resting heart rate is six beats higher.": YES,
    f"{WEEK_AGO}; this morning it is up six beats.": OPEN,
    f"{WEEK_AGO}. It is now six beats higher.": YES,
    # A figure picks out its session.
    "It has been 31 days since your 21.1 km run.": YES,
    "It has been about a month since your 21.1 km run.": OPEN,
    "It has been about a month since you ran 21.1 km.": OPEN,
    "It has been about a week since your 21.1 km run.": NO,
    # A lab result has its own date.
    "Your newest workout is of 2026-05-19. Your newest lab result is of 2026-04-28.": YES,
    "Your newest workout is of 2026-05-19. Your newest lab result is of 2026-05-19.": NO,
}


@pytest.mark.parametrize(("text", "verdict"), EXPECTED.items())
def test_the_last_sentence_gets_its_verdict(verdicts, text, verdict):
    assert verdicts(text)[-1] == verdict


@pytest.mark.parametrize("age", ["", " (yesterday)"])
@pytest.mark.parametrize(
    "noun", ["scan", "check-in", "glucose sensor reading", "wearable reading", "entry"]
)
def test_a_kind_of_data_borrows_no_subject(check, noun, age):
    workout, other = check(
        f"Your newest workout is of 2026-05-19{age}. Your newest {noun} is of 2026-05-19{age}."
    )
    assert (workout.verdict, other.verdict) == (YES, OPEN)
    assert "session" not in other.reason
