"""The command that says what a word is a kind of."""

from pathlib import Path
from typing import Annotated, Any

import typer

import featurealg as fa
from featurealg.cli.options import JsonOption, SpaceOption, open_space
from featurealg.cli.output import print_json
from featurealg.runtime.display import printable, text_table

_LIKE_WORDS_SHOWN = 3


def hypernyms(
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="Nouns.")],
    k: Annotated[int, typer.Option("-k", "--k", "--top", help="Hits for each word.")] = 10,
    narrower: Annotated[bool, typer.Option("--narrower", help="Find the kinds of each word instead.")] = False,
    space: SpaceOption = None,
    patterns: Annotated[Path | None, typer.Option(help="Counts from `build --contexts patterns`.")] = None,
    ranker: Annotated[Path | None, typer.Option(help="A saved HypernymRanker.", show_default="the starter's")] = None,
    as_json: JsonOption = False,
) -> None:
    """Say what a word is a kind of, and on what grounds."""
    from featurealg.entailer.hypernyms import explain_all

    model = _open_ranker(space, patterns, ranker)
    hits, results = (model.narrower if narrower else model.broader)(words, k), []
    for word, found in zip(words, hits.words, strict=True):
        grounds = explain_all(model, [(hit, word) if narrower else (word, hit) for hit in found])
        results.append({"query": word, "hits": list(map(_described, found, grounds))})
    if as_json:
        print_json({"direction": "narrower" if narrower else "broader", "results": results})
    else:
        title = "kinds of {}" if narrower else "{} is a kind of"
        print("\n\n".join(_table(title.format(result["query"]), result["hits"]) for result in results))


def _open_ranker(space: Path | None, patterns: Path | None, ranker: Path | None) -> "fa.HypernymRanker":
    if patterns and ranker:
        raise fa.InputError("a saved ranker holds its own patterns. Give --patterns or --ranker, not both.")
    if ranker:
        return fa.HypernymRanker.load(ranker, open_space(space))
    if patterns:
        return fa.HypernymRanker(open_space(space), fa.load(patterns))
    if space:
        raise fa.InputError(f"{space} needs --patterns, from `featurealg build --contexts patterns`, or --ranker.")
    return fa.HypernymRanker.starter()


def _described(word: str, grounds: Any) -> dict[str, Any]:
    evidence = [item._asdict() for item in grounds.evidence]
    return {"word": word, "guess": grounds.guess, **grounds._asdict(), "evidence": evidence}


def _table(title: str, hits: Any) -> str:
    if not hits:
        return f"{printable(title)}: no answer. No pattern names this word or any like it."
    # Rounding must not turn a model's near certainty into certainty.
    rows = [[hit["word"], f"{min(hit['probability'], 0.99):.2f}", _grounds(hit)] for hit in hits]
    return text_table([title, "probability", "grounds"], rows)


def _grounds(hit: dict[str, Any]) -> str:
    like = ", ".join(hit["like_words"][:_LIKE_WORDS_SHOWN])
    said = {
        "a guess": hit["guess"],
        "taught": hit["taught"],
        f"patterns {hit['stated']:.3g}": hit["stated"],
        f"like {like}": like,
    }
    return "; ".join(text for text, holds in said.items() if holds)
