"""What element-wise composition, the tensor product and contraction do to features."""

import functools
from typing import Any

import numpy as np

from featurealg.algebra.composition import compose, contract
from featurealg.algebra.operators import OPERATORS
from featurealg.algebra.support import Support, restricted_union
from featurealg.algebra.vector import Vector
from featurealg.laws import cases
from featurealg.laws.notation import (
    ANY_SIGN,
    array,
    close,
    dense_rows,
    features,
    intersection,
    meets,
    of_any_sign,
    union,
    vec,
    within,
)
from featurealg.laws.record import Chapter
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import NumericalError

CHAPTER = Chapter("Composition")
law, refuted = CHAPTER.law, CHAPTER.refuted
two = cases.words(2)


@law("u ≤ v ⇒ u ⊑ v", "§5", cases.to_the_limits(cases.dominated), when=Vector.__le__)
def dominance_implies_inclusion(u: Vector, v: Vector) -> bool:
    return u.support <= v.support


@refuted("u ⊑ v ⇒ u ≤ v", "§5", (vec(2), vec(1)), instead=dominance_implies_inclusion)
def inclusion_implies_dominance(u: Vector, v: Vector) -> bool:
    return not within(u, v) or u <= v


@law("F(c·u) = F(u)", "Eq 3", cases.joined(cases.words(1), cases.one_of(2, 0.1, 1e-9, 1e9)), given="c > 0")
def features_ignore_scale(u: Vector, c: float) -> bool:
    return (c * u).support == u.support


@law("u + v = v + u and u ⊙ v = v ⊙ u", "Eq 1", two)
def word_order_is_lost(u: Vector, v: Vector) -> bool:
    return u + v == v + u and u * v == v * u


@law("F(u + v) = F(u) ∪ F(v)", "Eq 10", two)
def addition_unites(u: Vector, v: Vector) -> bool:
    return (u + v).support == u.support | v.support


@refuted("F(u + v) = F(u) ∪ F(v)", "Eq 10", (array(1), array(-1)), instead=addition_unites, given=ANY_SIGN)
def signed_addition_unites(u: Array, v: Array) -> bool:
    return features(u + v) == features(u) | features(v)


@law("F(u ⊙ v) = F(u) ∩ F(v)", "Eq 11", two, matters=meets)
def multiplication_intersects(u: Vector, v: Vector) -> bool:
    return (u * v).support == u.support & v.support


@law("F(u ⊙ v) = F(u) ∩ F(v)", "Eq 11", cases.signed(two), given=ANY_SIGN, matters=lambda u, v: np.any(u * v))
def signed_multiplication_intersects(u: Array, v: Array) -> bool:
    return features(of_any_sign(OPERATORS["multiply"], u, v)) == features(u) & features(v)


@law(
    "F(u ⊙ … ⊙ u) = F(u), or compose raises",
    "Eq 11",
    cases.joined(cases.narrow(cases.words(1)), cases.one_of(2, 40, 300)),
)
def underflow_is_never_silent(u: Vector, factors: int) -> bool:
    try:
        return compose([300**-0.5 * u] * factors, "multiply").support == u.support
    except NumericalError:
        return True


@refuted(
    "F(u ⊙ … ⊙ u) = F(u)",
    "Eq 11",
    (array(300**-0.5), 262),
    instead=underflow_is_never_silent,
    given="plain float64 arithmetic",
)
def float_multiplication_intersects(u: Array, factors: int) -> bool:
    with np.errstate(under="ignore"):
        return features(functools.reduce(np.multiply, [u] * factors)) == features(u)


@law("F(max(u, v)) = F(u) ∪ F(v)", "Eq 13", cases.to_the_limits(two))
def max_unites(u: Vector, v: Vector) -> bool:
    return compose([u, v], "max").support == u.support | v.support


@law("F(min(u, v)) = F(u) ∩ F(v)", "Eq 14", cases.to_the_limits(two), matters=meets)
def min_intersects(u: Vector, v: Vector) -> bool:
    return compose([u, v], "min").support == u.support & v.support


