"""An answer from the record's own statements."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from vita_pipeline.claims.manifest import Read
from vita_pipeline.coach.dialogue.questions import goal_steps, limits
from vita_pipeline.coach.dialogue.questions.choosing import Pick, choose_reads, guess_reads
from vita_pipeline.coach.dialogue.questions.citing import relevant_works
from vita_pipeline.coach.dialogue.questions.question import Question
from vita_pipeline.evidence.bibliography import Reference
from vita_pipeline.home import Home, VitaError
from vita_pipeline.journal.goals import load_goals
from vita_pipeline.reads.reader import Reader

_OF_PROVENANCE = re.compile("Known only|Read as|second-hand|abstract")  # `vita cite` has these


class Line(NamedTuple):
    text: str
    read: Read | None = None
    is_claim: bool = False  # a statement of the read's, and not someone's words


def write_by_rules(home: Home, reader: Reader, question: Question) -> list[list[Line]]:
    """Paragraphs of lines."""
    is_cautioned, works = bool(limits.cautions(question)), relevant_works(question)
    of_goals, picks = goal_steps.asks_of_goals(question), choose_reads(question)
    named = _goal_lines(home, reader, question, every=False)
    if of_goals and question.has("goals?|habits?|streaks?") and (named or not picks):
        picks = []
    elif not (picks or named or of_goals or works or is_cautioned):
        picks = guess_reads(question)
    found = [line for pick in picks for line in _lines(reader, pick)]
    found = list({line.text: line for line in found}.values())
    if found and _misses_its_time(question, picks):
        found.insert(0, Line(limits.NOT_OF_THAT_TIME))
    elif found and question.has(limits.SOME_DAYS) and not question.is_ahead:
        found.insert(0, Line(limits.NOT_SINGLED_OUT))
    cited = [_cite(reader, work) for work in works]
    goals = named if of_goals or not found or limits.asks_for_judgement(question) else []
    if found or cited or goals:
        is_short = limits.asks_for_judgement(question) and not _is_planned(picks)
        closing = limits.CANNOT_EXPLAIN if is_short and not is_cautioned else limits.ONLY_LOOKED_UP
        return [found, goals, cited, [Line(closing)]]
    if is_cautioned:
        return [[Line(limits.WHAT_RULES_DO)]]
    goals = _goal_lines(home, reader, question, every=True) or [Line(goal_steps.NO_GOALS)]
    if of_goals:
        return [goals, [Line(limits.ONLY_LOOKED_UP)]]
    lead = [Line("Meanwhile, where your first goal stands:")] * goals[0].is_claim
    return [[Line(limits.CANNOT_ANSWER)], [*lead, *goals[:1]]]


def _misses_its_time(question: Question, picks: list[Pick]) -> bool:
    """Today's figures must not pass for those of days that are over."""
    is_over = question.span is not None and question.span.last < question.today
    days = (each.arguments.get(key) for each in picks for key in ("first", "last", "date", "name"))
    return is_over and not any(isinstance(each, date) for each in days)


def _is_planned(picks: list[Pick]) -> bool:
    """The planner gives its own reasons."""
    return any(each.name in ("plan", "holds") for each in picks)


def _cite(reader: Reader, work: Reference) -> Line:
    caveat = f" {work.caveat.partition('. ')[0].rstrip('.')}." if work.caveat else ""
    caveat = "" if _OF_PROVENANCE.search(caveat) else caveat
    read = reader.call("citation", {"key": work.key}, "default")
    return Line(f"From {work.key}: {work.note}{caveat}", read)


def _lines(reader: Reader, pick: Pick) -> list[Line]:
    read = reader.call(pick.name, pick.arguments, "default")
    if read.error:
        return [Line(read.error)]
    lines = [Line(each, read, is_claim=True) for each in read.statements]
    lines += [Line(f"> {each}", read) for each in read.quoted.splitlines() if each.strip()]
    wanted = [e for e in lines if not pick.only or re.search(pick.only, e.text.removeprefix("> "))]
    if not wanted and pick.name in ("metric", "recovery"):
        wanted = lines[:1]  # it says what is missing
    rest = len(wanted) - pick.most
    is_a_list = pick.most >= 6 and rest > 0  # a shorter pick takes only the lead on purpose
    more = [Line(f"And {rest} more: `vita read {pick.name}`.")] if is_a_list else []
    return [*wanted[: pick.most], *more]


def _goal_lines(home: Home, reader: Reader, question: Question, *, every: bool) -> list[Line]:
    if problem := reader.call("goals", {}, "default").error:
        return [Line(problem)] * every
    with suppress(VitaError):  # a mistake in another file, which the reads have reported
        loaded = load_goals(home)
        goals = loaded.entries if every else goal_steps.goals_named(home, question)
        said = [" ".join(e.split()) for e in goal_steps.coach_goals(home, question.today, goals)]
        read = reader.manifest.add(Read(name="goals", by="default", statements=said))
        problems = [Line(each) for each in loaded.problems] * every
        return [*(Line(each, read, is_claim=True) for each in said), *problems]
    return []
