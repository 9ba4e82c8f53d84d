"""Judge a clause about something measured, under each reading of its subject and its time."""

from collections.abc import Iterator
from dataclasses import replace

from vita_pipeline.claims.judging.aspects import aspect_of, aspects_of
from vita_pipeline.claims.judging.choosing import judge_alone
from vita_pipeline.claims.judging.comparing import judge_level
from vita_pipeline.claims.judging.occurrences import is_about_having, judge_occurrence
from vita_pipeline.claims.judging.sets import judge_sets
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, Truth, best, unsettled
from vita_pipeline.claims.judging.values import Case
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.quantities import Quantity
from vita_pipeline.claims.language.times import on
from vita_pipeline.claims.record.finding import find_series
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.claims.record.reports import is_measured

_DEVICES = ("garmin", "oura", "whoop", "apple_health", "fitbit")


def judge_measured(record: Record, clause: Clause) -> Finding:
    findings: list[Finding] = []
    if is_the_latest_session(clause) and (every := find_series(record, "sport:", "count")):
        day = every.points[-1].date
        if clause.main.when and not any(each.holds(day) for each in clause.main.when.spans):
            return Finding(FALSE, (f"the latest session was on {day}",), subject=every.name)
        clause = replace(clause, main=replace(clause.main, when=on(day), order=None), borrowed=[])
    for when, is_sure in clause.borrowed or [(clause.main.when, True)]:
        found = _judge_subjects(record, replace(clause, main=replace(clause.main, when=when)))
        findings.append(
            replace(
                found,
                truth=found.truth.capped(
                    is_sure or (findings[0].is_blank and when is None and _is_test(clause))
                ),
            )
        )
    if (
        clause.borrowed
        and findings[0].is_blank
        and findings[-1].truth is FALSE
        and not clause.borrowed[-1][1]
    ):
        return findings[0]
    return best(findings) or findings[0]


def is_the_latest_session(clause: Clause) -> bool:
    """`Your last workout was a ride` is about the last of any sport."""
    said = [each for each in clause.tokens if each.has("subject", "latest", "past", "present")]
    keys = [each.subject.keys[0] if each.subject else "" for each in said]
    return (
        len(said) == 4
        and said[0].has("latest")
        and keys[1:3] == ["sport:", ""]
        and keys[3].startswith("sport:")
        and not clause.is_negated
    )


def _is_test(clause: Clause) -> bool:
    return (
        clause.main.subject is not None
        and clause.main.subject.family == "marker"
        and clause.tense == "none"
    )


def _judge_subjects(record: Record, clause: Clause) -> Finding:
    named, findings = clause.main.subject, list[Finding]()
    keys = _keys(clause)
    for key in (*keys, *(named.loose if named else ())):
        found = _judge_key(record, clause, key)
        is_first = all(each.is_blank for each in findings)
        is_exact = any(each.hedge is None for each in clause.amounts) and not clause.is_negated
        is_exact &= not (clause.delta and clause.delta.dimension == "mass" and key.endswith("_pct"))
        is_exact &= not (
            key.endswith("_tissue") and any(e.unit == "points" for e in clause.amounts)
        )
        if is_first or is_exact:
            findings.append(replace(found, truth=found.truth.capped(key in keys)))
    return best(findings) or unsettled("The record has nothing on this.")


def _keys(clause: Clause) -> list[str]:
    """Narrowed by where the figure is said to come from."""
    keys = list(clause.main.subject.keys) if clause.main.subject else []
    source = clause.source or ""
    wanted = "marker" if source.startswith("report") else "daily" if source in _DEVICES else source
    if (
        "sensor:mean_mg_dl" in keys
        and not source
        and (
            clause.main.statistic
            or clause.has("never", "stays")
            or (clause.count and (clause.main.when or clause.during))
            or (clause.extreme and (clause.main.when or clause.during))
        )
    ):
        keys.reverse()
    if not source and any(each.text in ("fasting", "lab", "scan") for each in clause.tokens):
        wanted = "marker"
    own = [each for each in keys if each.startswith(wanted)]
    return own if own or (len(keys) > 1 and wanted in ("daily", "sensor")) else keys


