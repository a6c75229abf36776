"""That the strict reasoner says only what is true, and that it says something."""

import itertools
from typing import Any

import numpy as np
from hypothesis import strategies as st

from featurealg.algebra.support import Support
from featurealg.algebra.taxonomy import Taxonomy
from featurealg.laws.cases import Case
from featurealg.laws.law import Chapter
from featurealg.laws.sentences_worlds import HOLDS, Worlds
from featurealg.runtime.blocks import Array
from featurealg.sentences.drawing import SORTS, sentence_pairs, sentences, sort_of, substituted, taxonomies
from featurealg.sentences.english import QUANTIFIERS
from featurealg.sentences.judging import CONTRADICTION, ENTAILMENT
from featurealg.sentences.polarity import Marking
from featurealg.sentences.reasoner import Reasoner
from featurealg.sentences.tree import DOWN, NOUN, ROOT, SUBJECT, UP, VERB, Tree

CHAPTER = Chapter("Sentences with negation and quantifiers")
law, refuted = CHAPTER.law, CHAPTER.refuted
_WORLDS = st.builds(Worlds, st.integers(0, 99))


def _pairs(_: Any) -> st.SearchStrategy[Case]:
    return st.tuples(sentence_pairs(), _WORLDS).map(lambda drawn: (*drawn[0], drawn[1]))


def _label(taxonomy: Taxonomy, premise: Tree, hypothesis: Tree, *_: Any) -> str:
    return Reasoner(taxonomy=taxonomy, strict=True).judge(premise, hypothesis).label


def _keeps_truth(taxonomy: Taxonomy, premise: Tree, hypothesis: Tree, worlds: Worlds) -> bool:
    return all(world.verifies(hypothesis) for world in worlds.respecting(taxonomy) if world.verifies(premise))


def _differ(_: Taxonomy, premise: Tree, hypothesis: Tree, *__: Any) -> bool:
    return premise != hypothesis


@law(
    "judged entailment or contradiction ⇒ h is true, or false, wherever p is true",
    "",
    _pairs,
    when=lambda *case: _label(*case) in (ENTAILMENT, CONTRADICTION),
    matters=_differ,
)
def strict_reasoner_is_sound(taxonomy: Taxonomy, premise: Tree, hypothesis: Tree, worlds: Worlds) -> bool:
    follows = _label(taxonomy, premise, hypothesis) == ENTAILMENT
    return all(
        world.verifies(hypothesis) == follows for world in worlds.respecting(taxonomy) if world.verifies(premise)
    )


@law(
    "a quantifier has just the polarities that its table gives",
    "",
    lambda _: st.tuples(st.sampled_from(list(HOLDS))),
    matters=lambda _: True,
)
def quantifier_polarities_are_exact(name: str) -> bool:
    sets = [Support(chosen, 4) for size in range(5) for chosen in itertools.combinations(range(4), size)]
    holds = np.array([[bool(HOLDS[name](A, B, 2)) for B in sets] for A in sets])
    smaller, larger = np.nonzero([[A <= B for B in sets] for A in sets])

    def polarity(truths: Array) -> int:
        return int(np.all(truths[smaller] <= truths[larger])) - int(np.all(truths[larger] <= truths[smaller]))

    return (polarity(holds), polarity(holds.T)) == (QUANTIFIERS[name].noun, QUANTIFIERS[name].clause)


@st.composite
def _moved(draw: st.DrawFn, upward: bool) -> Case:
    """Draw a sentence, and the same with a word moved the way that its polarity allows: with `upward`, every word."""
    taxonomy, premise = draw(taxonomies()), draw(sentences(upward))

    def moves(sentence: Tree) -> list[tuple[Tree, str]]:
        return [
            (term.tree, word)
            for term in Marking(sentence).terms
            for word in sort_of(term.word)
            if word != term.word
            and (term.polarity == DOWN or taxonomy[term.word] <= taxonomy[word])
            and (term.polarity == UP or taxonomy[word] <= taxonomy[term.word])
        ]

    hypothesis = premise
    for _ in range(4 if upward else 1):
        if options := moves(hypothesis):
            node, word = draw(st.sampled_from(options))
            hypothesis = substituted(hypothesis, node, node._replace(word=word))
    return taxonomy, premise, hypothesis, draw(_WORLDS)


@law("a word moved as its polarity allows is judged entailment", "", lambda _: _moved(False), matters=_differ)
def strict_reasoner_finds_single_edits(taxonomy: Taxonomy, premise: Tree, hypothesis: Tree, worlds: Worlds) -> bool:
    return _label(taxonomy, premise, hypothesis) == ENTAILMENT and _keeps_truth(taxonomy, premise, hypothesis, worlds)


@law(
    "p entails p with broader words", "§4.1", lambda _: _moved(True), given="every position is upward", matters=_differ
)
def upward_sentences_lift_inclusion(taxonomy: Taxonomy, premise: Tree, hypothesis: Tree, worlds: Worlds) -> bool:
    return _label(taxonomy, premise, hypothesis) == ENTAILMENT and _keeps_truth(taxonomy, premise, hypothesis, worlds)


def _none_runs(noun: str) -> Tree:
    return Tree("run", VERB, ROOT, (Tree(noun, NOUN, SUBJECT, quantifier="no"),))


_DOGS_ARE_PETS = Taxonomy([("dog", "pet"), *((word, word) for sort in SORTS for word in sort)])


@refuted(
    "p entails p with broader words",
    "§4.1",
    (_DOGS_ARE_PETS, _none_runs("dog"), _none_runs("pet"), Worlds(0)),
    instead=upward_sentences_lift_inclusion,
)
def all_sentences_lift_inclusion(taxonomy: Taxonomy, premise: Tree, hypothesis: Tree, worlds: Worlds) -> bool:
    return _keeps_truth(taxonomy, premise, hypothesis, worlds)
