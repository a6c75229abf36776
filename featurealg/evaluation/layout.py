"""Laying out results: as tables for people, and as records for programs."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from featurealg.evaluation.metrics import Estimate
from featurealg.evaluation.protocols import PROTOCOLS
from featurealg.evaluation.results import Result
from featurealg.formats.latex import Figure, Table, latex_tables
from featurealg.formats.tables import csv_table, markdown_table, markdown_text
from featurealg.runtime.display import printable, text_table, to_json

_COMMITTED = "non_neutral_precision"
_HEADLINES = ("auc", "average_precision", "direction", "f1", "spearman", "accuracy", _COMMITTED)
_POLICIES = {"skip": "skipped", "last": "ranked last", "raise": "refused"}
#: These go last in CSV, so that a program may read the others by position.
_LAST_COLUMNS = ("space", "p_value", "p_corrected", "leave_out", "left_out")
_BLANK = Estimate(np.nan)


class Sheet(NamedTuple):
    """A report's contents, with each system's difference from one of them and that difference's corrected p-value."""

    results: Mapping[str, Result]
    settings: Mapping[str, Any]
    counts: Mapping[str, int]
    notes: Sequence[str]
    phenomena: Mapping[str, int]
    labeled: bool
    against: str
    metric: str
    differences: Mapping[str, Estimate]
    corrected: dict[str, float]


class Page(NamedTuple):
    """What a person reads. A paper has no room for the checks."""

    lines: list[str]
    tables: list[Table]
    checks: list[Table]


def _plain(lines: list[str], tables: list[Table], checks: list[Table], *, text: Any, table: Any) -> str:
    shown = (table(header, [list(map(str, row)) for row in rows]) for header, rows in tables + checks)
    return "\n\n".join(["\n".join(map(text, lines)), *shown])


_text = functools.partial(_plain, text=printable, table=text_table)
#: How each format for people writes the parts of a page.
STYLES: dict[str, Callable[..., str]] = {
    "text": _text,
    "table": _text,
    "markdown": functools.partial(_plain, text=lambda line: f"- {markdown_text(line)}", table=markdown_table),
    "latex": lambda lines, tables, _: latex_tables(lines, tables),
}


def one_gold_set(sheet: Sheet) -> Page:
    """Return a row for each system, and a column for each metric."""
    results, metrics = sheet.results.values(), sheet.results[sheet.against].metrics
    systems = {"system": list(_titles([sheet]).values())}
    main = {name: _column(r[name] for r in results) for name in metrics if name in (*_HEADLINES, sheet.metric)}
    main[f"{sheet.metric} less {sheet.against}"] = [_figure(sheet.differences.get(name)) for name in sheet.results]
    if sheet.settings["bootstrap"]:
        main["p"] = [Figure(_p_text(sheet.corrected.get(name, np.nan))) for name in sheet.results]
    counts = sheet.counts
    lines = [
        f"{sheet.settings['source']}: {_size(sheet)}",
        f"Of all {counts['rows']:,} rows, {counts['repeated']:,} repeat a pair; "
        f"{counts['conflicting']:,} pairs have both labels.",
        *_handling(sheet, "f1" in metrics),
        *_method([sheet]),
        *sheet.notes,
    ]
    shares = {"coverage": [r.coverage for r in results], "empty_premises": [r.empty_premises for r in results]}
    if not sheet.phenomena:
        shares |= {name: [r[name].value for r in results] for name in metrics if name not in main}
    checks = {name: [_figure(Estimate(share)) for share in column] for name, column in shares.items()}
    return Page(lines, [_table(systems | main), *_by_phenomenon({None: sheet})], [_table(systems | checks)])


def side_by_side(sheets: Mapping[str, Sheet]) -> Page:
    """Return a row for each system, and a column for each gold set: its figures, then differences and coverage."""
    titles, all_sheets = _titles(sheets.values()), list(sheets.values())

    def panel(corner: Callable[[Sheet], str], column: Callable[[Sheet], list[Figure]]) -> Table:
        """What the columns hold stands in the corner if they agree, and else beside each one's name."""
        alike = len(set(map(corner, all_sheets))) == 1
        header = [name if alike else f"{name} ({corner(sheet)})" for name, sheet in sheets.items()]
        rows = zip(titles.values(), *map(column, all_sheets), strict=True)
        filled = [row for row in rows if any(cell != _figure(None) for cell in row[1:])]
        return Table([corner(all_sheets[0]) if alike else "system", *header], filled)

    def figures(sheet: Sheet, metric: str | None = None) -> list[Figure]:
        found = {name: result.metrics.get(metric or sheet.metric, _BLANK) for name, result in sheet.results.items()}
        return _column(found.get(name, _BLANK) for name in titles)

    def coverage(sheet: Sheet) -> list[Figure]:
        return [_figure(Estimate(sheet.results[name].coverage) if name in sheet.results else None) for name in titles]

    def differences(sheet: Sheet) -> list[Figure]:
        return [_figure(sheet.differences.get(name), sheet.corrected.get(name, np.nan)) for name in titles]

    tables = [panel(lambda sheet: sheet.metric, figures), panel(lambda sheet: f"less {sheet.against}", differences)]
    if any(sheet.phenomena and sheet.metric != _COMMITTED for sheet in all_sheets):
        tables.append(panel(lambda _: _COMMITTED, lambda sheet: figures(sheet, _COMMITTED)))
    partial = any(0 < result.coverage < 1 for sheet in all_sheets for result in sheet.results.values())
    checks = [*[panel(lambda _: "coverage", coverage)] * partial, *_by_phenomenon(sheets)]
    return Page([*_preamble(sheets), *_method(all_sheets)], tables, checks)


