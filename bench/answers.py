"""Answer ranking: question types, the learners, the three experiments of Celikyilmaz et al., and an ablation."""

import functools
import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.svm import SVC

import featurealg as fa
from bench.answers_data import trecqa, wikiqa
from bench.common import corpus_space, parser, report
from featurealg import qa
from featurealg.evaluation.metrics import Estimate
from featurealg.qa.learning import COPULA, fit_answers, fixed_model, hybrid_columns, relative
from featurealg.qa.metrics import by_question
from featurealg.qa.question_types import read_typed_questions
from featurealg.runtime.blocks import Array

NAMES = list(qa.FEATURES)
PAPER = ("qtcf", "qcomp", "lexsem")
MRR, MAP, TOP1 = range(3)
RESAMPLES, REPEATS, FOLDS = 2000, 5, 5


@dataclass
class Part:
    """Questions with their features."""

    questions: list[qa.Question]
    features: list[Array]

    @classmethod
    def of(cls, questions: list[qa.Question], ranker: qa.AnswerRanker) -> "Part":
        return cls(questions, [ranker.features(question) for question in questions])

    @functools.cached_property
    def X(self) -> Array:
        return np.concatenate(self.features)

    @functools.cached_property
    def points(self) -> list[Array]:
        return [relative(rows) for rows in self.features]

    @functools.cached_property
    def y(self) -> Array:
        return np.array([label for question in self.questions for label in question.labels])

    def judge(self, scores: Array) -> Array:
        return by_question(self.questions, np.split(scores, np.cumsum([len(rows) for rows in self.features])[:-1]))

    def take(self, chosen: Iterable[int]) -> "Part":
        return Part(*map(list, zip(*((self.questions[at], self.features[at]) for at in chosen), strict=True)))


#: Fits on the first part, and scores the second.
System = Callable[[Part, Part], Array]


def cross_validated(system: System, part: Part) -> Array:
    every, figures = np.arange(len(part.questions)), []
    for fold in range(FOLDS):
        held = part.take(every[every % FOLDS == fold])
        figures.append(held.judge(system(part.take(every[every % FOLDS != fold]), held)))
    return np.concatenate(figures)


def interval(values: Array) -> str:
    """Return a mean over questions with its bootstrap interval. Differences are paired by question."""
    draws = np.random.default_rng(0).integers(len(values), size=(RESAMPLES, len(values)))
    return str(Estimate(float(values.mean()), values[draws].mean(axis=1)))


def columns_of(*families: str) -> list[int]:
    return [at for at, family in enumerate(qa.FEATURES.values()) if family in families]


def overlap(_: Part, test: Part) -> Array:
    return test.X[:, NAMES.index("rarity_overlap")]


def learner(name: str, *families: str) -> System:
    """Return what `AnswerRanker` does, with only some families of features if they are named."""
    kept = np.isin(range(len(NAMES)), columns_of("group", *families or qa.FEATURES.values()))

    def system(train: Part, test: Part) -> Array:
        tables, labels = [points * kept for points in train.points], [q.labels for q in train.questions]
        model = fixed_model() if name == "fixed" else fit_answers(name, tables, labels)
        return model.decision_function(np.concatenate(test.points) * kept)

    return system


def question_types(data: Path) -> None:
    test, rows = read_typed_questions(data / "qa" / "question-types-test.txt"), []
    train = data / "qa" / "question-types-train.txt"
    for name, path, wordnet in ("rules", None, True), ("SVM, no WordNet", train, False), ("SVM", train, True):
        classify = qa.QuestionClassifier(path, wordnet=wordnet).classify
        right = np.array([np.equal(classify(text), (label.partition(":")[0], label)) for label, text in test])
        rows.append([name, *map(interval, right.T)])
    report(f"Question types, {len(test)} test questions (targets .90 and .84)", ["", "coarse", "fine"], rows)


