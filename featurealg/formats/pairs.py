"""Lists of pairs, as benchmarks publish them and as spreadsheets save them."""

import dataclasses
import itertools
import re
import sys
import warnings
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from featurealg.formats.delimited import Table, open_table, read_number
from featurealg.formats.files import PathLike, split_suffix, write_text
from featurealg.formats.pair_columns import CLASSES, find_columns, is_header, is_labeled, read_label, warn_of_unused
from featurealg.formats.tables import csv_table, plain_cell
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import FeatureAlgWarning, FormatError, InputError

_FOLDS = {"dev": "val", "development": "val", "valid": "val", "validation": "val", "training": "train"}
_TAGGED = re.compile(r"(\S+)-[nvjar](?= |$)")
#: SNLI's label for a pair on which its annotators did not agree.
_UNDECIDED = "-"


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
        A `genre` column, which names the phenomenon in MED, counts as the relation.
    groups : array of str
        From a `pair` column. Rows of one group were made from one observation.
    lines : array of int
        Where each pair stands in the file.
    source : str
        The file's name, for messages.
    classes : array of str
        "entailment", "neutral" or "contradiction", if the labels are of these three kinds.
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
    classes: Array | None = None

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
            if name == "classes" and not set(values.tolist()) <= set(CLASSES):
                raise InputError(f"classes must be among {', '.join(CLASSES)}.")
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
        return dataclasses.replace(self, pairs=_without_tags(self.pairs))


_NOT_ARRAYS = ("pairs", "source")


def _without_tags(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(_TAGGED.sub(r"\1", u), _TAGGED.sub(r"\1", v)) for u, v in pairs]


def iter_pairs(path: PathLike, *, keep_empty: bool = False) -> Iterator[PairRow]:
    """Yield the pairs of a file one by one. It needs no labels, and "-" is standard input.

    A row with an empty side is refused, unless `keep_empty` is set.
    """
    with _open_rows(path, keep_empty) as (_, _, rows):
        yield from map(PairRow._make, rows)


def pair_batches(
    rows: Iterable[PairRow], size: int, vocabulary: Container[str]
) -> Iterator[tuple[list[PairRow], list[tuple[str, str]]]]:
    """Yield `size` rows at a time, and their pairs to look up. The first batch decides if tags such as -n go."""
    rest, tagged = iter(rows), None
    while batch := list(itertools.islice(rest, size)):
        table = PairTable([(row.premise, row.hypothesis) for row in batch])
        tagged = table.untagged(vocabulary) is not table if tagged is None else tagged
        yield batch, _without_tags(table.pairs) if tagged else table.pairs


