"""Scoring a trial's pairs under a grid of measures, and under the baselines."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.space import Space, as_space, entropy_of
from featurealg.algebra.vector import Vector, common_columns
from featurealg.evaluation.trial import Trial
from featurealg.measures.table import MEASURES
from featurealg.phrases.lookup import Compose, phrase_vector
from featurealg.phrases.scoring import Pairs, Scoring, score_and_size
from featurealg.runtime.blocks import Array, Progress
from featurealg.runtime.errors import InputError, UnknownWordError

#: Phrase vectors are made, scored under every measure, and let go in blocks of about this many non-zeros.
_CELLS_PER_BLOCK = 2**23


class System(NamedTuple):
    """A way of scoring, with its scores for a trial's `needed` pairs and then a NaN. Unknown pairs score NaN."""

    measure: str
    compose: str | None
    baseline: bool
    scores: Array
    empty_premises: Array

    @property
    def name(self) -> str:
        return self.measure if self.compose is None else f"{self.compose}/{self.measure}"


def _system(measure: str, compose: str | None, baseline: bool, scores: Array, empty: Array | None = None) -> System:
    empty = np.zeros(len(scores), bool) if empty is None else empty
    return System(measure, compose, baseline, np.append(scores, np.nan), np.append(empty, False))


def measure_systems(
    space: Space,
    trial: Trial,
    name: str | None,
    compose: Compose,
    scorings: list[Scoring],
    threads: int | None,
    progress: Progress,
) -> list[System]:
    """Return a system for each measure under one composition, and then its support-size baseline."""
    total = len(trial.needed.left)
    scores, sizes, done = np.full((len(scorings), total), np.nan), np.full((2, total), np.nan), 0
    for at, vectors, pairs, how_composed in _blocks(space, trial, compose, len(scorings)):
        for row, how in zip(scores, scorings, strict=True):
            # A product of spaces has no context entropies. In a grid, that costs one row and not the report.
            lacks_entropy = entropy_of(vectors) is None and "context_entropy" not in how.options
            if len(scorings) > 1 and lacks_entropy and "context_entropy" in MEASURES[how.measure].options:
                continue
            scored = score_and_size(vectors, pairs, how._replace(compose=how_composed), threads)
            row[at] = scored.scores
            for side, found in zip(sizes, scored[1:], strict=True):
                side[at] = np.where(np.isnan(scored.scores), np.nan, found)
        done += len(pairs.left)
        progress(done, total)
    empty = sizes[0] == 0
    systems = [_system(how.measure, name, False, row, empty) for how, row in zip(scorings, scores, strict=True)]
    return [*systems, _system("support_size", name, True, sizes[1] - sizes[0], empty)]


def _blocks(
    space: Space, trial: Trial, compose: Compose, measures: int
) -> Iterator[tuple[Array | slice, Space, Pairs, Compose]]:
    """Yield positions among the needed pairs, a space and those pairs in it, and what composing is left to do."""
    needed, phrases = trial.needed, trial.phrases
    lengths = phrases.lengths
    if not callable(compose) and lengths.max() <= 1:
        rows = np.append(phrases.rows, 0)[phrases.starts[:-1]]
        known = (lengths[needed.left] > 0) & (lengths[needed.right] > 0)
        at = slice(None) if known.all() else np.flatnonzero(known)
        yield at, space, Pairs(None, rows[needed.left[at]], rows[needed.right[at]]), None
    elif measures == 1 or compose is None:
        yield slice(None), space, needed, compose
    else:
        yield from _composed_blocks(space, trial, compose)


def _composed_blocks(space: Space, trial: Trial, compose: Compose) -> Iterator[tuple[Array, Space, Pairs, None]]:
    """Compose phrases once for all the measures, which then also share their ranks."""
    _, left, right = trial.needed
    vectors: dict[int, Vector | None] = {}
    by_width: dict[int, list[int]] = defaultdict(list)
    held = 0
    # Unknown words are passed over here, as an error that offers near spellings is slow. A model may know more.
    wanted = (trial.phrases.lengths > 0) | callable(compose)
    for at, sides in enumerate(zip(left.tolist(), right.tolist(), strict=True)):
        for number in set(sides).difference(vectors):
            vectors[number] = None
            if wanted[number]:
                with contextlib.suppress(UnknownWordError):
                    vectors[number] = vector = phrase_vector(space, trial.text(number), compose)
                    held += len(vector.weights) + 100
        u, v = vectors[sides[0]], vectors[sides[1]]
        if u is not None and v is not None:
            by_width[len(common_columns([u, v])[0])].append(at)
        if held > _CELLS_PER_BLOCK or at + 1 == len(left):
            for group in map(np.array, by_width.values()):
                used, rows = np.unique(np.append(left[group], right[group]), return_inverse=True)
                block = as_space([vectors[number] for number in used.tolist()])
                yield group, block, Pairs(None, rows[: len(group)], rows[len(group) :]), None
            vectors.clear()
            by_width.clear()
            held = 0


def frequency_baseline(space: Space, trial: Trial) -> System:
    """Return the mean log frequency of the hypothesis's words less the premise's; all NaN if the space has none."""
    phrases = trial.phrases
    frequency = np.full(len(space), np.nan) if space.statistics is None else space.statistics.frequency
    owners = np.repeat(np.arange(len(phrases.lengths)), phrases.lengths)
    with np.errstate(invalid="ignore"):
        logs = np.log(np.maximum(frequency[phrases.rows], 1))
        means = np.bincount(owners, logs, len(phrases.lengths)) / phrases.lengths
    return _system("frequency", None, True, means[trial.needed.right] - means[trial.needed.left])


def outside_systems(trial: Trial, scorers: Mapping[str, Callable[[list[Any]], Any]]) -> Iterator[System]:
    """Yield a system for each of the user's own functions. They are given only pairs whose words the space has."""
    _, left, right = trial.needed
    known = np.flatnonzero((trial.phrases.lengths[left] > 0) & (trial.phrases.lengths[right] > 0))
    for name, scorer in scorers.items():
        given = np.asarray(scorer([(trial.text(left[at]), trial.text(right[at])) for at in known]), np.float64)
        if given.shape != known.shape:
            raise InputError(f"{name} must return one score for each of {len(known):,} pairs; got shape {given.shape}.")
        scores = np.full(len(left), np.nan)
        scores[known] = given
        yield _system(name, None, False, scores)
