"""Make featurealg/data/relations.npz, which tells apart the five relations of the verdict on two words.

It builds on the starter's entailer and hypernym ranker, so make those first. It learns from WordNet pairs that the
entailer did not learn from, and its size and penalty are chosen on a validation share of them.
"""

import functools
import json
import random
import warnings
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import featurealg as fa
from bench.common import cache_folder, parser, report
from bench.make_entailer import Lexicon, evaluation_pairs, examples
from featurealg.entailer.clues import heaviest
from featurealg.entailer.corpus_verdict import starter_entailer
from featurealg.entailer.entailer import main_scores
from featurealg.entailer.evidence import probability
from featurealg.entailer.hypernyms import parts_of
from featurealg.entailer.relations import MIRROR, RELATIONS, SHIPPED, Kinds, RelationModel, RelationNetwork, columns
from featurealg.entailer.weighing import WORDS_PER_BLOCK, gather
from featurealg.runtime.blocks import slices

KINDS = 16
#: The share of each relation that the probabilities assume. Half of all pairs entail neither way, as for the entailer.
SHARES = np.array([0.2, 0.2, 0.1, 0.2, 0.3])
#: Opposites are alternatives on one scale, and so count as sisters.
RELATION_OF = {"hypernym": "narrower", "synonym": "equivalent", "co-hyponym": "sisters", "antonym": "sisters"}
FRESH = {"synonym": 3000, "co-hyponym": 2000, "associate": 600, "random": 1000}
SETTINGS = [(16, 0.3), (32, 0.3), (32, 1.0), (32, 3.0)]


class Case(NamedTuple):
    premise: str
    hypothesis: str
    kind: str

    @property
    def relation(self) -> str:
        return RELATION_OF.get(self.kind, "unrelated")

    @property
    def fold(self) -> str:
        share = zlib.crc32(" ".join(sorted(self[:2])).encode()) % 20
        return "test" if share < 3 else "validation" if share < 6 else "training"


def draw_cases(data: Path) -> list[tuple[str, str, str]]:
    space, chance, (learned, left_out) = fa.starter(), random.Random(0), examples(data)
    lexicon, label = Lexicon(space), functools.cache(lambda text: " ".join(fa.read_phrase(space, text)))
    found = [(label(u), label(v), kind) for u, v, _, kind in left_out]
    taken = evaluation_pairs(data, space) | {frozenset(map(label, example[:2])) for example in learned + left_out}
    offered: dict[str, list[tuple[str, str]]] = {kind: [] for kind in FRESH}
    words = list(lexicon.part)
    for word in words:
        # Only main senses make synonyms: "dog" is not equivalent to "frank".
        same = [w for w in lexicon.words(lexicon.senses[word][:1]) if lexicon.senses[w][0] == lexicon.senses[word][0]]
        drawn = [other for other in [chance.choice(words)] if lexicon.apart(word, other)]
        for kind, others in (lexicon.others(word) | {"synonym": same, "random": drawn}).items():
            if kind in FRESH:
                offered[kind] += [(word, other) for other in chance.sample(others, min(len(others), 3))]
    for kind, pairs in offered.items():
        fresh = {frozenset(pair): pair for pair in pairs if pair[0] != pair[1] and frozenset(pair) not in taken}
        found += [(*pair, kind) for pair in chance.sample(list(fresh.values()), min(len(fresh), FRESH[kind]))]
        taken.update(fresh)
    return found


def cases(data: Path, fold: str) -> list[Case]:
    path = cache_folder(data) / "relation-cases.json"
    if not path.exists():
        path.write_text(json.dumps(draw_cases(data)))
    return [case for case in map(Case._make, json.loads(path.read_text())) if case.fold == fold]


def starter_kinds() -> Kinds:
    """The likeliest kinds are what the ranker infers, without the pairs that it was taught of each word."""
    sources, memory, weights, _ = parts_of(fa.HypernymRanker.starter())
    rows, likely = np.arange(len(sources.space)), []
    for block in slices(len(rows), WORDS_PER_BLOCK):
        dossier = gather(sources, memory, rows[block])
        at, v = dossier.candidates(taught=False)
        percents = 100 * probability(weights.decision_function(dossier.table(at, v)))
        likely.append(sparse.csr_array((percents, (at, v)), shape=dossier.leads.likely.shape))
    return Kinds(*padded(sources.counts, np.float32), *padded(sparse.vstack(likely).floor(), np.uint8))


def padded(matrix: sparse.csr_array, dtype: type) -> tuple[np.ndarray, np.ndarray]:
    """Return the columns and weights of each row's heaviest cells, with zeros after them."""
    kept = heaviest(matrix, KINDS)
    held = np.arange(KINDS) < np.diff(kept.indptr)[:, None]
    kinds, weights = np.zeros(held.shape, np.int16), np.zeros(held.shape, dtype)
    kinds[held], weights[held] = kept.indices, kept.data
    return kinds, weights


class Table(NamedTuple):
    """Each pair in both orders."""

    ahead: np.ndarray
    back: np.ndarray
    relations: np.ndarray

    @property
    def weights(self) -> np.ndarray:
        return (SHARES / np.bincount(self.relations))[self.relations]


def table(kinds: Kinds, chosen: list[Case]) -> Table:
    space = fa.starter()
    pairs = np.array([[space.row(word) for word in case[:2]] for case in chosen])
    both, relations = np.vstack([pairs, pairs[:, ::-1]]), np.array([RELATIONS.index(case.relation) for case in chosen])
    ahead = columns(space, kinds, both, main_scores(starter_entailer(space), both))
    return Table(ahead, np.roll(ahead, len(pairs), axis=0), np.concatenate([relations, MIRROR[relations]]))


def fit_network(training: Table, units: int, penalty: float) -> RelationNetwork:
    X = np.hstack(training[:2])
    mean, spread = X.mean(axis=0), np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = MLPClassifier((units,), alpha=penalty / 10, batch_size=256, max_iter=60, random_state=0)
        fitted.fit((X - mean) / spread, training.relations)
    (first, second), (shift, intercepts) = fitted.coefs_, fitted.intercepts_
    prior = np.log(SHARES * len(X) / np.bincount(training.relations))
    return RelationNetwork(first / spread[:, None], shift - (mean / spread) @ first, second, intercepts + prior)


def main(data: Path) -> None:
    kinds = starter_kinds()
    training, validation = (table(kinds, cases(data, fold)) for fold in ("training", "validation"))
    networks, rows = [fit_network(training, *settings) for settings in SETTINGS], []
    for settings, network in zip(SETTINGS, networks, strict=True):
        chances, right = network.probabilities(*validation[:2]), validation.relations
        loss = -np.log(chances[np.arange(len(right)), right]) @ validation.weights
        rows.append([*settings, (chances.argmax(axis=1) == right) @ validation.weights, loss])
    report(
        f"Fitted on {len(training.relations) // 2:,} pairs; on validation",
        ["units", "penalty", "accuracy", "log loss"],
        rows,
    )
    RelationModel(kinds, networks[np.argmin([row[-1] for row in rows])]).save(SHIPPED, fa.starter())
    print(f"Wrote {SHIPPED}, {SHIPPED.stat().st_size / 1e3:,.0f} kB")


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
