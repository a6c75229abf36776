"""Fitting the graph on 50,000 points against LabelSpreading, and summarizing 1,000,000 points."""

import multiprocessing
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import minmax_scale
from sklearn.semi_supervised import LabelSpreading
from threadpoolctl import threadpool_limits

import featurealg as fa
from bench.common import best_seconds, corpus_space, parser, peak_gigabytes, report, seconds
from bench.entailer import known, word_rows
from featurealg.entailer.matches import match_scores
from featurealg.entailer.reading import look_up
from featurealg.learning.classifiers import fit_svm

POINTS, LABELS, K = 50_000, 500, 10
MANY_POINTS, MANY_LABELS, HELD_OUT = 1_000_000, 2_000, 20_000


def synthetic(n: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Return noisy views of three hidden factors, and labels that follow a curve in those, a fifth of them true."""
    random = np.random.default_rng(0)
    mixture, hidden = random.normal(size=(3, width)), random.normal(size=(n, 3))
    labels = hidden[:, 0] + hidden[:, 1] * hidden[:, 2] + random.normal(0, 0.5, n) > 1.1
    return expit(hidden @ mixture + random.normal(0, 0.3, (n, width))), labels


def word_scores(data: Path) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct match scores that an entailer sees for word pairs of the public sets."""
    space, parts = corpus_space(data), [word_rows(data, name) for name in ("shwartz", "bless", "eval")]
    rows = type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))
    rows = rows.take(np.random.default_rng(0).permutation(np.flatnonzero(known(space, rows))))
    pairs, labels = np.vstack([rows.pairs, rows.pairs[:, ::-1]])[:POINTS], np.pad(rows.labels, (0, POINTS))[:POINTS]
    scores = match_scores(space, look_up(space, pairs).sides, None).scores
    return np.ascontiguousarray(minmax_scale(np.unique(scores[:, scores.std(axis=0) > 0], axis=1))), labels


def against_label_spreading(name: str, X: np.ndarray, y: np.ndarray) -> list[object]:
    ours, theirs = fa.GraphRanker(k=K, threads=1), LabelSpreading(kernel="knn", n_neighbors=K)
    rivals = {
        "ours": partial(ours.fit, X[:LABELS], y[:LABELS], X[LABELS:]),
        "theirs": partial(theirs.fit, X, np.where(np.arange(len(y)) < LABELS, y, -1)),
    }
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        times = best_seconds(rivals, 2)
    scores = ours.transduction_, theirs.label_distributions_ @ [-1, 1]
    quality = [roc_auc_score(y[LABELS:], found[LABELS:]) for found in scores]
    return [name, X.shape[1], times["ours"], times["theirs"], times["theirs"] / times["ours"], *quality]


def on_many_points(name: str, n: int) -> list[object]:
    """Runs in a process of its own, so that the peak of memory is this fit's, data and imports included."""
    X, y = synthetic(MANY_POINTS + HELD_OUT, 10)
    ranker = {"summary": fa.SummaryRanker, "graph": fa.GraphRanker}[name]()
    ranker.fit(X[:MANY_LABELS], y[:MANY_LABELS])  # Loads the kernels.
    taken = seconds(partial(ranker.fit, X[:MANY_LABELS], y[:MANY_LABELS], X[MANY_LABELS:n]))
    quality = roc_auc_score(y[-HELD_OUT:], ranker.decision_function(X[-HELD_OUT:]))
    return [name, n, len(getattr(ranker, "vertices_", X[:n])), taken, peak_gigabytes(), quality]


def main(data: Path) -> None:
    sets = [("word pairs", *word_scores(data)), ("synthetic", *synthetic(POINTS, 7))]
    sets.append(("uniform", noise := np.random.default_rng(0).random((POINTS, 10)), noise[:, 0] > 0.5))
    report(
        f"Fitting {POINTS:,} points, {LABELS} of them labeled, k = {K}, one thread",
        ["points", "columns", "s", "LabelSpreading, s", "speed", "AUC", "its AUC"],
        [against_label_spreading(*case) for case in sets],
    )
    cases = [("summary", MANY_POINTS // 10), ("summary", MANY_POINTS), ("graph", MANY_POINTS)]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        report(
            f"Synthetic points of 10 columns, {MANY_LABELS:,} of them labeled; AUC on {HELD_OUT:,} new ones",
            ["ranker", "points", "vertices", "s", "peak GB", "AUC"],
            pool.map(on_many_points, *zip(*cases, strict=True)),
        )
    X, y = synthetic(MANY_POINTS + HELD_OUT, 10)
    alone = roc_auc_score(y[-HELD_OUT:], fit_svm(X[:MANY_LABELS], y[:MANY_LABELS]).decision_function(X[-HELD_OUT:]))
    print(f"The SVM that labels the summary's subsets has an AUC of {alone:.4f} by itself.")


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
