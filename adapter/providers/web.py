"""Requests to a vendor, and what its failures mean."""

import ipaddress
import math
import os
import re
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import httpx2

from adapter.protocol import ProblemKind, ProviderError, SignIn

_TIMEOUT_SECONDS = 30
# Our choice: users of Garmin's Personal API report a limit near 100 requests a minute.
_SECONDS_BETWEEN_REQUESTS = 0.7


def stand_in(variable: str) -> str | None:
    """The server on this machine that `variable` puts in the vendor's place."""
    url = os.environ.get(variable, "").rstrip("/")
    if not url:
        return None
    with suppress(ValueError):
        host = urlsplit(url).hostname or ""
        if url.startswith("http") and (
            host == "localhost" or ipaddress.ip_address(host).is_loopback
        ):
            return url
    message = f"{variable} may name only a server on this machine, as it would get the key."
    raise ProviderError("unavailable", f"{message} Unset it.")


def pasted_key(given: SignIn) -> str:
    """Without the quotes, spaces and header name that get copied with it."""
    key = (given.key or "").strip().strip("\ufeff\u200b\"'“”‘’ \t")
    key = re.sub(r"^(ApiKey\s+|api-key:\s*)", "", key, flags=re.IGNORECASE)
    if not re.fullmatch(r"[!-~]{1,4096}", key):
        raise ProviderError(
            "invalid", "That is no key: one has no spaces or accents. Copy it anew."
        )
    return key


class Pace:
    """Leaves a pause between requests, except to a stand-in."""

    def __init__(self, variable: str) -> None:
        self._variable = variable
        self._next = 0.0
        self._turn = threading.Lock()  # a read and a write may come at once

    def wait(self) -> None:
        if not stand_in(self._variable):
            with self._turn:
                time.sleep(max(self._next - time.monotonic(), 0))
                self._next = time.monotonic() + _SECONDS_BETWEEN_REQUESTS


class Site:
    def __init__(self, vendor: str, url: str, variable: str, *, redirects: bool = False) -> None:
        self._vendor, self._url, self._variable = vendor, url, variable
        self._redirects = redirects
        self._pace = Pace(variable)

    @cached_property
    def _client(self) -> httpx2.Client:
        other = stand_in(self._variable)
        return httpx2.Client(
            base_url=other or self._url,
            trust_env=not other,
            timeout=_TIMEOUT_SECONDS,
            follow_redirects=self._redirects,
        )

    def send(
        self, method: str, target: str, headers: Mapping[str, str], body: object = None
    ) -> httpx2.Response:
        self._pace.wait()
        try:
            return self._client.request(method, target, headers=headers, json=body)
        except httpx2.HTTPError:
            raise unreachable(self._vendor) from None

    def content(self, response: httpx2.Response) -> bytes:
        if not response.is_success:
            raise failure(self._vendor, response.status_code, response.headers)
        return response.content

    def json(self, response: httpx2.Response) -> Any:
        """None for an empty body, which is how a day without data may come."""
        if not self.content(response).strip():
            return None
        try:
            return response.json()
        except ValueError:
            raise not_json(self._vendor) from None


def unreachable(vendor: str) -> ProviderError:
    return ProviderError("unreachable", f"{vendor} cannot be reached, or took too long to answer.")


def not_json(vendor: str) -> ProviderError:
    return ProviderError("vendor_error", f"{vendor} answered with something other than data.")


def failure(
    vendor: str, status: int, headers: Mapping[str, str], *, denied: ProblemKind = "expired"
) -> ProviderError:
    wait = retry_after(headers)
    if status in (427, 429) or (status == 503 and wait):  # Garmin's sign-in blocks with 427 too
        return ProviderError("rate_limited", f"{vendor} asks for a pause (HTTP {status}).", wait)
    if status == 401:
        what = "key" if denied == "expired" else "sign-in"
        return ProviderError(denied, f"{vendor} does not accept the {what}.")
    if status == 404:
        return ProviderError("not_found", f"{vendor} has no such thing (HTTP 404).")
    if status >= 500 or status == 408:
        return ProviderError("vendor_error", f"{vendor} has a fault of its own (HTTP {status}).")
    return ProviderError("refused", f"{vendor} refused the request (HTTP {status}).")


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The header holds seconds or a date."""
    text = headers.get("Retry-After") or ""
    try:
        seconds = float(text)
    except ValueError:
        try:
            until = parsedate_to_datetime(text)
        except ValueError:
            return None
        seconds = (until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    return seconds if math.isfinite(seconds) and seconds > 0 else None
