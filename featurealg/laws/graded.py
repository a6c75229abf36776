"""Graded lifting: what a measure guarantees of two phrases, given its scores of their words.

With sᵢ = m(uᵢ, vᵢ) and s = m(u₁ ∘ u₂ ∘ …, v₁ ∘ v₂ ∘ …), each law relates s to the sᵢ. The words have features.
"""

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from hypothesis import strategies as st

from featurealg.algebra.labels import Labels
from featurealg.algebra.operators import Operator, takes_words
from featurealg.algebra.vector import Vector, features_of
from featurealg.laws import cases
from featurealg.laws.cases import Case, Source
from featurealg.laws.climbing import climb
from featurealg.laws.notation import Words
from featurealg.laws.operators import Composer
from featurealg.laws.properties import Scorer
from featurealg.laws.record import Chapter
from featurealg.laws.small import NO_GRID, Batch, Grid
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError

#: From the words' scores, along the first axis, to what the phrase's score is held against.
Bound: TypeAlias = Callable[[Array], Any]
#: A weight of 10 lets one word outweigh the other, which is how a geometric mean comes to fail.
_GRIDS = [Grid(width, weights) for width in range(1, 5) for weights in ((0, 1), (0, 1, 2), (0, 1, 10), (0, 1, 2, 3))]
#: A grid is tried if its words make at most this many phrases, of which this many differ. All pairs are scored.
_MOST_PHRASES, _MOST_DISTINCT = 700, 128


def _at_least(score: Any, bound: Any) -> Any:
    return (score >= bound) | _equal(score, bound)


def _equal(score: Any, bound: Any) -> Any:
    return np.isclose(score, bound, rtol=1e-9, atol=1e-12)


class _Scores(NamedTuple):
    """Every pair of phrases on a grid: `words[i, p, h]` scores their words at place i, and `whole[p, h]` them."""

    phrases: list[Words]
    words: Array
    whole: Array


def _scores_on(grid: Grid, length: int, m: Scorer, op: Composer) -> _Scores | None:
    """Score each distinct pair once, as a matrix. That is a hundred times as fast as running the cases."""
    vectors = grid.vectors[1:]
    places = np.array(list(itertools.product(range(len(vectors)), repeat=length)))
    phrases = [[vectors[at] for at in row] for row in places.tolist()]
    distinct: dict[Vector, int] = {}
    numbers = []
    for phrase in phrases:
        numbers.append(distinct.setdefault(op(phrase), len(distinct)))
        if len(distinct) > _MOST_DISTINCT:
            return None
    of_words = m.pairwise(vectors)
    words = np.array([of_words[np.ix_(column, column)] for column in places.T])
    return _Scores(phrases, words, m.pairwise(list(distinct))[np.ix_(numbers, numbers)])


def _filled(premise: Words, hypothesis: Words) -> Case:
    """Give each empty word the first feature of its match, or else the first column."""

    def filled(word: Vector, match: Vector) -> Vector:
        column = match.support.columns[:1] if match.support else np.zeros(1, np.int64)
        return word if word.support else cases.sparse_vector(np.ones(1), column, features_of(word))

    return list(map(filled, premise, hypothesis)), list(map(filled, hypothesis, premise))


def _nearly(premise: Words, hypothesis: Words) -> Case:
    """From words that are included, make words that have a little more: a sixteenth of their neighbors."""
    return [u | other / 16 for u, other in zip(premise, hypothesis[1:] + hypothesis[:1], strict=True)], hypothesis


def _alike(width: int | None, u: Vector, v: Vector, length: int, fixed: int, skew: float) -> Case:
    """Return copies of one pair of words, so that all score alike and a minimum is tight.

    The first `fixed` columns are common to all. The others are moved, to columns of their own if there is room.
    """
    features, start = Labels(width or u.width), min(fixed, u.width - 1)
    stride = u.width - start if width else 1

    def copy(word: Vector, place: int) -> Vector:
        columns = word.support.columns.astype(np.int64)
        moved = np.where(columns < start, columns, start + (columns - start + place * stride) % (len(features) - start))
        order = np.argsort(moved)
        return cases.sparse_vector((skew if place else 1) * word.weights[order], moved[order], features)

    return tuple([copy(word, place) for place in range(length)] for word in (u, v))