@refuted("F(max(u, v)) = F(u) ∪ F(v)", "Eq 13", (array(0), array(-1)), instead=max_unites, given=ANY_SIGN)
def signed_max_unites(u: Array, v: Array) -> bool:
    return features(np.maximum(u, v)) == features(u) | features(v)


@refuted("F(min(u, v)) = F(u) ∩ F(v)", "Eq 14", (array(0), array(-1)), instead=min_intersects, given=ANY_SIGN)
def signed_min_intersects(u: Array, v: Array) -> bool:
    return features(np.minimum(u, v)) == features(u) & features(v)


@refuted("F(min(u, v)) = F(u + v)", "§4.1", (vec(1), vec(0)), instead=min_intersects)
def min_goes_with_addition(u: Vector, v: Vector) -> bool:
    return compose([u, v], "min").support == (u + v).support


@law("F(v₁ + … + vₙ) = F(max(v₁, …, vₙ)) = ⋃F(vᵢ)", "Eq 10, 13", cases.sentence)
def long_sums_unite(words: list[Vector]) -> bool:
    return compose(words, "add").support == compose(words, "max").support == union(word.support for word in words)


@law(
    "F(v₁ ⊙ … ⊙ vₙ) = F(min(v₁, …, vₙ)) = ⋂F(vᵢ)",
    "Eq 11, 14",
    cases.sentence,
    matters=lambda words: intersection(word.support for word in words),
)
def long_products_intersect(words: list[Vector]) -> bool:
    shared = intersection(word.support for word in words)
    return compose(words, "multiply").support == compose(words, "min").support == shared


@law(
    "F(v₁ ⊗ … ⊗ vₙ) = F(v₁) × … × F(vₙ)",
    "Eq 12",
    cases.narrow(cases.of_lengths(cases.sentence, 2, 3, 4)),
    matters=lambda words: cases.filled(*words),
)
def tensor_pairs_features(words: list[Vector]) -> bool:
    product = functools.reduce(Support.product, [word.support for word in words])
    # Both sides above number their columns by the same code, so numpy's numbering is held against them.
    return compose(words, "tensor").support == product == features(functools.reduce(np.kron, dense_rows(words)))


@law("F(u ⊗ v) = F(u) × F(v)", "Eq 12", cases.signed(two), given=ANY_SIGN)
def signed_tensor_pairs_features(u: Array, v: Array) -> bool:
    pairs = {i * len(v) + j for i in features(u) for j in features(v)}
    return features(of_any_sign(OPERATORS["tensor"], u, v)) == pairs


@refuted("F(u ⊗ v) = {(i, i) : i ∈ F(u) ∩ F(v)}", "Eq 12", (vec(0, 1), vec(1, 0)), instead=tensor_pairs_features)
def tensor_pairs_equal_indices(u: Vector, v: Vector) -> bool:
    return compose([u, v], "tensor").support == {i * v.width + i for i in u.support & v.support}


@law("(u ⊗ v)ᵢᵢ = (u ⊙ v)ᵢ", "Eq 11, 12", cases.narrow(two, 64), matters=meets)
def tensor_diagonal_is_product(u: Vector, v: Vector) -> bool:
    return close(Vector(compose([u, v], "tensor").to_numpy()[:: v.width + 1]), u * v)


@law("F(αu + βv) = F(u) ∪ F(v)", "", cases.joined(two, cases.one_of(0.4, 1e-9), cases.one_of(0.6, 5)), given="α, β > 0")
def weighted_addition_unites(u: Vector, v: Vector, alpha: float, beta: float) -> bool:
    phrase = OPERATORS["weighted_add"].with_options(alpha=alpha, beta=beta)(u, v)
    return phrase.support == u.support | v.support and close(phrase, alpha * u + beta * v)


