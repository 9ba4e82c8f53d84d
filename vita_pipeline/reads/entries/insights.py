"""What the sources show together, and the dated events."""

from pydantic import Field

from vita_pipeline.insights.events import all_events
from vita_pipeline.insights.model import NO_CAUSE
from vita_pipeline.insights.storing import read_insights, write_insights
from vita_pipeline.insights.wording import label, overview
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.model import Arguments, Entry, Name, Result


class Insights(Arguments):
    words: Name | None = Field(
        default=None, description="Only those that hold this text, also if they found nothing"
    )


def _insights(context: Context, given: Insights) -> Result:
    stored = read_insights(context.home)
    report = stored.report if stored else write_insights(context.home)
    looks = report.findings
    if given.words:
        wanted = given.words.casefold()
        looks = [e for e in report.looks if wanted in f"{e.topic} {e.title} {e.text}".casefold()]
    said = [f"Insights as of {report.day}. {overview(report)} {NO_CAUSE}"]
    if stored and stored.is_stale:
        said.append("The record or the day has changed since. `vita insights` renews them.")
    quoted: list[str] = []  # an event's words are the person's
    for each in looks:
        head = label(each) if each.outcome == "found" else each.topic
        line = " ".join([f"{head}: {each.title}.", each.text, *each.notes])
        (quoted if each.kind in ("event", "retest") else said).append(line)
    if given.words and not looks:
        said.append("Nothing that was looked at holds those words.")
    return Result([*said, *report.problems], quoted="\n".join(quoted))


def _events(context: Context, _: Arguments) -> Result:
    found = all_events(context.home, context.today)
    lines = (f"{each.date}, in {each.source}: {each.text}" for each in found.entries)
    return Result(
        [f"Dated events: {len(found.entries)}.", *found.problems], quoted="\n".join(lines)
    )


ENTRIES = (
    Entry(
        "insights",
        "Tested links between sources, shifts around dated events, and context for results.",
        _insights,
        Insights,
        "correlation correlate association relationship affect effect impact linked",
        needs_record=True,
        folders=("profile", "checkins", "training"),
    ),
    Entry(
        "events",
        "Days on which something changed, such as starting a supplement.",
        _events,
        keywords="started stopped quit began creatine timeline",
        folders=("profile", "checkins", "training"),
    ),
)
