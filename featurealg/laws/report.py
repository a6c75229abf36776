"""What came of running laws."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from featurealg.algebra.vector import Vector
from featurealg.laws.law import Law
from featurealg.laws.operators import FEATURE_LAWS
from featurealg.runtime.display import printable, text_table

_MOST_SHOWN = 12


@dataclass(frozen=True)
class Result:
    """What came of running one law.

    Attributes
    ----------
    law : Law
    status : str
        "holds", "broken" or "vacuous" (no case was non-trivial). For a refuted claim, "refuted" or "not refuted".
    cases, nontrivial : int
        How many cases were run, and how many of them put the claim to the test.
    counterexample : mapping or None
        The arguments on which it fails, shrunk.
    error : str or None
        The exception, if it failed by raising one.
    """

    law: Law
    status: str
    cases: int
    nontrivial: int
    counterexample: Mapping[str, Any] | None = None
    error: str | None = None

    @property
    def ok(self) -> bool:
        """Whether a true law held, or a refuted claim failed as stated."""
        return self.status in ("holds", "refuted")


@dataclass(frozen=True, repr=False)
class Report(Mapping[str, Result]):
    """A `Result` for each law, by name. Printing it gives a table."""

    _results: dict[str, Result]
    _of_operator: bool = False

    @property
    def ok(self) -> bool:
        """Whether every result is ok.

        No operator obeys every law, so its report is ok if it stores only features, and unites, intersects or pairs.
        """
        if self._of_operator and {"stores_only_features", *FEATURE_LAWS} <= self.keys():
            return self["stores_only_features"].ok and any(self[name].ok for name in FEATURE_LAWS)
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
        rows = [(name, r.status, r.cases, r.nontrivial, with_preconditions(r.law)) for name, r in self.items()]
        parts = [text_table(("law", "status", "cases", "non-trivial", "formula"), rows)]
        failures = [
            f"  {name}: {describe(result.counterexample)}{f' raises {printable(result.error)}' if result.error else ''}"
            for name, result in self.items()
            if result.counterexample is not None
        ]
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
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


def describe(case: Mapping[str, Any]) -> str:
    """Return a case on one line, such as "u = (0, 1), v = (1, 0)"."""
    return ", ".join(f"{name} = {_text(value)}" for name, value in case.items())


def _text(value: Any) -> str:
    if isinstance(value, Vector) and value.width > _MOST_SHOWN:
        shown = [f"{printable(label)}: {weight:g}" for label, weight in value.top(3)]
        more = [f"… {len(value.weights):,} features"] * (len(value.weights) > 3)
        return f"{{{', '.join(shown + more)}}}"
    if isinstance(value, Vector | np.ndarray):
        return f"({', '.join(map(_text, value.to_numpy() if isinstance(value, Vector) else value))})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_text, value))}]"
    return f"{value:g}" if isinstance(value, float) else repr(value)
