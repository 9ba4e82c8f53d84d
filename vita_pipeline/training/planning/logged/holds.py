"""What the log's lines make of the holds and deloads under `training/`."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.journal.training_log.index import Known
from vita_pipeline.training.planning.pauses import LOG, Correction, Deload, Hold, Pause

OF_HOLDS = ("hold", "progress", "deleted", "ended")


def entry_digest(entry: Hold | Deload) -> str:
    return fingerprint(entry.written())


def corrected(
    written: Sequence[Hold], known: Sequence[Known], key: Callable[[str], str], today: date
) -> list[Hold]:
    """Of a line and an entry about the same hold, the later wins. VITA's own lines only tell."""
    holds = list(written)
    for line in (each for each in known if each.role in OF_HOLDS and not each.is_own):
        lift, new = key(line.lifts[0]), _correction(line)
        kept, is_outdated = list[Hold](), False
        for hold in holds:
            is_same = key(hold.exercise) == lift and hold.since == new.since
            is_earlier = isinstance(hold, Correction) or entry_digest(hold) in line.overrules
            is_outdated |= is_same and not is_earlier
            if is_same and is_earlier:
                continue
            is_replaced = new.replaces and key(hold.exercise) == lift and is_earlier
            is_newer = isinstance(hold, Correction) and (hold.since - new.since).days > 1
            if is_replaced and not is_newer and not hold.ended:
                hold = _ended(hold, min(new.since, line.seen), line)
            kept.append(hold)
        holds = kept if is_outdated else [*kept, new]
    for line in (each for each in known if each.role == "unparsed"):
        since = line.since or today
        holds += [Pause(exercise=name, since=since) for name in line.lifts]
    return holds


def _correction(line: Known) -> Correction:
    since = line.since or line.seen
    terms: dict[str, Any] = line.model_dump(include={"load", "unit", "clean_sessions", "until"})
    is_over = line.role in ("deleted", "ended")
    return Correction(
        exercise=line.lifts[0],
        since=since,
        reason=line.reason,
        ended=min(since, line.seen) if line.role == "ended" else line.seen if is_over else None,
        replaces=line.is_added and line.role != "deleted",
        ended_by=line.role if is_over else None,
        seen=line.seen,
        **terms,
    )


def _ended(hold: Hold, day: date, line: Known) -> Correction:
    ended_by = "ended" if line.role == "ended" else "replaced"
    return Correction.model_validate(hold.written() | {"ended": day, "ended_by": ended_by})


def with_deloads(written: Sequence[Deload], known: Sequence[Known]) -> list[Deload]:
    """In the order in which they were asked for, since the last one counts."""
    deloads = list(written)
    for line in known:
        if line.role == "deload" and line.since and line.until:
            new = Deload(first=line.since, last=line.until, reason=line.reason)
            new = new.model_copy(update={"id": LOG})
            later = [e for e in deloads if e.id != LOG and entry_digest(e) not in line.overrules]
            deloads = [*(each for each in deloads if each not in later), new, *later]
    return deloads
