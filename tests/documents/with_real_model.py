"""Run by .ci/neural. The name keeps it out of the usual run, which has no torch and downloads nothing."""

import json
import subprocess
import sys

import numpy as np
import pytest

import featurealg as fa
from featurealg.sentences.model import LABELS, RECOMMENDED, load_model

PREMISE = "The firm made a large profit last year."
PAIRS = [
    (PREMISE, "The company earned money."),
    (PREMISE, "The firm lost money last year."),
    (PREMISE, "It sells hats."),
]


@pytest.fixture(scope="module")
def encoder():
    from sentence_transformers import CrossEncoder

    return CrossEncoder(RECOMMENDED)


@pytest.fixture(scope="module")
def model():
    return load_model(RECOMMENDED)


def labels(model):
    return tuple(LABELS[at] for at in model(PAIRS).argmax(1))


def test_a_hub_name_and_a_loaded_encoder(model, encoder):
    assert labels(model) == labels(load_model(encoder)) == LABELS


def test_a_folder_has_its_own_order_of_labels(encoder, tmp_path):
    encoder.save_pretrained(str(tmp_path))
    config = json.loads((tmp_path / "config.json").read_text())
    swapped = {"entailment": "NEUTRAL", "neutral": "ENTAILMENT", "contradiction": "CONTRADICTION"}
    config["id2label"] = {at: swapped[label] for at, label in config["id2label"].items()}
    config["label2id"] = {label: int(at) for at, label in config["id2label"].items()}
    (tmp_path / "config.json").write_text(json.dumps(config))
    assert labels(load_model(tmp_path)) == LABELS[::-1]


def test_a_folder_without_a_model(tmp_path):
    with pytest.raises(fa.InputError, match="cannot load the model"):
        load_model(tmp_path)


def test_a_pair_that_is_too_long_gets_no_answer(model):
    premise = "Sales grew a little in the north. " * 80 + PREMISE
    assert np.isnan(model([(premise, "The company earned money.")])).all()
    judgment = fa.Reasoner(model=model).judge(premise, "The company earned money.")
    assert (judgment.label, judgment.basis == "model") == ("neutral", False)


def test_the_model_takes_only_what_logic_leaves_open(model):
    documents = fa.Documents({"report": PREMISE, "pets": "Rex is a poodle."}, reasoner=fa.Reasoner(model=model))
    findings = documents.check_all(
        ["Rex is a dog.", "The firm did well financially.", "The firm lost money last year."]
    )
    assert [(each.outcome, each.basis, each.evidence[0].document) for each in findings] == [
        ("supported", "proof", "pets"),
        ("supported", "model", "report"),
        ("contradicted", "model", "report"),
    ]


def test_the_command(run, tmp_path):
    (report := tmp_path / "report.txt").write_text(PREMISE)
    outcome = run("check", "The firm did well financially.", report, "--model", RECOMMENDED)
    assert (outcome.status, outcome.out.partition(":")[0]) == (0, "supported (model)")


def test_nothing_neural_is_imported_unless_a_model_is_asked_for():
    program = """
import sys, featurealg as fa
fa.Documents(["Rex is a poodle."]).check("Rex is a dog.")
print(*{"sentence_transformers", "transformers", "huggingface_hub"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "\n"
