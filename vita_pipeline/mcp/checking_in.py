"""A check-in that a client passes on. Its text says so, wherever it is shown."""

from vita_pipeline.coach.dialogue.reading.alarms import alarm
from vita_pipeline.home import VitaError, clock
from vita_pipeline.journal.checkins import RATINGS, add_checkin, load_checkins
from vita_pipeline.journal.days import typed_day
from vita_pipeline.mcp.session import Answer, Session, said
from vita_pipeline.mcp.tools import Arguments, Checkin
from vita_pipeline.measures.questions import choose_questions
from vita_pipeline.reads import freshness
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.model import Result
from vita_pipeline.reads.reader import Reader
from vita_pipeline.reads.serving import refuse_linked_files, tell
from vita_pipeline.recall.notes.journal import PASSED_ON

_MOST_DAYS_BACK = 7


def questions(session: Session, reader: Reader, _: Arguments) -> Answer:
    context = reader.context
    refuse_linked_files(context.home)
    asked = Result(quoted="\n".join(choose_questions(context.home, context.today)))
    return [said(session.home, "checkin_questions", asked, freshness.of_record(context))]


def checkin(session: Session, reader: Reader, given: Checkin) -> Answer:
    context, lines, problem = reader.context, warning_for(given.text or ""), None
    try:
        lines.append(_file(context, given))
    except Exception as error:  # no fault may keep the warning from the person
        problem = tell(session.home, error)
    age = freshness.of_files(context)
    return [said(session.home, "checkin", Result(lines), age, error=problem)]


def warning_for(text: str) -> list[str]:
    return [f"Tell the person this first: {each}" for each in filter(None, [alarm(text)])]


def _file(context: Context, given: Checkin) -> str:
    home, ratings = context.home, given.model_dump(include={*RATINGS})
    if not given.text and not any(ratings.values()):
        raise VitaError("Nothing was filed. Give the person's words, or a rating.")
    try:
        day = typed_day(given.date, today=context.today, looking="back")
    except ValueError as error:
        raise VitaError(f"Nothing was filed: {error}.") from None
    if not 0 <= (context.today - day).days <= _MOST_DAYS_BACK:
        raise VitaError(
            f"Nothing was filed. Give today, or one of the {_MOST_DAYS_BACK} before it."
        )
    refuse_linked_files(home)
    text = f"{PASSED_ON} {given.text or ''}".strip()
    for each in load_checkins(home).entries:
        if (each.date, each.text, each.model_dump(include={*RATINGS})) == (day, text, ratings):
            return f"This check-in for {day} was filed before."
    add_checkin(home, text, at=clock.now(), day=day, **ratings)
    return f"Filed as a check-in for {day}, marked as passed on by an MCP client."
