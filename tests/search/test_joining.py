import pickle
import threading

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import featurealg as fa
from featurealg.measures.table import factors_of
from featurealg.search import joiner, joining
from tests.generate import ANY_FLOAT, BINARY, MODERATE, TIED, matrices, widened

LOOPBACK = {"host": "127.0.0.1", "protocol": "tcp", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
pytestmark = pytest.mark.filterwarnings("ignore::featurealg.EmptyPremiseWarning")


def assert_exact(a, b, measure, threshold, *, threads=1, scores=None, **options):
    """Compare the join with the scores of every pair."""
    scores = fa.pairwise(a, a if b is None else b, measure, **options) if scores is None else scores
    passing = scores >= threshold - 1e-12 * (abs(threshold) or 1)
    if b is None:
        np.fill_diagonal(passing, False)
    links = fa.join(a, b, measure, threshold=threshold, threads=threads, **options)
    np.testing.assert_array_equal([links.premises, links.hypotheses], passing.nonzero())
    np.testing.assert_array_equal(links.scores, scores[passing])
    return links


def options_for(measure, width):
    known = fa.MEASURES[measure].options
    drawn = {
        "smoothing": st.sampled_from([0, 1e-100, 0.01, 0.5, 1]),
        "alpha": st.sampled_from([1e-100, 0.5, 0.99, 1]),
        "context_entropy": st.just(np.arange(width) % 3),
    }
    return st.fixed_dictionaries(
        {"normalize": st.sampled_from([None, "l1", "l2"])} | {name: drawn[name] for name in known if name in drawn}
    )


def skewed(n, width, length, weighted, seed=0):
    """Rows of all lengths over features of all frequencies. Half are near subsets of others."""
    random = np.random.default_rng(seed)
    popularity = 1 / np.arange(1, width + 1)
    dense = np.zeros((n, width))
    for row in range(n):
        size = random.geometric(1 / length)
        columns = random.choice(width, 1 if row % 2 else size, p=popularity / popularity.sum())
        dense[row, columns] = random.lognormal(0, 1.5, len(columns)) if weighted else 1
        if row % 2:
            dense[row] = np.maximum(dense[row], dense[random.integers(row)] * (random.random(width) < 0.8))
    return fa.Space(dense)


@pytest.mark.parametrize("measure", fa.MEASURES)
@settings(max_examples=max(20, settings().max_examples // 3))
@given(data=st.data())
def test_it_equals_scoring_every_pair(measure, data):
    matrix = data.draw(matrices(st.integers(2, 7), weights=(TIED, BINARY, MODERATE, ANY_FLOAT)))
    cut = data.draw(st.integers(0, len(matrix) - 1))
    a, b = (fa.Space(matrix[:cut]), fa.Space(matrix[cut:])) if cut else (fa.Space(matrix), None)
    options = data.draw(options_for(measure, matrix.shape[1]))
    scores = fa.pairwise(a, a if b is None else b, measure, **options)
    # A threshold that is some pair's own score is the hardest on a bound.
    for threshold in np.unique(np.clip(scores[np.isfinite(scores)], *fa.MEASURES[measure].range))[-12:]:
        assert_exact(a, b, measure, threshold, scores=scores, **options)


@pytest.mark.parametrize("measure", sorted(fa.MEASURES.keys() - {"slqs"}))
@pytest.mark.parametrize("weighted", [False, True])
def test_each_bound_holds_and_prunes_on_rows_that_are_walked_and_swept(measure, weighted, monkeypatch):
    space, scored, score_rows = SPACES[weighted], [], joiner.score_rows
    scores = fa.pairwise(space, space, measure)
    monkeypatch.setattr(joiner, "score_rows", lambda *how: scored.append(len(how[1])) or score_rows(*how))
    for threshold in np.quantile(scores, [0.9, 0.99, 0.9995], method="higher"):
        scored.clear()
        assert_exact(space, None, measure, min(threshold, 1), scores=scores)
    assert sum(scored) < scores.size * (0.2 if len(factors_of(fa.MEASURES[measure])) == 1 else 0.4)


SPACES = {weighted: skewed(600, 3000, 25, weighted) for weighted in (False, True)}


@settings(max_examples=max(10, settings().max_examples // 10))
@given(st.integers(0, 99), st.sampled_from([2, 30, 300]), st.booleans(), st.floats(0, 1), st.integers(1, 5))
def test_threads_change_nothing(seed, length, weighted, threshold, threads):
    space = skewed(700, 2000, length, weighted, seed)
    assert_exact(space, None, "weeds_prec", threshold, threads=threads)


@pytest.mark.parametrize("measure", ["weeds_prec", "weeds_rec"])
def test_many_rows_equal_a_sparse_product_on_any_number_of_threads(measure):
    random = np.random.default_rng(0)
    cells = np.sort(random.integers(8000, size=130_000)), (60_000 * random.random(130_000) ** 2).astype(int)
    matrix = (sparse.csr_array((np.ones(130_000), cells))[random.integers(8000, size=9000)] > 0).astype(float)
    space = fa.Space(matrix[np.diff(matrix.indptr) > 0])
    shared = (space.matrix @ space.matrix.T).sorted_indices().tocoo()
    sizes = space.support_sizes[shared.row if measure == "weeds_prec" else shared.col]
    passing = (shared.data * 5 >= sizes * 2) & (shared.row != shared.col)
    for threads in (1, 3):
        links = fa.join(space, measure=measure, threshold=0.4, threads=threads)
        np.testing.assert_array_equal([links.premises, links.hypotheses], np.array(shared.coords)[:, passing])


@pytest.mark.parametrize("measure", ["bal_apinc", "slqs"])
def test_search_takes_over_from_a_loose_bound_and_changes_nothing(measure, monkeypatch):
    matrix = SPACES[True].matrix.toarray()
    matrix[::97] = 0
    space, options = fa.Space(matrix), {"context_entropy": np.arange(3000) % 9} if measure == "slqs" else {}
    searched, at_least = [], joiner.Searcher.at_least
    monkeypatch.setattr(joiner.Searcher, "at_least", lambda *how: searched.append(how) or at_least(*how))
    monkeypatch.setattr(joiner, "_FEWEST_TO_SEARCH", 0)
    for b, threads in ((None, 1), (space, 3)):
        assert len(assert_exact(space, b, measure, 0.2, threads=threads, **options)) and searched


def test_a_very_wide_space_and_very_long_rows():
    assert len(assert_exact(fa.Space(widened(SPACES[True].matrix.toarray(), 2**50)), None, "clarke_de", 0.7))
    columns = np.zeros((4, 200_000))
    columns[0, :100_000] = columns[1, 1:] = columns[2] = columns[3, 5::2] = 1
    assert len(assert_exact(fa.Space(columns), None, "weeds_prec", 1)) == 4


def test_users_measures():
    @fa.measure
    def unshared(u, v, bonus=0.0):
        return bonus - len(u.shared)

    def plain(u, v):
        callers.add(threading.get_ident())
        return float(u.support <= v.support)

    space, callers = SPACES[False].select(range(40)), set()
    assert len(assert_exact(space, None, unshared, 1, bonus=1.0, threads=2))
    scores = fa.pairwise(space, space, "inclusion")
    assert len(assert_exact(space, None, plain, 1, scores=scores, threads=2)) and callers == {threading.get_ident()}


@pytest.mark.parametrize("weight", [1, 0.1, 1 / 3, 0.7, 1e-300])
def test_eight_of_ten_features_reach_point_eight(weight):
    space = fa.Space(weight * np.array([[1] * 10, [1] * 8 + [0] * 2]))
    assert len(fa.join(space, threshold=0.8)) == 2
    assert len(fa.join(space, threshold=0.8 + 1e-10)) == 1


def test_two_spaces_are_matched_by_label_and_unseen_features_count_against():
    new = fa.Space.from_dict({"pug": ["fur", "bark"], "robot": ["beep", "bark"], "dog": ["bark", "fur"]})
    known = fa.Space.from_dict({"cat": ["purr"], "dog": ["bark", "fur"]})
    links = fa.join(new, known, threshold=0.5)
    assert list(links) == [("pug", "dog", 1), ("robot", "dog", 0.5), ("dog", "dog", 1)]
    assert links.to_frame().to_dict("list") == {
        "premise": ["pug", "robot", "dog"],
        "hypothesis": ["dog"] * 3,
        "score": [1, 0.5, 1],
    }
    assert list(pickle.loads(pickle.dumps(links))) == list(links) and "3 pairs" in repr(links)
    assert len(fa.join(known, known, threshold=1)) == 2


def test_empty_rows_and_spaces():
    with pytest.warns(fa.EmptyPremiseWarning, match="1 of 2"):
        assert list(fa.join([[0, 0], [1, 0]], threshold=1)) == [("0", "1", 1)]
    for a, b in ((np.ones((0, 2)), None), (np.ones((0, 2)), np.ones((2, 2))), (np.ones((2, 2)), np.ones((0, 2)))):
        assert fa.join(a, b, threshold=0).to_frame().shape == (0, 3)
    assert len(fa.join(np.ones((2, 0)), threshold=1)) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"threshold": 90}, "threshold for weeds_prec .* from 0 to 1; got 90"),
        ({"threshold": 0.5, "measure": "neg_kl"}, "threshold for neg_kl"),
        ({"threshold": np.nan}, "threshold"),
        ({"threshold": 1, "b": "apinc"}, "write measure="),
        ({"threshold": 1, "b": pd.DataFrame({"item": [1]})}, "from_long"),
        ({"threshold": 1, "b": np.ones((2, 2))}, "label|width"),
        ({"threshold": 1, "threads": 0}, "threads"),
        ({"threshold": 1, "alpha": 1}, "no option"),
    ],
)
def test_bad_input(pets, arguments, message):
    with pytest.raises(fa.InputError, match=message):
        fa.join(pets, **arguments)


def test_a_result_past_the_limit_is_refused_early_but_can_be_streamed(monkeypatch, tmp_path):
    done = []
    with pytest.raises(fa.LimitError, match=r"about 10,000,000,000 pairs .* join_to_file"):
        fa.join(np.ones((100_000, 1)), threshold=1, threads=1, progress=lambda rows, _: done.append(rows))
    assert max(done) < 100
    monkeypatch.setattr(joining, "MAX_LINKS", 89)
    with pytest.raises(fa.LimitError, match="limit of 89"):
        fa.join(np.ones((10, 1)), threshold=1)
    assert fa.join_to_file(tmp_path / "all.csv", np.ones((10, 1)), threshold=1) == 90


@pytest.mark.parametrize("name", ["pairs.csv", "pairs.tsv.gz", "pairs.parquet"])
@pytest.mark.parametrize("threshold", [0.1, 1])
def test_a_file_holds_the_same_pairs(tmp_path, name, threshold):
    if "parquet" in name:
        pytest.importorskip("pyarrow")
    space, path = fa.Space(np.eye(3)) if threshold == 1 else SPACES[True], tmp_path / name
    expected = fa.join(space, threshold=threshold).to_frame()
    assert fa.join_to_file(path, space, threshold=threshold, threads=2) == len(expected)
    how = {"sep": "\t" if "tsv" in name else ",", "dtype": expected.dtypes.to_dict()}
    written = pd.read_parquet(path) if "parquet" in name else pd.read_csv(path, **how)
    pd.testing.assert_frame_equal(written, expected, rtol=1e-14, atol=0)


def test_progress_is_reported_and_an_interrupt_leaves_no_file(tmp_path):
    def interrupt(done, total):
        assert 0 < done < total
        raise KeyboardInterrupt

    calls = []
    fa.join(SPACES[False], threshold=0, threads=1, progress=lambda *call: calls.append(call))
    assert len(calls) > 1 and calls == sorted(calls) and calls[-1] == (600, 600)
    with pytest.raises(KeyboardInterrupt):
        fa.join_to_file(tmp_path / "pairs.csv", SPACES[False], threshold=0, threads=1, progress=interrupt)
    assert not list(tmp_path.iterdir())


def test_a_cluster_finds_the_same_pairs():
    distributed = pytest.importorskip("distributed")
    a, b = SPACES[True], SPACES[False]
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **LOOPBACK) as workers,
        distributed.Client(workers, set_as_default=False) as client,
    ):
        for sides, measure, threshold in (((a,), "weeds_prec", 0), ((a, b), "jaccard", 0.2)):
            there = fa.join(*sides, measure=measure, threshold=threshold, client=client).to_frame()
            assert len(there) and there.equals(fa.join(*sides, measure=measure, threshold=threshold).to_frame())
