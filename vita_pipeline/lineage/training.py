"""Which of the training assets are out of date, and how each is built once."""

import datetime as dt
from dataclasses import dataclass, field

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.errors import explain
from vita_pipeline.home.files import home_lock
from vita_pipeline.home.fingerprints import code_version, fingerprint, is_built, mark_built
from vita_pipeline.home.settings import load_settings
from vita_pipeline.imports.listing import load_imports
from vita_pipeline.ledger.connection import ledger_position
from vita_pipeline.store.generations import current_generation
from vita_pipeline.training.gate.calendar import planned_sessions
from vita_pipeline.training.planning.programme import programme_file
from vita_pipeline.training.planning.week import plan_inputs
from vita_pipeline.training.sessions.capture import load_notes
from vita_pipeline.training.sessions.drafting import draft
from vita_pipeline.training.sessions.recordings import last_syncs

MATCHES, CARDS, PROPOSALS = "session_matches", "verdict_cards", "proposals"

_WRITES = {MATCHES: "sessions.md", CARDS: "reviews/*.md", PROPOSALS: "notes/*.md"}
_AROUND = dt.timedelta(days=35)  # more than any of them looks back


@dataclass
class Trained:
    """What building an asset gave. Its messages are for the person, and for no log."""

    counts: dict[str, int] = field(default_factory=dict)  # empty: it was up to date
    messages: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    is_ok: bool = True


def training_version() -> str:
    return code_version("training", "measures")


def is_training(home: Home) -> bool:
    """Whether there is a programme, or a workout in an export that has been read."""
    has_workouts = (each.rows.get("activities") for each in load_imports(home).values())
    return programme_file(home).exists() or any(has_workouts)


def pending_training(home: Home, *, is_record_changing: bool = False) -> dict[str, str]:
    """The assets in their order, each with a digest of its inputs."""
    if not is_training(home):
        return {}
    reviewed = _review_inputs(home)
    inputs = {MATCHES: reviewed, CARDS: reviewed, PROPOSALS: _plan_inputs(home, reviewed)}
    stamps = {name: _stamp(home, name, own) for name, own in inputs.items()}
    return {
        name: stamp
        for name, stamp in stamps.items()
        if is_record_changing or not is_built(home, name, stamp)
    }


def build_training(home: Home, name: str) -> Trained:
    """A failure is in the result, and is not tried again until an input changes."""
    done = Trained()
    with home_lock(home):
        if not is_training(home):
            return done
        inputs = _review_inputs(home)
        inputs = _plan_inputs(home, inputs) if name == PROPOSALS else inputs
        if is_built(home, name, _stamp(home, name, inputs)):
            return done
        try:
            _build(home, name, done)
        except Exception as error:
            done.errors.append(f"training/ was not brought up to date. {explain(error)}")
            done.is_ok = False
        mark_built(home, name, _stamp(home, name, inputs))
    return done


def _build(home: Home, name: str, done: Trained) -> None:
    from vita_pipeline.measures.wording import counted
    from vita_pipeline.training.sessions.card_files import write_cards, write_list
    from vita_pipeline.training.sessions.pages import write_pages

    if name == MATCHES:
        done.counts["sessions"] = write_list(home)
    elif name == CARDS:
        done.counts["cards"] = write_cards(home)
    else:
        drafted = draft(home)
        done.counts["proposed"], done.is_ok = drafted.proposed, not drafted.obstacle
        if drafted.proposed:
            done.messages.append(f"{counted(drafted.proposed, 'new proposal')}: see `vita board`.")
        if drafted.is_news:
            said = done.errors if drafted.is_own_fault else done.messages
            said.append(f"No session was proposed. {drafted.obstacle}")
        done.counts["notes_pages"] = write_pages(home)


def _review_inputs(home: Home) -> str:
    """A new proposal and a new notes page change none of them."""
    settings, generation = load_settings(home), current_generation(home)
    today = settings.today()
    first, last = today - _AROUND, today + _AROUND
    try:
        plans = [(each.id, each.is_in_doubt) for each in planned_sessions(home, first, last)]
        written: object = plans, load_notes(home, first, last).entries
    except VitaError as error:
        written = error
    record = generation and generation.exports
    return fingerprint(
        training_version(), today, record, settings.person, last_syncs(home), written
    )


def _plan_inputs(home: Home, reviewed: str) -> str:
    try:
        return fingerprint(reviewed, plan_inputs(home, load_settings(home).today()))
    except (VitaError, OSError) as error:
        return fingerprint(reviewed, error)


def _stamp(home: Home, name: str, inputs: str) -> str:
    """With what the asset itself changes, so that a deleted file is made again."""
    files = sorted(path.name for path in home.training.glob(_WRITES[name]))
    try:
        return fingerprint(inputs, files, ledger_position(home) if name == PROPOSALS else None)
    except VitaError as error:
        return fingerprint(inputs, error)
