"""Upper bounds for top-k search. Each adds a term for every shared feature, and turns the sum into a bound."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from featurealg.runtime.blocks import Array

# The values that a non-zero has: its weight, as it is or in a row of unit norm; APinc's relevance; and the root of
# its expected 1 / rank.
WEIGHT, L1_WEIGHT, L2_WEIGHT, RELEVANCE, ROOT = range(5)
#: A posting holds its value in 16 bits, rounded up. That is too much by less than this share.
EXCESS = 2.0**-7

# The forms of a term, where a and b belong to the query's feature, and p is the posting's value.
(
    NO_TERM,
    CONSTANT,  # a
    LINE,  # a + b p
    RANKED,  # p times the query's precision at this feature's rank
    SMALLER,  # min(a, p)
    WITHIN,  # 1 if a <= b p
    QUERY_LOG,  # a ln(1 + b p)
    ROW_LOG,  # p ln(1 + b / p)
) = range(8)

# The shapes of a bound, where s is the sum, and x and y are figures of the pair, such as its sides' sizes.
(
    SHARE,  # s / x
    SQUARE,  # (s + y)² / 2 x
    REST,  # 1 - s / x
    ALL,  # 1 if s is x, else 0
    LOG_OF_ALL,  # 0 if s is x, else -∞
    # The factor's own formula.
    COUNTS,
    NEG_DEFICIT,
    SAPINC,
    NEG_SKEW,
    NEG_KL,
    REPRESENTATIVENESS,
    SLQS,
) = range(12)

#: See `apinc`. Any value is safe, and this is the tightest for the rows that come near the top.
_BALANCE = 2.4


class Settings(NamedTuple):
    """A measure's options, as far as bounds depend on them."""

    normalize: str | None
    smoothing: float
    alpha: float
    width: float
    #: A measure of counts as a function of arrays: the shared features, and the two lengths.
    of_counts: Callable[[Array, Array, Array], Array]

    @property
    def weight(self) -> int:
        """The kind of value that the measure takes for a weight."""
        return {None: WEIGHT, "l1": L1_WEIGHT, "l2": L2_WEIGHT}[self.normalize]


class Figures(Protocol):
    """A number for each of some rows."""

    @property
    def size(self) -> Array: ...
    @property
    def total(self) -> Array:
        """Of the weights, normalized if the settings say so."""

    @property
    def length(self) -> Array:
        """Euclidean."""

    @property
    def tail(self) -> Array:
        """H_width - H_size."""

    @property
    def self_information(self) -> Array: ...
    @property
    def log_sum(self) -> Array: ...
    @property
    def less_log_sum(self) -> Array: ...
    @property
    def generality(self) -> Array: ...


class Sides(NamedTuple):
    """A block of queries, and the rows that they are scored against. `u` is the premises and `v` the hypotheses."""

    u: Figures
    v: Figures
    broader: bool  # Whether the queries are the premises.
    settings: Settings
    own: Callable[[int], Array]  # One kind of value for each of the queries' non-zeros.

    @property
    def weights(self) -> Array:
        return self.own(self.settings.weight)


class Term(NamedTuple):
    """What a shared feature adds. `a` and `b` are one number, or one for each of the queries' non-zeros."""

    form: int
    a: Array | float = 0.0
    b: Array | float = 0.0
    posted: int | None = None  # The kind of value that p is.


#: A figure of a pair: the premise's part plus the hypothesis's.
Figure: TypeAlias = tuple[Array | float, Array | float]


class UpperBound(NamedTuple):
    """A term, and how its sum bounds a factor.

    A factor that leaves short rows far behind long ones may let search skip work on them, by MaxScore. `credits`
    has, for each of three classes of ever shorter rows, the share of the score to beat that skipped lists may be
    credited with. `prunes_alone` says that a second factor need not be looked at.
    """

    term: Term
    shape: int
    x: Figure = (0.0, 0.0)
    y: Figure = (0.0, 0.0)
    credits: tuple[float, ...] = ()
    prunes_alone: bool = False
    second_look: bool = False  # Whether it is APinc's, and a premise's ranks would tighten it.


def _of_count(sides: Sides, shape: int) -> UpperBound:
    return UpperBound(Term(CONSTANT, 1.0), shape, (sides.u.size, 0.0), (0.0, sides.v.size))


def inclusion(sides: Sides) -> UpperBound:
    return _of_count(sides, ALL)


def counts(sides: Sides) -> UpperBound:
    return _of_count(sides, COUNTS)


