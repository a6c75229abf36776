import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import featurealg as fa
from tests.generate import matrices, widened

COUNTS = matrices(st.integers(1, 5))


@given(COUNTS)
def test_ppmi_and_lmi_follow_their_definitions(counts):
    with np.errstate(all="ignore"):
        ratio = counts * counts.sum() / np.outer(counts.sum(1), counts.sum(0))
    expected = np.log(np.where(ratio > 1, ratio, 1))
    assert fa.ppmi(fa.Space(counts)).matrix.toarray() == pytest.approx(expected, abs=1e-12)
    assert fa.lmi(fa.Space(counts)).matrix.toarray() == pytest.approx(counts * expected, abs=1e-9)
    assert fa.ppmi(fa.Space(widened(counts, 10**11))).matrix.data == pytest.approx(fa.ppmi(counts).matrix.data)


def test_independent_words_and_contexts_get_no_features():
    assert fa.ppmi(fa.Space(np.outer([3, 7, 11, 0.1], [1, 13, 17]))).matrix.nnz == 0


def test_rare_cells_are_dropped_but_count_toward_the_marginals():
    space = fa.ppmi(fa.Space([[1, 0], [0, 3]]), min_count=2)
    assert space.matrix.toarray() == pytest.approx(np.array([[0, 0], [0, np.log(4 / 3)]]))


def test_contexts_are_chosen_by_frequency():
    space = fa.Space([[1, 9, 3, 5]], features=list("abcd"))
    assert fa.top_contexts(space, 2, skip=1).features == ["d", "c"]
    with pytest.raises(fa.InputError, match="left after skip"):
        fa.top_contexts(space, 2, skip=4)


@given(COUNTS, st.integers(1, 4), st.sampled_from([0, 2]))
def test_pruning_keeps_ties_at_the_cut(weights, top, least):
    heavier = (weights[:, None, :] > weights[:, :, None]).sum(2)
    pruned = fa.prune(fa.Space(weights), top=top, min_weight=least)
    assert np.array_equal(pruned.matrix.toarray(), weights * (heavier < top) * (weights >= least))


@pytest.mark.parametrize("scale", [1, 1e300, 1e-300])
def test_normalizing_at_any_scale(scale):
    space = fa.Space(np.array([[3, 4], [0, 0]]) * scale)
    assert fa.normalize(space).matrix.toarray() == pytest.approx(np.array([[0.6, 0.8], [0, 0]]))
    assert fa.normalize(space[0], "l1").weights == pytest.approx([3 / 7, 4 / 7])


def test_a_space_remembers_its_steps(pets):
    assert fa.normalize(fa.ppmi(pets)).recipe.steps == ("ppmi", "normalize(l2)")


@pytest.mark.parametrize(("smoothing", "shift"), [(0.75, 1), (1, 1.5), (0.5, 2), (0, 1)])
def test_smoothing_and_shift_follow_levy_goldberg_and_dagan(smoothing, shift):
    counts = np.array([[9, 1, 0, 0], [2, 30, 1, 0], [0, 4, 3, 0]])
    seen = counts[:, :3]
    context = seen.sum(0) ** smoothing / (seen.sum(0) ** smoothing).sum()
    expected = np.log(np.maximum(seen / seen.sum(1, keepdims=True) / context / shift, 1))
    weighted = fa.ppmi(fa.Space(counts), smoothing=smoothing, shift=shift)
    assert expected.any() and weighted.matrix.toarray()[:, :3] == pytest.approx(expected)
    local = fa.lmi(fa.Space(counts), smoothing=smoothing, shift=shift)
    assert local.matrix.toarray()[:, :3] == pytest.approx(seen * expected)
    assert ("smoothing" in weighted.recipe.steps[0], "shift" in weighted.recipe.steps[0]) == (smoothing < 1, shift > 1)


@pytest.mark.parametrize("options", [{"smoothing": 1.5}, {"smoothing": -1}, {"shift": 0}, {"shift": float("nan")}])
def test_smoothing_and_shift_are_checked(options):
    with pytest.raises(fa.InputError, match=next(iter(options))):
        fa.ppmi(fa.Space([[1]]), **options)
