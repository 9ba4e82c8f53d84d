from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from vita_pipeline.home import VitaError
from vita_pipeline.journal import goals
from vita_pipeline.journal.checkins import add_checkin, load_checkins
from vita_pipeline.journal.commitments import add_commitment, load_commitments, settle_commitment
from vita_pipeline.journal.days import typed_day
from vita_pipeline.journal.objectives import add_objective, settle_objective
from vita_pipeline.journal.problems import find_problems
from vita_pipeline.journal.profile import load_profile, update_profile

NOON = datetime(2024, 5, 30, 12, tzinfo=UTC)
HABIT = 'title = "Walk"\nstart = 2024-05-01\ntimes = 1\nper = "day"\n'
PIECES = [
    "'",
    '"',
    '"""',
    "'''",
    "\\",
    "\n",
    "\r\n",
    "\r",
    "\xa0",
    "[[checkin]]",
    " ",
    "#",
    "“",
    "\0",
]


@pytest.mark.slow
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join).filter(str.strip))
@example("\n first\n[[checkin]]\nmood = 1\n\\")
def test_words_are_kept_to_the_letter_even_beside_a_mistake(home, write, today, words):
    broken = 'version = 1\n[[checkin]]\ntext = """open\n'
    path = write("checkins/2024-05.toml", broken)
    add_checkin(home, words, at=NOON, answers=[("Why?", words)])
    (checkin,) = load_checkins(home).entries
    assert (checkin.text, checkin.answer[0].text) == (words, words)
    assert path.read_text("utf-8").startswith(broken)
    write("goals/active/walk.toml", HABIT)
    goals.edit_goal(home, "walk", why=words)
    assert goals.find_goal(home, "walk").why == words


def test_the_file_can_be_searched_for_what_was_typed(home):
    words = 'She said "rest", but I\'m fine \\o/ 💪'
    add_checkin(home, words, at=NOON)
    assert words in (home.checkins / "2024-05.toml").read_text("utf-8")


def test_words_typed_in_a_legacy_encoding_are_kept(home):
    assert add_checkin(home, "m\udcfcde", at=NOON).text == "müde"


def test_a_checkin_keeps_its_local_day_after_a_move(home, monkeypatch):
    monkeypatch.setenv("VITA_PERSON__TIMEZONE", "America/New_York")
    add_checkin(home, "late", at=datetime(2024, 5, 1, 2, tzinfo=UTC))
    monkeypatch.setenv("VITA_PERSON__TIMEZONE", "Asia/Tokyo")
    (checkin,) = load_checkins(home).entries
    assert (checkin.date, checkin.at.hour, checkin.id) == (date(2024, 4, 30), 22, "2024-04/1")


def test_writers_at_once_lose_nothing(home):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: add_checkin(home, f"n{n}", at=NOON), range(12)))
    assert {each.text for each in load_checkins(home).entries} == {f"n{n}" for n in range(12)}


def test_a_mistake_costs_only_its_entry(home, write):
    entries = ['text = "a"', "text = no quotes", "mood = 6", 'txet = "d"', 'text = "e"']
    write("checkins/x.toml", "".join(f"[[checkin]]\ndate = 2024-05-01\n{e}\n" for e in entries))
    loaded = load_checkins(home)
    assert [each.text for each in loaded.entries] == ["a", "e"]
    assert [problem.split(":")[0] for problem in loaded.problems] == [
        f"checkins/x.toml, line {line}" for line in (6, 9, 12)
    ]
    assert "you may mean text" in loaded.problems[2]


