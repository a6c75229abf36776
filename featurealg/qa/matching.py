"""The match scores that need only the question and one sentence, and no vectors."""

import itertools
from collections.abc import Set

from featurealg.english.words import BE
from featurealg.qa.asking import Asked
from featurealg.qa.components import Component, Sentence
from featurealg.qa.entities import possible_answers
from featurealg.qa.lexicon import Lexicon, Term

#: How well a phrase matches a component of the question, and the discount if it plays another role.
EXACT, CONTAINED, SAME_HEAD, RELATED, OTHER_ROLE = 1.0, 0.9, 0.75, 0.5, 0.75
#: A word counts half at this many words' distance.
_REACH = 5
#: How far a pronoun counts as the name that it may stand for.
_PRONOUN = 0.75
#: The prepositions that lead to an answer of each coarse type.
_LEADS = {"NUM": ("in", "on"), "LOC": ("in", "at", "near", "from"), "HUM": ("by",)}
#: Words that start with this many of the same letters are related, as "discover" and "discovery" are.
_STEM = 5


class Match:
    """A sentence held against a question. `found` and `related` say which of the question's words it has."""

    def __init__(self, asked: Asked, sentence: Sentence, lexicon: Lexicon) -> None:
        self.asked, self.sentence, self._lexicon = asked, sentence, lexicon
        self.answers = possible_answers(sentence, asked, lexicon)
        self._qtcf = max((answer.fit for answer in self.answers), default=0)
        self.new_terms = {t.lemma: t for terms in sentence.terms for t in terms if t.lemma not in asked.lemmas}
        self.found = [term.lemma in sentence.places for term in asked.terms]
        self._relatives = {term.lemma: self._relatives_of(term.lemma) for term in asked.terms}
        self.related = [bool(self._relatives[t.lemma]) and t.lemma not in sentence.places for t in asked.terms]
        # The weight of each question word that is there, or has a relative there, and its positions.
        self._placed: list[tuple[float, list[int]]] = []
        for term, weight, found in zip(asked.terms, asked.weights.tolist(), self.found, strict=True):
            if lemmas := [term.lemma] if found else self._relatives[term.lemma]:
                self._placed.append((weight, [at for lemma in lemmas for at in sentence.places[lemma]]))
        self._pronoun = self._left_to_pronoun()
        if self._pronoun:
            self._placed.append((_PRONOUN * self._pronoun, sentence.pronouns))

    def scores(self) -> dict[str, float]:
        return self._qcomp() | self._lexsem() | self._context() | self._of_answers()

    def best_answers(self) -> tuple[str, ...]:
        """Return the phrases that best fit the question's type, the nearest to its words first."""
        spans = sorted((a[:2] for a in self.answers if a.fit == self._qtcf), key=lambda span: -self._near(*span))
        return tuple(dict.fromkeys(" ".join(self.sentence.parse.words[start:stop]) for start, stop in spans))

    def question_words(self) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
        """Return the question's lemmas that the sentence has, that it has a relative of, and that it lacks."""
        lemmas = [term.lemma for term in self.asked.terms]
        found, related = (tuple(itertools.compress(lemmas, chosen)) for chosen in (self.found, self.related))
        return found, related, tuple(lemma for lemma in lemmas if lemma not in found + related)

    def _relatives_of(self, lemma: str) -> set[str]:
        relatives, stem = self._lexicon.relatives(lemma), lemma[:_STEM] if lemma.isalpha() else ""
        return {word for word in self.new_terms if word in relatives or (len(stem) == _STEM and word.startswith(stem))}

    def _qcomp(self) -> dict[str, float]:
        asked, ends = self.asked, {at: c.role for c in self.sentence.components for at in c.positions}
        in_role = (a.fit * (1 if ends.get(a.stop - 1) == asked.affirmed.gap else OTHER_ROLE) for a in self.answers)
        return {
            "subject": self._best(asked.subject, "subject"),
            "head": float(self.sentence.links) if asked.affirmed.copula else self._best(asked.head, "head"),
            "object": self._best(asked.object, "object"),
            **{f"modifier_{n}": self._best(terms, "modifier") for n, terms in enumerate(asked.modifiers, 1)},
            "placeholder": max(in_role, default=0),
        }

    def _best(self, terms: tuple[Term, ...], role: str) -> float:
        fits = (self._fit(terms, c) * (1 if c.role == role else OTHER_ROLE) for c in self.sentence.components)
        return max(fits, default=0) if terms else 0

    def _fit(self, terms: tuple[Term, ...], component: Component) -> float:
        wanted, offered = {term.lemma for term in terms}, {term.lemma for term in component.terms}
        if wanted <= offered:
            return EXACT if wanted == offered else CONTAINED
        if offered <= wanted and terms[-1].lemma in offered:
            return SAME_HEAD
        return RELATED * sum(word in offered or bool(self._relatives[word] & offered) for word in wanted) / len(wanted)

    def _lexsem(self) -> dict[str, float]:
        asked, sentence = self.asked, self.sentence
        implied = {verb for cause in sentence.tagged("V") for verb in self._lexicon.consequences(cause)}
        return {
            "unigrams": _share(asked.lemmas, sentence.places.keys()),
            "bigrams": _share(asked.bigrams, set(itertools.pairwise(sentence.lemmas))),
            "nouns": _share(asked.nouns, sentence.places.keys()),
            "verbs": _share(asked.verbs, sentence.places.keys()),
            "synonyms": asked.weights[self.related].sum(),
            "verb_links": _share(asked.verbs, implied),
        }

    def _context(self) -> dict[str, float]:
        tokens = self.sentence.parse.words
        places = sorted({at for _, positions in self._placed for at in positions})
        defining = (a in BE and b in ("a", "an", "the") for a, b in itertools.pairwise(tokens[min(places or [0]) :]))
        return {
            "rarity_overlap": self.asked.weights[self.found].sum(),
            "pronoun": self._pronoun,
            "topic": self._near(0, 1),
            "compactness": max((self._near(at, at + 1) for at in places), default=0),
            "definition": float(bool(places) and any(defining)),
            "full_stop": float(tokens[-1] in (".", "''", '"', "”")),
        }

    def _of_answers(self) -> dict[str, float]:
        tokens, coarse = self.sentence.parse.words, self.asked.wanted.coarse
        led = (a.fit for a in self.answers if a.start and tokens[a.start - 1].lower() in _LEADS.get(coarse, ()))
        return {
            "qtcf": self._qtcf,
            # Numbers are told more surely than names, so a sentence without one is more surely no answer.
            "number": self._qtcf * (coarse == "NUM"),
            "preposition": max(led, default=0),
            "answer_count": min(sum(answer.fit for answer in self.answers) / 3, 1),
            "answer_nearness": max((a.fit * self._near(a.start, a.stop) for a in self.answers), default=0),
            "answer_attachment": self._attachment() if self.answers else 0,
        }

    def _attachment(self) -> float:
        """Return the weight of the question's words, each fading with its steps in the tree from the best answer."""
        reaches = [(weight, self.sentence.steps_from(places)) for weight, places in self._placed]
        return max(
            a.fit * sum(weight * 2 / (1 + max(1, min(steps[a.start : a.stop]))) for weight, steps in reaches)
            for a in self.answers
        )

    def _left_to_pronoun(self) -> float:
        """Return the weight of the question's names, if a sentence without them has "she" or the like for a subject."""
        asked = self.asked
        if not (self._placed and self.sentence.pronouns and asked.referent.isdisjoint(self.sentence.places)):
            return 0
        return float(asked.weights[[term.lemma in asked.referent for term in asked.terms]].sum())

    def _near(self, start: int, stop: int) -> float:
        """Return the weight of the question's words, each fading with its distance from a span."""
        gaps = ((weight, min(max(start - at, at - stop + 1, 0) for at in places)) for weight, places in self._placed)
        return sum(weight / (1 + gap / _REACH) for weight, gap in gaps)


def _share(wanted: Set[object], offered: Set[object]) -> float:
    return len(wanted & offered) / len(wanted) if wanted else 0
