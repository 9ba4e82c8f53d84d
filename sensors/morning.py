"""Start the morning job on time, and again for a missed brief, an update or a delivery."""

import dagster as dg

from assets.jobs import QUIET_LOG
from assets.morning import MORNING
from sensors.daily import FOR_THE_SCHEDULE, daily_schedule
from sensors.pacing import idle, is_job_running, paced
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.settings import Settings
from vita_pipeline.lineage import morning
from vita_pipeline.lineage.pending import pending_work
from vita_pipeline.reads.brief_stamp import brief_inputs

# Our choices.
_AGAIN_SECONDS = (*[600] * 6, 3600)  # while sleep is awaited, or after a failure
_QUIET_SECONDS = 45  # so that one sync makes one update


def morning_schedule(settings: Settings) -> dg.ScheduleDefinition:
    return daily_schedule(
        "morning_schedule",
        MORNING,
        settings.coach.brief_at,
        settings,
        is_due=morning.is_brief_due,
        otherwise="No brief is due.",
    )


@dg.sensor(
    job_name=MORNING,
    minimum_interval_seconds=30,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def brief_due(context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]) -> dg.SensorResult:
    """Compares what is with what should be, so it makes up for any missed tick."""
    try:
        if not (due := _due(home)):
            return idle("Nothing is due.")
    except VitaError:
        return dg.SensorResult(skip_reason="A file has a mistake. `vita brief` names it.")
    if is_job_running(context.instance, MORNING):
        return dg.SensorResult(skip_reason="The morning job is running.")
    work, quiet_seconds = due
    run = dg.RunRequest(run_config=QUIET_LOG)
    return paced(context, run, work, quiet_seconds=quiet_seconds, retry_seconds=_AGAIN_SECONDS)


def _due(home: Home) -> tuple[str, float] | None:
    """A name for the work, and the seconds for which it must have stood."""
    from vita_pipeline.coach.briefs.owing import owed_files

    if morning.is_brief_due(home, grace=FOR_THE_SCHEDULE):
        return f"{morning.brief_time(home)} {clock.now() >= morning.end_of_waiting(home)}", 0
    if owed := owed_files(home):
        return " ".join(path.stem for path in owed), 0
    if not morning.has_brief(home) or morning.is_brief_current(home):
        return None
    pending = pending_work(home, wait_for_copies=True)
    is_settled = not (pending.data or pending.training)
    return (brief_inputs(home), _QUIET_SECONDS) if is_settled else None
