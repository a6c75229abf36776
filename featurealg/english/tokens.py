"""The words of a sentence, and the tree that a parse makes of them."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from featurealg.english import words
from featurealg.english.constructions import LONGEST_UNIT, UNITS, phrase_set
from featurealg.english.quantities import Quantity, is_unit, quantity_at

_TOKEN = regex.compile(
    r"""(?: (?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr)\.(?=\s)
          | (?:\p{L}\.){2,}
          | (?i: \w+?(?=n't\b) | n't\b | can(?=not\b) | (?<=\w)'(?:s|re|ve|ll|d|m)\b )
          | (?<![\w)])[-−]?\d*\.?\d+(?:[.,:/]\d+)*(?![-/.]?\w)
          | \w+(?:(?:[-./&]|(?<=\d),(?=\d)|'(?!(?:s|re|ve|ll|d|m|t)\b))\w+)*[+\#]*
          | \X )""",
    regex.VERBOSE,
)
_NUMBER_AND_UNIT = regex.compile(r"(\d+(?:[.,]\d+)*)(\p{L}[\p{L}/]*)")
_APOSTROPHES = str.maketrans("’‘´ʼ“”\u2010\u2011", "''''\"\"--", "\u00ad\u200b\ufeff")
#: Spellings that say the same as another.
_VARIANTS = {"n't": "not", "an": "a", "shall": "must", "sha": "must", "ca": "can", "wo": "will", "'ll": "will"}
_VARIANTS |= {"'re": "are", "'m": "am", "'ve": "have"}
_ONLY_BEFORE_NOT = phrase_set("sha ca wo")
#: Requirements write these in capitals.
_STRESSED = words.MODALS | phrase_set("not and or")
_NONE = frozenset[str]()
_OPENS_UNIT = frozenset(phrase.split()[0] for phrase in UNITS)


class Token(NamedTuple):
    """A word, or several that act as one. Tags are the Penn Treebank's, and relations are spaCy's."""

    text: str
    #: The text under one spelling. Only a name, or a word that may be one, keeps its capitals.
    word: str
    is_spaced: bool = True
    quantity: Quantity | None = None
    lemma: str = ""
    tag: str = ""
    relation: str = ""
    head: int = -1

    def parsed(self, lemma: str, tag: str, relation: str, head: int) -> "Token":
        return Token(self.text, self.word, self.is_spaced, self.quantity, lemma, tag, relation, head)


def tokens_of(text: str) -> list[Token]:
    """Return the single words and signs of a text."""
    text = unicodedata.normalize("NFC", text).translate(_APOSTROPHES)
    pieces: list[tuple[str, bool]] = []
    for chunk in text.split():
        for piece in [chunk] if chunk.isalpha() and chunk.lower() != "cannot" else _TOKEN.findall(chunk + " ")[:-1]:
            joined = _NUMBER_AND_UNIT.fullmatch(piece) if piece[0].isdigit() else None
            is_measure = joined and joined[2] != "s" and is_unit(joined[2])  # "1990s" are no seconds.
            pieces += [(part, False) for part in (joined.groups() if joined and is_measure else [piece])]
        pieces[-1] = pieces[-1][0], True
    return spelled_alike(pieces)


def spelled_alike(pieces: Sequence[tuple[str, bool]]) -> list[Token]:
    """Return the tokens of some words, each given with whether a space follows it."""
    is_shouted = len(pieces) > 2 and " ".join(text for text, _ in pieces).isupper()
    tokens = []
    for at, (text, is_spaced) in enumerate(pieces):
        word = text.translate(_APOSTROPHES)
        is_opening = at == 0 and word[1:] == word[1:].lower()
        if is_shouted or is_opening or word == "I" or (word.isupper() and word.lower() in _STRESSED):
            word = word.lower()
        if word not in _ONLY_BEFORE_NOT or (at + 1 < len(pieces) and pieces[at + 1][0].lower().startswith("n")):
            word = _VARIANTS.get(word, word)
        tokens.append(Token(text, word, is_spaced))
    return tokens


def wording(tokens: Sequence[Token]) -> tuple[str, ...]:
    """Return what two sentences share if they are the same word for word."""
    found = [word for token in tokens for word in token.word.split()]
    return tuple(found[:-1] if found[-1:] in (["."], ["!"]) else found)


def text_of(tokens: Iterable[Token]) -> str:
    return "".join([token.text + " " * token.is_spaced for token in tokens]).strip()


def units(tokens: Sequence[Token]) -> Iterator[tuple[int, int, Token]]:
    """Yield the start, the end and the token of each quantity, each fixed phrase, and each other word."""
    spelled, start = [token.word for token in tokens], 0
    while start < len(tokens):
        end, quantity = quantity_at(spelled, start) or (_unit_end(spelled, start), None)
        if end == start + 1:
            yield start, end, tokens[start]._replace(quantity=quantity) if quantity else tokens[start]
        else:
            word = " ".join(spelled[start:end]).replace("no one", "nobody")
            yield start, end, Token(text_of(tokens[start:end]), word, tokens[end - 1].is_spaced, quantity)
        start = end


def _unit_end(spelled: list[str], start: int) -> int:
    if spelled[start] in _OPENS_UNIT:
        for end in range(min(start + LONGEST_UNIT, len(spelled)), start + 1, -1):
            if " ".join(spelled[start:end]) in UNITS:
                return end
    return start + 1


class Tree:
    """A parsed sentence."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tuple(tokens)
        self.roots: list[int] = []
        self.children: list[list[int]] = [[] for _ in tokens]
        for at, token in enumerate(tokens):
            (self.roots if token.head < 0 else self.children[token.head]).append(at)
        self._relations = [
            frozenset([tokens[child].relation for child in each]) if each else _NONE for each in self.children
        ]

    def below(self, at: int, *relations: str) -> list[int]:
        """Return the dependents of a word that have one of some relations."""
        if self._relations[at].isdisjoint(relations):  # As most are.
            return []
        return [child for child in self.children[at] if self.tokens[child].relation in relations]

    def span(self, at: int) -> list[int]:
        """Return a word and all that hangs on it, in order."""
        found = [at]
        for place in found:
            found += self.children[place]
        return sorted(found)

    def words(self, places: Iterable[int]) -> str:
        """Return some words under one spelling, without the punctuation at their ends."""
        return " ".join([self.tokens[at].word for at in sorted(places)]).strip(" ,").removesuffix(" .")

    def moved(self, changes: dict[int, tuple[int, str]]) -> "Tree":
        """Return this tree with other heads and relations for some words."""
        tokens = list(self.tokens)
        for at, (head, relation) in changes.items():
            tokens[at] = tokens[at]._replace(head=head, relation=relation)
        return Tree(tokens)
