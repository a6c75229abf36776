"""What an evaluation found."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from featurealg.evaluation.metrics import Estimate
from featurealg.evaluation.trial import Trial
from featurealg.formats.tables import csv_table, markdown_table, markdown_text
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice
from featurealg.runtime.display import printable, text_table, to_json

FORMATS = ("table", "json", "csv", "markdown")
_HEADLINES = ("auc", "average_precision", "direction", "f1", "spearman", "accuracy")


@dataclass(frozen=True, eq=False)
class Result:
    """One system's figures. `result["auc"]` is an Estimate.

    Attributes
    ----------
    measure : str
    compose : str or None
    baseline : bool
    coverage : float
        The share of judged pairs that have a score.
    empty_premises : float
        The share of those whose premise has no features.
    threshold : float
        The score from which F1 calls a pair true, or NaN.
    metrics : mapping of str to Estimate
    scores : array
        A score for each of the report's `pairs`, NaN if it is unknown.
    """

    measure: str
    compose: str | None
    baseline: bool
    coverage: float
    empty_premises: float
    threshold: float
    metrics: Mapping[str, Estimate]
    scores: Array = field(repr=False)

    def __getitem__(self, metric: str) -> Estimate:
        check_choice("metric", metric, self.metrics)
        return self.metrics[metric]


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The results of `evaluate`. `report["apinc"]` or `report["add/apinc"]` is a Result, and printing gives tables.

    Attributes
    ----------
    results : mapping of str to Result
        The systems in the order asked for, and then the baselines.
    settings : mapping
        The source, protocol, folds, policy for unknown words, normalization, options, resamples and seed.
    counts : mapping of str to int
        Of the whole table: `rows`, `added_reversed`, `repeated` rows, and `conflicting` pairs that have both labels.
        Of the judged fold: `judged` rows, `positives`, `observations`, and rows `also_in_tuning`, either way round.
    """

    results: Mapping[str, Result]
    settings: Mapping[str, Any]
    counts: Mapping[str, int]
    _trial: Trial
    _on_shared_pairs: Callable[[str, str, str], Estimate]

    def __getitem__(self, system: str) -> Result:
        check_choice("system", system, self.results)
        return self.results[system]

    @property
    def pairs(self) -> list[tuple[Any, Any]]:
        """The judged pairs, with any reversed ones that were added."""
        trial = self._trial
        return [(trial.text(u), trial.text(v)) for u, v in np.asarray(trial.table.pairs)[trial.judged].tolist()]

    @property
    def labels(self) -> Array | None:
        """The labels of `pairs`, or None if they have only grades."""
        return None if self._trial.table.labels is None else self._trial.table.labels[self._trial.judged]

    def difference(self, system: str, other: str, metric: str | None = None) -> Estimate:
        """Return `system` less `other` on a metric, by default the first, with a paired interval.

        If unknown pairs are skipped, both are judged on the pairs that both know.
        """
        first, second = self[system], self[other]
        metric = metric or next(iter(first.metrics))
        plain = first[metric] - second[metric]
        same_pairs = np.array_equal(np.isnan(first.scores), np.isnan(second.scores))
        if same_pairs or self.settings["unknown"] != "skip" or np.isnan(plain.value):
            return plain
        return self._on_shared_pairs(system, other, metric)

    def format(self, kind: str = "table", *, against: str | None = None) -> str:
        """Return the report as "table", "json", "csv" or "markdown". JSON and CSV are at full precision.

        Each system's difference from the one called `against`, by default the first, is given on the first metric.
        """
        check_choice("format", kind, FORMATS)
        against = against or next(iter(self.results))
        metric = next(iter(self[against].metrics))
        differences = {name: self.difference(name, against) for name in self.results if name != against}
        if kind in ("table", "markdown"):
            return self._for_reading(kind == "markdown", differences, f"{metric} less {against}")
        about = {**self.settings, **self.counts, "against": against, "difference_metric": metric}
        records = [_record(name, result, differences.get(name)) for name, result in self.results.items()]
        if kind == "json":
            return to_json({**about, "results": records}, indent=2)
        rows = [_flat(record) | about | {"options": to_json(about["options"])} for record in records]
        return csv_table(list(rows[0]), [list(row.values()) for row in rows])

    def __repr__(self) -> str:
        return self.format()

    def _for_reading(self, markdown: bool, differences: Mapping[str, Estimate], difference_title: str) -> str:
        metrics = list(next(iter(self.results.values())).metrics)
        main = [metric for metric in metrics if metric in _HEADLINES]
        checks = [metric for metric in metrics if metric not in _HEADLINES]
        main_rows, check_rows = [], []
        for name, result in self.results.items():
            label = f"{name} (baseline)" if result.baseline else name
            main_rows.append([label, *(str(result[metric]) for metric in main), str(differences.get(name, "-"))])
            shares = [result.coverage, result.empty_premises, *(result[metric].value for metric in checks)]
            check_rows.append([label, *(str(Estimate(share)) for share in shares)])
        table, text = (markdown_table, markdown_text) if markdown else (text_table, printable)
        return "\n\n".join(
            [
                "\n".join("- " * markdown + text(line) for line in self._summary()),
                table(["system", *main, difference_title], main_rows),
                table(["system", "coverage", "empty_premises", *checks], check_rows),
            ]
        )

    def _summary(self) -> list[str]:
        settings, counts = self.settings, self.counts
        fold = "" if settings["fold"] == "all" else f" in the {settings['fold']} fold"
        true = "" if self.labels is None else f", {counts['positives']:,} true"
        protocol = f"; hypernymysuite's {settings['protocol']} protocol" if settings["protocol"] else ""
        policy = {"skip": "skipped", "last": "ranked last", "raise": "refused"}.get(settings["unknown"])
        lines = [
            f"{settings['source']}: {counts['judged']:,} pairs{fold}{true}{protocol}.",
            f"Of all {counts['rows']:,} rows, {counts['repeated']:,} repeat a pair; "
            f"{counts['conflicting']:,} pairs have both labels.",
            f"Pairs with unknown words are {policy or settings['unknown']}. "
            f"Normalization: {settings['normalize'] or 'none'}.",
        ]
        if counts["added_reversed"]:
            lines.append(f"{counts['added_reversed']:,} negatives were made by reversing the positives.")
        if settings["tuning_fold"]:
            shared = f", which also holds {counts['also_in_tuning']:,} judged pairs" if counts["also_in_tuning"] else ""
            lines.append(f"F1's threshold is chosen on the {settings['tuning_fold']} fold{shared}.")
        if settings["bootstrap"]:
            resamples = f"{settings['bootstrap']:,} resamples of {counts['observations']:,} observations"
            lines.append(f"Brackets hold 95% intervals from {resamples}.")
        if not self["frequency"].coverage:
            lines.append("The frequency baseline is blank, as only a counted space knows its words' frequencies.")
        return lines


def _interval(estimate: Estimate | None) -> dict[str, float]:
    estimate = estimate or Estimate(np.nan)
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high}


def _record(name: str, result: Result, difference: Estimate | None) -> dict[str, Any]:
    plain = {key: value for key, value in vars(result).items() if key not in ("metrics", "scores")}
    estimates = {**result.metrics, "difference": difference}
    return {"system": name, **plain, **{metric: _interval(estimate) for metric, estimate in estimates.items()}}


def _flat(record: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= {key: value["value"], f"{key}_low": value["low"], f"{key}_high": value["high"]}
        else:
            flat[key] = value
    return flat
