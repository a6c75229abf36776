"""Make featurealg/data/starter.npz from the corpus."""

import numpy as np

import featurealg as fa
from bench.common import corpus_counts, parser
from featurealg.algebra.canonical import assemble
from featurealg.formats.spaces import DATA

WORDS = 12_000
STEPS_PER_NAT = 64  # Rounded weights compress to a third of the size.

if __name__ == "__main__":
    counts = corpus_counts(parser(__doc__).parse_args().data)
    words = [word for word in counts.words if word.isalpha()][:WORDS]
    space = fa.prune(fa.ppmi(counts, min_count=5).select(words, words), min_weight=1)
    matrix = space.matrix
    rounded = np.round(matrix.data * STEPS_PER_NAT) / STEPS_PER_NAT
    space = space._after(f"round(1/{STEPS_PER_NAT})", assemble(rounded, matrix.indices, matrix.indptr, WORDS))
    fa.save(space, DATA / "starter.npz", compress=True)
    print(space, f"{(DATA / 'starter.npz').stat().st_size / 1e6:.2f} MB")
