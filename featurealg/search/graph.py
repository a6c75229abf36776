"""Entailment graphs: an edge runs from a word to each word that it entails."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.labels import Names
from featurealg.algebra.space import Space, check_space, unknown_label
from featurealg.formats.files import PathLike, write_texts
from featurealg.formats.graphs import dot_lines, graphml_lines, tree_lines
from featurealg.formats.triples import Triples, triples_frame
from featurealg.measures.scoring import request_for
from featurealg.measures.table import MeasureLike
from featurealg.runtime.blocks import Array, Progress, slices
from featurealg.runtime.checks import check_integer, check_number
from featurealg.runtime.errors import InputError
from featurealg.search.joiner import Joiner
from featurealg.search.joining import COLUMNS, DEFAULT_MEASURE, least_score
from featurealg.search.searcher import best_rows
from featurealg.search.transitive import implied_edges, mutual_cliques

_TOO_MANY = "Choose fewer rows, raise the threshold if you can, or give k= to keep each row's best edges."


@dataclass(frozen=True, eq=False, repr=False)
class EntailmentGraph:
    """A directed graph of words, made by `entailment_graph`.

    Attributes
    ----------
    matrix : csr_array of shape (nodes, nodes)
        Entry (i, j) is stored if node i entails node j, and holds the score. Under a measure whose best
        score is 0, such as neg_kl, a stored zero is an edge.
    members : list of tuple of str
        The words of each node: one, unless cycles were merged.
    """

    matrix: Matrix
    members: list[tuple[str, ...]]

    @property
    def words(self) -> list[str]:
        """The name of each node, which is its first member."""
        return [group[0] for group in self.members]

    @property
    def edges(self) -> list[tuple[str, str, float]]:
        """Each edge as (narrower, broader, score)."""
        words = self.words
        return [(words[i], words[j], score) for i, j, score in self._numbered_edges()]

    @property
    def roots(self) -> list[str]:
        """The nodes that have no parent. A cycle that no edge leaves has one too, so that every node has a root."""
        return self._names(self._roots())

    def parents(self, word: str) -> list[str]:
        """Return the nodes to which a word's node has an edge. Any member of a node names it."""
        return self._names(self.matrix[[self._node(word)]].indices)

    def children(self, word: str) -> list[str]:
        """Return the nodes that have an edge to a word's node."""
        return self._names(self._reversed[[self._node(word)]].indices)

    def ancestors(self, word: str) -> list[str]:
        """Return the nodes that a path leads to from a word's node, the nearest first."""
        return self._names(_reached(self.matrix, self._node(word))[1:])

    def descendants(self, word: str) -> list[str]:
        """Return the nodes from which a path leads to a word's node, the nearest first."""
        return self._names(_reached(self._reversed, self._node(word))[1:])

    def around(self, word: str) -> "EntailmentGraph":
        """Return the graph of a word's node, its ancestors and its descendants."""
        nodes = np.union1d(*(_reached(edges, self._node(word)) for edges in (self.matrix, self._reversed)))
        return EntailmentGraph(self.matrix[nodes][:, nodes], [self.members[node] for node in nodes])

    @functools.cached_property
    def _reversed(self) -> Matrix:
        return self.matrix.T.tocsr()

    @functools.cached_property
    def _nodes(self) -> dict[str, int]:
        return {word: node for node, group in enumerate(self.members) for word in group}

    def _node(self, word: str) -> int:
        if not isinstance(word, str):
            raise InputError(f"a node is named by a label, which is a string; got {word!r}.")
        if word not in self._nodes:
            raise unknown_label(Names(self._nodes), word, "row")
        return self._nodes[word]

    def _names(self, nodes: Array) -> list[str]:
        return [self.members[node][0] for node in nodes.tolist()]

    def _roots(self) -> Array:
        """Return, of each strong component that no edge leaves, the node with the most children."""
        component, edges = csgraph.connected_components(self.matrix, connection="strong")[1], self._triples()
        left = component[edges.firsts][component[edges.firsts] != component[edges.seconds]]
        nodes = np.argsort(-np.diff(self._reversed.indptr), kind="stable")
        nodes = nodes[~np.isin(component[nodes], left)]
        return np.sort(nodes[np.unique(component[nodes], return_index=True)[1]])

    def _triples(self) -> Triples:
        cells = self.matrix.tocoo()
        return Triples(cells.row, cells.col, cells.data)

    def _numbered_edges(self) -> Iterator[tuple[int, int, float]]:
        triples = self._triples()
        for some in slices(len(triples.values), 2**16):
            yield from zip(*(column[some].tolist() for column in triples), strict=True)

    def to_frame(self) -> Any:
        """Return the edges as a pandas DataFrame with the columns premise, hypothesis and score."""
        words = Names(self.words)
        return triples_frame(COLUMNS, words, words, self._triples())

    def to_text(self, path: PathLike | None = None) -> str | None:
        """Write an indented tree to `path`, or return it. A node stands under each parent, with any score but 1.

        Its own children stand only at its shallowest place, and "..." marks the others.
        """
        return _export(tree_lines(self.members, self._numbered_edges(), self._roots().tolist()), path)

    def to_graphml(self, path: PathLike | None = None) -> str | None:
        """Write GraphML to `path`, or return it. Nodes have `members`, as a JSON list, and edges a `weight`."""
        return _export(graphml_lines(self.members, self._numbered_edges()), path)

    def to_dot(self, path: PathLike | None = None) -> str | None:
        """Write Graphviz's DOT to `path`, or return it. Nodes show their members, and edges have a `score`."""
        return _export(dot_lines(self.members, self._numbered_edges()), path)

    def to_networkx(self) -> Any:
        """Return a `networkx.DiGraph` whose nodes have `members` and edges a `weight`. It needs the graph extra."""
        from featurealg.search.networks import DiGraph

        graph = DiGraph()
        graph.add_nodes_from((group[0], {"members": group}) for group in self.members)
        graph.add_weighted_edges_from(self.edges)
        return graph

    def plot(self, word: str, steps: int = 2, ax: Any = None) -> Any:
        """Draw the nodes up to `steps` edges below and above a word, and return the axes. It needs the plot extra."""
        from featurealg.search.drawing import draw_surroundings

        return draw_surroundings(self.matrix, self.members, self._node(word), check_integer("steps", steps), ax)

    def merge_cycles(self) -> "EntailmentGraph":
        """Make one node of words that all entail one another directly.

        A chain of near matches is not merged, as its ends may share nothing; nor is a node that was merged before.
        An edge between nodes keeps its members' best score.
        """
        leaders = mutual_cliques(self.matrix, np.array([len(group) == 1 for group in self.members], bool))
        groups: dict[int, list[str]] = {}
        for leader, members in zip(leaders.tolist(), self.members, strict=True):
            groups.setdefault(leader, []).extend(members)
        node, (sources, targets, scores) = np.searchsorted(list(groups), leaders), self._triples()
        between = node[sources] != node[targets]
        keys, scores = (node[sources] * len(groups) + node[targets])[between], scores[between]
        order = np.argsort(keys, kind="stable")
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        sources, targets = np.divmod(keys[order[firsts]], max(1, len(groups)))
        return _graph(sources, targets, np.maximum.reduceat(scores[order], firsts), list(map(tuple, groups.values())))

    def transitive_reduction(self) -> "EntailmentGraph":
        """Merge cycles, then drop the edges that longer paths imply. A cycle that could not be merged stays one."""
        merged = self.merge_cycles()
        keep, (sources, targets, scores) = ~implied_edges(merged.matrix), merged._triples()
        return _graph(sources[keep], targets[keep], scores[keep], merged.members)

    def __repr__(self) -> str:
        return f"<EntailmentGraph of {len(self.members):,} nodes and {self.matrix.nnz:,} edges>"


