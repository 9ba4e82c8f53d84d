"""Part a sentence's tokens into segments that each say one thing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, takewhile
from typing import Literal

from vita_pipeline.claims.language.echoes import echo, with_another_subject
from vita_pipeline.claims.language.joining import ANCHORS, CHANGES
from vita_pipeline.claims.language.places import Place
from vita_pipeline.claims.language.tokens import NOTHING, Token, tagged

Mood = Literal["claim", "advice", "order"]  # an order names a lift or a sport: it may be the plan's

STATES = (
    "proposed", "accepted", "rejected", "withdrawn", "expired", "applied", "sent", "moved",
)  # fmt: skip
EXTREMES = ("highest", "lowest", "best", "worst", "fastest", "slowest")
STATUSES = ("normal", "high", "low", "abnormal", "graded")
COMPARATIVES = ("more", "less", "faster", "slower", "above", "below")
FINITE = ("present", "past", "perfect", "third")
OWN_PASTS = ("hit", "cut", "set", "put", "have")
PREDICATES = (
    "amount", "same", "steady", "within", "outside", "hold", "missed", *CHANGES, *COMPARATIVES,
    *STATUSES, *STATES,
)  # fmt: skip
_BREAK = tagged(",", "break")


@dataclass(slots=True)
class Segment:
    opener: Token  # what parts it from the one before
    tokens: list[Token] = field(default_factory=list)
    mood: Mood = "claim"
    is_aside: bool = False  # in brackets

    def has(self, *tags: str) -> bool:
        return any(each.has(*tags) for each in self.tokens)

    @property
    def first(self) -> Token:
        words = (e for e in self.tokens if not e.has("filler", "now") or e.has("order"))
        return next(words, NOTHING)

    @property
    def is_fragment(self) -> bool:
        """It only names a subject, a time or a source."""
        is_said = self.has(*PREDICATES, *FINITE, "advice", "unknown", "opinion", "unsettled")
        is_in_range = self.has("in") and self.has("range", "band")
        return not is_said and not is_in_range and not self.first.has("order")


def find_segments(tokens: Sequence[Token]) -> list[Segment]:
    return _gathered([each for each in _parted(tokens) if each.tokens])


def _parted(tokens: Sequence[Token]) -> Iterator[Segment]:
    """What stands in brackets follows the segment that it interrupts."""
    current, asides, depth = Segment(NOTHING), list[Segment](), 0
    for at, token in enumerate(tokens):
        if token.has("open", "close"):
            depth = max(depth + (1 if token.has("open") else -1), 0)
            asides += [Segment(token, is_aside=True)] * (depth > 0)
        elif not _parts(Place(tokens, at)):
            (asides[-1] if depth else current).tokens.append(token)
        elif depth:
            asides.append(Segment(token, is_aside=True))
        else:
            yield from (current, *asides)
            opener = token
            if not current.tokens and not asides and not token.has("reason"):
                opener = current.opener if current.opener.has("reason", "stop") else token
            kept = [token] * token.has("not", "pronoun", "until", "before", "unknown")
            current, asides = Segment(opener, kept), []
    yield from (current, *asides)


def _parts(at: Place) -> bool:
    token = at[0]
    if token.has("since", "as"):
        follows = at[at.past("personal", "subject", "filler", "pronoun")]
        return at[1].text in ("you", "you've", "you're", "i") or (
            at[1].has("personal", "pronoun") and follows.has(*FINITE) and not follows.has("event")
        )
    if _remarks_on_a_figure(at):
        return True
    if token.has("implies"):
        return any(each.quantity for each in at.behind()) and not at[1].quantity
    if token.text == "given" and at[-1].has("perfect"):
        return False
    if token.text == "through" and at[-1].has("up", "down", "verb", "unknown") and at[1].quantity:
        return False
    if token.has("after", "before", "until"):
        return at[1] is not NOTHING and not at[1].has("comma", "close", "stop", "joint")
    if token.text == "with" and at[1].has("source"):
        return False
    return token.has("comma", "colon", "stop", "dash", "joint", "reason")


def _remarks_on_a_figure(at: Place) -> bool:
    """`Your LDL of 118 | is not alarming`"""
    is_figure = at[-1].quantity and at[-2].has("of") and at[-3].subject and at[-4].has("personal")
    if not is_figure or not (at[0].has(*FINITE) or at[0].has("unknown")):
        return False
    rest = list(
        takewhile(lambda e: e.tags and not e.has("comma", "stop"), map(at.__getitem__, count()))
    )
    is_said = any(e.has(*PREDICATES, *EXTREMES, *ANCHORS, "when", "subject") for e in rest)
    return not is_said and any(each.has("unknown") for each in rest)


def _gathered(segments: list[Segment]) -> list[Segment]:
    """A fragment joins the segment that it belongs to, or shares that one's predicate."""
    done: list[Segment] = []
    while segments:
        segment, *segments = segments
        before, after = done[-1] if done else None, segments[0] if segments else None
        if before and _continues(before, segment):
            before.tokens += [_BREAK] * segment.first.has("when") + segment.tokens
        elif before and (echoed := echo(before.tokens, segment.opener, segment.tokens)):
            done.append(Segment(segment.opener, echoed))
        elif (
            before
            and (after is None or after.opener.has("reason", "stop", "dash"))
            and (shared := with_another_subject(before.tokens, segment.opener, segment.tokens))
        ):
            before.tokens += [each for each in segment.tokens if each.when]
            done.append(Segment(segment.opener, shared))
        elif before and _is_another_time(before, segment):
            shared = [each for each in before.tokens if not each.has("when", "amount", "streak")]
            if not any(e.quantity and e.quantity.unit == "times" for e in before.tokens):
                shared = [each for each in before.tokens if not each.has("when")]
            done.append(Segment(segment.opener, shared + segment.tokens))
        elif after and segment.is_fragment and _lists_subjects(segment, segments):
            done.append(_with_shared_predicate(segment, segments))
        elif after and _leads_in(segment, after, before):
            is_named = any(
                e.subject and e.subject.family != "report" and e.subject.keys != ("sport:",)
                for e in after.tokens
            )
            is_title = segment.has("subject") and is_named and after.opener.has("colon")
            own = [e for e in segment.tokens if not (is_title and _is_topic(e))]
            after.tokens, after.opener = [*own, _BREAK, *after.tokens], segment.opener
            after.is_aside = segment.is_aside
        elif before and _is_a_rest(segment):
            before.tokens += segment.tokens
        else:
            done.append(segment)
    return done


