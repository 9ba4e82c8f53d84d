from datetime import date

import pytest

from vita_pipeline.insights.stated import stated_changes
from vita_pipeline.journal.injuries import add_injury

DAY = date(2026, 5, 14)


@pytest.fixture(autouse=True)
def _now(monkeypatch, _own_environment):
    monkeypatch.setenv("VITA_NOW", "2026-05-18T08:00:00Z")


@pytest.mark.parametrize(
    ("text", "days_before"),
    [
        ("Started creatine, 5 g a day.", 0),
        ("Good day. I've started taking rhodiola", 0),
        ("started 2.5 mg of melatonin", 0),
        ("Today I quit smoking!", 0),
        ("Cut out coffee after noon.", 0),
        ("Stopped drinking yesterday", 1),
        ("Started vitamin D 3 days ago", 3),
        ("Began a new job", 0),
    ],
)
def test_a_plain_statement_is_an_event(text, days_before):
    assert [(DAY - day).days for day, _ in stated_changes(text, DAY)] == [days_before]


@pytest.mark.parametrize(
    "text",
    [
        "Sharp pain on the last set. Stopped there.",
        "Started the run too fast",
        "Started feeling sick",
        "Stopped for coffee",
        "Started with coffee and a bagel",
        "Stopped drinking at 9",
        "Started taking longer rests",
        "Gave up my place in the half marathon",
        "I haven't started creatine",
        "My wife started creatine",
        "Should have started creatine",
        "Started creatine?",
        "Started creatine in March",
        "Started creatine two weeks ago",
        "Started ironing",
    ],
)
def test_anything_else_is_none(text):
    assert list(stated_changes(text, DAY)) == []


def test_events_are_added_listed_and_dropped(home, vita):
    assert vita("event", "add", "Moved", "house", "--date", "2026-03-01").code == 0
    vita("checkin", "Slept well. Started creatine.")
    add_injury(home, "Sore knee", since=DAY)
    listed = vita("event", "list", "--json").json
    assert [(each["date"], each["text"], each["origin"]) for each in listed] == [
        ("2026-05-18", "Started creatine", "note"),
        ("2026-05-14", "Sore knee", "injury"),
        ("2026-03-01", "Moved house", "listed"),
    ]
    for which in ("creatine", listed[1]["id"], "1"):
        assert vita("event", "drop", which).code == 0
    assert vita("event", "--json").json == []
    assert "Started creatine" in (home.checkins / "2026-05.toml").read_text()
    assert vita("event", "add", "Moved house", "--date", "2026-03-01", "--json").json["id"] == "1"
    assert [each["text"] for each in vita("event", "--json").json] == ["Moved house"]


def test_a_listed_event_stands_for_the_same_words_in_a_note(home, vita):
    vita("checkin", "I started taking creatine, 5 g")
    vita("event", "add", "Started creatine", "--date", "2026-05-16")
    assert [each["date"] for each in vita("event", "--json").json] == ["2026-05-16"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "Moved", "--date", "2027-01-01"], "in the future"),
        (["add", "Moved", "--date", "soon"], "--date"),
        (["add", " "], "it is empty"),
        (["drop", "7"], "No event fits"),
    ],
)
def test_bad_input_saves_nothing(home, vita, arguments, cause):
    outcome = vita("event", *arguments)
    assert outcome.code == 1
    assert cause in outcome.err
    assert not (home.root / "profile" / "events.toml").exists()


def test_a_mistyped_event_costs_only_itself(home, vita):
    vita("event", "add", "Moved", "--date", "2026-03-01")
    with (home.root / "profile" / "events.toml").open("a") as file:
        file.write('\n[[event]]\ndate = "someday"\ntext = "Other"\n')
    outcome = vita("event", "--json")
    assert (outcome.code, len(outcome.json)) == (1, 1)
    assert "profile/events.toml, line 8" in outcome.err
