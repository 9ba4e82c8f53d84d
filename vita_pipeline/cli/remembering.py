"""`vita log`."""

import typer

from vita_pipeline.cli.output import fail_on, print_json, say

_TITLES = {
    "Open": ("hold", "flag", "commitment", "deload"),
    "Ended since the last entry": ("ended",),
}


def log(context: typer.Context) -> None:
    """Show the coach's open commitments, lines that it cannot read, and its recent entries."""
    from itertools import groupby

    from vita_pipeline.cli.journalling import home_and_day
    from vita_pipeline.cli.planning import catch_up
    from vita_pipeline.coach.memory.noting import items_of
    from vita_pipeline.coach.memory.recalling import as_entries, recent_lines
    from vita_pipeline.coach.memory.standing import load_standing
    from vita_pipeline.trends.markdown import listed

    home, today = home_and_day(context)
    catch_up(home)
    standing = load_standing(home, today)
    notes, lines = [each.note for each in items_of(standing)], recent_lines(standing)
    groups = {title: [e for e in notes if e.kind in kinds] for title, kinds in _TITLES.items()}
    if context.obj.as_json:
        opened, ended = (
            [{"kind": e.kind, "text": e.sentence, "lifts": e.lifts} for e in own]
            for own in groups.values()
        )
        unparsed = [
            {"line": line.number, "text": line.text, "problem": known.reason, "pauses": known.lifts}
            for line, known in standing.looked.unparsed
        ]
        entries = [
            {"date": day, "lines": [each.text for each in own]}
            for day, own in groupby(lines, key=lambda each: each.day)
        ]
        print_json({"open": opened, "ended": ended, "unparsed": unparsed, "entries": entries})
    else:
        parts = as_entries(lines) or ["The training log has no entry of the last three weeks."]
        for title, own in groups.items():
            parts += ["\n".join([f"{title}:", *(f"- {e.sentence}" for e in own)])] * bool(own)
        unread = [
            f"- Line {line.number}, “{line.text}”: {known.reason}."
            + f" This pauses {listed(known.lifts)}." * bool(known.lifts)
            for line, known in standing.looked.unparsed
        ]
        parts += ["\n".join(["Not understood, until you mend or remove it:", *unread])] * bool(
            unread
        )
        say("\n\n".join([*parts, f"To correct the coach, edit {home.training_log}."]))
    fail_on(standing.problems)
