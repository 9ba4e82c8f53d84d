import shutil

import pytest

from tests.measures.athlete import TODAY, day
from tests.planning.diary import BENCH, SQUAT
from tests.planning.test_programme_commands import decide
from vita_pipeline.imports.listing import save_imports
from vita_pipeline.journal.training_log.index import index_file
from vita_pipeline.training.planning.asking import coach_of
from vita_pipeline.training.planning.week import plan_week
from vita_pipeline.training.sessions.capture import add_note

HOLD = "Hold: squat at 100 kg until 2 clean sessions"


@pytest.mark.slow
def test_case_17_a_hold_is_remembered_ended_and_followed_by_progress(lifter):
    lifter.add("Hold: squat at 100 kg until two clean sessions")
    [held] = lifter.brief(0)
    assert held.sentence == f"{SQUAT} is on hold at 100 kg until 2 clean sessions (0 so far)."
    assert (held.is_news, lifter.load(), lifter.load(BENCH)) == (True, 100, 62.5)
    assert [each.is_news for each in lifter.brief(1)] == [False]
    lifter.lift(1)
    assert [(e.clean, e.is_news) for e in lifter.brief(2)] == [((1, 2), True)]
    lifter.lift(3)
    [ended] = lifter.brief(4)
    assert ended.kind == "ended"
    assert f"2 clean sessions, on {day(-1)} and {day(-3)}" in ended.sentence
    assert (lifter.load(), lifter.brief(5)) == (102.5, [])
    assert lifter.log.count("Hold: squat") == 1


@pytest.mark.slow
def test_a_dated_hold_that_was_met_before_the_first_brief_is_told_once(lifter):
    lifter.add(f"## {day(30)}\n\n{HOLD}")
    lifter.lift(-28, -26)
    assert [each.kind for each in lifter.brief(0)] == ["ended"]
    assert lifter.brief(1) == []


@pytest.mark.slow
@pytest.mark.parametrize("label", ["Hold", "Still held"])
def test_an_edit_of_vitas_line_wins_and_lasts(lifter, label):
    lifter.hold()
    lifter.brief(0)
    lifter.lift(1)
    lifter.brief(2)
    terms = f"{label}: {SQUAT} at 100 kg until 2"
    lifter.edit(terms, terms.replace("100", "90").replace("2", "three"))
    assert lifter.load() == 90
    lifter.brief(3)
    for folder in (lifter.home.cache, lifter.home.data):
        shutil.rmtree(folder)
    save_imports(lifter.home, {})
    lifter.lift(3, squat=90)
    assert [(e.kind, e.clean) for e in lifter.brief(4)] == [("hold", (2, 3))]
    assert (lifter.load(), lifter.log.count("- Hold:")) == (90, 1)
    lifter.edit(f"Hold: {SQUAT} at {90 if label == 'Hold' else 100}", f"Hold: {SQUAT} at 85")
    lifter.edit("85 kg until 2" if label != "Hold" else "85 kg until three", "85 kg until 4")
    assert lifter.load() == 85


def test_replacing_a_load_everywhere_is_one_correction(lifter):
    lifter.hold()
    lifter.brief(0, said=["Squat 3 x 5 at 100 kg."])
    lifter.brief(1, said=["Squat 3 x 5 at 100 kg again."])
    lifter.edit("100 kg", "105 kg", -1)
    assert [(e.kind, e.may_rise) for e in lifter.brief(2)] == [("hold", True)]
    assert lifter.load() == 102.5


@pytest.mark.slow
@pytest.mark.parametrize("words", ["Hold: Squat", "Still held"])
def test_deleting_its_line_ends_a_hold_for_good(lifter, words):
    lifter.hold()
    lifter.brief(0)
    lifter.brief(1)
    lifter.delete(words)
    [ended] = lifter.brief(2)
    assert "you deleted its line" in ended.sentence
    assert (lifter.brief(3), lifter.load()) == ([], 102.5)


@pytest.mark.slow
def test_a_deletion_can_be_undone_and_a_lost_entry_or_file_ends_nothing(lifter):
    lifter.hold()
    lifter.brief(0)
    whole = lifter.log
    lifter.delete("Hold: Squat")
    assert lifter.load() == 102.5
    for text in (whole, whole.partition("## ")[0], ""):
        lifter.home.training_log.write_text(text)
        assert lifter.load() == 100
    lifter.brief(1)
    assert f"Hold: {SQUAT} at 100 kg" in lifter.log


