"""The one role that judges. It reads, delegates, and revises its draft against the review."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Literal

from pydantic import Field

from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.coach.agents.definitions import ORCHESTRATOR, load_definition
from vita_pipeline.coach.agents.delegating import delegating_tool
from vita_pipeline.coach.agents.reading import reading_tools
from vita_pipeline.coach.agents.run import PROPOSAL, Arguments, Run, fenced, without_links
from vita_pipeline.home import Home
from vita_pipeline.llm import Budget, ModelError
from vita_pipeline.llm.loop import Done, Refusal, Tool, converse
from vita_pipeline.reads.rendering import render

Review = Callable[[str], list[str]]
ModelMode = Literal["agent", "pipeline"]

# Our choices.
MOST_REVISIONS = 2
_MOST_EVIDENCE_CHARACTERS = 40_000
_MOST_FAULTS = 20
_WORDS = {"brief": 200, "answer": 250, "reply": 80}  # as the definition asks
_SLACK = 1.5
_MOST_DRAFT_CHARACTERS = 6000


@dataclass(frozen=True, slots=True)
class Task:
    kind: Literal["brief", "answer", "reply"]
    notes: str
    log: str
    words: str = ""  # the person's question or reply


@dataclass(frozen=True, slots=True)
class Written:
    text: str  # it may still have faults: the caller checks and amends it
    proposed: list[str]


class _Draft(Arguments):
    text: str = Field(min_length=1, description="The whole text, as the person will read it")


def write(
    home: Home,
    today: date,
    task: Task,
    *,
    mode: ModelMode,
    manifest: Manifest,
    review: Review,
    budget: Budget,
    proposed: list[str] | None = None,
    given: int | None = None,
) -> Written:
    """Raises ModelError. `proposed` gains each decision's id at once, so a failure loses none.

    After a failed attempt, `given` is the number of reads that the manifest had before it.
    """
    definition = load_definition(ORCHESTRATOR)
    run = Run(home, today, manifest, budget, task.words, [] if proposed is None else proposed)
    desk = _Desk(review, _WORDS[task.kind])
    is_agent = mode == "agent"
    parts = definition.instructions, definition.parts[mode], definition.parts[task.kind]
    text = converse(
        definition.client(home),
        role=definition.role,
        system="\n\n".join(parts),
        opening=_opening(today, task, manifest, given),
        tools=orchestrator_tools(run, desk.publish) if is_agent else [],
        budget=budget,
        most_turns=definition.most_turns if is_agent else MOST_REVISIONS + 2,
        on_text=desk.take,
    )
    return Written(text, run.proposed)


def orchestrator_tools(run: Run, publish: Callable[[_Draft], Done]) -> list[Tool]:
    about = "Hand in the text. Code checks it, and either takes it or gives you its faults."
    tools = [*reading_tools(run), delegating_tool(run), Tool("publish", about, _Draft, publish)]
    return load_definition(ORCHESTRATOR).scope(tools)


def _opening(today: date, task: Task, manifest: Manifest, given: int | None) -> str:
    """What an earlier attempt read is left out, but not what it proposed."""
    reads = [each for each in manifest.reads[:given] if each.by != "checker"]
    reads += [each for each in manifest.reads if each.name == PROPOSAL and each not in reads]
    parts = [
        f"Today is {today:%A}, {today}.",
        f"The evidence:\n{render(reads, _MOST_EVIDENCE_CHARACTERS)}",
        f"The training log:\n{fenced('log', task.log)}",
        f"Code's notes for this {task.kind}:\n{fenced('notes', task.notes)}",
    ]
    if task.words:
        parts.append(f"The person says:\n{fenced('person', task.words)}")
    return "\n\n".join([*parts, f"Write the {task.kind}."])


class _Desk:
    """Takes a draft, or sends it back."""

    def __init__(self, review: Review, words: int) -> None:
        self._review, self._words, self._revisions = review, words, 0

    def publish(self, draft: _Draft) -> Done:
        taken = self.take(draft.text)
        if isinstance(taken, str):
            raise Refusal(taken)
        return taken

    def take(self, text: str) -> str | Done:
        text = without_links(text)
        is_last = self._revisions >= MOST_REVISIONS
        is_runaway = len(text) > _MOST_DRAFT_CHARACTERS
        if is_runaway and is_last:
            raise ModelError("too_long", "the model's text stayed far too long. Try another model.")
        faults = [] if is_last or is_runaway else self._faults(text)
        if is_runaway or (not is_last and len(text.split()) > _SLACK * self._words):
            faults.append(f"It is too long. Keep to {self._words} words.")
        if not faults:
            return Done(text)
        self._revisions += 1
        listed = fenced("faults", "\n".join(f"- {each}" for each in faults))
        return f"Not published. Mend or drop each fault, and hand in the whole text.\n{listed}"

    def _faults(self, text: str) -> list[str]:
        try:
            return self._review(text)[:_MOST_FAULTS]
        except Exception as error:
            raise ModelError("no_review", "the draft could not be checked. Try again.") from error
