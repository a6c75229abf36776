"""One verdict on two words or phrases, from a taxonomy where that speaks and from a corpus where it does not."""

import functools
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from featurealg.algebra.sides import iter_sides
from featurealg.algebra.space import Space, per_space
from featurealg.algebra.taxonomy import Hierarchy
from featurealg.corpus.splitting import fold_case, has_symbols, without_punctuation
from featurealg.english.relations import ENTAILING
from featurealg.english.taxonomy import Taxonomy, hierarchy_of, wordnet
from featurealg.entailer.corpus_verdict import entailer_verdict, starter_entailer, starter_verdict
from featurealg.entailer.entailer import Entailer
from featurealg.entailer.judging import answers
from featurealg.entailer.outcomes import ENTAILS, IS_ENTAILED, SAME_WORDS, Verdict, abstention, conclude
from featurealg.entailer.reading import Unknown
from featurealg.entailer.taxonomy_verdict import Ruling, read_words, ruling
from featurealg.formats.spaces import starter
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError, UnknownWordError
from featurealg.runtime.limits import check_limit

#: What gives a corpus's verdict on a premise and a hypothesis.
Corpus: TypeAlias = Callable[[str, str], Verdict]
#: Every word of one side is compared with every word of the other.
MOST_WORDS = 100


def verdict(
    premise: str, hypothesis: str, entailer: Entailer | None = None, *, taxonomy: Taxonomy | None = None
) -> Verdict:
    """Judge how two words or short phrases are related, and say on what basis. For sentences, use `Reasoner`.

    Where the taxonomy links the words, it decides. Where it knows both and links neither, there is no entailment.
    Where it lacks one, the corpus decides.

    Parameters
    ----------
    premise, hypothesis : str
    entailer : Entailer, optional
        A fitted entailer, which stands for the corpus. By default, the models that come with the starter.
    taxonomy : Taxonomy, optional
        By default WordNet or, with an `entailer`, none. `Taxonomy([])` leaves the starter's models to themselves.

    Examples
    --------
    >>> verdict("poodle", "animal").chains
    ('poodle → dog → domestic animal → animal',)
    >>> verdict("rise", "fall").relation, verdict("iphone", "device").basis
    ('opposites', 'corpus')
    """
    if not (isinstance(premise, str) and isinstance(hypothesis, str) and isinstance(entailer, Entailer | None)):
        raise InputError("a verdict takes two words or phrases, and optionally a fitted Entailer.")
    judge = (
        WordJudge(starter(), wordnet() if taxonomy is None else taxonomy)
        if entailer is None
        else WordJudge(entailer, taxonomy)
    )
    return judge.explain(premise, hypothesis)


