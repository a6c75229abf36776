"""Each factor of a score, shared out among the features of the pair."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from featurealg.algebra.canonical import assemble
from featurealg.measures import factors as f
from featurealg.measures.pairs import score_rows
from featurealg.measures.record import Measure
from featurealg.measures.requests import Request
from featurealg.measures.rows import RowCache
from featurealg.measures.table import MEASURES
from featurealg.runtime.blocks import Array, slices


class Aligned(NamedTuple):
    """A pair's weights over the features that either side has."""

    u: Array
    v: Array
    request: Request
    tail: float  # H_D - H_k
    entropy: Array | None
    columns: Array


class Account(NamedTuple):
    """What each feature adds to a score, and what it takes from the best score."""

    parts: Array
    costs: Array
    baseline: float = 0.0
    adds_up: bool = True


def basis_of(measure: Measure) -> Measure:
    """Return the measure whose account explains this one: itself, or the sum that it is built on."""
    name = measure._built_in_name()
    return MEASURES[_BASES[name]] if name in _BASES else measure


def account(pair: Aligned) -> Account:
    """Share out the score of a measure that is its own basis."""
    with np.errstate(all="ignore"):
        return _ACCOUNTS.get(pair.request.measure._built_in_name(), _by_leaving_out)(pair)


def _unit(weights: Array, norm: int = f.L1) -> Array:
    if not weights.any():
        return weights
    scaled = np.ldexp(weights, -np.frexp(weights.max())[1])  # Or the norm could overflow.
    return np.asarray(scaled / np.linalg.norm(scaled, 1 if norm == f.L1 else 2))


def _as_compared(pair: Aligned) -> tuple[Array, Array, Array]:
    """Return both sides as the measure sees them, and where u is at most v."""
    norm = pair.request.norm
    if norm == f.RAW:
        return pair.u, pair.v, pair.u <= pair.v
    u, v = _unit(pair.u, norm), _unit(pair.v, norm)
    return u, v, (pair.u == 0) | ((pair.v > 0) & (u <= v * f.DOMINANCE_SLACK))


def _split(shares: Array, kept: Array) -> Account:
    return Account(shares * kept, shares * (1 - kept), 0.0 if shares.any() else 1.0)


def _clarke(pair: Aligned) -> Account:
    u, v, within = _as_compared(pair)
    return _split(_unit(u), np.where(within, 1, np.nan_to_num(v / u)))


def _lin(pair: Aligned) -> Account:
    both = _unit(np.concatenate(_as_compared(pair)[:2])).reshape(2, -1).sum(0)
    return _split(both, (pair.u > 0) & (pair.v > 0))._replace(baseline=0.0)


def _cosine(pair: Aligned) -> Account:
    u, v = _unit(pair.u, f.L2), _unit(pair.v, f.L2)
    return Account(u * v, (u - v) ** 2 / 2)


def _blocks(weights: Array) -> tuple[Array, Array, Array]:
    """Return each weight's block of ties, and each block's size and the number of ranks above it."""
    _, block, sizes = np.unique(-weights, return_inverse=True, return_counts=True)
    return block, sizes, np.cumsum(sizes) - sizes


def _precisions(u: Array, hits: Array, worth: Array) -> tuple[Array, Array]:
    """Return each hit's worth times its expected precision, and the worth that each miss takes from later hits."""
    block, sizes, above = _blocks(u)
    ranks = np.arange(1.0, len(u) + 1)
    before = np.add.reduceat(1 / ranks, above) / sizes
    beside = np.add.reduceat(1 - np.repeat(above + 1, sizes) / ranks, above) / np.maximum(1, sizes * (sizes - 1))
    found, at_stake = np.bincount(block, hits), np.bincount(block, hits * worth)
    precision = (np.cumsum(found) - found + 1) * before + (found - 1) * beside
    from_later = np.append(np.cumsum((at_stake * before)[:0:-1])[::-1], 0)
    return hits * worth * precision[block], ~hits * (from_later + at_stake * beside)[block]


def _apinc(pair: Aligned) -> Account:
    own, parts, costs = pair.u > 0, np.zeros(len(pair.u)), np.zeros(len(pair.u))
    if not own.any():
        return Account(parts, costs, 1.0)
    block, sizes, above = _blocks(pair.v)
    relevance = np.where(pair.v > 0, 1 - (above + (sizes + 1) / 2)[block] / (np.count_nonzero(pair.v) + 1), 0)[own]
    parts[own], taken = _precisions(pair.u[own], pair.v[own] > 0, relevance)
    costs[own] = 1 - relevance + taken
    return Account(parts / own.sum(), costs / own.sum())


