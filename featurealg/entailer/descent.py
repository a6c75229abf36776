"""Training the word network by gradient descent.

scikit-learn's networks cannot move their inputs, and moving each word's coordinates corrects a quarter of the errors.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from featurealg.runtime.blocks import Array

_HIDDEN, _BATCH, _EPOCHS, _LEAST_UPDATES = 256, 256, 8, 300
_RATE, _DECAY, _SHIFT_RATE = 2e-3, 0.05, 0.06
#: The shares of coordinates and of words' shifts that are hidden at each step. The second keeps the network fit for
#: words that no training pair holds.
_DROPPED, _UNSHIFTED = 0.15, 0.3


class Layers(NamedTuple):
    """One hidden layer of rectified units, and one output."""

    hidden_weights: Array
    hidden_intercepts: Array
    weights: Array
    intercept: Array


def inputs(pairs: Array) -> Array:
    """Return both words' coordinates and their products, from an array of shape (pairs, 2, dimensions)."""
    return np.hstack([pairs[:, 0], pairs[:, 1], pairs[:, 0] * pairs[:, 1]])


def gradients(layers: Layers, pairs: Array, positive: Array) -> tuple[Layers, Array]:
    """Return the gradient of the summed log loss by the layers, and by the pairs' coordinates."""
    X = inputs(pairs)
    hidden = np.maximum(X @ layers.hidden_weights + layers.hidden_intercepts, 0)
    errors = (1 + np.tanh((hidden @ layers.weights + layers.intercept) / 2)) / 2 - positive
    by_hidden = np.outer(errors, layers.weights) * (hidden > 0)
    by_input = (by_hidden @ layers.hidden_weights.T).reshape(len(pairs), 3, -1)
    by_layers = Layers(X.T @ by_hidden, by_hidden.sum(axis=0), errors @ hidden, errors.sum(keepdims=True))
    return by_layers, by_input[:, :2] + by_input[:, 2:] * pairs[:, ::-1]


def descend(coordinates: Array, pairs: Array, positive: Array) -> tuple[Layers, Array]:
    """Fit the layers by AdamW and a shift of each word by Adagrad. Return the layers and the shifted coordinates."""
    random, batch, width = np.random.default_rng(0), min(_BATCH, len(pairs)), coordinates.shape[1]
    first, second = random.normal(0, (3 * width) ** -0.5, (3 * width, _HIDDEN)), random.normal(0, 1 / 16, _HIDDEN)
    layers = Layers(*(part.astype(np.float32) for part in (first, np.zeros(_HIDDEN), second, np.zeros(1))))
    means, squares = ([np.zeros_like(part) for part in layers] for _ in range(2))
    shifts, travel = np.zeros_like(coordinates), np.full((len(coordinates), 1), 1e-3, np.float32)
    whole, epochs = len(pairs) // batch * batch, max(_EPOCHS, _LEAST_UPDATES * batch // len(pairs))
    batches = np.concatenate([random.permutation(len(pairs))[:whole] for _ in range(epochs)]).reshape(-1, batch)
    for step, chosen in enumerate(batches):
        rows, rate = pairs[chosen], _RATE * (1 - step / len(batches))
        kept = (random.random((batch, 2, width), np.float32) > _DROPPED) / np.float32(1 - _DROPPED)
        shifted = random.random((batch, 2, 1)) > _UNSHIFTED
        by_layers, by_pairs = gradients(layers, (coordinates[rows] + shifts[rows] * shifted) * kept, positive[chosen])
        for part, gradient, mean, square in zip(layers, by_layers, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            part -= rate * (mean / (np.sqrt(square) + 1e-6) + _DECAY * part)
        words, places = np.unique(rows.ravel(), return_inverse=True)
        total = sparse.csc_array((shifted.ravel(), places, np.arange(2 * batch + 1)))
        by_words = total @ (by_pairs * kept).reshape(-1, width)
        travel[words] += (by_words**2).mean(axis=1, keepdims=True)
        shifts[words] -= _SHIFT_RATE * by_words / np.sqrt(travel[words])
    return layers, coordinates + shifts
