"""Describe an Apprise URL, or send to it. The request and the answer are JSON on standard streams.

Apprise says only whether it succeeded. Whether a failed message may have arrived, and how long the
service wants to be left alone, is learned by watching what it does.
"""

import json
import sys
from contextlib import suppress
from typing import Any

import apprise
import requests
from urllib3 import Retry
from urllib3.exceptions import ConnectTimeoutError, InvalidHeader, ProxyError

from vita_pipeline.coach.delivery.outlets.failures import NO_ANSWER, UNREACHABLE, NotSent, refusal

_SECONDS_TO_CONNECT, _SECONDS_TO_ANSWER = 10.0, 20.0  # Apprise's 4 would leave many unknown


class _Watch:
    def __init__(self) -> None:
        self._results: list[NotSent | None] = []  # one for each HTTP request; None if it was taken
        self._events: set[str] = set()

    def begin(self) -> None:
        send = requests.adapters.HTTPAdapter.send

        def watched(*arguments: Any, **options: Any) -> requests.Response:
            try:
                response = send(*arguments, **options)
            except Exception as error:
                self._results.append(_failure_of(error))
                raise
            if not response.is_redirect:
                self._results.append(None if response.ok else _refusal_of(response))
            return response

        requests.adapters.HTTPAdapter.send = watched  # type: ignore[method-assign]
        sys.addaudithook(self._note)

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "smtplib.send" and bytes(arguments[1]).lower() == b"data\r\n":
            self._events.add("mail")
        elif event in ("socket.connect", "smtplib.connect", "smtplib.send"):
            self._events.add(event)

    def failure(self) -> NotSent:
        failures = [each for each in self._results if each]
        if unknown := [each for each in failures if each.is_unknown]:
            return unknown[0]
        if len(failures) < len(self._results):
            return NotSent("the service took only some of it", is_unknown=True)
        if failures:
            return max(failures, key=lambda each: each.retry_after)
        if "mail" in self._events or self._events == {"socket.connect"}:
            return NotSent("the service did not confirm it", is_unknown=True)
        if "smtplib.send" in self._events:
            return NotSent("the mail server refused the sign-in or an address", is_lasting=True)
        return NotSent(UNREACHABLE if self._events else "Apprise could not send it")


def _failure_of(error: Exception) -> NotSent:
    reason = getattr(error.args[0], "reason", None) if error.args else None
    if "CERTIFICATE_VERIFY_FAILED" in str(reason) or "WRONG_VERSION_NUMBER" in str(reason):
        return NotSent("no trusted, encrypted connection to the service could be made")
    if isinstance(reason, ConnectTimeoutError | ProxyError):  # a refusal and a wrong name, too
        return NotSent(UNREACHABLE)
    return NotSent(NO_ANSWER, is_unknown=True)


def _refusal_of(response: requests.Response) -> NotSent:
    seconds = 0.0
    with suppress(InvalidHeader, KeyError):
        seconds = Retry().parse_retry_after(response.headers["Retry-After"])
    return refusal(response.status_code, seconds)


def _describe(service: Any) -> dict[str, Any]:
    return {
        "service": str(service.service_name),
        "most_chars": service.body_maxlen,
        "most_lines": service.body_max_line_count,
        "is_unencrypted": bool(service.protocol and service.secure_protocol)
        and not service.secure
        and getattr(service, "mode", None) != "cloud",
    }


def _send(service: Any, title: str, text: str) -> dict[str, Any]:
    if service.socket_read_timeout == apprise.URLBase.socket_read_timeout:
        service.socket_read_timeout = _SECONDS_TO_ANSWER
    if service.socket_connect_timeout == apprise.URLBase.socket_connect_timeout:
        service.socket_connect_timeout = _SECONDS_TO_CONNECT
    watch = _Watch()
    watch.begin()
    # The service's own method, since `Apprise.notify` would retry what may have arrived.
    if service.notify(
        body=text,
        title=title,
        body_format=apprise.NotifyFormat.TEXT,
        overflow=apprise.OverflowMode.SPLIT,
    ):
        return {"is_sent": True}
    failure = watch.failure()
    return {"cause": str(failure), **vars(failure)}


def main() -> None:
    request = json.load(sys.stdin)
    asset = apprise.AppriseAsset(app_id="VITA", app_desc="VITA", image_url_mask="")
    service = apprise.Apprise.instantiate(request["url"], asset=asset)
    if service is None or not service.enabled:
        answer = {}
    elif "text" in request:
        answer = _send(service, request["title"], request["text"])
    else:
        answer = _describe(service)
    sys.stdout.write(f"\n{json.dumps(answer)}\n")


if __name__ == "__main__":
    main()