@law(
    "F(⟨u, u⟩v + (λ − 1)⟨u, v⟩u) = ⋃{F(v) if u ≠ 0, F(u) if u meets v}",
    "",
    cases.joined(two, cases.one_of(2, 1.5, 20)),
    given="λ > 1",
)
def dilation_unites_if_words_meet(u: Vector, v: Vector, stretch: float) -> bool:
    phrase = OPERATORS["dilation"].with_options(stretch=stretch)(u, v)
    return phrase.support == restricted_union([v.support, u.support], [u.support, meets(u, v)])


@refuted("F(dilation(u, v)) = F(u) ∪ F(v)", "", (vec(1, 0), vec(0, 1)), instead=dilation_unites_if_words_meet)
def dilation_unites(u: Vector, v: Vector) -> bool:
    return compose([u, v], "dilation").support == u.support | v.support


def _matrix_of(columns: list[Any], v: Any) -> tuple[Array, Any]:
    """Repeat some vectors as the columns of a matrix that is as wide as v."""
    rows = dense_rows(columns) if isinstance(v, Vector) else np.array(columns)
    return np.resize(rows, (rows.shape[1], rows.shape[1])).T, v


def _cube_of(fibers: list[Vector], s: Vector, o: Vector) -> tuple[Array, Vector, Vector]:
    return np.resize(dense_rows(fibers), (s.width, o.width, s.width)).transpose(0, 2, 1), s, o


@law(
    "F(M × v) = ⋃{F(Mᵢ) : i ∈ F(v)}",
    "Eq 15, 16",
    cases.changed(cases.narrow(cases.joined(cases.sentence, cases.words(1)), 32), _matrix_of),
    given="Mᵢ is column i",
    matters=lambda matrix, v: np.any(matrix @ v.to_numpy()),
)
def matrix_unites_columns(matrix: Array, v: Vector) -> bool:
    columns = [Support(features(column), len(column)) for column in matrix.T]
    return contract(matrix, v).support == restricted_union(columns, [i in v.support for i in range(v.width)])


@law(
    "F(M × v) ⊆ ⋃{F(Mᵢ) : i ∈ F(v)}",
    "Eq 15",
    cases.changed(cases.signed(cases.joined(cases.sentence, cases.words(1))), _matrix_of),
    given=ANY_SIGN,
    matters=lambda matrix, v: np.any(matrix @ v),
)
def signed_matrix_stays_within_columns(matrix: Array, v: Array) -> bool:
    return features(of_any_sign(contract, matrix, v)) <= features(matrix[:, v != 0].any(axis=1))


@refuted(
    "F(M × v) = ⋃{F(Mᵢ) : i ∈ F(v)}",
    "Eq 15",
    (array([1, 1]), array(1, -1)),
    instead=signed_matrix_stays_within_columns,
    given=ANY_SIGN,
)
def signed_matrix_unites_columns(matrix: Array, v: Array) -> bool:
    return features(matrix @ v) == features(matrix[:, v != 0].any(axis=1))


@law(
    "F(s × T × o) = ⋃{F(T[i, :, k]) : i ∈ F(s), k ∈ F(o)}",
    "Eq 16, 20",
    cases.changed(cases.narrow(cases.joined(cases.sentence, two), 5), _cube_of),
    given="axes (subject, output, object)",
)
def cube_unites_fibers(cube: Array, s: Vector, o: Vector) -> bool:
    places = list(np.ndindex(s.width, o.width))
    fibers = [Support(features(cube[i, :, k]), cube.shape[1]) for i, k in places]
    return contract(cube, s, o).support == restricted_union(
        fibers, [i in s.support and k in o.support for i, k in places]
    )


@refuted(
    "a cube may be read as (subject, object, output)",
    "Eq 2",
    (array([[0, 0], [0, 0]], [[0.5, 0], [0.5, 0]]), vec(0, 1), vec(0, 1)),
    instead=cube_unites_fibers,
    given="the cube of Eq 20",
)
def cube_axes_are_interchangeable(cube: Array, s: Vector, o: Vector) -> bool:
    return contract(cube, s, o) == contract(cube.transpose(0, 2, 1), s, o)
