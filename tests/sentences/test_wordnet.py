import zipfile

import pytest

import featurealg as fa
from featurealg.english import wordnet as module


def test_a_kind_is_an_included_support(wordnet):
    assert wordnet["poodles"] <= wordnet["dog"] < wordnet["animal"] and not wordnet["cat"] <= wordnet["dog"]
    assert wordnet["guinea pig.n.02"] <= wordnet["rodent"] and wordnet["Paris"] <= wordnet["city"]
    assert "poodle.n.01" in wordnet["dog"] and "poodle.n.01" in wordnet["dog"].labels


def test_senses_and_antonyms_are_named(wordnet):
    assert wordnet.senses("dog")[:2] == ["dog.n.01", "frump.n.01"] and wordnet.broader("poodle")[0] == "dog.n.01"
    assert "unhappy.a.01" in wordnet.antonyms("happy") and len(wordnet) == 117_659
    assert "dog.n.99" not in wordnet and "" not in wordnet


def test_nltks_zip_is_found(wordnet, tmp_path, monkeypatch):
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora/wordnet.zip", "w") as archive:
        for path in filter(lambda path: path.is_file(), module.open_wordnet().folder.iterdir()):
            archive.write(path, f"wordnet/{path.name}")
    monkeypatch.setattr(module, "_FOLDERS", (str(tmp_path / "absent"),))
    monkeypatch.delenv("WNSEARCHDIR", raising=False)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    assert module.open_wordnet().folder.name == "wordnet.zip"
    assert fa.wordnet()["dog"].labels == wordnet["dog"].labels


def test_a_missing_or_damaged_copy_says_so(tmp_path):
    with pytest.raises(fa.MissingDependencyError, match="wordnet-base"):
        fa.wordnet(tmp_path)
    (tmp_path / "wordnet.zip").write_text("not a zip")
    with pytest.raises(fa.FormatError, match=r"wordnet\.zip"):
        fa.wordnet(tmp_path / "wordnet.zip")
