"""The files of a home that a person may edit."""

from datetime import UTC, date, datetime

import pytest

from tests.parsers import inputs
from tests.parsers.harness import holds
from vita_pipeline.corrections.applying import typed_in
from vita_pipeline.corrections.edits import find_edits, seal
from vita_pipeline.corrections.identity import assign_ids
from vita_pipeline.corrections.log import TYPED_IN, load_corrections
from vita_pipeline.documents import extract_file
from vita_pipeline.home import VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.home.trips import load_trips
from vita_pipeline.ingest.extractions import load_extraction
from vita_pipeline.journal.checkins import load_checkins
from vita_pipeline.journal.commitments import load_commitments
from vita_pipeline.journal.events import load_events
from vita_pipeline.journal.goals import load_goals
from vita_pipeline.journal.injuries import load_injuries
from vita_pipeline.journal.objectives import load_objectives
from vita_pipeline.journal.observations import load_observations
from vita_pipeline.journal.profile import load_profile
from vita_pipeline.journal.replies import load_replies
from vita_pipeline.journal.training_log.lines import read_log
from vita_pipeline.markers import CatalogueError, load_catalogue
from vita_pipeline.recall.entities.files import load_entities
from vita_pipeline.training.planning.gym import load_gym
from vita_pipeline.training.planning.pauses import load_holds, load_written_deloads
from vita_pipeline.training.planning.programme import load_programme
from vita_pipeline.training.sessions.page_files import digests_of, page_text, read_page
from vita_pipeline.views.globs import pattern_of
from vita_pipeline.views.registry import load_registry
from vita_pipeline.views.stamps import SourceAge, Stamp, load_view, with_stamp
from vita_pipeline.wearables.exercises import load_exercises

DAY, NOON = date(2026, 5, 18), datetime(2026, 5, 18, 12, tzinfo=UTC)
GOAL = 'title = "Goal"\nstart = 2026-05-01\n'
PROGRAMME = """name = "Mine"
unit = "kg"
days = ["mon", "thu"]
[[session]]
name = "Legs"
lifts = [
  { exercise = "Squat (Barbell)", sets = 3, reps = 5, load = 80 },
  { exercise = "Leg Press", sets = 3, reps = "8-12", instead = ["Lunge (Dumbbell)"] },
]
[[session]]
name = "Intervals"
sport = "running"
days = ["sat"]
minutes = 40
intervals = { times = 4, minutes = 3, rest_minutes = 2 }"""
SETTINGS = """[person]
timezone = "Asia/Tokyo"
weight_unit = "lb"
sleep_need_hours = 7.5
[sources]
priority = ["garmin"]
expected_days = { wearable = 4, checkins = 0 }
[sync]
every_minutes = 60
[pipeline]
batch_seconds = 60
document_seconds = 600
[food]
kcal = 2400
body_mass_kg = 80
[nightly]
at = "03:00"
[model]
timeout_seconds = 60"""
MARKERS = """[iron]
aliases = "Järn | IJzer"
[urea.forms.whole]
aliases = "Ureum"
[taurine]
name = "Taurine"
unit = "umol/L"
group = "Amino Acids"
plausible = [5, 1000]
molar_mass = 125.15"""
# These never refuse: a mistake is one of their `problems`.
LISTS = {
    "goals/active/goal.toml": (
        load_goals,
        GOAL
        + 'due = 2026-09-01\nat_most = 84\nunit = "cm"\n[[log]]\ndate = 2026-05-14\nvalue = 88.5',
        GOAL + 'marker = "ldl"\nat_most = 2.2\nunit = "mmol/L"\nstart_value = 3',
        GOAL + 'metric = "sleep"\nat_least = 7\nunit = "h"\ntimes = 5\nper = "week"',
    ),
    "checkins/2026-05.toml": (
        load_checkins,
        '[[checkin]]\ndate = 2026-05-14\nat = 2026-05-14T08:00:00+02:00\nmood = 4\ntext = "Fine"\n'
        '[[checkin.answer]]\nquestion = "Sleep?"\ntext = "Short"\n'
        "[[checkin]]\ndate = 2026-05-14\nenergy = 2",
    ),
    "goals/commitments.toml": (
        load_commitments,
        '[[commitment]]\ntext = "Book it"\ndue = 2026-05-22\nmade = 2026-05-14\nstate = "open"',
    ),
    "goals/objectives.toml": (load_objectives, '[[objective]]\nweek = 2026-05-14\ntext = "Rest"'),
    "profile/injuries.toml": (
        load_injuries,
        '[[injury]]\ntext = "Knee"\nsince = 2026-03-01\nhealed = "14 May 2026"',
    ),
    "profile/observations.toml": (
        load_observations,
        '[[observation]]\ndate = 2026-05-14\ntext = "Early is best"',
    ),
    "profile/events.toml": (load_events, '[[event]]\ndate = 2026-05-14\ntext = "Began iron"'),
    "profile/trips.toml": (
        load_trips,
        '[[trip]]\nfirst = 2026-05-18\nlast = 2026-05-22\nplace = "Tokyo"\n'
        'timezone = "Asia/Tokyo"\nequipment = ["dumbbells"]',
    ),
}
TABLES = {
    "vita.toml": (load_settings, SETTINGS),
    "profile/profile.toml": (
        load_profile,
        'birth_date = 1985-03-14\nsex = "male"\nheight_cm = 180\nequipment = ["barbell"]',
    ),
    "training/programme.toml": (load_programme, PROGRAMME),
    "training/gym.toml": (
        load_gym,
        'unit = "kg"\nbar = 20\nplates = [20, 2.5]\ndumbbells = [10, 12.5]\nmachine_step = 7',
    ),
    "training/holds.toml": (
        load_holds,
        '[[hold]]\nexercise = "Squat"\nsince = 2026-05-14\nload = 100\nunit = "kg"\n'
        "clean_sessions = 2\nuntil = 2026-06-01",
    ),
    "training/deloads.toml": (
        load_written_deloads,
        "[[deload]]\nfirst = 2026-05-18\nlast = 2026-05-24\nskip = false",
    ),
    "exercises.toml": (
        lambda home: load_exercises(home.root / "exercises.toml").identify("Comp bench"),
        '[aliases]\n"Comp bench" = "Paused Bench Press (Barbell)"\n'
        '[exercises."Atlas Stone"]\nprimary_muscles = ["lower_back", "glutes"]',
    ),
}


