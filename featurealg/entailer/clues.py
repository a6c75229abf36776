"""The clues that one word is a kind of another, from patterns such as "fish such as salmon" and from like words.

A stored ranker's weights refer to these clues: a change to them needs a new format version.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.space import Space
from featurealg.entailer.likeness import endings, neighbor_index, unit_rows, word_frequencies
from featurealg.phrases.numbering import Pairs
from featurealg.phrases.scoring import Scoring, score_and_size
from featurealg.runtime.blocks import Array, slices
from featurealg.runtime.lazy import lazy

_NEIGHBORS = 100
#: A word's neighbors share their weight with one of this weight, which says nothing: a cosine of about a half.
_FAR = 50.0
#: A word's kinds are shared out as if it had this many more patterns, which say nothing.
_DOUBT = 3.0
#: A word's traits are compared with those of this many of the most frequent words.
_COMMON = 12_000
_PAIRS_PER_BLOCK, _FEW_WORDS = 2**11, 32


class Leads(NamedTuple):
    """For each of some words, weights on the words that it may be a kind of."""

    rows: Array
    #: These are on the words that are most like it, and not on kinds.
    neighbors: Matrix
    stated: Matrix
    of_neighbors: Matrix
    #: The best few of the last two, with a sum of 1.
    likely: Matrix
    #: The kinds of the other members of its stated kinds.
    of_sisters: Matrix
    #: The kinds of its likely kinds, and their members.
    above: Matrix
    below: Matrix
    of_endings: Matrix


class Sources:
    """A space, its words' coordinates, and how often each of its words was called a kind of each other."""

    def __init__(self, space: Space, counts: Matrix, coordinates: Array) -> None:
        self.space, self.counts, self.coordinates = space, counts, coordinates
        self.index = neighbor_index(space)
        self.points = unit_rows(coordinates.astype(np.float32))
        # A repeated pattern is often one sentence copied, so counts are damped.
        damped = counts.sqrt()
        members = shares(damped.T.tocsr(), _DOUBT)
        self.kinds, self.members = shares(damped, _DOUBT), heaviest(members, 50)
        self.main_kinds = heaviest(self.kinds, 20)
        #: The mean of each kind's members. It is short if they are few, or as unlike as those of "example".
        self.centers = np.asarray(members.astype(np.float32) @ self.points)
        self.as_kind, self.as_member = np.log1p(damped.sum(axis=0)), np.log1p(damped.sum(axis=1))
        self.labels = list(space.words)
        self.endings = endings(self.labels if space.words.named else [""] * len(space))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.space, self.counts, self.coordinates)

    @lazy
    def traits(self) -> dict[str, Array]:
        """What is known of each word alone, in standard deviations."""
        frequency, statistics = word_frequencies(self.space), self.space.statistics
        traits = {
            "frequency": np.log1p(frequency),
            "size": np.log1p(self.space.support_sizes),
            "entropy": statistics.entropy if statistics else np.zeros(len(frequency)),
            "named as a kind": self.as_kind,
            "named as a member": self.as_member,
            "coherence": np.linalg.norm(self.centers, axis=1),
        }
        common = np.argsort(-frequency, kind="stable")[:_COMMON]
        return {
            name: np.clip((values - values[common].mean()) / max(values[common].std(), 1e-9), -4, 4)
            for name, values in traits.items()
        }

    @lazy
    def columns(self) -> Array:
        """Each word's column as a context, or -1."""
        named = self.space.words.named and self.space.features.named
        found = (self.space.features.find(word) if named else None for word in self.labels)
        return np.array([-1 if column is None else column for column in found], np.int64)

    @lazy
    def _all_ending_kinds(self) -> Matrix:
        return self._ending_kinds(self.endings)

    def _ending_kinds(self, endings: Matrix) -> Matrix:
        return heaviest(shares(endings.T @ self.main_kinds, 2), 20)

    def _kinds_by_ending(self, rows: Array) -> Matrix:
        """Return the kinds of the words that end as these do. For a few words, only their own endings are looked at."""
        if len(rows) > _FEW_WORDS:
            return self.endings[rows] @ self._all_ending_kinds
        endings = self.endings[:, np.unique(self.endings[rows].indices)]
        return endings[rows] @ self._ending_kinds(endings)

    def neighbors(self, rows: Array, among: Array | None = None, k: int = _NEIGHBORS) -> Matrix:
        """Return weights on the `k` words that are most like each word. They add up to nearly 1, unless all are far."""
        index, weights = self.index, np.zeros((len(rows), k))
        found, asked = np.zeros((len(rows), k), np.int64), np.flatnonzero(index.space.support_sizes[rows])
        if len(asked):
            hits = index.broader(rows[asked], "cosine", k=k, candidates=among, skip_frequent=0, threads=1)
            near, width = hits.scores > 0, hits.rows.shape[1]
            found[asked, :width] = np.where(near, hits.rows, 0)
            likeness = np.einsum("ij,ikj->ik", self.points[rows[asked]], self.points[found[asked, :width]])
            weights[asked, :width] = near * np.exp(8 * np.fmax(likeness, hits.scores))
        arrays = (weights.ravel(), found.ravel(), np.arange(len(rows) + 1) * k)
        return shares(sparse.csr_array(arrays, shape=(len(rows), len(self.space))), _FAR)

    def leads(self, rows: Array) -> Leads:
        """Gather what speaks for each kind, for some hundreds of words."""
        neighbors, stated = self.neighbors(rows, self.as_member > 0), self.kinds[rows]
        of_neighbors = neighbors @ self.main_kinds
        likely = shares(heaviest(without_own(of_neighbors + stated / 2, rows), 20))
        sisters = heaviest(shares(heaviest(stated, 5)) @ self.members, 30)
        above, below, of_endings = likely @ self.main_kinds, likely @ self.members, self._kinds_by_ending(rows)
        return Leads(rows, neighbors, stated, of_neighbors, likely, sisters @ self.main_kinds, above, below, of_endings)


