"""A candidate sentence as the features see it: its content words, and its subjects, heads, objects and modifiers."""

import functools
import math
from typing import NamedTuple

from featurealg.english.words import BE, word_set
from featurealg.qa.lexicon import Lexicon, Term
from featurealg.qa.questions import Parse

# TrecQA's dependency labels are in capitals, and spaCy's in lower case. A passive's subject is what is acted on, but
# it is the subject of a passive question too.
_ROLES = {
    **dict.fromkeys(word_set("SUB nsubj nsubjpass csubj"), "subject"),
    **dict.fromkeys(word_set("OBJ PRD dobj attr acomp oprd dative"), "object"),
}
_PREMODIFIERS = word_set("NMOD AMOD DEP compound amod nummod nmod poss quantmod advmod npadvmod")
_ANAPHORS = word_set("he she it they his her its their")
_APPOSED = word_set("appos conj")


class Component(NamedTuple):
    """A phrase, its role in a clause, and the positions of its words."""

    role: str
    terms: tuple[Term, ...]
    positions: tuple[int, ...]


class Sentence:
    """A parse with its words looked up. `places` has the positions of each lemma."""

    def __init__(self, parse: Parse, lexicon: Lexicon) -> None:
        self.parse = parse
        self.terms = [lexicon.terms(word) for word in parse.words]
        self.lemmas = [term.lemma for terms in self.terms for term in terms]
        self.places: dict[str, list[int]] = {}
        for at, terms in enumerate(self.terms):
            for term in terms:
                self.places.setdefault(term.lemma, []).append(at)
        self.links = any(word.lower() in BE and tag.startswith("V") for word, tag in zip(*parse[:2], strict=True))
        subjects = (at for at, relation in enumerate(parse.relations) if _ROLES.get(relation) == "subject")
        self.pronouns = [at for at in (0, *subjects) if parse.words[at].lower() in _ANAPHORS]
        self.components = self._components()

    def tagged(self, prefix: str) -> set[str]:
        """Return the lemmas of the words whose tags start with `prefix`."""
        pairs = zip(self.parse.tags, self.terms, strict=True)
        return {term.lemma for tag, terms in pairs if tag.startswith(prefix) for term in terms}

    def steps_from(self, sources: list[int]) -> list[float]:
        """Return each word's distance in the dependency tree from the nearest source; infinite in another tree."""
        steps, queue = dict.fromkeys(sources, 0), list(sources)
        for at in queue:
            for neighbor in self._neighbors[at]:
                if neighbor not in steps:
                    steps[neighbor] = steps[at] + 1
                    queue.append(neighbor)
        return [steps.get(at, math.inf) for at in range(len(self.terms))]

    @functools.cached_property
    def _neighbors(self) -> list[list[int]]:
        neighbors = [[head] for head in self.parse.heads]
        for at, head in enumerate(self.parse.heads):
            neighbors[head].append(at)
        return neighbors

    def _components(self) -> list[Component]:
        _, tags, relations, heads, _ = self.parse
        phrase_of = list(range(len(heads)))
        for at in reversed(range(len(heads))):
            if heads[at] > at and relations[at] in _PREMODIFIERS and tags[heads[at]].startswith(("N", "J", "CD", "$")):
                phrase_of[at] = phrase_of[heads[at]]
        phrases: dict[int, list[int]] = {}
        for at, terms in enumerate(self.terms):
            if terms:
                phrases.setdefault(phrase_of[at], []).append(at)
        components = []
        for head, positions in phrases.items():
            relation = relations[heads[head] if relations[head] in _APPOSED else head]
            role = "head" if tags[head].startswith("V") else _ROLES.get(relation, "modifier")
            terms = tuple(term for at in positions for term in self.terms[at])
            components.append(Component(role, terms, tuple(positions)))
        return components
