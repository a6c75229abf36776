"""Users' own laws."""

import functools
import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, overload

import numpy as np
from hypothesis import strategies as st

from featurealg.laws import cases as shapes
from featurealg.laws.cases import Case, Cases
from featurealg.laws.record import Chapter, Claim, Law, chapter_at
from featurealg.runtime.checks import did_you_mean
from featurealg.runtime.errors import InputError
from featurealg.runtime.functions import name_of

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
_VECTOR = r"(\w+\.)*Vector"
_PHRASE = rf"(\w+\.)*(list|List|Sequence)(\[{_VECTOR}\])?"


@overload
def law(claim: Claim, /, **settings: Any) -> Law: ...
@overload
def law(**settings: Any) -> Callable[[Claim], Law]: ...
def law(
    claim: Claim | None = None,
    /,
    *,
    when: Claim | None = None,
    matters: Claim | None = None,
    cases: st.SearchStrategy[Case] | None = None,
    **values: Any,
) -> Any:
    """Make a `Law` of a function that says whether a claim holds in one case. Run it with `check(laws=...)`.

    Each parameter is a Vector, or a phrase if it is annotated as a `list`. The phrases of a case have one length.
    The first line of the docstring is the law's formula.

    Parameters
    ----------
    when : callable, optional
        The antecedent, a function of the same arguments. A law whose antecedent is seldom met is reported as vacuous.
    matters : callable, optional
        Whether a case puts the claim to the test. By default it does unless a vector is empty.
    cases : Hypothesis strategy of tuples, optional
        Draw the arguments from this alone. Then no small cases are listed, and only Hypothesis shrinks.
    **values
        For a parameter that is no vector, a list of its values, as in `c=[0.5, 2]`.

    Examples
    --------
    >>> from featurealg import laws
    >>> @laws.law(when=lambda u, v, w: u <= v)
    ... def taking_away_keeps_order(u, v, w):
    ...     return w.without(u) <= w.without(v)
    >>> print(laws.check(laws=taking_away_keeps_order)["taking_away_keeps_order"])
    taking_away_keeps_order is broken: u = (0), v = (1), w = (1)
    """
    if claim is None:
        return functools.partial(law, when=when, matters=matters, cases=cases, **values)
    for role, given in (("a law", claim), ("when", when), ("matters", matters)):
        if given is not None and not callable(given):
            raise InputError(f"{role} is made of a function of a case's arguments; got {given!r:.80}.")
    name, signature = name_of(claim), inspect.signature(claim)
    if cases is None:
        drawn, count = _cases_for(name, signature, values)
        for role, given in (("when", when), ("matters", matters)):
            _check_takes(role, given, name, list(signature.parameters)[:count])
    elif values or not isinstance(cases, st.SearchStrategy):
        raise InputError("cases is a Hypothesis strategy that draws all the arguments, such as included_pairs().")
    else:
        drawn = lambda _: cases.map(lambda case: case if isinstance(case, tuple) else (case,))  # noqa: E731
    chapter = Chapter(name, (chapter_at, (f"{claim.__module__}:{getattr(claim, '__qualname__', name)}",)))
    formula = (inspect.getdoc(claim) or "").partition("\n")[0] if inspect.isfunction(claim) else ""
    fixed = cases is not None or _holds_vectors(list(values.values()))
    state = chapter.law(
        formula,
        "",
        drawn,
        when=when and _answering(when, "when"),
        matters=matters or _has_features,
        name=name,
        may_be_cut=not fixed,
    )
    return state(_answering(claim, name))


def _holds_vectors(part: Any) -> bool:
    return next(shapes.vectors_in(part), None) is not None


def _has_features(*case: Any) -> bool:
    return shapes.filled(*(part for part in case if _holds_vectors(part)))


def _answering(function: Claim, name: str) -> Claim:
    """Refuse what is neither True nor False. A forgotten `return`, or a Vector, would pass for one of them."""

    @functools.wraps(function)
    def answer(*case: Any) -> bool:
        given = function(*case)
        if not isinstance(given, bool | np.bool_):
            raise InputError(f"{name} must return True or False; got {type(given).__name__}.")
        return bool(given)

    return answer


def _check_takes(role: str, function: Claim | None, name: str, arguments: list[str]) -> None:
    try:
        if function is not None:
            inspect.signature(function).bind(*arguments)
    except TypeError:
        raise InputError(f"{role} must take the arguments of {name}: {', '.join(arguments)}.") from None


def _cases_for(name: str, signature: inspect.Signature, values: dict[str, Any]) -> tuple[Cases, int]:
    """Return cases that fit a function's parameters, and how many of those they fill."""
    positional = [each for each in signature.parameters.values() if each.kind in _POSITIONAL]
    for key, given in values.items():
        if key not in (known := [each.name for each in positional]):
            near = did_you_mean(key, [*known, "when", "matters", "cases"])
            raise InputError(f"{name} has no parameter {key!r}.{near}")
        if not (isinstance(given, list | tuple | range) and given):
            raise InputError(f"{key} takes a list of values, as in {key}=[0.5, 2]. Give a strategy as cases=.")
    while positional and positional[-1].default is not positional[-1].empty and positional[-1].name not in values:
        positional.pop()
    if not positional:
        raise InputError(f"{name} takes no arguments. Name each vector, as in {name}(u, v), or give cases=.")
    choices = {each.name: [each.default] for each in positional if each.default is not each.empty} | values
    sorts = {each.name: _sort_of(each) for each in positional if each.name not in choices}
    vectors, phrases = ([key for key in sorts if sorts[key] == sort] for sort in ("vector", "phrase"))
    parts = [*_related_vectors(len(vectors)), *_related_phrases(len(phrases))]
    order = [*vectors, *phrases, *choices]
    places = [order.index(each.name) for each in positional]
    every = shapes.joined(*parts, *(shapes.one_of(*given) for given in choices.values()))
    return shapes.changed(every, lambda *case: tuple(case[at] for at in places)), len(positional)


def _sort_of(parameter: inspect.Parameter) -> str:
    hint = parameter.annotation
    text = hint if isinstance(hint, str) else inspect.formatannotation(hint)
    if hint in (parameter.empty, Any, "Any") or re.fullmatch(_VECTOR, text):
        return "vector"
    if re.fullmatch(_PHRASE, text):
        return "phrase"
    name = parameter.name
    raise InputError(
        f"{name}: {text} is no Vector or list of them. List its values, as in {name}=[...], or give cases=."
    )


def _related_vectors(n: int) -> Iterable[Cases]:
    """Yield cases of n vectors in which inclusion, dominance and equality are common, so that antecedents are met."""
    if n == 3:
        yield shapes.either(shapes.chains, shapes.joined(shapes.pairs, shapes.words(1)))
    elif n:
        parts: Sequence[Cases] = [shapes.pairs] * (n // 2) + [shapes.words(1)] * (n % 2)
        yield from parts


def _related_phrases(n: int) -> Iterable[Cases]:
    if n == 2:
        yield shapes.either(shapes.phrases(2), shapes.either(*map(shapes.sentences, ("inclusion", "dominance"))))
    elif n:
        yield shapes.phrases(n)
