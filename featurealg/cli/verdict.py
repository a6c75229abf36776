"""The verdict that `entails` prints."""

from pathlib import Path
from typing import Annotated, Any

import typer

import featurealg as fa
from featurealg.runtime.display import printable, text_table

EntailerOption = Annotated[
    Path | None,
    typer.Option("--entailer", help="An entailer from `entailer fit`, for the verdict.", show_default="the starter's"),
]
_EVIDENCE_SHOWN = 4


def verdict_for(space: "fa.Space", premise: str, hypothesis: str, entailer_path: Path | None) -> dict[str, Any] | None:
    """Return the verdict, ready for JSON, or None if no entailer is given and the space is not the starter."""
    from featurealg.entailer.verdict import judge, starter_entailer

    entailer = starter_entailer(space) if entailer_path is None else fa.Entailer.load(entailer_path, space)
    if entailer is None:
        return None
    verdict = judge(entailer, premise, hypothesis)
    evidence = [item._asdict() for item in verdict.evidence]
    return {"premise": premise, "hypothesis": hypothesis, **verdict._asdict(), "evidence": evidence}


def verdict_lines(verdict: dict[str, Any]) -> list[str]:
    """Return a verdict as lines of text: the answer, then the evidence with the largest effects."""
    said, sides = verdict["verdict"], [printable(verdict[side]) for side in ("premise", "hypothesis")]
    # Rounding must not turn a model's near certainty into certainty.
    chance = f"probability {min(verdict['probability'], 0.99):.2f}"
    if verdict["reason"]:
        return [f"Verdict: {said} ({verdict['reason']})"]
    if said == "unsure":
        answer = f"unsure ({', '.join(f'{name} {p:.2f}' for name, p in verdict['probabilities'].items())})"
    elif said == "unrelated":
        answer = f"unrelated: neither implies the other ({chance})"
    else:
        answer = f"{sides[0]} {said} {sides[1]} ({chance})"
    narrower, broader = sides if verdict["direction"] == "entails" else sides[::-1]
    header = ("evidence", f"{narrower} -> {broader}", "converse", "effect on log-odds")
    rows = [[item[key] for key in ("score", "value", "converse", "effect")] for item in verdict["evidence"]]
    return [f"Verdict: {answer}", *(f"  {line}" for line in text_table(header, rows[:_EVIDENCE_SHOWN]).splitlines())]
