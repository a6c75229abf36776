"""Users' own measures and operators, on the command line."""

import pytest

import featurealg as fa

OWN = """
def share(u, v, bonus=0.0):
    return len(u.support & v.support) / len(u.support) + bonus

def head(u, v):
    return v
"""


@pytest.fixture
def own(tmp_path, pets, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    fa.save(pets, "pets.npz")
    (tmp_path / "pairs.tsv").write_text("car dog\tcat\n")
    file = tmp_path / f"{request.node.name}.py"
    file.write_text(OWN)
    return [
        "--space",
        "pets.npz",
        "--measure",
        f"{file}:share",
        "--option",
        "bonus=1",
        "--compose",
        f"{file}:head",
        "--json",
    ]


def test_score(run, own):
    assert run("score", "pairs.tsv", *own).json[0]["score"] == 2 / 3 + 1


def test_entails(run, own):
    assert run("entails", "car dog", "cat", *own).json["results"][0]["forward"]["score"] == 2 / 3 + 1


def test_broader(run, own):
    assert "2.0" in run("broader", "car dog", "-k", 1, *own).out
