"""Kartsaklis and Sadrzadeh's study: their Tables 2 and 3, their figures, their findings, and the word benchmarks.

Each finished part is kept in the output folder, so the same command resumes after an interruption.
"""

import functools
import itertools
import json
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import featurealg as fa
from bench import common, study_findings
from featurealg import evaluation
from featurealg.corpus.tokens import tokenize_lines
from featurealg.formats.files import open_text, write_text
from featurealg.phrases.verbs import KINDS, needs_clauses
from featurealg.runtime.display import to_json

#: The part of a clause that is each task's phrase.
CLAUSE_WORDS = {"sv": slice(0, 2), "vo": slice(1, 3), "svo": slice(0, 3), "an": slice(1, 3)}
TASKS = tuple(CLAUSE_WORDS)
#: Each space's weighting, and how many of the most frequent contexts it keeps after the first 50.
SPACES = {"paper": ("ppmi", 300), "counts": ("counts", 300), "wide": ("ppmi", 2000), "full": ("ppmi", None)}
#: The study is of weights, so it leaves out the two measures that only count features.
MEASURES = [name for name in fa.MEASURES if name not in ("jaccard", "containment")]
#: These get every model. The full space and the starter, which are there for the advice, get `QUICK_MODELS`.
PAPER_SPACES = ("paper", "counts", "wide")
QUICK_MODELS = ("verb_only", "add", "multiply", "min", "max", "projective", "projective_verb")
WORD_BENCHMARKS = {
    **{name: (name, "detection") for name in ("bless", "eval", "leds", "shwartz", "wbless")},
    "bless_direction": ("bless", "direction"),
    "wbless_direction": ("wbless", "wbless"),
    "bibless_direction": ("bibless", "bibless"),
    "hyperlex": ("hyperlex", "graded"),
}
#: Least squares is fitted on each verb's most frequent arguments, where the phrase is seen often enough.
TRAINING_PHRASES, LEAST_OCCURRENCES = 500, 3
SENTENCES = 20_000


