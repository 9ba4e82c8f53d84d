"""What every claim of one text shares: the home, the day, and what has been read so far."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person, Settings, load_settings
from vita_pipeline.journal.profile import salvage_profile
from vita_pipeline.store.generations import connect, current_generation

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

T = TypeVar("T")


class Record:
    def __init__(self, home: Home, today: date, connection: "DuckDBPyConnection | None") -> None:
        self.home, self.today, self._connection = home, today, connection
        self._kept: dict[Hashable, object] = {}

    @property
    def exists(self) -> bool:
        return self._connection is not None

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.home)

    @property
    def person(self) -> Person:
        return self.settings.person

    @cached_property
    def sex(self) -> str | None:
        return salvage_profile(self.home)[0].sex

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        return self._connection.execute(sql, parameters).fetchall() if self._connection else []

    def once(self, key: Hashable, load: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = load()
        return cast("T", self._kept[key])


@contextmanager
def open_record(home: Home, today: date) -> Iterator[Record]:
    """While one connection is open, each further one that a measure makes is cheap."""
    with ExitStack() as stack:
        connection = stack.enter_context(connect(home)) if current_generation(home) else None
        yield Record(home, today, connection)
