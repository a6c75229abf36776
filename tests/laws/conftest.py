import pytest

from featurealg.laws import record, running
from featurealg.laws.catalog import CHAPTERS


@pytest.fixture(autouse=True)
def few_small_cases(request, monkeypatch):
    """Most tests here are about what is drawn. Whatever they catch with few small cases, the default catches too."""
    if request.module.__name__.rpartition(".")[2] != "test_small":
        monkeypatch.setattr(record, "_BUDGET", 64)
        for chapter in CHAPTERS:
            monkeypatch.setattr(chapter, "budget", 16)


@pytest.fixture
def gives_up_early(monkeypatch):
    """A vacuous law is vacuous on any number of cases."""
    monkeypatch.setattr(running, "_LAST_TRY", 40)
