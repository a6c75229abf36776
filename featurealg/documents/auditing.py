"""Auditing statements: the join proposes pairs, and the reasoner judges each both ways."""

import itertools
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.space import Space
from featurealg.documents.checking import why_unread
from featurealg.documents.findings import SAME_WORDS, Passage
from featurealg.documents.retrieval import SentenceIndex
from featurealg.runtime.blocks import Array, Progress, slices
from featurealg.runtime.errors import FeatureAlgWarning
from featurealg.search.joining import join
from featurealg.sentences.judgment import CONTRADICTION, ENTAILMENT, PROOF, Judgment
from featurealg.sentences.reasoner import Reasoner

RELATIONS = ("contradicts", "same", "entails")
COLUMNS = (
    *("first", "second", "first_text", "second_text", "relation", "basis"),
    *("first_line", "second_line", "steps", "assumptions"),
)
DEFAULT_THRESHOLD = 0.8
#: Boilerplate makes the candidates quadratic. Past this many, a sentence is judged against only its closest partners.
MAX_PAIRS = 100_000
#: Those partners, and also the copies of one sentence that are all paired with each other.
MAX_PARTNERS = 50
_FEW_TERMS = 4
_SURELY_READ = 150
_PAIRS_PER_BATCH = 512
_CELLS_PER_BLOCK = 2**22


class Relation(NamedTuple):
    """Two passages and how they are related. Under "entails", the first entails the second."""

    first: Passage
    second: Passage
    relation: str
    basis: str
    steps: tuple[str, ...]
    assumptions: tuple[str, ...]

    def row(self) -> tuple[object, ...]:
        """Return the values of `COLUMNS`."""
        first, second = self.first, self.second
        sentences = first.document, second.document, first.text, second.text
        return *sentences, self.relation, self.basis, first.line, second.line, self.steps, self.assumptions


def audit(
    passages: Sequence[Passage], index: SentenceIndex, reasoner: Reasoner, threshold: float, progress: Progress | None
) -> list[Relation]:
    """Return the related pairs: the contradictions first, and each kind in the order of the documents."""
    copies = defaultdict(list)
    for row, passage in enumerate(passages):
        if " " in passage.text:  # A lone word, such as "None" or "Notes", states nothing.
            copies[passage.text].append(row)
    found: list[tuple[int, int, str, str, tuple[str, ...], tuple[str, ...]]] = [
        (first, second, "same", PROOF, (SAME_WORDS,), ()) for rows in copies.values() for first, second in _among(rows)
    ]
    distinct = np.array([rows[0] for rows in copies.values()], int)
    candidates = candidate_pairs(index, distinct, threshold)
    pairs = [(passages[first].text, passages[second].text) for first, second in candidates.tolist()]
    for first, second, relation, judgments in judged_pairs(pairs, reasoner, progress):
        steps = tuple(dict.fromkeys(step for judgment in judgments for step in judgment.steps))
        assumptions = tuple(dict.fromkeys(each for judgment in judgments for each in judgment.assumptions))
        for rows in _between(copies[first], copies[second]):
            a, b = rows if relation == "entails" else sorted(rows)
            found.append((a, b, relation, judgments[0].basis, steps, assumptions))
    _warn_of_unread([passages[row] for row in np.unique(candidates)], reasoner)
    found.sort(key=lambda row: (RELATIONS.index(row[2]), row[0], row[1]))
    return [Relation(passages[row[0]], passages[row[1]], *row[2:]) for row in found]


def _warn_of_unread(passages: list[Passage], reasoner: Reasoner) -> None:
    # Only length makes a passage unreadable, and no short one need be tried.
    long = [passage for passage in passages if len(passage.text) > _SURELY_READ]
    if unread := [(passage, fault) for passage in long if (fault := why_unread(passage.text, reasoner))]:
        message = f"{len(unread):,} of the sentences to compare could not be read, as {unread[0][0].place}: "
        warnings.warn(message + unread[0][1], FeatureAlgWarning, stacklevel=5)


def _among(rows: list[int]) -> Iterator[tuple[int, int]]:
    if len(rows) <= MAX_PARTNERS:
        return itertools.combinations(rows, 2)
    return itertools.product(rows[:1], rows[1:])


def _between(firsts: list[int], seconds: list[int]) -> Iterator[tuple[int, int]]:
    if min(len(firsts), len(seconds)) <= MAX_PARTNERS:
        return itertools.product(firsts, seconds)
    return itertools.chain(itertools.product(firsts[:1], seconds), itertools.product(firsts[1:], seconds[:1]))