def entailment_graph(
    space: Space,
    words: Iterable[str | int] | None = None,
    measure: MeasureLike | None = None,
    *,
    k: int | None = None,
    threshold: float | None = None,
    normalize: str | None = None,
    threads: int | None = None,
    client: Any = None,
    progress: Progress | None = None,
    **options: Any,
) -> EntailmentGraph:
    """Link each word to those that it entails.

    Parameters
    ----------
    space : Space
    words : iterable of str or int, optional
        The nodes; by default every row. An empty row has no edges.
    measure : str or Measure, optional
        Given a threshold, the default is the join's, `weeds_prec`. Otherwise it is search's, `bal_apinc`.
    normalize, threads, **options
        As in `score`.
    k : int, optional
        Keep each word's k best edges, but none that has the measure's least score.
    threshold : float, optional
        Keep edges that score at least this, as in `join`, which finds them and limits their number.
        Give `k`, `threshold` or both.
    client, progress
        As in `join`.

    Examples
    --------
    >>> space = Space.from_dict({"pug": ["bark"], "dog": ["bark", "fur"], "pet": ["bark", "fur", "purr"]})
    >>> entailment_graph(space, threshold=1).transitive_reduction().edges
    [('pug', 'dog', 1.0), ('dog', 'pet', 1.0)]
    """
    chosen = check_space(space) if words is None else check_space(space).select(words)
    if measure is None:
        measure = "bal_apinc" if threshold is None else DEFAULT_MEASURE
    if k is None and threshold is None:
        raise InputError("say which edges to keep: k= for each word's best, threshold= for a least score, or both.")
    least = -np.inf if threshold is None else least_score(check_number("threshold", threshold, -np.inf))
    request = request_for(chosen, chosen, measure, normalize, options)
    if k is None:
        joiner = Joiner(chosen, chosen, request, least, skip_own=True)
        sources, targets, scores = joiner.collect(threads, client, progress, _TOO_MANY)
    else:
        filled, k = np.flatnonzero(chosen.support_sizes), min(check_integer("k", k), max(1, len(chosen)))
        hits = best_rows(chosen, filled, request, k, threads, client, progress)
        keep = (hits.scores >= least) & (hits.scores > request.measure.range[0])
        sources, targets, scores = filled[keep.nonzero()[0]], hits.rows[keep], hits.scores[keep]
    return _graph(sources, targets, scores, [(word,) for word in chosen.words])


def _reached(matrix: Matrix, node: int) -> Array:
    return np.asarray(csgraph.breadth_first_order(matrix, node, return_predecessors=False))


def _export(lines: Iterable[str], path: PathLike | None) -> str | None:
    if path is None:
        return "".join(lines)
    write_texts({path: lines})
    return None


def _graph(sources: Array, targets: Array, scores: Array, members: list[tuple[str, ...]]) -> EntailmentGraph:
    return EntailmentGraph(sparse.csr_array((scores, (sources, targets)), shape=(len(members),) * 2), members)