class Asked(NamedTuple):
    """Pairs: whether the word at each place `at` of `leads` is a kind of the word in `v`."""

    sources: Sources
    leads: Leads
    at: Array
    v: Array

    @property
    def u(self) -> Array:
        return np.asarray(self.leads.rows[self.at])

    def lead(self, weights: Matrix) -> Array:
        """Return the pairs' weights, on a scale from 0 on which each doubling adds about as much."""
        return np.log1p(cells(weights, self.at, self.v) / 0.003)

    def measure(self, name: str) -> Array:
        space = self.sources.space
        scored = score_and_size(space, Pairs(None, self.u, self.v), Scoring(name), 1)
        return np.asarray(scored.scores * ~scored.empty_premises)

    def rise(self, trait: str) -> Array:
        return np.asarray(self.sources.traits[trait][self.v] - self.sources.traits[trait][self.u])

    def near_members(self) -> Array:
        return products(self.sources.points, self.u, self.sources.centers, self.v)

    def co_occurrence(self) -> Array:
        space, columns = self.sources.space, self.sources.columns[self.v]
        weights, named = np.zeros(len(columns)), columns >= 0
        weights[named] = cells(space.matrix, self.u[named], columns[named])
        # PPMI stays below this bound, which keeps raw counts from drowning the other clues.
        return np.log1p(np.minimum(weights, 10))

    def ends_in_it(self) -> Array:
        words = self.sources.labels
        pairs = zip(self.u.tolist(), self.v.tolist(), strict=True)
        found = [words[u].endswith(words[v]) and len(words[u]) - 2 > len(words[v]) > 2 for u, v in pairs]
        return np.array(found, float) if self.sources.space.words.named else np.zeros(len(found))


class Clue(NamedTuple):
    """One column that the ranker weighs. Those of a `kind` are explained together, by the first one's value."""

    kind: str
    of: Callable[[Asked], Array]
    #: 1 if more of it may only raise a score, and -1 if only lower it.
    sign: int = 0


def _trait(name: str) -> dict[str, Clue]:
    return {
        f"{name} of the kind": Clue("generality", lambda a: a.sources.traits[name][a.v]),
        f"{name} of the word": Clue("generality", lambda a: a.sources.traits[name][a.u]),
    }


