"""Answer a question from the record: by the model if it is on and works, else by the rules."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date

from vita_pipeline.claims.amending import amend
from vita_pipeline.claims.checking import check_prose
from vita_pipeline.claims.manifest import Manifest, Read
from vita_pipeline.claims.sentences import split_sentences
from vita_pipeline.claims.verdicts import Checked
from vita_pipeline.coach.dialogue.questions import limits
from vita_pipeline.coach.dialogue.questions.choosing import choose_reads
from vita_pipeline.coach.dialogue.questions.citing import cited_in, relevant_works
from vita_pipeline.coach.dialogue.questions.question import Question, read_question
from vita_pipeline.coach.dialogue.questions.rules import write_by_rules
from vita_pipeline.coach.dialogue.questions.sources import Citation, Source, sources_of
from vita_pipeline.coach.memory.recalling import recall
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
        alarm = limits.alarm(asked)
        given = Answer("", "rules")
        if words and not alarm and settings.model.enabled and settings.coach.mode != "rules":
            given = _by_model(home, reader, asked, words)
        if not alarm and not given.text:
            given = replace(_by_rules(home, reader, asked), fell_back=given.fell_back)
    # Code adds these, so that neither a model nor a fault of the checker's can lose one.
    lead = [alarm, *critical] if alarm else [*critical, *limits.cautions(asked)]
    lines = [line for line in given.text.split("\n") if line not in lead]
    text = "\n\n".join(filter(None, ["\n".join(lead), "\n".join(lines).strip()]))
    citations = [Citation(work.key, work.title, work.doi) for work in cited_in(text)]
    return replace(given, text=text, citations=citations)


def _by_rules(home: Home, reader: Reader, question: Question) -> Answer:
    """Each claim is word for word a statement of the read that supports it."""
    paragraphs = [each for each in write_by_rules(home, reader, question) if each]
    text = "\n\n".join("\n".join(line.text for line in each) for each in paragraphs)
    shown = [(line, line.read) for each in paragraphs for line in each if line.read]
    claims = [
        Checked(text=line.text[start:end], verdict="supported", reads=[read.id])
        for line, read in shown
        if line.is_claim
        for start, end in split_sentences(line.text)
    ]
    return Answer(text, "rules", claims, sources_of([read for _, read in shown], text))


def _by_model(home: Home, reader: Reader, question: Question, words: str) -> Answer:
    """Without a text if the rules have to answer."""
    from vita_pipeline.coach.agents.falling_back import write_or_fall_back
    from vita_pipeline.coach.agents.orchestrator import Task
    from vita_pipeline.coach.agents.second_pass import second_pass

    today, manifest = question.today, reader.manifest
    reader.load_defaults()
    for pick in choose_reads(question):  # the pipeline mode cannot ask for them itself
        reader.call(pick.name, pick.arguments, "default")
    for work in relevant_works(question):
        reader.call("citation", {"key": work.key}, "default")
    reader.call("bibliography", {"words": words, "limit": 3}, "default")

    def review(draft: str) -> list[str]:
        checked = _within_limits(check_prose(home, draft, today, manifest))
        return [f"“{e.text}” {e.reason}" for e in checked if e.verdict == "contradicted"]

    log = _log(home, today)
    task = Task(kind="answer", notes=_NOTES, log=log, words=words)
    tried = write_or_fall_back(home, today, task, manifest=manifest, review=review)
    if tried.text is None:
        return Answer("", "rules", fell_back=[*tried.fell_back, *_waiting(tried.proposed)])
    checked = _within_limits(check_prose(home, tried.text, today, manifest))
    checked = second_pass(home, checked, manifest, log, tried.budget)
    verdicts = {"supported" if each.correction else each.verdict for each in checked}
    if "contradicted" in verdicts and "supported" not in verdicts:
        reasons = [*tried.fell_back, _NOTHING_HELD, *_waiting(tried.proposed)]
        return Answer("", "rules", fell_back=reasons)
    ids = {key for e in checked if e.verdict == "supported" or e.correction for key in e.reads}
    given = _settled(tried.text, tried.mode, checked, [e for e in manifest.reads if e.id in ids])
    text = "\n\n".join([given.text, *_waiting(tried.proposed)])
    return replace(given, text=text, fell_back=tried.fell_back)


def _within_limits(checked: list[Checked]) -> list[Checked]:
    return [
        each.model_copy(update={"verdict": "contradicted", "reason": why, "correction": None})
        if (why := limits.overstep(each.text))
        else each
        for each in checked
    ]


def _log(home: Home, today: date) -> str:
    with suppress(VitaError, OSError):  # a question can be answered without it
        return recall(home, today).text
    return ""


def _waiting(proposed: Sequence[str]) -> list[str]:
    return [f"Proposed, and waiting for you on `vita board`: {', '.join(proposed)}."] * bool(
        proposed
    )


def _settled(draft: str, mode: Mode, checked: list[Checked], reads: list[Read]) -> Answer:
    """Its claims are those that stand in the amended text."""
    text, claims, at = amend(draft, checked).strip(), [], 0
    for each in (each for each in checked if each.verdict != "no-claim"):
        alone = each.model_copy(update={"start": 0, "end": len(each.text)})
        said = amend(each.text, [alone]).strip()
        if said and (start := text.find(said, at)) >= 0:
            at = start + len(said)
            verdict = "supported" if each.verdict == "contradicted" else each.verdict
            claims.append(Checked(text=said, verdict=verdict, reads=each.reads))
    if wrong := sum(each.verdict == "contradicted" for each in checked):
        text += f"\n\nCorrected or withheld after a check: {counted(wrong, 'sentence')}."
    return Answer(text, mode, claims, sources_of(reads, text))
