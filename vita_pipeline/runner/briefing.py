"""Today's brief for a command: written if it is missing, and brought up to date if it is not."""

from collections.abc import Collection

from vita_pipeline.coach.briefs.publishing import Published, publish
from vita_pipeline.coach.briefs.stages import build_evidence
from vita_pipeline.home import Home, VitaError
from vita_pipeline.lineage import morning
from vita_pipeline.reads.brief_stamp import brief_inputs, mark_brief


def todays_brief(home: Home) -> Published:
    """It has no edition in an empty home. With nothing new, Dagster never loads."""

    def build(assets: Collection[str]) -> None:
        from resources.progress import Progress
        from vita_pipeline.runner.materialize import materialize

        materialize(home, assets, Progress(), with_summaries=False)

    try:
        problems = []
        morning.catch_up(home.required(), build, with_documents=True)
    except VitaError as error:
        problems = [str(error)]
    if not morning.has_anything(home):
        return Published([], problems)
    inputs = brief_inputs(home)
    # Gathering also takes away what an earlier run left staged, if that has lost its cause.
    if not morning.has_brief(home) or build_evidence(home):
        try:
            build(morning.BRIEF_ASSETS)
        except VitaError:  # as when the record changed between the draft and its check
            build(morning.BRIEF_ASSETS)
    published = publish(home)
    mark_brief(home, inputs)
    return Published(published.editions, [*problems, *published.problems])