def candidate_pairs(index: SentenceIndex, rows: Array, threshold: float) -> Array:
    """Return the pairs of rows in which one holds `threshold` of the other's terms, itself or by a narrower word."""
    topical = index.matrix[rows] @ sparse.diags_array(index.weights * index.is_topical)
    topical.eliminate_zeros()
    topical.sort_indices()
    # Sentences that differ only in amounts and function words are one row of the join.
    alike = defaultdict(list)
    for at, (start, end) in enumerate(itertools.pairwise(topical.indptr)):
        alike[topical.indices[start:end].tobytes()].append(at)
    groups = [np.array(members) for members in alike.values()]
    if not groups:
        return np.empty((0, 2), int)
    firsts = np.array([members[0] for members in groups])
    linked = _linked(topical[firsts], index.matrix[rows[firsts]], index.kinds, threshold)
    pairs, crowded, proposed = [], 0, _count_pairs(linked, groups)
    for members, (start, end) in zip(groups, itertools.pairwise(linked.indptr), strict=True):
        partners = np.concatenate([groups[other] for other in linked.indices[start:end]])
        if proposed <= MAX_PAIRS or len(partners) <= MAX_PARTNERS + 1:
            pairs.append(np.column_stack([np.repeat(members, len(partners)), np.tile(partners, len(members))]))
        else:
            pairs += _closest(members, partners, index.matrix[rows[members]], index.matrix[rows[partners]], index)
            crowded += len(members)
    ordered = np.sort(np.concatenate(pairs), axis=1)
    kept = np.unique(ordered[ordered[:, 0] != ordered[:, 1]], axis=0)
    if skipped := proposed - len(kept):
        warnings.warn(
            f"{crowded:,} sentences are each like more than {MAX_PARTNERS} others, and were judged against the "
            f"{MAX_PARTNERS} closest. That left {skipped:,} pairs out; audit the list in parts to judge more of them.",
            FeatureAlgWarning,
            stacklevel=5,
        )
    return np.asarray(rows[kept])


def _linked(topical: Matrix, terms: Matrix, kinds: Matrix, threshold: float) -> Matrix:
    """Return the symmetric relation of the rows in which one lies within the other's terms and their kinds."""
    sizes = np.diff(topical.indptr)
    linked = sparse.eye_array(len(sizes), format="csr")
    # "Every animal eats meat" and "Every dog eats food" are each narrower in one word. Between longer sentences,
    # the threshold leaves room for that.
    for is_taken, related in ((sizes > 0, kinds), ((sizes > 0) & (sizes <= _FEW_TERMS), kinds + kinds.T)):
        if len(rows := np.flatnonzero(is_taken)) > 1:
            links = join(Space(topical[rows]), Space((terms[rows] @ related).sign()), "weeds_prec", threshold=threshold)
            inner, outer = rows[links.premises], rows[links.hypotheses]
            # Any long sentence has some kind of "event" or "activity", so it must also share the words themselves.
            shared = topical[inner].multiply(terms[outer]).sum(axis=1) / topical.sum(axis=1)[inner]
            kept = (shared >= threshold / 2) | (sizes[outer] <= 2 * sizes[inner])
            linked += sparse.csr_array((links.scores[kept], (inner[kept], outer[kept])), linked.shape)
    return linked + linked.T


def _count_pairs(linked: Matrix, groups: list[Array]) -> int:
    sizes = np.array([len(members) for members in groups])
    return int(sizes @ (linked.sign() @ sizes) - sizes.sum()) // 2


def _closest(members: Array, partners: Array, own: Matrix, theirs: Matrix, index: SentenceIndex) -> Iterator[Array]:
    """Yield the pairs of each member with the partners that differ least from it, amounts included."""
    weighted = (theirs @ sparse.diags_array(index.weights)).T
    for block in slices(len(members), max(1, _CELLS_PER_BLOCK // len(partners))):
        differing = weighted.sum(axis=0) - 2 * (own[block] @ weighted).toarray()
        nearest = np.argsort(differing, axis=1, kind="stable")[:, : MAX_PARTNERS + 1]
        yield np.column_stack([np.repeat(members[block], nearest.shape[1]), partners[nearest].ravel()])


def judged_pairs(
    pairs: Sequence[tuple[str, str]], reasoner: Reasoner, progress: Progress | None = None
) -> Iterator[tuple[str, str, str, list[Judgment]]]:
    """Yield each related pair, the narrower sentence first, with its relation and the judgments that show it."""
    for batch in slices(len(pairs), _PAIRS_PER_BATCH):
        left_open = pairs[batch]
        for with_model in (False, True)[: 1 + (reasoner.model is not None)]:
            asked, left_open = left_open, []
            both_ways = [way for first, second in asked for way in ((first, second), (second, first))]
            judgments = list(reasoner.judge_all(both_ways, counterexamples=with_model, model=with_model))
            for pair, forward, backward in zip(asked, judgments[::2], judgments[1::2], strict=True):
                if related := _relation(*pair, forward, backward):
                    yield related
                else:
                    left_open.append(pair)
        if progress:
            progress(batch.stop, len(pairs))


def _relation(
    first: str, second: str, forward: Judgment, backward: Judgment
) -> tuple[str, str, str, list[Judgment]] | None:
    opposed = [judgment for judgment in (forward, backward) if judgment.label == CONTRADICTION]
    # Contradiction is symmetric, so a model that sees it only one way is guessing.
    if len(opposed) == 2 or (opposed and opposed[0].basis == PROOF):
        return first, second, "contradicts", opposed[:1]
    if opposed:
        return None
    if forward.label == ENTAILMENT == backward.label:
        return first, second, "same", [forward, backward]
    if forward.label == ENTAILMENT:
        return first, second, "entails", [forward]
    return (second, first, "entails", [backward]) if backward.label == ENTAILMENT else None
