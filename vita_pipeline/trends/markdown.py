"""Markdown in which a document's words stay words."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

# `<5` and `>60` are harmless and stay readable; `<b` would open a tag. `<!` is broken up,
# so that no document can print one of the marks that divide a trend file.
_ACTIVE = re.compile(r"[\\`*\[\]|~$]|(?<=<)!|(?<![^\W_])_|_(?![^\W_])|<(?![\d\s=.,])|&(?=#?\w+;)")
_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_HARMLESS = re.compile(r"[A-Za-z0-9 .,/%()-]*")  # most cells, and far quicker to tell


@lru_cache(maxsize=8192)
def escape(text: str) -> str:
    if _HARMLESS.fullmatch(text):
        return text
    return _ACTIVE.sub(lambda found: "\\" + found[0], _BREAKS.sub(" ", text))


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    lines = [titles, ["---"] * len(titles), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {escape(sentence)}" for sentence in sentences)


def listed(names: Sequence[str], *, most: int = 0, word: str = "and") -> str:
    """`a, b and c`; of more than `most` names, the rest are counted."""
    if most and len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most} more"]
    if any("," in name for name in names):  # `Bilirubin, Total` is one name
        return "; ".join(names)
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def source_label(source_file: str, page: int | None = None) -> str:
    return source_file.rpartition("/")[2] + (f", p. {page}" if page else "")
