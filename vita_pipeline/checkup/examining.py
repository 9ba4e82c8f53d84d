"""Run every check, whatever an earlier one ran into."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from vita_pipeline.checkup import (
    connections,
    ledger,
    machine,
    place,
    processes,
    record,
    settings,
    times,
    upkeep,
    written,
)
from vita_pipeline.checkup.findings import Check, Found, HaltError, Patient, State, ok, problem
from vita_pipeline.home.errors import explain

# Each comes after those whose faults it would run into.
CHECKS: list[Check] = [
    *place.CHECKS,
    *settings.CHECKS,
    *machine.CHECKS,
    *ledger.CHECKS,
    *written.CHECKS,
    settings.NAMES,
    *record.CHECKS,
    written.LOG,
    machine.OCR,
    *times.CHECKS,
    *connections.CHECKS,
    *upkeep.CHECKS,
    *processes.CHECKS,
]
_NEWER = "newer VITA"
_UPGRADE = "Leave the file as it is. In VITA's checkout, run `git pull` and install VITA again."
_COMMAND = re.compile(r"`vita (?!restore )")


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    state: State
    found: str
    mend: str | None


def examine(patient: Patient, *, name_the_home: bool = False) -> list[Finding]:
    """A fault is told once: a later check that meets it again is skipped."""
    findings: list[Finding] = []
    unfinished: set[str] = set()
    command = f"`vita --home {shlex.quote(str(patient.home.root))} " if name_the_home else "`vita "
    for check in CHECKS:
        told = {each.found: each.check for each in findings if each.state == "problem"}
        for state, found, mend in list(_run(check, patient, told, unfinished)) or [ok(check.well)]:
            mend = _UPGRADE if _NEWER in found else mend
            mend = mend and _COMMAND.sub(lambda _: command, mend)
            findings.append(Finding(check.name, state, found, mend))
    return findings


def _run(
    check: Check, patient: Patient, told: dict[str, str], unfinished: set[str]
) -> Iterator[Found]:
    cause = next((name for name in check.needs if name in unfinished), None)
    if not cause:
        try:
            yield from check.look(patient)
            return
        except HaltError as halt:
            yield halt.found
        except Exception as error:
            message = explain(error)
            if not (cause := next((told[each] for each in told if each in message), None)):
                yield problem(message, check.mend)
    unfinished.add(check.name)
    if cause:
        yield Found("skipped", f"It waits for the check {cause}.")
