"""Templates, and the filters through which text reaches them as text."""

import re
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from vita_pipeline.home.files import printable
from vita_pipeline.home.fingerprints import fingerprint

STATIC = Path(__file__).parent / "static"

_CODE = re.compile(r"`([^`\n]+)`")
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_PAGES = {
    "vita board": ("/board", "the board"),
    "vita sweep": ("/board", "the board"),
    "vita review": ("/documents/review", "the review queue"),
}


def render(template: str, **values: Any) -> str:
    return printable(templates().get_template(template).render(values))


def words(text: str) -> Markup:
    """VITA's messages name commands. Those that have a page here become a link to it."""
    parts = _CODE.split(text)
    shown = [_command(part) if at % 2 else _with_whole_dates(part) for at, part in enumerate(parts)]
    return Markup("").join(shown)


def _with_whole_dates(text: str) -> Markup:
    return Markup(_DATE.sub(r'<span class="whole">\g<0></span>', str(escape(text))))


def plain(text: str) -> str:
    """For where no link can stand: without the commands in brackets that a page makes needless."""
    return re.sub(r" \(`(vita [a-z]+)`\)", lambda m: "" if m[1] in _PAGES else m[0], text)


def _command(command: str) -> Markup:
    if command in _PAGES:
        return Markup('<a href="{}">{}</a>').format(*_PAGES[command])
    return Markup("<code>{}</code>").format(command)


def markdown(text: str, below: int = 1) -> Markup:
    """With no HTML, picture or link of its own, and its headings `below` levels lower."""
    tokens = _markdown().parse(re.sub(r"(?m)^<!--.*?-->$", "", text))
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + below, 6)}"
        elif style := token.attrs.pop("style", None):  # which the security policy forbids
            token.attrSet("class", "number" if "right" in str(style) else "")
    html = _markdown().renderer.render(tokens, _markdown().options, {})
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    return Markup(html.replace("</table>", "</table></div>"))


def day(value: date | str, *, weekday: bool = False) -> str:
    """With the month in letters, which no reader takes for another day."""
    given = date.fromisoformat(value) if isinstance(value, str) else value
    return f"{given:%a} " * weekday + f"{given.day} {given:%b %Y}"


def ago(value: date, today: date) -> str:
    days = (today - (value.date() if isinstance(value, datetime) else value)).days
    if near := {0: "today", 1: "yesterday", -1: "tomorrow"}.get(days):
        return near
    span = abs(days)
    amount, unit = (span, "days") if span < 60 else (int(span / 30.44), "months")
    amount, unit = (int(span / 365.25), "years") if span >= 731 else (amount, unit)
    said = f"{amount} {unit.removesuffix('s') if amount == 1 else unit}"
    return f"{said} ago" if days > 0 else f"in {said}"


@cache
def static(name: str) -> str:
    """The address changes with the file, so that a browser may keep it."""
    return f"/static/{name}?{fingerprint((STATIC / name).read_bytes())[:8]}"


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.disable(["image", "link", "autolink", "reference"])


@cache
def templates() -> Environment:
    made = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters |= {
        "words": words,
        "plain": plain,
        "markdown": markdown,
        "day": day,
        "ago": ago,
    }
    made.filters["segment"] = lambda text: quote(str(text), safe="", errors="replace")
    made.globals["static"] = static
    return made
