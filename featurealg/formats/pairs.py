"""Lists of pairs, as benchmarks publish them and as spreadsheets save them."""

import csv
import dataclasses
import io
import itertools
import math
import re
import sys
import warnings
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

import numpy as np

from featurealg.formats.files import PathLike, numbered_lines, open_text, split_suffix, write_text
from featurealg.formats.tables import csv_table
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import FeatureAlgWarning, FormatError, InputError

_DELIMITERS = "\t;,"
#: The layout is worked out from this many lines that are not blank.
_HEAD_LINES = 20
# Pairs such as "left, right" are left out, as they are likelier to be a file's first words than its header.
_COLUMNS = {
    name: role
    for role, names in {
        "premise": "premise word1 phrase1 sentence1 term1 text1 w1 hyponym narrower lhs",
        "hypothesis": "hypothesis word2 phrase2 sentence2 term2 text2 w2 hypernym broader rhs",
        "label": "label gold goldlabel entails entailment",
        "score": "score rating grade",
        "fold": "fold split",
        "relation": "relation",
        "pair": "pair",
        "pos": "pos",
    }.items()
    for name in names.split()
}
_LABELS = {
    spelling: value
    for value, spellings in {
        1: "true t yes y 1 +1 1.0 1,0 1.00 1,00 entails entailment positive wahr vrai verdadero",
        0: "false f no n 0 0.0 0,0 0.00 0,00 not_entailment non-entailment negative falsch faux falso",
        -1: "-1 −1 -1.0 -1,0 -1.00 -1,00",
    }.items()
    for spelling in spellings.split()
}
_FOLDS = {"dev": "val", "development": "val", "valid": "val", "validation": "val", "training": "train"}
_TAGGED = re.compile(r"(\S+)-[nvjar](?= |$)")


class PairRow(NamedTuple):
    """One pair of a file, with the number of its line and all the cells of its row."""

    line: int
    premise: str
    hypothesis: str
    cells: list[str]


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class PairTable:
    """Pairs with what is known of them. Each array has a value for each pair, and is None if the column is absent.

    Attributes
    ----------
    pairs : list of (premise, hypothesis), or array of shape (n, 2)
    labels : array of bool
        Whether the premise entails the hypothesis.
    grades : array of float
        How far it does, from a `score` column.
    converse : array of bool
        Whether the hypothesis entails the premise: the -1 of a file labeled 1, 0 and -1, as BiBLESS is.
    folds : array of str
        Lowercase, with "dev" and "validation" spelled "val".
    relations, pos : array of str
    groups : array of str
        From a `pair` column. Rows of one group were made from one observation.
    lines : array of int
        Where each pair stands in the file.
    source : str
        The file's name, for messages.
    """

    pairs: Any
    labels: Array | None = None
    grades: Array | None = None
    converse: Array | None = None
    folds: Array | None = None
    relations: Array | None = None
    pos: Array | None = None
    groups: Array | None = None
    lines: Array | None = None
    source: str = "the pairs"

    def __post_init__(self) -> None:
        for name, column in self._columns().items():
            values = np.asarray(column)
            if values.shape != (len(self),):
                raise InputError(f"{name} needs one value for each of {len(self):,} pairs; got shape {values.shape}.")
            if name in ("labels", "converse") and values.dtype != bool:
                if not (valid := np.isin(values, (0, 1))).all():
                    raise InputError(f"{name} must be True or False; got {values[~valid].tolist()[0]!r}.")
                values = values.astype(bool)
            if name == "grades" and not (values.dtype.kind in "biuf" and np.isfinite(values).all()):
                raise InputError("grades must be finite numbers.")
            object.__setattr__(self, name, values)

    def _columns(self) -> dict[str, Any]:
        return {name: cells for name, cells in vars(self).items() if cells is not None and name not in _NOT_ARRAYS}

    def __len__(self) -> int:
        return len(self.pairs)

    def __repr__(self) -> str:
        return f"<PairTable of {len(self):,} pairs with {', '.join(self._columns()) or 'no other columns'}>"

    def take(self, rows: Any) -> "PairTable":
        """Return some rows, chosen by a mask or by their numbers."""
        chosen = np.arange(len(self))[rows]
        columns = {name: cells[chosen] for name, cells in self._columns().items()}
        pairs = self.pairs[chosen] if isinstance(self.pairs, np.ndarray) else [self.pairs[at] for at in chosen.tolist()]
        return dataclasses.replace(self, pairs=pairs, **columns)

    def untagged(self, vocabulary: Container[str] = ()) -> "PairTable":
        """Drop tags such as the -n of `queen-n`, if every text has one and `vocabulary` has no such word."""
        for text in itertools.chain.from_iterable(self.pairs):
            if not (isinstance(text, str) and _TAGGED.match(text)) or text.split()[0] in vocabulary:
                return self
        return dataclasses.replace(self, pairs=[(_TAGGED.sub(r"\1", u), _TAGGED.sub(r"\1", v)) for u, v in self.pairs])


