"""Give each token of a segment its role in a clause. One without a role is left unread."""

import re
from dataclasses import replace
from itertools import pairwise

from vita_pipeline.claims.language.clauses import Clause, Side, Tense
from vita_pipeline.claims.language.joining import ANCHORS, CHANGES
from vita_pipeline.claims.language.places import Place
from vita_pipeline.claims.language.quantities import BOUNDS, Quantity
from vita_pipeline.claims.language.segments import (
    COMPARATIVES,
    EXTREMES,
    FINITE,
    OWN_PASTS,
    STATUSES,
    Segment,
)
from vita_pipeline.claims.language.settling import settle
from vita_pipeline.claims.language.subjects import narrower_subject
from vita_pipeline.claims.language.times import When
from vita_pipeline.claims.language.tokens import Named, Token

_FACTORS = {"double": 2.0, "triple": 3.0, "halve": 0.5}
_RELATIONS = {"more": "up", "above": "up", "less": "down", "below": "down"}
_LIGHT = ("filler", "personal", "article", "about", "much", "little", "of")
_VARIANTS = ("barbell", "dumbbell", "machine", "side", "single", "push", "pull", "light", "full")
_PHRASAL = (
    "rack", "end", "woke", "wake", "show", "clock", "notch", "wrap", "pick", "work", "made", "took",
)  # fmt: skip
_GRADED = re.compile(r"[a-z]{3,}(?:er|est)|un[a-z]+ed|non.*|.*\d.*")


def parse(segment: Segment) -> Clause:
    return _Parser(segment).run()


def _first_tag(token: Token, tags: tuple[str, ...]) -> str | None:
    return next((tag for tag in tags if tag in token.tags), None)


def _is_reported(at: Place) -> bool:
    """What the scale said is the record."""
    return at[0].text == "said" and at[-1].has("source", "subject", "event")


def _is_a_whole(token: Token) -> bool:
    """Of `a third of what it was`."""
    return token.text in ("its", "what", "your", "my") or token.has("when", "baseline")


