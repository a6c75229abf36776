"""Arguments that could be read as something else."""

import collections
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfTransformer
from sklearn.pipeline import make_pipeline

import featurealg as fa

FRAME = pd.DataFrame({"a": [3, 0], "b": [1, 2]})


@pytest.mark.parametrize(
    "pairs",
    [
        [{"dog": "cat", "animal": "car"}],
        [frozenset(["dog", "animal"])],
        [b"\0\1"],
        [fa.Support([0, 1], 6)],
        [(True, False)],
        [("dog", None)],
        [(0.0, 1.0)],
        {"dog": "animal"},
        np.ma.array([[0, 1]], mask=[[0, 1]]),
        pd.DataFrame({"hypothesis": ["animal"], "premise": ["dog"]}),
        [collections.namedtuple("Pair", "hypernym hyponym")("animal", "dog")],
    ],
)
def test_what_is_no_pair_is_refused(pets, pairs):
    with pytest.raises(fa.InputError, match="pair"):
        fa.score_pairs(pets, pairs, unknown="nan")


def test_a_column_of_pairs_is_read(pets):
    assert fa.score_pairs(pets, pd.Series([("dog", "animal")]), "inclusion").tolist() == [1]


@pytest.mark.parametrize("frame", [FRAME, FRAME.set_axis([0, 1], axis=1)])
def test_frames_are_matched_by_name(frame):
    swapped = frame.iloc[:, ::-1]
    assert fa.score(frame, swapped, "dominance").tolist() == [1, 1]
    assert fa.pairwise(frame, swapped, "dominance").diagonal().all()
    assert fa.score(frame.iloc[0], swapped.iloc[0], "dominance") == 1
    assert fa.explain(frame.iloc[0], swapped.iloc[0], "dominance").score == 1
    assert fa.score(frame, frame.to_numpy(), "dominance").all()
    with pytest.raises(fa.InputError, match="different columns"):
        fa.score(frame, frame.set_axis(["a", "c"], axis=1))


def test_named_columns_never_meet_others_by_position():
    space, swapped = fa.Space.from_frame(FRAME), FRAME[["b", "a"]]
    for call in (
        lambda: fa.score(space, swapped),
        lambda: fa.score(fa.Space(FRAME), fa.Space(swapped)),
        lambda: fa.compose([FRAME.iloc[0], swapped.iloc[0]], "add"),
        lambda: fa.contract(FRAME, swapped.iloc[0]),
    ):
        with pytest.raises(fa.InputError, match="different features"):
            call()


def test_documents_and_rows_come_by_name():
    space = fa.Space.from_vectorizer(CountVectorizer(), {"tea": "boil water"})
    assert (space.words, space.features) == (["tea"], ["boil", "water"])
    assert fa.Space.from_dict(pd.Series({"a": {"x"}}))["a"].top() == [("x", 1)]
    hashed = make_pipeline(HashingVectorizer(n_features=8, alternate_sign=False), TfidfTransformer())
    assert fa.Space.from_vectorizer(hashed, ["boil water"]).shape == (1, 8)
    for call in (
        lambda: fa.Space.from_dict([{"a"}]),
        lambda: fa.Space.from_frame({"a": [1]}),
        lambda: fa.Space.from_vectorizer(CountVectorizer(), "boil water"),
        lambda: fa.Space.from_vectorizer(CountVectorizer(), pd.DataFrame({"text": ["boil water"]})),
    ):
        with pytest.raises(fa.InputError, match="got a"):
            call()


def test_counts_get_statistics():
    space = fa.Space.from_counts(fa.Space.from_dict({"dog": {"a": 3, "b": 1}, "cat": {"b": 1}}), frequency=[9, 8])
    assert (space.words, space.statistics.frequency.tolist()) == (["dog", "cat"], [9, 8])
    assert space.statistics.context_entropy == pytest.approx([0, np.log(2)])
    with pytest.raises(fa.InputError, match="each of 2 words"):
        fa.Space.from_counts(space, frequency=[1])


def test_splitting_cannot_pass_the_greatest_width():
    matrix = sparse.csr_array(([-1.0], [2**63 - 2], [0, 1]), shape=(1, 2**63 - 1))
    with pytest.raises(fa.LimitError):
        fa.Space(matrix, negative="split")


def test_a_few_pairs_of_very_many_rows_take_little_memory():
    rows = 5_000_000
    space = fa.Space(sparse.coo_array(([1.0, 2.0], ([7, rows - 1], [0, 0])), shape=(rows, 2)))
    fa.score([1, 0], [2, 0])
    tracemalloc.start()
    scores = [fa.score_pairs(space, pairs)[0] for pairs in ([(7, rows - 1)], np.array([[7, rows - 1]]))]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert scores == [0.5, 0.5] and peak < rows


def test_too_many_products_are_refused_before_they_are_made():
    space = fa.Space(np.ones((1, 1000)), ["a"])
    tracemalloc.start()
    with pytest.raises(fa.LimitError):
        fa.compose_phrases(space, ["a a"] * 2000, "tensor")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**8


def test_labels_cannot_steer_a_terminal():
    vector = fa.Vector([1], ["\x1b[2J"])
    assert "\x1b" not in repr(vector) + repr(vector.support)
