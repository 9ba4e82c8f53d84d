"""Plan the coming seven days, and put them on the board."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache, partial

from adapter.protocol import content_hash
from vita_pipeline.home import Home
from vita_pipeline.home.files import named_lock
from vita_pipeline.home.fingerprints import fingerprint, is_built, mark_built
from vita_pipeline.ledger.connection import ledger_position
from vita_pipeline.ledger.model import Decision
from vita_pipeline.provider.switch import enabled_providers
from vita_pipeline.provider.writing import write_provider
from vita_pipeline.store.generations import current_generation
from vita_pipeline.training.gate import board, sweep

_STAMP = "plan"
NO_PROGRAMME = (
    "There is no programme, and no history to infer one from. `vita programme templates` lists "
    "some, and `vita programme start NAME` picks one. Or add a Strong or Hevy export with "
    "`vita add`; `vita imports` says why one that you added was not read."
)


@dataclass(frozen=True, slots=True)
class Week:
    has_programme: bool  # written or inferred
    added: list[Decision] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # for the person
    has_unread: bool = False  # it went without a part of the profile or the goals


def plan_week(home: Home, today: date) -> Week:
    """Raises `VitaError` while an action is unproven, or a file of `training/` has a mistake."""
    from vita_pipeline.training.planning.core.schedule import Coach, coming_days
    from vita_pipeline.training.planning.days import propose_day
    from vita_pipeline.training.planning.loading import load_situation
    from vita_pipeline.training.planning.remarks import remarks_on
    from vita_pipeline.training.planning.reshaping.edits import again
    from vita_pipeline.training.planning.suggestions import suggest
    from vita_pipeline.training.planning.taken import (
        PLANNER,
        find_outrun,
        find_taken,
        is_partly_done,
    )

    with planning_lock(home):
        sweep.refuse_if_unproven(home)
        inputs = plan_inputs(home, today)
        if (loaded := load_situation(home, today)) is None:
            mark_planned(home, inputs)
            return Week(has_programme=False, remarks=[NO_PROGRAMME])
        coach = Coach(loaded.situation)
        if outrun := find_outrun(loaded, coach):
            gone = {each.id: each for each in board.supersede(home, outrun)}
            loaded = replace(loaded, decisions=[gone.get(e.id, e) for e in loaded.decisions])
        taken = find_taken(loaded)
        edits = {(e.date, e.basis["session"]): e.basis.get("edits") for e in taken.standing}
        edited = (
            again(each, own, coach) if (own := edits.get((each.date, each.session))) else each
            for each in coach.draft_week(taken.settled, taken.closed)
        )
        drafts = [each for each in edited if each]
        provider_for = cache(partial(write_provider, home))
        proposals = suggest(home, loaded, coach)
        for day in (day for day in coming_days(today) if day not in taken.trained):
            own = [each for each in drafts if each.date == day]
            proposals += propose_day(day, own, loaded, taken, provider_for)
        withdrawn = {each.content_hash for each in loaded.decisions if each.state == "withdrawn"}
        proposals = [each for each in proposals if content_hash(each.content) not in withdrawn]
        subjects = {each.subject for each in proposals}
        stale = [
            each.id
            for each in taken.open
            if each.proposal.subject not in subjects and not is_partly_done(each, loaded, taken)
        ]
        if stale:
            board.supersede(home, stale)
        added = board.propose(home, proposals, by=PLANNER)
        mark_planned(home, inputs)
        return Week(True, added, remarks_on(loaded, coach), bool(loaded.problems))


def is_plan_due(home: Home, today: date) -> bool:
    """Whether the day, the record, a decision or a file has changed since the last plan.

    It opens no store. It is False while an unproven action blocks the plan.
    """
    stamp = fingerprint(plan_inputs(home, today), ledger_position(home))
    return not is_built(home, _STAMP, stamp) and not sweep.find_unproven(home)


def mark_planned(home: Home, inputs: str) -> None:
    """`inputs` are from `plan_inputs`. No plan is due until they or the ledger change."""
    mark_built(home, _STAMP, fingerprint(inputs, ledger_position(home)))


def planning_lock(home: Home) -> AbstractContextManager[None]:
    """So that a slow planner cannot put an older week over a newer one."""
    return named_lock(home.required(), "plan.lock")


def plan_inputs(home: Home, today: date) -> str:
    from vita_pipeline.training.sessions.capture import load_notes

    generation = current_generation(home)
    folders = home.training, home.profile_file.parent, home.goals / "active"
    files = [home.settings_file, home.exercises_file, home.training_log]
    files += sorted(path for folder in folders for path in folder.glob("*.toml"))
    return fingerprint(
        today,
        generation and (generation.documents, generation.exports),
        [(path.name, path.read_bytes()) for path in files if path.is_file()],
        load_notes(home, date.fromordinal(today.toordinal() - 28), today).entries,
        enabled_providers(home),
    )
