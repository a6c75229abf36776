"""Tables of model-labelled pairs: traps that invite a wrong "entailment", and plain proofs."""

import pytest

import featurealg as fa
from tests.sentences.stored_parses import pairs

TRAPS, PROOFS = pairs("traps.tsv"), pairs("proofs.tsv")


def answers(reasoner, rows):
    labels = reasoner.predict([(row["premise"], row["hypothesis"]) for row in rows])
    return [(row["premise"], row["hypothesis"], row["label"], label) for row, label in zip(rows, labels, strict=True)]


@pytest.mark.parametrize("strict", [False, True])
def test_no_trap_is_called_entailment(reasoner, strict):
    reasoner = fa.Reasoner(strict=True) if strict else reasoner
    assert [each for each in answers(reasoner, TRAPS) if each[3] == "entailment"] == []


def test_plain_proofs_are_found(reasoner):
    assert [each for each in answers(reasoner, PROOFS) if each[2] != each[3]] == []


def test_a_proof_needs_no_more_than_it_lists(reasoner):
    for row in PROOFS[::4]:
        judgment = reasoner.judge(row["premise"], row["hypothesis"])
        assert judgment.basis == "proof" and judgment.steps and all(each in row["premise"] for each in judgment.used)
        assert reasoner.judge(" ".join(judgment.used), row["hypothesis"]).label == judgment.label


def test_every_counterexample_is_one(reasoner):
    found = [
        (row, judgment) for row in TRAPS[::3] if (judgment := reasoner.judge(row["premise"], row["hypothesis"])).world
    ]
    assert len(found) > 15
    for row, judgment in found:
        assert reasoner.meaning(row["premise"]).holds(judgment.world)
        assert not reasoner.meaning(row["hypothesis"]).holds(judgment.world)


def test_spacy_s_model_leads_to_no_trap_either(parser):
    assert [each for each in answers(fa.Reasoner(), TRAPS) if each[3] == "entailment"] == []


def test_a_changed_sentence_never_says_the_same(parser):
    reasoner, changed = fa.Reasoner(), []
    for text in {row["premise"] for row in TRAPS + PROOFS if row["premise"].count(".") == 1}:
        words = text.split()
        changed += [(text, text.replace(word, f"{word}7", 1)) for word in words if word.isdigit() and word != "0"][:1]
        changed += [
            (text, text.replace(f" {word} ", f" {word} not ", 1)) for word in words[1:] if word in ("is", "must")
        ][:1]
    forward, backward = reasoner.predict(changed), reasoner.predict([pair[::-1] for pair in changed])
    assert len(changed) > 200
    assert [
        pair for pair, *labels in zip(changed, forward, backward, strict=True) if set(labels) == {"entailment"}
    ] == []
