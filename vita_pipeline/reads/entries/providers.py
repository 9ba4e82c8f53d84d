"""The connected providers' own read calls, as `PROVIDER_CALL`, through the adapter."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import Field, create_model

from vita_pipeline.home import VitaError
from vita_pipeline.home.files import read_cache, write_atomically
from vita_pipeline.home.fingerprints import code_version
from vita_pipeline.home.waiting import run_for
from vita_pipeline.provider.process import open_adapter
from vita_pipeline.provider.status import NEVER_SYNCED, TITLES, load_status
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.model import Arguments, Entry, Result

if TYPE_CHECKING:
    from adapter.protocol import Call
    from vita_pipeline.provider.client import Adapter

MOST_CALLS = 20  # Our choice: a writer in a loop must not use up a vendor's allowance.
SECONDS = 30.0


class Providers:
    """The list of calls is kept in the cache, so that a search need not start the adapter."""

    def __init__(self, context: Context, made: Iterator[int]) -> None:
        self._context, self._made = context, made
        self._entries: dict[str, list[Entry]] = {}
        self._adapter: Adapter | None = None
        self._failure: str | None = None

    def entries(self) -> list[Entry]:
        found = []
        for provider in self._connected():
            with suppress(VitaError, OSError):  # the rest can be searched; a call says why
                found += self._entries_of(provider)
        return found

    def provider_of(self, name: str) -> str | None:
        provider, _, call = name.partition("_")
        return provider if call and provider in TITLES and provider not in NEVER_SYNCED else None

    def named(self, name: str) -> Entry | None:
        if (provider := self.provider_of(name)) is None:
            return None
        if provider not in self._connected():
            raise VitaError(f"{TITLES[provider]} is not connected. Run `vita connect {provider}`.")
        return next((each for each in self._entries_of(provider) if each.name == name), None)

    def _connected(self) -> list[str]:
        names = (each.provider for each in load_status(self._context.home))
        return [name for name in names if name in TITLES and name not in NEVER_SYNCED]

    def _open(self) -> "Adapter":
        if self._failure:
            raise VitaError(self._failure)
        if self._adapter is None:
            try:
                self._adapter = self._context.stack.enter_context(open_adapter(self._context.home))
            except VitaError as error:
                self._failure = str(error)
                raise
        return self._adapter

    def _entries_of(self, provider: str) -> list[Entry]:
        if provider not in self._entries:
            self._entries[provider] = [self._entry(provider, c) for c in self._calls(provider)]
        return self._entries[provider]

    def _calls(self, provider: str) -> list["Call"]:
        from adapter.protocol import Call

        home, version = self._context.home, code_version("../adapter")
        file = home.cache / "reads" / f"{provider}.json"
        with suppress(KeyError, TypeError, ValueError):
            if (kept := read_cache(file))["version"] == version:
                return [Call(**each) for each in kept["calls"]]
        from vita_pipeline.provider.calls import list_calls

        calls = list_calls(home, self._open(), provider)[provider]
        with suppress(VitaError, OSError):
            content = {"version": version, "calls": [each.model_dump() for each in calls]}
            write_atomically(file, json.dumps(content))
        return calls

    def _entry(self, provider: str, call: "Call") -> Entry:
        fields: dict[str, Any] = {}
        for each in call.arguments:
            default = ... if each.default is None else each.default
            about = f"{each.description} ({each.type})"
            fields[each.name] = (
                (int, Field(default, ge=each.minimum, le=each.maximum, description=about))
                if each.type == "integer"
                else (str, Field(default, max_length=80, description=about))
            )
        return Entry(
            f"{provider}_{call.name}",
            f"Ask {TITLES[provider]} itself, live: {call.description.rstrip('.')}.",
            partial(self._run, provider, call.name),
            create_model("Arguments", __base__=Arguments, **fields),
            "provider vendor device",
            is_raw=True,
        )

    def _run(self, provider: str, call: str, context: Context, given: Arguments) -> Result:
        from vita_pipeline.provider.calls import make_call

        if next(self._made) >= MOST_CALLS:
            raise VitaError(f"Providers were asked {MOST_CALLS} times, which is the most.")
        adapter, asked = self._open(), given.model_dump(exclude_unset=True)
        try:
            body = run_for(SECONDS, lambda: make_call(context.home, adapter, call, asked, provider))
        except TimeoutError:
            self._failure = f"{TITLES[provider]} did not answer within {SECONDS:g} s. Try later."
            raise VitaError(self._failure) from None
        rows = _rows(body)
        return Result([f"Nothing for that is at {TITLES[provider]}."] * (not rows), rows)


def _rows(body: object) -> list[dict[str, Any]]:
    """A range of days tends to come as a list within an object, and each is a row."""
    if isinstance(body, list):
        return [_flat(each) if isinstance(each, dict) else {"value": each} for each in body]
    flat = _flat(body) if isinstance(body, dict) else {"value": body} if body else {}
    lists = [k for k, v in flat.items() if isinstance(v, list) and v and isinstance(v[0], dict)]
    rest = {key: value for key, value in flat.items() if key not in lists and value != []}
    return [rest] * bool(rest) + [{"of": key, **row} for key in lists for row in _rows(flat[key])]


def _flat(content: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """So that the limit on a cell cuts a long series, and not the figures beside it."""
    flat: dict[str, Any] = {}
    for key, value in content.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{key}.")
        elif value is not None:
            flat[f"{prefix}{key}"] = value
    return flat
