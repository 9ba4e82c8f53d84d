"""What a check is given, and what it gives."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from vita_pipeline.home import Home
from vita_pipeline.home.settings import Settings, load_settings

State = Literal["ok", "warning", "problem", "skipped"]


class Found(NamedTuple):
    state: State
    found: str
    mend: str | None = None  # a command stands in backticks


class HaltError(Exception):
    """A finding after which neither its check nor those that need it can go on."""

    def __init__(self, found: Found) -> None:
        self.found = found


@dataclass(frozen=True)
class Patient:
    home: Home
    ports: Mapping[str, int]  # by the option of `vita up` that names each

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.home)


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    look: Callable[[Patient], Iterable[Found]]
    well: str = ""  # what is said if it finds nothing
    mend: str = "Do as it says."  # for an error that it runs into
    needs: tuple[str, ...] = ("home",)  # checks that must have come to their end


def ok(found: str) -> Found:
    return Found("ok", found)


def warning(found: str, mend: str) -> Found:
    return Found("warning", found, mend)


def problem(found: str, mend: str) -> Found:
    return Found("problem", found, mend)


def size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.0f} MB"
