"""Arithmetic that must hold among the results of one draw or scan."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from vita_pipeline.documents.extraction import Result
from vita_pipeline.documents.measurement import Measurement

Draw = Mapping[str, tuple[Result, Measurement]]  # by marker id

FAILS = "it does not hold that"

# Our choice: below this, OCR itself was unsure of the digits, and a sum may hold by luck.
SURE = 0.9
# A relation vouches for a value only if a change of this many last digits would break it.
_SHARPNESS = 3
# Our choices for loose relations: how far off makes the derived value doubtful, and all of them.
_FAR_OFF, _GROSSLY_OFF = 0.25, 0.45


@dataclass(frozen=True, slots=True)
class Relation:
    """`target` equals `formula` of the `inputs`, all in their markers' own units."""

    statement: str  # for the reason: "fat, lean and bone mass add up to the total"
    target: str | float  # a marker's id, or a constant
    inputs: tuple[str, ...]
    formula: Callable[..., float]
    # Beyond rounding, how far an honest report may be off, as a share of the target.
    slack: float
    optional: tuple[str, ...] = ()  # further inputs, which count as 0 where not printed
    # Set where analysers and reports are known to miss the arithmetic: see `check_relations`.
    is_loose: bool = False


@dataclass(frozen=True, slots=True)
class _Trial:
    relation: Relation
    members: list[str]
    holds: bool
    off: float  # as a share of the larger side
    sides: str


def total(*parts: float) -> float:
    return sum(parts)


def percent(part: float, whole: float) -> float:
    return 100 * part / whole


def check_relations(draw: Draw, relations: Iterable[Relation]) -> list[str]:
    """Doubt the values of each relation that fails, but not those that another one vouches for.

    A loose relation that fails with no single value to blame holds back less: the derived value
    if it is far off, all if it is grossly so, else none. Returns the statements of those last.
    """
    trials = [trial for relation in relations if (trial := _try(relation, draw))]
    cleared = {marker for trial in trials if trial.holds for marker in trial.members}
    failed = [trial for trial in trials if not trial.holds]
    mild = []
    for trial in failed:
        relation = trial.relation
        suspects = [marker for marker in trial.members if marker not in cleared] or trial.members
        if relation.is_loose and len(suspects) > 1 and trial.off < _GROSSLY_OFF:
            shared = [m for m in suspects if sum(m in other.members for other in failed) > 1]
            if len(shared) == 1 and cleared.intersection(trial.members):
                suspects = shared
            elif trial.off < _FAR_OFF:
                mild.append(relation.statement)
                continue
            elif relation.target in suspects:
                suspects = [str(relation.target)]
        for marker in suspects:
            draw[marker][0].doubt(f"{FAILS} {relation.statement} ({trial.sides})")
    return mild


def _try(relation: Relation, draw: Draw) -> _Trial | None:
    members = [*relation.inputs, *([relation.target] if isinstance(relation.target, str) else [])]
    if not all(marker in draw and not draw[marker][0].comparator for marker in members):
        return None
    members += [marker for marker in relation.optional if marker in draw]

    def target(values: Mapping[str, float]) -> float:
        return values[relation.target] if isinstance(relation.target, str) else relation.target

    def gap(values: Mapping[str, float]) -> float:
        arguments = (values.get(marker, 0.0) for marker in relation.inputs + relation.optional)
        return relation.formula(*arguments) - target(values)

    values = {marker: draw[marker][1].value for marker in members}
    try:
        off = gap(values)
        # How much each value's own rounding can move the gap.
        sway = {m: abs(gap({**values, m: values[m] + draw[m][1].rounding}) - off) for m in members}
    except ZeroDivisionError:
        return None
    rounding, expected = sum(sway.values()) * 1.001, abs(target(values))
    for marker in members if abs(off) <= rounding else ():
        if abs(off) + rounding <= 2 * _SHARPNESS * sway[marker]:
            draw[marker][0].confirm(relation.statement)
    holds = abs(off) <= rounding + relation.slack * expected
    share = abs(off) / max(expected, abs(expected + off), 1e-9)
    sides = f"that gives {target(values) + off:.4g}, not {target(values):.4g}"
    return _Trial(relation, members, holds, share, sides)
