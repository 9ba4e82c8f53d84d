"""Read sentences in order, filling in the subject and the time that a clause leaves out."""

from collections.abc import Mapping
from datetime import date
from itertools import takewhile

from vita_pipeline.claims.language.borrowing import (
    Setting,
    compare_with_the_time_named,
    family_of,
    take_over,
)
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.commentary import mark_commentary
from vita_pipeline.claims.language.doubts import raise_doubts
from vita_pipeline.claims.language.joining import join
from vita_pipeline.claims.language.moods import with_moods
from vita_pipeline.claims.language.openings import without_opening
from vita_pipeline.claims.language.paraphrases import in_plain_words
from vita_pipeline.claims.language.parsing import parse
from vita_pipeline.claims.language.segments import Segment, find_segments
from vita_pipeline.claims.language.times import When
from vita_pipeline.claims.language.titles import Titles
from vita_pipeline.claims.language.tokens import Named, Token, plain, scan, tagged
from vita_pipeline.claims.language.vocabulary import Phrases

_SEQUELS = ("after", "following", "before")
_PLAIN_TITLE = (
    "subject", "when", "filler", "personal", "event", "latest", "source", "in", "on", "for", "of",
    "from", "colon", "comma", "dash", "stop", "open", "close", "present",
)  # fmt: skip


class Reader:
    def __init__(self, names: Phrases[Named], sessions: Mapping[str, str], today: date) -> None:
        """`sessions` gives the sport of each name that a session has."""
        self._names, self._today = names, today
        self._titles = Titles(sessions, self.tokens)

    def plain(self, text: str) -> str:
        return plain(self._titles.mask(text))

    def tokens(self, text: str) -> list[Token]:
        return join(self._titles.unmask(scan(text, self._names, self._today)), self._today)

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
        segments = with_moods(find_segments(without_opening(self.tokens(in_plain_words(text)))))
        clauses = [parse(each) for each in segments]
        mark_commentary(clauses)
        _name_the_opening(clauses)
        before, host = None, None
        for segment, clause, previous in zip(segments, clauses, [None, *clauses], strict=False):
            take_over(clause, before if segment.is_aside else host, last, setting)
            compare_with_the_time_named(clause, host or last)
            if (
                before
                and segment.opener.has("since", "after", "before", "until")
                and segment.mood == "claim"
            ):
                before.is_start_open |= before.is_change and before.other.is_empty
            if previous and len(previous.tokens) > 1 and previous.tokens[-1].has("not"):
                clause.unread.append(previous.tokens[-1].text)  # it may deny this clause
            if clause.opener == "after" and clause.tense == "none" and clause.main.when:
                clause.tense = "past" if previous and previous.tense == "past" else "none"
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
        _set_back(clauses)
        _read_lists(clauses)
        raise_doubts(clauses)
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
            since = (e for e in clauses[:at] if e.tokens[0].has("since") and e.other.order)
            if clause.is_change and clause.other.is_empty and (lender := next(since, None)):
                clause.other.order = lender.other.order
                continue
            timed = [each for each in clauses[:at] if each.main.when and each.mood == "claim"]
            later = [
                each
                for each in clauses[at + 1 :]
                if each.main.when and each.has_own_subject and each.opener not in _SEQUELS
            ]
            is_now = clause.tense == "present"
            if timed:
                lender = timed[-1]
                is_fronted = _is_time_fronted(lender) or lender.main.subject is None
                is_alike = family_of(lender) == family_of(clause)
                clause.borrowed = [(lender.main.when, True)]
                if clause.tense == "none" and lender.tense == "past" and clause.mood == "claim":
                    clause.tense = "past"
                if (
                    is_now
                    or not is_fronted
                    or (family_of(clause) == "marker") != (family_of(lender) == "marker")
                ):
                    clause.borrowed.append((None, is_now or not is_alike))
            elif later and not is_now and later[0].mood == "claim":
                clause.borrowed = [
                    (later[0].main.when, True),
                    (None, family_of(later[0]) != family_of(clause)),
                ]
            elif setting.scene and clause.tense == "past":
                clause.borrowed = [(setting.scene, True), (setting.when, True)]
            elif setting.when:
                is_today = setting.when.kind == "day" and setting.when.span.holds(self._today)
                clause.borrowed = [(setting.when, True), (None, is_now or is_today)]


def _name_the_opening(clauses: list[Clause]) -> None:
    """`Having peaked at 634, your testosterone…`"""
    if len(clauses) < 2 or clauses[0].main.subject or not clauses[0].amounts:
        return
    first, second = clauses[:2]
    word = first.tokens[0].text
    is_hanging = word.endswith("ing") or word in ("at one point", "once", "down", "up", "now")
    if is_hanging and second.opener == "," and second.has_own_subject and not first.has("personal"):
        first.main.subject, first.has_own_subject = second.main.subject, True
        first.is_unsure |= word != "having" and not first.has("recently")


def _set_back(clauses: list[Clause]) -> None:
    """Beside `and is 41 now`, `was 18` is of any earlier time."""
    current = {each.main.subject for each in clauses if each.tense == "present" and each.asserts}
    for clause in clauses:
        is_timed = clause.main.when or clause.main.order or clause.during or clause.borrowed
        is_valued = clause.main.subject in current and clause.main.amounts and not clause.extreme
        is_later = any(e.tense == "present" and e.main.amounts for e in clauses)
        if (
            clause.has("past")
            and clause.tense == "past"
            and is_valued
            and is_later
            and not is_timed
        ):
            clause.tokens = [*clause.tokens, tagged("earlier", "recently")]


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
        if items and clause.tokens[-1].quantity and len(rest) > len(items):
            rest[len(items)].is_unsure |= rest[len(items)].tokens[0].has("amount")
        if not items or not clause.has("subject", "when") or not clause.main.amounts:
            continue
        if any(
            e.amounts[0].dimension not in (None, items[-1].amounts[0].dimension)
            for e in (clause, *items)
        ):
            for each in items:
                each.is_unsure |= each.amounts[0].unit is None
            continue
        count = len(items) + 1
        is_listed = (
            when is not None
            and (when.days if when.kind == "last" else when.kind == "rolling" and when.span.days)
            == count
        )
        for place, each in enumerate((clause, *items)):
            each.is_unsure = clause.is_unsure or not is_listed
            if is_listed:
                each.main.when = When("last", days=count, place=place)


def _is_time_fronted(clause: Clause) -> bool:
    return next(
        each
        for each in [*clause.tokens, None]
        if each is None or each.has("when", "subject", "amount")
    ) in [each for each in clause.tokens if each.when]
