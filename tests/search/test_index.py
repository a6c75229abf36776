import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import featurealg as fa
from featurealg.measures.scoring import request_for
from featurealg.runtime.jit import kernel
from featurealg.search.searcher import Searcher
from featurealg.search.walks import log_ceiling
from tests.generate import ANY_FLOAT, matrices, widened

pytestmark = pytest.mark.filterwarnings("ignore::featurealg.EmptyPremiseWarning")
VARIANTS = [(name, {}) for name in fa.MEASURES] + [
    *((name, {"normalize": norm}) for name, m in fa.MEASURES.items() if m.depends_on_scale for norm in ("l1", "l2")),
    *((name, {"smoothing": s}) for name in ("neg_kl", "sbal_apinc") for s in (0, 1e-9, 1e-6, 0.9, 1)),
    *(("neg_skew", {"alpha": alpha}) for alpha in (1e-5, 1e-3, 0.5, 1 - 1e-6, 1)),
]


def assert_equals_sorting(space, queries, k, measure, options, threads=1, allowed=None):
    if measure == "slqs":
        if space.shape[1] > 10**6:
            return
        options = {"top": 2, "context_entropy": np.arange(space.shape[1]) % 3}
    index, filled = fa.Index(space), space.support_sizes > 0
    vectors = space.matrix[queries]
    for search, scores in (
        (index.broader, fa.pairwise(vectors, space, measure, **options)),
        (index.narrower, fa.pairwise(space, vectors, measure, **options).T),
    ):
        for asked, leaves_itself_out in ((queries, True), (vectors, False)):
            hits = search(asked, measure, k=k, threads=threads, candidates=allowed, **options)
            assert hits.rows.shape == hits.scores.shape == (len(queries), k)
            for at, query in enumerate(queries):
                rows = np.flatnonzero(filled if allowed is None else filled & allowed)
                rows = rows[rows != query] if leaves_itself_out else rows
                best = rows[np.argsort(-scores[at, rows], kind="stable")][:k]
                assert hits.rows[at].tolist() == [*best, *[len(space)] * (k - len(best))], (measure, options)
                assert hits.scores[at, : len(best)].tolist() == scores[at, best].tolist()
                assert hits.counts[at] == len(best) and np.isnan(hits.scores[at, len(best) :]).all()


@settings(max_examples=400)
@given(matrices(st.integers(1, 12)), st.integers(1, 14), st.sampled_from(VARIANTS), st.booleans())
def test_search_equals_scoring_and_sorting(matrix, k, variant, wide):
    space = fa.Space(widened(matrix, 10**11) if wide else matrix)
    assert_equals_sorting(space, np.flatnonzero(space.support_sizes), k, *variant)


@given(matrices(st.integers(1, 6), weights=[ANY_FLOAT]), st.sampled_from(VARIANTS))
def test_search_is_exact_where_float32_cannot_hold_the_weights(matrix, variant):
    space = fa.Space(matrix)
    assert_equals_sorting(space, np.flatnonzero(space.support_sizes), 2, *variant)


def skewed(kind, rows=700, columns=300):
    """Rows and columns of very unequal lengths, as in a corpus, so that lists are skipped."""
    random = np.random.default_rng(1)
    chance = np.outer(random.pareto(1.2, rows) + 0.3, 1 / np.arange(2, columns + 2) ** 0.7)
    weights = {
        "real": random.lognormal(size=chance.shape),
        "counts": random.geometric(0.5, chance.shape),
        "tags": 1,
        "near ties": 1 + 1e-9 * random.integers(3, size=chance.shape),
        "spread": 10 ** random.uniform(-12, 12, chance.shape),
    }
    return fa.Space((random.random(chance.shape) < chance) * weights[kind])


@pytest.mark.parametrize("kind", ["real", "counts", "tags", "near ties", "spread"])
def test_pruned_search_loses_no_hit_on_any_number_of_threads(kind):
    space = skewed(kind)
    queries = np.flatnonzero(space.support_sizes)[:40]
    for number, variant in enumerate(VARIANTS):
        assert_equals_sorting(space, queries, 3, *variant, threads=1 + number % 3)
    for measure in ("weeds_prec", "apinc"):
        assert_equals_sorting(space, queries, 1, measure, {}, allowed=space.support_sizes < 100)


@pytest.mark.parametrize("kind", ["real", "tags"])
def test_short_rows_lose_no_hit(kind):
    """Each query touches few rows, or has long runs of equal scores."""
    random = np.random.default_rng(2)
    cells = random.random((3000, 400)) < 1 / np.arange(20, 420)
    space = fa.Space(cells * (random.lognormal(size=cells.shape) if kind == "real" else 1))
    queries = np.flatnonzero(space.support_sizes)[:12]
    for number, variant in enumerate(VARIANTS):
        allowed = random.random(len(space)) < 0.1 if number % 2 else None
        assert_equals_sorting(space, queries, (4, 90, 1)[number % 3], *variant, allowed=allowed)


