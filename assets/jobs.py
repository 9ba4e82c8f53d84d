"""The one job that commands, sensors and the UI all run, and the job that fetches."""

from collections.abc import Callable, Collection
from typing import Any

import dagster as dg

from assets.documents import extractions, sources
from assets.exports import exports, imports
from assets.record import record
from assets.trends import trend_files
from vita_pipeline.home import Home
from vita_pipeline.lineage.pending import EXTRACTIONS, IMPORTS, view_asset
from vita_pipeline.lineage.syncing import sync_and_log

# The UI keeps every event; the console need not repeat them.
QUIET_LOG = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
DATA_ASSETS = [sources, extractions, exports, imports, record, *trend_files]

update_trends = dg.define_asset_job(
    "update_trends",
    selection=dg.AssetSelection.all(),
    description="Read new reports and exports, and rebuild the record, the trends and the views.",
)


def run_arguments(
    assets: Collection[str],
    *,
    wait_for_copies: bool,
    forced: Collection[str] = (),
    with_summaries: bool = True,
) -> dict[str, Any]:
    """`forced` are views to build though they are up to date.

    Without summaries, a model that hangs holds up nothing; the next run adds them.
    """
    reading = {"config": {"wait_for_copies": wait_for_copies}}
    ops = {name: reading for name in (EXTRACTIONS, IMPORTS) if name in assets}
    for name in (name for name in assets if name.startswith(view_asset(""))):
        config = {"force": name in map(view_asset, forced), "with_summary": with_summaries}
        ops[dg.AssetKey.from_user_string(name).to_python_identifier()] = {"config": config}
    return {
        "asset_selection": [dg.AssetKey.from_user_string(name) for name in assets],
        "run_config": {"ops": ops, **QUIET_LOG},
    }


def builder(
    context: dg.OpExecutionContext,
    update_job: Callable[[], dg.JobDefinition],
    *,
    with_summaries: bool,
) -> Callable[[Collection[str]], bool]:
    """For a step of another job, so that it builds on the one build path."""

    def build(assets: Collection[str]) -> bool:
        arguments = run_arguments(assets, wait_for_copies=False, with_summaries=with_summaries)
        job = update_job()
        return job.execute_in_process(
            instance=context.instance, raise_on_error=False, **arguments
        ).success

    return build


@dg.op
def fetch(home: dg.ResourceParam[Home]) -> None:
    if sync_and_log(home).has_failed:
        raise dg.Failure("A provider could not be read. `vita sync` gives the cause.")


@dg.job(description="Fetch what is new at each provider into `data/`, where a sensor finds it.")
def sync_providers() -> None:
    fetch()
