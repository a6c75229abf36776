"""What the learned models say of a pair."""

from typing import NamedTuple

import numpy as np

from featurealg.runtime.blocks import Array


class Evidence(NamedTuple):
    """What one kind of match score did for a pair.

    Attributes
    ----------
    score : str
        The kind, such as "weeds_prec" or "generality".
    value, converse : float
        Its main variant, for the pair and for the pair reversed.
    effect : float
        The log-odds of entailment, less what they would be if all its variants were at their training means.
    """

    score: str
    value: float
    converse: float
    effect: float


def probability(log_odds: Array) -> Array:
    """Return the logistic function, without overflow. NaN stays NaN."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))