_NOT_ARRAYS = ("pairs", "source")


class _Layout(NamedTuple):
    delimiter: str
    columns: dict[str, int]
    width: int
    header: list[str] | None
    #: The first line that is neither a title nor the header.
    start: int


def iter_pairs(path: PathLike) -> Iterator[PairRow]:
    """Yield the pairs of a file one by one. It needs no labels, and "-" is standard input."""
    with _open_rows(path) as (_, _, rows):
        yield from rows


def read_pairs(path: PathLike) -> PairTable:
    """Read a file of pairs, separated by tabs, commas or semicolons, plain or compressed.

    Without a header, the columns are premise, hypothesis, and optionally label and relation. A header names
    `premise` and `hypothesis` (or `word1` and `word2`), and any of `label`, `score`, `fold`, `relation`, `pair` and
    `pos`; other columns are ignored. Labels are true and false, T and F, yes and no, or 1 and 0.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "pairs.csv")
    ...     _ = path.write_text("evidence suggest,information express,T")
    ...     table = read_pairs(path)
    >>> table.pairs, table.labels.tolist()
    ([('evidence suggest', 'information express')], [True])
    """
    pairs, lines = [], []
    with _open_rows(path) as (name, layout, rows):
        texts: dict[str, list[str]] = {role: [] for role in layout.columns.keys() - {"premise", "hypothesis"}}
        wanted = [(texts[role].append, layout.columns[role]) for role in texts]
        for line, premise, hypothesis, cells in rows:
            pairs.append((sys.intern(premise), sys.intern(hypothesis)))
            lines.append(line)
            for append, at in wanted:
                append(sys.intern(cells[at]) if at < len(cells) else "")
    if not pairs:
        raise FormatError(f"{name} holds no pairs. Give a premise and a hypothesis on each line.")

    def column(role: str, read: Callable[[str], Any] = str, remedy: str = "", dtype: Any = object) -> Any:
        if role not in texts:
            return None
        values = {text: read(text.strip()) for text in dict.fromkeys(texts[role])}
        for text in (text for text, value in values.items() if value is None):
            fault = f"cannot read the {role} {text.strip()!r}" if text.strip() else f"the row has no {role}"
            raise FormatError(f"{name}, line {lines[texts[role].index(text)]}: {fault}. {remedy}")
        return np.array(list(map(values.__getitem__, texts[role])), dtype)

    # HyperLex's `label` column names the relation, and its `score` column is what is to be predicted.
    if {"score", "label"} <= texts.keys() and all(_label(text) is None for text in set(texts["label"])):
        texts.setdefault("relation", texts.pop("label"))
    remedy = "Write true or false, T or F, yes or no, 1 or 0."
    if layout.header is None:
        remedy += " A header, if there is one, names the columns premise, hypothesis, and label or score."
    signs = column("label", _label, remedy, np.int8)
    return PairTable(
        pairs,
        labels=None if signs is None else signs == 1,
        grades=column("score", _grade, "Write a number, such as 4.5.", np.float64),
        converse=signs == -1 if signs is not None and -1 in signs and 0 in signs else None,
        folds=column("fold", lambda text: _FOLDS.get(text.lower(), text.lower()) or None, "Write train, val or test."),
        relations=column("relation"),
        pos=column("pos"),
        groups=column("pair", lambda text: text or None, "Give every row its pair's name, or drop that column."),
        lines=np.array(lines),
        source=name,
    )


def write_pairs(table: PairTable, path: PathLike) -> None:
    """Write pairs with a header, separated by commas if the file is named .csv and otherwise by tabs.

    Text that a spreadsheet would take for a formula gets an apostrophe in front.
    """
    with write_text(path) as stream:
        stream.write(pairs_text(table, "," if split_suffix(path)[1] == ".csv" else "\t") + "\n")


