"""An amount as prose gives it: `7 h 23 min`, `5:27/km`, `10k`, `2.8 mmol/L`, `63 of 100`."""

import re
from dataclasses import dataclass, replace

from vita_pipeline.claims.language.numbers import ORDINALS, read_number
from vita_pipeline.claims.language.vocabulary import unit_phrases, units

BOUNDS = ("over", "under", "at_least", "at_most")

_PER_DISTANCE = r" ?(?:min(?:ute)?s?)?[ -]?(?:/ ?|per |a )(?P<per>km|k\b|kilomet\w+|mi\b|mile)"
_CLOCK = re.compile(
    rf"(\d{{1,3}}):(\d\d)(?::(\d\d))?(?:{_PER_DISTANCE}| ?(?P<unit>h|hours|min|minutes)\b)?"
)
_COMPACT = re.compile(
    r"(\d\d?) ?h(?:rs?)? ?([0-5]?\d)(?: ?(?:min(?:ute)?s?|m)\b|(?![\w%]|[.,]\d| (?:kg|km|lb|ms)))"
)
_PACE = re.compile(_PER_DISTANCE.replace(")?[ -]?", ")[ -]?", 1))
_SECONDS_PER = re.compile(
    r" ?(?:s|secs?|seconds?) ?(?:/ ?|per |a )(?P<per>km|kilomet\w+|mile|mi\b)"
)
_REPS = re.compile(
    r"\d\d?(?:/\d\d?){2,}\b|\d\d?/\d\d?(?= (?:at|@|reps))|(?<=: )\d\d?/\d\d?(?=\.?$)(?<!/5)"
    r"(?<!/7)(?<!/10)|\d\d?(?:, \d\d?)+,? (?:and \d\d? )?(?=reps)"
    r"|\d\d?(?:, \d\d?){2,}(?= at \d)|(?<=for )\d\d?(?:, \d\d?)+(?:,? and \d\d?)?(?=$|, [a-z]| on )"
)
_ORDINAL = re.compile(rf"(\d{{1,3}})(?:st|nd|rd|th)\b|({'|'.join(ORDINALS[1:])})\b")
_LAB_UNIT = re.compile(
    r" ?((?:[x×*] ?)?10(?:\^|e|\*)?\d{1,2} ?/ ?[uμmn]?l\b|/[uμmn]?l\b"
    r"|[a-zμ]{1,8}(?:(?:/|·)(?!day|night|week)(?:1\.73 ?m\^?2|[a-zμ]{1,4}\^?[23]?\b))+)"
)
_OUT_OF = re.compile(r"(?: out of | of | ?/ ?)(?:the |your )?")
_SPOKEN = {
    "half an hour": (30, 10, "min"), "a half hour": (30, 10, "min"),
    "an hour and a half": (1.5, 0.5, "h"), "a quarter of an hour": (15, 5, "min"),
    "three quarters of an hour": (45, 5, "min"), "half a pound": (0.5, 0.5, "lb"),
    "half a kilo": (0.5, 0.5, "kg"), "half a point": (0.5, 0.2, "points"),
    "a pound and a half": (1.5, 0.5, "lb"), "once": (1, 1, "times"), "twice": (2, 1, "times"),
    "thrice": (3, 1, "times"), "a third": (33.3, 6, "%"), "a quarter": (25, 5, "%"),
    "a fifth": (20, 4, "%"), "a tenth": (10, 2, "%"), "three quarters": (75, 5, "%"),
    "two thirds": (66.7, 6, "%"), "a single": (1, 1, None),
}  # fmt: skip
_SPOKEN_PATTERN = re.compile(
    rf"(?:{'|'.join(_SPOKEN)})\b(?! (?:straight|consecutive|day|night|week|time|session))"
    r"|a single\b"
)
_ONE_OF_A_UNIT = re.compile(
    r"an? (?:full |whole )?(?=(?:hour|pound|kilo|mile|kilomet|point|beat|minute)\w*\b)"
)


@dataclass(frozen=True, slots=True)
class Quantity:
    value: float
    step: float = 1
    unit: str | None = None  # a key of the units, a lab's unit as written, `k` or `clock`
    hedge: str | None = None  # about, nearly, just_over, just_under, or one of `BOUNDS`
    high: float | None = None  # of a range, which `value` begins
    sign: int = 0  # as written
    out_of: float | None = None
    is_ordinal: bool = False
    each: tuple[int, ...] = ()  # the reps of each set
    also: "Quantity | None" = None  # the same in another unit

    @property
    def dimension(self) -> str | None:
        known = units().get(self.unit or "")
        return known.dimension if known else self.unit


