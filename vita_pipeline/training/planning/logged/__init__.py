"""The holds and deloads that the planner follows: those under `training/`, as the log corrects."""

from collections.abc import Sequence
from datetime import date

from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.training.planning.logged.holds import corrected, with_deloads
from vita_pipeline.training.planning.logged.lifts import Lifts
from vita_pipeline.training.planning.logged.looking import look
from vita_pipeline.training.planning.pauses import Deload, Hold, load_holds


def holds_in_force(home: Home, today: date) -> list[Hold]:
    """Ended ones too. A mistake in `holds.toml` raises `VitaError`."""
    written, lifts = load_holds(home), Lifts(home, today)
    known = look(home, today, lifts).index.known
    return corrected(written, known, lambda name: lifts.names.key(name), today)


def deloads_in_force(home: Home, written: Sequence[Deload]) -> list[Deload]:
    if not home.training_log.exists():
        return list(written)
    today = load_settings(home).today()
    return with_deloads(written, look(home, today, Lifts(home, today)).index.known)
