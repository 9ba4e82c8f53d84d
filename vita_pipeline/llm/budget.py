"""One deadline and one count of tokens, for all the calls of a piece of work."""

import time

from vita_pipeline.llm.errors import out_of_time


class Budget:
    """The time runs from its making. Tokens count whether they were sent, cached or written."""

    def __init__(self, seconds: float, tokens: int, *, within: "Budget | None" = None) -> None:
        self._deadline = time.monotonic() + seconds
        self._tokens, self._within = tokens, within

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    @property
    def tokens_left(self) -> int:
        return max(0, self._tokens)

    def share(self, part: float) -> "Budget":
        """That part of what is left. What it spends is spent here too."""
        return Budget(self.seconds_left * part, int(self.tokens_left * part), within=self)

    def spend(self, tokens: int) -> None:
        self._tokens -= tokens
        if self._within:
            self._within.spend(tokens)

    def check_time(self) -> None:
        if not self.seconds_left:
            raise out_of_time()
