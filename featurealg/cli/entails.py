"""The command that judges one pair."""

from typing import Annotated, Any

import typer

import featurealg as fa
from featurealg.cli.composition import ClausesOption, HolisticOption, MixVerbOption, PatternOption, open_composition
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


def entails(
    premise: Annotated[str, typer.Argument(help="The word or phrase that may be narrower.")],
    hypothesis: Annotated[str, typer.Argument(help="The word or phrase that may be broader.")],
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
    as_json: JsonOption = False,
) -> None:
    """Score a pair in both directions, and show the features that are shared and missing."""
    space, texts = open_space(space_path), (premise, hypothesis)
    words = [fa.read_phrase(space, text) for text in texts]
    compositions = {compose: open_composition(space, compose, clauses, pattern, holistic, mix_verb, texts)}
    if compose is None and max(map(len, words)) > 1:
        compositions = {"multiply": "multiply", "add": "add"}
    how = {"measure": measure, "normalize": normalize, **measure_options(settings)}
    results: list[dict[str, Any]] = []
    for name, composition in compositions.items():
        u, v = (fa.phrase_vector(space, text, composition) for text in texts)
        forward, backward = fa.explain(u, v, **how), fa.explain(v, u, **how)
        results.append({"compose": name, "forward": forward.as_dict(top), "backward": backward.as_dict(top)})
    report = {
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
    if as_json:
        print_json(report)
    else:
        print("\n\n".join("\n".join(lines) for lines in _paragraphs(report) if lines))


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