TARGET = 'title = "T"\nstart = 2024-05-01\n'


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "goals/active/a.toml",
            TARGET + 'marker = "ldll"\nat_most = 9',
            "line 3: marker: no marker",
        ),
        ("goals/active/a.toml", TARGET + 'marker = "ldl"\nat_most = 90', "line 1: unit: LDL"),
        ("goals/active/a.toml", TARGET + 'metric = "weight"\nat_most = 80', "give kg or lb"),
        ("goals/active/a.toml", TARGET + 'metric = "sleep"\nunit = "min"\nat_least = 7', "line 5"),
        ("goals/active/a.toml", TARGET + "at_most = 1\ndue = 2024-04-01", "line 4: due"),
        ("goals/active/a.toml", TARGET + "at_most = nan", "line 3: at_most"),
        ("goals/active/a.toml", TARGET + 'at_most = "1,500"', "may be 1500 or 1.500"),
        ("goals/active/a.toml", TARGET + 'at_most = 1\ndue = "03/04/2025"', "line 4: due"),
        ("goals/active/a.toml", TARGET, "give at_least or at_most"),
        ("goals/active/a.toml", HABIT + 'lift = "squat"', "line 5: lift"),
        ("goals/active/a.toml", HABIT + "[[log]]\ndate = 2042-05-02", "line 6: date"),
        ("goals/active/a.toml", HABIT + "[[log]]\ndate = 2024-05-02\nvalue = 3", "line 7: value"),
        ("goals/active/a.toml", HABIT + "version = 2", "line 5: it was written by a newer VITA"),
        ("goals/active/a.toml", HABIT + 'outcome = "reached"', "line 5: it has ended"),
        ("goals/active/a.toml", b"\x00\x01\xff", "line 1"),
        ("goals/active/a.toml.txt", HABIT, "does not end in .toml"),
        ("goals/a.toml", HABIT, "belongs in goals/active/"),
        ("goals/objectives.toml", '[objective]\ntext = "x"', "line 1: each entry begins with"),
        ("goals/commitments.toml", '\n[[comitment]]\ntext = "x"', "line 2: comitment"),
        ("goals/commitments.toml", '\n[[commitment]]\ntext = "x"', "line 2: due: this is needed"),
        ("profile/profile.toml", 'sex = "f"\nheight_cm = 70', "line 2: height_cm"),
        ("profile/injuries.toml", "[[injury]]\ntext = 3", "line 2: text"),
        ("profile/observations.toml", 'observation = ["x"]', "line 1: this must be a table"),
    ],
)
def test_each_mistake_is_named_and_hides_no_other_file(home, write, name, content, expected):
    write("goals/active/walk.toml", HABIT)
    write("goals/active/.walk.toml.swp", "an editor's")
    write(name, content)
    (problem,) = find_problems(home)
    assert problem.startswith(name)
    assert expected in problem
    assert "walk" in [goal.id for goal in goals.load_goals(home).entries]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode("cp1252"),
        lambda text: text.replace('"Zähne"', "“Zähne”").encode(),
        lambda text: text.replace("2024-05-31", '"31 May 2024"').encode(),
    ],
)
def test_commands_keep_comments_however_the_file_was_saved(home, write, today, save):
    text = '# mine\n[[commitment]]\ntext = "Zähne"  # soon\ndue = 2024-05-31\n\n# the end\n'
    path = write("goals/commitments.toml", save(text))
    add_commitment(home, "Run", due=today, made=today)
    settle_commitment(home, "zähne", "kept", day=today)
    loaded = load_commitments(home)
    assert [(e.text, e.due.day, e.state) for e in loaded.entries] == [
        ("Zähne", 31, "kept"),
        ("Run", 30, "open"),
    ]
    assert not loaded.problems
    assert all(words in path.read_text("utf-8") for words in ("# mine", "# soon", "# the end"))
    assert (b"\r\n" in path.read_bytes()) == (b"\r\n" in save(text))


def test_a_log_written_on_one_line_can_be_added_to(home, write, today):
    write("goals/active/walk.toml", HABIT + "log = [{date = 2024-05-02}] # so\n")
    goals.add_occurrence(home, "walk", day=today, note="a\nb")
    assert [each.date.day for each in goals.find_goal(home, "walk").log] == [2, 30]


