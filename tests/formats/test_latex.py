import re
import shutil
import subprocess

import pytest

from featurealg.formats.latex import Table, latex_tables, latex_text


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("ρ_λΩ", r"$\rho$\_$\lambda$$\Omega$"),
        ("Ρ", "P"),
        (r"[\input{a_b} 5% & $", r"{[}\textbackslash{}input\{a\_b\} 5\% \& \$"),
        ("Vulic\u0301 ß", r"Vuli\'{c} \ss{}"),
        ("中", r"\ifdefined\Uchar 中\else{[U+4E2D]}\fi{}"),
    ],
)
def test_letters_are_written_as_commands(text, written):
    assert latex_text(text) == written


def test_any_text_reaches_pdflatex_as_ascii_and_compiles_where_it_is_installed(tmp_path):
    texts = ["".join(map(chr, range(start, start + 32))) for start in (*range(0, 0x500, 32), 0x2000, 0x4E00, 0x1F600)]
    table = latex_tables(texts, [Table(["ρ", "[*"], [[text, text] for text in texts])])
    assert re.sub(r"(?m)^%.*|\\ifdefined\\Uchar .\\else", "", table).isascii()
    if not shutil.which("pdflatex"):
        return
    source = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{chr(10)}{table}\end{{document}}"
    (tmp_path / "table.tex").write_text(source, "utf-8")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "table.tex"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout.decode(errors="replace")
