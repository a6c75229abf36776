"""From a word as written to its label in a space."""

import functools
from collections.abc import Callable, Collection, Iterator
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
        return self.labels([word])[word]

    def labels(self, words: Collection[str]) -> dict[str, str]:
        """Return each word's label. Words that differ only in their capitals are looked up once."""
        forms = list(map(fold_case, map(str.lower, words) if self.edition == 1 else words))
        if self.language is None:
            return dict(zip(words, forms, strict=True))
        if self.language in _CAPITALIZED_NOUNS:
            forms = [
                form.capitalize() if self._is_noun(word) else form for word, form in zip(words, forms, strict=True)
            ]
        lemma_of, corrections = _lemmatizer(self.language), _corrections(self.language) if self.edition > 1 else {}
        lemmas = {form: corrections.get(form.removesuffix("'s")) or lemma_of(form) for form in set(forms)}
        return dict(zip(words, map(lemmas.__getitem__, forms), strict=True))

    def guesses(self, word: str) -> Iterator[str]:
        """Yield the labels that a typed word may mean, the likeliest first."""
        if self._is_noun(word):
            yield self.label(word)
        # A label is a lemma already, and lemmatizing it again could make another word of it.
        yield Spelling(None, self.edition).label(word)
        yield self.label(word)
        if self.edition < SPELLING:
            yield from Spelling(self.language).guesses(word)
        elif self.language in _CAPITALIZED_NOUNS:  # People leave capitals out, and sentences start with one.
            yield self.label(word.swapcase())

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

    def lemma_of(word: str) -> str:
        lemma = lemmatize(word, language)
        # simplemma restores capitals, and spells some lemmas as several words.
        return fold_case(lemma if lemma == word or is_word(lemma) else word)

    try:
        lemma_of("a")
    except (ValueError, TypeError) as error:
        raise InputError(
            f"no lemmas for the language {language!r}. Give a code that simplemma knows, such as 'en' or 'de'."
        ) from error
    return lemma_of
