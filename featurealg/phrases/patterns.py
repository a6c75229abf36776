"""The shapes of phrase that a model composes, and which word of each is its verb."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.space import Space
from featurealg.phrases.lookup import read_phrase
from featurealg.phrases.word_operator import WordOperator
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice, did_you_mean
from featurealg.runtime.errors import InputError, UnknownWordError
from featurealg.runtime.lazy import lazy


class Pattern(NamedTuple):
    """The role of each word of a phrase. An adjective is a verb whose object is the noun."""

    name: str
    roles: tuple[str, ...]
    head: int

    def split(self, words: Sequence[str]) -> tuple[str, list[str]]:
        """Return the verb and its arguments."""
        return words[self.head], [*words[: self.head], *words[self.head + 1 :]]

    def parse(self, space: Space, phrase: Iterable[str] | str) -> tuple[str, list[str]]:
        """Return the verb and the arguments of a user's phrase, if it fits."""
        words = read_phrase(space, phrase) if isinstance(phrase, str) else phrase
        words = list(words) if isinstance(words, Iterable) else []
        if not words or not all(isinstance(word, str) for word in words):
            raise InputError(f"a model takes a list of words, here [{', '.join(self.roles)}]; got {phrase!r}.")
        if len(words) != len(self.roles):
            raise InputError(
                f"{' '.join(words)!r} does not fit the pattern {self.name}, which is {len(self.roles)} words: "
                f"{', '.join(self.roles)}. Leave out other words, such as articles, or choose another pattern."
            )
        return self.split(words)

    def no_arguments(self, verb: str, known: Iterable[str], source: str) -> UnknownWordError:
        """Return the error for a verb that a model never saw with arguments that have vectors."""
        return UnknownWordError(
            f"the {self.roles[self.head]} {verb!r} has no arguments: no {source} gives it a "
            f"{' and '.join(self.split(self.roles)[1])} in the space.{did_you_mean(verb, known)} "
            f"Check that the phrase is in the order {', '.join(self.roles)}, or add {source}s."
        )


PATTERNS = {
    pattern.name: pattern
    for pattern in (
        Pattern("sv", ("subject", "verb"), 1),
        Pattern("vo", ("verb", "object"), 0),
        Pattern("svo", ("subject", "verb", "object"), 1),
        Pattern("an", ("adjective", "noun"), 0),
    )
}


def check_pattern(pattern: str, model: str, defined_for: Sequence[str]) -> Pattern:
    """Return a pattern, if the model is defined for it."""
    check_choice("pattern", pattern, PATTERNS)
    if pattern not in defined_for:
        raise InputError(
            f"{model} is not defined for the pattern {pattern}, only for {', '.join(defined_for)}. "
            "The relational and projective models take every pattern."
        )
    return PATTERNS[pattern]


class PatternModel(WordOperator):
    """A model that is fitted for phrases of one pattern."""

    _space: Space
    _pattern: Pattern

    @property
    def pattern(self) -> str:
        return self._pattern.name

    @property
    def arity(self) -> int:
        return len(self._pattern.roles)

    def _training_rows(self) -> Mapping[str, Array]:
        """Return each verb's arguments as rows of the space: a column for each phrase that it was fitted on."""
        raise NotImplementedError

    def _keep(self, kept: Mapping[str, Array]) -> None:
        """In a fresh copy, forget the columns of `_training_rows` that these masks leave out."""
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value for name, value in vars(self).items() if not isinstance(getattr(type(self), name, None), lazy)
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The base class would restore a user's function, and a model has none.
        vars(self).update(state)


def space_of(model: PatternModel) -> Space:
    """Return the space that a model reads its words in."""
    return model._space


def is_fitted_on_phrases(compose: object) -> bool:
    """Say whether a composition is a model that learned from clauses or holistic phrases."""
    return isinstance(compose, PatternModel) and bool(compose._training_rows())


def count_seen(model: PatternModel, phrases: Iterable[Sequence[str]]) -> int:
    """Return how many of some distinct phrases, each a list of words, a model was fitted on."""
    training = model._training_rows()
    return sum(
        int(np.isin(wanted, _keys(model, training[verb])).sum())
        for verb, wanted in _keys_by_verb(model, phrases).items()
        if verb in training
    )


def fitted_without(model: PatternModel, phrases: Iterable[Sequence[str]] = (), words: Iterable[str] = ()) -> Any:
    """Return a copy of a model that has seen none of `phrases`, nor any of `words` as an argument."""
    unwanted, kept = _keys_by_verb(model, phrases), {}
    banned = np.zeros(len(model._space), bool)
    banned[[model._space.row(word) for word in words if word in model._space]] = True
    for verb, rows in model._training_rows().items():
        kept[verb] = np.asarray(~banned[rows].any(axis=0))
        if verb in unwanted:
            kept[verb] &= ~np.isin(_keys(model, rows), unwanted[verb])
    fresh = copy.copy(model)
    fresh._keep(kept)
    return fresh


def _keys(model: PatternModel, rows: Array) -> Array:
    """Return one number for each column of arguments."""
    return np.asarray(np.ravel_multi_index(tuple(rows), (len(model._space),) * len(rows)))


def _keys_by_verb(model: PatternModel, phrases: Iterable[Sequence[str]]) -> dict[str, Array]:
    found: dict[str, list[list[int | None]]] = {}
    for verb, nouns in (model._pattern.split(words) for words in phrases if len(words) == model.arity):
        if None not in (rows := list(map(model._space.words.find, nouns))):
            found.setdefault(verb, []).append(rows)
    return {verb: _keys(model, np.array(rows).T) for verb, rows in found.items()}
