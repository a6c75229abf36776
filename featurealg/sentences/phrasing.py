"""Fixed phrases, found in the order of the words, since parsers hang "at least three of the" every which way."""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import Any

from featurealg.sentences import english, vocabulary
from featurealg.sentences.symbols import is_symbol
from featurealg.sentences.tree import Token

_NUMERAL = re.compile(r"\d{1,3}(,\d{3}){1,5}|\d{1,15}(\.\d{1,15})?")
_WITHIN_NOUN_PHRASE = frozenset(
    ("det", "amod", "compound", "nummod", "nmod", "advmod", "quantmod", "npadvmod", "punct")
)
_DETERMINING = frozenset(("det", "predet", "amod", "nummod", "quantmod", "advmod", "nmod", "compound"))
_NOMINAL_TAGS = ("NN", "JJ", "VBG", "VBN", "PRP", "CD", "RB", "DT", "``", "FW")
_ARGUMENTS = frozenset(("nsubj", "nsubjpass", "dobj", "pobj", "attr"))
_OPEN_IDIOMS = frozenset(idiom.split()[0] for idiom in vocabulary.IDIOMS)
_END = ""


class Word:
    """A token whose place in the parse can change."""

    __slots__ = (
        *("above", "below", "is_gap", "is_spoken", "lemma", "number"),
        *("position", "quantifier", "relation", "tag", "text"),
    )

    def __init__(self, token: Token, position: int) -> None:
        self.text = text = token.text.lower()
        self.lemma = english.LEMMAS.get(text) or token.lemma
        self.tag, self.relation, self.position = token.tag, token.relation, position
        self.above: Word | None = None
        self.below: list[Word] = []
        self.quantifier, self.number, self.is_gap = "", 0.0, False
        #: Whether it is more than punctuation, or a part of a fixed phrase.
        self.is_spoken = text.isalpha() or any(map(str.isalnum, text)) or is_symbol(text)
        if self.is_spoken and self.relation == "punct":  # Such as "-5".
            self.relation = "dep"


def _trie(phrases: Iterable[str]) -> dict[str, Any]:
    root: dict[str, Any] = {}
    for phrase in phrases:
        node = root
        for word in phrase.split():
            node = node.setdefault(word, {})
        node[_END] = phrase
    return root


_DETERMINERS = _trie(english.DETERMINERS)
_PREPOSITIONS = _trie(phrase for phrase in english.PREPOSITIONS if " " in phrase)


def phrased(tokens: Sequence[Token]) -> list[Word]:
    """Return the roots of a parse in which determiners are marks on their nouns, and a preposition is one word."""
    words = [Word(token, position) for position, token in enumerate(tokens)]
    for word, token in zip(words, tokens, strict=True):
        if token.head >= 0:
            word.above = words[token.head]
    for at in [at for at in range(1, len(words) - 1) if words[at].tag == "HYPH"]:
        _take_hyphen(words, at)
    for first, last in itertools.pairwise(words):
        if first.text in _OPEN_IDIOMS and f"{first.text} {last.lemma}" in vocabulary.IDIOMS:
            last.lemma = f"{first.text}-{last.lemma}"
            _absorb(words, [first], last)
    taken = 0
    for at, word in enumerate(words):
        if at < taken:
            continue
        text = word.text
        if text in _PREPOSITIONS and (taken := _take_preposition(words, at)) > at:
            continue
        if (
            text in english.RELATIVE_PRONOUNS
            and (word.tag[0] == "W" or word.relation in _ARGUMENTS)
            and _in_relative_clause(word)
        ):
            word.is_gap = True
        elif text in english.PRONOUNS and not (text == "none" and _text(words, at + 1) == "of"):
            _take_pronoun(words, at)
        elif word.tag in ("PRP", "PRP$"):
            word.lemma = english.PERSONAL.get(text, text)
        elif text == "neither" and any(later.text == "nor" for later in words[at:]):
            word.above = _noun_from(words, at + 1, [word]) or word.above
        elif text == "at" and _is_at_all(words, at):
            word.is_spoken = words[at + 1].is_spoken = False
            taken = at + 2
        elif text in _DETERMINERS or word.tag == "CD":
            taken = _take_determiner(words, at)
        elif word.lemma in english.COLLECTIVES and _text(words, at + 1) == "of":
            _take_collective(words, at)
        elif word.tag in ("VBZ", "VBP") and text in ("'s", "'re", "'m"):
            word.lemma = "be"
        elif text == "in" and _text(words, at + 1) == "case" and word.above and word.above.position > at:
            _absorb(words, [words[at + 1]], word)
            word.lemma, word.relation = "in case", "mark"
    roots: list[Word] = []
    for word in words:
        if word.above is None and roots and not _ends_sentence(words, roots[-1], word):
            word.above, word.relation = roots[-1], "dep"  # The parser split one sentence in two.
        (roots if word.above is None else word.above.below).append(word)
    return roots


