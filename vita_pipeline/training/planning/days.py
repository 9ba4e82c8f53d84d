"""Turn a day's drafts into proposals: new sessions, and replacements that have a real reason."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from adapter.protocol import DeviceWrite, Effort, Put, Repeat, Workout
from vita_pipeline.ledger.model import WORKOUT, Decision, Proposal
from vita_pipeline.training.gate.calendar import puts_of
from vita_pipeline.training.gate.wording import lines_of
from vita_pipeline.training.model import Planned
from vita_pipeline.training.planning.core.situation import Draft, Why
from vita_pipeline.training.planning.loading import Loaded
from vita_pipeline.training.planning.taken import Taken
from vita_pipeline.trends.markdown import listed

ACCEPTED_BECAUSE = "what you accepted, because"
_BASIS_VERSION = 1
_DRIFT_BPM = 3  # Our choice: a zone that moves by no more is the same zone.
_CAUSES = {
    "results": "new results have come in",
    "holds": "a hold has changed",
    "deload": "a deload has changed",
    "readiness": "today's readiness asks for less",
    "layoff": "the time since you trained has changed",
    "injuries": "your injuries have changed",
    "programme": "your programme has changed",
    "equipment": "your equipment has changed",
}


@dataclass(frozen=True, slots=True)
class _Change:
    provider: str | None
    old: Planned | None
    new: Draft | None
    causes: Sequence[str] = ()


def propose_day(
    day: date,
    drafts: Sequence[Draft],
    loaded: Loaded,
    taken: Taken,
    provider_for: Callable[[str], str | None],
) -> Iterator[Proposal]:
    """One, unless its sessions go to different providers."""
    changes = list(_changes(day, drafts, loaded, taken, provider_for))
    for n, provider in enumerate(dict.fromkeys(each.provider for each in changes)):
        subject = f"day:{day}" + f":{provider or 'home'}" * bool(n)
        own = [each for each in changes if each.provider == provider]
        proposal = _proposal(subject, day, own, loaded)
        earlier = (each for each in taken.open if each.proposal.subject == subject)
        yield next((e.proposal for e in earlier if _is_as_good(e, proposal, own)), proposal)


def _changes(
    day: date,
    drafts: Sequence[Draft],
    loaded: Loaded,
    taken: Taken,
    provider_for: Callable[[str], str | None],
) -> Iterator[_Change]:
    left = list(drafts)
    for old in (each for each in (*taken.standing, *taken.outdated) if each.date == day):
        is_outdated, sport = old in taken.outdated, old.workout.sport
        named = (each for each in left if each.session == old.basis.get("session"))
        alike = (each for each in left if is_outdated and each.workout.sport == sport)
        new = next(named, None) or next(alike, None)
        left = [each for each in left if each is not new]
        # What a provider holds can only be taken away there.
        provider = old.provider or (provider_for(sport) if new else None)
        causes = [f"writes to {provider} are now on"] * (provider != old.provider)
        if new and not is_alike(old.workout, new.workout):
            causes += [_CAUSES["programme"]] if is_outdated else _causes(old, new, loaded)
        elif not new and is_outdated:
            causes += [_CAUSES["programme"]]
        if causes:
            yield _Change(provider, old, new, causes)
    for new in left:
        yield _Change(provider_for(new.workout.sport), None, new)


def _causes(old: Planned, new: Draft, loaded: Loaded) -> list[str]:
    before = old.basis["grounds"]
    if "readiness" in before and "readiness" not in new.grounds:
        return []  # they accepted a lighter day, and may keep it
    changed = [name for name in _CAUSES if before.get(name) != new.grounds.get(name)]
    real = (name for name in changed if name != "programme" or not loaded.is_inferred)
    causes = [_cause(name, before, new) for name in real]
    if not changed and not _has_same_targets(old.workout, new.workout):
        return ["your zones have changed"]
    return causes


def _cause(name: str, before: dict[str, str], new: Draft) -> str:
    if name == "holds" and not new.workout.lifts:
        return "you noted pain" if name in new.grounds else "your note of pain no longer applies"
    if name in ("holds", "deload") and (name in before) != (name in new.grounds):
        return _CAUSES[name].replace("changed", "ended" if name in before else "begun")
    return _CAUSES[name]


def _efforts(workout: Workout) -> list[Effort]:
    steps = (each.steps if isinstance(each, Repeat) else [each] for each in workout.steps)
    return [step for own in steps for step in own if isinstance(step, Effort)]


def _has_same_targets(one: Workout, other: Workout) -> bool:
    for a, b in zip(_efforts(one), _efforts(other), strict=False):
        if a.target and b.target:
            if (
                max(abs(a.target.low - b.target.low), abs(a.target.high - b.target.high))
                > _DRIFT_BPM
            ):
                return False
        elif a.target or b.target:
            return False
    return True


def is_alike(one: Workout, other: Workout) -> bool:
    def meaning(value: Any) -> Any:
        if isinstance(value, dict):
            return {k: meaning(v) for k, v in value.items() if k not in ("target", "also_named")}
        return [meaning(each) for each in value] if isinstance(value, tuple) else value

    is_same = meaning(one.model_dump()) == meaning(other.model_dump())
    return bool(is_same) and _has_same_targets(one, other)


def _is_as_good(earlier: Decision, proposal: Proposal, changes: Sequence[_Change]) -> bool:
    """An open proposal that differs only by a drift stays as it is."""

    def frame(each: Proposal) -> tuple[Any, list[Any]]:
        removals = [c if c["action"] == "remove" else None for c in each.changes]
        return each.content["provider"], removals

    drafts = [each.new for each in changes if each.new]
    return frame(earlier.proposal) == frame(proposal) and all(
        is_alike(put.workout, draft.workout)
        for put, draft in zip(puts_of(earlier), drafts, strict=True)
    )


def _proposal(subject: str, day: date, changes: Sequence[_Change], loaded: Loaded) -> Proposal:
    old, new = [e.old for e in changes if e.old], [e.new for e in changes if e.new]
    write = DeviceWrite(
        provider=changes[0].provider,
        changes=(
            *(each.removal for each in old),
            *(Put(date=day, workout=each.workout) for each in new),
        ),
    )
    why = Why()
    if causes := list(dict.fromkeys(cause for each in changes for cause in each.causes)):
        verb = "replaces" if new else "removes"
        why.reasons.append(f"This {verb} {ACCEPTED_BECAUSE} {listed(causes)}.")
    for draft in new:
        why.add(draft.why)
    if new and loaded.is_inferred:
        why.evidence.append("You have no programme file, so it is inferred from your history.")
    names = listed([each.workout.name for each in new] or [each.workout.name for each in old])
    return Proposal(
        WORKOUT,
        subject,
        day,
        names if not old else f"{names}, revised" if new else f"Remove {names}",
        write.model_dump(mode="json"),
        before=[line for each in old for line in lines_of(each.workout, loaded.person)],
        after=[line for each in new for line in lines_of(each.workout, loaded.person)] or ["Rest"],
        reason="\n".join(why.reasons) or "It is next in your programme.",
        evidence=why.evidence,
        citations=why.citations,
        basis={str(place): basis_of(each, loaded) for place, each in enumerate(new, len(old))},
    )


def basis_of(draft: Draft, loaded: Loaded) -> dict[str, Any]:
    basis = {
        "version": _BASIS_VERSION,
        "session": draft.session,
        "schedule": loaded.schedule,
        "grounds": draft.grounds,
        "is_eased": draft.is_eased,
    } | ({"edits": list(draft.edits)} if draft.edits else {})
    is_lifting = draft.workout.sport == "strength"
    return basis | (
        {"lifts_until": str(loaded.lifts_until)} if loaded.is_inferred and is_lifting else {}
    )
