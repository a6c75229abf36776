import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import featurealg as fa
from featurealg.measures.rows import row_cache
from featurealg.measures.scoring import request_for
from featurealg.runtime.jit import compiling
from featurealg.search import postings, routes, searcher, second_look, sums, top
from featurealg.search.engine import Engine
from featurealg.search.walks import log_ceiling
from tests.generate import ANY_FLOAT, matrices, widened

pytestmark = pytest.mark.filterwarnings("ignore::featurealg.EmptyPremiseWarning")
VARIANTS = [(name, {}) for name in fa.MEASURES] + [
    *((name, {"normalize": norm}) for name, m in fa.MEASURES.items() if m.depends_on_scale for norm in ("l1", "l2")),
    *((name, {"smoothing": s}) for name in ("neg_kl", "sbal_apinc") for s in (0, 1e-9, 1e-6, 0.9, 1)),
    *(("neg_skew", {"alpha": alpha}) for alpha in (1e-5, 1e-3, 0.5, 1 - 1e-6, 1)),
]


@pytest.fixture(autouse=True)
def short_tiers(monkeypatch):
    """So that small spaces have several tiers and stages, and overflow their queues."""
    monkeypatch.setattr(postings, "TIER_ROWS", 100)
    monkeypatch.setattr(routes, "STAGE_ROWS", dict.fromkeys(routes.STAGE_ROWS, 100))
    monkeypatch.setattr(routes, "_POSTINGS_PER_STEP", 1)
    monkeypatch.setattr(top, "_QUEUE", sums.CHUNK + 40)


def assert_equals_sorting(space, queries, k, measure, options, threads=1, allowed=None, uncompiled=3):
    """Compare search with the scores of every row, to the bit: by the kernels, and for the first queries without."""
    if measure == "slqs":
        if space.shape[1] > 10**6:
            return
        options = {"top": 2, "context_entropy": np.arange(space.shape[1]) % 3}
    index, filled, vectors = fa.Index(space), space.support_sizes > 0, space.matrix[queries]
    how = {"k": k, "threads": threads, "candidates": allowed, "skip_frequent": 0, **options}
    with compiling("always"):
        forward, backward = (fa.pairwise(*sides, measure, **options) for sides in ((vectors, space), (space, vectors)))
    for search, scores in ((index.broader, forward), (index.narrower, backward.T)):
        for when, asked in (("always", queries), ("always", vectors), ("never", queries[:uncompiled])):
            with compiling(when):
                hits = search(asked, measure, **how)
            assert hits.rows.shape == hits.scores.shape == (asked.shape[0], k)
            for at, query in enumerate(queries[: len(hits)]):
                rows = np.flatnonzero(filled if allowed is None else filled & allowed)
                rows = rows if asked is vectors else rows[rows != query]
                best = rows[np.argsort(-scores[at, rows], kind="stable")][:k]
                assert hits.rows[at].tolist() == [*best, *[len(space)] * (k - len(best))], (when, measure, options)
                assert hits.scores[at, : len(best)].tolist() == scores[at, best].tolist()
                assert hits.counts[at] == len(best) and np.isnan(hits.scores[at, len(best) :]).all()


@settings(max_examples=200)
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
        "spread": 10 ** random.uniform(-11, 11, chance.shape),
    }
    return fa.Space((random.random(chance.shape) < chance) * weights[kind])


@pytest.mark.parametrize("kind", ["real", "counts", "tags", "near ties", "spread"])
def test_pruned_search_loses_no_hit_on_any_number_of_threads(kind, monkeypatch):
    monkeypatch.setattr(searcher, "_BLOCK_SECONDS", (1e-4, 0.5))
    space = skewed(kind)
    queries = np.flatnonzero(space.support_sizes)[:25]
    for number, variant in enumerate(VARIANTS):
        assert_equals_sorting(space, queries, 3, *variant, threads=1 + number % 3, uncompiled=1)
    for measure in ("weeds_prec", "apinc"):
        assert_equals_sorting(space, queries, 1, measure, {}, allowed=space.support_sizes < 100)


@pytest.mark.parametrize("kind", ["real", "tags"])
def test_short_rows_lose_no_hit(kind):
    """Each query touches few rows, or has long runs of equal scores."""
    random = np.random.default_rng(2)
    cells = random.random((3000, 400)) < 1 / np.arange(20, 420)
    space = fa.Space(cells * (random.lognormal(size=cells.shape) if kind == "real" else 1))
    queries = np.flatnonzero(space.support_sizes)[:8]
    for number, variant in enumerate(VARIANTS):
        allowed = random.random(len(space)) < 0.1 if number % 2 else None
        assert_equals_sorting(space, queries, (4, 90, 1)[number % 3], *variant, allowed=allowed, uncompiled=1)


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
    with compiling("always"):
        found = searcher.all_hits(Engine(space), space.matrix[queries], queries, request, threshold)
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


