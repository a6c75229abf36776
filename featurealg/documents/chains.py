"""Premises for a proof of several steps: the sentences on short paths between the words of a claim.

Sentences and their terms make a graph, in which the taxonomy links related terms. "Rex is a poodle" and "Dogs bark"
lie on the path from "Rex" to "bark". A step costs more through a frequent word, a name or a long sentence.
"""

import itertools
from collections.abc import Collection, Sequence

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from featurealg.documents.retrieval import NOT_AT_ALL, Match, QueryTerm, SentenceIndex, best
from featurealg.documents.terms import term_of, tokens_of
from featurealg.english.words import DEMONSTRATIVES, POSSESSIVES, word_set
from featurealg.runtime.blocks import Array

#: Topical terms of a sentence that can be a link. A longer one is seldom a plain fact or rule.
MAX_TERMS = 10
MAX_PREMISES = 40
_PATHS_PER_PAIR, _MAX_TERMS_ON_PATHS = 24, 40
#: How much dearer than the cheapest between its ends a path may be, in the first set and in the second.
_DETOURS = (3.0, 30.0)
#: Of so many near sentences the premises are chosen, unless there are so few that all can be taken.
_POOL, _FEW = 200, 12
#: A sentence of so few terms may have one that is of no use to the proof.
_PLAIN_TERMS = 3
#: Terms that the first or last step of a proof may have beyond the claim's.
_MAX_OTHER_TERMS = 5
_FIRST_ENDS = 4
_KIND_COST, _NAME_COST = 2.0, 100.0
#: The taxonomy knows "Paris", but also takes "Bob" for a way of moving.
_NAMESAKE_COST = 20.0
#: These point to something in their own text, and would be taken for another text's.
_POINTERS = DEMONSTRATIVES | (POSSESSIVES - word_set("my our your")) | word_set("he she it they such")


