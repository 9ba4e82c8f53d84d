"""Read the training log before writing a brief."""

from datetime import date
from itertools import groupby

from vita_pipeline.coach.memory.noting import RECENT, items_of
from vita_pipeline.coach.memory.remembered import Note, Remembered
from vita_pipeline.coach.memory.standing import Standing, load_standing
from vita_pipeline.home import Home
from vita_pipeline.journal.training_log.forms import labelled
from vita_pipeline.journal.training_log.lines import Line
from vita_pipeline.training.planning.logged.understanding import is_same_hold, open_items

_MOST_CHARS, _MOST_OLDER, _MOST_OF_A_LINE = 24_000, 40, 500


def recall(home: Home, today: date) -> Remembered:
    """A file that cannot be read is among the `problems`; it raises for none."""
    return recall_from(load_standing(home, today))


def recall_from(standing: Standing) -> Remembered:
    notes = [each.note for each in items_of(standing)]
    return Remembered(_text(standing, notes), notes, standing.problems)


def recent_lines(standing: Standing) -> list[Line]:
    """With those above the first heading, which have no age."""
    first = standing.today - RECENT
    return [each for each in standing.looked.log.lines if not each.day or each.day >= first]


def as_entries(lines: list[Line]) -> list[str]:
    return [
        "\n".join([f"## {day or 'Undated'}", *(f"- {e.text[:_MOST_OF_A_LINE]}" for e in own)])
        for day, own in groupby(lines, key=lambda each: each.day)
    ]


def _text(standing: Standing, notes: list[Note]) -> str:
    """Where it is too long, the oldest prose goes first, and the text says so."""
    lines, room, kept = recent_lines(standing), _MOST_CHARS, set[int]()
    for line in sorted(lines, key=lambda e: (labelled(e.text)[0] == "prose", -e.number)):
        room -= min(len(line.text), _MOST_OF_A_LINE) + 3
        kept |= {line.number} if room >= 0 else set()
    parts = as_entries([each for each in lines if each.number in kept])
    if len(kept) < len(lines):
        parts.insert(0, f"({len(lines) - len(kept)} older lines of these weeks are left out.)")
    if older := _older(standing):
        cut = f", the last {_MOST_OLDER} of {len(older)}" * (len(older) > _MOST_OLDER)
        parts.insert(0, "\n".join([f"## Older, and still open{cut}", *older[-_MOST_OLDER:]]))
    if notes and parts:
        now = (f"- {each.sentence}" for each in notes[:_MOST_OLDER])
        parts.append("\n".join([f"## As it stands on {standing.today}, by the record", *now]))
    return "\n\n".join(parts)


def _older(standing: Standing) -> list[str]:
    known, today = standing.looked.index.known, standing.today
    held = {(standing.name_of(e), e.hold.since) for e in standing.holds if standing.is_open(e)}
    holds = [e for e in known if e.role == "hold" and (e.lifts[0], e.since) in held]
    last = [e for n, e in enumerate(holds) if not any(is_same_hold(e, o) for o in holds[n + 1 :])]
    others = (e for e in known if e.role in ("deload", "unparsed"))
    lasting = [*last, *open_items(known), *(e for e in others if not e.until or e.until >= today)]
    old = [each for each in lasting if each.day and each.day < today - RECENT]
    return sorted(f"- {each.day}: {each.text[:_MOST_OF_A_LINE]}" for each in old)
