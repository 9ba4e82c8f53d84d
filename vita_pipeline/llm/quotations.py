"""A checker passes over quotations, so a model may quote only words that it was given."""

import re
from collections.abc import Callable, Iterable

_QUOTATION = re.compile(
    r'“[^“”]*”|"[^"]*"|(?<!\w)‘(?:[^‘’]|’(?=\w))*’(?!\w)|`(?!vita\b|\[)[^`\n]* [^`\n]*`'
)
_COMMAND = re.compile(r"`(?:(?:vita\b|\[)[^`\n]*|[^`\s]+)`")
_PIECE = re.compile(f"(?P<command>{_COMMAND.pattern})|{_QUOTATION.pattern}")
_FENCE = re.compile(r"(?:```|~~~)\S*")
_LEAST_WORDS = 3  # fewer occur in any evidence by chance


class Quotable:
    """Each method keeps the length of the text, so that positions in it hold."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._sources = "\n".join(map(_words, sources))

    def exposed(self, text: str) -> str:
        """With emphasis in place of the marks around words that nobody said."""
        text = _FENCE.sub(lambda found: "*" * len(found[0]), text)
        return _each(text, lambda said: said if self._is_given(said) else _opened(said))

    def own_words(self, text: str) -> str:
        """With blanks in place of what others said."""
        return _each(text, lambda said: " " * len(said) if self._is_given(said) else said)

    def _is_given(self, quotation: str) -> bool:
        words = _words(quotation)
        return len(words.split()) >= _LEAST_WORDS and words in self._sources


def _each(text: str, change: Callable[[str], str]) -> str:
    return _PIECE.sub(lambda found: found[0] if found["command"] else change(found[0]), text)


def _opened(quotation: str) -> str:
    return f"*{_each(quotation[1:-1], _opened)}*"


def _words(text: str) -> str:
    return " {} ".format(" ".join(re.findall(r"\d+[.,]\d+|[^\W_]+", text.casefold())))
