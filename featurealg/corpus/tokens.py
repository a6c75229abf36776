"""Reading typed text as a space's corpus was read."""

import unicodedata

from featurealg.algebra.space import Space
from featurealg.corpus.lemmas import Spelling
from featurealg.corpus.splitting import fold_case, has_symbols, split_lines, split_words, without_punctuation
from featurealg.runtime.errors import InputError


def tokenize(text: str) -> list[str]:
    """Return the lowercase words of a text."""
    return split_words(fold_case(text))


def tokenize_lines(text: str) -> list[str]:
    """Return the lowercase words of a text, with "" for each sentence end and "\\n" for each line end."""
    return split_lines(fold_case(text))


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
        if part in space:
            words.append(part)
        elif has_symbols(part):  # Counting took "C++" for "c", so the space knows nothing of it.
            words.append(fold_case(without_punctuation(part)))
        else:
            words += [_label_in(space, word) for word in split_words(part)]
    return words


def _label_in(space: Space, word: str) -> str:
    recipe = space.recipe
    for guess in Spelling(recipe.lemmatize, recipe.spelling).guesses(word):
        for label in (guess, *(new for old, new in recipe.respelled if old == guess)):
            if label in space:
                return label
    return Spelling(recipe.lemmatize).label(word)