@pytest.mark.slow
def test_a_line_added_under_an_old_entry_counts_from_now_and_replaces_the_entry(lifter):
    lifter.brief(0)
    lifter.lift(1, 3)
    lifter.hold(load=80, clean=9)
    lifter.brief(4)
    lifter.edit("- Said: Train today.\n", "- Said: Train today.\n* **hold:** Squats @ 95\n")
    assert [(e.kind, e.clean) for e in lifter.brief(5)] == [("hold", (0, 2))]
    assert lifter.load() == 95
    lifter.delete("Squats @ 95")
    assert lifter.load() == 80


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "load"),
    [
        (lambda lifter: lifter.edit("at 100 kg", "at 105 kg"), 102.5),
        (lambda lifter: lifter.edit("at 100 kg", "at 80 kg"), 80),
        (lambda lifter: lifter.add("Hold: squat at 102.5 kg until 2024-07-01"), 102.5),
        (lambda lifter: lifter.add("Ended: squat (the knee is fine)"), 102.5),
        (lambda lifter: lifter.delete("Hold: Squat"), 102.5),
    ],
)
def test_the_log_wins_over_a_note_of_pain(lifter, change, load):
    add_note(lifter.home, day(2), "Knee hurt on squats.", "strength")
    lifter.brief(0)
    assert lifter.load() == 100
    change(lifter)
    notes = lifter.brief(1)
    assert (lifter.load(), len(notes)) == (load, 1)
    assert all(e.proposal.kind != "hold" for e in plan_week(lifter.home, lifter.today).added)
    lifter.lift(1, squat=load)
    add_note(lifter.home, day(-1), "Knee hurt on squats again.", "strength")
    assert any("after your note" in each.sentence for each in lifter.brief(2))


@pytest.mark.slow
def test_a_line_that_cannot_be_parsed_is_quoted_and_pauses_its_lifts_until_removed(lifter):
    lifter.brief(0, said=["Bench and squat felt easy, so add weight."], flags=["Squat stalls."])
    assert lifter.brief(1) == []
    lifter.add("go easy on squats till the knee settles")
    [unread] = lifter.brief(2)
    assert "“go easy on squats till the knee settles”" in unread.sentence
    lifter.lift(2, 4, 6)
    assert [(e.kind, e.is_news) for e in lifter.brief(7)] == [("unparsed", False)]
    assert (lifter.load(), lifter.load(BENCH)) == (100, 62.5)
    lifter.delete("go easy")
    assert (lifter.brief(8), lifter.load()) == ([], 102.5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("until 2 clean sessions\n", "until it feels right\n"),
        ("Hold: Squat (Barbell)", "Hold: Sqaut"),
        ("(0 so far)", "(1 so far)"),
        ("Said: Squat today", "Said: Never squat"),
    ],
)
def test_a_garbled_line_of_vitas_keeps_its_hold(lifter, old, new):
    lifter.hold(load=90)
    lifter.brief(0, said=["Squat today."])
    lifter.brief(1)
    lifter.edit(old, new)
    notes = lifter.brief(2)
    assert [(e.kind, e.lifts) for e in notes] == [("unparsed", (SQUAT,)), ("hold", (SQUAT,))]
    assert lifter.load() == 90
    lifter.edit(new, old)
    assert [each.kind for each in lifter.brief(3)] == ["hold"]


@pytest.mark.slow
def test_commands_agree_with_the_log_and_the_later_word_wins(lifter, vita):
    lifter.add("Hold: squat at 95 until 3 clean sessions\nDeload: 2024-06-10 to 2024-06-14")
    shown = vita("programme", "--json").json
    assert [(e["exercise"], e["load"]) for e in shown["holds"]] == [(SQUAT, 95)]
    assert shown["next_deload"] == "2024-06-10"
    decide(vita, "plan", "deload", "--end")
    assert coach_of(lifter.home, TODAY).clock.next_deload() is None
    decide(vita, "plan", "hold", "squat", "--load", "90")
    lifter.brief(0)
    assert lifter.load() == 90
    lifter.edit("at 90 kg", "at 85 kg")
    assert lifter.load() == 85
    decide(vita, "plan", "hold", "squat", "--load", "90")
    assert lifter.load() == 90
    lifter.add("Hold: squat at 80")
    decide(vita, "plan", "hold", "squat", "--end")
    assert [each.kind for each in lifter.brief(1)] == ["ended"]
    assert lifter.load() == 102.5
    lifter.add("bench??")
    assert "Mend or remove" in vita("plan", "hold", "bench", "--end").err
    assert vita("log", "--json").json["unparsed"][0]["pauses"] == [BENCH]
    assert "This pauses Bench Press" in vita("log").out


@pytest.mark.slow
def test_the_coachs_own_entry_proposes_nothing(lifter):
    lifter.hold()
    add_note(lifter.home, day(2), "Shoulder hurt on bench.", "strength")
    assert plan_week(lifter.home, TODAY).added
    lifter.brief(0)
    assert plan_week(lifter.home, TODAY).added == []


@pytest.mark.slow
def test_without_its_index_the_log_still_means_the_same(lifter):
    lifter.hold()
    lifter.add("Hold: bench at 50 kg until 1 clean session\nFlag: left knee clicks")
    lifter.brief(0, said=["Squat and bench."])
    lifter.lift(1)
    lifter.brief(2)
    lifter.edit("at 100 kg", "at 95 kg")
    before = [each.sentence for each in lifter.brief(3)]
    index_file(lifter.home).unlink()
    assert [each.sentence for each in lifter.notes("hold", "flag", "unparsed")] == before