def _is_a_rest(segment: Segment) -> bool:
    """In `after Monday's short night`, the time is not that of the clause before."""
    is_apart = segment.opener.has("after", "before", "reason") and segment.has("when")
    is_apart &= any(each.text.endswith("'s") for each in segment.tokens)
    return segment.is_fragment and not is_apart and not segment.has("subject", *EXTREMES, "not")


def _with_shared_predicate(segment: Segment, later: list[Segment]) -> Segment:
    """In `LDL and HDL are 118 and 59`, the first amount leaves with the first subject."""
    at = next(n for n, each in enumerate(later) if not each.is_fragment)
    last, following = later[at], later[at + 1 : at + 2]
    start = next(n for n, each in enumerate(last.tokens) if each.subject) + 1
    shared = Segment(segment.opener, segment.tokens + last.tokens[start:])
    if (
        last.has("amount")
        and following
        and following[0].first.has("amount")
        and not following[0].has("subject")
    ):
        end = next(n for n, each in enumerate(last.tokens) if each.quantity)
        last.tokens[end:] = later.pop(at + 1).tokens
    later[0].tokens[:0] = [each for each in segment.tokens if each.has("when", "break")]
    return shared


def _is_topic(token: Token) -> bool:
    return token.subject is not None and token.subject.family not in ("report", "lift")


def _continues(before: Segment, segment: Segment) -> bool:
    """`fell by 20, from 130 to 110`; `53 ms, on Friday`"""
    if not segment.opener.has("comma", "open", "colon", "dash", "stop") or segment.has(*FINITE):
        return False
    first = segment.first
    is_signed = any(each.quantity and each.quantity.sign for each in before.tokens)
    if first.has("from", "to", "versus") and (is_signed or before.has(*CHANGES, "more", "less")):
        return not before.has(*first.tags & {"from", "to", "versus"}, "than")
    if before.has(*CHANGES) and _is_from_and_to(segment) and not before.has("from", "to"):
        segment.tokens.insert(0, tagged("from", "from"))
        return True
    is_bare = segment.is_fragment and not segment.has("subject", *EXTREMES, "not", "mean")
    is_source = segment.has("source") and not segment.has("when")
    is_trailing = segment.opener.has("comma", "open") and not before.has("when")
    return is_bare and not before.is_fragment and (is_source or is_trailing)


def _is_from_and_to(segment: Segment) -> bool:
    return [e.has("to" if n == 1 else "amount") for n, e in enumerate(segment.tokens)] == [True] * 3


def _is_another_time(before: Segment, segment: Segment) -> bool:
    is_time = all(each.has("when", "on", "in", "filler", "still") for each in segment.tokens)
    is_listed = segment.opener.has("joint", "comma") and before.has("when")
    return is_time and segment.has("when") and is_listed and not before.is_fragment


def _lists_subjects(segment: Segment, later: Sequence[Segment]) -> bool:
    """`LDL, HDL and ApoB all fell`"""
    if not segment.has("subject"):
        return False
    for each in later:
        if not each.has("subject") or not each.opener.has("comma", "joint"):
            return False
        if not each.is_fragment:
            return each.opener.text in ("and", "&", "or", "nor")
    return False


def _leads_in(segment: Segment, after: Segment, before: Segment | None) -> bool:
    if segment.is_aside and before and not (after.is_aside and after.opener.has("colon")):
        return False
    is_of_another = segment.has("subject") and after.first.text in ("you", "you've", "i")
    if segment.opener.text in ("despite", "thanks to", "due to", "given") and is_of_another:
        return False
    if before and segment.opener.text == "and" and after.opener.text in ("so", "but", "because"):
        return False
    if segment.has("streak") and not segment.has("subject") and after.opener.text == "with":
        return True
    if segment.is_fragment and segment.has("estimate", "volume") and after.first.has("amount"):
        return True
    is_stretch = len(segment.tokens) < 4 and segment.first.when is not None
    if segment.is_fragment or (is_stretch and not before and segment.tokens[-1].has("event")):
        return not (before and segment.has(*EXTREMES) and not after.opener.has("colon"))
    is_amount = all(e.has("amount", "at", "filler", "when", "on") for e in segment.tokens)
    is_its_value = segment.first.has("at") or not after.has("amount")
    if before is None and is_amount and after.has("subject") and is_its_value:
        return True
    is_label = after.opener.has("colon") and after.first.has("amount") and not after.has("subject")
    return is_label and not segment.has("amount", *CHANGES, *COMPARATIVES, *STATUSES, "unknown")
