"""What search takes as queries and candidates, and what it gives back."""

import pickle

import numpy as np
import pandas as pd
import pytest

import featurealg as fa
from featurealg.runtime.jit import compiling
from featurealg.search import binary, top

MENU = fa.Space.from_dict(
    {"tea": ["leaf", "water"], "latte": ["bean", "milk", "water"], "shake": ["milk"], "broth": ["bone", "water"]}
)
INDEX = fa.Index(MENU)


def test_another_space_is_matched_by_label():
    orders = fa.Space.from_dict({"chai": ["water", "spice", "milk", "leaf"], "odd": ["spice"]})
    hits = INDEX.broader(orders, "weeds_prec", k=2)
    assert hits.words == [["tea", "latte"]] * 2 and hits.scores.tolist() == [[0.5, 0.5], [0, 0]]
    assert INDEX.narrower(orders["chai"], "inclusion", k=3).scores.tolist() == [[1, 1, 0]]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("by_scan", [False, True])
@compiling("always")
def test_unseen_features_score_as_after_aligning(weighted, by_scan, monkeypatch):
    for kernel in (binary.search_block, top.search_block):
        monkeypatch.setattr(kernel, "pays", lambda *_: not by_scan)
    random = np.random.default_rng(0)

    def space(rows, features):
        cells = (random.random((rows, len(features))) < 0.4) * (random.random((rows, len(features))) if weighted else 1)
        return fa.Space(cells + 0.0, [f"row {row}" for row in range(rows)], features)

    known = space(40, list("abcdefghijklmnop"))
    index = fa.Index(known)
    for measure in sorted(set(fa.MEASURES) - {"slqs"}):
        for features in ("ponmlkjihgxyzab", "abcdefghijklmnop", "zabcdefghijk"):
            new = space(3, list(features))
            rows, queries = fa.align(known, new)
            for search, scores in (
                (index.broader, fa.pairwise(queries, rows, measure)),
                (index.narrower, fa.pairwise(rows, queries, measure).T),
            ):
                assert search(new, measure, k=5).scores.tolist() == (-np.sort(-scores)[:, :5]).tolist(), measure


def test_a_frame_of_another_library_is_matched_by_name():
    table = pytest.importorskip("pyarrow").table({"milk": [1], "bean": [1], "bone": [0], "water": [1], "leaf": [0]})
    assert INDEX.broader(table, "jaccard", k=1).scores.tolist() == [[1]]


def test_each_set_in_a_list_is_a_query_and_unseen_members_count_against():
    hits = INDEX.broader([{"leaf", "spice"}, {"bone", "water"}], "weeds_prec", k=1)
    assert hits.words == [["tea"], ["broth"]] and hits.scores.tolist() == [[0.5], [1]]


def test_a_set_holds_numbers_where_features_are_numbered():
    for space in (fa.Space([[1, 1, 0], [0, 1, 1]]), fa.Space.from_dict({"0": ["0", "1"], "1": ["1", "2"]})):
        assert fa.Index(space).broader({2, 1}, "jaccard").scores[0, :2].tolist() == [1, 1 / 3]


def test_slqs_cannot_weigh_an_unseen_feature():
    with pytest.raises(fa.InputError, match="never seen 'spice'"):
        INDEX.broader(fa.Space.from_dict({"chai": ["leaf", "spice"]}), "slqs")


@pytest.mark.parametrize(
    "query",
    [
        MENU["latte"].support,
        [MENU["latte"].support],
        {"milk", "water", "bean"},
        [frozenset(["milk", "water", "bean"])],
        fa.Support([0, 1, 2], 3, ["milk", "water", "bean"]),
        pd.Series({"milk": 1, "water": 1, "bean": 1}),
        pd.DataFrame({"milk": [1], "water": [1], "bean": [1], "leaf": [0]}),
        MENU["latte"].to_numpy() > 0,
        MENU["latte"].to_numpy(),
    ],
)
def test_a_set_of_features_is_one_query(query):
    hits = INDEX.broader(query, "jaccard", k=2)
    assert hits.words == [["latte", "shake"]] and hits.scores.tolist() == [[1, 1 / 3]]


