"""Lists of pairs, as benchmarks publish them and as spreadsheets save them."""

import dataclasses
import functools
import itertools
import re
import warnings
from collections.abc import Container, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from featurealg.formats.cells import read_number
from featurealg.formats.columns import Column, Layout, Table, Where, iter_table, read_table
from featurealg.formats.files import PathLike, split_suffix, write_text
from featurealg.formats.headings import is_remark
from featurealg.formats.pair_columns import (
    CLASSES,
    HEADINGS,
    NameList,
    are_truth_values,
    is_judgment,
    is_label,
    is_labeled,
    name_list,
    read_label,
    roles_by_position,
)
from featurealg.formats.tables import csv_table
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import FeatureAlgWarning, FormatError, InputError

_SIDES = ("premise", "hypothesis")
_HINT = "Without a header, the columns are premise, hypothesis, label and relation, between tabs, commas or semicolons."
_FOLDS = {"dev": "val", "development": "val", "valid": "val", "validation": "val", "training": "train"}
_TAGGED = re.compile(r"(\S+)-[nvjar](?= |$)")
#: SNLI's label for a pair on which its annotators did not agree.
_UNDECIDED = "-"


class PairRow(NamedTuple):
    """One pair of a file, with the number of its line."""

    line: int
    premise: str
    hypothesis: str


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
    unread : tuple of str
        The headings of columns that were not recognized, and might say which pairs are true.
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
    unread: tuple[str, ...] = ()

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

    def true_pairs(self) -> "PairTable":
        """Return the rows that are labeled true; or all, if the table is a plain list that says nothing else."""
        if self.labels is not None:
            return self.take(self.labels)
        if self.relations is not None:
            seen = ", ".join(map(repr, list(dict.fromkeys(self.relations.tolist()))[:10]))
            raise FormatError(
                f"{self.source} has relations ({seen}) but no labels. Name the true relations with --true (true=)."
            )
        if self.grades is not None:
            raise FormatError(f"{self.source} has scores but no labels, so it does not say which pairs are true.")
        if self.unread:
            raise FormatError(
                f"{self.source} has no labels, and its column {self.unread[0]!r} may say which pairs are true. Name it "
                "with --label (label=), and its true values with --true; or choose the true rows with --where."
            )
        return self

    def untagged(self, vocabulary: Container[str] = ()) -> "PairTable":
        """Drop tags such as the -n of `queen-n`, if every text has one and `vocabulary` has no such word."""
        for text in itertools.chain.from_iterable(self.pairs):
            if not (isinstance(text, str) and _TAGGED.match(text)) or text.split()[0] in vocabulary:
                return self
        return dataclasses.replace(self, pairs=_without_tags(self.pairs))


_NOT_ARRAYS = ("pairs", "source", "unread")


def _without_tags(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(_TAGGED.sub(r"\1", u), _TAGGED.sub(r"\1", v)) for u, v in pairs]


def iter_pairs(
    path: PathLike,
    *,
    premise: str | int | None = None,
    hypothesis: str | int | None = None,
    where: Where = None,
    keep_empty: bool = False,
) -> Iterator[PairRow]:
    """Yield the pairs of a file as it is read. It needs no labels, and the arguments are those of `read_pairs`.

    A row with an empty side is refused, unless `keep_empty` is set.
    """
    columns = _columns({"premise": premise, "hypothesis": hypothesis}, _SIDES)
    columns += [Column(role, required=False) for role in ("label", "relation")]  # These are found only by position.
    layout = Layout(roles_by_position, is_labeled, () if keep_empty else None, hint=_HINT)
    for table in iter_table(path, columns, where=where, layout=layout):
        if not keep_empty:
            table.check_filled(*_SIDES)
        if "label" in table:  # Without a header, only this shows that a separator in the text has shifted the cells.
            table.read("label", lambda text: is_judgment(text) or not text or None, _HINT)
        yield from map(PairRow, table.lines.tolist(), table["premise"], table["hypothesis"])


def _columns(given: dict[str, str | int | None], roles: Iterable[str]) -> list[Column]:
    return [
        Column(role, given.get(role), HEADINGS[role], role in _SIDES, role if role in given else "", role == "score")
        for role in roles
    ]


def pair_batches(
    rows: Iterable[PairRow], size: int, vocabulary: Container[str]
) -> Iterator[tuple[list[PairRow], list[tuple[str, str]]]]:
    """Yield `size` rows at a time, and their pairs to look up. The first batch decides if tags such as -n go."""
    rest, tagged = iter(rows), None
    while batch := list(itertools.islice(rest, size)):
        table = PairTable([(row.premise, row.hypothesis) for row in batch])
        tagged = table.untagged(vocabulary) is not table if tagged is None else tagged
        yield batch, _without_tags(table.pairs) if tagged else table.pairs


def multiword_terms(pairs: Iterable[tuple[Any, Any]], vocabulary: Container[str], most: float = 0.5) -> Array:
    """Return a mask of the pairs with a term such as "ice cream" that `vocabulary` lacks, in a list of word pairs.

    Such a term is an unknown word. If more than the share `most` have one, they are phrases, and none is marked.
    """

    def is_term(text: Any) -> bool:
        return isinstance(text, str) and " " in text and text not in vocabulary and text.lower() not in vocabulary

    marked = np.array([is_term(u) or is_term(v) for u, v in pairs], bool)
    return marked if marked.sum() <= most * len(marked) else np.zeros_like(marked)


