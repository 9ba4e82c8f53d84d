"""Each place that words come from, and the commands."""

import datetime as dt
import shutil

import pytest

from tests.support.pdfs import draw, row
from tests.support.remembering import FIRST, entity, episode, files, note, remember
from tests.support.wearables import fill
from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.journal.injuries import add_injury
from vita_pipeline.journal.replies import store_reply
from vita_pipeline.ledger.meals import Meal, add_meal, void_meal
from vita_pipeline.reads.reader import Reader
from vita_pipeline.recall.entities.finding import people
from vita_pipeline.recall.notes import read_passages
from vita_pipeline.recall.notes.journal import PASSED_ON
from vita_pipeline.training.sessions.capture import add_note
from vita_pipeline.wearables.records import Activity, Records, Set


def report(*head):
    titles = row("Test", "Result", "Units", "Reference")
    rows = row("Glucose", "92", "mg/dL", "70-99"), row("Ferritin", "9", "ng/mL", "30-400")
    return draw(["Example Laboratory", *head, "Date Collected: 2024-03-01", titles, *rows])


def test_passages_name_their_source_and_their_writer(home):
    note(home, "Mine", f"{PASSED_ON} Passed")
    store_reply(home, "Typed", "cli")
    store_reply(home, "Relayed", "mcp")
    add_note(home, FIRST, "Of a run", "running")
    (home.training / "notes" / "2024-03-02.md").write_text("On a page")
    add_meal(home, Meal(FIRST, None, "Oats", 300))
    void_meal(home, add_meal(home, Meal(FIRST, None, "Cake", 300)).id)
    home.training_log.write_text("## 2024-03-01\n\n- Said: Rest.\n- Aside: by hand\n")
    found = read_passages(home)
    assert found.problems == []
    assert {(each.text, each.kind, each.voice, each.path) for each in found.entries} == {
        ("Mine", "checkin", "person", "checkins/2024-03.toml"),
        ("Passed", "checkin", "client", "checkins/2024-03.toml"),
        ("Typed", "reply", "person", "memory/replies.jsonl"),
        ("Relayed", "reply", "client", "memory/replies.jsonl"),
        ("Of a run", "session_note", "person", "training/notes/2024-03.toml"),
        ("On a page", "session_note", "person", "training/notes/2024-03-02.md"),
        ("Oats", "meal", "person", "ledger.sqlite"),
        ("Said: Rest.", "training_log", "coach", "memory/training-log.md"),
        ("Aside: by hand", "training_log", "person", "memory/training-log.md"),
    }


def test_a_clients_words_make_no_file_and_say_whose_they_are(home):
    note(home, f"{PASSED_ON} Dr. Roe says my knee hurts.", "My knee hurts.")
    assert list(remember(home)) == ["Knee"]
    assert "Check-in passed on by an MCP client: Dr. Roe" in entity(home, "topics/knee").read_text()
    assert "In your words" not in episode(home).read_text()


def test_a_repeated_hold_is_one_mention(home):
    note(home, "My knee hurts.")
    home.briefs.mkdir(exist_ok=True)
    for n in range(40):
        text = f"## Holds and commitments\n- On hold ({n} so far), for your knee.\n"
        (home.briefs / f"{FIRST + dt.timedelta(n)}.md").write_text(text)
    assert remember(home) == {"Knee": ["On hold (0 so far), for your knee.", "My knee hurts."]}
    assert not episode(home, 1).exists()


def test_a_note_that_an_app_repeats_is_one_mention(home):
    starts = {str(n): dt.datetime.combine(FIRST + dt.timedelta(n), dt.time(18)) for n in (0, 2)}
    workouts = [
        Activity("strong", key, at, None, "strength", 3600, name="Legs")
        for key, at in starts.items()
    ]
    sets = [
        Set("strong", key, 1, "Squat (Barbell)", "work", 5, 80, notes="hip pinches")
        for key in starts
    ]
    fill(home, Records("Log", "lifting", activities=workouts, sets=sets))
    assert remember(home) == {"Hip": ["(Squat (Barbell)) hip pinches"]}
    assert "- Workout: Legs, 1 h 00 min `data/lifting`" in episode(home).read_text()
    assert not episode(home, 2).exists()


@pytest.mark.slow
def test_documents(home, drop, build):
    head = "Patient: Dr. Sam Sample", "Ordering Physician: ROE, JO MD", "Director: Dr. Max Chief"
    path = drop("labs.pdf", report(*head))
    build()
    assert list(remember(home)) == ["Dr. Jo Roe"]
    assert "Below the range: Ferritin." in episode(home).read_text()
    note(home, "Dr. Roe rang about my ferritin. Signed, Dr. Sam Sample", day=4)
    found = remember(home)
    assert (list(found), len(found["Dr. Jo Roe"])) == (["Dr. Jo Roe", "Ferritin"], 2)
    assert found["Ferritin"][1] == "Ferritin was below its range."
    shutil.rmtree(home.cache)
    assert remember(home) == found
    path.unlink()
    build()
    found = remember(home)
    assert (len(found["Dr. Jo Roe"]), len(found["Ferritin"])) == (1, 1)
    assert not episode(home).exists()


@pytest.mark.slow
def test_a_patient_who_orders_their_own_test_gets_no_file(home, drop, build):
    drop("labs.pdf", report("Patient Name: SAMPLE, SAM", "Ordered by: Sam Sample, MD"))
    build()
    assert remember(home) == {}
    assert episode(home).exists()


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("Ref. By: Dr. Jo Roe  Reported on: 4 May", ["Dr. Jo Roe"]),
        ("Ordering provider: Jo Roe, NP", ["Jo Roe"]),
        ("Referred by: Self", []),
        ("Referring Physician:\nGlucose Serum", []),
        ("Ordered by: Example Health Clinic", []),
        ("Ask the ordering physician about it.", []),
    ],
)
def test_who_ordered(line, names):
    assert [each.name for each in people.in_document(line, is_letter=False)] == names


def test_commands(home, vita):
    assert vita("memory", "all").code == 0
    add_injury(home, "Sore elbow", since=FIRST)
    note(home, "Started creatine.")
    assert vita("memory", "seed", "--json").json["entities"] == 1
    done = vita("memory", "all", "--json").json
    assert (done["consolidate"]["entities"], done["consolidate"]["episodes"]) == (2, 1)
    found = vita("search", "creatine", "--json").json
    assert "entity_file" in {each["source_type"] for each in found}
    before = files(home)
    assert "2 entity files (0 changed)" in vita("memory", "all").out
    assert files(home) == before


def test_reads(home):
    note(home, "My left knee hurts.", "Saw Dr. Jo Roe.", "Saw Dr. Al Poe.")
    remember(home)
    with Reader(home, FIRST + dt.timedelta(2), Manifest()) as reader:

        def read(name, /, **arguments):
            return str(reader.call(name, arguments))

        assert "Dr. Jo Roe" in read("entities", kind="people")
        assert "Knee" not in read("entities", kind="people")
        assert "My left knee hurts." in read("entity", name="LEFT knee")
        assert "Several" in read("entity", name="dr")
        assert "No entity" in read("entity", name="../../vita.toml")
        assert read("episodes").index("Al Poe") < read("episodes").index("knee")
        assert "Al Poe" not in read("episodes", last="2024-03-02")
