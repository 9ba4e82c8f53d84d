"""What the rules make of a reply, on Wednesday 2026-05-13. The readings are model-labelled."""

from dataclasses import astuple
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vita_pipeline.coach.dialogue.reading.message import read_reply

TODAY = date(2026, 5, 13)


def read(text):
    """Each wish as its kind, its first and last day of the month, and what else it has."""
    reading, found = read_reply(text, TODAY), []
    for each in reading.wishes:
        days = reading.days_of(each)
        ends = "-".join(dict.fromkeys(str(day.day) for day in days[:1] + days[-1:]))
        zone = each.place and each.place.timezone
        more = [ends, zone, *each.parts, each.is_pain and "pain", each.minutes]
        found.append(" ".join(map(str, filter(None, [each.kind, *more]))))
    return "; ".join(found)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("travel day, swap Thursday", "travel; swap 14"),
        ("TRAVEL DAY!! swap thurdsay pls", "travel; swap 14"),
        ("I’m traveling Thu to Sun", "travel 14-17"),
        ("away until Monday", "travel 13-18"),
        ("away until Wednesday", "travel 13-20"),
        ("out of town next week", "travel 18-24"),
        ("on holiday 28-31 May", "travel 28-31"),
        ("vacation May 30 to June 2", "travel 30-2"),
        ("away from Friday for 3 days", "travel 15-17"),
        ("Mon, Tue and Wed I'm away", "travel 18-20"),
        ("off to Japan on Sunday, back on Friday", "travel 17-21 Asia/Tokyo"),
        ("in Tokyo Mon to Fri, dumbbells only", "travel 18-22 Asia/Tokyo; equipment"),
        ("São Paulo mon-wed", "travel 18-20 America/Sao_Paulo"),
        ("in Paris, France tomorrow until Sunday", "travel 14-17 Europe/Paris"),
        ("in Paris, Texas Mon to Wed", "travel 18-20"),
        ("in the US next week", "travel 18-24"),
        ("I'll be in america/denver this weekend", "travel 16-17 America/Denver"),
        ("gym's closed tmrw", "equipment 14"),
        ("I'm not travelling after all", "called_off"),
        ("flight got cancelled", "called_off"),
        ("back home", "home"),
        ("im ill", "ill"),
        ("ill skip today", "rest 13"),
        ("think I'm coming down with something", "ill"),
        ("down with the flu for three days", "ill 13-15"),
        ("sore throat", "ill"),
        ("don't feel well", "ill"),
        ("Sore legs from yesterday", "sore legs"),
        ("my quads and hammies are really sore", "sore quads hamstrings"),
        ("chest is sore", "sore chest"),
        ("knee is sore", "sore knee pain"),
        ("tweaked my lower back", "sore lower back pain"),
        ("not sore any more", "better"),
        ("knee doesn't hurt anymore", "better knee"),
        ("feeling much better", "better"),
        ("knackered, slept badly", "tired; tired"),
        ("didn't sleep well", "tired"),
        ("only 30 minutes today", "short 13 30"),
        ("only have half an hour", "short 30"),
        ("I've got 45mins tomorrow", "short 14 45"),
        ("tight on time", "short"),
        ("Taking Friday off", "rest 15"),
        ("can't train on Monday or Tuesday", "rest 18-19"),
        ("need 3 days off", "rest 13-15"),
        ("can you swap today and tomorrow?", "swap 13-14"),
        ("swap thu and fri, big meeting", "swap 14-15"),
        ("sore legs and short on time", "sore legs; short"),
        ("wedding on Saturday. Skip it", "rest 16"),
        ("been sick since Monday", "ill"),
        ("legs sore from Monday's squats", "sore legs"),
        ("knee's better but shoulder still hurts", "better knee; sore shoulder pain"),
        ("Leaving for Madrid on Friday for a week", "travel 15-21 Europe/Madrid"),
        ("won't make it to the gym tonight", "rest 13"),
        ("can we go lighter today?", "tired 13"),
        ("no time today, can we do it tomorrow?", "rest 13; move 14"),
        ("can't today, tomorrow?", "rest 13; move 14"),
        ("I'm wiped. Friday instead?", "tired; move 15"),
        ("Thursday doesn't work, Friday does", "rest 14; move 15"),
        ("skip today, I'll train tomorrow", "rest 13"),
        ("skip today and tomorrow?", "rest 13-14"),
        ("I have to go to a wedding on Saturday, skip it", "rest 16"),
        ("skip Friday this week", "rest 15"),
        ("can't do Thursday or Friday next week", "rest 21-22"),
        ("next week, skip Friday", "rest 22"),
        ("away Mon to Fri next week", "travel 18-22"),
        ("I'll be at my parents' Thursday to Sunday, no equipment", "equipment 14-17"),
        ("gym is closed Thursday and Friday for the holidays", "equipment 14-15"),
        ("had my flu shot, arm is sore", "sore arm"),
        ("I'm home all day, can't get to the gym", "rest"),
        ("no time for the full session", "short"),
        ("keep it at 30 minutes", "short 30"),
        ("hold off on deadlifts", "rest"),
        ("take the hold off squat", "end_hold"),
        ("exhausted, deload next week", "deload 18-24"),
        ("can we make this a recovery week", "deload"),
        ("skip the deload", "end_deload"),
        ("chest pain during my run", "alarm"),
        ("no chest pain, just tired", "better chest; tired"),
    ],
)
def test_a_common_reply_is_read(text, meant):
    assert read(text) == meant


