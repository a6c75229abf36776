"""Rewrite the tables at the end of docs/laws.md from the laws themselves."""

from pathlib import Path

from featurealg.laws import Law
from featurealg.laws.catalog import CHAPTERS
from featurealg.laws.operators import operator_laws
from featurealg.laws.report import describe, with_preconditions

PAGE = Path(__file__).parent.parent / "docs" / "laws.md"
MARK = "<!-- `python -m bench.make_laws_page` writes everything below. -->\n"


def row(law: Law) -> str:
    cells = [f"`{law.name}`", with_preconditions(law).replace("  ", " "), law.source]
    if law.counterexample is not None:
        cells += [describe(law.counterexample), f"`{law.true_form}`"]
    return f"| {' | '.join(cells)} |\n"


def table(header: list[str], laws: list[Law]) -> str:
    return f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|\n{''.join(map(row, laws))}"


def current_page() -> str:
    """Return the page with its tables made afresh."""
    parts, true = [PAGE.read_text("utf-8").partition(MARK)[0], MARK], ["Law", "Formula", "Paper"]
    false = ["Refuted claim", "Formula", "Paper", "Counterexample", "Holds instead"]
    for chapter in CHAPTERS:
        parts += [f"\n### {chapter.title}\n", table(true, [law for law in chapter.laws if not law.refuted])]
        parts += [table(false, [law for law in chapter.laws if law.refuted])]
    return "".join([*parts, "\n### What is asked of your own operator\n", table(true, operator_laws("add"))])


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