def _judge_key(record: Record, clause: Clause, key: str) -> Finding:
    family = key.partition(":")[0]
    device = clause.source if clause.source in _DEVICES and family == "daily" else None
    found = []
    aspects = aspects_of(clause, family)
    if aspects == ["load"] and not find_series(record, key, "load"):
        aspects = ["reps"] * all(each.unit in (None, "reps") for each in clause.amounts)
    for aspect in aspects:
        if series := find_series(record, key, aspect, device):
            found.append(_judge_series(Case(record, series, clause), aspect))
    if aspects == ["estimate"] and found and found[0].truth is FALSE and clause.amounts:
        epley = find_series(record, key, "epley")  # the writer may use this other formula
        if epley and _judge_series(Case(record, epley, clause), "estimate").truth is TRUE:
            return replace(found[0], truth=OPEN)
    if (
        aspects == ["pulse"]
        and found
        and found[0].truth is FALSE
        and _may_be_its_top(record, clause, key)
    ):
        return replace(found[0], truth=OPEN)
    judged = [each for each in found if not each.is_blank]
    if (
        not found
        and family == "marker"
        and is_about_having(clause)
        and not is_measured(record, key)
    ):
        return Finding(Truth.of(clause.is_negated, True), note="The record has no such result.")
    if not found:
        return unsettled("The record has nothing on this.")
    if len({each.truth for each in judged}) > 1 and not clause.amounts:
        is_longest = clause.extreme is not None and judged[0].truth is TRUE
        return judged[0] if is_longest else replace(judged[0], truth=OPEN)
    return best(found) or found[0]


def _may_be_its_top(record: Record, clause: Clause, key: str) -> bool:
    """`pushed your heart rate up to 168`"""
    series = find_series(record, key, "top_pulse")
    if series is None or clause.has("mean") or not clause.main.amounts:
        return False
    return judge_level(Case(record, series, clause)).truth is TRUE


def _judge_series(case: Case, aspect: str) -> Finding:
    """Amounts of other aspects must be of the same session."""
    clause, series = case.clause, case.series
    is_lift = series.key.startswith("lift")
    is_one_day = clause.main.when is not None and clause.main.when.kind == "day"
    if aspect == "top_pulse" and is_one_day and not (clause.during or clause.has("ever", "fresh")):
        return judge_level(case)
    own = [e for e in clause.main.amounts if not aspect or aspect_of(e, clause) in (aspect, None)]
    rest = [each for each in clause.main.amounts if each not in own]
    is_simple = not (clause.relation or clause.extreme or clause.count or clause.factor)
    is_scheme = bool(rest) or aspect == "reps" or (aspect == "sets" and not clause.main.when)
    if is_lift and is_simple and is_scheme and aspect in ("load", "reps", "sets"):
        found = judge_sets(case)
        return _or_absent(case, found) if found.is_blank else found
    if rest and clause.extreme in ("fastest", "slowest"):
        return unsettled("No rule ranks sessions of one distance.")
    found = judge_alone(
        replace(case, clause=replace(clause, main=replace(clause.main, amounts=own)))
    )
    if is_lift and found.is_blank and is_simple:
        found = _or_absent(case, found)
    if rest and is_lift and clause.extreme and found.truth is FALSE:
        return replace(found, truth=OPEN if _is_rep_record(case) else FALSE)
    if not rest or found.truth is FALSE or (found.truth is OPEN and clause.extreme):
        return found
    others = list(_judge_rest(case, rest, found))
    facts = tuple(dict.fromkeys(fact for each in (found, *others) for fact in each.facts))
    return replace(found, truth=min(each.truth for each in (found, *others)), facts=facts)


def _is_rep_record(case: Case) -> bool:
    plain = replace(
        case.clause, extreme=None, tense="past", main=replace(case.clause.main, order=None)
    )
    return (
        judge_sets(replace(case, clause=plain)).truth is not FALSE and case.clause.extreme == "best"
    )


def _or_absent(case: Case, found: Finding) -> Finding:
    """A load for a day on which the lift was not done."""
    series = find_series(case.record, case.series.key, "count")
    if series is None or case.clause.main.when is None:
        return found
    absent = judge_occurrence(Case(case.record, series, case.clause))
    return absent if absent.truth is FALSE else found


def _judge_rest(case: Case, rest: list[Quantity], found: Finding) -> Iterator[Finding]:
    clause = case.clause
    when = on(found.day) if found.day else clause.main.when
    if case.series.key.startswith("lift"):
        is_estimate = clause.has("estimate", "volume")
        own = replace(
            clause,
            main=replace(clause.main, amounts=rest if is_estimate else clause.main.amounts),
            is_negated=False,
        )
        yield judge_sets(replace(case, clause=own), found.day) if found.day else unsettled("")
        return
    for amount in rest:
        main = replace(clause.main, amounts=[amount], when=when, order=None)
        own = Clause(clause.tokens, tense=clause.tense, main=main)
        yield _judge_key(case.record, own, case.series.key)
