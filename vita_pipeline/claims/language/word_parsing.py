"""Give each word that is no amount, time or subject its role: a relation, an anchor, a link."""

from itertools import pairwise

from vita_pipeline.claims.language.clauses import Clause, Side, Tense
from vita_pipeline.claims.language.joining import ANCHORS, CHANGES
from vita_pipeline.claims.language.places import Place
from vita_pipeline.claims.language.quantities import Quantity
from vita_pipeline.claims.language.segments import (
    COMPARATIVES,
    EXTREMES,
    FINITE,
    OWN_PASTS,
    STATUSES,
    Segment,
)
from vita_pipeline.claims.language.tokens import Token

_FACTORS = {"double": 2.0, "triple": 3.0, "halve": 0.5}


_RELATIONS = {"more": "up", "above": "up", "less": "down", "below": "down"}


LIGHT = ("filler", "personal", "article", "about", "much", "little", "of")


_PHRASAL = (
    "rack", "end", "woke", "wake", "show", "clock", "notch", "wrap", "pick", "work", "made", "took",
    "put", "chalk",
)  # fmt: skip


def _first_tag(token: Token, tags: tuple[str, ...]) -> str | None:
    return next((tag for tag in tags if tag in token.tags), None)


def is_a_whole(token: Token) -> bool:
    """Of `a third of what it was`."""
    return token.text in ("its", "what", "your", "my") or token.has("when", "baseline")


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


def _is_said_to_be_usual(at: Place) -> bool:
    is_usual = at[0].text in ("typical", "usual") and at[-1].has(*FINITE)
    is_usual |= at[0].text == "normal for you" and not at[1].has("present", "amount")
    return (is_usual or at[-1].has("about")) and not at[1].has("subject")


def is_phrasal(verb: Token, particle: Token) -> bool:
    """In `racked up`, nothing rises."""
    return particle.text in ("up", "down") and verb.text.startswith(_PHRASAL)


class WordParser:
    """Holds the clause so far, and the side of it that is being read."""

    def __init__(self, segment: Segment) -> None:
        self.clause = Clause(segment.tokens, segment.mood, _tense(segment), segment.opener.text)
        self.side = self.clause.main
        self.is_moving = segment.has(*CHANGES, "more", "less", "same", "steady", "faster", "slower")
        self.has_extreme = segment.has(*EXTREMES)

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
            at.past(*LIGHT, "pronoun", "source", "opinion", "subject", "when", start=-1, step=-1)
        ]
        if self.side is clause.main and before.has("in", "at", "to", "on"):
            if anchor in ("range", "band"):
                self._relate("within")
            elif clause.main.subject or clause.has(*FINITE, "pronoun"):
                is_level = anchor == "baseline" or not self.is_moving
                clause.relation = "steady" if is_level else clause.relation
            self._pivot()
        elif self.side is clause.main and _is_said_to_be_usual(at):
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
        after = at[at.past(*LIGHT)]
        if factor := _first_tag(token, tuple(_FACTORS)):
            clause.factor = _FACTORS[factor]
            if (" " in token.text and token.text.split()[-1] != "half") or (
                is_a_whole(at[1]) and not token.has("past")
            ):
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
        if not is_phrasal(at[-1], token):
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
        after = at[at.past(*LIGHT)]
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
            and not after.has("every", "per_session")
            and self.side is clause.main
            and at[at.past("amount", "per_day", "per_week", start=-1, step=-1)].text
            in ("up", "down")
        ):
            # `is up on yesterday` compares, and `was up on Monday` dates.
            is_compared = clause.tense == "present" or clause.main.when is not None
            is_compared |= after.when is not None and after.when.kind == "before"
            is_compared |= clause.tense == "none" and at[-2].quantity is not None  # `3 down on`
            clause.is_unsure |= not is_compared
            self.side = clause.other if is_compared else self.side
        elif token.has("at") and after.quantity and self.side.anchor:
            is_value = not after.quantity.high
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
            is_sequel = (
                token.has("before") and not at.at and at[1].has("verb") and at[1].text[-3:] == "ing"
            )
            clause.unread += [token.text] * (not is_sequel)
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
                is_second = clause.status not in (None, status, "abnormal") and status != "abnormal"
                clause.unread += [token.text] * (is_second or at[-1].has("from"))
                clause.status = token.text if status == "graded" else status
        elif statistic := _first_tag(token, ("mean", "median", "total")):
            side.statistic = statistic
        elif per := _first_tag(token, ("per_day", "per_week", "per_month", "per_session")):
            side.per = per.removeprefix("per_")
        elif order := _first_tag(token, ("latest", "previous", "first")):
            if not token.has("past", "third") and token.text != "lasting":
                side.order = order
        elif token.has("now") and (
            side is clause.main or (clause.main.when and at[-1].has("present"))
        ):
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
            clause.unread += [at[0].text] * (not clause.is_negated)
            clause.is_negated = not clause.is_negated
            return
        said = at.behind()
        is_predicate = any(each.has("present", "perfect", "amount", "fresh") for each in said)
        clause.is_extreme_named = at[0].has("verb") or not (is_predicate or at[0].has("fresh"))
        clause.is_extreme_named |= any(each.has("ever") for each in said)
        clause.is_extreme_named &= at[0].text != "a record"
