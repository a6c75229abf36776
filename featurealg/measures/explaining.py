"""Why a pair has its score: the features that carry it, and those that count against it."""

import html
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.canonical import look_up
from featurealg.algebra.sources import by_name
from featurealg.algebra.vector import Vector, as_vector, features_of
from featurealg.measures import accounts
from featurealg.measures.factors import TAIL
from featurealg.measures.record import Measure
from featurealg.measures.requests import check_options
from featurealg.measures.rows import row_cache
from featurealg.measures.scoring import as_rows, request_for, score
from featurealg.measures.table import MeasureLike, as_measure
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_integer, import_extra
from featurealg.runtime.display import cell_text, printable, text_table

_SHOWN = 10


class Feature(NamedTuple):
    """A feature, its weight on each side, and its effect on the score."""

    label: str
    premise: float
    hypothesis: float
    effect: float


class Explanation:
    """A score, feature by feature. `explain` makes one; it prints as a table, in a terminal or a notebook.

    Attributes
    ----------
    measure : str
    score : float
    basis : str
        The measure that the effects are in. It is `measure`, unless that is built on a sum without being one:
        bal_apinc is explained by apinc, inclusion by weeds_prec.
    basis_score : float
    baseline : float
        The part of `basis_score` that no feature carries. It is 0, except for an empty premise and in sapinc,
        which counts the premise's zeros as hits.
    """

    _adds_up = True

    def __init__(self, u: Vector, v: Vector, measure: Measure, normalize: str | None, options: dict[str, Any]) -> None:
        chosen = check_options(measure, normalize, options)
        basis = accounts.basis_of(measure)
        own = {name: value for name, value in chosen.items() if name in basis.options}
        premise, hypothesis = as_rows(u)[0], as_rows(v)[0]
        request = request_for(premise, hypothesis, basis, normalize, own)
        self.measure, self.basis, self._matched = measure.name, basis.name, request.matched
        self.score: float = score(u, v, measure, normalize=normalize, **options)
        self.basis_score: float = score(u, v, basis, normalize=normalize, **own)

        either = u.support | v.support
        self._columns, self._labels = either.columns, features_of(either)
        self._u, self._v = (look_up(side.support.columns, side.weights, either.columns) for side in (u, v))
        tail = row_cache(premise).prepare(request, None, 1).summary[0, TAIL]
        entropy = None if request.context_entropy is None else request.context_entropy[either.columns]
        self._parts, self._costs, self.baseline, self._adds_up = accounts.account(
            accounts.Aligned(self._u, self._v, request, tail, entropy, either.columns)
        )
        self._shared, self._missing = (self._u > 0) & (self._v > 0), (self._u > 0) & (self._v == 0)

    @cached_property
    def supporting(self) -> list[Feature]:
        """The features that carry the score, strongest first. The effect is what each adds."""
        return self._for(None)

    @cached_property
    def opposing(self) -> list[Feature]:
        """The features that count against the score, costliest first. The effect is what each takes from the best."""
        return self._against(None)

    @cached_property
    def parts(self) -> dict[str, float] | None:
        """Each feature's part, by label. With `baseline` they add up to `basis_score`.

        It is None for slqs, a median, and for a user's measure, whose effects are what the score loses when the
        hypothesis loses a shared feature, or the pair any other.
        """
        if not self._adds_up:
            return None
        return {part.label: part.effect for part in self._listed(self._parts != 0, self._parts, None)}

    def as_dict(self, top: int = _SHOWN) -> dict[str, Any]:
        """Return the score with its `top` features: for and against it, and in both sides or the premise alone."""
        top = check_integer("top", top, 0)
        lists = {
            "supporting": self._for(top),
            "opposing": self._against(top),
            "shared": self._listed(self._shared, self._parts, top),
            "missing": self._listed(self._missing, 0.0 - self._costs, top, costliest=True),
        }
        return {
            **{name: getattr(self, name) for name in ("measure", "score", "basis", "basis_score", "baseline")},
            "shared_count": int(self._shared.sum()),
            "missing_count": int(self._missing.sum()),
            **{name: [feature._asdict() for feature in features] for name, features in lists.items()},
        }

    def plot(self, top: int = _SHOWN, ax: Any = None) -> Any:
        """Draw the `top` features for and against as bars, and return the axes. It needs the plot extra."""
        top = check_integer("top", top)
        features = self._for(top) + self._against(top)[::-1]
        if ax is None:
            pyplot = import_extra("matplotlib.pyplot", "plot")
            ax = pyplot.subplots(figsize=(7, 1.6 + 0.25 * len(features)), layout="constrained")[1]
        effects = np.array([feature.effect for feature in features])
        # An infinite cost runs off the edge of the finite ones.
        reach = 1.1 * np.abs(effects[np.isfinite(effects)]).max(initial=0) or 1.0
        ax.barh(range(len(features)), effects.clip(-reach), color=np.where(effects < 0, "#d55e00", "#0072b2").tolist())
        ax.set_yticks(range(len(features)), [printable(feature.label) for feature in features], parse_math=False)
        ax.axvline(0, color="black", linewidth=0.8)
        ax.set(xlabel=f"effect on {self.basis}", ylim=(len(features), -1))
        ax.set_title(self._headline(), fontsize="medium", wrap=True)
        return ax

    def _for(self, top: int | None) -> list[Feature]:
        # Smoothing gives a little to every feature of the hypothesis, which is no evidence.
        counted = self._shared if self._matched else self._u > 0
        free = (self._costs == 0) & (self.basis == "neg_sapinc_deficit")
        return self._listed(counted & ((self._parts > 0) | free), self._parts, top)

    def _against(self, top: int | None) -> list[Feature]:
        return self._listed(self._costs > 0, 0.0 - self._costs, top, costliest=True)

    def _listed(self, chosen: Array, effects: Array, top: int | None, costliest: bool = False) -> list[Feature]:
        at = np.flatnonzero(chosen)
        at = at[np.lexsort((-self._u[at], effects[at] if costliest else -effects[at]))][:top]
        labels = (self._labels[column] for column in self._columns[at].tolist())
        return list(map(Feature, labels, self._u[at].tolist(), self._v[at].tolist(), effects[at].tolist()))

    def _headline(self) -> str:
        built_on = "" if self.basis == self.measure else f", built on {self.basis} {cell_text(self.basis_score)}"
        shared, size = int(self._shared.sum()), np.count_nonzero(self._u)
        overlap = f"The hypothesis has {shared:,} of the premise's {size:,} features."
        return f"{self.measure} {cell_text(self.score)}{built_on}. {overlap if size else 'The premise is empty.'}"

    def _tables(self) -> list[tuple[tuple[str, ...], list[Feature]]]:
        sides = {"for": self._for(_SHOWN), "against": self._against(_SHOWN)}
        return [((title, *Feature._fields[1:]), rows) for title, rows in sides.items() if rows]

    def __repr__(self) -> str:
        return "\n\n".join([self._headline(), *(text_table(*table) for table in self._tables())])

    def _repr_html_(self) -> str:
        def line(tag: str, cells: tuple[object, ...]) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(cell_text(cell))}</{tag}>' for cell in cells)}</tr>"

        tables = (
            f"<table>{line('th', header)}{''.join(line('td', row) for row in rows)}</table>"
            for header, rows in self._tables()
        )
        # The classes stop a notebook from reading dollar signs in labels as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(self._headline())}</p>{"".join(tables)}</div>'
        )


def explain(
    u: Any, v: Any, measure: MeasureLike = "apinc", *, normalize: str | None = None, **options: Any
) -> Explanation:
    """Show which features carry the score of u ⊢ v, and which count against it.

    `u` and `v` are Vectors or 1-D arrays; the other arguments are those of `score`.

    Examples
    --------
    >>> names = ["bark", "fur", "purr"]
    >>> why = explain(Vector([3, 1, 0], names), Vector([0, 2, 2], names), "weeds_prec")
    >>> why.parts, why.opposing
    ({'fur': 0.25}, [Feature(label='bark', premise=3.0, hypothesis=0.0, effect=-0.75)])
    """
    premise, hypothesis = map(as_vector, by_name(u, v))
    return Explanation(premise, hypothesis, as_measure(measure), normalize, options)
