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
    "narrower": "{} entails {} ({grounds})",
    "broader": "{} is entailed by {} ({grounds})",
    "equivalent": "{} entails {} ({grounds}); {likely}equivalent{own}",
    "sisters": "unrelated: neither implies the other ({grounds}); {likely}sisters{own}",
    "opposites": "unrelated: neither implies the other ({grounds}); opposites",
    "unrelated": "unrelated: neither implies the other ({grounds})",
}


def verdict_for(
    space: "fa.Space", premise: str, hypothesis: str, entailer_path: Path | None, taxonomy: "fa.Taxonomy | None" = None
) -> dict[str, Any] | None:
    """Return the verdict, ready for JSON; or None if there is no taxonomy, and no entailer for the space."""
    from featurealg.entailer.verdict import WordJudge

    judge = WordJudge(space if entailer_path is None else fa.Entailer.load(entailer_path, space), taxonomy)
    if not judge.has_grounds:
        return None
    verdict = judge.explain(premise, hypothesis)
    evidence = [item._asdict() for item in verdict.evidence]
    return {"premise": premise, "hypothesis": hypothesis, **verdict._asdict(), "evidence": evidence}


def verdict_lines(verdict: dict[str, Any]) -> list[str]:
    """Return a verdict as lines of text: the answer, then the taxonomy's chains or the corpus's main evidence."""
    from featurealg.entailer.blind_spots import ADVICE, UNSEEN

    said, sides = verdict["verdict"], [printable(verdict[side]) for side in ("premise", "hypothesis")]
    chains = [f"  {printable(chain)}" for chain in verdict["chains"]]
    if reason := verdict["reason"]:
        return [f"Verdict: {said} ({printable(reason)})", *([f"  {ADVICE}"] if reason.startswith(UNSEEN) else chains)]
    if verdict["basis"] == "taxonomy":
        grounds = "by the taxonomy" if chains or said != "unrelated" else "the taxonomy has no link"
        return [f"Verdict: {_ANSWERS[verdict['relation']].format(*sides, grounds=grounds, likely='', own='')}", *chains]
    if said == "unsure":
        answer = (
            f"unsure (by the corpus: {', '.join(f'{name} {p:.2f}' for name, p in verdict['probabilities'].items())})"
        )
    else:
        # Rounding must not turn a model's near certainty into certainty.
        chance, own = (min(p, 0.99) for p in (verdict["probability"], verdict["relations"][verdict["relation"]]))
        grounds = f"by the corpus, probability {chance:.2f}"
        answer = _ANSWERS[verdict["relation"]].format(*sides, grounds=grounds, likely="likely ", own=f" ({own:.2f})")
    narrower, broader = sides if verdict["direction"] == "entails" else sides[::-1]
    header = ("evidence", f"{narrower} -> {broader}", "converse", "effect on log-odds")
    rows = [[item[key] for key in ("score", "value", "converse", "effect")] for item in verdict["evidence"]]
    return [f"Verdict: {answer}", *(f"  {line}" for line in text_table(header, rows[:_EVIDENCE_SHOWN]).splitlines())]
