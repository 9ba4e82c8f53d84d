"""Where a decision stands and what it would do, in words.

A provider's record is all that a read-back sees, so nothing here says that a watch has it.
"""

from collections.abc import Mapping
from datetime import date

from adapter.protocol import Put
from vita_pipeline.home.settings import Person
from vita_pipeline.ledger.model import WORKOUT, Decision
from vita_pipeline.measures.wording import with_weekday
from vita_pipeline.provider.status import TITLES
from vita_pipeline.training.gate.calendar import device_write, provider_of, puts_of
from vita_pipeline.training.gate.wording import lines_of

CUT_SHORT = "The drain that began it has not finished, so it may be written in part or not at all."


def named(decision: Decision) -> str:
    title, day = " ".join(decision.proposal.title.split()), decision.proposal.date
    when = f", {with_weekday(day)}" if decision.proposal.kind == WORKOUT else ""
    return f"{decision.id} ({title}{when})"


def findings(decision: Decision) -> list[str]:
    """What its last receipt says; if that read nothing, also what the last one that did found."""
    if not decision.receipts:
        return [CUT_SHORT] if decision.state == "sent" else []
    last, *earlier = (receipt.detail for receipt in reversed(decision.receipts))
    differences = last.get("differences", [])
    if not differences and decision.receipts[-1].outcome == "unverified":
        known = [each["differences"] for each in earlier if "differences" in each] or [[]]
        differences = [f"At the last read-back: {text}" for text in known[0]]
    return [last["summary"], *differences, *last.get("notes", [])]


def after_resolving(decision: Decision) -> str | None:
    if not (provider := provider_of(decision)):
        return None
    if decision.receipts[-1].detail.get("is_untouched"):
        return f"Nothing of {decision.id} was found, so `vita plan` can propose it again."
    return (
        f"{decision.id} stays in your plan, and {provider_title(provider)} keeps what it has. "
        f"`vita undo {decision.id}` proposes to take it away, and with --resend to send it afresh."
    )


def provider_title(provider: str) -> str:
    return "the watch's disk" if provider == "fit" else TITLES.get(provider, provider)


def describe_standing(decision: Decision) -> str:
    """Begins with its state, and fits after "it is"."""
    entry, provider = decision.history[-1], provider_of(decision)
    where = provider_title(provider) if provider else "the home"
    match decision.state:
        case "proposed":
            until = f" until {decision.proposal.date}" * (decision.proposal.kind != WORKOUT)
            return f"proposed, and waits for you{until}"
        case "accepted":
            by = " by your approval policy" if entry.by == "policy" else ""
            return f"accepted{by}, and not yet {'sent' if provider else 'applied'}"
        case "sent":
            return f"sent to {where}, and not read back" if provider else "sent, and not read back"
        case "verified":
            return f"verified: read back from {where} as you accepted it"
        case "applied" if decision.proposal.kind == WORKOUT:
            return "applied to the plan in the home; nothing was sent to a device"
        case "applied":
            return "applied, and read back"
        case "unverified":
            return f"unverified: it was not read back from {where} as you accepted it"
        case "failed":
            return "failed: nothing was written"
    reason = entry.detail.get("reason")
    return f"{decision.state} ({reason})" if reason else decision.state


def next_step(decision: Decision) -> str | None:
    name = decision.id
    match decision.state:
        case "proposed":
            return f"`vita accept {name}` or `vita reject {name}` decides it."
        case "accepted":
            return f"`vita drain` carries it out, and `vita withdraw {name}` takes it back."
        case "sent" | "unverified":
            return "`vita sweep` shows why, and the way out."
        case "verified" | "applied" | "resolved" if decision.proposal.kind == WORKOUT:
            return f"`vita undo {name}` proposes its reversal."
        case "rejected" | "withdrawn":
            return f"`vita undo {name}` proposes it again."
        case "failed" | "expired" | "superseded":
            return "`vita plan` proposes afresh."
    return None


def describe_content(
    decision: Decision, others: Mapping[str, Decision], person: Person
) -> list[str]:
    """A workout is shown from the very content that is sent, whatever its proposer says of it."""
    write = device_write(decision)
    if write is None:
        return decision.proposal.after
    parts = []
    for change in write.changes:
        if isinstance(change, Put):
            parts.append((change.date, lines_of(change.workout, person, change.date)))
            continue
        gone = next(p for p in puts_of(others[change.decision]) if p.place == change.place)
        removal = f"{with_weekday(change.date)}: remove {gone.workout.name} ({gone.id})"
        parts.append((change.date, [removal]))
    if (gaps := decision.proposal.basis.get("gaps")) is not None:  # a reshaped week, day by day
        for day in {date.fromisoformat(each[0]) for each in gaps} - {day for day, _ in parts}:
            names = [name for written, _, name, _ in gaps if name and written == str(day)]
            parts.append(
                (day, [f"{with_weekday(day)}: {'no ' + ', '.join(names) if names else 'free'}"])
            )
        parts.sort(key=lambda each: each[0])
    return [line for _, lines in parts for line in lines]
