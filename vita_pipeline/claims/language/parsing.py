"""Give each token of a segment its role in a clause. One without a role is left unread."""

import re
from dataclasses import replace
from itertools import pairwise

from vita_pipeline.claims.language.clauses import Clause, Side
from vita_pipeline.claims.language.commentary import is_idle
from vita_pipeline.claims.language.joining import ANCHORS, CHANGES
from vita_pipeline.claims.language.places import Place
from vita_pipeline.claims.language.quantities import BOUNDS, Quantity
from vita_pipeline.claims.language.segments import (
    COMPARATIVES,
    EXTREMES,
    FINITE,
    Segment,
)
from vita_pipeline.claims.language.settling import settle
from vita_pipeline.claims.language.subjects import narrower_subject
from vita_pipeline.claims.language.times import DAY, When, ending
from vita_pipeline.claims.language.tokens import Named, Token
from vita_pipeline.claims.language.word_parsing import LIGHT, WordParser, is_a_whole, is_phrasal

_VARIANTS = ("barbell", "dumbbell", "machine", "side", "single", "push", "pull", "light", "full")
_CHANGE_NOUNS = (
    "drop", "fall", "decrease", "decline", "reduction", "loss", "rise", "increase", "gain", "jump",
    "change", "difference", "improvement",
)  # fmt: skip
_SETS = {"first set": 0, "second set": 1, "third set": 2, "last set": -1, "final set": -1}
_GRADED = re.compile(r"[a-z]{3,}(?:er|est)|un[a-z]+ed|non.*|.*\d.*")


def parse(segment: Segment) -> Clause:
    return _Parser(segment).run()


def _is_of_reps(clause: Clause) -> bool:
    is_plain = not clause.has(*CHANGES, *COMPARATIVES, *EXTREMES, "planned", "missed", "not")
    return is_plain and clause.tense == "past" and any(e.unit == "reps" for e in clause.amounts)


def _is_reported(at: Place) -> bool:
    """What the scale said is the record."""
    return at[0].text == "said" and at[-1].has("source", "subject", "event")


def _follows_a_named_change(at: Place) -> bool:
    """`the drop since May is 6`"""
    said = at.behind()
    for place, (before, word) in enumerate(pairwise(said), 2):
        is_noun = word.text in _CHANGE_NOUNS
        if is_noun and (before.text in ("the", "your") or before.has("subject", "total")):
            return any(each.has(*FINITE) and not each.has(*CHANGES) for each in said[place:])
    return False