class WordJudge:
    """The verdict as a `Judge` of many pairs.

    The corpus is an entailer, or a space: the starter has models of its own, and any other space has no say.
    """

    def __init__(self, corpus: Entailer | Space, taxonomy: Taxonomy | None) -> None:
        self._hierarchy = None if taxonomy is None or not len(hierarchy_of(taxonomy)) else hierarchy_of(taxonomy)
        self._corpus: Corpus | None = None
        if isinstance(corpus, Entailer):
            self._corpus = functools.partial(entailer_verdict, corpus)
        elif entailer := _models_of(corpus):
            self._corpus = functools.partial(starter_verdict, entailer)

    @property
    def has_grounds(self) -> bool:
        return self._corpus is not None or self._hierarchy is not None

    def decision_function(self, pairs: Any, *, unknown: Unknown = "raise") -> Array:
        """Return the probability of each entailment less a half, and NaN where the verdict is "unsure"."""
        return _scores(self._verdicts(pairs, unknown))

    def predict(self, pairs: Any, *, abstain: Any = "raise", unknown: Unknown = "raise") -> Array:
        """Return whether each verdict is "entails". "unsure" is an error, unless `abstain` gives a value for it."""
        verdicts = self._verdicts(pairs, unknown)
        return answers(_scores(verdicts), abstain, lambda at: verdicts[at].reason or "no verdict is likely enough")

    def explain(self, premise: str, hypothesis: str) -> Verdict:
        corpus, hierarchy = self._corpus, self._hierarchy
        for text in (premise, hypothesis):
            check_limit("words in a phrase", len(text.split()), MOST_WORDS, "For sentences, use fa.Reasoner.")
        try:
            found, unknown = corpus(premise, hypothesis) if corpus else None, None
        except UnknownWordError as error:
            found, unknown = None, error
        if found and (hierarchy is None or found.reason == SAME_WORDS):
            return found
        if _tokens(premise) == _tokens(hypothesis) != []:
            return conclude({"equivalent": 1.0}, [], ENTAILS, SAME_WORDS)._replace(
                basis="taxonomy" if hierarchy else "corpus"
            )
        suggested = found.relation if found else None
        ruled = Ruling(open=ENTAILING) if hierarchy is None else ruling(hierarchy, premise, hypothesis, suggested)
        if found is None and (ruled.open or ruled.relation == "unsure"):
            _check_known(premise, hypothesis, corpus, hierarchy, unknown)
        if found is None and ruled.open:
            return abstention(_lack(premise, hypothesis, corpus), [])._replace(basis="corpus" if corpus else "taxonomy")
        return _ruled(ruled, found)

    def _verdicts(self, pairs: Any, unknown: Unknown) -> list[Verdict]:
        check_choice("value of unknown", unknown, ("raise", "nan"))
        verdicts = []
        for premise, hypothesis in iter_sides(pairs):
            try:
                verdicts.append(self.explain(str(premise), str(hypothesis)))
            except UnknownWordError:
                if unknown == "raise":
                    raise
                verdicts.append(abstention("a word is unknown", []))
        return verdicts


_models_of = per_space(starter_entailer)


def _scores(verdicts: list[Verdict]) -> Array:
    return np.array([np.nan if v.verdict == "unsure" else v.probabilities[ENTAILS] - 0.5 for v in verdicts], float)


def _ruled(ruled: Ruling, found: Verdict | None) -> Verdict:
    evidence, direction = (found.evidence, found.direction) if found else ([], ENTAILS)
    if found and found.reason and ruled.relation in (None, "unsure"):
        return found
    if (
        found
        and ruled.relation is None
        and ruled.open
        and found.relation in (*ruled.open, "sisters", "unrelated", "unsure")
    ):
        return found
    if ruled.reason:
        said = abstention(ruled.reason, evidence, direction)
    elif ruled.relation is None and found and found.relation in ENTAILING:
        chance = min(found.probability, 0.99)
        reason = (
            f"the corpus says {found.verdict!r}, at {chance:.2f}, but the taxonomy knows the words and has no such link"
        )
        said = abstention(reason, evidence, direction)
    else:
        own = {"narrower": ENTAILS, "broader": IS_ENTAILED}.get(ruled.relation or "", direction)
        said = conclude({ruled.relation or "unrelated": 1.0}, evidence if own == direction else [], own)
    return said._replace(basis="taxonomy", chains=ruled.chains)


def _tokens(text: str) -> list[str]:
    return [token for token in map(without_punctuation, fold_case(text).split()) if token]


def _check_known(
    premise: str, hypothesis: str, corpus: Corpus | None, hierarchy: Hierarchy | None, error: UnknownWordError | None
) -> None:
    """Raise if a word is known to neither source: that is most often a slip of the keyboard."""
    for text in (premise, hypothesis):
        lacking = _tokens(text) if hierarchy is None else [w.text for w in read_words(hierarchy, text) if not w.doubts]
        if not _tokens(text):
            raise error or UnknownWordError(f"the phrase {text!r} is empty. Give at least one word.")
        for word in lacking:
            if corpus and not has_symbols(word):
                corpus(word, word)


def _lack(premise: str, hypothesis: str, corpus: Corpus | None) -> str:
    if corpus is None:
        return "the taxonomy does not settle it, and the space has no entailer"
    if marked := [token for token in (*premise.split(), *hypothesis.split()) if has_symbols(token)]:
        return f"the space was counted without symbols, so it knows nothing of {without_punctuation(marked[0])!r}"
    return "the taxonomy does not settle it, and the space lacks a word"
