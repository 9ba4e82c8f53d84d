"""Ask for an answer of a given shape or for a turn, and stop asking once asking is of no use."""

import json
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from vita_pipeline.home import Home
from vita_pipeline.home.settings import Model
from vita_pipeline.llm.budget import Budget
from vita_pipeline.llm.endpoint import Endpoint, find_endpoint
from vita_pipeline.llm.errors import ModelError, Reach, empty_answer, stop_error
from vita_pipeline.llm.message import Message
from vita_pipeline.llm.metering import send
from vita_pipeline.llm.usage import Tokens, UsageLog

Block = Mapping[str, Any]
_Answer = TypeVar("_Answer", bound=BaseModel)
_Taken = TypeVar("_Taken")

# Our choices.
_RETRY_SECONDS = (1.0, 4.0)
_LONGEST_WAIT_SECONDS = 60
_MOST_PAUSES = 3
_FAILURES_IN_A_ROW = 3


class Client:
    """Thread-safe, with at most `settings.concurrency` calls at once.

    After an error that would hit every call it fails without connecting, so make one for each run.
    """

    def __init__(self, settings: Model, *, home: Home | None, retries: bool = True) -> None:
        self._settings, self._retries = settings, retries
        self._log = UsageLog(home, settings) if home else None
        self._slots = threading.BoundedSemaphore(settings.concurrency)
        self._lock = threading.Lock()
        self._failures = 0
        self._halt: ModelError | None = None
        self._halted = threading.Event()

    def endpoint(self) -> Endpoint:
        """Where the next call would go. Raises ModelError if there would be none."""
        if not self._settings.enabled:
            raise ModelError("off", "the model is off. Set enabled = true under [model].")
        if self._halt:
            raise ModelError(self._halt.outcome, str(self._halt), Reach.ALL)
        return find_endpoint(self._settings)

    def ask(
        self,
        shape: type[_Answer],
        *,
        role: str,
        system: str,
        content: Sequence[Block],
        budget: Budget | None = None,
    ) -> _Answer:
        """Raises ModelError for whatever the server does but answer in that shape.

        `role` names the caller in the usage log. The service caches `shape`, so its field
        descriptions must hold nothing personal.
        """
        is_anthropic = self.endpoint().is_anthropic
        from vita_pipeline.llm.transport import json_schema

        schema = json_schema(shape)
        if not is_anthropic:  # a local server ignores the output format
            system += f"\n\nAnswer with one JSON object of this schema:\n{json.dumps(schema)}"
        request = {
            "system": system,
            "messages": [{"role": "user", "content": list(content)}],
            "output_config": {"format": {"type": "json_schema", "schema": schema}},
        }

        def take(message: Message) -> _Answer:
            if message.stop_reason != "end_turn":
                raise stop_error(message.stop_reason, self._settings)
            return _validated(shape, message.text)

        return self._call(request, role, budget, take)

    def turn(self, request: Block, *, role: str, budget: Budget) -> Message:
        """A whole message, with either calls of tools or text. Else it raises ModelError."""

        def take(message: Message) -> Message:
            if message.stop_reason not in ("end_turn", "tool_use"):
                raise stop_error(message.stop_reason, self._settings)
            wants_tools = message.stop_reason == "tool_use"
            if wants_tools != bool(message.calls) or (wants_tools and "tools" not in request):
                raise stop_error("tool_use", self._settings)
            if not wants_tools and not without_thoughts(message.text).strip():
                raise empty_answer()
            return message

        return self._call(request, role, budget, take)

    def _call(
        self, request: Block, role: str, budget: Budget | None, take: Callable[[Message], _Taken]
    ) -> _Taken:
        with self._slots:
            endpoint = self.endpoint()
            try:
                answer = self._persist(endpoint, request, role, budget, take)
            except ModelError as error:
                self._count(error)
                raise
            with self._lock:
                self._failures = 0
            return answer

    def _persist(
        self,
        endpoint: Endpoint,
        request: Block,
        role: str,
        budget: Budget | None,
        take: Callable[[Message], _Taken],
    ) -> _Taken:
        waits, pauses = list(_RETRY_SECONDS) if self._retries else [], 0
        while True:
            if self._log:
                self._log.check()
            reply, outcome = send(endpoint, self._settings, request, budget), "answered"
            try:
                if reply.error:
                    raise reply.error
                return take(reply.message)
            except ModelError as error:
                outcome, failure = error.outcome, error
            finally:
                self._record(role, endpoint, outcome, reply.message.tokens)
            if failure.outcome == "pause_turn" and self._retries and pauses < _MOST_PAUSES:
                pauses += 1  # asked afresh: without hosted tools, its text sent back is a prefill
            elif not self._wait_to_retry(failure, waits, budget):
                raise failure

    def _wait_to_retry(self, error: ModelError, waits: list[float], budget: Budget | None) -> bool:
        if error.retry_after is None or not waits or error.retry_after > _LONGEST_WAIT_SECONDS:
            return False
        usual = waits.pop(0)
        seconds = error.retry_after or usual
        if budget and seconds >= budget.seconds_left:
            return False
        return not self._halted.wait(seconds)

    def _record(self, role: str, endpoint: Endpoint, outcome: str, tokens: Tokens) -> None:
        if self._log:
            # An answer that was paid for is kept; the check before the next request reports this.
            with suppress(ModelError):
                self._log.add(role=role, host=endpoint.host, outcome=outcome, tokens=tokens)

    def _count(self, error: ModelError) -> None:
        with self._lock:
            self._failures += error.reach is Reach.UNSURE
            if error.reach is Reach.ALL or self._failures >= _FAILURES_IN_A_ROW:
                self._halt = self._halt or error
                self._halted.set()


def without_thoughts(text: str) -> str:
    """A local model may think aloud first."""
    if not text.lstrip().startswith("<think>"):
        return text
    return text.rpartition("</think>")[2] if "</think>" in text else ""


def _validated(shape: type[_Answer], text: str) -> _Answer:
    text = without_thoughts(text)  # and where no format is enforced, it may fence its JSON
    try:
        return shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        raise ModelError(  # without its cause, which quotes the answer
            "invalid_answer",
            "the model's answer does not have the format asked for. "
            "Try again, or try a more capable model.",
            Reach.UNSURE,
        ) from None
