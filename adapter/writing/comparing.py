"""Compare what a provider holds with the accepted plan by meaning, and say how they differ.

How a provider groups, numbers or converts the steps is no difference. Nothing here sees the
payload, so an echo of a wrong one does not pass.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby

from adapter.protocol import Effort, Held, Lift, LiftSet, Put, Repeat, Step, Target, Workout
from adapter.writing.lifts import in_unit
from adapter.writing.naming import closeness
from adapter.writing.writer import Detail

# Providers keep two decimals of a load and three of a speed; the smallest plate is far more.
SAME_KG, _SAME_M = 0.02, 0.51
_SAME = {"heart_rate": 0.51, "pace": 0.002}
_ROLES = {"warmup": "a warm-up", "work": "work", "recovery": "recovery", "cooldown": "a cool-down"}


@dataclass
class _Exercise:
    """Sets of one exercise in a row, however they were grouped, each with the rest after it."""

    lift: Lift
    sets: list[tuple[LiftSet, int | None]]

    def of_kind(self, kind: str) -> list[tuple[LiftSet, int | None]]:
        return [pair for pair in self.sets if pair[0].kind == kind]


_Part = _Exercise | Effort


def differences(put: Put, held: Held, drops: Collection[Detail] = ()) -> list[str]:
    found = []
    if "date" not in drops and held.dates != [put.date]:
        days = " and ".join(str(day) for day in sorted(held.dates))
        wanted = f"once for {put.date}" if len(held.dates) > 1 else f"for {put.date}"
        found.append(f"it is scheduled for {days}, not {wanted}" if days else "it is not scheduled")
    if held.is_partial:
        found.append("only part of it was stored")
    if held.workout is None:
        found.append("it has no steps")
    else:
        found += compare(put.workout, held.workout, drops)
    return found + held.oddities


def compare(planned: Workout, stored: Workout, drops: Collection[Detail] = ()) -> list[str]:
    found = [f"the sport is {stored.sport}, not {planned.sport}"] * (stored.sport != planned.sport)
    got = [part for _, part in _parts(stored.steps)]
    rounds = _rounds(planned.steps, got)
    for at, (times, accepted) in rounds.items():
        found.append(f"step {at}: {times} round{'s' * (times != 1)}, not {accepted}")
    placed = _parts(planned.steps, {at: times for at, (times, _) in rounds.items()})
    wanted, unit = [part for _, part in placed], planned.weight_unit
    wanted_keys = [_key(part, wanted, drops) for part in wanted]
    got_keys = [_key(part, wanted, drops) for part in got]
    if wanted_keys != got_keys and sorted(wanted_keys) == sorted(got_keys):
        order = ", ".join(name for name, _ in groupby(_name(part) for part in got))
        found.append(f"the order is another: {order}")
        left = list(zip(got_keys, got, strict=True))
        got = [left.pop([k for k, _ in left].index(key))[1] for key in wanted_keys]
        got_keys = wanted_keys
    blocks = SequenceMatcher(None, wanted_keys, got_keys, autojunk=False).get_opcodes()
    for _, first, last, start, end in blocks:
        for offset in range(max(last - first, end - start)):
            want = wanted[first + offset] if first + offset < last else None
            have = got[start + offset] if start + offset < end else None
            place = f"{placed[first + offset][0]}: " if isinstance(want, Effort) else ""
            found += [place + text for text in _between(want, have, unit, drops)]
    return list(dict.fromkeys(found))


def _parts(steps: Sequence[Step], rounds: dict[int, int] | None = None) -> list[tuple[str, _Part]]:
    """With repeats written out, and each with its place in the plan."""
    parts: list[tuple[str, _Part]] = []
    for at, step in enumerate(steps, 1):
        if isinstance(step, Repeat):
            once = [(f"step {at}, part {n}", one) for n, one in enumerate(step.steps, 1)]
            parts += once * (rounds or {}).get(at, step.times)
        elif isinstance(step, Effort):
            parts.append((f"step {at}", step))
        else:
            last = parts[-1][1] if parts else None
            if not isinstance(last, _Exercise) or _label(last.lift) != _label(step):
                parts.append((f"step {at}", last := _Exercise(step, [])))
            last.sets += [(one, step.rest_s) for one in step.sets]
    return parts


def _rounds(steps: Sequence[Step], got: Sequence[_Part]) -> dict[int, tuple[int, int]]:
    """By step, the rounds that a repeat has and should have, if that explains what is left over."""
    if len(_parts(steps)) == len(got):
        return {}
    rounds: dict[int, int] = {}
    other = {}
    for at, step in enumerate(steps, 1):
        if isinstance(step, Repeat):
            rest, size = got[len(_parts(steps[: at - 1], rounds)) :], len(step.steps)
            shape, times = [_shape(one) for one in step.steps], 0
            while [_shape(part) for part in rest[times * size : (times + 1) * size]] == shape:
                times += 1
            if times and times != step.times:
                rounds[at], other[at] = times, (times, step.times)
    return other if len(_parts(steps, rounds)) == len(got) else {}


def _shape(part: _Part) -> object:
    return (part.role, part.seconds) if isinstance(part, Effort) else None


def _label(lift: Lift) -> tuple[str, str | None]:
    return lift.exercise, lift.garmin


def _is_same_lift(planned: Lift, stored: Lift, drops: Collection[Detail]) -> bool:
    if "garmin" not in drops and (planned.garmin or stored.garmin):
        return planned.garmin == stored.garmin  # the watch goes by this, whatever a note says
    if planned.exercise_id and stored.exercise_id:
        return planned.exercise_id == stored.exercise_id
    return closeness(planned, (stored.exercise, *stored.also_named)) is not None


def _key(part: _Part, wanted: Sequence[_Part], drops: Collection[Detail]) -> str:
    """By which the two are lined up. An exercise goes by the first planned one that it is."""
    if isinstance(part, Effort):
        return f"effort {part.role}"
    for place, other in enumerate(wanted):
        if isinstance(other, _Exercise) and _is_same_lift(other.lift, part.lift, drops):
            return f"lift {place}"
    return f"other {_label(part.lift)}"


def _between(
    want: _Part | None, have: _Part | None, unit: str, drops: Collection[Detail]
) -> Iterator[str]:
    if isinstance(want, Effort) and isinstance(have, Effort):
        if want.role != have.role:
            yield f"{_ROLES[have.role]}, not {_ROLES[want.role]}"
        if want.seconds != have.seconds or not _near(want.metres, have.metres, _SAME_M):
            yield f"{_length(have)}, not {_length(want)}"
        if not _is_same_target(want.target, have.target):
            yield f"{_target(have.target)}, not {_target(want.target)}"
    elif isinstance(want, _Exercise) and isinstance(have, _Exercise):
        name = want.lift.exercise
        if not _is_same_lift(want.lift, have.lift, drops):
            yield f"{name}: the exercise is {_as_known(have.lift, want.lift, drops)}"
        yield from (f"{name}: {text}" for text in _between_sets(want, have, unit, drops))
    else:
        if want is not None:
            yield f"{_name(want)} is missing"
        if have is not None:
            yield f"{_name(have)} was not in the plan"


def _as_known(stored: Lift, planned: Lift, drops: Collection[Detail]) -> str:
    if "garmin" in drops or not (stored.garmin or planned.garmin):
        return stored.exercise
    return f"{stored.garmin or 'not set'}, not {planned.garmin or 'a plain note'}"


def _between_sets(
    want: _Exercise, have: _Exercise, unit: str, drops: Collection[Detail]
) -> Iterator[str]:
    """Warm-ups and work sets are lined up apart, so that a lost set shifts no other."""
    kinds = [[one.kind for one, _ in part.sets] for part in (want, have)]
    if "warmup" in drops:
        groups = [("set", want.sets, have.sets)]
    else:
        groups = [
            (noun, want.of_kind(kind), have.of_kind(kind))
            for kind, noun in (("warmup", "warm-up set"), ("work", "set"))
        ]
        if kinds[0] != kinds[1] and sorted(kinds[0]) == sorted(kinds[1]):
            yield "the warm-up sets are in another place"
    for noun, planned, stored in groups:
        if len(planned) != len(stored):
            yield f"{len(stored)} {noun}{'s' * (len(stored) != 1)}, not {len(planned)}"
        by_text: dict[str, list[int]] = {}
        for at, ((one, rest), (other, other_rest)) in enumerate(
            zip(planned, stored, strict=False), 1
        ):
            texts = []
            if (one.reps, one.seconds) != (other.reps, other.seconds):
                texts.append(f"{_count(other)}, not {_count(one)}")
            if not _near(one.weight_kg, other.weight_kg, SAME_KG):
                texts.append(f"{load(other.weight_kg, unit)}, not {load(one.weight_kg, unit)}")
            if "rest" not in drops and rest != other_rest:
                texts.append(f"{_rest(other_rest)}, not {_rest(rest)}")
            for text in texts:
                by_text.setdefault(text, []).append(at)
        yield from (f"{text} ({_numbered(noun, at)})" for text, at in by_text.items())


def _near(one: float | None, other: float | None, within: float) -> bool:
    return one is other if one is None or other is None else abs(one - other) <= within


def _is_same_target(one: Target | None, other: Target | None) -> bool:
    if one is None or other is None:
        return one is other
    ends = zip(sorted((one.low, one.high)), sorted((other.low, other.high)), strict=True)
    return one.kind == other.kind and all(_near(a, b, _SAME[one.kind]) for a, b in ends)


def _numbered(noun: str, numbers: Sequence[int]) -> str:
    return f"{noun}{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"


def _name(part: _Part) -> str:
    if isinstance(part, _Exercise):
        return part.lift.exercise
    return f"{_ROLES[part.role]} of {_length(part)}"


def load(weight_kg: float | None, unit: str) -> str:
    if weight_kg is None:
        return "no load"
    return f"{in_unit(weight_kg, unit):.10g} {unit}"


def _time(seconds: int) -> str:
    return f"{seconds // 60} min" if seconds % 60 == 0 else f"{seconds} s"


def _count(one: LiftSet) -> str:
    counts = [f"{one.reps} rep{'s' * (one.reps != 1)}"] if one.reps else []
    return " in ".join(counts + ([_time(one.seconds)] if one.seconds else [])) or "no count"


def _rest(seconds: int | None) -> str:
    return f"{_time(seconds)} of rest" if seconds else "no timed rest"


def _length(effort: Effort) -> str:
    lengths = [f"{effort.metres:.10g} m"] if effort.metres else []
    lengths += [_time(effort.seconds)] if effort.seconds else []
    return " in ".join(lengths) or "no set length"


def _target(target: Target | None) -> str:
    if target is None:
        return "no target"
    if target.kind == "heart_rate":
        return f"a heart rate target of {target.low:g}-{target.high:g} bpm"
    return f"a pace target of {round(target.low, 3):g}-{round(target.high, 3):g} m/s"
