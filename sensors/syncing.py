"""Fetch from the connected providers at the interval of the settings."""

from datetime import timedelta

import dagster as dg

from assets.jobs import sync_providers
from sensors.pacing import HAS_A_MISTAKE, is_job_running
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.settings import load_settings
from vita_pipeline.provider.status import has_provider_to_sync
from vita_pipeline.views.jobs import SYNC, last_run

_SLACK = timedelta(minutes=7)  # a run ends some time after its tick


@dg.schedule(
    job=sync_providers,
    cron_schedule="*/15 * * * *",
    default_status=dg.DefaultScheduleStatus.RUNNING,
)
def sync_schedule(
    context: dg.ScheduleEvaluationContext, home: dg.ResourceParam[Home]
) -> dg.RunRequest | dg.SkipReason:
    """Looks every quarter of an hour whether `sync.every_minutes` have passed."""
    try:
        if not has_provider_to_sync(home):
            return dg.SkipReason("No provider that syncs is connected.")
        every = timedelta(minutes=load_settings(home).sync.every_minutes)
    except VitaError:
        return dg.SkipReason(HAS_A_MISTAKE)
    if is_job_running(context.instance, sync_providers.name):
        return dg.SkipReason("A sync is running.")
    last = last_run(home, SYNC)
    if last and timedelta() <= clock.now() - last < every - _SLACK:
        return dg.SkipReason("The last sync is recent.")
    return dg.RunRequest()
