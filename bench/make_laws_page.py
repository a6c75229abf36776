"""Rewrite the lists at the end of docs/laws.md from the laws themselves."""

from pathlib import Path

from featurealg.laws import composition, verbs
from featurealg.laws.catalog import CHAPTERS
from featurealg.laws.graded import graded_laws
from featurealg.laws.operators import operator_laws
from featurealg.laws.properties import measure_laws
from featurealg.laws.record import Chapter, Law
from featurealg.laws.report import with_preconditions

PAGE = Path(__file__).parent.parent / "docs" / "laws.md"
MARK = "<!-- `python -m bench.make_laws_page` writes everything below. -->\n"


def names(heading: str, laws: list[Law]) -> str:
    return f"\n{heading}: {', '.join(f'`{law.name}`' for law in laws)}.\n" if laws else ""


def section(chapter: Chapter, spelled_out: bool) -> str:
    true, false = ([law for law in chapter.laws if law.refuted == refuted] for refuted in (False, True))
    if not spelled_out:
        return f"\n### {chapter.title}\n{names('True', true)}{names('Refuted', false)}"
    lines = [f"- `{law.name}`: {with_preconditions(law).replace('  ', ' ')}\n" for law in true]
    return f"\n### {chapter.title}\n\n{''.join(lines)}{names('Refuted', false)}"


def current_page() -> str:
    """Return the page with its lists made afresh."""
    own = [operator_laws("add"), measure_laws("weeds_prec"), graded_laws("weeds_prec", "add")]
    spelled_out = [*own, composition.CHAPTER, verbs.CHAPTER]
    sections = (section(chapter, chapter in spelled_out) for chapter in (*own, *CHAPTERS))
    return "".join([PAGE.read_text("utf-8").partition(MARK)[0], MARK, *sections])


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
