"""From an entailer's probabilities in both directions to one word for a pair."""

import re
from typing import NamedTuple

import numpy as np

from featurealg.algebra.space import Space, fingerprint
from featurealg.entailer.entailer import Entailer, Evidence, probability
from featurealg.entailer.reading import look_up
from featurealg.formats.archive import load_archive
from featurealg.formats.spaces import DATA, starter
from featurealg.phrases.lookup import read_phrase

OUTCOMES = ("entails", "is entailed by", "unrelated")
#: The likeliest outcome must be this likely, or the verdict is "unsure".
SURE = 0.55
_ARTICLE = re.compile(r"(?<!\S)(?:an?|the)\s+(?=\w)", re.IGNORECASE)


class Verdict(NamedTuple):
    """A judgment of a pair. "unrelated" means that neither side entails the other, however alike they are."""

    verdict: str
    #: Of the likeliest outcome, also when the verdict is "unsure".
    probability: float
    probabilities: dict[str, float]
    #: Effects on the likelier direction of entailment, which is `direction`.
    evidence: list[Evidence]
    direction: str
    #: Why the model's answer was set aside, if it was.
    reason: str | None = None


def starter_entailer(space: Space) -> Entailer | None:
    """Return the entailer inside the package if `space` is the starter or a saved copy of it, and else None."""
    path = DATA / "entailer.npz"
    # The shape rules out other spaces without reading all their weights.
    header, arrays = load_archive(path, "entailer")
    if list(space.shape) != header["shape"] or not space.statistics or fingerprint(space) != header["space"]:
        return None
    return Entailer(space)._restore(path, header, arrays)


def judge(entailer: Entailer, premise: str, hypothesis: str) -> Verdict:
    """Return the verdict on a pair. Swapping the sides swaps "entails" and "is entailed by"."""
    texts = [_without_articles(entailer.space, text) for text in (premise, hypothesis)]
    (ahead, for_entails), (back, for_converse) = entailer._weigh(*texts)
    words = [read_phrase(entailer.space, text) for text in texts]
    if words[0] == words[1]:
        certain = dict(zip(OUTCOMES, (1.0, 0.0, 0.0), strict=True))
        return Verdict(OUTCOMES[0], 1.0, certain, [], OUTCOMES[0], "both sides are the same words")
    both = probability(np.array([ahead, back]))
    # The directions are scored apart, so their probabilities can add up to more than 1.
    chances = np.append(both, max(1 - both.sum(), 0)) / max(both.sum(), 1)
    if reason := look_up(entailer.space, [(premise, hypothesis)]).blind_spots(entailer.space)[0]:
        chances = np.full(len(OUTCOMES), 1 / len(OUTCOMES))
    verdict = OUTCOMES[chances.argmax()] if chances.max() >= SURE else "unsure"
    evidence, direction = (for_entails, OUTCOMES[0]) if ahead >= back else (for_converse, OUTCOMES[1])
    probabilities = dict(zip(OUTCOMES, chances.tolist(), strict=True))
    return Verdict(verdict, float(chances.max()), probabilities, evidence, direction, reason)


def _without_articles(space: Space, text: str) -> str:
    """Drop English articles, which would be matched with the other side's words as if they had content."""
    return _ARTICLE.sub("", text) if space.recipe.lemmatize == "en" and text not in space else text


def verdict(premise: str, hypothesis: str, entailer: Entailer | None = None) -> Verdict:
    """Judge how two words or short phrases are related, by the starter's models or by a fitted entailer."""
    return judge(entailer or starter_entailer(starter()), premise, hypothesis)  # type: ignore[arg-type]