def grid_of(sheet: Sheet) -> dict[str, dict[str, float]]:
    """Return a metric by composition and measure. A scorer, or a measure on words, is "uncomposed"."""
    grid: dict[str, dict[str, float]] = {}
    for result in sheet.results.values():
        row = "/".join(str(part) for part in (result.space, result.compose or "uncomposed") if part is not None)
        grid.setdefault(row, {})[result.measure] = result[sheet.metric].value
    return dict(sorted(grid.items(), key=lambda item: item[0].rpartition("/")[2] == "uncomposed"))


def grids(sheets: Mapping[Any, Sheet]) -> Page:
    """Return a grid for each gold set. The best of all its cells is marked."""
    cells, measures, tables = {name: grid_of(sheet) for name, sheet in sheets.items()}, measures_of(sheets), []
    for name, grid in cells.items():
        figures = iter(_column(Estimate(row.get(measure, np.nan)) for row in grid.values() for measure in measures))
        corner = sheets[name].metric if name is None else f"{name}: {sheets[name].metric}"
        tables.append(Table([corner, *measures], [[row, *(next(figures) for _ in measures)] for row in grid]))
    named = {name or sheet.settings["source"]: sheet for name, sheet in sheets.items()}
    uneven = any(len({r.coverage for r in sheet.results.values()} - {0}) > 1 for sheet in sheets.values())
    caution = ["The cells differ in coverage, which the full report shows."] * uneven
    return Page(_preamble(named) + caution, tables, [])


def grid_csv(sheets: Mapping[Any, Sheet]) -> str:
    several, measures = None not in sheets, measures_of(sheets)
    rows = [
        [*[name] * several, composition, *map(row.get, measures)]
        for name, sheet in sheets.items()
        for composition, row in grid_of(sheet).items()
    ]
    return csv_table([*["gold_set"] * several, "composition", *measures], rows)


def measures_of(sheets: Mapping[Any, Sheet]) -> list[str]:
    results = sorted((r for sheet in sheets.values() for r in sheet.results.values()), key=lambda r: r.baseline)
    return list(dict.fromkeys(result.measure for result in results))


def _preamble(sheets: Mapping[str, Sheet]) -> list[str]:
    """Return each gold set's size, and then the notes, each once."""
    lines = [f"{name}: {_size(sheet)}" for name, sheet in sheets.items()]
    noted: dict[str, list[str]] = {}
    for name, sheet in sheets.items():
        for note in (*_handling(sheet, sheet.metric == "f1"), *sheet.notes):
            noted.setdefault(note, []).append(name)
    notes = [note if len(names) == len(sheets) else f"{', '.join(names)}: {note}" for note, names in noted.items()]
    return lines + notes


def _titles(sheets: Iterable[Sheet]) -> dict[str, str]:
    baseline = {name: result.baseline for sheet in sheets for name, result in sheet.results.items()}
    return {
        name: f"{name} (baseline)" if baseline[name] else name for name in sorted(baseline, key=baseline.__getitem__)
    }


def _table(columns: Mapping[str, Sequence[Any]]) -> Table:
    return Table(list(columns), list(zip(*columns.values(), strict=True)))


def _by_phenomenon(sheets: Mapping[Any, Sheet]) -> Iterator[Table]:
    for gold_set, sheet in sheets.items():
        rows: list[list[str | Figure]] = []
        for name, pairs in sheet.phenomena.items():
            figures = _column(Estimate(result[f"accuracy_on_{name}"].value) for result in sheet.results.values())
            rows.append([name, Figure(f"{pairs:,}"), *figures])
        if rows:
            yield Table(
                ["accuracy on" if gold_set is None else f"{gold_set}: accuracy on", "pairs", *sheet.results], rows
            )


