"""One streamed request through the SDK. Importing this takes seconds, so do it late."""

import os
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import anthropic
import httpx2
from pydantic import BaseModel

from vita_pipeline.home.settings import Model
from vita_pipeline.home.waiting import run_for
from vita_pipeline.llm import errors
from vita_pipeline.llm.endpoint import Endpoint
from vita_pipeline.llm.errors import ModelError
from vita_pipeline.llm.message import Message

_CONNECT_SECONDS = 10
_MOST_CHARACTERS_A_TOKEN = 16
# Given no key at all, the SDK would look for one in the environment and on disk.
_NO_KEY = "no-key"


@dataclass(frozen=True, slots=True)
class Exchange:
    """A request that fails half way has used tokens too."""

    message: Message
    error: ModelError | None = None


def json_schema(answer: type[BaseModel]) -> dict[str, Any]:
    return anthropic.transform_schema(answer)


def exchange(endpoint: Endpoint, settings: Model, request: Mapping[str, Any]) -> Exchange:
    """It ends within `settings.timeout_seconds`, wherever the server or the network stalls."""
    message = Message()
    try:
        error = run_for(
            settings.timeout_seconds, lambda: _receive(endpoint, settings, request, message)
        )
    except TimeoutError:
        error = errors.timed_out(settings)
    return Exchange(message, error)


def _receive(
    endpoint: Endpoint, settings: Model, request: Mapping[str, Any], message: Message
) -> ModelError | None:
    """Streamed, because a connection that is silent for minutes is dropped on the way."""
    has_answered = False
    try:
        with _sdk(endpoint, settings) as sdk, sdk.messages.create(**request, stream=True) as stream:
            has_answered = True
            for event in stream:
                message.add(event.to_dict(warnings=False))
                if message.characters > _MOST_CHARACTERS_A_TOKEN * request["max_tokens"]:
                    return errors.stop_error("max_tokens", settings)  # the server ignores it
        return None if message.has_begun else errors.not_the_api(endpoint.host)
    except anthropic.APIStatusError as failure:
        error = errors.status_error(
            failure.status_code,
            failure.body,
            retry_after=_retry_after(failure.response.headers),
            has_key=endpoint.key is not None,
            settings=settings,
        )
    except anthropic.APIConnectionError as failure:
        is_slow = isinstance(failure, anthropic.APITimeoutError)
        if is_slow and not isinstance(failure.__cause__, httpx2.ConnectTimeout):
            error = errors.timed_out(settings)
        else:
            error = errors.cut_off() if has_answered else errors.no_connection(endpoint.host)
    except Exception:  # the SDK does not validate events: a wrong one raises whatever it trips
        error = errors.not_the_api(endpoint.host)
    return error


def _sdk(endpoint: Endpoint, settings: Model) -> anthropic.Anthropic:
    seconds = settings.timeout_seconds
    deadline = time.monotonic() + seconds

    def hold_to_deadline(response: httpx2.Response) -> None:
        if isinstance(response.stream, httpx2.SyncByteStream):
            response.stream = _Until(deadline, response.stream)

    def withhold_custom_headers(request: httpx2.Request) -> None:
        """They are for the person's gateway, and may hold its credentials."""
        for line in os.environ.get("ANTHROPIC_CUSTOM_HEADERS", "").splitlines():
            request.headers.pop(line.partition(":")[0].strip(), None)

    return anthropic.Anthropic(
        api_key=endpoint.key or _NO_KEY,
        base_url=endpoint.url,
        max_retries=0,  # its own retries obey `retry-after` however long, and go unlogged
        timeout=httpx2.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS)),
        open_telemetry=False,
        http_client=anthropic.DefaultHttpxClient(
            # Neither a redirect nor a proxy may take a local request off the machine.
            follow_redirects=False,
            trust_env=not endpoint.is_loopback,
            event_hooks={
                "request": [] if endpoint.gets_credentials else [withhold_custom_headers],
                "response": [hold_to_deadline],
            },
        ),
    )


class _Until(httpx2.SyncByteStream):
    """Ends a request that was given up. The SDK's timeout is for silence, which pings break."""

    def __init__(self, deadline: float, stream: httpx2.SyncByteStream) -> None:
        self._deadline, self._stream = deadline, stream

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            if time.monotonic() > self._deadline:
                raise httpx2.ReadTimeout("past the deadline")
            yield chunk

    def close(self) -> None:
        self._stream.close()


def _retry_after(headers: httpx2.Headers) -> float:
    try:
        return max(0.0, float(headers.get("retry-after", "0")))
    except ValueError:
        return 0.0
