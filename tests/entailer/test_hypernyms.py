import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import featurealg as fa
from featurealg.entailer import memory, weighing
from featurealg.entailer.clues import heaviest
from featurealg.entailer.hypernyms import explain_all, parts_of

STORED = Path(__file__).parents[1] / "stored"
KINDS, MEMBERS = 8, 12
STATED, UNSTATED = ([f"word{kind}x{member}" for kind in range(KINDS)] for member in (0, MEMBERS - 1))
#: No pattern names a "class". The last member of each kind is left untaught.
TRUE = [(f"word{kind}x{member}", f"class{kind}") for kind in range(KINDS) for member in range(MEMBERS - 1)]


@pytest.fixture(scope="module")
def spaces():
    """Members share their kind's features, and patterns name the kinds of the first four of them."""
    random, vectors, patterns = np.random.default_rng(0), {"void": {}}, {"stranger": {"kind0": 2}}
    for kind in range(KINDS):
        features = random.choice(300, 30, replace=False)
        vectors[f"kind{kind}"] = {f"f{at}": random.uniform(1, 3) for at in features}
        vectors[f"class{kind}"] = {f"f{at}": 1.0 for at in random.choice(300, 30, replace=False)}
        for member in range(MEMBERS):
            vectors[f"word{kind}x{member}"] = {f"f{at}": random.uniform(1, 3) for at in random.choice(features, 15)}
            if member < 4:
                patterns[f"word{kind}x{member}"] = {f"kind{kind}": 3, f"kind{(kind + member + 1) % KINDS}": 0.5}
    return fa.Space.from_dict(vectors), fa.Space.from_dict(patterns)


@pytest.fixture(scope="module")
def unfitted(spaces):
    return fa.HypernymRanker(*spaces)


@pytest.fixture(scope="module")
def fitted(spaces):
    return fa.HypernymRanker(*spaces).fit(TRUE)


@pytest.fixture(params=["unfitted", "fitted"])
def ranker(request):
    return request.getfixturevalue(request.param)


def test_a_word_with_no_pattern_gets_its_neighbors_kind_as_a_weaker_guess(unfitted):
    stated, guessed = unfitted.broader(STATED, 1), unfitted.broader(UNSTATED, 1)
    assert isinstance(stated, fa.Hits)
    assert stated.words == guessed.words == [[f"kind{kind}"] for kind in range(KINDS)]
    assert guessed.guesses.all() and not stated.guesses.any()
    assert guessed.scores.mean() < stated.scores.mean()
    assert "'kind0'? " in repr(guessed) and "'kind0' " in repr(stated)


def test_a_word_with_no_evidence_gets_no_answer(ranker):
    for hits in (ranker.broader("void"), ranker.narrower("void")):
        assert (hits.words, hits.counts.tolist()) == ([[]], [0]) and np.isnan(hits.scores).all()
    assert ranker.predict_proba([("void", "kind0"), ("void", "class0")])[:, 1].max() < 0.2


def test_fitting_teaches_kinds_that_no_pattern_names(fitted):
    hits = fitted.broader(UNSTATED, 1)
    assert hits.words == [[f"class{kind}"] for kind in range(KINDS)] and hits.guesses.all()
    taught = fitted.broader("word3x5", 1)
    assert taught.words == [["class3"]] and not taught.guesses.any() and taught.scores[0, 0] > 0.99
    assert fitted.predict_proba([("class3", "word3x5")])[0, 1] < 0.01
    assert set(fitted.taught_words) == {word for word, _ in TRUE}


def test_both_directions_give_the_scores_of_the_pairs(ranker):
    for word, find, order in (("word2x7", ranker.broader, 1), ("kind2", ranker.narrower, -1)):
        hits = find(word, 8)
        scores = ranker.predict_proba([(word, hit)[::order] for hit in hits.words[0]])[:, 1]
        np.testing.assert_allclose(hits.scores[0, : len(scores)], scores, rtol=1e-4)
        assert len(scores) > 2 and (np.diff(hits.scores[0, : len(scores)]) <= 0).all() and word not in hits.words[0]