class Trials:
    """The three settings in which a system is judged."""

    TITLES = ("TrecQA train, cross-validated", "TrecQA dev", "WikiQA dev")

    def __init__(self, data: Path, ranker: qa.AnswerRanker) -> None:
        self.train, self.dev = (Part.of(trecqa(data, part), ranker) for part in ("train", "dev"))
        self.wiki_train, self.wiki_dev = (Part.of(wikiqa(data, part), ranker) for part in ("train", "dev"))

    def __call__(self, system: System) -> list[Array]:
        held_out = (self.train, self.dev), (self.wiki_train, self.wiki_dev)
        return [cross_validated(system, self.train), *(test.judge(system(train, test)) for train, test in held_out)]


def learners(trials: Trials) -> None:
    figures = {"rarity-weighted overlap": trials(overlap)}
    figures |= {name: trials(learner(name)) for name in ("fixed", "logistic", "svm", "graph", "summary")}
    for at, title in enumerate(trials.TITLES):
        rows = [[name, *map(interval, each[at][:, :2].T), *each[at][:, 2:].mean(0)] for name, each in figures.items()]
        gain = figures["logistic"][at] - figures["rarity-weighted overlap"][at]
        rows.append(["logistic less overlap", *map(interval, gain[:, :2].T), *gain[:, 2:].mean(0)])
        report(f"{title}, {len(gain)} questions", ["", "MRR", "MAP", "top-1", "top-5"], rows)
    moved = trials.wiki_dev.judge(learner("logistic")(trials.train, trials.wiki_dev))
    back = trials.dev.judge(learner("logistic")(trials.wiki_train, trials.dev))
    rows = [[name, *map(interval, each[:, :2].T)] for name, each in (("WikiQA dev", moved), ("TrecQA dev", back))]
    report("Logistic, fitted on the other data set", ["", "MRR", "MAP"], rows)


def settings(data: Path) -> None:
    parts, rows = [trecqa(data, "train"), trecqa(data, "dev")], []

    def measure(names: list[str], ranker: qa.AnswerRanker, parts: list[list[qa.Question]]) -> None:
        train, dev = (Part.of(part, ranker) for part in parts)
        both = Part(train.questions + dev.questions, train.features + dev.features)
        held, crossed = dev.judge(learner("logistic")(train, dev)), cross_validated(learner("logistic"), both)
        rows.append([*names, *held[:, :2].mean(0), *crossed[:, :2].mean(0)])

    starter = fa.starter()
    spaces = {"starter": starter, "corpus": corpus_space(data)}
    types = {"rules": None, "learned": data / "qa" / "question-types-train.txt"}
    for space, wordnet, typed in itertools.product(spaces, ("yes", "no"), types):
        measure([space, wordnet, typed], qa.AnswerRanker(spaces[space], types[typed], wordnet=wordnet == "yes"), parts)
    for name, space in spaces.items():
        bare = fa.Space(space.matrix, space.words, space.features)
        measure([f"{name}, no frequencies", "yes", "rules"], qa.AnswerRanker(bare), parts)
    raw = [qa.parse(qa.Question(str(q.text), map(str, q.candidates), q.labels) for q in part) for part in parts]
    measure(["starter, parsed by spaCy", "yes", "rules"], qa.AnswerRanker(starter), raw)
    header = ["space", "WordNet", "types", "dev MRR", "dev MAP", "cross-validated MRR", "MAP"]
    report("Logistic on TrecQA dev (targets .87 and .80), and across train and dev", header, rows)


def ablation(trials: Trials) -> None:
    rows, ours = [], (*PAPER, "overlap", "context")
    for name, families in ("the paper's", PAPER), ("all but inclusion", ours):
        without, added = trials(learner("logistic", *families)), trials(learner("logistic", *families, "inclusion"))
        rows.append([name, *(interval(part[:, MAP]) for part in without)])
        rows.append(
            ["  gain from inclusion", *(interval((b - a)[:, MAP]) for a, b in zip(without, added, strict=True))]
        )
    rows.append(["inclusion alone", *(interval(part[:, MAP]) for part in trials(learner("logistic", "inclusion")))])
    report("Ablation: MAP of logistic regression", ["features", *trials.TITLES], rows)


