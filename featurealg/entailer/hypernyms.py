"""What a word is a kind of."""

import warnings
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.space import Space, check_space
from featurealg.entailer.clues import CLUES, Sources, cells, heaviest
from featurealg.entailer.evidence import Evidence, probability
from featurealg.entailer.grounds import Grounds, HypernymHits
from featurealg.entailer.judging import answers
from featurealg.entailer.likeness import place_words
from featurealg.entailer.memory import RECALLED, Memory
from featurealg.entailer.parts import Parts, counts_by_label, load_parts, save_parts, unfitted_weights
from featurealg.entailer.reading import Unknown, check_labels, look_up
from featurealg.entailer.weighing import (
    WORDS_PER_BLOCK,
    Dossier,
    by_word,
    column_signs,
    gather,
    lessons,
    likely_members,
)
from featurealg.formats.files import PathLike
from featurealg.formats.pairs import PairTable
from featurealg.formats.spaces import DATA, starter
from featurealg.learning.hurdles import Hurdles, fit_hurdles
from featurealg.phrases.lookup import Text
from featurealg.runtime.blocks import Array, map_blocks, slices, thread_count
from featurealg.runtime.checks import check_integer
from featurealg.runtime.errors import FeatureAlgWarning, InputError
from featurealg.runtime.limits import MAX_DENSE_CELLS, check_limit
from featurealg.search.queries import read_candidates

SHIPPED = DATA / "hypernyms.npz"
#: What being taught adds to a pair's log-odds, and takes from its reverse's.
TAUGHT = 10.0
#: How firmly `fit` holds the weights to the default ones.
_PENALTY = 10.0
#: So few candidates are all scored, whatever speaks for them.
_FEW = 200
_VOUCHING = 5


