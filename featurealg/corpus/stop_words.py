"""The words of a counted space that contain nearly everything, and so are broader than any noun by any measure."""

import numpy as np

from featurealg.algebra.space import Space
from featurealg.english.words import FUNCTION_WORDS
from featurealg.runtime.blocks import Array

#: A space has such words if its most frequent ones have this share of all features. Pruning takes those away.
_COVERAGE, _MOST_FREQUENT = 0.1, 5
#: Beside function words, one word in so many is left out, up to a limit. Both were chosen on corpora of two sizes.
_ONE_IN, _AT_MOST = 80, 300


def stop_words(space: Space) -> Array:
    """Mark English function words, and the words whose contexts have the highest entropy.

    Frequency would be a worse guide: it takes "city" and "music", and leaves "require" and "thus".
    """
    assert space.statistics is not None
    sizes, stopped = space.support_sizes, np.zeros(len(space), bool)
    frequent = np.argsort(-space.statistics.frequency, kind="stable")[:_MOST_FREQUENT]
    if not len(space) or np.median(sizes[frequent]) <= _COVERAGE * space.shape[1]:
        return stopped
    stopped[np.argsort(-space.statistics.entropy, kind="stable")[: min(_AT_MOST, len(space) // _ONE_IN)]] = True
    if space.recipe.lemmatize in (None, "en"):
        rows = np.array([space.row(word) for word in FUNCTION_WORDS if word in space], np.int64)
        stopped[rows[sizes[rows] > np.median(sizes)]] = True  # In another language, the same spelling is rare.
    return stopped
