"""Dependency parses as a source of contexts, after Levy and Goldberg (2014).

A parse is read as text with a line for each word: the word and, if it has a head, its relation and its head.
"""

import functools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.labels import Labels, Names, make_labels
from featurealg.corpus.accumulator import Tally
from featurealg.corpus.contexts import Contexts, Survey
from featurealg.corpus.reading import sentence_blocks
from featurealg.corpus.splitting import fold_case, split_words
from featurealg.corpus.transcript import Transcript
from featurealg.formats.conllu import Word
from featurealg.formats.files import PathLike
from featurealg.runtime.blocks import Array, Progress
from featurealg.runtime.errors import InputError

#: A token starts with one of the first three letters, and a word's goes on with one of the other two.
_DEPENDENT, _RELATION, _HEAD, _FORM, _LEMMA = "drhfl"
#: It stands for white space within a token.
_GAP = "\x7f"
_SPACES = re.compile(r"[\x00-\x20]+")


@dataclass(frozen=True)
class Dependencies(Contexts):
    """A word's contexts are its dependents, as in "big/amod", and its head, as in "bark/nsubj-1"."""

    def remembered(self) -> dict[str, Any]:
        return {"contexts": "dependency"}

    def transcript(self, files: Sequence[PathLike]) -> Transcript:
        return Transcript(files, functools.partial(_arc_blocks, self.spelling.language is not None), _whole_tokens)

    def survey(self, transcript: Transcript, threads: int, progress: Progress | None) -> Survey:
        survey = Survey(notes={"relations": Counter()})
        for token, times in transcript.record(threads, progress).items():
            if token[0] == _RELATION:
                survey.notes["relations"][token] = times
                continue
            text = token[2:].replace(_GAP, " ")
            label = survey.labels[token] = fold_case(text) if token[1] == _LEMMA else self.spelling.label(text)
            if token[0] == _DEPENDENT:
                survey.frequency[label] += times
        return survey

    def tally(self, survey: Survey, words: Names) -> Tally:
        relations, size = sorted(survey.notes["relations"]), len(words)
        if not relations:
            raise InputError("no word of the corpus has a head and a relation. Parse it, or count window contexts.")
        codes = survey.rows(words) | {token: code for code, token in enumerate(relations, size + 1)}
        names = [token[1:].replace(_GAP, " ") + direction for token in relations for direction in ("", "-1")]
        return _Arcs(codes, size, (size, len(names) * size), 3, names)


@dataclass
class _Arcs(Tally):
    """There is a column for every word in every relation, until `finish` keeps those that occur."""

    relations: list[str]

    def count(self, codes: Array) -> Matrix:
        size = self.shape[0]
        arcs = np.flatnonzero(codes > size)
        arcs = arcs[(codes[arcs - 1] < size) & (codes[arcs + 1] < size)]
        dependents, heads, relations = codes[arcs - 1], codes[arcs + 1], codes[arcs].astype(np.int64) - size - 1
        rows = np.concatenate([heads, dependents])
        columns = np.concatenate([2 * relations * size + dependents, (2 * relations + 1) * size + heads])
        return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=self.shape)

    def finish(self, counts: Matrix, words: Names, min_count: int) -> tuple[Matrix, Labels]:
        seen, compact = np.unique(counts.indices, return_inverse=True)
        totals = np.bincount(compact, counts.data)
        kept = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals >= min_count)]
        if not len(kept):
            raise InputError(f"no dependency context occurs {min_count} times. Lower min_count, or give more text.")
        counts = sparse.csr_array((counts.data, compact, counts.indptr), shape=(len(words), len(seen)))[:, kept]
        counts.sort_indices()
        places = (divmod(column, len(words)) for column in seen[kept].tolist())
        features = [f"{words[word]}/{self.relations[relation]}" for relation, word in places]
        return counts, make_labels(features, len(features), "dependency contexts")


def _whole_tokens(text: str) -> list[str]:
    return [token for line in text.split("\n")[:-1] for token in (line, "\n")]


def _arc_blocks(lemmas: bool, stream: IO[bytes], path: Path) -> Iterator[bytes]:
    return sentence_blocks(stream, path, functools.partial(_arc_lines, lemmas))


def _arc_lines(lemmas: bool, sentence: list[Word]) -> str:
    tokens = [
        _token(_LEMMA, word.lemma) if lemmas and word.lemma != "_" else _token(_FORM, word.form) for word in sentence
    ]
    lines = []
    for token, word, (relation, head) in zip(tokens, sentence, _arcs(sentence), strict=True):
        if token and word.relation != "punct":
            linked = head and relation != "_" and tokens[head - 1] and sentence[head - 1].relation != "punct"
            arc = f" {_RELATION}{_unspaced(relation)} {_HEAD}{tokens[head - 1]}" if linked else ""
            lines.append(f"{_DEPENDENT}{token}{arc}\n")
    return "".join(lines)


def _token(kind: str, text: str) -> str:
    """Return "" for punctuation."""
    return kind + text if text.isalnum() else kind + _unspaced(text) if split_words(text.strip("_")) else ""


def _unspaced(text: str) -> str:
    return text if text.isalnum() else _SPACES.sub(_GAP, text)


def _arcs(sentence: list[Word]) -> list[tuple[str, int]]:
    """Return each word's relation and head. A preposition becomes a relation: "sea" is `prep_in` of "swim"."""
    arcs = [(word.relation, word.head or 0) for word in sentence]
    for at, word in enumerate(sentence):
        if not word.head:
            continue
        head = sentence[word.head - 1]
        if word.relation == "pobj":  # In spaCy's labels the noun hangs from the preposition, and in UD the reverse.
            preposition, noun = word.head - 1, at
        elif word.relation == "case" and head.relation.partition(":")[0] in ("nmod", "obl") and word.tag != "PART":
            preposition, noun = at, word.head - 1
        else:
            continue
        arcs[noun], arcs[preposition] = (f"prep_{fold_case(sentence[preposition].form)}", head.head or 0), ("_", 0)
    return arcs
