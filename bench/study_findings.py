"""The study's tables, and a verdict on each finding in the paper's prose."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import stats

from bench.common import report
from featurealg.evaluation import Estimate, PairTable
from featurealg.evaluation.metrics import Auc, Ranking, accuracy, estimate

SENTENCE_TASKS = ("sv", "vo", "svo")
PAPER_MEASURES = (
    *("inclusion", "neg_kl", "neg_skew", "weeds_prec", "clarke_de"),
    *("apinc", "bal_apinc", "sapinc", "sbal_apinc"),
)
PAPER_MODELS = ("verb_only", "multiply", "add", "min", "projective_verb", "least_squares")
SUMMARY_MODELS = (*PAPER_MODELS, "holistic", "projective", "relational")
BASELINES = ("support_size", "frequency")
RESAMPLES = 2000
#: What we take "almost perfect" and "always" to mean.
ALMOST_PERFECT, ALWAYS = 0.95, 0.99
#: A model and a measure.
System = tuple[str, str]


def mean(estimates: Iterable[Estimate]) -> Estimate:
    values, resamples = zip(*((each.value, each.resamples) for each in estimates), strict=True)
    return Estimate(float(np.mean(values)), np.mean(resamples, axis=0))


def verdict(cells: Sequence[Estimate], bar: float = 0) -> str:
    """Judge the claim that every cell is above `bar`. To refute it, a cell must pass Bonferroni's correction."""
    margin = stats.norm.isf(0.025 / len(cells))
    if mean(cells).high < bar or any(cell.value + margin * np.nanstd(cell.resamples) < bar for cell in cells):
        return "fails"
    return "holds" if mean(cells).low > bar and all(cell.value > bar for cell in cells) else "unclear"


class Scores:
    """The kept scores of one space. Each task has its own resamples, which all its figures share."""

    def __init__(self, tables: Mapping[str, PairTable], parts: Mapping[tuple[str, str], Any]) -> None:
        self.tables, self.parts = tables, parts
        self.scores = {
            (task, (model, measure)): np.array(record["scores"], np.float64)
            for (task, model), part in parts.items()
            if "left_out" not in part
            for measure, record in part.items()
            if record["coverage"]
        }
        self.groups = {task: np.unique(table.groups, return_inverse=True)[1] for task, table in tables.items()}
        self.auc = functools.cache(self._auc)

    def _estimate(self, task: str, metric: Any, resamples: int = RESAMPLES) -> Estimate:
        return estimate([metric], self.groups[task].max() + 1, resamples, seed=list(self.tables).index(task))[0]

    def _auc(
        self,
        task: str,
        system: System,
        negatives: str,
        fold: str = "",
        shared: System | None = None,
        resamples: int = 0,
    ) -> Estimate:
        table, scores = self.tables[task], self.scores[task, system]
        rows = ~np.isnan(scores) & ~np.isnan(self.scores[task, shared or system])
        rows &= (table.labels | (table.relations == negatives) | (negatives == "both")) & (
            (table.folds == fold) | (not fold)
        )
        return self._estimate(task, Auc(Ranking(scores[rows], table.labels[rows], self.groups[task][rows])), resamples)

    def figure(self, tasks: Sequence[str], system: System, negatives: str, fold: str = "") -> Estimate:
        return mean(self.auc(task, system, negatives, fold, None, RESAMPLES) for task in tasks)

    def lead(self, tasks: Sequence[str], system: System, other: System, fold: str = "") -> Estimate:
        """Return the mean difference in the AUC that the paper reports, on the pairs that both systems know."""

        def auc(task: str, first: System, second: System) -> Estimate:
            same = np.array_equal(np.isnan(self.scores[task, first]), np.isnan(self.scores[task, second]))
            return self.auc(task, first, paper_negatives(task), fold, None if same else second, RESAMPLES)

        return mean(auc(task, system, other) - auc(task, other, system) for task in tasks)

    def on_train(self, tasks: Sequence[str], system: System, negatives: str) -> float:
        if not all((task, system) in self.scores for task in tasks):
            return -np.inf
        return mean(self.auc(task, system, negatives, "train") for task in tasks).value

    def best(self, tasks: Sequence[str], systems: Iterable[System]) -> System:
        return max(systems, key=lambda system: self.on_train(tasks, system, paper_negatives(tasks[0])))

    def share_included(self, model: str) -> Estimate:
        scores = self.scores["an", (model, "inclusion")]
        rows = self.tables["an"].labels & ~np.isnan(scores)
        return self._estimate("an", accuracy(scores[rows], self.groups["an"][rows]))


def paper_negatives(task: str) -> str:
    return "shuffled" if task == "an" else "reversed"


