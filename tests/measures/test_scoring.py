import numpy as np
import pytest
from scipy import sparse

import featurealg as fa
from featurealg.measures.rows import row_cache


@pytest.fixture(scope="module")
def space():
    random = np.random.default_rng(0)
    return fa.Space(random.integers(1, 6, (300, 2000)) * (random.random((300, 2000)) < 0.1))


@pytest.mark.parametrize("measure", [name for name in fa.MEASURES if name != "slqs"])
def test_every_route_and_thread_count_gives_the_same_bits(space, measure):
    pairs = np.random.default_rng(1).integers(len(space), size=(4000, 2))
    scores = fa.score_pairs(space, pairs, measure, threads=1)
    assert np.array_equal(scores, fa.score_pairs(space, pairs, measure, threads=3))
    assert np.array_equal(scores, fa.pairwise(space, space, measure)[pairs[:, 0], pairs[:, 1]])
    assert np.array_equal(scores[:50], fa.score(*(space.matrix[side] for side in pairs[:50].T), measure))
    assert scores[0] == fa.score(space[pairs[0, 0]], space[pairs[0, 1]], measure)


def test_one_vector_is_scored_against_every_row():
    rows = [[1, 0], [1, 1], [0, 1]]
    assert fa.score([3, 1], rows, "weeds_prec").tolist() == [0.75, 1, 0.25]
    assert fa.score(rows, [3, 0], "weeds_prec").tolist() == [1, 0.5, 0]


def test_only_the_rows_in_use_are_ranked(space):
    fresh = fa.Space(space.matrix)
    fa.score_pairs(fresh, np.array([[3, 7]]))
    assert np.flatnonzero(~row_cache(fresh)._missing["ranks"]).tolist() == [3, 7]


def test_changed_options_are_not_answered_from_the_cache(space):
    for smoothing in (0.01, 0.5, 0.01):
        alone = fa.score(space[0], space[1], "neg_kl", smoothing=smoothing)
        assert fa.score_pairs(space, [(0, 1)], "neg_kl", smoothing=smoothing)[0] == alone


def test_empty_premises_warn_once_with_their_number():
    with pytest.warns(fa.EmptyPremiseWarning, match="2 of 3") as caught:
        assert fa.score([[0, 0], [1, 0], [0, 0]], [0, 1]).tolist() == [1, 0, 1]
    assert len(caught) == 1 and caught[0].filename == __file__


def test_no_rows_give_no_scores():
    assert fa.score(np.empty((0, 3)), np.empty((0, 3))).shape == (0,)
    assert fa.pairwise(np.empty((0, 3)), np.ones((2, 3))).shape == (0, 2)


def test_a_huge_pairwise_result_is_refused_and_points_to_search():
    tall = sparse.eye_array(20_000, format="csr")
    with pytest.raises(fa.LimitError, match="Index"):
        fa.pairwise(tall, tall)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([1, 2], [1, 2, 3]), {}, "unequal widths: 2 and 3"),
        (([[1], [2]], [[1], [2], [3]]), {}, "use pairwise"),
        (([1, -2], [1, 2]), {}, "column 1 is -2"),
        (([1, np.nan], [1, 2]), {}, "finite"),
        (("dog", "animal"), {}, "look it up first"),
        (([1], [1], "apnc"), {}, "Did you mean 'apinc'"),
        (([1], [1], "apinc"), {"alpha": 0.5}, "no option 'alpha'"),
        (([1], [1], "neg_skew"), {"alpha": 2}, "alpha must be"),
        (([1], [1], "neg_kl"), {"smoothing": -1}, "smoothing"),
        (([1], [1], "slqs"), {}, "context_entropy="),
        (([1], [1], "slqs"), {"context_entropy": [1, 2]}, "each of 1 columns"),
        (([1], [1]), {"normalize": "max"}, "l1, l2"),
        (([1], [1]), {"threads": 0}, "threads"),
    ],
)
def test_bad_input_names_the_cause(arguments, options, message):
    with pytest.raises(fa.InputError, match=message):
        fa.score(*arguments, **options)
