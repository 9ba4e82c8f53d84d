"""Whether `he` or `she` is the owner of the record, as in a doctor's letter."""

import re

_SOMEONE_ELSE = re.compile(
    r"\b(?:wife|husband|partner|spouse|(?:girl|boy)?friend|brother|sister|mother|father|mom|mum|dad"
    r"|son|daughter|child|kid|baby|colleague|neighbou?r|aunt|uncle|cousin|grand\w+|teammate|buddy"
    r"|dog|cat)s?\b",
    re.IGNORECASE,
)
_PRONOUNS = {"male": ("he", "his"), "female": ("she", "her")}


def names_someone_else(text: str) -> bool:
    return bool(_SOMEONE_ELSE.search(text))


def as_the_owner(text: str, sex: str | None) -> str:
    """`text` is `plain`."""
    for who, whose in (words for each, words in _PRONOUNS.items() if sex in (each, None)):
        text = re.sub(rf"\b{who}'s(?= (?:been|got|had|\w+ed|run|lost|put)\b)", "you have", text)
        text = re.sub(rf"\b{who}(?:'s| is)\b", "you are", text)
        text = re.sub(rf"\b{whose}\b", "your", re.sub(rf"\b{who}\b", "you", text))
    return text
