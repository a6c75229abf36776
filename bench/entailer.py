"""The quality of `Entailer` on the corpus space: the choice of learner, and phrases and words in the test folds."""

import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics import average_precision_score, brier_score_loss, roc_auc_score
from sklearn.model_selection import GroupKFold, StratifiedKFold

import featurealg as fa
from bench.common import corpus_space, parser, report
from featurealg.entailer.evidence import probability
from featurealg.evaluation import read_pairs
from featurealg.learning.classifiers import LEARNERS
from featurealg.learning.summary import sample_by_class

PATTERNS, NEGATIVES, WORD_SETS = ("sv", "vo", "svo"), ("reversed", "shuffled"), ("leds", "wbless", "bless")
#: The test pairs are scored in this many batches, each by a model that has seen none of the batch's words.
BATCHES = 30
BUCKETS = 8
RESAMPLES = 300


class Rows(NamedTuple):
    """Labeled pairs. A group is an entailing pair with its negatives."""

    pairs: np.ndarray
    labels: np.ndarray
    test: np.ndarray
    patterns: np.ndarray
    relations: np.ndarray
    groups: np.ndarray

    def take(self, chosen: np.ndarray) -> "Rows":
        return Rows(*(column[chosen] for column in self))


def phrase_rows(data: Path) -> Rows:
    parts = []
    for pattern in PATTERNS:
        table = read_pairs(data / "phrases" / f"{pattern}.tsv")
        columns = (table.labels, table.folds == "test", np.full(len(table), pattern), table.relations)
        parts.append((np.array(table.pairs), *columns, np.char.add(pattern, table.groups)))
    return Rows(*map(np.concatenate, zip(*parts, strict=True)))


def word_rows(data: Path, name: str) -> Rows:
    table = read_pairs(data / "words" / f"{name}.tsv")
    blank = np.full(len(table), "")
    return Rows(np.array(table.pairs), table.labels, table.folds == "test", blank, blank, np.arange(len(table)))


def known(space: fa.Space, rows: Rows) -> np.ndarray:
    return np.array(
        [all(word in space for text in pair for word in fa.read_phrase(space, text)) for pair in rows.pairs]
    )


def log_odds(
    space: fa.Space, train: Rows, test: Rows, learner: object = "logistic", unlabeled: object = None
) -> np.ndarray:
    """Fit on `train` and score `test`, where a pair with an unknown word comes last."""
    train = train.take(known(space, train))
    entailer = fa.Entailer(space, learner).fit(train.pairs, train.labels, unlabeled)
    return np.nan_to_num(entailer.decision_function(test.pairs, unknown="nan"), nan=-1e9)


def auc(rows: Rows, scores: np.ndarray, negative: str, patterns: tuple[str, ...] = PATTERNS) -> float:
    """Return the AUC against one kind of negative, as a mean over the patterns."""
    chosen = [(rows.patterns == pattern) & (rows.labels | (rows.relations == negative)) for pattern in patterns]
    return float(np.mean([roc_auc_score(rows.labels[at], scores[at]) for at in chosen]))


def with_interval(metric: Callable[[Rows, np.ndarray], float], rows: Rows, scores: np.ndarray) -> str:
    """Return a metric with its 95% interval, from resampling the groups."""
    order = np.argsort(rows.groups, kind="stable")
    members = order.reshape(len(set(rows.groups)), -1)
    draws = np.random.default_rng(0).choice(members, (RESAMPLES, len(members))).reshape(RESAMPLES, -1)
    low, high = np.percentile([metric(rows.take(at), scores[at]) for at in draws], [2.5, 97.5])
    return f"{metric(rows, scores):.3f} ({low:.3f} to {high:.3f})"


def validation(data: Path, space: fa.Space, share: float) -> Iterator[list[object]]:
    """Cross-validate each learner within the folds that are not for testing, fitting on a share of the labels."""
    phrases, *words = (rows.take(~rows.test) for rows in (phrase_rows(data), *(word_rows(data, n) for n in WORD_SETS)))
    for learner in LEARNERS:
        figures, random = [], np.random.default_rng(0)
        for rows in (phrases, *words):
            folds = (GroupKFold if rows is phrases else StratifiedKFold)(5, shuffle=True, random_state=0)
            by_fold = []
            for train, held in folds.split(rows.pairs, rows.labels, rows.groups if rows is phrases else None):
                kept = train[sample_by_class(rows.labels[train], round(share * len(train)), random)]
                scored = rows.take(held), log_odds(space, rows.take(kept), rows.take(held), learner)
                by_fold.append([auc(*scored, kind) for kind in NEGATIVES] if rows is phrases else [precision(*scored)])
            figures.extend(np.mean(by_fold, axis=0))
        yield [learner, *figures, np.mean(figures)]


