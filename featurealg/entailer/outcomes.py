"""A verdict on two words or phrases, and how the probabilities of relations amount to one."""

from collections.abc import Mapping
from typing import NamedTuple

from featurealg.entailer.evidence import Evidence

ENTAILS, IS_ENTAILED, UNRELATED = OUTCOMES = ("entails", "is entailed by", "unrelated")
#: The likeliest outcome must be this likely, or the verdict is "unsure".
SURE = 0.55
SAME_WORDS = "both sides are the same words"
#: The relations that make up each outcome, the usual one first.
_WITHIN = {
    ENTAILS: ("narrower", "equivalent"),
    IS_ENTAILED: ("broader",),
    UNRELATED: ("unrelated", "sisters", "opposites"),
}


class Verdict(NamedTuple):
    """A judgment of a pair.

    Attributes
    ----------
    verdict : {"entails", "is entailed by", "unrelated", "unsure"}
        "unrelated" means that neither side entails the other, however alike they are.
    probability : float
        Of the likeliest of the first three, also when the verdict is "unsure". A taxonomy has no degrees, so its
        answers have 1.
    probabilities : dict
        Of each of the three.
    evidence : list of Evidence
        What the corpus says of `direction`, whatever the basis, the largest effect first. It is empty if the space
        lacks a word.
    direction : {"entails", "is entailed by"}
        The likelier direction of entailment.
    reason : str or None
        Why the model's answer was set aside, if it was.
    relation : {"narrower", "broader", "equivalent", "sisters", "opposites", "unrelated", "unsure"}
        What the premise is to the hypothesis. Only a taxonomy finds opposites.
    relations : dict
        The probability of each relation that was considered.
    basis : {"taxonomy", "corpus"}
        What the verdict rests on.
    chains : tuple of str
        The taxonomy's links, such as "poodle → dog → animal": one for each word that differs.
    """

    verdict: str
    probability: float
    probabilities: dict[str, float]
    evidence: list[Evidence]
    direction: str
    reason: str | None = None
    relation: str = "unsure"
    relations: Mapping[str, float] = {}
    basis: str = "corpus"
    chains: tuple[str, ...] = ()


def conclude(
    relations: dict[str, float], evidence: list[Evidence], direction: str, reason: str | None = None
) -> Verdict:
    """Return the verdict that the probabilities of relations amount to."""
    chance = {name: relations.get(name, 0.0) for names in _WITHIN.values() for name in names}
    outcomes = {outcome: sum(chance[name] for name in names) for outcome, names in _WITHIN.items()}
    if chance["equivalent"] < max(chance.values()):  # Then it favors neither direction.
        outcomes[ENTAILS] -= chance["equivalent"] / 2
        outcomes[IS_ENTAILED] += chance["equivalent"] / 2
    best = max(outcomes, key=outcomes.__getitem__)
    said, relation = (best, max(_WITHIN[best], key=chance.__getitem__)) if outcomes[best] >= SURE else ("unsure",) * 2
    return Verdict(said, outcomes[best], outcomes, evidence, direction, reason, relation, relations)


def abstention(reason: str, evidence: list[Evidence], direction: str = ENTAILS) -> Verdict:
    return conclude(dict.fromkeys(("narrower", "broader", "unrelated"), 1 / 3), evidence, direction, reason)