def pairs_text(table: PairTable, delimiter: str) -> str:
    """Return what `write_pairs` writes."""
    labels = table.labels
    if labels is not None and table.converse is not None:
        labels = labels.astype(int) - table.converse
    named = {"label": labels, "score": table.grades, "relation": table.relations, "pos": table.pos}
    named |= {"pair": table.groups, "fold": table.folds}
    columns = {name: cells.tolist() for name, cells in named.items() if cells is not None}
    rows = ([*pair, *cells] for pair, *cells in zip(table.pairs, *columns.values(), strict=True))
    return csv_table(["premise", "hypothesis", *columns], rows, delimiter)


def _label(text: str) -> int | None:
    return _LABELS.get(text.strip().lower())


def _grade(text: str) -> float | None:
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


@contextmanager
def _open(path: PathLike) -> Iterator[tuple[str, IO[str]]]:
    if path != "-" and str(path) != "-":
        with open_text(path) as stream:
            yield str(path), stream
        return
    piped = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig")
    try:
        yield "standard input", piped
    except UnicodeDecodeError as error:
        raise FormatError("standard input is not UTF-8 text. Convert it to UTF-8.") from error
    finally:
        piped.detach()


@contextmanager
def _open_rows(path: PathLike) -> Iterator[tuple[str, _Layout, Iterator[PairRow]]]:
    with _open(path) as (name, stream):
        # Files that were joined have a byte-order mark at each seam.
        lines, preview = itertools.tee(line.removeprefix("\ufeff") + "\n" for _, line in numbered_lines(stream, name))
        filled = ((number, line) for number, line in enumerate(preview, 1) if line.strip(_DELIMITERS + ' "\n'))
        layout = _find_layout(name, list(itertools.islice(filled, _HEAD_LINES)))
        del preview, filled  # Or tee would keep every line for them.
        yield name, layout, _rows(name, layout, itertools.islice(lines, layout.start - 1, None))


def _rows(name: str, layout: _Layout, lines: Iterable[str]) -> Iterator[PairRow]:
    reader = csv.reader(lines, delimiter=layout.delimiter, skipinitialspace=True, strict=True)
    first, second = layout.columns["premise"], layout.columns["hypothesis"]
    needed, width, header, line = max(first, second) + 1, layout.width, layout.header, layout.start
    quote_remedy = 'Close the quote, or write a " that is part of the text as "" within quotes.'
    try:
        for cells in reader:
            premise, hypothesis = (cells[first].strip(), cells[second].strip()) if len(cells) >= needed else ("", "")
            if not (premise and hypothesis):
                if "".join(cells).strip():
                    raise FormatError(
                        f"{name}, line {line}: the row is short: it needs a premise and a hypothesis, separated by "
                        f"{layout.delimiter!r}; got {layout.delimiter.join(cells)[:60]!r}."
                    )
            elif len(cells) > width and "".join(cells[width:]).strip():
                raise FormatError(
                    f"{name}, line {line}: the row has {len(cells)} cells, and the first has {width}. "
                    f"Put quotes around text that holds {layout.delimiter!r}."
                )
            elif "\n" in premise or "\n" in hypothesis:
                raise FormatError(f"{name}, line {line}: a quote runs on into the next line. {quote_remedy}")
            elif cells != header:  # Files that were joined repeat their header.
                yield PairRow(line, premise, hypothesis, cells)
            line = layout.start + reader.line_num
    except csv.Error as error:
        raise FormatError(f"{name}, line {line}: cannot split the row ({error}). {quote_remedy}") from error


