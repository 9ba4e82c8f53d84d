"""What a check says of one sentence."""

from typing import Literal

from pydantic import BaseModel

Verdict = Literal["supported", "contradicted", "unchecked", "no-claim"]


class Checked(BaseModel):
    text: str
    verdict: Verdict
    start: int = 0  # `text` is prose[start:end]
    end: int = 0
    reason: str = ""  # for the person: what the record has, or why it could not be checked
    reads: list[str] = []  # ids on the manifest
    correction: str | None = None  # a true sentence to stand in for a contradicted one
