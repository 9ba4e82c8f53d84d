"""Run many commands in one fresh process, as a process for each would take minutes.

Each line of standard input is a command's words, input and shortcut. Each answer is its outcome.
"""

import io
import json
import os
import sys
from contextlib import redirect_stderr, redirect_stdout

import pytest

from vita_pipeline.cli import main


def run(words, typed, shortcut):
    reading, writing = os.pipe()
    os.write(writing, typed.encode())
    os.close(writing)
    out, err = io.StringIO(), io.StringIO()
    with (
        os.fdopen(reading) as sys.stdin,
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.MonkeyPatch.context() as monkeypatch,
    ):
        if shortcut:
            from tests.privacy import shortcuts  # late, so that `main` prepares for the libraries

            shortcuts.build_without_dagster(monkeypatch)
            shortcuts.seal_without_stretching(monkeypatch)
        try:
            main(words)
        except SystemExit as stopped:
            return stopped.code, out.getvalue(), err.getvalue()


if __name__ == "__main__":
    for line in sys.__stdin__:
        sys.stdout.write(json.dumps(run(*json.loads(line))) + "\n")
        sys.stdout.flush()