def _figure(estimate: Estimate | None, p: float = np.nan) -> Figure:
    value, space, interval = str(estimate or _BLANK).partition(" ")
    test = "" if np.isnan(p) else f", p {'' if p < 0.001 else '= '}{_p_text(p)}"
    return Figure(value, space + interval + test)


def _p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else str(Estimate(p))


def _column(estimates: Iterable[Estimate]) -> list[Figure]:
    """Return rivals' figures. All that look the same as the highest are the best."""
    figures = list(map(_figure, estimates))
    best = max((figure.value for figure in figures if figure.value != "-"), key=float, default=None)
    return [figure._replace(best=figure.value == best) for figure in figures]


def _size(sheet: Sheet) -> str:
    settings, counts = sheet.settings, sheet.counts
    fold = "" if settings["fold"] == "all" else f" in the {settings['fold']} fold"
    true = f", {counts['positives']:,} true" if sheet.labeled else ""
    protocol = f"; hypernymysuite's {settings['protocol']} protocol" if settings["protocol"] in PROTOCOLS else ""
    seen = f"; {counts['left_out']:,} more are left out, as a model was fitted on them" * bool(counts["left_out"])
    return f"{counts['judged']:,} pairs{fold}{true}{protocol}{seen}."


def _handling(sheet: Sheet, shows_f1: bool) -> list[str]:
    settings, counts = sheet.settings, sheet.counts
    unknown = "Pairs that a system cannot score" if sheet.phenomena else "Pairs with unknown words"
    policy = _POLICIES.get(settings["unknown"], settings["unknown"])
    lines = [f"{unknown} are {policy}. Normalization: {settings['normalize'] or 'none'}."]
    if counts["added_reversed"]:
        lines.append(f"{counts['added_reversed']:,} negatives were made by reversing the positives.")
    if settings["tuning_fold"] and shows_f1:
        shared = f", which also holds {counts['also_in_tuning']:,} judged pairs" if counts["also_in_tuning"] else ""
        lines.append(f"F1's threshold is chosen on the {settings['tuning_fold']} fold{shared}.")
    return lines


def _method(sheets: Sequence[Sheet]) -> list[str]:
    resamples = " or ".join(dict.fromkeys(f"{s.settings['bootstrap']:,}" for s in sheets if s.settings["bootstrap"]))
    if not resamples:
        return []
    observations = f" of {sheets[0].counts['observations']:,} observations" * (len(sheets) == 1)
    tests = sum(not np.isnan(p) for sheet in sheets for p in sheet.corrected.values())
    return [
        f"Brackets hold 95% intervals from {resamples} resamples{observations}.",
        f"Differences are paired, and p is corrected for {tests:,} comparison{'s' * (tests != 1)} by Holm's method.",
    ]


def _about(sheet: Sheet) -> dict[str, Any]:
    return {**sheet.settings, **sheet.counts, "against": sheet.against, "difference_metric": sheet.metric}


def _record(sheet: Sheet, name: str) -> dict[str, Any]:
    result, difference = sheet.results[name], sheet.differences.get(name, _BLANK)
    plain = {key: value for key, value in vars(result).items() if key not in ("metrics", "scores", "_system")}
    estimates = {**result.metrics, "difference": difference}
    intervals = {metric: {"value": e.value, "low": e.low, "high": e.high} for metric, e in estimates.items()}
    tests = {"p_value": difference.p_value, "p_corrected": sheet.corrected.get(name, np.nan)}
    return {"system": name, **plain, **intervals, **tests}


def document(sheet: Sheet) -> dict[str, Any]:
    """Return what JSON holds of one gold set."""
    records = [_record(sheet, name) for name in sheet.results]
    return {**_about(sheet), "notes": sheet.notes, "phenomena": sheet.phenomena, "results": records}


def flat_rows(sheets: Mapping[str | None, Sheet]) -> list[dict[str, Any]]:
    """Return a row for each system and gold set, with a column for each end of an interval."""
    rows = []
    for gold_set, sheet in sheets.items():
        about = _about(sheet) | {"options": to_json(sheet.settings["options"])}
        for name in sheet.results:
            row = ({} if gold_set is None else {"gold_set": gold_set}) | _flat(_record(sheet, name)) | about
            rows.append(dict(sorted(row.items(), key=lambda item: item[0] in _LAST_COLUMNS)))
    return rows


def csv_text(sheets: Mapping[str | None, Sheet]) -> str:
    """Return `flat_rows` as CSV. A metric that a gold set lacks is empty there."""
    rows = flat_rows(sheets)
    header = list(dict.fromkeys(key for row in rows for key in row))
    return csv_table(header, [list(map(row.get, header)) for row in rows])


def _flat(record: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= {key: value["value"], f"{key}_low": value["low"], f"{key}_high": value["high"]}
        else:
            flat[key] = value
    return flat
