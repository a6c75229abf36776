import multiprocessing
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import featurealg as fa
from featurealg.runtime.blocks import map_blocks, slices_by_cost


@given(st.lists(st.integers(0, 9)), st.integers(1, 12))
def test_runs_cover_every_item_within_the_budget(costs, budget):
    runs = [costs[run] for run in slices_by_cost(np.array(costs, int), budget)]
    assert [cost for run in runs for cost in run] == costs
    assert all(len(run) == 1 or 0 <= sum(run) <= budget for run in runs)


def test_results_keep_their_order_and_errors_come_through():
    assert map_blocks(lambda n: n * n, range(50), 4) == [n * n for n in range(50)]
    with pytest.raises(ZeroDivisionError):
        map_blocks(lambda n: 1 / n, range(50), 4)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threaded_scoring_works_in_a_forked_child():
    rows = np.random.default_rng(0).random((300, 50))
    expected = fa.pairwise(rows, rows, threads=2)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: os._exit(not np.array_equal(fa.pairwise(rows, rows, threads=2), expected)), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0
