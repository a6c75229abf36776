import itertools

import numpy as np
import pytest
from hypothesis import given
from scipy import sparse

import featurealg as fa
from featurealg import strategies


@given(strategies.tensors(2), strategies.tensors(3), strategies.vectors(), strategies.vectors())
def test_contraction_equals_einsum(matrix, cube, s, o):
    x, y = s.to_numpy(), o.to_numpy()
    np.testing.assert_allclose(fa.contract(matrix, s).to_numpy(), matrix.toarray() @ x, rtol=1e-13)
    for tensor in (cube, cube.toarray()):
        expected = np.einsum("i,ijk,k->j", x, cube.toarray(), y)
        np.testing.assert_allclose(fa.contract(tensor, s, o).to_numpy(), expected, rtol=1e-13)


def test_a_cubes_axes_are_subject_output_object():
    cube = np.arange(24).reshape(2, 3, 4)
    assert fa.contract(cube, [0, 1], [0, 0, 2, 0]) == fa.Vector(2 * cube[1, :, 2])
    with pytest.raises(fa.InputError, match=r"axis 0 .*\(subject, output, object\)"):
        fa.contract(cube, [0, 0, 2, 0], [0, 1])


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
def test_every_sparse_format_is_a_matrix(form):
    assert fa.contract(sparse.csr_array([[1, 0], [2, 3], [0, 0]]).asformat(form), [1, 2]) == fa.Vector([1, 8, 0])


def test_duplicates_are_summed_and_stored_zeros_dropped_in_a_copy():
    cube = sparse.coo_array((np.array([100, 100, 0], np.int8), ([0, 0, 0], [1, 1, 0], [0, 0, 0])), shape=(1, 2, 1))
    assert fa.contract(cube, [1], [1]) == fa.Vector([0, 200])
    assert cube.data.tolist() == [100, 100, 0]


def test_a_huge_cube_is_never_made_dense():
    width = 10**10
    cube = sparse.coo_array(([2.0], ([width - 1], [width - 2], [5])), shape=(width,) * 3)
    s, o = (fa.Vector(sparse.csr_array(([3.0], [column], [0, 1]), (1, width))) for column in (width - 1, 5))
    phrase = fa.contract(cube, s, o)
    assert (phrase.width, list(phrase.support), phrase.weights.tolist()) == (width, [width - 2], [18])


def test_a_space_names_the_output_by_its_words(pets):
    assert fa.contract(pets, pets["car"]).top(1) == [("car", 25)]


def test_a_space_and_a_vector_must_have_the_same_features(pets):
    with pytest.raises(fa.InputError, match="different features"):
        fa.contract(pets, pets.select(features=pets.features[::-1])["car"])


@pytest.mark.parametrize(
    ("tensor", "vectors", "error", "message"),
    [
        ([[1]], [[1], [1]], fa.InputError, "A matrix takes one vector"),
        ([1], [[1]], fa.InputError, "A matrix takes one vector"),
        ([[[0, 0], [0, -1]]], [[1], [1, 1]], fa.NegativeWeightError, "'0, 1', column 1"),
        ([[np.nan]], [[0]], fa.InputError, "finite"),
        ([[1e-200]], [[1e-200]], fa.NumericalError, "underflow"),
        ([[1e200]], [[1e200]], fa.NumericalError, "overflow"),
    ],
)
def test_bad_contractions_are_refused(tensor, vectors, error, message):
    with pytest.raises(error, match=message):
        fa.contract(tensor, *vectors)


@given(strategies.vectors(3), strategies.vectors(10**12))
def test_a_product_numbers_its_pairs_row_by_row(u, v):
    product = u.support.product(v.support)
    assert list(product) == [i * v.width + j for i, j in itertools.product(u.support, v.support)]
    assert product.width == 3 * 10**12


def test_a_product_names_its_pairs(pets):
    assert pets["car"].support.product(fa.Support([1], 2, ["a", "b"])).labels == ["move⊗b", "wheel⊗b"]


def test_a_product_past_a_limit_is_refused():
    with pytest.raises(fa.LimitError, match="width of a tensor product"):
        fa.Support([], 2**32).product(fa.Support([], 2**31))
    many = fa.Support(range(20_000), 20_000)
    with pytest.raises(fa.LimitError, match="400,000,000"):
        many.product(many)


def test_a_product_takes_a_support(pets):
    with pytest.raises(fa.InputError, match=r"vector\.support"):
        pets["car"].support.product(pets["dog"])


@given(strategies.spaces(4), strategies.vectors(4))
def test_a_restricted_union_keeps_the_gated_supports(space, gates):
    supports = [space[word].support for word in space]
    union = fa.restricted_union(iter(supports), gates.to_numpy())
    assert union == {column for row in gates.support for column in supports[row]}
    assert union.width == space.shape[1]


@pytest.mark.parametrize(
    ("supports", "gates", "message"),
    [
        ([fa.Support([0], 2)], [True, True], "1 supports and 2 gates"),
        ([], [], "at least one support"),
        ([fa.Support([0], 2), fa.Support([0], 3)], [True, False], "unequal widths"),
        ([fa.Vector([1])], [True], r"vector\.support"),
        ([fa.Support([0], 1)], fa.Support([0], 1), "truth values"),
        ([fa.Support([0], 1)], fa.Vector([1]), "truth values"),
    ],
)
def test_bad_restricted_unions_are_refused(supports, gates, message):
    with pytest.raises(fa.InputError, match=message):
        fa.restricted_union(supports, gates)