def without_shared_words(space: fa.Space, train: Rows, test: Rows) -> tuple[np.ndarray, np.ndarray, float]:
    """Score each test pair by a model that saw none of its words, and by one fitted on as many random groups."""
    words = [{word for text in pair for word in fa.read_phrase(space, text)} for pair in train.pairs]
    batches, random = np.unique(test.groups, return_inverse=True)[1] % BATCHES, np.random.default_rng(0)
    apart, control, sizes = np.empty(len(batches)), np.empty(len(batches)), []
    for batch in range(BATCHES):
        held = test.take(batches == batch)
        banned = {word for text in held.pairs.ravel() for word in fa.read_phrase(space, text)}
        kept = ~np.isin(train.groups, train.groups[[not banned.isdisjoint(own) for own in words]])
        drawn = random.choice(np.unique(train.groups), len(set(train.groups[kept])), replace=False)
        apart[batches == batch] = log_odds(space, train.take(kept), held)
        control[batches == batch] = log_odds(space, train.take(np.isin(train.groups, drawn)), held)
        sizes.append(kept.sum())
    return apart, control, float(np.mean(sizes))


def report_phrases(data: Path, space: fa.Space) -> None:
    rows = phrase_rows(data)
    train, test = rows.take(~rows.test), rows.take(rows.test)
    scores, (apart, control, size) = log_odds(space, train, test), without_shared_words(space, train, test)
    splits = {
        f"all {len(train.labels)} training pairs": scores,
        f"no shared words, {size:.0f} on average": apart,
        "as many, drawn at random": control,
    }
    table = [
        [name, *(with_interval(lambda r, s, kind=kind: auc(r, s, kind), test, found) for kind in NEGATIVES)]
        for name, found in splits.items()
    ]
    report(f"Phrases: mean AUC on {len(test.labels)} test pairs", ["fitted on", *NEGATIVES], table)
    by_pattern = [[pattern, *(auc(test, scores, kind, (pattern,)) for kind in NEGATIVES)] for pattern in PATTERNS]
    report("By pattern", ["pattern", *NEGATIVES], by_pattern)
    chances = probability(scores)
    bins = np.minimum((chances * 5).astype(int), 4)
    table = [[f"{at / 5:.1f} to {(at + 1) / 5:.1f}", (bins == at).sum()] for at in range(5)]
    table = [[*row, chances[bins == at].mean(), test.labels[bins == at].mean()] for at, row in enumerate(table)]
    title = f"Calibration: Brier score {brier_score_loss(test.labels, chances):.3f}"
    report(title, ["probability", "pairs", "mean probability", "share that entail"], table)


def words_held_out(space: fa.Space, train: Rows, test: Rows) -> np.ndarray:
    """Deal the words into buckets, and score each test pair by a model that saw no word of its two buckets."""

    def buckets(rows: Rows) -> np.ndarray:
        lemmas = [" ".join(fa.read_phrase(space, word)) for word in rows.pairs.ravel()]
        return np.sort(np.reshape([zlib.crc32(lemma.encode()) % BUCKETS for lemma in lemmas], (-1, 2)))

    seen, asked, scores = buckets(train), buckets(test), np.empty(len(test.labels))
    for both in np.unique(asked, axis=0):
        held = (asked == both).all(axis=1)
        scores[held] = log_odds(space, train.take(~np.isin(seen, both).any(axis=1)), test.take(held))
    return scores


def precision(rows: Rows, scores: np.ndarray) -> float:
    return float(average_precision_score(rows.labels, scores))


def word_figures(data: Path, space: fa.Space) -> Iterator[list[object]]:
    for name in WORD_SETS:
        rows = word_rows(data, name)
        train, test = rows.take(~rows.test), rows.take(rows.test)
        figures = [with_interval(precision, test, how(space, train, test)) for how in (log_odds, words_held_out)]
        yield [name, len(train.labels), len(test.labels), (~known(space, test)).sum(), *figures]


def main(data: Path) -> None:
    space = corpus_space(data)
    header = ["learner", *NEGATIVES, *WORD_SETS, "mean"]
    for share in (1.0, 0.1):
        title = f"Five-fold validation with {share:.0%} of the labels: AUC of phrases, average precision of words"
        report(title, header, validation(data, space, share))
    report_phrases(data, space)
    header = ["set", "val", "test", "unknown", "fitted on val", "no shared words"]
    report("Words: average precision on the test fold", header, word_figures(data, space))


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