def test_sets_in_more_rows_than_16_bits_can_number():
    columns = np.random.default_rng(3).integers(200, size=(70_000, 4))
    space = fa.Space(sparse.csr_array((np.ones(columns.size), columns.ravel(), np.arange(70_001) * 4)) > 0)
    assert_equals_sorting(space, np.array([0, 69_999]), 300, "bal_apinc", {})


@fa.measure
def gap(u, v):
    return float(len(u.shared) % 3) - abs(u.total - v.total)


@pytest.mark.parametrize("kind", ["counts", "tags"])
@pytest.mark.parametrize("measure", [gap, lambda u, v: len(u.support & v.support) % 3 - len(v.support)])
def test_search_takes_a_users_measure(measure, kind):
    space = skewed(kind, 60, 40)
    queries = np.flatnonzero(space.support_sizes)[:3]
    assert_equals_sorting(space, queries, 5, measure, {}, threads=2)
    assert_equals_sorting(space, queries, 70, measure, {}, allowed=space.support_sizes < 9)


@pytest.mark.parametrize("kind", ["real", "tags"])
@pytest.mark.parametrize(
    ("measure", "threshold"), [("weeds_prec", 0.2), ("bal_apinc", 0.1), ("neg_skew", -3), (gap, 0)]
)
def test_all_rows_at_a_threshold_are_found(kind, measure, threshold):
    space = skewed(kind)
    filled = space.support_sizes > 0
    queries = np.flatnonzero(filled)[:30]
    request = request_for(space, space, measure, None, {})
    found = Searcher(space).at_least(space.matrix[queries], queries, request, threshold, 2)
    scores = fa.pairwise(space.matrix[queries], space, measure)
    scores[np.arange(30), queries] = np.nan
    expected = np.nonzero((scores >= threshold) & filled)
    assert len(expected[0]) and [part.tolist() for part in found] == [
        *np.array(expected).tolist(),
        scores[expected].tolist(),
    ]


def test_search_is_exact_on_real_words():
    for measure in ("weeds_prec", "apinc", "bal_apinc", "sbal_apinc"):
        assert_equals_sorting(fa.starter(), np.arange(0, 12_000, 1_000), 10, measure, {})


@kernel
def _log_ceilings(values, out):
    for at in range(len(values)):
        out[at] = log_ceiling(values[at])


def test_the_quick_logarithm_is_never_too_low():
    values = np.concatenate([np.linspace(1, 4, 10**5), np.geomspace(1, 1e38, 10**5)]).astype(np.float32)
    ceilings = np.empty(len(values))
    _log_ceilings(values, ceilings)
    excess = ceilings - np.log(values.astype(float))
    assert excess.min() > 0 and excess.max() < 0.011


def test_queries_are_words_phrases_rows_or_vectors(pets):
    index = fa.Index(pets)
    assert index.broader("dog", "weeds_prec", k=1).words == [["animal"]]
    assert index.broader([0, "cat"], "weeds_prec", k=1).words == [["animal"], ["animal"]]
    assert index.broader(pets["dog"], "weeds_prec", k=2).words == [["dog", "animal"]]
    assert index.broader(["dog cat", "car"], "weeds_prec", k=1, compose="add").words == [["animal"], ["follow"]]
    assert index.broader(["dog cat"], "weeds_prec", k=1, compose=fa.OPERATORS["max"]).words == [["animal"]]
    assert index.narrower(["animal"], "inclusion", k=3).words == [["dog", "cat", "chase"]]
    assert index.broader([]).rows.shape == (0, 10)
    assert pickle.loads(pickle.dumps(index)).broader("dog").words == index.broader("dog").words


def test_candidates_can_be_restricted(pets):
    index = fa.Index(pets)
    assert index.broader("dog", candidates=["car", "cat", "dog"]).words == [["cat", "car"]]
    assert "animal" not in index.broader("dog", skip_frequent=1).words[0]
    assert index.broader("dog", candidates=[]).counts.tolist() == [0]


@pytest.mark.parametrize(
    ("queries", "options", "message"),
    [
        ("dog", {"k": 0}, "k must be"),
        ("dog", {"k": 10**12}, "limit"),
        (np.ones((1, 3)), {}, "unequal widths"),
        (np.zeros((1, 6)), {}, "is empty"),
        ("dog car", {"compose": "multiply"}, "'dog car' is empty"),
        ("", {}, "is empty"),
        ("dgo", {}, "unknown word 'dgo'"),
        ("dog cat", {}, "how to compose"),
        ("dog", {"compose": "sum"}, "unknown composition"),
        ("dog", {"candidates": ["cow"]}, "unknown word 'cow'"),
        ("dog", {"alpha": 0.5}, "no option 'alpha'"),
    ],
)
def test_bad_queries_are_refused(pets, queries, options, message):
    with pytest.raises(fa.InputError, match=message):
        fa.Index(pets).broader(queries, **options)
