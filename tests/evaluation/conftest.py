import numpy as np
import pytest

import featurealg as fa
from featurealg.evaluation import PairTable


@pytest.fixture(scope="module")
def space():
    random = np.random.default_rng(0)
    weights = random.integers(1, 9, (60, 25)) * (random.random((60, 25)) < np.linspace(0.2, 0.9, 60)[:, None])
    return fa.Space(weights, [f"w{number}" for number in range(60)])


@pytest.fixture(scope="module")
def table():
    """300 pairs, mostly true when the hypothesis is the denser. w60 and up are unknown."""
    random = np.random.default_rng(1)
    numbers = random.integers(64, size=(300, 2))
    labels = (numbers[:, 0] < numbers[:, 1]) ^ (random.random(300) < 0.2)
    return PairTable(
        [(f"w{u}", f"w{v}") for u, v in numbers],
        labels,
        grades=np.diff(numbers)[:, 0] + random.integers(30, size=300),
        converse=~labels & (random.random(300) < 0.4),
        folds=random.choice(["train", "val", "test"], 300, p=[0.2, 0.2, 0.6]),
        relations=np.where(labels, "hyper", random.choice(["random", "=part"], 300)),
    )
