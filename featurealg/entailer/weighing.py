"""From words to their candidate hypernyms, and from pairs to the table of clues that a ranker weighs."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.entailer.clues import CLUES, Asked, Leads, Sources, cells, heaviest, shares, without_own
from featurealg.entailer.memory import RECALLED, Memory, Recalled
from featurealg.learning.hurdles import Lessons
from featurealg.runtime.blocks import Array, map_blocks, slices

WORDS_PER_BLOCK = 256
#: The weights are learned from at most this many words, and of each kind of lone pair.
_MOST_TAUGHT = 5000


class Dossier(NamedTuple):
    """All that is gathered on a block of words."""

    sources: Sources
    memory: Memory | None
    leads: Leads
    recalled: Recalled | None

    def candidates(self, allowed: Array | None = None, *, taught: bool = True) -> tuple[Array, Array]:
        """Return the places of the words, and the hypernyms that are worth scoring for them."""
        leads = self.leads
        offers = [(leads.of_neighbors + leads.stated / 2 + leads.above / 5, 50), (leads.stated, 20)]
        if self.memory and self.recalled:
            offers += [(self.recalled.of_like_words, 30), (self.recalled.of_kinds, 10)]
            offers += [(self.memory.pairs[leads.rows], len(self.sources.space))] * taught
        return best_offers(offers, leads.rows, allowed)

    def table(self, at: Array, v: Array) -> Array:
        """Return the clues that the words at some places are kinds of the words `v`."""
        asked = Asked(self.sources, self.leads, at, v)
        recalled = self.memory.clues(self.recalled, asked) if self.memory and self.recalled else []
        return np.column_stack([*(clue.of(asked) for clue in CLUES.values()), *recalled])


def gather(sources: Sources, memory: Memory | None, rows: Array) -> Dossier:
    leads = sources.leads(rows)
    return Dossier(sources, memory, leads, memory.recall(leads) if memory else None)


def likely_members(sources: Sources, memory: Memory | None, rows: Array, allowed: Array | None) -> tuple[Array, Array]:
    """Return the places of some words, and the words that are worth scoring as kinds of them."""
    members = shares(sources.counts[:, rows].T.sqrt())
    taught = memory.pairs[:, rows].T.tocsr() if memory else members * 0
    leading = shares(heaviest(members + taught / 1000, 5))
    seeds = np.unique(np.concatenate([leading.indices, rows]))
    near = sparse.vstack([sources.neighbors(seeds[block], k=20) for block in slices(len(seeds), WORDS_PER_BLOCK)])
    # A word that nothing is a kind of has no neighbors worth offering.
    own = sparse.diags_array(leading.sum(axis=1)) @ near.tocsr()[np.searchsorted(seeds, rows)]
    offers = [(members, 60), (taught, 200), (leading[:, seeds] @ near + own, 30), (leading @ sources.members, 10)]
    return best_offers(offers, rows, allowed)


def column_signs(memory: Memory | None) -> dict[str, int]:
    """Return the name of each column of a table, and the sign that its weights keep."""
    return {name: clue.sign for name, clue in CLUES.items()} | (RECALLED if memory else {})


def best_offers(offers: list[tuple[Matrix, int]], own: Array, allowed: Array | None) -> tuple[Array, Array]:
    """Return the rows and columns that are among the best `k` of some (matrix, k), but for each row's `own` column."""
    kept = sparse.eye_array(offers[0][0].shape[1]) if allowed is None else sparse.diags_array(allowed * 1.0)
    found = sum(heaviest(without_own(weights @ kept, own), k) for weights, k in offers).tocoo()  # type: ignore[union-attr]
    order = np.lexsort((found.col, found.row))
    return found.row[order].astype(np.int64), found.col[order].astype(np.int64)


def by_word(u: Array) -> list[tuple[Array, Array, Array]]:
    """Group pairs into blocks by their first words. Return each block's words, its pairs, and their words' places."""
    rows, places = np.unique(u, return_inverse=True)
    order = np.argsort(places, kind="stable")
    blocks = slices(len(rows), WORDS_PER_BLOCK)
    chosen = np.split(order, np.searchsorted(places[order], [block.start for block in blocks[1:]]))
    return [(rows[block], pairs, places[pairs] - block.start) for block, pairs in zip(blocks, chosen, strict=False)]


def lessons(sources: Sources, memory: Memory | None, true: Matrix, false: Matrix, threads: int | None) -> Lessons:
    """Return each taught word's candidates as a list, and lone pairs, true and false, that teach the rest."""
    random = np.random.default_rng(0)
    taught = np.sort(random.permutation(np.flatnonzero(np.diff(true.indptr)))[:_MOST_TAUGHT])
    u, v = _lone_pairs(sources, true, false, taught, random)

    def learn_from(block: tuple[Array, Array, Array]) -> Lessons:
        rows, pairs, places = block
        dossier = gather(sources, memory, rows)
        at, listed = dossier.candidates(taught=False)
        wanted = np.isin(rows[at], taught)
        lists = np.concatenate([rows[at[wanted]], np.full(len(pairs), -1)])
        at, broader = np.concatenate([at[wanted], places]), np.concatenate([listed[wanted], v[pairs]])
        table = dossier.table(at, broader).astype(np.float32)
        # Half the lone pairs are as if their kinds were never taught, so that such kinds are still told apart.
        table[(lists < 0) & ((rows[at] + broader) % 2 == 0), len(CLUES) :] = 0
        return Lessons(table, cells(true, rows[at], broader) > 0, lists)

    return Lessons(*map(np.concatenate, zip(*map_blocks(learn_from, by_word(u), threads), strict=True)))


def _lone_pairs(
    sources: Sources, true: Matrix, false: Matrix, taught: Array, random: np.random.Generator
) -> tuple[Array, Array]:
    """Return true pairs, among them one for each taught word, and pairs that are likely false in different ways."""

    def drawn(matrix: Matrix, rows: Array, n: int) -> Array:
        found = matrix.tocoo()
        return random.permutation(np.column_stack([rows[found.row], found.col]))[:n]

    n, words = len(taught), np.arange(len(sources.space))
    own = true[taught]
    pairs = np.column_stack([taught, own.indices[own.indptr[:-1] + random.integers(np.diff(own.indptr))]])
    pairs = np.concatenate([pairs, drawn(own, taught, n)])
    near = sparse.vstack([sources.neighbors(taught[block], k=20) for block in slices(n, WORDS_PER_BLOCK)])
    named = np.flatnonzero(sources.columns >= 0)
    met = drawn(heaviest(sources.space.select(taught, sources.columns[named]).matrix, 100), taught, n)
    others = [
        pairs[:n, ::-1],
        np.column_stack([pairs[:, 0], random.permutation(pairs[:, 1])]),
        np.column_stack([taught, random.permutation(taught)]),
        drawn(near, taught, n),
        np.column_stack([met[:, 0], named[met[:, 1]]]),
        drawn(false, words, 4 * _MOST_TAUGHT),
    ]
    u, v = np.concatenate([pairs, *others]).T
    return u[u != v], v[u != v]
