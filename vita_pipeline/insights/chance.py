"""How the risk of a chance finding is shared out among all the questions asked of one person.

It is a weighted Bonferroni correction, which holds however the questions depend on each other.
Pairs of series have one half and events the other, so that a long list of events hides no pair.
"""

RISK = 0.05


def adjusted(p_value: float, share: float) -> float:
    """`share` is the question's part of its half."""
    return min(2 * p_value / share, 1.0)
