"""The exact join: every pair of rows that scores at least a threshold."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from featurealg.algebra.labels import Labels
from featurealg.algebra.sets import align
from featurealg.algebra.space import as_space
from featurealg.formats.files import PathLike
from featurealg.formats.triples import Triples, triples_frame, write_triples
from featurealg.measures.scoring import request_for, warn_of_empty_premises
from featurealg.measures.table import MeasureLike, as_measure
from featurealg.runtime.blocks import Array, Progress, map_blocks
from featurealg.runtime.checks import check_number
from featurealg.runtime.errors import InputError, LimitError
from featurealg.runtime.limits import MAX_LINKS
from featurealg.search.joiner import Crew, Joiner, Part, crew_for, parts_in_order

#: The share of a threshold's size by which a score may fall short of it, for rounding.
TOLERANCE = 1e-12
COLUMNS = ("premise", "hypothesis", "score")


@dataclass(frozen=True, eq=False, repr=False)
class Links:
    """The pairs that `join` found, sorted by premise and then by hypothesis.

    `len` counts them, and iteration gives each as (premise, hypothesis, score), by label.

    Attributes
    ----------
    premises, hypotheses : array of int
        Rows of the first space and of the second.
    scores : array of float
    premise_words, hypothesis_words : sequence of str
        The labels of all the rows of each space.
    """

    premises: Array
    hypotheses: Array
    scores: Array
    premise_words: Labels
    hypothesis_words: Labels

    def to_frame(self) -> Any:
        """Return a pandas DataFrame with the columns premise, hypothesis and score. The first two hold labels."""
        triples = Triples(self.premises, self.hypotheses, self.scores)
        return triples_frame(COLUMNS, self.premise_words, self.hypothesis_words, triples)

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[tuple[str, str, float]]:
        for i, j, score in zip(self.premises, self.hypotheses, self.scores, strict=True):
            yield self.premise_words[i], self.hypothesis_words[j], float(score)

    def __repr__(self) -> str:
        return f"<Links: {len(self):,} pairs among {len(self.premise_words):,} x {len(self.hypothesis_words):,} rows>"


def join(
    a: Any,
    b: Any = None,
    measure: MeasureLike = "weeds_prec",
    *,
    threshold: float,
    normalize: str | None = None,
    threads: int | None = None,
    client: Any = None,
    progress: Progress | None = None,
    **options: Any,
) -> Links:
    """Find every pair of a row of `a` and a row of `b` that scores at least `threshold`.

    The result is that of scoring every pair, but most are ruled out unseen. It may hold 30 million pairs;
    `join_to_file` has no such limit.

    Parameters
    ----------
    a : Space or matrix
        The premises, which are the narrower side.
    b : Space or matrix, optional
        The hypotheses, whose features are matched with those of `a` by label. By default they are the rows of `a`,
        and no row is paired with itself.
    measure, normalize, threads, **options
        As in `score`. With a measure of your own, every pair is scored.
    threshold : float
        Within the measure's range. A score that falls short by 1e-12 of it (or by 1e-12, of 0) reaches it.
    client : distributed.Client, optional
        Run on a Dask cluster.
    progress : callable, optional
        Called with the rows done and the rows in all.

    Examples
    --------
    >>> import featurealg as fa
    >>> space = fa.Space.from_dict({"pug": ["bark"], "dog": ["bark", "fur"], "cat": ["purr", "fur"]})
    >>> list(fa.join(space, threshold=0.9))
    [('pug', 'dog', 1.0)]
    """
    joiner = _checked(a, b, measure, threshold, normalize, options)
    warn_of_empty_premises(int(np.count_nonzero(joiner.premises.support_sizes == 0)), len(joiner.premises))
    remedy = "Raise the threshold, or stream the pairs to a file with join_to_file (--output)."
    return collect(joiner, crew_for(joiner, threads, client), progress, remedy)


def join_to_file(
    path: PathLike,
    a: Any,
    b: Any = None,
    measure: MeasureLike = "weeds_prec",
    *,
    threshold: float,
    normalize: str | None = None,
    threads: int | None = None,
    client: Any = None,
    progress: Progress | None = None,
    **options: Any,
) -> int:
    """Write the pairs of `join` to a CSV, TSV or Parquet file as they are found, and return their number.

    The columns and the order are those of `Links.to_frame`, but that `weeds_rec` goes by hypothesis. Memory does
    not grow with the pairs, and the file appears only when it is whole.
    """
    joiner = _checked(a, b, measure, threshold, normalize, options)
    warn_of_empty_premises(int(np.count_nonzero(joiner.premises.support_sizes == 0)), len(joiner.premises))

    def found() -> Iterator[Triples]:
        for part in parts_in_order(joiner, crew_for(joiner, threads, client), progress):
            yield Triples(part.premises, part.hypotheses, part.scores)

    return write_triples(path, COLUMNS, joiner.premises.words, joiner.hypotheses.words, found())


def check_threshold(measure: MeasureLike, threshold: float) -> float:
    """Return a threshold, if it is within the measure's range."""
    record = as_measure(measure)
    return check_number(f"the threshold for {record.name}", threshold, *record.range)


