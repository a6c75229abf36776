"""Vectors and whole spaces as sets. A space is read as its cells: a weight for each word and feature, by label."""

import operator
from typing import Any

import numpy as np
from hypothesis import strategies as st

from featurealg import strategies
from featurealg.algebra.composition import compose
from featurealg.algebra.labels import Names
from featurealg.algebra.sets import align, concat
from featurealg.algebra.space import Space, wrap_space
from featurealg.algebra.vector import Vector, features_of, stack
from featurealg.laws import cases
from featurealg.laws.notation import Words, meets, near, vec, within
from featurealg.laws.record import Chapter
from featurealg.measures.scoring import score
from featurealg.measures.table import MEASURES

CHAPTER = Chapter("Sets")
law, refuted = CHAPTER.law, CHAPTER.refuted
Cells = dict[tuple[str, str], float]
two, three = (cases.to_the_limits(cases.words(n)) for n in (2, 3))
#: The laws spell out every cell, so spaces are kept to this width.
_WIDEST = 1500


def _labeled(rows: Words, backward: bool) -> Space:
    """Return some rows over the features that they have, in either order."""
    space = wrap_space(stack(rows), Names(f"w{row}" for row in range(len(rows))), features_of(rows[0]))
    used, step = np.unique(space.matrix.indices)[:_WIDEST].tolist() or [0], -1 if backward else 1
    return space.select(space.words[::step], used[::step])


def _space(source: cases.Source) -> st.SearchStrategy[Space]:
    if source.space is not None:
        return st.builds(_labeled, strategies.phrases(space=source.space), st.booleans())
    if source.width is None:
        return strategies.labeled_spaces(weights=source.weights)
    return strategies.labeled_spaces(st.integers(1, 4), min(source.width, _WIDEST), crowded=True)


def spaces(n: int) -> cases.Cases:
    return cases.to_the_limits(lambda source: st.tuples(*[_space(source)] * n))


def cells(space: Space) -> Cells:
    found, words, features = space.matrix.tocoo(), list(space.words), list(space.features)
    places = zip(found.row.tolist(), found.col.tolist(), found.data.tolist(), strict=True)
    return {(words[row], features[column]): weight for row, column, weight in places}


def _same(*sides: Space) -> bool:
    first, *others = map(cells, sides)
    return all(other == first for other in others)


def _labels(space: Space) -> tuple[set[str], set[str]]:
    return set(space.words), set(space.features)


def _overlap(a: Space, b: Space, *_: Any) -> bool:
    return not cells(a).keys().isdisjoint(cells(b))


def _are_filled(*case: Any) -> bool:
    return all(part.matrix.nnz for part in case if isinstance(part, Space))


@law("u | v = max(u, v) and u & v = min(u, v)", "Eq 13, 14", two, matters=meets)
def bar_and_ampersand_are_max_and_min(u: Vector, v: Vector) -> bool:
    return u | v == compose([u, v], "max") and u & v == compose([u, v], "min")


@law("u.without(v) has the weights of u on F(u) − F(v), and no others", "", two, matters=meets)
def without_subtracts_features(u: Vector, v: Vector) -> bool:
    rest = u.without(v)
    return rest.support == u.support - v.support and np.array_equal(
        rest.weights, cases.weights_at(u, rest.support.columns)
    )


@refuted("(u | v).without(v) = u", "", (vec(1), vec(1)), instead=without_subtracts_features)
def without_undoes_union(u: Vector, v: Vector) -> bool:
    return (u | v).without(v) == u


@law("u.without(v) = 0 ⇔ u ⊑ v", "Eq 3", cases.pairs, side=within)
def nothing_is_left_of_an_included_vector(u: Vector, v: Vector) -> bool:
    return (not u.without(v).support) == within(u, v)


def _lattice_equations(a: Any, b: Any, c: Any) -> list[tuple[Any, ...]]:
    return [
        (a, a | a, a & a, a | (a & b), a & (a | b)),
        (a | b, b | a),
        (a & b, b & a),
        ((a | b) | c, a | (b | c)),
        ((a & b) & c, a & (b & c)),
        (a & (b | c), (a & b) | (a & c)),
    ]


_LATTICE = "| and & are idempotent, commutative and associative, and absorb and distribute over each other"


@law(_LATTICE, "", three)
def vectors_form_a_lattice(u: Vector, v: Vector, w: Vector) -> bool:
    return all(len(set(sides)) == 1 for sides in _lattice_equations(u, v, w))


@law(_LATTICE, "", spaces(3), given="cell for cell, by label", matters=_overlap)
def spaces_form_a_lattice(a: Space, b: Space, c: Space) -> bool:
    return all(_same(*sides) for sides in _lattice_equations(a, b, c))


@law("a | b has the labels of either, and the greater weight of each cell", "", spaces(2), matters=_overlap)
def union_takes_the_greater(a: Space, b: Space) -> bool:
    x, y, union = cells(a), cells(b), a | b
    labels = tuple(map(operator.or_, _labels(a), _labels(b)))
    return _labels(union) == labels and cells(union) == {at: max(x.get(at, 0), y.get(at, 0)) for at in x | y}


