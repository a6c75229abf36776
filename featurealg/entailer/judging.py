"""What the judges of words share: answers that keep a doubt apart, and the memory of what they were fitted on."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from featurealg.formats.pairs import PairTable
from featurealg.learning.models import check_shapes
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError


def answers(scores: Array, abstain: Any, why: Callable[[int], str]) -> Array:
    """Return whether each score is above 0, and `abstain` where it is NaN. `why` says why a pair has none."""
    doubtful = np.flatnonzero(np.isnan(scores))
    if isinstance(abstain, str) and abstain == "raise":
        if len(doubtful):
            raise InputError(
                f"there is no answer for {len(doubtful):,} of {len(scores):,} pairs. For the one at position "
                f"{doubtful[0]}, {why(int(doubtful[0]))}. Choose a value for such pairs with abstain=, as in "
                "abstain=None."
            )
        return scores > 0
    # The type does not depend on whether any pair is in doubt.
    said: Array = (scores > 0).astype(bool if isinstance(abstain, bool | np.bool_) else object)
    said[doubtful] = abstain
    return said


def pack_pairs(table: PairTable | None) -> tuple[dict[str, Any], dict[str, Array]]:
    """Return the entries of a model's header, and the arrays, that hold its training pairs."""
    if table is None:
        return {}, {}
    labels = {"training.labels": np.asarray(table.labels, bool)}
    if isinstance(table.pairs, np.ndarray):
        return {}, {"training.pairs": table.pairs, **labels}
    numbers: dict[str | int, int] = {}
    sides = (str(side) if isinstance(side, str) else int(side) for pair in table.pairs for side in pair)
    places = np.array([numbers.setdefault(side, len(numbers)) for side in sides], np.int32)
    return {"training_texts": list(numbers)}, {"training.pairs": places.reshape(-1, 2), **labels}


def unpack_pairs(header: Mapping[str, Any], arrays: Mapping[str, Array]) -> PairTable | None:
    """Return what `pack_pairs` stored, or None for a model from before they were stored."""
    if "training.pairs" not in arrays:
        return None
    pairs, labels, texts = arrays["training.pairs"], arrays["training.labels"], header.get("training_texts")
    check_shapes((pairs, (len(labels), 2)))
    return PairTable(pairs if texts is None else [(texts[u], texts[v]) for u, v in pairs.tolist()], labels)
