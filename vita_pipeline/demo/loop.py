"""Where his training loop starts: a programme, a gym, two notes, and nothing decided."""

from datetime import datetime, timedelta
from pathlib import Path

from vita_pipeline.demo.life.calendar import days
from vita_pipeline.demo.life.training import session, week_of_block
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import write_atomically
from vita_pipeline.journal.days import monday_of
from vita_pipeline.journal.training_log.index import load_index
from vita_pipeline.journal.training_log.lines import digest, read_log
from vita_pipeline.ledger.connection import open_ledger
from vita_pipeline.ledger.decisions import read_decisions
from vita_pipeline.provider.process import simulator_file
from vita_pipeline.training.gate.calendar import provider_of
from vita_pipeline.training.planning.pauses import file_of
from vita_pipeline.training.planning.programme import programme_file
from vita_pipeline.training.sessions.capture import add_note
from vita_pipeline.training.sessions.page_files import notes_folder, read_page

_PROGRAMME = """\
version = 1
name = "Lift three, run two, ride one"
about = "Four weeks that grow heavier, then a light one."
start = {start}
unit = "lb"
deload_after_weeks = 0

block = [
  {{ name = "Eights", weeks = 2, sets = 3, reps = 8 }},
  {{ name = "Sixes", weeks = 1, sets = 3, reps = 6 }},
  {{ name = "Fives", weeks = 1, sets = 3, reps = 5 }},
  {{ name = "Light week", weeks = 1, deload = true }},
]

[[session]]
name = "Lower"
days = ["mon"]
lifts = [
  {{ exercise = "Squat (Barbell)", reps = 8, main = true }},
  {{ exercise = "Romanian Deadlift (Barbell)", reps = "8-12" }},
  {{ exercise = "Leg Press", reps = "8-12" }},
  {{ exercise = "Lying Leg Curl (Machine)", reps = "8-12" }},
  {{ exercise = "Standing Calf Raise (Machine)", reps = "8-12" }},
]

[[session]]
name = "Easy Run"
sport = "running"
days = ["tue"]
minutes = 40
intensity = "easy"

[[session]]
name = "Upper"
days = ["wed"]
lifts = [
  {{ exercise = "Bench Press (Barbell)", reps = 8, main = true }},
  {{ exercise = "Bent Over Row (Barbell)", reps = "8-12" }},
  {{ exercise = "Pull Up", reps = "8-15" }},
  {{ exercise = "Lateral Raise (Dumbbell)", reps = "8-12" }},
  {{ exercise = "Bicep Curl (Dumbbell)", reps = "8-12" }},
]

[[session]]
name = "Intervals"
sport = "running"
days = ["thu"]
minutes = 45
intervals = {{ times = 4, minutes = 4, rest_minutes = 3 }}

[[session]]
name = "Full Body"
days = ["fri"]
lifts = [
  {{ exercise = "Deadlift (Barbell)", reps = 8, main = true }},
  {{ exercise = "Overhead Press (Barbell)", reps = 8, main = true }},
  {{ exercise = "Incline Bench Press (Dumbbell)", reps = "8-12" }},
  {{ exercise = "Lat Pulldown (Cable)", reps = "8-12" }},
  {{ exercise = "Hanging Leg Raise", reps = "8-15" }},
]

[[session]]
name = "Long Ride"
sport = "cycling"
days = ["sat"]
minutes = 80
grow_to = 100
intensity = "easy"
"""
_GYM = """\
version = 1
unit = "lb"
bar = 45
plates = [45, 35, 25, 10, 5, 2.5]
dumbbell_step = 2.5
machine_step = 5
"""
_NOTES = {
    "Lower": "No pain in the knee. Quads will be sore tomorrow.",
    "Upper": "Bench moved well. Form got sloppy on the last set of rows.",
    "Full Body": "Form was great on the deadlifts. Chalk helped.",
}
_NOTED_SESSIONS, _NOTED_DAYS = 2, 21


def write_training(home: Home, until: datetime) -> None:
    today = until.date()
    start = monday_of(today) - timedelta(weeks=week_of_block(today))
    write_atomically(programme_file(home), _PROGRAMME.format(start=start))
    write_atomically(home.training / "gym.toml", _GYM)
    recent = map(session, days(today - timedelta(days=_NOTED_DAYS), today))
    lifted = [each for each in recent if each and each.name in _NOTES and each.end <= until]
    for done in lifted[-_NOTED_SESSIONS:]:
        add_note(home, done.day, _NOTES[done.name], done.sport)


def left_by_the_loop(home: Home) -> set[Path]:
    """What playing it against the simulator has made. A meal or a written word is not among it."""
    notes = notes_folder(home).glob("*.md")
    left = {home.training / "sessions.md", *(home.training / "reviews").glob("*.md")}
    left |= {path for path in notes if not read_page(path).written}
    if not home.ledger_file.exists():
        return left
    try:
        with open_ledger(home) as ledger:
            decisions = read_decisions(ledger)
            has_meals = ledger.execute("SELECT 1 FROM meals").fetchone()
    except VitaError:
        return left
    if has_meals or any(provider_of(each) not in (None, "simulator") for each in decisions):
        return left
    applied = {each.proposal.kind for each in decisions if each.state == "applied"}
    left |= {file_of(home, kind) for kind in applied & {"hold", "deload"}}
    left |= {programme_file(home)} if "programme" in applied else set()
    return left | {Path(f"{home.ledger_file}{end}") for end in ("", "-wal", "-shm")}


def left_by_the_coach(home: Home) -> set[Path]:
    """Its briefs, and its log unless a line of that is the person's."""
    index = load_index(home)
    own = {digest(each.text) for each in index.known if each.is_own}
    own |= {line for entry in index.entries.values() for line in entry.prose}
    is_own = all(digest(line.text) in own for line in read_log(home).lines)
    return {*home.briefs.glob("*"), *[home.training_log] * is_own}


def empty_the_simulator(home: Home) -> None:
    simulator_file(home).unlink(missing_ok=True)
