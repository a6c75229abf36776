"""Symbols that bear on what is true, such as "<", "$" and "%". A parser takes them for anything, or for nothing."""

import functools
import unicodedata
from collections.abc import Sequence

_AFTER_THEIR_WORD = ("%", "‰", "°")


@functools.lru_cache(2**16)
def is_symbol(text: str) -> bool:
    """Return whether a token is a sign of mathematics, a currency or a unit, and so is no punctuation."""
    return bool(text) and all(c in _AFTER_THEIR_WORD or unicodedata.category(c) in ("Sm", "Sc") for c in text)


def with_other_symbols(first: Sequence[str], second: Sequence[str]) -> str:
    """Return a word of both sentences that has other symbols in each, as the 5 of "< 5" and "> 5" does; or ""."""
    if not any(map(is_symbol, (*first, *second))):
        return ""
    ours, theirs = _symbols_by_word(first), _symbols_by_word(second)
    return next((word for word in ours if word in theirs and ours[word] != theirs[word]), "")


def _symbols_by_word(forms: Sequence[str]) -> dict[str, str]:
    symbols: dict[str, str] = {}
    word = waiting = ""
    for form in filter(None, forms):
        if not is_symbol(form):
            word, symbols[form], waiting = form, symbols.get(form, "") + waiting, ""
        elif form in _AFTER_THEIR_WORD and word:
            symbols[word] += form
        else:
            waiting += form
    if word:
        symbols[word] += waiting
    return symbols
