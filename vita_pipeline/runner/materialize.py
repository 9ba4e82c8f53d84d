"""Run the job in this process, on the home's instance, where the Dagster UI shows it."""

import os
from collections.abc import Collection

import dagster as dg

from assets.jobs import run_arguments, update_trends
from assets.masking import unmasked
from resources.progress import Progress
from vita_pipeline.definitions import build_definitions
from vita_pipeline.home import Home, VitaError
from vita_pipeline.lineage.pending import EXTRACTIONS, IMPORTS
from vita_pipeline.runner.history import PROCESS_TAG
from vita_pipeline.runner.instance import fail_abandoned_runs, open_instance
from vita_pipeline.runner.mending import discard_history_after


@unmasked()
def materialize(
    home: Home,
    assets: Collection[str],
    progress: Progress,
    *,
    forced: Collection[str] = (),
    with_summaries: bool = True,
) -> int:
    """Returns how many files are left for another run."""
    arguments = run_arguments(
        assets, wait_for_copies=False, forced=forced, with_summaries=with_summaries
    )
    job = build_definitions(home, progress).resolve_job_def(update_trends.name)

    def run() -> dg.ExecuteInProcessResult:
        with open_instance(home) as instance:
            fail_abandoned_runs(instance, include_launched=False)
            try:
                return job.execute_in_process(
                    instance=instance, tags={PROCESS_TAG: str(os.getpid())}, **arguments
                )
            except dg.DagsterError as error:
                raise VitaError(f"The update failed: {str(error).splitlines()[0]}") from error
            except dg.DagsterExecutionInterruptedError:
                raise KeyboardInterrupt from None

    try:
        result = run()
    except Exception as error:
        if not discard_history_after(home, error):
            raise
        result = run()
    counts = (
        result.asset_materializations_for_node(name)[0].metadata["remaining"].value
        for name in (EXTRACTIONS, IMPORTS)
        if name in assets
    )
    return sum(count for count in counts if isinstance(count, int))
