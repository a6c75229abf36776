"""The command that compiles the kernels ahead of time, by running each kind of job on a little made-up data."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

import featurealg as fa
from featurealg.cli.output import progress_bar
from featurealg.runtime import jit, kernel_cache
from featurealg.runtime.checks import check_choice

_ROWS, _COLUMNS = 200, 60
#: From here on a posting takes 32 bits, and so kernels of its own.
_MANY_ROWS = 2**16 + 1


def _spaces(rows: int = _ROWS) -> tuple["fa.Space", "fa.Space"]:
    """Return a weighted space and its sets, with short rows that lie within long ones."""
    random = np.random.default_rng(0)
    present = random.random((rows, _COLUMNS)) < np.linspace(0.02, 0.9, rows)[:, None]
    present[:, 0] = True
    words = [f"w{row}" for row in range(rows)]
    return fa.Space(present * (1 + random.random(present.shape)), words), fa.Space(present * 1.0, words)


def _measures() -> list["fa.Measure"]:
    slqs = fa.MEASURES["slqs"].with_options(context_entropy=np.ones(_COLUMNS))
    return [*{**fa.MEASURES, "slqs": slqs}.values()]


def _scoring() -> None:
    space = _spaces()[0]
    for measure in _measures():
        fa.score_pairs(space, [("w1", "w2")], measure)
    fa.score_pairs(space, [("w1 w2", "w3 w4")], compose="add")
    fa.VerbModel(space, [("w1", "w2", "w3", 1)], "projective", pattern="svo")(["w4", "w2", "w5"])


def _search() -> None:
    for index in map(fa.Index, (*_spaces(), *_spaces(_MANY_ROWS))):
        for measure in _measures():
            index.broader(["w1", "w100"], measure)
            index.narrower(["w1", "w100"], measure)


def _sets() -> None:
    for space in _spaces():
        for threshold in (0.5, 1.0):
            for measure in _measures():
                fa.join(space, measure=measure, threshold=measure.range[1] - 1 + threshold)
            fa.reduce(space, threshold)
        fa.entailment_graph(space, threshold=1).transitive_reduction()
    for few, many in zip(_spaces(2), _spaces(_MANY_ROWS), strict=True):
        for name in ("weeds_prec", "bal_apinc"):
            fa.join(few, many, name, threshold=0.9)
            fa.join(many, few, name, threshold=0.9)
        fa.reduce(many, 0.5)


def _counting() -> None:
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.txt")
        # Enough distinct words that the table of them has to grow.
        words = " ".join(map(str, range(5000)))
        corpus.write_text(f"We saw fish such as trout and cod.\n{words}\n", encoding="utf-8")
        for contexts in ("window", "patterns"):
            fa.count(corpus, contexts=contexts, min_count=1)


def _learning() -> None:
    points = np.random.default_rng(0).random((_ROWS, 3))
    for ranker in (fa.GraphRanker(), fa.SummaryRanker()):
        ranker.fit(points, points[:, 0] > 0.5).decision_function(points)


_PARTS: dict[str, Callable[[], None]] = {
    "scoring": _scoring,
    "search": _search,
    "sets": _sets,
    "counting": _counting,
    "learning": _learning,
}


def compile(
    parts: Annotated[
        list[str] | None, typer.Argument(help=f"Any of: {', '.join(_PARTS)}.", show_default="all of them")
    ] = None,
) -> None:
    """Compile now what large jobs would compile when they first run, as in building an image.

    Small jobs compile nothing. The code is kept in the package, or in NUMBA_CACHE_DIR, and suits this processor.
    """
    chosen = parts or list(_PARTS)
    for part in chosen:
        check_choice("part", part, _PARTS)
    folder = kernel_cache.writable_folder()
    if folder is None:
        tried = " or ".join(map(str, kernel_cache.folders()))
        raise fa.FeatureAlgError(f"cannot write to {tried}. Set NUMBA_CACHE_DIR to a folder that can hold the code.")
    with jit.compiling("always"), progress_bar("Compiling") as progress:
        for done, part in enumerate(chosen, 1):
            _PARTS[part]()
            progress(done, len(chosen))
    print(f"Compiled {', '.join(chosen)} into {folder}")
