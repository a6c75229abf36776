"""Inclusion measures between the many short phrases of a question and its candidates, in a few batches."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from featurealg.algebra.labels import Labels
from featurealg.algebra.operators import OPERATORS
from featurealg.algebra.space import Space, as_space, wrap_space
from featurealg.algebra.vector import Vector
from featurealg.algebra.weighting import prune
from featurealg.phrases.lookup import Phrases
from featurealg.phrases.scoring import Scoring, score_and_size
from featurealg.qa.lexicon import Term
from featurealg.runtime.blocks import Array

#: Each word keeps its heaviest features, so that a frequent word does not include everything.
TOP_FEATURES = 200


class WordVectors:
    """The pruned vectors of the words met so far."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._vectors: dict[int, Vector] = {}

    def of(self, rows: list[int]) -> Space:
        new = [row for row in rows if row not in self._vectors]
        if new:
            pruned = prune(self._space.select(np.array(new)), top=TOP_FEATURES)
            self._vectors.update((row, pruned[at]) for at, row in enumerate(new))
        return as_space([self._vectors[row] for row in rows])


class PhraseTable:
    """Phrases, each the sum of its known words, to be scored against one another."""

    def __init__(self, vectors: WordVectors, phrases: Iterable[Iterable[Term]]) -> None:
        self._numbers = {key: at for at, key in enumerate(sorted(set(map(_key, phrases)) - {()}))}
        rows, positions = np.unique(np.fromiter(itertools.chain(*self._numbers), np.int64), return_inverse=True)
        if self._numbers:
            words = vectors.of(rows.tolist())
            sums = Phrases(positions, np.cumsum([0, *map(len, self._numbers)])).composed(words, OPERATORS["add"])
            self._space = wrap_space(sums, Labels(len(self._numbers)), words.features)

    def numbers(self, phrases: Iterable[Iterable[Term]]) -> Array:
        """Return the number of each phrase, or -1 if it has no known word."""
        return np.array([self._numbers.get(_key(phrase), -1) for phrase in phrases], np.int64)

    def scores(self, premises: Array, hypotheses: Array, measure: str) -> Array:
        """Score numbered phrases, which are broadcast. A phrase without features gives no evidence, and scores 0."""
        premises, hypotheses = np.broadcast_arrays(premises, hypotheses)
        known, scores = (premises >= 0) & (hypotheses >= 0), np.zeros(premises.shape)
        if known.any():
            pairs = np.column_stack([premises[known], hypotheses[known]])
            scored = score_and_size(self._space, pairs, Scoring(measure), threads=1)
            scores[known] = np.where(scored.premise_sizes > 0, scored.scores, 0)
        return scores

    def best(self, groups: Sequence[Sequence[Iterable[Term]]], hypotheses: Array, measure: str) -> Array:
        """Return, for each group of premises and each numbered hypothesis, the best score within the group."""
        premises, places = np.unique(self.numbers(itertools.chain(*groups)), return_inverse=True)
        scores = self.scores(premises[:, None], hypotheses, measure)[places]
        parts = np.split(scores, np.cumsum([len(group) for group in groups])[:-1])
        return np.array([part.max(axis=0, initial=0) for part in parts])


def _key(phrase: Iterable[Term]) -> tuple[int, ...]:
    return tuple(sorted({term.row for term in phrase if term.row is not None}))
