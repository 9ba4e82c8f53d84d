"""Answer a question from the record: by the model if it is on and works, else by the rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from vita_pipeline.claims.amending import amend
from vita_pipeline.claims.checking import check_prose
from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.claims.verdicts import Checked
from vita_pipeline.coach.dialogue.questions import limits
from vita_pipeline.coach.dialogue.questions.choosing import choose_reads
from vita_pipeline.coach.dialogue.questions.citing import cited_in, relevant_works
from vita_pipeline.coach.dialogue.questions.question import Question, read_question
from vita_pipeline.coach.dialogue.questions.rules import write_by_rules
from vita_pipeline.coach.dialogue.questions.sources import Citation, Source, sources_of
from vita_pipeline.coach.dialogue.reading.alarms import alarm
from vita_pipeline.coach.prose.checking import faults, load_grounds, of_the_rules
from vita_pipeline.coach.prose.settling import settle
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import Mode, load_settings
from vita_pipeline.measures.wording import counted
from vita_pipeline.reads.reader import Reader
from vita_pipeline.store.generations import current_generation
from vita_pipeline.trends.critical import critical_notices

MOST_CHARS = 2000
_NOTHING_HELD = "The record bore out nothing that the model wrote, so the rules answer."
_NOTES = (
    "Code puts any critical result, and any caution on medication or diagnosis, before your "
    "answer. Cite a work by its key, and only if it bears on the question."
)


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    mode: Mode
    claims: list[Checked] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    fell_back: list[str] = field(default_factory=list)  # why a mode before this one did not answer
    proposed: list[str] = field(default_factory=list)  # ids of decisions


def answer(home: Home, question: str) -> Answer:
    if len(question) > MOST_CHARS:
        raise VitaError(
            f"The question has over {MOST_CHARS:,} characters. Shorten it; to check a long text "
            "against your record, use `vita verify`."
        )
    settings = load_settings(home.required())
    today, words = settings.today(), question.encode("utf-8", "replace").decode().strip()
    critical = critical_notices(home) if current_generation(home) else []
    with Reader(home, today, Manifest()) as reader:
        asked = read_question(reader, words, today)
        warning, given = alarm(words), Answer("", "rules")
        if words and not warning and settings.coaches_by_model:
            given = _by_model(home, reader, asked, words)
        if not warning and not given.text:
            by_rules = _by_rules(home, reader, asked)
            given = replace(by_rules, fell_back=given.fell_back, proposed=given.proposed)
    # Code adds these, so that neither a model nor a fault of the checker's can lose one.
    lead = [warning, *critical] if warning else [*critical, *limits.cautions(asked)]
    lines = [line for line in given.text.split("\n") if line not in lead]
    text = "\n\n".join(filter(None, ["\n".join(lead), "\n".join(lines).strip()]))
    citations = [Citation(work.key, work.title, work.doi) for work in cited_in(text)]
    return replace(given, text=text, citations=citations)


def _by_rules(home: Home, reader: Reader, question: Question) -> Answer:
    """Each claim is a statement of a read, and is marked if the checker disputes it."""
    paragraphs = [each for each in write_by_rules(home, reader, question) if each]
    text = "\n\n".join("\n".join(line.text for line in each) for each in paragraphs)
    shown = [(line, line.read) for each in paragraphs for line in each if line.read]
    checked = check_prose(home, text, question.today, reader.manifest)
    claims, start = list[Checked](), 0
    for line in (line for each in paragraphs for line in each):
        start = text.index(line.text, start)
        end = start + len(line.text)
        if line.is_claim and line.read:
            claims += [_stated(e, line.read.id) for e in checked if start <= e.start < end]
        start = end
    sources = sources_of([read for _, read in shown], text)
    return Answer(amend(text, claims), "rules", _as_shown(claims), sources)


def _stated(checked: Checked, read: str) -> Checked:
    if checked.verdict != "contradicted":
        checked = checked.model_copy(update={"verdict": "supported"})
    return of_the_rules(checked).model_copy(update={"reads": [read]})


def _by_model(home: Home, reader: Reader, question: Question, words: str) -> Answer:
    """Without a text if the rules have to answer."""
    from vita_pipeline.coach.agents.falling_back import write_or_fall_back
    from vita_pipeline.coach.agents.orchestrator import Task

    today, manifest = question.today, reader.manifest
    reader.load_defaults()
    for pick in choose_reads(question):  # the pipeline mode cannot ask for them itself
        reader.call(pick.name, pick.arguments, "default")
    for work in relevant_works(question):
        reader.call("citation", {"key": work.key}, "default")
    reader.call("bibliography", {"words": words, "limit": 3}, "default")
    grounds = load_grounds(home, today, manifest, words)
    task = Task(kind="answer", notes=_NOTES, log=grounds.remembered.text, words=words)
    review = partial(faults, grounds)
    tried = write_or_fall_back(home, today, task, manifest=manifest, review=review)
    waiting = _waiting(tried.proposed)
    if tried.text is None:
        return Answer("", "rules", fell_back=[*tried.fell_back, *waiting], proposed=tried.proposed)
    settled = settle(grounds, tried.text, tried.budget)
    is_corrected = any(each.correction for each in settled.withheld)
    if settled.withheld and not is_corrected and not settled.count("supported"):
        reasons = [*tried.fell_back, _NOTHING_HELD, *waiting]
        return Answer("", "rules", fell_back=reasons, proposed=tried.proposed)
    ids = {key for each in settled.claims if each.verdict == "supported" for key in each.reads}
    sources = sources_of([each for each in manifest.reads if each.id in ids], settled.text)
    wrong = len(settled.withheld)
    note = [f"Corrected or withheld after a check: {counted(wrong, 'sentence')}."] * bool(wrong)
    text = "\n\n".join([settled.text, *note, *waiting])
    claims = _as_shown(settled.claims)
    return Answer(text, tried.mode, claims, sources, [], tried.fell_back, tried.proposed)


def _waiting(proposed: Sequence[str]) -> list[str]:
    return [f"Proposed, and waiting for you on `vita board`: {', '.join(proposed)}."] * bool(
        proposed
    )


def _as_shown(claims: Sequence[Checked]) -> list[Checked]:
    """With their marks."""
    alone = (each.model_copy(update={"start": 0, "end": len(each.text)}) for each in claims)
    return [
        Checked(text=amend(each.text, [each]), verdict=each.verdict, reads=each.reads)
        for each in alone
        if each.verdict != "no-claim"
    ]
