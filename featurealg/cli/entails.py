"""The command that judges a pair of words, phrases or sentences."""

import contextlib
import re
from pathlib import Path
from typing import Annotated, Any

import typer

import featurealg as fa
from featurealg.cli.composition import ClausesOption, HolisticOption, MixVerbOption, PatternOption, open_composition
from featurealg.cli.importing import name_or_object
from featurealg.cli.options import (
    ComposeOption,
    JsonOption,
    MeasureOption,
    NormalizeOption,
    SettingsOption,
    SpaceOption,
    measure_options,
    open_space,
)
from featurealg.cli.output import print_json
from featurealg.cli.verdict import EntailerOption, verdict_for, verdict_lines
from featurealg.phrases.lookup import negations
from featurealg.runtime.display import printable, text_table

_DIRECTIONS = ("forward", "backward")
_ARTICLE = re.compile(r"^\s*(?:an?|the)\s+", re.IGNORECASE)
# What shows that three words are more than a bag of words.
_GRAMMAR = re.compile(r"\b(?:every\w*|all|each|some\w*|any\w*|most|few|only|or|if|is|are|was|were)\b", re.IGNORECASE)
_MOST_WORDS_IN_A_PHRASE = 3


def entails(
    premise: Annotated[str | None, typer.Argument(help="The word, phrase or sentence that may be narrower.")] = None,
    hypothesis: Annotated[str | None, typer.Argument(help="The one that may be broader.")] = None,
    space_path: SpaceOption = None,
    measure: MeasureOption = "apinc",
    compose: ComposeOption = None,
    normalize: NormalizeOption = None,
    settings: SettingsOption = None,
    top: Annotated[int, typer.Option(min=0, help="Features to show in each list.")] = 8,
    entailer: EntailerOption = None,
    clauses: ClausesOption = None,
    pattern: PatternOption = None,
    holistic: HolisticOption = None,
    mix_verb: MixVerbOption = False,
    sentences: Annotated[
        bool | None,
        typer.Option(
            "--sentences/--phrases", help="Parse and reason, or compare vectors.", show_default="by their look"
        ),
    ] = None,
    pairs: Annotated[Path | None, typer.Option(help="Judge each pair of sentences in this file.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Of sentences, say only what follows by logic.")] = False,
    taxonomy: Annotated[
        Path | None, typer.Option(help="A file of (narrower, broader) words, for sentences.", show_default="WordNet")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Judge whether one word, phrase or sentence entails another, and show why.

    Words and phrases are scored in both directions, with the features that are shared and missing. Sentences are
    parsed, and shown with each word's polarity (↑ upward, ↓ downward, = flat) and the steps between them.
    """
    for_phrases = any(
        (compose, normalize, settings, entailer, clauses, pattern, holistic, mix_verb, measure != "apinc")
    )
    for_sentences = bool(pairs or strict or taxonomy or sentences)
    if for_sentences and (for_phrases or sentences is False):
        raise fa.InputError("--sentences, --pairs, --strict and --taxonomy cannot go with the options for vectors.")
    if pairs is not None:
        if premise is not None:
            raise fa.InputError("give either a premise and a hypothesis, or --pairs.")
        from featurealg.cli.reasoning import judge_file, open_reasoner

        return judge_file(open_reasoner(space_path, taxonomy, strict), pairs, as_json)
    if premise is None or hypothesis is None:
        raise typer.BadParameter("Missing argument: give a premise and a hypothesis, or a file with --pairs.")
    space, texts = open_space(space_path), (premise, hypothesis)

    def compared() -> dict[str, Any]:
        words = [fa.read_phrase(space, text) for text in texts]
        compositions = {compose: open_composition(space, compose, clauses, pattern, holistic, mix_verb, texts)}
        if compose is None and max(map(len, words)) > 1:
            compositions = {"multiply": "multiply", "add": "add"}
        chosen = name_or_object(measure)
        how = {"measure": chosen, "normalize": normalize, **measure_options(settings, chosen)}
        results: list[dict[str, Any]] = []
        for name, composition in compositions.items():
            u, v = (fa.phrase_vector(space, text, composition) for text in texts)
            forward, backward = fa.explain(u, v, **how), fa.explain(v, u, **how)
            results.append({"compose": name, "forward": forward.as_dict(top), "backward": backward.as_dict(top)})
        return {
            "premise": premise,
            "hypothesis": hypothesis,
            "premise_words": words[0],
            "hypothesis_words": words[1],
            "measure": measure,
            "normalize": normalize,
            "results": results,
            "verdict": verdict_for(space, premise, hypothesis, entailer),
            "notes": _notes(texts, results),
        }

    if for_sentences or (sentences is None and not for_phrases and _are_sentences(space, texts)):
        from featurealg.cli.reasoning import judgment_keys, judgment_lines, open_reasoner

        try:
            judgment = open_reasoner(space_path, taxonomy, strict).judge(*texts)
        except fa.MissingDependencyError as error:
            raise type(error)(f"{error}\nOr give --phrases, to compare the words' vectors without grammar.") from error
        if not as_json:
            return print("\n".join(judgment_lines(judgment)))
        report = {"premise": premise, "hypothesis": hypothesis}
        with contextlib.suppress(fa.InputError):  # The keys of a phrase are there too, if every word has a vector.
            report = compared()
        print_json(report | judgment_keys(judgment))
    elif as_json:
        print_json(compared())
    else:
        print("\n\n".join("\n".join(lines) for lines in _paragraphs(compared()) if lines))


def _are_sentences(space: "fa.Space", texts: tuple[str, str]) -> bool:
    """Return whether both sides have several words, and one has more to it than a phrase's vector can hold."""
    if any(text in space or len(text.split()) < 2 for text in texts):
        return False
    # A run of the space's own labels, with no article, capital or ending, is a phrase however long.
    bare = all(word in space and not _ARTICLE.match(f"{word} ") for text in texts for word in text.split())
    return any(
        (len(_ARTICLE.sub("", text).split()) > _MOST_WORDS_IN_A_PHRASE and not bare)
        or text.rstrip().endswith(".")
        or (len(text.split()) > 2 and bool(negations(text) or _GRAMMAR.search(text)))
        for text in texts
    )


def _notes(texts: tuple[str, str], results: list[dict[str, Any]]) -> list[str]:
    notes = [
        f"{text!r} holds a negation ({', '.join(found)}). Feature inclusion cannot see what it does."
        for text in texts
        if (found := negations(text))
    ]
    for result in results:
        under = f" under {result['compose']}" if result["compose"] else ""
        notes += [
            f"{text!r} is empty{under}. As a premise it lies within every vector, so its score is no evidence."
            for text, direction in zip(texts, _DIRECTIONS, strict=True)
            if not result[direction]["shared_count"] + result[direction]["missing_count"]
        ]
    return notes


def _paragraphs(report: dict[str, Any]) -> list[list[str]]:
    u, v = (printable(" ".join(report[side])) for side in ("premise_words", "hypothesis_words"))
    results = report["results"]
    header = [report["measure"], *(result["compose"] or "score" for result in results)]
    scores = [
        [arrow, *(result[direction]["score"] for result in results)]
        for arrow, direction in zip((f"{u} -> {v}", f"{v} -> {u}"), _DIRECTIONS, strict=True)
    ]
    paragraphs = [verdict_lines(report["verdict"]) if report["verdict"] else [], [text_table(header, scores)]]
    for result in results:
        lists = [
            ("shared", result["forward"], "shared"),
            (f"missing from {v}", result["forward"], "missing"),
            (f"missing from {u}", result["backward"], "missing"),
        ]
        rows = [
            [title, side[f"{kind}_count"], ", ".join(f["label"] for f in side[kind])] for title, side, kind in lists
        ]
        title = f"features under {result['compose']}" if result["compose"] else "features"
        paragraphs.append([text_table([title, "count", "those that matter most"], rows)])
    return [*paragraphs, [f"Note: {note}" for note in report["notes"]]]
