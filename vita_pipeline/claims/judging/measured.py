"""Judge a clause about something measured, under each reading of its subject and its time."""

from collections.abc import Iterator
from dataclasses import replace

from vita_pipeline.claims.judging.comparing import judge_comparison, judge_level
from vita_pipeline.claims.judging.extremes import judge_extreme
from vita_pipeline.claims.judging.occurrences import is_about_having, judge_occurrence
from vita_pipeline.claims.judging.onsets import is_onset, judge_onset
from vita_pipeline.claims.judging.sets import judge_sets
from vita_pipeline.claims.judging.tallies import is_tally, judge_tally
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, Truth, best, unsettled
from vita_pipeline.claims.judging.values import Case
from vita_pipeline.claims.language.clauses import Clause, Side
from vita_pipeline.claims.language.quantities import BOUNDS, Quantity
from vita_pipeline.claims.language.times import on
from vita_pipeline.claims.record.finding import find_series
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.claims.record.reports import is_measured
from vita_pipeline.claims.record.series import Series

_BY_DIMENSION = {
    "length": "distance", "k": "distance", "time": "duration", "clock": "duration", "pace": "pace",
    "speed": "speed", "pulse": "pulse", "energy": "calories", "times": "count", "mass": "load",
    "reps": "reps", "sets": "sets",
}  # fmt: skip
_BY_WORD = ("estimate", "volume", "pace", "pulse", "distance", "duration", "calories")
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
            or (clause.extreme and (clause.main.when or clause.during))
        )
    ):
        keys.reverse()
    if not source and any(each.text in ("fasting", "lab", "scan") for each in clause.tokens):
        wanted = "marker"
    own = [each for each in keys if each.startswith(wanted)]
    return own if own or (len(keys) > 1 and wanted in ("daily", "sensor")) else keys


def _aspect_of(amount: Quantity, clause: Clause) -> str | None:
    aspect = _BY_DIMENSION.get(amount.dimension or "")
    if amount.unit == "clock" and clause.has("pace"):
        return "pace"
    if aspect == "pulse" and clause.extreme == "highest":
        return "top_pulse"
    if aspect == "load":
        return next((each for each in ("estimate", "volume") if clause.has(each)), aspect)
    return aspect


def _aspects(clause: Clause, family: str) -> list[str]:
    """What of a sport or a lift is meant, if no unit says so."""
    if family not in ("sport", "lift", "rest"):
        return [""]
    said = [*clause.main.amounts, *clause.other.amounts, *filter(None, [clause.delta])]
    if (clause.delta and clause.relation in ("faster", "slower")) or clause.extreme in (
        "fastest",
        "slowest",
    ):
        return ["pace"]
    by_unit = [aspect for each in said if (aspect := _aspect_of(each, clause))]
    by_word = [each for each in _BY_WORD if clause.has(each)]
    if family == "lift":
        is_loaded = any(each.dimension in ("mass", None) for each in said) or not by_unit
        is_measured = said or clause.relation or clause.extreme or clause.factor
        words = [each for each in by_word if each in ("estimate", "volume")]
        return (words or (["load"] if is_loaded else by_unit))[:1] if is_measured else ["count"]
    if by_unit or (by_word and clause.asserts and not (clause.count and not said)):
        return (by_unit or by_word)[:1]
    if said and clause.delta is None:
        return ["count", "distance"]
    is_often = any(each.text.endswith("s") and each.subject for each in clause.tokens)
    if clause.extreme or ((clause.relation or clause.factor) and not is_often):
        is_length = clause.extreme or any(e.text in ("longer", "shorter") for e in clause.tokens)
        return ["distance", "duration", *["count"] * (not is_length)]
    return ["count"]


def _judge_key(record: Record, clause: Clause, key: str) -> Finding:
    family = key.partition(":")[0]
    device = clause.source if clause.source in _DEVICES and family == "daily" else None
    found = []
    for aspect in _aspects(clause, family):
        if series := find_series(record, key, aspect, device):
            found.append(_judge_series(Case(record, series, clause), aspect))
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


def _judge_series(case: Case, aspect: str) -> Finding:
    """Amounts of other aspects must be of the same session."""
    clause, series = case.clause, case.series
    is_lift = series.key.startswith("lift")
    own = [e for e in clause.main.amounts if not aspect or _aspect_of(e, clause) in (aspect, None)]
    rest = [each for each in clause.main.amounts if each not in own]
    is_simple = not (clause.relation or clause.extreme or clause.count or clause.factor)
    is_scheme = bool(rest) or aspect == "reps" or (aspect == "sets" and not clause.main.when)
    if is_lift and is_simple and is_scheme and aspect in ("load", "reps", "sets"):
        found = judge_sets(case)
        return _or_absent(case, found) if found.is_blank else found
    if rest and clause.extreme in ("fastest", "slowest"):
        return unsettled("No rule ranks sessions of one distance.")
    found = _judge_alone(
        replace(case, clause=replace(clause, main=replace(clause.main, amounts=own)))
    )
    if is_lift and found.is_blank and is_simple:
        found = _or_absent(case, found)
    if rest and is_lift and clause.extreme and found.truth is FALSE:
        return replace(found, truth=OPEN if _is_rep_record(case) else FALSE)
    if not rest or found.truth is FALSE:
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


