"""Pronouns across sentences: which are the same one, and which stand for a name."""

from collections.abc import Iterator, Sequence

from featurealg.english import constructions
from featurealg.english.tagging import category
from featurealg.logic.formulas import SAME, Atom, Formula, Term, atoms, is_name, name, substituted
from featurealg.sentences.background import Fact
from featurealg.sentences.reading import Sentence

_POINTING = {word: person for word, person in constructions.PERSONAL.items() if person in constructions.THIRD_PERSON}


class Discourse:
    """A pronoun keeps its referent until another subject comes up, and never from one text to the next."""

    def __init__(self, texts: Sequence[Sequence[Sentence]]) -> None:
        self._stretches: list[int] = []
        self._openers: list[Sentence] = []
        for text in texts:
            for at, sentence in enumerate(text):
                if at == 0 or not any(sentence.tree.tokens[place].word in _POINTING for place in _subjects(sentence)):
                    self._openers.append(sentence)
                self._stretches.append(len(self._openers) - 1)
        self._sentences = [sentence for text in texts for sentence in text]

    def apart(self, formulas: Sequence[Formula]) -> tuple[list[Formula], list[Fact]]:
        """Return the sentences' formulas with a name for each pronoun of each stretch, and what those may stand for."""
        first: dict[Term, int] = {}
        renamed, facts = [], list[Fact]()
        for sentence, stretch, formula in zip(self._sentences, self._stretches, formulas, strict=True):
            terms = {term for atom in atoms([formula]) for term in atom.args if _points(term)}
            names = {
                t: t if first.setdefault(t, stretch) == stretch else name(f"{t[1:-1]} ({stretch + 1})") for t in terms
            }
            renamed.append(substituted(formula, names) if names else formula)
            if sentence is not self._openers[stretch]:
                facts += _referents(self._openers[stretch], names)
        return renamed, list(dict.fromkeys(facts))


def _subjects(sentence: Sentence) -> list[int]:
    return sentence.tree.below(sentence.tree.roots[0], "nsubj", "nsubjpass")


def _points(term: Term) -> bool:
    return is_name(term) and not _POINTING.keys().isdisjoint(term[1:-1].split())


def _referents(opener: Sentence, names: dict[Term, Term]) -> Iterator[Fact]:
    """A pronoun stands for the subject of the sentence before only if nothing else there could be meant."""
    tree, subjects = opener.tree, _subjects(opener)
    nouns = [
        at for at, t in enumerate(tree.tokens) if t.tag[:2] in ("NN", "PR") and t.relation not in ("compound", "attr")
    ]
    if len(subjects) != 1 or tree.tokens[subjects[0]].tag not in ("NN", "NNP"):
        return
    called = " ".join(tree.tokens[at].word for at in tree.span(subjects[0])).lower()
    known = {term for atom in atoms([opener.strict.formula]) for term in atom.args if term[1:-1].lower() == called}
    for person in ("he", "she", "it"):
        fitting = [
            at
            for at in nouns
            if tree.tokens[at].tag in ("NNP", "PRP")
            or (category(tree.tokens[at].lemma) == "noun.person") == (person != "it")
        ]
        if name(person) in names and fitting == subjects and len(known) == 1:
            [term] = known
            yield Fact(Atom(SAME, (names[name(person)], term)), assumption=f'"{person}" is {term}')
