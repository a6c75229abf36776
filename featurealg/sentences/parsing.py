"""Text to tokens by spaCy, with a second try where a parse is implausible."""

import functools
from collections.abc import Sequence
from typing import Any

from featurealg.english.spacy_model import documents, pipeline
from featurealg.sentences.mending import mended
from featurealg.sentences.morphology import lemma_of
from featurealg.sentences.retrying import bears_out, guesses, with_stand_ins
from featurealg.sentences.tree import Token

_UNUSED = ("ner", "attribute_ruler", "lemmatizer")


def parse_texts(texts: Sequence[str]) -> list[list[Token]]:
    """Return the tokens of each text."""
    parses = [tokens_of(doc) for doc in documents(map(_as_sentence, texts), _UNUSED)]
    untried = {at: others for at, tokens in enumerate(parses) if (others := guesses(tokens))}
    while untried:
        tries = [(at, others.pop(0)) for at, others in untried.items()]
        for (at, guess), tokens in zip(
            tries, _parse_words([with_stand_ins(parses[at], g) for at, g in tries]), strict=True
        ):
            if bears_out(tokens, guess):
                for place, tag in guess.items():
                    text = parses[at][place].text
                    tokens[place] = tokens[place]._replace(text=text, lemma=lemma_of(text, tag), tag=tag)
                parses[at], untried[at] = tokens, []
        untried = {at: others for at, others in untried.items() if others}
    return list(map(mended, parses))


def _parse_words(sentences: list[list[str]]) -> list[list[Token]]:
    from spacy.tokens import Doc

    docs = (Doc(pipeline().vocab, words) for words in sentences)
    return [tokens_of(doc) for doc in pipeline().pipe(docs, disable=_UNUSED)]


def tokens_of(doc: Any) -> list[Token]:
    """Return the tokens of a spaCy Doc."""
    rows = doc.to_array(["ORTH", "TAG", "DEP", "HEAD"])
    strings, steps = doc.vocab.strings, rows[:, 3].astype("int64").tolist()
    return [
        Token(*_spelled(strings, text, tag, relation), at + steps[at] if steps[at] else -1)
        for at, (text, tag, relation, _) in enumerate(rows.tolist())
    ]


@functools.lru_cache(2**16)
def _spelled(strings: Any, text: int, tag: int, relation: int) -> tuple[str, str, str, str]:
    return strings[text], lemma_of(strings[text], strings[tag]), strings[tag], strings[relation]


def _as_sentence(text: str) -> str:
    """The model learned from sentences with capitals and full stops, and does worse without them."""
    text = text.strip().replace("’", "'")
    text = text.capitalize() if text.isupper() else text[:1].upper() + text[1:]
    return f"{text} ." if text[-1:].isalnum() else text