def _graded_sentences(source: Source) -> st.SearchStrategy[Case]:
    """Draw phrases whose words entail fully, nearly, all to the same degree, or not at all."""
    included, dominated, unrelated = cases.sentences("inclusion"), cases.sentences("dominance"), cases.phrases(2)
    if source.space is not None:
        return unrelated(source) | included(source)
    pairs = cases.adapted(cases.either(cases.words(2), cases.all_but_one), lambda _: cases.SMALL)
    settings = (cases.one_of(*values) for values in (source.lengths, (1, 0, 2), (1, 1, 16)))
    alike = cases.changed(cases.joined(pairs, *settings), functools.partial(_alike, source.width))
    same = cases.changed(cases.sentence, lambda words: (words, words))
    sorts = (unrelated, alike, alike, included, dominated, cases.changed(dominated, _nearly), same)
    # On the grid sums are exact, and no score rounds to its best.
    return cases.on_grid(cases.changed(lambda _: st.one_of([sort(source) for sort in sorts]), _filled))(source)


@functools.lru_cache(1)  # The same object for each measure, so that what was drawn is found again.
def _cases_for(op: Composer) -> cases.Cases:
    return op.fitted(cases.drawn_as(cases.phrases(2), _graded_sentences))


class _Subject:
    """A measure and an operator, with what several laws ask of them."""

    def __init__(self, m: Scorer, op: Composer) -> None:
        self.m, self.op = m, op
        self.cases = _cases_for(op)
        self.scores_on = functools.cache(lambda grid, length: _scores_on(grid, length, m, op))
        # The antecedent, the claim and the count each ask for the same scores.
        self._of_words = functools.lru_cache(1)(lambda *sides: m.word_for_word(*map(list, sides)))

    @functools.cached_property
    def lengths(self) -> list[int]:
        """The two shortest lengths of phrase that the operator takes."""
        return [shape.vectors // 2 for shape in cases.shapes_of(self.cases)[:2]]

    def of_words(self, premise: Words, hypothesis: Words) -> Array:
        return self._of_words(tuple(premise), tuple(hypothesis))


class _Lifting(NamedTuple):
    """The claim that a phrase's score stands in a relation to a bound, which is made of its words' scores."""

    subject: _Subject
    relation: Callable[[Any, Any], Any]
    bound: Bound
    when: Bound = lambda words: np.ones(words.shape[1:], bool)

    def applies(self, premise: Words, hypothesis: Words) -> bool:
        return bool(
            premise and cases.filled(*premise, *hypothesis) and self.when(self.subject.of_words(premise, hypothesis))
        )

    def matters(self, premise: Words, hypothesis: Words) -> bool:
        return bool(self.bound(self.subject.of_words(premise, hypothesis)) > self.subject.m.least)

    def terms(self, premise: Words, hypothesis: Words) -> tuple[float, float]:
        m, op = self.subject.m, self.subject.op
        return m(op(premise), op(hypothesis)), float(self.bound(self.subject.of_words(premise, hypothesis)))

    def holds(self, premise: Words, hypothesis: Words) -> bool:
        m, op, (score, bound) = self.subject.m, self.subject.op, self.terms(premise, hypothesis)
        # A test of u ≤ v jumps at equality, which a long composition may miss in its last digit.
        return bool(self.relation(score, bound) or self.relation(m(op(premise), (1 + 1e-13) * op(hypothesis)), bound))

    def small(self) -> Iterator[Batch]:
        for length, grid in itertools.product(self.subject.lengths, _GRIDS):
            if (len(grid.weights) ** grid.width - 1) ** length > _MOST_PHRASES:
                continue
            try:
                scores = self.subject.scores_on(grid, length)
            except Exception:  # Run case by case, the law will raise it again, and show on which.
                phrases = list(map(list, itertools.product(grid.vectors[1:], repeat=length)))
                yield Batch(grid, length, itertools.product(phrases, repeat=2))
                continue
            if scores is not None:
                yield self._screened(grid, scores)

    def _screened(self, grid: Grid, scores: _Scores) -> Batch:
        with np.errstate(all="ignore"):
            met, bounds = self.when(scores.words), self.bound(scores.words)
            held = ~met | self.relation(scores.whole, bounds)
        suspects = ((scores.phrases[p], scores.phrases[h]) for p, h in np.argwhere(~held))
        counts = map(np.count_nonzero, (held, held & met, held & met & (bounds > self.subject.m.least)))
        return Batch(grid, len(scores.words), suspects, *map(int, counts))

    def near_tight(self) -> Iterator[Batch]:
        """Climb toward phrases that score below their bound."""
        m, length = self.subject.m, self.subject.lengths[0]
        # A step changes one word, so the other phrase is as it was.
        composed = functools.lru_cache(256)(lambda *words: self.subject.op(list(words)))

        def margins(tried: list[Words]) -> Array:
            sides = [[case[:length] for case in tried], [case[length:] for case in tried]]
            try:
                words = m.word_for_word(*(list(itertools.chain(*side)) for side in sides))
                whole = m.word_for_word(*([composed(*phrase) for phrase in side] for side in sides))
            except Exception:  # As above.
                return np.full(len(tried), -np.inf)
            with np.errstate(all="ignore"):
                bounds = self.bound(words.reshape(-1, length).T)
                relative = np.where(bounds == 0, np.inf, (whole - bounds) / np.abs(bounds))
                return np.where(self.relation(whole, bounds), np.fmax(relative, 0), -np.inf)

        for tried, found in climb(2 * length, margins):
            suspects = [(case[:length], case[length:]) for case, margin in zip(tried, found, strict=True) if margin < 0]
            cleared = len(tried) - len(suspects)
            yield Batch(NO_GRID, length, suspects, cleared, cleared, int(np.isfinite(found).sum()))


def graded_laws(measure: Any, operator: Any) -> Chapter:
    """Return the laws of a measure m and an operator ∘ together, stated about these."""
    chapter = Chapter("Laws of a measure and an operator", (graded_laws, (measure, operator)))
    chapter.needed = (("lifts_by_minimum", "lifts_by_product"),)
    subject = _Subject(Scorer(measure), operator if isinstance(operator, Composer) else composer_of(operator))
    least, product, best = functools.partial(np.min, axis=0), functools.partial(np.prod, axis=0), subject.m.best

    def state(name: str, formula: str, claim: _Lifting, *, climbs: bool = False) -> None:
        parts: dict[str, Any] = {"when": claim.applies, "matters": claim.matters, "shows": claim.terms}
        parts |= {"small": claim.small, "near_tight": claim.near_tight if climbs else None}
        chapter.law(formula.replace("@", "m(u₁ ∘ u₂, v₁ ∘ v₂)"), "", subject.cases, name=name, **parts)(claim.holds)

    state("lifts_by_minimum", "@ ≥ min m(uᵢ, vᵢ)", _Lifting(subject, _at_least, least), climbs=True)
    state("lifts_by_product", "@ ≥ ∏ m(uᵢ, vᵢ)", _Lifting(subject, _at_least, product), climbs=True)
    state("multiplies_scores", "@ = ∏ m(uᵢ, vᵢ)", _Lifting(subject, _equal, product))
    in_full = _Lifting(subject, _equal, least, lambda words: subject.m.is_full(words).all(axis=0))
    state("lifts_full_scores", f"every m(uᵢ, vᵢ) = {best:g} ⇒ @ = {best:g}", in_full)
    return chapter


def composer_of(operator: Any) -> Composer:
    """Return an operator on vectors as one that composes phrases of any length, if it can."""
    if isinstance(operator, Operator) and takes_words(operator):
        raise InputError(f"{operator!r} composes words that it knows, so no bound on all vectors is about it.")
    return Composer(operator).folded()
