"""What `entails` does with sentences."""

import itertools
from pathlib import Path
from typing import Any

import featurealg as fa
from featurealg.cli.output import note, print_rows, progress_bar
from featurealg.english.wordnet import find_wordnet
from featurealg.runtime.display import printable, to_json


def open_reasoner(space_path: Path | None, taxonomy_path: Path | None, strict: bool) -> "fa.Reasoner":
    """Return the reasoner of the options. Its taxonomy is WordNet, if none is given and that is installed."""
    taxonomy = None
    if taxonomy_path is not None:
        from featurealg.formats.edges import read_edges

        taxonomy = fa.Taxonomy(read_edges(taxonomy_path))
    elif find_wordnet():
        taxonomy = fa.wordnet()
    elif space_path is None:
        note("WordNet is not installed, so words are compared in the starter space. Run: apt-get install wordnet-base")
    return fa.Reasoner(None if space_path is None else fa.load(space_path), taxonomy=taxonomy, strict=strict)


def judgment_keys(judgment: "fa.Judgment") -> dict[str, Any]:
    """Return a judgment, ready for JSON."""
    return {
        "label": judgment.label,
        "score": judgment.score,
        "steps": judgment.steps,
        "premise_marked": judgment.premise,
        "hypothesis_marked": judgment.hypothesis,
    }


def judgment_lines(judgment: "fa.Judgment") -> list[str]:
    """Return a judgment as lines of text: the answer, the polarities, and the steps."""
    lines = [f"Verdict: {judgment.label} (score {judgment.score:.2f})"]
    if judgment.premise and judgment.hypothesis:
        lines += ["", f"premise     {judgment.premise}", f"hypothesis  {judgment.hypothesis}", ""]
    return [printable(line) for line in (*lines, *(f"{at}. {step}" for at, step in enumerate(judgment.steps, 1)))]


def judge_file(reasoner: "fa.Reasoner", path: Path, as_json: bool) -> None:
    """Print each pair of a file with its label, score and steps, as the pairs are read."""
    from featurealg.formats.pairs import iter_pairs

    rows, ahead = itertools.tee((row.premise, row.hypothesis) for row in iter_pairs(path, keep_empty=True))
    done = 0
    with progress_bar("Judging") as progress:
        for done, (pair, judgment) in enumerate(
            zip(rows, reasoner.judge_all(ahead, progress=progress), strict=True), 1
        ):
            if as_json:
                item = to_json({"premise": pair[0], "hypothesis": pair[1], **judgment_keys(judgment)})
                print("[" if done == 1 else ",", item, sep="\n", end="")
            else:
                print_rows([(*pair, judgment.label, judgment.score, "; ".join(judgment.steps))])
    if not done:
        raise fa.FormatError(f"{path} holds no pairs. Give a premise and a hypothesis on each line.")
    if as_json:
        print("\n]")
