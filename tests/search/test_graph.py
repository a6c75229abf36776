import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import featurealg as fa
from tests.generate import matrices

TAGS = {"pug": "a", "dog": "ab", "hound": "ab", "pet": "abc", "car": "z", "void": ""}


@pytest.fixture
def space():
    return fa.Space.from_dict({word: list(tags) for word, tags in TAGS.items()})


def links(graph):
    return {(narrower, broader) for narrower, broader, _ in graph.edges}


@given(matrices(st.integers(1, 7)), st.sampled_from([0.25, 0.5, 1]))
def test_a_threshold_keeps_exactly_the_pairs_that_reach_it(matrix, threshold):
    space, filled = fa.Space(matrix), np.flatnonzero(matrix.any(axis=1))
    scores = {(i, j): fa.score(matrix[i], matrix[j], "weeds_prec") for i in filled for j in filled if i != j}
    expected = sorted((str(i), str(j), score) for (i, j), score in scores.items() if score >= threshold)
    for k in (None, 100):
        assert sorted(fa.entailment_graph(space, measure="weeds_prec", threshold=threshold, k=k).edges) == expected


def test_top_k_is_among_the_chosen_words_and_skips_worthless_edges(space):
    graph = fa.entailment_graph(space, ["pet", "pug", "car"], "weeds_prec", k=1)
    assert graph.words == ["pet", "pug", "car"]
    assert graph.matrix.toarray() == pytest.approx(np.array([[0, 1 / 3, 0], [1, 0, 0], [0, 0, 0]]))
    assert graph.matrix.nnz == 2


def test_cycles_merge_and_implied_edges_go(space):
    networkx = pytest.importorskip("networkx")
    graph = fa.entailment_graph(space, measure="inclusion", threshold=1)
    merged = graph.merge_cycles()
    assert merged.members == [("pug",), ("dog", "hound"), ("pet",), ("car",), ("void",)]
    assert links(merged) == {("pug", "dog"), ("pug", "pet"), ("dog", "pet")}
    reduced = graph.transitive_reduction().to_networkx()
    assert list(reduced.edges(data="weight")) == [("pug", "dog", 1), ("dog", "pet", 1)]
    assert reduced.nodes["dog"]["members"] == ("dog", "hound") and networkx.is_directed_acyclic_graph(reduced)


def test_a_merged_edge_keeps_the_best_score():
    space = fa.Space([[1, 1, 0, 0, 0], [1, 1, 1, 0, 0], [1, 1, 0, 9, 9]], ["a", "b", "c"])
    graph = fa.entailment_graph(space, measure="weeds_prec", threshold=0.6).merge_cycles()
    assert graph.edges == [("a", "c", 1.0)] and graph.members == [("a", "b"), ("c",)]


def test_a_perfect_score_of_zero_is_still_an_edge(space):
    graph = fa.entailment_graph(space, measure="neg_kl", threshold=0)
    assert links(graph) == {("dog", "hound"), ("hound", "dog")}
    assert ("dog", "hound") in graph.merge_cycles().members


def test_a_graph_without_edges_or_nodes(space):
    pytest.importorskip("networkx")
    assert fa.entailment_graph(space, threshold=2).transitive_reduction().matrix.shape == (6, 6)
    assert fa.entailment_graph(space, [], k=1).transitive_reduction().edges == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({}, "k= .* threshold="), ({"k": 0}, "k must"), ({"threshold": np.nan}, "finite"), ({"words": ["x"]}, "unknown")],
)
def test_bad_input(space, arguments, message):
    with pytest.raises(fa.InputError, match=message):
        fa.entailment_graph(space, **arguments)
