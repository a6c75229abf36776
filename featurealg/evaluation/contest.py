"""One gold set, with every system that is tried on it."""

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.judges import scoring_call
from featurealg.algebra.operators import takes_words
from featurealg.algebra.space import Space
from featurealg.evaluation import sentences
from featurealg.evaluation.arguments import ABSENT, check_picked, pick
from featurealg.evaluation.judging import Judge, Rules
from featurealg.evaluation.leakage import Leakage, estimator_of
from featurealg.evaluation.protocols import PROTOCOLS, Standard
from featurealg.evaluation.report import Report
from featurealg.evaluation.scorers import scorer_system
from featurealg.evaluation.systems import System, frequency_baseline, measure_systems
from featurealg.evaluation.trial import Trial
from featurealg.formats.pairs import PairTable
from featurealg.phrases.lookup import Compose, check_compose
from featurealg.phrases.patterns import PatternModel, is_fitted_on_phrases, space_of
from featurealg.phrases.scoring import Scoring
from featurealg.runtime.blocks import Progress
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError, UnknownWordError
from featurealg.sentences.reasoner import Reasoner


class Request(NamedTuple):
    """What `evaluate` was asked for, on every gold set."""

    spaces: Mapping[str | None, Space]
    gold_names: list[str | None]
    scorings: Mapping[str, Scoring]
    compositions: Mapping[str | None, Any]
    scorers: Mapping[str, Any]
    protocol: Any
    unknown: str | None
    fold: str | None
    reverse: bool
    leave_out: str | None
    normalize: str | None
    options: Mapping[str, Any]
    bootstrap: int
    seed: int
    threads: int | None


class _Entry(NamedTuple):
    """A composition or a scorer, and the name of the space that it goes with."""

    space: str | None
    name: Any
    how: Any
    #: Whether it is entered for each space, so that its name needs the space's.
    per_space: bool = True

    @property
    def title(self) -> str:
        return f"{self.space}/{self.name}" if self.per_space and self.space is not None else str(self.name)


def contest_on(name: str | None, table: PairTable, request: Request) -> "Contest":
    """Return a gold set's contest, checked and ready to run."""
    protocol = pick(request.protocol, name, request.gold_names)
    check_picked(protocol, request.gold_names)
    if protocol is ABSENT or protocol is None:
        protocol = None if table.classes is None else "sentences"
    else:
        check_choice("protocol", protocol, [*PROTOCOLS, "sentences"])
    return (SentenceContest if protocol == "sentences" else Contest)(name, table, protocol, request)


