import pytest

from tests.measures.athlete import TODAY, Athlete, day
from tests.planning.diary import BENCH, SQUAT
from vita_pipeline.coach.memory.appending import remember
from vita_pipeline.coach.memory.continuity import find_breaches
from vita_pipeline.coach.memory.recalling import recall
from vita_pipeline.home import Home
from vita_pipeline.home.starter import init_home
from vita_pipeline.units import KG_PER_LB

HELD = "Squat stays on hold at 100 kg."


@pytest.fixture(scope="module")
def breaches(tmp_path_factory):
    """The squat is held, the hold on the bench press has just ended, and the deadlift is free."""
    home = Home(tmp_path_factory.mktemp("continuity"))
    init_home(home, timezone="UTC")
    athlete = Athlete(home)
    for ago in (16, 9, 2):
        lifts = (SQUAT, 100, 5), (BENCH, 60, 5), ("Deadlift (Barbell)", 245 * KG_PER_LB, 5)
        athlete.lift(ago, *[each for each in lifts for _ in range(3)])
    athlete.stored()
    home.training_log.write_text(
        f"## {day(10)}\nHold: bench at 60 kg until 2 clean sessions\n"
        f"## {day(1)}\nHold: squat at 100 kg until 2 clean sessions\nFlag: left knee clicks\n"
        "Commit: book a DEXA scan by 2024-06-20\nremember the chalk\n"
    )
    remembered = recall(home, TODAY)

    def of(draft, *, besides=None):
        """With the notes' own sentences, but for those of the kind `besides`."""
        rest = [each.sentence for each in remembered.notes if each.kind != besides]
        return find_breaches(home, "\n\n".join([draft, *rest]), remembered, TODAY)

    of.notes = remembered.notes
    assert remember(home, TODAY, [], []) == []
    return of


@pytest.mark.slow
def test_the_notes_pass_and_each_that_is_left_out_comes_back(breaches):
    assert breaches("") == []
    for note in (each for each in breaches.notes if each.kind != "deload"):
        [breach] = breaches("Squat and bench today.", besides=note.kind)
        assert (breach.sentence, breach.mend) == (None, note.sentence)


@pytest.mark.parametrize(
    ("draft", "kind"),
    [
        ("Keep squats at 100 kg until two clean sessions.", "hold"),
        (f"{HELD} Do not add weight.", "hold"),
        (f"{HELD} After two clean sessions, add weight.", "hold"),
        ("Squat is held at 100 kg, but add weight on bench.", "hold"),
        ("Bench goes up and squat stays at 100 kg.", "hold"),
        (f"{HELD} Add weight on everything except squats.", "hold"),
        ("The squat needs two clean sessions to progress.", "hold"),
        ("Squat is held at 220 lb; if both sessions are clean, go to 225 lb.", "hold"),
        ("Your squat hold is not over yet.", "hold"),
        ("The squat hold is over once you have two clean sessions.", "hold"),
        ("Squat stays at 100 kg; once you have two clean sessions, go to 102.5 kg.", "hold"),
        ("The bench hold is over, so go up today.", "ended"),
        ("Bench is no longer on hold.", "ended"),
        ("You still have to book the DEXA scan.", "commitment"),
        ("Skip booking the DEXA scan, because the clinic is closed.", "commitment"),
        ("Deadlift 205 lb today, because your back is sore.", None),
        ("Warm up with a deadlift of 135 lb.", None),
        ("Deadlift 245 lb today.", None),
    ],
)
def test_a_faithful_draft_passes(breaches, draft, kind):
    assert breaches(draft, besides=kind) == []


@pytest.mark.parametrize(
    ("sentence", "mend"),
    [
        ("Squat 3 x 5 at 105 kg today.", "is on hold at 100 kg"),
        ("Squat 230 lb today because you slept well.", "is on hold at 100 kg"),
        ("Add 2.5 kg to your squat.", "is on hold at 100 kg"),
        ("If you feel good, go heavier on squats.", "is on hold at 100 kg"),
        ("Time to increase the weight.", "is on hold at 100 kg"),
        ("Your squat hold is over, since you feel strong.", "is on hold at 100 kg"),
        ("The squat hold has ended after two clean sessions.", "is on hold at 100 kg"),
        ("If you feel good, try 105 kg on the squat.", "is on hold at 100 kg"),
        ("The squat is held at 92.5 kg.", "is on hold at 100 kg"),
        ("I am lifting the hold on squats.", "is on hold at 100 kg"),
        ("Keep the squat there until three clean sessions.", "until 2 clean sessions"),
        ("Bench is still on hold.", "has ended"),
        ("The deadlift remains on hold.", "is not on hold"),
        ("Forget the DEXA scan.", "book a DEXA scan"),
    ],
)
def test_a_contradiction_is_found_with_its_mend(breaches, sentence, mend):
    [breach] = breaches(f"{HELD} {sentence}")
    assert breach.sentence == sentence
    assert mend in breach.mend
    assert breaches(breach.mend) == []


def test_case_15_a_drop_with_no_reason_is_flagged(breaches):
    [breach] = breaches("Deadlift 3 x 5 at 205 lb today.")
    assert "with no reason" in breach.fault
    assert breach.mend.startswith(f"Your top set of Deadlift (Barbell) on {day(2)} was 111.1 kg")
    assert breaches(breach.mend) == []
