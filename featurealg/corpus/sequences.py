"""Finding given sequences of numbers in a stream."""

from collections.abc import Iterator, Sequence

import numpy as np

from featurealg.runtime.blocks import Array


class SequenceFinder:
    """A trie of distinct sequences, kept as a sorted array for each depth so that a whole batch steps through it."""

    def __init__(self, sequences: Sequence[Sequence[int]], vocabulary: int) -> None:
        self._base = vocabulary + 1  # Room for -1, the sentence end.
        self._levels: list[tuple[Array, Array]] = []
        nodes = np.zeros(len(sequences), np.int64)
        for depth in range(max(map(len, sequences))):
            live = np.array([row for row, words in enumerate(sequences) if len(words) > depth])
            steps = nodes[live] * self._base + [sequences[row][depth] + 1 for row in live]
            keys, nodes[live] = np.unique(steps, return_inverse=True)
            ending = live[[len(sequences[row]) == depth + 1 for row in live]]
            sequence_at = np.full(len(keys), -1, np.int32)
            sequence_at[nodes[ending]] = ending
            self._levels.append((keys, sequence_at))
        self._opens = np.zeros(self._base, bool)
        self._opens[self._levels[0][0] - 1] = True

    def occurrences(self, tokens: Array) -> Iterator[tuple[Array, Array]]:
        """Yield, for each length, where sequences of that length start and which they are. The tokens end in -1."""
        places = np.flatnonzero(self._opens[tokens])
        nodes = np.zeros(len(places), np.int64)
        for depth, (keys, sequence_at) in enumerate(self._levels):
            steps = nodes * self._base + tokens[places + depth] + 1
            nodes = np.minimum(np.searchsorted(keys, steps), len(keys) - 1)
            found = keys[nodes] == steps
            places, nodes = places[found], nodes[found]
            whole = sequence_at[nodes] >= 0
            if whole.any():
                yield places[whole], sequence_at[nodes[whole]]
