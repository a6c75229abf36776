"""What the space and WordNet know of each word, looked up once."""

import functools
import re
import unicodedata
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.space import Space
from featurealg.corpus.lemmas import Spelling
from featurealg.corpus.tokens import read_words, tokenize
from featurealg.english.wordnet import WordNet, key_of
from featurealg.english.words import COMMON_FUNCTION_WORDS
from featurealg.runtime.blocks import Array

#: How many of a word's WordNet senses count as its common ones.
_SENSES = 3
#: The features of stored rankers rest on the lemmas of this edition.
_LEMMAS = Spelling("en", 1)
_REMEMBERED = 2**17


class Term(NamedTuple):
    """A content word. `rarity` is in (0, 1], and `row` is None if the space does not have the word."""

    lemma: str
    rarity: float
    row: int | None


class UnsparingWordNet(WordNet):
    """WordNet as the first stored rankers knew it: "boss" was also a plural, that of "Bos"."""

    def __reduce__(self) -> tuple[Any, ...]:
        return unsparing_wordnet, ()

    def morphy(self, word: str, pos: str) -> list[str]:
        return [
            base for base in dict.fromkeys([key_of(word), *self.detached(key_of(word), pos)]) if self.has(base, pos)
        ]


@functools.cache
def unsparing_wordnet() -> WordNet:
    return UnsparingWordNet.packaged()


class Lexicon:
    """Looks words up. An unknown word is the rarest kind of word, and never an error."""

    def __init__(self, space: Space, wordnet: WordNet | None) -> None:
        self.space, self.wordnet = space, wordnet
        self._rarity = _rarities(space)
        remember = functools.lru_cache(_REMEMBERED)
        self.terms, self.relatives = remember(self._terms), remember(self._relatives)
        self.consequences, self.kinds = remember(self._consequences), remember(self._kinds)

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, (self.space, self.wordnet)

    def _terms(self, token: str) -> tuple[Term, ...]:
        """Return the content words of a token: none for "the", and two for "Hale-Bopp"."""
        joined = re.sub(r"(?<=\w)[.,](?=\w)", "", token)
        if joined.lower().replace("’", "'") in COMMON_FUNCTION_WORDS and joined.rstrip(".") != "US":
            return ()
        parts = tokenize(joined)
        return tuple(self._term(part, token) for part in parts if len(parts) == 1 or part not in COMMON_FUNCTION_WORDS)

    def _term(self, word: str, token: str) -> Term:
        lemma = _LEMMAS.label(word)
        typed = [token] if token.lower() == word else []
        rows = map(self.space.words.find, (*read_words(self.space, word)[:1], *typed, lemma))
        row = next((row for row in rows if row is not None), None)
        # People often type "Nino" for "Niño".
        plain = "".join(c for c in unicodedata.normalize("NFD", lemma) if not unicodedata.combining(c))
        return Term(plain, 1.0 if row is None else float(self._rarity[row]), row)

    def _relatives(self, lemma: str) -> frozenset[str]:
        """Return the synonyms of a word's common senses, and the words derived from it: "founder" for "found"."""
        found: list[str] = []
        if self.wordnet:
            for pos in "nva":
                for synset in self.wordnet.synsets(lemma, pos)[:_SENSES]:
                    found += [*synset.lemmas, *self.wordnet.related_lemmas(lemma, synset, "derivations")]
        return frozenset(map(str.lower, found)) - {lemma}

    def _consequences(self, verb: str) -> frozenset[str]:
        """Return the verbs that a verb causes or entails: "die" for "kill"."""
        if self.wordnet is None:
            return frozenset()
        senses = self.wordnet.synsets(verb, "v")[:_SENSES]
        senses += [parent for sense in senses for parent in self.wordnet.related(sense, "hypernyms")]
        linked = (s for sense in senses for how in ("causes", "entailments") for s in self.wordnet.related(sense, how))
        return frozenset(lemma.lower() for synset in linked for lemma in synset.lemmas)

    def _kinds(self, noun: str) -> frozenset[str]:
        """Return all that a noun is a kind or an instance of: "sport" for "tennis"."""
        if self.wordnet is None:
            return frozenset()
        senses = self.wordnet.synsets(noun, "n")[:_SENSES]
        return frozenset(lemma.lower() for s in senses for kind in self.wordnet.ancestors(s) for lemma in kind.lemmas)


def _rarities(space: Space) -> Array:
    """Return each word's log inverse frequency, as a share of the rarest word's."""
    # Without counts, a row's total weight stands in: it grows with the word's frequency.
    frequency = space.matrix.sum(axis=1) if space.statistics is None else space.statistics.frequency
    if not frequency.any():
        return np.ones(len(space))
    surprise = np.log1p(frequency.max() / np.maximum(frequency, frequency[frequency > 0].min()))
    return np.asarray(surprise / surprise.max())
