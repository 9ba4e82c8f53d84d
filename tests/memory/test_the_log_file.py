import codecs
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.measures.athlete import TODAY, day
from tests.planning.diary import SQUAT
from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.coach.memory.appending import add_commitment, add_flag, close_item, remember
from vita_pipeline.coach.memory.recalling import recall
from vita_pipeline.home import VitaError
from vita_pipeline.journal.training_log.forms import labelled
from vita_pipeline.journal.training_log.lines import defused, plain
from vita_pipeline.reads.reader import Reader
from vita_pipeline.training.planning.logged import holds_in_force
from vita_pipeline.training.planning.pauses import Pause

JUNE_20 = date(2024, 6, 20)


@pytest.mark.parametrize(
    ("line", "terms"),
    [
        ("Hold: squat at 100 kg until 2 clean sessions", (100, "kg", 2, None)),
        ("- **HOLD:** SQUATS AT 225LBS UNTIL THREE CLEAN SESSIONS.", (225, "lb", 3, None)),
        ("1. hold: back squat @ 102,5 until one clean session", (102.5, None, 1, None)),
        ("> Hold my squat at this weight until I get two clean sessions", (None, None, 2, None)),
        ("* [ ] `Hold: Squat (Barbell) 90\xa0kilos for 4 clean` (knee)", (90, "kg", 4, None)),
        ("Hold: squat at 100 kg until 2024-06-20, because I travel", (100, "kg", 0, JUNE_20)),
        ("Hold: squat until Thursday, June 20", (None, None, 0, JUNE_20)),
        ("Hold: Squat (Barbell) until 2 clean sessions or 20.06.2024", (None, None, 2, JUNE_20)),
        ("2024-06-01: Hold: squat at 100 kg - left knee", (100, "kg", 2, None)),
        ("## Hold: squat (Barbell)", (None, None, 2, None)),
    ],
)
def test_a_hold_is_read_as_people_write_it(home, line, terms):
    home.training_log.write_text(line, "utf-8")
    [hold] = holds_in_force(home, TODAY)
    assert (hold.exercise, hold.since) == (SQUAT, TODAY)
    assert (hold.load, hold.unit, hold.needed or 0, hold.until) == terms


def test_everyday_names_are_the_persons_own_lifts_and_doubt_pauses(home):
    home.training.mkdir()
    lifts = ("Squat (Smith Machine)", "Bent Over Row (Barbell)", "Seated Cable Row", "Leg Press")
    lifts += ("Bench Press (Barbell)", "Incline Bench Press (Dumbbell)")
    slots = ", ".join(f'{{ exercise = "{name}", reps = 5 }}' for name in lifts)
    (home.training / "programme.toml").write_text(
        f'[[session]]\nname = "A"\ndays = "mon"\nlifts = [{slots}]'
    )
    unclear = (
        "Hold: rows at 60",
        "Hold: squat at 1,000 until 2 clean sessions",
        "Hold: squat at 100 stone",
        "Hold: squat at 100 kg until 0 clean sessions",
        "Hold: squat at 100 kg until 07/08/2024",
        "Hold: squat at 100 kg until 2020-01-01",
        "Hold: squat at 100 kg until 2 clean sessions (no, 90)",
        "Hold: squat at 100 kg until 2 clean sessions, then drop it",
        "Don't hold: squat at 100 kg until 2 clean sessions",
    )
    for line in unclear:
        home.training_log.write_text(line)
        holds = holds_in_force(home, TODAY)
        assert [type(each) for each in holds] == [Pause] * (1 + ("rows" in line)), line
    for line, paused in (("bench hurts", lifts[-2]), ("easy on the incline bench", lifts[-1])):
        home.training_log.write_text(line)
        assert [each.exercise for each in holds_in_force(home, TODAY)] == [paused]
    home.training_log.write_text("Hold: squat\nAside: leg press is dull\n~~Hold: leg press~~")
    assert [each.exercise for each in holds_in_force(home, TODAY)] == ["Squat (Smith Machine)"]


