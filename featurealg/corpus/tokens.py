"""The one definition of a word and of a sentence, for corpora and for typed phrases."""

import functools
import unicodedata
from collections.abc import Callable
from typing import Any

from featurealg.algebra.space import Space
from featurealg.runtime.errors import InputError

_WORD = r"\w+(?:'\w+)*"
_SENTENCE_END = r"""[.!?…]["')\]”»]*(?=\s)|[。！？।]"""


@functools.cache
def _pattern(source: str) -> Any:
    import regex  # Unlike re's, its \w includes combining marks, without which Hindi or Thai words fall apart.

    return regex.compile(source)


def fold_case(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower().replace("’", "'"))


def tokenize(text: str) -> list[str]:
    """Return the lowercase words of a text: runs of letters, digits and underscores, with inner apostrophes."""
    return list(_pattern(_WORD).findall(fold_case(text)))


def tokenize_lines(text: str) -> list[str]:
    """Return the words of a text, with "" for each sentence end and "\\n" for each line end."""
    return list(_pattern(rf"({_WORD}|\n)|{_SENTENCE_END}").findall(fold_case(text)))


def split_lines(text: str) -> list[str]:
    """Like `tokenize_lines`, but words keep their capitals."""
    return list(_pattern(rf"({_WORD}|\n)|{_SENTENCE_END}").findall(_regular(text)))


def split_lines_with_marks(text: str) -> list[str]:
    """Like `split_lines`, with the punctuation inside sentences. "-" is a hyphen between words, and "–" any dash."""
    text = _pattern(r"(?<!\w)-|-(?!\w)").sub("–", _regular(text))
    return list(_pattern(rf"{_SENTENCE_END}|({_WORD}|\n|\S)").findall(text))


def is_word(token: str) -> bool:
    return token.isalnum() or bool(_pattern(_WORD).fullmatch(token))


def _regular(text: str) -> str:
    return unicodedata.normalize("NFC", text.replace("’", "'"))


@functools.cache
def lemmatizer(language: str | None) -> Callable[[str], str]:
    """Return the function from a token to its lemma, or for None to itself."""
    if language is None:
        return fold_case
    import simplemma

    lemmatize = simplemma.Lemmatizer(cache_max_size=0).lemmatize

    def lemma_of(token: str) -> str:
        token = fold_case(token)
        lemma = lemmatize(token, language)
        # simplemma restores capitals, and spells some lemmas as several words.
        return token if lemma == token or not is_word(lemma) else fold_case(lemma)

    try:
        lemma_of("a")
    except (ValueError, TypeError) as error:
        raise InputError(
            f"no lemmas for the language {language!r}. Give a code that simplemma knows, such as 'en' or 'de'."
        ) from error
    return lemma_of


def _as_labeled(space: Space, word: str) -> str:
    """An accent is one character or two, depending on the program that saved it."""
    spellings = (word, unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word))
    return next(filter(space.__contains__, spellings), word)


def read_words(space: Space, text: str) -> list[str]:
    """Split a typed phrase at spaces, and read each part that is not a label as the space's corpus was read."""
    if not isinstance(text, str):
        raise InputError(f"a phrase is a string; got {text!r}.")
    if space.recipe.tokenizer is None:
        return [_as_labeled(space, part) for part in text.split()]
    words = []
    for part in text.split():
        # A label is a lemma already, and lemmatizing it again could make another word of it.
        for token in [part] if part in space else tokenize(part):
            words.append(token if token in space else lemmatizer(space.recipe.lemmatize)(token))
    return words
