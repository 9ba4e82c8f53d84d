"""A streamed message, put together from its events.

The SDK's own assembly completes a tool's cut-off JSON without a word, so that a load of 125 can
arrive as 12, and fails on a server that reports no usage.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from vita_pipeline.llm.usage import Tokens

_MOST_TOKENS = 10**9
_FIELD_OF_DELTA = {"text_delta": "text", "thinking_delta": "thinking"}


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    name: str
    arguments: object  # None if they were no JSON


@dataclass(slots=True)
class Message:
    has_begun: bool = False
    stop_reason: str | None = None
    characters: int = 0
    _blocks: dict[int, dict[str, Any]] = field(default_factory=dict)
    _inputs: dict[int, str] = field(default_factory=dict)
    _usage: dict[str, int] = field(default_factory=dict)

    def add(self, event: Mapping[str, Any]) -> None:
        """Raises whatever a malformed event trips."""
        kind = event["type"]
        if kind == "message_start":
            self.has_begun = True
            self._count(event["message"].get("usage"))
        elif not self.has_begun:
            raise ValueError("an event before the message")
        elif kind == "content_block_start":
            self._begin(event["index"], dict(event["content_block"]))
        elif kind == "content_block_delta":
            self._extend(event["index"], event["delta"])
        elif kind == "message_delta":
            self.stop_reason = event["delta"].get("stop_reason")
            self._count(event.get("usage"))

    @property
    def tokens(self) -> Tokens:
        return Tokens(**self._usage)

    @property
    def text(self) -> str:
        return "".join(block["text"] for block in self._blocks.values() if block["type"] == "text")

    @property
    def calls(self) -> list[Call]:
        return [
            Call(block["id"], block["name"], self._input(index))
            for index, block in self._blocks.items()
            if block["type"] == "tool_use"
        ]

    @property
    def content(self) -> list[dict[str, Any]]:
        """To be sent back as it came, less what the service refuses: blank text, broken JSON."""
        content = []
        for index, block in self._blocks.items():
            if block["type"] == "tool_use":
                given = self._input(index)
                content.append({**block, "input": given if isinstance(given, dict) else {}})
            elif block["type"] != "text" or block["text"].strip():
                content.append(block)
        return content

    def _begin(self, index: int, block: dict[str, Any]) -> None:
        needed = {"text": ("text",), "tool_use": ("id", "name")}.get(block["type"], ())
        if not all(isinstance(block.get(name), str) for name in needed):
            raise ValueError("a block without its fields")
        self._blocks[index] = block
        self.characters += len(str(block))

    def _extend(self, index: int, delta: Mapping[str, Any]) -> None:
        block = self._blocks[index]
        if name := _FIELD_OF_DELTA.get(delta["type"]):
            block[name] = block.get(name, "") + delta[name]
            self.characters += len(delta[name])
        elif delta["type"] == "input_json_delta":
            self._inputs[index] = self._inputs.get(index, "") + delta["partial_json"]
            self.characters += len(delta["partial_json"])
        elif delta["type"] == "signature_delta":
            block["signature"] = delta["signature"]

    def _input(self, index: int) -> object:
        if not (text := self._inputs.get(index)):
            return self._blocks[index].get("input", {})
        try:
            given = json.loads(text)
            json.dumps(given, allow_nan=False, ensure_ascii=False).encode()  # it must go back
        except (ValueError, RecursionError):
            return None
        return given

    def _count(self, usage: Mapping[str, Any] | None) -> None:
        for name in (each.name for each in fields(Tokens)):
            if isinstance(count := (usage or {}).get(name), int) and 0 <= count < _MOST_TOKENS:
                self._usage[name] = count