@pytest.mark.parametrize(
    ("mark", "encoding", "ending"),
    [
        (b"", "cp1252", "\r\n"),
        (codecs.BOM_UTF8, "utf-8", "\r"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\n"),
    ],
)
def test_appending_keeps_the_persons_bytes_and_follows_them(home, mark, encoding, ending):
    own = mark + f"Flag: Rücken{ending}Hold: squat at 100 kg".encode(encoding)
    home.training_log.write_bytes(own)
    for ago in (1, 1, 0, 0):
        assert remember(home, day(ago), ["Squat “easy” → 重い."], []) == []
    content = home.training_log.read_bytes()
    assert content.startswith(own)
    lines = content.decode(encoding).split(ending)
    assert [each for each in lines if each.startswith("## ")] == [f"## {day(1)}", f"## {TODAY}"]
    assert not any("\n" in each or "\r" in each for each in lines)
    notes = recall(home, day(-1)).notes
    assert [(e.kind, e.words) for e in notes] == [("hold", ""), ("flag", "Rücken")]


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from(
            ["\n", "\r", "\u2028", "## 2024-01-01", "**Hold**", "Hold", ":", "<!--", "~"]
        )
        | st.sampled_from(
            [" squat at 9 kg", "Ended:", "\uff1a", "\x85", "- ", "[x]", "\u200b", "*"]
        )
    ).map("".join)
)
def test_anothers_text_stays_prose_on_one_line(text):
    [line] = f"- Said: {defused(text)}".splitlines()
    assert labelled(plain(line))[0] == "prose"
    assert not any(each in line for each in ("Hold:", "Ended:", "## ", "<!--", "~~"))


def test_the_tracker_keeps_items_and_cannot_touch_a_hold(home):
    home.training_log.write_text("Hold: squat at 100 kg\n")
    for _ in range(2):
        add_commitment(home, day(30), "Book a DEXA scan\nHold: bench at 5", day(-2))
        add_flag(home, day(30), "squat depth")
    remember(home, day(30), ["An old word."], [])
    remember(home, day(20), ["A recent word."], [])
    remembered = recall(home, TODAY)
    assert [each.kind for each in remembered.notes] == ["hold", "commitment", "flag"]
    assert f"{day(30)}: Commit: Book a DEXA" in remembered.text
    assert ("An old word" in remembered.text, "A recent word" in remembered.text) == (False, True)
    for words, reason in (("the hold on squat", "it is time"), ("squat depth", " ")):
        with pytest.raises(VitaError, match="Nothing was logged"):
            close_item(home, TODAY, words, reason)
    close_item(home, TODAY, "squat", "the video shows depth", is_reversal=True)
    notes = recall(home, day(-3)).notes
    assert [each.kind for each in notes] == ["ended", "hold", "commitment"]
    assert "reversed; reason: “the video shows depth”" in notes[0].sentence


def test_a_missed_commitment_is_overdue_until_it_is_ended(home):
    add_commitment(home, day(40), "Book a DEXA scan", day(30))
    remember(home, day(30), [], [])
    (missed,) = recall(home, day(29)).notes
    assert (missed.kind, missed.is_news) == ("commitment", True)
    assert missed.sentence.startswith("Overdue commitment in the training log: “Book a DEXA scan”")
    remember(home, day(29), [], [])
    assert "Ended" not in home.training_log.read_text().partition("\n## ")[2]
    later = recall(home, TODAY)
    assert [(e.sentence, e.is_news) for e in later.notes] == [(missed.sentence, False)]
    assert f"{day(40)}: Commit: Book a DEXA" in later.text
    with Reader(home, TODAY, Manifest()) as reader:
        assert f"overdue, due {day(30)}: Book a DEXA" in reader.call("commitments", {}).quoted
    close_item(home, TODAY, "DEXA", "it is booked")
    assert [each.kind for each in recall(home, TODAY).notes] == ["ended"]


@pytest.mark.slow
def test_recall_needs_nothing_and_a_mistake_is_no_error(home):
    assert (recall(home, TODAY).text, recall(home, TODAY).notes) == ("", [])
    home.training_log.write_text(
        "Hold: squat at 100 kg\n" + "".join(f"x{n}\n" for n in range(3000))
    )
    home.training.mkdir()
    (home.training / "holds.toml").write_text("[[hold")
    remembered = recall(home, TODAY)
    assert [each.kind for each in remembered.notes] == ["unparsed"] * 6 + ["hold"]
    assert "holds.toml" in remembered.problems[0]
    assert len(remembered.text) < 40_000


def test_a_newer_log_is_refused_and_left_alone(home):
    home.training_log.write_text("Log format 2.\n")
    assert "newer VITA" in recall(home, TODAY).problems[0]
    assert "newer VITA" in remember(home, TODAY, ["Rest."], [])[0]
    assert home.training_log.read_text() == "Log format 2.\n"