@pytest.mark.parametrize(
    "text",
    [
        "my wife is ill",
        "I was ill last week",
        "sick of squats",
        "it's cold outside",
        "don't skip Monday",
        "if it rains, skip tomorrow",
        "might be in Tokyo next week",
        "my brother is in Tokyo Mon to Fri",
        "the trip is not cancelled",
        "I have a 2 hour meeting",
        "far away from my goal",
        "I ran 30 minutes",
        "skipped yesterday",
        "not feeling better",
        "should I skip today?",
        "move Thursday to 6/7",
        "away Monday 2026-05-19",
        "away for 9999 days",
        "deload went well",
        "move the deload to next week",
        "bench stalled, deload it",
        "don't hold squat at 100",
        "keep squat at 5 reps",
        "hold on",
        "should I deload?",
        "the new shoes are awful, drop them",
        "had a great day at the beach",
    ],
)
def test_what_could_mean_something_else_asks_for_nothing(text):
    assert read(text) == ""


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("hold squat at 100", [("squat", 100, None, None)]),
        ("keep my bench at 77,5 kg until three clean sessions", [("bench", 77.5, "kg", 3)]),
        ("stay at 185lbs on bench for a while", [("bench", 185, "lb", None)]),
        ("squats felt heavy, don't go up next time", [("squats", None, None, None)]),
        (
            "hold squat at 90 and bench at 60",
            [("squat", 90, None, None), ("bench", 60, None, None)],
        ),
    ],
)
def test_the_terms_of_a_hold_are_read(text, terms):
    assert [astuple(each.terms) for each in read_reply(text, TODAY).of("hold")] == terms


def test_on_a_sunday_this_week_is_the_coming_one():
    reading = read_reply("no running this week", date(2026, 5, 17))
    assert reading.days_of(*reading.wishes)[-1] == date(2026, 5, 24)


PIECES = (
    "swap move skip ill not away in Tokyo until for 0 3 31 99999999 days next week Monday feb to , "
    "and back on today 2026-02-30 1/13 the 0th @1@ only minutes ? sore - between "
    "hold squat deload it instead this"
)


@pytest.mark.slow
@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join) | st.text(max_size=30))
def test_no_words_break_the_reader_or_give_a_day_that_has_passed(text):
    reading = read_reply(text, TODAY)
    assert all(day >= TODAY for each in reading.wishes for day in reading.days_of(each))
