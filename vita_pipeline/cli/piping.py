"""Read a secret that is piped in, without waiting for ever on a pipe that stays silent."""

import os
import select
import sys
from contextlib import suppress

from vita_pipeline.home.files import decode_text

_SECONDS_FOR_A_PIPE = 15  # long enough to unlock a password manager


def piped_bytes(most: int = 65536) -> bytes:
    """Until a line with something on it has ended. Empty without a standard input."""
    content = b""
    with suppress(OSError, ValueError, AttributeError):
        descriptor = sys.stdin.fileno()
        while len(content) < most and b"\n" not in content.lstrip():
            is_ready = select.select([descriptor], [], [], _SECONDS_FOR_A_PIPE)[0]
            if not (more := os.read(descriptor, most) if is_ready else b""):
                break
            content += more
    return content


def piped_key() -> str | None:
    """The first line alone: a password manager puts its notes below."""
    return next(iter(decode_text(piped_bytes()).strip().splitlines()), None)
