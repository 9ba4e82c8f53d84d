"""Local changes that a rule proposes. The thresholds are our choices."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from vita_pipeline.home import Home
from vita_pipeline.home.toml_files import read_text
from vita_pipeline.journal.days import monday_of
from vita_pipeline.ledger.model import Proposal
from vita_pipeline.training.planning import changes
from vita_pipeline.training.planning.core.explaining import describe_hold
from vita_pipeline.training.planning.core.schedule import Coach
from vita_pipeline.training.planning.describing import describe_slot
from vita_pipeline.training.planning.loading import Loaded
from vita_pipeline.training.planning.pauses import DELOAD_REFERENCES, Deload
from vita_pipeline.training.planning.programme import Span, parse_leniently, programme_file
from vita_pipeline.trends.markdown import listed

_FAILS = 2  # sessions in a row, after which a lift is flagging
_RESTED_DAYS = 21
_RECENT_DAYS = 14
_MORE_REPS = 3


def suggest(home: Home, loaded: Loaded, coach: Coach) -> list[Proposal]:
    ranges = () if loaded.is_inferred else _rep_ranges(home, coach)
    return [*_holds(coach), *_early_deload(coach), *ranges]


def _holds(coach: Coach) -> Iterator[Proposal]:
    """The plan heeds such a hold at once. Accepting writes it down, and rejecting ends it."""
    situation, today = coach.situation, coach.situation.today
    for held in coach.holds():
        hold, name = held.hold, held.hold.exercise
        if held.note and not hold.id:
            at = f" at {situation.weight(held.load)}" if held.load is not None else ""
            yield changes.local_proposal(
                changes.HOLD,
                f"hold:{situation.names.key(name)}",
                today,
                f"Hold {name}",
                changes.entry_content(hold),
                before=[f"{name} progresses"],
                after=[f"{name} is held{at} until {hold.needed} clean sessions"],
                reason="Your note speaks of pain or form, so the plan holds this lift already. "
                "Accept to write the hold down, or reject to end it.",
                evidence=[describe_hold(held, situation)],
                basis={"is_from_note": True},
            )


def _early_deload(coach: Coach) -> Iterator[Proposal]:
    situation, today = coach.situation, coach.situation.today
    first = monday_of(today) + timedelta(weeks=1)
    near = (first + timedelta(days=n) for n in range(-_RESTED_DAYS, 7))
    if any(map(coach.clock.deload_on, near)):
        return
    active = {
        earned.last.exercise: earned
        for _, earned in coach.standings()
        if earned.last.date >= max(situation.first_planned, today - timedelta(days=_RECENT_DAYS))
    }
    flagging = {name: each for name, each in active.items() if each.fails >= _FAILS}
    if len(flagging) >= max(2, len(active) / 2):
        deload = Deload(first=first, last=first + timedelta(days=6), reason="several lifts stalled")
        yield changes.local_proposal(
            changes.DELOAD,
            changes.DELOAD,
            today,
            f"Deload from {first}",
            changes.entry_content(deload),
            before=[f"The next deload is on {coach.clock.next_deload() or 'no day'}"],
            after=[f"Deload from {deload.first} to {deload.last}"],
            reason=f"{listed(list(flagging))} are stalling together, which suggests fatigue.",
            evidence=[each.last.describe(situation.gym.unit) for each in flagging.values()],
            citations=list(DELOAD_REFERENCES),
        )


def _rep_ranges(home: Home, coach: Coach) -> Iterator[Proposal]:
    """Two resets have brought no heavier load, so linear progression has run its course."""
    situation, stalled = coach.situation, dict[str, str]()
    for slot, earned in coach.standings():
        loads = [*earned.resets, *[earned.last_load] * (earned.move == "reset")][-2:]
        is_linear = slot.rule == "linear" and slot.reps and not slot.main
        if is_linear and len(loads) == 2 and loads[1] <= loads[0] * 1.05:
            stalls = " and at ".join(map(situation.weight, loads))
            stalled[slot.exercise] = f"{slot.exercise} stalled at {stalls}."
    if not stalled:
        return
    import tomlkit

    document: Any = tomlkit.parse(parse_leniently(read_text(programme_file(home)), "").text)
    before, after, unit = list[str](), list[str](), situation.programme.unit
    for session, table in zip(situation.programme.session, document["session"], strict=True):
        for slot, written in zip(session.lifts, table.get("lifts", ()), strict=True):
            if slot.exercise in stalled and slot.rule == "linear" and slot.reps:
                span = Span(slot.reps.low, max(slot.reps.low + _MORE_REPS, slot.reps.high))
                written["reps"] = str(span)
                if "progression" in written:
                    written["progression"] = "double"
                changed = slot.model_copy(update={"reps": span, "progression": None})
                before.append(describe_slot(slot, unit))
                after.append(describe_slot(changed, unit))
    yield changes.local_proposal(
        changes.PROGRAMME,
        "programme:ranges",
        situation.today,
        f"Progress {listed(list(stalled))} by reps",
        changes.programme_content(home, tomlkit.dumps(document)),
        before=list(dict.fromkeys(before)),
        after=list(dict.fromkeys(after)),
        reason="Building up again led to a stall at about the same load. Adding reps before load "
        "asks for smaller gains. This rule is VITA's own.",
        evidence=list(stalled.values()),
    )
