"""Send each clause of a sentence to its judge, and heed what the reading left in doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from vita_pipeline.claims.judging.decided import is_about_decisions, judge_decided, names_in
from vita_pipeline.claims.judging.evidence import Evidence
from vita_pipeline.claims.judging.held import is_about_holds, judge_held
from vita_pipeline.claims.judging.measured import is_the_latest_session, judge_measured
from vita_pipeline.claims.judging.occurrences import is_about_having
from vita_pipeline.claims.judging.planned import judge_planned
from vita_pipeline.claims.judging.summed_up import judge_summed_up
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, Truth, unsettled
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.reading import Setting
from vita_pipeline.claims.language.segments import FINITE, STATES
from vita_pipeline.claims.language.times import When, both, on
from vita_pipeline.claims.language.vocabulary import words_of
from vita_pipeline.claims.record import plans
from vita_pipeline.claims.record.opening import Record

_GENERAL = "This is general knowledge, which the record cannot settle."
_CALENDAR = ("when", "present", "past", "article", "on", "not", "filler")
_LEDGER_WORDS = {
    "left", "rest", "deload", "programme", "program", "week", "answer", "approval", "yes", "ledger",
    "vita", "successfully", "calendar", "ready", "open", "hold",
}  # fmt: skip
_HOLD_WORDS = {
    "need", "needs", "requires", "required", "needed", "left", "remaining", "to go", "away", "off",
    "since", "another", "until", "till", "released", "one of", "up", "down",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Judge:
    record: Record
    evidence: Evidence
    setting: Setting
    ids: list[str]  # of the decisions that the sentence names

    def findings(self, clauses: Sequence[Clause]) -> Iterator[Finding]:
        """One for each clause that claims something."""
        is_general = any(each.has("general") for each in clauses)
        is_personal = any(each.has("personal") for each in clauses)
        before: Clause | None = None
        last: Finding | None = None
        for clause in clauses:
            if last and last.day and last.truth is TRUE and _is_of_the_same_value(clause, before):
                clause.main.when, clause.borrowed = on(last.day), []
                clause.main.order = None
                if before and before.extreme and not clause.has("highest", "lowest", "best"):
                    clause.extreme, clause.during = None, None
            if clause.mood != "advice" and _is_generic(clause, is_general, is_personal):
                found: Finding | None = unsettled(_GENERAL)
            else:
                found = self._judge(clause, before, clauses)
            if found:
                yield found
            before, last = clause, found

    def _judge(
        self, clause: Clause, before: Clause | None, every: Sequence[Clause]
    ) -> Finding | None:
        record, subject = self.record, clause.main.subject
        whens = [each.when for each in clause.tokens if each.when]
        is_training = subject is not None and subject.family in ("lift", "sport", "rest")
        is_future = any(each.is_future(record.today) for each in whens)
        if clause.mood != "claim":
            is_dose = is_training and bool(clause.main.amounts) and not clause.has("goal")
            found = judge_planned(record, clause) if is_dose else None
            return found if found and found.truth is TRUE else None
        if fault := next((each.fault for each in whens if each.fault), None):
            return Finding(OPEN if self.setting.is_unsettled else FALSE, note=fault)
        if subject is None and len(whens) == 2 and all(e.has(*_CALENDAR) for e in clause.tokens):
            return _same_day(whens[0], whens[1], clause)
        titles = names_in(clause, plans.workout_names(record)) if not subject or is_training else []
        titled = {word for each in titles for word in words_of(each)}
        if is_about_decisions(clause) and (
            whens
            or self.ids
            or titles
            or subject
            or clause.has("decision", "planned", "sent", "hold", "not")
            or (before and before.has(*STATES))
        ):
            return self._heeded(
                clause,
                self._decided(clause, before),
                titled | _LEDGER_WORDS | {each.text for each in clause.tokens if each.when},
            )
        if is_about_holds(clause, before):
            lifts = (
                e.main.subject
                for e in (clause, *every)
                if e.main.subject and e.main.subject.family == "lift"
            )
            lift = next(
                lifts,
                self.setting.subject
                if self.setting.subject and self.setting.subject.family == "lift"
                else None,
            )
            exercise = lift.keys[0].partition(":")[2] if lift else None
            return self._heeded(clause, judge_held(record, clause, exercise), _HOLD_WORDS)
        if is_future and clause.tense == "past" and not clause.has("planned"):
            return unsettled("It is about a day that is still to come.")
        is_told = clause.has("planned") or is_future
        if (is_training or (subject is None and titles)) and (
            is_told or (clause.tense in ("present", "none") and _is_ahead(clause))
        ):
            found = self._heeded(clause, judge_planned(record, clause), titled | {"rest"})
            if found.truth is TRUE or (is_told and clause.has("planned", "present")):
                return found
            if clause.tense == "present" and not clause.main.amounts:
                return found
        if is_future:
            return None
        if clause.has("goal"):
            return unsettled("It is about a goal.") if clause.asserts else None
        if not _is_claim(clause):
            return _remark(clause, is_alone=len(every) == 1)
        return self._measured(clause, titled)

    def _decided(self, clause: Clause, before: Clause | None) -> Finding:
        is_bare = not clause.main.when and not clause.has_own_subject and before is not None
        if is_bare and before and before.has(*STATES) and not clause.has("decision"):
            shared = [e for e in before.tokens if not e.has(*STATES, "not", "amount")]
            clause = replace(
                clause, tokens=[*shared, *clause.tokens], has_own_subject=before.has_own_subject
            )
        found = judge_decided(self.record, clause, self.ids)
        if found.truth is TRUE and clause.main.amounts:
            return judge_planned(self.record, replace(clause, is_negated=False))
        return found

    def _measured(self, clause: Clause, titled: set[str]) -> Finding:
        record, subject = self.record, clause.main.subject
        found = unsettled("It does not name anything that the record holds.")
        if subject:
            found = judge_summed_up(record, clause) or judge_measured(record, clause)
            is_doing = subject.family in ("lift", "sport") and clause.tense in ("none", "present")
            if is_doing and (clause.main.amounts or clause.relation):
                found = self._or_planned(clause, found)
            clause.is_unsure |= subject.family == "lift" and any(e.out_of for e in clause.amounts)
            if subject.family == "sport" and any(each.unit is None for each in clause.main.amounts):
                clause.is_unsure |= not clause.has("personal")
            if (
                subject.family in ("lift", "sport")
                and not clause.amounts
                and not clause.has("past", "present", "perfect", "personal")
            ):
                clause.is_unsure = True
            clause.is_unsure |= (
                clause.extreme == "best"
                and not clause.amounts
                and not clause.has("article", "personal", "fresh")
            )
        if not clause.asserts and clause.has("unknown") and not titled:
            clause.is_partial = clause.is_unsure = True
        found = self._heeded(clause, found, titled)
        if found.truth is OPEN:
            return self.evidence.judge(clause) or found
        return found

    def _or_planned(self, clause: Clause, found: Finding) -> Finding:
        """A load without a verb or a past day may be what is to be lifted."""
        when = clause.main.when or next((e for e, _ in clause.borrowed if e), None)
        is_open = when is None or (when.ahead is not None and when.ahead.last >= self.record.today)
        if (
            not is_open
            or clause.extreme
            or clause.main.statistic
            or clause.main.order in ("latest", "previous")
            or clause.has("estimate")
        ):
            return found
        planned = judge_planned(self.record, clause)
        is_listed = clause.tense == "none" or self.setting.is_plan or when is not None
        if planned.truth is TRUE and (is_listed or found.truth is not TRUE) and clause.main.amounts:
            return replace(planned, truth=planned.truth.capped(is_listed))
        if found.truth is TRUE:
            return found
        is_today = when is not None and when.kind == "day"
        return (
            replace(found, truth=OPEN)
            if self.setting.is_plan or is_today or (clause.tense == "none" and when is None)
            else found
        )

    def _heeded(self, clause: Clause, found: Finding, known: set[str]) -> Finding:
        """`known` words were read by the judge itself."""
        unread = [each for each in clause.unread if each not in known]
        strange = [e.text for e in clause.tokens if e.has("unknown") and e.text not in known]
        if unread:
            return unsettled(f"It is not clear what “{unread[0]}” means here.")
        is_unsure = clause.is_unsure and (bool(strange) or not clause.has("unknown"))
        is_unsure |= self.setting.is_unsettled and not (
            clause.has("personal") and clause.has_own_subject
        )
        if (found.truth is FALSE and is_unsure) or (
            found.truth is TRUE and clause.is_partial and (strange or not clause.has("unknown"))
        ):
            return replace(found, truth=OPEN, note="It may mean something else.")
        return found


def _same_day(one: When, other: When, clause: Clause) -> Finding | None:
    """`18 May was a Monday`"""
    if one.kind != "day" or other.kind != "day":
        return None
    bare = [
        each
        for each in clause.tokens
        if each.when and each.text.endswith("day") and not each.text.startswith(("to", "yes"))
    ]
    day = (other if bare and bare[0].when is one else one).span.first
    agree = f"{day:%A}".lower() == bare[0].text if len(bare) == 1 else not both(one, other).fault
    return Finding(Truth.of(agree).unless(clause.is_negated), (f"{day} is a {day:%A}",))


def _is_ahead(clause: Clause) -> bool:
    """`Thursday is an easy run`"""
    when = clause.main.when
    is_said = clause.has("present") or bool(clause.main.amounts)
    return (
        when is not None
        and when.kind == "day"
        and is_said
        and not clause.extreme
        and not clause.count
    )


def _is_of_the_same_value(clause: Clause, before: Clause | None) -> bool:
    """In `peaked at 160, which was high`, the second clause is about that day."""
    if before is None or clause.has_own_subject or clause.main.subject != before.main.subject:
        return False
    if clause.main.when and clause.main.when.place is not None:
        return False
    is_anew = (
        clause.has("when", "now", "latest", "previous", "first", "mean", "total")
        or clause.main.anchor
    )
    is_now = clause.has("present") and not clause.has("pronoun")
    return (
        not is_anew and not is_now and not clause.count and clause.during in (None, before.during)
    ) or (not is_anew and bool(clause.extreme) and not is_now)


def _is_claim(clause: Clause) -> bool:
    if clause.asserts or clause.main.amounts:
        is_vague = not clause.amounts and clause.main.subject is None
        return not is_vague and not (
            clause.has("opinion") and not clause.amounts and not clause.has_own_subject
        )
    subject, is_timed = clause.main.subject, clause.main.when or clause.during or clause.borrowed
    if subject and (is_about_having(clause) or is_the_latest_session(clause)):
        return True
    is_dated = clause.main.order in ("latest", "first") and clause.has("when")
    if subject and is_dated and not clause.has_own_subject:
        return not clause.has("unknown", "opinion") and clause.has(*FINITE)
    if subject is None or not is_timed or not clause.has_own_subject:
        return False
    if subject.family in ("sport", "lift", "rest", "report"):
        is_said = clause.has(*FINITE, "not") or clause.main.order is not None
        return is_said and not (
            clause.has("opinion") and not clause.has("personal") and clause.tense != "past"
        )
    return clause.has("event", "data") and not clause.has("opinion")


def _remark(clause: Clause, *, is_alone: bool) -> Finding | None:
    """An opinion claims nothing, but `you have diabetes` does."""
    if clause.has("opinion") and not clause.amounts:
        return None
    strange = sum(each.has("unknown", "unsettled") for each in clause.tokens)
    is_stated = clause.has(*FINITE) or (strange > 2) or (clause.asserts and not is_alone)
    is_stated |= bool(clause.opener) and strange > 0
    is_loose_end = clause.has("not", "streak") and (clause.main.subject is not None or strange > 0)
    if (
        clause.amounts
        or (is_stated and (strange or clause.asserts or clause.has_own_subject))
        or is_loose_end
    ):
        return unsettled("It says nothing that can be looked up in the record.")
    return None


def _is_generic(clause: Clause, is_general: bool, is_personal: bool) -> bool:
    """`An LDL above 160 is high` is about anyone."""
    if clause.has("general"):
        return True
    if clause.has("personal") or clause.main.when or clause.during or clause.main.order:
        return False
    if is_general and not (is_personal and not clause.has_own_subject):
        return clause.asserts
    roles = [
        role
        for each in clause.tokens
        for role in ("subject", "amount", "present", "third")
        if each.has(role)
    ]
    start = next((n for n, each in enumerate(clause.tokens) if each.subject), 0)
    is_any = any(
        e.has("article", "normal", "graded", "high", "low", "opinion", "more", "less", "up")
        for e in clause.tokens[:start]
    )
    is_rule = roles[:2] in (["subject", "amount"], ["amount", "subject"]) and len(roles) > 2
    is_bound = any(e.hedge or e.high for e in clause.main.amounts)
    return (
        clause.tense == "present"
        and clause.has_own_subject
        and (is_any or (is_rule and (is_bound or not is_personal)))
    )
