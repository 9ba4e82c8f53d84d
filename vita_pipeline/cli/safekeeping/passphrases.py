"""A passphrase comes from the environment, the terminal or a pipe, and never from an argument."""

import os
import sys
from collections.abc import Callable

import typer

from vita_pipeline.cli.output import note
from vita_pipeline.cli.piping import piped_bytes
from vita_pipeline.home import VitaError

_SHORT = 12  # characters; our choice
_MOST_BYTES = 4096


def asker(variable: str, what: str, *, is_input_free: bool = True) -> Callable[[bool], str]:
    """The function hears whether the passphrase is a new one."""

    def ask(is_new: bool) -> str:
        given = os.environ.get(variable, "")
        if not given and is_input_free and sys.stdin:
            given = _typed(what, is_new=is_new) if sys.stdin.isatty() else _piped()
        elif not given and sys.stderr.isatty():
            given = _typed(what, is_new=is_new)  # which reads the terminal itself
        if not given.strip():
            pipe = ", give it on standard input" * is_input_free
            raise VitaError(
                f"Nothing was done: {what} needs a passphrase. "
                f"Type it in a terminal{pipe}, or set {variable}."
            )
        if any("\ud800" <= letter <= "\udfff" for letter in given):
            raise VitaError("Nothing was done: the passphrase is not UTF-8 text. Give it as that.")
        if is_new:
            weak = " One this short can be guessed." * (len(given) < _SHORT)
            note(f"Keep the passphrase safe: without it, no one can open {what}.{weak}")
        return given

    return ask


def _typed(what: str, *, is_new: bool) -> str:
    from getpass import getpass

    try:
        given = getpass(f"{'Choose a passphrase' if is_new else 'Passphrase'} for {what}: ")
        if is_new and given.strip() and getpass("Once more: ") != given:
            raise VitaError("Nothing was done: the two passphrases differ. Run the command again.")
    except EOFError:
        raise typer.Abort from None
    return given


def _piped() -> str:
    """The first line, with its spaces."""
    line = piped_bytes(_MOST_BYTES).partition(b"\n")[0]
    return line.removesuffix(b"\r").decode("utf-8-sig", "surrogateescape")
