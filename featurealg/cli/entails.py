"""The command that judges a pair of words, phrases or sentences."""

import contextlib
import functools
from pathlib import Path
from typing import Annotated, Any

import typer

import featurealg as fa
from featurealg.cli.composition import ClausesOption, HolisticOption, MixVerbOption, PatternOption, open_composition
from featurealg.cli.importing import name_or_object
from featurealg.cli.options import (
    ComposeOption,
    HypothesisColumn,
    JsonOption,
    MeasureOption,
    NormalizeOption,
    PremiseColumn,
    SettingsOption,
    SpaceOption,
    WhereOption,
    measure_options,
    open_space,
)
from featurealg.cli.output import print_json
from featurealg.cli.reasoning import ModelOption, judge_file, judgment_keys, judgment_lines, open_reasoner
from featurealg.cli.taxonomies import NoWordNetOption, TaxonomyColumnsOption, TaxonomyOption, open_taxonomy
from featurealg.cli.verdict import EntailerOption, verdict_for, verdict_lines
from featurealg.english.words import ARTICLES, negations
from featurealg.runtime.display import printable, text_table

_DIRECTIONS = ("forward", "backward")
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
    model: ModelOption = None,
    taxonomy: TaxonomyOption = None,
    taxonomy_columns: TaxonomyColumnsOption = None,
    no_wordnet: NoWordNetOption = False,
    premise_column: PremiseColumn = None,
    hypothesis_column: HypothesisColumn = None,
    where: WhereOption = None,
    as_json: JsonOption = False,
) -> None:
    """Judge whether one word, phrase or sentence entails another, and show why.

    Words and phrases get a verdict, from WordNet where it has them and else from the corpus, and are scored in both
    directions, with the features that are shared and missing. Sentences go to the reasoner, as with `judge`.
    """
    for_phrases = any(
        (compose, normalize, settings, entailer, clauses, pattern, holistic, mix_verb, measure != "apinc")
    )
    for_sentences = bool(pairs or strict or model or sentences)
    if for_sentences and (for_phrases or sentences is False):
        raise fa.InputError("--sentences, --pairs, --strict and --model cannot go with the options for vectors.")
    if pairs is None and (premise_column or hypothesis_column or where):
        raise fa.InputError("--premise, --hypothesis and --where read a table. Give that with --pairs.")
    if pairs is not None:
        if premise is not None:
            raise fa.InputError("give either a premise and a hypothesis, or --pairs.")
        reasoner = open_reasoner(space_path, open_taxonomy(taxonomy, taxonomy_columns, no_wordnet), strict, model)
        return judge_file(reasoner, pairs, as_json, premise=premise_column, hypothesis=hypothesis_column, where=where)
    if premise is None or hypothesis is None:
        raise typer.BadParameter("Missing argument: give a premise and a hypothesis, or a file with --pairs.")
    space, texts = open_space(space_path), (premise, hypothesis)
    kinds = functools.cache(lambda: open_taxonomy(taxonomy, taxonomy_columns, no_wordnet))

    def compared() -> dict[str, Any]:
        words = [fa.read_phrase(space, text) for text in texts]
        compositions = {compose: open_composition(space, compose, clauses, pattern, holistic, mix_verb, texts)}
        if compose is None and max(map(len, words)) > 1:
            compositions = {"multiply": "multiply", "add": "add"}
        chosen = name_or_object(measure)
        how = {"measure": chosen, "normalize": normalize, **measure_options(settings, chosen)}
        # The verdict on a user's own space or model is theirs alone, unless they ask for a taxonomy too.
        is_own = (space_path or entailer) and not (taxonomy or taxonomy_columns)
        verdict = verdict_for(space, premise, hypothesis, entailer, None if is_own else kinds())
        results: list[dict[str, Any]] = []
        unknown = [word for side in words for word in side if word not in space]
        # Whoever asks for a way of scoring wants the scores, and is told why there are none.
        is_answered = unknown and verdict and not for_phrases
        for name, composition in () if is_answered else compositions.items():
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
            "verdict": verdict,
            "notes": [f"The space has no {unknown[0]!r}, so there are no scores."]
            if is_answered
            else _notes(texts, results),
        }

    def are_entries() -> bool:
        return (known := kinds()) is not None and all(text in known for text in texts)

    if for_sentences or (sentences is None and not for_phrases and _are_sentences(space, texts) and not are_entries()):
        try:
            judgment = open_reasoner(space_path, kinds(), strict, model).judge(*texts)
        except fa.MissingDependencyError as error:
            raise type(error)(f"{error}\nOr give --phrases, to compare the words' vectors without grammar.") from error
        if not as_json:
            return print("\n".join(judgment_lines(judgment)))
        report = {"premise": premise, "hypothesis": hypothesis}
        with contextlib.suppress(fa.InputError):  # The keys of a phrase are there too, if every word has a vector.
            report = scored if (scored := compared())["results"] else report
        print_json(report | judgment_keys(judgment))
    elif as_json:
        print_json(compared())
    else:
        print("\n\n".join("\n".join(lines) for lines in _paragraphs(compared()) if lines))


def _are_sentences(space: "fa.Space", texts: tuple[str, str]) -> bool:
    """Return whether both sides have several words, and one has a finite verb or more than a vector can hold."""
    if any(text in space or len(text.split()) < 2 for text in texts):
        return False
    from featurealg.english.finite_clauses import has_finite_verb, has_grammar, is_noun_phrase, typed_words

    sides = list(map(typed_words, texts))
    if any(map(has_grammar, sides)):
        return True
    # A run of the space's own labels, with no article or ending, is a phrase however long: "people want food".
    if all(word in space and word not in ARTICLES for words in sides for word in words):
        if all(text.islower() for text in texts):
            return False
        return any(map(has_finite_verb, sides))
    return any(
        has_finite_verb(words)
        or (sum(word not in ARTICLES for word in words) > _MOST_WORDS_IN_A_PHRASE and not is_noun_phrase(words))
        for words in sides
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
    paragraphs = [
        verdict_lines(report["verdict"]) if report["verdict"] else [],
        [text_table(header, scores)] if results else [],
    ]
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
