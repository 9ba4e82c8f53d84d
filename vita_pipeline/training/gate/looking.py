"""Read the board without writing to the ledger. What is overdue shows as expired all the same."""

import datetime as dt
from collections.abc import Collection, Iterable
from dataclasses import replace

from vita_pipeline.home import Home
from vita_pipeline.home.settings import Settings, load_settings
from vita_pipeline.ledger.connection import open_ledger
from vita_pipeline.ledger.decisions import load_decisions, read_decisions
from vita_pipeline.ledger.model import UNPROVEN, WORKOUT, Decision, Entry
from vita_pipeline.training.gate.board import GATE, PASSED, RECENT
from vita_pipeline.training.gate.calendar import OPEN, is_overdue, last_chance


def look_at_board(home: Home) -> list[Decision]:
    """The decisions of `load_board`."""
    settings = load_settings(home)
    live = load_decisions(home, states=(*OPEN, *UNPROVEN))
    since = settings.today() - RECENT
    live = [each for each in _as_they_stand(live, settings) if each.state != "expired"]
    shown = {each.id: each for each in load_decisions(home, since) + live}
    return sorted(_as_they_stand(shown.values(), settings), key=lambda each: each.proposal.date)


def look_up(home: Home, ids: Collection[str]) -> list[Decision]:
    """Oldest first, and without those that there are not."""
    if not home.required().ledger_file.exists():
        return []
    with open_ledger(home) as ledger:
        return _as_they_stand(read_decisions(ledger, ids=ids), load_settings(home))


def search_history(
    home: Home, *, states: Collection[str] = (), kind: str = "", words: str = ""
) -> list[str]:
    """Ids, from the latest day back. Each of `words` is in the id, day, title or reason.

    A local change's day is that of its proposal, since its date is only when it expires.
    """
    if not home.required().ledger_file.exists():
        return []
    settings, wanted = load_settings(home), words.casefold().split()
    with open_ledger(home) as ledger:
        found = ledger.execute(
            """SELECT id, (SELECT state FROM entries WHERE decision = id ORDER BY seq DESC),
                      CASE kind WHEN ? THEN date ELSE (
                          SELECT date(min(at)) FROM entries WHERE decision = id) END AS day,
                      json_extract(shown, '$.title'), json_extract(shown, '$.reason')
               FROM decisions WHERE ? IN ('', kind) ORDER BY day DESC, seq DESC""",
            [WORKOUT, kind],
        ).fetchall()
        waiting = read_decisions(ledger, ids=[row[0] for row in found if row[1] in OPEN])
    now = {each.id: each.state for each in _as_they_stand(waiting, settings)}
    return [
        name
        for name, state, *texts in found
        if (not states or now.get(name, state) in states)
        and all(word in " ".join([name, *texts]).casefold() for word in wanted)
    ]


def _as_they_stand(decisions: Iterable[Decision], settings: Settings) -> list[Decision]:
    today = settings.today()
    return [_expired(each, settings) if is_overdue(each, today) else each for each in decisions]


def _expired(decision: Decision, settings: Settings) -> Decision:
    zone = settings.local(decision.history[-1].at).tzinfo
    end = dt.datetime.combine(last_chance(decision.proposal) + dt.timedelta(1), dt.time(), zone)
    entry = Entry("expired", end, GATE, {"reason": PASSED})
    return replace(decision, history=(*decision.history, entry))
