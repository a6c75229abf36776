"""The exact join: every pair of rows that scores at least a threshold."""

import itertools
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from featurealg.algebra.labels import Labels
from featurealg.algebra.matching import check_overlap
from featurealg.algebra.sets import align
from featurealg.algebra.space import Space, as_space, source_files
from featurealg.formats.files import PathLike, split_suffix
from featurealg.formats.guard import check_not_among
from featurealg.formats.results import check_result_path, write_rows
from featurealg.formats.triples import Triples, triples_frame, write_triples
from featurealg.measures.scoring import request_for
from featurealg.measures.table import MEASURES, MeasureLike, as_measure
from featurealg.runtime.blocks import Array, Progress, slices
from featurealg.runtime.checks import check_number
from featurealg.runtime.errors import InputError
from featurealg.search.evidence import Evidence, evidence_rows, with_evidence
from featurealg.search.joiner import Joiner

#: The share of a threshold's size by which a score may fall short of it, for rounding.
TOLERANCE = 1e-12
DEFAULT_MEASURE = "weeds_prec"
COLUMNS = ("premise", "hypothesis", "score")
_TOO_MANY = (
    "Stream them to a file with join_to_file (--output), or raise the threshold if you can. "
    "To learn which rows are redundant, use reduce, which lists no pairs."
)


@dataclass(frozen=True, eq=False, repr=False)
class Links:
    """The pairs that `join` found, sorted by premise and then by hypothesis.

    `len` counts them, and iteration gives each as (premise, hypothesis, score), by label.

    Attributes
    ----------
    premises, hypotheses : array of int
        Rows of the first space and of the second.
    scores : array of float
    premise_space, hypothesis_space : Space
        The two spaces, over the same features.
    """

    premises: Array
    hypotheses: Array
    scores: Array
    premise_space: Space
    hypothesis_space: Space

    @property
    def premise_words(self) -> Labels:
        """The labels of all the rows of the first space."""
        return self.premise_space.words

    @property
    def hypothesis_words(self) -> Labels:
        """The labels of all the rows of the second space."""
        return self.hypothesis_space.words

    def to_frame(self, *, evidence: bool = False) -> Any:
        """Return a pandas DataFrame with the columns premise, hypothesis and score. The first two hold labels.

        `evidence` adds these, which count features whatever their weights:

        - `premise_size`, `hypothesis_size` and `shared`;
        - `missing`: a list of the premise's features that the hypothesis lacks;
        - `p`: the hypergeometric probability that random sets of those sizes, among all the features of both spaces,
          share at least as many. It is not corrected for the number of pairs.
        """
        triples = Triples(self.premises, self.hypotheses, self.scores)
        frame = triples_frame(COLUMNS, self.premise_words, self.hypothesis_words, triples)
        return with_evidence(frame, self.premise_space, self.hypothesis_space, *triples[:2]) if evidence else frame

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[tuple[str, str, float]]:
        return link_rows(self, evidence=False)

    def __repr__(self) -> str:
        return f"<Links: {len(self):,} pairs among {len(self.premise_words):,} x {len(self.hypothesis_words):,} rows>"


