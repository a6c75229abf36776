"""Plots, which need the `plot` extra. Each returns a matplotlib Figure, and draws on `ax` if one is given."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from featurealg.algebra.elementwise import ELEMENTWISE
from featurealg.algebra.space import Space, check_space
from featurealg.corpus.tokens import read_words
from featurealg.evaluation.metrics import levels_of
from featurealg.evaluation.report import Report
from featurealg.phrases.lookup import compose_phrases
from featurealg.runtime.blocks import Array, slices_by_cost
from featurealg.runtime.checks import check_choice, check_integer, import_extra
from featurealg.runtime.display import printable
from featurealg.runtime.errors import InputError

_CELLS_PER_BLOCK = 2**22
#: A legend of more curves than this would hide them, so it goes below.
_MOST_IN_INSET = 5
_BELOW_LEGEND = 0.8


def plot_distributions(report: Report, system: str | None = None, *, ax: Any = None) -> Any:
    """Draw the scores of true and false pairs, as in Figure 1 of Kartsaklis and Sadrzadeh.

    Dashed lines are the means, and the solid line is the threshold with the best informedness (the true positive
    rate less the false). `system` is by default the report's first. Unknown pairs and scores of -inf are left out.
    """
    from sklearn.metrics import roc_curve

    system = system or next(iter(report.results))
    scores = report[system].scores
    labels, scores = _labels(report)[np.isfinite(scores)], scores[np.isfinite(scores)]
    if labels.all() or not labels.any():
        raise InputError(f"{system} lacks finite scores for one of the classes. Plot another system.")
    ax = _axes(ax)
    edges = np.histogram_bin_edges(scores, 30)
    for value, name, color, dark in ((True, "entails", "C0", "navy"), (False, "does not", "C1", "saddlebrown")):
        ax.hist(scores[labels == value], edges, alpha=0.55, color=color, label=name)
        ax.axvline(scores[labels == value].mean(), ymax=_BELOW_LEGEND, color=dark, ls="--", zorder=3, label="its mean")
    false_rate, true_rate, cuts = roc_curve(labels, scores, drop_intermediate=False)
    best = cuts[1 + np.argmax((true_rate - false_rate)[1:])]
    ax.axvline(best, ymax=_BELOW_LEGEND, color="black", linewidth=2.5, label="best threshold")
    ax.set(xlabel=_literal(system), ylabel="pairs", ylim=(0, ax.get_ylim()[1] / _BELOW_LEGEND))
    ax.yaxis.get_major_locator().set_params(integer=True)
    ax.legend(fontsize="small", loc="upper center", ncols=3, frameon=False)
    return ax.figure


def plot_roc(report: Report, systems: Iterable[str] | None = None, *, ax: Any = None) -> Any:
    """Draw the ROC curve of each of `systems`, by default all. Baselines are dashed."""
    from sklearn.metrics import auc, roc_curve

    curves, lines = _curves(report, systems), []
    ax = _axes(ax, len(curves))
    for name, labels, levels, style in curves:
        x, y, _ = roc_curve(labels, levels)
        lines += ax.plot(x, y, **style, label=f"{name} ({auc(x, y):.3f})")
    ax.plot([0, 1], [0, 1], ":", color="gray", linewidth=1)
    return _finish_curves(ax, lines, "false positive rate", "true positive rate", "AUC")


def plot_precision_recall(report: Report, systems: Iterable[str] | None = None, *, ax: Any = None) -> Any:
    """Draw the precision-recall curve of each of `systems`, by default all. Baselines are dashed."""
    from sklearn.metrics import average_precision_score, precision_recall_curve

    curves, lines = _curves(report, systems), []
    ax = _axes(ax, len(curves))
    for name, labels, levels, style in curves:
        precision, recall, _ = precision_recall_curve(labels, levels)
        label = f"{name} ({average_precision_score(labels, levels):.3f})"
        lines += ax.plot(recall, precision, **style, drawstyle="steps-post", label=label)
        if len(lines) == 1:  # What guessing gets on the first system's pairs.
            ax.axhline(labels.mean(), linestyle=":", color="gray", linewidth=1)
    return _finish_curves(ax, lines, "recall", "precision", "average precision")


def plot_support_sizes(
    space: Space,
    sentences: Iterable[str],
    compose: str | Sequence[str] = ("add", "multiply", "min"),
    *,
    max_length: int = 20,
    ax: Any = None,
) -> Any:
    """Draw the mean number of features of a sentence against its length, as in Figure 2 of Kartsaklis and Sadrzadeh.

    Sentences are read as the space's corpus was. Unknown words are dropped, and then sentences past `max_length`.
    `compose` names element-wise operators.

    Examples
    --------
    >>> space = Space([[1, 1, 0], [0, 1, 1]], ["red", "car"])
    >>> figure = plot_support_sizes(space, ["car", "red car"], "add")
    >>> figure.axes[0].lines[0].get_xydata().tolist()
    [[1.0, 2.0], [2.0, 3.0]]
    """
    operators = [compose] if isinstance(compose, str) else list(compose)
    for name in operators:
        check_choice("element-wise composition", name, ELEMENTWISE)
    by_length = _rows_by_length(check_space(space), sentences, check_integer("max_length", max_length))
    ax = _axes(ax)
    for name, style in zip(operators, ("o-", "s-", "x--", "+:") * len(operators), strict=False):
        # A product has the features of the minimum, which cannot underflow in a long sentence.
        how = "min" if name == "multiply" else name
        ax.plot(list(by_length), [_mean_size(space, rows, how) for rows in by_length.values()], style, label=name)
    ax.set(xlabel="words in the sentence", ylabel=f"mean features, of {space.shape[1]:,}")
    ax.xaxis.get_major_locator().set_params(integer=True)
    ax.legend(fontsize="small")
    return ax.figure


def plot_report(report: Report) -> Any:
    """Draw a report's two kinds of curve, and its first system's distributions."""
    figure = _figure(3, len(report.results))
    for plot, ax in zip((plot_roc, plot_precision_recall, plot_distributions), figure.subplots(1, 3), strict=True):
        plot(report, ax=ax)
    return figure


def _rows_by_length(space: Space, sentences: Iterable[str], max_length: int) -> dict[int, Array]:
    if isinstance(sentences, str):
        raise InputError("expected a list of sentences, got one string. Split it first.")
    found: dict[int, list[list[int]]] = {}
    for sentence in sentences:
        rows = [space.row(word) for word in read_words(space, sentence) if word in space]
        if 0 < len(rows) <= max_length:
            found.setdefault(len(rows), []).append(rows)
    if not found:
        raise InputError(f"no sentence has from 1 to {max_length} known words. Check the space, or raise max_length.")
    return {length: np.array(found[length]) for length in sorted(found)}


def _mean_size(space: Space, rows: Array, how: str) -> float:
    blocks = slices_by_cost(space.support_sizes[rows].sum(axis=1) + 1, _CELLS_PER_BLOCK)
    return float(sum(compose_phrases(space, rows[block], how).matrix.nnz for block in blocks) / len(rows))


def _figure(panels: int, curves: int) -> Any:
    size = (5.2 * panels, 4.2 + (0.18 * (curves + 2) if curves > _MOST_IN_INSET else 0))
    return import_extra("matplotlib.figure", "plot").Figure(figsize=size, layout="constrained")


def _axes(ax: Any, curves: int = 0) -> Any:
    return ax or _figure(1, curves).subplots()


def _literal(text: str) -> str:
    """Keep a name from being read as mathematics, and its control characters from breaking an SVG."""
    return printable(text).replace("$", r"\$")


def _labels(report: Report) -> Array:
    if report.labels is None:
        raise InputError("this plot needs pairs labeled true or false, and these have only grades.")
    return report.labels


def _curves(report: Report, systems: Iterable[str] | None) -> list[tuple[str, Array, Array, dict[str, Any]]]:
    """Return the name, labels, ranks and line style of each system that has a curve."""
    names, curves = [systems] if isinstance(systems, str) else list(systems or report.results), []
    colormaps = import_extra("matplotlib", "plot").colormaps
    colors = colormaps["tab10"] if len(names) <= 10 else colormaps["turbo"].resampled(len(names))
    for number, name in enumerate(names):
        result, labels = report[name], _labels(report)
        rows = ~np.isnan(result.scores) | (report.settings["unknown"] not in ("skip", "skipped"))
        if result.coverage and labels[rows].any() and not labels[rows].all():
            style = {"color": colors(number), "linestyle": "--" if result.baseline else "-"}
            curves.append((_literal(name), labels[rows], levels_of(result.scores[rows]), style))
    return curves


def _finish_curves(ax: Any, lines: list[Any], x: str, y: str, title: str) -> Any:
    ax.set(xlabel=x, ylabel=y, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    place: dict[str, Any] = {"loc": "lower right" if title == "AUC" else "best"}
    if len(lines) > _MOST_IN_INSET:
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 4.5}
    ax.legend(handles=lines, title=title, fontsize="small", **place)
    return ax.figure
