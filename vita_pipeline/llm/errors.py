"""What went wrong with a call, in words for the person.

A server's own error text may quote the request or the key, so none of it is passed on.
"""

from enum import Enum, auto

from vita_pipeline.home import VitaError
from vita_pipeline.home.settings import Model


class Reach(Enum):
    """Which other calls an error is likely to hit."""

    ONE = auto()
    UNSURE = auto()  # all of them, if it keeps happening
    ALL = auto()


class ModelError(VitaError):
    """`outcome` names the error in the usage log. `retry_after` is set if it may soon pass."""

    def __init__(
        self,
        outcome: str,
        message: str,
        reach: Reach = Reach.ONE,
        *,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.outcome, self.reach, self.retry_after = outcome, reach, retry_after

    @property
    def cause(self) -> str:
        """Without the next step."""
        return str(self).partition(". ")[0].rstrip(".")


_TOO_LONG = (
    "the request is too large for the model. Split the document, or give a local server a larger "
    "context."
)
_NO_CREDIT = "the account has no credit left. Add some, or turn the model off."
# An error in the middle of a stream comes under status 200, and only its type tells it.
_STATUS_OF_TYPE = {"overloaded_error": 529, "rate_limit_error": 429, "invalid_request_error": 400}


def stop_error(reason: str | None, settings: Model) -> ModelError:
    """For any stop reason but `end_turn`: such a reply may parse, and still be wrong."""
    known = {
        "max_tokens": f"the answer was cut off at {settings.max_tokens} tokens. "
        "Raise max_tokens under [model], or split the document.",
        "refusal": "the model declined to answer. Try another model, or go on without one.",
        "model_context_window_exceeded": _TOO_LONG,
        "schema_enforcement_failed": "the model could not keep to the answer's format. Try again.",
        "pause_turn": "the model kept pausing without an answer. Try again.",
    }
    if reason is None:
        return cut_off()
    if isinstance(reason, str) and reason in known:
        return ModelError(reason, known[reason])
    return ModelError(
        "unexpected_stop",
        "the model stopped before the end of its answer. Try again, or try another model.",
        Reach.UNSURE,
    )


def cut_off() -> ModelError:
    return ModelError(
        "cut_off", "the answer broke off. Check the connection, and try again.", Reach.UNSURE
    )


def timed_out(settings: Model) -> ModelError:
    return ModelError(
        "timeout",
        f"the model did not finish within {settings.timeout_seconds:g} seconds. "
        "Try again, or raise timeout_seconds under [model].",
        Reach.UNSURE,
    )


def out_of_time() -> ModelError:
    return ModelError(
        "deadline", "the model did not finish in time. Raise deadline_seconds under [coach]."
    )


def out_of_tokens() -> ModelError:
    return ModelError(
        "token_budget", "the token budget did not suffice. Raise token_budget under [coach]."
    )


def empty_answer() -> ModelError:
    return ModelError(
        "empty_answer", "the model's answer was empty. Try again, or try another model."
    )


def no_connection(host: str) -> ModelError:
    return ModelError(
        "no_connection",
        f"{host} cannot be reached. Check the connection, or that the server runs.",
        Reach.ALL,
        retry_after=0,
    )


def not_the_api(host: str) -> ModelError:
    return ModelError(
        "bad_response",
        f"{host} did not answer as the Messages API does. Check base_url under [model].",
        Reach.UNSURE,
    )


def status_error(
    status: int, body: object, *, retry_after: float, has_key: bool, settings: Model
) -> ModelError:
    said = str(body).lower()
    if status == 200:
        status = next((code for kind, code in _STATUS_OF_TYPE.items() if kind in said), 500)
    outcome = f"http_{status}"
    if status in (401, 403) and not has_key:
        cause = (
            "the server wants a key. Set ANTHROPIC_API_KEY, and name the server in "
            "ANTHROPIC_BASE_URL: a base_url in vita.toml alone gets no key."
        )
        return ModelError(outcome, cause, Reach.ALL)
    for_all = {
        401: "the key was refused. Check ANTHROPIC_API_KEY.",
        402: _NO_CREDIT,
        403: f"the key may not use {settings.name}. Check its permissions.",
        404: f"the server knows no model {settings.name}. Check name and base_url under [model].",
    }
    if status in for_all:
        return ModelError(outcome, for_all[status], Reach.ALL)
    if 300 <= status < 400:
        cause = "the server redirects elsewhere. Set base_url under [model] to the final address."
        return ModelError(outcome, cause, Reach.ALL)
    if status in (429, 529):
        cause = "the rate limit is reached" if status == 429 else "the service is overloaded"
        return ModelError(outcome, f"{cause}. Try again later.", Reach.ALL, retry_after=retry_after)
    if status in (408, 409) or status >= 500:
        cause = f"the server failed (HTTP {status}). Try again later."
        return ModelError(outcome, cause, Reach.UNSURE, retry_after=retry_after)
    if "credit balance" in said:
        return ModelError(outcome, _NO_CREDIT, Reach.ALL)
    if status == 413 or "too long" in said or "context size" in said:
        return ModelError(outcome, _TOO_LONG)
    cause = (
        f"the server refused the request (HTTP {status}). Check name and max_tokens under "
        '[model], or set send = "text".'
    )
    return ModelError(outcome, cause, Reach.UNSURE)
