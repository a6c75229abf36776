import importlib.util

import pytest

import featurealg as fa
from featurealg.english import parsing
from tests.sentences import stored_parses


@pytest.fixture(autouse=True)
def stored(request, monkeypatch):
    """Only a test that asks for the `parser` gets spaCy's model. The rest get the parses that it gave."""
    if "parser" not in request.fixturenames:
        monkeypatch.setattr(parsing, "_by_spacy", stored_parses.parsed)


@pytest.fixture(scope="session")
def parser():
    if not importlib.util.find_spec("en_core_web_sm"):
        pytest.skip("spaCy's English model is not installed")


@pytest.fixture(scope="session")
def reasoner():
    return fa.Reasoner()


@pytest.fixture
def kinds():
    edges = [("poodle", "dog"), ("dog", "animal"), ("cat", "animal"), ("chase", "follow"), ("guinea pig", "rodent")]
    return fa.Taxonomy(edges, antonyms=[("happy", "sad")])
