import numpy as np
import pytest

import featurealg as fa

PHRASES = [("dog chase", "animal follow"), ("cat follow", "dog chase"), ("dog chase", "car follow")]


@pytest.mark.parametrize("how", ["add", "multiply", "min", "max", "tensor"])
@pytest.mark.parametrize("measure", ["apinc", "sbal_apinc"])
def test_phrases_score_as_their_composed_vectors(pets, how, measure):
    def composed(words):
        return fa.compose([pets[word] for word in words], how)

    expected = [fa.score(composed(u.split()), composed(v.split()), measure) for u, v in PHRASES]
    assert fa.score_pairs(pets, PHRASES, measure, compose=how).tolist() == expected
    assert fa.score_pairs(pets, PHRASES, measure, compose=composed).tolist() == expected


def test_pairs_come_as_words_rows_arrays_or_a_generator(pets):
    expected = [fa.score(pets["dog"], pets["animal"])]
    for pairs in ([("dog", "animal")], [(0, "animal")], np.array([[0, 2]]), np.array([["dog", "animal"]])):
        assert fa.score_pairs(pets, pairs).tolist() == expected
    assert fa.score_pairs(pets, zip(["dog"], ["animal"], strict=True)).tolist() == expected
    assert fa.score_pairs(pets, []).shape == (0,)


@pytest.mark.parametrize("how", ["add", "tensor"])
def test_unknown_words_raise_or_score_nan(pets, how):
    pairs = [("dog chase", "cat chase"), ("dgo chase", "cat chase"), ("", "cat chase")]
    assert np.isnan(fa.score_pairs(pets, pairs, compose=how, unknown="nan")).tolist() == [False, True, True]
    with pytest.raises(fa.UnknownWordError, match="'dgo'"):
        fa.score_pairs(pets, pairs, compose=how)


def test_an_exact_label_wins_over_splitting():
    space = fa.Space([[1, 0], [1, 0], [0, 1]], ["hot", "dog", "hot dog"])
    assert fa.score_pairs(space, [("hot dog", "dog")], "weeds_prec", compose="add").tolist() == [0]


def test_typed_text_is_read_as_the_corpus_was():
    typed, plain = [("Dogs bark!", "ANIMALS")], [("dog bark", "animal")]
    assert fa.score_pairs(fa.starter(), typed, compose="add") == fa.score_pairs(fa.starter(), plain, compose="add")


def test_empty_premises_warn_once(pets):
    with pytest.warns(fa.EmptyPremiseWarning, match="2 of 3") as caught:
        fa.score_pairs(pets, [("dog car", "cat"), ("cat car", "dog"), ("dog", "cat car")], compose="multiply")
    assert len(caught) == 1


def test_many_phrases_compose_at_once(pets):
    by_text = fa.compose_phrases(pets, ["dog chase", "cat follow"], "add")
    by_rows = fa.compose_phrases(pets, np.array([[0, 4], [1, 5]]), "add")
    assert by_text[1] == by_rows[1] == pets["cat"] + pets["follow"]


def test_progress_ends_at_its_total(pets):
    calls = []
    fa.score_pairs(pets, PHRASES, compose="add", progress=lambda *call: calls.append(call))
    assert calls[-1][0] == calls[-1][1] > 0


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        (PHRASES, {}, "choose how to compose"),
        (PHRASES, {"unknown": "nan"}, "choose how to compose"),
        (PHRASES, {"compose": "sum"}, "Choose from"),
        ([("dog", "cat chase")], {"compose": "tensor"}, "same number of words"),
        (("dog", "cat"), {}, "list of"),
        ([("dog", "cat", "car")], {}, "list of"),
        ([("dog", None)], {}, "string or a number"),
        (np.zeros((2, 3), int), {}, r"shape \(n, 2\)"),
        (np.array([[0, 6]]), {}, "out of range"),
        (np.array([[0.0, 1.0]]), {}, "integers"),
        ([], {"unknown": "zero"}, "raise, nan"),
        ([], {"measure": "apnc"}, "unknown measure"),
    ],
)
def test_bad_input_names_the_cause(pets, pairs, options, message):
    with pytest.raises(fa.InputError, match=message):
        fa.score_pairs(pets, pairs, **options)


def test_a_table_whose_columns_are_reversed_is_refused(pets):
    arrow = pytest.importorskip("pyarrow")
    table = arrow.table({"premise": ["dog"], "hypothesis": ["animal"]})
    assert fa.score_pairs(pets, table, "weeds_prec").tolist() == [1]
    with pytest.raises(fa.InputError, match="hypothesis"):
        fa.score_pairs(pets, table.select([1, 0]))
