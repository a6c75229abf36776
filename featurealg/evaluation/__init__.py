"""Evaluating measures and compositions on labeled pairs, building such pairs, and plotting the results."""

from featurealg.evaluation.datasets import adjective_noun_pairs, wordnet_pairs
from featurealg.evaluation.evaluating import evaluate
from featurealg.evaluation.metrics import Estimate
from featurealg.evaluation.plots import (
    plot_distributions,
    plot_estimates,
    plot_precision_recall,
    plot_report,
    plot_roc,
    plot_support_sizes,
)
from featurealg.evaluation.report import Report, Reports
from featurealg.evaluation.results import Result
from featurealg.formats.pairs import PairTable, read_pairs, write_pairs

__all__ = [
    "Estimate",
    "PairTable",
    "Report",
    "Reports",
    "Result",
    "adjective_noun_pairs",
    "evaluate",
    "plot_distributions",
    "plot_estimates",
    "plot_precision_recall",
    "plot_report",
    "plot_roc",
    "plot_support_sizes",
    "read_pairs",
    "wordnet_pairs",
    "write_pairs",
]
