"""A token among its neighbours."""

from collections.abc import Callable, Sequence
from datetime import date

from vita_pipeline.claims.language.tokens import NOTHING, Token


class Place:
    """A token with its neighbours: `place[-1]` is the one before."""

    def __init__(self, tokens: Sequence[Token], at: int, today: date = date.min) -> None:
        self._tokens, self.at, self.today = tokens, at, today

    def __getitem__(self, offset: int) -> Token:
        at = self.at + offset
        return self._tokens[at] if 0 <= at < len(self._tokens) else NOTHING

    def past(self, *tags: str, start: int = 1, step: int = 1) -> int:
        """The offset of the nearest token that has none of these tags."""
        while self[start].has(*tags):
            start += step
        return start

    def behind(self) -> list[Token]:
        """Back to the start of the clause."""
        start = self.at
        while start and not self._tokens[start - 1].has("comma", "stop", "joint", "reason", "open"):
            start -= 1
        return list(self._tokens[start : self.at])


Joined = tuple[list[Token], int] | None  # what stands for so many tokens
Rule = Callable[[Place], Joined]
