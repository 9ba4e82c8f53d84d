"""Fill in what a clause leaves out from the one before it, or from its heading."""

from dataclasses import dataclass, replace
from itertools import takewhile

from vita_pipeline.claims.language import times
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.commentary import is_idle
from vita_pipeline.claims.language.ellipses import read_ellipsis
from vita_pipeline.claims.language.places import Place
from vita_pipeline.claims.language.quantities import BOUNDS
from vita_pipeline.claims.language.segments import FINITE, STATES
from vita_pipeline.claims.language.subjects import likely_subject, names_a_kind_of_data
from vita_pipeline.claims.language.times import When
from vita_pipeline.claims.language.tokens import Named


@dataclass(frozen=True, slots=True)
class Setting:
    """What a heading, a list's lead or a table's row gives to the sentences under it."""

    subject: Named | None = None
    when: When | None = None
    is_plan: bool = False  # it speaks of what is to be done
    is_unsettled: bool = False  # of goals, of people in general, or of someone else
    scene: When | None = None  # the past time that the paragraph last spoke of


def family_of(clause: Clause) -> str | None:
    return clause.main.subject.family if clause.main.subject else None


def take_over(clause: Clause, before: Clause | None, last: Clause | None, setting: Setting) -> None:
    main = clause.main
    is_apposed = clause.extreme is not None and not main.amounts and not clause.has(*FINITE)
    is_apposed &= before is not None and before.main.subject == main.subject
    if main.subject and not is_apposed and not _is_generic(main.subject, before):
        if setting.subject and setting.subject.family == "report":
            clause.source = clause.source or setting.subject.keys[0]
        if before and before.delta and not before.main.amounts and _is_a_bare_figure(clause):
            clause.relation, clause.is_change = before.relation, before.is_change  # `and LDL 6`
            clause.delta, clause.is_unsure = main.amounts.pop(), True
            if main.when and main.when.kind == "since":
                clause.during, main.when = main.when, None
        elif before and _is_gapped(clause, before):
            main.statistic, main.per = before.main.statistic, main.per or before.main.per
            if before.is_extreme_named and not main.when and family_of(before) == family_of(clause):
                clause.extreme, clause.is_extreme_named = before.extreme, True
                clause.during = before.during
        return
    if main.subject is None and names_a_kind_of_data(clause):
        return
    lender = None if before is None and _names_another(clause) else before or last
    is_covered = [e.dimension for e in clause.amounts] == ["length"] and clause.has("when")
    if is_covered and clause.tense == "past" and not (lender and family_of(lender) == "sport"):
        main.subject = main.subject or Named(("sport:",))
        clause.is_unsure |= clause.has("unknown") or not clause.tokens[0].has("personal")
        return
    if main.amounts or clause.delta:
        end = max(n for n, each in enumerate(clause.tokens) if each.quantity or not n)
        clause.unread += [
            each.text
            for n, each in enumerate(clause.tokens)
            if each.has("unknown") and not (n > end and is_idle(each))
        ]
    is_bare = any(each.unit is None for each in main.amounts) or clause.count is not None
    is_bare &= not clause.has("decision", *STATES)
    if lender is None or lender.main.subject is None:
        if not main.subject and not setting.subject and not setting.is_plan:
            main.subject = likely_subject(clause)
            clause.has_own_subject = main.subject is not None
        if main.subject is None and _may_be_a_night(clause):
            main.subject, clause.is_unsure = Named(("daily:sleep_s",)), True
        clause.is_unsure |= main.subject is None and (is_bare or clause.has("unknown"))
        main.subject = main.subject or setting.subject
        return
    main.subject, clause.has_own_subject = lender.main.subject, False
    clause.source = clause.source or lender.source
    read_ellipsis(clause, lender)
    is_elliptic = not clause.has(*FINITE) or clause.has("pronoun")
    # Without a pronoun, a full clause of another sentence may be about anything.
    is_doubted = (lender.is_unsure or bool(lender.unread)) and not _only_names_it(lender, before)
    clause.is_unsure |= is_doubted or (before is None and not is_elliptic)
    is_named_last = clause.opener == "which" and lender.tokens[-1].subject is not None
    clause.is_unsure |= lender.mood != "claim" and not is_named_last
    clause.is_unsure |= clause.has("unknown") or (
        before is None and is_bare and not clause.has("pronoun", "when", "baseline", "mean")
    )
    if main.when and main.when.kind == "before" and lender.main.when and lender.main.when.spans:
        main.when = times.just_before(lender.main.when, main.when.days)
    is_since_then = clause.is_change and clause.tense == "perfect"
    is_since_then |= clause.relation in ("up", "down") and clause.has("now")
    is_since_then &= lender.tense == "past"
    if before and is_since_then and clause.other.is_empty and not (clause.during or main.when):
        clause.other.when, main.order = lender.main.when, main.order or "now"
    clause.is_unsure |= bool(
        lender.extreme and lender.during and main.when and not clause.has(*FINITE)
    )
    clause.is_unsure |= lender.has("estimate", "volume") and not clause.has("estimate", "volume")
    clause.is_unsure |= bool(lender.count) and any(e.hedge in BOUNDS for e in main.amounts)
    is_figures = main.amounts and clause.other.amounts and not clause.has("when", *FINITE)
    if is_figures and clause.has("versus") and not lender.amounts and not lender.other.is_empty:
        clause.other = replace(lender.other, amounts=clause.other.amounts)
    if clause.opener == "(" and clause.tokens[0].text == "was" and not main.when:
        main.order, clause.is_unsure = "previous", True
    clause.is_partial |= bool(lender.unread) and before is None
    if clause.tense == "none" and before and not lender.has("hold"):
        clause.tense = lender.tense
    restates = main.amounts and (main.anchor or main.statistic)
    says_more = not main.amounts or not (main.when or main.order)
    if not main.anchor and not main.statistic and not clause.extreme:
        if says_more or (
            before and not clause.has(*FINITE) and main.when and main.when.kind != "day"
        ):
            main.statistic, main.per = lender.main.statistic, main.per or lender.main.per
        if says_more and not main.amounts and not clause.other.anchor and not clause.status:
            main.anchor = lender.main.anchor
    is_now = clause.tense == "present" and clause.has(*FINITE) and not clause.has("pronoun")
    if (
        main.when is None
        and main.order is None
        and not is_now
        and not (
            restates
            and not main.anchor
            and lender.main.when
            and lender.main.when.kind == "day"
            and family_of(clause) != "sport"
            and family_of(clause) != "sensor"
        )
    ):
        if (lender.main.when or lender.main.order or lender.borrowed) and not (
            clause.extreme and clause.during and main.amounts
        ):
            is_new_value = before is None and main.amounts and clause.tense == "present"
            clause.borrowed = (
                [(lender.main.when, True), (None, True)] if is_new_value else list(lender.borrowed)
            )
            if not is_new_value:
                main.when, main.order = lender.main.when, lender.main.order
        if lender.is_extreme_named and not clause.extreme:
            clause.extreme, clause.is_extreme_named = lender.extreme, True
            clause.during = clause.during or lender.during
    if clause.extreme and not main.amounts:
        clause.is_extreme_named = clause.is_extreme_named and not lender.main.amounts
        main.statistic = main.statistic or lender.main.statistic
        main.amounts = [e for e in lender.main.amounts if not e.hedge] if not lender.extreme else []
    sizes_it = clause.delta or clause.factor or clause.relation in ("better", "worse")
    if (
        sizes_it
        and (clause.relation or clause.factor)
        and clause.other.is_empty
        and not clause.during
    ):
        clause.other, clause.during = replace(lender.other), lender.during
    if (
        clause.count
        and not clause.relation
        and not main.amounts
        and not clause.status
        and clause.has("streak")
    ):
        clause.relation, clause.other, clause.status = (
            lender.relation,
            replace(lender.other),
            lender.status,
        )
        clause.is_change = lender.is_change
        main.amounts = [e for e in lender.main.amounts if e.hedge]


