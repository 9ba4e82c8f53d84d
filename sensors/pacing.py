"""What keeps a sensor from starting a run too soon, or the same run for ever."""

import json
from collections.abc import Collection, Sequence
from time import time as _clock

import dagster as dg

from assets.jobs import run_arguments

UNFINISHED = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]


# In the error's place, which can quote a file of the person's, for Dagster keeps each reason.
HAS_A_MISTAKE = "A file has a mistake. `vita update-trends` names it."

# A run that left the very same work undone is tried again after these pauses, the last repeated.
_RETRY_SECONDS = (10, 60, 600, 3600)
_LONGEST_DEBOUNCE_SECONDS = 120


def is_running(context: dg.SensorEvaluationContext, *sensors: str) -> bool:
    filters = (
        dg.RunsFilter(statuses=UNFINISHED, tags={"dagster/sensor_name": name}) for name in sensors
    )
    return any(context.instance.get_runs_count(each) for each in filters)


def is_job_running(instance: dg.DagsterInstance, name: str) -> bool:
    return bool(instance.get_runs_count(dg.RunsFilter(job_name=name, statuses=UNFINISHED)))


def idle(reason: str, state: str | None = None) -> dg.SensorResult:
    """`state` is the home's, from before the look that found nothing to do or to wait for."""
    return dg.SensorResult(skip_reason=reason, cursor=json.dumps({"idle": state}))


def was_idle(context: dg.SensorEvaluationContext, state: str) -> bool:
    """If so, another look would find the same."""
    return bool(json.loads(context.cursor or "{}").get("idle") == state)


def request(
    context: dg.SensorEvaluationContext,
    assets: Collection[str],
    work: str,
    *,
    quiet_seconds: float = 0,
) -> dg.SensorResult:
    # The code location knows a new view only once it is loaded again.
    repository = context.repository_def
    known = {key.to_user_string() for key in repository.assets_defs_by_key} if repository else ()
    if not (selected := [name for name in assets if name in known]):
        return dg.SensorResult(skip_reason="The view registry has changed. Reload the definitions.")
    run = dg.RunRequest(**run_arguments(selected, wait_for_copies=True))
    return paced(context, run, work, quiet_seconds=quiet_seconds)


def paced(
    context: dg.SensorEvaluationContext,
    run: dg.RunRequest,
    work: str,
    *,
    quiet_seconds: float,
    retry_seconds: Sequence[float] = _RETRY_SECONDS,
) -> dg.SensorResult:
    """`work` is a digest of what is to do, which must have stood for `quiet_seconds`."""
    last, now = json.loads(context.cursor or "{}"), _clock()
    if last.get("work") != work:
        waiting_since = now if last.get("attempts", 1) else last["since"]
        last = {"work": work, "attempts": 0, "at": now, "since": waiting_since}
    attempts, waited = last["attempts"], abs(now - last["at"])
    if attempts and waited < retry_seconds[min(attempts, len(retry_seconds)) - 1]:
        return dg.SensorResult(skip_reason="The last run left this undone; it will be tried again.")
    if waited < quiet_seconds and abs(now - last["since"]) < _LONGEST_DEBOUNCE_SECONDS:
        return dg.SensorResult(skip_reason="More may change.", cursor=json.dumps(last))
    cursor = json.dumps({**last, "attempts": attempts + 1, "at": now})
    return dg.SensorResult(run_requests=[run], cursor=cursor)