def least_score(threshold: float) -> float:
    """Return the least score that reaches a threshold."""
    return threshold - TOLERANCE * (abs(threshold) or 1)


def _checked(
    a: Any, b: Any, measure: MeasureLike, threshold: float, normalize: str | None, options: Mapping[str, Any]
) -> Joiner:
    if isinstance(b, str) or callable(b):
        raise InputError(f"b must be a second space; got {b!r}. If that is the measure, write measure= before it.")
    for side in (a, b):
        if hasattr(side, "columns"):
            raise InputError("join takes Spaces. Make one of a table with Space.from_long, or Space.from_frame.")
    premises, hypotheses = (as_space(a),) * 2 if b is None else align(as_space(a), as_space(b))
    request = request_for(premises, hypotheses, measure, normalize, options)
    least = least_score(check_threshold(request.measure, threshold))
    return Joiner(premises, hypotheses, request, least, skip_own=b is None)


def collect(joiner: Joiner, crew: Crew, progress: Progress | None, remedy: str) -> Links:
    """Return all the pairs of a join, unless they are too many to hold."""
    parts, found, sampled = list[Part](), 0, False
    for part in parts_in_order(joiner, crew, progress):
        parts.append(part)
        found += len(part.scores)
        if found > MAX_LINKS:
            raise LimitError(f"the pairs that reach the threshold are past the limit of {MAX_LINKS:,}. {remedy}")
        if not sampled and found > MAX_LINKS / 100 and found / part.probes.stop > MAX_LINKS / 2 / len(joiner.probing):
            _refuse_if_sample_overflows(joiner, crew, remedy)
            sampled = True
    columns = (
        [np.empty(0, np.int64), *(part.premises for part in parts)],
        [np.empty(0, np.int64), *(part.hypotheses for part in parts)],
        [np.empty(0), *(part.scores for part in parts)],
    )
    premises, hypotheses, scores = map_blocks(np.concatenate, columns, crew.size if found > 2**18 else 1)
    del parts, columns
    order = np.argsort(premises, kind="stable") if joiner.swapped else slice(None)
    return Links(premises[order], hypotheses[order], scores[order], joiner.premises.words, joiner.hypotheses.words)


def _refuse_if_sample_overflows(joiner: Joiner, crew: Crew, remedy: str) -> None:
    """Raise if some random rows leave no doubt that the result is past the limit."""
    n = len(joiner.probing)
    rows = np.random.default_rng(0).integers(n, size=min(128, 16 + 2**21 // len(joiner.indexed))).tolist()
    totals = n * np.array([len(part.scores) for part in crew.run([slice(row, row + 1) for row in rows])], float)
    if totals.mean() - 3 * totals.std() / np.sqrt(len(rows)) > 1.2 * MAX_LINKS:
        about = float(f"{totals.mean():.2g}")
        raise LimitError(f"about {about:,.0f} pairs reach the threshold, past the limit of {MAX_LINKS:,}. {remedy}")
