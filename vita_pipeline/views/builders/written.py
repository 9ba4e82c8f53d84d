"""What the pages on a person's own files share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date

from vita_pipeline.home import Home
from vita_pipeline.journal.checkins import Checkin
from vita_pipeline.measures.goals import Progress
from vita_pipeline.store.generations import current_generation, kept_open
from vita_pipeline.trends.markdown import escape, table
from vita_pipeline.views.builders.resting_on import Source
from vita_pipeline.views.facts import Newest

# Our choices: so many check-ins in so many days are a habit, whose end makes a page stale.
_HABIT_CHECKINS, _HABIT_DAYS = 4, 45


@contextmanager
def open_record(home: Home) -> Iterator[bool]:
    """Whether there is one."""
    with kept_open():
        yield current_generation(home) is not None


def lines_under(title: str, lines: Sequence[str]) -> list[str]:
    """The lines are Markdown already."""
    return [f"## {title}", "\n".join(lines)] if lines else []


def plain_table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """Of plain text, without the rows and columns that have nothing to say."""
    kept = [row for row in rows if any(row[1:])]
    columns = [n for n in range(len(titles)) if any(row[n] for row in kept)]
    cells = ([escape(row[n]) for n in columns] for row in kept)
    return [table([titles[n] for n in columns], cells)] if kept else []


def journal(name: str, days: Iterable[date | None], today: date) -> list[Newest]:
    """What is undated, or dated ahead, holds today."""
    newest = max((min(day or today, today) for day in days), default=None)
    return [Newest("journal", name, newest)] if newest else []


def behind_goals(measured: Sequence[Progress], today: date) -> list[Newest]:
    """The goals' files, and each source that a goal is measured by."""
    goals = [each.goal for each in measured]
    days = [day for goal in goals for day in (goal.start, *(each.date for each in goal.log))]
    newest = {}
    for origin in sorted(each.origin for each in measured if each.origin):
        newest[origin.kind, origin.source] = Newest(*origin)
    return [*journal("goals", days, today), *newest.values()]


def checking_in(checkins: Sequence[Checkin], today: date) -> Source | None:
    days = sorted({each.date for each in checkins if each.date <= today})
    is_habit = sum((today - day).days <= _HABIT_DAYS for day in days) >= _HABIT_CHECKINS
    return Source(Newest("checkins", "check-ins", days[-1]), is_habit) if days else None
