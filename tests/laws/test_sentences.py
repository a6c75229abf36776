import pytest

from featurealg import laws
from featurealg.laws import sentences
from featurealg.logic import edits
from featurealg.logic.formulas import Every, Not, Some, conjoined
from featurealg.sentences import assuming
from featurealg.sentences.readers.quantifiers import QUANTIFIERS

WRONG = {
    "some": QUANTIFIERS["every"],
    "every": QUANTIFIERS["some"],
    "no": lambda x, a, b, _: Some(x, conjoined(a, Not(b))),
    "most": QUANTIFIERS["several"],
    "several": lambda x, a, b, _: Every((x,), b, a),
}


@pytest.fixture(autouse=True)
def unshrunk(monkeypatch):
    """Shrinking a witness takes far longer than finding one."""
    monkeypatch.setattr("hypothesis.internal.conjecture.engine.MAX_SHRINKS", 0)
    yield
    sentences._answers.cache_clear()


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_entry_in_the_table_is_caught_at_the_default_number_of_examples(monkeypatch, name):
    monkeypatch.setitem(QUANTIFIERS, name, WRONG[name])
    names = ["strict_reasoner_is_sound", "quantifier_polarities_are_exact"]
    assert laws.check(names=names).broken == names


def test_an_assumption_that_is_not_listed_is_caught(monkeypatch):
    monkeypatch.setattr("featurealg.sentences.pairs._made", lambda _: [])
    monkeypatch.setattr(assuming.Policy, "_may_exist", lambda *_: True)
    assert laws.check(names=["default_reasoner_is_sound"]).broken


def test_a_reasoner_that_proves_nothing_is_caught(monkeypatch):
    monkeypatch.setattr(edits._Search, "refute", lambda *_: None)
    assert laws.check(names=["strict_reasoner_finds_single_edits"]).broken