def claims(scores: Scores) -> Iterator[tuple[str, str, list[Estimate], float]]:
    """Yield each finding, what is measured, and the cells that it says are above a bar."""
    tasks, lead, winner = SENTENCE_TASKS, scores.lead, ("multiply", "sbal_apinc")

    def beats_the_rest(
        own: Sequence[System], rivals: Iterable[System], on: Sequence[str]
    ) -> tuple[str, list[Estimate]]:
        # Choosing the rival on the pairs that judge it would favor the rival.
        first, second = scores.best(on, own), scores.best(on, (each for each in rivals if each not in own))
        return f"{'/'.join(first)} - {'/'.join(second)}, test", [lead([task], first, second, "test") for task in on]

    def over_measures(on: Sequence[str], model: str, other: str) -> Estimate:
        return mean(lead(on, (model, measure), (other, measure)) for measure in PAPER_MEASURES)

    grid = itertools.product(PAPER_MODELS, PAPER_MEASURES)
    yield "multiply with S(Bal)APinc is best", *beats_the_rest([winner, ("multiply", "sapinc")], grid, tasks), 0
    defined = [(t, model) for t in tasks for model in PAPER_MODELS if (t, (model, "apinc")) in scores.scores]
    cells = [lead([task], (model, "sbal_apinc"), (model, "bal_apinc")) for task, model in defined]
    yield "SBalAPinc beats balAPinc everywhere", "sbal_apinc - bal_apinc", cells, 0
    yield "Figure 1", "the same, multiply on vo", [lead(["vo"], winner, ("multiply", "bal_apinc"))], 0
    cells = [scores.figure(tasks, ("multiply", measure), "reversed") for measure in PAPER_MEASURES]
    yield "multiply is high under every measure", "AUC, against chance", cells, 0.5
    added = [("add", measure) for measure in PAPER_MEASURES]
    what, cells = beats_the_rest([("add", "neg_skew")], added, tasks)
    yield "skew is best for add", what, [mean(cells)], 0
    what = "multiply/sbal_apinc - add/neg_skew"
    yield "add does not reach multiply", what, [lead(tasks, winner, ("add", "neg_skew"))], 0
    cells = [mean(over_measures(tasks, model, "projective_verb") for model in ("multiply", "add", "min"))]
    yield "the tensor model trails vectors", "element-wise - projective_verb", cells, 0
    cells = [over_measures(("sv", "vo"), "projective_verb", "least_squares")]
    yield "the tensor model beats least squares", "projective_verb - least_squares", cells, 0
    cells = [over_measures(("sv", "vo"), "projective_verb", "holistic")]
    yield "the tensor model beats holistic vectors", "projective_verb - holistic", cells, 0
    cells = [over_measures(tasks, "projective_verb", "projective")]
    yield "the verb's vector helps the tensor", "projective_verb - projective", cells, 0
    yield (
        "AN: multiply with SBalAPinc is almost perfect",
        "AUC",
        [scores.figure(["an"], winner, "shuffled")],
        ALMOST_PERFECT,
    )
    yield "AN: SAPinc is best for add", *beats_the_rest([("add", "sapinc")], added, ["an"]), 0
    cells = [lead(["an"], ("add", "sapinc"), (model, "sapinc")) for model in ("multiply", "min")]
    yield "AN: add is best for SAPinc", "add/sapinc - multiply and min", cells, 0
    for model in ("multiply", "min", "add", "max"):
        yield f"AN: {model} always includes", "share", [scores.share_included(model)], ALWAYS
    for other in (("verb_only", "sbal_apinc"), ("multiply", "support_size"), ("multiply", "frequency")):
        what = f"multiply/sbal_apinc - {'/'.join(other)}"
        yield "(ours) the winner beats a baseline", what, [lead(tasks, winner, other)], 0
    cells = [lead(tasks, ("projective_seen", "sapinc"), ("projective", "sapinc"))]
    yield "(ours) fitting on the judged phrases leaks", "projective_seen - projective, sapinc", cells, 0


def show_phrase_tables(name: str, parts: Mapping[tuple[str, str], Any]) -> None:
    for task in dict.fromkeys(task for task, _ in parts):
        columns = {model: part for (of, model), part in parts.items() if of == task and "left_out" not in part}
        for negatives in dict.fromkeys([paper_negatives(task), "shuffled"]):
            metric = "auc" if task == "an" else f"auc_vs_{negatives}"
            rows = [[key, *(part[key][metric]["value"] for part in columns.values())] for key in columns["add"]]
            rows += [
                [key, *(part["apinc"][key] for part in columns.values())] for key in ("coverage", "empty_premises")
            ]
            title = f"Table {3 if task == 'an' else 2}: {name} space, {task}, AUC against {negatives} negatives"
            report(title, ["measure", *columns], rows)
        for (of, model), part in parts.items():
            if of == task and "left_out" in part:
                print(f"{model} is left out: {part['left_out']}.")


