"""Entailment and contradiction between two sentences."""

import contextlib
import gc
import itertools
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, NamedTuple, TypeVar

import numpy as np

from featurealg.algebra.sides import iter_sides
from featurealg.algebra.space import Space, check_space
from featurealg.algebra.taxonomy import Taxonomy
from featurealg.formats.spaces import starter
from featurealg.runtime.blocks import Array, Progress
from featurealg.runtime.errors import InputError
from featurealg.sentences.judging import CONTRADICTION, ENTAILMENT, NEUTRAL, Finding, by_logic, with_slack
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.polarity import marked
from featurealg.sentences.reading import Reading, read_all
from featurealg.sentences.steps import Step
from featurealg.sentences.symbols import with_other_symbols

LABELS = (ENTAILMENT, CONTRADICTION, NEUTRAL)
# Pairs that are parsed together. A sentence that recurs among them is parsed once.
_BATCH = 2048
_T = TypeVar("_T")


class Judgment(NamedTuple):
    """What a reasoner makes of a pair.

    Attributes
    ----------
    label : str
        "entailment", "contradiction" or "neutral".
    score : float
        How nearly the hypothesis follows, from 0 to 1. It is at least 0.5 just for "entailment". It is no probability.
    steps : tuple of str
        What differs between the sentences, and why that is or is not allowed.
    premise, hypothesis : str
        The sentences with each word's polarity: ↑ upward, ↓ downward or = flat.
    """

    label: str
    score: float
    steps: tuple[str, ...]
    premise: str
    hypothesis: str


class Reasoner:
    """Judges whether one English sentence entails or contradicts another, by the roles and polarities of their words.

    A sentence is text, which spaCy parses; or one sentence of CoNLL-U, with the labels of Universal Dependencies or of
    spaCy; or a spaCy Doc.

    Parameters
    ----------
    space : Space, optional
        Says which word is included in which, where the taxonomy lacks one of the two. With neither a space nor a
        taxonomy, it is the starter.
    taxonomy : Taxonomy, optional
        Such as `fa.wordnet()`.
    strict : bool
        Answer only what follows by logic. By default, small departures are allowed, since parsers err, and both
        sentences are taken to describe one scene.
    """

    def __init__(self, space: Space | None = None, *, taxonomy: Taxonomy | None = None, strict: bool = False) -> None:
        if isinstance(space, Taxonomy):
            raise InputError("the first argument is a space. Write Reasoner(taxonomy=...).")
        if not isinstance(strict, bool | np.bool_):
            raise InputError(f"strict must be True or False; got {strict!r:.80}.")
        if space is None and taxonomy is None:
            space = starter()
        self._lexicon = Lexicon(space if space is None else check_space(space), taxonomy)
        self.strict = bool(strict)

    @property
    def space(self) -> Space | None:
        return self._lexicon.space

    @property
    def taxonomy(self) -> Taxonomy | None:
        return self._lexicon.taxonomy

    def judge(self, premise: Any, hypothesis: Any) -> Judgment:
        """Return the judgment of a pair. It is "neutral", with the reason as its step, if a side cannot be read."""
        return next(self.judge_all([(premise, hypothesis)]))

    def judge_all(self, pairs: Iterable[tuple[Any, Any]], *, progress: Progress | None = None) -> Iterator[Judgment]:
        """Yield the judgment of each (premise, hypothesis). Pairs are read in batches, so a stream may be endless."""
        return self._results(pairs, progress, self._judgment)

    def predict(self, pairs: Iterable[tuple[Any, Any]], *, progress: Progress | None = None) -> Array:
        """Return the label of each pair."""
        return np.array([finding.label for finding in self._results(pairs, progress, self._find)], dtype=str)

    def decision_function(self, pairs: Iterable[tuple[Any, Any]], *, progress: Progress | None = None) -> Array:
        """Return the score of each pair."""
        return np.array([finding.score for finding in self._results(pairs, progress, self._find)], dtype=float)

    def _results(self, pairs: Any, progress: Progress | None, judge: Callable[[Reading, Reading], _T]) -> Iterator[_T]:
        total = len(pairs) if isinstance(pairs, Sized) else 0
        rows, done = iter_sides(pairs), 0
        while batch := list(itertools.islice(rows, _BATCH)):
            with _collector_paused():
                readings = read_all([_sentence(side) for pair in batch for side in pair])
                results = list(map(judge, readings[::2], readings[1::2]))
                del readings
            yield from results
            done += len(batch)
            if progress:
                progress(done, total)

    def _judgment(self, premise: Reading, hypothesis: Reading) -> Judgment:
        finding = self._find(premise, hypothesis)
        sides = ("" if side.fault else marked(side.tokens, side.marking.terms) for side in (premise, hypothesis))
        return Judgment(finding.label, finding.score, tuple(map(str, finding.steps)), *sides)

    def _find(self, premise: Reading, hypothesis: Reading) -> Finding:
        for name, side in (("premise", premise), ("hypothesis", hypothesis)):
            if side.fault:
                return Finding(NEUTRAL, 0.0, [Step(f"the {name} cannot be read: {side.fault}")])
        finding = (by_logic if self.strict else with_slack)(premise, hypothesis, self._lexicon)
        if finding.label != NEUTRAL and (word := with_other_symbols(premise.marking.forms, hypothesis.marking.forms)):
            return Finding(NEUTRAL, 0.0, [Step('"{}" has another symbol beside it', words=(word,))])
        return finding

    def __repr__(self) -> str:
        return f"Reasoner({self.space!r}, taxonomy={self.taxonomy!r}, strict={self.strict})"


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """A batch's terms all live until it ends. Searching them, and spaCy's tables, took almost half of the reasoning."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _sentence(side: Any) -> Any:
    """A table's empty cell is an empty sentence, which should not stop a batch."""
    return "" if side is None or (isinstance(side, float) and side != side) else side
