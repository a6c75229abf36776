"""The join's engine finds exactly the pairs that scoring every pair does."""

import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import featurealg as fa
from featurealg.runtime.jit import compiling
from featurealg.search import joiner
from tests.generate import ANY_FLOAT, BINARY, MODERATE, TIED, matrices, widened

LOOPBACK = {"host": "127.0.0.1", "protocol": "tcp", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
pytestmark = pytest.mark.filterwarnings("ignore::featurealg.EmptyPremiseWarning")


@pytest.fixture(autouse=True)
def compiled():
    with compiling("always"):
        yield


def assert_exact(a, b, measure, threshold, *, threads=1, scores=None, **options):
    """Compare the join with the scores of every pair."""
    scores = fa.pairwise(a, a if b is None else b, measure, **options) if scores is None else scores
    passing = scores >= threshold - 1e-12 * (abs(threshold) or 1)
    passing &= np.outer(a.support_sizes, (a if b is None else b).support_sizes) > 0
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
@settings(max_examples=max(15, settings().max_examples // 4))
@given(data=st.data())
def test_it_equals_scoring_every_pair_compiled_or_not(measure, data):
    matrix = data.draw(matrices(st.integers(2, 7), weights=(TIED, BINARY, MODERATE, ANY_FLOAT)))
    cut = data.draw(st.integers(0, len(matrix) - 1))
    a, b = (fa.Space(matrix[:cut]), fa.Space(matrix[cut:])) if cut else (fa.Space(matrix), None)
    options = data.draw(options_for(measure, matrix.shape[1]))
    scores = fa.pairwise(a, a if b is None else b, measure, **options)
    # A threshold that is some pair's own score is the hardest on a bound.
    for threshold in np.unique(np.clip(scores[np.isfinite(scores)], *fa.MEASURES[measure].range))[-6:]:
        for when in ("always", "never"):
            with compiling(when):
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
    assert sum(scored) < scores.size * (0.2 if len(fa.MEASURES[measure]._bounds) == 1 else 0.4)
    with compiling("never"):
        some = space.select(range(15))
        assert_exact(some, space, measure, min(threshold, 1), scores=scores[:15])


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


@pytest.mark.parametrize(("measure", "threshold"), [("bal_apinc", 0.2), ("slqs", 0.7)])
def test_search_takes_over_from_a_loose_bound_and_changes_nothing(measure, threshold, monkeypatch):
    matrix = SPACES[True].matrix.toarray()
    matrix[::97] = 0
    space, options = fa.Space(matrix), {"context_entropy": np.arange(3000) % 9} if measure == "slqs" else {}
    searched, all_hits = [], joiner.all_hits
    monkeypatch.setattr(joiner, "all_hits", lambda *how: searched.append(how) or all_hits(*how))
    monkeypatch.setattr(joiner, "_MOST_VAIN", 0)
    for b, threads in ((None, 1), (space, 3)):
        assert len(assert_exact(space, b, measure, threshold, threads=threads, **options))
    assert searched


@pytest.mark.parametrize("weighted", [False, True])
def test_a_feature_that_all_rows_share_does_not_make_them_all_candidates(weighted, monkeypatch):
    random, n = np.random.default_rng(0), 1500
    columns = np.column_stack([np.zeros(n, int), 1 + random.integers(600, size=(n, 5))])
    weights = random.uniform(0.5, 1.5, columns.size) if weighted else np.ones(columns.size)
    matrix = sparse.csr_array((weights, columns.ravel(), np.arange(n + 1) * 6))
    space, scored, score_rows = fa.Space(matrix if weighted else matrix > 0), [], joiner.score_rows
    monkeypatch.setattr(joiner, "score_rows", lambda *how: scored.append(len(how[1])) or score_rows(*how))
    monkeypatch.setattr(joiner, "_MOST_VAIN", n * n)
    assert len(assert_exact(space, None, "bal_apinc", 0.25 if not weighted else 0.3))
    assert sum(scored) < 0.06 * n * n


def test_an_empty_row_is_in_no_pair():
    space = fa.Space([[0, 0], [1, 0], [0, 0], [0, 1]])
    for when in ("always", "never"):
        for measure in ("weeds_prec", "weeds_rec", lambda u, v: 1.0):
            with compiling(when):
                links = fa.join(space, measure=measure, threshold=0)
            assert [link[:2] for link in links] == [("1", "3"), ("3", "1")]


def test_a_very_wide_space_and_very_long_rows():
    assert len(assert_exact(fa.Space(widened(SPACES[True].matrix.toarray(), 2**50)), None, "clarke_de", 0.7))
    known, new = (fa.Space(widened(SPACES[False].matrix[rows].toarray(), 2**50)) for rows in (slice(50), slice(60)))
    for when in ("always", "never"):
        with compiling(when):
            assert len(assert_exact(new, known, "bal_apinc", 0.3))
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
