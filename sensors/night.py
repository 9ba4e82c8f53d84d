"""Start the nightly cycle on time, and once the machine wakes if it slept through that."""

import dagster as dg

from assets.jobs import QUIET_LOG
from assets.morning import MORNING
from assets.night import NIGHTLY
from sensors.daily import FOR_THE_SCHEDULE, daily_schedule
from sensors.pacing import idle, is_job_running, paced
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import Settings
from vita_pipeline.lineage.night import is_night_due, last_due

# Our choices.
_FOR_THE_BRIEF_SECONDS = 90  # on waking both are due, and the brief goes first
_AGAIN_SECONDS = (600, 3600)  # after a run that was cut short


def nightly_schedule(settings: Settings) -> dg.ScheduleDefinition:
    return daily_schedule(
        "nightly_schedule",
        NIGHTLY,
        settings.nightly.at,
        settings,
        is_due=_is_on_time,
        otherwise="No nightly cycle is due.",
    )


def _is_on_time(home: Home) -> bool:
    """A tick that comes late, as on waking, is left to the sensor."""
    return is_night_due(home) and not is_night_due(home, grace=FOR_THE_SCHEDULE)


@dg.sensor(
    job_name=NIGHTLY, minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING
)
def night_missed(
    context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]
) -> dg.SensorResult:
    try:
        if not is_night_due(home, grace=FOR_THE_SCHEDULE):
            return idle("No night was missed.")
    except VitaError:
        return dg.SensorResult(skip_reason="A file has a mistake. `vita sleep` names it.")
    if any(is_job_running(context.instance, name) for name in (NIGHTLY, MORNING)):
        return dg.SensorResult(skip_reason="The nightly or the morning job is running.")
    return paced(
        context,
        dg.RunRequest(run_config=QUIET_LOG),
        str(last_due(home)),
        quiet_seconds=_FOR_THE_BRIEF_SECONDS,
        retry_seconds=_AGAIN_SECONDS,
    )
