"""Write out a clause that leans on the one before: `and so did your HDL`, `but not on Monday`."""

from collections.abc import Sequence

from vita_pipeline.claims.language.tokens import Token

_HELPING = (
    "is", "are", "was", "were", "did", "has", "have", "isn't", "aren't", "wasn't", "weren't",
    "didn't", "hasn't", "haven't", "not",
)  # fmt: skip
_ADDING = ("along with", "as well as", "alongside")
_IDLE = ("your", "my", "as", "too", "on", "in")


def with_another_subject(
    before: Sequence[Token], opener: Token, own: Sequence[Token]
) -> list[Token] | None:
    """`lost fat | and muscle`, `is low, | like your HDL`. No figure is shared."""
    named, others = ([each for each in e if each.subject] for e in (own, before))
    is_bare = all(e.has("subject", "when") or e.text in (*_IDLE, "like", "the") for e in own)
    if not is_bare or len(named) != 1 or any(e.has("amount", "not", "advice") for e in before):
        return None
    kind = named[0].subject.family if named[0].subject else ""
    alike = [each for each in others if each.subject and each.subject.family == kind]
    if len(alike) != 1 or kind not in ("marker", "daily", "lift") or alike[0].has("past"):
        return None
    is_added = opener.text in _ADDING or own[0].text == "like" or own[-1].text == "too"
    is_said = any(each.has("up", "down", "better", "worse", "high", "low") for each in before)
    if not is_said or not (is_added or (opener.text == "and" and before[-1] is alike[0])):
        return None
    whens = [each for each in own if each.when]
    if whens and any(each.when for each in before):
        return None
    return [named[0] if each is alike[0] else each for each in before] + whens


def echo(before: Sequence[Token], opener: Token, own: Sequence[Token]) -> list[Token] | None:
    """None if `own` is no such clause, or if it is open how much of `before` it repeats."""
    words = [each.text for each in own]
    swapped = [each for each in own if each.text not in _HELPING + _IDLE]
    denials = [each for each in own if each.has("not")]
    is_echo = bool(denials) or opener.text == "so" or words[0] == "as" or words[-1] == "too"
    if not is_echo or len(swapped) != 1 or not set(words) & set(_HELPING):
        return None
    kind = "subject" if swapped[0].subject else "when"
    replaced = [each for each in before if each.has(kind)]
    if not swapped[0].has(kind) or len(replaced) != 1 or replaced[0].has("past"):
        return None
    if any(each.has("amount", "not", "advice", "than") for each in before):
        return None
    if kind == "subject" and words[0] == "not":  # `fat, not muscle`
        return None
    return [new for e in before for new in ([*swapped, *denials] if e is replaced[0] else [e])]
