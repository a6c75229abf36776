import copy
import itertools
import json
import pickle
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import featurealg as fa
from featurealg.runtime import jit
from featurealg.search import transitive
from featurealg.search.hierarchy import reduced_graph
from tests.generate import BINARY, TIED, matrices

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
        assert sorted(fa.entailment_graph(space, threshold=threshold, k=k).edges) == expected
    assert list(fa.join(space, threshold=threshold)) == expected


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


@pytest.mark.parametrize(("most_words", "mode"), [(1, "always"), (2**23, "never")])
@pytest.mark.parametrize("density", [0.005, 0.05, 0.5])
def test_reduction_agrees_with_networkx_and_does_not_need_it(monkeypatch, most_words, mode, density):
    networkx, random = pytest.importorskip("networkx"), np.random.default_rng(0)
    order = random.permutation(200)
    weights = np.triu(random.random((200, 200)) * (random.random((200, 200)) < density), 1)[order][:, order]
    graph = fa.EntailmentGraph(sparse.csr_array(weights), [(str(node),) for node in range(200)])
    expected = networkx.transitive_reduction(graph.to_networkx())
    monkeypatch.setattr(transitive, "_MOST_WORDS", most_words)
    monkeypatch.setitem(sys.modules, "networkx", None)
    with jit.compiling(mode):
        assert graph.transitive_reduction().edges == [edge for edge in graph.edges if expected.has_edge(*edge[:2])]


def test_too_many_edges_are_refused_early():
    with pytest.raises(fa.LimitError, match=r"about .* give k="):
        fa.entailment_graph(fa.Space(np.ones((100_000, 1))), threshold=1, threads=1)


def test_networkx_can_write_the_graph_and_its_copies(space, tmp_path):
    networkx = pytest.importorskip("networkx")
    graph = fa.entailment_graph(space, measure="inclusion", threshold=1).merge_cycles().to_networkx()
    for each in (graph, graph.subgraph(["dog"]).copy(), copy.deepcopy(graph), pickle.loads(pickle.dumps(graph))):
        assert dict(each.nodes(data="members"))["dog"] == ("dog", "hound")
        networkx.write_graphml(each, tmp_path / "graph.graphml")
        assert networkx.read_graphml(tmp_path / "graph.graphml").nodes["dog"] == {"members": '["dog", "hound"]'}
        networkx.write_gexf(each, tmp_path / "graph.gexf")
        assert networkx.read_gexf(tmp_path / "graph.gexf").nodes["dog"]["members"] == '["dog", "hound"]'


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
    assert graph.to_text().splitlines() == [f"{odd[0]} <=> {odd[1]}", r"  two\nlines\x1b"]
    graph.to_graphml(tmp_path / "graph.graphml")
    read = pytest.importorskip("networkx").read_graphml(tmp_path / "graph.graphml")
    assert list(read.edges(data="weight")) == [("two\nlines\\x1b", odd[0], 1)]
    assert [tuple(json.loads(text)) for _, text in read.nodes(data="members")] == graph.members
    with pytest.raises(fa.FormatError, match="two nodes"):
        fa.entailment_graph(fa.Space(np.eye(2), ["\x01", "\\x01"]), threshold=1).to_graphml()


def test_a_chain_of_near_matches_is_not_one_node():
    space = fa.Space.from_dict({"a": ["1", "2"], "b": ["2", "3"], "c": ["3", "4"]})
    graph = fa.entailment_graph(space, measure="containment", threshold=0.5).merge_cycles().transitive_reduction()
    assert graph.members == [("a", "b"), ("c",)] and links(graph) == {("a", "c"), ("c", "a")}
    assert graph.roots == ["a"] and graph.to_text() == "a <=> b\n  c (0.5)\n    a (0.5) ...\n"


