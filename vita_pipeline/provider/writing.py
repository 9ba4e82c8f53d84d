"""The drain's way to a provider. Importing this loads only the standard library.

`adapter` is from `process.open_adapter(home)`. `content` is a `DeviceWrite`, exactly as the ledger
holds it for `decision`.
"""

import os
import secrets
import time
from typing import TYPE_CHECKING, Any

from vita_pipeline.home import Home, VitaError
from vita_pipeline.provider.switch import SPORTS, drain_key, enabled_providers, is_copied

if TYPE_CHECKING:
    from adapter.protocol import Held, Outcome, Permit, ProviderError
    from vita_pipeline.provider.client import Adapter

_TURNED_AWAY = ("forbidden", "invalid")  # by the adapter, before it sent anything
_PROMPT_SECONDS = 5  # Our choice: a refusal that takes longer may be of the token's age.


def write_provider(home: Home, sport: str) -> str | None:
    """Of those with writes on, the one that gets this sport."""
    return next((name for name in enabled_providers(home) if sport in SPORTS[name]), None)


def obstacle(home: Home, provider: str) -> str | None:
    """Why a write cannot go now, and the next step. Asked before `sent`, it lets one wait."""
    from adapter.protocol import ProviderError
    from vita_pipeline.provider.line import explain, refuse_during_pause

    if is_copied(home, provider):
        return (
            f"Writes to {provider} are off, since the home was copied or restored. Check `vita "
            f"board` and `vita device`; then `vita connect {provider} --writes` turns them on."
        )
    if not drain_key(home, provider):
        return f"Writes to {provider} are off. `vita connect {provider} --writes` turns them on."
    try:
        refuse_during_pause(home, provider)
    except ProviderError as error:
        return explain(home, provider, error)
    return None


def make_permit(key: bytes, decision: str, content: dict[str, Any]) -> "Permit":
    from adapter.protocol import DeviceWrite, Permit, content_hash

    write = DeviceWrite.model_validate(content)
    return Permit(
        decision=decision,
        content_hash=content_hash(content),
        provider=write.provider or "",
        dates=tuple(sorted({change.date for change in write.changes})),
        nonce=secrets.token_hex(16),
        issued_at=time.time(),
    ).signed(key)


def carry_out(
    home: Home, adapter: "Adapter", decision: str, content: dict[str, Any], *, again: bool = False
) -> "Outcome":
    """Writes, then reads back. The ledger must say `sent`, committed. A failure is in the outcome.

    `again` is for a decision that an earlier drain left `sent`. It sends only what is missing,
    and never ends `failed`.
    """
    from adapter.protocol import Outcome, ProviderError

    provider = content["provider"]
    reason, key = obstacle(home, provider), drain_key(home, provider)
    if reason or not key:
        outcome = Outcome(state="failed", summary=f"Nothing was sent. {reason or ''}".strip())
    else:
        try:
            outcome = _explained(home, provider, _write(home, adapter, key, decision, content))
        except ProviderError as error:
            if error.kind not in _TURNED_AWAY:
                return Outcome(state="unverified", summary=f"{error} It may have been written.")
            outcome = Outcome(state="failed", summary=f"Nothing was sent. {error}")
    if again and outcome.state == "failed":
        cause, outcome = outcome.summary, read_back(home, adapter, decision, content)
        outcome.notes += [f"It was tried again. {cause}"] * (outcome.state != "verified")
    return outcome


def _write(
    home: Home, adapter: "Adapter", key: bytes, decision: str, content: dict[str, Any]
) -> "Outcome":
    """A token that ran out on its way, as the machine slept, is made again unless the day has."""
    from adapter.protocol import ProviderError, WriteRequest
    from vita_pipeline.home.settings import load_settings

    def request() -> WriteRequest:
        return WriteRequest(
            permit=make_permit(key, decision, content),
            content=content,
            today=load_settings(home).today(),
            simulator_fault=os.environ.get("VITA_SIMULATOR_FAULT", "").strip().lower(),
        )

    first = request()
    try:
        return adapter.write(content["provider"], first)
    except ProviderError as error:
        was_held_up = abs(time.time() - first.permit.issued_at) > _PROMPT_SECONDS
        second = request()
        days = (each["date"] for each in content["changes"] if each["action"] == "put")
        if error.kind != "forbidden" or not was_held_up or any(d < str(second.today) for d in days):
            raise
    return adapter.write(content["provider"], second)


def read_back(home: Home, adapter: "Adapter", decision: str, content: dict[str, Any]) -> "Outcome":
    """`verified` or `unverified`. It writes nothing, and works with writes off."""
    from adapter.protocol import Outcome, ProviderError
    from vita_pipeline.provider.line import explain, refuse_during_pause

    provider = content["provider"]
    try:
        refuse_during_pause(home, provider)
        return _explained(home, provider, adapter.read_back(provider, decision))
    except ProviderError as error:
        summary = f"It could not be read back. {explain(home, provider, error)}"
        return Outcome(state="unverified", summary=summary)


def list_workouts(home: Home, adapter: "Adapter", provider: str) -> list["Held"]:
    """What it holds now, by date. `Held.row()` is the form that `vita device --json` prints."""
    from adapter.protocol import ProviderError
    from vita_pipeline.home.settings import load_settings
    from vita_pipeline.provider.line import refuse_during_pause

    try:
        refuse_during_pause(home, provider)
        return adapter.workouts(provider, load_settings(home).today())
    except ProviderError as error:
        raise VitaError(_recorded(home, provider, error)) from None


def workout_providers(home: Home) -> list[str]:
    """Those that `list_workouts` can ask: the connected ones, with writes on or off."""
    from vita_pipeline.provider.status import load_status

    names = {status.provider for status in load_status(home)} | {*enabled_providers(home)}
    return [name for name in SPORTS if name in names]


def _explained(home: Home, provider: str, outcome: "Outcome") -> "Outcome":
    from adapter.protocol import ProviderError

    if problem := outcome.problem:
        error = ProviderError(problem.kind, problem.message, problem.retry_after_s)
        step = _recorded(home, provider, error).removeprefix(problem.message)
        outcome.summary += step
    return outcome


def _recorded(home: Home, provider: str, error: "ProviderError") -> str:
    """A pause that a write meets holds for syncs too. Gives the cause and the next step."""
    from vita_pipeline.provider import standing
    from vita_pipeline.provider.line import PausedError, explain

    is_news = not isinstance(error, PausedError)
    if is_news and error.kind in ("expired", "signed_out", "rate_limited"):
        standing.record_failure(home, provider, error)
    return explain(home, provider, error)
