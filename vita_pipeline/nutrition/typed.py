"""Amounts of energy and macros, and times of day, as people type them."""

import re
from collections.abc import Collection
from datetime import time

from vita_pipeline.units import KJ_PER_KCAL

_MOST = {"kcal": 15_000, "g": 2_000}  # Our choice: for one entry, which may be a whole day.

_NUMBER = r"(?:\d+(?:[.,'’]\d+)*|[.,]\d+)"
_KJ = r"kj|kilojoules?"
_ENERGY = rf"(?:{_KJ}|kcals?|kilocalories?|calories?|cals?)"
_GRAMS = r"(?:grams?|gr?)"
_NAMES = {
    "protein_g": "proteins?|prot|p",
    "carbs_g": "carbohydrates?|carbs?|c",
    "fat_g": "fats?|f",
}
_NAME = f"(?:{'|'.join(_NAMES.values())})"
_GAP = r"(?:[\s,;/|+]|\band\b|\bwith\b)*"
_PAIRS = (
    rf"{_GAP}(?P<number>{_NUMBER})\s*{_GRAMS}?\s*(?:of\s+)?(?P<name>{_NAME})\b",
    rf"{_GAP}(?P<name>{_NAME})\s*[:=]?\s*(?P<number>{_NUMBER})(?:\s*{_GRAMS}\b)?",
)
_ENERGY_IN_WORDS = re.compile(rf"(?<![\w.,'’])({_NUMBER})\s*({_ENERGY})\b", re.IGNORECASE)
_MACRO_IN_WORDS = re.compile(
    rf"\d\s*{_GRAMS}?\s*(?:of\s+)?(?:protein|carb|fat)|(?:protein|carbs?|fat)\W*\d", re.IGNORECASE
)
# Before an energy, these make it a part, a range or a rate, and not what was eaten.
_QUALIFIER = re.compile(
    r"(?:[×*/@+<>]|\d\s*[-–—]?|[-−](?!\s)|(?<![a-z])(?:x|of|at|à|to|or|each|per|minus|plus|less))"
    r"\s*[(~]?$|\b(?:each|per|pro)\b|\d\s*[x×](?![a-z])|(?<![a-z])[x×]\s*\d",
    re.IGNORECASE,
)


def read_energy(text: str, *, unit: str = "kcal") -> float:
    """In kcal. `unit` holds where the text names none."""
    found = re.fullmatch(rf"~?([\d\s.,'’]+)({_ENERGY})?", text.strip(), re.IGNORECASE)
    if not found:
        raise ValueError(f"{text!r} is no amount of energy; write one like 450 or 1900kJ")
    is_kj = re.fullmatch(_KJ, found[2] or unit, re.IGNORECASE)
    return _plausible(_number(found[1].strip()) / (KJ_PER_KCAL if is_kj else 1), "kcal", text)


def read_grams(text: str) -> float:
    found = re.fullmatch(rf"~?\s*({_NUMBER})\s*{_GRAMS}?", text.strip(), re.IGNORECASE)
    if not found:
        raise ValueError(f"{text!r} is no amount in grams; write one like 30 or 12.5g")
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", found[1]):
        raise ValueError(f"{text!r} may have decimals or thousands; write one like 12.5 or 1250")
    return _plausible(_number(found[1]), "g", text)


def read_time(text: str) -> time:
    found = re.fullmatch(
        r"(\d{1,2})(?:[:.h]?(\d\d)(?::\d\d)?|h)?\s*(?:([ap])\.?m?\.?|h|uhr)?",
        {"noon": "12:00"}.get(word := text.strip().lower(), word),
    )
    if found:
        hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return time(hour % 12 + 12 * (half == "p") if half else hour, minute)
    raise ValueError(f"{text!r} is no time of day; write one like 19:30 or 7pm")


def amounts_in(words: str) -> dict[str, float]:
    """Those that end the words and begin with the only energy in them, and else none.

    Elsewhere a number may be a serving's size, as in `30 g protein powder`.
    """
    energies = list(_ENERGY_IN_WORDS.finditer(words))
    if len(energies) != 1 or _QUALIFIER.search(words[: energies[0].start()]):
        return {}
    rest = words[energies[0].end() :].strip(" \t\r\n.:()[]-–")
    try:
        for pair in _PAIRS:
            if (macros := _macros(pair, rest)) is not None:
                return {"kcal": read_energy(energies[0][0]), **macros}
    except ValueError:
        pass
    return {}


def names_amounts(words: str) -> tuple[bool, bool]:
    """Whether they seem to give an energy, and a macro."""
    return bool(_ENERGY_IN_WORDS.search(words)), bool(_MACRO_IN_WORDS.search(words))


def describe_unread(words: str, given: Collection[str]) -> str | None:
    """Says so if the words seem to have an amount that is not among those `given`."""
    energy, macros = names_amounts(words)
    has_macros = any(key.endswith("_g") for key in given)
    if (energy and "kcal" not in given) or (macros and not has_macros):
        taken = "Only the energy was" if amounts_in(words) else "No amounts were"
        return f"{taken} taken from your words, which can be read in more than one way."
    return None


def _macros(pair: str, text: str) -> dict[str, float] | None:
    """None unless the text is all pairs of this form, each macro once."""
    macros: dict[str, float] = {}
    while text:
        found = re.match(pair, text, re.IGNORECASE)
        if not found:
            return None
        key = next(k for k, names in _NAMES.items() if re.fullmatch(f"(?i){names}", found["name"]))
        if key in macros:
            return None
        macros[key], text = read_grams(found["number"]), text[found.end() :]
    return macros


def _number(text: str) -> float:
    """A mark before exactly three digits parts thousands: no one eats 1.250 kcal."""
    grouped = re.fullmatch(
        r"([1-9]\d{0,2}([\s.,'’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?", text.strip()
    )
    if grouped:
        return float(re.sub(r"\D", "", grouped[1]) + "." + (grouped[3] or "0"))
    if not re.fullmatch(r"\d+(?:[.,]\d*)?|[.,]\d+", text.strip()):
        raise ValueError(f"{text!r} is no number; write one like 450 or 12.5")
    return float(text.replace(",", "."))


def _plausible(amount: float, unit: str, text: str) -> float:
    if amount > _MOST[unit]:
        raise ValueError(f"{text!r} is over {_MOST[unit]:,} {unit}; check the number and its unit")
    return round(amount, 1)
