"""Sentences as users give them (text, CoNLL-U or a spaCy Doc), each read once."""

import threading
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import cachetools

from featurealg.english.ellipsis import completed
from featurealg.english.parsing import Unparsed, parse_all, sentences_of
from featurealg.english.tokens import Tree, units, wording
from featurealg.logic.boxes import Box, box_of
from featurealg.logic.formulas import DOWN, OPAQUE, UP, WORDS, Atom, Formula, Not, Symbol, atoms, walk
from featurealg.sentences.attachment import restricted
from featurealg.sentences.drafts import Settled, never, settle
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.readers.sentences import draft_of

_REMEMBERED = 20_000
_ARROWS = {UP: "↑", DOWN: "↓"}


class Sentence:
    """A sentence, and its meaning once that is asked for; or the `fault` for which it has none."""

    def __init__(self, given: Unparsed, lexicon: Lexicon, earlier: "Sentence | None" = None) -> None:
        #: The sentence whose verb this one repeats, as "so did Bill" does.
        self.earlier = earlier
        self.given, self.text, self.fault, self._lexicon = given, given.text, given.fault, lexicon
        self.wording, self.parse = wording(given.tokens), given.tree

    def with_tree(self, tree: Tree) -> "Sentence":
        return Sentence(self.given._replace(tree=tree), self._lexicon)

    @cached_property
    def tree(self) -> Tree:
        return restricted(self.parse or parse_all([self.given.tokens])[0])

    @cached_property
    def draft(self) -> Formula:
        return draft_of(self.tree, self._lexicon)

    def after(self, earlier: "Sentence | None") -> "Sentence":
        """Return this sentence with anything that it leaves out, as "so did Bo" does."""
        if self.fault or self.given.tree:
            return self
        own, model = ([token for _, _, token in units(each.given.tokens)] if each else [] for each in (self, earlier))
        found = completed(own, model)
        return (
            Sentence(self.given._replace(tree=found[0]), self._lexicon, earlier if found[1] else None)
            if found
            else self
        )

    @cached_property
    def strict(self) -> Settled:
        return settle(self.draft, never)

    @cached_property
    def box(self) -> Box:
        return box_of(self.strict.formula)

    @cached_property
    def denial(self) -> Box:
        return box_of(Not(self.strict.formula))

    @cached_property
    def symbols(self) -> set[Symbol]:
        """Its words and opaque parts, under any assumptions."""
        found = {atom.symbol for atom in atoms([self.draft])}
        return {symbol for symbol in found if symbol.kind in WORDS or symbol.kind == OPAQUE}

    @cached_property
    def asserted(self) -> set[str]:
        """The kinds of symbol that it has at a place that is not downward."""
        return {part.symbol.kind for part, sign in walk(self.strict.formula) if isinstance(part, Atom) and sign != DOWN}

    @cached_property
    def has_name(self) -> bool:
        return any(token.tag == "NNP" for token in self.tree.tokens)

    def marked(self) -> str:
        """Return the text with the polarity of each word."""
        if self.fault:
            return ""
        polarities, tokens = self.strict.polarities, self.tree.tokens
        signs = {at: _ARROWS.get(sign, "=") for at, sign in polarities.items() if tokens[at].tag[0] in "NVJR"}
        text = "".join(
            token.text + signs.get(at, "") + " " * token.is_spaced for at, token in enumerate(tokens)
        ).strip()
        return text + "." * (tokens[-1].word[-1].isalnum())


#: The sentences of each of the texts that were given as one side.
Side = list[list[Sentence]]


class Library:
    """The sentences that a reasoner has read lately."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._lock = lexicon, threading.Lock()
        self._texts: cachetools.LRUCache[str, list[Sentence]] = cachetools.LRUCache(_REMEMBERED)
        self._sentences: cachetools.LRUCache[str | Tree, Sentence] = cachetools.LRUCache(_REMEMBERED)

    def __reduce__(self) -> tuple[Any, ...]:
        return Library, (self._lexicon,)

    def side(self, given: Any) -> Side:
        is_several = isinstance(given, list | tuple) and not hasattr(given, "serialize")
        return [self._text(each) for each in (given or [""] if is_several else [given])]

    def _text(self, given: Any) -> list[Sentence]:
        with self._lock:
            if not isinstance(given, str):
                return [self._sentence(each) for each in sentences_of(given)]
            if given not in self._texts:
                found = [self._sentence(each) for each in sentences_of(given)]
                self._texts[given] = list(map(Sentence.after, found, [None, *found]))
            return self._texts[given]

    def _sentence(self, given: Unparsed) -> Sentence:
        sentence = Sentence(given, self._lexicon)
        return sentence if given.fault else self._sentences.setdefault(given.tree or given.text, sentence)


def parse_together(sentences: Iterable[Sentence]) -> None:
    """Parse in one batch those sentences that still need it."""
    waiting = list({id(each): each for each in sentences if not each.fault and each.parse is None}.values())
    for sentence, tree in zip(waiting, parse_all([each.given.tokens for each in waiting]), strict=True):
        sentence.parse = tree


def flat(side: Sequence[Sequence[Sentence]]) -> list[Sentence]:
    return [sentence for text in side for sentence in text]
