"""The morning job: sync, rebuild, write, and only then deliver."""

from collections.abc import Callable
from functools import partial

import dagster as dg

from assets.jobs import builder
from vita_pipeline.home import Home, VitaError
from vita_pipeline.lineage import morning
from vita_pipeline.lineage.syncing import sync_and_log
from vita_pipeline.reads.brief_stamp import brief_inputs, mark_brief
from vita_pipeline.views.jobs import BRIEF, log_job

MORNING = "morning_brief"
_NOT_NOW, _FAILED = "not now", "failed"


def morning_job(update_job: Callable[[], dg.JobDefinition]) -> dg.JobDefinition:
    building = partial(builder, update_job=update_job, with_summaries=False)

    @dg.op
    def sync(context: dg.OpExecutionContext, home: dg.ResourceParam[Home]) -> None:
        """A sync that fails is in the brief, and does not stop it."""
        try:
            if not morning.has_brief(home) and not _is_early(context, home):
                sync_and_log(home, patience_seconds=morning.SYNC_SECONDS)
        except VitaError:
            context.log.warning("The sync failed. `vita sync` gives the cause.")

    @dg.op(ins={"after": dg.In(dg.Nothing)})
    def rebuild(context: dg.OpExecutionContext, home: dg.ResourceParam[Home]) -> None:
        try:
            morning.catch_up(home, building(context), with_documents=False)
        except VitaError:
            context.log.warning("The rebuild failed. `vita update-trends` gives the cause.")

    @dg.op(ins={"after": dg.In(dg.Nothing)})
    def write(context: dg.OpExecutionContext, home: dg.ResourceParam[Home]) -> str:
        """Gives the inputs that it wrote from, or why it did not."""
        if not morning.has_brief(home) and _is_early(context, home):
            return _NOT_NOW
        if not morning.has_brief(home) and morning.is_waiting_for_sleep(home):
            context.log.info("Waiting for last night's sleep. The sensor tries again.")
            return _NOT_NOW
        if not morning.has_anything(home) or morning.is_brief_current(home):
            return _NOT_NOW
        inputs = brief_inputs(home)
        return inputs if building(context)(morning.BRIEF_ASSETS) else _FAILED

    @dg.op
    def deliver(home: dg.ResourceParam[Home], inputs: str) -> None:
        """What an earlier run could not send goes whether or not this one wrote anything."""
        from vita_pipeline.coach.briefs.publishing import publish, send_owed

        is_first = not morning.has_brief(home)
        if inputs in (_NOT_NOW, _FAILED):
            send_owed(home)
        else:
            publish(home)
            mark_brief(home, inputs)
        if is_first and inputs != _NOT_NOW:
            log_job(home, BRIEF, has_failed=inputs == _FAILED)
        if inputs == _FAILED:
            raise dg.Failure("The brief could not be written. `vita brief` gives the cause.")

    @dg.job(name=MORNING, description="Write and deliver today's brief, or an update of it.")
    def job() -> None:
        deliver(write(after=rebuild(after=sync())))

    return job


def _is_early(context: dg.OpExecutionContext, home: Home) -> bool:
    """The sensor may start the job in the night, to send an update that is still owed."""
    return "dagster/sensor_name" in context.run.tags and not morning.is_brief_due(home)
