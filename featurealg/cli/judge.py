"""`judge`: whether some sentences entail or contradict another."""

from pathlib import Path
from typing import Annotated

import typer

import featurealg as fa
from featurealg.cli.options import HypothesisColumn, JsonOption, OutputOption, PremiseColumn, WhereOption
from featurealg.cli.output import check_result_path, print_json
from featurealg.cli.reasoning import ModelOption, StrictOption, judge_file, judgment_keys, judgment_lines, open_reasoner
from featurealg.cli.taxonomies import NoWordNetOption, TaxonomyColumnsOption, TaxonomyOption, open_taxonomy


def judge(
    sentences: Annotated[
        list[str] | None, typer.Argument(metavar="PREMISE... HYPOTHESIS", help="Texts. The last is the hypothesis.")
    ] = None,
    pairs: Annotated[Path | None, typer.Option(help="Judge each pair of this file instead.")] = None,
    strict: StrictOption = False,
    model: ModelOption = None,
    taxonomy: TaxonomyOption = None,
    taxonomy_columns: TaxonomyColumnsOption = None,
    no_wordnet: NoWordNetOption = False,
    space: Annotated[Path | None, typer.Option(help="A saved space, for words that the taxonomy lacks.")] = None,
    premise: PremiseColumn = None,
    hypothesis: HypothesisColumn = None,
    where: WhereOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say whether premises entail or contradict a hypothesis, and on what grounds."""
    texts = sentences or []
    if bool(pairs) == bool(texts) or len(texts) == 1:
        raise fa.InputError("give one or more premises and then a hypothesis, each in quotes; or a file with --pairs.")
    if not pairs and (premise or hypothesis or where or output):
        raise fa.InputError("--premise, --hypothesis, --where and -o go with --pairs.")
    check_result_path(output)
    reasoner = open_reasoner(space, open_taxonomy(taxonomy, taxonomy_columns, no_wordnet), strict, model)
    if pairs:
        return judge_file(reasoner, pairs, as_json, output, premise=premise, hypothesis=hypothesis, where=where)
    judgment = reasoner.judge(texts[:-1], texts[-1])
    if as_json:
        return print_json({"premise": " ".join(texts[:-1]), "hypothesis": texts[-1], **judgment_keys(judgment)})
    return print("\n".join(judgment_lines(judgment)))
