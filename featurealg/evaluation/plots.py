"""Plots, which need the `plot` extra. Each returns a matplotlib Figure, and draws on `ax` if one is given."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from featurealg.algebra.elementwise import ELEMENTWISE
from featurealg.algebra.space import Space, check_space
from featurealg.corpus.tokens import read_words
from featurealg.evaluation.metrics import levels_of
from featurealg.evaluation.report import Report, Reports
from featurealg.phrases.lookup import compose_phrases
from featurealg.runtime.blocks import Array, slices_by_cost
from featurealg.runtime.checks import check_choice, check_integer, import_extra
from featurealg.runtime.display import printable
from featurealg.runtime.errors import InputError

_CELLS_PER_BLOCK = 2**22
#: A legend of more curves than this would hide them, so it goes below.
_MOST_IN_INSET = 5
_BELOW_LEGEND = 0.8
#: The size of a panel, and the height of a system's row, in inches.
_PANEL, _ROW = (5.2, 4.2), 0.2
_UNIT = (-0.02, 1.02)
_DASHES: list[Any] = ["-", (0, (5, 2)), (0, (1, 1)), (0, (6, 1.5, 1, 1.5)), (0, (2, 3)), (0, (6, 1, 1, 1, 1, 1))]
Style: TypeAlias = dict[str, Any]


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
    ax.xaxis.get_major_locator().set_params(nbins=5)  # Scores have long labels, such as -0.025.
    ax.legend(fontsize="small", loc="upper center", ncols=3, frameon=False)
    return ax.figure


def plot_roc(report: Report | Reports, systems: Iterable[str] | None = None, *, ax: Any = None) -> Any:
    """Draw the ROC curve of each of `systems`, by default all, in a panel for each gold set."""
    return _panels(_draw_roc, report, systems, ax)


def plot_precision_recall(report: Report | Reports, systems: Iterable[str] | None = None, *, ax: Any = None) -> Any:
    """Draw the precision-recall curve of each of `systems`, by default all, in a panel for each gold set."""
    return _panels(_draw_precision_recall, report, systems, ax)


def plot_estimates(
    report: Report | Reports, systems: Iterable[str] | None = None, *, metric: str | None = None, ax: Any = None
) -> Any:
    """Draw a metric, by default the first, with its interval: a row for each system, and a panel for each gold set."""
    reports = _by_name(report, metric)
    styles = _styles(reports.values(), systems)
    size = (1.2 + 0.075 * max(map(len, styles)) + 3.2 * len(reports), 1.2 + _ROW * len(styles))
    for (name, each), panel in zip(reports.items(), axes := _row_of_axes(ax, len(reports), size), strict=True):
        _draw_estimates(panel, each, styles, metric)
        panel.set_title(_literal(name or ""))
        panel.tick_params(labelleft=panel is axes[0])
    return axes[0].figure


def plot_report(report: Report | Reports, *, metric: str | None = None) -> Any:
    """Draw a row for each gold set: the estimates, both kinds of curve, and the first system's distributions.

    A system looks the same throughout, and one legend serves all. A graded set has only its estimates.
    """
    reports = _by_name(report, metric)
    styles, labeled = _styles(reports.values(), None), any(each.labels is not None for each in reports.values())
    names = 0.075 * max(map(len, styles))
    width, columns = names + 4 + 11.5 * labeled, max(1, int(15 / (names + 1)))
    legend = (0.3 + 0.22 * -(-len(styles) // columns)) * labeled
    figure = _figure((width, max(3.8, 1 + _ROW * len(styles)) * len(reports) + legend))
    rows = figure.subplots(len(reports), 4 if labeled else 1, squeeze=False)
    for (name, each), (first, *others) in zip(reports.items(), rows, strict=True):
        _draw_estimates(first, each, styles, metric)
        first.set_title(_literal(name or ""), loc="left", fontweight="bold")
        if each.labels is not None:
            _draw_roc(others.pop(0), each, styles)
            _draw_precision_recall(others.pop(0), each, styles)
            with contextlib.suppress(InputError):  # The first system may have scored one class only.
                plot_distributions(each, ax=others[0])
                others.pop()
        for unused in others:
            unused.set_axis_off()
    if labeled:
        _shared_legend(figure, styles, columns)
    return figure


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


def _figure(size: tuple[float, float]) -> Any:
    return import_extra("matplotlib.figure", "plot").Figure(figsize=size, layout="constrained")


def _axes(ax: Any) -> Any:
    return ax or _figure(_PANEL).subplots()


def _row_of_axes(ax: Any, panels: int, size: tuple[float, float]) -> list[Any]:
    axes = list(np.ravel(_figure(size).subplots(1, panels) if ax is None else ax))
    if len(axes) != panels:
        raise InputError(f"there are {panels} gold sets and {len(axes)} axes. Give one for each, or leave out ax.")
    return axes


def _by_name(report: Report | Reports, metric: str | None = None) -> dict[str | None, Report]:
    reports: dict[Any, Report] = dict(report) if isinstance(report, Reports) else {None: report}
    if metric is not None:
        known = (name for each in reports.values() for result in each.results.values() for name in result.metrics)
        check_choice("metric", metric, dict.fromkeys(known))
    return reports


def _literal(text: str) -> str:
    """Keep a name from being read as mathematics, and its control characters from breaking an SVG."""
    return printable(text).replace("$", r"\$")


def _labels(report: Report) -> Array:
    if report.labels is None:
        raise InputError("this plot needs pairs labeled true or false, and these have only grades.")
    return report.labels


def _styles(reports: Iterable[Report], systems: Iterable[str] | None) -> dict[str, Style]:
    """Return each system's line. In a grid, color tells the measure and dashes the composition; baselines are gray."""
    results = {name: result for report in reports for name, result in report.results.items()}
    names = [systems] if isinstance(systems, str) else list(systems or ())
    for name in names:
        check_choice("system", name, results)
    chosen = {name: results[name] for name in names or sorted(results, key=lambda name: results[name].baseline)}
    rivals = [result for result in chosen.values() if not result.baseline]
    settings = list(dict.fromkeys((result.space, result.compose) for result in chosen.values() if result.compose))
    measures = list(dict.fromkeys(result.measure for result in rivals))
    is_grid = len(measures) > 1 and 1 < len(settings) <= len(_DASHES)
    colors, styles = _colors(len(measures) if is_grid else len(rivals)), {}
    grays = iter(np.linspace(0.1, 0.65, len(chosen) - len(rivals)))
    for name, result in chosen.items():
        dashes = "--" if result.baseline else "-"
        if is_grid:
            dashes = _DASHES[settings.index((result.space, result.compose))] if result.compose else "-"
        if result.baseline:
            styles[name] = {"color": str(next(grays)), "linestyle": dashes, "linewidth": 0.9}
        else:
            color = colors[measures.index(result.measure) if is_grid else rivals.index(result)]
            styles[name] = {"color": color, "linestyle": dashes, "linewidth": 1.6}
    return styles


