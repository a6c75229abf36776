"""Make featurealg/data/starter.npz from the corpus.

Users' fitted models rest on the starter's rows and weights, so it is counted by the first edition of the spelling
rules. A label that the latest edition does not give gives way to the commonest word that was counted under it.
"""

import dataclasses
from collections import Counter

import numpy as np

import featurealg as fa
from bench.common import corpus_files, parser
from featurealg.algebra.canonical import assemble
from featurealg.algebra.labels import Names
from featurealg.algebra.space import wrap_space
from featurealg.corpus.counting import count_source
from featurealg.corpus.lemmas import Spelling
from featurealg.corpus.windows import Windows
from featurealg.english.roles import CLOSED_ROLES
from featurealg.formats.spaces import DATA

WORDS = 12_000
STEPS_PER_NAT = 64  # Rounded weights compress to a third of the size.
COUNTED, LATEST = Spelling("en", 1), Spelling("en")


def weighted(counts: fa.Space) -> fa.Space:
    words = [word for word in counts.words if word.isalpha()][:WORDS]
    space = fa.prune(fa.ppmi(counts, min_count=5).select(words, words), min_weight=1)
    matrix = space.matrix
    rounded = np.round(matrix.data * STEPS_PER_NAT) / STEPS_PER_NAT
    return space._after(f"round(1/{STEPS_PER_NAT})", assemble(rounded, matrix.indices, matrix.indptr, WORDS))


def respelled(space: fa.Space, frequency: Counter[str]) -> fa.Space:
    forms: dict[str, Counter[str]] = {label: Counter() for label in space.words}
    for form, times in frequency.items():
        forms.get(COUNTED.label(form), Counter())[form] = times
    better = {}
    for label, counted in forms.items():
        wrong = sum(times for form, times in counted.items() if LATEST.label(form) != label)
        if wrong > 0.8 * counted.total() and label not in CLOSED_ROLES:
            # A form that is another row's label has always been read as that row.
            free = [form for form in counted if form.isalpha() and form not in space]
            better[label] = max([label, *free], key=counted.__getitem__)
    labels = Names(better.get(label, label) for label in space.words)
    recipe = dataclasses.replace(space.recipe, respelled=tuple((old, new) for old, new in better.items() if old != new))
    return wrap_space(space.matrix, labels, labels, recipe, space.statistics)


if __name__ == "__main__":
    files, forms = corpus_files(parser(__doc__).parse_args().data), Windows(Spelling(None), 5)
    space = weighted(count_source(Windows(COUNTED, 5), files, min_count=20))
    space = respelled(space, forms.survey(forms.transcript(files), 1, None).frequency)
    fa.save(space, DATA / "starter.npz", compress=True)
    print(space, f"{(DATA / 'starter.npz').stat().st_size / 1e6:.2f} MB")
