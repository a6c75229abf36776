"""The one definition of a word and of a sentence, for corpora and for typed phrases."""

import functools
import unicodedata
from typing import Any

_WORD = r"\w+(?:'\w+)*"
_SENTENCE_END = r"""[.!?…]["')\]”»]*(?=\s)|[。！？।]"""
#: Soft hyphens and marks of direction, which are no part of a word. Zero-width spaces and joiners have a meaning.
_INVISIBLE = r"[^\P{Cf}\u200b-\u200d]"
#: What tells "C++", "C#", "A-", ".NET", "$5" and "AT&T" from the words within them. Punctuation does not.
_SYMBOL = r"[^\P{S}`´]|[#%@]|\w&\w|^[^*]*\w\*$|^[-−.]\w|^\w{1,2}[-−]$|\d\.\d"
_PUNCTUATION = r"""^["'`´“‘«(\[{¿¡]+|["'`´”’»)\]}.,;:!?…。！？]+$"""


@functools.cache
def _pattern(source: str) -> Any:
    import regex  # Unlike re's, its \w includes combining marks, without which Hindi or Thai words fall apart.

    return regex.compile(source)


def _regular(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _pattern(_INVISIBLE).sub("", text).replace("’", "'"))


def fold_case(text: str) -> str:
    # Python would keep the dot of İ as a second one above the i.
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", _regular(text).replace("İ", "i").lower())


def is_word(token: str) -> bool:
    return token.isalpha() or bool(_pattern(_WORD).fullmatch(token))


def without_punctuation(token: str) -> str:
    """Return a token without the quotes, brackets and stops around it."""
    return token if token.isalnum() else str(_pattern(_PUNCTUATION).sub("", token))


def has_symbols(token: str) -> bool:
    """Return whether splitting a token into words would lose more than punctuation."""
    return not token.isalnum() and bool(_pattern(_SYMBOL).search(without_punctuation(token)))


def split_words(text: str) -> list[str]:
    """Return the words of a text: runs of letters, digits and underscores, with inner apostrophes."""
    return list(_pattern(_WORD).findall(_regular(text)))


def split_lines(text: str) -> list[str]:
    """Return the words of a text, with "" for each sentence end and "\\n" for each line end."""
    return list(_pattern(rf"({_WORD}|\n)|{_SENTENCE_END}").findall(_regular(text)))


def split_lines_by_first_edition(text: str) -> list[str]:
    """Like `split_lines`, in lowercase, but an invisible character parts two words."""
    return split_lines(_pattern(_INVISIBLE).sub("\u200b", text.lower()))


def split_lines_with_marks(text: str) -> list[str]:
    """Like `split_lines`, with the punctuation inside sentences. "-" is a hyphen between words, and "–" any dash."""
    text = _pattern(r"-(?<!\w-)|-(?!\w)").sub("–", _regular(text))
    return list(_pattern(rf"{_SENTENCE_END}|({_WORD}|\n|\S)").findall(text))
