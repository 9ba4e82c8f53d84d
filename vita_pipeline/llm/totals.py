"""The usage log, added up by role and model."""

from dataclasses import dataclass, field
from datetime import date

from pydantic import AwareDatetime, BaseModel, Field, NonNegativeInt, ValidationError

from vita_pipeline.home import Home
from vita_pipeline.home.files import decode_text, refuse_newer
from vita_pipeline.home.settings import load_settings
from vita_pipeline.llm.usage import VERSION, log_file


class _Versioned(BaseModel):
    version: int


class _Line(BaseModel):
    at: AwareDatetime
    role: str
    model: str
    outcome: str
    input_tokens: NonNegativeInt
    output_tokens: NonNegativeInt
    cache_creation_input_tokens: NonNegativeInt
    cache_read_input_tokens: NonNegativeInt
    cost_usd: float = Field(ge=0, allow_inf_nan=False)


@dataclass(slots=True)
class Total:
    role: str
    model: str
    calls: int = 0
    failed: int = 0
    input_tokens: int = 0  # the cached among them
    cached_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0


@dataclass(frozen=True, slots=True)
class Totals:
    rows: list[Total] = field(default_factory=list)  # the dearest first
    unreadable: list[int] = field(default_factory=list)  # numbers of lines


def add_up(home: Home, first: date) -> Totals:
    path, settings = log_file(home), load_settings(home)
    lines = decode_text(path.read_bytes()).split("\n") if path.exists() else []
    totals, unreadable = dict[tuple[str, str], Total](), list[int]()
    zone = settings.zone()
    for number, text in enumerate(lines, 1):
        try:
            refuse_newer(path, _Versioned.model_validate_json(text).version, known=VERSION)
            line = _Line.model_validate_json(text)
            if line.at.astimezone(zone).date() >= first:
                key = line.role, line.model
                _add(totals.setdefault(key, Total(*key)), line)
        except (ValidationError, OverflowError):
            unreadable += [number] * bool(text.strip())
    return Totals(sorted(totals.values(), key=lambda e: (-e.cost_usd, e.role)), unreadable)


def _add(total: Total, line: _Line) -> None:
    cached = line.cache_read_input_tokens
    total.calls += 1
    total.failed += line.outcome != "answered"
    total.input_tokens += line.input_tokens + line.cache_creation_input_tokens + cached
    total.cached_tokens += cached
    total.output_tokens += line.output_tokens
    total.cost_usd = round(total.cost_usd + line.cost_usd, 6)
