"""No model is scored on what it was fitted on: those pairs are left out, or it is fitted again without them."""

import copy
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeAlias

import numpy as np

from featurealg.algebra.judges import passing_over_unknown
from featurealg.algebra.space import Space
from featurealg.evaluation.trial import Trial
from featurealg.formats.pairs import PairTable
from featurealg.phrases.lookup import read_phrase
from featurealg.phrases.numbering import number_pairs
from featurealg.phrases.patterns import count_seen, fitted_without, is_fitted_on_phrases, space_of
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError

Phrase: TypeAlias = tuple[str, ...]
Read: TypeAlias = list[tuple[Phrase, Phrase]]
#: For each value of `leave_out`, what of a pair must not also be in training.
UNITS: dict[str, Callable[[Phrase, Phrase], Iterable[Hashable]]] = {
    "pairs": lambda u, v: [frozenset((u, v))],
    "phrases": lambda u, v: (u, v),
    "words": lambda u, v: u + v,
}


def estimator_of(scorer: Any) -> Any:
    """Return a scorer that is an estimator, or the estimator whose `decision_function` it is; or None."""
    is_bound = getattr(scorer, "__name__", None) == "decision_function"
    owner = getattr(scorer, "__self__", None) if is_bound else scorer
    return owner if hasattr(owner, "fit") and hasattr(owner, "decision_function") else None


def without_judged_phrases(trial: Trial, model: Any, unit: str | None) -> tuple[Any, str]:
    """Return the composition to judge, and a note. A verb model forgets phrases exactly, so it always does."""
    if not is_fitted_on_phrases(model):
        return model, ""
    phrases = {side for pair in _words(space_of(model), trial.judged_pairs()) for side in pair}
    if unit == "words":
        words = {word for phrase in phrases for word in phrase}
        return fitted_without(model, words=words), "is fitted without the arguments that are judged words."
    seen = count_seen(model, phrases)
    note = f"had seen {seen:,} of the {len(phrases):,} judged phrases, and is fitted again without them."
    return (fitted_without(model, phrases), note) if seen else (model, "")


def seen_rows(space: Space, trial: Trial, scorer: Any) -> tuple[Array, str]:
    """Return the judged rows that a scorer was fitted on, either way round, and a note."""
    estimator, seen = estimator_of(scorer), np.zeros_like(trial.judged)
    training = getattr(estimator, "training_pairs", None)
    if training is None:
        return seen, "does not say which pairs it was fitted on, so none is left out." * (estimator is not None)
    judged, trained = _both(space, trial, estimator, getattr(training, "pairs", training))
    seen[trial.judged] = shared = _sharing(judged, trained, "pairs")
    notes = []
    if shared.any():
        notes.append(f"was fitted on {shared.sum():,} of the {len(judged):,} pairs, which no system is judged on.")
    if known := np.count_nonzero(_sharing(judged, trained, "words") & ~shared):
        notes.append(f"{'It ' * bool(notes)}has seen a word of {known:,} judged pairs; see --leave-out words.")
    return seen, " ".join(notes)


def refitted(space: Space, trial: Trial, name: str, scorer: Any, unit: str) -> tuple[Any, str]:
    """Return a copy of an estimator that is fitted without a unit of the judged pairs, and a note."""
    if (estimator := estimator_of(scorer)) is None:
        return scorer, ""
    training, origin = getattr(estimator, "training_pairs", None), "its"
    if not isinstance(training, PairTable):
        fold, training = _training_fold(trial, name)
        origin = f"the {fold} fold's"
    judged, trained = _both(space, trial, estimator, training.pairs)
    kept = training.take(~_sharing(trained, judged, unit))
    share = f"{len(kept):,} of {origin} {len(training):,} pairs"
    # Spaces cannot change and may be large, so the copy shares them.
    spaces = {id(part): part for part in getattr(estimator, "__dict__", {}).values() if isinstance(part, Space)}
    fresh = copy.deepcopy(estimator, spaces)
    try:
        passing_over_unknown(fresh.fit, kept.pairs, kept.labels)
    except ValueError as error:
        source = trial.table.source
        raise InputError(f"{source}: leaving out the judged {unit} leaves {name} {share}: {error}") from error
    return fresh, f"is fitted on {share}, without the judged {unit}."


def _both(space: Space, trial: Trial, estimator: Any, training: Any) -> tuple[Read, Read]:
    """Read the judged pairs and the training pairs alike, as the estimator does if it has a space."""
    own = estimator.space if isinstance(getattr(estimator, "space", None), Space) else space
    return _words(own if trial.is_text else space, trial.judged_pairs()), _words(own, training)


def _words(space: Space, pairs: Any) -> Read:
    """Return pairs as the space reads them, so that "Dogs" in one list meets "dog" in another."""
    texts, left, right = number_pairs(space, pairs)
    sides = {at: at if texts is None else texts[at] for at in np.union1d(left, right).tolist()}
    phrases = {at: tuple(read_phrase(space, side)) for at, side in sides.items()}
    return [(phrases[u], phrases[v]) for u, v in zip(left.tolist(), right.tolist(), strict=True)]


def _sharing(pairs: Read, others: Read, unit: str) -> Array:
    """Return whether each pair has a unit that one of the others has."""
    units = UNITS[unit]
    taken = {each for pair in others for each in units(*pair)}
    return np.array([not taken.isdisjoint(units(*pair)) for pair in pairs], bool)


def _training_fold(trial: Trial, name: str) -> tuple[str, PairTable]:
    for fold in ("train", "val"):
        rows = trial.in_fold(fold) & ~trial.judged
        if rows.any() and trial.table.labels is not None:
            rows &= trial.known
            return fold, PairTable(trial.texts_of(trial.left[rows], trial.right[rows]), trial.true[rows])
    raise InputError(
        f"{trial.table.source}: {name} does not say which pairs it was fitted on, and there is no labeled train or "
        "val fold, apart from what is judged, to fit it on. Add a fold column, or do not ask to leave anything out."
    )
