"""`vita.toml`, the variables that override it, and the model."""

import os
from collections.abc import Iterator

from vita_pipeline.checkup.findings import Check, Found, Patient, ok, problem, warning
from vita_pipeline.home import VitaError
from vita_pipeline.home.settings import Settings
from vita_pipeline.llm.setup import describe_setup
from vita_pipeline.store.exports import source_priority
from vita_pipeline.trends.overdue import resolve_intervals
from vita_pipeline.views.building import expected_days

_EDIT = "Mend or remove what it names. docs/home.md lists the settings."


def _settings(patient: Patient) -> Iterator[Found]:
    for name in sorted(os.environ):
        section, _, key = name.removeprefix("VITA_").lower().partition("__")
        if name.startswith("VITA_") and key and section not in Settings.model_fields:
            found = f"{name} is set and does nothing: no section is called {section}."
            yield warning(found, f"Spell it as docs/home.md does, or run `unset {name}`.")
    patient.settings.today()  # which reads VITA_NOW too


def _names(patient: Patient) -> Iterator[Found]:
    home, settings = patient.home, patient.settings
    for resolve in (
        lambda: source_priority(home),
        lambda: expected_days(settings),
        lambda: settings.labs.intervals and resolve_intervals(home, settings.labs),
    ):
        try:
            resolve()
        except VitaError as error:
            yield problem(str(error), _EDIT)


def _model(patient: Patient) -> Iterator[Found]:
    setup = describe_setup(patient.settings)
    if not setup.enabled:
        yield ok("Off: rules write the briefs.")
    elif setup.problem:
        yield problem(
            f"It is on, and cannot be used: {setup.problem}",
            "Do that, or write enabled = false under [model] in vita.toml.",
        )
    else:
        yield ok(f"On: {setup.name} and {setup.cheap_name} at {setup.host}, in mode {setup.mode}.")


CHECKS = [
    Check("settings", _settings, "Valid.", _EDIT, needs=()),
    Check("model", _model, needs=()),
]
NAMES = Check(
    "settings' names", _names, "Each source, kind and marker is known.", needs=("markers",)
)
