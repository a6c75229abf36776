"""Evaluating a million pairs without the bootstrap, against scoring them and calling scikit-learn."""

import functools
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

import featurealg as fa
from bench import common
from featurealg.evaluation import evaluate

PAIRS = 1_000_000


def by_hand(space: fa.Space, pairs: Any, measure: str, labels: Any) -> tuple[float, float]:
    scores = fa.score_pairs(space, pairs, measure)
    return roc_auc_score(labels, scores), average_precision_score(labels, scores)


def main(data: Path) -> None:
    space, random = fa.starter(), np.random.default_rng(0)
    rows, labels = random.choice(np.flatnonzero(space.support_sizes), (PAIRS, 2)), random.random(PAIRS) < 0.5
    words = list(space.words)
    texts, results = [(words[u], words[v]) for u, v in rows.tolist()], []
    for kind, pairs, measure in (("words", texts, "apinc"), ("rows", rows, "apinc"), ("rows", rows, "weeds_prec")):
        rivals = {
            "peer": functools.partial(by_hand, space, pairs, measure, labels),
            "ours": functools.partial(evaluate, space, pairs, measure, labels=labels, bootstrap=0),
        }
        best = common.best_seconds(rivals, repeats=7)
        results.append([kind, measure, best["ours"], best["peer"], best["ours"] / best["peer"]])
    header = ["pairs as", "measure", "evaluate, s", "score_pairs + AUC + AP, s", "ratio (target 2)"]
    common.report("A million random pairs of the starter, half of them true", header, results)


if __name__ == "__main__":
    main(common.parser(__doc__).parse_args().data)
