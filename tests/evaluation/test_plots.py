import dataclasses
import io
from xml.etree import ElementTree

import numpy as np
import pytest

import featurealg as fa
from featurealg import evaluation
from featurealg.evaluation import plot_report

pytest.importorskip("matplotlib")


@pytest.mark.parametrize("unknown", ["skip", "last"])
def test_the_curves_enclose_the_reported_areas(space, table, unknown):
    report = evaluation.evaluate(space, table, "neg_kl", smoothing=0, unknown=unknown, bootstrap=0)
    x, y = evaluation.plot_roc(report).axes[0].lines[0].get_data()
    assert np.trapezoid(y, x) == pytest.approx(report["neg_kl"]["auc"].value)
    recall, precision = evaluation.plot_precision_recall(report).axes[0].lines[0].get_data()
    assert -np.diff(recall) @ precision[:-1] == pytest.approx(report["neg_kl"]["average_precision"].value)


def test_distributions_mark_the_means_and_the_most_informed_threshold(space):
    given = {"w0": 1, "w1": 2, "w2": 6, "w3": 3, "w4": 4, "w5": 8}
    scorers = {r"$\oops$": lambda pairs: [given.get(u, 0) for u, _ in pairs]}
    report = evaluation.evaluate(space, [(u, "w9") for u in given], labels=[0, 0, 0, 1, 1, 1], scorers=scorers)
    figure = evaluation.plot_distributions(report)
    assert [line.get_xdata()[0] for line in figure.axes[0].lines] == [5, 3, 3]
    figure.savefig(io.BytesIO())


def test_a_long_legend_fits_below_the_curves(space, table):
    figure = evaluation.plot_roc(evaluation.evaluate(space, table, list(fa.MEASURES)[:11], bootstrap=0))
    figure.draw_without_rendering()
    [ax] = figure.axes
    legend = ax.get_legend().get_window_extent()
    assert 0 <= legend.y0 < legend.y1 < ax.xaxis.label.get_window_extent().y0
    assert len({line.get_color() for line in ax.lines}) == len(ax.lines)


def test_a_dozen_systems_on_several_gold_sets(space, table):
    phrases = [(f"w{n} w{n + 1}", f"w{n + 30} w{n + 31}") for n in range(28)]
    golds = {"phrases": phrases, "graded": dataclasses.replace(table, labels=None, converse=None)}
    reports = evaluation.evaluate(space, golds, list(fa.MEASURES)[2:6], compose=["add", "min", "max"], bootstrap=9)
    figure = plot_report(reports)
    figure.draw_without_rendering()
    [legend], shown = figure.legends, [ax for ax in figure.axes if ax.axison]
    assert [text.get_text() for text in legend.texts] == list(reports["phrases"].results)
    assert len({(line.get_color(), str(line._unscaled_dash_pattern)) for line in legend.legend_handles}) == 16
    assert len(shown) == 5 and not any(legend.get_window_extent().overlaps(ax.get_tightbbox()) for ax in shown)
    panel = evaluation.plot_estimates(reports, ["min/clarke_de"]).axes[1]
    estimate = reports["graded"]["min/clarke_de"]["spearman"]
    assert [list(line.get_xdata()) for line in panel.lines] == [[estimate.low, estimate.high], [estimate.value]]


def test_support_sizes_by_length(pets):
    lines = evaluation.plot_support_sizes(pets, ["dog", "car", "dog cat", "dog zebra car", "zebra"]).axes[0].lines
    assert [line.get_ydata().tolist() for line in lines] == [[2.5, 4.5], [2.5, 1], [2.5, 1]]
    with pytest.raises(fa.InputError, match="no sentence has"):
        evaluation.plot_support_sizes(pets, ["zebra"])


def test_any_name_makes_a_well_formed_svg_that_shows_it(space, table):
    scorers = {"_<b>--&\x1b\x00$x$": lambda pairs: np.arange(len(pairs))}
    stream = io.BytesIO()
    plot_report(evaluation.evaluate(space, table, scorers=scorers, bootstrap=0)).savefig(stream, format="svg")
    ElementTree.fromstring(stream.getvalue())
    assert stream.getvalue().count(rb"&amp;\x1b\x00") == 3