def _ends_sentence(words: list[Word], first: Word, second: Word) -> bool:
    return any(word.text in ".!?;" for word in words[first.position : second.position])


def _text(words: list[Word], at: int) -> str:
    return words[at].text if 0 <= at < len(words) else ""


def _is_at_all(words: list[Word], at: int) -> bool:
    if _text(words, at + 1) != "all" or _text(words, at + 2) == "of":
        return False
    return words[at + 1].relation not in ("det", "predet")


def _in_relative_clause(word: Word) -> bool:
    above = word.above
    while above is not None and above.relation not in ("relcl", "acl"):
        above = above.above
    return above is not None


def _absorb(words: list[Word], phrase: list[Word], into: Word) -> None:
    """Silence the words of a phrase, and give `into` their place in the parse and their dependents."""
    top, above = into, into.above
    while above is not None:
        top, above = above if above in phrase else top, above.above
    if top is not into:
        into.above, into.relation = top.above, top.relation
    for word in words:
        if word.above in phrase and word is not into:
            word.above = into
    for word in phrase:
        word.above, word.relation, word.is_spoken, word.text = into, "punct", False, "-"


def _take_hyphen(words: list[Word], at: int) -> None:
    first, hyphen, last = words[at - 1 : at + 2]
    if first.is_spoken and last.is_spoken and not (first.tag == last.tag == "CD"):
        last.lemma = (
            f"{first.lemma if '-' in first.lemma else first.text}-{last.lemma if last.tag[0] == 'N' else last.text}"
        )
        last.tag = first.tag if last.above is first and last.tag in ("RP", "IN", "RB") else last.tag
        last.text = last.lemma
        _absorb(words, [first, hyphen], last)


def _take_preposition(words: list[Word], start: int) -> int:
    node, end, phrase = _PREPOSITIONS, start, ""
    for at in range(start, len(words)):
        if words[at].text not in node:
            break
        node = node[words[at].text]
        if _END in node:
            end, phrase = at + 1, node[_END]
    if phrase and any(word.above is words[end - 1] and word.relation in ("pobj", "pcomp") for word in words):
        last = words[end - 1]
        _absorb(words, words[start : end - 1], last)
        last.text, last.tag = phrase, "IN"
        last.relation = last.relation if last.relation in ("conj", "ROOT") else "prep"
        return end
    return start


def _take_pronoun(words: list[Word], at: int) -> None:
    word = words[at]
    word.quantifier, word.lemma = english.PRONOUNS[word.text]
    word.tag = "NN"
    if word.text in english.FREE_CHOICE and at == 0:
        word.quantifier = "every"
    if (hedged := f"{_text(words, at - 1)} {word.quantifier}") in english.DETERMINERS and at:
        word.quantifier = english.DETERMINERS[hedged]
        _absorb(words, [words[at - 1]], word)


def _number(words: list[Word], at: int) -> tuple[float, int]:
    """Return the number that starts at a place, and where it ends; or 0 and the place."""
    value, end = 0.0, at
    while True:
        text = _text(words, end)
        if text in english.MULTIPLES:
            value = (value or 1) * english.MULTIPLES[text]
        elif text in english.NUMBERS and value % 10 == 0:
            value += english.NUMBERS[text]
        elif not value and _NUMERAL.fullmatch(text):
            value = float(text.replace(",", ""))
        elif not (value and text == "-" and _text(words, end + 1) in english.NUMBERS):
            return value, end if value else at
        end += 1


