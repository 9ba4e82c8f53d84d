"""What a clause says of the equipment at hand."""

import re

FULL, HOTEL = ("a full gym",), ("dumbbells", "an exercise bike")
_ITEMS = {
    "dumbbells": r"dumbbells",
    "kettlebells": r"kettlebells",
    "bands": r"(?<!it )\bbands?\b",
    "a barbell": r"barbells?|(?:squat |power )?\brack\b",
    "machines": r"machines?\b",
    "cables": r"cables?\b",
    "a pull-up bar": r"(?:pull|chin).?up bar",
    "a suspension trainer": r"\btrx\b|suspension",
}
_USUAL = ("a barbell", "dumbbells", "machines", "cables", "a pull-up bar")
_NONE = re.compile(
    r"\b(?:no|without(?: an?| any)?|not have(?: an?| any)?"
    r"|(?:no|not have) access to(?: an?| the| any)?)"
    r" (?:hotel )?(?:gym|equipment|weights|kit)\b"
    r"|\bgym(?:'s| is| will be)? (?:closed|shut)|\bbodyweight(?! (?:is|was|up|down|of|\d))"
    r"|\b(?:only|just) (?:a |my |the )?hotel room"
)
_FULL = re.compile(
    r"\b(?:full|proper|real|commercial|normal|usual|good|big) gym"
    r"|\bhave (?:a gym|gym access)|gym(?: is)? open again"
)
_HOTEL = re.compile(r"\bhotel(?:'s| has an?| with an?)? (?:\w+ )?(?:gym|fitness)")
_AT_HAND = re.compile(
    r"\b(?:only|just|have|has|got|with|bring\w*|packed|access|available|there is)\b"
)
_LACKS = re.compile(r"\b(?:no|not|without)\b")
_BARE = re.compile(
    r"@\d+@|\b(?:an?|some|my|the|resistance|pair|set|of|light|plus|or|for|on|from)\b|\W"
)


def find_equipment(clause: str) -> tuple[str, ...] | None:
    """Empty for the body alone, and None if it says nothing of equipment."""
    named = tuple(name for name, words in _ITEMS.items() if re.search(words, clause))
    if named and _LACKS.search(clause):
        return tuple(each for each in _USUAL if each not in named)
    is_bare = not _BARE.sub("", re.sub("|".join(_ITEMS.values()), "", clause))
    if named and (is_bare or _AT_HAND.search(clause)):
        return named
    if _NONE.search(clause):
        return ()
    if _LACKS.search(clause):
        return None
    return HOTEL if _HOTEL.search(clause) else FULL if _FULL.search(clause) else None


def together(said: list[tuple[str, ...]]) -> tuple[str, ...]:
    """Named things count over a kind of gym, and `no barbell` takes away from either."""
    lacks = [each for each in said if len(each) >= len(_USUAL) - 2 and set(each) <= set(_USUAL)]
    named = [item for each in said if each not in (FULL, HOTEL, *lacks) for item in each]
    if named or () in said:
        return tuple(dict.fromkeys(named))
    if HOTEL in said or not lacks:
        return HOTEL if HOTEL in said else FULL
    return tuple(item for item in lacks[0] if all(item in each for each in lacks))
