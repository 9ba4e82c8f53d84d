"""Each role's model, instructions and tools, from the file of its name beside this one."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.home.toml_files import read_toml, validated
from vita_pipeline.llm import Client
from vita_pipeline.llm.loop import Tool
from vita_pipeline.llm.tiers import Tier, pin

VERSION = 1
ORCHESTRATOR, VERIFIER = "orchestrator", "verifier"
EXECUTORS = ("device_plans", "platform_records", "reports", "tracker", "documentation")
_JUDGING = {"publish", "delegate"}


class Definition(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1]
    role: str  # as the usage log names it
    about: str
    tier: Tier
    tools: tuple[str, ...]
    most_turns: int = Field(ge=1)
    instructions: str
    parts: dict[str, str] = {}  # more instructions, for one mode or one kind of task

    @model_validator(mode="after")
    def _has_one_judge(self) -> Self:
        if self.role != ORCHESTRATOR and _JUDGING & {*self.tools}:
            raise ValueError("only the orchestrator publishes or delegates")
        return self

    def scope(self, tools: Iterable[Tool]) -> list[Tool]:
        """All that this role is offered, and all that a call of its can reach."""
        by_name = {tool.name: tool for tool in tools}
        return [by_name[name] for name in self.tools]

    def client(self, home: Home) -> Client:
        return Client(pin(load_settings(home).model, self.tier), home=home)


@cache
def load_definition(role: str) -> Definition:
    path = Path(__file__).with_name(f"{role}.toml")
    return validated(Definition, read_toml(path, known=VERSION), path)
