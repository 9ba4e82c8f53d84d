"""Judge VITA's verdict on readiness, and what is said of a report as a whole."""

from vita_pipeline.claims.judging.fitting import fits_number
from vita_pipeline.claims.judging.truth import Finding, Truth
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.claims.record.reports import report_series, results_on
from vita_pipeline.measures.recovery import load_recovery
from vita_pipeline.trends.markdown import listed


def judge_summed_up(record: Record, clause: Clause) -> Finding | None:
    subject = clause.main.subject
    if subject is None or not record.exists:
        return None
    if subject.keys == ("daily:readiness",) and not clause.amounts:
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
    """`Your last labs were all in range`, `37 results, 1 out of range`"""
    is_out = clause.relation == "outside" or clause.status == "abnormal"
    is_in = clause.relation == "within" or clause.status == "normal"
    is_of_results = any(each.text.startswith(("result", "marker")) for each in clause.tokens)
    when, days = clause.main.when, [each.date for each in report_series(record, kind).points]
    days = [each for each in days if when.spans and when.span.holds(each)] if when else days[-1:]
    is_said = is_in or is_out or (is_of_results and clause.count)
    if not is_said or len(days) != 1 or clause.main.order in ("previous", "first"):
        return None
    results = results_on(record, kind, days[0])
    flagged = [name for name, is_flagged in results.items() if is_flagged]
    number = len(flagged) if is_out else len(results) - len(flagged) * is_in
    if clause.amounts:
        truth = min(fits_number(each, number) for each in clause.amounts)
        truth = truth if is_out else max(truth, Truth.OPEN)  # words and unknown markers may count
    else:
        truth = Truth.of(bool(flagged) == is_out).unless(clause.is_negated)
    note = f"The report of {days[0]} flags {listed(flagged, most=6) if flagged else 'nothing'}."
    row = {"date": str(days[0]), "results": len(results), "out_of_range": flagged[:20]}
    return Finding(truth, note=note, subject="report", rows=[row])
