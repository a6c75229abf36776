import pytest

from featurealg.laws import record


@pytest.fixture(autouse=True)
def few_small_cases(request, monkeypatch):
    """Most tests here are about what is drawn. Whatever they catch with few small cases, the default catches too."""
    if request.module.__name__.rpartition(".")[2] != "test_small":
        monkeypatch.setattr(record, "_BUDGET", 64)
