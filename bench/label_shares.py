"""Quality against the share of training pairs that keep their labels. Writes docs/images/label-shares.png."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import featurealg as fa
from bench.common import corpus_space, parser, report
from bench.entailer import NEGATIVES, Rows, auc, known, log_odds, phrase_rows, precision, word_rows
from featurealg.learning.summary import sample_by_class

PLOT = Path(__file__).parent.parent / "docs" / "images" / "label-shares.png"
#: The share of labels, and how many times they are drawn.
DRAWS = {0.01: 5, 0.1: 3, 1.0: 1}
LEARNERS = {
    "logistic regression": "logistic",
    "SVM": "svm",
    "graph, as published": fa.GraphRanker(),
    "graph, learned weights": fa.GraphRanker(column_weights="learned"),
    "graph, weights and prior": "graph",
    "summary, weights and prior": "summary",
}


def curve(space: fa.Space, rows: Rows, learner: object, metric: Callable[[Rows, np.ndarray], float]) -> list[float]:
    """Return the mean figure at each share. The other training pairs are given without their labels."""
    train, test = rows.take(~rows.test & known(space, rows)), rows.take(rows.test)

    def figure(share: float, seed: int) -> float:
        kept = sample_by_class(train.labels, round(share * len(train.labels)), np.random.default_rng(seed))
        return metric(test, log_odds(space, train.take(kept), test, learner, np.delete(train.pairs, kept, axis=0)))

    return [float(np.mean([figure(share, seed) for seed in range(draws)])) for share, draws in DRAWS.items()]


def main(data: Path) -> None:
    space, shares = corpus_space(data), [f"{share:.0%}" for share in DRAWS]
    tasks = {
        "Phrases: mean AUC": (phrase_rows(data), lambda *scored: np.mean([auc(*scored, kind) for kind in NEGATIVES])),
        "BLESS: average precision": (word_rows(data, "bless"), precision),
    }
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    for axes, (title, (rows, metric)) in zip(figure.subplots(1, 2), tasks.items(), strict=True):
        curves = {name: curve(space, rows, learner, metric) for name, learner in LEARNERS.items()}
        report(title, ["learner", *shares], [[name, *figures] for name, figures in curves.items()])
        for (name, figures), marker in zip(curves.items(), "osv^Dx", strict=True):
            axes.plot(shares, figures, marker=marker, label=name)
        axes.set(title=title, xlabel="share of labels")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.savefig(PLOT, dpi=100)


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
