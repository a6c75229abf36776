"""A measure with its options checked, as the kernels take it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from featurealg.algebra.canonical import as_numeric, frozen
from featurealg.algebra.labels import Labels
from featurealg.algebra.weighting import NORMS
from featurealg.measures import factors as f
from featurealg.measures.record import Measure
from featurealg.measures.table import MeasureLike, as_measure, factors_of, is_built_in
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice, check_integer, check_number, did_you_mean
from featurealg.runtime.errors import InputError


@dataclass(frozen=True)
class Request:
    """A measure with its options checked, for vectors of one width."""

    measure: Measure
    plan: f.Plan
    options: Mapping[str, Any]
    features: Labels
    normalize: str | None
    top: int = 0
    context_entropy: Array | None = None

    @property
    def in_kernel(self) -> bool:
        """Whether kernels can score it. A plain function is scored only by `score_rows`."""
        return self.plan.first != f.NONE

    @property
    def ranked(self) -> bool:
        """Whether it needs the ranks of the weights."""
        return self.plan.ranked or self.uses(f.APINC, f.SAPINC, f.NEG_DEFICIT)

    def __reduce__(self) -> tuple[Any, ...]:
        # The plan holds an address in this process. Only a plain function sees the labels.
        features = Labels(len(self.features)) if self.in_kernel else self.features
        return make_request, (self.measure, self.normalize, self.options, features, self.context_entropy)

    def uses(self, *codes: int) -> bool:
        return self.plan.first in codes or self.plan.second in codes


def check_options(given: MeasureLike, normalize: str | None, options: Mapping[str, Any]) -> dict[str, Any]:
    """Check what can be checked without the vectors, and return the options with their defaults filled in."""
    measure = as_measure(given)
    if normalize is not None:
        check_choice("value of normalize", normalize, NORMS)
    known = measure.options
    for option in options.keys() - known.keys():
        takes = f"It takes: {', '.join(known)}." if known else "It takes none; leave the option out."
        raise InputError(f"the measure {measure.name} has no option {option!r}.{did_you_mean(option, known)} {takes}")
    chosen = {**known, **options}
    if not is_built_in(measure):
        return chosen
    if chosen.get("smoothing", 0) != 0:
        check_number("smoothing, unless it is 0,", chosen["smoothing"], 1e-100, 1)
    if "alpha" in chosen:
        check_number("alpha", chosen["alpha"], 1e-100, 1)
    if "top" in chosen:
        check_integer("top", chosen["top"])
    return chosen


def make_request(
    given: MeasureLike,
    normalize: str | None,
    options: Mapping[str, Any],
    features: Labels | int,
    context_entropy: Array | None,
) -> Request:
    """Return what the kernels need to score vectors with these columns, whose space may know their entropies."""
    measure, features = as_measure(given), Labels(features) if isinstance(features, int) else features
    chosen, width = check_options(measure, normalize, options), len(features)
    first, second = (*factors_of(measure), f.NONE, f.NONE)[:2]
    norm = {"l1": f.L1, "l2": f.L2}[normalize] if normalize and measure.depends_on_scale else f.RAW
    known = chosen if is_built_in(measure) else {}
    plan = f.Plan(first, second, norm, float(known.get("smoothing", 0)), float(known.get("alpha", 1)), float(width))
    if first in (f.FUNCTION, f.COUNTS):
        code = measure._machine_code(chosen)
        plan = plan._replace(function=code.address, ranked=code.ranked)
    if "context_entropy" not in known:
        return Request(measure, plan, chosen, features, normalize)
    passed = chosen["context_entropy"]
    if passed is None and context_entropy is None:
        raise InputError(
            "slqs needs each context's entropy, which only a counted space knows. "
            "Pass context_entropy=, with one value for each column."
        )
    entropy = context_entropy if passed is None else frozen(np.array(as_numeric(passed), np.float64))
    assert entropy is not None
    if entropy.shape != (width,) or not np.all((entropy >= 0) & (entropy < np.inf)):
        raise InputError(
            f"context_entropy needs a finite, non-negative value for each of {width:,} columns; "
            f"got shape {entropy.shape} with least value {entropy.min(initial=np.inf):g}."
        )
    return Request(measure, plan, chosen, features, normalize, int(chosen["top"]), entropy)
