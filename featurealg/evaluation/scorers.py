"""Users' own systems: functions from a list of pairs to scores, and estimators with `decision_function`."""

from typing import Any

import numpy as np

from featurealg.algebra.judges import decisions
from featurealg.evaluation.systems import System
from featurealg.evaluation.trial import Trial
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError


def as_scores(trial: Trial, name: str, values: Array, pairs: list[Any]) -> Array:
    """Return what a scorer gave as floats, with NaN for None."""
    if values.dtype.kind not in "biuf":
        for pair, value in zip(pairs, values.tolist(), strict=True):
            is_number = hasattr(value, "__float__") and not isinstance(value, str | np.complexfloating)
            if not (is_number or value is None):
                raise InputError(
                    f"{trial.table.source}: {name!r} returned {value!r:.60} for {pair!r}, which is not a number. "
                    "Return a score for each pair, higher if it entails."
                )
    scores = values.astype(np.float64)
    if len(scores) and np.isnan(scores).all():
        raise InputError(
            f"{trial.table.source}: {name!r} returned only NaN, so there is nothing to judge. "
            "Return a number for each pair, higher if it entails, and NaN only for a pair that is unknown."
        )
    return scores


def scorer_system(trial: Trial, name: str, scorer: Any) -> System:
    """Score the pairs whose words the trial's space has."""
    _, left, right = trial.needed
    known = np.flatnonzero((trial.phrases.lengths[left] > 0) & (trial.phrases.lengths[right] > 0))
    pairs, scores = trial.texts_of(left[known], right[known]), np.full(len(left), np.nan)
    scores[known] = as_scores(trial, name, decisions(name, scorer, pairs), pairs)
    return System.of(trial, name, scores)
