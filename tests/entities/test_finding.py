"""What the rules find, and what they leave."""

from pathlib import Path

import pytest

from tests.support.remembering import FIRST, entity, note, remember
from vita_pipeline.journal.goals import add_goal, add_occurrence
from vita_pipeline.journal.injuries import add_injury
from vita_pipeline.recall.entities.files import load_entities
from vita_pipeline.recall.entities.names import slug_of


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Saw Dr. Ana de Souza about my knee.", {"Dr. Ana de Souza", "Knee"}),
        ("Dr O'Neil's office called.", {"Dr. O'Neil"}),
        ("Went to the doctor. Felt fine after.", set()),
        ("A Dr Pepper at 12 Elm Dr. Then home.", set()),
        ("Saw my physio Monday.", set()),
        ("Told my coach I am tired.", set()),
        ("Zoë (my physio) was pleased.", {"Zoë"}),
        ("My coach Дмитрий wants more rest.", {"Дмитрий"}),
        ("Entered the New Harbour Half.", {"New Harbour Half Marathon"}),
        ("signed up for the lakeside marathon", {"Lakeside Marathon"}),
        ("Easy 10K, then marathon pace.", set()),
        ("Long Marathon session on Netflix.", set()),
        ("Back at it. Came back sore.", set()),
        ("My back hurts.", {"Back"}),
        ("Shoulder press hurt my pride.", set()),
        ("Mum's hip operation went well. Kid has a fever.", set()),
        ("She was poking my sore knee.", {"Knee"}),
        ("Watched the Harbour Marathon.", set()),
        ("No headache today.", set()),
        ("Flu shot today. A cold shower after.", set()),
        ("Creatine kinase was 400.", {"Creatine Kinase"}),
        ("Took the lead on the last lap, alt route home.", set()),
        ("ALT 61 this time.", {"ALT"}),
        ("Started losartan in April.", {"Losartan"}),
    ],
)
def test_one_note(home, text, names):
    note(home, text)
    assert set(remember(home)) == names


def test_labelled_notes(home):
    lines = Path(__file__).with_name("notes.txt").read_text("utf-8").splitlines()
    rows = [line.split(" =>") for line in lines if not line.startswith("#")]
    note(home, *(text for text, _ in rows))
    given = {(text, name) for name, texts in remember(home).items() for text in texts}
    wanted = {(text, e.strip()) for text, names in rows for e in names.split(";") if e.strip()}
    assert len(given & wanted) / len(given) >= 0.95
    assert len(given & wanted) / len(wanted) >= 0.8


def test_short_names_join_the_one_person_that_they_fit(home):
    note(home, "Dr. Roe was late.", "Saw Dr. Jo Roe.", "Dr. Al Poe rang.", "Dr. Bo Poe rang.")
    note(home, "Dr. Poe wrote.", day=5)
    assert {name: len(texts) for name, texts in remember(home).items()} == {
        "Dr. Jo Roe": 2, "Dr. Al Poe": 1, "Dr. Bo Poe": 1, "Dr. Poe": 1
    }  # fmt: skip
    assert "Aliases: Dr. Roe\n" in entity(home, "people/dr-jo-roe").read_text()


def test_a_first_name_that_two_have_is_neither(home):
    note(home, "My coach Zed Roe is in.", "My physio Zed Poe is in.", "Zed rang.")
    assert [len(texts) for texts in remember(home).values()] == [1, 1]


def test_a_first_name_that_is_a_word(home):
    note(home, "My coach Will is strict.", "Will try again.", "I will rest.", "Will said rest.")
    assert remember(home) == {"Will": ["Will said rest.", "My coach Will is strict."]}


def test_a_role_is_no_one_once_two_have_it(home):
    note(home, "My physio is good.", "My physio Ana is in.", "Saw my physio.")
    note(home, "My new physio Bea is in.", "Rang my physio.", day=3)
    found = remember(home)
    assert found == {
        "Ana": ["Saw my physio.", "My physio Ana is in."],
        "Bea": ["My new physio Bea is in."],
    }


def test_a_long_note_gives_the_sentence(home):
    note(home, "Nothing to tell. " * 40 + "Dr. Roe says 2.5 mg is fine. " + "All calm. " * 40)
    assert remember(home) == {"Dr. Roe": ["Dr. Roe says 2.5 mg is fine."]}


def test_goals_and_injuries(home):
    add_injury(home, "Old ankle", since=None)
    add_injury(home, "hernia", since=FIRST)
    add_goal(home, "Swim more", start=FIRST, times=2, per="week")
    add_occurrence(home, "swim", day=FIRST, note="Cold pool")
    assert remember(home) == {
        "Swim more": ["(Swim more) Cold pool", "Swim more"],
        "Ankle": ["Old ankle"],
        "Hernia": ["hernia"],
    }
    assert load_entities(home)[0][1].mentions[0].day is None


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("../../secrets/key", "secrets-key"),
        ("C:\\a*b?", "c-a-b"),
        ("Dr. Müller-O'Neil", "dr-muller-oneil"),
        ("Андрей", "андрей"),
        ("田中 先生", "田中-先生"),
        ("डॉ शर्मा", "डॉ-शर्मा"),
        ("NUL", "nul-1"),
        ("..", "unnamed"),
        ("語" * 200, "語" * 26),
    ],
)
def test_file_names(name, slug):
    assert slug_of(name) == slug


def test_names_with_one_file_name_get_a_file_each(home):
    for title in ("a" * 90 + " one", "a" * 90 + " two", "../../out `x` <b>"):
        add_goal(home, title, start=FIRST, times=2, per="week")
    assert "../../out `x` <b>" in remember(home)
    assert {e.slug for e in load_entities(home)[0]} == {"a" * 80, "a" * 80 + "-2", "out-x-b"}