def _sapinc(pair: Aligned) -> Account:
    own, parts, costs = pair.u > 0, np.zeros(len(pair.u)), np.zeros(len(pair.u))
    hits, width = _as_compared(pair)[2][own], max(1.0, pair.request.width)
    if own.any():
        parts[own], taken = _precisions(pair.u[own], hits, np.ones(len(hits)))
        costs[own] = ~hits * (1 + pair.tail) + taken
    if pair.request.measure._built_in_name() == "neg_sapinc_deficit":
        return Account(0.0 - costs, costs)
    return Account(parts / width, costs / width, float(1 - (len(hits) + np.count_nonzero(~hits) * pair.tail) / width))


def _divergence(pair: Aligned) -> Account:
    request, p, q = pair.request, _unit(pair.u), _unit(pair.v)
    if request.measure._built_in_name() == "neg_skew":
        q = request.alpha * q + (1 - request.alpha) * p
    elif p.any():
        p, q = ((1 - request.smoothing) * side + request.smoothing / request.width for side in (p, q))
    parts = np.where(p > 0, p * (np.log(q) - np.log(p)), 0)
    return Account(parts, np.maximum(0.0 - parts, 0))


def _slqs(pair: Aligned) -> Account:
    """Score each of u's top contexts as if its entropy were G(u). The score is their median, not their sum."""
    assert pair.entropy is not None
    top = pair.request.top
    in_u, in_v = ((side > 0) & (side >= np.sort(side)[-top:][:1]) for side in (pair.u, pair.v))
    generality = np.median(pair.entropy[in_v]) if in_v.any() else 0.0
    parts = np.where(in_u & (pair.entropy != generality), 1 - pair.entropy / generality, 0)
    return Account(parts, np.maximum(0.0 - parts, 0), adds_up=False)


def _by_counts(pair: Aligned) -> Account:
    """Share the score evenly among the shared features, and its lack among the others that can lower it."""
    measure, shared = pair.request.measure, (pair.u > 0) & (pair.v > 0)
    score = measure(pair.u, pair.v)
    counted = ~shared & ((pair.u > 0) | (measure([1, 0], [1, 1]) < measure([1, 0], [1, 0])))
    costs = counted * (measure.range[1] - score) / max(1, counted.sum())
    return Account(shared * score / max(1, shared.sum()), costs, 0.0 if shared.any() else score)


def _by_leaving_out(pair: Aligned) -> Account:
    """Rescore without each feature in turn. A shared one leaves the hypothesis, and any other the side that has it."""

    def scores(left_out: Array) -> Array:
        sides = []
        for weights, loses in ((pair.u, pair.v == 0), (pair.v, pair.v > 0)):
            kept = (weights > 0) & ~(loses & (np.arange(len(weights)) == left_out[:, None]))
            at, indptr = kept.nonzero()[1], np.append(0, np.cumsum(kept.sum(1)))
            sides.append(RowCache(assemble(weights[at], pair.columns[at], indptr, len(pair.request.features))))
        rows = np.arange(len(left_out))
        return score_rows(sides[0], rows, sides[1], rows, pair.request, 1)

    features = np.arange(-1, len(pair.u))  # -1 leaves nothing out.
    found = np.concatenate([scores(features[block]) for block in slices(len(features), 1 + 2**21 // len(features))])
    effects = np.where(found[1:] == found[0], 0, found[0] - found[1:])
    return Account(effects, np.maximum(0.0 - effects, 0), adds_up=False)


_BASES = {
    "inclusion": "weeds_prec",
    "cos_weeds": "weeds_prec",
    "bal_prec": "weeds_prec",
    "dominance": "clarke_de",
    "inv_cl": "clarke_de",
    "bal_apinc": "apinc",
    "representativeness": "neg_kl",
    "sbal_apinc": "sapinc",
}
#: Any other measure is explained by leaving features out.
_ACCOUNTS: dict[str, Callable[[Aligned], Account]] = {
    "weeds_prec": lambda pair: _split(_unit(pair.u), pair.v > 0),
    "weeds_rec": lambda pair: _split(_unit(pair.v), pair.u > 0),
    "clarke_de": _clarke,
    "lin": _lin,
    "cosine": _cosine,
    "apinc": _apinc,
    "sapinc": _sapinc,
    "neg_sapinc_deficit": _sapinc,
    "neg_kl": _divergence,
    "neg_skew": _divergence,
    "slqs": _slqs,
    "containment": _by_counts,
    "jaccard": _by_counts,
}
