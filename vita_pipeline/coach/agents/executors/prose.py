"""A model's page or line, after the same check as a brief."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, Field

from vita_pipeline.coach.agents.run import Arguments, Run, without_links
from vita_pipeline.coach.prose.checking import Grounds, load_grounds
from vita_pipeline.coach.prose.settling import settle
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


def checked_line(run: Run, text: str) -> str:
    """For the board or the log, which are never rewritten: a false claim is sent back."""
    settled = settle(_grounds(run), _inert(" ".join(text.split())))
    if faults := [f"“{each.text}” {each.reason}" for each in settled.withheld]:
        raise Refusal(f"Not done, since the record contradicts it. {' '.join(faults)}")
    return settled.text


def checked_page(run: Run, page: Page) -> tuple[str, str]:
    """Its Markdown, and what the check made of it."""
    title = _inert(" ".join(page.title.split()))
    text = f"# {title}\n\n{_inert(page.text)}\n"
    settled = settle(_grounds(run), text)
    if not any(line.strip() and not line.startswith("#") for line in settled.text.splitlines()):
        raise Refusal("Nothing was written: the record contradicts all of it.")
    written = {each.correction for each in settled.withheld}
    supported = sum(e.verdict == "supported" and e.text not in written for e in settled.claims)
    tally = (
        f"{supported} supported, {len(settled.withheld)} corrected or withheld, "
        f"{settled.count('unchecked')} marked as unchecked"
    )
    footer = f"*Worded by a model on {run.today}. Of its claims: {tally}.*"
    return f"{settled.text}\n\n{footer}\n", f"Of its claims: {tally}."


def _grounds(run: Run) -> Grounds:
    return load_grounds(run.home, run.today, run.manifest, run.words)


def _inert(text: str) -> str:
    """A picture or a tag would have a viewer fetch an address that a document chose."""
    return re.sub(r"<(?=[A-Za-z/!?])|(?<=\])[(:]", r" \g<0> ", without_links(text))
