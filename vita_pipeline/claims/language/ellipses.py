"""A short clause after a figure: `with a low of 52`, `and 19 from Monday`, `(it was 112)`."""

from dataclasses import replace

from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.times import When


def read_ellipsis(clause: Clause, lender: Clause) -> None:
    """`clause` has no subject of its own, and has not yet taken the time of `lender`."""
    main, when = clause.main, lender.main.when or lender.during
    if main.when and main.when.kind == "later":
        main.when, clause.is_unsure = _later(when, main.when.days), True
        clause.unread += ["later"] * (main.when is None)
    if not main.amounts:
        return
    if clause.extreme and when and when.spans and when.span.days > 1 and not clause.has("ever"):
        clause.during = clause.during or when
        clause.is_extreme_named = True
    elif lender.delta and not clause.relation and clause.has("from", "versus") and main.when:
        clause.relation, clause.is_change = lender.relation, lender.is_change
        clause.delta, clause.other.when = main.amounts.pop(0), main.when
        main.when = None
    else:
        clause.is_unsure |= _is_a_second_value(clause, lender)


def _is_a_second_value(clause: Clause, lender: Clause) -> bool:
    """One figure cannot have two values, so this one is of something that was not read."""
    main = clause.main
    is_apart = main.when or main.order or main.anchor or main.statistic or main.per or clause.during
    if is_apart or clause.is_change or (clause.extreme and not lender.extreme):
        return False
    return any(
        each.unit == other.unit or None in (each.unit, other.unit)
        for each in main.amounts
        for other in lender.main.amounts
        if each.value != other.value and not (each.hedge and other.hedge is None)
    ) or any(each.high for each in main.amounts)


def _later(when: When | None, days: int) -> When | None:
    if when is None or when.kind not in ("day", "period"):
        return None
    return replace(when, spans=(when.span.shifted(days),), ahead=None)
