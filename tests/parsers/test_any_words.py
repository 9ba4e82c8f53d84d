"""What a person types, and what a model writes."""

from datetime import date

import pytest

from benchmarks.claims.record import TODAY, build, pinned
from tests.parsers import inputs
from tests.parsers.harness import ROOT, holds
from vita_pipeline.claims import checking
from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.claims.prescriptions import find_prescriptions
from vita_pipeline.claims.record.opening import open_record
from vita_pipeline.claims.sentences import read_sentences
from vita_pipeline.claims.stray_numbers import unfounded_numbers
from vita_pipeline.cli.goal_amounts import number_in
from vita_pipeline.coach.dialogue.questions import question
from vita_pipeline.coach.dialogue.reading.message import read_reply
from vita_pipeline.documents.extraction import Result
from vita_pipeline.home import VitaError
from vita_pipeline.insights.stated import stated_changes
from vita_pipeline.journal.days import typed_day
from vita_pipeline.journal.goal_model import Goal
from vita_pipeline.journal.training_log import forms
from vita_pipeline.llm.overstepping import overstep
from vita_pipeline.llm.quotations import Quotable
from vita_pipeline.markers import load_catalogue
from vita_pipeline.nutrition import typed as food
from vita_pipeline.reads.reader import Reader
from vita_pipeline.recall.entities.finding import people, races
from vita_pipeline.recall.entities.finding.topics import Topics
from vita_pipeline.recall.search.question import read_question
from vita_pipeline.review.typed import Typed, parse_day, values_for
from vita_pipeline.training.sessions.concerns import read_concerns
from vita_pipeline.wearables.exercises import load_exercises

DAY = date(2026, 5, 18)
DAYS = ["2026-05-14", "14 May 2026", "14.05.2026", "today"]
TIMES = [
    "knee pain in March 2025",
    "How did I sleep in the last 3 weeks?",
    "my LDL 2 years ago, compared with last month",
    "runs between 3 May and 2026-05-14",
    "squat since week 12 of 2024, before last summer",
]
NOTES = [
    "Started 5 g of creatine 3 weeks ago. Stopped coffee on 2 May.",
    "Saw Dr. Anna Example, my physio, about the left knee; no pain at 100 kg, but my back hurt.",
    "Signed up for the Example Half Marathon on 14 June 2026, after a 10k race in 48:30.",
]
REPLIES = [
    "I'm in Tokyo from Monday to 22 May, only dumbbells up to 20 kg",
    "Only 30 minutes today, and move legs to next Friday",
    "Hold my squat at 100 kg for 2 weeks",
    "deload for 5 days from 2026-05-25",
    "ill for the next 3 days, skip the run on the 21st",
]
WORDINGS = (ROOT / "tests/claims/wordings.tsv").read_text("utf-8").splitlines()[1::12]
CLAIMS = [
    *(line.split("\t")[-1] for line in WORDINGS if not line.startswith("#")),
    "## Labs\n\n| Marker | 2026-04-14 | Change |\n|---|---|---|\n| LDL | 118 mg/dL | -5% |\n",
    "- Today: squat 3 x 5 at 100 kg [plews2014].",
]


def typed_result(text):
    value, _, rest = text.partition(";")
    unit, _, limits = rest.partition(";")
    result = Result(marker="Glucose", marker_id="glucose", value=92, unit="mg/dL")
    return values_for(result, Typed(value, unit, reference_range=limits), load_catalogue())


def log_line(read):
    return lambda text: read(forms.labelled(text)[1], DAY)