def test_a_newer_file_is_left_alone(home, write):
    path = write("checkins/2024-05.toml", "version = 2\n")
    with pytest.raises(VitaError, match="newer VITA"):
        add_checkin(home, "x", at=NOON)
    assert path.read_text() == "version = 2\n"


def test_one_goal_is_the_main_one(home, write, today):
    for name in "ab":
        write(f"goals/active/{name}.toml", f"{HABIT}main = true\n[[log]]\ndate = 2024-05-02\n")
    loaded = goals.load_goals(home)
    assert not any(goal.main for goal in loaded.entries)
    assert "a.toml, line 5 and goals/active/b.toml, line 5" in loaded.problems[0]
    goals.edit_goal(home, "b", main=True)
    loaded = goals.load_goals(home)
    assert [(e.id, e.main, len(e.log)) for e in loaded.entries] == [("b", True, 1), ("a", False, 1)]
    assert not loaded.problems


def test_a_title_cannot_choose_the_path_or_replace_a_goal(home, today):
    titles = ("../../Café run", "cafe run!", "跑步", "游泳")
    made = [goals.add_goal(home, title, start=today, times=1, per="day") for title in titles]
    assert [goal.id for goal in made] == ["cafe-run", "cafe-run-2", "goal", "goal-2"]
    assert goals.find_goal(home, "游泳").id == "goal-2"


def test_words_choose_the_open_or_current_one_and_never_guess(home, today, ago):
    add_commitment(home, "Run 2 km", due=ago(7), made=ago(9), state="kept")
    add_commitment(home, "Run 2 km", due=today, made=today)
    add_commitment(home, "Run 9 km", due=today, made=today)
    with pytest.raises(VitaError, match="more than one"):
        settle_commitment(home, "run", "kept", day=today)
    with pytest.raises(VitaError, match="No commitment fits"):
        settle_commitment(home, "9", "kept", day=today)
    assert settle_commitment(home, "run 2 km", "missed", day=today).id == "2"
    for week in (ago(7), today):
        add_objective(home, "Stretch", week=week)
    assert settle_objective(home, "stretch", "done", today=today).week == date(2024, 5, 27)


@pytest.mark.parametrize(
    ("typed", "cm"),
    [
        ("180", 180),
        ("1,8 m", 180),
        ("1.80", 180),
        ("5'11\"", 180.3),
        ("6 ft", 182.9),
        ("71in", 180.3),
    ],
)
def test_heights(home, typed, cm):
    assert update_profile(home, height_cm=typed).height_cm == cm


def test_only_a_mistake_that_may_hide_the_birth_date_stops_the_record(home, write):
    write("profile/profile.toml", 'birth_date = 1985-03-14\nheight_cm = "tall"\n')
    assert load_profile(home).birth_date == date(1985, 3, 14)
    write("profile/profile.toml", "\nbirthdate = 1985-03-14\n")
    with pytest.raises(VitaError, match=r"line 2: birthdate: .* you may mean birth_date"):
        load_profile(home)


@pytest.mark.parametrize(
    ("typed", "looking", "day"),
    [("Mon", "back", 27), ("friday", "back", 24), ("fri", "ahead", 31), ("thursday", "ahead", 30)],
)
def test_weekdays(today, typed, looking, day):
    assert typed_day(typed, today=today, looking=looking) == date(2024, 5, day)


def test_the_files_that_vita_itself_writes_are_not_called_misplaced(home, vita):
    assert vita("event", "add", "Started creatine").code == 0
    vita("reply", "in Tokyo tomorrow")
    assert {"events.toml", "trips.toml"} <= {path.name for path in home.root.glob("profile/*")}
    assert find_problems(home) == []


def test_a_check_in_that_calls_for_help_is_kept_and_answered(home, vita):
    outcome = vita("checkin", "I have chest pain and fainted this morning", "--json")
    assert "emergency number" in outcome.err and outcome.json["text"].startswith("I have")
    assert "emergency" not in vita("checkin", "No chest pain today").err
