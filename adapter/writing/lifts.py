"""What writers have in common in handling lifts."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from adapter.protocol import Lift, ProviderError, Put, Step
from adapter.providers.web import not_json

KG_PER_LB = 0.45359237
MOST_STEPS = 5000  # once repeats are written out; Garmin allows 50 steps, 99 times


def in_unit(weight_kg: float, unit: str) -> float:
    """To the two decimals that providers keep."""
    return round(weight_kg / (KG_PER_LB if unit == "lb" else 1), 2)


def only_lifts(put: Put, title: str) -> list[Lift]:
    """Raises for any step that a routine has no room for."""
    lifts = put.workout.lifts
    if len(lifts) < len(put.workout.steps):
        raise ProviderError(
            "invalid", f"{put.workout.name} has a step that is no lift, which {title} cannot keep."
        )
    for lift in lifts:
        if any(one.reps and one.seconds for one in lift.sets):
            raise ProviderError(
                "invalid", f"{lift.exercise} has both reps and a time, and {title} keeps only one."
            )
    return lifts


def unknown_lifts(names: list[str], title: str, way_out: str) -> ProviderError:
    return ProviderError(
        "invalid",
        f"{title} has no exercise that is {' or '.join(dict.fromkeys(names))}, with room for the "
        f"planned sets. {way_out}, or give its name there as an alias in exercises.toml.",
    )


def joined(read: Iterable[Step]) -> list[Step]:
    """Sets of one exercise in a row, with the same rest, are one lift."""
    steps: list[Step] = []
    for step in read:
        last = steps[-1] if steps else None
        if isinstance(step, Lift) and isinstance(last, Lift) and _alike(step) == _alike(last):
            steps[-1] = last.model_copy(update={"sets": last.sets + step.sets})
        else:
            steps.append(step)
    return steps


def _alike(lift: Lift) -> tuple[object, ...]:
    return lift.exercise, lift.garmin, lift.rest_s


@contextmanager
def reading(title: str) -> Iterator[None]:
    """An answer of another shape must not pass for an empty one."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise not_json(title) from None
