"""The manual's examples run, and print what it says."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import featurealg as fa

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
NEEDS = {
    "answers.md": "en_core_web_sm",
    "clusters.md": "distributed",
}
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")])
def test_python_examples(page, tmp_path, monkeypatch):
    if page in NEEDS:
        pytest.importorskip(NEEDS[page])
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert attempted and not failed


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_command_line_examples(page, run):
    sessions = [session for block in blocks(page, "console") for session in block.split("$ featurealg ")[1:]]
    assert sessions
    for session in sessions:
        command, _, shown = session.partition("\n")
        status, out, _ = run(*shlex.split(command))
        assert status == 0 and doctest.OutputChecker().check_output(shown, out, FLAGS), out


def test_the_table_of_measures_is_current():
    for name, measure in fa.MEASURES.items():
        least, most = (f"{end:g}".replace("-inf", "−∞") for end in measure.range)
        scale = "yes" if measure.depends_on_scale else "no"
        assert f"| `{name}` | {measure.definition} | {least} to {most} | {scale} |" in PAGES["measures.md"]


def test_the_api_page_lists_every_public_name():
    listed = set(re.findall(r"^::: featurealg\.(\w+)$", PAGES["api.md"], re.MULTILINE))
    assert listed == set(fa.__all__)
