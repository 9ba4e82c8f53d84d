"""Read sentences in order, filling in the subject and the time that a clause leaves out."""

from dataclasses import dataclass, replace
from datetime import date
from itertools import takewhile

from vita_pipeline.claims.language import times
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.joining import join
from vita_pipeline.claims.language.paraphrases import in_plain_words
from vita_pipeline.claims.language.parsing import parse
from vita_pipeline.claims.language.segments import FINITE, STATES, Segment, find_segments
from vita_pipeline.claims.language.times import When
from vita_pipeline.claims.language.tokens import Named, Token, scan
from vita_pipeline.claims.language.vocabulary import Phrases

_PLAIN_TITLE = (
    "subject", "when", "filler", "personal", "event", "latest", "source", "in", "on", "for", "of",
    "from", "colon", "comma", "dash", "stop", "open", "close", "present",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Setting:
    """What a heading, a list's lead or a table's row gives to the sentences under it."""

    subject: Named | None = None
    when: When | None = None
    is_plan: bool = False  # it speaks of what is to be done
    is_unsettled: bool = False  # of goals, of people in general, or of someone else


class Reader:
    def __init__(self, names: Phrases[Named], today: date) -> None:
        self._names, self._today = names, today

    def tokens(self, text: str) -> list[Token]:
        return join(scan(text, self._names, self._today), self._today)

    def setting(self, *titles: str) -> Setting:
        """The later title is the nearer one."""
        found = Setting()
        for tokens in map(self.tokens, titles):
            whole = Segment(Token("", frozenset()), tokens)
            subjects = {each.subject for each in tokens if each.subject}
            is_plain = all(each.has(*_PLAIN_TITLE) for each in tokens)
            whens = [each.when for each in tokens if each.when]
            found = Setting(
                subjects.pop()
                if len(subjects) == 1 and is_plain
                else None
                if subjects or not is_plain
                else found.subject,
                whens[0] if len(whens) == 1 else found.when,
                found.is_plan or whole.has("planned", "proposed", "advice"),
                found.is_unsettled or whole.has("goal", "general", "if"),
            )
        return found

    def clauses(self, text: str, setting: Setting, last: Clause | None = None) -> list[Clause]:
        """`last` ended the sentence before, if that is near enough to be referred to."""
        segments = find_segments(self.tokens(in_plain_words(text)))
        clauses = [parse(each) for each in segments]
        before, host = None, None
        for segment, clause in zip(segments, clauses, strict=True):
            _take_over(clause, before if segment.is_aside else host, last, setting)
            if (
                before
                and segment.opener.has("since", "after", "before", "until")
                and segment.mood == "claim"
            ):
                before.is_unsure |= before.is_change and before.other.is_empty
            if segment.opener.text == "or" and before and not before.is_negated:
                clause.is_unsure = True
            # After a label that is not understood, the words may be about anything.
            is_labelled = (
                clauses[0].has("unknown") and not clauses[0].asserts and clause is not clauses[0]
            )
            is_terse = clause.tense == "none" and not clause.amounts
            clause.is_unsure |= is_labelled and is_terse
            if any(e.has("respectively") for e in clauses):
                clause.is_unsure |= any(e.amounts and not e.has("subject") for e in clauses)
            if clause.main.subject:
                before = clause
                host = host if segment.is_aside else clause
        self._share_times(clauses, setting)
        _read_lists(clauses)
        return clauses

    def _share_times(self, clauses: list[Clause], setting: Setting) -> None:
        for at, clause in enumerate(clauses):
            if clause.main.when or clause.during or clause.main.order or clause.borrowed:
                continue
            fronted = (
                e for e in clauses[:at] if e.during and _is_time_fronted(e) and clause.relation
            )
            if lender := next(fronted, None):
                clause.during = lender.during
                continue
            timed = [each for each in clauses[:at] if each.main.when and each.mood == "claim"]
            later = [each for each in clauses[at + 1 :] if each.main.when and each.has_own_subject]
            is_now = clause.tense == "present"
            if timed:
                lender = timed[-1]
                is_fronted = _is_time_fronted(lender)
                is_alike = _family(lender) == _family(clause)
                clause.borrowed = [(lender.main.when, True)]
                if (
                    is_now
                    or not is_fronted
                    or (_family(clause) == "marker") != (_family(lender) == "marker")
                ):
                    clause.borrowed.append((None, is_now or not is_alike))
            elif later and not is_now and later[0].mood == "claim":
                clause.borrowed = [
                    (later[0].main.when, True),
                    (None, _family(later[0]) != _family(clause)),
                ]
            elif setting.when:
                is_today = setting.when.kind == "day" and setting.when.span.holds(self._today)
                clause.borrowed = [(setting.when, True), (None, is_now or is_today)]


def _read_lists(clauses: list[Clause]) -> None:
    """`the last three were 130, 112 and 118`; `3 hours of running and cycling`"""
    for at, clause in enumerate(clauses):
        rest = clauses[at + 1 :]
        if (
            rest
            and rest[0].opener == "and"
            and all(e.has("subject", "when") for e in rest[0].tokens)
        ):
            clause.is_unsure |= not rest[0].has("past")
        items = list(
            takewhile(
                lambda e: e.opener in (",", "and") and all(t.quantity for t in e.tokens), rest
            )
        )
        when = clause.main.when
        if not items or not clause.has("subject", "when") or not clause.main.amounts:
            continue
        if any(
            e.amounts[0].dimension not in (None, items[-1].amounts[0].dimension)
            for e in (clause, *items)
        ):
            continue
        count = len(items) + 1
        is_listed = (
            when is not None
            and (when.days if when.kind == "last" else when.kind == "rolling" and when.span.days)
            == count
        )
        for place, each in enumerate((clause, *items)):
            each.is_unsure |= not is_listed
            if is_listed:
                each.main.when = When("last", days=count, place=place)


def _family(clause: Clause) -> str | None:
    return clause.main.subject.family if clause.main.subject else None


def _is_time_fronted(clause: Clause) -> bool:
    return next(
        each
        for each in [*clause.tokens, None]
        if each is None or each.has("when", "subject", "amount")
    ) in [each for each in clause.tokens if each.when]


def _take_over(
    clause: Clause, before: Clause | None, last: Clause | None, setting: Setting
) -> None:
    main = clause.main
    is_apposed = clause.extreme is not None and not main.amounts and not clause.has(*FINITE)
    is_apposed &= before is not None and before.main.subject == main.subject
    if main.subject and not is_apposed and not _is_generic(main.subject, before):
        if setting.subject and setting.subject.family == "report":
            clause.source = clause.source or setting.subject.keys[0]
        if before and _is_gapped(clause, before):
            main.statistic, main.per = before.main.statistic, main.per or before.main.per
            if before.is_extreme_named and not main.when and _family(before) == _family(clause):
                clause.extreme, clause.is_extreme_named = before.extreme, True
                clause.during = before.during
        return
    lender = before or last
    if main.amounts or clause.delta:
        clause.unread += [each.text for each in clause.tokens if each.has("unknown")]
    is_bare = any(each.unit is None for each in main.amounts) or clause.count is not None
    is_bare &= not clause.has("decision", *STATES)
    if lender is None or lender.main.subject is None:
        clause.is_unsure |= main.subject is None and (is_bare or clause.has("unknown"))
        main.subject = main.subject or setting.subject
        return
    main.subject, clause.has_own_subject = lender.main.subject, False
    clause.source = clause.source or lender.source
    is_elliptic = not clause.has(*FINITE) or clause.has("pronoun")
    # Without a pronoun, a full clause of another sentence may be about anything.
    clause.is_unsure |= (
        lender.is_unsure or bool(lender.unread) or (before is None and not is_elliptic)
    )
    clause.is_unsure |= lender.mood != "claim"
    clause.is_unsure |= clause.has("unknown") or (
        before is None and is_bare and not clause.has("pronoun", "when", "baseline", "mean")
    )
    if main.when and main.when.kind == "before" and lender.main.when and lender.main.when.spans:
        main.when = times.just_before(lender.main.when, main.when.days)
    is_figures = main.amounts and clause.other.amounts and not clause.has("when", *FINITE)
    if is_figures and clause.has("versus") and not lender.amounts and not lender.other.is_empty:
        clause.other = replace(lender.other, amounts=clause.other.amounts)
    if clause.opener == "(" and clause.tokens[0].text == "was" and not main.when:
        main.order, clause.is_unsure = "previous", True
    clause.is_partial |= bool(lender.unread) and before is None
    if clause.tense == "none" and before:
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
            and _family(clause) != "sport"
            and _family(clause) != "sensor"
        )
    ):
        if lender.main.when or lender.main.order or lender.borrowed:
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


def _is_gapped(clause: Clause, before: Clause) -> bool:
    """In `HRV averaged 60 and resting heart rate 52`, the verb is of both."""
    is_bare = all(
        e.has("subject", "amount", "article", "personal", "per_day") for e in clause.tokens
    )
    is_alike = (_family(clause) == "marker") == (_family(before) == "marker")
    is_listed = clause.opener in (",", "and") and not clause.has(*FINITE)
    return is_bare and is_alike and is_listed and bool(clause.main.amounts and before.main.amounts)


def _is_generic(subject: Named, before: Clause | None) -> bool:
    """In `ran 8 km, your longest session`, the session is the run."""
    return (
        subject.keys == ("sport:",)
        and before is not None
        and _family(before) in ("sport", "lift")
        and not before.count
    )
