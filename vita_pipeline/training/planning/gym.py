"""`training/gym.toml`, and the loads that can be built for a lift."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import gcd
from typing import Annotated

from pydantic import Field

from vita_pipeline.home import Home
from vita_pipeline.journal.fields import Number, Table
from vita_pipeline.training.planning.programme import VERSION, Load, Unit, load_table
from vita_pipeline.units import KG_PER_LB
from vita_pipeline.wearables.exercises import Exercise

_BAR = {"kg": 20.0, "lb": 45.0}
STEP = {"kg": 2.5, "lb": 5.0}
# The steps that a log may show, the coarsest first.
_DUMBBELL_STEPS = {"kg": (2.5, 2, 1), "lb": (5, 2.5, 1)}
_UNWEIGHED = (None, "band", "stability_ball", "suspension", "rings", "assisted", "bodyweight")
_MOST = 2000
_NEAR = 0.011

Step = Annotated[Number, Field(ge=0.1, le=100)]


class Gym(Table):
    version: int = VERSION
    unit: Unit
    bar: Load | None = None
    plates: Annotated[tuple[Step, ...], Field(min_length=1)] | None = None  # each size
    pairs: Annotated[tuple[Step, ...], Field(min_length=1)] | None = None  # each pair owned
    dumbbells: Annotated[tuple[Load, ...], Field(min_length=1)] | None = None
    dumbbell_step: Step | None = None
    kettlebells: Annotated[tuple[Load, ...], Field(min_length=1)] | None = None
    machine_step: Step | None = None


def load_gym(home: Home) -> Gym | None:
    return load_table(home, home.training / "gym.toml", Gym)


def to_kg(load: float, unit: str) -> float:
    return round(load * KG_PER_LB, 6) if unit == "lb" else load


def converted(load: float, unit: str, into: str) -> float:
    return load if unit == into else round(to_kg(load, unit) / to_kg(1, into), 2)


@dataclass(frozen=True, slots=True)
class Ladder:
    """Ascending, in the gym's unit. 0 is the body alone and help is negative."""

    rungs: Sequence[float]

    def down(self, load: float) -> float:
        """The heaviest that is not above it, or else the lightest of all."""
        return self.rungs[max(bisect_right(self.rungs, load + _NEAR) - 1, 0)]

    def up(self, load: float) -> float:
        return self.rungs[min(bisect_left(self.rungs, load - _NEAR), len(self.rungs) - 1)]

    def above(self, load: float, by: float = 0) -> float:
        return self.up(load + max(by, 2 * _NEAR))

    def below(self, load: float) -> float:
        return self.down(load - 2 * _NEAR)

    def nearest(self, load: float) -> float:
        return min(self.down(load), self.up(load), key=lambda rung: round(abs(rung - load), 3))


def needs_load(exercise: Exercise | None) -> bool:
    if exercise is None or exercise.is_bodyweight or exercise.is_assisted:
        return False
    return exercise.equipment not in _UNWEIGHED


def _held_weight(gym: Gym, used: Sequence[float]) -> str | None:
    """What a lift is done with whose name does not say, such as a goblet squat."""
    for kind, rack in (("dumbbell", gym.dumbbells), ("kettlebell", gym.kettlebells)):
        if rack and used[-1] in rack:
            return kind
    is_even = gym.unit == "kg" and used[-1] % 2.5 != 0 and all(e % 2 == 0 for e in used[-12:])
    return "dumbbell" if is_even else None


def ladder_for(exercise: Exercise | None, gym: Gym, used: Sequence[float]) -> Ladder:
    """`used` are the lift's recent loads, oldest first. What `gym` leaves open, they settle."""
    kind, step = exercise.equipment if exercise else None, STEP[gym.unit]
    sizes = gym.pairs or gym.plates
    if exercise and exercise.is_assisted:
        return Ladder([*(-r for r in reversed(_around(used, gym.machine_step, step))), 0])
    if exercise and exercise.is_bodyweight:
        added = _sums(sizes, 2 if gym.pairs else 0) if sizes else _around(used, None, step)
        return Ladder(sorted({0, *added}))
    if kind is None and used:
        kind = _held_weight(gym, used)
    if kind == "barbell":
        bar = gym.bar or _BAR[gym.unit]
        built = _loaded(bar, sizes or (step / 2,), 1 if gym.pairs else 0)
        # A load under the bar was lifted with another one.
        own = {load for load in used if load < bar and not gym.bar}
        own |= {load for load in used if load % 0.5 == 0 and not (sizes or gym.bar)}
        lighter = _around(used, None, step) if own and used[-1] < bar else []
        return Ladder(sorted({*built, *own, *(load for load in lighter if load < bar)}))
    if kind in ("dumbbell", "kettlebell"):
        if rack := gym.dumbbells if kind == "dumbbell" else gym.kettlebells:
            is_summed = bool(used) and used[-1] not in rack and used[-1] / 2 in rack
            return Ladder(sorted({load * (1 + is_summed) for load in rack}))
        if kind == "dumbbell" and gym.dumbbell_step:
            return Ladder(_sums((gym.dumbbell_step,), 0)[1:])
        recent = used[-12:]
        fitting = (s for s in _DUMBBELL_STEPS[gym.unit] if all(load % s == 0 for load in recent))
        step = 4 if (kind, gym.unit) == ("kettlebell", "kg") else next(fitting, step)
    elif kind in ("ez_bar", "trap_bar", "safety_bar", "smith_machine", "landmine") and sizes:
        return Ladder(_around(used, 2 * min(sizes), step))  # the bar's own weight is not known
    elif kind in ("machine", "cable"):
        return Ladder(_around(used, gym.machine_step, step))
    return Ladder(_around(used, None, step))


def _around(used: Sequence[float], stated: float | None, usual: float) -> list[float]:
    """Steps from the last load. Unless the step is stated, a load of the log stands for its own."""
    used = [load for load in used if load > 0]
    step = stated or _shown_step(used[-24:], usual)
    highest = min(2 * max(used) + 20 * step, 5 * _MOST) if used else _MOST
    first = round(used[-1] % step, 2) if used else 0
    grid = (round(first + n * step, 2) for n in range(int(highest / step)))
    rungs = [load for load in grid if load >= step / 2 or load in used[-1:]]
    if stated:
        return rungs
    own = {load for load in used[-24:] if load == used[-1] or abs(load - used[-1]) >= step * 0.4}
    taken = {round((load - first) / step) for load in own}
    return sorted(own | {load for load in rungs if round((load - first) / step) not in taken})


def _shown_step(used: Sequence[float], usual: float) -> float:
    """Three loads or more that all lie a coarser step apart show a stack, or summed dumbbells."""
    loads = {round(load * 100) for load in used}
    common = gcd(*(load - min(loads) for load in loads)) / 100
    return common if len(loads) > 2 and usual < common <= min(4 * usual, max(used) / 5) else usual


@cache
def _loaded(bar: float, sizes: tuple[float, ...], each: int) -> list[float]:
    return [round(bar + 2 * side, 2) for side in _sums(sizes, each)]


@cache
def _sums(sizes: tuple[float, ...], each: int) -> list[float]:
    """What these plates add up to, from 0, with `each` of every one, or any number."""
    most, reached = _MOST * 50, 1  # as bits, in hundredths
    for size in (round(size * 100) for size in sizes):
        for _ in range(each or most // size):
            reached |= reached << size & (1 << most) - 1
    return [n / 100 for n, bit in enumerate(reversed(bin(reached))) if bit == "1"]
