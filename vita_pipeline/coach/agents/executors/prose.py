"""A model's page or line, after the same check as a brief."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, Field

from vita_pipeline.claims.amending import amend
from vita_pipeline.claims.checking import check_prose
from vita_pipeline.coach.agents.run import Arguments, Run, without_links
from vita_pipeline.llm.loop import Refusal

VERSION = 1
_LEAST_WORDS = 2
_MOST_NAME_CHARACTERS = 60


def _in_words(text: str) -> str:
    if len(re.findall(r"[^\W\d_]{2,}", text)) < _LEAST_WORDS:
        raise ValueError("say why, in a sentence")
    return text


Reason = Annotated[
    str, Field(max_length=400, description="One sentence for the person"), AfterValidator(_in_words)
]


class Page(Arguments):
    title: str = Field(min_length=1, max_length=100, description="The subject, without figures")
    text: str = Field(min_length=1, max_length=12_000, description="Paragraphs and lists")

    @property
    def name(self) -> str:
        """For its file: letters and digits, so never a path."""
        words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", self.title).casefold())
        return "-".join(words)[:_MOST_NAME_CHARACTERS].strip("-") or "untitled"


def checked_line(run: Run, text: str, *, is_claim: bool = True) -> str:
    """For the board or the log, which are never rewritten: a false claim is sent back."""
    line = _inert(" ".join(text.split()))
    checked = check_prose(run.home, line, run.today, run.manifest)
    if faults := [f"“{e.text}” {e.reason}" for e in checked if e.verdict == "contradicted"]:
        raise Refusal(f"Not done, since the record contradicts it. {' '.join(faults)}")
    return amend(line, checked) if is_claim else line


def checked_page(run: Run, page: Page) -> tuple[str, str]:
    """Its Markdown, and what the check made of it."""
    title = _inert(" ".join(page.title.split()))
    text = f"# {title}\n\n{_inert(page.text)}\n"
    checked = check_prose(run.home, text, run.today, run.manifest)
    amended = amend(text, checked)
    if not any(line.strip() and not line.startswith("#") for line in amended.splitlines()):
        raise Refusal("Nothing was written: the record contradicts all of it.")
    verdicts = [each.verdict for each in checked]
    tally = (
        f"{verdicts.count('supported')} supported, {verdicts.count('contradicted')} corrected or "
        f"withheld, {verdicts.count('unchecked')} marked as unchecked"
    )
    footer = f"*Worded by a model on {run.today}. Of its claims: {tally}.*"
    return f"{amended.strip()}\n\n{footer}\n", f"Of its claims: {tally}."


def _inert(text: str) -> str:
    """A picture or a tag would have a viewer fetch an address that a document chose."""
    return re.sub(r"<(?=[A-Za-z/!?])|(?<=\])[(:]", r" \g<0> ", without_links(text))
