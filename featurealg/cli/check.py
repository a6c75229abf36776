"""The command that checks claims against documents."""

import dataclasses
import os
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

import featurealg as fa
from featurealg.cli import documents as shared
from featurealg.cli.documents import ColumnOption, IdOption, ReportOption
from featurealg.cli.options import JsonOption, WhereOption
from featurealg.cli.output import note, print_json, progress_bar, write_result
from featurealg.cli.reasoning import ModelOption, StrictOption, judgment_keys, open_reasoner
from featurealg.cli.taxonomies import NoWordNetOption, TaxonomyColumnsOption, TaxonomyOption, open_taxonomy
from featurealg.formats.files import split_suffix
from featurealg.runtime.checks import check_integer
from featurealg.runtime.display import printable

_TABLE = ("line", "claim", "outcome", "label", "basis", "places", "evidence", "steps", "assumptions")


def check(
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="CLAIM FILE...", help="A claim (unless --claims), then text or Markdown files, folders or tables."
        ),
    ],
    claims: Annotated[
        Path | None, typer.Option(help="A file of claims: one on each line, a table, or a Markdown draft.")
    ] = None,
    claim_column: Annotated[str | None, typer.Option(help="The column of the claims, if they are a table.")] = None,
    k: Annotated[int, typer.Option("-k", help="The most passages to show for a claim.")] = 5,
    column: ColumnOption = None,
    id: IdOption = None,
    where: WhereOption = None,
    model: ModelOption = None,
    strict: StrictOption = False,
    taxonomy: TaxonomyOption = None,
    taxonomy_columns: TaxonomyColumnsOption = None,
    no_wordnet: NoWordNetOption = False,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OUTCOME",
            help="Exit with 3 if a claim is contradicted, disputed, open or supported; unsupported is the first three.",
        ),
    ] = None,
    output: ReportOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find whether documents support or contradict a claim, and where."""
    from featurealg.documents.findings import OUTCOMES
    from featurealg.documents.report import check_page
    from featurealg.documents.sources import read_claims

    failing = shared.failing_kinds(fail_on, OUTCOMES, {"unsupported": OUTCOMES[:-1]})
    shared.check_output(output)
    check_integer("-k", k)
    if claims is None:
        _check_lone_claim(arguments, claim_column)
    numbered = [(1, arguments[0])] if claims is None else read_claims(claims, claim_column)
    paths = arguments[claims is None :]
    reasoner = open_reasoner(None, open_taxonomy(taxonomy, taxonomy_columns, no_wordnet), strict, model=model)
    documents = shared.open_documents(paths, output, reasoner, column=column, id=id, where=where)
    with progress_bar("Checking") as progress:
        findings = list(documents.check_all([claim for _, claim in numbered], k, progress=progress if claims else None))
    lines, scope = [line for line, _ in numbered], shared.scope_of(documents, paths)
    if output is not None and shared.is_page(output):
        shared.write_page(output, check_page(findings, f"Checked against {scope}"))
    elif output is not None and split_suffix(output)[1] in (".json", ".jsonl"):
        records = list(map(_keys, lines, findings))
        write_result(list(records[0]), (list(record.values()) for record in records), output, False)
    elif output is not None:
        write_result(_TABLE, map(_row, lines, findings), output, False)
    if as_json:
        print_json(_keys(1, findings[0]) if claims is None else list(map(_keys, lines, findings)))
    elif output is None:
        print("\n\n".join("\n".join(_lines(finding)) for finding in findings))
    counts = Counter(finding.outcome for finding in findings)
    if claims is not None or output is not None:
        unread = sum(finding.basis == "unread" for finding in findings)
        note(f"Against {scope}: {shared.summary(counts, OUTCOMES)}{f' ({unread:,} unread)' * bool(unread)}.")
    if counts["open"] and model is None and not as_json:
        note("Logic needs nearly the documents' own words. To judge paraphrases too, add --model.")
    shared.finish(output, counts, failing)


def _check_lone_claim(arguments: list[str], claim_column: str | None) -> None:
    if claim_column is not None:
        raise fa.InputError("--claim-column names a column of a file. Give that with --claims.")
    if os.path.exists(arguments[0]):
        raise fa.InputError(f"{arguments[0]} is a file, where the claim should be. For a file of claims, use --claims.")
    if not any(map(str.isalnum, arguments[0])):
        raise fa.InputError(f"the claim must have words; got {arguments[0]!r}.")
    if len(arguments) < 2:
        raise fa.InputError('name the documents after the claim, as in: featurealg check "Rex barks" notes.md')


def _lines(finding: "fa.Finding") -> list[str]:
    basis = "" if finding.basis == "none" else f" ({finding.basis})"
    shown = tuple(f'given: "{passage.text}"' for _, passage in finding.roles())
    return [
        printable(f"{finding.outcome}{basis}: {finding.claim}"),
        *shared.passage_lines(finding.roles()),
        *(printable(f"  - {step}") for step in finding.steps if not step.endswith(shown)),
        *(printable(f"  Assuming: {assumption}") for assumption in finding.assumptions),
    ]


def _keys(line: int, finding: "fa.Finding") -> dict[str, Any]:
    passages = {
        name: [dataclasses.asdict(passage) for passage in getattr(finding, name)]
        for name in ("evidence", "supporting", "opposing")
    }
    return {"line": line, "claim": finding.claim, "outcome": finding.outcome, **judgment_keys(finding), **passages}


def _row(line: int, finding: "fa.Finding") -> list[object]:
    roles = finding.roles()
    lists = (
        [f"{role} {passage.place}" for role, passage in roles],
        [passage.text for _, passage in roles],
        finding.steps,
        finding.assumptions,
    )
    return [line, finding.claim, finding.outcome, finding.label, finding.basis, *map(" | ".join, lists)]
