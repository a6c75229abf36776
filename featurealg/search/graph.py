"""Entailment graphs: an edge runs from a word to each word that it entails."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.space import Space, check_space
from featurealg.measures.scoring import pairwise
from featurealg.measures.table import MEASURES, check_options
from featurealg.runtime.blocks import Array, slices
from featurealg.runtime.checks import check_integer, check_number, import_extra
from featurealg.runtime.errors import InputError
from featurealg.runtime.limits import MAX_DENSE_CELLS, check_limit
from featurealg.search.index import Index

_SCORES_PER_BLOCK = 2**23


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
        words, cells = self.words, self.matrix.tocoo()
        return [(words[i], words[j], score) for i, j, score in zip(*cells.coords, cells.data.tolist(), strict=True)]

    def to_networkx(self) -> Any:
        """Return a `networkx.DiGraph` whose nodes have `members` and edges a `weight`. It needs the graph extra."""
        graph = import_extra("networkx", "graph").DiGraph()
        graph.add_nodes_from((group[0], {"members": group}) for group in self.members)
        graph.add_weighted_edges_from(self.edges)
        return graph

    def merge_cycles(self) -> "EntailmentGraph":
        """Make one node of words that entail one another. An edge between nodes keeps its members' best score."""
        component = csgraph.connected_components(self.matrix, connection="strong")[1].tolist()
        groups: dict[int, list[str]] = {}
        for number, members in zip(component, self.members, strict=True):
            groups.setdefault(number, []).extend(members)
        node = np.argsort(list(groups))[component]
        cells = self.matrix.tocoo()
        best_first = np.argsort(-cells.data, kind="stable")
        ends = node[np.stack(cells.coords)[:, best_first]]
        ends, first = np.unique(ends, axis=1, return_index=True)
        between, scores = ends[0] != ends[1], cells.data[best_first[first]]
        return _graph(ends[0, between], ends[1, between], scores[between], list(map(tuple, groups.values())))

    def transitive_reduction(self) -> "EntailmentGraph":
        """Merge cycles, then drop each edge that a longer path implies. It needs the graph extra."""
        merged = self.merge_cycles()
        kept = import_extra("networkx", "graph").transitive_reduction(merged.to_networkx())
        keep = np.array([kept.has_edge(narrower, broader) for narrower, broader, _ in merged.edges], bool)
        cells = merged.matrix.tocoo()
        return _graph(cells.row[keep], cells.col[keep], cells.data[keep], merged.members)

    def __repr__(self) -> str:
        return f"<EntailmentGraph of {len(self.members):,} nodes and {self.matrix.nnz:,} edges>"


def entailment_graph(
    space: Space,
    words: Iterable[str | int] | None = None,
    measure: str = "bal_apinc",
    *,
    k: int | None = None,
    threshold: float | None = None,
    normalize: str | None = None,
    threads: int | None = None,
    **options: Any,
) -> EntailmentGraph:
    """Link each word to those that it entails.

    Parameters
    ----------
    space : Space
    words : iterable of str or int, optional
        The nodes; by default every row. An empty row has no edges.
    measure, normalize, threads, **options
        As in `score`.
    k : int, optional
        Keep each word's k best edges, but none that has the measure's least score.
    threshold : float, optional
        Keep edges that score at least this. Give `k`, `threshold` or both.

    Examples
    --------
    >>> space = Space.from_dict({"pug": ["bark"], "dog": ["bark", "fur"], "pet": ["bark", "fur", "purr"]})
    >>> entailment_graph(space, measure="inclusion", threshold=1).transitive_reduction().edges
    [('pug', 'dog', 1.0), ('dog', 'pet', 1.0)]
    """
    chosen = check_space(space) if words is None else check_space(space).select(words)
    check_options(measure, normalize, options)
    if k is None and threshold is None:
        raise InputError("say which edges to keep: k= for each word's best, threshold= for a least score, or both.")
    least = -np.inf if threshold is None else check_number("threshold", threshold, -np.inf)
    how = {"measure": measure, "normalize": normalize, "threads": threads, **options}
    filled = np.flatnonzero(chosen.support_sizes)
    if k is None:
        sources, targets, scores = _all_edges(chosen.select(filled), least, how)
        sources, targets = filled[sources], filled[targets]
    else:
        hits = Index(chosen).broader(filled, k=min(check_integer("k", k), max(1, len(chosen))), **how)
        keep = (hits.scores >= least) & (hits.scores > MEASURES[measure].range[0])
        sources, targets, scores = filled[keep.nonzero()[0]], hits.rows[keep], hits.scores[keep]
    return _graph(sources, targets, scores, [(word,) for word in chosen.words])


def _all_edges(space: Space, least: float, how: Mapping[str, Any]) -> tuple[Array, ...]:
    remedy = "Choose fewer words, or give k= too, so that search finds the edges."
    check_limit("pairs to score against a threshold", len(space) ** 2, MAX_DENSE_CELLS, remedy)
    found = [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))]
    for block in slices(len(space), _SCORES_PER_BLOCK // max(1, len(space))):
        rows = np.arange(block.start, block.stop)
        scores = pairwise(space.select(rows), space, **how)
        scores[rows - block.start, rows] = np.nan
        sources, targets = np.nonzero(scores >= least)
        found.append((rows[sources], targets, scores[sources, targets]))
    return tuple(map(np.concatenate, zip(*found, strict=True)))


def _graph(sources: Array, targets: Array, scores: Array, members: list[tuple[str, ...]]) -> EntailmentGraph:
    return EntailmentGraph(sparse.csr_array((scores, (sources, targets)), shape=(len(members),) * 2), members)
