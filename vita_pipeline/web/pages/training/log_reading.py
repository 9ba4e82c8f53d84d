"""Tell how an edit of the training log was understood."""

from collections.abc import Iterator, Sequence

from vita_pipeline.coach.memory.noting import quoted
from vita_pipeline.journal.training_log.index import Known
from vita_pipeline.journal.training_log.lines import digest, plain
from vita_pipeline.trends.markdown import listed
from vita_pipeline.web.pages.training.standing import Open

_MOST_TOLD = 8
_OPEN = ("hold", "flag", "commitment", "deload")


def understood(before: Open, after: Open, typed: Sequence[str]) -> list[str]:
    """Each new line that counts, and then what is different for the coach."""
    known = {digest(each.text): each for each in after.known if each.role != "deleted"}
    found = (known.get(digest(plain(line))) for line in typed)
    told = [f"{quoted(each.text)} {_meaning(each)}." for each in found if each]
    told = [*dict.fromkeys([*told, *_differences(before, after)])]
    more = [f"And {len(told) - _MOST_TOLD} more."] * (len(told) > _MOST_TOLD)
    return [*told[:_MOST_TOLD], *more] or ["No hold, deload, flag or commitment is different."]


def bears_on_the_plan(before: Open, after: Open) -> bool:
    old, new = (
        {(e.kind, e.sentence) for e in each.notes if e.lifts or e.kind == "deload"}
        for each in (before, after)
    )
    return after.can_plan and old != new


def _meaning(line: Known) -> str:
    match line.role:
        case "unparsed":
            pauses = f". {listed(line.lifts)} will not progress until you mend or remove it"
            return f"is not understood: {line.reason}{pauses * bool(line.lifts)}"
        case "hold" | "progress":
            return f"is read as a hold on {listed(line.lifts)}"
        case "ended":
            return f"ends the holds on {listed(line.lifts)}"
        case "deload":
            return f"is read as a deload from {line.since} to {line.until}"
        case "commit":
            return (
                f"is read as a commitment, {f'due {line.until}' if line.until else 'with no date'}"
            )
        case "flag":
            return "is read as a flag"
        case "closed":
            return f"closes {quoted(line.words)}"
    return "changes nothing"


def _differences(before: Open, after: Open) -> Iterator[str]:
    sentences = {each.sentence for each in before.notes}
    yield from (e.sentence for e in after.of("hold", "deload") if e.sentence not in sentences)
    still = {each.about for each in after.of(*_OPEN)}
    for each in before.of(*_OPEN):
        if each.about and each.about not in still:
            yield f"No longer open: {each.about}."
    paused = {name for _, known in after.unparsed for name in known.lifts}
    freed = {name for _, known in before.unparsed for name in known.lifts} - paused
    if freed:
        yield f"No longer paused: {listed(sorted(freed))}."
