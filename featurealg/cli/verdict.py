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
_ANSWERS = {
    "narrower": "{} entails {} (probability {chance:.2f})",
    "broader": "{} is entailed by {} (probability {chance:.2f})",
    "equivalent": "{} entails {} (probability {chance:.2f}); likely equivalent ({own:.2f})",
    "sisters": "unrelated: neither implies the other (probability {chance:.2f}); likely sisters ({own:.2f})",
    "unrelated": "unrelated: neither implies the other (probability {chance:.2f})",
}


def verdict_for(space: "fa.Space", premise: str, hypothesis: str, entailer_path: Path | None) -> dict[str, Any] | None:
    """Return the verdict, ready for JSON, or None if no entailer is given and the space is not the starter."""
    from featurealg.entailer.verdict import judge, starter_entailer, starter_verdict

    entailer = starter_entailer(space) if entailer_path is None else fa.Entailer.load(entailer_path, space)
    if entailer is None:
        return None
    verdict = (starter_verdict if entailer_path is None else judge)(entailer, premise, hypothesis)
    evidence = [item._asdict() for item in verdict.evidence]
    return {"premise": premise, "hypothesis": hypothesis, **verdict._asdict(), "evidence": evidence}


def verdict_lines(verdict: dict[str, Any]) -> list[str]:
    """Return a verdict as lines of text: the answer, then the evidence with the largest effects."""
    from featurealg.entailer.blind_spots import ADVICE

    said, sides = verdict["verdict"], [printable(verdict[side]) for side in ("premise", "hypothesis")]
    if verdict["reason"]:
        return [f"Verdict: {said} ({verdict['reason']})", *([f"  {ADVICE}"] if said == "unsure" else [])]
    if said == "unsure":
        answer = f"unsure ({', '.join(f'{name} {p:.2f}' for name, p in verdict['probabilities'].items())})"
    else:
        # Rounding must not turn a model's near certainty into certainty.
        chance, own = (min(p, 0.99) for p in (verdict["probability"], verdict["relations"][verdict["relation"]]))
        answer = _ANSWERS[verdict["relation"]].format(*sides, chance=chance, own=own)
    narrower, broader = sides if verdict["direction"] == "entails" else sides[::-1]
    header = ("evidence", f"{narrower} -> {broader}", "converse", "effect on log-odds")
    rows = [[item[key] for key in ("score", "value", "converse", "effect")] for item in verdict["evidence"]]
    return [f"Verdict: {answer}", *(f"  {line}" for line in text_table(header, rows[:_EVIDENCE_SHOWN]).splitlines())]
