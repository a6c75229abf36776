"""The minimum overlap that a join's threshold implies for each probe, from the bounds of its measure."""

from typing import NamedTuple

import numpy as np

from featurealg.algebra.canonical import Matrix, frozen, per_cell
from featurealg.measures import bounds as b
from featurealg.measures.bounds_overlap import ROUNDING, of_mean
from featurealg.measures.requests import Request
from featurealg.runtime.blocks import Array
from featurealg.search.figures import settings_of
from featurealg.search.upper_bounds import TAME

#: Far more than the rounding of any sum of gains.
MARGIN = 1 - 1e-6


class Probes(NamedTuple):
    """The rows that ask. Probe i is paired with the rows that have at least `shares[i]` of its `gains`."""

    indptr: Array
    features: Array
    gains: Array  # By non-zero.
    shares: Array
    skip_own: bool
    #: What decides the score, to the last bit, against a probe whose gains are all equal. Of the rows that are alike
    #: in that, one is scored.
    decided_by: int


def probes_for(probes: Matrix, others: Matrix, request: Request, least: float, skip_own: bool) -> Probes:
    """Return what each row of `probes` asks of a row of `others`, for their pair to score `least`."""
    bounds, settings = request.bounds, settings_of(request)
    extremes = [float(extreme) for side in (probes, others) for extreme in (side.data.min(), side.data.max())]
    # Where all weights are equal, a pair's sums add the same terms whichever features are shared.
    sets = min(extremes) == max(extremes) and not settings.normalize
    decided_by = min(bounds[0].decided_by if len(bounds) == 1 else b.WEIGHTS, b.COUNT_AND_LENGTH if sets else b.WEIGHTS)
    gains, shares = probes.data, np.zeros(probes.shape[0])
    least -= ROUNDING * abs(least)
    if ruled := [bound for bound in bounds if bound.overlap]:
        rule = next((bound for bound in ruled if not bound.loose), ruled[-1]).overlap
        # Neither factor of a geometric mean passes 1, so each must reach the square.
        gains, needed = rule(probes, others, settings, least if len(bounds) == 1 else min(max(0.0, least), 2.0) ** 2)  # type: ignore[misc]
        shares += needed
    additive = [bound.additive for bound in bounds if bound.additive]
    if len(additive) == 2 and least > 0 and TAME[0] <= min(extremes) and max(extremes) <= TAME[1]:
        with np.errstate(all="ignore"):  # For empty rows, and features that the other side lacks.
            first, second = (most(probes, others, settings) for most in additive)
            joint = of_mean(probes, first, second, least)
        tighter = np.isfinite(joint.shares) & (joint.shares > shares)
        gains, shares = np.where(per_cell(probes, tighter), joint.gains, gains), np.where(tighter, joint.shares, shares)
    return Probes(probes.indptr, probes.indices.view(np.uint32), frozen(gains), frozen(shares), skip_own, decided_by)
