"""A sentence's vector, composed along its tree."""

from collections.abc import Iterator
from typing import Any

from featurealg.algebra.operators import Operator
from featurealg.algebra.space import Space, check_space
from featurealg.algebra.vector import Vector
from featurealg.phrases.lookup import Compose, check_compose, read_phrase
from featurealg.phrases.patterns import PATTERNS
from featurealg.phrases.word_operator import WordOperator
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError, UnknownWordError
from featurealg.sentences.reading import read_all
from featurealg.sentences.tree import GAP, MODIFIER, NOUN, OBJECT, OPERATOR, SUBJECT, VERB, Tree

# Where a verb model finds each word of its pattern, other than the head.
_ROLES = {"subject": SUBJECT, "object": OBJECT, "adjective": MODIFIER}


def sentence_vector(space: Space, sentence: Any, compose: Compose = "add", *, missing: str = "error") -> Vector:
    """Return the vector of a sentence, which the measures score as they do a word's.

    Each content word is composed with the phrases that hang on it, in the order subject, word, object, so a passive
    has the vector of its active. Determiners and "not" are left out, as no vector can say what they do.

    Parameters
    ----------
    space : Space
    sentence : str or Doc
        Text, one sentence of CoNLL-U, or a spaCy Doc.
    compose : str, Operator or callable
        A verb model is given the words of its pattern in the main clause, without their modifiers.
    missing : {"error", "skip"}
        What to do about a word that the space lacks.

    Returns
    -------
    Vector
    """
    check_space(space)
    check_choice("missing", missing, ("error", "skip"))
    operator = check_compose(compose)
    if operator is None:
        raise InputError("a sentence has several words, so compose must name an operator, such as 'add'.")
    [reading] = read_all([sentence])
    if reading.fault:
        raise type(reading.fault)(f"the sentence cannot be read: {reading.fault}")
    if isinstance(operator, WordOperator):
        words = _in_pattern(reading.tree, operator.pattern) if operator.pattern else _words(reading.tree)
        return operator([label for word in words for label in _labels(space, word, missing)])
    vector = _composed(space, reading.tree, operator, missing)
    if vector is None:
        raise UnknownWordError(f"no word of the sentence ({reading.tree}) is in the space.")
    return vector


def _constituents(tree: Tree) -> list[Tree | str]:
    """Return a word and the phrases that hang on it, in an order that depends on their roles alone."""
    children = [child for child in tree.children if child.role is not OPERATOR and child.kind is not GAP]
    leading = MODIFIER if tree.kind is NOUN else SUBJECT
    first = [child for child in children if child.role is leading]
    last = sorted(
        (child for child in children if child.role is not leading), key=lambda child: child.role is not OBJECT
    )
    head: list[Tree | str] = list(tree.parts) if tree.parts else [] if tree.word == "be" else [tree.word]
    return [*first, *head, *last]


def _labels(space: Space, word: str, missing: str) -> list[str]:
    return [label for label in read_phrase(space, word) if missing == "error" or label in space]


def _composed(space: Space, tree: Tree, operator: Operator, missing: str) -> Vector | None:
    vectors: list[Vector] = []
    for part in _constituents(tree):
        if isinstance(part, str):
            vectors += [space[label] for label in _labels(space, part, missing)]
        elif (vector := _composed(space, part, operator, missing)) is not None:
            vectors.append(vector)
    return operator(*vectors) if len(vectors) > 1 else next(iter(vectors), None)


def _words(tree: Tree) -> Iterator[str]:
    for part in _constituents(tree):
        yield from [part] if isinstance(part, str) else _words(part)


def _in_pattern(tree: Tree, name: str) -> Iterator[str]:
    for role in PATTERNS[name].roles:
        if role in _ROLES:
            found = [child for child in tree.children if child.role is _ROLES[role]]
        else:
            found = [tree] if tree.kind is (VERB if role == "verb" else NOUN) else []
        if len(found) != 1 or found[0].parts:
            raise InputError(f"the model's pattern is {name}, but the sentence ({tree}) has no single {role}.")
        yield found[0].word