def sample(part: Part, share: float, seed: int) -> Array:
    """Choose a share of the labels, with at least one of each class for each kind of question."""
    random, chosen = np.random.default_rng(seed), np.zeros(len(part.y), bool)
    strata = 2 * part.X[:, COPULA] + part.y
    for rows in (np.flatnonzero(strata == stratum) for stratum in range(4)):
        chosen[random.choice(rows, max(1, round(share * len(rows))), replace=False)] = True
    return chosen


class Paper:
    """The paper's learners on its features, with each setting chosen in turn by cross-validation on train."""

    def __init__(self, train: Part, dev: Part) -> None:
        self.train, self.dev, self.columns = train, dev, columns_of(*PAPER)
        self.groups = {
            group: [at for at in columns if at in self.columns] for group, columns in hybrid_columns(NAMES).items()
        }

        def trial(name: str, system: Callable[..., Array], value: float) -> float:
            setattr(self, name, value)
            return float(cross_validated(functools.partial(system, self.columns), train)[:, MRR].mean())

        self.C, self.gamma, self.k, self.labeler_C = 1.0, 1.0, 10, 1.0
        for name, values, system in (
            ("C", (0.01, 0.1, 1, 10, 100), self.svm),
            ("gamma", (0.25, 0.5, 1, 2, 4, 8), self.svm),
            ("k", (3, 5, 10, 20, 50), self.graph),
            # A C that ranks well may put the threshold anywhere, and the summary's labeler needs the threshold.
            ("labeler_C", (0.1, 1, 10, 100), self.summary_of_few),
        ):
            setattr(self, name, max(values, key=functools.partial(trial, name, system)))
        print(f"\nChosen on train: C = {self.C}, gamma = {self.gamma}, k = {self.k}, labeler's C = {self.labeler_C}")

    def new_svm(self) -> SVC:
        return SVC(C=self.C, gamma=self.gamma, class_weight="balanced")

    def svm(self, columns: list[int], train: Part, test: Part) -> Array:
        return self.new_svm().fit(train.X[:, columns], train.y).decision_function(test.X[:, columns])

    def graph(self, columns: list[int], train: Part, test: Part) -> Array:
        ranker = fa.GraphRanker(k=self.k).fit(train.X[:, columns], train.y, test.X[:, columns])
        return ranker.transduction_[len(train.X) :]

    def new_summary(self, hybrid: bool, seed: int) -> fa.SummaryRanker:
        groups, labeler = (COPULA, self.groups) if hybrid else (), self.new_svm().set_params(C=self.labeler_C)
        return fa.SummaryRanker(*groups, k=self.k, labeler=labeler, random_state=seed)

    def summary_of_few(self, columns: list[int], train: Part, test: Part) -> Array:
        labeled, X = sample(train, 0.05, 0), train.X[:, columns]
        return self.new_summary(False, 0).fit(X[labeled], train.y[labeled], X[~labeled]).transduce(test.X[:, columns])

    def some_graph(self, labeled: Array) -> Array:
        X, test = self.train.X[:, self.columns], self.dev.X[:, self.columns]
        ranker = fa.GraphRanker(k=self.k).fit(X[labeled], self.train.y[labeled], np.concatenate([X[~labeled], test]))
        return self.dev.judge(ranker.transduction_[len(X) :])

    def some_svm(self, labeled: Array, hybrid: bool) -> Array:
        X, y, test, scores = self.train.X[labeled], self.train.y[labeled], self.dev.X, np.zeros(len(self.dev.X))
        for group, columns in self.groups.items() if hybrid else [(None, self.columns)]:
            rows, asked = (
                np.full(len(part), True) if group is None else part[:, COPULA] == group for part in (X, test)
            )
            scores[asked] = self.new_svm().fit(X[rows][:, columns], y[rows]).decision_function(test[asked][:, columns])
        return self.dev.judge(scores)

    def some_summary(self, labeled: Array, hybrid: bool, unlabeled: Array, seed: int) -> Array:
        columns = slice(None) if hybrid else self.columns
        ranker = self.new_summary(hybrid, seed)
        ranker.fit(self.train.X[labeled][:, columns], self.train.y[labeled], unlabeled[:, columns])
        return self.dev.judge(ranker.transduce(self.dev.X[:, columns]))

    def experiment_1(self) -> None:
        figures = {("random order", ""): np.zeros(len(self.dev.X)), ("overlap", ""): overlap(self.train, self.dev)}
        for name, families in {"QTCF": PAPER[:1], "LexSem": PAPER[2:], "QComp": PAPER[1:2], "all three": PAPER}.items():
            figures[name, "SVM"] = self.svm(columns_of(*families), self.train, self.dev)
            figures[name, "graph"] = self.graph(columns_of(*families), self.train, self.dev)
        judged = {names: self.dev.judge(scores) for names, scores in figures.items()}
        rows = [[*names, interval(each[:, MRR]), *each[:, TOP1:].mean(0)] for names, each in judged.items()]
        report("Experiment 1: each family of features, TrecQA dev", ["features", "", "MRR", "top-1", "top-5"], rows)

    def experiment_2(self) -> None:
        levels, differences = [], []
        for share in 0.01, 0.05, 0.1, 0.25, 0.5, 1:
            runs = []
            for seed in range(REPEATS if share < 1 else 1):
                labeled = sample(self.train, share, seed)
                svm, hybrid_svm = (self.some_svm(labeled, hybrid) for hybrid in (False, True))
                summary, both = (self.some_summary(labeled, h, self.train.X[~labeled], seed) for h in (False, True))
                runs.append([self.some_graph(labeled), svm, summary, hybrid_svm, both])
            graph, svm, summary, hybrid_svm, both = np.mean(runs, axis=0)[:, :, MRR]
            levels.append([f"{share:.0%}", *map(interval, (svm, graph, summary, hybrid_svm, both))])
            differences.append([f"{share:.0%}", *map(interval, (summary - svm, hybrid_svm - svm, both - summary))])
        header = ["labels", "SVM", "graph", "summary", "hybrid SVM", "hybrid summary"]
        report("Experiment 2: MRR by share of labels, TrecQA dev", header, levels)
        header = ["labels", "summary less SVM", "hybrid less plain SVM", "hybrid less plain summary"]
        report("Experiment 2: paired differences", header, differences)

    def experiment_3(self, pool: Array) -> None:
        runs, labeled = {}, sample(self.train, 1, 0)
        for size in 0, len(pool) // 4, len(pool) // 2, len(pool):
            draws = [np.random.default_rng(seed).permutation(pool)[:size] for seed in range(REPEATS if size else 1)]
            runs[size] = np.mean([self.some_summary(labeled, True, X, seed) for seed, X in enumerate(draws)], axis=0)
        rows = [
            [size, interval(each[:, MRR]), interval((each - runs[0])[:, MRR]), *each[:, TOP1:].mean(0)]
            for size, each in runs.items()
        ]
        header = ["unlabeled", "MRR", "gain", "top-1", "top-5"]
        report("Experiment 3: the hybrid summary with unlabeled WikiQA pairs, TrecQA dev", header, rows)


def main(data: Path) -> None:
    question_types(data)
    trials = Trials(data, qa.AnswerRanker(fa.starter()))
    learners(trials)
    ablation(trials)
    settings(data)
    paper = Paper(trials.train, trials.dev)
    paper.experiment_1()
    paper.experiment_2()
    paper.experiment_3(trials.wiki_train.X)


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
