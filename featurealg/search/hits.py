"""What a search returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from featurealg.algebra.labels import Labels
from featurealg.runtime.blocks import Array
from featurealg.runtime.lazy import lazy


@dataclass(frozen=True, eq=False, repr=False)
class Hits:
    """The best rows for each of n queries, best first, with ties broken by row.

    Attributes
    ----------
    rows, scores : array of shape (n, k)
        Past a query's count they hold `len(space)` and NaN.
    counts : array of shape (n,)
        How many hits each query has.
    skipped : tuple of str
        The words that `broader` left out by default, the most frequent first.
    """

    rows: Array
    scores: Array
    counts: Array
    _labels: Labels
    _queries: Sequence[str] | None = None
    skipped: tuple[str, ...] = ()

    @lazy
    def words(self) -> list[list[str]]:
        """Each query's hits by label, without padding."""
        return [
            [self._labels[row] for row in rows[:n].tolist()] for rows, n in zip(self.rows, self.counts, strict=True)
        ]

    def to_frame(self) -> Any:
        """Return a pandas frame with a line for each hit: its `query`, `rank` from 1, `word`, `row` and `score`.

        A query is given by its word, phrase or label, or by its position if it has none.
        """
        import pandas as pd

        asked, ranks = np.nonzero(np.arange(self.counts.max(initial=0)) < self.counts[:, None])
        queries = asked if self._queries is None else np.array(list(self._queries), object)[asked]
        words = np.array([word for words in self.words for word in words], object)
        columns = {"query": queries, "rank": ranks + 1, "word": words}
        return pd.DataFrame(columns | {"row": self.rows[asked, ranks], "score": self.scores[asked, ranks]})

    def __len__(self) -> int:
        return len(self.counts)

    def __repr__(self) -> str:
        lines = [
            "  "
            + ", ".join(f"{self._labels[row]!r} {score:.3g}" for row, score in zip(rows[:n][:10], scores, strict=False))
            for rows, scores, n in zip(self.rows[:10], self.scores, self.counts, strict=False)
        ]
        if self.skipped:
            lines.append(f"{skipped_note(self.skipped)} skip_frequent=0 keeps them.")
        return "\n".join([f"Hits, up to {self.rows.shape[1]} for each of {len(self):,} queries:", *lines])


def skipped_note(skipped: Sequence[str]) -> str:
    """Return a sentence on the frequent words that a search left out."""
    some = ", ".join(map(repr, skipped[:5]))
    return f"Left out {len(skipped):,} frequent words that contain nearly everything, such as {some}."