class HypernymRanker:
    """Rank what a word is a kind of, by what patterns say of it and of like words, and by inclusion and generality.

    It works as it is. `fit` teaches it true pairs, from which it learns the hypernyms of other words too.

    A word's candidates are the kinds that are stated of it and of its 100 nearest neighbors. The clues are patterns
    that state the pair or its reverse, and chains of two; what is stated of like words; inclusion, similarity and
    generality in the space; spelling, as "goldfish" ends in "fish"; and kernel ridge regression from taught words to
    their hypernyms. The score is the soft minimum of eight weighted sums of them, and a taught pair gains 10 in
    log-odds. The default weights name no word, but were chosen on WordNet's nouns. With patterns for under about 500
    words, they give way to the patterns alone.

    Parameters
    ----------
    space : Space
        Word vectors, such as the PPMI of window counts. Its words are the queries and the hits.
    patterns : Space
        How often each row was called a kind of each feature, as from `count(contexts="patterns")`. It is matched to
        the words of `space` by label.
    threads : int, optional
        By default, every core.

    Examples
    --------
    >>> import featurealg as fa
    >>> patterns = fa.Space.from_dict({"trout": {"fish": 3}, "cod": {"fish": 1}, "oak": {"tree": 2}})
    >>> space = fa.Space.from_dict(
    ...     {"trout": ["swim"], "cod": ["swim", "sea"], "eel": ["swim"], "fish": ["swim", "sea"], "oak": ["leaf"],
    ...      "tree": ["leaf", "root"]}
    ... )
    >>> hits = HypernymRanker(space, patterns).broader(["trout", "eel"], k=1)
    >>> hits.words, hits.guesses.tolist()
    ([['fish'], ['fish']], [[False], [True]])
    """

    def __init__(self, space: Space, patterns: Space, *, threads: int | None = None) -> None:
        thread_count(threads)
        counts = counts_by_label(check_space(space), check_space(patterns))
        self.threads = threads
        self._sources = Sources(space, counts, place_words(space))
        self._memory: Memory | None = None
        self._weights = unfitted_weights(self._sources)
        self._given: PairTable | None = None

    @classmethod
    def _of(cls, parts: Parts) -> Self:
        ranker = cls.__new__(cls)
        ranker.threads, (ranker._sources, ranker._memory, ranker._weights, ranker._given) = None, parts
        return ranker

    def _parts(self) -> Parts:
        return Parts(self._sources, self._memory, self._weights, self._given)

    @property
    def space(self) -> Space:
        """The space whose words are ranked."""
        return self._sources.space

    @property
    def training_pairs(self) -> PairTable | None:
        """What the last `fit` was given. It is saved too, so that evaluation can leave these pairs out."""
        if self._given is not None or self._memory is None:
            return self._given
        # The starter's ranker, and those of earlier releases, hold the true pairs only.
        u, v = (self.space.words.take(rows.tolist()) for rows in self._memory.pairs.nonzero())
        return PairTable(list(zip(u, v, strict=True)), np.ones(len(u), bool))

    def fit(self, pairs: Any, y: Any = None, *, unknown: Unknown = "raise") -> Self:
        """Learn from true pairs, in place of any learned before. The order of the pairs does not matter.

        Parameters
        ----------
        pairs : iterable of (narrower, broader), or array of shape (n, 2)
            Words or row numbers. Give all the hypernyms that you know of each word: the others count as wrong.
        y : array of shape (n,), optional
            Whether each pair is true, if some are not.
        unknown : {"raise", "nan"}
            With "nan", pairs with a word that has no vector are left out, and a warning counts them.
        """
        found = look_up(self.space, pairs, unknown, phrases=False)
        (u, v), n = found.words(), len(found.known)
        labels = np.ones(n, bool) if y is None else check_labels(y, n)
        if len(u) < n:
            message = f"{n - len(u):,} of {n:,} pairs have an unknown word, and are left out."
            warnings.warn(message, FeatureAlgWarning, stacklevel=2)
        true, false = (self._marked(u[at], v[at]) for at in (labels[found.known] & (u != v), ~labels[found.known]))
        if not true.nnz:
            raise InputError("there is no true pair of two known words. Give some, as in [('dog', 'animal')].")
        memory, default = Memory(self._sources, true), unfitted_weights(self._sources)
        start = Hurdles(np.pad(default.weights, ((0, len(RECALLED)), (0, 0))), default.intercepts)
        taught = lessons(self._sources, memory, true, false, self.threads)
        self._weights = fit_hurdles(taught, start, np.array([*column_signs(memory).values()]), _PENALTY)
        self._memory, self._given = memory, PairTable(found.as_given(), labels)
        return self

    def _marked(self, u: Array, v: Array) -> Matrix:
        return sparse.csr_array((np.ones(len(u)), (u, v)), shape=(len(self.space),) * 2).sign()

    def decision_function(self, pairs: Any, *, unknown: Unknown = "raise") -> Array:
        """Return the log-odds that each first word is a kind of the second. `unknown` is as in `score_pairs`."""
        found = look_up(self.space, pairs, unknown, phrases=False)
        scores = np.full(len(found.known), np.nan)
        scores[found.known] = self._score_pairs(*found.words())
        return scores

    def predict_proba(self, pairs: Any, *, unknown: Unknown = "raise") -> Array:
        """Return an array of shape (n, 2): the probabilities that each pair is false and true.

        They hold for pairs such as `broader` proposes, of which few are true.
        """
        scores = self.decision_function(pairs, unknown=unknown)
        return probability(np.column_stack([-scores, scores]))

    def predict(self, pairs: Any, *, abstain: Any = "raise", unknown: Unknown = "raise") -> Array:
        """Return whether each pair is likelier true than false.

        With `unknown="nan"`, a pair with an unknown word gets the value of `abstain`, such as None.
        """
        return answers(self.decision_function(pairs, unknown=unknown), abstain, lambda _: "a word is unknown")

    def broader(self, words: Any, k: int = 10, *, candidates: Any = None) -> HypernymHits:
        """Find the `k` likeliest hypernyms of each word, among the hundred or so for which something speaks.

        Parameters
        ----------
        words : str, or iterable of str or int
            A word for which nothing speaks has no hits.
        k : int
        candidates : iterable of str or int, or boolean array, optional
            The only words that may be hits. If there are at most 200, each is scored.
        """
        rows, allowed = self._read(words, k, candidates)

        def rank(block: slice) -> tuple[Array, ...]:
            dossier = gather(self._sources, self._memory, rows[block])
            at, v = _all_if_few(rows[block], allowed) or dossier.candidates(allowed)
            return at + block.start, v, self._score(dossier, at, v), self._guessed(rows[block][at], v)

        return self._hits(rows, k, map_blocks(rank, slices(len(rows), WORDS_PER_BLOCK), self.threads))

    def narrower(self, words: Any, k: int = 10, *, candidates: Any = None) -> HypernymHits:
        """Find the `k` words that are likeliest to be kinds of each word. The arguments are those of `broader`."""
        rows, allowed = self._read(words, k, candidates)

        def rank(block: slice) -> tuple[Array, ...]:
            asked = rows[block]
            at, u = _all_if_few(asked, allowed) or likely_members(self._sources, self._memory, asked, allowed)
            return at + block.start, u, self._score_pairs(u, asked[at]), self._guessed(u, asked[at])

        return self._hits(rows, k, [rank(block) for block in slices(len(rows), 16 * WORDS_PER_BLOCK)])

    def explain(self, narrower: Text, broader: Text) -> Grounds:
        """Return what speaks for and against a pair."""
        return self._explain_all([(narrower, broader)])[0]

    def _explain_all(self, pairs: list[tuple[Text, Text]]) -> list[Grounds]:
        """Explain pairs, gathering once what is known of each word."""
        u, v = look_up(self.space, pairs, phrases=False).words()
        found = []
        for block in slices(len(u), WORDS_PER_BLOCK // 2):
            both = np.column_stack([u[block], v[block]])
            rows, places = np.unique(both.ravel(), return_inverse=True)
            dossier = gather(self._sources, self._memory, rows)
            clues = dossier.table(places, both[:, ::-1].ravel()).reshape(len(both), 2, -1)
            narrower, at = np.unique(both[:, 0], return_inverse=True)
            near = self._sources.neighbors(narrower)[at] + dossier.leads.neighbors[places[::2]] / 2
            found += [self._grounds(pair, clues[n], near[[n]]) for n, pair in enumerate(both)]
        return found

    def _grounds(self, pair: Array, clues: Array, near: Matrix) -> Grounds:
        """`clues` has a row for the pair and one for its reverse, and `near` weighs the narrower word's neighbors."""
        (own, converse), u, v, memory = clues, pair, pair[::-1], self._memory
        bonus = self._bonus(u, v)
        kinds = np.array([clue.kind for clue in CLUES.values()] + ["taught words"] * len(RECALLED))[: len(own)]
        whole = float(self._weights.decision_function(own[None])[0])
        ahead, back = np.sign(bonus).tolist()
        evidence = [Evidence("this pair", ahead, back, float(bonus[0]))] if ahead else []
        for kind in dict.fromkeys(kinds.tolist()):
            first, without = np.argmax(kinds == kind), self._weights.decision_function((own * (kinds != kind))[None])
            evidence.append(Evidence(kind, float(own[first]), float(converse[first]), whole - float(without[0])))
        members = self._sources.counts[:, v[:1]] + (memory.pairs[:, v[:1]] if memory else 0)
        vouching = heaviest(near.multiply(members.T.sign()), _VOUCHING)
        return Grounds(
            float(probability(whole + bonus[0])),
            float(cells(self._sources.counts, u, v)[0]),
            bool(bonus[0] > 0),
            [self.space.words[row] for row in vouching.indices[np.argsort(-vouching.data, kind="stable")]],
            sorted(evidence, key=lambda item: -abs(item.effect)),
        )

    def _read(self, words: Any, k: int, candidates: Any) -> tuple[Array, Array | None]:
        listed = list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [words]
        if isinstance(words, Space | dict) or not all(isinstance(word, str | int | np.integer) for word in listed):
            raise InputError("a hypernym ranker's queries are words or row numbers. For vectors, use Index.")
        size = max(1, len(listed)) * check_integer("k", k)
        check_limit("hits asked for", size, MAX_DENSE_CELLS // 4, "Lower k, or search in batches.")
        rows = look_up(self.space, [(word, word) for word in listed], phrases=False).words()[0]
        return rows, None if candidates is None else read_candidates(self.space, candidates)

    def _bonus(self, u: Array, v: Array) -> Array:
        """Return what is added to the log-odds of pairs that need no clues."""
        ahead, back = (cells(self._memory.pairs, *pair) if self._memory else 0 * u for pair in ((u, v), (v, u)))
        return np.select([u == v, ahead > 0, back > 0], [-2 * TAUGHT, TAUGHT, -TAUGHT])

    def _guessed(self, u: Array, v: Array) -> Array:
        return np.asarray((cells(self._sources.counts, u, v) == 0) & (self._bonus(u, v) <= 0))

    def _score(self, dossier: Dossier, at: Array, v: Array) -> Array:
        scores = self._bonus(dossier.leads.rows[at], v)
        for block in slices(len(at), 2**16):
            scores[block] += self._weights.decision_function(dossier.table(at[block], v[block]))
        return scores

    def _score_pairs(self, u: Array, v: Array) -> Array:
        scores = np.empty(len(u))

        def score_block(block: tuple[Array, Array, Array]) -> None:
            rows, pairs, at = block
            scores[pairs] = self._score(gather(self._sources, self._memory, rows), at, v[pairs])

        map_blocks(score_block, by_word(u), self.threads)
        return scores

    def _hits(self, asked: Array, k: int, parts: list[tuple[Array, ...]]) -> HypernymHits:
        n, labels = len(asked), self.space.words
        rows, scores, guesses = np.full((n, k), len(self.space)), np.full((n, k), np.nan), np.zeros((n, k), bool)
        for at, found, log_odds, guessed in parts:
            order = np.lexsort((found, -log_odds, at))
            ranks = np.arange(len(order)) - np.searchsorted(at[order], at[order])
            best, places = order[ranks < k], (at[order][ranks < k], ranks[ranks < k])
            rows[places], scores[places], guesses[places] = found[best], probability(log_odds[best]), guessed[best]
        counts = (rows < len(self.space)).sum(axis=1)
        return HypernymHits(rows, scores, counts, labels, [labels[row] for row in asked.tolist()], guesses=guesses)

    def save(self, path: PathLike) -> None:
        """Write the ranker and its patterns as an `.npz`, without pickle. Of the space it holds a fingerprint."""
        save_parts(path, self._parts())

    @classmethod
    def load(cls, path: PathLike, space: Space) -> Self:
        """Read a saved ranker. `space` must have the words and weights of the one that it was made with."""
        return cls._of(load_parts(path, check_space(space)))

    @classmethod
    def starter(cls) -> Self:
        """Return the ranker inside the package: the starter's words, Wikipedia's patterns, and pairs from WordNet."""
        return cls.load(SHIPPED, starter())

    @property
    def taught_words(self) -> list[str]:
        """The words whose hypernyms it was given. Judge it on others."""
        return [self.space.words[row] for row in self._memory.taught.tolist()] if self._memory else []

    def __repr__(self) -> str:
        state = f"taught {self._memory.pairs.nnz:,} pairs" if self._memory else "not fitted"
        return f"<HypernymRanker on {len(self.space):,} words and {self._sources.counts.nnz:,} stated pairs, {state}>"


# Ways in for the command line and the benchmarks. They are not methods, so that they stay out of the public class.
ranker_of, parts_of, explain_all = HypernymRanker._of, HypernymRanker._parts, HypernymRanker._explain_all


def _all_if_few(rows: Array, allowed: Array | None) -> tuple[Array, Array] | None:
    if allowed is None or allowed.sum() > _FEW:
        return None
    at, places = np.nonzero(rows[:, None] != np.flatnonzero(allowed))
    return at, np.flatnonzero(allowed)[places]
