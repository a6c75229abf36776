import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import featurealg as fa
from featurealg.phrases import verbs

MODELS = [(kind, pattern) for kind, patterns in verbs.KINDS.items() for pattern in patterns]
FITTED = [model for model in MODELS if model[0] != "verb_only"]
WORDS = ["a", "b", "c", "d", "e", "v", "w"]
CLAUSES = [("dog", "chase", "cat", 2), ("cat", "chase", "", 1), ("", "chase", "car", 3), ("dog", "follow", "car", 1)]


def phrase(pattern, s, verb, o):
    return {"sv": [s, verb], "svo": [s, verb, o]}.get(pattern, [verb, o])


def by_dense_tensor(rows, clauses, kind, pattern, s, verb, o):
    """Build the verb's tensor in full, an occurrence at a time, and contract it."""
    seen = [(S, O) for S, v, O, count in clauses for _ in range(count) if v == verb]  # noqa: E741
    s, o = rows[s], rows[o]
    if kind == "verb_only":
        return rows[verb]
    if kind == "kronecker":
        v = rows[verb]
        return {"sv": s * v, "svo": (np.outer(v, v) * np.outer(s, o)).ravel()}.get(pattern, v * o)
    if pattern != "svo":
        side, x = (0, s) if pattern == "sv" else (1, o)
        nouns = [rows[pair[side]] for pair in seen if pair[side] in rows and not (pattern == "an" and pair[0])]
        return sum(nouns) * x if kind == "relational" else sum(np.outer(n, n) for n in nouns) @ x
    pairs = [(rows[a], rows[b]) for a, b in seen if a in rows and b in rows]
    matrix = sum(np.outer(a, b) for a, b in pairs)
    cube = sum(np.einsum("i,j,k->ijk", a, (a + b) / 2, b) for a, b in pairs)
    copy_subject, copy_object = s * (matrix @ o), o * (s @ matrix)
    return {
        "relational": (matrix * np.outer(s, o)).ravel(),
        "projective": np.einsum("i,ijk,k->j", s, cube, o),
        "copy_subject": copy_subject,
        "copy_object": copy_object,
        "frobenius_add": copy_subject + copy_object,
        "frobenius_multiply": copy_subject * copy_object,
    }[kind]


def random_case(seed):
    random = np.random.default_rng(seed)
    matrix = random.random((len(WORDS), 11)) * (random.random((len(WORDS), 11)) < random.choice([0.15, 0.4, 0.9]))
    nouns = [*WORDS[:5], "", "unheard"]
    clauses = [(random.choice(nouns), random.choice(["v", "w"]), random.choice(nouns), 1 + n % 3) for n in range(14)]
    return matrix, [*clauses, ("a", "v", "b", 2), ("", "v", "c", 1), ("a", "v", "b", 1), ("d", "v", "e", 0)]


@pytest.mark.parametrize(("kind", "pattern"), MODELS)
def test_each_model_equals_its_dense_tensor(kind, pattern):
    mixes = [False] if not verbs.needs_clauses(kind) or (kind, pattern) == ("relational", "svo") else [False, True]
    filled = 0
    for seed in range(25):
        matrix, clauses = random_case(seed)
        rows = dict(zip(WORDS, matrix, strict=True))
        for mix_verb in mixes:
            model = fa.VerbModel(fa.Space(matrix, WORDS), clauses, kind, pattern=pattern, mix_verb=mix_verb)
            for s, o in ["ab", "ca", "de"]:
                expected = by_dense_tensor(rows, clauses, kind, pattern, s, "v", o) * (rows["v"] if mix_verb else 1)
                vector = model(phrase(pattern, s, "v", o))
                np.testing.assert_allclose(vector.to_numpy(), expected, rtol=1e-13)
                assert list(vector.support) == np.flatnonzero(expected).tolist()
                filled += bool(vector.support)
    assert filled > 30


def test_relational_sentences_agree_on_the_sparse_and_the_dense_path(monkeypatch):
    matrix, clauses = random_case(0)
    model = fa.VerbModel(fa.Space(matrix + 1, WORDS), clauses, "relational", pattern="svo")
    dense = model(["a", "v", "b"])
    monkeypatch.setattr(verbs, "_DENSE_CELLS", 0)
    assert model(["a", "v", "b"]).support == dense.support
    np.testing.assert_allclose(model(["a", "v", "b"]).weights, dense.weights, rtol=1e-14)


