"""From typed words and phrases to rows and vectors."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.labels import Labels
from featurealg.algebra.operators import OPERATORS, Operator, as_operator, keeps_lone_words, on_rows, takes_words
from featurealg.algebra.space import Space, as_space, check_space, entropy_of, unknown_label, wrap_space
from featurealg.algebra.support import check_positions
from featurealg.algebra.vector import Vector
from featurealg.corpus.tokens import read_words
from featurealg.phrases.word_operator import WordOperator
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError, UnknownWordError
from featurealg.runtime.functions import positional_counts
from featurealg.runtime.limits import MAX_COMPOSED_NONZEROS, check_limit

#: An Operator or its name; a function of two or more Vectors; or a function from a list of words to a Vector.
Compose: TypeAlias = str | Callable[..., Any] | None
#: A word, a phrase or a row number.
Text: TypeAlias = str | int


def read_phrase(space: Space, text: Text) -> list[str]:
    """Return the words of a typed phrase, read as the space's corpus was. An exact label is one word.

    Examples
    --------
    >>> import featurealg as fa
    >>> read_phrase(fa.starter(), "Dogs bark!")
    ['dog', 'bark']
    """
    if isinstance(text, int | np.integer):
        return [space.words[space.row(text)]]
    if text in check_space(space):
        return [text]
    words = read_words(space, text)
    return [" ".join(words)] if " ".join(words) in space else words


def check_compose(compose: Compose) -> Operator | None:
    """Return the operator that an argument `compose` stands for, if any."""
    if callable(compose) and not isinstance(compose, Operator) and positional_counts(compose, "compose").start < 2:
        return WordOperator(compose)
    return None if compose is None else as_operator(compose)


def _no_words(text: Text) -> UnknownWordError:
    return UnknownWordError(f"the phrase {text!r} is empty. Give at least one word.")


def _needs_compose(text: Text) -> InputError:
    return InputError(
        f"{text!r} is a phrase, so choose how to compose it, with compose= or --compose: {', '.join(OPERATORS)} "
        "or a model. There is no default, since multiply is often empty and add makes 'car' entail 'red car'."
    )


def phrase_vector(space: Space, text: Text, compose: Compose = None) -> Vector:
    """Return the vector of a word, or of a phrase under `compose`.

    Examples
    --------
    >>> space = Space([[1, 2, 0], [0, 3, 4]], ["red", "car"])
    >>> phrase_vector(space, "red car", "add")
    Vector([1.0, 5.0, 4.0])
    """
    operator = check_compose(compose)
    words = read_phrase(space, text)
    if not words:
        raise _no_words(text)
    if isinstance(operator, WordOperator):
        # An adjective-noun phrase is compared with a bare noun, which no model composes.
        return space[words[0]] if len(words) == 1 and operator.pattern == "an" else operator(words)
    if len(words) == 1 and (operator is None or keeps_lone_words(operator)):
        return space[words[0]]
    if operator is None:
        raise _needs_compose(text)
    return operator(*map(space.__getitem__, words))


class Phrases(NamedTuple):
    """Phrases as rows of a space: phrase p is `rows[starts[p]:starts[p + 1]]`, and is empty if it is unknown."""

    rows: Array
    starts: Array

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    def take(self, chosen: Array) -> "Phrases":
        lengths = self.starts[chosen + 1] - self.starts[chosen]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        return Phrases(self.rows[np.repeat(self.starts[chosen] - starts[:-1], lengths) + np.arange(starts[-1])], starts)

    def word_sizes(self, space: Space) -> Array:
        indptr = space.matrix.indptr
        return np.asarray(indptr[self.rows + 1] - indptr[self.rows])

    def sizes(self, space: Space) -> Array:
        """Return the number of non-zeros that each phrase's words have between them."""
        return np.diff(np.concatenate([[0], np.cumsum(self.word_sizes(space))])[self.starts])

    def composed(self, space: Space, operator: Operator) -> Matrix:
        """Compose them all at once, by an operator that has a kernel for it."""
        kernel = on_rows(operator)
        assert kernel is not None
        return kernel(space.matrix, self.rows, self.starts)


