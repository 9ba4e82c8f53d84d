"""How the risk of a chance finding is shared out among all the questions asked of one person.

It is a weighted Bonferroni correction, which holds however the questions depend on each other.
Pairs and events have their own parts, so that a long list of events hides no pair. A fifth is held
back, because with heavy tails the smallest p-values of steps are too small.
"""

RISK = 0.05
OF_PAIRS, OF_EVENTS = 0.5, 0.3


def adjusted(p_value: float, share: float) -> float:
    return min(p_value / share, 1.0)
