"""`vita verify`: check any prose against the record, without a model."""

import sys
import textwrap
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.output import note, print_json, say
from vita_pipeline.home import VitaError

if TYPE_CHECKING:
    from vita_pipeline.claims.verdicts import Checked

_VERDICTS = ("supported", "contradicted", "unchecked", "no-claim")
_INDENT = " " * 14


def verify(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Text or Markdown; - reads standard input.")
    ],
) -> None:
    """Check each sentence of a text against your record, such as what a chatbot told you."""
    from vita_pipeline.claims.checking import check_prose
    from vita_pipeline.home.settings import load_settings
    from vita_pipeline.store.generations import current_generation

    home, text = context.obj.home.required(), _read(file)
    checked = check_prose(home, text, load_settings(home).today())
    if current_generation(home) is None:
        note("There is no record yet, so no figure can be checked. `vita add` starts one.")
    if context.obj.as_json:
        print_json([each.model_dump(exclude={"reads"}) for each in checked])
        return
    counts = Counter[str](each.verdict for each in checked)
    total = ", ".join(f"{counts[each]} {each}" for each in _VERDICTS if counts[each])
    say(
        "\n".join([*map(_describe, checked), "", f"{total}."])
        if checked
        else "It has no sentences."
    )


def _read(file: Path) -> str:
    from vita_pipeline.home.files import decode_text

    is_piped = str(file) == "-"
    try:
        content = sys.stdin.buffer.read() if is_piped else file.read_bytes()
    except OSError as error:
        raise VitaError(f"{file} cannot be read: {error.strerror}. Give a text file.") from None
    text = decode_text(content)
    if content.startswith((b"%PDF", b"PK\x03\x04", b"{\\rtf")) or "\0" in text:
        name = "Standard input" if is_piped else file
        raise VitaError(f"{name} is not plain text. Copy its words into a .txt or .md file.")
    return text


def _describe(checked: "Checked") -> str:
    lines = [f"{checked.verdict:<14}{' '.join(checked.text.split())}"]
    lines += [f"{_INDENT}→ {checked.reason}"] * bool(checked.reason)
    return "\n".join(textwrap.fill(each, 100, subsequent_indent=_INDENT) for each in lines)