def join(
    a: Any,
    b: Any = None,
    measure: MeasureLike = DEFAULT_MEASURE,
    *,
    threshold: float,
    once: bool = False,
    normalize: str | None = None,
    threads: int | None = None,
    client: Any = None,
    progress: Progress | None = None,
    **options: Any,
) -> Links:
    """Find every pair of a row of `a` and a row of `b` that scores at least `threshold`.

    The result is that of scoring every pair, but most are ruled out unseen. It may hold 30 million pairs;
    `join_to_file` has no such limit. An empty row is in no pair.

    Parameters
    ----------
    a : Space or matrix
        The premises, which are the narrower side.
    b : Space or matrix, optional
        The hypotheses, whose features are matched with those of `a` by label. By default they are the rows of `a`,
        and no row is paired with itself. Two spaces that share no feature at all are an error.
    measure, normalize, threads, **options
        As in `score`. With a measure of your own, every pair is scored.
    threshold : float
        Within the measure's range. A score that falls short by 1e-12 of it (or by 1e-12, of 0) reaches it.
    once : bool
        Within one space and under a symmetric measure, list each pair once, with the earlier row as premise.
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
    joiner = _joiner(a, b, measure, threshold, once, normalize, options)
    pairs = joiner.collect(threads, client, progress, _TOO_MANY)
    return Links(*(_forward(pairs) if once else pairs), joiner.premises, joiner.hypotheses)


def join_to_file(
    path: PathLike,
    a: Any,
    b: Any = None,
    measure: MeasureLike = DEFAULT_MEASURE,
    *,
    threshold: float,
    evidence: bool = False,
    once: bool = False,
    normalize: str | None = None,
    threads: int | None = None,
    client: Any = None,
    progress: Progress | None = None,
    **options: Any,
) -> int:
    """Write the pairs of `join` to a CSV, TSV, JSON, JSON Lines or Parquet file as they are found, and count them.

    The columns and the order are those of `Links.to_frame`, but that `weeds_rec` goes by hypothesis. Memory does
    not grow with the pairs, except for `evidence` in Parquet. The file appears only when it is whole, and never
    replaces a space's own source.
    """
    check_not_among(path, (file for space in (a, b) if isinstance(space, Space) for file in source_files(space)))
    check_result_path(path)
    joiner = _joiner(a, b, measure, threshold, once, normalize, options)
    blocks = (_forward(pairs) if once else pairs for pairs in joiner.blocks(threads, client, progress))
    if not evidence and split_suffix(path)[1] not in (".json", ".jsonl"):  # Columns are written far faster than rows.
        return write_triples(path, COLUMNS, joiner.premises.words, joiner.hypotheses.words, blocks)
    count, rows = itertools.count(), _rows(joiner.premises, joiner.hypotheses, blocks, evidence)
    write_rows(path, link_columns(evidence), (row for row, _ in zip(rows, count, strict=False)))
    return next(count)


def link_columns(evidence: bool) -> tuple[str, ...]:
    """Return the headings of `link_rows`."""
    return (*COLUMNS, *Evidence._fields) if evidence else COLUMNS


def link_rows(links: Links, evidence: bool) -> Iterator[Any]:
    """Return the rows of `Links.to_frame` one by one, without pandas."""
    pairs = Triples(links.premises, links.hypotheses, links.scores)
    return _rows(links.premise_space, links.hypothesis_space, [pairs], evidence)


def _rows(premises: Space, hypotheses: Space, blocks: Iterable[Triples], evidence: bool) -> Iterator[tuple[Any, ...]]:
    for block in blocks:
        for some in slices(len(block.values), 2**16):
            left, right, scores = (column[some] for column in block)
            labels = premises.words.take(left.tolist()), hypotheses.words.take(right.tolist())
            rows = zip(*labels, scores.tolist(), strict=True)
            yield from map(tuple.__add__, rows, evidence_rows(premises, hypotheses, left, right)) if evidence else rows


def check_threshold(measure: MeasureLike, threshold: float) -> float:
    """Return a threshold, if it is within the measure's range."""
    record = as_measure(measure)
    return check_number(f"the threshold for {record.name}", threshold, *record.range)


def least_score(threshold: float) -> float:
    """Return the least score that reaches a threshold."""
    return threshold - TOLERANCE * (abs(threshold) or 1)


def check_once(measure: MeasureLike, two_spaces: bool) -> None:
    """Raise unless each pair of a join would be found both ways round."""
    if two_spaces:
        raise InputError("once is for a join within one space. Between two, no pair is listed twice.")
    if not (record := as_measure(measure)).symmetric:
        symmetric = ", ".join(name for name, each in MEASURES.items() if each.symmetric)
        raise InputError(
            f"once would lose pairs, as {record.name} may depend on their order. "
            f"Use {symmetric}, or a measure made with @measure(symmetric=True)."
        )


def sets_of(given: Any, caller: str) -> Space:
    """Return a Space or a matrix as a Space. A table is refused, as it may be long or wide."""
    if hasattr(given, "columns") or isinstance(given, str | os.PathLike | Mapping):
        raise InputError(
            f"{caller} takes a Space, not a {type(given).__name__}. Make one with load(path), Space.from_dict, "
            "or from a table with Space.from_long or Space.from_frame."
        )
    return as_space(given)


def _joiner(
    a: Any,
    b: Any,
    measure: MeasureLike,
    threshold: float,
    once: bool,
    normalize: str | None,
    options: Mapping[str, Any],
) -> Joiner:
    if isinstance(b, str) or callable(b):
        raise InputError(f"b must be a second space; got {b!r}. If that is the measure, write measure= before it.")
    if once:
        check_once(measure, b is not None)
    premises = hypotheses = sets_of(a, "join")
    if b is not None:
        hypotheses = sets_of(b, "join")
        aligned = align(premises, hypotheses)
        check_overlap(premises.features, hypotheses.features)
        premises, hypotheses = aligned
    request = request_for(premises, hypotheses, measure, normalize, options)
    least = least_score(check_threshold(request.measure, threshold))
    return Joiner(premises, hypotheses, request, least, skip_own=b is None)


def _forward(pairs: Triples) -> Triples:
    forward = pairs.firsts < pairs.seconds
    return Triples(*(column[forward] for column in pairs))