@pytest.fixture
def reader(home):
    def of(name, load):
        def read(content):
            (home.root / name).parent.mkdir(parents=True, exist_ok=True)
            (home.root / name).write_bytes(content)
            return load(home)

        return read

    return of


def versioned(*texts):
    return [f"version = 1\n{text}\n".encode() for text in texts]


@pytest.mark.parametrize("name", LISTS)
def test_lists(reader, name):
    load, *texts = LISTS[name]
    read, samples = reader(name, load), versioned(*texts)
    assert all(each.entries and not each.problems for each in map(read, samples))
    holds(read, samples, inputs.toml("journal/goal_model.py"), examples=30 * len(samples))


@pytest.mark.parametrize("name", TABLES)
def test_tables(reader, name):
    read, samples = reader(name, TABLES[name][0]), versioned(TABLES[name][1])
    assert read(samples[0])
    holds(read, samples, inputs.toml(), refusal=VitaError)


def test_own_markers(reader):
    def load(home):
        return load_catalogue(home.root / "markers.toml").markers.get("taurine")

    vary = inputs.toml("markers/definitions.py")
    holds(
        reader("markers.toml", load), versioned(MARKERS), vary, refusal=CatalogueError, examples=15
    )


def test_the_registry_of_views(reader):
    def load(home):
        registry = load_registry(home)
        globs = (glob for view in registry.views.values() for glob in view.globs)
        return registry, [pattern_of(glob).fullmatch("data/cgm/2026/may.csv") for glob in globs]

    own = {"dependencies": ["week", "data/cgm/**", "notes/*.md"], "staleness_days": 2}
    week = {"path": "memory/views/week.md", "prompt": "week.md", "description": "How was it?"}
    sample = inputs.as_lines({"version": 1, "views": {"own": own, "week": week}, "planned": ["x"]})
    read = reader("memory/_meta/view-registry.json", load)
    holds(read, [sample], inputs.json_lines, refusal=VitaError, examples=80)


