"""The nightly job: a step for each of the cycle's, which goes on whatever the one before did."""

from collections.abc import Callable

import dagster as dg

from assets.jobs import builder
from vita_pipeline.home import Home
from vita_pipeline.lineage.night import begin_night, take_step
from vita_pipeline.views.nights import TITLES, Name, Night

NIGHTLY = "nightly_cycle"


def night_job(update_job: Callable[[], dg.JobDefinition]) -> dg.JobDefinition:
    nights: dict[str, Night] = {}  # by run; no output, as a step's report can name a file
    after = {"after": dg.In(dg.Nothing)}

    def step(name: Name) -> dg.OpDefinition:
        @dg.op(name=f"night_{name}", description=f"{TITLES[name].capitalize()}.", ins=after)
        def take(context: dg.OpExecutionContext, home: dg.ResourceParam[Home]) -> None:
            build = builder(context, update_job, with_summaries=True)
            so_far = nights.get(context.run.run_id) or begin_night()
            night = nights[context.run.run_id] = take_step(home, so_far, name, build)
            context.log.info(f"{name}: {night.steps[-1].outcome}")

        return take

    @dg.op(ins=after)
    def night_outcome(context: dg.OpExecutionContext) -> None:
        night = nights.pop(context.run.run_id, begin_night())
        if failed := ", ".join(each.step for each in night.failed):
            raise dg.Failure(f"These failed: {failed}. `vita sleep --last` gives the cause.")

    @dg.job(name=NIGHTLY, description="Sync, rebuild, consolidate, index, sweep and snapshot.")
    def job() -> None:
        first, *rest = TITLES
        last = step(first)()
        for name in rest:
            last = step(name)(after=last)
        night_outcome(after=last)

    return job
