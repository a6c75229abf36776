"""Users' own systems: functions from a list of pairs to scores, and estimators with `decision_function`."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from featurealg.evaluation.systems import System
from featurealg.evaluation.trial import Trial
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError


def scoring_call(name: str, scorer: Any) -> Callable[[list[Any]], Any]:
    """Return what gives a scorer's scores."""
    call: Callable[[list[Any]], Any] = getattr(scorer, "decision_function", scorer)
    if not callable(call) or isinstance(scorer, type):
        raise InputError(
            f"the scorer {name!r} must be a function of a list of pairs, or an estimator with decision_function; "
            f"got {scorer!r:.60}."
        )
    return call


def passing_over_unknown(call: Callable[..., Any], *arguments: Any) -> Any:
    """Call an estimator's method, and ask it not to stop at an unknown word if it can be asked that."""
    can_be_asked = inspect.ismethod(call) and "unknown" in inspect.signature(call).parameters
    return call(*arguments, unknown="nan") if can_be_asked else call(*arguments)


def returned_by(name: str, scorer: Any, pairs: list[Any]) -> Array:
    """Return a scorer's one value for each pair."""
    given = passing_over_unknown(scoring_call(name, scorer), pairs)
    if not hasattr(given, "__array__"):  # As objects, so that numbers among text are not made text.
        given = np.array(list(given) if isinstance(given, Iterator) else given, object)
    values = np.asarray(given)
    if values.shape != (len(pairs),):
        got = f"shape {values.shape}" if values.ndim else f"{values.item()!r:.60}"
        raise InputError(f"{name} must return one score for each of {len(pairs):,} pairs; got {got}.")
    return values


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
    scores[known] = as_scores(trial, name, returned_by(name, scorer, pairs), pairs)
    return System.of(trial, name, scores)
