import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline

import featurealg as fa

PETS = (["dog", "cat"], ["bark", "fur", "purr"], [[2, 1, 0], [0, 1, 1]])
DOCUMENTS = ["bark fur bark", "fur purr"]


def parts(space):
    return list(space.words), list(space.features), space.matrix.toarray().tolist()


@pytest.mark.parametrize("cat", [{"purr": True, "fur": 1.0}, ["fur", "purr", "fur"], {"purr", "fur"}])
@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_dicts_of_weights_or_tags(cat, kind):
    assert parts(fa.Space.from_dict({"dog": kind({"bark": np.int8(2), "fur": 1}), "cat": cat})) == PETS


def test_an_empty_row_and_a_zero_keep_their_labels():
    space = fa.Space.from_dict({"a": {}, "b": {"x": 0}})
    assert (parts(space), space.matrix.nnz) == ((["a", "b"], ["x"], [[0], [0]]), 0)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"dog": "bark"}, "dict of weights or a list of tags"),
        ({"dog": 3}, "dict of weights or a list of tags"),
        ({"dog": {"bark": "2"}}, "'dog', feature 'bark' is '2'"),
        ({"dog": {"bark": float("nan")}}, "finite"),
        ({"dog": {"bark": -1}}, "non-negative"),
        ({"dog": [1, 2]}, "features must be strings"),
        ({1: ["bark"]}, "words must be strings"),
    ],
)
def test_bad_dicts(rows, message):
    with pytest.raises(fa.InputError, match=message):
        fa.Space.from_dict(rows)


@pytest.mark.parametrize(
    "store",
    [
        lambda frame: frame,
        lambda frame: frame.astype({"bark": "Int64", "fur": bool, "purr": np.float32}),
        lambda frame: frame.astype(pd.SparseDtype(int, 0)),
        lambda frame: frame.astype(pd.SparseDtype(int, 1)),
        lambda frame: frame.where(frame > 0).astype(pd.SparseDtype(float)),
        lambda frame: pd.DataFrame.sparse.from_spmatrix(sparse.csr_matrix(frame, dtype=float), *PETS[:2]),
    ],
)
def test_dense_and_sparse_frames(store):
    assert parts(fa.Space.from_frame(store(pd.DataFrame(PETS[2], *PETS[:2])))) == PETS


def test_a_frame_is_copied_and_its_labels_become_text():
    frame = pd.DataFrame([[1.0, 2.0]], index=[1984])
    space = fa.Space.from_frame(frame)
    frame.iloc[0, 0] = 9
    assert parts(space) == (["1984"], ["0", "1"], [[1, 2]])


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (pd.DataFrame({"word": ["dog"], "bark": [1]}), "column 'word'.*set_index"),
        (pd.DataFrame({"bark": pd.array([None], "Int64")}, ["dog"]), "row 'dog', column 0 is nan"),
        (pd.DataFrame({"bark": [1, 2]}, ["dog", "dog"]), "'dog' is repeated"),
    ],
)
def test_bad_frames(frame, message):
    with pytest.raises(fa.InputError, match=message):
        fa.Space.from_frame(frame)


def test_signed_dicts_and_frames_can_be_split():
    expected = (["a"], ["x+", "x-"], [[0, 2]])
    assert parts(fa.Space.from_dict({"a": {"x": -2}}, negative="split")) == expected
    assert parts(fa.Space.from_frame(pd.DataFrame({"x": [-2]}, ["a"]), negative="split")) == expected


@pytest.mark.parametrize(
    ("vectorizer", "documents"),
    [
        (CountVectorizer(), DOCUMENTS),
        (make_pipeline(CountVectorizer()), DOCUMENTS),
        (TfidfVectorizer(use_idf=False, norm=None), DOCUMENTS),
        (DictVectorizer(), [{"bark": 2, "fur": 1}, {"fur": 1, "purr": 1}]),
    ],
)
def test_an_unfitted_vectorizer_is_fitted(vectorizer, documents):
    assert parts(fa.Space.from_vectorizer(vectorizer, iter(documents), PETS[0])) == PETS


def test_a_fitted_vectorizer_keeps_its_vocabulary():
    space = fa.Space.from_vectorizer(CountVectorizer().fit(["fur wheel"]), DOCUMENTS)
    assert parts(space) == (["0", "1"], ["fur", "wheel"], [[1, 0], [1, 0]])


def test_a_hashing_vectorizer_has_numbered_features():
    space = fa.Space.from_vectorizer(HashingVectorizer(alternate_sign=False, norm=None), DOCUMENTS)
    assert (space.shape, sorted(space[0].weights)) == ((2, 2**20), [1, 2])