def _judge_alone(case: Case) -> Finding:
    clause, series = case.clause, case.series
    said = [*clause.main.amounts, *clause.other.amounts]
    deltas = [e for e in [clause.delta] if e and e.unit != "%" and series.dimension != "pace"]
    if foreign := [each for each in said + deltas if not series.scales(each.unit, each.value)]:
        return _wrong_unit(case, foreign[0])
    if clause.has(
        *(
            e
            for e in ("pace", "pulse", "distance", "estimate")
            if not series.key.startswith(("sport", "lift"))
        )
    ):
        return unsettled("It speaks of more than one thing at once.")
    if series.dimension == "report" and (
        said or clause.relation or clause.status or clause.extreme
    ):
        return unsettled("It does not say which marker.")
    if is_onset(case):
        return judge_onset(case)
    if parts := _parts(case):
        one, other = (_judge_alone(replace(case, clause=each)) for each in parts)
        return _both(clause, one, other)
    if series.key == "sensor:mean_mg_dl" and _is_an_excursion(clause):
        main = replace(clause.main, statistic="highest" if clause.relation == "up" else "lowest")
        return judge_level(replace(case, clause=replace(clause, main=main, relation=None)))
    if is_tally(case):
        return judge_tally(case)
    if clause.extreme:
        found = judge_extreme(case)
        is_more = (clause.relation or clause.status) and found.truth is TRUE
        return _also(case, found) if is_more else found
    is_crossing = clause.other.is_empty and clause.during is None and any(e.hedge for e in said)
    if (clause.relation and not is_crossing) or clause.factor or clause.other.amounts:
        return _compared(case)
    if said or clause.status:
        during = replace(clause.main, when=clause.main.when or clause.during)
        return judge_level(replace(case, clause=replace(clause, main=during)))
    return judge_occurrence(case)


def _parts(case: Case) -> tuple[Clause, Clause] | None:
    """A clause that says two things: its main one, and a count or an `every` beside it."""
    clause, main, other = case.clause, case.clause.main, case.clause.other
    count, is_exact = clause.count, any(e.hedge not in BOUNDS for e in main.amounts)
    is_total = is_exact and case.series.kind == "events" and case.series.is_additive
    is_total &= not clause.has("streak", "every", "per_session", "for", "on", "of")
    if count and count.unit == "times" and not count.is_ordinal and (clause.extreme or is_total):
        side = Side(main.subject, clause.during if clause.extreme else main.when)
        counted = Clause(clause.tokens, tense=clause.tense, main=side, count=count)
        return replace(clause, count=None), replace(counted, has_own_subject=True)
    if clause.is_change and other.amounts and clause.has("every", "steadily") and not count:
        tokens = [each for each in clause.tokens if not each.has("every", "steadily")]
        each_time = replace(clause, main=replace(main, amounts=[]), other=Side())
        return replace(clause, tokens=tokens), each_time
    return None


def _both(clause: Clause, main: Finding, beside: Finding) -> Finding:
    """What stands beside it may be of a shorter time, unless the clause gives one."""
    if main.truth is not TRUE or beside.truth is TRUE:
        return main
    is_sure = beside.truth is FALSE and not clause.extreme and clause.count is not None
    return beside if is_sure else replace(main, truth=OPEN)


def _is_an_excursion(clause: Clause) -> bool:
    """`spiked to 190`"""
    is_bare = clause.other.is_empty and not (clause.delta or clause.main.statistic or clause.count)
    is_sudden = any(e.text.startswith(("spik", "dip", "crash", "surg")) for e in clause.tokens)
    return is_bare and is_sudden and bool(clause.main.amounts) and not clause.is_negated


def _also(case: Case, found: Finding) -> Finding:
    """`fell to a new low`"""
    when = on(found.day) if found.day else case.clause.main.when
    rest = replace(
        case.clause, extreme=None, during=None, main=replace(case.clause.main, when=when)
    )
    other = _judge_alone(replace(case, clause=rest))
    return replace(found, truth=TRUE if other.truth is TRUE else OPEN)


def _compared(case: Case) -> Finding:
    clause = case.clause
    if clause.main.anchor:
        return unsettled("No rule compares baselines or ranges.")
    named = clause.other.subject
    if named is None or named == clause.main.subject or named.keys == ("sport:",):
        return judge_comparison(case)
    aspect = _aspects(clause, named.family)[0]
    others = (find_series(case.record, key, aspect) for key in named.keys)
    series = next((each for each in others if each and _are_alike(each, case.series)), None)
    if series is None:
        return unsettled("The two cannot be compared.")
    return judge_comparison(case, replace(case, series=series))


def _are_alike(one: Series, other: Series) -> bool:
    return one.dimension == other.dimension and one.kind == other.kind


def _wrong_unit(case: Case, amount: Quantity) -> Finding:
    """The right number in a unit that the subject cannot have is wrong. Another may be anything."""
    clause = case.clause
    note = f"{case.series.name} is not measured in that unit."
    if (
        not clause.has_own_subject
        or clause.main.amounts != [amount]
        or clause.relation
        or amount.hedge
    ):
        return unsettled(note)
    bare = replace(clause, main=replace(clause.main, amounts=[replace(amount, unit=None)]))
    found = judge_level(replace(case, clause=bare))
    return replace(found, truth=FALSE) if found.truth is TRUE else unsettled(note)
