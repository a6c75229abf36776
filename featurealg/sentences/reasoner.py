"""Entailment and contradiction between sentences."""

import itertools
from collections.abc import Iterable, Iterator, Sized
from typing import Any

import numpy as np

from featurealg.algebra.sides import iter_sides
from featurealg.algebra.space import Space, check_space
from featurealg.english.taxonomy import Taxonomy, wordnet
from featurealg.logic.formulas import conjoined
from featurealg.runtime.blocks import Array, Progress
from featurealg.runtime.errors import InputError
from featurealg.sentences.grounds import kept_word_for_word
from featurealg.sentences.judging import Case, Detail
from featurealg.sentences.judgment import Judgment
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.meaning import Meaning
from featurealg.sentences.model import ModelLike, load_model
from featurealg.sentences.reading import Library, flat, parse_together

#: Pairs that are parsed together, and put to a model together.
_BATCH = 512


class Reasoner:
    """Judges whether English sentences entail or contradict another, by reading each as an expression of sets.

    A side is a text of any number of sentences, CoNLL-U, a spaCy Doc, or a list of those. A parse may have the labels
    of Universal Dependencies or of spaCy.

    Parameters
    ----------
    space : Space, optional
        Says which word lies within which, where the taxonomy lacks one of the two.
    taxonomy : Taxonomy, optional
        With neither a space nor a taxonomy, it is `fa.wordnet()`.
    strict : bool
        Make no assumption. By default a few are made, and a judgment lists those that its proof needs.
    model : str, path or callable, optional
        Answers what logic leaves open: a cross-encoder's name on the Hugging Face hub, its folder, or a function from
        a list of pairs to their probabilities of entailment, contradiction and neutral.

    Examples
    --------
    >>> judgment = Reasoner().judge("Rex is a poodle. Cats purr. Every dog barks.", "Rex barks.")
    >>> judgment.label, judgment.basis, judgment.used
    ('entailment', 'proof', ('Rex is a poodle.', 'Every dog barks.'))
    """

    def __init__(
        self,
        space: Space | None = None,
        *,
        taxonomy: Taxonomy | None = None,
        strict: bool = False,
        model: ModelLike | None = None,
    ) -> None:
        if isinstance(space, Taxonomy):
            raise InputError("the first argument is a space. Write Reasoner(taxonomy=...).")
        if not isinstance(strict, bool | np.bool_):
            raise InputError(f"strict must be True or False; got {strict!r:.80}.")
        if space is None and taxonomy is None:
            taxonomy = wordnet()
        self._lexicon = Lexicon(space if space is None else check_space(space), taxonomy)
        self._library = Library(self._lexicon)
        self.strict, self.model = bool(strict), None if model is None else load_model(model)

    @property
    def space(self) -> Space | None:
        return self._lexicon.space

    @property
    def taxonomy(self) -> Taxonomy | None:
        return self._lexicon.taxonomy

    def judge(self, premise: Any, hypothesis: Any) -> Judgment:
        """Return the judgment of a hypothesis by one premise or several."""
        return next(self.judge_all([(premise, hypothesis)]))

    explain = judge

    def judge_all(
        self,
        pairs: Iterable[tuple[Any, Any]],
        *,
        progress: Progress | None = None,
        grounds: bool = True,
        counterexamples: bool = True,
        model: bool = True,
    ) -> Iterator[Judgment]:
        """Yield the judgment of each (premises, hypothesis). Pairs are read in batches, so a stream may be endless.

        Two things can be left out to save time: the `grounds`, so that only the label, score and basis are given, and
        the search for `counterexamples`. Without `model`, only logic answers.
        """
        return self._judgments(pairs, progress, Detail(grounds, counterexamples), model)

    def predict(self, pairs: Iterable[tuple[Any, Any]], *, progress: Progress | None = None) -> Array:
        """Return the label of each pair."""
        return np.array([each.label for each in self._judgments(pairs, progress, Detail(False, False))], dtype=str)

    def decision_function(self, pairs: Iterable[tuple[Any, Any]], *, progress: Progress | None = None) -> Array:
        """Return the score of each pair."""
        return np.array([each.score for each in self._judgments(pairs, progress, Detail(False, False))], dtype=float)

    def meaning(self, text: Any) -> Meaning:
        """Return what a text says, as an expression of sets."""
        sentences = flat(self._library.side(text))
        if fault := next((sentence.fault for sentence in sentences if sentence.fault), None):
            raise type(fault)(f"the sentence cannot be read: {fault}")
        parse_together(sentences)
        kept = dict.fromkeys(text for sentence in sentences for text in kept_word_for_word(sentence.strict))
        return Meaning(conjoined(*(sentence.strict.formula for sentence in sentences)), tuple(kept))

    def read(self, texts: Iterable[Any]) -> None:
        """Parse some texts in one batch, ahead of the judgments that will need them."""
        parse_together(flat(self._library.side(texts if isinstance(texts, str) else list(texts))))

    def _judgments(
        self, pairs: Any, progress: Progress | None, detail: Detail, asks_model: bool = True
    ) -> Iterator[Judgment]:
        total = len(pairs) if isinstance(pairs, Sized) else 0
        rows, done, model = iter_sides(pairs), 0, self.model if asks_model else None
        detail = detail._replace(counterexamples=detail.counterexamples or model is not None)
        while batch := list(itertools.islice(rows, _BATCH)):
            cases = [Case(*map(self._library.side, pair)) for pair in batch]
            parse_together(each for case in cases if not case.is_repeated for each in (*case.premises, *case.claims))
            judgments = [case.judged(self._lexicon, self.strict, detail) for case in cases]
            asked = [at for at, case in enumerate(cases) if model and case.is_for_model(judgments[at])]
            for at, chances in zip(asked, model([cases[at].texts() for at in asked]) if model else (), strict=True):
                assert model is not None
                judgments[at] = cases[at].by_model(judgments[at], model.name, chances.tolist())
            yield from judgments
            done += len(batch)
            if progress:
                progress(done, total)

    def __repr__(self) -> str:
        model = f", model={self.model.name!r}" if self.model else ""
        return f"Reasoner({self.space!r}, taxonomy={self.taxonomy!r}, strict={self.strict}{model})"
