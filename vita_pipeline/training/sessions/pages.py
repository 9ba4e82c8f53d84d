"""Give each planned session a notes page. What a person wrote on one is always kept."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence

from vita_pipeline.home import Home
from vita_pipeline.home.files import write_atomically
from vita_pipeline.home.settings import Person, load_settings
from vita_pipeline.journal.writing import journal_lock
from vita_pipeline.measures.wording import with_weekday
from vita_pipeline.training.gate.calendar import planned_sessions
from vita_pipeline.training.gate.wording import describe_workout
from vita_pipeline.training.model import Planned
from vita_pipeline.training.sessions.capture import load_typed_notes
from vita_pipeline.training.sessions.card_text import quoted
from vita_pipeline.training.sessions.notes import Note
from vita_pipeline.training.sessions.page_files import (
    digests_of,
    page_files,
    page_path,
    page_text,
    read_page,
)
from vita_pipeline.trends.markdown import escape

_BACK, _AHEAD = dt.timedelta(days=28), dt.timedelta(days=366)


def write_pages(home: Home) -> int:
    """Gives their number. A page goes only if its session has gone and nothing was added to it."""
    settings = load_settings(home)
    first, last = settings.today() - _BACK, settings.today() + _AHEAD
    sessions: dict[tuple[dt.date, str], list[Planned]] = defaultdict(list)
    for each in planned_sessions(home, first, last, with_proposed=True):
        sessions[each.date, each.workout.sport].append(each)
    notes = load_typed_notes(home, first, last).entries
    with journal_lock(home):
        present = {
            (day, sport)
            for day, sport, path in page_files(home)
            if sport and first <= day <= last and path == page_path(home, day, sport)
        }
        for day, sport in sorted(sessions.keys() | present):
            path, plans = page_path(home, day, sport), sessions.get((day, sport), [])
            own = [each for each in notes if each.date == day and each.sport in (None, sport)]
            page, lines = read_page(path), _lines(day, sport, plans, own, settings.person)
            if not plans and not page.written and page.digests:
                path.unlink()
            elif page.digests != digests_of(lines) and (plans or page.digests):
                write_atomically(path.resolve(), page_text(lines, page.written))
    return len(sessions)


def _lines(
    day: dt.date, sport: str, plans: Sequence[Planned], notes: Sequence[Note], person: Person
) -> list[str]:
    lines = [f"# {sport.capitalize()} on {with_weekday(day)}", ""]
    for plan in plans:
        state = "accepted" if plan.is_accepted else "proposed"
        steps = describe_workout(plan.workout, person.distance_unit)
        lines += [f"{escape(plan.workout.name)}, {state} as decision {plan.decision}:", ""]
        lines += [*(f"- {escape(step)}" for step in steps), ""]
    if not plans:
        lines += ["No session is planned any more.", ""]
    lines += ["## Notes", ""]
    for note in notes:
        lines += [*quoted(note.text), ""]
    return [
        *lines,
        "<!-- Write anywhere on this page. Your lines are kept, and are read as notes. -->",
    ]
