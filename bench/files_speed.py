"""Reading files, against the libraries that read the same files without checking or labeling them."""

import csv
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

import featurealg as fa
from bench.common import best_seconds, corpus_counts, corpus_space, parser, report
from featurealg.algebra.canonical import keep_cells
from featurealg.formats.columns import read_columns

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


def long_row(space: fa.Space, path: Path) -> list[object]:
    cells = space.matrix[: np.searchsorted(space.matrix.indptr, LONG_ROWS)].tocoo()
    words, features = (np.array(list(axis), object) for axis in (space.words, space.features))
    pd.DataFrame({"item": words[cells.row], "tag": features[cells.col]}).to_csv(path, index=False)

    def peer() -> None:
        for _, column in pd.read_csv(path, dtype=object, na_filter=False).items():
            pd.factorize(column)

    ours, theirs = best_seconds({"ours": lambda: read_columns(path, ["item", "tag"]), "peer": peer}, 3).values()
    return [f"{cells.nnz:,} rows of a long CSV", "pandas.read_csv, factorize", ours, theirs, ours / theirs, 2.0]


def main() -> None:
    data = parser(__doc__).parse_args().data
    space = corpus_space(data)
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            sm_row("PPMI, with .rows and .cols", sample(space), Path(folder, "ppmi.sm"), True),
            sm_row("counts, without", sample(corpus_counts(data)), Path(folder, "counts.sm"), False),
            long_row(space, Path(folder, "long.csv")),
        ]
        path = Path(folder, "space.npz")
        fa.save(space, path)
        ours, peer = best_seconds({"ours": lambda: fa.load(path), "peer": lambda: sparse.load_npz(path)}, 15).values()
        rows.append(["the corpus space, .npz", "scipy.sparse.load_npz", ours, peer, ours / peer, 1.5])
    report("Reading files", ["file", "peer", "ours (s)", "peer (s)", "ratio", "at most"], rows)


if __name__ == "__main__":
    main()
