import json
import pickle

import numpy as np
import pytest

import featurealg as fa
from featurealg.evaluation import PairTable, evaluate, sentences
from featurealg.sentences.judgment import Judgment

# Model-labelled.
ROWS = [
    ("No goat sings.", "No goat sings loudly.", "entailment", "made:downward_monotone"),
    ("No goat sings loudly.", "No goat sings.", "neutral", "made:downward_monotone"),
    ("A pilot is waiting quietly.", "A pilot is waiting.", "entailment", "made:upward_monotone"),
    ("A pilot is waiting.", "A pilot is not waiting.", "contradiction", "made:upward_monotone:negation"),
    ("A woman is singing.", "A child is eating zxqy.", "neutral", "other"),
    ("A child is eating.", "A dog is sleeping.", "neutral", "other"),
]
ANSWERS = ["entailment", "entailment", "neutral", "contradiction", "contradiction", "neutral"]
LAYOUTS = {
    "MED.tsv": lambda rows: (
        ["index\tgenre\tsentence1\tsentence2\tlabel1\tgold_label"]
        + [f"7\t{genre}\t{u}\t{v}\t\t{label.replace('contradiction', 'neutral')}" for u, v, label, genre in rows]
    ),
    "SICK.txt": lambda rows: (
        ["pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment"]
        + [f"7\t{u}\t{v}\t3.5\t{label.upper()}" for u, v, label, _ in rows]
    ),
    "snli.jsonl": lambda rows: [json.dumps({"sentence1": u, "sentence2": v, "gold_label": y}) for u, v, y, _ in rows],
}


class Scripted(fa.Reasoner):
    def judge_all(self, pairs, *, progress=None):
        answers = {row[:2]: answer for row, answer in zip(ROWS, ANSWERS, strict=True)}
        return (Judgment(answers[pair], float(answers[pair] == "entailment"), (), *pair) for pair in pairs)


@pytest.fixture
def files(tmp_path):
    for name, lines in LAYOUTS.items():
        (tmp_path / name).write_text("\n".join(lines(ROWS)) + "\n")
    return {name.partition(".")[0]: tmp_path / name for name in LAYOUTS}


def figures(result, *metrics):
    return [result[metric].value for metric in metrics]


@pytest.mark.parametrize("name", ["SICK", "snli"])
def test_three_labels(files, name):
    report = evaluate(fa.starter(), files[name], scorers={"mine": Scripted()}, bootstrap=0)
    assert list(report.results) == ["mine", "majority", "word_overlap", "add/apinc"]
    assert figures(report["mine"], "accuracy", "non_neutral_precision", "accuracy_on_neutral") == [3 / 6, 2 / 4, 1 / 3]
    assert report["majority"]["accuracy"].value == 3 / 6 and np.isnan(report["majority"]["non_neutral_precision"].value)
    assert report["word_overlap"].scores[:4].tolist() == [3 / 4, 1, 1, 4 / 5]
    added = fa.score_pairs(fa.starter(), [("A woman is singing", "A child is eating")], compose="add")
    assert report["add/apinc"].coverage == 1 and report["add/apinc"].scores[4] == pytest.approx(added[0])


def test_meds_neutral_includes_contradiction_and_its_genres_are_phenomena(files):
    report = evaluate(fa.starter(), files["MED"], scorers={"mine": Scripted()}, bootstrap=10)
    metrics = ("accuracy", "non_neutral_precision", "accuracy_on_upward_monotone", "accuracy_on_negation")
    assert figures(report["mine"], *metrics) == [4 / 6, 1 / 2, 1 / 2, 1]
    assert [report.phenomena[name] for name in ("made", "downward_monotone", "neutral")] == [4, 2, 4]
    assert "counts as neutral" in report.format() and r"downward\_monotone & 2 & " in report.format("latex")
    assert pickle.loads(pickle.dumps(report)).format("json") == report.format("json")


def test_several_sets_keep_their_precision_and_phenomena(files):
    text = evaluate(fa.starter(), files, scorers={"mine": Scripted()}, bootstrap=0).format("markdown")
    assert "| non_neutral_precision | MED | SICK | snli |" in text and "| mine | 0.667 | 0.500 | 0.500 |" in text
    assert "| MED: accuracy on | pairs | mine |" in text and "| negation | 1 | 1.000 |" in text


def test_a_scorer_may_give_labels_or_truth_values(files):
    gold = {row[:2]: row[2] for row in ROWS}
    scorers = {
        "labels": lambda pairs: [gold[pair].upper() for pair in pairs],
        "truths": lambda pairs: [gold[pair] == "entailment" for pair in pairs],
        "reasoner": Scripted(),
    }
    report = evaluate(fa.starter(), files["SICK"], scorers=scorers, bootstrap=0)
    assert [report[name]["accuracy"].value for name in ("labels", "truths")] == [1, 5 / 6]


def test_no_pair_chooses_its_own_threshold():
    true, observations = np.array([0, 0, 1, 1, 1], bool), np.arange(5)
    answers = sentences._by_threshold(np.array([1.0, 2, 3, 4, 4]), true, observations)
    assert (answers == "entailment").tolist() == [False, False, False, True, True]


def test_sentences_that_are_only_true_or_false_need_the_protocol():
    table = PairTable([row[:2] for row in ROWS], [row[2] == "entailment" for row in ROWS])
    with pytest.raises(fa.InputError, match="choose the protocol 'sentences'"):
        evaluate(fa.starter(), table)
    report = evaluate(fa.starter(), table, scorers=[Scripted()], protocol="sentences", bootstrap=0)
    assert report["Scripted"]["accuracy"].value == 4 / 6
    with pytest.raises(fa.InputError, match="none is reversed"):
        evaluate(fa.starter(), table, protocol="sentences", reverse=True)


def test_an_abstention_is_not_neutral(files):
    class Puzzled(fa.Reasoner):
        def judge_all(self, pairs):
            return (Judgment("neutral", 0, (), basis="unread" if "child" in v else "none") for _, v in pairs)

    scorers = {
        "reasoner": Puzzled(),
        "labels": lambda pairs: [None if "child" in v else "neutral" for _, v in pairs],
        "truths": lambda pairs: [None if "child" in v else False for _, v in pairs],
    }
    report = evaluate(fa.starter(), files["SICK"], scorers=scorers, bootstrap=0)
    assert {(report[name]["accuracy"].value, report[name].coverage) for name in scorers} == {(2 / 6, 5 / 6)}
    assert "reasoner answers 0 pairs by proof; 1 are unread." in report.notes


def test_the_command_uses_the_reasoner_and_takes_numbered_labels(run, tmp_path):
    rows, names = [ROWS[at] for at in (0, 1, 3)], ["entailment", "neutral", "contradiction"]
    path = tmp_path / "hub.tsv"
    path.write_text("id\ttext\tclaim\tlabel\n" + "".join(f"7\t{u}\t{v}\t{names.index(y)}\n" for u, v, y, _ in rows))
    command = ("evaluate", path, "--premise", "text", "--hypothesis", "claim", "--json", "--bootstrap", 0)
    assert "--labels entailment,neutral,contradiction" in run(*command).err
    document = run(*command, "--labels", ",".join(names)).json
    assert document["results"][0]["accuracy"]["value"] == 1 and document["notes"][0] == "reasoner uses WordNet."
