"""What a read is: a name, words to find it by, its arguments and a function."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator

from vita_pipeline.journal.days import typed_day
from vita_pipeline.llm.schemas import lean
from vita_pipeline.measures.wording import first_of
from vita_pipeline.reads.context import Context

MOST_ROWS = 200


def _day(given: object, info: ValidationInfo) -> date:
    today = (info.context or {})["today"]
    day = typed_day(str(given), today=today, looking="back")
    if not 1900 <= day.year < 2200:
        raise ValueError(f"{day} is not between 1900 and 2199")
    return day


Day = Annotated[date, BeforeValidator(_day)]
Name = Annotated[str, Field(min_length=1, max_length=300)]
Limit = Annotated[int, Field(ge=1, le=MOST_ROWS)]


class Arguments(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
        defer_build=True,
    )


class Span(Arguments):
    first: Day | None = Field(default=None, description="The first day")
    last: Day | None = Field(default=None, description="The last day, included")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.first and self.last and self.last < self.first:
            raise ValueError(f"`last`, {self.last}, is before `first`, {self.first}")
        return self

    def days(self, today: date, usual: int) -> tuple[date, date]:
        """Where a bound is missing: the `usual` number of days up to today."""
        last = self.last or max(today, self.first or today)
        return self.first or first_of(usual, last), last


class Paged(Arguments):
    part: int = Field(default=1, ge=1, le=10_000, description="Of a text too long for one read")


@dataclass(frozen=True, slots=True)
class Result:
    statements: Sequence[str] = ()
    rows: Sequence[Mapping[str, Any]] = ()
    quoted: str = ""
    cut: str | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    description: str
    run: Callable[[Context, Any], Result]
    arguments: type[Arguments] = Arguments
    keywords: str = ""  # what people say for it, beyond the description
    needs_record: bool = False
    folders: tuple[str, ...] = ()  # of the home, whose files it parses
    is_raw: bool = False  # it gives rows as they are stored, which another read may put in words


class Listed(NamedTuple):
    name: str
    description: str
    arguments: dict[str, Any]  # a JSON schema


def listed_of(entry: Entry, hint: str = "") -> Listed:
    schema = deepcopy(_schema_of(entry.arguments))
    return Listed(entry.name, f"{entry.description} {hint}".strip(), schema)


@lru_cache(maxsize=256)
def _schema_of(arguments: type[Arguments]) -> dict[str, Any]:
    return lean(arguments.model_json_schema())