def test_narrower_finds_members_that_no_pattern_names(unfitted):
    hits = unfitted.narrower("kind2", 20).to_frame()
    assert set(hits.word[:4]) == {f"word2x{member}" for member in range(4)} and not hits.guess[:4].any()
    assert set(hits.word[hits.guess][:8]) == {f"word2x{member}" for member in range(4, MEMBERS)}
    assert set(hits["query"]) == {"kind2"}


def test_blocks_and_threads_change_nothing(fitted, monkeypatch):
    pairs = [(word, f"class{at % 3}") for at, word in enumerate(fitted.space)]
    whole, other = fitted.decision_function(pairs), copy.copy(fitted)
    monkeypatch.setattr(weighing, "WORDS_PER_BLOCK", 7)
    other.threads = 2
    np.testing.assert_allclose(other.decision_function(pairs[::-1])[::-1], whole, atol=1e-3)
    assert fitted.decision_function([]).shape == (0,) and fitted.broader([]).rows.shape == (0, 10)


def test_a_word_is_recalled_as_if_it_had_not_been_taught(fitted):
    sources, whole, *_ = parts_of(fitted)
    row = fitted.space.row("word1x2")
    others = (sparse.diags_array((np.arange(len(fitted.space)) != row) * 1.0) @ whole.pairs).tocsr()
    leads = sources.leads(np.array([row]))
    for left_out, never_in in zip(whole.recall(leads), memory.Memory(sources, others).recall(leads), strict=True):
        np.testing.assert_allclose(left_out.toarray(), never_in.toarray(), atol=1e-5)
    assert whole.recall(leads).of_like_words[0, fitted.space.row("class1")] > 0.3


def test_many_taught_words_are_dealt_into_parts(spaces, monkeypatch):
    monkeypatch.setattr(memory, "_WORDS_PER_PART", 30)
    assert fa.HypernymRanker(*spaces).fit(TRUE).broader(UNSTATED, 1).words == [[f"class{k}"] for k in range(KINDS)]


def test_the_order_of_true_pairs_and_their_repeats_do_not_matter(spaces, fitted):
    again = fa.HypernymRanker(*spaces).fit(TRUE[::-1] + TRUE[:5])
    assert again.broader(UNSTATED).scores.tolist() == fitted.broader(UNSTATED).scores.tolist()


def test_false_pairs_are_not_taught(spaces):
    ranker = fa.HypernymRanker(*spaces).fit([*TRUE[:3], ("word5x0", "class0")], [1, 1, 1, 0])
    assert len(ranker.taught_words) == 3 and not ranker.explain("word5x0", "class0").taught
    assert ranker.training_pairs.labels.tolist() == [True, True, True, False]


def test_candidates_limit_the_hits(unfitted):
    assert sorted(unfitted.broader("word0x0", candidates=["class4", "kind5", "word0x0"]).words[0]) == [
        "class4",
        "kind5",
    ]
    assert unfitted.narrower("kind0", 1, candidates=["word0x9", "word1x9"]).words == [["word0x9"]]


def test_an_explanation_names_the_patterns_and_the_like_words(unfitted):
    stated, guessed = unfitted.explain("word4x0", "kind4"), unfitted.explain("word4x9", "kind4")
    assert (stated.stated, stated.guess, guessed.stated, guessed.guess) == (3, False, 0, True)
    assert set(guessed.like_words[:4]) == {f"word4x{member}" for member in range(4)}
    assert guessed.probability == pytest.approx(unfitted.predict_proba([("word4x9", "kind4")])[0, 1])
    effects = [{item.score: item.effect for item in grounds.evidence} for grounds in (stated, guessed)]
    assert effects[0]["patterns"] > 0 == effects[1]["patterns"]


def test_copies_rank_alike(ranker, tmp_path):
    ranker.save(tmp_path / "ranker.npz")
    for other in (fa.HypernymRanker.load(tmp_path / "ranker.npz", ranker.space), pickle.loads(pickle.dumps(ranker))):
        np.testing.assert_array_equal(other.broader(UNSTATED).scores, ranker.broader(UNSTATED).scores)
    assert pickle.loads(pickle.dumps(ranker.broader(STATED))).words == ranker.broader(STATED).words
    with pytest.raises(fa.InputError, match="another space"):
        fa.HypernymRanker.load(tmp_path / "ranker.npz", fa.normalize(ranker.space))