def _colors(count: int) -> list[Any]:
    """Return colors that are easy to tell apart, none of them gray."""
    colormaps = import_extra("matplotlib", "plot").colormaps
    paired = [color for color in colormaps["tab20"].colors if len(set(color)) > 1]
    return paired[::2] + paired[1::2] if count <= len(paired) else list(colormaps["turbo"](np.linspace(0, 1, count)))


def _panels(draw: Callable[..., Any], report: Report | Reports, systems: Iterable[str] | None, ax: Any) -> Any:
    reports = _by_name(report)
    styles = _styles(reports.values(), systems)
    below = len(styles) > _MOST_IN_INSET
    size = (_PANEL[0] * len(reports), _PANEL[1] + 0.18 * (len(styles) + 2) * below)
    for (name, each), panel in zip(reports.items(), _row_of_axes(ax, len(reports), size), strict=True):
        lines, title = draw(panel, each, styles)
        place: dict[str, Any] = {"loc": "lower right" if draw is _draw_roc else "best"}
        if below:
            place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 4.5}
        panel.legend(handles=lines, title=title, fontsize="small", handlelength=3, **place)
        if name is not None:
            panel.set_title(_literal(name))
    return panel.figure


def _shared_legend(figure: Any, styles: dict[str, Style], columns: int) -> None:
    line = import_extra("matplotlib.lines", "plot").Line2D
    lines = [line([], [], **style, label=_literal(name)) for name, style in styles.items()]
    figure.legend(handles=lines, loc="outside lower center", ncols=columns, handlelength=3.5, frameon=False)


