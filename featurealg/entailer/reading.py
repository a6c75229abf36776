"""Users' pairs and labels, as the learned models of this package take them."""

from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from featurealg.algebra.space import Space
from featurealg.entailer.blind_spots import blind_spots
from featurealg.entailer.matches import Sides
from featurealg.phrases.lookup import Compose, Phrases, find_phrases
from featurealg.phrases.scoring import Pairs, number_pairs
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError

Unknown: TypeAlias = Literal["raise", "nan"]


class Found(NamedTuple):
    """The pairs whose words are all known, which of those given they are, and all that were given."""

    sides: Sides
    known: Array
    given: Pairs

    def as_given(self) -> Any:
        """Return all the pairs, as texts or as an array of rows."""
        texts, left, right = self.given
        if texts is None:
            return np.column_stack([left, right])
        return [(texts[u], texts[v]) for u, v in zip(left.tolist(), right.tolist(), strict=True)]

    def blind_spots(self, space: Space) -> Array:
        """Return for each given pair why a bag of words cannot judge it, or None."""
        reasons = np.full(len(self.known), None, object)
        reasons[self.known] = blind_spots(space, self.given.texts, self.sides)
        return reasons


def look_up(space: Space, pairs: Any, unknown: str = "raise", compose: Compose = "add") -> Found:
    """Find the words of pairs. With `compose=None`, a phrase is an error."""
    check_choice("value of unknown", unknown, ("raise", "nan"))
    texts, left, right = given = number_pairs(space, pairs)
    if texts is None:
        phrases = Phrases(np.arange(len(space)), np.arange(len(space) + 1))
    else:
        phrases = find_phrases(space, texts, compose, skip_unknown=unknown == "nan")
    known = (phrases.lengths[left] > 0) & (phrases.lengths[right] > 0)
    return Found(Sides(phrases, left[known], right[known]), known, given)


def check_labels(y: Any, n: int) -> Array:
    """Return a user's labels for `n` pairs as booleans."""
    if y is None:
        raise InputError("there are no labels. Give y, with True or False for each pair.")
    labels = np.asarray(y if hasattr(y, "__array__") or not np.iterable(y) else list(y))
    if labels.shape != (n,):
        raise InputError(f"y needs one label for each of {n:,} pairs; got shape {labels.shape}.")
    found = set(labels.tolist())
    if not (found <= {0, 1} or found <= {-1, 1}):
        raise InputError(
            f"labels are True and False, 1 and 0, or 1 and -1; got {', '.join(sorted(map(repr, found))[:5])}. "
            "Pairs with no label (NaN) go in unlabeled."
        )
    return np.asarray(labels == 1, bool)
