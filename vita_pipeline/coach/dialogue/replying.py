"""Keep a reply, and answer it. Whatever it says, it only ever proposes."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date

from vita_pipeline.coach.dialogue import wording
from vita_pipeline.coach.dialogue.acting import Actor, title_of
from vita_pipeline.coach.dialogue.pausing import PAUSES, read_pauses
from vita_pipeline.coach.dialogue.reading.message import Reading, read_reply
from vita_pipeline.coach.dialogue.travelling import Travel, note_travel
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.errors import explain
from vita_pipeline.home.settings import load_settings
from vita_pipeline.journal.replies import store_reply
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import Decision
from vita_pipeline.training.gate.board import PERSON
from vita_pipeline.training.planning.reshaping.reshape import Reshaped, reshape
from vita_pipeline.training.planning.week import NO_PROGRAMME, is_plan_due, plan_week, planning_lock
from vita_pipeline.training.sessions.pages import write_pages


@dataclass(frozen=True, slots=True)
class Replied:
    said: str  # without the alarm and the proposals
    decisions: list[Decision] = field(default_factory=list)
    is_understood: bool = True
    is_refused: bool = False  # it was understood, and could not be done
    alarm: str | None = None
    is_of_the_plan: bool = False  # the rules wrote it, and it cites nothing else of the record

    @property
    def text(self) -> str:
        proposal = wording.describe_proposal(self.decisions) if self.decisions else ""
        return "\n\n".join(filter(None, [self.alarm, self.said, proposal]))


def reply(home: Home, text: str, *, via: str = "command") -> Replied:
    """Raises `VitaError` if the words could not be stored, or the settings cannot be read."""
    if not text.strip():
        raise VitaError('The reply is empty. Try `vita reply "only 30 minutes today"`.')
    store_reply(home, text, via)
    text, today = re.sub("[\ud800-\udfff]", "\ufffd", text).strip(), load_settings(home).today()
    reading = read_reply(text, today)
    if not reading.alarm:
        return _answer(home, text, reading)
    try:
        replied = _answer(home, text, reading)
    except Exception as error:  # no fault may keep the warning from the person
        replied = Replied(f"{wording.KEPT} {explain(error)}", is_refused=True)
    return replace(replied, alarm=reading.alarm)


def _answer(home: Home, text: str, reading: Reading) -> Replied:
    replied = replace(_act(home, text, reading), is_of_the_plan=True) if reading.wishes else None
    if replied and replied.is_understood:
        return replied
    return _without_rules(home, reading.today, text, reading, replied)


def _act(home: Home, text: str, reading: Reading) -> Replied:
    actor = Actor(reading, Travel())
    with planning_lock(home):
        # Before the trip is written, so that what it changes is one decision and not one a day.
        obstacle = _plan(home, reading.today)
        try:
            actor.travel = note_travel(home, reading)
            if obstacle:
                raise obstacle
            done = _propose(home, text, actor)
        except wording.Unsure as unsure:
            kept = "The sessions stay as they are." if actor.travel.is_written else wording.KEPT
            lines = [*actor.travel.said, f"{unsure} {kept}"]
            return Replied("\n".join(lines), is_understood=actor.travel.is_written)
        except VitaError as error:
            lines = [*actor.travel.said, f"Your words are kept, but nothing was proposed. {error}"]
            is_enough = actor.travel.is_written and str(error) == NO_PROGRAMME
            return Replied("\n".join(lines), is_refused=not is_enough)
    with suppress(VitaError):  # the pages are made again with the next plan
        write_pages(home)
    lines = [f"Read as: {'; '.join(dict.fromkeys(actor.read_as))}."] * bool(actor.read_as)
    lines += [*actor.travel.said, *done.remarks, *dict.fromkeys(actor.advice)]
    if reading.doubt or reading.has_more:
        lines.append("The rest of your words is kept, and changes nothing.")
    lines += ["Send your question by itself, and I will answer it."] * reading.is_question
    lines += [wording.CANNOT_DECIDE] * (reading.decides and not done.decisions)
    if not done.decisions:
        lines.append("No planned session needs to change, so nothing was proposed.")
    return Replied("\n".join(lines).strip(), done.decisions)


def _propose(home: Home, text: str, actor: Actor) -> Reshaped:
    """A hold or a deload is a decision of its own kind, beside that for the days."""
    reading, done = actor.reading, Reshaped()
    paused = read_pauses(home, reading, text) if reading.of(*PAUSES) else []
    if any(each.kind not in PAUSES for each in reading.wishes):
        today, title = load_settings(home).today(), title_of(reading)
        reason = f"You wrote: “{text}”"
        done = reshape(home, today, actor, by=PERSON, reason=reason, title=title, plans_first=False)
    for read_as, propose in paused:
        try:
            done.decisions.append(propose())
            actor.read_as.append(read_as)
        except VitaError as error:
            if not done.decisions:
                raise
            done.remarks.append(str(error))
    return done


def _plan(home: Home, today: date) -> VitaError | None:
    try:
        if is_plan_due(home, today):
            plan_week(home, today)
    except VitaError as error:
        return error
    return None


def _without_rules(
    home: Home, today: date, text: str, reading: Reading, unsure: Replied | None
) -> Replied:
    """`unsure` is what the rules would ask back."""
    if reading.alarm:
        return Replied(wording.KEPT, is_understood=not unsure)
    if reading.is_question and not unsure:
        from vita_pipeline.coach.dialogue.answering import answer

        given = answer(home, text)
        said = "\n".join([given.text, *given.fell_back])
        return Replied(said, _waiting(home, today, given.proposed))
    if reading.decides and not unsure:
        return Replied(f"{wording.CANNOT_DECIDE} {wording.KEPT}")
    doubt = reading.doubt or "I did not understand that."
    by_rules = unsure.said if unsure else f"{doubt} {wording.KEPT}\n{wording.EXAMPLES}"
    if not load_settings(home).coaches_by_model:
        return unsure or Replied(by_rules, is_understood=False)
    from vita_pipeline.coach.dialogue.referring import refer

    said, fell_back, proposed = refer(home, today, text)
    decisions = _waiting(home, today, proposed)
    if decisions and not said:
        by_rules = "Your words are kept. Before it stopped, the model made a proposal."
    lines = [said] if said else [by_rules, *fell_back]
    is_of_the_plan = bool(unsure) and not said
    return Replied("\n".join(lines), decisions, bool(said), is_of_the_plan=is_of_the_plan)


def _waiting(home: Home, today: date, ids: list[str]) -> list[Decision]:
    waiting = load_decisions(home, today, states=["proposed"]) if ids else []
    return [each for each in waiting if each.id in ids]
