"""What there is to say of a session's lifts."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from adapter.protocol import LiftSet
from vita_pipeline.home.settings import Person
from vita_pipeline.measures import lift_wording
from vita_pipeline.measures.lifts import Effort, Lift, find_records, is_same_load
from vita_pipeline.measures.wording import counted, lifted
from vita_pipeline.training.model import DoneSet, LiftResult, Match, SetResult
from vita_pipeline.training.sessions.card import Findings, Link, Observation, SetLine
from vita_pipeline.training.sessions.sets import has_reps
from vita_pipeline.trends.markdown import listed
from vita_pipeline.wearables.exercises import Exercises

# Our choices.
_AT_THE_LIMIT_RPE = 9.5
_WEAKER_SHARE = 0.9  # of the last time's estimate
_FAR_OVER = 1.15  # times the heaviest load of the plan
_LAST_TIMES, _LAST_TIME_DAYS = 3, 42


def work_of(lift: LiftResult) -> list[SetResult]:
    return [each for each in lift.sets if each.planned and each.planned.kind == "work"]


def done_work(lift: LiftResult) -> list[DoneSet]:
    return [each.done for each in lift.sets if each.done and each.done.kind != "warmup"]


def show_set(one: LiftSet | DoneSet, person: Person) -> str:
    return f"{_amount(one)}{_load(one, person)}"


def show_sets(sets: Iterable[LiftSet | DoneSet], person: Person) -> str:
    """Like `3 x 5 at 100 kg` or `5, 5, 4 at 100 kg`."""
    parts = []
    for load, same in groupby(sets, key=lambda each: _load(each, person)):
        amounts = [_amount(each) for each in same]
        is_even = len(set(amounts)) == 1
        parts.append((f"{len(amounts)} x {amounts[0]}" if is_even else ", ".join(amounts)) + load)
    return "; ".join(parts)


def _amount(one: LiftSet | DoneSet) -> str:
    if one.reps or (one.reps == 0 and not one.seconds):
        return str(one.reps)
    return f"{one.seconds:.0f} s" if one.seconds else "?"


def _load(one: LiftSet | DoneSet, person: Person) -> str:
    return f" at {lifted(abs(one.weight_kg), person)}" if one.weight_kg else ""


def set_lines(match: Match, person: Person) -> list[SetLine]:
    return [_line(lift, each, person) for lift in match.lifts for each in lift.sets]


def _line(lift: LiftResult, one: SetResult, person: Person) -> SetLine:
    planned, done = one.planned, one.done
    cells = (
        lift.exercise,
        done.position if done else None,
        show_set(planned, person) if planned else None,
        show_set(done, person) if done else None,
    )
    if any(each and each.kind == "warmup" for each in (planned, done)):
        return SetLine(*cells, "warm-up")
    if not planned:
        return SetLine(*cells, "extra" if lift.planned else "unplanned")
    if not done:
        return SetLine(*cells, "left out")
    if lift.outcome == "substituted":
        return SetLine(*cells, "substituted")
    return SetLine(*cells, "met" if one.is_met else "unknown" if one.is_unknown else "missed")


def links_to(match: Match, sets: Iterable[DoneSet | None], *, with_plan: bool) -> list[Link]:
    done = [each for each in sets if each]
    positions = {
        key: sorted(e.position for e in done if e.activity_id == key) for key in match.activities
    }
    links = [Link("activity", key, own) for key, own in positions.items() if own or not done]
    return (
        [*links, Link("decision", match.planned.decision)] if match.planned and with_plan else links
    )


def judge_lifts(
    found: Findings, match: Match, history: Sequence[Lift], person: Person, catalogue: Exercises
) -> None:
    def is_all_load(lift: LiftResult) -> bool:
        known = catalogue.identify(lift.exercise)
        return not (known and (known.is_assisted or known.is_bodyweight))

    loaded = [each for each in match.lifts if each.outcome == "done" and is_all_load(each)]
    by_key = {each.exercise_id or each.exercise.casefold(): each for each in history}
    for lift in match.lifts:
        if lift.planned:
            _against_plan(found, match, lift, person)
        if lift in loaded:
            _beyond_plan(found, match, lift, person)
        if past := by_key.get(lift.exercise_id or lift.exercise.casefold()):
            _against_history(found, match, lift, past, person)
        if hard := [each for each in done_work(lift) if (each.rpe or 0) >= _AT_THE_LIMIT_RPE]:
            text = f"{lift.exercise}: you rated {counted(len(hard), 'set')} at or near your limit."
            found.worth_watching.append(Observation(text, links_to(match, hard, with_plan=False)))
    _advise(found, match, loaded)


def _against_plan(found: Findings, match: Match, lift: LiftResult, person: Person) -> None:
    work, name = work_of(lift), lift.exercise
    asked = show_sets((each.planned for each in work if each.planned), person)
    done = show_sets((each.done for each in work if each.done), person)
    links = links_to(match, (each.done for each in work), with_plan=True)
    if lift.outcome == "skipped":
        found.worth_watching.append(Observation(f"{name} was left out.", links))
    elif lift.outcome == "substituted" and lift.planned:
        text = f"{name} ({done or 'warm-ups'}) was done in place of {lift.planned.exercise}."
        found.worth_watching.append(Observation(text, links))
    elif lift.is_missed:
        text = f"{name}: {done or 'only warm-ups'}, where the plan had {asked}."
        found.worth_watching.append(Observation(text, links))
    elif unknown := [each for each in work if each.is_unknown]:
        has_counts = all(e.planned and e.done and has_reps(e.planned, e.done) for e in unknown)
        text = (
            f"{name}: the recording has no {'load' if has_counts else 'count'} for "
            f"{counted(len(unknown), 'set')} of {len(work)}. That is neither met nor missed."
        )
        found.worth_watching.append(Observation(text, links))
    elif work:
        is_open = lift.planned and lift.planned.is_load_open
        is_same = done == asked or (is_open and done.partition(" at ")[0] == asked)
        text = f"{name}: {done}, " + ("as planned." if is_same else f"for a plan of {asked}.")
        found.went_well.append(Observation(text, links))


def _beyond_plan(found: Findings, match: Match, lift: LiftResult, person: Person) -> None:
    """The plan may be light for a reason, such as a hold or a deload."""
    most = max((each.planned.weight_kg or 0 for each in work_of(lift) if each.planned), default=0)
    if over := [each for each in done_work(lift) if (each.weight_kg or 0) > _FAR_OVER * most > 0]:
        text = (
            f"{lift.exercise}: {show_sets(over, person)} is well over the plan's "
            f"{lifted(most, person)}."
        )
        found.worth_watching.append(Observation(text, links_to(match, over, with_plan=True)))


def _against_history(
    found: Findings, match: Match, lift: LiftResult, past: Lift, person: Person
) -> None:
    own = match.activities

    def links(effort: Effort, earlier: Effort | None = None) -> list[Link]:
        sets = [
            each
            for each in done_work(lift)
            if each.reps == effort.reps and abs(abs(each.weight_kg or 0) - abs(effort.kg)) < 0.01
        ]
        beaten = [Link("activity", earlier.workout_id)] if earlier else []
        return links_to(match, sets, with_plan=False) + beaten if sets else []

    records = [
        each
        for each in find_records(past, match.date, match.date)
        if each.effort.workout_id in own and links(each.effort)  # and is no warm-up by the plan
    ]
    if records:
        text = lift_wording.describe_day_of_records(past, records, person, is_dated=False)
        behind = [link for each in records for link in links(each.effort, each.beaten)]
        found.records.append(Observation(text, [*{str(each): each for each in behind}.values()]))
    for slip, text in zip(past.doubted, lift_wording.describe_doubts(past, person), strict=True):
        if slip.workout_id in own and links(slip):
            found.worth_watching.append(Observation(text, links(slip)))

    today = [each for each in past.efforts if each.workout_id in own]
    earlier = [day for day in past.days if 0 < (match.date - day[0].date).days <= _LAST_TIME_DAYS]
    if records or lift.outcome == "done" or not today or not earlier:
        return
    now, last = past.best(today), past.best(earlier[-1])
    estimate, before = past.estimate(now), past.estimate(last)
    is_weaker = estimate and before and estimate < _WEAKER_SHARE * before and now.reps <= last.reps
    # A light day in between is no measure of a gain.
    then = last if is_weaker else past.best([e for day in earlier[::-1][:_LAST_TIMES] for e in day])
    shown, was = (lift_wording.show_set(past, each, person) for each in (now, then))
    opening, behind = f"{lift.exercise}: best set {shown}", links(now, then)
    is_same = is_same_load(now.kg, then.kg)
    if not behind or (lift.concerns and not is_weaker):
        return
    if is_same and now.reps == then.reps:
        found.went_well.append(Observation(f"{opening}, as on {then.date}.", behind))
    elif (now.reps > then.reps) if is_same else (now.kg > then.kg and now.reps >= then.reps):
        found.went_well.append(Observation(f"{opening}, up from {was} on {then.date}.", behind))
    elif is_weaker:
        text = f"{opening}, down from {was} on {then.date}."
        found.worth_watching.append(Observation(text, behind))


def _advise(found: Findings, match: Match, loaded: Sequence[LiftResult]) -> None:
    """`loaded` are the lifts whose logged load is all of it, so that more is harder."""

    def advise(lifts: Sequence[LiftResult], advice: str) -> None:
        if lifts:
            sets = [each.done for lift in lifts for each in work_of(lift)]
            text = advice.format(listed([*dict.fromkeys(each.exercise for each in lifts)]))
            found.even_better_if.append(Observation(text, links_to(match, sets, with_plan=True)))

    def has_faded(lift: LiftResult) -> bool:
        work = work_of(lift)
        return work[0].is_met and any(
            e.planned and e.done and has_reps(e.planned, e.done) is False for e in work
        )

    def is_heavier(lift: LiftResult) -> bool:
        short = ((e.planned, e.done) for e in work_of(lift) if not e.is_met)
        loads = [(p.weight_kg, d.weight_kg) for p, d in short if p and d]
        return bool(loads) and all(p and d and d > p and not is_same_load(p, d) for p, d in loads)

    missed = [each for each in match.lifts if each.is_missed]
    heavier = [each for each in missed if each in loaded and is_heavier(each)]
    advise(heavier, "Keep to the planned load of {}, so that every set makes its reps.")
    missed = [each for each in missed if each not in heavier]
    advise(
        [*filter(has_faded, missed)], "Rest longer before the last sets of {}: the reps fell off."
    )
    unexplained = [each for each in missed if not has_faded(each)]
    unexplained += [each for each in match.lifts if each.outcome in ("skipped", "substituted")]
    advise(
        [each for each in unexplained if not each.concerns],
        "If the plan for {} does not suit you, change it in your programme.",
    )
    advise(
        [e for e in match.lifts if e.outcome == "done" and any(s.is_unknown for s in e.sets)],
        "Enter the reps and load of {} on the watch or in the app, so that the sets can count.",
    )
    if match.unrecorded:
        names, links = (
            listed([e.exercise for e in match.unrecorded]),
            links_to(match, (), with_plan=True),
        )
        text = f"The recording does not tell whether you did {names}."
        found.worth_watching.append(Observation(text, links))
        advice = "Start the planned workout on the watch, or log the sets in an app."
        found.even_better_if.append(Observation(advice, links))