class _Parser:
    def __init__(self, segment: Segment) -> None:
        self.clause = Clause(segment.tokens, segment.mood, _tense(segment), segment.opener.text)
        self.side = self.clause.main
        self.is_moving = segment.has(*CHANGES, "more", "less", "same", "steady", "faster", "slower")
        self.has_extreme = segment.has(*EXTREMES)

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
        is_object = at[at.past(*_LIGHT[:3], start=-1, step=-1)].has(
            "of", "than", "from", "versus", "above", "below", "since", "on", "in", "at", "for"
        )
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
            clause.unread.append(at[-1].text)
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
            self._pivot()
        elif amount.unit == "%" and at[1].has("of") and _is_a_whole(at[2]):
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
        if before.has("by") or (after.has(*COMPARATIVES) and not after.has("verb")):
            return True
        if after.has(*CHANGES) and not after.has("past", "third", "goes") and not before.has("of"):
            return not after.has("up", "down") or at[-1].has("article", "present", "past")
        if after.subject and at[2].has("more", "less") and at[3].has("than"):
            return True
        is_bound = amount.hedge in BOUNDS and amount.unit not in ("%", "points")
        is_crossing = is_bound and at[0].text.split()[0] not in ("more", "less", "over", "at")
        mover = at[at.past(*_LIGHT, "subject", "when", start=-1, step=-1)]
        moves = mover.has("up", "down", "better", "worse", "change")
        return moves and not is_crossing and not at[-1].when and self.clause.delta is None

    def _pivot(self) -> Side:
        self.side = self.clause.other
        return self.side

    def _word(self, at: Place) -> None:
        clause, token = self.clause, at[0]
        if token.has("break", *FINITE) and not (
            clause.relation or clause.factor or clause.main.amounts
        ):
            self.side = (
                clause.main if clause.main.subject is None or token.has("break") else self.side
            )
        if token.has("nothing") and at[-1].has("break", "present", "past"):
            self.side.amounts.append(Quantity(0, 0.01))
        elif token.has("not"):
            is_twice = clause.is_negated and token.text != "nor"
            clause.unread += [token.text] * (is_twice or at[-1].has("amount"))
            clause.is_negated = True
        if token.has("missed"):
            clause.is_negated = not clause.is_negated
        if not (self._anchor(at) or self._relation(at) or self._link(at)):
            self._qualifier(at)

    def _anchor(self, at: Place) -> bool:
        clause, token = self.clause, at[0]
        anchor = _first_tag(token, ANCHORS)
        if token.has("spread") and at[at.past("filler")].quantity and token.text != "range":
            return True
        is_normal = token.text == "normal" and self.side is clause.other
        if anchor is None and not is_normal:
            return False
        if anchor in ("baseline", "predicted") and at[1].has("range"):
            return True
        before = at[
            at.past(*_LIGHT, "pronoun", "source", "opinion", "subject", "when", start=-1, step=-1)
        ]
        if self.side is clause.main and before.has("in", "at", "to", "on"):
            if anchor in ("range", "band"):
                self._relate("within")
            elif clause.main.subject or clause.has(*FINITE, "pronoun"):
                is_level = anchor == "baseline" or not self.is_moving
                clause.relation = "steady" if is_level else clause.relation
            self._pivot()
        elif self.side is clause.main and at[-1].has("about") and not at[1].has("subject"):
            self._relate("steady")
            self._pivot()
        elif self.side is clause.main and (
            clause.relation or ((clause.main.amounts or self.is_moving) and clause.main.subject)
        ):
            self._pivot()
        is_own = anchor == "range" and self.side.anchor == "baseline"
        self.side.anchor = "band" if is_own else anchor or "range"
        return True

    def _relate(self, relation: str) -> None:
        clause = self.clause
        agrees = {clause.relation, relation} & {None, "change"} or clause.relation == relation
        if not agrees and {clause.relation, relation} & {"better", "worse"} and not clause.status:
            clause.status = next(e for e in (clause.relation, relation) if e in ("better", "worse"))
            clause.relation = relation if clause.status != relation else clause.relation
        elif not agrees and not (clause.is_change and relation in ("within", "outside")):
            clause.unread.append(relation)
        elif relation != "change" or clause.relation is None:
            clause.relation = relation

    def _relation(self, at: Place) -> bool:
        clause, token = self.clause, at[0]
        after = at[at.past(*_LIGHT)]
        if factor := _first_tag(token, tuple(_FACTORS)):
            clause.factor = _FACTORS[factor]
            if " " in token.text and token.text.split()[-1] != "half":
                self._pivot()
            return True
        if token.has("above", "below", "within", "outside"):
            if (
                token.has("verb")
                and token.text in ("top", "clear", "break", "pass")
                and not after.has(*ANCHORS)
            ):
                return True
            if token.text in ("over", "within", "past") and after.has("when", "latest"):
                return True
            place = _first_tag(token, ("above", "below", "within", "outside")) or ""
            self._relate(_RELATIONS.get(place, place))
            self._pivot()
            return True
        tag = _first_tag(token, ("same", "steady", *CHANGES[:5], *COMPARATIVES[:4]))
        if tag is None:
            return False
        is_idiom = token.text in ("up", "down") and at[-1].text.startswith(_PHRASAL)
        if not is_idiom:
            self._relate(_RELATIONS.get(tag, tag))
            clause.is_change |= tag in CHANGES
        if tag in ("same", "steady") and (
            token.has("verb")
            or " with" in token.text
            or at[1].has("to", "as")
            or token.text == "equal to"
        ):
            self._pivot()
        return True

    def _link(self, at: Place) -> bool:
        clause, token = self.clause, at[0]
        after = at[at.past(*_LIGHT)]
        if token.has("than", "versus"):
            self._pivot()
        elif token.has("from", "since") and not after.has("source"):
            if self.is_moving or after.quantity:
                self._pivot()
            elif token.has("since") and not clause.has("clean"):
                clause.unread.append("since")
        elif token.has("as") and clause.relation in ("same", "steady"):
            self._pivot()
        elif (
            token.has("on")
            and self.side is clause.main
            and at[-1 - bool(at[-1].quantity)].text in ("up", "down")
        ):
            # `is up on yesterday` compares, and `was up on Monday` dates.
            clause.is_unsure |= clause.tense != "present" and clause.main.when is None
            self.side = clause.other if clause.tense == "present" or clause.main.when else self.side
        elif token.has("at") and after.quantity and self.side.anchor:
            is_value = self.side.anchor in ("range", "band", "baseline") and not after.quantity.high
            self.side = clause.main if is_value and not clause.main.amounts else self.side
        elif token.has("to", "at") and after.quantity:
            is_aim = token.has("to") and not (
                self.is_moving or clause.has("from", "plain") or clause.main.amounts
            )
            clause.is_unsure |= is_aim
            if token.has("to") and clause.main.amounts and clause.other.is_empty:
                main = clause.main
                clause.other = Side(when=main.when, amounts=main.amounts, order=main.order)
                main.when, main.amounts, main.order = None, [], None
            if token.has("to") or not clause.other.subject:
                self.side = clause.main
        elif token.has("until", "before", "between") and at[1].tags:
            clause.unread.append(token.text)
        elif token.has("before"):
            self.side.order = "previous" if self.side is clause.other else self.side.order
        else:
            return False
        return True

    def _qualifier(self, at: Place) -> None:
        clause, token, side = self.clause, at[0], self.side
        if extreme := _first_tag(token, EXTREMES):
            self._extreme(extreme, at)
        elif status := _first_tag(token, STATUSES):
            if at[-1].when and status in ("high", "low") and at[-1].when.kind == "rolling":
                clause.extreme, clause.during, side.when = f"{status}est", side.when, None
            else:
                clause.status = token.text if status == "graded" else status
        elif statistic := _first_tag(token, ("mean", "median", "total")):
            side.statistic = statistic
        elif per := _first_tag(token, ("per_day", "per_week", "per_month", "per_session")):
            side.per = per.removeprefix("per_")
        elif order := _first_tag(token, ("latest", "previous", "first")):
            if not token.has("past", "third") and token.text != "lasting":
                side.order = order
        elif token.has("now") and side is clause.main:
            side.order = side.order or "now"

    def _extreme(self, extreme: str, at: Place) -> None:
        clause = self.clause
        if self.side is clause.other:
            self.side.statistic = extreme
            return
        if clause.extreme not in (None, extreme) and extreme != "best":
            clause.unread.append(at[0].text)
        clause.extreme = clause.extreme or extreme
        clause.is_unsure |= (
            at[0].text == "best" and at[-1].subject is not None and not clause.amounts
        )
        if at[0].text.split()[0] in ("this", "that", "so"):  # `has not been this low since`
            clause.is_negated = not clause.is_negated
            return
        said = at.behind()
        is_predicate = any(each.has("present", "perfect", "amount", "fresh") for each in said)
        clause.is_extreme_named = at[0].has("verb") or not (is_predicate or at[0].has("fresh"))
        clause.is_extreme_named |= any(each.has("ever") for each in said)


def _tense(segment: Segment) -> Tense:
    if segment.has("present"):
        return "present"
    if segment.has("perfect"):
        return "perfect"
    words = [each.text for each in segment.tokens]
    if segment.has("past") or any(a in ("you", "i") and b in OWN_PASTS for a, b in pairwise(words)):
        return "past"
    is_now = any(each.has("third") and not each.has("event", "filler") for each in segment.tokens)
    is_now |= [each.text for each in segment.tokens[:1]] == ["you"] and segment.has("amount")
    return "present" if is_now or segment.has("now") else "none"
