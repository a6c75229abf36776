"""That the reasoner says only what is true, and that it says something."""

import functools
import itertools
from collections.abc import Iterator
from typing import Any

from hypothesis import strategies as st

from featurealg.english.taxonomy import Taxonomy
from featurealg.laws.cases import Case
from featurealg.laws.record import Chapter
from featurealg.laws.sentences_worlds import HOLDS, THINGS, Worlds
from featurealg.sentences import drawing
from featurealg.sentences.drawing import DETERMINERS, NOUNS, SORTS, Clause, Drawn, Noun, Verb
from featurealg.sentences.judgment import ENTAILMENT, NEUTRAL, Judgment
from featurealg.sentences.reasoner import Reasoner

CHAPTER = Chapter("Sentences with negation and quantifiers")
law, refuted = CHAPTER.law, CHAPTER.refuted
_WORLDS = st.builds(Worlds, st.integers(0, 99))
_UPWARD = ("some", "several", "at least two", "two")


def _pairs(_: Any) -> st.SearchStrategy[Case]:
    return st.tuples(drawing.sentence_pairs(), _WORLDS).map(lambda drawn: (*drawn[0], drawn[1]))


@st.composite
def _arguments(draw: st.DrawFn) -> Case:
    """Draw a fact, some rules, and a hypothesis about the same name."""
    general = drawing.built(
        Clause,
        drawing.built(Noun, st.sampled_from(NOUNS), st.sampled_from(DETERMINERS)),
        drawing.facts().map(lambda fact: fact.verb),
    )
    fact, rules = draw(drawing.facts()), draw(st.lists(general | drawing.rules(), min_size=1, max_size=3))
    last = rules[-1]
    needed = last.condition.verb if last.condition else Verb(last.subject.word)
    premises = [fact, fact._replace(verb=needed), *rules]
    return draw(drawing.taxonomies()), Drawn(*premises), Drawn(fact._replace(verb=last.verb)), draw(_WORLDS)


def _differ(_: Taxonomy, premise: Drawn, hypothesis: Drawn, *__: Any) -> bool:
    return premise != hypothesis


def _variants(premise: Drawn, hypothesis: Drawn) -> Iterator[tuple[Drawn, Drawn]]:
    """Yield a pair, and the same with each determiner for its subjects, so that no entry of the table goes untried.

    Few draws change the main verb, which is a quantifier's second argument, so the premise also meets another verb.
    """
    yield premise, hypothesis
    clause = premise.clauses[0]
    if len(premise.clauses) > 1 or clause.subject.word not in NOUNS:
        return
    word = next(word for sort in SORTS if clause.verb.word in sort for word in sort if word != clause.verb.word)
    others = dict.fromkeys([hypothesis.clauses[0], clause._replace(verb=clause.verb._replace(word=word))])
    for determiner, other in itertools.product(DETERMINERS, others):
        first, second = (Drawn(c._replace(subject=c.subject._replace(determiner=determiner))) for c in (clause, other))
        yield from ((first, second), (second, first))


@functools.lru_cache(4)
def _answers(
    taxonomy: Taxonomy, premise: Drawn, hypothesis: Drawn, strict: bool
) -> list[tuple[Drawn, Drawn, Judgment]]:
    """Return the judgments that are not neutral: of a pair as a parse, and of its variants as text."""
    pairs = [(premise, hypothesis), *_variants(premise, hypothesis)]
    given = [(premise.conllu(), hypothesis.conllu()), *pairs[1:]]
    judgments = Reasoner(taxonomy=taxonomy, strict=strict).judge_all(given, counterexamples=False)
    return [(*pair, judgment) for pair, judgment in zip(pairs, judgments, strict=True) if judgment.label != NEUTRAL]


def _is_sound(taxonomy: Taxonomy, premise: Drawn, hypothesis: Drawn, worlds: Worlds, strict: bool) -> bool:
    drawn = worlds.respecting(taxonomy)
    for given, claim, judgment in _answers(taxonomy, premise, hypothesis, strict):
        follows, is_exact = judgment.label == ENTAILMENT, any(" is exact" in text for text in judgment.assumptions)
        for world in drawn:
            is_admitted = world.verifies(given, is_exact) and all(
                world.admits(a, (given, claim)) for a in judgment.assumptions
            )
            if is_admitted and world.verifies(claim, is_exact and not follows) != follows:
                return False
        if strict and judgment.assumptions:
            return False
    return True


def _keeps_truth(taxonomy: Taxonomy, premise: Drawn, hypothesis: Drawn, worlds: Worlds) -> bool:
    return all(world.verifies(hypothesis) for world in worlds.respecting(taxonomy) if world.verifies(premise))


def _follows(taxonomy: Taxonomy, premise: Drawn, hypothesis: Drawn) -> bool:
    return bool(Reasoner(taxonomy=taxonomy, strict=True).predict([(premise, hypothesis)])[0] == ENTAILMENT)


@law(
    "judged entailment or contradiction ⇒ h is true, or false, wherever the premises are true",
    "",
    lambda source: st.one_of(_pairs(source), _pairs(source), _arguments()),
    when=lambda *case: bool(_answers(*case[:3], True)),
    matters=_differ,
)
def strict_reasoner_is_sound(taxonomy: Taxonomy, premise: Drawn, hypothesis: Drawn, worlds: Worlds) -> bool:
    return _is_sound(taxonomy, premise, hypothesis, worlds, True)


