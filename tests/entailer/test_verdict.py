import csv
import subprocess
import sys
from pathlib import Path

import pytest

import featurealg as fa
from featurealg.entailer.corpus_verdict import starter_entailer


def by_corpus(premise, hypothesis):
    return fa.verdict(premise, hypothesis, taxonomy=fa.Taxonomy([]))


@pytest.fixture(scope="module")
def shipped():
    return starter_entailer(fa.starter())


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        ("dog", "animal", "entails"),
        ("animal", "dog", "is entailed by"),
        ("Dogs", "animals", "entails"),
        ("red car", "car", "entails"),
        ("car", "red car", "is entailed by"),
        ("guitar", "animal", "unrelated"),
        ("red car", "banana", "unrelated"),
        ("red car", "blue car", "unrelated"),
        ("dog", "cat", "unrelated"),
        ("dog", "Dogs", "entails"),
        ("dog", "not a cat", "unsure"),
        ("dog chase cat", "cat chase dog", "unsure"),
        ("dog chases black cat", "cat chases dog", "unsure"),
        ("all dogs bark", "all animals bark", "unsure"),
        ("The dog", "a dog", "entails"),
        ("the dog barks", "an animal barks", "entails"),
        ("vitamin a", "vitamin", "entails"),
        ("dog", "banana", "unrelated"),
        ("table", "democracy", "unrelated"),
        ("man drives car", "woman eats soup", "unrelated"),
    ],
)
def test_plain_cases(shipped, premise, hypothesis, expected):
    verdicts = fa.verdict(premise, hypothesis, shipped), by_corpus(premise, hypothesis), fa.verdict(premise, hypothesis)
    assert [found.verdict for found in verdicts] == [expected] * 3


def test_swapping_the_sides_swaps_the_directions(shipped):
    ahead, back = fa.verdict("oak", "tree", shipped), fa.verdict("tree", "oak", shipped)
    entails, converse, unrelated = ahead.probabilities.values()
    assert list(back.probabilities.values()) == pytest.approx([converse, entails, unrelated])
    assert entails + converse + unrelated == pytest.approx(1)
    assert ahead.evidence == back.evidence == shipped.explain("oak", "tree")


def test_the_everyday_pairs_stay_within_their_stated_error_rate():
    with open(Path(__file__).parents[2] / "bench" / "everyday_pairs.tsv", encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    verdicts = [(by_corpus(u, v).verdict, expected) for u, v, expected, _ in rows]
    assert sum(found == expected for found, expected in verdicts) >= 41
    assert sum(found not in (expected, "unsure") for found, expected in verdicts) <= 4


@pytest.mark.parametrize(
    ("premise", "hypothesis", "verdict", "relation"),
    [
        ("oak", "tree", "entails", "narrower"),
        ("tree", "oak", "is entailed by", "broader"),
        ("movie", "film", "entails", "equivalent"),
        ("a dog", "Dogs", "entails", "equivalent"),
        ("dog", "cat", "unrelated", "sisters"),
        ("river", "pencil", "unrelated", "unrelated"),
        ("red car", "car", "entails", "narrower"),
    ],
)
def test_five_relations_within_the_three_verdicts(premise, hypothesis, verdict, relation):
    found = by_corpus(premise, hypothesis)
    assert (found.basis, found.chains, fa.verdict(premise, hypothesis).relation) == ("corpus", (), relation)
    assert isinstance(found, fa.Verdict) and (found.verdict, found.relation) == (verdict, relation)
    assert list(found.probabilities) == ["entails", "is entailed by", "unrelated"]
    assert sum(found.probabilities.values()) == pytest.approx(sum(found.relations.values())) == 1


def test_the_starters_verdict_is_mirrored_and_shows_the_patterns():
    ahead, back = by_corpus("salmon", "fish"), by_corpus("fish", "salmon")
    entails, converse, unrelated = ahead.probabilities.values()
    assert list(back.probabilities.values()) == pytest.approx([converse, entails, unrelated])
    assert ahead.evidence == back.evidence and all(isinstance(item, fa.Evidence) for item in ahead.evidence)
    (patterns,) = (item for item in ahead.evidence if item.score == "patterns")
    assert patterns.value == fa.HypernymRanker.starter().explain("salmon", "fish").stated and patterns.effect > 0


def test_a_verdict_takes_texts_and_an_entailer(pets):
    with pytest.raises(fa.InputError, match="fitted Entailer"):
        fa.verdict(pets, "dog", "animal")


def test_only_the_starter_has_the_shipped_entailer(pets):
    starter = fa.starter()
    assert starter_entailer(pets) is None
    assert starter_entailer(fa.normalize(starter, "l2")) is None


def test_predicting_imports_no_heavy_library(taxonomy, tmp_path):
    space, pairs, labels = taxonomy
    fa.save(space, tmp_path / "space.npz")
    for learner in ("svm", "graph"):
        fa.Entailer(space, learner).fit(pairs, labels).save(tmp_path / f"{learner}.npz")
    script = """if True:
        import sys
        from featurealg.cli import main
        assert main(["entails", "red car", "vehicle"]) == 0
        assert main(["entails", "dog", "animal"]) == 0
        assert not {"sklearn", "pandas", "scipy.spatial", "scipy.stats"} & set(sys.modules)
        for name in ("svm.npz", "graph.npz"):
            assert main(["entails", "word0x0", "kind0", "--space", "space.npz", "--entailer", name]) == 0
        assert "sklearn" not in sys.modules
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Verdict: word0x0 entails kind0") == 2


@pytest.mark.parametrize(
    "pair", [("non-toxic", "toxic"), ("sugar-free", "sugar"), ("anti war", "war"), ("ex-wife", "wife")]
)
def test_an_affix_that_undoes_its_word_is_not_passed_over(pair):
    assert by_corpus(*pair).verdict == "unsure" and fa.verdict(*pair).verdict in ("unsure", "unrelated")
