"""The laws that any way of composing vectors may or may not obey."""

import functools
import inspect
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from featurealg.algebra.operators import Operator, as_operator, takes_words
from featurealg.algebra.support import Support
from featurealg.algebra.vector import Vector, as_vector
from featurealg.laws import cases, verbs
from featurealg.laws.cases import Case, Cases, Source
from featurealg.laws.notation import COLUMN_ORDERS, Words, close, intersection, reordered, union, vec, within
from featurealg.laws.record import Chapter, Claim, Law
from featurealg.laws.small import remembering
from featurealg.runtime.errors import InputError

#: An operator that multiplies features out is given words whose product has about this many.
_MOST_FEATURES = 4096
_ROUNDING = 1e-9


class Composer:
    """An operator as a function of a list of vectors, and the phrases that it can be given."""

    def __init__(self, operator: Any) -> None:
        self.raw: Callable[[Words], Any]
        if callable(operator) and not isinstance(operator, Operator) and _takes_one(operator):
            self.raw, self.arity = operator, None
        elif callable(operator) or isinstance(operator, str):
            self.arity = as_operator(operator).arity
            # A plain function is called as it is, since an Operator would tidy away the zeros that it stores.
            function = operator if callable(operator) else as_operator(operator)
            self.raw = lambda words: function(*words)
        else:
            raise InputError(
                f"an operator is a name, or a function of two Vectors such as lambda u, v: u + v; got {operator!r:.80}."
            )
        self._composed = remembering(lambda *words: as_vector(self.raw(list(words))))

    def __call__(self, words: Words) -> Vector:
        return self._composed(*words)

    def fitted(self, phrases: Cases, words: int | None = None) -> Cases:
        """Return those cases, of lengths that the operator takes, and with few features if it multiplies them out.

        `words` is the length of the longest phrase, if the law builds it in steps.
        """

        def fit(source: Source) -> Cases:
            word = vec(1, 1, 1) if source.space is None else source.space[int(_shortest_row(source.space.matrix))]
            widths = {n: self._width_of([word] * n) for n in ([self.arity] if self.arity else (2, 3, 4))}
            taken = [n for n, width in widths.items() if width] or [self.arity or 2]
            if widths[taken[0]] >= max(word.width**2, 2):
                most = max(2, int(_MOST_FEATURES ** (1 / (words or taken[:2][-1]))))
                return cases.narrow(cases.of_lengths(phrases, *taken[:2]), most, keep_width=source.space is not None)
            lengths = [max(n, taken[0]) for n in source.lengths] if self.arity is None and 4 in taken else taken
            return cases.of_lengths(phrases, *dict.fromkeys(lengths))

        return cases.Listable(lambda source: fit(source)(source), lambda source: cases.shapes_of(fit(source), source))

    @property
    def takes_two(self) -> bool:
        if self.arity is not None:
            return self.arity == 2
        two, three = (self._width_of([vec(1, 1, 1)] * n) for n in (2, 3))
        return bool(two or not three)

    def folded(self) -> "Composer":
        """Return an operator of two vectors as one of any number, as phrases are composed."""
        if self.arity != 2:
            return self
        return Composer(lambda words: functools.reduce(lambda u, v: self([u, v]), words))

    def _width_of(self, words: Words) -> int:
        """Return the width of a phrase, or 0 if the operator raises. The laws will report that."""
        try:
            return self(words).width
        except Exception:
            return 0