def read_quantity(text: str, start: int) -> tuple[Quantity, int] | None:
    if found := _CLOCK.match(text, start):
        return _clock(found), found.end()
    if found := _COMPACT.match(text, start):
        return Quantity(int(found[1]) * 60 + int(found[2]), unit="min"), found.end()
    if found := _REPS.match(text, start):
        each = tuple(map(int, re.findall(r"\d+", found[0])))
        end = found.end() + 4 * text.startswith("reps", found.end())
        return Quantity(max(each), unit="reps", each=each), end
    if found := _SPOKEN_PATTERN.match(text, start):
        return Quantity(*_SPOKEN[found[0]]), found.end()
    if found := _ORDINAL.match(text, start):
        value = int(found[1]) if found[1] else ORDINALS.index(found[2]) + 1
        return Quantity(value, is_ordinal=True), found.end()
    sign = {"+": 1, "-": -1}.get(text[start], 0)
    if sign and start and text[start - 1] not in " (:|=,":
        return None
    if found := _ONE_OF_A_UNIT.match(text, start):
        quantity, end = Quantity(1), found.end()
    elif number := read_number(text, start + abs(sign)):
        quantity, end = Quantity(number.value, number.step, sign=sign), number.end
    else:
        return None
    return _with_unit(quantity, text, end)


def _clock(found: re.Match[str]) -> Quantity:
    value = int(found[1]) * 60 + int(found[2])
    if found[3]:
        return Quantity(value * 60 + int(found[3]), unit="s")
    if found["per"]:
        return Quantity(value, unit=_pace_unit(found))
    return Quantity(value, unit={"h": "min", "m": "s"}.get((found["unit"] or " ")[0], "clock"))


def _pace_unit(found: re.Match[str]) -> str:
    return "s/km" if found["per"].startswith("k") else "s/mi"


def _with_unit(quantity: Quantity, text: str, end: int) -> tuple[Quantity, int]:
    if re.match(r"k\b(?!/)", text[end : end + 2]):
        unit, after = _unit_at(text, end + 1)
        if unit is None:
            return replace(quantity, unit="k"), end + 1
        return Quantity(quantity.value * 1000, quantity.step * 1000, unit), after
    if text[end : end + 1] == "+":
        quantity, end = replace(quantity, hedge="at_least"), end + 1
    if pace := _SECONDS_PER.match(text, end):
        return replace(quantity, unit=_pace_unit(pace)), pace.end()
    if pace := _PACE.match(text, end):
        return Quantity(quantity.value * 60, quantity.step * 60, _pace_unit(pace)), pace.end()
    if (of := _OUT_OF.match(text, end)) and (whole := read_number(text, of.end())):
        quantity, end = replace(quantity, out_of=whole.value), whole.end
    unit, end = _unit_at(text, end)
    quantity = replace(quantity, unit=unit)
    if unit in ("h", "min") and quantity.step == 1:
        return _with_smaller_part(quantity, text, end)
    return quantity, end


def _unit_at(text: str, end: int) -> tuple[str | None, int]:
    named = unit_phrases().match(text, end + (text[end : end + 1] in (" ", "-")))
    lab = _LAB_UNIT.match(text, end)
    if lab and (named is None or lab.end() > named[1]):
        return lab[1], lab.end()
    return named or (None, end)


def _with_smaller_part(quantity: Quantity, text: str, end: int) -> tuple[Quantity, int]:
    smaller = "min" if quantity.unit == "h" else "s"
    if text.startswith(" and a half", end):
        return replace(quantity, value=quantity.value + 0.5, step=0.5), end + len(" and a half")
    gap = re.match(r"(?:,? and |,? |-)?", text[end : end + 6])
    rest = read_number(text, end + (gap.end() if gap else 0))
    if rest is None or rest.value >= 60 or rest.step != 1:
        return quantity, end
    unit, after = _unit_at(text, rest.end)
    is_bare = unit is None and smaller == "min" and text[end : end + 2].strip().isdigit()
    if unit == smaller or (unit == "m" and smaller == "min") or is_bare:
        return replace(quantity, value=quantity.value * 60 + rest.value, unit=smaller), after
    return quantity, end
