"""The command that finds the statements that repeat or contradict each other."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from featurealg.cli import documents as shared
from featurealg.cli.documents import ColumnOption, IdOption, ReportOption
from featurealg.cli.options import JsonOption, WhereOption
from featurealg.cli.output import note, progress_bar, write_result
from featurealg.cli.reasoning import ModelOption, StrictOption, open_reasoner
from featurealg.cli.taxonomies import NoWordNetOption, TaxonomyColumnsOption, TaxonomyOption, open_taxonomy
from featurealg.runtime.checks import check_number
from featurealg.runtime.display import printable

if TYPE_CHECKING:
    from featurealg.documents.auditing import Relation


def audit(
    files: Annotated[list[Path], typer.Argument(help="A table of statements, or text or Markdown files and folders.")],
    column: ColumnOption = None,
    id: IdOption = None,
    where: WhereOption = None,
    threshold: Annotated[
        float | None,
        typer.Option(help="Judge a pair if one holds this share of the other's words.", show_default="0.8"),
    ] = None,
    model: ModelOption = None,
    strict: StrictOption = False,
    taxonomy: TaxonomyOption = None,
    taxonomy_columns: TaxonomyColumnsOption = None,
    no_wordnet: NoWordNetOption = False,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(metavar="RELATION", help="Exit with 3 on a pair of this kind: contradicts, same, entails or any."),
    ] = None,
    output: ReportOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the statements that contradict each other, say the same, or entail one another."""
    from featurealg.documents.auditing import COLUMNS, DEFAULT_THRESHOLD, RELATIONS, Relation
    from featurealg.documents.collection import related_pairs
    from featurealg.documents.report import audit_page

    failing = shared.failing_kinds(fail_on, RELATIONS, {"any": RELATIONS})
    shared.check_output(output)
    threshold = DEFAULT_THRESHOLD if threshold is None else check_number("--threshold", threshold, 0.1, 1)
    reasoner = open_reasoner(None, open_taxonomy(taxonomy, taxonomy_columns, no_wordnet), strict, model=model)
    documents = shared.open_documents(files, output, reasoner, column=column, id=id, where=where)
    with progress_bar("Judging pairs") as progress:
        relations = related_pairs(documents, threshold, progress)
    scope = shared.scope_of(documents, files)
    if output is not None and shared.is_page(output):
        shared.write_page(output, audit_page(relations, scope))
    elif output is not None:
        write_result(COLUMNS, map(Relation.row, relations), output, False)
    if as_json:
        write_result(COLUMNS, map(Relation.row, relations), None, True)
    elif output is None:
        for relation in relations:
            print(*_lines(relation), sep="\n", end="\n\n")
    counts = Counter(relation.relation for relation in relations)
    note(f"Pairs among {scope}: {shared.summary(counts, RELATIONS)}.")
    shared.finish(output, counts, failing)


def _lines(relation: "Relation") -> list[str]:
    return [
        f"{relation.relation} ({relation.basis})",
        *shared.passage_lines([("", relation.first), ("", relation.second)]),
        *(printable(f"  Assuming: {assumption}") for assumption in relation.assumptions),
    ]
