"""From a word as written to its label in a space."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from featurealg.algebra.provenance import SPELLING
from featurealg.corpus.splitting import fold_case, is_word
from featurealg.runtime.errors import InputError

#: By language, a file of the forms for which simplemma's lemma is wrong, each with the right one.
CORRECTIONS = {"en": Path(__file__).parents[1] / "data" / "lemmas-en.txt"}
#: Here a capital marks a noun: "Vögel" are birds, and "vögel" is a verb.
_CAPITALIZED_NOUNS = frozenset({"de", "lb"})


@dataclass(frozen=True)
class Spelling:
    """The rules that label words: in lowercase, and as lemmas if there is a language.

    Edition 1 takes simplemma's lemma of the lowercase word as it is. It stays for the spaces that it counted.
    """

    language: str | None
    edition: int = SPELLING

    def check(self) -> None:
        """Raise if there are no lemmas for the language."""
        self.label("a")

    def label(self, word: str) -> str:
        folded = self._folded(word)
        if self.language is None:
            return folded
        if self._is_noun(word):
            return fold_case(_lemmatizer(self.language)(folded.capitalize()))
        correction = self.edition > 1 and _corrections(self.language).get(folded.removesuffix("'s"))
        return correction or _lemmatizer(self.language)(folded)

    def guesses(self, word: str) -> Iterator[str]:
        """Yield the labels that a typed word may mean, the likeliest first."""
        if self._is_noun(word):
            yield self.label(word)
        yield self._folded(word)  # A label is a lemma already, and lemmatizing it again could make another word of it.
        yield self.label(word)
        if self.edition < SPELLING:
            yield from Spelling(self.language).guesses(word)
        elif self.language in _CAPITALIZED_NOUNS:  # People leave capitals out, and sentences start with one.
            yield self.label(word.swapcase())

    def _folded(self, word: str) -> str:
        return fold_case(word.lower() if self.edition == 1 else word)

    def _is_noun(self, word: str) -> bool:
        return self.edition > 1 and self.language in _CAPITALIZED_NOUNS and word[:1].isupper()


@functools.cache
def _corrections(language: str) -> dict[str, str]:
    words = CORRECTIONS[language].read_text("utf-8").split() if language in CORRECTIONS else []
    return dict(zip(words[::2], words[1::2], strict=True))


@functools.cache
def _lemmatizer(language: str) -> Callable[[str], str]:
    import simplemma

    lemmatize = simplemma.Lemmatizer(cache_max_size=0).lemmatize

    @functools.lru_cache(2**16)  # Most words come with and without a capital.
    def lemma_of(word: str) -> str:
        lemma = lemmatize(word, language)
        # simplemma restores capitals, and spells some lemmas as several words.
        return word if lemma == word or not is_word(lemma) else fold_case(lemma)

    try:
        lemma_of("a")
    except (ValueError, TypeError) as error:
        raise InputError(
            f"no lemmas for the language {language!r}. Give a code that simplemma knows, such as 'en' or 'de'."
        ) from error
    return lemma_of
