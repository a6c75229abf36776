import itertools

import numpy as np
import pytest
from scipy import sparse

import featurealg as fa
from featurealg.entailer.descent import Layers, descend, gradients, inputs
from featurealg.entailer.network import WordNetwork, reduce_words
from featurealg.entailer.reading import look_up


def test_it_learns_what_no_match_score_shows(tmp_path):
    """Words of kind 0 entail those of kind 1, and so on round a circle, though no two kinds share a feature."""
    random = np.random.default_rng(0)
    space = fa.Space(sparse.block_diag([random.random((10, 6)) for _ in range(4)]))
    pairs = random.permutation(list(itertools.product(range(40), repeat=2)))[:400]
    labels = (pairs[:, 1] // 10 - pairs[:, 0] // 10) % 4 == 1
    plain, reading = (fa.Entailer(space, dimensions=d).fit(pairs[:300], labels[:300]) for d in (None, 4))
    assert (plain.predict(pairs[300:]) == labels[300:]).mean() < 0.85
    assert (reading.predict(pairs[300:]) == labels[300:]).mean() > 0.97
    assert reading.explain(0, 10)[0].score == "kinds of word"

    reading.save(tmp_path / "entailer.npz")
    loaded = fa.Entailer.load(tmp_path / "entailer.npz", space)
    assert loaded.dimensions == 4
    np.testing.assert_array_equal(loaded.decision_function(pairs[::-1])[::-1], reading.decision_function(pairs))


def test_a_phrase_is_as_strong_as_its_weakest_link():
    random = np.random.default_rng(0)
    layers = random.integers(-99, 99, (9, 5)), random.normal(size=5), random.normal(size=5), np.zeros(1)
    network, space = WordNetwork(random.integers(-9, 9, (4, 3)), *layers), fa.Space(np.eye(4), list("abcd"))
    link = {
        u + v: network.score_words(np.array([i]), np.array([j]))[0]
        for (i, u), (j, v) in itertools.product(enumerate("abcd"), repeat=2)
    }
    expected = {
        ("a", "b"): link["ab"],
        ("a b", "c d"): min(link["ac"], link["bd"]),
        ("a b", "b"): link["bb"],
        ("b", "a b"): link["ba"],
        ("a b c", "d c"): max(link["ad"], link["bd"], link["cd"]),
    }
    assert network.score(look_up(space, list(expected)).sides).tolist() == list(expected.values())
    assert link["bb"] == max(link.values())


def test_a_very_wide_space_with_an_empty_word_is_reduced():
    space = fa.Space(sparse.csr_array(([1.0, 2.0, 1.0], [5, 5, 10**11], [0, 1, 2, 3, 3]), shape=(4, 10**12)))
    first, like, unlike, empty = reduce_words(space, 50).round(4)
    assert (first == like).all() and first @ first > 0
    assert first @ unlike == 0 and not empty.any()


def test_it_needs_pairs_of_single_words(taxonomy):
    space, pairs, labels = taxonomy
    with pytest.raises(fa.InputError, match="pairs of single words"):
        fa.Entailer(space, dimensions=8).fit(np.char.add(pairs, " kind0"), labels)


def test_gradients_match_finite_differences():
    random = np.random.default_rng(0)
    parts = [random.normal(size=shape) for shape in ((6, 4), 4, 4, 1, (5, 2, 2))]
    positive = np.array([True, False, False, True, False])

    def loss():
        scores = np.maximum(inputs(parts[4]) @ parts[0] + parts[1], 0) @ parts[2] + parts[3]
        return np.logaddexp(0, np.where(positive, -scores, scores)).sum()

    by_layers, by_pairs = gradients(Layers(*parts[:4]), parts[4], positive)
    for part, gradient in zip(parts, [*by_layers, by_pairs], strict=True):
        for at in np.ndindex(part.shape):
            before = loss()
            part[at] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(gradient[at], abs=1e-4)


def test_training_tells_apart_words_with_one_vector_and_leaves_the_others():
    pairs, positive = np.array([(0, 2), (1, 2)] * 8), np.array([True, False] * 8)
    layers, shifted = descend(np.ones((4, 8), np.float32), pairs, positive)
    yes, no = np.maximum(inputs(shifted[pairs[:2]]) @ layers[0] + layers[1], 0) @ layers[2] + layers[3]
    assert yes > 1 and no < -1
    assert (shifted[3] == 1).all()