class Contest:
    """Words or phrases. Making a contest finds what is wrong with it, and `run` does the work."""

    def __init__(self, name: str | None, table: PairTable, protocol: str | None, request: Request) -> None:
        self.name, self.protocol, self.request = name, protocol, request
        self.compositions, self.scorers = list(self._compositions()), list(self._scorers())
        self.leakage = Leakage(request.leave_out)
        fold = request.fold
        if published := PROTOCOLS.get(protocol or ""):
            table, fold = published.nouns_of(table), fold or published.fold
        self.trials: dict[str | None, Trial] = {}
        for label, space in request.spaces.items():
            self.trials[label] = Trial(space, table.untagged(space), self._takes_phrases(), request.reverse, fold)
        self.trial, *others = self.trials.values()
        if others and not self.trial.is_text:
            raise InputError(f"{table.source}: a row number means another word in each space. Give the words.")
        for other in others:  # Differences are paired only if every system is resampled alike.
            other.observations = self.trial.observations
        self.rules = self._rules()
        if protocol and request.unknown:
            raise InputError(f"in the {protocol} protocol, unknown pairs are {self.rules.unknown}. Drop unknown.")
        for trial in self.trials.values():
            self.rules.plan(trial, request.seed)

    def _rules(self) -> Rules:
        return PROTOCOLS[self.protocol] if self.protocol else Standard(self.trial, self.request.unknown or "skip")

    def _takes_phrases(self) -> bool:
        return not self.compositions or any(entry.how is not None for entry in self.compositions)

    def _entries(self, systems: Mapping[Any, Any]) -> Iterator[_Entry]:
        """Yield this gold set's systems. One that goes with no space in particular is yielded for the first."""
        spaces, gold_names = self.request.spaces, self.request.gold_names
        for name, given in systems.items():
            given = pick(given, self.name, gold_names)
            if isinstance(given, Mapping):
                chosen = {label: pick(given, label, spaces) for label in spaces}
                check_picked(next(iter(chosen.values())), [*gold_names, *spaces])
                yield from (_Entry(label, name, how) for label, how in chosen.items() if how is not ABSENT)
            elif given is not ABSENT:
                own = (
                    space_of(given) if isinstance(given, PatternModel) else getattr(estimator_of(given), "space", None)
                )
                label = next((label for label, space in spaces.items() if space is own), next(iter(spaces)))
                yield _Entry(label, name, given, per_space=False)

    def _compositions(self) -> Iterator[_Entry]:
        entries: list[_Entry] = []
        for entry in self._entries(self.request.compositions if self.request.scorings else {}):
            operator = check_compose(entry.how)
            # A name is composed in each space. A function of words reads its own space, whichever it is given.
            everywhere = not entry.per_space and not (operator and takes_words(operator))
            entries += [_Entry(label, *entry[1:3]) for label in self.request.spaces] if everywhere else [entry]
        return iter(sorted(entries, key=lambda entry: list(self.request.spaces).index(entry.space)))

    def _scorers(self) -> Iterator[_Entry]:
        for entry in self._entries(self.request.scorers):
            scoring_call(entry.name, entry.how)
            yield entry

    @property
    def has_fitted_systems(self) -> bool:
        return any(is_fitted_on_phrases(e.how) for e in self.compositions) or any(
            estimator_of(e.how) for e in self.scorers
        )

    @property
    def stages(self) -> int:
        return len(self.scorers) + len(self.compositions) + bool(self.request.bootstrap)

    def run(self, next_stage: Callable[[], Progress]) -> Report:
        request, systems = self.request, list[System]()
        for entry in self.scorers:
            space, trial = request.spaces[entry.space], self.trials[entry.space]
            scorer = self.leakage.scorer(space, trial, entry.title, entry.how)
            systems += _placed([self._scored(trial, entry.name, scorer, next_stage())], entry)
        for entry in self.compositions:
            how = self.leakage.composition(self.trials[entry.space], entry.title, entry.how)
            systems += _placed(self._composed(entry._replace(how=how), next_stage()), entry)
        systems = self._with_baselines(systems)
        judge = Judge(self.trial, systems, self.rules, request.bootstrap, request.seed)
        settings = {
            "source": self.trial.table.source,
            "protocol": self.protocol,
            "fold": self.trial.fold,
            "tuning_fold": self.rules.tuning_fold,
            "unknown": self.rules.unknown,
            "normalize": request.normalize,
            "options": {name: value for name, value in request.options.items() if np.ndim(value) == 0},
            "bootstrap": request.bootstrap,
            "seed": request.seed,
            "leave_out": request.leave_out,
        }
        results = judge.results(request.threads, next_stage() if request.bootstrap else lambda *_: None)
        return Report(results, settings, self.trial.counts(), judge, tuple(self._notes()), self._phenomena())

    def _scored(self, trial: Trial, name: str, scorer: Any, progress: Progress) -> System:
        return scorer_system(trial, name, scorer)

    def _composed(self, entry: _Entry, progress: Progress) -> list[System]:
        request = self.request
        space, trial = request.spaces[entry.space], self.trials[entry.space]
        made = measure_systems(space, trial, entry.name, entry.how, request.scorings, request.threads, progress)
        if self.rules.unknown == "raise":
            _refuse_unknown(space, made[-1], entry.how)
        return made

    def _with_baselines(self, systems: list[System]) -> list[System]:
        self._check_coverage(systems)
        counted = [frequency_baseline(self.request.spaces[k], t)._replace(space=k) for k, t in self.trials.items()]
        return [*sorted(systems, key=lambda system: system.baseline), *counted]

    def _check_coverage(self, systems: list[System]) -> None:
        trial, first = self.trial, next(iter(self.request.spaces.values()))
        if not systems:
            raise InputError(f"{trial.table.source}: no composition or scorer is given for this gold set.")
        known = functools.reduce(np.logical_or, (system.known for system in systems))
        if not known.any():
            compose = self.compositions[0].how if self.compositions else None
            why = trial.why_unknown(first, int(np.argmax(trial.judged)), compose)
            raise UnknownWordError(f"{trial.place(trial.judged)}: no pair has only known words. In the first: {why}")
        if self.rules.unknown == "skip":
            trial.check_classes(known, "label of a pair with known words")

    def _notes(self) -> list[str]:
        blank = "The frequency baseline is blank, as only a counted space knows its words' frequencies."
        uneven = "Each space is judged on the pairs that it knows. With unknown pairs last, all are judged on the same."
        applies = {
            blank: any(space.statistics is None for space in self.request.spaces.values()),
            uneven: self.rules.unknown == "skip"
            and any((t.known != self.trial.known).any() for t in self.trials.values()),
        }
        return [*filter(applies.__getitem__, applies), *self.leakage.notes]

    def _phenomena(self) -> dict[str, int]:
        return {}


