"""Dependency parses in CoNLL-U, with the labels of Universal Dependencies (v1 or v2) or of spaCy."""

import functools
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from featurealg.formats.files import PathLike, numbered_lines, open_text, split_suffix
from featurealg.runtime.errors import FeatureAlgWarning, FormatError
from featurealg.runtime.limits import check_limit

MAX_SENTENCE_WORDS = 1_000_000
#: The ID of a range or of an empty node, neither of which is in the basic tree.
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")
_PENN_TAGS = {
    penn: universal
    for universal, tags in {
        "NOUN": "NN NNS",
        "PROPN": "NNP NNPS",
        "VERB": "VB VBD VBG VBN VBP VBZ",
        "AUX": "MD",
        "ADJ": "JJ JJR JJS",
        "ADV": "RB RBR RBS WRB",
        "PRON": "PRP PRP$ WP WP$ EX",
        "DET": "DT PDT WDT",
        "ADP": "IN RP",
        "PART": "TO POS",
        "NUM": "CD",
        "CCONJ": "CC",
        "INTJ": "UH",
        "SYM": "$ #",
        "X": "FW LS",
        "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    }.items()
    for penn in tags.split()
}
_FORMS_OF_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m"}
#: The labels of UD v1 and of spaCy that UD v2 only renamed.
_RENAMED = {
    "dobj": "obj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "nmod:agent": "obl:agent",
}
# "_" is a parse without tags, where the relation alone decides.
_NOUNS, _VERBS, _ADJECTIVES = {"NOUN", "PROPN", "_"}, {"VERB", "_"}, {"ADJ", "_"}


class Word(NamedTuple):
    """One line. Any of the texts may be "_", for none."""

    line: int
    form: str
    lemma: str
    tag: str  # Universal, even if the file has only Penn's.
    own_tag: str
    features: str
    head: int | None  # Counted from 1; 0 for the root.
    relation: str  # In lowercase, and by its name in UD v2 if it has one.
    misc: str


def is_conllu(path: PathLike) -> bool:
    """Return whether a file is named as CoNLL-U."""
    return split_suffix(path)[1] in (".conllu", ".conll")


def parse_sentences(
    lines: Iterable[tuple[int, str]], source: PathLike, *, warn_if_cut: bool = True
) -> Iterator[list[Word]]:
    """Yield the words of each sentence of numbered lines. Errors name `source`."""
    sentence: list[Word] = []
    for number, line in lines:
        line = line.lstrip("\ufeff").rstrip()  # Files joined end to end keep their byte-order marks.
        if not line:
            if sentence:
                yield _checked_tree(sentence, source)
            sentence = []
        elif line[0] != "#":
            cells = line.split("\t")
            if len(cells) != 10:
                fault = f"a word has 10 tab-separated fields, and this line has {len(cells)}."
                raise _broken(source, number, fault + " Plain text must be parsed first." * (len(cells) == 1))
            if cells[0] == str(len(sentence) + 1):
                sentence.append(_word(cells, source, number))
                if len(sentence) > MAX_SENTENCE_WORDS:
                    check_limit(f"{source}: one sentence's words", len(sentence), MAX_SENTENCE_WORDS, "Split it.")
            elif not _NOT_A_WORD.fullmatch(cells[0]):
                fault = f"{cells[0]!r:.40} is not a valid ID here, where {len(sentence) + 1} is due."
                raise _broken(source, number, f"{fault} Words count from 1, and a blank line ends a sentence.")
    if sentence:
        yield _checked_tree(sentence, source)
        if warn_if_cut and sentence[-1].form not in ".!?…":
            message = f"{source}: no blank line ends the last sentence, so the file may be cut off. If not, add one."
            warnings.warn(message, FeatureAlgWarning, stacklevel=2)


def _word(cells: list[str], source: PathLike, number: int) -> Word:
    _, form, lemma, tag, own_tag, features, head, relation, _, misc = cells
    if head != "_" and not (head.isdecimal() and len(head) < 10):
        raise _broken(source, number, f"the head is {head!r:.40}, which is no word's number.")
    if penn := _PENN_TAGS.get(own_tag if tag == "_" else tag):
        tag = "AUX" if penn == "VERB" and form.lower() in _FORMS_OF_BE else penn
    parent = None if head == "_" else int(head)
    return Word(
        number, form.strip() or "_", lemma.strip() or "_", tag, own_tag, features, parent, _named(relation), misc
    )


@functools.lru_cache(2**12)
def _named(relation: str) -> str:
    return _RENAMED.get(relation.lower(), relation.lower())


def _checked_tree(sentence: list[Word], source: PathLike) -> list[Word]:
    reached_from = [1] + [0] * len(sentence)
    for start in range(1, len(sentence) + 1):
        at = start
        while not reached_from[at]:
            reached_from[at], word = start, sentence[at - 1]
            at = word.head or 0
            if at > len(sentence):
                raise _broken(source, word.line, f"the head is {at}, but the sentence has {len(sentence)} words.")
        if at and reached_from[at] == start:
            raise _broken(source, sentence[at - 1].line, "its heads lead back to it, and never to a root (0).")
    return sentence


def _broken(source: PathLike, line: int, fault: str) -> FormatError:
    return FormatError(f"{source}, line {line} is not CoNLL-U: {fault} Fix the line, or remove its sentence.")


def parsed_clauses(path: PathLike, adjectives: bool, lemmas: bool) -> Iterator[tuple[str, str, str]]:
    """Yield each occurrence of (subject, verb, object), or with `adjectives` of ("", adjective, noun)."""

    def text(word: Word | None) -> str:
        return "" if word is None else (word.lemma if lemmas and word.lemma != "_" else word.form).lower()

    with open_text(path) as stream:
        for sentence in parse_sentences(numbered_lines(stream, path), path):
            for subject, verb, object_ in _modifiers(sentence) if adjectives else _predicates(sentence):
                yield text(subject), text(verb), text(object_)


def _modifiers(sentence: list[Word]) -> Iterator[tuple[Word | None, Word, Word | None]]:
    for word in sentence:
        is_adjective = word.relation.partition(":")[0] == "amod" and word.tag in _ADJECTIVES
        if is_adjective and word.head and sentence[word.head - 1].tag in _NOUNS:
            yield None, word, sentence[word.head - 1]


def _predicates(sentence: list[Word]) -> Iterator[tuple[Word | None, Word, Word | None]]:
    subjects: dict[int, list[Word | None]] = defaultdict(list)
    objects: dict[int, list[Word | None]] = defaultdict(list)
    for word in sentence:
        if not word.head or word.tag not in _NOUNS:
            continue
        head, relation = sentence[word.head - 1], word.relation
        if relation == "nsubj:pass" or relation.partition(":")[0] == "obj":
            objects[word.head].append(word)
        elif relation == "obl:agent" or (relation.partition(":")[0] == "nsubj" and relation != "nsubj:outer"):
            subjects[word.head].append(word)
        elif relation == "pobj" and head.relation == "agent" and head.head:  # spaCy hangs the agent under "by".
            subjects[head.head].append(word)
    for verb in sorted(subjects.keys() | objects.keys()):
        if sentence[verb - 1].tag in _VERBS:
            for subject in subjects[verb] or [None]:
                for object_ in objects[verb] or [None]:
                    yield subject, sentence[verb - 1], object_