class Chains:
    def __init__(self, index: SentenceIndex, texts: Sequence[str], is_first_copy: Array) -> None:
        topical = index.matrix @ sparse.diags_array(index.is_topical.astype(float))
        sizes = topical.sum(axis=1)
        stands_alone = np.array([text.partition(" ")[0].lower() not in _POINTERS for text in texts], bool)
        self._rows = np.flatnonzero((sizes > 0) & (sizes <= MAX_TERMS) & stands_alone & is_first_copy)
        self._terms, self._sizes = topical[self._rows], sizes[self._rows]
        self._terms.eliminate_zeros()
        self._index, self._texts = index, texts
        self._graph: sparse.csr_array | None = None

    def premises(self, claim: str, match: Match, without: Collection[int]) -> list[list[int]]:
        """Return the sets of sentences from which a proof might be chained: those on paths, and those around them.

        The first is tried apart, since the solver may reach its limit on the second.
        """
        is_allowed, gaps = ~np.isin(self._rows, list(without)), match.gaps[:, self._rows]
        held = np.count_nonzero(gaps < NOT_AT_ALL, axis=0)
        can_end = is_allowed & (held > 0) & (self._sizes - held <= _MAX_OTHER_TERMS)
        # The first step gives the claim's subject and the last its predicate. Each conjunct may need one more.
        if not self._has_ends(gaps[:, can_end], 2 + tokens_of(claim).count("and")):
            return []
        count = len(self._rows)
        searches = [self._search(term) for term in match.terms]
        distances = np.array([distance[:count] for distance, _ in searches])
        nearest = distances.min(axis=0)
        previous = [nodes for _, nodes in searches]
        on_paths, on_detours = (self._on_paths(distances, previous, is_allowed, most) for most in _DETOURS)
        # A rule may have further conditions, which no path between the claim's words need pass.
        near = best(-nearest, _POOL, is_allowed & np.isfinite(nearest))
        if len(near) > _FEW:
            claimed = [term.column for term in match.terms if term.column >= 0]
            near = self._interlocked(list(dict.fromkeys(on_paths + on_detours + near)), claimed, on_paths)
            near = self._interlocked(near[:MAX_PREMISES], claimed, on_paths)
        sets = dict.fromkeys(tuple(sorted(self._rows[np.array(chosen, int)].tolist())) for chosen in (on_paths, near))
        return [list(rows) for rows in sets if len(rows) > 1]

    def _interlocked(self, rows: list[int], claimed: list[int], kept: list[int]) -> list[int]:
        """Drop the sentences with terms that nothing else has, as a prover drops clauses with pure literals."""
        while rows:
            terms = self._terms[rows]
            holders = terms.sum(axis=0)
            holders[claimed] += 1
            lone = terms @ (holders == 1).astype(float)
            is_kept = (lone <= (self._sizes[rows] <= _PLAIN_TERMS)) | np.isin(rows, kept)
            if is_kept.all():
                break
            rows = list(itertools.compress(rows, is_kept))
        return rows

    @staticmethod
    def _has_ends(gaps: Array, ends: int) -> bool:
        """Return whether so many sentences hold the claim's terms, but for one ("every big dog") or two relatives."""
        for first in best(-gaps.sum(axis=0), _FIRST_ENDS, np.ones(gaps.shape[1], bool)):
            left = gaps[:, [first]]
            for _ in range(ends - 1):
                together = np.minimum(left, gaps)
                left = together[:, [together.sum(axis=0).argmin()]]
            if left.sum() <= NOT_AT_ALL and (left.max() < NOT_AT_ALL or len(gaps) > 2):
                return True
        return False

    def _search(self, term: QueryTerm) -> tuple[Array, Array]:
        """Return each node's distance from a term, and the node before it. Sentences come first, and then terms."""
        if self._graph is None:
            self._graph = self._make_graph()
        count, starts = len(self._rows), self._graph.indptr
        is_linked = term.column >= 0 and starts[count + term.column + 1] > starts[count + term.column]
        sources = count + (np.array([term.column]) if is_linked else term.relatives)
        if not len(sources):
            return np.full(len(starts) - 1, np.inf), np.full(len(starts) - 1, -1)
        distances, previous, _ = csgraph.dijkstra(self._graph, indices=sources, return_predecessors=True, min_only=True)
        return distances, previous

    def _make_graph(self) -> sparse.csr_array:
        holders, steps = self._terms.sum(axis=0), self._terms.tocoo()
        steps.data = (np.log2(1 + holders[steps.col]) + self._sizes[steps.row]) / 2
        # "Bo is a cook" and "Bo is a spy" link cooks to spies, and prove nothing about anyone else.
        lowercase = {word for row in self._rows.tolist() for word in self._texts[row].split() if word[0].islower()}
        common = {term_of(token) for word in lowercase for token in tokens_of(word)}
        to_terms, is_name = steps.copy(), np.array([term not in common for term in self._index.terms])
        to_terms.data += _NAME_COST * is_name[steps.col]
        # A multiword entry has the links of the taxonomy, and its words have the sentences.
        used = sparse.diags_array((self._index.matrix[self._rows].sum(axis=0) > 0).astype(float))
        kinds = used @ self._index.kinds @ used
        kinds = (kinds + kinds.T).sign().tocoo()
        vagueness = np.log2(1 + kinds.sum(axis=0)) + _NAMESAKE_COST * is_name
        kinds.data = _KIND_COST + vagueness[kinds.row] + vagueness[kinds.col]
        graph = sparse.block_array([[None, to_terms], [steps.T, kinds]], format="csr")
        graph.eliminate_zeros()
        return sparse.csr_array(
            (graph.data, graph.indices.astype(np.int32), graph.indptr.astype(np.int32)), graph.shape
        )

    def _on_paths(self, distances: Array, previous: list[Array], is_allowed: Array, detour: float) -> list[int]:
        """Return the sentences on the cheapest paths between two terms. Each pair of terms takes its turn."""
        count, routes = len(self._rows), []
        for first, second in itertools.combinations(range(len(distances)), 2):
            costs = distances[first] + distances[second]
            # A sentence that both searches enter by one term is a dead end.
            is_via = is_allowed & np.isfinite(costs) & (previous[first][:count] != previous[second][:count])
            is_via &= costs <= detour * costs[is_via].min(initial=np.inf)
            vias = best(-costs, _PATHS_PER_PAIR, is_via)
            routes += [(turn, costs[via], via, first, second) for turn, via in enumerate(vias)]
        chosen: dict[int, None] = {}
        for _, _, via, *ends in sorted(routes):
            path = []
            for end in ends:
                node = via
                while node >= 0:
                    path += [node] * bool(node < count and is_allowed[node])
                    node = int(previous[end][node])
            if self._sizes[list(chosen.keys() | path)].sum() <= _MAX_TERMS_ON_PATHS:
                chosen.update(dict.fromkeys(path))
        return list(chosen)
