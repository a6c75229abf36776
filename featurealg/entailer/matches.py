"""The match scores of word and phrase pairs, from which an entailer learns.

A stored entailer's weights refer to these scores: a change to them needs a new format version.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.labels import Labels
from featurealg.algebra.operators import OPERATORS
from featurealg.algebra.space import Space, per_space, wrap_space
from featurealg.phrases.lookup import Phrases
from featurealg.phrases.scoring import Scoring, score_and_size
from featurealg.runtime.blocks import Array, map_blocks, slices, slices_by_cost

#: The kinds of score that an entailer has of itself.
KINDS = (
    *("weeds_prec", "clarke_de", "neg_skew", "apinc", "cosine"),
    *("co-occurrence", "generality", "frequency", "size", "wording", "profile", "kinds of word"),
)
_DIRECTED = ("weeds_prec", "clarke_de", "neg_skew")
#: Measures from 0 to 1 are taken as log(score + _FLOOR), so that a linear learner can form their ratios.
_FLOOR = 1e-3
#: Contexts by frequency: those of the profile, and those of the second view of each word.
_PROFILE, _FREQUENT = slice(0, 300), slice(50, 2050)
_CELLS_PER_BLOCK = 2**21
_PAIRS_PER_BLOCK = 2**15


class Sides(NamedTuple):
    """Pairs of known phrases, as positions in `phrases`."""

    phrases: Phrases
    left: Array
    right: Array

    def take(self, chosen: Array | slice) -> "Sides":
        return Sides(self.phrases, self.left[chosen], self.right[chosen])


class Matches(NamedTuple):
    """A row for each pair. A name is the kind of score, then a colon and the variant."""

    names: list[str]
    scores: Array
    #: The hypothesis's weights on the most frequent contexts, less the premise's.
    profiles: Array


def readable(name: str, score: float) -> float:
    """Return a match score in the units of its measure."""
    logged = name.partition(":")[0] in ("weeds_prec", "clarke_de", "apinc", "cosine")
    return abs(round(float(np.exp(score)) - _FLOOR, 14)) if logged else float(score)


def match_scores(space: Space, sides: Sides, threads: int | None) -> Matches:
    """Score pairs, at least one. A pair's row does not depend on the pairs that come with it."""
    parts = [_match_block(space, sides.take(block), threads) for block in slices(len(sides.left), _PAIRS_PER_BLOCK)]
    return Matches(parts[0].names, *(np.concatenate([part[at] for part in parts]) for at in (1, 2)))


def score_layout(space: Space) -> Matches:
    """Return one row of matches, which shows the scores that this space has."""
    first = np.zeros(1, np.int64)
    return match_scores(space, Sides(Phrases(first, np.arange(2)), first, first), 1)


def _match_block(space: Space, sides: Sides, threads: int | None) -> Matches:
    u, v, counts = aligned_words(space, sides, threads)
    # Sums each pair's aligned words in their own order, unlike a dense product.
    total = sparse.csr_array((np.ones(len(u)), np.arange(len(u)), np.concatenate([[0], np.cumsum(counts)])))
    rows, places = np.unique(np.concatenate([u, v]), return_inverse=True)
    i, j, words = places[: len(u)], places[len(u) :], space.matrix[rows]
    contexts = _contexts_by_frequency(space)

    by_word = _measures(space, u, v, (*_DIRECTED, "apinc"), threads)
    columns = {f"{name} word by word": scores for name, scores in by_word.items()}
    if len(contexts) == _FREQUENT.stop:
        frequent = _measures(_unlabeled(words).select(None, contexts[_FREQUENT]), i, j, _DIRECTED, threads)
        columns |= {f"{name} in frequent contexts": scores for name, scores in frequent.items()}
    for name, values in _word_properties(space, rows, words).items():
        columns |= {f"{name} rise": values[j] - values[i], f"{name} sum": values[j] + values[i]}
    columns["co-occurrence: mean"] = (_weight_on(space, u, v) + _weight_on(space, v, u)) / 2
    columns["wording: share of same words"] = (u == v).astype(np.float64)
    columns = {name: total @ scores / counts for name, scores in columns.items()}

    lengths = sides.phrases.lengths
    columns["wording: extra words in the premise"] = np.sign(lengths[sides.left] - lengths[sides.right]) * 1.0
    is_phrase = np.maximum(lengths[sides.left], lengths[sides.right]) > 1
    columns["wording: phrase"] = is_phrase * 1.0
    for how in ("add", "multiply"):
        composed = _composed_measures(space, sides.take(is_phrase), how, threads)
        for name in by_word.keys() - {"apinc: forward", "apinc: backward"}:
            columns[f"{name} under {how}"] = scores = columns[f"{name} word by word"].copy()
            scores[is_phrase] = composed.get(name, 0)

    profile = np.log1p(_unlabeled(words).select(None, contexts[_PROFILE]).matrix.toarray())
    names = sorted(columns)
    scores = np.column_stack([columns[name] for name in names])
    return Matches(names, scores, (total @ (profile[j] - profile[i]) / counts[:, None]).astype(np.float32))


