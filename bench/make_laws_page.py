"""Rewrite the lists at the end of docs/laws.md from the laws themselves."""

from pathlib import Path

from featurealg.laws.catalog import CHAPTERS
from featurealg.laws.graded import graded_laws
from featurealg.laws.operators import operator_laws
from featurealg.laws.properties import measure_laws
from featurealg.laws.record import Chapter, Law
from featurealg.laws.report import with_preconditions

PAGE = Path(__file__).parent.parent / "docs" / "laws.md"
MARK = "<!-- `python -m bench.make_laws_page` writes everything below. -->\n"


def says_it_all(law: Law) -> bool:
    """Say whether a law's name is as good as its formula."""
    return law.name.endswith(("_lifts_inclusion", "_lifts_dominance")) and not law.preconditions


def names(heading: str, laws: list[Law]) -> str:
    return f"\n{heading}: {', '.join(f'`{law.name}`' for law in laws)}.\n" if laws else ""


def section(chapter: Chapter) -> str:
    true, false = ([law for law in chapter.laws if law.refuted == refuted] for refuted in (False, True))
    lines = [f"- `{law.name}`: {with_preconditions(law).replace('  ', ' ')}\n" for law in true if not says_it_all(law)]
    lifting = names("As their names say", list(filter(says_it_all, true)))
    return f"\n### {chapter.title}\n\n{''.join(lines)}{lifting}{names('Refuted', false)}"


def current_page() -> str:
    """Return the page with its lists made afresh."""
    chapters = [operator_laws("add"), measure_laws("weeds_prec"), graded_laws("weeds_prec", "add"), *CHAPTERS]
    return "".join([PAGE.read_text("utf-8").partition(MARK)[0], MARK, *map(section, chapters)])


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
