"""The files that a person edits, each read by its own loader."""

from collections.abc import Iterator
from datetime import date

from vita_pipeline.checkup.findings import Check, Found, Patient, ok, problem, warning
from vita_pipeline.corrections.log import load_corrections
from vita_pipeline.home import VitaError
from vita_pipeline.home.trips import load_trips
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.journal.problems import find_problems
from vita_pipeline.journal.training_log.index import load_index
from vita_pipeline.measures.wording import counted
from vita_pipeline.training.planning.gym import load_gym
from vita_pipeline.training.planning.logged.lifts import Lifts
from vita_pipeline.training.planning.logged.looking import compare_log
from vita_pipeline.training.planning.names import Names
from vita_pipeline.training.planning.pauses import load_holds, load_written_deloads
from vita_pipeline.training.planning.programme import load_programme
from vita_pipeline.training.sessions.capture import load_typed_notes
from vita_pipeline.trends.markdown import listed
from vita_pipeline.views.registry import load_registry
from vita_pipeline.wearables.exercises.catalogue import load_exercises

_EDIT = "Open that file in a text editor, and mend or remove what it names."


def _corrections(patient: Patient) -> Iterator[Found]:
    yield ok(f"{counted(len(load_corrections(patient.home).entries), 'line')}.")


def _markers(patient: Patient) -> Iterator[Found]:
    yield ok(f"{counted(len(home_catalogue(patient.home).markers), 'marker')} in the catalogue.")


def _exercises(patient: Patient) -> Iterator[Found]:
    path = patient.home.exercises_file
    load_exercises(path)
    yield ok(f"{path.name} is valid." if path.exists() else "None of your own.")


def _journal(patient: Patient) -> Iterator[Found]:
    home = patient.home
    notes = load_typed_notes(home, date.min, date.max)
    for mistake in dict.fromkeys(
        [*find_problems(home), *load_trips(home).problems, *notes.problems]
    ):
        yield problem(mistake, _EDIT)


def _programme(patient: Patient) -> Iterator[Found]:
    for load in (load_programme, load_gym, load_holds, load_written_deloads):
        try:
            load(patient.home)
        except VitaError as error:
            yield problem(str(error), _EDIT)


def _registry(patient: Patient) -> Iterator[Found]:
    home = patient.home
    for view in load_registry(home).views.values():
        if not (home.root / view.prompt).is_file():
            found = f"{view.prompt}, the prompt of the view {view.name}, is missing."
            yield problem(found, "Write it. `vita init` restores those that VITA ships.")


def _training_log(patient: Patient) -> Iterator[Found]:
    home, today = patient.home, patient.settings.today()
    if not home.training_log.exists():
        yield ok("None yet.")
        return
    looked = compare_log(home, today, Lifts(home, today, Names.of(home)), load_index(home))
    for line, known in looked.unparsed:
        pause = f" This pauses {listed(known.lifts)}." if known.lifts else ""
        place = f"{home.relative(home.training_log)}, line {line.number}"
        yield warning(f"{place}: {known.reason}.{pause}", "Reword that line, or remove it.")


_REGISTRY = f"{_EDIT} Once it is deleted, `vita init` restores the one that VITA ships."
CHECKS = [
    Check(
        "corrections",
        _corrections,
        mend="Mend that line, or remove it and correct the value again.",
    ),
    Check("markers", _markers, mend=_EDIT),
    Check("exercises", _exercises, mend=_EDIT),
    Check("journal", _journal, "Profile, goals, check-ins, trips and notes are valid.", _EDIT),
    Check("programme", _programme, "No mistake in the programme, gym, holds or deloads."),
    Check("view registry", _registry, "Valid, and each view has its prompt.", _REGISTRY),
]
LOG = Check("training log", _training_log, "Every line is understood.", _EDIT, ("ledger", "record"))
