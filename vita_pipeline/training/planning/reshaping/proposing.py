"""Turn a reshaped diary into proposals: one, unless its sessions go to different providers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from adapter.protocol import DeviceWrite, Put, Remove
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.ledger.model import WORKOUT, Decision, Proposal
from vita_pipeline.measures.wording import with_weekday
from vita_pipeline.training.gate.wording import lines_of
from vita_pipeline.training.model import REST, Planned
from vita_pipeline.training.planning.core.situation import Why
from vita_pipeline.training.planning.reshaping.applying import Reshaper
from vita_pipeline.training.planning.reshaping.diary import Booked, Gap, days_touched
from vita_pipeline.training.planning.taken import PLANNER, places_in
from vita_pipeline.trends.markdown import listed

_VERSION = 1
Place = tuple[date, str]  # a day and a sport


@dataclass(frozen=True, slots=True)
class Difference:
    """From what was accepted."""

    days: set[date]
    absorbed: list[Decision]  # open ones on those days, whose place it takes
    removes: list[Planned]
    puts: list[Booked]
    gaps: list[Gap]
    freed: set[Place]
    reopened: set[Place]


def find_difference(week: Reshaper) -> Difference:
    diary = week.diary
    days = {each.day for each in week.booked if each not in diary.booked}
    days |= {each.day for each in diary.booked if each not in week.booked}
    days |= {each.day for each in set(diary.gaps) ^ set(week.gaps)}
    absorbed = list[Decision]()
    while more := [e for e in diary.waiting if e not in absorbed and days_touched(e) & days]:
        absorbed += more
        days = days.union(*map(days_touched, more))
    after = [each for each in week.booked if each.day in days]
    same = {(each.date, each.workout) for each in diary.stands} & {
        (e.day, e.workout) for e in after
    }
    filled = {(each.day, each.workout.sport) for each in after}
    gaps = [e for e in week.gaps if e.day in days and e[:2] not in filled and e.day >= week.today]
    was_freed = {place for each in absorbed for place in places_in(each, "freed")}
    was_freed -= {each[:2] for each in diary.gaps} | filled
    return Difference(
        days,
        absorbed,
        [e for e in diary.stands if e.date in days and (e.date, e.workout) not in same],
        sorted((e for e in after if (e.day, e.workout) not in same), key=lambda each: each.day),
        [each for each in gaps if each not in diary.kept_gaps],
        {each[:2] for each in gaps if each not in diary.kept_gaps} | was_freed,
        {each[:2] for each in diary.kept_gaps if each.day in days} - {e[:2] for e in gaps},
    )


def proposals_for(
    week: Reshaper,
    found: Difference,
    provider_for: Callable[[str], str | None],
    *,
    reason: str,
    title: str | None,
    subject: str,
) -> list[Proposal]:
    def goes_to(session: Booked) -> str | None:
        """What a provider holds can only be taken away there, so its replacement goes with it."""
        old = session.source
        return (old.provider if old else None) or provider_for(session.workout.sport)

    providers = [*map(goes_to, found.puts), *(e.provider for e in found.removes if e.provider)]
    providers = list(dict.fromkeys(providers)) or [None]
    if not (found.puts or found.removes or found.freed or found.reopened):
        return []
    by_sport: dict[str, str | None] = {each.workout.sport: goes_to(each) for each in found.puts}
    by_sport |= {e.workout.sport: e.provider for e in found.removes if e.provider}
    asked = [each for each in found.absorbed if each.history[0].by != PLANNER]
    earlier = (each.proposal.basis.get("reasons", [each.proposal.reason]) for each in asked)
    reasons = list(dict.fromkeys([*(words for own in earlier for words in own), reason]))

    def part(provider: str | None) -> Difference:
        def is_own(sport: str) -> bool:
            return by_sport.get(sport, providers[0]) == provider

        removes = [
            each
            for each in found.removes
            if (each.provider == provider if each.provider else is_own(each.workout.sport))
        ]
        puts = [each for each in found.puts if goes_to(each) == provider]
        freed, reopened = (
            {p for p in own if is_own(p[1])} for own in (found.freed, found.reopened)
        )
        days = {e.date for e in removes} | {e.day for e in puts} | {d for d, _ in freed | reopened}
        gaps = [each for each in found.gaps if is_own(each.sport)]
        return Difference(days, asked, removes, puts, gaps, freed, reopened)

    return [_proposal(week, part(each), each, reasons, title, subject) for each in providers]


def _proposal(
    week: Reshaper,
    own: Difference,
    provider: str | None,
    reasons: Sequence[str],
    title: str | None,
    subject: str,
) -> Proposal:
    changes: tuple[Put | Remove, ...] = (
        *(each.removal for each in own.removes),
        *(Put(date=each.day, workout=each.workout) for each in own.puts),
    )
    was, after = _sides(week, own)
    why = Why()
    for each in own.puts:
        lines = [f"{each.workout.name}: {line}" for line in each.why.reasons]
        why.add(Why([], lines + each.why.evidence, each.why.citations))
    basis = {str(place): e.basis for place, e in enumerate(own.puts, len(own.removes))} | {
        "freed": [[str(day), sport] for day, sport in sorted(own.freed)],
        "reopened": [[str(day), sport] for day, sport in sorted(own.reopened)],
        "gaps": [[str(each.day), *each[1:]] for each in own.gaps],
        "reasons": list(reasons),
        "was": was,
    }
    if changes:
        content = DeviceWrite(provider=provider, changes=changes).model_dump(mode="json")
        day = own.puts[0].day if own.puts else max(min(own.days), week.today)
    else:
        content = {"version": _VERSION, "free": basis["freed"], "reopened": basis["reopened"]}
        day = max(own.days)
    days = sorted(own.days)
    span = listed([f"{each:%A}" for each in days])
    if len(days) > 3 or days[-1] not in week.week:
        span = " to ".join(dict.fromkeys([with_weekday(days[0]), with_weekday(days[-1])]))
    is_new_title = title and not own.absorbed
    return Proposal(
        WORKOUT if changes else REST,
        f"{subject}:{fingerprint(days, provider)}",
        day,
        f"{title}: {span}" if is_new_title else f"Changes to {span}",
        content,
        before=[line for lines in was.values() for line in lines],
        after=after,
        reason="\n".join(reasons),
        evidence=why.evidence,
        citations=why.citations,
        basis=basis,
    )


def _sides(week: Reshaper, own: Difference) -> tuple[dict[str, list[str]], list[str]]:
    """Each day before the first of the requests that it takes in, and the lines after them."""
    person, was, after = week.loaded.person, dict[str, list[str]](), list[str]()
    earlier = {k: v for e in own.absorbed for k, v in e.proposal.basis.get("was", {}).items()}
    altered = {(each.session, each.workout) for each in own.puts}
    for day in sorted(own.days):
        lines = []
        for old in (each for each in week.diary.booked if each.day == day):
            is_altered = any(name == old.session and new != old.workout for name, new in altered)
            lines += lines_of(old.workout, person, day)[: None if is_altered else 1]
        empty = "nothing" if day <= week.week[-1] else "not planned yet"
        was[str(day)] = earlier.get(str(day)) or lines or [f"{with_weekday(day)}: {empty}"]
        now = [
            lines_of(e.workout, person, day)[: None if e in own.puts else 1] for e in week.on(day)
        ]
        is_open = any(day == other for other, _ in own.reopened)
        free = "as the planner has it" if is_open else "rest"
        after += [line for lines in now for line in lines] or [f"{with_weekday(day)}: {free}"]
    return was, after
