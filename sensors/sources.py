"""Start a run when reports or exports have arrived, changed or gone."""

import dagster as dg

from assets.jobs import update_trends
from sensors.pacing import HAS_A_MISTAKE, idle, is_running, request, was_idle
from vita_pipeline.home import Home, VitaError
from vita_pipeline.imports.survey import survey_exports
from vita_pipeline.lineage.pending import EXPORTS, IMPORTS, RECORD, pending_work
from vita_pipeline.lineage.stillness import home_state

_RUNNING = dg.DefaultSensorStatus.RUNNING
_NOTHING, _COPYING = "Nothing is new.", "A file is still being copied."


@dg.sensor(job=update_trends, minimum_interval_seconds=1, default_status=_RUNNING)
def new_sources(
    context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]
) -> dg.SensorResult:
    """Watches `memory/sources/`, uploads and deferred corrections. It waits for a copy to end."""
    if was_idle(context, state := home_state(home)):
        return idle(_NOTHING, state)
    if is_running(context, new_sources.name):
        return dg.SensorResult(skip_reason="An update is running.")
    try:
        pending = pending_work(home, wait_for_copies=True)
    except VitaError:
        return dg.SensorResult(skip_reason=HAS_A_MISTAKE)
    if not (pending.data or pending.files.copying or pending.exports.copying):
        return idle(_NOTHING, state)
    is_exports_turn = pending.exports.has_work or is_running(context, new_exports.name)
    if not pending.data or (is_exports_turn and not (pending.files.has_work or pending.waiting)):
        return idle(_COPYING if pending.files.copying else _NOTHING)
    return request(context, pending.assets, pending.fingerprint)


@dg.sensor(job=update_trends, minimum_interval_seconds=1, default_status=_RUNNING)
def new_exports(
    context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]
) -> dg.SensorResult:
    """Watches `data/`. Exports come in bursts, so their views are left to `dirty_views`."""
    if was_idle(context, state := home_state(home)):
        return idle(_NOTHING, state)
    if is_running(context, new_exports.name, new_sources.name) or not home.manifest_file.exists():
        return dg.SensorResult(skip_reason="An update is running.")
    try:
        found = survey_exports(home, wait_for_copies=True)
    except VitaError:
        return dg.SensorResult(skip_reason=HAS_A_MISTAKE)
    if not found.has_work:
        return idle(_COPYING) if found.copying else idle(_NOTHING, state)
    return request(context, [EXPORTS, IMPORTS, RECORD], found.fingerprint)