def _unlabeled(matrix: Matrix) -> Space:
    return wrap_space(matrix, Labels(matrix.shape[0]), Labels(matrix.shape[1]))


def _score(space: Space, u: Array, v: Array, measure: str, threads: int | None) -> Array:
    return score_and_size(space, np.column_stack([u, v]), Scoring(measure), threads).scores


def _measures(space: Space, u: Array, v: Array, directed: tuple[str, ...], threads: int | None) -> dict[str, Array]:
    columns = {"cosine: symmetric": np.log(_score(space, u, v, "cosine", threads) + _FLOOR)}
    both = np.concatenate([u, v]), np.concatenate([v, u])
    for measure in directed:
        scores = _score(space, *both, measure, threads)
        # An empty side lies within everything, which is no evidence of entailment.
        if measure == "neg_skew":
            scores[space.support_sizes[both[0]] == 0] = np.log(0.01)
        else:
            scores = np.log(scores * (space.support_sizes[both[0]] > 0) + _FLOOR)
        columns[f"{measure}: forward"], columns[f"{measure}: backward"] = np.split(scores, 2)
    return columns


def _composed_measures(space: Space, sides: Sides, how: str, threads: int | None) -> dict[str, Array]:
    def score_block(block: slice) -> dict[str, Array]:
        used, places = np.unique(np.concatenate([sides.left[block], sides.right[block]]), return_inverse=True)
        u, v = np.split(places, 2)
        return _measures(_unlabeled(sides.phrases.take(used).composed(space, OPERATORS[how])), u, v, _DIRECTED, 1)

    sizes = sides.phrases.sizes(space)
    blocks = slices_by_cost(sizes[sides.left] + sizes[sides.right] + 1, _CELLS_PER_BLOCK)
    parts = map_blocks(score_block, blocks, threads)
    return {name: np.concatenate([part[name] for part in parts]) for name in (parts[0] if parts else ())}


def aligned_words(space: Space, sides: Sides, threads: int | None) -> tuple[Array, Array, Array]:
    """Return the rows of aligned words, and how many each pair has.

    Phrases of one length align by position. Otherwise each word of the shorter takes its likest in the longer.
    """
    phrases, lengths = sides.phrases, sides.phrases.lengths
    flipped = lengths[sides.left] > lengths[sides.right]
    short, long = np.where(flipped, sides.right, sides.left), np.where(flipped, sides.left, sides.right)
    counts, own = lengths[short], phrases.take(short)
    pair = np.repeat(np.arange(len(counts)), counts)
    partners = phrases.rows[phrases.starts[long[pair]] + np.arange(len(pair)) - own.starts[pair]]
    free = np.flatnonzero(lengths[long[pair]] > counts[pair])
    if len(free):
        offered = phrases.take(long[pair[free]])
        owner = np.repeat(np.arange(len(free)), offered.lengths)
        likeness = _score(space, own.rows[free][owner], offered.rows, "cosine", threads)
        partners[free] = offered.rows[np.lexsort((-likeness, owner))[offered.starts[:-1]]]
    return np.where(flipped[pair], partners, own.rows), np.where(flipped[pair], own.rows, partners), counts


@per_space
def _contexts_by_frequency(space: Space) -> Array:
    """Return the most frequent contexts: by the corpus if it is known, and else by the words that have them."""
    if space.statistics:
        columns, totals = np.arange(space.shape[1]), space.statistics.context_total
    else:
        columns, totals = np.unique(space.matrix.indices, return_counts=True)
    return np.asarray(columns[np.argsort(-totals, kind="stable")[: _FREQUENT.stop]])


def _word_properties(space: Space, rows: Array, words: Matrix) -> dict[str, Array]:
    mass = words.sum(axis=1)
    shares = words.data / np.repeat(mass, np.diff(words.indptr))
    concentration = sparse.csr_array((shares**2, words.indices, words.indptr), shape=words.shape).sum(axis=1)
    properties = {
        "size: features": np.log1p(np.diff(words.indptr)),
        "size: total weight": np.log(np.where(mass > 0, mass, 1)),
        "size: evenness": -np.log(np.where(mass > 0, concentration, 1)),
    }
    if statistics := space.statistics:
        properties["frequency: log"] = np.log1p(statistics.frequency[rows])
        properties["generality: SLQS"] = statistics.generality[rows]
        properties["generality: entropy"] = statistics.entropy[rows]
        properties["generality: of all contexts"] = words @ statistics.context_entropy / np.where(mass > 0, mass, 1)
    return properties


def _weight_on(space: Space, words: Array, others: Array) -> Array:
    """Return log(1 + each word's weight on the other word as a context), or 0 where that is not a context."""
    weights = np.zeros(len(words))
    if space.words.named and space.features.named:
        distinct, places = np.unique(others, return_inverse=True)
        found = map(space.features.find, space.words.take(distinct.tolist()))
        columns = np.array([-1 if column is None else column for column in found])[places]
        if (held := columns >= 0).any():
            weights[held] = space.matrix[words[held], columns[held]]
    return np.log1p(weights)
