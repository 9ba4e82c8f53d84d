"""The page, and its two forms."""

from collections.abc import Callable, Hashable
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Form
from fastapi.responses import Response

from vita_pipeline.coach.briefs.archive import load_day, load_last
from vita_pipeline.coach.dialogue.reading.alarms import alarm
from vita_pipeline.home import VitaError, clock
from vita_pipeline.journal.checkins import add_checkin, load_checkins
from vita_pipeline.ledger.model import UNPROVEN, WORKOUT
from vita_pipeline.lineage import morning
from vita_pipeline.measures.questions import choose_questions
from vita_pipeline.store.generations import current_generation
from vita_pipeline.training.gate.conflicts import days_of
from vita_pipeline.training.gate.looking import look_at_board
from vita_pipeline.training.gate.rows import decision_rows
from vita_pipeline.trends.critical import critical_notices
from vita_pipeline.web.freshness import ages_of, views_of
from vita_pipeline.web.notices import Exchange
from vita_pipeline.web.pages.settings.routes import set_up
from vita_pipeline.web.pages.today.brief import show_edition
from vita_pipeline.web.pages.today.links import Links
from vita_pipeline.web.pages.today.tending import tend
from vita_pipeline.web.pages.today.tiles import load_morning
from vita_pipeline.web.pages.wording import lettered
from vita_pipeline.web.site import Visit

T = TypeVar("T")
Text = Annotated[str, Form()]
Texts = Annotated[list[str] | None, Form()]
Rating = Annotated[int | None, Form(ge=1, le=5)]

router = APIRouter()

_GONE = ("superseded", "expired", "rejected", "withdrawn")


@router.get("/")
def today(visit: Visit) -> Response:
    home, day, problems = visit.home, visit.today, list[str]()
    if not morning.has_anything(home):
        return visit.page("today/welcome.html", **set_up(visit))

    def part(key: Hashable, work_out: Callable[[], T]) -> T | None:
        """A part that fails is named, and the rest still shows."""
        try:
            return visit.kept(("today", key), work_out)
        except VitaError as error:
            problems.append(str(error))
            return None

    try:
        views = list(views_of(visit).values())
        tend(visit, views)
    except VitaError as error:
        views, problems = [], [str(error)]
    exchange = (
        visit.site.exchange if visit.site.exchange and visit.site.exchange.on == day else None
    )
    asked = exchange.decisions if exchange else ()
    has_record = current_generation(home) is not None
    parts: dict[str, Any] = {
        "brief": part("brief", lambda: _brief(visit)),
        "morning": part("morning", lambda: load_morning(home, day, visit.settings.person))
        if has_record
        else None,
        "board": part(("board", asked), lambda: _board(visit, asked)),
        "checkins": part(
            "checkins", lambda: [e for e in load_checkins(home).entries if e.date == day]
        ),
        "questions": part("questions", lambda: choose_questions(home, day)),
    }
    return visit.page(
        "today/today.html",
        **parts,
        exchange=exchange,
        ages=ages_of(views),
        stale=[each for each in views if each.state == "STALE"],
        problems=list(dict.fromkeys(problems)),
    )


def _brief(visit: Visit) -> dict[str, Any]:
    """Today's, else the last. A critical result that today's lacks stands above it all the same."""
    home, last = visit.home, load_last(visit.home, visit.today)
    day = last.date if last else visit.today
    (editions, problems), links = load_day(home, day), Links(home)
    said = " ".join(each.texts["full"] for each in editions) if day == visit.today else ""
    is_current = bool(said) and morning.is_brief_current(home)
    critical = [] if is_current or not current_generation(home) else critical_notices(home)
    return {
        "date": day,
        "editions": [show_edition(each, links) for each in editions],
        "critical": [each for each in critical if each not in said],
        "problems": problems,
    }


def _board(visit: Visit, asked: tuple[str, ...]) -> dict[str, Any]:
    """Today's session, or else the next; and what the last reply proposed."""
    board, day = look_at_board(visit.home), visit.today
    live = [each for each in board if each.proposal.kind == WORKOUT and each.state not in _GONE]
    rows = {row["id"]: row for row in decision_rows(visit.home, board)}
    live = [
        each for each in live if not rows[each.id]["changed_by"] or len(days_of(each.proposal)) > 1
    ]
    coming = min((on for each in live for on in days_of(each.proposal) if on >= day), default=None)
    own = [each.id for each in live if coming in days_of(each.proposal) and each.id not in asked]
    others = [each for each in board if each.id not in (*own, *asked)]
    return {
        "day": coming,
        "sessions": [rows[name] for name in own],
        "asked": [rows[name] for name in asked if name in rows],
        "waiting": sum(each.state == "proposed" for each in others),
        "unproven": sum(each.state in UNPROVEN for each in others),
    }


@router.post("/reply")
def reply(visit: Visit, text: Text = "") -> Response:
    from vita_pipeline.coach.dialogue import replying

    replied = replying.reply(visit.home, text.replace("\r\n", "\n"), via="web")
    ids = tuple(each.id for each in replied.decisions)
    said = lettered(replied.said)
    visit.site.exchange = Exchange(visit.today, text, said, replied.alarm, ids)
    return visit.go("/#reply")


@router.post("/checkin")
def checkin(
    visit: Visit,
    text: Text = "",
    question: Texts = None,
    answer: Texts = None,
    energy: Rating = None,
    focus: Rating = None,
    mood: Rating = None,
) -> Response:
    pairs = zip(question or (), answer or (), strict=False)
    answers = [(asked, said.replace("\r\n", "\n")) for asked, said in pairs if said.strip()]
    words = text.replace("\r\n", "\n") if text.strip() else None
    if not (words or answers or energy or focus or mood):
        raise VitaError("Nothing was saved. Choose a rating, or write a few words.")
    at = clock.now()
    add_checkin(visit.home, words, at=at, energy=energy, focus=focus, mood=mood, answers=answers)
    visit.refresh()
    if warning := alarm("\n".join([text, *(said for _, said in answers)])):
        return visit.go("/#checkin", f"{warning} Your check-in is saved.", "refused")
    return visit.go("/#checkin", "Checked in.")
