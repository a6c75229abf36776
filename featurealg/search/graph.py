"""Entailment graphs: an edge runs from a word to each word that it entails."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.labels import Names
from featurealg.algebra.space import Space, check_space
from featurealg.formats.files import PathLike, write_texts
from featurealg.formats.graphs import dot_lines, graphml_lines
from featurealg.formats.triples import Triples, triples_frame
from featurealg.measures.requests import check_options
from featurealg.measures.scoring import request_for
from featurealg.measures.table import MeasureLike, as_measure
from featurealg.runtime.blocks import Array, Progress, slices
from featurealg.runtime.checks import check_integer, check_number
from featurealg.runtime.errors import InputError
from featurealg.search.index import Index
from featurealg.search.joiner import Joiner, crew_for
from featurealg.search.joining import COLUMNS, collect, least_score
from featurealg.search.reduction import implied_edges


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

    def merge_cycles(self) -> "EntailmentGraph":
        """Make one node of words that entail one another. An edge between nodes keeps its members' best score."""
        component = csgraph.connected_components(self.matrix, connection="strong")[1].tolist()
        groups: dict[int, list[str]] = {}
        for number, members in zip(component, self.members, strict=True):
            groups.setdefault(number, []).extend(members)
        node, (sources, targets, scores) = np.argsort(list(groups))[component], self._triples()
        between = node[sources] != node[targets]
        keys, scores = (node[sources] * len(groups) + node[targets])[between], scores[between]
        order = np.argsort(keys, kind="stable")
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        sources, targets = np.divmod(keys[order[firsts]], max(1, len(groups)))
        return _graph(sources, targets, np.maximum.reduceat(scores[order], firsts), list(map(tuple, groups.values())))

    def transitive_reduction(self) -> "EntailmentGraph":
        """Merge cycles, then drop each edge that a longer path implies."""
        merged = self.merge_cycles()
        keep, (sources, targets, scores) = ~implied_edges(merged.matrix), merged._triples()
        return _graph(sources[keep], targets[keep], scores[keep], merged.members)

    def __repr__(self) -> str:
        return f"<EntailmentGraph of {len(self.members):,} nodes and {self.matrix.nnz:,} edges>"


def entailment_graph(
    space: Space,
    words: Iterable[str | int] | None = None,
    measure: MeasureLike = "bal_apinc",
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
    measure, normalize, threads, **options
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
    >>> entailment_graph(space, measure="inclusion", threshold=1).transitive_reduction().edges
    [('pug', 'dog', 1.0), ('dog', 'pet', 1.0)]
    """
    chosen = check_space(space) if words is None else check_space(space).select(words)
    check_options(measure, normalize, options)
    if k is None and threshold is None:
        raise InputError("say which edges to keep: k= for each word's best, threshold= for a least score, or both.")
    least = -np.inf if threshold is None else least_score(check_number("threshold", threshold, -np.inf))
    filled = np.flatnonzero(chosen.support_sizes)
    if k is None:
        nodes = chosen if len(filled) == len(chosen) else chosen.select(filled)
        joiner = Joiner(nodes, nodes, request_for(nodes, nodes, measure, normalize, options), least, skip_own=True)
        remedy = "Raise the threshold, choose fewer words, or give k= to keep each word's best edges."
        links = collect(joiner, crew_for(joiner, threads, client), progress, remedy)
        sources, targets, scores = filled[links.premises], filled[links.hypotheses], links.scores
    else:
        how = {"normalize": normalize, "threads": threads, "client": client, "progress": progress, **options}
        hits = Index(chosen).broader(filled, measure, k=min(check_integer("k", k), max(1, len(chosen))), **how)
        keep = (hits.scores >= least) & (hits.scores > as_measure(measure).range[0])
        sources, targets, scores = filled[keep.nonzero()[0]], hits.rows[keep], hits.scores[keep]
    return _graph(sources, targets, scores, [(word,) for word in chosen.words])


def _export(lines: Iterable[str], path: PathLike | None) -> str | None:
    if path is None:
        return "".join(lines)
    write_texts({path: lines})
    return None


def _graph(sources: Array, targets: Array, scores: Array, members: list[tuple[str, ...]]) -> EntailmentGraph:
    return EntailmentGraph(sparse.csr_array((scores, (sources, targets)), shape=(len(members),) * 2), members)
