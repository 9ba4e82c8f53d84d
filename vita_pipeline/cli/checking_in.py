"""`vita checkin`: how you are, in your own words."""

import sys
from contextlib import suppress
from datetime import date
from typing import Annotated

import typer

from vita_pipeline.cli.journalling import (
    Past,
    as_json,
    confirm,
    day_of,
    end_with,
    home_and_day,
    refuse_options,
)
from vita_pipeline.cli.output import Options, note, print_json, say
from vita_pipeline.home import Home, clock
from vita_pipeline.home.files import decode_text

Rating = Annotated[int | None, typer.Option(min=1, max=5, metavar="1-5", show_default=False)]


def checkin(
    context: typer.Context,
    text: Annotated[
        list[str] | None, typer.Argument(help="Your words; - reads them from standard input.")
    ] = None,
    energy: Rating = None,
    focus: Rating = None,
    mood: Rating = None,
    on: Past = "today",
    listing: Annotated[bool, typer.Option("--list", help="Show the past check-ins.")] = False,
) -> None:
    """Say how you are. Without text, on a terminal, it asks about your day."""
    from vita_pipeline.coach.dialogue.reading.alarms import alarm
    from vita_pipeline.journal.checkins import add_checkin

    ratings = {"energy": energy, "focus": focus, "mood": mood}
    refuse_options(text or ())
    if text in (["list"], ["show"]) or (listing and (text or any(ratings.values()))):
        raise typer.BadParameter("`vita checkin --list`, with nothing else, shows the past ones")
    home, today = home_and_day(context)
    if listing:
        _list(context.obj, home)
        return
    day, words = day_of(on, today, "--date"), " ".join(text) if text else None
    answers: list[tuple[str, str]] = []
    if words == "-":
        words = decode_text(sys.stdin.buffer.read())
    elif words is None and sys.stdin.isatty() and sys.stderr.isatty():
        with suppress(EOFError, KeyboardInterrupt):  # what was said until then is kept
            _interview(home, day, answers, ratings, is_today=day == today)
        if not answers and not any(ratings.values()):
            note("Nothing was said, so nothing was saved.")
            raise typer.Exit(1)
    elif words is None and not any(ratings.values()):
        raise typer.BadParameter("give TEXT or a rating; questions are asked on a terminal only")
    if words is not None and not words.strip() and any(ratings.values()):
        words = None
    made = add_checkin(
        home,
        words,
        at=clock.now(),
        energy=ratings["energy"],
        focus=ratings["focus"],
        mood=ratings["mood"],
        answers=answers,
        day=day,
    )
    confirm(context, made, f"Checked in for {made.date}, in checkins/{made.date:%Y-%m}.toml.")
    if warning := alarm("\n".join([words or "", *(answer for _, answer in answers)])):
        note(warning)


def _interview(
    home: Home,
    day: date,
    answers: list[tuple[str, str]],
    ratings: dict[str, int | None],
    *,
    is_today: bool,
) -> None:
    from vita_pipeline.measures.questions import choose_questions

    note("Enter skips a question.")
    for question in choose_questions(home, day) if is_today else [f"How was {day:%A}, {day}?"]:
        note(f"\n{question}")
        if (answer := _ask("> ")).strip():
            answers.append((question, answer))
    for name in [name for name, given in ratings.items() if given is None]:
        prompt = f"{name.capitalize()}, 1 to 5: "
        while (answer := _ask(prompt).strip()) not in ("", *"12345"):
            note("Give a whole number from 1 to 5, or press Enter.")
        ratings[name] = int(answer) if answer else None


def _ask(prompt: str) -> str:
    """With line editing, which also lifts the terminal's limit on a line's length."""
    if sys.stdout.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401
        return input(prompt)
    sys.stderr.write(prompt)
    sys.stderr.flush()
    return input()


def _list(options: Options, home: Home) -> None:
    from vita_pipeline.journal.checkins import load_checkins
    from vita_pipeline.measures.checkins import describe_checkin

    loaded = load_checkins(home)
    if options.as_json:
        print_json([as_json(each) for each in loaded.entries])
    else:
        say("\n".join(map(describe_checkin, loaded.entries)) or "No check-ins yet.")
    end_with(loaded.problems)