class SentenceContest(Contest):
    """Whole sentences. The reasoner takes part unless the user enters one, and addition is a baseline."""

    rules: sentences.Sentences

    def __init__(self, name: str | None, table: PairTable, protocol: str | None, request: Request) -> None:
        compositions: dict[Any, Any] = {key: how for key, how in request.compositions.items() if key is not None}
        compositions.setdefault("add", "add")
        super().__init__(name, table, protocol, request._replace(compositions=compositions))
        self.bags = {label: sentences.Bags(space, self.trials[label]) for label, space in request.spaces.items()}
        self.knowledge: list[str] = []
        if not any(isinstance(entry.how, Reasoner) for entry in self.scorers):
            for at, (label, space) in enumerate(request.spaces.items()):
                reasoner, note = sentences.default_reasoner(space)
                self.scorers.insert(at, _Entry(label, "reasoner", reasoner))
                self.knowledge.append(note if label is None else f"{label}: {note}")

    def _rules(self) -> Rules:
        return sentences.Sentences(self.trial)

    def _takes_phrases(self) -> bool:
        return True

    def _scored(self, trial: Trial, name: str, scorer: Any, progress: Progress) -> System:
        return sentences.sentence_system(trial, name, scorer, progress)

    def _composed(self, entry: _Entry, progress: Progress) -> list[System]:
        return self.bags[entry.space].composed(entry.name, entry.how, self.request.scorings, self.request.threads)

    def _with_baselines(self, systems: list[System]) -> list[System]:
        simple = [self.rules.majority_baseline(self.trial), next(iter(self.bags.values())).overlap_baseline()]
        return sorted([*simple, *systems], key=lambda system: system.baseline)

    def _notes(self) -> list[str]:
        return [*self.knowledge, *self.rules.notes(), *self.leakage.notes]

    def _phenomena(self) -> dict[str, int]:
        return {name: int(rows.sum()) for name, rows in self.rules.parts.items()}


def _placed(systems: list[System], entry: _Entry) -> list[System]:
    return [system._replace(space=entry.space) for system in systems] if entry.per_space else systems


def _refuse_unknown(space: Space, system: System, compose: Compose) -> None:
    trial = system.trial
    missing = np.flatnonzero((trial.judged | trial.tuning) & np.isnan(system.scores[trial.forward]))
    if len(missing):
        place = trial.place(np.arange(len(trial.table)) == missing[0])
        raise UnknownWordError(f"{place}: {trial.why_unknown(space, missing[0], compose)}")
