import pytest

from tests.measures.athlete import TODAY
from tests.planning.diary import NAMES, Diary, day, lifts_of, programme_of
from vita_pipeline.training.planning.templates import load_template, template_names

SESSION = '[[session]]\nname = "A"\ndays = "mon"\n'
LIFTS = 'lifts = [\n  { exercise = "squat", reps = 5 },\n]\n'


def decide(vita, *arguments):
    asked = vita(*arguments, "--json").json
    assert asked["state"] == "proposed"
    assert vita("accept", asked["id"]).code == vita("drain").code == 0


@pytest.mark.slow
def test_a_new_user_gets_from_nothing_to_a_week(home, athlete, vita):
    nothing = vita("plan")
    assert nothing.code == 1
    assert "vita programme start" in nothing.err
    assert "full-body" in [each["name"] for each in vita("programme", "templates", "--json").json]
    decide(vita, "programme", "start", "Full Body", "--days", "tue,fri")
    board = vita("plan", "--json").json
    assert board == vita("board", "--json").json
    assert [e["date"] for e in board if e["kind"] == "workout"] == ["2024-06-04", "2024-06-07"]
    assert len(list((home.training / "notes").rglob("*.md"))) == 2
    assert "nothing is new" in vita("plan").err
    decide(vita, "plan", "swap", "tue", "fri")
    decide(vita, "plan", "move", "tue", "wed", "--sport", "lifting")
    decide(vita, "plan", "remove", "fri")
    decide(vita, "plan", "hold", "bench", "--load", "40", "--clean", "3", "--reason", "form")
    decide(vita, "plan", "deload", "--from", "monday", "--days", "5")
    shown = vita("programme", "--json").json
    assert shown["next_deload"] == "2024-06-03"
    assert [(each["load"], each["clean_sessions"]) for each in shown["holds"]] == [(40, 3)]
    decide(vita, "plan", "hold", "bench", "--end")
    decide(vita, "plan", "deload", "--end")
    assert "Hold" not in vita("programme").out
    (home.root / "goals/active").mkdir(parents=True, exist_ok=True)
    (home.root / "goals/active/odd.toml").write_text("foo = = 3")
    without = vita("plan", "--json")
    assert (without.code, "odd.toml" in without.err, bool(without.json)) == (1, True, True)


@pytest.mark.slow
def test_plan_reads_a_waiting_export_and_infer_keeps_the_programme(home, athlete, vita):
    (home.data / "log.csv").parent.mkdir(exist_ok=True)
    (home.data / "log.csv").write_text(
        "Date;Workout Name;Exercise Name;Set Order;Weight;Weight Unit;Reps;Seconds\n"
        "2024-05-30 18:00:00;Arms;Bicep Curl (Dumbbell);1;50;lbs;8;0\n"
    )
    planned = vita("plan")
    assert "at 50 lb" in planned.out
    assert "inferred from your history" in planned.err
    decide(vita, "programme", "infer")
    assert "Bicep Curl" in (home.training / "programme.toml").read_text()
    assert "nothing is new" in vita("plan").err


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("programme start nope", 1, "Choose at-home"),
        ("programme start at-home --days funday", 2, "no weekday"),
        ("plan move tue wed", 1, "Nothing is planned for 2024-06-04"),
        ("plan move mon mon", 1, "two different"),
        ("plan move mon yesterday", 1, "has passed"),
        ("plan move mon soon", 1, "does not settle a day"),
        ("plan remove mon", 1, "vita reject"),
        ("plan remove mon --sport golf", 2, "choose strength"),
        ("plan hold curl", 1, "No lift of yours"),
        ("plan hold squat --load heavy", 1, "like 100kg"),
        ("plan hold squat --end", 1, "not on hold"),
        ("plan hold squat --until 2020-01-01", 1, "before it begins"),
        ("plan deload --end --days 3", 2, "no other option"),
    ],
)
def test_a_refusal_says_why(home, athlete, vita, arguments, code, words):
    (home.training / "programme.toml").write_text(SESSION + LIFTS)
    vita("plan")
    outcome = vita(*arguments.split())
    assert outcome.code == code
    assert words in outcome.err


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("programme", SESSION + LIFTS.replace("5", '"12-8"'), "line 5: session.lifts.reps"),
        ("programme", SESSION + LIFTS.replace("reps", "rep"), "line 5: session.lifts.rep: "),
        ("programme", SESSION + LIFTS.replace("5", "five"), "line 5: this is not valid TOML"),
        ("programme", SESSION.replace("mon", "t") + LIFTS, "line 3: session.days"),
        ("programme", SESSION + "minutes = 30", "line 4: session.minutes"),
        (
            "programme",
            SESSION + LIFTS.replace("5", "5, load = 60"),
            "line 1: session: it has loads",
        ),
        ("programme", "version = 2", "line 1: it was written by a newer VITA"),
        ("gym", 'unit = "stone"', "line 1: unit"),
        ("gym", 'unit = "kg"\nplates = [0]', "line 2: plates"),
        ("holds", f'[[hold]]\nexercise = "squat"\nsince = {TODAY}\nload = 9', "line 4: load"),
        ("deloads", f"[[deload]]\nfirst = {TODAY}\nlast = 2020-01-01", "line 3: last"),
    ],
)
def test_a_mistake_stops_the_plan_with_its_file_and_line(home, athlete, vita, name, text, words):
    (home.training / f"{name}.toml").write_text(text)
    outcome = vita("plan")
    assert outcome.code == 1
    assert f"training/{name}.toml, {words}" in outcome.err


def test_ordinary_spellings_read_alike():
    typed = 'unit = "LBS"\n[[session]]\nname = “A”\ndays = ["Monday", "THU"]\n[[session.lifts]]\n'
    typed += 'exercise = "squat"\nsets = "3"\nreps = "8 – 12"\nload = "52,5"\nback_off = "10%"'
    clean = 'unit = "lb"\n' + SESSION.replace('"mon"', '"mon, thu"')
    clean += 'lifts = [{ exercise = "squat", reps = 8-12, load = 52.5, back_off = 10 }]'
    assert programme_of(typed) == programme_of(clean)


@pytest.mark.parametrize("name", template_names())
@pytest.mark.parametrize("equipment", [None, ["dumbbells"], ["Full gym"]])
def test_each_template_plans_with_the_equipment_at_hand(name, equipment):
    programme = load_template(name, day(0))
    assert all(NAMES.find(n) for slot in programme.slots for n in (slot.exercise, *slot.instead))
    week = Diary(programme, equipment=equipment).coach(day(0)).draft_week()
    kinds = {NAMES.find(lift).equipment for each in week for lift in lifts_of(each.workout)}
    assert len(week) >= 3
    if equipment == ["dumbbells"]:
        assert kinds <= {"dumbbell", "bodyweight"}
        assert name == "at-home" or "has no barbell" in " ".join(week[0].why.reasons)
    else:
        assert "barbell" in kinds or name == "at-home"


def test_a_failed_step_is_not_blamed_on_a_file(home, drop, vita, monkeypatch):
    from vita_pipeline.cli import building
    from vita_pipeline.runner import Report

    drop("medical/note.txt", b"Glucose 90 mg/dL")
    failure = "training/ was not brought up to date."
    report = Report([], [], [], 0, 0, [], errors=[failure])
    monkeypatch.setattr(building, "run_update", lambda home: report)
    told = vita("--home", home.root, "plan").err
    assert failure in told
    assert "could not be read" not in told
