"""A programme in words, and as the text of its file."""

from collections.abc import Iterable
from typing import Any

from vita_pipeline.journal.days import WEEKDAYS
from vita_pipeline.journal.fields import Table
from vita_pipeline.journal.writing import assignments
from vita_pipeline.measures.wording import counted
from vita_pipeline.training.planning.programme import Block, Programme, Session, Slot, Span
from vita_pipeline.trends.markdown import listed

_ALWAYS_WRITTEN = ("version", "sets", "deload_after_weeks")


def describe_programme(programme: Programme) -> list[str]:
    lines = [f"{programme.name}{f'. {programme.about}' if programme.about else ''}"]
    if len(programme.rotation) > 1:
        lines.append(f"Sessions without days take turns on {_days(programme.days)}.")
    for session in programme.session:
        days = session.days or (programme.days if len(programme.rotation) == 1 else ())
        heading = session.name + f" ({_days(days)})" * bool(days)
        lines.append(heading if session.lifts else f"{heading}: {_endurance(session)}")
        lines += [f"  {describe_slot(slot, programme.unit)}" for slot in session.lifts]
    if programme.block:
        lines.append(f"Blocks from {programme.start}: {'; '.join(map(_block, programme.block))}.")
    if programme.deload_after_weeks and not any(each.deload for each in programme.block):
        lines.append(f"A deload week follows each {counted(programme.deload_after_weeks, 'week')}.")
    return lines


def describe_slot(slot: Slot, unit: str | None) -> str:
    parts = [f"{slot.sets} x {slot.span}{' s' * bool(slot.seconds)}"]
    parts[0] += " or as the block says" * slot.main
    parts += [f"from {slot.load:g} {unit or ''}".strip()] if slot.load else []
    if isinstance(slot.back_off, str):
        parts.append("loads stepped as you log them")
    elif slot.back_off:
        parts.append(f"later sets {slot.back_off:g}% lighter")
    parts += [{"none": "no progression"}.get(slot.rule, f"{slot.rule} progression")]
    parts += [f"after {slot.repeats} good sessions"] * (slot.repeats > 1)
    return f"{slot.exercise}: {', '.join(parts)}"


def _days(days: Iterable[int]) -> str:
    return listed([WEEKDAYS[day][:3].capitalize() for day in days])


def _endurance(session: Session) -> str:
    text = f"{session.sport}, {session.minutes} min"
    text += f", growing to {session.grow_to}" * bool(session.grow_to)
    if work := session.intervals:
        return f"{text}, with {work.times} x {work.minutes:g} min {session.intensity or 'hard'}"
    return f"{text}, {session.intensity or 'easy'}"


def _block(block: Block) -> str:
    parts = [
        counted(block.sets, "set") if block.sets else "",
        f"{block.reps} reps" * bool(block.reps),
    ]
    return ", ".join(filter(None, [block.name, counted(block.weeks, "week"), *parts]))


def programme_text(programme: Programme) -> str:
    head = programme_values(programme)
    sessions, blocks = head.pop("session"), head.pop("block", [])
    parts = [assignments(head), *(f"[[block]]\n{assignments(block)}" for block in blocks)]
    for session in sessions:
        lifts = (assignments({"x": lift})[len("x = ") : -1] for lift in session.pop("lifts", ()))
        rows = "".join(f"  {lift},\n" for lift in lifts)
        parts.append(f"[[session]]\n{assignments(session)}" + f"lifts = [\n{rows}]\n" * bool(rows))
    return "\n".join(parts)


def programme_values(table: Table) -> dict[str, Any]:
    """As its file has them."""

    def written(value: Any) -> Any:
        if isinstance(value, Span):
            return value.low if value.low == value.high else str(value)
        if isinstance(value, tuple):
            return [written(each) for each in value]
        return programme_values(value) if isinstance(value, Table) else value

    values = {}
    for key, field in type(table).model_fields.items():
        value = getattr(table, key)
        if key == "days" and value:
            values[key] = [WEEKDAYS[day][:3] for day in value]
        elif value != field.default or (value is not None and key in _ALWAYS_WRITTEN):
            values[key] = written(value)
    return values
