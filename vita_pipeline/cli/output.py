"""Results go to standard output, and progress and messages to standard error."""

import dataclasses
import json
import math
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from pathlib import Path

import typer

from vita_pipeline.home import Home, find_home

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_SECONDS_BETWEEN_LINES = 5


@dataclasses.dataclass(frozen=True, slots=True)
class Options:
    given_home: Path | None
    as_json: bool

    @property
    def home(self) -> Home:
        return find_home(self.given_home)


def say(text: str) -> None:
    _write(text, is_message=False)


def note(text: str) -> None:
    _write(text, is_message=True)


def fail_on(problems: Sequence[str]) -> None:
    """Ends the command with exit 1 if there are any."""
    for problem in problems:
        note(problem)
    if problems:
        raise typer.Exit(1)


def _write(text: str, *, is_message: bool) -> None:
    stream = sys.stderr if is_message else sys.stdout
    encoding = stream.encoding or "utf-8"
    stream.write(inert(text).encode(encoding, "replace").decode(encoding) + "\n")
    stream.flush()


def inert(text: str) -> str:
    """A file's name or text must not steer the terminal."""
    return _CONTROL.sub("?", text)


def print_json(content: object) -> None:
    say(json.dumps(_plain(content)))


def _plain(content: object) -> object:
    if dataclasses.is_dataclass(content) and not isinstance(content, type):
        return _plain(dataclasses.asdict(content))
    match content:
        case dict():
            return {str(key): _plain(value) for key, value in content.items()}
        case list() | tuple():
            return [_plain(value) for value in content]
        case float() | Decimal():
            return float(content) if math.isfinite(content) else None
        case date():
            return content.isoformat()
        case str() | int() | None:
            return content
    return str(content)


def print_table(
    titles: Sequence[str], rows: Iterable[Sequence[str]], *, bold: Sequence[bool] = ()
) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in titles:
        table.add_column(Text(inert(title)), overflow="fold")
    for index, row in enumerate(rows):
        style = "bold" if bold and bold[index] else None
        table.add_row(*(Text(inert(cell)) for cell in row), style=style)
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


@contextmanager
def progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal; elsewhere a line now and then."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    columns = SpinnerColumn(), TextColumn("{task.description}"), BarColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Looking for changes", total=None)

        def show(done: int, total: int) -> None:
            bar.update(task, description=_stage(done, total), completed=done, total=total + 1)

        yield show


def _progress_lines() -> Callable[[int, int], None]:
    last = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            note(_stage(done, total))

    return show


def _stage(done: int, total: int) -> str:
    return (
        f"Reading files: {done} of {total}" if done < total else "Building the record and the views"
    )
