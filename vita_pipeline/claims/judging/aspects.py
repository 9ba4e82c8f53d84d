"""What of a sport or a lift a clause speaks of: its distance, its load, how often."""

from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.quantities import Quantity

_BY_DIMENSION = {
    "length": "distance", "k": "distance", "time": "duration", "clock": "duration", "pace": "pace",
    "speed": "speed", "pulse": "pulse", "energy": "calories", "times": "count", "mass": "load",
    "reps": "reps", "sets": "sets",
}  # fmt: skip


_BY_WORD = ("estimate", "volume", "pace", "pulse", "distance", "duration", "calories")


def aspect_of(amount: Quantity, clause: Clause) -> str | None:
    aspect = _BY_DIMENSION.get(amount.dimension or "")
    if amount.unit == "clock" and clause.has("pace"):
        return "pace"
    if aspect == "pulse" and _is_of_the_top(clause):
        return "top_pulse"
    if aspect == "load":
        return next((each for each in ("estimate", "volume") if clause.has(each)), aspect)
    return aspect


def _is_of_the_top(clause: Clause) -> bool:
    return clause.extreme == "highest" and not clause.has("mean")


def aspects_of(clause: Clause, family: str) -> list[str]:
    """What of a sport or a lift is meant, if no unit says so."""
    if family not in ("sport", "lift", "rest"):
        return [""]
    said = [*clause.main.amounts, *clause.other.amounts, *filter(None, [clause.delta])]
    if (clause.delta and clause.relation in ("faster", "slower")) or clause.extreme in (
        "fastest",
        "slowest",
    ):
        return ["pace"]
    by_unit = [aspect for each in said if (aspect := aspect_of(each, clause))]
    by_word = [each for each in _BY_WORD if clause.has(each)]
    if family == "lift":
        is_loaded = any(each.dimension in ("mass", None) for each in said) or not by_unit
        is_measured = said or clause.relation or clause.extreme or clause.factor
        words = [each for each in by_word if each in ("estimate", "volume")]
        return (words or (["load"] if is_loaded else by_unit))[:1] if is_measured else ["count"]
    own = {"volume": "distance", "pulse": "top_pulse" if _is_of_the_top(clause) else "pulse"}
    by_word = [own.get(each, each) for each in by_word]
    if by_unit or (by_word and clause.asserts and not (clause.count and not said)):
        return (by_unit or by_word)[:1]
    if said and clause.delta is None:
        is_counted = any(each.text in ("count", "number", "the number") for each in clause.tokens)
        return ["count"] if is_counted else ["count", "distance"]
    is_often = any(each.text.endswith("s") and each.subject for each in clause.tokens)
    is_often &= not any(each.text in ("longer", "shorter") for each in clause.tokens)
    if clause.extreme or ((clause.relation or clause.factor) and not is_often):
        is_length = clause.extreme or any(e.text in ("longer", "shorter") for e in clause.tokens)
        return ["distance", "duration", *["count"] * (not is_length)]
    return ["count"]