def read_pairs(
    path: PathLike,
    *,
    premise: str | int | None = None,
    hypothesis: str | int | None = None,
    label: str | int | None = None,
    where: Where = None,
    true: NameList = None,
    labels: NameList = None,
) -> PairTable:
    """Read a table of pairs: CSV, TSV or JSON Lines, plain or compressed; or Parquet. "-" is standard input.

    Without a header, the columns are premise, hypothesis, and optionally label and relation. A header names
    `premise` and `hypothesis` (or `word1` and `word2`), and any of `label`, `score`, `fold`, `relation`, `pair` and
    `pos`. Labels are true and false, T and F, yes and no, 1 and 0, or entailment, neutral and contradiction.
    HyperLex, SICK, MED and SNLI open as published.

    Parameters
    ----------
    path : str or path
    premise, hypothesis, label : str or int, optional
        The heading of that column; or its number, from 1, in a file without a header.
    where : mapping, or list of str, optional
        The rows to read, as in `{"fold": "test"}` or `["relation!=random"]`.
    true : list of str, optional
        The relations whose pairs are true, or those values of the column `label`.
    labels : list of str, optional
        What the labels 0, 1, 2 stand for, as in `["entailment", "neutral", "contradiction"]`.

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
    true, names = name_list(true), name_list(labels)
    if true and names:
        raise InputError("give the true relations or the names of numbered labels, but not both.")
    for name in itertools.filterfalse(is_label, names):
        raise InputError(f"{name!r} is no label. Name each of 0, 1, 2 as {', '.join(CLASSES)}, true or false.")
    by_position = functools.partial(roles_by_position, relations=bool(true), classes=len(names))
    layout = Layout(by_position, lambda cells: is_labeled(cells) or "".join(cells[2:3]) in true, hint=_HINT)
    columns = _columns({"premise": premise, "hypothesis": hypothesis, "label": label}, HEADINGS)
    table = read_table(path, columns, where=where, layout=layout)
    if not len(table):
        raise FormatError(f"{table.name} holds no pairs. Give a premise and a hypothesis on each line.")
    table.check_filled(*_SIDES)
    if "label" in table and names:
        meanings: dict[float | None, str] = {-1: _UNDECIDED, **dict(enumerate(names))}
        remedy = f"--labels names those from 0 to {len(names) - 1}."
        table.relabel("label", lambda text: meanings.get(read_number(text)), remedy)
    elif names:
        raise table.source.fault("there is no column of labels for --labels to name. Name it with --label (label=).")
    # HyperLex's `label` column names the relation, and its `score` column is what is to be predicted.
    graded = (
        label is None
        and "score" in table
        and "label" in table
        and not any(map(is_label, table.columns["label"].labels))
    )
    if graded and "relation" not in table:
        table.rename("label", "relation")

    def column(role: str, *how: Any) -> Any:
        return table.read(role, *how) if role in table else None

    found = PairTable(
        list(zip(table["premise"], table["hypothesis"], strict=True)),
        grades=table.columns.get("score"),
        folds=column("fold", lambda text: _FOLDS.get(text.lower(), text.lower()) or None, "Write train, val or test."),
        relations=column("relation"),
        pos=column("pos"),
        groups=column("pair", lambda text: text or None, "Give every row its pair's name, or drop that column."),
        lines=table.lines,
        source=table.name,
        unread=() if where else _unread(table, named=premise is not None and hypothesis is not None),
    )
    if true:
        role = "relation" if label is None and "relation" in table else "label"
        return dataclasses.replace(found, labels=rows_named(table, role, true))
    return _labeled(found, table) if "label" in table and not graded else found


def _unread(table: Table, named: bool) -> tuple[str, ...]:
    """Return the other columns that may hold labels. If the user chose the columns, only those that plainly do."""
    others = {name: cells for name, cells in table.unused.items() if not is_remark(name)}
    return tuple(name for name, cells in others.items() if not named or are_truth_values(cells))


def rows_named(table: Table, role: str, names: list[str]) -> Array:
    """Return a mask of the rows whose relation is one of `names`, in any case."""
    if role not in table:
        raise table.source.fault("there is no column of relations to find the true ones in. Head it relation.")
    seen = table.columns[role].labels
    for name in names:
        if name.lower() not in map(str.lower, seen):
            raise InputError(
                f"{table.name}: no row has the relation {name!r}. It has {', '.join(map(repr, seen[:20]))}."
            )
    return table.read(role, lambda text: text.lower() in map(str.lower, names), dtype=bool)


def _labeled(pairs: PairTable, table: Table) -> PairTable:
    """Add the labels, and leave out the pairs that have none by agreement."""
    spellings = {text.lower() for text in table.columns["label"].labels}
    decided = ~table.columns["label"].among([_UNDECIDED])
    if spellings & set(CLASSES[1:]):
        classes = table.read("label", _class, f"Write one of {', '.join(CLASSES)}.")[decided]
        found = dataclasses.replace(pairs.take(decided), classes=classes, labels=classes == "entailment")
    else:
        remedy = "Write true or false, T or F, yes or no, 1 or 0; or name the true values with --true (true=)."
        if "2" in spellings:
            remedy = "Say what 0, 1 and 2 stand for, as in --labels entailment,neutral,contradiction (labels=)."
        signs = table.read("label", lambda text: 0 if text == _UNDECIDED else read_label(text), remedy, np.int8)[
            decided
        ]
        converse = signs == -1 if -1 in signs and 0 in signs else None
        found = dataclasses.replace(pairs.take(decided), labels=signs == 1, converse=converse)
    if len(found) < len(pairs):
        message = f"the pair has no agreed label. Such pairs are left out: {len(pairs) - len(found):,}."
        table.source.warn(message, table.lines[decided.argmin()])
    return found


def _class(text: str) -> str | None:
    name = "entailment" if text.lower() == "entails" else text.lower()
    return name if name in (*CLASSES, _UNDECIDED) else None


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
