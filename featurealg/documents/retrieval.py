"""Sentences as rows of terms, and how much of a claim lies within each."""

import functools
import itertools
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.taxonomy import Hierarchy
from featurealg.documents.terms import Vocabulary, is_amount, is_multiword, term_of, tokens_of
from featurealg.runtime.blocks import Array, Progress

#: BM25's usual k1 and b, which grade a term's membership in a section by its count and the section's length.
_SATURATION, _LENGTH_NORMALIZATION = 1.2, 0.75
#: What inclusion in a sentence's section counts for, beside inclusion in the sentence. Chosen on training claims.
_SECTION_WEIGHT = 1.5
#: How a sentence has a term.
ITSELF, BY_RELATIVE, NOT_AT_ALL = 0, 1, 2


class QueryTerm(NamedTuple):
    """A term of a claim: its column or -1, the columns related to it, and whether it is more than an amount."""

    column: int
    relatives: Array
    is_topical: bool


class Match(NamedTuple):
    """A claim against every sentence.

    `rank` orders the sentences by relevance, and is 0 for those that share nothing with the claim. `covered` is the
    share of the claim's topical terms, by weight, that a sentence holds itself or through a relative, and `covering`
    the share of the sentence's that the claim holds. `gaps` has a row for each topical term: `ITSELF`,
    `BY_RELATIVE` or `NOT_AT_ALL` for each sentence.
    """

    terms: list[QueryTerm]
    rank: Array
    covered: Array
    covering: Array
    gaps: Array


class SentenceIndex:
    """An inverted index of sentences, and of the sections that they stand in."""

    def __init__(
        self,
        texts: Sequence[str],
        sections: Array,
        headings: Sequence[str],
        hierarchy: Hierarchy,
        progress: Progress | None = None,
    ) -> None:
        self.vocabulary, self._sections = Vocabulary(hierarchy), sections
        rows = []
        for done, text in enumerate(itertools.chain(texts, headings)):
            rows.append(self.vocabulary.add(text))
            if progress and done % 2048 == 0:
                progress(done, len(texts) + len(headings))
        self.terms = list(self.vocabulary.numbers)
        counts = rows_matrix(rows, len(self.terms))
        is_word = np.array([not is_multiword(term) for term in self.terms], bool)
        self.is_topical = is_word & np.array([not is_amount(term) for term in self.terms], bool)
        self.matrix: Matrix = counts[: len(texts)].sign()
        self._postings = self.matrix.tocsc()
        self.weights = _rarity(np.diff(self._postings.indptr), len(texts))
        self._sizes = self.matrix @ (self.weights * self.is_topical)
        in_section = sparse.csr_array(
            (np.ones(len(texts)), (sections, np.arange(len(texts)))), (len(headings), len(texts))
        )
        self._memberships = _memberships(in_section @ counts[: len(texts)] + counts[len(texts) :]).tocsc()

    @functools.cached_property
    def kinds(self) -> Matrix:
        """Terms by terms: each with itself and the words that are broader, its synonyms and its opposites."""
        size, numbers = len(self.terms), self.vocabulary.numbers
        pairs = np.array(self.vocabulary.kinds(), int).reshape(-1, 2)
        broader = sparse.csr_array((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1])), (size, size))
        words = [
            [numbers[part] for part in map(term_of, tokens_of(term)) if part in numbers] if is_multiword(term) else [at]
            for at, term in enumerate(self.terms)
        ]
        return ((broader + sparse.eye_array(size)) @ rows_matrix(words, size)).sign().tocsr()

    def match(self, claim: str) -> Match:
        """Return the weighted inclusion of a claim in each sentence and in its section."""
        terms, count = self._query(claim), self.matrix.shape[0]
        in_sentence, covered = np.zeros(count), np.zeros(count)
        in_section, known = np.zeros(self._memberships.shape[0]), np.zeros(len(self.terms))
        gaps, sentence_total, section_total, topical_total = [], 0.0, 0.0, 0.0
        for column, relatives, is_topical in terms:
            exact, is_held = _entries(self._postings, column)[0], np.zeros(count, bool)
            is_held[exact] = True
            if len(relatives):
                is_held[self._postings[:, relatives].indices] = True
            weight = _rarity(len(exact), count)
            # A word with many relatives tells little by one of them.
            credit = _rarity(np.count_nonzero(is_held), count)
            in_sentence += credit * is_held
            in_sentence[exact] += weight - credit
            sentence_total += weight
            sections, memberships = _entries(self._memberships, column)
            section_weight = _rarity(len(sections), len(in_section))
            in_section[sections] += section_weight * memberships
            section_total += section_weight
            known[relatives] = known[column : column + 1] = 1
            if is_topical:
                gaps.append(NOT_AT_ALL - is_held.astype(np.int8))
                gaps[-1][exact] = ITSELF
                covered += weight * is_held
                topical_total += weight
        context = _SECTION_WEIGHT * in_section[self._sections] / (section_total or 1)
        rank = in_sentence / (sentence_total or 1) + context
        covering = self.matrix @ (known * self.weights * self.is_topical) / np.maximum(self._sizes, 1e-12)
        topical = [term for term in terms if term.is_topical]
        return Match(topical, rank, covered / (topical_total or 1), covering, np.array(gaps).reshape(len(gaps), count))

    def _query(self, claim: str) -> list[QueryTerm]:
        tokens, relatives = tokens_of(claim), dict[str, set[int]]()
        for entry, parts in [*((token, [token]) for token in tokens), *self.vocabulary.multiwords(tokens)]:
            for term in filter(None, map(term_of, parts)):
                relatives.setdefault(term, set()).update(() if is_amount(term) else self.vocabulary.relatives(entry))
        return [
            QueryTerm(self.vocabulary.numbers.get(term, -1), np.array(sorted(related), int), not is_amount(term))
            for term, related in relatives.items()
        ]


def rows_matrix(rows: Sequence[Iterable[int]], width: int) -> Matrix:
    """Return how often each row lists each column."""
    lists = [list(row) for row in rows]
    columns = np.fromiter(itertools.chain.from_iterable(lists), np.int64)
    starts = np.cumsum([0, *map(len, lists)])
    matrix = sparse.csr_array((np.ones(len(columns)), columns, starts), (len(lists), width))
    matrix.sum_duplicates()
    return matrix


def best(scores: Array, count: int, among: Array) -> list[int]:
    """Return the `count` places with the highest scores where the mask `among` holds. Ties go to the earlier."""
    places = np.flatnonzero(among)
    if len(places) > count:
        places = places[scores[places] >= np.partition(scores[places], -count)[-count]]
    return list(places[np.argsort(-scores[places], kind="stable")[:count]].tolist())


def _entries(columns: sparse.csc_array, column: int) -> tuple[Array, Array]:
    span = slice(*columns.indptr[column : column + 2]) if column >= 0 else slice(0)
    return columns.indices[span], columns.data[span]


def _rarity(holders: Any, rows: int) -> Any:
    """Return the inverse document frequency, in BM25's form."""
    return np.log1p((rows - holders + 0.5) / (holders + 0.5))


def _memberships(counts: Matrix) -> Matrix:
    lengths = counts.sum(axis=1)
    relative = lengths / lengths.mean() if counts.nnz else lengths
    damping = np.repeat(1 - _LENGTH_NORMALIZATION + _LENGTH_NORMALIZATION * relative, np.diff(counts.indptr))
    graded = counts.data * (_SATURATION + 1) / (counts.data + _SATURATION * damping)
    return sparse.csr_array((graded, counts.indices, counts.indptr), counts.shape)
