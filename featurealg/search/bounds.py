"""For each factor, the walk and the ceiling that bound it. A factor with none here has every row scored."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from featurealg.algebra.canonical import frozen
from featurealg.measures import factors as f
from featurealg.measures.rows import Rows, harmonic_numbers
from featurealg.runtime.blocks import Array
from featurealg.runtime.lazy import lazy
from featurealg.search import ceilings, postings, walks
from featurealg.search.postings import EXCESS, L1_WEIGHT, RELEVANCE, ROOT, WEIGHT_UNDER

#: Within this range float32 can hold the weights and their products. Outside it, search scores every row.
TAME = (1e-12, 1e12)
#: float32 counts are exact, and its sums close, for queries up to this long.
LONGEST_QUERY = 2**20
#: See `Bounds._unordered_apinc`. Any value is safe, and this is the tightest for the rows that come near the top.
_BALANCE = 2.4
_CREDITS = {
    (f.PRECISION, f.NONE, True): (40, 60, 75),
    (f.RECALL, f.NONE, False): (40, 60, 75),
    (f.APINC, f.NONE, True): (5, 20, 45),
    (f.REPRESENTATIVENESS, f.SAPINC, True): (0, 0, 0),
}
_NO_VALUES = frozen(np.empty(0, np.uint16))


class Bound(NamedTuple):
    """A walk, and the shape and figures of the ceiling that its sums give."""

    walk: walks.Walk
    shape: int
    rows: tuple[Array, Array]  # By place.
    queries: tuple[Array, Array]


class Figures:
    """What ceilings need to know of some rows, in the order given. Weights are normalized as the plan says."""

    def __init__(self, rows: Rows, order: Array | slice, plan: f.Plan) -> None:
        self.rows, self._order, self._norm = rows, order, plan.norm

    def _summary(self, column: int) -> Array:
        return self.rows.summary[:, column][self._order]

    @lazy
    def size(self) -> Array:
        return np.diff(self.rows.indptr)[self._order].astype(np.float64)

    @lazy
    def zero(self) -> Array:
        return np.zeros(len(self.size))

    @lazy
    def total(self) -> Array:
        return np.asarray(self._summary(f.TOTAL) / self._summary(f.SCALE if self._norm == f.RAW else self._norm))

    @lazy
    def length(self) -> Array:
        return np.asarray(self._summary(f.L2) / self._summary(f.SCALE))

    @lazy
    def tail(self) -> Array:
        return frozen(self._summary(f.TAIL))

    @lazy
    def optional(self) -> Array:
        return frozen(self.rows.optional[self._order].T)

    @lazy
    def less_log_sum(self) -> Array:
        return np.asarray(-self.optional[f.LOG_SUM])


def is_bounded(plan: f.Plan) -> bool:
    """Say whether the measure is a built-in one, with options that keep rounding small beside its terms."""
    skewed = plan.alpha == 1 or 1e-3 <= plan.alpha <= 1 - 1e-6
    return plan.first not in (f.NONE, f.FUNCTION) and skewed and not 0 < plan.smoothing < 1e-6


def skipping_credits(plan: f.Plan, broader: bool) -> tuple[int, ...]:
    """Return the credit for skipped lists in each later tier, in percent of the score to beat.

    There are none unless the measure leaves short rows far behind. A measure of two factors skips its second.
    """
    return _CREDITS.get((plan.first, plan.second, broader), ())


def untouched_score(plan: f.Plan) -> float:
    """Return the most that a row can score if it shares no feature with the query."""
    if plan.smoothing or plan.first in (f.SAPINC, f.NEG_DEFICIT, f.SLQS):
        return math.inf
    return math.log(1 - plan.alpha) if plan.alpha < 1 else 0.0


class Bounds:
    """The bounds for a block of queries. `u` is the premises' figures and `v` the hypotheses'."""

    def __init__(
        self, plan: f.Plan, broader: bool, queries: Figures, lists: Array, rows: Figures, posted: Callable[[int], Array]
    ) -> None:
        self._plan, self._broader, self._queries, self._lists, self._posted = plan, broader, queries, lists, posted
        self._u, self._v = (queries, rows) if broader else (rows, queries)
        self._weight = WEIGHT_UNDER[plan.norm]

    def of_factors(self) -> tuple[Bound, Bound]:
        """Return each factor's bound, or the one twice. Where one walk can serve both, the second has none."""
        first = self._factor(self._plan.first)
        second = first if self._plan.second == f.NONE else self._factor(self._plan.second)
        walk, other = first.walk, second.walk
        if walk.kind == walks.LINE and other.kind <= walks.LINE and second is not first:
            walk.terms[:, walks.C : walks.D + 1] = other.terms[:, : walks.B + 1]
            walk = walk._replace(kind=walks.TWO_SUMS, q=other.p if len(other.p) else walk.p)
            second = second._replace(walk=other._replace(kind=walks.NO_WALK))
        elif other.kind == walks.TWO_SUMS:
            other.terms[:, : walks.B + 1] = walk.terms[:, : walks.B + 1]
            indptr, ranks = self._queries.rows.indptr, self._queries.rows.ranks
            order = np.argsort(np.repeat(indptr[:-1], np.diff(indptr)) + ranks[:, f.ABOVE])
            walk = other._replace(lists=frozen(other.lists[order]), terms=other.terms.take(order, axis=0), p=walk.p)
            second = second._replace(walk=other._replace(kind=walks.NO_WALK))
        return first._replace(walk=walk), second

    def of_nothing(self) -> tuple[Bound, Bound]:
        """Return bounds that let every row through."""
        bound = self._bound(self._walk(walks.NO_WALK), ceilings.UNBOUNDED)
        return bound, bound

    def _factor(self, code: int) -> Bound:
        plan, u, v, broader = self._plan, self._u, self._v, self._broader
        if code in (f.PRECISION, f.RECALL):
            of_query = broader == (code == f.PRECISION)
            walk = self._walk(walks.CONSTANT, self._own(self._weight)) if of_query else self._line(0, 1, self._weight)
            return self._bound(walk, ceilings.SHARE, (u.total, v.zero) if code == f.PRECISION else (u.zero, v.total))
        if code == f.LIN:
            return self._bound(self._line(self._own(self._weight), 1, self._weight), ceilings.SHARE, (u.total, v.total))
        if code == f.COSINE:
            walk = self._line(0, self._own(self._weight), self._weight)
            return self._bound(walk, ceilings.COSINE, (u.length, v.zero), (u.zero, v.length))
        if code == f.CLARKE:
            walk = self._walk(walks.SMALLER, self._own(self._weight), p=self._weight)
            return self._bound(walk, ceilings.SHARE, (u.total, v.zero))
        if code == f.SURPLUS:  # It comes after CLARKE, whose sums it uses.
            return self._bound(self._walk(walks.NO_WALK), ceilings.REST, (u.zero, v.total))
        if code == f.APINC:
            return self._ordered_apinc() if broader else self._unordered_apinc()
        if code in (f.DOMINANCE, f.SAPINC, f.NEG_DEFICIT):
            shape = {f.DOMINANCE: ceilings.ALL, f.SAPINC: ceilings.SAPINC, f.NEG_DEFICIT: ceilings.NEG_DEFICIT}[code]
            own, row = (1 - 1e-6, 1.0) if broader else (-1 - 1e-6, EXCESS - 1)
            walk = self._walk(walks.WITHIN, own * self._own(self._weight), row, p=self._weight)
            return self._bound(walk, shape, (u.size, v.zero), (u.tail, v.zero))
        if code == f.SLQS:
            generality = (u.optional[f.GENERALITY], v.zero), (u.zero, v.optional[f.GENERALITY])
            return self._bound(self._walk(walks.NO_WALK), ceilings.SLQS, *generality)
        if code == f.NEG_SKEW and plan.alpha < 1:
            odds, share = plan.alpha / (1 - plan.alpha), self._own(L1_WEIGHT)
            kind, b = (walks.QUERY_LOG, odds / share) if broader else (walks.ROW_LOG, odds * share)
            return self._bound(self._walk(kind, share, b, p=L1_WEIGHT), ceilings.NEG_SKEW)
        if plan.smoothing:
            return self._smoothed_kl(ceilings.NEG_KL if code == f.NEG_KL else ceilings.REPRESENTATIVENESS)
        # What remains needs only the number of shared features. An unsmoothed divergence is finite if all are.
        shapes = {f.COUNTS: ceilings.COUNTS, f.NEG_KL: ceilings.LOG_OF_ALL, f.NEG_SKEW: ceilings.LOG_OF_ALL}
        walk = self._walk(walks.CONSTANT, 1)
        return self._bound(walk, shapes.get(code, ceilings.ALL), (u.size, v.zero), (u.zero, v.size))

    def _ordered_apinc(self) -> Bound:
        """Walk the query's features in order of rank, which gives APinc itself."""
        walk = self._walk(walks.TWO_SUMS, p=RELEVANCE)
        walk.terms[:, walks.D], walk.terms[:, walks.BESIDE] = self._own(postings.BEFORE), self._own(postings.BESIDE)
        walk.terms[:, walks.TIED] = self._u.rows.ranks[:, f.TIED]
        return self._bound(walk._replace(q=walk.p), ceilings.SHARE, (self._u.size, self._v.zero))

    def _unordered_apinc(self) -> Bound:
        """Bound APinc by a sum, though the hits come in no order of the premise's ranks.

        With a = 1 / √rank, a hit's precision is at most its own a times the sum of a over the hits up to it.
        Let S = Σ a and R = Σ a · relevance. The hits then add up to at most R (2 S - R + 1) / 2. A product is at most
        the square of its factors' mean, also with one of them multiplied by any m and the other divided by it.
        """
        m, u, v = _BALANCE, self._u, self._v
        walk = self._line(0, (m - 1 / m) / 2 * self._own(RELEVANCE) + 1 / m, ROOT)
        return self._bound(walk, ceilings.SQUARE, (u.size, v.zero), (u.zero, v.zero + 0.5 / m))

    def _smoothed_kl(self, shape: int) -> Bound:
        plan, u, v, share = self._plan, self._u, self._v, self._own(L1_WEIGHT)
        gain = (1 - plan.smoothing) * plan.width / plan.smoothing
        if self._broader:
            walk = self._walk(walks.QUERY_LOG, share, gain, p=L1_WEIGHT)
        else:
            walk = self._line(0, np.log1p(gain * share), L1_WEIGHT)
        information, logs = (u.optional[f.SELF_INFORMATION], v.zero), (u.optional[f.LOG_SUM], v.less_log_sum)
        return self._bound(walk, shape, information, logs)

    def _own(self, kind: int) -> Array:
        """Return one kind of value for each of the queries' features."""
        values = np.empty(len(self._lists))
        postings.fill_values(self._queries.rows, kind, harmonic_numbers(int(self._queries.size.max())), values)
        return values

    def _line(self, a: Array | float, b: Array | float, p: int) -> walks.Walk:
        return self._walk(walks.LINE, a, b, p=p)

    def _walk(self, kind: int, a: Array | float = 0, b: Array | float = 0, p: int | None = None) -> walks.Walk:
        terms = np.zeros((len(self._lists), walks.BESIDE + 1), np.float32)
        terms[:, walks.A], terms[:, walks.B] = a, b
        return walks.Walk(kind, self._lists, terms, _NO_VALUES if p is None else self._posted(p), _NO_VALUES)

    def _bound(
        self, walk: walks.Walk, shape: int, x: tuple[Array, Array] | None = None, y: tuple[Array, Array] | None = None
    ) -> Bound:
        """Each figure is given as the premise's part and the hypothesis's."""
        zero = self._u.zero, self._v.zero
        of_u, of_v = ((frozen(first), frozen(second)) for first, second in zip(x or zero, y or zero, strict=True))
        return Bound(walk, shape, of_v, of_u) if self._broader else Bound(walk, shape, of_u, of_v)
