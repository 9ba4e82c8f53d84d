"""How the model is set up, as far as that can be told without a call."""

from dataclasses import dataclass
from typing import Literal

from vita_pipeline.home.settings import Mode, Settings
from vita_pipeline.llm.endpoint import find_endpoint, find_host
from vita_pipeline.llm.errors import ModelError
from vita_pipeline.llm.tiers import pin


@dataclass(frozen=True, slots=True)
class SetUp:
    enabled: bool
    mode: Mode
    name: str
    cheap_name: str
    host: str | None
    key: Literal["set", "missing", "not sent"]
    problem: str | None  # why no call could be made


def describe_setup(settings: Settings) -> SetUp:
    model = settings.model
    mode = settings.coach.mode if model.enabled else "rules"
    known = model.enabled, mode, model.name, pin(model, "cheap").name
    try:
        endpoint = find_endpoint(model)
    except ModelError as error:
        if error.outcome == "bad_address":
            return SetUp(*known, None, "not sent", str(error))
        return SetUp(*known, find_host(model), "missing", str(error))
    return SetUp(*known, endpoint.host, "set" if endpoint.key else "not sent", None)
