import numpy as np
import pytest

import featurealg as fa


@pytest.fixture(scope="session")
def taxonomy():
    """A space in which "kindK" has all the features of its members "wordKxM", with true and false pairs."""
    random, vectors, pairs, labels = np.random.default_rng(0), {}, [], []
    for kind in range(8):
        features = random.choice(120, 40, replace=False)
        vectors[f"kind{kind}"] = {f"f{at}": random.uniform(1, 3) for at in features}
        for member in range(6):
            word, own = f"word{kind}x{member}", [*random.choice(features, 10, replace=False), random.integers(120)]
            vectors[word] = {f"f{at}": random.uniform(1, 3) for at in own}
            pairs += [(word, f"kind{kind}"), (f"kind{kind}", word), (word, f"kind{(kind + member + 1) % 8}")]
            labels += [True, False, False]
    return fa.Space.from_dict(vectors), np.array(pairs), np.array(labels)
