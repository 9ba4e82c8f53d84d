"""Turn a sentence into amounts, times, subjects and tagged words."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date
from functools import cache

from vita_pipeline.claims.language.quantities import Quantity, read_quantity
from vita_pipeline.claims.language.time_phrases import read_time
from vita_pipeline.claims.language.times import When
from vita_pipeline.claims.language.vocabulary import (
    Phrases,
    content,
    entries,
    tagged_phrases,
    word_at,
)

_QUOTED = re.compile(r'“[^“”]*”|"[^"]*"|‘[^‘’]*’(?!\w)')
_NOT_PROSE = re.compile(r"`[^`]*`|https?://\S+|\[unchecked\]|\[\^?r?\d+\]|</?[a-z]+ ?/?>")
_PLAIN = str.maketrans({"’": "'", "−": "-", "‑": "-", "‐": "-", "\\": None, "*": None, "⁄": "/"})
_IN_RANGE = re.compile(
    r"of the time (?:in|between|within) 70(?:[–-]| to | and )180(?: mg/dl)?"
    r"|(?:in|within) (?:the |target )*range (?:for )?((?:[a-z]+ ){0,2}[\d.]+ ?%) of the time"
)
_TIME_OF_DAY = re.compile(r"\d\d?(?::\d\d)? ?[ap]\.?m\b\.?")
_SIGNS = {
    "<": "below", ">": "above", "=": "filler", "↑": "up", "↓": "down", "▲": "up", "▼": "down",
    "±": "unsettled", "(": "open", ")": "close", ",": "comma", ":": "colon", ";": "stop",
    "—": "stop", "·": "stop", "•": "stop", "|": "stop", "–": "dash", "-": "dash", "⬆": "up",
    "⬇": "down",
}  # fmt: skip
_TWO_SIGNS = {"->": "to", "--": "stop", "=>": "to"}


@dataclass(frozen=True, slots=True)
class Named:
    """What a subject's words may mean, the likeliest first. A key is like `daily:steps`."""

    keys: tuple[str, ...]
    loose: tuple[str, ...] = ()

    @property
    def family(self) -> str:
        return self.keys[0].partition(":")[0]


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    tags: frozenset[str]
    quantity: Quantity | None = None
    when: When | None = None
    subject: Named | None = None
    source: str | None = None

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)


NOTHING = Token("", frozenset())


def tagged(text: str, *tags: str) -> Token:
    return Token(text, frozenset(tags))


def plain(sentence: str) -> str:
    """Without Markdown and quotations, in lower case."""
    text = re.sub(r"!?\[([^\]]*)\]\([^)]*\)", r"\1", sentence)
    text = re.sub(r'["“](good|bad|normal)["”]', r"\1", text)
    text = _NOT_PROSE.sub(" ", _QUOTED.sub(" ", text.replace("\\[", "[").replace("\\]", "]")))
    text = re.sub(r"(?<=\d)(?=[½¼¾])", " ", text)
    text = re.sub(r"(?<=10)([⁰-⁹¹²³]+)", r"^\1", text)
    text = re.sub(r"(?<=\d)[\u202f\u2009\xa0](?=\d{3}\b)", ",", text)
    text = "".join(c if c in "½¼¾" else unicodedata.normalize("NFKC", c) for c in text)
    text = re.sub(r"(?<![^\W_])_+|_+(?![^\W_])", "", text.translate(_PLAIN).lower())
    text = _IN_RANGE.sub(lambda found: f"{found[1] or ''} time in range", text)
    return " ".join(text.replace("[", "(").replace("]", ")").split())


def scan(text: str, names: Phrases[Named], today: date) -> list[Token]:
    """`text` is `plain`. At each place the longest reading wins."""
    tokens, at = [], 0
    while at < len(text):
        if text[at] == " ":
            at += 1
            continue
        token, at = _next(text, at, names, today)
        tokens += [token] * bool(token.tags)
    return tokens


def _next(text: str, at: int, names: Phrases[Named], today: date) -> tuple[Token, int]:
    found: list[tuple[int, Token]] = []

    def offer(end: int, *tags: str, **meaning: object) -> None:
        found.append((end, Token(text[at:end], frozenset(tags), **meaning)))  # type: ignore[arg-type]

    word = tagged_phrases().match(text, at)
    if re.match(r"one of the (?:last|past) ", text[at : at + 16]):
        word = None
    if clock := _TIME_OF_DAY.match(text, at):
        offer(clock.end(), "unsettled")
    if time := read_time(text, at, today):
        offer(time[1], "when", when=time[0])
    if amount := read_quantity(text, at):
        offer(amount[1], "amount", quantity=amount[0])
    if name := names.match(text, at):
        also = word[0] & {"past", "latest"} if word and word[1] == name[1] else frozenset()
        is_past = re.fullmatch(r".*(?:ed|ed in|ed out|ed weights|ridden|swum)", text[at : name[1]])
        offer(name[1], "subject", *also, *["past"] * bool(is_past), subject=name[0])
    if source := _sources().match(text, at):
        offer(source[1], "source", source=source[0])
    if text[at] in "x×" and re.match(r" ?\d", text[at + 1 : at + 3]):
        return tagged("x", "times"), at + 1
    if word:
        offer(word[1], *word[0])
    if found:
        end, token = max(found, key=lambda each: each[0])
        return token, end
    if sign := _TWO_SIGNS.get(text[at : at + 2]):
        return tagged(text[at : at + 2], sign), at + 2
    if text[at] == "-" and text[at - 1 : at].isalpha():
        return NOTHING, at + 1
    if text[at] in _SIGNS:
        return tagged(text[at], _SIGNS[text[at]]), at + 1
    if unknown := word_at(text, at):
        return tagged(unknown[0], "unknown"), unknown[1]
    return NOTHING, at + 1


@cache
def _sources() -> Phrases[str]:
    phrases: Phrases[str] = Phrases()
    for source, text in content("subjects")["sources"].items():
        for phrase in entries(text):
            phrases.add(phrase, source)
    return phrases
