"""Review a new activity, and plan on a new day, also after the machine has slept."""

import dagster as dg

from assets.jobs import update_trends
from sensors.pacing import HAS_A_MISTAKE, idle, is_running, request, was_idle
from sensors.sources import new_exports, new_sources
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.lineage.pending import pending_work
from vita_pipeline.lineage.stillness import home_state
from vita_pipeline.lineage.training import pending_training

TRAINING_DUE = "training_due"
_QUIET_SECONDS = 4


@dg.sensor(
    name=TRAINING_DUE,
    job=update_trends,
    minimum_interval_seconds=10,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def training_due(
    context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]
) -> dg.SensorResult:
    """Compares what is with what was built, so that no tick can be missed."""
    try:
        if was_idle(context, state := home_state(home)) or not pending_training(home):
            return idle("Nothing is due.", state)
        if is_running(context, TRAINING_DUE, "dirty_views", new_sources.name, new_exports.name):
            return dg.SensorResult(skip_reason="An update is running.")
        pending = pending_work(home, wait_for_copies=True)
    except VitaError:
        return dg.SensorResult(skip_reason=HAS_A_MISTAKE)
    if pending.data or pending.files.copying or pending.exports.copying or not pending.training:
        return dg.SensorResult(skip_reason="The record comes first.")
    work = fingerprint(pending.training)
    return request(context, pending.assets, work, quiet_seconds=_QUIET_SECONDS)
