"""Send each clause of a sentence to its judge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from vita_pipeline.claims.judging.claiming import (
    foretells_a_figure,
    is_claim,
    is_exact,
    is_of_anyone,
    remark,
    undue_praise,
)
from vita_pipeline.claims.judging.decided import is_about_decisions, judge_decided, names_in
from vita_pipeline.claims.judging.deloads import judge_deload
from vita_pipeline.claims.judging.evidence import Evidence
from vita_pipeline.claims.judging.heeding import heeded
from vita_pipeline.claims.judging.held import is_about_holds, judge_held
from vita_pipeline.claims.judging.leftovers import Judged, find_leftover
from vita_pipeline.claims.judging.measured import judge_measured
from vita_pipeline.claims.judging.planned import judge_planned
from vita_pipeline.claims.judging.summed_up import judge_summed_up
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, unsettled
from vita_pipeline.claims.judging.weekdays import judge_same_day, on_its_weekday
from vita_pipeline.claims.language.borrowing import Setting
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.segments import STATES
from vita_pipeline.claims.language.times import on
from vita_pipeline.claims.language.vocabulary import words_of
from vita_pipeline.claims.record import plans
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.claims.record.workouts import is_named

_GENERAL = "This is general knowledge, which the record cannot settle."
_CALENDAR = ("when", "present", "past", "article", "on", "not", "filler")
_LEDGER_WORDS = {
    "left", "rest", "deload", "programme", "program", "week", "answer", "approval", "yes", "ledger",
    "vita", "successfully", "calendar", "ready", "open", "hold",
}  # fmt: skip
_UNDONE = ("cancelled", "canceled", "postponed", "replaced", "removed", "rescheduled")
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
        is_general = any(each.has("general") and not each.is_commentary for each in clauses)
        is_personal = any(each.has("personal") for each in clauses)
        before: Clause | None = None
        last: Finding | None = None
        judged: list[Judged] = []
        for clause in clauses:
            if last and last.day and last.truth is TRUE and _is_of_the_same_value(clause, before):
                clause.main.when, clause.borrowed = on(last.day), []
                clause.main.order = None
                if before and before.extreme and not clause.has("highest", "lowest", "best"):
                    clause.extreme, clause.during = None, None
            is_generic = clause.mood != "advice" and is_of_anyone(clause, is_general, is_personal)
            if is_generic and not is_general and is_exact(clause):
                is_generic, clause.is_unsure = False, True
            if clause.is_commentary:
                found: Finding | None = None
            elif is_generic:
                found = unsettled(_GENERAL)
            else:
                found = self._judge(clause, before, clauses)
            yield from filter(None, (found, undue_praise(self.record, clause)))
            before, last = clause, found
            judged.append((clause, found))
        yield from filter(None, [find_leftover(judged)])

    def _judge(
        self, clause: Clause, before: Clause | None, every: Sequence[Clause]
    ) -> Finding | None:
        record, subject = self.record, clause.main.subject
        whens = [each.when for each in clause.tokens if each.when]
        is_training = subject is not None and subject.family in ("lift", "sport", "rest")
        is_future = any(each.is_future(record.today) for each in whens)
        if deload := judge_deload(record, clause):
            return deload
        if clause.mood != "claim":
            return self._advised(clause, every, is_training=is_training)
        if fault := next((each.fault for each in whens if each.fault), None):
            return Finding(OPEN if self.setting.is_unsettled else FALSE, note=fault)
        if subject is None and len(whens) == 2 and all(e.has(*_CALENDAR) for e in clause.tokens):
            return judge_same_day(whens[0], whens[1], clause)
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
            return heeded(
                self.setting,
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
            return heeded(self.setting, clause, judge_held(record, clause, exercise), _HOLD_WORDS)
        if is_future and clause.tense == "past" and not clause.has("planned"):
            return unsettled("It is about a day that is still to come.")
        is_told = clause.has("planned") or is_future
        is_idle = subject is None and bool(whens) and clause.tokens[0].text == "nothing"
        if (is_training or (subject is None and titles) or is_idle) and (
            is_told or (clause.tense in ("present", "none") and _is_ahead(clause, record.today))
        ):
            clause.is_unsure |= clause.tense == "perfect" and not clause.has_own_subject
            found = heeded(self.setting, clause, judge_planned(record, clause), titled | {"rest"})
            if found.truth is TRUE or (is_told and _is_a_statement(clause)):
                return found
            if clause.tense == "present" and not clause.main.amounts:
                return found
        if is_future:
            return None
        if clause.has("goal"):
            return unsettled("It is about a goal.") if clause.asserts else None
        if not is_claim(clause):
            return remark(clause, is_alone=len(every) == 1)
        return self._measured(clause, titled)

    def _advised(
        self, clause: Clause, every: Sequence[Clause], *, is_training: bool
    ) -> Finding | None:
        if clause.amounts and clause.tense == "past" and clause.has("personal", "when"):
            return unsettled("Its advice holds a figure that could not be read.")
        is_dose = is_training and bool(clause.main.amounts) and not clause.has("goal", "not")
        found = judge_planned(self.record, clause) if is_dose else None
        if found and found.truth is TRUE:
            return found
        is_of_a_plan = clause.main.subject is None and any(
            each.has("planned", "title", *STATES) for each in every
        )
        if (is_training or is_of_a_plan) and foretells_a_figure(clause):
            return unsettled("Its figure for a coming session was not found in the plan.")
        return None

    def _decided(self, clause: Clause, before: Clause | None) -> Finding:
        is_bare = not clause.main.when and not clause.has_own_subject and before is not None
        if is_bare and before and before.has(*STATES, "subject") and not clause.has("decision"):
            shared = [e for e in before.tokens if not e.has(*STATES, "not", "amount", "goes")]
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
            if found.truth is FALSE and clause.is_start_open:
                found = self._of_its_end(clause, found)
            found = on_its_weekday(clause, self._of_its_title(clause, found))
            is_doing = (
                subject.family in ("lift", "sport")
                and not clause.has("past")
                and clause.tense != "past"
            )
            if is_doing and (clause.main.amounts or clause.relation):
                found = self._or_planned(clause, found)
            clause.is_unsure |= subject.family == "lift" and any(e.out_of for e in clause.amounts)
            if subject.family == "sport" and any(each.unit is None for each in clause.main.amounts):
                clause.is_unsure |= not (clause.has("personal", "pulse") or _is_a_count(clause))
            if (
                subject.family in ("lift", "sport")
                and not clause.amounts
                and not clause.has("past", "present", "perfect", "personal", "than")
                and not (clause.tokens[0].text == "no" and _is_over(clause, record.today))
            ):
                clause.is_unsure = True
            clause.is_unsure |= (
                clause.extreme == "best"
                and not clause.amounts
                and not clause.has("article", "personal", "fresh")
            )
        clause.unread += [e.text for e in clause.tokens if e.has("warm_up") or e.text in _UNDONE]
        if not clause.asserts and clause.has("unknown") and not titled:
            clause.is_partial = clause.is_unsure = True
        found = heeded(self.setting, clause, found, titled)
        if found.truth is OPEN:
            return self.evidence.judge(clause) or found
        return found

    def _of_its_end(self, clause: Clause, found: Finding) -> Finding:
        """Wherever a change began, the value that it led to can be wrong."""
        if clause.main.amounts and not (clause.is_negated or clause.count or clause.extreme):
            level = replace(clause, relation=None, is_change=False, delta=None, factor=None)
            if (end := judge_measured(self.record, level)).truth is FALSE:
                return end
        return replace(found, truth=OPEN, note="It may mean something else.")

    def _of_its_title(self, clause: Clause, found: Finding) -> Finding:
        """It was judged of the whole sport, and a name picks out only some of its sessions."""
        title = next((each.text for each in clause.tokens if each.has("title")), None)
        if title is None or found.truth is OPEN:
            return found
        when = clause.main.when
        if found.truth is TRUE:
            holds = found.day is not None and is_named(self.record, found.day, title)
        else:
            holds = when is not None and when.kind == "day" and not clause.is_negated
        return found if holds else replace(found, truth=OPEN)

    def _or_planned(self, clause: Clause, found: Finding) -> Finding:
        """A load without a verb or a past day may be what is to be lifted."""
        when = clause.main.when or next((e for e, _ in clause.borrowed if e), clause.during)
        is_open = when is None or (when.ahead is not None and when.ahead.last >= self.record.today)
        if (
            not is_open
            or clause.extreme
            or clause.main.statistic
            or clause.main.order in ("latest", "previous")
            or clause.has("estimate")
            or clause.other.subject
        ):
            return found
        planned = judge_planned(self.record, clause)
        is_listed = clause.tense == "none" or self.setting.is_plan or when is not None
        if planned.truth is TRUE and (is_listed or found.truth is not TRUE) and clause.main.amounts:
            return replace(planned, truth=planned.truth.capped(is_listed))
        if found.truth is TRUE:
            return found
        is_today = when is not None and when.kind == "day"
        if is_today and clause.tense == "present" and planned.truth is FALSE and planned.facts:
            return replace(planned, truth=OPEN) if clause.has("opinion") else planned
        is_going_on = bool(clause.opener) and clause.tokens[0].text.endswith("ing")
        is_terse = clause.tense == "none" and when is None and not is_going_on
        return replace(found, truth=OPEN) if self.setting.is_plan or is_today or is_terse else found


def _is_a_statement(clause: Clause) -> bool:
    """Of what the plan holds, and no suggestion."""
    has = [e.text for e in clause.tokens if not e.has("when", "break")][:2] == ["you", "have"]
    return (has or clause.has("planned", "present")) and not clause.has("opinion")


def _is_a_count(clause: Clause) -> bool:
    return any(each.text in ("count", "the number") for each in clause.tokens)


def _is_over(clause: Clause, today: date) -> bool:
    """Its day cannot be a coming one."""
    when = clause.main.when
    return when is not None and when.ahead is not None and when.ahead.last < today


def _is_ahead(clause: Clause, today: date) -> bool:
    """`Thursday is an easy run`"""
    when = clause.main.when
    is_said = clause.has("present") or bool(clause.main.amounts)
    return (
        when is not None
        and when.kind == "day"
        and (when.ahead is None or when.ahead.last >= today)
        and is_said
        and not clause.extreme
        and not clause.count
    )


def _is_of_the_same_value(clause: Clause, before: Clause | None) -> bool:
    """In `peaked at 160, which was high`, the second clause is about that day."""
    if before is None or clause.has_own_subject or clause.main.subject != before.main.subject:
        return False
    if clause.opener == "before" or (clause.main.when and clause.main.when.place is not None):
        return False
    if clause.is_change and clause.main.amounts and before.main.amounts:
        return False
    if clause.extreme and before.extreme not in (None, clause.extreme) and clause.amounts:
        return False
    is_anew = (
        clause.has("when", "now", "latest", "previous", "first", "mean", "total")
        or clause.main.anchor
    )
    is_now = clause.has("present") and not clause.has("pronoun")
    return (
        not is_anew and not is_now and not clause.count and clause.during in (None, before.during)
    ) or (not is_anew and bool(clause.extreme) and not is_now)
