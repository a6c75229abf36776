"""The table of graded lifting: measures by operators."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from featurealg.algebra.operators import OPERATORS, Operator
from featurealg.formats.latex import Table, latex_tables
from featurealg.formats.tables import csv_table, markdown_table
from featurealg.laws.checking import about, check
from featurealg.laws.graded import composer_of
from featurealg.measures.table import MEASURES, as_measure
from featurealg.runtime.blocks import Progress, map_blocks
from featurealg.runtime.checks import check_choice, check_integer
from featurealg.runtime.display import text_table
from featurealg.runtime.errors import InputError
from featurealg.runtime.functions import name_of

#: The stronger first.
_BOUNDS = ("minimum", "product")
_LEGEND = [
    "minimum: no phrase was found that scores below its weakest word.",
    "product: none was found below the product of its words' scores.",
    "none: there are counterexamples to both.",
]
_FORMATS: dict[str, Callable[[Table], str]] = {
    "text": lambda cells: "\n".join([text_table(*cells), "", *_LEGEND]),
    "markdown": lambda cells: markdown_table(*cells),
    "latex": lambda cells: latex_tables(_LEGEND, [cells]),
    "csv": lambda cells: csv_table(*cells),
}
FORMATS = tuple(_FORMATS)


def table(
    measures: Any = None,
    operators: Any = None,
    *,
    seed: int = 0,
    examples: int | None = None,
    progress: Progress | None = None,
) -> Any:
    """Return a DataFrame, measures by operators, of the strongest bound that a phrase's score was found to keep.

    A cell is "minimum" if `lifts_by_minimum` holds, else "product" if `lifts_by_product` does, else "none". A bound
    was tested, and a missing one has a counterexample, which `check(measure=..., operator=...)` shows.

    Parameters
    ----------
    measures, operators : one, a list, or a dict by name; optional
        Names or your own, as in `check`. By default, all that are built in.
    seed, examples, progress
        As in `check`.

    Examples
    --------
    >>> table(["weeds_prec", "cosine"], "multiply").to_dict("index")
    {'weeds_prec': {'multiply': 'none'}, 'cosine': {'multiply': 'none'}}
    """
    import pandas as pd

    rows = _named("measure", MEASURES if measures is None else measures, lambda given: as_measure(given).name)
    columns = _named("operator", OPERATORS if operators is None else operators, _operator_name)
    check_integer("seed", seed, 0)

    # One for each column, so that its small phrases are composed once for all the measures.
    composers = {name: composer_of(operator) for name, operator in columns.items()}

    def strongest(cell: tuple[str, str]) -> str:
        known = about(measure=rows[cell[0]], operator=composers[cell[1]])
        for bound in _BOUNDS:
            [result] = check(laws=known[f"lifts_by_{bound}"], seed=seed, examples=examples).values()
            if result.error:
                raise InputError(f"{cell[0]} under {cell[1]} cannot be judged, as {result}")
            if result.ok:
                return bound
        return "none"

    cells = [(row, column) for column in columns for row in rows]
    found = dict(zip(cells, map_blocks(strongest, cells, 1, progress), strict=True))
    labels = pd.Index(list(rows), name="measure"), pd.Index(list(columns), name="operator")
    return pd.DataFrame([[found[row, column] for column in columns] for row in rows], *labels)


def format_table(frame: Any, kind: str = "text") -> str:
    """Return what `table` gave as "text", "markdown", "latex" or "csv". LaTeX needs the package booktabs.

    Examples
    --------
    >>> print(format_table(table("weeds_prec", ["multiply", "min"]), "csv"))
    measure,multiply,min
    weeds_prec,none,none
    """
    check_choice("format", kind, FORMATS)
    rows = [list(map(str, row)) for row in frame.itertuples(name=None)]
    return _FORMATS[kind](Table(["measure", *map(str, frame.columns)], rows))


def _operator_name(given: Any) -> str:
    return given if isinstance(given, str) else given.name if isinstance(given, Operator) else name_of(given)


def _named(what: str, given: Any, name: Callable[[Any], str]) -> dict[str, Any]:
    if isinstance(given, Mapping):
        found = {str(key): each for key, each in given.items() if name(each)}
    else:
        found = {}
        for each in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
            if found.setdefault(name(each), each) != each:
                raise InputError(f"two {what}s are called {name(each)!r}. Give a dict, with a name for each.")
    if not found:
        raise InputError(f"the list of {what}s is empty. Give at least one, or leave it out for all.")
    return found