def _accepts(function: Callable[..., Any], arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except TypeError:
        return False
    except ValueError:  # Some built-in functions do not say.
        pass
    return True


def _takes_one(function: Callable[..., Any]) -> bool:
    """Say whether a plain function takes one argument, which is then the list of words, and not two."""
    return _accepts(function, 1) and not _accepts(function, 2)


def _shortest_row(matrix: Any) -> Any:
    lengths = np.diff(matrix.indptr)
    return np.argmin(np.where(lengths > 0, lengths, matrix.nnz + 1))


def _spread(words: Words, *settings: Any) -> Case:
    """Return a phrase as the arguments u and v, then a law's settings, and then any more words."""
    u, v = (*words, None)[:2]
    return (u, v, *settings, words[2:]) if words[2:] else (u, v, *settings)


def _gathered(u: Vector, v: Vector | None, more: Any) -> Words:
    return [u, *([] if v is None else [v]), *more]


def _of_words(claim: Callable[[Words], Any]) -> Callable[..., Any]:
    """Return a function of a phrase as one of u, v and any more words."""
    return lambda u, v=None, more=(): claim(_gathered(u, v, more))


def _at_most(u: Vector, v: Vector) -> bool:
    return u.width == v.width and u <= (1 + 1e-12) * v


def operator_laws(operator: Any) -> Chapter:
    """Return the laws of an operator ∘, stated about this one."""
    chapter = Chapter("Laws of an operator", (operator_laws, (operator,)))
    if isinstance(operator, Operator) and takes_words(operator):
        # A model composes words that it knows, and not any vectors, so its laws are those of its kind.
        chapter.laws += verbs.LAWS_OF_MODEL[operator.name]
        return chapter
    op = Composer(operator)
    chapter.needed = (("stores_only_features",), ("unites", "intersects", "pairs_features"))
    phrases = op.fitted(cases.sentence)

    def phrases_with(settings: Cases) -> Cases:
        return cases.changed(cases.joined(phrases, settings), _spread)

    def filled(words: Words) -> bool:
        return cases.filled(*words)

    def gives_features(words: Words) -> bool:
        return bool(op(words).support)

    def law(
        formula: str,
        source: str,
        matters: Callable[[Words], object] = filled,
        shows: Callable[[Words], tuple[Any, ...]] = lambda words: (op(words),),
    ) -> Callable[[Claim], Law]:
        extras = {"matters": _of_words(matters), "shows": _of_words(shows)}
        state = functools.partial(chapter.law, formula, source, cases.changed(phrases, _spread), **extras)  # type: ignore[arg-type]
        return lambda claim: state(name=claim.__name__)(_of_words(claim))

    @law("every weight that u ∘ v stores is finite and above 0", "Eq 3", shows=lambda _: ())
    def stores_only_features(words: Words) -> bool:
        result = op.raw(words)
        stored = result.tocoo().data if sparse.issparse(result) else as_vector(result).weights
        return bool(np.all((stored > 0) & (stored < np.inf)))

    @law("F(u ∘ v) = F(u) ∪ F(v)", "Eq 10, 13")
    def unites(words: Words) -> bool:
        return op(words).support == union(word.support for word in words)

    @law("F(u ∘ v) = F(u) ∩ F(v)", "Eq 11, 14", lambda words: intersection(word.support for word in words))
    def intersects(words: Words) -> bool:
        return op(words).support == intersection(word.support for word in words)

    @law("F(u ∘ v) = F(u) × F(v)", "Eq 12")
    def pairs_features(words: Words) -> bool:
        phrase, supports = op(words), [word.support for word in words]
        as_wide = phrase.width == math.prod(word.width for word in words)
        return as_wide and phrase.support == functools.reduce(Support.product, supports)

    @law("F(u) ∩ F(v) ⊆ F(u ∘ v) ⊆ F(u) ∪ F(v)", "§4.3")
    def lies_between(words: Words) -> bool:
        phrase, supports = op(words), [word.support for word in words]
        return phrase.width == words[0].width and intersection(supports) <= phrase.support <= union(supports)

    def in_other_orders(words: Words) -> tuple[Vector, ...]:
        return tuple(map(op, [words, words[::-1], *([words[1:] + words[:1]] if words[2:] else [])]))

    if op.arity != 1:

        @law(
            "F(u ∘ v) = F(v ∘ u)", "Eq 1", lambda words: len(set(words)) > 1 and gives_features(words), in_other_orders
        )
        def ignores_word_order(words: Words) -> bool:
            first, *others = in_other_orders(words)
            return all(other.support == first.support for other in others)

    def grouped(u: Vector, v: Vector, w: Vector) -> tuple[Vector, Vector]:
        return op([op([u, v]), w]), op([u, op([v, w])])

    if op.takes_two:

        @chapter.law(
            "(u ∘ v) ∘ w = u ∘ (v ∘ w)",
            "",
            op.fitted(cases.words(3), words=3),
            matters=lambda *three: cases.filled(*three, *grouped(*three)),
            shows=grouped,
        )
        def associative(u: Vector, v: Vector, w: Vector) -> bool:
            return close(*grouped(u, v, w), _ROUNDING)

    def rescaled(u: Vector, v: Vector | None = None, c: float = 2, more: Any = ()) -> tuple[Vector, Vector]:
        return op(_gathered(c * u, v, more)), op(_gathered(u, v, more))

    @chapter.law("F(c·u ∘ v) = F(u ∘ v)", "Eq 3", phrases_with(cases.factors), shows=rescaled)
    def ignores_scale(u: Vector, v: Vector | None = None, c: float = 2, more: Any = ()) -> bool:
        scaled, plain = rescaled(u, v, c, more)
        return scaled.support == plain.support

    def moved(u: Vector, v: Vector | None = None, columns: str = "reversed", more: Any = ()) -> tuple[Vector, Vector]:
        words = _gathered(u, v, more)
        before, after = op([reordered(word, columns) for word in words]), op(words)
        if after.width == u.width:
            return before, reordered(after, columns)
        # There is no telling how the columns of a wider result move, but its weights must be the same ones.
        return Vector([*np.sort(before.weights), 0]), Vector([*np.sort(after.weights), 0])

    @chapter.law(
        "πu ∘ πv = π(u ∘ v), where π moves columns", "", phrases_with(cases.one_of(*COLUMN_ORDERS)), shows=moved
    )
    def ignores_column_order(u: Vector, v: Vector | None = None, columns: str = "reversed", more: Any = ()) -> bool:
        return close(*moved(u, v, columns, more), _ROUNDING)

    def lifting(formula: str, source: str, order: str, entails: Claim) -> Callable[[Claim], Law]:
        return chapter.law(
            formula,
            source,
            op.fitted(cases.sentences(order)),
            when=lambda premise, hypothesis: all(map(entails, premise, hypothesis)),
            matters=lambda premise, hypothesis: premise != hypothesis and gives_features(premise),
            shows=lambda premise, hypothesis: (op(premise), op(hypothesis)),
        )

    @lifting("uᵢ ⊑ vᵢ ⇒ u₁ ∘ u₂ ⊑ v₁ ∘ v₂", "§4.1", "inclusion", within)
    def lifts_inclusion(premise: Words, hypothesis: Words) -> bool:
        return within(op(premise), op(hypothesis))

    @lifting("uᵢ ≤ vᵢ ⇒ u₁ ∘ u₂ ≤ v₁ ∘ v₂", "§5", "dominance", Vector.__le__)
    def lifts_dominance(premise: Words, hypothesis: Words) -> bool:
        return _at_most(op(premise), op(hypothesis))

    @law("u ∘ v ⊑ u and u ∘ v ⊑ v", "§4.1", gives_features)
    def entails_its_words(words: Words) -> bool:
        phrase = op(words)
        return all(within(phrase, word) for word in words)

    @law("u ⊑ u ∘ v and v ⊑ u ∘ v", "§4.1")
    def is_entailed_by_its_words(words: Words) -> bool:
        phrase = op(words)
        return all(within(word, phrase) for word in words)

    @law("u ∘ v ≤ u and u ∘ v ≤ v", "§5", gives_features)
    def is_dominated_by_its_words(words: Words) -> bool:
        phrase = op(words)
        return all(_at_most(phrase, word) for word in words)

    return chapter
