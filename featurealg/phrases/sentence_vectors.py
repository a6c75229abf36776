"""A sentence's vector, composed along its tree."""

from collections.abc import Iterator
from typing import Any

from featurealg.algebra.operators import Operator
from featurealg.algebra.space import Space, check_space
from featurealg.algebra.vector import Vector
from featurealg.english import words
from featurealg.english.parsing import parse_all, sentences_of
from featurealg.english.tokens import Tree
from featurealg.phrases.lookup import Compose, check_compose, read_phrase
from featurealg.phrases.patterns import PATTERNS
from featurealg.phrases.word_operator import WordOperator
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError, UnknownWordError

_ROLES = {"nsubj": "subject", "agent": "subject", "dobj": "object", "nsubjpass": "object", "amod": "adjective"}
_ROLES |= {"compound": "adjective"}
_NO_CONTENT = words.DETERMINERS | words.QUANTIFIERS | words.NEGATIONS | words.BE | words.WH_WORDS | {"there"}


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
    given, *others = sentences_of(sentence)
    if given.fault:
        raise type(given.fault)(f"the sentence cannot be read: {given.fault}")
    trees = [each.tree or parse_all([each.tokens])[0] for each in (given, *others) if not each.fault]
    if isinstance(operator, WordOperator):
        if operator.pattern and others:
            raise InputError(f"a verb model takes one sentence; got {1 + len(others)}.")
        found = (
            _in_pattern(trees[0], operator.pattern)
            if operator.pattern
            else (w for t in trees for w in _words(t, t.roots[0]))
        )
        return operator([label for word in found for label in _labels(space, word, missing)])
    vectors = [
        v for tree in trees for root in tree.roots if (v := _composed(space, tree, root, operator, missing)) is not None
    ]
    if not vectors:
        raise UnknownWordError(f"no word of the sentence ({given.text}) is in the space.")
    return operator(*vectors) if len(vectors) > 1 else vectors[0]


def _constituents(tree: Tree, at: int) -> list[int | str]:
    """Return a word and the phrases that hang on it, in an order that depends on their roles alone."""
    token = tree.tokens[at]
    roles = {child: _ROLES.get(tree.tokens[child].relation) for child in tree.children[at]}
    first = [child for child, role in roles.items() if role in ("subject", "adjective")]
    last = sorted((child for child in roles if child not in first), key=lambda child: roles[child] != "object")
    is_content = token.tag[:2] in ("NN", "VB", "JJ", "RB", "PR") and not token.relation.startswith("aux")
    head = [token.lemma.lower()] * (is_content and token.word not in _NO_CONTENT)
    return [*first, *head, *last]


def _labels(space: Space, word: str, missing: str) -> list[str]:
    return [label for label in read_phrase(space, word) if missing == "error" or label in space]


def _composed(space: Space, tree: Tree, at: int, operator: Operator, missing: str) -> Vector | None:
    vectors: list[Vector] = []
    for part in _constituents(tree, at):
        if isinstance(part, str):
            vectors += [space[label] for label in _labels(space, part, missing)]
        elif (vector := _composed(space, tree, part, operator, missing)) is not None:
            vectors.append(vector)
    return operator(*vectors) if len(vectors) > 1 else next(iter(vectors), None)


def _words(tree: Tree, at: int) -> Iterator[str]:
    for part in _constituents(tree, at):
        yield from [part] if isinstance(part, str) else _words(tree, part)


def _in_pattern(tree: Tree, name: str) -> Iterator[str]:
    root = tree.roots[0]
    for role in PATTERNS[name].roles:
        if role in _ROLES.values():
            found = [child for child in tree.children[root] if _ROLES.get(tree.tokens[child].relation) == role]
            found = [noun for child in found for noun in tree.below(child, "pobj") or [child]]
        else:
            found = [root] * (tree.tokens[root].tag[0] == ("V" if role == "verb" else "N"))
        if len(found) != 1 or tree.below(found[0], "conj"):
            text = tree.words(range(len(tree.tokens)))
            raise InputError(f"the model's pattern is {name}, but the sentence ({text}) has no single {role}.")
        yield tree.tokens[found[0]].lemma.lower()