@pytest.mark.parametrize(
    "queries", [["shake"], {"shake": 1}.keys(), pd.Series(["shake"]), np.array([2], np.uint8), range(2, 3)]
)
def test_words_and_rows_come_in_any_container(queries):
    assert INDEX.broader(queries, "inclusion", k=1).words == [["latte"]]


@pytest.mark.parametrize(
    ("queries", "remedy"),
    [
        ({"milk": 1, "water": 2}, "Space.from_dict"),
        ({"tea", "shake"}, r"sorted\(queries\)"),
        ([["milk", "water"]], r"set\(features\)"),
        ([{"milk"}, "tea"], "some are not"),
        (set(), "is empty"),
        ({"mikl"}, "Did you mean 'milk'"),
        ([{"LEAF"}, {"MILK"}], "share no feature"),
        (fa.Space.from_dict({"chai": ["LEAF", "MILK"]}), "share no feature"),
        ([0, 1, 1, 0, 0], r"Vector\(weights\)"),
        (np.array([0, 3, 0, 2, 1]), r"Vector\(weights\)"),
        ([True, False, True, False], "flatnonzero"),
        (True, "flatnonzero"),
        ([4], "row 4"),
    ],
)
def test_queries_that_could_mean_two_things_are_refused(queries, remedy):
    with pytest.raises(fa.InputError, match=remedy):
        INDEX.broader(queries)


@pytest.mark.parametrize(
    "candidates",
    [
        ["broth", "shake"],
        [3, "shake", 3],
        np.array([2, 3]),
        (word for word in ("shake", "broth")),
        [0, 0, 1, 1],
        [False, False, True, True],
        np.array([0, 0, 1, 1], np.uint8),
        np.array([0.0, 0.0, 1.0, 1.0]),
        pd.Series([0, 0, 1, 1]),
        pd.Series({"broth": True, "tea": False, "shake": True}),
        {"broth": True, "tea": False, "shake": True},
    ],
)
def test_candidates_are_words_rows_or_a_mask(candidates):
    assert INDEX.broader("latte", "jaccard", candidates=candidates).words == [["shake", "broth"]]


@pytest.mark.parametrize(
    ("candidates", "message"),
    [
        ([True, False], r"shape \(4,\)"),
        (pd.Series([True, False, False, True], [3, 2, 1, 0]), "by position or by index"),
        (MENU["tea"].support, "holds features"),
        ("tea", r"\['tea'\]"),
        ([0.5, 1, 0, 1], "string or a number"),
    ],
)
def test_unclear_candidates_are_refused(candidates, message):
    with pytest.raises(fa.InputError, match=message):
        INDEX.broader("latte", candidates=candidates)


def test_a_mask_is_left_as_it_was():
    mask = np.ones(4, bool)
    assert "latte" not in INDEX.broader("tea", candidates=mask, skip_frequent=1).words[0] and mask.all()


def test_too_many_hits_are_refused_before_their_memory_is_taken():
    with pytest.raises(fa.LimitError, match="4 gives every row"):
        INDEX.broader("tea", k=250_000_000)


def test_hits_make_a_frame_without_padding():
    hits = pickle.loads(pickle.dumps(INDEX.broader(["shake", 0], "jaccard", k=9, candidates=["tea", "latte"])))
    assert hits.to_frame().to_dict("list") == {
        "query": ["shake", "shake", "tea"],
        "rank": [1, 2, 1],
        "word": ["latte", "tea", "latte"],
        "row": [1, 0, 1],
        "score": [1 / 3, 0, 1 / 4],
    }
    assert INDEX.broader(MENU.matrix[:2], k=1).to_frame()["query"].tolist() == [0, 1]
    assert INDEX.broader([]).to_frame().shape == (0, 5)


def test_a_label_cannot_steer_the_terminal():
    space = fa.Space([[1], [1]], ["plain", "\x1b[2Jwiped\n"])
    assert "\x1b" not in repr(fa.Index(space).broader("plain"))
