import pickle

import numpy as np
import pytest
from scipy import sparse

import featurealg as fa

DENSE = np.array([[2, 0, 1], [0, 0, 0], [0, 3, 1]])


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint64, np.float32, np.longdouble])
@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "bsr", "dia", "dok", "lil"])
@pytest.mark.parametrize("kind", ["array", "matrix"])
def test_any_scipy_format_becomes_canonical(layout, kind, dtype):
    matrix = fa.Space(getattr(sparse, f"{layout}_{kind}")(DENSE.astype(dtype))).matrix
    assert isinstance(matrix, sparse.csr_array) and matrix.dtype == np.float64
    assert matrix.nnz == 4 and np.array_equal(matrix.toarray(), DENSE.astype(dtype))


@pytest.mark.parametrize("dense", [DENSE.tolist(), DENSE.astype(np.float16), DENSE.astype(">f8"), DENSE.T.copy().T])
def test_any_dense_array_goes_in(dense):
    assert np.array_equal(fa.Space(dense).matrix.toarray(), DENSE)


def test_untidy_input_is_tidied_in_a_copy():
    given = sparse.csr_array(([1.0, 0.0, 2.0, 4.0], [2, 1, 0, 2], [0, 4]), shape=(1, 3))
    space = fa.Space(given)
    assert (space.matrix.indices.tolist(), space.matrix.data.tolist()) == ([0, 2], [2, 5])
    assert (given.indices.tolist(), given.data.tolist()) == ([2, 1, 0, 2], [1, 0, 2, 4])


def test_a_space_never_aliases_its_input_and_cannot_be_changed():
    given = sparse.csr_array(DENSE.astype(float))
    space = fa.Space(given)
    given.data[:], given.indices[:] = 9, 0
    space.matrix.data = np.zeros(4)
    assert np.array_equal(space.matrix.toarray(), DENSE)
    for frozen in (space, pickle.loads(pickle.dumps(space))):
        with pytest.raises(ValueError, match="read-only"):
            frozen.matrix.data[0] = 1


def test_duplicates_of_a_small_type_do_not_wrap_around():
    assert fa.Space(sparse.coo_array((np.int8([100, 100]), ([0, 0], [0, 0]))))[0].weights.tolist() == [200]


def test_an_integer_is_a_row_and_a_string_a_label():
    space = fa.Space(DENSE, ["2", "1", "0"])
    assert space[0] == space["2"] != space["0"]


def test_signed_weights_can_be_clipped_or_split():
    assert fa.Space([[1, -2]], negative="clip").matrix.toarray().tolist() == [[1, 0]]
    split = fa.Space([[1, -2]], features=["a", "b"], negative="split")
    assert split[0].top() == [("b-", 2), ("a+", 1)]


def test_select_keeps_the_order_asked_for(pets):
    chosen = pets.select(["cat", "dog"], ["fur", "bark"])
    assert (chosen.words, chosen.features) == (["cat", "dog"], ["fur", "bark"])
    assert chosen.matrix.toarray().tolist() == [[2, 0], [2, 3]]


def test_an_unknown_word_offers_near_spellings(pets):
    with pytest.raises(KeyError, match=r"unknown word 'aminal'\. Did you mean 'animal'"):
        pets["aminal"]
    with pytest.raises(IndexError, match="from 0 to 5"):
        pets[-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, -0.42]], ["king"]), "row 'king', column 1 is -0.42.*clip"),
        (([[1, np.inf]],), "row 0, column 1 is inf.*finite"),
        (([[np.nan]],), "finite"),
        (([[1j]],), "real numbers"),
        (([[1], [1, 2]],), "unequal widths"),
        (([1, 2],), "2-D"),
        (([[1], [2]], ["a", "a"]), "'a' is repeated"),
        (([[1], [2]], ["a"]), "1 words but the matrix needs 2"),
        (([[1], [2]], [1, 2]), "strings"),
        (([[1], [2]], "ab"), "list of strings"),
        ((np.ma.masked_equal([[1, 2]], 2),), "masked"),
        ((sparse.coo_array(([1e308, 1e308], ([0, 0], [0, 0]))),), "finite"),
    ],
)
def test_bad_input_names_the_cause(arguments, message):
    with pytest.raises(fa.InputError, match=message):
        fa.Space(*arguments)