class _Parser(WordParser):
    def run(self) -> Clause:
        clause = self.clause
        for index, token in enumerate(clause.tokens):
            at = Place(clause.tokens, index)
            if token.quantity:
                self._amount(token.quantity, at)
            elif token.when:
                self._time(token.when, at)
            elif token.subject:
                self._subject(token.subject, at)
            elif token.source:
                clause.source = token.source
            elif token.has("unknown"):
                self._unknown(at)
            elif token.text in ("week", "month") and clause.extreme:
                clause.main.per = token.text
            elif token.text in _SETS and _is_of_reps(clause):
                clause.set_number = _SETS[token.text]
            elif token.has("unsettled") and not token.has("verb") and not _is_reported(at):
                clause.unread.append(token.text)
            else:
                self._word(at)
        return settle(clause)

    def _unknown(self, at: Place) -> None:
        """A strange word is let pass only where it is unlikely to change the claim."""
        word, after = at[0].text, at[at.past("unknown", "filler")]
        is_verb = word.endswith(("ed", "s", "ly"))
        qualifies = after.subject is not None or (at[-1].subject is not None and not is_verb)
        is_unit = at[-1].quantity is not None and at[-1].quantity.unit is None
        is_unit |= at[1].has("of") and at[2].quantity is not None and not is_idle(at[0])  # a factor
        is_object = at[at.past(*LIGHT[:3], start=-1, step=-1)].has(
            "of", "than", "from", "versus", "above", "below", "since", "on", "in", "at", "for"
        )
        is_compared = any(e.has("than", "from", "versus", "above", "below") for e in at.behind())
        if is_idle(at[0]) and not is_compared and any(e.quantity for e in at.behind()):
            is_object = False
        moves = at[1].has("to", "by", "from", "than") or (at[1].quantity and word.endswith("ed"))
        if qualifies and after.subject and after.subject.family == "sport":
            self.clause.is_unsure = True
        elif qualifies or is_unit or _GRADED.fullmatch(word):
            self.clause.unread.append(word)
        elif is_object or moves:
            self.clause.is_partial = True
            self.clause.is_unsure |= bool(is_object) or not at[1].has("to")

    def _subject(self, named: Named, at: Place) -> None:
        clause, side = self.clause, self.side
        if named.family == "lift" and at[-1].text in _VARIANTS:
            clause.unread += [at[-1].text] * (f"({at[-1].text})" not in named.keys[0].lower())
        if named.family == "report" and side is clause.other:
            side.order = side.order or (None if side.when else "previous")
        elif side.subject is None or side.subject == named:
            side.subject = named
        elif narrower := narrower_subject(side.subject, named, at[0].text):
            if {side.subject.family, named.family} == {"report", "marker"}:
                report = side.subject if named.family == "marker" else named
                clause.source = report.keys[0]
            side.subject = narrower
        else:
            clause.unread.append(at[0].text)

    def _time(self, when: When, at: Place) -> None:
        clause, side = self.clause, self.side
        if at[-1].has("article") and at[0].text.endswith("day") and not at[1].tags and when.spans:
            clause.weekday = when.span.first.weekday()
            return
        if self.has_extreme and when.kind == "day" and at[0].text.endswith(" week"):
            sunday = when.span.last + (6 - when.span.last.weekday()) * DAY  # `on Monday last week`
            clause.during = clause.during or When("period", (ending(7, sunday),))
        if when.kind == "last" and at[1].has("unknown"):
            clause.unread.append(at[1].text)
        if at[0].text.endswith((" since", " old")):
            side.order = "latest"
        if when.kind == "before" and self.is_moving and not at[-1].has("break"):
            side = self._pivot() if side.when or side is clause.other else side
        is_stretch = when.kind in ("since", "between", "rolling", "open", "last") or when.is_running
        is_window = at[1].has("mean", "median", "total", *ANCHORS) or at[1].subject is not None
        is_window = is_window and "-" in at[0].text
        is_averaged = side.statistic is not None and when.kind == "rolling" and not self.is_moving
        if self.has_extreme and is_stretch and side is clause.main and not is_averaged:
            if clause.during or (is_window and clause.has("mean")):
                self._set_time(side, when, at)
            else:
                clause.during = when
        elif (
            self.is_moving
            and when.kind in ("since", "between", "last")
            and not (when.kind == "between" and clause.has("than") and not clause.is_change)
            and not clause.has("every", "stays")
            and side.statistic is None
        ):
            clause.unread += [at[0].text] * (clause.during is not None)
            clause.during = when
        elif (
            when.kind == "rolling"
            and side is clause.other
            and at[-1].quantity
            and not is_window
            and clause.has("from")
        ):
            clause.during = when
        else:
            self._set_time(side, when, at)

    def _set_time(self, side: Side, when: When, at: Place) -> None:
        clause = self.clause
        if side.when is None:
            side.when = when
        elif self.has_extreme and clause.during is None and side.when.spans and when.spans:
            side.when, clause.during = sorted((side.when, when), key=lambda each: each.span.days)
        elif side is clause.other and clause.main.when is None:
            clause.main.when = when
        elif side.when.kind == "rolling" and when.kind == "day":
            days = (when.span.last - side.when.span.last).days
            side.when = replace(side.when, spans=tuple(e.shifted(days) for e in side.when.spans))
        elif side.when.spans[:1] != when.spans[:1]:
            clause.unread.append(at[0].text or "its second time")

    def _amount(self, amount: Quantity, at: Place) -> None:
        clause = self.clause
        before = at[at.past("filler", "article", start=-1, step=-1)]
        after = at[at.past("filler", "per_day", "per_week")]
        if amount.unit == "steps" and self.side is clause.main:
            self._subject(Named(("daily:steps",)), at)
        if amount.is_ordinal and after.has(*EXTREMES):
            clause.rank = int(amount.value)
        elif amount.unit == "times" and after.has("as", "personal", "more") and amount.value > 1:
            clause.factor = amount.value
            self.side = self.side if after.has("more") else clause.other
        elif amount.unit == "%" and at[1].has("of") and is_a_whole(at[2]):
            clause.factor = amount.value / 100
            self._pivot()
        elif self._is_delta(amount, at, before, after):
            clause.unread += [at[0].text] * (clause.delta is not None)
            clause.delta = amount
            if amount.sign and clause.relation is None:
                clause.relation, clause.is_change = "up" if amount.sign > 0 else "down", True
        elif self._is_count(amount):
            clause.unread += [at[0].text] * (clause.count is not None)
            clause.count = amount
        elif at[-1].when and at[-1].when.kind == "since" and self.is_moving:
            clause.other.amounts.append(amount)
        else:
            self.side.amounts.append(amount)

    def _is_count(self, amount: Quantity) -> bool:
        is_compared = self.is_moving and not self.clause.has("streak", "for", "on", "of")
        is_compared &= not any(e.hedge in BOUNDS and e is not amount for e in self.clause.amounts)
        if amount.unit == "times" and (is_compared or self.side is self.clause.other):
            return self.side.anchor is not None or self.clause.has("streak")
        return amount.is_ordinal or amount.unit in ("days", "weeks", "months", "times")

    def _is_delta(self, amount: Quantity, at: Place, before: Token, after: Token) -> bool:
        if amount.high is not None or amount.is_ordinal or self.clause.has("streak"):
            return False
        if amount.unit in ("days", "weeks", "months") and not after.has("more", "less"):
            return False
        if amount.sign:
            subject = self.clause.main.subject
            return not (subject and subject.keys[0].endswith("_score")) or before.has("by")
        if (
            before.has("by")
            or before.text == "extra"
            or (after.has(*COMPARATIVES) and not after.has("verb"))
        ):
            return True
        if at[1].has("up", "down") and at[1].has("past") and at[-1].has("present"):
            return True  # `that is 5 kg added`
        if after.has(*CHANGES) and not after.has("past", "third", "goes") and not before.has("of"):
            is_opening = all(each.has("filler", "still", "now") for each in at.behind())
            if is_opening and after.has("up", "down"):  # `, 3 kg down since May`
                is_sized = at[2].quantity is not None or at[2].has("by")
                self.clause.is_unsure |= at[2].has("from") and at[3].quantity is not None
                return not is_sized and not (at[2].has("from") and at[3].quantity)
            return not after.has("up", "down") or at[-1].has("article", "present", "past")
        if _follows_a_named_change(at) and not self.clause.other.amounts:
            return True
        if after.subject and at[2].has("more", "less") and at[3].has("than"):
            return True
        is_bound = amount.hedge in BOUNDS and amount.unit not in ("%", "points")
        is_crossing = is_bound and at[0].text.split()[0] not in ("more", "less", "over", "at")
        back = at.past(*LIGHT, "subject", "when", start=-1, step=-1)
        moves = at[back].has("up", "down", "better", "worse", "change")
        moves &= not is_phrasal(at[back - 1], at[back])
        return moves and not is_crossing and not at[-1].when and self.clause.delta is None
