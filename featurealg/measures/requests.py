"""A measure with its options checked, for vectors of one width."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from featurealg.algebra.canonical import as_numeric, frozen
from featurealg.algebra.labels import Labels
from featurealg.algebra.weighting import NORMS
from featurealg.measures import factors as f
from featurealg.measures.bounds import Bound
from featurealg.measures.calling import RANKS, Formula, Row
from featurealg.measures.record import Measure
from featurealg.measures.table import MeasureLike, as_measure
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError
from featurealg.runtime.lazy import lazy


@dataclass(frozen=True)
class Request:
    """A measure with its options checked, for vectors of one width. Only `plan` compiles a built-in one."""

    measure: Measure
    formula: Formula | None
    options: Mapping[str, Any]
    features: Labels
    normalize: str | None
    top: int = 0
    context_entropy: Array | None = None

    @property
    def in_kernel(self) -> bool:
        """Whether kernels can score it. A plain function is scored only by `score_rows`."""
        return self.formula is not None

    @property
    def bounds(self) -> tuple[Bound, ...]:
        """The bounds on each factor of the measure. A user's own has none."""
        return self.measure._bounds

    @property
    def reads(self) -> int:
        """What it needs of the shared features. See `calling.WEIGHTS`."""
        return self.formula.reads if self.formula else 0

    @property
    def ranked(self) -> bool:
        """Whether it needs the ranks of the weights."""
        return bool(self.reads & RANKS)

    @property
    def matched(self) -> bool:
        """Whether it matters which features are shared. SLQS looks at each row alone."""
        return self.context_entropy is None

    @property
    def norm(self) -> int:
        """The figure of a row's summary that its weights are divided by, or RAW."""
        return {"l1": f.L1, "l2": f.L2}[self.normalize] if self.normalize and self.measure.depends_on_scale else f.RAW

    @property
    def smoothing(self) -> float:
        return self._built_in_option("smoothing", 0)

    @property
    def alpha(self) -> float:
        return self._built_in_option("alpha", 1)

    @property
    def width(self) -> float:
        return float(len(self.features))

    @property
    def arguments(self) -> tuple[float, ...]:
        """What the formula takes after the two rows."""
        return (float(self.options[self.formula.option]),) if self.formula and self.formula.option else ()

    @lazy
    def plan(self) -> f.Plan:
        """The request as kernels take it. Reading this compiles the measure."""
        address, option = self.formula.address if self.formula else 0, (*self.arguments, 0.0)[0]
        return f.Plan(self.norm, self.smoothing, self.alpha, self.width, address, self.reads, self.matched, option)

    def of_counts(self, shared: Array, premise_lengths: Array, hypothesis_lengths: Array) -> Array:
        """Return the scores of a measure that reads only these three numbers, working out each combination once."""
        assert self.formula is not None
        counts = np.broadcast_arrays(shared, premise_lengths, hypothesis_lengths)
        flat = np.array([each.ravel() for each in counts], np.int64)
        order = np.lexsort(flat)
        flat = flat[:, order]
        starts = np.flatnonzero(np.append(True, np.diff(flat).any(axis=0))[: len(order)])
        blank, function = Row._make([None] * len(Row._fields)), self.formula.function

        def row(n: int, length: int) -> Row:
            return blank._replace(positions=range(n), weights=range(length))  # type: ignore[arg-type]

        scores = np.empty(len(order))
        found = [function(row(n, k), row(n, length)) for n, k, length in flat[:, starts].T.tolist()]
        scores[order] = np.repeat(found, np.diff(starts, append=len(order)))
        return scores.reshape(counts[0].shape)

    def _built_in_option(self, name: str, default: float) -> float:
        return float(self.options.get(name, default) if self.measure._built_in else default)

    def __reduce__(self) -> tuple[Any, ...]:
        # The plan holds an address in this process. Only a plain function sees the labels.
        features = Labels(len(self.features)) if self.in_kernel else self.features
        return make_request, (self.measure, self.normalize, self.options, features, self.context_entropy)


def check_options(given: MeasureLike, normalize: str | None, options: Mapping[str, Any]) -> dict[str, Any]:
    """Check what can be checked without the vectors, and return the options with their defaults filled in."""
    measure = as_measure(given)
    if normalize is not None:
        check_choice("value of normalize", normalize, NORMS)
    return measure._checked(options)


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
    formula = measure._formula(chosen)
    if not (measure._built_in and "context_entropy" in chosen):
        return Request(measure, formula, chosen, features, normalize)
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
    return Request(measure, formula, chosen, features, normalize, int(chosen["top"]), entropy)
