"""From an entailer's probabilities in both directions to one word for a pair."""

import functools
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from featurealg.algebra.space import Space, fingerprint, per_space
from featurealg.entailer.entailer import Entailer, Evidence, main_scores, probability
from featurealg.entailer.reading import look_up
from featurealg.entailer.relations import RELATIONS, SHIPPED, SHOWN, RelationModel, columns
from featurealg.formats.archive import load_archive
from featurealg.formats.spaces import DATA, starter
from featurealg.phrases.lookup import read_phrase
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError

OUTCOMES = ("entails", "is entailed by", "unrelated")
#: The likeliest outcome must be this likely, or the verdict is "unsure".
SURE = 0.55
_ARTICLE = re.compile(r"(?<!\S)(?:an?|the)\s+(?=\w)", re.IGNORECASE)


#: The relations that make up each outcome, the usual one first.
_WITHIN = dict(zip(OUTCOMES, (("narrower", "equivalent"), ("broader",), ("unrelated", "sisters")), strict=True))


class Verdict(NamedTuple):
    """A judgment of a pair.

    Attributes
    ----------
    verdict : {"entails", "is entailed by", "unrelated", "unsure"}
        "unrelated" means that neither side entails the other, however alike they are.
    probability : float
        Of the likeliest of the first three, also when the verdict is "unsure".
    probabilities : dict
        Of each of the three.
    evidence : list of Evidence
        Effects on the likelier direction of entailment, the largest first.
    direction : {"entails", "is entailed by"}
        That direction.
    reason : str or None
        Why the model's answer was set aside, if it was.
    relation : {"narrower", "broader", "equivalent", "sisters", "unrelated", "unsure"}
        What the premise is to the hypothesis. Only the starter's verdict on two words finds synonyms and sisters.
    relations : dict
        The probability of each relation that was considered.
    """

    verdict: str
    probability: float
    probabilities: dict[str, float]
    evidence: list[Evidence]
    direction: str
    reason: str | None = None
    relation: str = "unsure"
    relations: Mapping[str, float] = {}


def verdict(premise: str, hypothesis: str, entailer: Entailer | None = None) -> Verdict:
    """Judge how two words or short phrases are related. For sentences, use `Reasoner`.

    Parameters
    ----------
    premise, hypothesis : str
    entailer : Entailer, optional
        A fitted entailer. By default, the models that come with the starter judge.

    Examples
    --------
    >>> verdict("dog", "animal").verdict, verdict("dog", "cat").relation
    ('entails', 'sisters')
    """
    if not (isinstance(premise, str) and isinstance(hypothesis, str) and isinstance(entailer, Entailer | None)):
        raise InputError("a verdict takes two words or phrases, and optionally a fitted Entailer.")
    return (
        starter_verdict(_shipped(), premise, hypothesis) if entailer is None else judge(entailer, premise, hypothesis)
    )


@functools.cache
def _shipped() -> Entailer:
    return Entailer.load(DATA / "entailer.npz", starter())


@per_space
def _relation_model(space: Space) -> RelationModel:
    return RelationModel.load(SHIPPED, space)


def starter_entailer(space: Space) -> Entailer | None:
    """Return the entailer inside the package if `space` is the starter or a saved copy of it, and else None."""
    path = DATA / "entailer.npz"
    # The shape rules out other spaces without reading all their weights.
    header, arrays = load_archive(path, "entailer")
    if list(space.shape) != header["shape"] or not space.statistics or fingerprint(space) != header["space"]:
        return None
    return Entailer(space)._restore(path, header, arrays)


def starter_verdict(entailer: Entailer, premise: str, hypothesis: str) -> Verdict:
    """Return the verdict of the starter's entailer. On two words, the relation model has the last say."""
    space, first = entailer.space, judge(entailer, premise, hypothesis)
    words = [word for text in (premise, hypothesis) for word in read_phrase(space, _without_articles(space, text))]
    if first.reason or len(words) > 2:
        return first
    model, (u, v) = _relation_model(space), map(space.row, words)
    pairs = np.array([[u, v], [v, u]])
    table = columns(space, model.kinds, pairs, main_scores(entailer, pairs))
    relations = model.network.probabilities(*table)
    side = int(relations[1] > relations[0])

    def log_odds(table: Array) -> float:
        chances = model.network.probabilities(*table)
        return float(np.log(chances[side] / np.delete(chances, side).sum()))

    values = zip(SHOWN, *(model.kinds.shown(*pairs[at]) for at in (side, 1 - side)), strict=True)
    evidence = [
        Evidence(name, value, converse, log_odds(table) - log_odds(table * (np.arange(table.shape[1]) != at)))
        for at, (name, value, converse) in enumerate(values)
    ]
    evidence += first.evidence if first.direction == OUTCOMES[side] else entailer.explain(*pairs[side].tolist())
    evidence.sort(key=lambda item: -abs(item.effect))
    return conclude(dict(zip(RELATIONS, relations.tolist(), strict=True)), evidence, OUTCOMES[side])


def judge(entailer: Entailer, premise: str, hypothesis: str) -> Verdict:
    """Return an entailer's verdict on a pair. Swapping the sides swaps "entails" and "is entailed by"."""
    space = entailer.space
    texts = [_without_articles(space, text) for text in (premise, hypothesis)]
    (ahead, for_entails), (back, for_converse) = entailer._weigh(*texts)
    reason = look_up(space, [(premise, hypothesis)]).blind_spots(space)[0]
    if not reason and read_phrase(space, texts[0]) == read_phrase(space, texts[1]):
        return conclude({"equivalent": 1.0}, [], OUTCOMES[0], "both sides are the same words")
    both = np.full(2, 1 / 3) if reason else probability(np.array([ahead, back]))
    # The directions are scored apart, so their probabilities can add up to more than 1.
    chances = np.append(both, max(1 - both.sum(), 0)) / max(both.sum(), 1)
    relations = dict(zip(("narrower", "broader", "unrelated"), chances.tolist(), strict=True))
    evidence, direction = (for_entails, OUTCOMES[0]) if ahead >= back else (for_converse, OUTCOMES[1])
    return conclude(relations, evidence, direction, reason)


def conclude(
    relations: dict[str, float], evidence: list[Evidence], direction: str, reason: str | None = None
) -> Verdict:
    """Return the verdict that the probabilities of relations amount to."""
    chance = dict.fromkeys(RELATIONS, 0.0) | relations
    outcomes = {outcome: sum(chance[name] for name in names) for outcome, names in _WITHIN.items()}
    if chance["equivalent"] < max(chance.values()):  # Then it favors neither direction.
        outcomes[OUTCOMES[0]] -= chance["equivalent"] / 2
        outcomes[OUTCOMES[1]] += chance["equivalent"] / 2
    best = max(outcomes, key=outcomes.__getitem__)
    said, relation = (best, max(_WITHIN[best], key=chance.__getitem__)) if outcomes[best] >= SURE else ("unsure",) * 2
    return Verdict(said, outcomes[best], outcomes, evidence, direction, reason, relation, relations)


def _without_articles(space: Space, text: str) -> str:
    """Drop English articles, which would be matched with the other side's words as if they had content."""
    return _ARTICLE.sub("", text) if space.recipe.lemmatize == "en" and text not in space else text