# Each with its samples, its refusal, and the place of its vocabulary.
PARSERS = {
    "a day of the journal": (
        lambda text: typed_day(text, today=DAY, looking="back"),
        DAYS,
        ValueError,
        "journal/days.py",
    ),
    "a day of a result": (
        lambda text: parse_day(text, today=DAY),
        DAYS,
        VitaError,
        "documents/language",
    ),
    "a result": (
        typed_result,
        ["5.1;mmol/L;3.9-5.5", "<92 mg/dL;mg/dL;<100"],
        VitaError,
        "markers/units.py",
    ),
    "a goal's amount": (
        lambda text: number_in(text, Goal(title="Rest", start=DAY, at_least=7, unit="h")),
        ["7h30", "7.5 h", ">= 8"],
        VitaError,
        "cli/goal_amounts.py",
    ),
    "energy": (
        food.read_energy,
        ["450", "~1,900 kJ", "12.5kcal"],
        ValueError,
        "nutrition/typed.py",
    ),
    "grams": (food.read_grams, ["30", "12,5 g"], ValueError, "nutrition/typed.py"),
    "a time of day": (food.read_time, ["19:30", "7 pm", "7h05"], ValueError, "nutrition/typed.py"),
    "a meal": (
        lambda text: (food.amounts_in(text), food.describe_unread(text, ())),
        ["Oats, 450 kcal, 30 g protein and 12 g fat", "soup 1900kJ protein: 20 c 50"],
        (),
        "nutrition/typed.py",
    ),
    "a logged hold": (
        log_line(forms.read_hold),
        [
            "Hold: Squat (Barbell) at 100 kg until 2 clean sessions (knee)",
            "Hold: Bench at 80 until 2026-06-01",
        ],
        ValueError,
        "journal/training_log/forms.py",
    ),
    "a logged deload": (
        log_line(forms.read_deload),
        ["Deload: 2026-06-08 to 2026-06-14 (tired)", "Deload: 2026-06-08"],
        ValueError,
        "journal/training_log/forms.py",
    ),
    "a logged commitment": (
        log_line(forms.read_commitment),
        ["Commit: Run twice by 2026-05-24"],
        ValueError,
        "journal/training_log/forms.py",
    ),
    "a reply": (lambda text: read_reply(text, DAY), REPLIES, (), "coach/dialogue/reading"),
    "a search": (lambda text: read_question(text, DAY), TIMES, (), "recall/search/times.py"),
    "concerns in a note": (read_concerns, NOTES, (), "training/sessions/concern_words.py"),
    "changes in a note": (lambda text: stated_changes(text, DAY), NOTES, (), "insights/stated.py"),
    "people and races": (
        lambda text: [
            *people.in_note(text),
            *people.in_document(text, is_letter=True),
            *races.find_races(text),
        ],
        NOTES,
        (),
        "recall/entities/finding",
    ),
    "a model's prose": (
        lambda text: (
            overstep(text),
            unfounded_numbers(text, NOTES[0]),
            Quotable(NOTES).exposed(text),
        ),
        [*CLAIMS, f"You wrote “{NOTES[0]}” Stop taking 10 mg of it."],
        (),
        "llm/overstepping.py",
    ),
}


@pytest.mark.parametrize("name", PARSERS)
def test_words(name):
    parse, samples, refusal, place = PARSERS[name]
    holds(parse, samples, inputs.text(place), refusal=refusal, examples=60)


def test_topics_in_a_note():
    holds(Topics(load_catalogue(), load_exercises()).find, NOTES, inputs.text("recall/entities"))


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    home = build(tmp_path_factory.mktemp("record"))
    with pinned(), open_record(home, TODAY) as opened:
        yield home, opened


@pytest.mark.slow
def test_claims(record):
    def findings(text):
        """Beneath the boundary that takes any exception."""
        checker = checking._Checker(record[1], None)
        return [checker._findings(text[e.start : e.end], e) for e in read_sentences(text)]

    holds(findings, CLAIMS, inputs.text("claims/language", longest=300), examples=80)


@pytest.mark.slow
def test_prescriptions(record):
    samples = ["Squat 3 x 5 at 100 kg today.", "Tomorrow, go up to 225 lb on the bench press."]
    holds(
        lambda text: find_prescriptions(record[0], text, TODAY),
        samples,
        inputs.text("claims/prescriptions.py", longest=300),
    )


@pytest.mark.slow
def test_questions(record):
    with Reader(record[0], TODAY, Manifest()) as reader:

        def read(text):
            asked = question.read_question(reader, text, TODAY)
            return asked, asked.days(7)

        holds(read, TIMES, inputs.text("claims/language/time_patterns.py"), examples=80)