@pytest.mark.parametrize(("kind", "pattern"), FITTED)
def test_a_space_of_billions_of_columns_gives_the_same_weights(kind, pattern):
    matrix, clauses = random_case(4)
    narrow, step = sparse.csr_array(matrix + np.eye(7, 11)[0]), 250_000_000
    wide = sparse.csr_array((narrow.data, narrow.indices.astype(np.int64) * step, narrow.indptr), (7, 11 * step))
    small, large = (
        fa.VerbModel(fa.Space(m, WORDS), clauses, kind, pattern=pattern)(phrase(pattern, "a", "v", "b"))
        for m in (narrow, wide)
    )
    pairs = [divmod(column, 11) for column in small.support]
    assert pairs and list(large.support) == [(i * 11 * step + j) * step for i, j in pairs]
    assert large.weights.tolist() == small.weights.tolist()


@pytest.mark.parametrize(("kind", "pattern"), FITTED)
@pytest.mark.parametrize(("weight", "fault"), [(1e-170, "underflow"), (1e170, "overflow")])
def test_weights_out_of_range_raise_rather_than_change_the_features(kind, pattern, weight, fault):
    space = fa.Space([[weight, 0], [weight, weight], [weight, weight]], ["a", "b", "v"])
    model = fa.VerbModel(space, [("a", "v", "b", 1), ("", "v", "b", 1)], kind, pattern=pattern)
    with pytest.raises(fa.NumericalError, match=fault):
        model(phrase(pattern, "a", "v", "b"))


def test_small_weights_that_stay_in_range_are_kept():
    model = fa.VerbModel(fa.Space([[1e-60, 1]], ["a"]), [("a", "v", "", 1)], "projective", pattern="sv")
    assert model(["a", "v"]).weights.tolist() == [1e-60, 1]


def test_a_model_scores_pairs_and_marks_the_unknown(pets):
    model = fa.VerbModel(pets, CLAUSES, "projective", pattern="sv")
    pairs = [("dog chase", "animal follow"), ("dog fly", "dog chase"), ("yeti chase", "dog chase")]
    scores = fa.score_pairs(pets, pairs, "weeds_prec", compose=model, unknown="nan")
    assert scores[0] == fa.score(model(["dog", "chase"]), model("animal follow"), "weeds_prec") < 1
    assert np.isnan(scores[1:]).all()


def test_an_adjective_phrase_is_compared_with_a_bare_noun(pets):
    model = fa.VerbModel(pets, [("", "furry", "cat", 1)], "relational", pattern="an")
    assert fa.score_pairs(pets, [("furry dog", "dog"), ("dog", "furry dog")], "inclusion", compose=model).tolist() == [
        1,
        0,
    ]


def test_phrases_keep_the_names_of_their_features(pets):
    vector = fa.VerbModel(pets, CLAUSES, "relational", pattern="svo")(["cat", "chase", "dog"])
    assert vector.top(1) == [("fur⊗fur", 2 * (2 * 2) * (2 * 2))]


@pytest.mark.parametrize("kind", verbs.KINDS)
def test_a_used_model_pickles(pets, kind):
    model = fa.VerbModel(pets, iter(CLAUSES), kind, pattern="svo")
    expected = model(["dog", "chase", "cat"])
    copy = pickle.loads(pickle.dumps(model))
    assert (copy(["dog", "chase", "cat"]), copy.kind, copy.pattern, copy.mix_verb) == (expected, kind, "svo", False)


def test_clauses_may_be_a_frame_or_a_file(pets, tmp_path):
    path = tmp_path / "clauses.tsv"
    pd.DataFrame(CLAUSES, columns=["subject", "verb", "object", "count"]).to_csv(path, sep="\t", index=False)
    sources = (CLAUSES, path, str(path), pd.read_csv(path, sep="\t").iloc[:, ::-1])
    assert len({fa.VerbModel(pets, source, "relational", pattern="vo")(["chase", "animal"]) for source in sources}) == 1


def test_the_sums_that_are_kept_are_bounded(monkeypatch):
    monkeypatch.setattr(verbs, "_CACHE_BYTES", 2**20)
    space = fa.Space(np.ones((1, 20_000)), ["a"])
    model = fa.VerbModel(space, [("a", f"v{n}", "", 1) for n in range(100)], "relational", pattern="sv")
    model(["a", "v0"])
    tracemalloc.start()
    for n in range(100):
        model(["a", f"v{n}"])
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 2**21


