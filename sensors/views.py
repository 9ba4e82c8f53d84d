"""Rebuild the views that are dirty, and those that have aged."""

from datetime import timedelta

import dagster as dg

from assets.jobs import update_trends
from sensors.pacing import HAS_A_MISTAKE, idle, is_running, request, was_idle
from sensors.sources import new_exports, new_sources
from sensors.training import TRAINING_DUE
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.settings import load_settings
from vita_pipeline.lineage.pending import pending_work
from vita_pipeline.lineage.stillness import home_state
from vita_pipeline.views.freshness import View, check_views, triggers_of

_QUIET_SECONDS = 4
_NOTHING = "No view is dirty."
# A freshness policy counts from the last run, and knows no view that it has not seen built.
_POLICY_GRACE = timedelta(minutes=5)

aged_views = dg.AutomationConditionSensorDefinition(
    "aged_views",
    target=dg.AssetSelection.all(),
    default_status=dg.DefaultSensorStatus.RUNNING,
    description="Rebuilds a view whose freshness policy has failed.",
)


@dg.sensor(
    job=update_trends, minimum_interval_seconds=1, default_status=dg.DefaultSensorStatus.RUNNING
)
def dirty_views(
    context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]
) -> dg.SensorResult:
    """Marks the dependents of what has changed, and rebuilds them once the changes pause."""
    if was_idle(context, state := home_state(home)):
        return idle(_NOTHING, state)
    try:
        is_model_on = load_settings(home).model.enabled
        views = [view for view in check_views(home).values() if not _is_left_to_policy(view)]
        if not any(triggers_of(view, is_model_on=is_model_on) for view in views):
            return idle(_NOTHING, state)
        if is_running(context, dirty_views.name, new_sources.name, new_exports.name, TRAINING_DUE):
            return dg.SensorResult(skip_reason="An update is running.")
        pending = pending_work(home, wait_for_copies=True)
    except VitaError:
        return dg.SensorResult(skip_reason=HAS_A_MISTAKE)
    if pending.data or pending.files.copying or pending.exports.copying or not pending.views:
        return dg.SensorResult(skip_reason="The record comes first.")
    return request(context, pending.assets, pending.view_inputs, quiet_seconds=_QUIET_SECONDS)


def _is_left_to_policy(view: View) -> bool:
    if view.due != ["aged"] or view.stamp is None:
        return False
    window = timedelta(view.stamp.refresh_contract.get("max_age_days", 0))
    return timedelta() < clock.now() - view.stamp.built_at < window + _POLICY_GRACE