CLUES = {
    "stated": Clue("patterns", lambda a: np.log1p(cells(a.sources.counts, a.u, a.v)), 1),
    "share stated": Clue("patterns", lambda a: a.lead(a.leads.stated), 1),
    "stated in reverse": Clue("patterns", lambda a: np.log1p(cells(a.sources.counts, a.v, a.u)), -1),
    "share of neighbors": Clue("like words", lambda a: np.sqrt(cells(a.leads.of_neighbors, a.at, a.v)), 1),
    "of neighbors": Clue("like words", lambda a: a.lead(a.leads.of_neighbors)),
    "of sisters": Clue("like words", lambda a: a.lead(a.leads.of_sisters), 1),
    "near its members": Clue("like words", Asked.near_members, 1),
    "its members near": Clue("like words", lambda a: products(a.sources.points, a.v, a.sources.centers, a.u)),
    "above": Clue("chains of patterns", lambda a: a.lead(a.leads.above)),
    "below": Clue("chains of patterns", lambda a: a.lead(a.leads.below)),
    "weeds_prec": Clue("inclusion", lambda a: a.measure("weeds_prec")),
    "clarke_de": Clue("inclusion", lambda a: a.measure("clarke_de")),
    "likeness": Clue("similarity", lambda a: products(a.sources.points, a.u, a.sources.points, a.v)),
    "cosine": Clue("similarity", lambda a: np.log1p(a.measure("cosine") / 0.01)),
    "co-occurrence": Clue("similarity", Asked.co_occurrence),
    "ends in it": Clue("spelling", Asked.ends_in_it, 1),
    "of endings": Clue("spelling", lambda a: a.lead(a.leads.of_endings), 1),
    **_trait("named as a kind"),
    **_trait("named as a member"),
    **_trait("coherence"),
    **_trait("frequency"),
    **_trait("size"),
    **_trait("entropy"),
    "rarer": Clue("generality", lambda a: np.minimum(a.rise("frequency"), 0)),
    "less of a kind": Clue("generality", lambda a: np.minimum(a.rise("named as a kind"), 0)),
}


def products(left: Array, i: Array, right: Array, j: Array) -> Array:
    """Return the inner product of each row `i` of one array with the row `j` of another."""
    found = np.empty(len(i))
    for block in slices(len(i), _PAIRS_PER_BLOCK):
        found[block] = np.einsum("ij,ij->i", left[i[block]], right[j[block]])
    return found


def cells(matrix: Matrix, rows: Array, columns: Array) -> Array:
    """Return one cell for each row and column."""
    return np.asarray(matrix[rows, columns], np.float64) if len(rows) else np.zeros(0)


def shares(matrix: Matrix, doubt: float = 0) -> Matrix:
    """Divide each row by its sum plus `doubt`."""
    totals = matrix.sum(axis=1) + doubt
    return (sparse.diags_array(1 / np.where(totals > 0, totals, 1)) @ matrix).tocsr()


def without_own(matrix: Matrix, own: Array) -> Matrix:
    """Drop one column from each row."""
    kept = matrix.tocsr(copy=True)
    kept.data[kept.indices == np.repeat(own, np.diff(kept.indptr))] = 0
    kept.eliminate_zeros()
    return kept


def heaviest(matrix: Matrix, k: int) -> Matrix:
    """Keep each row's `k` heaviest cells. Of those that tie, the first columns stay."""
    kept = matrix.tocsr(copy=True)
    for row in np.flatnonzero(np.diff(kept.indptr) > k).tolist():
        held = slice(kept.indptr[row], kept.indptr[row + 1])
        weights = kept.data[held]
        cut = np.partition(weights, -k)[-k]
        tied = np.flatnonzero(weights == cut)
        weights[weights < cut] = 0
        if (extra := np.count_nonzero(weights) - k) > 0:
            weights[tied[np.argsort(kept.indices[held][tied])[-extra:]]] = 0
    kept.eliminate_zeros()
    return kept
