"""Judge sets, reps and load together, as they were done or as they are planned."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby

from vita_pipeline.claims.judging.fitting import fits_number
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, Truth, best, unsettled
from vita_pipeline.claims.judging.values import Case
from vita_pipeline.claims.language.quantities import Quantity
from vita_pipeline.claims.language.vocabulary import units
from vita_pipeline.claims.record.series import as_a_weight
from vita_pipeline.claims.record.workouts import WorkSet, work_sets
from vita_pipeline.home.settings import Person
from vita_pipeline.measures.wording import lifted


def is_load(amount: Quantity, kg: float, person: Person) -> Truth:
    """A load is exact in the person's unit: 102 kg is not 102.5."""
    if amount.unit is None:
        scales = as_a_weight(person)
        return max(fits_number(amount, kg / each.factor).capped(each.is_sure) for each in scales)
    if amount.dimension != "mass":
        return OPEN
    return fits_number(amount, kg / units()[amount.unit].size)


def are_said(amounts: Sequence[Quantity], sets: Sequence[WorkSet], person: Person) -> Truth:
    by_unit = {each.unit if each.unit in ("sets", "reps") else "load": each for each in amounts}
    if len(by_unit) < len(amounts):
        return OPEN
    count, reps, load = (by_unit.get(name) for name in ("sets", "reps", "load"))
    loaded = [(is_load(load, each.kg, person) if load else TRUE, each.reps) for each in sets]
    surest = max((truth for truth, _ in loaded), default=FALSE)
    done = [number for truth, number in loaded if truth == surest]
    if reps and reps.each:
        return min(
            surest, Truth.of(tuple(done) == reps.each and (not count or count.value == len(done)))
        )
    alike = [each for each in done if not reps or fits_number(reps, each) is TRUE]
    if count is None:
        return min(surest, Truth.of(bool(alike) or (reps is not None and reps.value == sum(done))))
    is_floor = bool(reps and alike and len(done) == count.value and min(done) >= reps.value)
    return min(surest, max(fits_number(count, len(alike)), Truth.of(False, is_floor)))


def describe_sets(sets: Sequence[WorkSet], person: Person) -> str:
    parts = []
    for kg, own in groupby(sets, key=lambda each: each.kg):
        reps = [each.reps for each in own]
        scheme = (
            f"{len(reps)} x {reps[0]}" if len(set(reps)) == 1 else f"{'/'.join(map(str, reps))}"
        )
        parts.append(
            f"{scheme} at {lifted(kg, person)}" if kg else scheme + " reps" * ("/" in scheme)
        )
    return " and ".join(parts)


def judge_sets(case: Case, day: date | None = None) -> Finding:
    """Of `day`, or else of the time that the clause gives."""
    main, exercise, person = case.clause.main, case.series.key.partition(":")[2], case.record.person
    logged = work_sets(case.record, exercise)
    values = [] if day else case.values(main)
    days = {day: True} if day else {e.span.last: e.is_sure for e in reversed(values) if e.point}

    def judge(on: date, is_sure: bool) -> Finding:
        sets = logged.get(on, [])
        number = case.clause.set_number
        own = sets if number is None else sets[number:][:1]
        truth = are_said(main.amounts, own, person)
        if any(each.text == "every set" for each in case.clause.tokens):
            each_set = [each for each in main.amounts if each.unit != "sets"]
            truth = min([truth, *(are_said(each_set, [each], person) for each in own)])
        truth = truth.unless(case.clause.is_negated).capped(is_sure)
        shown = describe_sets(sets, person)
        row = {"date": str(on), "sets": shown}
        return Finding(
            truth, (f"{exercise} was {shown} on {on}",), day=on, subject=exercise, rows=[row]
        )

    found = best(judge(on, days[on]) for on in sorted(days, reverse=True))
    return found or unsettled(f"The record has no {exercise} for that time.")
