import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import featurealg as fa
from featurealg.runtime import jit
from featurealg.search import maximal, thinning
from tests.generate import widened

THRESHOLDS = st.sampled_from(["0", "1/1000000000000", "1/10", "1/3", "1/2", "7/10", "4/5", "1"]).map(Fraction)


def weighted_rows(weights):
    return st.lists(st.dictionaries(st.sampled_from("abcdefg"), weights), max_size=12)


def space_of(rows):
    return fa.Space.from_dict({f"r{number}": row for number, row in enumerate(rows)})


def holds(keeper, row, threshold):
    return sum(weight for feature, weight in row.items() if feature in keeper) >= threshold * sum(row.values())


def by_definition(rows, threshold):
    keepers, kept = {}, []
    for row in sorted(range(len(rows)), key=lambda row: -len(rows[row])):
        keepers[row] = next((other for other in kept if holds(rows[other], rows[row], threshold)), row)
        kept += [row] * (keepers[row] == row)
    return [keepers[row] for row in range(len(rows))]


def by_dense_products(dense, threshold):
    covers = dense @ (dense > 0).T >= threshold * dense.sum(axis=1, keepdims=True) * (1 - 1e-12)
    keepers, kept = np.arange(len(dense)), []
    for row in np.argsort(-np.count_nonzero(dense, axis=1), kind="stable"):
        found = np.flatnonzero(covers[row, kept])
        keepers[row] = kept[found[0]] if len(found) else row
        kept += [row] * (not len(found))
    return keepers


@pytest.mark.parametrize("mode", ["never", "always"])
@given(weighted_rows(st.just(1)) | weighted_rows(st.integers(1, 9)), THRESHOLDS)
def test_it_follows_its_definition(mode, rows, threshold):
    with jit.compiling(mode):
        kept = fa.reduce(space := space_of(rows), float(threshold))
    assert kept.keepers.tolist() == by_definition(rows, threshold)
    staying = sorted(set(kept.keepers.tolist()))
    assert kept.space.words == [f"r{row}" for row in staying] and kept.space.features == space.features
    assert (kept.space.matrix != space.matrix[staying]).nnz == 0


@given(weighted_rows(st.just(1)), THRESHOLDS)
def test_no_set_that_stays_covers_another(rows, threshold):
    kept = fa.reduce(space_of(rows), float(threshold)).space
    assert len(fa.join(kept, threshold=float(threshold))) == 0
    assert fa.reduce(kept, float(threshold)).stays.all()


@pytest.mark.parametrize(("width", "length", "weighted"), [(12, 6, False), (400, 5, False), (600, 90, True)])
def test_long_lists_many_windows_and_threads_change_nothing(monkeypatch, width, length, weighted):
    random = np.random.default_rng(0)
    popularity = np.arange(1, width + 1) ** -0.7
    dense = random.random((1500, width)) < random.exponential(length, (1500, 1)) * popularity / popularity.sum()
    dense[1::3] = dense[::3] & (random.random((500, width)) < 0.9)
    dense = dense * (random.lognormal(size=dense.shape) if weighted else 1.0)
    monkeypatch.setattr(thinning, "_ROUND", 100)
    monkeypatch.setattr(maximal, "_MOST_TESTS", 2**14)
    with jit.compiling("always"):
        for threshold in (1, 0.9, 0.6, 0.3):
            expected = by_dense_products(dense, threshold)
            for threads in (1, 3):
                np.testing.assert_array_equal(fa.reduce(dense, threshold, threads=threads).keepers, expected)


def test_sliced_lists_give_the_same_uncompiled():
    dense = (np.random.default_rng(0).random((1500, 9)) < 0.75).astype(float)
    dense = dense[dense.sum(axis=1) < 8]
    with jit.compiling("never"):
        np.testing.assert_array_equal(fa.reduce(dense).keepers, by_dense_products(dense, 1))


def test_nothing_is_dropped_through_a_chain():
    space = fa.Space.from_dict({"a": ["1", "2"], "b": ["2", "3"], "c": ["3", "4"]})
    assert fa.reduce(space, 0.5).keepers.tolist() == [0, 0, 2]


@pytest.mark.parametrize("weight", [1, 0.1, 1e-300, 1e308])
def test_eight_of_ten_features_reach_point_eight(weight):
    dense = weight * np.array([[1] * 10 + [0] * 2, [0] * 2 + [1] * 10])
    assert [len(fa.reduce(dense, threshold).space) for threshold in (0.8, 0.8 + 1e-10)] == [1, 2]


def test_a_very_wide_space():
    space = fa.Space(widened(np.array([[1.0, 0, 0], [1, 1, 0], [0, 1, 1]]), 2**50))
    assert [fa.reduce(space, threshold).keepers.tolist() for threshold in (1, 0.5)] == [[1, 1, 2], [1, 1, 1]]


@pytest.mark.parametrize("threshold", [1, 0.9])
def test_memory_does_not_follow_the_pairs(threshold):
    space = fa.Space(sparse.csr_array(np.ones((200_000, 2))))  # Forty billion pairs.
    with jit.compiling("always"):
        fa.reduce(np.ones((2, 2)), threshold)
        tracemalloc.start()
        kept, peak = fa.reduce(space, threshold), tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert not kept.keepers.any() and peak < 50e6


def test_the_frame_names_each_keeper_and_what_it_lacks():
    calls, space = [], fa.Space.from_dict({"chai": ["leaf", "milk"], "latte": ["bean", "milk", "foam"], "air": []})
    kept = fa.reduce(space, 0.5, progress=lambda *call: calls.append(call))
    assert repr(kept) == "<Reduction: 1 of 3 rows stay>" and calls[-1] == (2, 2)
    assert kept.to_frame().to_dict("list") == {
        "row": ["chai", "latte", "air"],
        "keeper": ["latte"] * 3,
        "kept": [False, True, False],
    }
    assert kept.to_frame(evidence=True).missing.tolist() == [["leaf"], [], []]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"threshold": 90}, "from 0 to 1; got 90"), ({"threshold": np.nan}, "threshold"), ({"threads": 0}, "threads")],
)
def test_bad_input(pets, arguments, message):
    with pytest.raises(fa.InputError, match=message):
        fa.reduce(pets, **arguments)


def test_a_table_or_a_path_is_not_taken_for_a_matrix(pets):
    for given_, message in ((pets.to_long(), "from_long"), ("pathways.gmt", "load"), ({"a": {"x"}}, "from_dict")):
        with pytest.raises(fa.InputError, match=message):
            fa.reduce(given_)
