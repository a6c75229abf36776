"""What came of running laws."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from featurealg.algebra.space import Space
from featurealg.algebra.vector import Vector, features_of
from featurealg.laws.record import Law
from featurealg.runtime.display import printable, text_table

_MOST_SHOWN = 12


@dataclass(frozen=True)
class Result:
    """What came of running one law.

    Attributes
    ----------
    law : Law
    status : str
        "holds", "broken" or "vacuous" (fewer than 1 in 20 of the small cases, and of the drawn ones, met the antecedent
        and were non-trivial). For a refuted claim, "refuted" or "not refuted".
    cases, nontrivial : int
        How many cases were run, and how many of them put the claim to the test.
    counterexample : mapping or None
        The arguments on which it fails, shrunk.
    error : str or None
        The exception, if it failed by raising one.
    antecedent : int or None
        In how many cases the law's antecedent held, or for an equivalence one side. None if it has neither.
    terms : tuple
        What an operator or a measure gave on the counterexample.
    small : int
        How many of the cases were listed, the smallest first, before any was drawn.
    exhausted : str
        Which small cases were all tried and held, or "" if none were.
    """

    law: Law
    status: str
    cases: int
    nontrivial: int
    counterexample: Mapping[str, Any] | None = None
    error: str | None = None
    antecedent: int | None = None
    terms: tuple[Any, ...] = ()
    small: int = 0
    exhausted: str = ""

    @property
    def drawn(self) -> int:
        """How many of the cases were drawn: at random or, for a bound, by climbing toward where it is tight."""
        return 0 if self.law.refuted else self.cases - self.small

    @property
    def ok(self) -> bool:
        """Whether a true law held, or a refuted claim failed as stated."""
        return self.status in ("holds", "refuted")

    def _witness(self, said_before: bool = False) -> str:
        if self.error:
            error = f"{self.error.partition(':')[0]}, as above" if said_before else self.error
            return f"{describe(self.counterexample or {})} raises {printable(error)}"
        gives = f" gives {' against '.join(map(_term, self.terms))}" if self.terms else ""
        return describe(self.counterexample or {}) + gives

    def __str__(self) -> str:
        if self.counterexample is not None:
            return f"{self.law.name} is {self.status}: {self._witness()}"
        verdict = "holds" if self.status == "holds" else f"is {self.status}"
        tested = f"{self.law.name} {verdict}: {self.nontrivial:,} of {self.cases:,} cases put it to the test"
        return tested + f"; {self.drawn:,} were drawn, after every small one ({self.exhausted})" * bool(self.small)


@dataclass(frozen=True, repr=False)
class Report(Mapping[str, Result]):
    """A `Result` for each law, by name. Printing it gives a table."""

    _results: dict[str, Result]
    #: For an operator or a measure, groups of laws, of each of which one must hold.
    _needed: tuple[tuple[str, ...], ...] = ()

    @property
    def ok(self) -> bool:
        """Whether every result is ok.

        No operator obeys every law, so its full report is ok if it stores only features, and unites, intersects or
        pairs. A measure's is ok if it always gives a number, ignores column order and keeps to the range that it
        declares. That of both is ok if scores lift by minimum or by product.
        """
        if self._needed and all(name in self for group in self._needed for name in group):
            return all(any(self[name].ok for name in group) for group in self._needed)
        return all(result.ok for result in self.values())

    @property
    def obeyed(self) -> list[str]:
        """The names of the laws that held."""
        return [name for name, result in self.items() if result.status == "holds"]

    @property
    def broken(self) -> list[str]:
        """The names of the laws that failed, other than those known to be false."""
        return [name for name, result in self.items() if result.status == "broken"]

    def __bool__(self) -> bool:
        return self.ok

    def __getitem__(self, name: str) -> Result:
        return self._results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def _summary(self) -> str:
        tally = Counter(result.status.replace("holds", "held") for result in self.values())
        return ", ".join(f"{times} {status}" for status, times in tally.items())

    def __repr__(self) -> str:
        return f"<Report: {self._summary()}>"

    def __str__(self) -> str:
        extents = list(dict.fromkeys(result.exhausted for result in self.values() if result.exhausted))
        marks = {"": ""} | {extent: f"[{number}]" for number, extent in enumerate(extents, 1)}
        header = ("law", "status", "cases", "antecedent", "non-trivial", "drawn", "small", "", "formula")
        rows = []
        for name, r in self.items():
            counts = (r.cases, r.antecedent, r.nontrivial, r.drawn, r.small)
            rows.append((name, r.status, *counts, marks[r.exhausted], with_preconditions(r.law)))
        parts = [text_table(header, rows)]
        notes = [f"  {marks[extent]} {extent}" for extent in extents]
        parts += ["\n".join(["Every small case was tried before any was drawn:", *notes])] if notes else []
        failures, errors = [], set()
        for name, result in self.items():
            if result.counterexample is not None:
                failures.append(f"  {name}: {result._witness(result.error in errors)}")
                errors.add(result.error)
        parts += ["\n".join(["Counterexamples:", *failures])] if failures else []
        return "\n\n".join([*parts, self._summary()])


def with_preconditions(law: Law) -> str:
    return f"{law.formula}  [{law.preconditions}]" if law.preconditions else law.formula


def plain(value: Any) -> Any:
    """Return a case as lists and numbers, with a wide vector as its width and its weights by label."""
    if isinstance(value, Vector):
        if value.width <= _MOST_SHOWN:
            return value.to_numpy().tolist()
        return {"width": value.width, "weights": dict(zip(value.support.labels, value.weights.tolist(), strict=True))}
    if isinstance(value, Space):
        return {word: dict(value[word].top(value.shape[1])) for word in value}
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, np.ndarray):
        return value.tolist()
    return value if isinstance(value, str | int | float | None) else repr(value)


def describe(case: Mapping[str, Any]) -> str:
    """Return a case on one line, such as "u = (0, 1), v = (1, 0)"."""
    return ", ".join(f"{name} = {_text(value)}" for name, value in case.items())


def _term(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else _text(value)


def _text(value: Any) -> str:
    if isinstance(value, Space):
        rows = [f"{printable(word)}: {_by_label(value[word])}" for word in value.words[:3]]
        return f"{{{', '.join(rows + [f'… {len(value):,} words'] * (len(value) > 3))}}}"
    if isinstance(value, Vector) and value.width > _MOST_SHOWN:
        by_column = not features_of(value).named and value.width <= 10**6
        runs = _runs(value.to_numpy().tolist()) if by_column else []
        return f"({', '.join(runs)})" if 0 < len(runs) <= _MOST_SHOWN else _by_label(value)
    if isinstance(value, Vector | np.ndarray):
        return f"({', '.join(map(_text, value.to_numpy() if isinstance(value, Vector) else value))})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(_runs(value))}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{printable(key)}: {_text(item)}' for key, item in value.items())}}}"
    return f"{value:.10g}" if isinstance(value, float) else printable(repr(value))


def _by_label(vector: Vector) -> str:
    shown = [f"{printable(label)}: {weight:g}" for label, weight in vector.top(3)]
    more = [f"… {len(vector.weights):,} features"] * (len(vector.weights) > 3)
    return f"{{{', '.join(shown + more)}}}"


def _runs(items: list[Any] | tuple[Any, ...]) -> list[str]:
    """Return each item's text, with a long run of one text as "1 × 20"."""
    texts: list[str] = []
    for text, run in itertools.groupby(map(_text, items)):
        times = len(list(run))
        texts += [f"{text} × {times}"] if times > 4 else [text] * times
    return texts
