"""What search and the join may assume of a score, so that they can skip rows and stay exact.

A measure's record holds one `Bound`, or two if it is the geometric mean of two factors that are each at most 1.
Without any, every pair is scored. A bound only has to hold: whatever it lets through is scored in full.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from featurealg.measures import bounds_overlap as overlap
from featurealg.measures import bounds_upper as upper
from featurealg.measures.bounds_overlap import Additive, Overlap, OverlapRule
from featurealg.measures.bounds_upper import Settings, Sides, UpperBound

__all__ = ["Bound", "Overlap", "Settings", "Sides", "UpperBound"]

#: What decides a score, given a row whose weights are all equal: the number of its features that the other row has;
#: that and the other row's length; or more.
COUNT, COUNT_AND_LENGTH, WEIGHTS = range(3)


class Bound(NamedTuple):
    """The bounds on one factor of a score."""

    #: For top-k search: an upper bound that follows from a sum over the shared features.
    upper: Callable[[Sides], UpperBound]
    #: For the join: the overlap that a threshold implies.
    overlap: OverlapRule | None
    #: What two rows score if they share no feature, which no pair may score less than. None if it depends on them.
    disjoint: Callable[[Settings], float | None] = lambda _: 0.0
    #: The most that each feature adds. If both factors of a mean have this, the join bounds the two at once.
    additive: Additive | None = None
    decided_by: int = WEIGHTS
    #: Whether the overlap is of the hypothesis's features, not the premise's.
    of_hypothesis: bool = False
    #: Whether many rows that have the overlap fall short, so that the upper bound may serve the join better.
    loose: bool = False
    #: Whether, where all weights are equal, the score never falls as more features are shared.
    rising: bool = True
    #: Whether the number of columns matters, even without smoothing.
    reads_width: bool = False


def _varies(_: Settings) -> None:
    return None


def _unless_smoothed(score: float) -> Callable[[Settings], float | None]:
    return lambda settings: None if settings.smoothing else score


def _of_skew(settings: Settings) -> float:
    return math.log(1 - settings.alpha) if settings.alpha < 1 else -math.inf


INCLUSION = Bound(upper.inclusion, overlap.every_feature, decided_by=COUNT)
DOMINANCE = Bound(upper.dominance, overlap.every_feature)
PRECISION = Bound(upper.precision, overlap.weight, additive=overlap.most_precision, decided_by=COUNT)
RECALL = Bound(upper.recall, overlap.weight, decided_by=COUNT, of_hypothesis=True)
CLARKE = Bound(upper.clarke, overlap.weight)
#: It must follow CLARKE, whose sums it uses.
SURPLUS = Bound(upper.surplus, None, rising=False)
LIN = Bound(upper.lin, overlap.both_weights, additive=overlap.most_lin, loose=True)
COSINE = Bound(upper.cosine, overlap.squares, loose=True)
APINC = Bound(upper.apinc, overlap.count, additive=overlap.most_apinc, loose=True)
NEG_KL = Bound(upper.neg_kl, overlap.neg_kl, _unless_smoothed(-math.inf))
REPRESENTATIVENESS = Bound(upper.representativeness, overlap.representativeness, _unless_smoothed(0.0))
NEG_SKEW = Bound(upper.neg_skew, overlap.neg_skew, _of_skew)
SAPINC = Bound(upper.sapinc, overlap.sapinc, _varies, reads_width=True)
NEG_DEFICIT = Bound(upper.neg_deficit, overlap.neg_deficit, _varies, reads_width=True)
SLQS = Bound(upper.slqs, None, _varies, loose=True)
#: For a function of the two lengths and the number of shared features. It must be 0 where none is shared, never fall
#: as more are, and never rise as a side grows.
COUNTS = Bound(upper.counts, overlap.counts, decided_by=COUNT_AND_LENGTH)
