"""The log of what each request used and cost. It holds nothing that was sent or answered."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from vita_pipeline.home import Home, clock
from vita_pipeline.home.files import append_to_log
from vita_pipeline.home.settings import Model
from vita_pipeline.llm.errors import ModelError, Reach

VERSION = 1

# Of the price of input, for a cache that lasts five minutes.
_CACHE_WRITE, _CACHE_READ = 1.25, 0.1


@dataclass(frozen=True, slots=True)
class Tokens:
    input_tokens: int = 0
    output_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0

    @property
    def read(self) -> int:
        return self.input_tokens + self.cache_creation_input_tokens + self.cache_read_input_tokens

    def cost_usd(self, settings: Model) -> float:
        read = (
            self.input_tokens
            + _CACHE_WRITE * self.cache_creation_input_tokens
            + _CACHE_READ * self.cache_read_input_tokens
        )
        written = self.output_tokens * settings.output_usd_per_million
        return round((read * settings.input_usd_per_million + written) / 1e6, 6)


def log_file(home: Home) -> Path:
    return home.meta / "model-usage.jsonl"


class UsageLog:
    def __init__(self, home: Home, settings: Model) -> None:
        self._path, self._settings = log_file(home), settings

    def check(self) -> None:
        """Nothing is to be spent that cannot be logged."""
        with self._writing():
            self._path.open("a+b").close()

    def add(self, *, role: str, host: str, outcome: str, tokens: Tokens) -> None:
        entry = {
            "version": VERSION,
            "at": clock.stamp(),
            "role": role,
            "model": self._settings.name,
            "host": host,
            "outcome": outcome,
            **asdict(tokens),
            "cost_usd": tokens.cost_usd(self._settings),
        }
        with self._writing():
            append_to_log(self._path, json.dumps(entry).encode())

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            yield
        except OSError as error:
            cause = f"{self._path} cannot be written ({error.strerror}). Make it writable."
            raise ModelError("no_log", cause, Reach.ALL) from error