def read_pairs(path: PathLike) -> PairTable:
    """Read a file of pairs, separated by tabs, commas or semicolons, or in JSON Lines; plain or compressed.

    Without a header, the columns are premise, hypothesis, and optionally label and relation. A header names
    `premise` and `hypothesis` (or `word1` and `word2`), and any of `label`, `score`, `fold`, `relation`, `pair` and
    `pos`; other columns are ignored. Labels are true and false, T and F, yes and no, 1 and 0, or entailment, neutral
    and contradiction. HyperLex, SICK, MED and SNLI open as published.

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
    with _open_rows(path) as (table, columns, rows):
        warn_of_unused(table, columns)
        texts: dict[str, list[str]] = {role: [] for role in columns.keys() - {"premise", "hypothesis"}}
        wanted = [(texts[role].append, columns[role]) for role in texts]
        for line, premise, hypothesis, cells in rows:
            pairs.append((sys.intern(premise), sys.intern(hypothesis)))
            lines.append(line)
            for append, at in wanted:
                append(sys.intern(cells[at]))
    if not pairs:
        raise FormatError(f"{table.name} holds no pairs. Give a premise and a hypothesis on each line.")

    def column(role: str, read: Callable[[str], Any] = str, remedy: str = "", dtype: Any = object) -> Any:
        if role not in texts:
            return None
        values = {text: read(plain_cell(text.strip())) for text in dict.fromkeys(texts[role])}
        for text in (text for text, value in values.items() if value is None):
            fault = f"cannot read the {role} {text.strip()!r}" if text.strip() else f"the row has no {role}"
            raise table.fault(lines[texts[role].index(text)], f"{fault}. {remedy}")
        return np.array(list(map(values.__getitem__, texts[role])), dtype)

    spellings = {text.strip().lower() for text in set(texts.get("label", ()))}
    signs = classes = None
    if spellings & set(CLASSES[1:]):
        classes = column("label", _class, f"Write one of {', '.join(CLASSES)}.")
    # HyperLex's `label` column names the relation, and its `score` column is what is to be predicted.
    elif {"score", "label"} <= texts.keys() and all(read_label(text) is None for text in spellings):
        texts.setdefault("relation", texts.pop("label"))
    else:
        remedy = "Write true or false, T or F, yes or no, 1 or 0."
        if table.header is None:
            remedy += " A header, if there is one, names the columns premise, hypothesis, and label or score."
        signs = column("label", read_label, remedy, np.int8)
    decided = np.ones(len(pairs), bool) if classes is None else classes != _UNDECIDED
    found = PairTable(
        pairs,
        labels=classes == "entailment" if classes is not None else None if signs is None else signs == 1,
        grades=column("score", read_number, "Write a number, such as 4.5.", np.float64),
        converse=signs == -1 if signs is not None and -1 in signs and 0 in signs else None,
        folds=column("fold", lambda text: _FOLDS.get(text.lower(), text.lower()) or None, "Write train, val or test."),
        relations=column("relation"),
        pos=column("pos"),
        groups=column("pair", lambda text: text or None, "Give every row its pair's name, or drop that column."),
        lines=np.array(lines),
        source=table.name,
    )
    if not decided.all():
        count = np.count_nonzero(~decided)
        table.warn(lines[decided.argmin()], f"the label is {_UNDECIDED!r}. Such pairs are left out: {count:,}.")
        found = found.take(decided)
    return found if classes is None else dataclasses.replace(found, classes=classes[decided])


def _class(text: str) -> str | None:
    name = "entailment" if text.lower() == "entails" else text.lower()
    return name if name in (*CLASSES, _UNDECIDED) else None


@contextmanager
def _open_rows(
    path: PathLike, keep_empty: bool = False
) -> Iterator[tuple[Table, dict[str, int], Iterator[tuple[int, str, str, list[str]]]]]:
    with open_table(path, is_header, is_labeled) as table:
        columns = find_columns(table)
        yield table, columns, pair_rows(table, columns["premise"], columns["hypothesis"], keep_empty)


def pair_rows(
    table: Table, first: int, second: int, keep_empty: bool = False
) -> Iterator[tuple[int, str, str, list[str]]]:
    """Yield each row's line, the text in its columns `first` and `second`, and all its cells."""
    for line, cells in table.rows(1 if keep_empty else max(first, second) + 1):
        premise, hypothesis = cells[first].strip(), cells[second].strip()
        if not ((premise and hypothesis) or keep_empty):
            raise table.fault(line, f"the row is short: it needs a premise and a hypothesis; got {cells[:6]!r:.60}.")
        if premise[:1] == "'" or hypothesis[:1] == "'":
            premise, hypothesis = plain_cell(premise), plain_cell(hypothesis)
        yield line, premise, hypothesis, cells


def write_pairs(table: PairTable, path: PathLike) -> None:
    """Write pairs with a header, separated by commas if the file is named .csv and otherwise by tabs.

    Text that a spreadsheet would take for a formula gets an apostrophe in front, which `read_pairs` takes off.
    """
    with write_text(path) as stream:
        stream.write(pairs_text(table, "," if split_suffix(path)[1] == ".csv" else "\t") + "\n")


def pairs_text(table: PairTable, delimiter: str) -> str:
    """Return what `write_pairs` writes."""
    for text in dict.fromkeys(map(str, itertools.chain.from_iterable(table.pairs))):
        if not text.strip() or re.search("[\0\n\r\ud800-\udfff]|^\ufeff", text):
            raise FormatError(f"a file of pairs cannot hold {text!r}: a side is one line of text, and is not blank.")
        if text != text.strip():
            warnings.warn(f"{text!r} will be read back without the space around it.", FeatureAlgWarning, stacklevel=3)
    labels = table.labels if table.classes is None else table.classes
    if table.labels is not None and table.converse is not None:
        labels = table.labels.astype(int) - table.converse
    named = {"label": labels, "score": table.grades, "relation": table.relations, "pos": table.pos}
    named |= {"pair": table.groups, "fold": table.folds}
    columns = {name: cells.tolist() for name, cells in named.items() if cells is not None}
    rows = [[*pair, *cells] for pair, *cells in zip(table.pairs, *columns.values(), strict=True)]
    header = ["premise", "hypothesis", *columns]
    # A row that is the same as the header would be skipped as a repeat of it.
    return csv_table([name.title() for name in header] if header in rows else header, rows, delimiter)