def test_the_quick_logarithm_is_never_too_low():
    values = np.concatenate([np.linspace(1, 4, 10**5), np.geomspace(1, 1e38, 10**5)]).astype(np.float32)
    excess = log_ceiling(values) - np.log(values.astype(float))
    assert excess.min() > 0 and excess.max() < 0.011


@pytest.mark.parametrize("width", [300, 2**40])
def test_the_inverted_index_is_the_same_however_it_is_built(width):
    matrix = fa.Space(widened(skewed("tags").matrix.toarray(), width)).matrix
    with compiling("always"):
        compiled = postings.invert(matrix, threads=2)
    with compiling("never"):
        plain = postings.invert(matrix)
    for one, other in zip(compiled, plain, strict=True):
        np.testing.assert_array_equal(one, other, strict=True)
    assert len(plain.tiers) > 5
    for column in (0, 7 * (width // 300), width - 1):
        rows = np.searchsorted(matrix.indptr, np.flatnonzero(matrix.indices == column), "right") - 1
        assert sorted(plain.rows_with(column)) == rows.tolist()


def test_small_jobs_on_sets_load_neither_language_nor_the_compiler(monkeypatch):
    monkeypatch.delenv("FEATUREALG_COMPILE", raising=False)
    script = """
import sys, featurealg as fa
sets = fa.Space.from_dict({"tea": ["leaf", "water"], "chai": ["leaf", "milk", "water"], "shake": ["milk"]})
assert fa.Index(sets).broader("tea", k=1).words == fa.Index(sets).narrower({"leaf", "milk", "water"}, k=1).words
assert len(fa.join(sets, threshold=1)) == len(fa.entailment_graph(sets, threshold=1).transitive_reduction().edges) == 2
assert fa.entailment_graph(sets, k=1).edges
print(*sys.modules)
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    folders = {name.split(".")[1] for name in loaded if name.startswith("featurealg.")}
    assert folders == {"runtime", "algebra", "measures", "formats", "search", "index"}
    assert not {"numba", "sklearn", "simplemma", "spacy"} & set(loaded)


@pytest.mark.parametrize("error", [StopIteration, ZeroDivisionError])
@pytest.mark.parametrize("threads", [1, 2])
def test_the_error_of_a_users_measure_surfaces(pets, error, threads):
    def failing(u, v):
        raise error("mine")

    for call in (
        lambda: fa.Index(pets).broader(["dog", "cat"], failing, threads=threads),
        lambda: fa.Index(pets).narrower(["dog", "cat"], failing, threads=threads),
        lambda: fa.join(pets, measure=failing, threshold=0, threads=threads),
    ):
        with pytest.raises((error, RuntimeError)) as caught:  # StopIteration is wrapped, as a generator wraps it.
            call()
        assert repr(caught.value.__cause__ or caught.value) == repr(error("mine"))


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


def test_a_query_from_the_index_reads_no_other_rows_weights(monkeypatch):
    index = fa.Index(fa.Space([[1, 2, 0], [1, 3, 1], [0, 1, 1]]))
    first, read = index.broader(0).rows.tolist(), []
    monkeypatch.setattr(
        "featurealg.search.engine._extremes", lambda matrix: read.append(matrix.nnz) or (1.0, 3.0), raising=True
    )
    assert index.broader(0).rows.tolist() == first and read == []
    index.broader(fa.Vector([1, 2, 0]))
    assert read == [2]


@given(st.integers(0, 2**32), st.sampled_from([2, 5, 1000]), st.floats(0.05, 1), st.floats(0.05, 1))
def test_a_second_look_never_underrates_apinc(seed, levels, in_u, in_v):
    random = np.random.default_rng(seed)
    weights = random.integers(1, levels, (2, 80)) * (random.random((2, 80)) < [[in_u], [in_v]])
    weights[:, 0] += 1
    space = fa.Space(weights)
    rows = row_cache(space).prepare(request_for(space, space, "apinc", None, {}), None, 1)
    look = second_look.second_look_for(80, 80)
    second_look.hold(look, rows, 1, True)
    assert fa.score(space[0], space[1], "apinc") <= second_look.most_apinc(look, rows, 0) <= 1.002
    second_look.hold(look, rows, 1, False)
    assert not look.gains.any() and not look.buckets.any()
