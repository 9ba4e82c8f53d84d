"""`vita insights` and `vita event`."""

from typing import Annotated

import typer

from vita_pipeline.cli.journalling import Past, Text, Which, day_of, end_with, home_and_day
from vita_pipeline.cli.output import note, print_json, print_table, say

event = typer.Typer()
_Everything = Annotated[
    bool, typer.Option("--all", help="Also each question that found nothing or lacks data.")
]


def insights(context: typer.Context, everything: _Everything = False) -> None:
    """Show what your sources say together, and how sure that is."""
    from vita_pipeline.evidence import cite
    from vita_pipeline.insights.model import NO_CAUSE
    from vita_pipeline.insights.storing import write_insights
    from vita_pipeline.insights.wording import label, overview

    report = write_insights(context.obj.home.required())
    if not report.looks:
        note("There is no record yet. Add reports and exports with `vita add`.")
    if context.obj.as_json:
        print_json([each.as_json() for each in (report.looks if everything else report.findings)])
    elif report.looks:
        has_patterns = any(each.statistical for each in report.findings)
        parts = [overview(report) + f" {NO_CAUSE}" * has_patterns]
        for each in report.findings:
            cited = [f"Variation: {cite(key)}." for key in each.citations]
            lines = (f"  {line}" for line in (each.text, *each.notes, *cited))
            parts.append("\n".join([f"{label(each)}: {each.title}", *lines]))
        if everything:
            for topic, looks in report.others().items():
                parts.append("\n".join([topic, *(f"  {e.title}. {e.text}" for e in looks)]))
        else:
            for outcome, title in (("nothing", "Nothing found"), ("lacks_data", "Too little data")):
                lines = (
                    f"  {topic}: {'; '.join(titles)}"
                    for topic, looks in report.others().items()
                    if (titles := [each.title for each in looks if each.outcome == outcome])
                )
                parts += [f"{title}\n{listing}"] if (listing := "\n".join(lines)) else []
            parts += ["`vita insights --all` gives the figures of these."] * bool(report.others())
        say("\n\n".join(parts))
    end_with(report.problems)


@event.callback(invoke_without_command=True)
def events(context: typer.Context) -> None:
    """List, add or drop dated events, which insights look before and after."""
    if not context.invoked_subcommand:
        list_events(context)


@event.command("list")
def list_events(context: typer.Context) -> None:
    """Those you added, those stated in your notes, and injuries."""
    from vita_pipeline.insights.events import all_events

    found = all_events(*home_and_day(context))
    if context.obj.as_json:
        print_json(found.entries)
    elif found.entries:
        rows = ([each.id, str(each.date), each.text, each.source] for each in found.entries)
        print_table(("Id", "Date", "Event", "From"), rows)
    else:
        say('No events. Add one with `vita event add "Started creatine" --date 2026-05-14`.')
    end_with(found.problems)


@event.command("add")
def add_event(context: typer.Context, text: Text, when: Past = "today") -> None:
    """Note the day on which something changed."""
    from vita_pipeline.insights.events import Dated
    from vita_pipeline.journal import events

    home, today = home_and_day(context)
    made = events.add_event(home, " ".join(text), day=day_of(when, today, "--date"))
    if context.obj.as_json:
        print_json(Dated(made.id, made.date, made.text))
    else:
        say(f"Event {made.id} is set on {made.date}. `vita insights` looks before and after it.")


@event.command("drop")
def drop_event(context: typer.Context, which: Which) -> None:
    """Leave one out of the insights. A note or an injury stays as it is."""
    from vita_pipeline.insights.events import drop

    home, today = home_and_day(context)
    dropped = drop(home, " ".join(which), today)
    if context.obj.as_json:
        print_json(dropped)
    else:
        say(f"Dropped: {dropped.text} ({dropped.date})")
