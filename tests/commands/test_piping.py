"""Secrets on standard input."""

import os
import threading

from vita_pipeline.cli import notifying


def test_a_secret_that_arrives_in_two_pieces_is_read_whole(monkeypatch):
    out, into = os.pipe()
    os.write(into, b"\nntfys://exam")
    rest = threading.Timer(0.1, os.write, (into, b"ple.invalid/topic\nnotes\n"))
    monkeypatch.delenv("VITA_APPRISE_URL", raising=False)
    with os.fdopen(out) as pipe, os.fdopen(into, "wb"):
        monkeypatch.setattr("sys.stdin", pipe)
        rest.start()
        secret = notifying._secret("apprise")
        rest.join()
    assert secret == "ntfys://example.invalid/topic"
