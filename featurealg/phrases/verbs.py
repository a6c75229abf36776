"""Verb models. A verb's tensor is never built: each phrase is a sum over the arguments that the verb was seen with."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, assemble
from featurealg.algebra.elementwise import check_range
from featurealg.algebra.labels import ProductLabels
from featurealg.algebra.operators import OPERATORS
from featurealg.algebra.space import Space, check_space, wrap_space
from featurealg.algebra.support import check_product_size
from featurealg.algebra.vector import Vector, wrap_vector
from featurealg.formats.files import PathLike
from featurealg.phrases.arguments import Arguments, Slot
from featurealg.phrases.patterns import PATTERNS, PatternModel, check_pattern
from featurealg.phrases.rowsums import RowSums, remembered
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError
from featurealg.runtime.lazy import lazy

_CACHE_BYTES = 2**26
_DENSE_CELLS = 2**24


class VerbModel(PatternModel):
    """Compose a phrase from the arguments that its verb was seen with.

    Call it on a list of words, or give it to `score_pairs` as `compose`. With Sᵢ and Oᵢ the subject and object of
    the verb's i-th occurrence, the kinds are:

    - "relational": s ⊙ ΣSᵢ, o ⊙ ΣOᵢ, and for svo (s ⊗ o) ⊙ Σ Sᵢ ⊗ Oᵢ, which has D² columns.
    - "projective": Σ⟨Sᵢ, s⟩Sᵢ, Σ⟨Oᵢ, o⟩Oᵢ, and for svo Σ⟨Sᵢ, s⟩⟨Oᵢ, o⟩(Sᵢ + Oᵢ)/2.
    - "copy_subject": s ⊙ Σ⟨Oᵢ, o⟩Sᵢ, and "copy_object": o ⊙ Σ⟨Sᵢ, s⟩Oᵢ. For svo only.
    - "frobenius_add", "frobenius_multiply": the sum and the product of those two. For svo only.
    - "kronecker": (s ⊗ o) ⊙ (v ⊗ v) for the verb's own vector v, with D² columns; for two words, their product.
      It needs no clauses.
    - "verb_only": the verb's own vector, a baseline that ignores the arguments and the clauses.

    Parameters
    ----------
    space : Space
        Its vectors are used as they are, without rescaling.
    clauses : iterable of (subject, verb, object, count), DataFrame, or path
        With "" for a missing argument; a path is read by `read_clauses`. sv and vo use every clause that has their
        argument, and an uses ("", adjective, noun, count). Arguments that are not in the space are left out.
    kind : str
    pattern : {"sv", "vo", "svo", "an"}
    mix_verb : bool
        Multiply the phrase by the verb's own vector.

    Attributes
    ----------
    kind, pattern, mix_verb
        As given.

    Raises
    ------
    UnknownWordError
        When called, if a word has no vector or the verb has no arguments.

    Examples
    --------
    >>> space = Space([[1, 1, 0], [0, 1, 1], [2, 0, 0]], ["dog", "cat", "puppy"])
    >>> model = VerbModel(space, [("dog", "sleep", "", 3), ("cat", "sleep", "", 1)], "projective", pattern="sv")
    >>> model(["puppy", "sleep"])
    Vector([6.0, 6.0, 0.0])
    """

    def __init__(
        self,
        space: Space,
        clauses: Iterable[tuple[str, str, str, float]] | PathLike | None,
        kind: str,
        *,
        pattern: str,
        mix_verb: bool = False,
    ) -> None:
        self._space = check_space(space)
        check_choice("kind of verb model", kind, KINDS)
        self._pattern = check_pattern(pattern, kind, KINDS[kind])
        if mix_verb and not needs_clauses(kind):
            raise InputError(f"mix_verb does not go with {kind}, which uses the verb's vector already. Leave it out.")
        if mix_verb and _KINDS[kind].of_sentence and self.arity == 3:
            raise InputError(
                f"mix_verb does not go with {kind} svo, whose phrases have D² columns where the verb has D. "
                "Leave it out, or choose another kind."
            )
        self._kind, self._mix_verb = kind, bool(mix_verb)
        self._arguments = Arguments(space, clauses, self._pattern) if needs_clauses(kind) else None

    @property
    def kind(self) -> str:
        return self._kind

    @property
    def name(self) -> str:
        return self._kind

    @property
    def mix_verb(self) -> bool:
        return self._mix_verb

    def __call__(self, words: Iterable[str]) -> Vector:
        """Return the vector of a phrase, whose words are in the order of the pattern."""
        verb, nouns = self._pattern.parse(self._space, words)
        if of_words := _KINDS[self._kind].of_words:
            return of_words(self._space, verb, nouns)
        rows = [self._space.row(noun) for noun in nouns]
        with np.errstate(all="ignore"):
            phrase, *unweighted = (composer.compose(verb, rows) for composer in self._composers)
        if unweighted and unweighted[0].support != phrase.support:
            check_range(np.zeros(1), f"the {self._kind} model")
        return phrase

    @lazy
    def _composers(self) -> list["_Composer"]:
        """The composer and, if weights are so small that a product could vanish, one that works on supports alone."""
        assert self._arguments is not None
        space, matrix = self._space, self._space.matrix
        composers = [_Composer(space, self._arguments, self._kind, self._mix_verb, counted=True)]
        # The longest product has nine weights and two counts.
        if min(matrix.data.min(initial=1), self._arguments.counts.min(initial=1)) < 1e-27:
            ones = assemble(np.ones(matrix.nnz), matrix.indices, matrix.indptr, matrix.shape[1])
            binary = wrap_space(ones, space.words, space.features)
            composers.append(_Composer(binary, self._arguments, self._kind, self._mix_verb, counted=False))
        return composers

    def _training_rows(self) -> Mapping[str, Array]:
        return self._arguments.by_verb() if self._arguments else {}

    def _keep(self, kept: Mapping[str, Array]) -> None:
        self._arguments = self._arguments and self._arguments.keeping(kept)

    def __repr__(self) -> str:
        verbs = (
            f", {len(self._arguments.verbs):,} {self._pattern.roles[self._pattern.head]}s" if self._arguments else ""
        )
        return f"<VerbModel {self._kind} {self.pattern}{', verb mixed in' * self._mix_verb}{verbs}>"


class _Composer:
    """The arithmetic of one kind of model on one space."""

    def __init__(self, space: Space, arguments: Arguments, kind: str, mix_verb: bool, counted: bool) -> None:
        self.sums = sums = RowSums(space)
        self.kind, self.mix_verb = kind, mix_verb

        def clauses_of(verb: str) -> tuple[list[Slot], Array]:
            slots, counts = arguments.of(verb)
            return slots, counts if counted else np.ones(len(counts))

        def sum_of_arguments(verb: str) -> Array:
            [slot], counts = clauses_of(verb)
            return sums.sum(slot.rows, slot.totals(counts))

        self.clauses_of: Callable[[str], tuple[list[Slot], Array]] = clauses_of
        self.sum_of_arguments = remembered(sum_of_arguments, _CACHE_BYTES)

    def compose(self, verb: str, nouns: list[int]) -> Vector:
        kind = _KINDS[self.kind]
        if kind.of_sentence and len(nouns) == 2:
            return kind.of_sentence(self, verb, nouns)
        assert kind.of_clauses is not None
        own = self.sums.space.row(verb) if self.mix_verb else None
        phrase = kind.of_clauses(self, verb, nouns)
        return self.sums.vector(phrase if own is None else self._times(own, phrase), f"the {self.kind} model")

    def _relational(self, verb: str, nouns: list[int]) -> Array:
        return self._times(nouns[0], self.sum_of_arguments(verb))

    def _frobenius(self, verb: str, nouns: list[int], join: np.ufunc) -> Array:
        return np.asarray(join(self._copy(verb, nouns, 0), self._copy(verb, nouns, 1)))

    def _times(self, row: int, dense: Array) -> Array:
        positions, weights = self.sums.cells(row)
        product = np.zeros(len(dense))
        product[positions] = dense[positions] * weights
        return product

    def _fit(self, slot: Slot, noun: int) -> Array:
        """Return, for each clause, the dot product of its argument with the phrase's."""
        return self.sums.dots(slot.rows, noun)[slot.of_clause]

    def _projective(self, verb: str, nouns: list[int]) -> Array:
        slots, weights = self.clauses_of(verb)
        for slot, noun in zip(slots, nouns, strict=True):
            weights = weights * self._fit(slot, noun)
        # A noun that is both a subject and an object is added once.
        both = Slot(*np.unique(np.concatenate([slot.rows[slot.of_clause] for slot in slots]), return_inverse=True))
        return self.sums.sum(both.rows, both.totals(np.tile(weights / len(slots), len(slots))))

    def _copy(self, verb: str, nouns: list[int], copied: int) -> Array:
        slots, counts = self.clauses_of(verb)
        weights = counts * self._fit(slots[1 - copied], nouns[1 - copied])
        return self._times(nouns[copied], self.sums.sum(slots[copied].rows, slots[copied].totals(weights)))

    def _relational_sentence(self, verb: str, nouns: list[int]) -> Vector:
        """Return Σ (Sᵢ ⊙ s) ⊗ (Oᵢ ⊙ o), as a product of matrices over the features of s and of o."""
        space, ((subjects, objects), counts) = self.sums.space, self.clauses_of(verb)
        features = ProductLabels(space.features, space.features)
        (left, left_columns), (right, right_columns) = map(self._narrowed, (subjects, objects), nouns)
        terms = np.diff(left.indptr)[subjects.of_clause] @ np.diff(right.indptr)[objects.of_clause].astype(np.float64)
        cells = len(left_columns) * len(right_columns)
        check_product_size(min(int(terms), cells))
        right = sparse.csr_array((counts, (subjects.of_clause, objects.of_clause))) @ right
        if max(cells, right.shape[0] * right.shape[1]) <= min(_DENSE_CELLS, terms):
            product = left.T.tocsr() @ right.toarray()
            filled = product != 0
            columns = np.add.outer(left_columns * space.shape[1], right_columns)[filled]
            weights = product[filled]
        else:
            product = (right.T.tocsr() @ left).T.tocsr()  # Transposing sorts the columns.
            columns = np.repeat(left_columns * space.shape[1], np.diff(product.indptr))
            columns += right_columns[product.indices]
            weights = product.data
        check_range(np.where(np.isnan(weights), np.inf, weights), "the relational model")
        return wrap_vector(columns, weights, features)

    def _narrowed(self, slot: Slot, noun: int) -> tuple[Matrix, Array]:
        """Return a slot's rows times the noun, on the columns where any is left, and those columns."""
        positions, weights = self.sums.cells(noun)
        shared = self.sums.sum(slot.rows, np.ones(len(slot.rows)))[positions] > 0
        rows = self.sums.matrix[slot.rows][:, positions[shared]]
        rows.data = rows.data * weights[shared][rows.indices]
        return rows, self.sums.columns(positions[shared]).astype(np.int64)


