"""Clauses from dependency parses in CoNLL-U, with the labels of Universal Dependencies or of spaCy."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_id_value, parse_int_value, parse_line

from featurealg.formats.files import PathLike, numbered_lines, open_text
from featurealg.runtime.errors import FormatError

_FIELDS = DEFAULT_FIELDS[:8]
# The same few numbers come up on every line, so each is parsed once.
_id, _head = (functools.lru_cache(2**12)(parse) for parse in (parse_id_value, parse_int_value))
_PARSERS: dict[str, Any] = {"id": lambda cells, at: _id(cells[at]), "head": lambda cells, at: _head(cells[at])}
# "_" is a parse without tags, where the relation alone decides.
_NOUNS, _VERBS, _ADJECTIVES = {"NOUN", "PROPN", "_"}, {"VERB", "_"}, {"ADJ", "_"}
_PASSIVE_SUBJECTS = {"nsubj:pass", "nsubjpass"}


class _Word(NamedTuple):
    line: int
    text: str
    tag: str
    head: int | None
    relation: str


def parsed_clauses(path: PathLike, adjectives: bool, lemmas: bool) -> Iterator[tuple[str, str, str]]:
    """Yield each occurrence of (subject, verb, object), or with `adjectives` of ("", adjective, noun)."""
    for sentence in _sentences(path, lemmas):
        yield from _modifiers(sentence) if adjectives else _predicates(sentence)


def _modifiers(sentence: dict[int, _Word]) -> Iterator[tuple[str, str, str]]:
    for word in sentence.values():
        noun = sentence.get(word.head or 0)
        if word.relation.partition(":")[0] == "amod" and word.tag in _ADJECTIVES and noun and noun.tag in _NOUNS:
            yield "", word.text, noun.text


def _predicates(sentence: dict[int, _Word]) -> Iterator[tuple[str, str, str]]:
    subjects: dict[int, list[str]] = defaultdict(list)
    objects: dict[int, list[str]] = defaultdict(list)
    for word in sentence.values():
        if not word.head or word.tag not in _NOUNS:
            continue
        head, relation = sentence[word.head], word.relation
        if relation in _PASSIVE_SUBJECTS or relation.partition(":")[0] in ("obj", "dobj"):
            objects[word.head].append(word.text)
        elif relation == "obl:agent" or (relation.partition(":")[0] == "nsubj" and relation != "nsubj:outer"):
            subjects[word.head].append(word.text)
        elif relation == "pobj" and head.relation == "agent" and head.head:  # spaCy hangs the agent under "by".
            subjects[head.head].append(word.text)
    for verb in sorted(subjects.keys() | objects.keys()):
        if sentence[verb].tag in _VERBS:
            for subject in subjects[verb] or [""]:
                for object_ in objects[verb] or [""]:
                    yield subject, sentence[verb].text, object_


def _sentences(path: PathLike, lemmas: bool) -> Iterator[dict[int, _Word]]:
    """Yield each sentence's words by ID. Lines go to the parser one by one, as its errors carry no line number."""
    sentence: dict[int, _Word] = {}
    with open_text(path) as stream:
        for number, line in numbered_lines(stream, path):
            if not line.strip():
                yield _with_heads_checked(sentence, path)
                sentence = {}
            elif not line.startswith("#"):
                try:
                    _add_word(sentence, number, line, lemmas)
                except ParseException as error:
                    raise _broken(path, number, str(error)) from None
    yield _with_heads_checked(sentence, path)


def _add_word(sentence: dict[int, _Word], number: int, line: str, lemmas: bool) -> None:
    cells = line.rstrip().split("\t")
    if len(cells) != len(DEFAULT_FIELDS):
        raise ParseException(f"a word has 10 tab-separated fields, and this line has {len(cells)}.")
    if "  " in line:  # The parser would split there too, and spaCy makes tokens of such gaps.
        line = "\t".join(" ".join(cell.split()) or "_" for cell in cells)
    token = parse_line(line, _FIELDS, _PARSERS)
    if isinstance(token["id"], tuple):  # A range or an empty node, neither of which is in the basic tree.
        return
    if token["id"] != len(sentence) + 1:
        raise ParseException(
            f"the ID is {cells[0]!r} where {len(sentence) + 1} is due. Words count from 1, and a blank line ends a "
            "sentence."
        )
    text = token["lemma"] if lemmas and token["lemma"] != "_" else token["form"]
    sentence[token["id"]] = _Word(number, text.strip().lower(), token["upos"], token["head"], token["deprel"].lower())


def _with_heads_checked(sentence: dict[int, _Word], path: PathLike) -> dict[int, _Word]:
    for word in sentence.values():
        if word.head and word.head not in sentence:
            raise _broken(path, word.line, f"the head is {word.head}, but the sentence has {len(sentence)} words.")
    return sentence


def _broken(path: PathLike, line: int, fault: str) -> FormatError:
    return FormatError(f"{path}, line {line} is not CoNLL-U: {fault} Fix the line, or remove its sentence.")
