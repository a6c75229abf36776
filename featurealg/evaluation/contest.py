"""One gold set, with every system that is tried on it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.judges import scoring_call
from featurealg.algebra.operators import takes_words
from featurealg.algebra.space import Space
from featurealg.evaluation import leakage
from featurealg.evaluation.arguments import ABSENT, check_picked, pick
from featurealg.evaluation.protocols import PROTOCOLS, Protocol, Standard
from featurealg.evaluation.report import Report
from featurealg.evaluation.results import results_of
from featurealg.evaluation.sentences import Sentences, default_reasoner
from featurealg.evaluation.systems import System
from featurealg.evaluation.trial import Trial
from featurealg.formats.pairs import PairTable
from featurealg.phrases.lookup import check_compose
from featurealg.phrases.patterns import PatternModel, is_fitted_on_phrases, space_of
from featurealg.phrases.scoring import Scoring
from featurealg.runtime.blocks import Progress
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError, UnknownWordError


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

    def placed(self, systems: list[System]) -> list[System]:
        return [system._replace(space=self.space) for system in systems] if self.per_space else systems


class Contest:
    """Making a contest finds what is wrong with it, so that no gold set is scored before all are checked."""

    def __init__(self, name: str | None, table: PairTable, request: Request) -> None:
        self.name, self.request, self.notes = name, request, list[str]()
        self.kind = _protocol_name(name, table, request)
        self.compositions, self.scorers = self._compositions(), self._scorers()
        if not (self.compositions or self.scorers):
            raise InputError(f"{table.source}: no composition or scorer is given for this gold set.")
        fold, composes = request.fold, not self.compositions or any(e.how is not None for e in self.compositions)
        if published := PROTOCOLS.get(self.kind or ""):
            table, fold = published.nouns_of(table), fold or published.fold
        self.trials: dict[str | None, Trial] = {}
        for label, space in request.spaces.items():
            self.trials[label] = Trial(space, table.untagged(space), composes, request.reverse, fold)
        self.trial, *others = self.trials.values()
        if others and not self.trial.is_text:
            raise InputError(f"{table.source}: a row number means another word in each space. Give the words.")
        if not request.leave_out:
            self._leave_out_seen_pairs()
        for other in others:  # Differences are paired only if every system is resampled alike.
            other.observations = self.trial.observations
        self.protocol: Protocol = published or (
            Sentences(self.trial) if self.kind else Standard(self.trial, request.unknown or "skip")
        )
        if self.kind and request.unknown:
            raise InputError(f"in the {self.kind} protocol, unknown pairs are {self.protocol.unknown}. Drop unknown.")
        for trial in self.trials.values():
            self.protocol.plan(trial, request.seed)

    def _note(self, title: str, note: str) -> None:
        self.notes += [f"{title} {note}"] * bool(note)

    def _leave_out_seen_pairs(self) -> None:
        """Every system loses the pairs that any was fitted on, so that their figures can still be compared."""
        seen = np.zeros_like(self.trial.judged)
        for entry in self.scorers:
            rows, note = leakage.seen_rows(self.request.spaces[entry.space], self.trials[entry.space], entry.how)
            seen |= rows
            self._note(entry.title, note)
            if not (self.trial.judged & ~seen).any():
                raise InputError(
                    f"{self.trial.table.source}: with what {entry.title} was fitted on, all {seen.sum():,} judged "
                    "pairs are left out. Judge it on others, or fit it again without them: --leave-out pairs."
                )
        for trial in self.trials.values() if seen.any() else ():
            trial.leave_out(seen)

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
                estimator = leakage.estimator_of(given)
                own = space_of(given) if isinstance(given, PatternModel) else getattr(estimator, "space", None)
                label = next((label for label, space in spaces.items() if space is own), next(iter(spaces)))
                yield _Entry(label, name, given, per_space=False)

    def _compositions(self) -> list[_Entry]:
        asked, entries = dict(self.request.compositions), list[_Entry]()
        if self.kind == "sentences":  # Addition is their baseline.
            asked.pop(None, None)
            asked.setdefault("add", "add")
        for entry in self._entries(asked if self.request.scorings else {}):
            operator = check_compose(entry.how)
            # A name is composed in each space. A function of words reads its own space, whichever it is given.
            everywhere = not entry.per_space and not (operator and takes_words(operator))
            entries += [_Entry(label, *entry[1:3]) for label in self.request.spaces] if everywhere else [entry]
        return sorted(entries, key=lambda entry: list(self.request.spaces).index(entry.space))

    def _scorers(self) -> list[_Entry]:
        """Return the scorers. On sentences the reasoner takes part, unless the user enters one."""
        entries, reasoners = list(self._entries(self.request.scorers)), []
        for entry in entries:
            scoring_call(entry.name, entry.how)
        if self.kind == "sentences" and not any(hasattr(entry.how, "judge_all") for entry in entries):
            for label, space in self.request.spaces.items():
                reasoner, note = default_reasoner(space)
                reasoners.append(_Entry(label, "reasoner", reasoner))
                self._note(reasoners[-1].title, note)
        return reasoners + entries

    @property
    def has_fitted_systems(self) -> bool:
        models = (is_fitted_on_phrases(entry.how) for entry in self.compositions)
        return any(models) or any(leakage.estimator_of(entry.how) for entry in self.scorers)

    @property
    def stages(self) -> int:
        return len(self.scorers) + len(self.compositions) + bool(self.request.bootstrap)

    def run(self, next_stage: Callable[[], Progress]) -> Report:
        request, protocol = self.request, self.protocol
        systems = self._systems(next_stage)
        if self.kind != "sentences":
            self._check_coverage(systems)
        simple = protocol.baselines(request.spaces, self.trials)
        systems = sorted(simple + systems if self.kind == "sentences" else systems + simple, key=lambda s: s.baseline)
        [(name, times)] = Counter(system.name for system in systems).most_common(1)
        if times > 1:
            raise InputError(f"a scorer or measure is called {name!r}, as is another system. Give it another name.")
        for system in systems:
            self._note(system.name, system.note)
        settings = {
            "source": self.trial.table.source,
            "protocol": self.kind,
            "fold": self.trial.fold,
            "tuning_fold": protocol.tuning_fold,
            "unknown": protocol.unknown,
            "normalize": request.normalize,
            "options": {name: value for name, value in request.options.items() if np.ndim(value) == 0},
            "bootstrap": request.bootstrap,
            "seed": request.seed,
            "leave_out": request.leave_out,
        }
        progress = next_stage() if request.bootstrap else None
        results = results_of(systems, protocol, request.bootstrap, request.seed, request.threads, progress)
        notes = (*self.notes, *protocol.notes(request.spaces, self.trials))
        return Report(results, settings, self.trial.counts(), protocol, notes, protocol.phenomena())

    def _systems(self, next_stage: Callable[[], Progress]) -> list[System]:
        request, systems = self.request, list[System]()
        for entry in self.scorers:
            space, trial, scorer = request.spaces[entry.space], self.trials[entry.space], entry.how
            if request.leave_out:
                scorer, note = leakage.refitted(space, trial, entry.title, scorer, request.leave_out)
                self._note(entry.title, note)
            systems += entry.placed([self.protocol.scored(trial, entry.name, scorer, next_stage())])
        for entry in self.compositions:
            space, trial = request.spaces[entry.space], self.trials[entry.space]
            how, note = leakage.without_judged_phrases(trial, entry.how, request.leave_out)
            self._note(entry.title, note)
            running = request.threads, next_stage()
            systems += entry.placed(self.protocol.composed(trial, space, entry.name, how, request.scorings, *running))
        return systems

    def _check_coverage(self, systems: list[System]) -> None:
        trial, first = self.trial, next(iter(self.request.spaces.values()))
        known = np.any([system.known for system in systems], axis=0)
        if not known.any():
            compose = self.compositions[0].how if self.compositions else None
            why = " ".join([trial.why_unknown(first, int(np.argmax(trial.judged)), compose), *self.notes])
            raise UnknownWordError(f"{trial.place(trial.judged)}: no pair has only known words. In the first: {why}")
        if self.protocol.unknown == "skip":
            trial.check_classes(known, "label of a pair with known words")


def _protocol_name(name: str | None, table: PairTable, request: Request) -> str | None:
    """Return the protocol that was asked for on a gold set, or that its labels call for; None for our own."""
    given = pick(request.protocol, name, request.gold_names)
    check_picked(given, request.gold_names)
    if given is ABSENT or given is None:
        return None if table.classes is None else "sentences"
    check_choice("protocol", given, [*PROTOCOLS, "sentences"])
    return str(given)
