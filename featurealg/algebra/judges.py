"""The one protocol of whatever judges pairs: an entailer, a hypernym ranker, the reasoner, or a user's estimator."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError


@runtime_checkable
class Judge(Protocol):
    """Judges pairs of (premise, hypothesis). A doubt is never an answer: it is NaN, an error, or "neutral".

    A judge that learns also has `fit(pairs, y)`, and keeps what it learned from in `training_pairs`, a `PairTable`.
    That is None if it has learned from none, or was saved before models remembered them.

    A judge of sentences also has `judge_all(pairs)`, which yields each pair's `label`, `score` and `basis` in one pass.
    """

    def decision_function(self, pairs: Any) -> Array:
        """Return a score for each pair, higher if it entails, and NaN where the judge abstains."""

    def predict(self, pairs: Any) -> Array:
        """Return an answer for each pair: whether it entails or, for sentences, its label."""

    def explain(self, premise: Any, hypothesis: Any) -> Any:
        """Return what the answer for one pair rests on."""


def passing_over_unknown(method: Callable[..., Any], *arguments: Any) -> Any:
    """Call a judge's method, and ask it not to stop at an unknown word if it can be asked that."""
    can_be_asked = inspect.ismethod(method) and "unknown" in inspect.signature(method).parameters
    return method(*arguments, unknown="nan") if can_be_asked else method(*arguments)


def scoring_call(name: str, judge: Any) -> Callable[[Any], Any]:
    """Return a judge's `decision_function`. A plain function of a list of pairs stands for its own."""
    call: Callable[[Any], Any] = getattr(judge, "decision_function", judge)
    if not callable(call) or isinstance(judge, type):
        raise InputError(
            f"the scorer {name!r} must be a function of a list of pairs, or an estimator with decision_function; "
            f"got {judge!r:.60}."
        )
    return call


def decisions(name: str, judge: Any, pairs: Sequence[Any]) -> Array:
    """Return a judge's one value for each pair. An unknown word gives NaN, and does not stop the rest."""
    given = passing_over_unknown(scoring_call(name, judge), pairs)
    if not hasattr(given, "__array__"):  # As objects, so that numbers among text are not made text.
        given = np.array(list(given) if isinstance(given, Iterator) else given, object)
    values = np.asarray(given)
    if values.shape != (len(pairs),):
        got = f"shape {values.shape}" if values.ndim else f"{values.item()!r:.60}"
        raise InputError(f"{name} must return one score for each of {len(pairs):,} pairs; got {got}.")
    return values
