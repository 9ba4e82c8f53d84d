"""Races that have a name."""

import re
from collections.abc import Iterator

from vita_pipeline.recall.entities.finding.model import Finding, word_list
from vita_pipeline.recall.entities.names import sentence_at

_KIND = re.compile(
    r"\b(?:half[- ]marathon|ultra[- ]?marathon|marathon|half|ultra|\d{1,3} ?k|\d{1,3}[- ]miler?"
    r"|(?:sprint |olympic )?triathlon|duathlon|gran fondo|sportive|parkrun|trail race|regatta"
    r"|(?-i:Classic|Open|Championships?|Relay|Games))\b",
    re.IGNORECASE,
)
_SERIES = re.compile(r"\b(?i:(ironman(?: 70\.3)?|hyrox))((?: [^\W\d_]+){1,2})")
_ENTERED = re.compile(
    r"(?i)\b(?:signed up for|entered|registered for|training for|place in|got into) (?:the )?"
    r"((?:[^\W\d_]+ ){1,2})$"
)
_NO_RACE = re.compile(r"(?i) (?:pace|effort|plan|of|an?|hour|row|erg|steps)\b")
_WATCHED = re.compile(r"(?i)\b(?:watch(?:ed|ing)|spectat\w+|cheer\w+)\b[^,;]*$")
_NO_PLACE = ("netflix", "tv", "movie", "zone")


def find_races(text: str) -> Iterator[Finding]:
    for found in _SERIES.finditer(text):
        words = found[2].split()
        words = words[: next((at for at, e in enumerate(words) if not _is_name(e)), len(words))]
        if words:
            place = " ".join(words)
            name, said = f"{found[1].capitalize()} {place}", f"{found[1]} {place}"
            yield Finding("projects", name, said, found.start(), is_proper=True)
    for found in _KIND.finditer(text):
        before = text[sentence_at(text, found.start())[0] : found.start()]
        if _WATCHED.search(before):
            continue
        if (place := _place(before, found[0])) and not _NO_RACE.match(text, found.end()):
            kind = found[0].replace("-", " ").title()
            kind = "Half Marathon" if kind == "Half" else re.sub(r"(\d) K", r"\1K", kind)
            name = f"{place.title() if place.islower() else place} {kind}"
            start = found.start() - len(place) - 1
            yield Finding("projects", name, text[start : found.end()], start, is_proper=True)


def _place(before: str, kind: str) -> str:
    if not before.endswith(" "):
        return ""
    words, own = before[:-1].split(" "), list[str]()
    while words and len(own) < 4 and _is_name(words[-1]):
        own.insert(0, words.pop())
    if own and not words:  # any word is capitalised at the start of a sentence
        is_named = len(own) > 1 or kind.lower().endswith(("marathon", "athlon")) or kind == "Half"
        own = own[1:] if own[0].endswith(("ed", "ing")) or not is_named else own
    is_distance = kind[0].isdigit() or kind in ("half", "ultra")
    if own and is_distance and kind.islower() and words[-1:] != ["the"]:
        own = []  # "ran with Ana 5k"
    if all(each.lower() in word_list("not_names") for each in own):
        own = []
    if not own and (entered := _ENTERED.search(before)):
        own = entered[1].split()
        own = [] if any(each.lower() in word_list("not_names") for each in own) else own
    return " ".join(own)


def _is_name(word: str) -> bool:
    is_word = re.fullmatch(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", word) and word[0].isupper()
    plain = word.lower()
    is_common = plain in word_list("not_names") and plain not in ("new", "great", "big", "long")
    return bool(is_word) and not is_common and plain not in _NO_PLACE
