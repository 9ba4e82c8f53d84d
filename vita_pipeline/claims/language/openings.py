"""Take the steering words out of an opening such as `Most importantly,` or `First of all,`."""

from collections.abc import Sequence

from vita_pipeline.claims.language.tokens import Token

# With any of these, an opening is part of the claim.
_CONTENT = (
    "subject", "when", "source", "event", "data", "mean", "median", "total", "ever", "now",
    "previous", "recently", "per_day", "per_week", "per_month", "baseline", "band", "range", "if",
    "goal", "planned", "decision", "hold", "clean", "streak", "nights", "pace", "pulse", "estimate",
    "distance", "volume", "top_set", "warm_up", "advice", "verb",
)  # fmt: skip
_DOUBTING = ("unknown", "unsettled", "general")
_ORDERING = ("most recently", "initially", "originally", "this time")
_LONGEST = 6


def without_opening(tokens: Sequence[Token]) -> list[Token]:
    """Its unknown words stay, since they may narrow what follows."""
    end = next((at for at, each in enumerate(tokens) if each.has("comma")), 0)
    opening = tokens[:end]
    if not 0 < end <= _LONGEST or any(map(_is_content, opening)):
        return list(tokens)
    if opening[0].has("at") and any(e.has("highest", "lowest", "first") for e in opening):
        return list(tokens)
    kept = [each for each in opening if each.has(*_DOUBTING)]
    return [*kept, *tokens[end + (not kept) :]]


def _is_content(token: Token) -> bool:
    if token.quantity:
        return not token.quantity.is_ordinal
    is_told = token.has("past", "present", "perfect", "colon", "open", "up", "down")
    return is_told or token.text in _ORDERING or (token.has(*_CONTENT) and token.text != "last")
