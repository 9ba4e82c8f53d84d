"""Judge VITA's verdict on readiness, and what is said of a report as a whole."""

from vita_pipeline.claims.judging.fitting import fits_number
from vita_pipeline.claims.judging.truth import Finding, Truth
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.claims.record.reports import out_of_range
from vita_pipeline.measures.recovery import load_recovery
from vita_pipeline.trends.markdown import listed


def judge_summed_up(record: Record, clause: Clause) -> Finding | None:
    subject = clause.main.subject
    if subject is None or not record.exists or clause.main.amounts:
        return None
    if subject.keys == ("daily:readiness",):
        return _of_readiness(record, clause)
    return (
        _of_report(record, clause, subject.keys[0].partition(":")[2])
        if subject.family == "report"
        else None
    )


def _of_readiness(record: Record, clause: Clause) -> Finding | None:
    said = next((e.text for e in clause.tokens if e.text in ("normal", "reduced", "low")), None)
    when = clause.main.when
    if said is None or not clause.other.is_empty or (when and when.kind != "day"):
        return None
    day = when.span.last if when else record.today
    verdict = record.once(
        ("recovery", day), lambda: load_recovery(record.home, day, record.person)
    ).verdict
    if verdict is None:
        return None
    truth = Truth.of(verdict == said, "normal" not in (verdict, said)).unless(clause.is_negated)
    return Finding(
        truth,
        (f"readiness was {verdict} on {day}",),
        subject="readiness",
        rows=[{"date": str(day), "verdict": verdict}],
    )


def _of_report(record: Record, clause: Clause, kind: str) -> Finding | None:
    """`Your last labs were all in range`"""
    is_out = clause.relation == "outside" or clause.status == "abnormal"
    is_in = clause.relation == "within" or clause.status == "normal"
    flagged = out_of_range(record, kind)
    if (
        flagged is None
        or not (is_in or is_out)
        or clause.main.when
        or clause.main.order in ("previous", "first")
    ):
        return None
    if clause.count:
        truth = fits_number(clause.count, len(flagged)) if is_out else Truth.OPEN
    else:
        truth = Truth.of(bool(flagged) == is_out).unless(clause.is_negated)
    note = f"The last report flags {listed(flagged, most=6) if flagged else 'nothing'}."
    return Finding(truth, note=note, subject="last report", rows=[{"out_of_range": flagged[:20]}])
