"""What a space remembers of the corpus that it was counted from."""

from dataclasses import dataclass, fields

import numpy as np

from featurealg.algebra.canonical import frozen
from featurealg.runtime.blocks import Array


@dataclass(frozen=True)
class Recipe:
    """How a space was made, so that a typed phrase can be read as its corpus was.

    Attributes
    ----------
    tokenizer : str or None
        "words" for a counted space. None means that phrases are only split at spaces.
    lemmatize : str or None
        The language of the lemmas.
    window : int or None
        Words on each side that were counted as context; None for the whole sentence.
    min_count : int or None
    steps : tuple of str
        What has been done since counting, such as `("ppmi",)`.
    """

    tokenizer: str | None = None
    lemmatize: str | None = None
    window: int | None = None
    min_count: int | None = None
    steps: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class CorpusStatistics:
    """Figures from the raw counts, which weighting and pruning leave as they are.

    Attributes
    ----------
    frequency : array of shape (words,)
        How often each word occurs.
    entropy : array of shape (words,)
        The entropy of each word's contexts, in nats.
    generality : array of shape (words,)
        SLQS generality: the median entropy of the word's top 50 contexts by LMI.
    context_entropy : array of shape (features,)
        The entropy of the words around each context.
    context_total : array of shape (features,)
        Each context's sum over the raw counts.
    """

    frequency: Array
    entropy: Array
    generality: Array
    context_entropy: Array
    context_total: Array

    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(self, field.name, frozen(np.asarray(getattr(self, field.name), np.float64)))

    def _take(self, rows: Array | slice, columns: Array | slice) -> "CorpusStatistics":
        per_word = (self.frequency[rows], self.entropy[rows], self.generality[rows])
        return CorpusStatistics(*per_word, self.context_entropy[columns], self.context_total[columns])
