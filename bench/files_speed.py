"""Reading files, against the libraries that read the same files without checking or labeling them."""

import csv
import functools
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

import featurealg as fa
from bench.common import best_seconds, corpus_counts, corpus_space, parser, report
from featurealg.algebra.canonical import keep_cells

LINES = 10_000_000
LONG_ROWS = 3_000_000


def sample(space: fa.Space) -> fa.Space:
    """Return a space of `LINES` random non-zeros of another."""
    keep = np.random.default_rng(0).permutation(space.matrix.nnz) < LINES
    return fa.Space(keep_cells(space.matrix, keep), space.words, space.features)


def sm_row(name: str, space: fa.Space, path: Path, label_files: bool) -> list[object]:
    fa.save(space, path)
    if label_files:
        assert (fa.load(path).matrix != space.matrix).nnz == 0
    else:
        for suffix in (".rows", ".cols"):
            path.with_suffix(suffix).unlink()
    rivals = {
        "ours": lambda: fa.load(path),
        "peer": lambda: pd.read_csv(path, sep="\t", header=None, quoting=csv.QUOTE_NONE, na_filter=False),
    }
    ours, peer = best_seconds(rivals, 3).values()
    return [f"{space.matrix.nnz:,} lines of .sm, {name}", "pandas.read_csv", ours, peer, ours / peer, 2.0]


def long_rows(space: fa.Space, path: Path) -> Iterator[list[object]]:
    cells = space.matrix[: np.searchsorted(space.matrix.indptr, LONG_ROWS)].tocoo()
    words, features = (np.array(list(axis), object) for axis in (space.words, space.features))
    frame = pd.DataFrame({"item": words[cells.row], "tag": features[cells.col], "n": cells.data})

    def peer(**options: Any) -> None:
        read = pd.read_csv(path, na_filter=False, **options)
        (rows, _), (columns, _) = pd.factorize(read["item"]), pd.factorize(read["tag"])
        sparse.csr_array((read["n"].to_numpy() if "n" in read else np.ones(len(read)), (rows, columns)))

    for weight in (None, "n"):
        frame.iloc[:, : 3 if weight else 2].to_csv(path, index=False)
        rivals = {
            "ours": functools.partial(fa.Space.from_long, path, weight=weight),
            "labels as text": functools.partial(peer, dtype={"item": str, "tag": str}),
            # This is pandas at its fastest, but it would read the label 007 as 7.
            "types inferred": peer,
        }
        ours, *theirs = best_seconds(rivals, 3).values()
        name = f"{cells.nnz:,} rows of a long CSV{', weighted' if weight else ''}"
        for how, seconds in zip(list(rivals)[1:], theirs, strict=True):
            yield [name, f"pandas, {how}", ours, seconds, ours / seconds, 1.5]


def main() -> None:
    data = parser(__doc__).parse_args().data
    space = corpus_space(data)
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            sm_row("PPMI, with .rows and .cols", sample(space), Path(folder, "ppmi.sm"), True),
            sm_row("counts, without", sample(corpus_counts(data)), Path(folder, "counts.sm"), False),
            *long_rows(space, Path(folder, "long.csv")),
        ]
        path = Path(folder, "space.npz")
        fa.save(space, path)
        ours, peer = best_seconds({"ours": lambda: fa.load(path), "peer": lambda: sparse.load_npz(path)}, 15).values()
        rows.append(["the corpus space, .npz", "scipy.sparse.load_npz", ours, peer, ours / peer, 1.5])
    report("Reading files", ["file", "peer", "ours (s)", "peer (s)", "ratio", "at most"], rows)


if __name__ == "__main__":
    main()
