"""What a hypernym ranker is made of: from spaces, and to and from files."""

import json
import warnings
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.space import Space, fingerprint
from featurealg.entailer.clues import CLUES, Sources
from featurealg.entailer.judging import pack_pairs, unpack_pairs
from featurealg.entailer.memory import Memory
from featurealg.entailer.weighing import column_signs
from featurealg.formats.archive import damage_reported, load_archive, save_archive
from featurealg.formats.files import PathLike
from featurealg.formats.pairs import PairTable
from featurealg.formats.spaces import DATA
from featurealg.learning.hurdles import Hurdles
from featurealg.learning.models import check_shapes
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import FeatureAlgWarning, InputError

DEFAULT_WEIGHTS = DATA / "hypernym-weights.json"
#: The default weights were chosen on large corpora. In a small one, frequencies and overlaps mean other things, and
#: only what patterns say can be trusted. With patterns for this many words, each set of weights counts for half.
_TRUSTED = 500
_PLAIN = {"stated": 2.5, "share stated": 0.2, "stated in reverse": -2.0, "share of neighbors": 2.0, "of neighbors": 0.1}
_PLAIN_INTERCEPT = -1.0


class Parts(NamedTuple):
    sources: Sources
    memory: Memory | None
    weights: Hurdles
    #: The true and false pairs as they were given. The memory has only the true ones, as rows.
    training_pairs: PairTable | None = None


def counts_by_label(space: Space, patterns: Space) -> Matrix:
    """Return the patterns with a row and a column for each word of the space."""
    if patterns.recipe.tokenizer and patterns.recipe.contexts != "patterns":
        raise InputError(
            f"the patterns were counted with contexts={patterns.recipe.contexts!r}. Give the word vectors first, "
            "and then the result of count(paths, contexts='patterns')."
        )

    def rows_of(labels: Any, used: Array) -> Array:
        distinct, places = np.unique(used, return_inverse=True)
        found = (space.words.find(labels[at]) for at in distinct.tolist())
        return np.array([-1 if row is None else row for row in found], np.int64)[places]

    stated = patterns.matrix.tocoo()
    u, v = rows_of(patterns.words, stated.row), rows_of(patterns.features, stated.col)
    if not (kept := (u >= 0) & (v >= 0) & (u != v)).any():
        warnings.warn(
            "no pattern links two words of the space, so the ranker has no answers until it is fitted. "
            "Count more text, with the same lemmatize= as for the space.",
            FeatureAlgWarning,
            stacklevel=3,
        )
    return sparse.csr_array((stated.data[kept], (u[kept], v[kept])), shape=(len(space), len(space)))


def unfitted_weights(sources: Sources) -> Hurdles:
    """Return the default weights, which name no word. With patterns for few words, they give way to plain ones."""
    stored = json.loads(DEFAULT_WEIGHTS.read_text(encoding="utf-8"))
    trust = 1 / (1 + (_TRUSTED / max(1, int(np.count_nonzero(sources.as_member)))) ** 2)
    weights = [trust * np.array(stored[name]) + (1 - trust) * _PLAIN.get(name, 0) for name in CLUES]
    return Hurdles(np.array(weights), trust * np.array(stored["intercepts"]) + (1 - trust) * _PLAIN_INTERCEPT)


def save_parts(path: PathLike, parts: Parts) -> None:
    sources, memory, weights, training_pairs = parts
    arrays = {"coordinates": sources.coordinates, **vars(weights), **_packed("counts", sources.counts)}
    arrays |= _packed("pairs", memory.pairs) if memory else {}
    header = {"space": fingerprint(sources.space), "clues": list(column_signs(memory))}
    texts, pairs = pack_pairs(training_pairs)
    save_archive(path, "hypernym ranker", header | texts, arrays | pairs, compress=True)


def load_parts(path: PathLike, space: Space) -> Parts:
    header, arrays = load_archive(path, "hypernym ranker")
    if header.get("space") != fingerprint(space):
        raise InputError(f"{path} was made with another space: the words, features or weights differ. Give that one.")
    with damage_reported(path):
        coordinates, weights = arrays["coordinates"], Hurdles(arrays["weights"], arrays["intercepts"])
        check_shapes((coordinates, (len(space), coordinates.shape[1])))
        sources = Sources(space, _unpacked("counts", arrays, len(space)), coordinates)
        memory = Memory(sources, _unpacked("pairs", arrays, len(space))) if "pairs.data" in arrays else None
        if header["clues"] != list(column_signs(memory)) or len(weights.weights) != len(header["clues"]):
            raise ValueError("its clues are not the ones that its weights are for")
        return Parts(sources, memory, weights, unpack_pairs(header, arrays))


def _packed(name: str, matrix: Matrix) -> dict[str, Array]:
    return {f"{name}.{part}": getattr(matrix, part) for part in ("data", "indices", "indptr")}


def _unpacked(name: str, arrays: dict[str, Array], n: int) -> Matrix:
    matrix = sparse.csr_array(tuple(arrays[f"{name}.{part}"] for part in ("data", "indices", "indptr")), shape=(n, n))
    matrix.check_format()
    if not ((matrix.data > 0) & (matrix.data < np.inf)).all():
        raise ValueError(f"its {name} are not all positive")
    return matrix
