"""Mask the names that a person gives to sessions, so that `Lower` or `5x5 A` is read as a name."""

import re
from collections.abc import Callable, Mapping, Sequence

from vita_pipeline.claims.language.tokens import Named, Token, plain

_MASK = re.compile(r"qtitle(\d+)q")
_NOUN = r" (?:session|workout|day)\b"
_AFTER_A_NAME = re.compile(
    rf"{_NOUN}|[:,”\"]| \(| (?:is|was|has|took|on|for|yesterday|today|tomorrow|\d+ days ago)\b"
)


class Titles:
    def __init__(self, sports: Mapping[str, str], read: Callable[[str], list[Token]]) -> None:
        """`sports` gives the sport of each name."""
        self._sports, self._read = sports, read
        self._names = sorted(filter(str.strip, sports), key=len, reverse=True)

    def mask(self, text: str) -> str:
        for number, name in enumerate(self._names):
            if name.lower() in text.lower():
                text = self._masked(text, name, f"qtitle{number}q")
        return text

    def unmask(self, tokens: Sequence[Token]) -> list[Token]:
        return [self._named(each) for each in tokens]

    def _named(self, token: Token) -> Token:
        found = _MASK.fullmatch(token.text)
        if found is None or int(found[1]) >= len(self._names):
            return token
        name = self._names[int(found[1])]
        subject = Named((f"sport:{self._sports[name]}",))
        return Token(name.lower(), frozenset({"subject", "title"}), subject=subject)

    def _masked(self, text: str, name: str, mask: str) -> str:
        words = self._read(plain(name))
        is_plain = any(e.subject for e in words) and all(e.has("subject", "filler") for e in words)
        is_a_figure = all(each.has("amount", "when") for each in words)

        def stand_in(found: re.Match[str]) -> str:
            rest = text[found.end() :]
            if found["open"] and found["close"]:
                return name if is_plain else mask
            if is_plain or (is_a_figure and not re.match(_NOUN, rest)):
                return found[0]
            first = self._read(plain(name + rest[:40]))[:1]
            is_longer = any(e.subject and len(e.text) > len(name) for e in first)  # Pull Up
            is_strange = len(words) > 1 and any(each.has("unknown") for each in words)
            is_opening = len(words) == 1 and not re.search(r"\w[^:]*$", text[: found.start()])
            is_name = found["name"] == name != name.lower() and not (
                is_opening and not _AFTER_A_NAME.match(rest)
            )
            if is_longer or not (is_name or is_strange or re.match(_NOUN, rest)):
                return found[0]
            return f"{found['open']}{mask}{found['close']}"

        pattern = rf"(?P<open>[“\"]?)(?<!\w)(?P<name>{re.escape(name)})(?![\w-])(?P<close>[”\"]?)"
        return re.sub(pattern, stand_in, text, flags=re.IGNORECASE)
