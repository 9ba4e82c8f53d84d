"""Every read behind a piece of prose, so that its checker sees what its writer saw."""

from typing import Any, Literal

from pydantic import BaseModel

By = Literal["default", "chosen", "checker"]


class Read(BaseModel):
    id: str = ""  # given by the manifest
    name: str
    arguments: dict[str, Any] = {}
    by: By
    statements: list[str] = []  # plain sentences that code computed
    rows: list[dict[str, Any]] = []  # of JSON values
    quoted: str = ""  # the words of a document or a person: data, and proof of nothing
    cut: str | None = None  # what was left out to keep it within bounds
    error: str | None = None


class Manifest(BaseModel):
    reads: list[Read] = []

    def add(self, read: Read) -> Read:
        """The same read with the same result is on it once."""
        unlike = {"id", "by"}
        content = read.model_dump(exclude=unlike)
        for known in self.reads:
            if known.name == read.name and known.model_dump(exclude=unlike) == content:
                return known
        self.reads.append(read.model_copy(update={"id": f"r{len(self.reads) + 1}"}))
        return self.reads[-1]
