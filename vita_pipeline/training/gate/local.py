"""Carry out a decision that stays in the home, and read it back.

`training/planning/changes.py` has the table `CHANGES`, of kind to `(apply, read_back)`. Both take
the home and the decision. `apply` must be harmless to repeat, and raises `VitaError` if it changed
nothing. `read_back` looks at the home afresh, and gives the differences: none if it is as accepted.
"""

from collections.abc import Callable

from adapter.protocol import Outcome
from vita_pipeline.home import Home, VitaError
from vita_pipeline.ledger.model import WORKOUT, Decision
from vita_pipeline.training.model import REST

Apply = Callable[[Home, Decision], None]
ReadBack = Callable[[Home, Decision], list[str]]


def local_kinds() -> dict[str, tuple[Apply, ReadBack]]:
    from vita_pipeline.training.planning.changes import CHANGES

    return dict(CHANGES)


def carry_out(home: Home, decision: Decision, *, again: bool = False) -> Outcome:
    """`again`: a drain that died may have applied it, so it can no longer end `failed`."""
    kind = decision.proposal.kind
    if kind in (WORKOUT, REST):
        return read_back(home, decision)
    if again and (found := read_back(home, decision)).state == "verified":
        return found
    try:
        _steps(kind)[0](home, decision)
    except VitaError as error:
        return Outcome(state="unverified" if again else "failed", summary=str(error))
    except OSError as error:
        return Outcome(state="unverified", summary=f"It may be partly applied: {error}.")
    return read_back(home, decision)


def read_back(home: Home, decision: Decision) -> Outcome:
    if decision.proposal.kind in (WORKOUT, REST):  # the plan in the home is the ledger itself
        return Outcome(state="verified", summary="The plan has it. Nothing was sent to a device.")
    try:
        differences = _steps(decision.proposal.kind)[1](home, decision)
    except (VitaError, OSError) as error:
        return Outcome(state="unverified", summary=f"It could not be read back. {error}")
    if differences:
        summary = "What the home holds is not what was accepted."
        return Outcome(state="unverified", summary=summary, differences=differences)
    return Outcome(state="verified", summary="The home holds it as it was accepted.")


def _steps(kind: str) -> tuple[Apply, ReadBack]:
    kinds = local_kinds()
    if kind not in kinds:
        raise VitaError(f"This VITA cannot carry out a change of the kind {kind!r}. Upgrade VITA.")
    return kinds[kind]
