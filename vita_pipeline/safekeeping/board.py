"""Keep a restored home's board as it was.

With writes off, the planner would at once replace each open proposal by one that names no provider.
So a plan that was up to date counts as made, until the day or anything else changes.
"""

from contextlib import suppress

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.settings import load_settings
from vita_pipeline.store.generations import current_generation
from vita_pipeline.training.planning.week import is_plan_due, mark_planned, plan_inputs


def planned_for(home: Home) -> str | None:
    """A digest of the day and the record, if no new plan is due."""
    with suppress(VitaError, OSError):
        if home.ledger_file.exists() and not is_plan_due(home, load_settings(home).today()):
            return _day_and_record(home)
    return None


def keep_the_plan(home: Home, planned: str | None) -> None:
    """For when the record has been built again."""
    with suppress(VitaError, OSError):
        if planned == _day_and_record(home):
            mark_planned(home, plan_inputs(home, load_settings(home).today()))


def _day_and_record(home: Home) -> str:
    record = current_generation(home)
    return fingerprint(load_settings(home).today(), record and (record.documents, record.exports))
