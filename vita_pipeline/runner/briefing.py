"""Today's brief for a command: written if it is missing, and brought up to date if it is not."""

from collections.abc import Collection

from vita_pipeline.coach.briefs.publishing import Published, publish
from vita_pipeline.home import Home, VitaError
from vita_pipeline.lineage import morning

_LEFT = "Some files are still to be read, so the brief rests on the record as it stands."


def todays_brief(home: Home) -> Published:
    """It has no edition in an empty home. With nothing new, Dagster never loads."""

    def build(assets: Collection[str]) -> None:
        from resources.progress import Progress
        from vita_pipeline.runner.materialize import materialize

        materialize(home, assets, Progress(), with_summaries=False)

    try:
        problems = [] if morning.catch_up(home.required(), build, with_documents=True) else [_LEFT]
    except VitaError as error:
        problems = [str(error)]
    if not morning.has_anything(home):
        return Published([], problems)
    inputs = morning.brief_inputs(home)
    if not morning.is_brief_current(home) and _has_something_to_say(home):
        try:
            build(morning.BRIEF_ASSETS)
        except VitaError:  # as when the record changed between the draft and its check
            build(morning.BRIEF_ASSETS)
    published = publish(home)
    morning.mark_brief(home, inputs)
    return Published(published.editions, [*problems, *published.problems])


def _has_something_to_say(home: Home) -> bool:
    from vita_pipeline.coach.briefs.evidence import gather

    return not morning.has_brief(home) or gather(home) is not None
