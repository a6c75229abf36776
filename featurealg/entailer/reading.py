"""Users' pairs and labels, as the learned models of this package take them."""

from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from featurealg.algebra.space import Space
from featurealg.entailer.blind_spots import blind_spots
from featurealg.entailer.matches import Sides
from featurealg.phrases.lookup import Phrases, find_phrases
from featurealg.phrases.numbering import Pairs, number_pairs
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError, UnknownWordError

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

    def words(self) -> tuple[Array, Array]:
        """Return the rows of the known pairs, if each side is one word."""
        (rows, starts), left, right = self.sides
        return rows[starts[left]], rows[starts[right]]

    def blind_spots(self, space: Space) -> Array:
        """Return for each given pair why a bag of words cannot judge it, or None."""
        reasons = np.full(len(self.known), None, object)
        reasons[self.known] = blind_spots(space, self.given.texts, self.sides)
        return reasons


def look_up(space: Space, pairs: Any, unknown: str = "raise", *, phrases: bool = True) -> Found:
    """Find the words of pairs. Without `phrases`, a side of several words is unknown."""
    check_choice("value of unknown", unknown, ("raise", "nan"))
    texts, left, right = given = number_pairs(space, pairs)
    if texts is None:
        found = Phrases(np.arange(len(space)), np.arange(len(space) + 1))
    else:
        found = find_phrases(space, texts, "add", skip_unknown=unknown == "nan")
    usable = found.lengths > 0 if phrases else found.lengths == 1
    if texts and unknown == "raise" and not usable.all():
        raise UnknownWordError(f"{texts[usable.argmin()]!r} is not one word of the space. Ask about its main noun.")
    known = usable[left] & usable[right]
    return Found(Sides(found, left[known], right[known]), known, given)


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