def _share_of_weight(sides: Sides, of_query: bool, total: Figure) -> UpperBound:
    if of_query:
        return UpperBound(Term(CONSTANT, sides.weights), SHARE, total, credits=(0.4, 0.6, 0.75))
    return UpperBound(Term(LINE, 0.0, 1.0, sides.settings.weight), SHARE, total)


def precision(sides: Sides) -> UpperBound:
    return _share_of_weight(sides, sides.broader, (sides.u.total, 0.0))


def recall(sides: Sides) -> UpperBound:
    return _share_of_weight(sides, not sides.broader, (0.0, sides.v.total))


def lin(sides: Sides) -> UpperBound:
    return UpperBound(Term(LINE, sides.weights, 1.0, sides.settings.weight), SHARE, (sides.u.total, sides.v.total))


def cosine(sides: Sides) -> UpperBound:
    length = (0.0, sides.v.length) if sides.broader else (sides.u.length, 0.0)
    return UpperBound(Term(LINE, 0.0, sides.own(L2_WEIGHT), WEIGHT), SHARE, length)


def clarke(sides: Sides) -> UpperBound:
    return UpperBound(Term(SMALLER, sides.weights, posted=sides.settings.weight), SHARE, (sides.u.total, 0.0))


def surplus(sides: Sides) -> UpperBound:
    return UpperBound(Term(NO_TERM), REST, (0.0, sides.v.total))


def apinc(sides: Sides) -> UpperBound:
    """A premise that is the query has its features walked in order of rank, which gives APinc itself.

    Otherwise the hits come in no order. With a = 1 / √rank, a hit's precision is at most its own a times the sum of
    a over the hits up to it. Let S = Σ a and R = Σ a · relevance. The hits then add up to at most R (2 S - R + 1) / 2.
    A product is at most the square of its factors' mean, also with one multiplied by any m and the other divided by it.
    """
    if sides.broader:
        return UpperBound(Term(RANKED, posted=RELEVANCE), SHARE, (sides.u.size, 0.0), credits=(0.05, 0.2, 0.45))
    m = _BALANCE
    term = Term(LINE, 0.0, (m - 1 / m) / 2 * sides.own(RELEVANCE) + 1 / m, ROOT)
    return UpperBound(term, SQUARE, (sides.u.size, 0.0), (0.0, 0.5 / m), second_look=True)


def _of_dominated(sides: Sides, shape: int) -> UpperBound:
    """Count the features on which the premise may be within the hypothesis, rounding allowed for."""
    own, row = (1 - 1e-6, 1.0) if sides.broader else (-1 - 1e-6, EXCESS - 1)
    term = Term(WITHIN, own * sides.weights, row, sides.settings.weight)
    return UpperBound(term, shape, (sides.u.size, 0.0), (sides.u.tail, 0.0))


def dominance(sides: Sides) -> UpperBound:
    return _of_dominated(sides, ALL)


def sapinc(sides: Sides) -> UpperBound:
    return _of_dominated(sides, SAPINC)


def neg_deficit(sides: Sides) -> UpperBound:
    return _of_dominated(sides, NEG_DEFICIT)


def slqs(sides: Sides) -> UpperBound:
    return UpperBound(Term(NO_TERM), SLQS, (sides.u.generality, 0.0), (0.0, sides.v.generality))


def _smoothed(sides: Sides, shape: int) -> UpperBound:
    settings, u, v, share = sides.settings, sides.u, sides.v, sides.own(L1_WEIGHT)
    gain = (1 - settings.smoothing) * settings.width / settings.smoothing
    term = (
        Term(QUERY_LOG, share, gain, L1_WEIGHT) if sides.broader else Term(LINE, 0.0, np.log1p(gain * share), L1_WEIGHT)
    )
    return UpperBound(term, shape, (u.self_information, 0.0), (u.log_sum, v.less_log_sum), prunes_alone=sides.broader)


# An unsmoothed divergence is finite only if every feature is shared.
def neg_kl(sides: Sides) -> UpperBound:
    return _smoothed(sides, NEG_KL) if sides.settings.smoothing else _of_count(sides, LOG_OF_ALL)


def representativeness(sides: Sides) -> UpperBound:
    return _smoothed(sides, REPRESENTATIVENESS) if sides.settings.smoothing else _of_count(sides, ALL)


def neg_skew(sides: Sides) -> UpperBound:
    if (alpha := sides.settings.alpha) == 1:
        return _of_count(sides, LOG_OF_ALL)
    odds, share = alpha / (1 - alpha), sides.own(L1_WEIGHT)
    form, b = (QUERY_LOG, odds / share) if sides.broader else (ROW_LOG, odds * share)
    return UpperBound(Term(form, share, b, L1_WEIGHT), NEG_SKEW)