def _take_determiner(words: list[Word], start: int) -> int:
    """Mark the noun of the longest determiner that starts here, and return where the determiner ends."""
    node, at, number, found = _DETERMINERS, start, 0.0, None
    while at < len(words):
        if words[at].text in node:
            node, at = node[words[at].text], at + 1
        elif "#" in node and (counted := _number(words, at))[0]:
            node, (number, at) = node["#"], counted
        else:
            break
        if _END in node:
            found = node[_END], at, number
    if found is None:
        return start
    spelling, end, number = found
    first, quantifier = words[start], english.DETERMINERS[spelling]
    if _text(words, end) == "one" and quantifier in ("no", "every", "few") and _text(words, end + 1) != "of":
        words[end].lemma, words[end].tag = english.PERSON, "NN"
    if _text(words, end) == "of":
        end += 1
    elif first.text in english.DOUBTFUL and first.relation not in _DETERMINING and not spelling.endswith("of"):
        return start
    if words[end - 1].text == "of" and english.DETERMINERS.get(_text(words, end)) == "the":
        end += 1
    noun = _noun_from(words, end, words[start:end])
    if noun is None or (first.text in english.DOUBTFUL and not _bears_on(first, noun, words[start:end])):
        if first.relation == "det" and first.above is not None and quantifier in ("some", "the"):
            first.is_spoken = False
        return start
    if first.text in english.FREE_CHOICE and start == 0:
        quantifier = "every"
    if quantifier == "no" and noun.relation == "poss" and noun.above is not None:
        noun = noun.above  # "No girl's dog" is no dog of a girl.
    if not noun.quantifier or (noun.quantifier in ("some", "the") and quantifier not in ("some", "the")):
        noun.quantifier = quantifier
        noun.number = number + english.SHIFTS.get(spelling, 0) if quantifier != "every" else 0
        if quantifier == "at most" and not noun.number:
            noun.quantifier = "no"
    if end == start + 1 and first.above is noun and first.relation == "det":
        first.is_spoken, first.text = False, "-"
    else:
        _absorb(words, words[start:end], noun)
    return end


def _bears_on(first: Word, noun: Word, phrase: list[Word]) -> bool:
    return first.above is noun or len(phrase) > 1


def _noun_from(words: list[Word], start: int, determiner: list[Word]) -> Word | None:
    """Return the head of the noun phrase that starts at a place."""
    if start >= len(words):
        return None
    last, word = determiner[-1], words[start]
    if last.relation == "det" and last.above is not None and last.above.position >= start:
        word = last.above
    elif not word.tag.startswith(_NOMINAL_TAGS):
        return None
    owned = last.text == "of"
    while word.above is not None and word.above.position > word.position:
        if word.relation not in _WITHIN_NOUN_PHRASE and not (owned and word.relation == "poss"):
            break
        word = word.above
    is_noun = (
        word.tag.startswith(("NN", "PRP"))
        or word.relation in _ARGUMENTS
        or (last.above is word and last.relation == "det")
    )
    return word if is_noun and not word.tag.startswith(("VBZ", "VBD", "VBP")) else None


def _take_collective(words: list[Word], at: int) -> None:
    """Make the dogs the head of "a large group of dogs", and the group their modifier."""
    collective, of = words[at], words[at + 1]
    noun = next((word for word in words[at + 2 :] if word.above is of and word.relation == "pobj"), None)
    if noun is None or of.above is not collective:
        return
    noun.above, noun.relation = collective.above, collective.relation
    for word in words[at + 1 :]:
        if word.above is collective or (word.above is of and word is not noun):
            word.above = noun
    collective.above, collective.relation, of.relation, of.is_spoken = noun, "compound", "punct", False
    if collective.quantifier and not collective.number:
        noun.quantifier, collective.quantifier = collective.quantifier, ""
