"""Sentences to trees: by the plain grammar where it covers them, and else by spaCy."""

import functools
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from featurealg.english.grammar import parse_plain
from featurealg.english.spacy_model import pipeline
from featurealg.english.splitting import sentence_spans
from featurealg.english.tokens import Token, Tree, tokens_of, units
from featurealg.english.treebank import Word, conllu_words, doc_words, is_conllu, tree_of
from featurealg.runtime.errors import FeatureAlgError, InputError
from featurealg.runtime.limits import MAX_SENTENCE_CHARACTERS, check_limit

MAX_TOKENS = 150
_UNUSED = ("ner", "attribute_ruler", "lemmatizer")
_BATCH, _REMEMBERED = 64, 2048


class Unparsed(NamedTuple):
    """A sentence's text and tokens, with its tree if it came with one; or the `fault` for which it has none."""

    text: str
    tokens: Sequence[Token] = ()
    tree: Tree | None = None
    fault: FeatureAlgError | None = None


def sentences_of(given: Any) -> list[Unparsed]:
    """Return the sentences of a text, of CoNLL-U or of a spaCy Doc. There is always at least one."""
    if (
        given is None
        or given is getattr(sys.modules.get("pandas"), "NA", None)
        or (isinstance(given, float) and given != given)
    ):
        given = ""  # A table's empty cell should not stop a batch.
    if hasattr(given, "serialize"):  # A sentence of the conllu package.
        given = given.serialize()
    if not isinstance(given, str) and not hasattr(given, "vocab"):
        raise InputError(f"a sentence is text, CoNLL-U or a spaCy Doc; got {given!r:.80}.")
    try:
        if isinstance(given, str) and not is_conllu(given):
            found = [_from_text(given[start:end]) for start, end in sentence_spans(given)]
        else:
            found = [
                _from_parse(tuple(each)) for each in (conllu_words if isinstance(given, str) else doc_words)(given)
            ]
    except FeatureAlgError as fault:
        return [Unparsed("", fault=fault)]
    return found or [_from_text("")]


def _from_text(text: str) -> Unparsed:
    tokens = tokens_of(text) if len(text) <= MAX_SENTENCE_CHARACTERS else []
    return Unparsed(text, tokens, fault=_fault(text, len(tokens)))


@functools.lru_cache(_REMEMBERED)
def _from_parse(words: tuple[Word, ...]) -> Unparsed:
    text = "".join([word.text + " " * word.is_spaced for word in words]).strip()
    fault = _fault(text, len(words))
    tree = None if fault else tree_of(words)
    return Unparsed(text, tree.tokens if tree else (), tree, fault)


def _fault(text: str, tokens: int) -> FeatureAlgError | None:
    try:
        check_limit("its characters", len(text), MAX_SENTENCE_CHARACTERS, "Split the sentence.")
        check_limit("its tokens", tokens, MAX_TOKENS, "Split the sentence.")
    except FeatureAlgError as fault:
        return fault.with_traceback(None)
    return None if tokens and any(map(str.isalnum, text)) else InputError("it has no words.")


def parse_all(sentences: Sequence[Sequence[Token]]) -> list[Tree]:
    """Return the tree of each sentence."""
    parses = [parse_plain([token for _, _, token in units(tokens)]) for tokens in sentences]
    # Sorted, so that a batch holds sentences of about one length.
    rest = sorted((at for at, parse in enumerate(parses) if parse is None), key=lambda at: len(sentences[at]))
    trees = dict(zip(rest, map(tree_of, _by_spacy([sentences[at] for at in rest])) if rest else (), strict=True))
    return [trees[at] if parse is None else Tree(parse) for at, parse in enumerate(parses)]


def _by_spacy(sentences: list[Sequence[Token]]) -> list[list[Word]]:
    nlp = pipeline()
    from spacy.tokens import Doc

    docs = []
    for tokens in sentences:
        # The model learned from sentences with capitals and full stops, and it cannot store a lone surrogate.
        texts = [token.text if token.word != token.text.lower() else token.word for token in tokens]
        texts = [text.encode(errors="replace").decode() for text in texts] + ["."] * (texts[-1] not in ".!?")
        texts[0] = texts[0][:1].upper() + texts[0][1:]
        docs.append(Doc(nlp.vocab, texts, sent_starts=[at == 0 for at in range(len(texts))]))
    parses = []
    for tokens, doc in zip(sentences, nlp.pipe(docs, batch_size=_BATCH, disable=_UNUSED), strict=True):
        rows, strings, words = doc.to_array(["TAG", "DEP", "HEAD"]), doc.vocab.strings, list[Word]()
        steps = rows[:, 2].astype("int64").tolist()
        for at, (token, (tag, relation, _), step) in enumerate(zip(tokens, rows.tolist(), steps, strict=False)):
            head = at + step if step and at + step < len(tokens) else -1
            words.append(Word(token.text, token.is_spaced, strings[tag], head, strings[relation].lower()))
        parses.append(words)
    return parses