def test_a_views_front_matter(reader):
    sources = [SourceAge("labs", "lab reports", DAY, 180.0, NOON)]
    stamp = Stamp("own", NOON, DAY, {"days": 2}, None, NOON, sources, {"a": "b"}, "c", "off")
    read = reader("own.md", lambda home: load_view(home.root / "own.md"))
    sample = with_stamp(stamp, "# Own\n").encode()
    assert read(sample)[0] == stamp
    holds(read, [sample], inputs.saved(inputs.text(longest=50_000)), examples=80)


def test_corrections(reader):
    def load(home):
        extraction = typed_in(load_corrections(home), load_catalogue())
        return extraction, extraction and extraction.model_dump_json()

    def line(number, kind, **more):
        head = {"version": 1, "id": f"c{number}", "at": "2026-05-18T12:00:00Z", "summary": "A"}
        return head | {"kind": kind, "sha256": TYPED_IN, **more}

    read = reader("memory/corrections.jsonl", load)
    values = {"marker": "Glucose", "marker_id": "glucose", "value": 92, "unit": "mg/dL"}
    added = line(1, "add", values=values | {"date": "2026-05-14", "reference_range": "70-99"})
    (result,) = read(inputs.as_lines(added))[0].results()
    fixed = line(2, "fix", target={"id": result.id}, values={"value": 93, "comparator": "<"})
    others = (
        line(3, "undo", values={"id": "c2"}),
        line(4, "follows", values={"sha256": "0" * 64}),
        line(5, "map", values={"name": "Zucker", "marker_id": "glucose"}),
        line(6, "document", values={"document_date": "2026-05-14"}),
    )
    samples = [inputs.as_lines(added, fixed), inputs.as_lines(added, fixed, *others)]
    holds(read, samples, inputs.json_lines, refusal=VitaError, examples=100)


def test_an_edited_extraction(reader, home):
    def load(home):
        extraction = load_extraction(home.root / "edited.json")
        return extraction and (extraction.model_dump_json(), find_edits(extraction, occasion=1))

    (home.root / "labs.csv").write_text("Date,Glucose (mg/dL)\n2024-05-14,92\n")
    extraction = extract_file(home.root / "labs.csv")
    extraction.source_file, extraction.extracted_at = "labs.csv", NOON
    assign_ids(extraction)
    seal(extraction)
    read, sample = reader("edited.json", load), extraction.model_dump_json().encode()
    assert read(sample)
    holds(read, [sample], inputs.json_lines, refusal=VitaError, examples=80)


def test_stored_replies(reader):
    read = reader("memory/replies.jsonl", lambda home: load_replies(home, date.min, date.max))
    reply = {"version": 1, "at": NOON.isoformat(), "date": str(DAY), "via": "web", "text": "Ill"}
    assert read(inputs.as_lines(reply))
    holds(read, [inputs.as_lines(reply)], inputs.json_lines, refusal=VitaError)


def test_the_training_log(reader):
    sample = (
        b"Log format 1\n\n## Monday, 2026-05-18\n\n- Said: Lift **today**. <!-- a note -->\n"
        b"- Hold: Squat (Barbell) at 100 kg until 2 clean sessions\n\n21 May 2026: Ran.\n"
    )
    vary = inputs.saved(inputs.text("journal/training_log", longest=50_000))
    holds(
        reader("memory/training-log.md", read_log), [sample], vary, refusal=VitaError, examples=80
    )


def test_an_entitys_file(reader):
    def load(home):
        entities, problems = load_entities(home)
        return problems, [
            (e.name, e.aliases, e.marks, e.mentions, e.dated, e.prose) for e in entities
        ]

    sample = (
        b"<!-- vita:entity 1 -->\n# Knee\n\nAliases: right knee, patella\n\n## Mentions\n\n"
        b"- 2026-03-30, Check-in: Knee still \\*aches\\*. `checkins/2026-03.toml`\n"
    )
    read = reader("memory/entities/topics/knee.md", load)
    assert read(sample)[1]
    holds(read, [sample], inputs.saved(inputs.text("recall/entities/files.py", longest=50_000)))


def test_a_sessions_notes(reader):
    lines = ["# Monday", "- Squat: 3 x 5 at 100 kg"]
    read = reader("notes.md", lambda home: read_page(home.root / "notes.md"))
    sample = page_text(lines, "Felt heavy.").encode()
    assert read(sample).digests == digests_of(lines)
    holds(read, [sample], inputs.saved(inputs.text(longest=50_000)), refusal=VitaError)
