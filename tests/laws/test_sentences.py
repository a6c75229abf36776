import pytest

from featurealg import laws
from featurealg.laws.sentences_worlds import HOLDS
from featurealg.sentences import english
from featurealg.sentences.proving import _Prover
from featurealg.sentences.tree import DOWN, UP

NAMES = ["strict_reasoner_is_sound", "strict_reasoner_finds_single_edits"]


def plant(monkeypatch, name, **wrong):
    monkeypatch.setitem(english.QUANTIFIERS, name, english.QUANTIFIERS[name]._replace(**wrong))


@pytest.fixture(autouse=True)
def unshrunk(monkeypatch):
    """Shrinking a witness takes far longer than finding one."""
    monkeypatch.setattr("hypothesis.internal.conjecture.engine.MAX_SHRINKS", 1)


def test_a_wrong_entry_in_the_table_makes_the_reasoner_unsound(monkeypatch):
    plant(monkeypatch, "every", noun=UP)
    assert laws.check(names=NAMES, examples=3000).broken == NAMES


@pytest.mark.parametrize("name", HOLDS)
@pytest.mark.parametrize("side", ["noun", "clause"])
def test_every_wrong_entry_is_caught(monkeypatch, name, side):
    law = laws.LAWS["quantifier_polarities_are_exact"]
    assert law(name)
    plant(monkeypatch, name, **{side: DOWN if getattr(english.QUANTIFIERS[name], side) == UP else UP})
    assert not law(name)


def test_a_fake_that_may_be_dropped_is_caught(monkeypatch):
    monkeypatch.setattr(english, "PRIVATIVES", frozenset())
    assert laws.check(names=NAMES[:1], examples=3000).broken == NAMES[:1]


def test_a_reasoner_that_proves_nothing_is_caught(monkeypatch):
    monkeypatch.setattr(_Prover, "within", lambda *_: None)
    assert laws.check(names=NAMES[1:]).broken == NAMES[1:]
