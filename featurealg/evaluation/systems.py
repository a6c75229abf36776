"""Scoring a trial's pairs: under a grid of measures, by a judge or a user's function, and by the baselines."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.judges import decisions
from featurealg.algebra.operators import Operator, keeps_lone_words, takes_words
from featurealg.algebra.space import Space, as_space, entropy_of
from featurealg.algebra.vector import Vector, common_columns
from featurealg.evaluation.trial import Trial
from featurealg.measures.table import as_measure
from featurealg.phrases.lookup import Compose, check_compose, phrase_vector
from featurealg.phrases.numbering import Pairs
from featurealg.phrases.scoring import Scoring, score_and_size
from featurealg.runtime.blocks import Array, Progress
from featurealg.runtime.errors import InputError, UnknownWordError

#: Phrase vectors are made, scored under every measure, and let go in blocks of about this many non-zeros.
_CELLS_PER_BLOCK = 2**23


class System(NamedTuple):
    """A way of scoring, with its scores for its trial's `needed` pairs and then a NaN. Unknown pairs score NaN."""

    trial: Trial
    measure: str
    scores: Array
    empty_premises: Array
    compose: str | None = None
    baseline: bool = False
    #: The name of its space, if there are several.
    space: str | None = None
    #: The label that it gives to each needed pair of sentences, if it gives labels.
    answers: Array | None = None
    #: What a reader of the report should know of it.
    note: str = ""

    @classmethod
    def of(cls, trial: Trial, measure: str, scores: Array, empty: Array | None = None, **rest: Any) -> "System":
        """Make a system from the scores of the needed pairs alone."""
        empty = np.zeros(len(scores), bool) if empty is None else empty
        return cls(trial, measure, np.append(scores, np.nan), np.append(empty, False), **rest)

    @property
    def name(self) -> str:
        return "/".join(str(part) for part in (self.space, self.compose, self.measure) if part is not None)

    @property
    def known(self) -> Array:
        """Whether each row is judged, and has a score."""
        return np.asarray(self.trial.judged & ~np.isnan(self.scores)[self.trial.forward])


def measure_systems(
    space: Space,
    trial: Trial,
    name: str | None,
    compose: Compose,
    scorings: Mapping[str, Scoring],
    threads: int | None,
    progress: Progress,
) -> list[System]:
    """Return a system for each measure under one composition, and then its support-size baseline."""
    total = len(trial.needed.left)
    scores, sizes, done = np.full((len(scorings), total), np.nan), np.full((2, total), np.nan), 0
    for at, vectors, pairs, how_composed in _blocks(space, trial, compose, len(scorings)):
        for row, how in zip(scores, scorings.values(), strict=True):
            # A product of spaces has no context entropies. In a grid, that costs one row and not the report.
            lacks_entropy = entropy_of(vectors) is None and "context_entropy" not in how.options
            if len(scorings) > 1 and lacks_entropy and "context_entropy" in as_measure(how.measure).options:
                continue
            scored = score_and_size(vectors, pairs, how._replace(compose=how_composed), threads)
            row[at] = scored.scores
            for side, found in zip(sizes, scored[1:], strict=True):
                side[at] = np.where(np.isnan(scored.scores), np.nan, found)
        done += len(pairs.left)
        progress(done, total)
    empty = sizes[0] == 0
    systems = [System.of(trial, key, row, empty, compose=name) for key, row in zip(scorings, scores, strict=True)]
    return [*systems, System.of(trial, "support_size", sizes[1] - sizes[0], empty, compose=name, baseline=True)]


def _blocks(
    space: Space, trial: Trial, compose: Compose, measures: int
) -> Iterator[tuple[Array | slice, Space, Pairs, Compose]]:
    """Yield positions among the needed pairs, a space and those pairs in it, and what composing is left to do."""
    needed, phrases = trial.needed, trial.phrases
    lengths = phrases.lengths
    operator = check_compose(compose)
    if (operator is None or keeps_lone_words(operator)) and lengths.max() <= 1:
        rows = np.append(phrases.rows, 0)[phrases.starts[:-1]]
        known = (lengths[needed.left] > 0) & (lengths[needed.right] > 0)
        at = slice(None) if known.all() else np.flatnonzero(known)
        yield at, space, Pairs(None, rows[needed.left[at]], rows[needed.right[at]]), None
    elif measures == 1 or operator is None:
        yield slice(None), space, needed, operator
    else:
        yield from _composed_blocks(space, trial, operator)


def _composed_blocks(space: Space, trial: Trial, compose: Operator) -> Iterator[tuple[Array, Space, Pairs, None]]:
    """Compose phrases once for all the measures, which then also share their ranks."""
    _, left, right = trial.needed
    vectors: dict[int, Vector | None] = {}
    by_width: dict[int, list[int]] = defaultdict(list)
    held = 0
    # Unknown words are passed over here, as an error that offers near spellings is slow. A model may know more.
    wanted = (trial.phrases.lengths > 0) | takes_words(compose)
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


def scorer_system(trial: Trial, name: str, scorer: Any) -> System:
    """Score the pairs whose words the trial's space has."""
    _, left, right = trial.needed
    known = np.flatnonzero((trial.phrases.lengths[left] > 0) & (trial.phrases.lengths[right] > 0))
    pairs, scores = trial.texts_of(left[known], right[known]), np.full(len(left), np.nan)
    scores[known] = as_scores(trial, name, decisions(name, scorer, pairs), pairs)
    system = System.of(trial, name, scores)
    abstained = np.count_nonzero(trial.judged & trial.known & ~system.known)
    return system._replace(
        note=f"abstains on {abstained:,} pairs of known words, which count as unknown." * bool(abstained)
    )


def as_scores(trial: Trial, name: str, values: Array, pairs: list[Any]) -> Array:
    """Return what a scorer gave as floats, with NaN for None."""
    if values.dtype.kind not in "biuf":
        for pair, value in zip(pairs, values.tolist(), strict=True):
            is_number = hasattr(value, "__float__") and not isinstance(value, str | np.complexfloating)
            if not (is_number or value is None):
                raise InputError(
                    f"{trial.table.source}: {name!r} returned {value!r:.60} for {pair!r}, which is not a number. "
                    "Return a score for each pair, higher if it entails."
                )
    scores = values.astype(np.float64)
    if len(scores) and np.isnan(scores).all():
        raise InputError(
            f"{trial.table.source}: {name!r} returned only NaN, so there is nothing to judge. "
            "Return a number for each pair, higher if it entails, and NaN only for a pair that is unknown."
        )
    return scores


def frequency_baseline(space: Space, trial: Trial) -> System:
    """Return the mean log frequency of the hypothesis's words less the premise's; all NaN if the space has none."""
    phrases = trial.phrases
    frequency = np.full(len(space), np.nan) if space.statistics is None else space.statistics.frequency
    owners = np.repeat(np.arange(len(phrases.lengths)), phrases.lengths)
    with np.errstate(invalid="ignore"):
        logs = np.log(np.maximum(frequency[phrases.rows], 1))
        means = np.bincount(owners, logs, len(phrases.lengths)) / phrases.lengths
    return System.of(trial, "frequency", means[trial.needed.right] - means[trial.needed.left], baseline=True)
