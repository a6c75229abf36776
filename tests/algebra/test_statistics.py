import numpy as np
import pytest
from scipy.stats import entropy

import featurealg as fa
from featurealg.algebra.statistics import count_statistics


def test_counts_that_are_not_square_have_statistics_of_their_own_columns():
    dense = np.array([[4, 0, 1, 0], [1, 3, 1, 0], [0, 0, 0, 0]])
    space = fa.Space(dense)
    found = count_statistics(space.matrix, None)
    assert (found.frequency.tolist(), found.context_total.tolist()) == ([5, 5, 0], [5, 3, 2, 0])
    assert found.entropy == pytest.approx([*entropy(dense[:2], axis=1), 0])
    assert found.context_entropy == pytest.approx([*entropy(dense[:, :3]), 0])
    assert found.generality == pytest.approx([entropy([4, 1]), 0, 0])
