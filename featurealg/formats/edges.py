"""A taxonomy's edges, from a table."""

import itertools
import re

import numpy as np

from featurealg.formats.cells import Cells, filled
from featurealg.formats.columns import Column, Layout, Table, Where, read_table
from featurealg.formats.files import PathLike
from featurealg.formats.headings import is_remark, name_set, plain_name
from featurealg.formats.layout import unsure_of_header
from featurealg.formats.pair_columns import (
    CLASSES,
    HEADINGS,
    NameList,
    are_truth_values,
    is_labeled,
    name_list,
    read_label,
    roles_by_position,
)
from featurealg.formats.pairs import rows_named
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import FormatError

# A category is the broader side beside a term or a subcategory, and the narrower beside a parent.
_NARROWER = (
    f"child subcategory subclass subtype subconcept narrowerterm childterm {HEADINGS['premise']}"
    " | term word concept | name | label | childid | id"
)
_BROADER = (
    "parent supercategory superclass supertype superconcept broaderterm parentterm parentcategory "
    f"{HEADINGS['hypothesis']} | isa kindof subclassof | parentid | category class type"
)
_KIND_OF = name_set(
    "isa hyper hypernym hypernymy hypernyms kindof akindof iskindof isakindof typeof istypeof isatypeof subclassof "
    "rdfssubclassof subclass subtypeof instanceof instancehypernym broader skosbroader entails"
)
_OTHER_RELATION = re.compile("(?:is)?(?:part|member|made)of|has(?:a|part|member)|(?:mer|hol|ant|syn)o(?:nym)?|coord")
_OPTION = "--taxonomy-columns NARROWER,BROADER"


def read_edges(
    path: PathLike,
    *,
    narrower: str | int | None = None,
    broader: str | int | None = None,
    where: Where = None,
    true: NameList = None,
) -> list[tuple[str, str]]:
    """Return the (narrower, broader) pairs of a table.

    If it has labels, only the true rows count; and if it has relations, only those that mean "kind of" or that `true`
    names. A root may have an empty parent, and a parent may be given by its row's `id`.
    """
    columns = [
        Column("broader", broader, _BROADER, option=_OPTION),
        Column("narrower", narrower, f"{_NARROWER} | category class type", option=_OPTION),
        Column("label", None, HEADINGS["label"], required=False),
        Column("score", None, HEADINGS["score"], required=False),
        Column("relation", None, "relation relationship rel predicate | relationtype edgetype", required=False),
        Column("id", None, "id", required=False),
    ]

    def by_position(rows: list[Cells]) -> list[str] | None:
        relations = bool(true) or any(plain_name(cell) in _KIND_OF for cells in rows for cell in cells[2:3])
        roles = roles_by_position([cells for cells in rows if len(filled(cells)) > 1] or rows, relations=relations)
        return roles and [{"premise": "narrower", "hypothesis": "broader"}.get(role, role) for role in roles]  # type: ignore[return-value]

    def is_row(cells: list[str]) -> bool:
        has_relation = plain_name("".join(cells[2:3])) in _KIND_OF and not columns[1].find(cells[:2], ())
        return has_relation or is_labeled(cells)

    layout = Layout(by_position, is_row, complete=["narrower"], lone_cells=True)
    table = read_table(path, columns, where=where, layout=layout)
    table.check_filled("narrower")
    if narrower is None and not _holds_terms(table):
        raise table.source.fault(f"cannot tell which column is the narrower among {table.headings}. Give {_OPTION}.")
    if narrower is None and not table.headings and _fans_out(table):
        raise unsure_of_header(table.source, columns, " The first column repeats, as broader words do.")
    if "score" in table and "label" not in table and not (true or where):
        raise FormatError(f"{table.name} has scores but no labels, so it does not say which pairs are edges.")
    if narrower is None and not (true or where):
        _check_unused(table)
    has_parent = ~table.columns["broader"].among([""])
    kept = has_parent & _kind_of_rows(table, has_parent, name_list(true))
    if "label" in table:
        kept &= table.read("label", _truth, "Write true or false.", bool)
    edges = list(itertools.compress(zip(table["narrower"], _parents(table), strict=True), kept.tolist()))
    if not edges:
        raise FormatError(f"{table.name} holds no true pairs. Give a narrower and a broader word on each line.")
    return edges


def _heading(table: Table, role: str) -> str:
    return plain_name(table.headings[table.positions[role]]) if table.headings else ""


def _holds_terms(table: Table) -> bool:
    """Say whether a column `id` or `label`, taken as the narrower side for want of another, does hold the terms."""
    terms, heading = table.columns["narrower"].labels, _heading(table, "narrower")
    if heading == "id":
        return not set(terms).isdisjoint(table.columns["broader"].labels)
    return heading != "label" or not are_truth_values(terms)


def _fans_out(table: Table) -> bool:
    """Say whether the first line is tied to no other, as a header is not, and the rest look upside down."""
    narrower, broader = table["narrower"], table["broader"]
    if len(table) < 3 or "label" in table or not {narrower[0], broader[0]}.isdisjoint([*narrower[1:], *broader[1:]]):
        return False
    return 3 * len(set(narrower[1:])) <= 2 * len(set(broader[1:]))


def _truth(label: str) -> bool | None:
    sign = read_label(label)
    return sign == 1 if sign is not None or label.lower() in CLASSES else None


def _kind_of_rows(table: Table, has_parent: Array, true: list[str]) -> Array:
    if true:
        return rows_named(table, "relation", true)
    if "relation" not in table or table.is_tested("relation"):
        return np.ones(len(table), bool)
    kept = table.read("relation", lambda relation: plain_name(relation) in _KIND_OF, dtype=bool)
    if has_parent.any() and not kept.any():
        seen = ", ".join(map(repr, table.columns["relation"].labels[:10]))
        raise table.source.fault(
            f"none of the relations {seen} is known to mean 'kind of'. Write is_a, or name those that do with "
            "Taxonomy.read(path, true=...)."
        )
    return kept


def _check_unused(table: Table) -> None:
    for heading, cells in table.unused.items():
        names = list(map(plain_name, [heading, *cells]))
        names_relations = names[0] in ("type", "kind", "link", "edge") or any(
            name in _KIND_OF or _OTHER_RELATION.fullmatch(name) for name in names[1:]
        )
        if names_relations or (are_truth_values(cells) and not is_remark(heading)):
            role = "relation" if names_relations else "label"
            raise table.source.fault(
                f"the column {heading!r} may say which rows are edges. Head it {role}, or ignore it with {_OPTION}."
            )


def _parents(table: Table) -> list[str]:
    """Return the broader side of each row, by name even if the table refers to ids."""
    parents, terms = table["broader"], table["narrower"]
    names = dict(zip(table["id"], terms, strict=True)) if "id" in table else {}
    names.pop("", None)
    # pandas writes a column of numbers with gaps as 1.0.
    ids = [parent if parent in names else parent.removesuffix(".0") for parent in parents]
    by_id = _heading(table, "broader") == "parentid" and not _heading(table, "narrower").endswith("id")
    if not (by_id or (names.keys() - terms) & set(ids)):
        return parents
    for row, parent in enumerate(ids):
        if parent and parent not in names:
            raise table.fault(row, f"parents are given by id, but no row has {parent!r} in a column named id.")
    return [names.get(parent, "") for parent in ids]