class Study:
    """Runs the parts of the study, or reads them if they were run before."""

    def __init__(self, data: Path, folder: Path, max_product: int) -> None:
        self.data, self.folder, self.max_product = data, folder, max_product
        self.tables = {task: evaluation.read_pairs(data / "phrases" / f"{task}.tsv") for task in TASKS}
        self.space = functools.lru_cache(1)(self._space)
        self.clauses = functools.cache(self._clauses)
        self.holistic = functools.lru_cache(1)(self._holistic)

    def kept(self, name: str, work: Callable[[], object]) -> Any:
        path = self.folder / f"{name}.json"
        if not path.exists():
            start, text = time.process_time(), to_json(work())
            with write_text(path) as stream:
                stream.write(text)
            print(f"{name}: {time.process_time() - start:.1f} s", file=sys.stderr, flush=True)
        return json.loads(path.read_text("utf-8"))

    def _space(self, name: str) -> fa.Space:
        if name == "starter":
            return fa.starter()
        if name == "lmi":  # The weighting that SLQS was made for. It is used for words only.
            return fa.lmi(common.corpus_counts(self.data))
        weighting, contexts = SPACES[name]
        whole = functools.partial(common.corpus_space if weighting == "ppmi" else common.corpus_counts, self.data)
        if contexts is None:
            return whole()
        return common.cached_space(
            self.data, f"{weighting}-{contexts}", lambda: fa.top_contexts(whole(), contexts, skip=50)
        )

    def _clauses(self, adjectives: bool) -> list[Any]:
        """Return the clauses of the verbs, or of the adjectives, that the tasks use."""

        def read() -> list[Any]:
            path = self.data / "parsed" / ("enwiki-00.conllu.xz" if adjectives else "clauses.tsv.xz")
            words = {word for task in TASKS for phrase in self.phrases(task) for word in phrase.split()}
            return [tuple(clause) for clause in fa.read_clauses(path, adjectives=adjectives) if clause.verb in words]

        return list(map(tuple, self.kept("adjectives" if adjectives else "clauses", read)))

    def phrases(self, task: str) -> list[str]:
        return sorted({text for pair in self.tables[task].pairs for text in pair if " " in text})

    def training_phrases(self, task: str) -> list[str]:
        """Return phrases of the task's verbs, other than those that it is judged on."""
        judged, arguments = set(self.phrases(task)), defaultdict(Counter)
        verbs = {phrase.split()[task == "sv"] for phrase in judged}
        for clause in self.clauses(task == "an"):
            words, (_, verb, _, count) = clause[CLAUSE_WORDS[task]], clause
            if verb in verbs and all(word.isalpha() for word in words) and " ".join(words) not in judged:
                arguments[verb][" ".join(words)] += count
        return [phrase for seen in arguments.values() for phrase, _ in seen.most_common(TRAINING_PHRASES)]

    def _holistic(self, name: str) -> fa.Space:
        def count() -> fa.Space:
            training = (self.training_phrases(task) for task in TASKS if task != "svo")
            phrases = list(itertools.chain(*map(self.phrases, TASKS), *training))
            return fa.count_phrases(common.corpus_files(self.data), phrases, common.corpus_counts(self.data))

        def weigh() -> fa.Space:
            return fa.ppmi(counts(), background=common.corpus_counts(self.data))

        counts = functools.partial(common.cached_space, self.data, "holistic-counts", count)
        whole = counts() if SPACES[name][0] == "counts" else common.cached_space(self.data, "holistic-ppmi", weigh)
        return whole.select(features=list(self.space(name).features))

    def composition(self, name: str, task: str, model: str) -> Any:
        space = self.space(name)
        if model == "holistic":
            return functools.partial(whole_phrase, space, self.holistic(name))
        if model == "least_squares":
            holistic = self.holistic(name)
            frequent = set(itertools.compress(holistic.words, holistic.statistics.frequency >= LEAST_OCCURRENCES))
            training = holistic.select([phrase for phrase in self.training_phrases(task) if phrase in frequent])
            # The default ridge suits rows of unit length, and raw counts are many thousand times longer.
            ridge = 0.1 * float(np.median((space.matrix**2).sum(axis=1)[:5000]))
            return fa.LeastSquaresModel(space, training, pattern=task, ridge=ridge)
        if (kind := kind_of(model)) in KINDS:
            made = fa.VerbModel(space, self.clauses(task == "an"), kind, pattern=task, mix_verb=model.endswith("_verb"))
            # `evaluate` makes a model forget the judged phrases. A plain function hides it, to measure the leak.
            return (lambda words: made(words)) if model == "projective_seen" else made
        return model

    def phrase_part(self, name: str, task: str, model: str) -> dict[str, Any]:
        """Return the report of one model under every measure, with its scores; or why there is none."""
        space = self.space(name)
        if model == "tensor" or (model, task) == ("relational", "svo"):
            factors = slice(None) if model == "tensor" else slice(None, None, 2)
            words = [phrase.split()[factors] for phrase in self.phrases(task)]
            size = np.mean([np.prod([len(space[word].support) for word in each if word in space]) for each in words])
            if size > self.max_product:
                return {"left_out": f"about {size:,.0f} features a phrase, which is past --max-product"}
        options = {"compose": {model: self.composition(name, task, model)}, "fold": "all", "normalize": "l2"}
        try:
            report = evaluation.evaluate(space, self.tables[task], MEASURES, bootstrap=0, **options)
        except fa.UnknownWordError:
            if model != "holistic":
                raise
            return {"left_out": "in no pair do both phrases occur as adjacent words"}
        records = json.loads(report.format("json"))["results"]
        return {record["measure"]: record | {"scores": report[record["system"]].scores} for record in records}

    def word_part(self, name: str) -> dict[str, Any]:
        """Return the table of the word benchmarks, and each measure's mean figure on the validation folds."""
        files = {key: self.data / "words" / f"{file}.tsv" for key, (file, _) in WORD_BENCHMARKS.items()}
        protocols = {key: protocol for key, (_, protocol) in WORD_BENCHMARKS.items()}
        tables = (evaluation.read_pairs(files[key]) for key in files if protocols[key] == "detection")
        folds = [table.take(table.folds == "val") for table in tables]
        validation = evaluation.evaluate(self.space(name), folds, MEASURES, protocol="detection", bootstrap=0)
        return {
            "table": evaluation.evaluate(self.space(name), files, MEASURES, protocol=protocols).format(against="apinc"),
            "validation": list(validation.to_frame().groupby("system", sort=False).average_precision.mean().items()),
        }

    def figures(self) -> dict[str, Any]:
        """Draw the paper's two figures, and return the sizes behind the second."""
        from matplotlib.figure import Figure

        first = Figure(figsize=(9, 6), layout="constrained")
        for name, axes in zip(("counts", "paper"), first.subplots(2, 2)[::-1], strict=True):
            table, measures = self.tables["vo"], ("bal_apinc", "sbal_apinc")
            options = {"compose": "multiply", "normalize": "l2", "fold": "all", "bootstrap": 0}
            report = evaluation.evaluate(
                self.space(name), table.take(table.relations != "shuffled"), measures, **options
            )
            for measure, ax in zip(measures, axes, strict=True):
                evaluation.plot_distributions(report, f"multiply/{measure}", ax=ax)
                ax.set_title(f"{name} space", fontsize="medium")
        first.savefig(self.folder / "distributions.png", dpi=90)
        space, sentences = self.space("paper"), list(itertools.islice(self.sentences(), SENTENCES))
        evaluation.plot_support_sizes(space, sentences).savefig(self.folder / "support-sizes.png", dpi=90)
        known = ([word for word in fa.read_phrase(space, sentence) if word in space] for sentence in sentences)
        phrases = [words for words in known if words]
        texts = [" ".join(words) for words in phrases]
        sizes = {how: fa.compose_phrases(space, texts, how).support_sizes for how in ("add", "multiply", "min")}
        return {"length": [len(words) for words in phrases], "width": space.shape[1], **sizes}

    def sentences(self) -> Iterator[str]:
        with open_text(common.corpus_files(self.data)[0]) as stream:
            for line in stream:
                runs = itertools.groupby(tokenize_lines(line), lambda token: bool(token.strip()))
                yield from (" ".join(words) for are_words, words in runs if are_words)


