"""A question as the features see it."""

import itertools

import numpy as np

from featurealg.english.words import word_set
from featurealg.qa.affirming import affirm
from featurealg.qa.components import Sentence
from featurealg.qa.focus import find_focus
from featurealg.qa.lexicon import Lexicon, Term
from featurealg.qa.question_types import QuestionType
from featurealg.qa.questions import Parse

MAX_MODIFIERS = 3
# An answer need not repeat these, as in "what kind of animal".
_FRAMING = word_set("name kind type sort")


class Asked:
    """A question's content words, each once, with `weights` that are their shares of its rarity."""

    def __init__(self, parse: Parse, wanted: QuestionType, lexicon: Lexicon) -> None:
        focus, sentence = find_focus(parse.words, lexicon.wordnet), Sentence(parse, lexicon)
        self.wanted, self.affirmed = wanted, affirm(parse, focus, wanted.fine, lexicon.wordnet)
        wh_words = range(focus.start, focus.start + len(focus.wh.split()))

        def terms_at(positions: list[int] | range) -> tuple[Term, ...]:
            kept = (at for at in positions if at not in wh_words and parse.words[at] not in _FRAMING)
            return tuple(term for at in kept for term in sentence.terms[at])

        running = terms_at(range(len(parse.words)))
        self.terms = tuple({term.lemma: term for term in running}.values())
        self.lemmas = {term.lemma for term in running}
        self.bigrams = set(itertools.pairwise(term.lemma for term in running))
        rarities = np.array([term.rarity for term in self.terms])
        self.weights = rarities / rarities.sum()
        self.focus = () if focus.noun in _FRAMING else lexicon.terms(focus.noun)[-1:]
        self.subject, self.head = terms_at(self.affirmed.subject), terms_at(self.affirmed.head)
        self.object = terms_at(self.affirmed.object)
        modifiers = list(filter(None, map(terms_at, self.affirmed.modifiers)))
        self.modifiers = [*modifiers, *[()] * MAX_MODIFIERS][:MAX_MODIFIERS]
        names = terms_at([at for at, word in enumerate(parse.words) if word[0].isupper()])
        #: What a "she" or an "it" in a sentence may stand for.
        self.referent = {term.lemma for term in names or self.subject}
        self.verbs = (sentence.tagged("V") | {term.lemma for term in self.head}) & self.lemmas
        self.nouns = (sentence.tagged("N") & self.lemmas) - self.verbs
