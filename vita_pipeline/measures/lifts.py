"""Each lift's history, its estimated one-rep maximum, and personal records."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

from vita_pipeline.home import Home, VitaError
from vita_pipeline.measures.slips import is_impossible, is_load_leap, is_reps_leap
from vita_pipeline.store import query
from vita_pipeline.store.generations import connect
from vita_pipeline.trends.markdown import listed
from vita_pipeline.units import KG_PER_LB

MAX_REPS = 10  # brzycki1993: the estimate holds up to about here
# Our choices. Less than this is what rounding leaves when a log changes its unit.
_SAME_KG, _SAME_SHARE = 0.1, 0.003
_CONVERSION_KG, _CONVERSION_SHARE = 0.5, 0.025  # 135 lb is logged as 61 kg, a 45 lb bar as 20
_OTHER_UNIT = (2.1, 2.35)  # a leap by this factor is pounds that were logged as kilograms
WARM_UP_SHARE = 0.8  # of a load that follows it: a lighter set leads up to that one
_SLIP_DAYS = 5  # others, before a set far beyond them all is taken for a slip of the finger
_REP_RECORD_SHARE = 0.5  # of the heaviest: a lighter set is likely a warm-up that was not marked

# Of a `bodyweight` lift the log holds the added load, and of an `assisted` one the help.
Style = Literal["weighted", "bodyweight", "assisted"]
RecordKind = Literal["load", "one_rep_max", "reps"]


class Effort(NamedTuple):
    """The most reps at one load on one day."""

    date: date
    kg: float  # 0 for the body alone; help is negative, so that more is always harder
    reps: int
    workout_id: str
    leads_up: bool = False  # to a much heavier set, as a warm-up does that is not marked


class Record(NamedTuple):
    kind: RecordKind
    effort: Effort
    beaten: Effort


@dataclass(frozen=True)
class Lift:
    exercise: str
    exercise_id: str | None
    style: Style
    efforts: list[Effort]  # oldest first, and within a day the heaviest first
    doubted: list[Effort]  # in no figure

    @cached_property
    def days(self) -> list[list[Effort]]:
        return [list(own) for _, own in groupby(self.efforts, key=lambda each: each.date)]

    def estimate(self, effort: Effort) -> float | None:
        """None where the body is part of the load: how much of it is not known.

        A longer set counts as `MAX_REPS`, which gives a floor. Left out, it would let a lighter
        or shorter set pass for the best.
        """
        is_known = self.style == "weighted"
        return one_rep_max(effort.kg, min(effort.reps, MAX_REPS)) if is_known else None

    def strongest(self, efforts: Sequence[Effort]) -> Effort | None:
        """By estimated 1RM; of equals, the one with most reps, and then the first."""
        if self.style != "weighted" or not efforts:
            return None
        return max(efforts, key=lambda each: (round(self.estimate(each) or 0, 2), each.reps))

    def best(self, efforts: Sequence[Effort]) -> Effort:
        return self.strongest(efforts) or heaviest(efforts)


def one_rep_max(kg: float, reps: int) -> float | None:
    """brzycki1993"""
    return kg * 36 / (37 - reps) if kg > 0 and 1 <= reps <= MAX_REPS else None


def is_heavier(kg: float, other: float) -> bool:
    return kg - other > max(_SAME_KG, _SAME_SHARE * abs(other))


def is_same_load(one: float, other: float) -> bool:
    """Also where they are one load, written in two units and rounded."""
    if not is_heavier(max(one, other), min(one, other)):
        return True
    is_one_unit = any(
        all(abs(kg / step - round(kg / step)) < 0.03 for kg in (one, other))
        for step in (0.25, KG_PER_LB / 2)
    )
    slack = min(_CONVERSION_KG, _CONVERSION_SHARE * abs(one))
    return not is_one_unit and abs(one - other) <= slack


def heaviest(efforts: Sequence[Effort]) -> Effort:
    """Of equal loads, the one with most reps, and then the first."""
    top = max(each.kg for each in efforts)
    return max((each for each in efforts if not is_heavier(top, each.kg)), key=lambda e: e.reps)


def rep_maxima(lift: Lift) -> list[Effort]:
    """The sets that no other matches in both load and reps, the heaviest first."""
    found, rest = [], lift.efforts
    while rest:
        found.append(heaviest(rest))
        rest = [each for each in rest if each.reps > found[-1].reps]
    return found


def load_lifts(
    home: Home, today: date, *, exercise: str | None = None, done_since: date | None = None
) -> list[Lift]:
    """With their whole history, by name. `exercise` is a name as the record has it, or an id."""
    with connect(home) as connection:
        rows = connection.execute(
            """
            WITH done AS (
                SELECT *, coalesce(exercise_id, lower(exercise)) AS lift,
                       coalesce(weight_kg < $4 * max(weight_kg) OVER (
                           PARTITION BY workout_id, exercise ORDER BY position DESC), false)
                           AS leads_up
                FROM sets WHERE date <= $1 AND kind <> 'warmup' AND reps > 0),
            chosen AS (
                SELECT lift, arg_max(exercise, (date, exercise)) AS name,
                       any_value(exercise_id) AS exercise_id
                FROM done GROUP BY lift
                HAVING max(date) >= coalesce($2, max(date))
                   AND ($3 IS NULL OR lower($3) IN (lift, lower(name))))
            SELECT name, c.exercise_id, is_bodyweight, is_assisted, e.equipment,
                   date, weight_kg, max(reps), arg_max(workout_id, (reps, workout_id)),
                   arg_max(leads_up, (reps, NOT leads_up))
            FROM done JOIN chosen AS c USING (lift)
            LEFT JOIN exercises AS e ON e.exercise_id = c.exercise_id
            -- A watch's bare category, such as a curl of any kind, is no one lift.
            WHERE is_cardio IS NOT true AND is_generic IS NOT true
              AND lift <> 'unknown'
            GROUP BY ALL ORDER BY name, c.exercise_id, date, weight_kg
            """,
            [today, done_since, exercise, WARM_UP_SHARE],
        ).fetchall()
    lifts = []
    for head, grouped in groupby(rows, key=lambda row: row[:5]):
        name, key, is_bodyweight, is_assisted, equipment = head
        own = [row[5:] for row in grouped]
        is_unloaded = key is None and not any(kg and kg > 0 for _, kg, *_ in own)
        style: Style = "bodyweight" if is_bodyweight or is_unloaded else "weighted"
        if lift := _lift(name, key, "assisted" if is_assisted else style, equipment, own):
            lifts.append(lift)
    return lifts


def _lift(
    name: str,
    key: str | None,
    style: Style,
    equipment: str | None,
    rows: Sequence[tuple[date, float | None, int, str, bool]],
) -> Lift | None:
    """A set without a load is one at bodyweight only if the lift is; else its load is unknown."""
    efforts = [
        Effort(day, -abs(kg or 0) if style == "assisted" else kg or 0, reps, workout, leads_up)
        for day, kg, reps, workout, leads_up in rows
        if style == "bodyweight" or (kg and (kg > 0 or style == "assisted"))
    ]
    if not efforts:
        return None
    efforts.sort(key=lambda each: (each.date, -each.kg, -each.reps))
    slips = _slips(efforts, equipment)
    trusted = [each for each in efforts if each not in slips]
    return Lift(name, key, style, trusted, sorted(slips)) if trusted else None


def _slips(efforts: Sequence[Effort], equipment: str | None) -> set[Effort]:
    found = {each for each in efforts if is_impossible(each.kg, equipment)}
    efforts = [each for each in efforts if each not in found]
    tops = sorted({each.date: each.kg for each in reversed(efforts)}.values())
    if len(tops) <= _SLIP_DAYS:
        return found
    longest = max(efforts, key=lambda each: each.reps)
    others = [each for each in efforts if each.date != longest.date]
    is_known_load = any(each.kg <= longest.kg and not each.leads_up for each in others)
    if is_known_load and is_reps_leap(longest.reps, max(each.reps for each in others)):
        found.add(longest)
    return found | {each for each in efforts if is_load_leap(each.kg, tops[-2])}


def without_records(home: Home, today: date, lifts: Sequence[Lift]) -> list[str]:
    """The names of the other exercises that have sets, such as planks."""
    rows = query(
        home,
        """SELECT DISTINCT s.exercise FROM sets AS s LEFT JOIN exercises USING (exercise_id)
           WHERE date <= ? AND kind <> 'warmup' AND is_cardio IS NOT true ORDER BY ALL""",
        [today],
    )
    known = {lift.exercise.lower() for lift in lifts}
    return [row["exercise"] for row in rows if row["exercise"].lower() not in known]


def find_lift(lifts: Sequence[Lift], words: str) -> Lift:
    """By its name or id, in any case and order, without its equipment, or by a part of it."""

    def split(name: str) -> list[str]:
        return "".join(c if c.isalnum() else " " for c in name.casefold()).split()

    wanted = set(split(words))
    exact = [
        lift
        for lift in lifts
        if words == lift.exercise_id or (wanted and wanted == set(split(lift.exercise)))
    ]
    bare = [lift for lift in lifts if split(words) == split(lift.exercise.partition(" (")[0])]
    near = [
        lift
        for lift in lifts
        if wanted and all(word in "".join(split(lift.exercise)) for word in wanted)
    ]
    found = [lift for lift in lifts if lift.exercise == words] or exact or bare or near
    if len(found) == 1:
        return found[0]
    if not found:
        raise VitaError(f"No lift on record is called {words!r}. `vita lifts` lists them.")
    found.sort(key=lambda lift: -len(lift.days))
    names = listed([lift.exercise for lift in found], most=8, word="or")
    raise VitaError(f"{words!r} may be {names}. Give more of the name.")


def best_one_rep_max(lift: Lift, first: date, last: date) -> tuple[Effort, float] | None:
    """The set with the highest estimate in the span, and that estimate in kg."""
    best = lift.strongest([each for each in lift.efforts if first <= each.date <= last])
    return (best, lift.estimate(best) or 0) if best else None


def find_records(lift: Lift, since: date = date.min, until: date = date.max) -> list[Record]:
    """Oldest first, at most one of each kind a day. A first attempt beats nothing."""
    first_at: dict[tuple[float, int], Effort] = {}
    for effort in (each for each in lift.efforts if each.date < since):
        first_at.setdefault((effort.kg, effort.reps), effort)
    records: list[Record] = []
    for day in (day for day in lift.days if since <= day[0].date <= until):
        if first_at:
            records += _records_of(lift, day, list(first_at.values()))
        for effort in day:
            first_at.setdefault((effort.kg, effort.reps), effort)
    return records


def _records_of(lift: Lift, day: Sequence[Effort], before: Sequence[Effort]) -> list[Record]:
    records = []
    top, old_top = heaviest(day), heaviest(before)
    if lift.style == "weighted" and _OTHER_UNIT[0] <= top.kg / old_top.kg <= _OTHER_UNIT[1]:
        return []
    if top.kg > old_top.kg and not is_same_load(top.kg, old_top.kg):
        records.append(Record("load", top, old_top))
    best, old_best = lift.strongest(day), lift.strongest(before)
    if best and old_best and max(best.reps, old_best.reps) <= MAX_REPS:
        new_kg, old_kg = (lift.estimate(each) or 0 for each in (best, old_best))
        is_repeat = best.reps == old_best.reps and is_same_load(best.kg, old_best.kg)
        if is_heavier(new_kg, old_kg) and not is_repeat:
            records.append(Record("one_rep_max", best, old_best))
    lightest = _REP_RECORD_SHARE * old_top.kg if lift.style == "weighted" else float("-inf")
    for effort in (each for each in day if each.kg >= lightest):
        if effort.leads_up and lift.style == "weighted":
            continue
        near = (each for each in before if abs(each.kg - effort.kg) < 2 * _CONVERSION_KG)
        same = [each for each in near if is_same_load(effort.kg, each.kg)]
        rivals = same + [each for each in before if each.kg > effort.kg]
        rivals += [each for each in day if is_heavier(each.kg, effort.kg)]
        if same and effort.reps > max(each.reps for each in rivals):
            return [*records, Record("reps", effort, max(same, key=lambda each: each.reps))]
    return records
