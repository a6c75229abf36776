"""Sentences as users give them (text, CoNLL-U, a spaCy Doc or a tree), read into trees."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from featurealg.runtime.errors import FeatureAlgError, InputError
from featurealg.runtime.limits import MAX_SENTENCE_CHARACTERS, check_limit
from featurealg.sentences.building import build
from featurealg.sentences.mending import mended
from featurealg.sentences.parsing import parse_texts, tokens_of
from featurealg.sentences.polarity import Marking
from featurealg.sentences.symbols import is_symbol
from featurealg.sentences.tree import Token, Tree
from featurealg.sentences.treebank import is_conllu, read_conllu

MAX_TOKENS = 150
_REMEDY = "Give one sentence."


class Reading:
    """A sentence's tokens and tree, or the `fault` for which it has none."""

    def __init__(self, tokens: Sequence[Token], tree: Tree | None, fault: FeatureAlgError | None = None) -> None:
        self.tokens, self._tree = tokens, tree
        self.fault = fault or (InputError("it has no words.") if tree is None else None)

    @property
    def tree(self) -> Tree:
        if self._tree is None:
            raise self.fault or AssertionError
        return self._tree

    @cached_property
    def marking(self) -> Marking:
        return Marking(self.tree, [_form(token.text) for token in self.tokens])

    @cached_property
    def affirmed(self) -> list[Marking]:
        """Return what the sentence denies: itself, or each clause that it joins, without its negations."""
        tree = self.tree
        clauses = tree.parts if tree.word == "and" and tree.parts and not tree.children else (tree,)
        markings = (Marking(clause, self.marking.forms, affirming=True) for clause in clauses)
        return [marking for marking in markings if marking.denials]


@lru_cache(2**16)
def _form(text: str) -> str:
    if not (any(map(str.isalnum, text)) or is_symbol(text)):
        return ""
    return "a" if text.lower() == "an" else text.lower()


def read_all(sentences: Sequence[Any]) -> list[Reading]:
    """Return the reading of each sentence. Texts are parsed together, and each only once."""
    texts = {sentence for sentence in sentences if isinstance(sentence, str)}
    # Sorted, so that a batch holds sentences of about one length, whatever their order.
    raw = sorted(filter(_needs_parsing, texts), key=lambda text: (len(text), text))
    known = dict(zip(raw, map(_read, parse_texts(raw) if raw else []), strict=True))
    known |= {text: _read(text) for text in texts - known.keys()}
    return [known[sentence] if isinstance(sentence, str) else _read(sentence) for sentence in sentences]


def _needs_parsing(text: str) -> bool:
    return len(text) <= MAX_SENTENCE_CHARACTERS and not is_conllu(text) and any(map(str.isalnum, text))


def _read(sentence: Any) -> Reading:
    if isinstance(sentence, Tree):
        return Reading((), sentence)
    if not isinstance(sentence, str | list) and not hasattr(sentence, "vocab"):
        raise InputError(f"a sentence is text, CoNLL-U or a spaCy Doc; got {sentence!r:.80}.")
    try:
        tokens = _tokens(sentence)
        check_limit("its tokens", len(tokens), MAX_TOKENS, _REMEDY)
    except FeatureAlgError as fault:
        return Reading((), None, fault)
    return Reading(tokens, build(tokens))


def _tokens(sentence: Any) -> Sequence[Token]:
    if hasattr(sentence, "serialize"):  # A sentence of the conllu package.
        return read_conllu(sentence.serialize())
    if hasattr(sentence, "vocab"):
        doc = sentence.as_doc() if hasattr(sentence, "as_doc") else sentence
        if not doc.has_annotation("DEP"):
            raise InputError("the Doc has no parse. Give its text.")
        return mended(tokens_of(doc))
    if isinstance(sentence, list):
        if not all(isinstance(token, Token) for token in sentence):
            raise InputError("it is a list. Join its words with spaces.")
        return sentence
    if is_conllu(sentence):
        return read_conllu(sentence)
    check_limit("its characters", len(sentence), MAX_SENTENCE_CHARACTERS, _REMEDY)
    return []