def show_summary(name: str, parts: Mapping[tuple[str, str], Any]) -> None:
    """Show Table 2 with its tasks averaged, each model over those of them that it has."""
    for negatives in ("reversed", "shuffled"):
        cells = defaultdict(list)
        for (task, model), part in parts.items():
            if task in SENTENCE_TASKS and "left_out" not in part:
                for measure, record in part.items():
                    cells[measure, model].append(record[f"auc_vs_{negatives}"]["value"])
        models = [model for model in SUMMARY_MODELS if ("apinc", model) in cells]
        measures = (*PAPER_MEASURES, "inv_cl", "cosine", *BASELINES)
        rows = [[measure, *(float(np.mean(cells[measure, model])) for model in models)] for measure in measures]
        report(f"Summary: {name} space, mean AUC against {negatives} negatives", ["measure", *models], rows)


def show_choices(spaces: Mapping[str, Scores]) -> None:
    """Choose on the training folds, among models that know most pairs, and judge on the test folds."""
    rows = []
    for (name, scores), negatives in itertools.product(spaces.items(), ("reversed", "shuffled", "both")):
        unfit = ("holistic", "projective_seen")
        systems = [system for task, system in scores.scores if task == "svo" and system[0] not in unfit]
        for is_baseline in (False, True):
            candidates = [system for system in systems if (system[1] in BASELINES) == is_baseline]
            best = max(candidates, key=lambda system: scores.on_train(SENTENCE_TASKS, system, negatives))
            figures = (str(scores.figure(SENTENCE_TASKS, best, kind, "test")) for kind in ("reversed", "shuffled"))
            controls = (scores.parts[task, best[0]][best[1]]["control_direction"]["value"] for task in SENTENCE_TASKS)
            rows.append([name, negatives, "/".join(best), *figures, float(np.mean(list(controls)))])
    header = ["space", "chosen against", "system", "test, reversed", "test, shuffled", "control_direction"]
    report("The best system and the best baseline on the training folds: mean AUC of sv, vo and svo", header, rows)


def show_words(words: Mapping[str, Any]) -> None:
    for name, part in words.items():
        print(f"\nWords: {name} space\n{part['table']}")
        report(f"Words: {name} space, validation folds", ["measure", "mean average precision"], part["validation"])


def show_sentence_findings(sentences: Mapping[str, Any]) -> None:
    length, added, product, least = (np.array(sentences[key]) for key in ("length", "add", "multiply", "min"))

    def mean_of(values: Any, rows: Any) -> Estimate:
        return estimate([accuracy(values[rows], np.flatnonzero(rows))], len(rows), RESAMPLES, seed=0)[0]

    dense, alike = mean_of(added == sentences["width"], length > 5), mean_of(product == least, length > 1)
    sizes = [mean_of(product, length == words) for words in (2, 4, 8)]
    two, four, eight = (Estimate(np.log(size.value), np.log(size.resamples)) for size in sizes)
    # Each doubling of the length costs a power law as much as the last did, and an exponential twice as much.
    early, late = two - four, four - eight
    ratio = Estimate(late.value / early.value, late.resamples / early.resamples)
    rows = [
        ["sums of over 5 words are dense", "share", str(dense), verdict([dense], ALWAYS)],
        ["multiply and min have as many features", "share", str(alike), verdict([alike], ALWAYS)],
        [
            "their features fall polynomially",
            "log fall from 4 to 8 words over that from 2 to 4",
            str(ratio),
            verdict([Estimate(-ratio.value, -ratio.resamples)], -1.5),
        ],
    ]
    report(f"Findings: Figure 2, {len(length):,} sentences", ["finding", "measured", "figure", "verdict"], rows)


def show(
    tables: Mapping[str, PairTable],
    phrases: Mapping[tuple[str, str, str], Any],
    words: Mapping[str, Any],
    sentences: Mapping[str, Any],
    paper_spaces: Sequence[str],
) -> None:
    spaces = {}
    for name in dict.fromkeys(key[0] for key in phrases):
        parts = {(task, model): part for (space, task, model), part in phrases.items() if space == name}
        spaces[name] = Scores(tables, parts)
        show_phrase_tables(name, parts)
        show_summary(name, parts)
    show_words(words)
    for name in paper_spaces:
        scores = spaces[name]
        rows = [
            [claim, what, str(mean(cells)), f"{sum(c.value > bar for c in cells)} of {len(cells)}", verdict(cells, bar)]
            for claim, what, cells, bar in claims(scores)
        ]
        report(f"Findings: {name} space", ["finding", "measured", "figure", "cells for", "verdict"], rows)
    show_sentence_findings(sentences)
    show_choices(spaces)
