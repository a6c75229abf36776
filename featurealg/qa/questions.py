"""Questions with their candidate sentences, and text that carries its parse."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from featurealg.runtime.errors import InputError
from featurealg.runtime.limits import MAX_SENTENCE_CHARACTERS, check_limit


class Entity(NamedTuple):
    """A run of words, and its kind, such as PERSON or DATE."""

    start: int
    stop: int
    kind: str


class Parse(NamedTuple):
    """Words with their Penn tags, dependency labels and heads. Heads count from 0, and a root is its own head."""

    words: tuple[str, ...]
    tags: tuple[str, ...]
    relations: tuple[str, ...]
    heads: tuple[int, ...]
    entities: tuple[Entity, ...]


class Parsed(str):
    """A string that keeps its parse, wherever it is moved."""

    parse: Parse


def with_parse(text: str, parse: Parse) -> Parsed:
    parsed = Parsed(text)
    parsed.parse = parse
    return parsed


@dataclass(frozen=True, init=False)
class Question:
    """A question, and the sentences that may answer it.

    Parameters
    ----------
    text : str
    candidates : iterable of str
    labels : iterable of bool or None, optional
        Whether each candidate answers the question; None where that is not known.
    id : str, optional

    Examples
    --------
    >>> Question("Who wrote Emma?", ["Jane Austen wrote Emma.", "Emma is long."], [1, None]).labels
    (True, None)
    """

    text: str
    candidates: tuple[str, ...]
    labels: tuple[bool | None, ...]
    id: str

    def __init__(
        self, text: str, candidates: Iterable[str], labels: Iterable[int | None] | None = None, id: str = ""
    ) -> None:
        check_text(text, "the question")
        sentences = tuple(check_text(sentence, "a candidate") for sentence in _listed(candidates, "candidates"))
        given = [None] * len(sentences) if labels is None else _listed(labels, "labels")
        if len(given) != len(sentences):
            raise InputError(f"{len(given)} labels for {len(sentences)} candidates. Give one label for each.")
        for label in given:
            if label not in (None, 0, 1):
                raise InputError(f"a label is 1, 0 or None; got {label!r}.")
        known = tuple(None if label is None else bool(label) for label in given)
        vars(self).update(text=text, candidates=sentences, labels=known, id=id)


def _listed(values: Iterable[object], what: str) -> list[object]:
    if isinstance(values, str | dict | set) or not isinstance(values, Iterable):
        raise InputError(f"the {what} must be a list; got a {type(values).__name__}.")
    return list(values)


def check_text(text: object, what: str) -> str:
    """Return a question or a candidate, if it is text of a usable length."""
    if not isinstance(text, str):
        raise InputError(f"{what} must be text; got {text!r}.")
    if not text.strip():
        raise InputError(f"{what} is empty. Fill it in or remove it.")
    check_limit(f"characters in {what}", len(text), MAX_SENTENCE_CHARACTERS, "Split it into sentences.")
    return text


def check_questions(questions: Iterable[Question]) -> list[Question]:
    """Return questions as a list, or say how to make them."""
    listed = list(questions) if isinstance(questions, Iterable) else [questions]
    for question in listed:
        if not isinstance(question, Question):
            raise InputError(
                f"expected a Question, got a {type(question).__name__}. Use qa.read(path) or "
                "qa.Question(text, candidates)."
            )
    return listed
