"""Providers and channels, as they stood when last used. None is asked."""

import shlex
from collections.abc import Iterator
from importlib.util import find_spec

from vita_pipeline.checkup.findings import Check, Found, Patient, ok, problem, warning
from vita_pipeline.checkup.machine import how_to_install
from vita_pipeline.coach.delivery.standing import load_standings
from vita_pipeline.provider.standing import is_refused
from vita_pipeline.provider.status import TITLES, load_status, status_file
from vita_pipeline.provider.switch import is_copied


def _providers(patient: Patient) -> Iterator[Found]:
    home, today = patient.home, patient.settings.today()
    for status in load_status(home):
        name, notice = status.provider, status.warning(today)
        if name not in TITLES:
            remove = f"`rm {shlex.quote(str(status_file(home)))}`"
            yield problem(notice or "", f"Run {remove}, and `vita sync` if you have a provider.")
        elif name == "garminconnect" and not find_spec("garminconnect"):
            found = "Garmin Connect is set up, but its library is not installed."
            yield problem(found, f"{how_to_install('garminconnect')}.")
        elif notice and is_refused(status):
            yield problem(notice, f"Run `vita connect {name}`.")
        elif notice:
            command = "connect" if status.state == "connected" else "sync"
            yield warning(notice, f"Run `vita {command} {name}`.")
        else:
            synced = f", last synced on {status.last_sync.date()}" if status.last_sync else ""
            yield ok(f"{name}: {status.state.replace('_', ' ')}{synced}.")
        if is_copied(home, name):
            yield warning(
                f"Writes to {TITLES[name]} are off, because this home is a copy or was restored.",
                f"If it is the only one in use, run `vita connect {name} --writes`.",
            )


def _channels(patient: Patient) -> Iterator[Found]:
    for each in load_standings(patient.home):
        if not each.problem:
            yield ok(f"{each.name}: {each.outcome or 'nothing was sent yet'}.")
        elif each.kind is None:
            yield problem(each.problem, f"Run `vita notify remove {each.name}`, and add it again.")
        else:
            report = problem if each.outcome == "failed" else warning
            yield report(each.problem, f"Run `vita notify test {each.name}`.")


CHECKS = [
    Check("providers", _providers, "None is connected."),
    Check("channels", _channels, "None is set up."),
]
