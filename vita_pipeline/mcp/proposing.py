"""Show the board and put proposals on it. A client is an author of its own, never the person."""

from collections.abc import Sequence
from contextlib import suppress

from vita_pipeline.coach.dialogue.reading.message import read_reply
from vita_pipeline.home import Home, VitaError
from vita_pipeline.journal.replies import store_reply
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.mcp.checking_in import warning_for
from vita_pipeline.mcp.reading import served
from vita_pipeline.mcp.relaying import relay
from vita_pipeline.mcp.session import CLIENT, Answer, Session, said, without_policy
from vita_pipeline.mcp.tools import Arguments, Words
from vita_pipeline.measures.wording import counted
from vita_pipeline.reads import freshness
from vita_pipeline.reads.model import Result
from vita_pipeline.reads.reader import Reader
from vita_pipeline.reads.serving import refuse_linked_files, tell
from vita_pipeline.training.gate.calendar import is_overdue
from vita_pipeline.training.planning.week import plan_week
from vita_pipeline.training.sessions.pages import write_pages

_WAITS = (
    "Nothing was accepted or sent. The person decides, on VITA's board or with `vita accept ID`."
)


def board(session: Session, reader: Reader, _: Arguments) -> Answer:
    listed = served(session, reader, "board")
    waiting = [] if listed.fault else load_decisions(session.home, states=["proposed"])
    waiting.sort(key=lambda each: each.proposal.date)
    ids = [each.id for each in waiting if not is_overdue(each, reader.context.today)]
    return [listed, *_in_full(session, reader, ids)]


def propose_week(session: Session, reader: Reader, given: Arguments) -> Answer:
    home, context = session.home, reader.context
    _refuse_unless_ready(home)
    with without_policy():
        week = plan_week(home, context.today)
    if not week.has_programme:
        raise VitaError(week.remarks[0])
    _write_pages(home)
    news = f"{counted(len(week.added), 'new proposal')}." if week.added else "Nothing is new."
    done = said(home, "propose_week", Result([news, *week.remarks, _WAITS]), _age(reader))
    return [done, *board(session, reader, given)]


def reply(session: Session, reader: Reader, given: Words) -> Answer:
    home, text = session.home, given.text.encode("utf-8", "replace").decode()
    lines = warning_for(text)
    try:
        store_reply(home, text, CLIENT)
        _refuse_unless_ready(home)
        with without_policy():
            done = relay(home, text, read_reply(text, reader.context.today))
    except Exception as error:  # no fault may keep the warning from the person
        problem = f"Nothing was proposed. {tell(home, error)}"
        return [said(home, "reply", Result(lines), _age(reader), error=problem)]
    _write_pages(home)
    lines += [*done.remarks, _WAITS if done.decisions else "No session needs to change."]
    ids = [each.id for each in done.decisions]
    return [said(home, "reply", Result(lines), _age(reader)), *_in_full(session, reader, ids)]


def _in_full(session: Session, reader: Reader, ids: Sequence[str]) -> Answer:
    return [served(session, reader, "decision", {"id": each}) for each in ids]


def _age(reader: Reader) -> freshness.Freshness:
    try:
        return freshness.of_record(reader.context)
    except VitaError:  # what was done must still be told
        return freshness.Freshness()


def _refuse_unless_ready(home: Home) -> None:
    refuse_linked_files(home)
    if freshness.is_record_behind(home):
        raise VitaError(
            "The record is behind its files. Call `update_trends`, and then this again."
        )


def _write_pages(home: Home) -> None:
    with suppress(VitaError, OSError):  # they are made again with the next plan
        write_pages(home)