@given(st.lists(st.sets(st.integers(0, 7)), min_size=8, max_size=8))
def test_any_graph_keeps_its_paths_and_merges_only_cliques(targets):
    matrix = np.array([[j in row and i != j for j in range(8)] for i, row in enumerate(targets)], float)
    graph = fa.EntailmentGraph(sparse.csr_array(matrix), [(str(node),) for node in range(8)])
    merged, reduced = graph.merge_cycles(), graph.transitive_reduction()
    assert sorted(itertools.chain(*reduced.members)) == graph.words and links(reduced) <= links(merged)
    for members in reduced.members:
        assert set(itertools.permutations(members, 2)) <= links(graph)
    alone = [members[0] for members in reduced.members if len(members) == 1]
    assert not any({(a, b), (b, a)} <= links(graph) for a, b in itertools.combinations(alone, 2))
    for word in reduced.words:
        assert set(reduced.ancestors(word)) == set(merged.ancestors(word))
        assert {word, *reduced.ancestors(word)} & set(reduced.roots)
    assert len(reduced.to_text().splitlines()) == len(reduced.roots) + len(reduced.edges)


@given(
    matrices(st.integers(1, 6), weights=(BINARY, TIED)),
    st.sampled_from(["weeds_prec", "jaccard", "inv_cl"]),
    st.sampled_from([0.3, 0.5, 1]),
)
def test_setting_equal_rows_aside_changes_nothing(matrix, measure, threshold):
    space = fa.Space(np.vstack([matrix, matrix[::2]]))
    whole = fa.entailment_graph(space, measure=measure, threshold=threshold).transitive_reduction()
    quick = reduced_graph(space, measure, threshold, 1, None)
    assert (quick.members, quick.edges) == (whole.members, whole.edges)


def test_walking_a_hierarchy(space):
    graph = fa.entailment_graph(space, threshold=1).transitive_reduction()
    assert graph.roots == ["pet", "car", "void"]
    assert (graph.parents("hound"), graph.children("hound"), graph.parents("pet")) == (["pet"], ["pug"], [])
    assert (graph.ancestors("pug"), graph.descendants("pet")) == (["dog", "pet"], ["dog", "pug"])
    assert graph.around("pug").to_text() == "pet\n  dog <=> hound\n    pug\n"
    with pytest.raises(fa.UnknownWordError, match="Did you mean 'hound'"):
        graph.children("huond")


def test_a_tree_opens_each_node_once():
    sets = {"top": "abcd", "left": "abc", "right": "abd", "both": "ab", "leaf": "a"}
    graph = fa.entailment_graph(fa.Space.from_dict({name: list(tags) for name, tags in sets.items()}), threshold=1)
    assert graph.transitive_reduction().to_text() == "top\n  left\n    both\n      leaf\n  right\n    both ...\n"


def test_a_plot_shows_the_surroundings_and_counts_what_does_not_fit():
    ax = pytest.importorskip("matplotlib.figure").Figure().subplots()
    leaves = {f"leaf {number}": [str(number)] for number in range(15)}
    numbers = list(map(str, range(15)))
    space = fa.Space.from_dict({**leaves, "$a^$": numbers, "twin": numbers, "top": [*numbers, "x"], "far": ["y"]})
    fa.entailment_graph(space, threshold=1).transitive_reduction().plot("twin", ax=ax).figure.canvas.draw()
    columns = {text.get_text(): text.get_position()[0] for text in ax.texts if text.get_text()}
    assert columns == {"$a^$\n(+1 merged)": 0, "top": 1, "and 3 more": -1, **dict.fromkeys(list(leaves)[:12], -1)}
    assert sum(not text.get_text() for text in ax.texts) == 13


def test_a_long_name_breaks_at_its_underscores_and_is_cut():
    ax, name = pytest.importorskip("matplotlib.figure").Figure().subplots(), "MITOTIC_CELL_CYCLE_" * 5
    fa.entailment_graph(fa.Space([[1]], [name]), threshold=1).plot(name, ax=ax)
    assert ax.texts[0].get_text().splitlines() == ["MITOTIC_CELL_CYCLE_"] * 2 + ["MITOTIC_CELL_CYCLE_MITO…"]