def whole_phrase(space: fa.Space, holistic: fa.Space, words: list[str]) -> fa.Vector:
    phrase, source = " ".join(words), holistic if len(words) > 1 else space
    if phrase not in source:
        raise fa.UnknownWordError(f"{phrase!r} does not occur in the corpus.")
    return source[phrase]


def kind_of(model: str) -> str:
    return model.removesuffix("_verb").removesuffix("_seen")


def models(task: str) -> list[str]:
    """Return the models that are defined for a task.

    projective_verb is the paper's tensor model. projective_seen alone is fitted on the judged phrases too.
    """
    names = ["verb_only", "add", "multiply", "min", "max", "tensor"]
    if task == "an":  # A bare noun has no adjective, and another width than a product.
        names = names[1:-1]
    names += [kind for kind, patterns in KINDS.items() if task in patterns and needs_clauses(kind)]
    return [*names, "projective_verb", "projective_seen", "holistic", *(["least_squares"] if task != "svo" else [])]


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--output", type=Path, help="where parts and figures are kept; empty it to start afresh")
    parser.add_argument("--max-product", type=int, default=1_000_000, help="leave out larger tensor products")
    arguments = parser.parse_args()
    folder = arguments.output or common.cache_folder(arguments.data) / "study"
    folder.mkdir(parents=True, exist_ok=True)
    study, phrases, words = Study(arguments.data, folder, arguments.max_product), {}, {}
    for name in (*SPACES, "starter"):
        for task in TASKS if name in PAPER_SPACES else study_findings.SENTENCE_TASKS:
            for model in models(task) if name in PAPER_SPACES else QUICK_MODELS:
                work = functools.partial(study.phrase_part, name, task, model)
                limit = f"-{arguments.max_product}" if model in ("tensor", "relational") else ""
                phrases[name, task, model] = study.kept(f"{name}-{task}-{model}{limit}", work)
    for name in (*SPACES, "lmi", "starter"):
        words[name] = study.kept(f"{name}-words", functools.partial(study.word_part, name))
    study_findings.show(study.tables, phrases, words, study.kept("figures", study.figures), PAPER_SPACES)
    print(f"\nParts and figures are in {folder}. Peak memory: {common.peak_gigabytes():.1f} GB.")


if __name__ == "__main__":
    main()