@law("a & b has the labels of both, and the lesser weight of each cell", "", spaces(2), matters=_overlap)
def intersection_takes_the_lesser(a: Space, b: Space) -> bool:
    x, y, common = cells(a), cells(b), a & b
    labels = tuple(map(operator.and_, _labels(a), _labels(b)))
    return _labels(common) == labels and cells(common) == {at: min(x[at], y[at]) for at in x if at in y}


@law("a.without(b) has the labels of a, and the cells of a that b lacks", "", spaces(2), matters=_overlap)
def without_subtracts_cells(a: Space, b: Space) -> bool:
    x, y, rest = cells(a), cells(b), a.without(b)
    return _labels(rest) == _labels(a) and cells(rest) == {at: weight for at, weight in x.items() if at not in y}


@law("a.T has each cell with its word and feature exchanged, and a.T.T = a", "", spaces(1), matters=_are_filled)
def transposing_is_an_involution(a: Space) -> bool:
    exchanged, back = {at[::-1]: weight for at, weight in cells(a).items()}, a.T.T
    return cells(a.T) == exchanged and (back.words, back.features) == (a.words, a.features) and _same(back, a)


@law("(a | b).T = a.T | b.T, and & and without alike", "", spaces(2), matters=_overlap)
def transposing_commutes_with_sets(a: Space, b: Space) -> bool:
    return all(_same(how(a, b).T, how(a.T, b.T)) for how in (operator.or_, operator.and_, Space.without))


@law("align(a, b) puts both over the features of either, and changes no word or cell", "", spaces(2), matters=_overlap)
def aligning_keeps_cells(a: Space, b: Space) -> bool:
    x, y = align(a, b)
    over_either = x.features == y.features and set(x.features) == {*a.features, *b.features}
    return over_either and (x.words, y.words) == (a.words, b.words) and _same(x, a) and _same(y, b)


# These see the empty columns that aligning adds.
_BLIND_TO_WIDTH = [
    name for name, measure in MEASURES.items() if "sapinc" not in name and measure.options.keys() <= {"alpha"}
]


@law(
    "two rows score the same after align, whether of one space or one of each",
    "",
    lambda source: st.tuples(_space(source), _space(source), st.sampled_from(_BLIND_TO_WIDTH)),
    given="measures that ignore width",
    matters=_are_filled,
)
def aligning_keeps_scores(a: Space, b: Space, measure: str) -> bool:
    (x, y), last = align(a, b), len(b) - 1
    by_label = Space.from_dict({"u": dict(a[0].top(a.shape[1])), "v": dict(b[last].top(b.shape[1])), "w": ["more"]})
    within_one = near(score(y[0], y[last], measure), score(b[0], b[last], measure))
    return within_one and near(score(x[0], y[last], measure), score(by_label["u"], by_label["v"], measure))


def _with_other_words(*parts: Space) -> cases.Case:
    return tuple(
        wrap_space(part.matrix, Names(word + "'" * at for word in part), part.features) for at, part in enumerate(parts)
    )


@law(
    "concat([a, b, c]) has the words of each in turn, and equals a | b | c",
    "",
    cases.changed(spaces(3), _with_other_words),
    given="no word is in two",
    matters=_are_filled,
)
def concatenating_is_a_disjoint_union(a: Space, b: Space, c: Space) -> bool:
    whole = concat([a, b, c])
    return whole.words == [*a, *b, *c] and cells(whole) == cells(a) | cells(b) | cells(c) == cells(a | b | c)


def _groupings(*hows: str) -> cases.Cases:
    """Return cases of a space, a group for each word that it may have, and an operator."""
    groups = st.lists(st.sampled_from(["g", "h"]), min_size=1, max_size=3)

    def dealt(a: Space, names: list[str], how: str) -> cases.Case:
        return a, {word: names[at % len(names)] for at, word in enumerate(a)}, how

    return lambda source: st.builds(dealt, _space(source), groups, st.sampled_from(hows))


def _members(a: Space, groups: dict[str, str]) -> dict[str, str]:
    return {word: group for word, group in groups.items() if word in a}


def _merges_rows(a: Space, groups: dict[str, str], _: str) -> bool:
    return _are_filled(a) and len(set(groups.values())) < len(groups)


@law(
    "a group's row is its words' rows, composed", "", _groupings("max", "add", "min", "multiply"), matters=_merges_rows
)
def grouping_composes_rows(a: Space, groups: dict[str, str], how: str) -> bool:
    members = _members(a, groups)
    grouped = a.group(members, how)
    rows = {name: compose([a[word] for word in members if members[word] == name], how) for name in members.values()}
    return {name: grouped[name] for name in grouped} == rows


@law(
    "word ≤ its group under max and add; group ≤ word under min",
    "",
    _groupings("max", "add", "min"),
    matters=_merges_rows,
)
def words_entail_their_group(a: Space, groups: dict[str, str], how: str) -> bool:
    members = _members(a, groups)
    grouped, entails = a.group(members, how), operator.ge if how == "min" else operator.le
    return all(entails(a[word], grouped[name]) for word, name in members.items())
