"""Retag a word whose neighbours change its meaning: `never been lower`, `not as high as`."""

from dataclasses import replace

from vita_pipeline.claims.language.places import Joined, Place
from vita_pipeline.claims.language.quantities import BOUNDS
from vita_pipeline.claims.language.tokens import tagged


def beyond_factor(at: Place) -> Joined:
    """`more than doubled`"""
    is_comparative = at[0].has("more", "less") and at[1].has("than")
    word = at[1 + is_comparative]
    if not (is_comparative or at[0].has("above", "below")):
        return None
    if not word.has("double", "triple", "halve") and word.text != "half":
        return None
    is_fall = word.has("verb") or word.text == "half"
    is_over = at[0].has("more", "above") != (is_fall and word.text.startswith("hal"))
    tags = word.tags - {"unsettled"} | {"over_factor" if is_over else "under_factor"}
    return [
        replace(word, tags=tags | {"halve"} if word.text == "half" else tags)
    ], 2 + is_comparative


def never_more(at: Place) -> Joined:
    """`has never been lower` is a superlative."""
    ways = {"more": "highest", "less": "lowest", "better": "best", "worse": "worst"}
    way = next((extreme for tag, extreme in ways.items() if at[0].has(tag)), None)
    if way and at[-1].text == "been" and at[-2].has("not") and not at[1].has("than"):
        return [tagged(f"so {way}", way)], 1
    return None


def not_as(at: Place) -> Joined:
    """`is not as high as` is `is lower than`."""
    start = int(at[0].has("not"))
    if not (at[start].has("as") and at[start + 2].has("as")):
        return None
    way = {"high": "less", "low": "more", "good": "worse", "fast": "slower"}.get(at[start + 1].text)
    if not (start and way):
        return [at[0]] * start + [tagged("as … as", "unsettled")], start + 3
    tense = at[0].tags & {"present", "past", "perfect"}
    return [tagged(way, way, *tense), tagged("than", "than")], 4


def crossed(at: Place) -> Joined:
    """In `crossed back below 90`, the verb has no way of its own."""
    after = at[at.past("filler", "still")]
    is_placed = after.has("above", "below", "to", "outside") and not after.has("verb")
    if at[0].has("above") and at[0].has("verb") and is_placed:
        return [replace(at[0], tags=at[0].tags - {"above"} | {"plain"})], 1
    if at[0].text == "through" and at[-1].has("up", "down") and at[1].quantity:
        return [tagged("through", "above" if at[-1].has("up") else "below")], 1
    return None


def only(at: Place) -> Joined:
    """In `fell to just 5 hours`, the fall is not a small one."""
    is_only = at[0].text in ("just", "barely") and at[1].quantity is not None
    return ([tagged(at[0].text, "filler")], 1) if is_only else None


def holding(at: Place) -> Joined:
    """`is holding in range` says where it is, and not that it is level."""
    after = at[at.past("filler", "much", "little")]
    is_bound = after.quantity is not None and after.quantity.hedge in BOUNDS
    is_placed = is_bound or after.has("in", "within", "above", "below")
    return ([tagged("holding", "stays")], 1) if at[0].text == "holding" and is_placed else None


def not_ever(at: Place) -> Joined:
    if at[0].text in ("ever", "at any point", "at any time") and any(
        each.has("not") for each in at.behind()
    ):
        return [tagged("ever", "ever", "never")], 1
    return None


def nights_running(at: Place) -> Joined:
    amount = at[-1].quantity
    is_count = amount is not None and amount.unit in ("days", "weeks", "times")
    is_count &= not (at[1].has("subject", "event") or at[1].text in ("day", "days"))
    return ([tagged("running", "streak")], 1) if is_count and at[0].text == "running" else None
