import sys
from types import SimpleNamespace

import numpy as np
import pytest

import featurealg as fa
from featurealg.sentences.model import load_model


class Encoder:
    """Stands for a CrossEncoder that reads 8 tokens. .ci/neural tries a real one."""

    def __init__(self, *labels):
        self.model = SimpleNamespace(config=SimpleNamespace(id2label=dict(enumerate(labels))))
        self.tokenizer = lambda firsts, seconds, **_: {
            "input_ids": [f"{first} {second}".split() for first, second in zip(firsts, seconds, strict=True)]
        }
        self.tokenizer.model_max_length = 8

    def predict(self, pairs, **_):
        return np.tile([0.1, 0.2, 0.7], (len(pairs), 1))


def test_the_order_of_labels_comes_from_the_config():
    model = load_model(Encoder("CONTRADICTION", "NEUTRAL", "ENTAILMENT"))
    assert model([("a", "b")]).tolist() == [[0.7, 0.1, 0.2]]


@pytest.mark.parametrize("labels", [["LABEL_0", "LABEL_1", "LABEL_2"], ["entailment", "not_entailment"]])
def test_unknown_labels_are_not_guessed(labels):
    with pytest.raises(fa.InputError, match=f"are {labels[0]}, .*id2label"):
        load_model(Encoder(*labels))


def test_a_pair_that_would_be_cut_short_gets_no_answer():
    rows = load_model(Encoder("entailment", "contradiction", "neutral"))([("a " * 8, "b"), ("a " * 7, "b")])
    assert np.isnan(rows).sum(1).tolist() == [3, 0]


def test_each_pair_is_asked_once_in_batches_and_answered_in_order():
    sizes = []

    def by_number(pairs):
        sizes.append(len(pairs))
        return [[int(premise) / 300, 0, 1 - int(premise) / 300] for premise, _ in pairs]

    numbers = [*range(300, 0, -1), 7]
    model = load_model(by_number)
    assert model([(str(number), "h") for number in numbers])[:, 0].tolist() == [number / 300 for number in numbers]
    assert model([]).shape == (0, 3)
    assert sizes == [256, 44]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([0.2, 0.3, 0.5], r"shape \(3,\) for 1 pairs"),
        (["entailment"], r"got \['entailment'\]"),
        ([[3.0, -1.0, -1.0]], "softmax"),
        ([[0.9, 0.9, 0.9]], "sum to 1"),
        ([[np.nan, 0.5, 0.5]], "sum to 1"),
    ],
)
def test_what_a_function_returns_is_checked(answer, message):
    with pytest.raises(fa.InputError, match=message):
        load_model(lambda pairs: answer)([("a", "b")])


def test_errors_say_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(fa.MissingDependencyError, match=r"\[neural\]"):
        load_model(tmp_path)
    for path in (tmp_path / "absent", "./absent", "absent"):
        with pytest.raises(fa.MissingFileError, match="is no folder"):
            load_model(path)
    with pytest.raises(fa.InputError, match="a folder or a function; got 3"):
        load_model(3)
