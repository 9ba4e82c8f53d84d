"""What the tools of one piece of writing share."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import TypeVar

from pydantic import BaseModel, ConfigDict

from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.waiting import run_for
from vita_pipeline.llm import Budget
from vita_pipeline.llm.loop import Refusal
from vita_pipeline.reads.bounds import without_paths
from vita_pipeline.reads.rendering import inert

PROPOSAL = "proposal"  # the name, on the manifest, of what the coach put on the board
# Our choices: a model that runs wild cannot flood the board, the log or a provider.
MOST_IN_A_RUN = {"proposal": 3, "log line": 5, "filing": 3, "page": 3, "sync": 1}
_LINK = re.compile(r"(?:\b[a-z]{2,10}://|\bwww\.)\S*[^\s.,;:!?)]", re.IGNORECASE)
_Result = TypeVar("_Result")


class Arguments(BaseModel):
    # An unknown argument is refused: to ignore it would do something other than was meant.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


@dataclass(frozen=True, slots=True)
class Run:
    home: Home
    today: date
    manifest: Manifest
    budget: Budget
    words: str = ""  # the person's own
    proposed: list[str] = field(default_factory=list)  # ids of decisions
    done: list[str] = field(default_factory=list)  # what the executors did, in code's words
    provider_calls: Iterator[int] = field(default_factory=itertools.count)
    _counts: Counter[str] = field(default_factory=Counter)

    def count(self, action: str) -> None:
        """Call it just before the action."""
        if self._counts[action] >= MOST_IN_A_RUN[action]:
            raise Refusal(f"Not done: the limit for a {action} is {MOST_IN_A_RUN[action]} a run.")
        self._counts[action] += 1

    def did(self, what: str) -> str:
        self.done.append(what)
        return what

    @contextmanager
    def telling(self) -> Iterator[None]:
        """For code whose errors are VITA's own words on the plan or the log."""
        try:
            yield
        except VitaError as error:
            if isinstance(error.__cause__, OSError):
                raise
            raise Refusal(without_paths(self.home, str(error))) from None

    def wait_for(self, work: Callable[[], _Result], share: float) -> _Result:
        """For work that may hang on a provider, and does no harm if it ends unattended."""
        try:
            return run_for(self.budget.seconds_left * share, work)
        except TimeoutError:
            raise Refusal("That took too long. Go on without it.") from None


def fenced(name: str, text: str) -> str:
    """Data for a model, which cannot end its own fence or begin another."""
    lines = [inert(line) for line in text.strip().splitlines()] or ["Nothing."]
    return "\n".join([f"<{name}>", *lines, f"</{name}>"])


def without_links(text: str) -> str:
    """A document could have a model put health values into an address, which a preview fetches."""
    return _LINK.sub("[link removed]", text)