def _draw_estimates(ax: Any, report: Report, styles: dict[str, Style], metric: str | None) -> None:
    metrics = next(iter(report.results.values())).metrics
    metric = metric if metric and metric in metrics else next(iter(metrics))
    for row, (name, style) in enumerate(styles.items()):
        if name in report.results:
            figure = report[name][metric]
            ax.plot([figure.low, figure.high], [row, row], color=style["color"], linewidth=1.6)
            ax.plot(figure.value, row, "o", color=style["color"], mfc="white" if report[name].baseline else None)
    if metric.startswith("auc") or metric == "direction":
        ax.axvline(0.5, linestyle=":", color="gray", linewidth=1)
    ax.set_yticks(range(len(styles)), list(map(_literal, styles)), fontsize="small")
    interval = ", with its 95% interval" * bool(report.settings["bootstrap"])
    ax.set(xlabel=_literal(metric) + interval, ylim=(len(styles) - 0.5, -0.5))
    ax.grid(axis="y", color="0.93")


def _curves(report: Report, styles: dict[str, Style]) -> Iterator[tuple[str, Array, Array, Style]]:
    """Yield the name, labels, ranks and line of each system that has a curve."""
    labels, ranked_last = _labels(report), report.settings["unknown"] not in ("skip", "skipped")
    for name in filter(report.results.__contains__, styles):
        result = report[name]
        rows = ~np.isnan(result.scores) | (ranked_last and not report.phenomena)
        if result.coverage and labels[rows].any() and not labels[rows].all():
            yield _literal(name), labels[rows], levels_of(result.scores[rows]), styles[name]


def _draw_roc(ax: Any, report: Report, styles: dict[str, Style]) -> tuple[list[Any], str]:
    from sklearn.metrics import auc, roc_curve

    lines = []
    for name, labels, levels, style in _curves(report, styles):
        x, y, _ = roc_curve(labels, levels)
        lines += ax.plot(x, y, **style, label=f"{name} ({auc(x, y):.3f})")
    ax.plot([0, 1], [0, 1], ":", color="gray", linewidth=1)
    ax.set(xlabel="false positive rate", ylabel="true positive rate", xlim=_UNIT, ylim=_UNIT)
    return lines, "AUC"


def _draw_precision_recall(ax: Any, report: Report, styles: dict[str, Style]) -> tuple[list[Any], str]:
    from sklearn.metrics import average_precision_score, precision_recall_curve

    lines = []
    for name, labels, levels, style in _curves(report, styles):
        precision, recall, _ = precision_recall_curve(labels, levels)
        label = f"{name} ({average_precision_score(labels, levels):.3f})"
        lines += ax.plot(recall, precision, **style, drawstyle="steps-post", label=label)
        if len(lines) == 1:  # What guessing gets on the first system's pairs.
            ax.axhline(labels.mean(), linestyle=":", color="gray", linewidth=1)
    ax.set(xlabel="recall", ylabel="precision", xlim=_UNIT, ylim=_UNIT)
    return lines, "average precision"