@law(
    "judged entailment or contradiction ⇒ h is true, or false, wherever the premises and the listed assumptions are",
    "",
    lambda source: st.one_of(_pairs(source), _pairs(source), _arguments()),
    when=lambda *case: bool(_answers(*case[:3], False)),
    matters=_differ,
)
def default_reasoner_is_sound(taxonomy: Taxonomy, premise: Drawn, hypothesis: Drawn, worlds: Worlds) -> bool:
    return _is_sound(taxonomy, premise, hypothesis, worlds, False)


@law(
    "a meaning that is put into English and read back, as text or as a parse, is true in the same worlds",
    "",
    lambda _: st.tuples(drawing.taxonomies(), drawing.clauses().map(Drawn), _WORLDS),
    matters=lambda *_: True,
)
def meanings_are_read_back(taxonomy: Taxonomy, sentence: Drawn, worlds: Worlds) -> bool:
    reasoner = Reasoner(taxonomy=taxonomy)
    meaning = reasoner.meaning(sentence)
    agrees = all(meaning.holds(w.with_events()) == w.verifies(sentence) for w in worlds.respecting(taxonomy)[:6])
    return agrees and meaning == reasoner.meaning(sentence.conllu())


@law(
    "a quantifier allows just the edits that keep it true",
    "",
    lambda _: st.tuples(st.sampled_from(DETERMINERS)),
    matters=lambda _: True,
)
def quantifier_polarities_are_exact(determiner: str) -> bool:
    sets = [frozenset(chosen) for size in range(len(THINGS) + 1) for chosen in itertools.combinations(THINGS, size)]
    nested = [(small, large, other) for small, large, other in itertools.product(sets, repeat=3) if small <= large]
    holds, taxonomy = HOLDS[determiner], Taxonomy([("dog", "pet"), ("bark", "jump")])
    places = {
        (("dog", "bark"), ("pet", "bark")): [
            (holds(small, other), holds(large, other)) for small, large, other in nested
        ],
        (("dog", "bark"), ("dog", "jump")): [
            (holds(other, small), holds(other, large)) for small, large, other in nested
        ],
    }
    for words, truths in places.items():
        narrow, broad = (Drawn(Clause(Noun(noun, determiner), Verb(verb))) for noun, verb in words)
        is_upward, is_downward = all(a <= b for a, b in truths), all(b <= a for a, b in truths)
        if (_follows(taxonomy, narrow, broad), _follows(taxonomy, broad, narrow)) != (is_upward, is_downward):
            return False
    return True


@st.composite
def _moved(draw: st.DrawFn, upward: bool) -> Case:
    """Draw a sentence, and the same with a word moved the way that its polarity allows: with `upward`, every word."""
    taxonomy = draw(drawing.taxonomies())
    determiners = st.sampled_from(_UPWARD if upward else (*_UPWARD, "every", "no", "at most one"))
    subject, other = (Noun(draw(st.sampled_from(NOUNS)), draw(determiners)) for _ in range(2))
    verb = Verb(draw(st.sampled_from(drawing.TRANSITIVE)), not upward and draw(st.booleans()), other)
    outer = -1 if (subject.determiner in ("no", "at most one")) != verb.is_denied else 1
    inner = -outer if other.determiner in ("no", "at most one") else outer
    signs = [1 if subject.determiner in _UPWARD else -1, inner, outer if other.determiner in _UPWARD else -outer]
    words, chosen = [subject.word, verb.word, other.word], draw(st.integers(0, 2))
    for at in range(3) if upward else [chosen]:
        sort, word = next(sort for sort in SORTS if words[at] in sort), taxonomy[words[at]]
        fitting = [each for each in sort if (word <= taxonomy[each] if signs[at] > 0 else taxonomy[each] <= word)]
        words[at] = draw(st.sampled_from(sorted(fitting, key=lambda each: each == words[at])))
    moved = Clause(subject._replace(word=words[0]), verb._replace(word=words[1], other=other._replace(word=words[2])))
    return taxonomy, Drawn(Clause(subject, verb)), Drawn(moved), draw(_WORLDS)


@law("a word moved as its polarity allows is judged entailment", "", lambda _: _moved(False), matters=_differ)
def strict_reasoner_finds_single_edits(taxonomy: Taxonomy, premise: Drawn, hypothesis: Drawn, worlds: Worlds) -> bool:
    return _follows(taxonomy, premise, hypothesis) and _keeps_truth(taxonomy, premise, hypothesis, worlds)


@law(
    "p entails p with broader words", "§4.1", lambda _: _moved(True), given="every position is upward", matters=_differ
)
def upward_sentences_lift_inclusion(taxonomy: Taxonomy, premise: Drawn, hypothesis: Drawn, worlds: Worlds) -> bool:
    return _follows(taxonomy, premise, hypothesis) and _keeps_truth(taxonomy, premise, hypothesis, worlds)


_DOGS_ARE_PETS = Taxonomy([("dog", "pet"), *((word, word) for sort in SORTS for word in sort)])


@refuted(
    "p entails p with broader words",
    "§4.1",
    (_DOGS_ARE_PETS, *(Drawn(Clause(Noun(noun, "no"), Verb("bark"))) for noun in ("dog", "pet")), Worlds(0)),
    instead=upward_sentences_lift_inclusion,
)
def all_sentences_lift_inclusion(taxonomy: Taxonomy, premise: Drawn, hypothesis: Drawn, worlds: Worlds) -> bool:
    return _keeps_truth(taxonomy, premise, hypothesis, worlds)