def _find_layout(name: str, head: list[tuple[int, str]]) -> _Layout:
    if any("\0" in line for _, line in head):
        raise FormatError(f"{name} is not UTF-8 text. Save it as CSV in UTF-8.")
    try:
        splits = {
            delimiter: [(at, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))) for at, line in head]
            for delimiter in _DELIMITERS
        }
    except csv.Error as error:
        raise FormatError(f"{name} is not a list of pairs ({error}). Give one pair on each line.") from error
    for delimiter, rows in splits.items():
        if layout := _layout_under_header(name, delimiter, rows):
            return layout
    if not head:
        return _Layout(",", {"premise": 0, "hypothesis": 1}, 2, None, 1)
    delimiter = _choose_delimiter(name, {key: [cells for _, cells in rows] for key, rows in splits.items()}, head[0][0])
    rows = splits[delimiter]
    titles = list(itertools.takewhile(lambda row: len(_filled(row[1])) < 2, rows))
    for at, cells in titles:
        message = f"{name}, line {at}: {''.join(cells).strip()[:60]!r} is not a pair, and was skipped as a title."
        warnings.warn(message, FeatureAlgWarning, stacklevel=2)
    rows = rows[len(titles) :]
    margin = min(_filled(cells)[0] for _, cells in rows if _filled(cells))
    # A first row that lacks its label must not make a file of labeled pairs look unlabeled.
    width = max(_filled(cells)[-1] + 1 for _, cells in rows if _filled(cells))
    if not any(_label(cell) is not None for _, cells in rows for cell in cells[margin + 2 : margin + 3]):
        width = _filled(rows[0][1])[-1] + 1
    if _lacks_a_side([cells[margin:width] for _, cells in rows if _filled(cells)]):
        raise FormatError(
            f"{name}, line {rows[0][0]}: the row is short: the second column holds labels or scores, so a side of each "
            f"pair is missing. If those are words, add the header premise{delimiter}hypothesis."
        )
    columns = dict(zip(("premise", "hypothesis", "label", "relation"), range(margin, width), strict=False))
    return _Layout(delimiter, columns, width, None, rows[0][0])


def _lacks_a_side(rows: list[list[str]]) -> bool:
    """Say whether two columns are a text and its label or score. Two columns of numbers could be a pair's."""
    if len(rows) < 2 or any(len(cells) != 2 for cells in rows):
        return False
    if _role(rows[0][1]) in ("label", "score"):
        return all(_label(last) is not None or _grade(last) is not None for _, last in rows[1:])
    return all(not first.isdigit() and _label(last) is not None for first, last in rows)


def _role(heading: str) -> str | None:
    return _COLUMNS.get(re.sub(r"[\W_]", "", heading.lower()))


def _filled(cells: list[str]) -> list[int]:
    return [at for at, cell in enumerate(cells) if cell.strip()]


def _layout_under_header(name: str, delimiter: str, rows: list[tuple[int, list[str]]]) -> _Layout | None:
    for position, (line, cells) in enumerate(rows):
        roles = list(map(_role, cells))
        if not {"premise", "hypothesis"} <= set(roles):
            # Any two names will do in front of a column that is plainly a header's.
            if roles[:2] != [None, None] or roles[2:3] not in (["label"], ["score"]) or _label(cells[2]) is not None:
                continue
            roles[:2] = "premise", "hypothesis"
        elif roles[2:3] == [None] and _label(cells[2]) is not None and not {"label", "score"} & set(roles):
            below = {cell.strip().lower() for _, row in rows[position + 1 :] for cell in row[2:3]}
            if cells[2].strip().lower() != "y" or below & {"y", "n"}:
                continue  # The words "premise" and "hypothesis" as a labeled pair.
            roles[2] = "label"
        columns: dict[str, int] = {}
        for at, role in enumerate(roles):
            if role in columns:
                raise FormatError(
                    f"{name}, line {line}: both {cells[columns[role]]!r} and {cells[at]!r} could be the {role} "
                    "column. Rename one."
                )
            if role:
                columns[role] = at
        for above, title in rows[:position]:
            if _filled(title) == _filled(cells):
                raise FormatError(
                    f"{name}, line {above}: this could be a title or a pair, as the header is on line {line}. "
                    "Remove it, or move it below the header."
                )
        return _Layout(delimiter, columns, len(cells), cells, line + 1)
    return None


def _choose_delimiter(name: str, splits: dict[str, list[list[str]]], line: int) -> str:
    def fit(rows: list[list[str]]) -> tuple[int, int]:
        labeled = sum(len(cells) > 2 and _label(cells[2]) is not None for cells in rows)
        return labeled, sum(len(_filled(cells)) > 1 for cells in rows)

    fits = {delimiter: fit(rows) for delimiter, rows in splits.items()}
    best = [delimiter for delimiter in _DELIMITERS if fits[delimiter] == max(fits.values())]
    if not fits[best[0]][1]:
        raise FormatError(
            f"{name}, line {line}: the row is short: it needs a premise and a hypothesis, separated by a tab, "
            "a comma or a semicolon."
        )
    if best == [";", ","]:  # A tab is never part of a phrase, but these can be.
        raise FormatError(
            f"{name}, line {line}: the columns could be separated by commas or by semicolons. "
            "Add a header, such as premise;hypothesis."
        )
    return best[0]