class _Kind(NamedTuple):
    """A kind of model: its patterns, and its formula, from the verb's clauses or from the words' vectors alone."""

    patterns: tuple[str, ...]
    of_clauses: Callable[[_Composer, str, list[int]], Array] | None = None
    #: For a subject and an object, where they give D² columns.
    of_sentence: Callable[[_Composer, str, list[int]], Vector] | None = None
    of_words: Callable[[Space, str, list[str]], Vector] | None = None


def _kronecker(space: Space, verb: str, nouns: list[str]) -> Vector:
    return OPERATORS["tensor"](*(space[noun] * space[verb] for noun in nouns))


_ANY, _SVO = tuple(PATTERNS), ("svo",)
_KINDS = {
    "relational": _Kind(_ANY, _Composer._relational, _Composer._relational_sentence),
    "projective": _Kind(_ANY, _Composer._projective),
    "copy_subject": _Kind(_SVO, functools.partial(_Composer._copy, copied=0)),
    "copy_object": _Kind(_SVO, functools.partial(_Composer._copy, copied=1)),
    "frobenius_add": _Kind(_SVO, functools.partial(_Composer._frobenius, join=np.add)),
    "frobenius_multiply": _Kind(_SVO, functools.partial(_Composer._frobenius, join=np.multiply)),
    "kronecker": _Kind(_ANY, of_words=_kronecker),
    "verb_only": _Kind(_ANY, of_words=lambda space, verb, _: space[verb]),
}
#: The patterns that each kind of model is defined for.
KINDS = {name: kind.patterns for name, kind in _KINDS.items()}


def needs_clauses(kind: str) -> bool:
    """Say whether a kind of model is built from clauses."""
    return _KINDS[kind].of_clauses is not None