def find_phrases(space: Space, texts: Sequence[Text], compose: Compose, *, skip_unknown: bool = False) -> Phrases:
    """Look up the words of many phrases."""
    find, rows, starts = space.words.find, [], [0]
    for text in texts:
        whole = find(text) if isinstance(text, str) else space.row(text)
        found = [whole]
        if whole is None:
            # Most phrases are labels joined by single spaces, and need no more reading.
            found = list(map(find, str(text).split(" ")))
            if None in found:
                words = read_phrase(space, text)
                found = list(map(find, words))
                if None in found or not found:
                    if not skip_unknown:
                        raise (unknown_label(space.words, words[found.index(None)]) if found else _no_words(text))
                    found = []
                if len(words) > 1 and compose is None and " " in str(text).strip():
                    raise _needs_compose(text)
            if len(found) > 1 and compose is None:
                if " " in str(text).strip() or not skip_unknown:
                    raise _needs_compose(text)
                found = []  # One word to the user, such as "t-shirt", which the space does not have.
        rows += found
        starts.append(len(rows))
    return Phrases(np.array(rows, np.int64), np.array(starts))


def compose_phrases(space: Space, phrases: Iterable[Text] | Any, compose: Compose) -> Space:
    """Compose many phrases at once.

    Parameters
    ----------
    space : Space
    phrases : iterable of str, or array of shape (n, words) of row numbers
    compose : str, Operator or callable
        As in `score_pairs`.

    Returns
    -------
    Space
        An unlabeled row for each phrase, in order.

    Examples
    --------
    >>> space = Space([[1, 2, 0], [0, 3, 4]], ["red", "car"])
    >>> compose_phrases(space, ["red car", "car"], "min").matrix.toarray().tolist()
    [[0.0, 2.0, 0.0], [0.0, 3.0, 4.0]]
    """
    check_space(space)
    operator = check_compose(compose)
    if isinstance(phrases, str):
        raise InputError(f"expected a list of phrases, got the string {phrases!r}. For one, use phrase_vector.")
    by_rows = isinstance(phrases, np.ndarray) and phrases.ndim == 2 and phrases.shape[1] > 0
    if by_rows and (operator is None or takes_words(operator)):
        raise InputError("an array of rows is composed by an operator on vectors, such as add. Otherwise give strings.")
    listed: Any = check_positions(phrases, len(space)) if by_rows else list(phrases)
    if operator is None or on_rows(operator) or not len(listed):
        found = _rows_of(space, listed, operator, by_rows)
        matrix = found.composed(space, operator if operator and len(listed) else OPERATORS["max"])
        return wrap_space(matrix, Labels(matrix.shape[0]), space.features, context_entropy=entropy_of(space))
    if operator is OPERATORS["tensor"]:  # Its size is known beforehand.
        found = _rows_of(space, listed, operator, by_rows)
        sizes = np.multiply.reduceat(found.word_sizes(space), found.starts[:-1], dtype=float)
        _check_composed(int(min(2.0**63, sizes.sum())))
    if by_rows:
        return _held_together(operator(*map(space.__getitem__, rows)) for rows in listed)
    return _held_together(phrase_vector(space, text, operator) for text in listed)


def _rows_of(space: Space, phrases: Any, operator: Operator | None, by_rows: bool) -> Phrases:
    if by_rows:
        return Phrases(phrases.ravel(), np.arange(len(phrases) + 1) * phrases.shape[1])
    return find_phrases(space, phrases, operator)


def _held_together(vectors: Iterable[Vector]) -> Space:
    held, cells = [], 0
    for vector in vectors:
        held.append(vector)
        _check_composed(cells := cells + len(vector.weights))
    return as_space(held)


def _check_composed(cells: int) -> None:
    remedy = "Compose fewer at once, or prune the space. score_pairs holds only a few phrases at a time."
    check_limit("non-zeros of the composed phrases", cells, MAX_COMPOSED_NONZEROS, remedy)
