"""Send through Apprise, which runs in a process of its own.

So a hung service can be ended, and nothing that Apprise logs or raises reaches a log of VITA's.
"""

import json
import re
import subprocess
import sys
from typing import Any

from vita_pipeline.coach.delivery.channels import TELEGRAM, Channel
from vita_pipeline.coach.delivery.outlets.failures import NO_ANSWER, NotSent
from vita_pipeline.coach.delivery.parts import Part
from vita_pipeline.home import VitaError

_SECONDS = 45
_MOST_BYTES = 3500  # Our choice: servers often take less than Apprise says, and markup adds some.
_ROOM_FOR_A_TITLE, _FEWEST_BYTES = 60, 40


def push_channel(url: str) -> Channel:
    url = url.strip().strip("\"'<>")
    try:
        found = {} if re.search(r"\s", url) else _ask({"url": url})
    except NotSent as failure:
        raise VitaError(f"The URL could not be checked: {failure}. Try again.") from None
    if "service" not in found:
        raise VitaError(
            "Apprise cannot use that URL, which is not repeated here as it may hold a secret. Give "
            "one URL without spaces, like ntfys://ntfy.sh/TOPIC or pover://USER@TOKEN. Apprise's "
            "manual has each service's form, and any package that it needs."
        )
    name = re.sub(r"[^a-z0-9]+", "-", found["service"].lower()).strip("-") or "push"
    return Channel(
        name=f"{name}-push" if name == TELEGRAM else name,
        kind="apprise",
        shown=found["service"] + " (unencrypted)" * found["is_unencrypted"],
        address=url,
        most_bytes=max(min(found["most_chars"] - _ROOM_FOR_A_TITLE, _MOST_BYTES), _FEWEST_BYTES),
        most_lines=max(found["most_lines"] - 1, 1) if found["most_lines"] else None,
    )


def push(channel: Channel, part: Part) -> None:
    answer = _ask({"url": channel.address, "title": part.title, "text": part.text})
    if not answer.pop("is_sent", False):
        raise NotSent(answer.pop("cause", "Apprise no longer takes its URL"), **answer)


def _ask(request: dict[str, str]) -> dict[str, Any]:
    command = [sys.executable, "-P", "-m", f"{__package__}.push_process"]
    try:
        done = subprocess.run(
            command, input=json.dumps(request).encode(), capture_output=True, timeout=_SECONDS
        )
        return dict(json.loads(done.stdout.splitlines()[-1]))
    except OSError:
        raise NotSent("Apprise could not be started") from None
    except subprocess.TimeoutExpired:
        raise NotSent(NO_ANSWER, is_unknown=True) from None
    except (ValueError, IndexError):
        raise NotSent("Apprise stopped on an error", is_unknown=True) from None
