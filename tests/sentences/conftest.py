import importlib.util

import pytest

import featurealg as fa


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
