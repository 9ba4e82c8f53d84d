"""`vita plan`: propose the week, and ask for changes to it."""

from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.journalling import home_and_day
from vita_pipeline.cli.output import note
from vita_pipeline.home import Home, VitaError
from vita_pipeline.journal.days import typed_day

if TYPE_CHECKING:
    from vita_pipeline.ledger.model import Decision

plan = typer.Typer(rich_markup_mode=None)

Day = Annotated[str, typer.Argument(metavar="DAY", help="Like tomorrow, friday or 2026-05-14.")]
Sport = Annotated[
    str | None,
    typer.Option("--sport", metavar="SPORT", help="Only the strength, running or cycling session."),
]
Reason = Annotated[str | None, typer.Option("--reason", metavar="TEXT", help="Why, in your words.")]


@plan.callback(invoke_without_command=True)
def propose_week(context: typer.Context) -> None:
    """Propose the sessions of the coming seven days."""
    if context.invoked_subcommand:
        return
    from vita_pipeline.cli.board import print_board
    from vita_pipeline.ledger.decisions import load_decisions
    from vita_pipeline.measures.wording import counted
    from vita_pipeline.training.gate.board import load_board
    from vita_pipeline.training.planning.week import plan_week
    from vita_pipeline.training.sessions.pages import write_pages

    home, today = home_and_day(context)
    known = {each.id for each in load_decisions(home, today)}
    has_failed = catch_up(home)
    week = plan_week(home, today)
    if not week.has_programme:
        raise VitaError(week.remarks[0])
    write_pages(home)
    board = load_board(home)
    print_board(home, board, as_json=context.obj.as_json)
    new = sum(each.state == "proposed" and each.id not in known for each in board)
    note(
        f"\n{counted(new, 'new proposal')}." if new else "\nNothing has changed, so nothing is new."
    )
    for remark in week.remarks:
        note(remark)
    if has_failed or week.has_unread:
        raise typer.Exit(1)


def catch_up(home: Home) -> bool:
    """Read the files that wait in the home. Whether a file or a later step failed."""
    from vita_pipeline.cli.building import run_update
    from vita_pipeline.lineage.pending import RECORD, pending_work
    from vita_pipeline.store.generations import current_generation

    pending = pending_work(home)
    is_empty = not pending.tasks and current_generation(home) is None
    if RECORD not in pending.data or is_empty:
        return False
    note("Updating the record first.")
    report = run_update(home)
    if any(each.is_new for each in report.failed + report.model_failed):
        note("A file could not be read, so this goes without it. `vita update-trends` says why.")
    for error in [*report.errors, *(each for view in report.views for each in view.errors)]:
        note(error)
    return report.has_failed


def show(context: typer.Context, home: Home, decision: "Decision") -> None:
    from vita_pipeline.cli.board import print_decision

    print_decision(home, decision, as_json=context.obj.as_json)


def _day(text: str, today: date) -> date:
    try:
        return typed_day(text, today=today, looking="ahead")
    except ValueError as error:
        raise VitaError(f"Nothing was proposed: {error}.") from None


def _sport(text: str | None) -> str | None:
    from vita_pipeline.training.planning.programme import SPORT_NAMES

    sport = SPORT_NAMES.get(text.strip().lower(), text.strip().lower()) if text else None
    if sport not in (None, *SPORT_NAMES.values()):
        raise typer.BadParameter("choose strength, running or cycling", param_hint="--sport")
    return sport


@plan.command()
def move(context: typer.Context, old: Day, new: Day, sport: Sport = None) -> None:
    """Propose to move the first day's session to the second day."""
    from vita_pipeline.training.planning import rearranging

    home, today = home_and_day(context)
    days = _day(old, today), _day(new, today)
    show(context, home, rearranging.move(home, today, *days, _sport(sport)))


@plan.command()
def swap(context: typer.Context, one: Day, other: Day, sport: Sport = None) -> None:
    """Propose to exchange the sessions of two days."""
    from vita_pipeline.training.planning import rearranging

    home, today = home_and_day(context)
    days = _day(one, today), _day(other, today)
    show(context, home, rearranging.swap(home, today, *days, _sport(sport)))


@plan.command()
def remove(context: typer.Context, day: Day, sport: Sport = None) -> None:
    """Propose to remove an accepted session."""
    from vita_pipeline.training.planning import rearranging

    home, today = home_and_day(context)
    show(context, home, rearranging.remove(home, today, _day(day, today), _sport(sport)))


@plan.command()
def hold(
    context: typer.Context,
    lift: Annotated[list[str], typer.Argument(help="A lift's name or part of it.")],
    load: Annotated[
        str | None, typer.Option("--load", metavar="LOAD", help="Like 100kg; else the last one.")
    ] = None,
    clean: Annotated[
        int | None,
        typer.Option("--clean", metavar="N", min=1, max=50, help="Clean sessions that end it: 2."),
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DAY", help="Its last day.")] = None,
    reason: Reason = None,
    end: Annotated[bool, typer.Option("--end", help="End the lift's hold.")] = False,
) -> None:
    """Propose to keep a lift at a load until a condition is met."""
    from vita_pipeline.training.planning import asking

    if end and (load or clean or until or reason):
        raise typer.BadParameter("it takes no other option", param_hint="--end")
    home, today = home_and_day(context)
    words, last = " ".join(lift), _day(until, today) if until else None
    catch_up(home)
    if end:
        decision = asking.ask_to_end_hold(home, today, words)
    else:
        decision = asking.ask_for_hold(
            home, today, words, load=load, clean_sessions=clean, until=last, reason=reason
        )
    show(context, home, decision)


@plan.command()
def deload(
    context: typer.Context,
    first: Annotated[
        str | None, typer.Option("--from", metavar="DAY", help="Its first day; else today.")
    ] = None,
    days: Annotated[
        int | None, typer.Option("--days", metavar="N", min=1, max=28, help="Its length: 7.")
    ] = None,
    reason: Reason = None,
    end: Annotated[
        bool, typer.Option("--end", help="End the present deload, or skip the next.")
    ] = False,
) -> None:
    """Propose a spell of lighter training."""
    from vita_pipeline.training.planning import asking

    if end and (first or days or reason):
        raise typer.BadParameter("it takes no other option", param_hint="--end")
    home, today = home_and_day(context)
    start = _day(first, today) if first else today
    catch_up(home)
    if end:
        decision = asking.ask_to_end_deload(home, today)
    else:
        decision = asking.ask_for_deload(home, today, start, days or 7, reason)
    show(context, home, decision)