def compare_with_the_time_named(clause: Clause, lender: Clause | None) -> None:
    """`It was 54 a week ago; today it is six higher` is higher than then."""
    main = clause.main
    if lender is None or lender.main.subject != main.subject or lender.main.when is None:
        return
    is_open = clause.relation and clause.other.is_empty and not (clause.during or clause.count)
    is_a_value = lender.tense == "past" and lender.main.amounts and not lender.is_negated
    if not (is_open and is_a_value) or any(each.hedge in BOUNDS for each in main.amounts):
        return
    if not clause.has("when"):
        if clause.tense != "present":
            return
        main.when, main.order, main.statistic, clause.borrowed = None, "now", None, []
    if clause.is_change:
        clause.is_start_open = True  # `it is up two today` may also be on yesterday
    else:
        clause.other.when, clause.other.statistic = lender.main.when, lender.main.statistic
        clause.is_unsure |= lender.is_unsure or lender.main.statistic is not None


def _names_another(clause: Clause) -> bool:
    """`Your newest invoice is of Monday` is not about the subject of the sentence before."""
    opening = list(takewhile(lambda each: not each.has(*FINITE), clause.tokens))
    is_own = bool(opening) and opening[0].text in ("your", "my") and clause.has(*FINITE)
    return is_own and any(each.has("unknown") for each in opening)


def _may_be_a_night(clause: Clause) -> bool:
    """`You got eight hours on Sunday`"""
    hours = [
        e.value / (60 if e.unit == "min" else 1) for e in clause.amounts if e.unit in ("h", "min")
    ]
    is_plain = clause.has("when") and clause.has("past") and not clause.has("unknown")
    return is_plain and len(hours) == 1 and 5 <= hours[0] <= 11


def _only_names_it(lender: Clause, before: Clause | None) -> bool:
    """Whatever `your bench has been on a tear` means, it is about the bench."""
    at = Place(lender.tokens, 0)
    is_verb = at[2].has(*FINITE) or (at[2].text.endswith("s") and is_idle(at[2]))
    is_named = at[0].text in ("your", "my") and at[1].subject == lender.main.subject and is_verb
    return lender is before and is_named and not lender.amounts and family_of(lender) != "sport"


def _is_a_bare_figure(clause: Clause) -> bool:
    is_bare = all(each.has("subject", "amount", "personal", "when") for each in clause.tokens)
    return is_bare and clause.opener == "and" and len(clause.main.amounts) == 1


def _is_gapped(clause: Clause, before: Clause) -> bool:
    """In `HRV averaged 60 and resting heart rate 52`, the verb is of both."""
    is_bare = all(
        e.has("subject", "amount", "article", "personal", "per_day") for e in clause.tokens
    )
    is_alike = (family_of(clause) == "marker") == (family_of(before) == "marker")
    is_listed = clause.opener in (",", "and") and not clause.has(*FINITE)
    return is_bare and is_alike and is_listed and bool(clause.main.amounts and before.main.amounts)


def _is_generic(subject: Named, before: Clause | None) -> bool:
    """In `ran 8 km, your longest session`, the session is the run."""
    return (
        subject.keys == ("sport:",)
        and before is not None
        and family_of(before) in ("sport", "lift")
        and not before.count
    )