def test_a_product_past_the_limit_is_refused_before_it_is_allocated():
    model = fa.VerbModel(fa.Space(np.ones((1, 20_000)), ["a"]), [("a", "v", "a", 1)], "relational", pattern="svo")
    tracemalloc.start()
    with pytest.raises(fa.LimitError, match=r"400,000,000 is past the limit.*top_contexts"):
        model(["a", "v", "a"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**8


def test_a_verb_without_arguments_is_named_with_near_spellings(pets):
    model = fa.VerbModel(pets, [*CLAUSES, ("yeti", "roam", "", 1), ("", "wash", "car", 1)], "projective", pattern="sv")
    for verb in ("roam", "wash"):
        with pytest.raises(fa.UnknownWordError, match=f"verb '{verb}' has no arguments: no clause gives it a subject"):
            model(["dog", verb])
    with pytest.raises(fa.UnknownWordError, match="Did you mean 'chase'"):
        model(["dog", "chased"])


def test_only_mixing_needs_a_vector_for_the_verb(pets):
    clauses = [("dog", "nap", "", 1)]
    assert fa.VerbModel(pets, clauses, "relational", pattern="sv")(["dog", "nap"]) == pets["dog"] * pets["dog"]
    with pytest.raises(fa.UnknownWordError, match="unknown word 'nap'"):
        fa.VerbModel(pets, clauses, "relational", pattern="sv", mix_verb=True)(["dog", "nap"])


@pytest.mark.parametrize("words", [["dog", "chase"], ["the", "dog", "chase", "cat"], "dog", [], [0, 4, 1], None])
def test_a_phrase_must_fit_the_pattern(pets, words):
    with pytest.raises(fa.InputError, match="subject, verb, object") as caught:
        fa.VerbModel(pets, CLAUSES, "projective", pattern="svo")(words)
    assert not isinstance(caught.value, fa.UnknownWordError)


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("copy_subject", {"pattern": "sv"}, "copy_subject is not defined for the pattern sv"),
        ("frobenius_add", {"pattern": "an"}, "only for svo"),
        ("projectve", {"pattern": "sv"}, "Did you mean 'projective'"),
        ("projective", {"pattern": "ovs"}, "unknown pattern"),
        ("relational", {"pattern": "svo", "mix_verb": True}, "D² columns"),
        ("verb_only", {"pattern": "sv", "mix_verb": True}, "mix_verb does not go with verb_only"),
    ],
)
def test_a_model_and_its_options_must_go_together(pets, kind, options, message):
    with pytest.raises(fa.InputError, match=message):
        fa.VerbModel(pets, CLAUSES, kind, **options)


@pytest.mark.parametrize(
    "clause",
    [
        ("dog", "chase", "cat"),
        ("dog", "chase", "cat", 1, 1),
        ("dog", "chase", None, 1),
        ("dog", "", "cat", 1),
        ("dog", "chase", "cat", "2"),
        ("dog", "chase", "cat", -1),
        ("dog", "chase", "cat", float("nan")),
        ("dog", "chase", "cat", 10**400),
        "dogs",
        7,
    ],
)
def test_a_bad_clause_is_named(pets, clause):
    with pytest.raises(fa.InputError, match="clause 4 is"):
        fa.VerbModel(pets, [*CLAUSES, clause], "projective", pattern="sv")


@pytest.mark.parametrize("clauses", [[], [("", "wash", "car", 1)], [("Dog", "chase", "", 1)]])
def test_clauses_that_fit_no_verb_are_refused(pets, clauses):
    with pytest.raises(fa.InputError, match="no verb has arguments"):
        fa.VerbModel(pets, clauses, "projective", pattern="sv")


def test_clauses_may_differ_from_a_counted_space_in_case_and_unicode_form(tmp_path):
    (tmp_path / "corpus.txt").write_text("the dog eats a crêpe\nthe cat eats a fish\n", "utf-8")
    space = fa.count(tmp_path / "corpus.txt", min_count=1)
    clean, typed = (
        fa.VerbModel(space, [(*words, 1), ("cat", "eats", "fish", 1)], "projective", pattern="svo")("dog eats fish")
        for words in (("dog", "eats", "crêpe"), ("DOG", "Eats", "cre\u0302pe"))
    )
    assert typed == clean
