"""What a hypernym ranker returns."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from featurealg.entailer.evidence import Evidence
from featurealg.runtime.blocks import Array
from featurealg.search.hits import Hits


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class HypernymHits(Hits):
    """`Hits` whose scores are probabilities.

    Attributes
    ----------
    guesses : array of bool, of shape (n, k)
        Whether a hit is only inferred from other words: no pattern states it, and `fit` was not given it.
    """

    guesses: Array

    def to_frame(self) -> Any:
        """Return the frame of `Hits`, with a column `guess`."""
        return super().to_frame().assign(guess=self.guesses[np.arange(self.rows.shape[1]) < self.counts[:, None]])

    def __repr__(self) -> str:
        lines = [
            "  " + ", ".join(f"{word!r}{'?' * guess} {score:.2f}" for word, score, guess in zip(*hits, strict=False))
            for hits in zip((w[:10] for w in self.words[:10]), self.scores, self.guesses[:10].tolist(), strict=False)
        ]
        return "\n".join(
            [f"Hits, up to {self.rows.shape[1]} for each of {len(self):,} queries (? is a guess):", *lines]
        )


class Grounds(NamedTuple):
    """Why one word may be a kind of another.

    Attributes
    ----------
    probability : float
    stated : float
        How often a pattern says so.
    taught : bool
        Whether `fit` was given the pair.
    like_words : list of str
        The words most like the narrower one that are stated or taught to be of this kind.
    evidence : list of Evidence
        Each kind of clue, the largest effect first. An effect is the log-odds, less what they would be without it.
    """

    probability: float
    stated: float
    taught: bool
    like_words: list[str]
    evidence: list[Evidence]

    @property
    def guess(self) -> bool:
        """Whether the pair is only inferred from other words."""
        return not (self.stated or self.taught)
