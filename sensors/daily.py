"""A schedule for a job that runs once a day, at a time from the settings."""

from collections.abc import Callable
from datetime import time, timedelta

import dagster as dg

from assets.jobs import QUIET_LOG
from sensors.pacing import is_job_running
from vita_pipeline.home import Home
from vita_pipeline.home.settings import Settings

FOR_THE_SCHEDULE = timedelta(minutes=2)  # Our choice: after this, the job's sensor steps in.


def daily_schedule(
    name: str,
    job_name: str,
    at: time,
    settings: Settings,
    *,
    is_due: Callable[[Home], bool],
    otherwise: str,
) -> dg.ScheduleDefinition:
    """It keeps the time and zone that it was loaded with. On a trip the sensor starts the job."""

    @dg.schedule(
        name=name,
        job_name=job_name,
        cron_schedule=f"{at.minute} {at.hour} * * *",
        execution_timezone=settings.zone().key,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def schedule(
        context: dg.ScheduleEvaluationContext, home: dg.ResourceParam[Home]
    ) -> dg.RunRequest | dg.SkipReason:
        if not is_due(home) or is_job_running(context.instance, job_name):
            return dg.SkipReason(otherwise)
        return dg.RunRequest(run_config=QUIET_LOG)

    return schedule
