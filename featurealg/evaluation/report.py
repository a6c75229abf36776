"""What an evaluation found, on one gold set or on several."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from featurealg.evaluation import layout
from featurealg.evaluation.layout import Sheet
from featurealg.evaluation.metrics import Estimate, holm
from featurealg.evaluation.protocols import Protocol
from featurealg.evaluation.results import Result, on_shared_pairs
from featurealg.evaluation.trial import Trial
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice
from featurealg.runtime.display import to_json
from featurealg.runtime.errors import InputError, UnknownWordError

FORMATS = (*layout.STYLES, "json", "csv")


class _Tabular:
    """The ways to show one report or several."""

    def _named(self) -> Mapping[Any, "Report"]:
        """Return the reports by gold set. One that is alone has the name None."""
        raise NotImplementedError

    def format(
        self, kind: str = "table", *, against: str | None = None, metric: str | None = None, grid: bool = False
    ) -> str:
        """Return "text" (or "table"), "markdown", "latex", "csv" or "json". The last two are at full precision.

        Each system's difference from the one called `against`, by default the first, is given on `metric`, by default
        the first. Its p-value is corrected by Holm's method for all the differences that are shown. With `grid`,
        only that metric is shown, with a row for each composition and a column for each measure.
        """
        check_choice("format", kind, FORMATS)
        sheets = self._sheets(against, metric)
        if grid:
            check_choice("format for a grid", kind, (*layout.STYLES, "csv"))
            return layout.grid_csv(sheets) if kind == "csv" else layout.STYLES[kind](*layout.grids(sheets))
        if kind == "csv":
            return layout.csv_text(sheets)
        if kind == "json":
            documents = {name: layout.document(sheet) for name, sheet in sheets.items()}
            return to_json(documents.get(None) or {"gold_sets": documents}, indent=2)
        parts = layout.one_gold_set(sheets[None]) if None in sheets else layout.side_by_side(sheets)
        return layout.STYLES[kind](*parts)

    def to_frame(self, *, against: str | None = None, metric: str | None = None) -> Any:
        """Return a DataFrame with the rows and columns of the CSV: a row for each system and gold set."""
        import pandas as pd

        return pd.DataFrame(layout.flat_rows(self._sheets(against, metric)))

    def to_grid(self, metric: str | None = None) -> Any:
        """Return a DataFrame of one metric, by default the first: compositions by measures, under any gold sets."""
        import pandas as pd

        sheets = self._sheets(None, metric)
        grids = {name: pd.DataFrame(layout.grid_of(sheet)).T for name, sheet in sheets.items()}
        frame = grids[None] if None in grids else pd.concat(grids, names=["gold_set"])
        frame = frame[layout.measures_of(sheets)]
        return frame.rename_axis(index=[*frame.index.names[:-1], "composition"], columns="measure")

    def __repr__(self) -> str:
        return self.format()

    def _sheets(self, against: str | None, metric: str | None) -> dict[Any, Sheet]:
        """Compare the systems. A gold set that lacks the system or the metric uses its own first."""
        reports = self._named()
        firsts = [next(iter(report.results.values())) for report in reports.values()]
        systems = dict.fromkeys(name for report in reports.values() for name in report.results)
        against = against or next(iter(systems))
        check_choice("system", against, systems)
        if metric is not None:
            check_choice("metric", metric, dict.fromkeys(name for first in firsts for name in first.metrics))
        sheets = {}
        for (name, report), first in zip(reports.items(), firsts, strict=True):
            base = against if against in report.results else next(iter(report.results))
            on = metric if metric in first.metrics and metric else next(iter(first.metrics))
            differences = {other: report.difference(other, base, on) for other in report.results if other != base}
            about = report.results, report.settings, report.counts, report.notes, report.phenomena
            sheets[name] = Sheet(*about, report.labels is not None, base, on, differences, {})
        tests = [(sheet, system) for sheet in sheets.values() for system in sheet.differences]
        corrected = holm(np.array([sheet.differences[system].p_value for sheet, system in tests]))
        for (sheet, system), p in zip(tests, corrected.tolist(), strict=True):
            sheet.corrected[system] = p
        return sheets


@dataclass(frozen=True, eq=False, repr=False)
class Report(_Tabular):
    """The results of `evaluate`. `report["apinc"]` or `report["add/apinc"]` is a Result, and printing gives tables.

    Attributes
    ----------
    results : mapping of str to Result
        The systems in the order asked for, and then the baselines.
    settings : mapping
        The source, protocol, folds, policy for unknown words, normalization, options, resamples, seed and `leave_out`.
    counts : mapping of str to int
        Of the whole table: `rows`, `added_reversed`, `repeated` rows, and `conflicting` pairs that have both labels.
        Of the judged fold: rows `left_out` as a model was fitted on them, `judged` rows, `positives`, `observations`,
        and rows `also_in_tuning`, either way round.
    notes : tuple of str
        What a reader should know, such as what a system was fitted on, or how many sentences went unread.
    phenomena : mapping of str to int
        For sentences, the number of judged pairs with each label and phenomenon. Each has a metric `accuracy_on_…`.
    """

    results: Mapping[str, Result]
    settings: Mapping[str, Any]
    counts: Mapping[str, int]
    _protocol: Protocol
    notes: tuple[str, ...] = ()
    phenomena: Mapping[str, int] = field(default_factory=dict)

    def __getitem__(self, system: str) -> Result:
        check_choice("system", system, self.results)
        return self.results[system]

    @property
    def _trial(self) -> Trial:
        return next(iter(self.results.values()))._system.trial

    @property
    def pairs(self) -> list[tuple[Any, Any]]:
        """The judged pairs, with any reversed ones that were added."""
        return self._trial.judged_pairs()

    @property
    def labels(self) -> Array | None:
        """The labels of `pairs`, or None if they have only grades."""
        trial = self._trial
        return None if trial.table.labels is None else trial.table.labels[trial.judged]

    def difference(self, system: str, other: str, metric: str | None = None) -> Estimate:
        """Return `system` less `other` on a metric, by default the first, with a paired interval and `p_value`.

        If unknown pairs are skipped, both are judged on the pairs that both know. The p-value is not corrected.
        """
        first, second = self[system], self[other]
        metric = metric or next(iter(first.metrics))
        plain = first[metric] - second[metric]
        same_pairs = np.array_equal(np.isnan(first.scores), np.isnan(second.scores))
        if same_pairs or self.settings["unknown"] != "skip" or np.isnan(plain.value):
            return plain
        return on_shared_pairs(
            [first, second], self._protocol, metric, self.settings["bootstrap"], self.settings["seed"]
        )

    def _named(self) -> Mapping[Any, "Report"]:
        return {None: self}


class Reports(_Tabular, Mapping[str, Report]):
    """The reports of several gold sets, by name. Printing gives one table, with a column for each gold set.

    Make one from a dict of reports to put the results of several calls side by side.
    """

    def __init__(self, reports: Mapping[str, Report]) -> None:
        self._reports = dict(reports)
        if not reports or not all(isinstance(k, str) and isinstance(v, Report) for k, v in self._reports.items()):
            raise InputError("Reports are made from a dict of names to what evaluate returned for one gold set.")

    def __getitem__(self, gold_set: str) -> Report:
        if gold_set not in self._reports:
            raise UnknownWordError(f"unknown gold set {gold_set!r}. Choose from: {', '.join(self)}.")
        return self._reports[gold_set]

    def __iter__(self) -> Iterator[str]:
        return iter(self._reports)

    def __len__(self) -> int:
        return len(self._reports)

    def _named(self) -> Mapping[Any, Report]:
        return self._reports
