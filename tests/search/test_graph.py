import copy
import json
import pickle
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import featurealg as fa
from featurealg.search import reduction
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
    expected = sorted((str(i), str(j), score) for (i, j), score in scores.items() if score >= threshold * (1 - 1e-12))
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
    for measure in fa.MEASURES.keys() - {"slqs"}:
        assert fa.entailment_graph(space, measure=measure, threshold=1e300).edges == []
        assert len(fa.entailment_graph(space, measure=measure, threshold=-1e300).to_frame()) == 20
    assert fa.entailment_graph(space, threshold=2).transitive_reduction().matrix.shape == (6, 6)
    assert fa.entailment_graph(space, [], k=1).transitive_reduction().edges == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({}, "k= .* threshold="), ({"k": 0}, "k must"), ({"threshold": np.nan}, "finite"), ({"words": ["x"]}, "unknown")],
)
def test_bad_input(space, arguments, message):
    with pytest.raises(fa.InputError, match=message):
        fa.entailment_graph(space, **arguments)


@pytest.mark.parametrize("most_words", [1, 2**23])
@pytest.mark.parametrize("density", [0.005, 0.05, 0.5])
def test_reduction_agrees_with_networkx_and_does_not_need_it(monkeypatch, most_words, density):
    networkx, random = pytest.importorskip("networkx"), np.random.default_rng(0)
    order = random.permutation(200)
    weights = np.triu(random.random((200, 200)) * (random.random((200, 200)) < density), 1)[order][:, order]
    graph = fa.EntailmentGraph(sparse.csr_array(weights), [(str(node),) for node in range(200)])
    expected = networkx.transitive_reduction(graph.to_networkx())
    monkeypatch.setattr(reduction, "_MOST_WORDS", most_words)
    monkeypatch.setitem(sys.modules, "networkx", None)
    assert graph.transitive_reduction().edges == [edge for edge in graph.edges if expected.has_edge(*edge[:2])]


def test_too_many_edges_are_refused_early():
    done = []
    with pytest.raises(fa.LimitError, match=r"about .* give k="):
        fa.entailment_graph(
            fa.starter(), measure="weeds_prec", threshold=0.01, threads=1, progress=lambda rows, _: done.append(rows)
        )
    assert max(done) < 500


def test_networkx_can_write_the_graph_and_its_copies(space, tmp_path):
    networkx = pytest.importorskip("networkx")
    graph = fa.entailment_graph(space, measure="inclusion", threshold=1).merge_cycles().to_networkx()
    for each in (graph, graph.subgraph(["dog"]).copy(), copy.deepcopy(graph), pickle.loads(pickle.dumps(graph))):
        assert dict(each.nodes(data="members"))["dog"] == ("dog", "hound")
        networkx.write_graphml(each, tmp_path / "graph.graphml")
        assert networkx.read_graphml(tmp_path / "graph.graphml").nodes["dog"] == {"members": '["dog", "hound"]'}


def test_exports_keep_text_as_text(tmp_path):
    odd = ['<b a="1">&amp;', 'x"] -> y\\N\\', "two\nlines\x1b"]
    space = fa.Space([[1, 0], [1, 1], [1, 1]], [odd[2], *odd[:2]])
    graph = fa.entailment_graph(space, measure="inclusion", threshold=1).merge_cycles()
    assert graph.to_frame().to_dict("records") == [{"premise": odd[2], "hypothesis": odd[0], "score": 1}]
    assert graph.to_dot().splitlines()[3:] == [
        r'  0 [label="two\\nlines\\x1b"]',
        r'  1 [label="<b a=\"1\">&amp;amp;\nx\"] -> y\\N\\"]',
        '  0 -> 1 [score="1.0"]',
        "}",
    ]
    graph.to_graphml(tmp_path / "graph.graphml")
    read = pytest.importorskip("networkx").read_graphml(tmp_path / "graph.graphml")
    assert list(read.edges(data="weight")) == [("two\nlines\\x1b", odd[0], 1)]
    assert [tuple(json.loads(text)) for _, text in read.nodes(data="members")] == graph.members
    with pytest.raises(fa.FormatError, match="two nodes"):
        fa.entailment_graph(fa.Space(np.eye(2), ["\x01", "\\x01"]), threshold=1).to_graphml()
