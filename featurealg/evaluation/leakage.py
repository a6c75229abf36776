"""What a fitted system has seen of the pairs that judge it, and how to fit it without them."""

import copy
import warnings
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeAlias

import numpy as np

from featurealg.algebra.judges import passing_over_unknown
from featurealg.algebra.space import Space
from featurealg.evaluation.trial import Trial
from featurealg.formats.pairs import PairTable
from featurealg.phrases.lookup import read_phrase
from featurealg.phrases.patterns import count_seen, fitted_without, is_fitted_on_phrases, space_of
from featurealg.phrases.scoring import number_pairs
from featurealg.runtime.errors import FeatureAlgWarning, InputError

Phrase: TypeAlias = tuple[str, ...]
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


class Leakage:
    """Keeps one gold set's judged pairs out of fitted systems if asked to, and says what is left in."""

    def __init__(self, leave_out: str | None) -> None:
        self.leave_out, self.notes = leave_out, list[str]()

    def composition(self, trial: Trial, name: str, model: Any) -> Any:
        """Return the composition to judge."""
        if not is_fitted_on_phrases(model):
            return model
        phrases = {side for pair in _words(space_of(model), trial.judged_pairs()) for side in pair}
        if self.leave_out == "words":
            self.notes.append(f"{name} is fitted without the arguments that are judged words.")
            return fitted_without(model, words={word for phrase in phrases for word in phrase})
        if self.leave_out:
            self.notes.append(f"{name} is fitted without the judged phrases.")
            return fitted_without(model, phrases)
        if seen := count_seen(model, phrases):
            self._warn(trial, f"{name} was fitted on {seen:,} of the {len(phrases):,} judged phrases", "phrases")
        return model

    def scorer(self, space: Space, trial: Trial, name: str, scorer: Any) -> Any:
        """Return the scorer to judge."""
        estimator = estimator_of(scorer)
        training = getattr(estimator, "training_pairs", None)
        if estimator is None or (training is None and not self.leave_out):
            return scorer
        judged, origin = _words(space, trial.judged_pairs()), "its"
        if training is None:
            fold, training = _training_fold(trial, name)
            trained, origin = _words(space, training.pairs), f"the {fold} fold's"
        else:
            trained = _words(getattr(estimator, "space", space), training.pairs)
        if self.leave_out:
            kept = ~_sharing(trained, judged, self.leave_out)
            share = f"{kept.sum():,} of {origin} {len(kept):,} pairs"
            try:
                scorer = _refitted(estimator, training.take(kept))
            except ValueError as error:
                raise InputError(
                    f"{trial.table.source}: leaving out the judged {self.leave_out} leaves {name} {share}: {error}"
                ) from error
            self.notes.append(f"{name} is fitted on {share}, without the judged {self.leave_out}.")
            trained = [pair for pair, keep in zip(trained, kept, strict=True) if keep]
        pairs, words = (_sharing(judged, trained, unit).sum() for unit in ("pairs", "words"))
        overlap = f"{name} was fitted on {pairs:,} of the {len(judged):,} judged pairs, and on a word of {words:,}"
        if words and self.leave_out:
            self.notes.append(f"{overlap}.")
        elif words:
            self._warn(trial, overlap, "words")
        return scorer

    def _warn(self, trial: Trial, overlap: str, unit: str) -> None:
        advice = f"which can inflate its figures. Leave them out with --leave-out {unit} (leave_out={unit!r})."
        self.notes.append(f"Warning: {overlap}, {advice}")
        warnings.warn(f"{trial.table.source}: {overlap}, {advice}", FeatureAlgWarning, stacklevel=5)


def _words(space: Space, pairs: Any) -> list[tuple[Phrase, Phrase]]:
    """Return pairs as the space reads them, so that "Dogs" in one list meets "dog" in another."""
    texts, left, right = number_pairs(space, pairs)
    used = np.union1d(left, right).tolist()
    phrases = {at: tuple(read_phrase(space, at if texts is None else texts[at])) for at in used}
    return [(phrases[u], phrases[v]) for u, v in zip(left.tolist(), right.tolist(), strict=True)]


def _sharing(pairs: list[tuple[Phrase, Phrase]], others: list[tuple[Phrase, Phrase]], unit: str) -> Any:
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


def _refitted(estimator: Any, training: PairTable) -> Any:
    """Fit a copy. Spaces cannot change and may be large, so the copy shares them."""
    spaces = {id(part): part for part in getattr(estimator, "__dict__", {}).values() if isinstance(part, Space)}
    fresh = copy.deepcopy(estimator, spaces)
    passing_over_unknown(fresh.fit, training.pairs, training.labels)
    return fresh
