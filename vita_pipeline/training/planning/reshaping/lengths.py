"""How long a workout takes, and how it is cut to fit. The numbers are our choices."""

from adapter.protocol import Effort, Lift, Repeat, Workout

_SET_S, _WARM_UP_REST_S, _USUAL_REST_S, _CHANGE_S = 40, 45, 90, 60
_SHORT_RESTS_S = (120, 90)
_LEAST_WARM_S, _LEAST_COOL_S = 480, 180


def seconds_of(workout: Workout) -> int:
    """An estimate, for lifting."""
    return sum(map(_lift_seconds, workout.lifts)) + sum(e.seconds or 0 for e in workout.efforts)


def _lift_seconds(lift: Lift) -> int:
    rest = lift.rest_s or _USUAL_REST_S
    rests = [rest if each.kind == "work" else _WARM_UP_REST_S for each in lift.sets[:-1]]
    return sum(each.seconds or _SET_S for each in lift.sets) + sum(rests) + _CHANGE_S


def cut_lifts(workout: Workout, seconds: int) -> Workout:
    """Whole lifts go, from the end, so that those that stay still count for progression."""
    lifts = [_resting(each, _SHORT_RESTS_S[0]) for each in workout.lifts]
    while len(lifts) > 1 and sum(map(_lift_seconds, lifts)) > seconds:
        lifts.pop()
    if _lift_seconds(lifts[0]) > seconds:
        lifts = [_resting(lifts[0], _SHORT_RESTS_S[1])]
    while _lift_seconds(lifts[0]) > seconds and sum(e.kind == "work" for e in lifts[0].sets) > 1:
        lifts = [lifts[0].model_copy(update={"sets": lifts[0].sets[:-1]})]
    return workout.model_copy(update={"steps": tuple(lifts)})


def _resting(lift: Lift, most_s: int) -> Lift:
    return lift.model_copy(update={"rest_s": lift.rest_s and min(lift.rest_s, most_s)})


def cut_efforts(workout: Workout, seconds: int) -> Workout | None:
    """None if hard work and its warm-up no longer fit."""
    work = [e for e in workout.steps if not isinstance(e, Effort) or e.role == "work"]
    if len(work) != 1 or isinstance(work[0], Lift):
        return None
    if len(workout.steps) == 1 and isinstance(work[0], Effort):
        only = Effort(seconds=seconds, target=work[0].target)
        return workout.model_copy(update={"steps": (only,)})
    room = seconds - _LEAST_WARM_S - _LEAST_COOL_S
    kept: Effort | Repeat
    if isinstance(work[0], Repeat):
        once = sum(each.seconds or 0 for each in work[0].steps)
        if not once or (times := min(room // once, work[0].times)) < 2:
            return None
        kept, used = work[0].model_copy(update={"times": times}), times * once
    elif (used := min(room, work[0].seconds or 0)) >= _LEAST_WARM_S:
        kept = work[0].model_copy(update={"seconds": used})
    else:
        return None
    warm = max((seconds - used) * 2 // 3 // 60 * 60, _LEAST_WARM_S)
    cool = Effort(role="cooldown", seconds=seconds - used - warm)
    return workout.model_copy(update={"steps": (Effort(role="warmup", seconds=warm), kept, cool)})