@pytest.mark.parametrize("member", ["counts.indices", "pairs.data", "weights", "coordinates"])
def test_a_damaged_file_is_refused_when_it_is_opened(fitted, member, tmp_path):
    fitted.save(tmp_path / "ranker.npz")
    arrays = dict(np.load(tmp_path / "ranker.npz"))
    np.savez(
        tmp_path / "bad.npz", **arrays | {member: arrays[member][1:] if "." not in member else -1 - arrays[member]}
    )
    with pytest.raises(fa.FormatError, match=r"bad\.npz"):
        fa.HypernymRanker.load(tmp_path / "bad.npz", fitted.space)


def test_bad_arguments_are_named(unfitted):
    for call, error, message in [
        (lambda: unfitted.broader("wordx"), fa.UnknownWordError, "wordx"),
        (lambda: unfitted.broader("kind0 kind1"), fa.UnknownWordError, "not one word"),
        (lambda: unfitted.broader([unfitted.space["kind0"]]), fa.InputError, "words or row numbers"),
        (lambda: unfitted.broader("kind0", k=10**9), fa.LimitError, "Lower k"),
        (lambda: unfitted.fit([]), fa.InputError, "no true pair"),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert np.isnan(unfitted.decision_function([("wordx", "kind0"), STATED[:2]], unknown="nan")).tolist() == [
        True,
        False,
    ]


def test_no_patterns_give_a_warning_and_no_answers_until_it_is_fitted(spaces):
    with pytest.warns(fa.FeatureAlgWarning, match="no pattern"):
        ranker = fa.HypernymRanker(spaces[0], fa.Space.from_dict({"other": ["words"]}))
    assert ranker.broader("word0x0").words == [[]]
    assert ranker.fit(TRUE).broader(UNSTATED[0], 1).words == [["class0"]]


def test_from_text_to_answers(tmp_path):
    (tmp_path / "text.txt").write_text(
        "Fish such as salmon and trout swim in rivers. Salmon swim in cold rivers. Eels swim in rivers.\n"
        "Oaks and other trees grow in forests. The pine is a tree. Pines grow in forests. Birches grow in forests.\n"
        "Tools such as hammers are heavy. Salmon is a fish. Trees such as elms grow tall.\n"
    )
    counts, patterns = (
        fa.count(tmp_path / "text.txt", contexts=how, min_count=1, lemmatize="en") for how in ("window", "patterns")
    )
    for space in (counts, fa.ppmi(counts)):
        hits = fa.HypernymRanker(space, patterns).broader(["Salmon", "oaks", "hammer", "eel", "birch"], 1)
        assert hits.words == [["fish"], ["tree"], ["tool"], ["fish"], ["tree"]]
        assert hits.guesses.ravel().tolist() == [False, False, False, True, True]
    with pytest.raises(fa.InputError, match="word vectors first"):
        fa.HypernymRanker(patterns, counts)


def test_the_heaviest_cells_break_ties_by_column():
    matrix = sparse.csr_array(([1.0, 2.0, 1.0, 1.0], [3, 2, 0, 1], [0, 4]))
    assert heaviest(matrix, 3).toarray().tolist() == [[1, 1, 2, 0]]


def test_the_version_1_file_still_opens_and_scores_alike():
    """Never write it again."""
    ranker = fa.HypernymRanker.load(STORED / "hypernym-ranker-1.npz", fa.load(STORED / "space-1.npz"))
    scores = ranker.decision_function([("bark", "chase"), ("purr", "chase"), ("dog", "cat"), ("café", "cat")])
    np.testing.assert_allclose(scores, [-0.1826, -3.7872, 8.185, -2.5991], atol=1e-3)


def test_pairs_are_explained_together_as_alone(fitted):
    pairs = [("word0x0", "kind0"), ("kind1", "word0x0"), ("word0x0", "class0"), ("word2x1", "kind2")]
    together, alone = explain_all(fitted, pairs), [fitted.explain(*pair) for pair in pairs]
    assert [grounds[1:4] for grounds in together] == [grounds[1:4] for grounds in alone]
    assert [grounds.probability for grounds in together] == pytest.approx(fitted.predict_proba(pairs)[:, 1], rel=1e-4)
    assert explain_all(fitted, []) == []
