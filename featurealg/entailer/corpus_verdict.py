"""What a corpus alone says of a pair: an entailer's probabilities in both directions, as one verdict."""

import re

import numpy as np

from featurealg.algebra.space import Space, fingerprint, per_space
from featurealg.english.relations import degree_of
from featurealg.entailer.blind_spots import doubtful_modifier
from featurealg.entailer.entailer import Entailer, main_scores
from featurealg.entailer.evidence import Evidence, probability
from featurealg.entailer.outcomes import ENTAILS, IS_ENTAILED, OUTCOMES, SAME_WORDS, Verdict, abstention, conclude
from featurealg.entailer.reading import look_up
from featurealg.entailer.relations import RELATIONS, SHIPPED, SHOWN, RelationModel, columns
from featurealg.formats.archive import load_archive
from featurealg.formats.spaces import DATA
from featurealg.phrases.lookup import read_phrase
from featurealg.runtime.blocks import Array

_ARTICLE = re.compile(r"(?<!\S)(?:an?|the)\s+(?=\w)", re.IGNORECASE)


def starter_entailer(space: Space) -> Entailer | None:
    """Return the entailer inside the package if `space` is the starter or a saved copy of it, and else None."""
    path = DATA / "entailer.npz"
    # The shape rules out other spaces without reading all their weights.
    header, arrays = load_archive(path, "entailer")
    if list(space.shape) != header["shape"] or not space.statistics or fingerprint(space) != header["space"]:
        return None
    return Entailer(space)._restore(path, header, arrays)


def entailer_verdict(entailer: Entailer, premise: str, hypothesis: str) -> Verdict:
    """Return an entailer's verdict on a pair. Swapping the sides swaps "entails" and "is entailed by"."""
    space = entailer.space
    texts = [_without_articles(space, text) for text in (premise, hypothesis)]
    (ahead, for_entails), (back, for_converse) = entailer._weigh(*texts)
    evidence, direction = (for_entails, ENTAILS) if ahead >= back else (for_converse, IS_ENTAILED)
    if reason := look_up(space, [(premise, hypothesis)]).blind_spots(space)[0] or _lost_degree(space, *texts):
        return abstention(reason, evidence, direction)
    if read_phrase(space, texts[0]) == read_phrase(space, texts[1]):
        return conclude({"equivalent": 1.0}, [], ENTAILS, SAME_WORDS)
    if reason := doubtful_modifier((premise, hypothesis)):
        return abstention(reason, evidence, direction)
    both = probability(np.array([ahead, back]))
    # The directions are scored apart, so their probabilities can add up to more than 1.
    chances = np.append(both, max(1 - both.sum(), 0)) / max(both.sum(), 1)
    return conclude(dict(zip(("narrower", "broader", "unrelated"), chances.tolist(), strict=True)), evidence, direction)


def starter_verdict(entailer: Entailer, premise: str, hypothesis: str) -> Verdict:
    """Return the verdict of the starter's entailer. On two words, the relation model has the last say."""
    space, first = entailer.space, entailer_verdict(entailer, premise, hypothesis)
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


@per_space
def _relation_model(space: Space) -> RelationModel:
    return RelationModel.load(SHIPPED, space)


def _lost_degree(space: Space, first: str, second: str) -> str | None:
    """A lemmatizer reads "richer" as "rich", and "worse" as "bad"."""
    if space.recipe.lemmatize != "en":
        return None
    one, other = (set(re.findall(r"\w+", text.lower())) for text in (first, second))
    lost = sorted(word for word in one ^ other if word not in space and degree_of(word))
    return f"the space has no degrees, such as {lost[0]!r}" if lost else None


def _without_articles(space: Space, text: str) -> str:
    """Drop English articles, which would be matched with the other side's words as if they had content."""
    return _ARTICLE.sub("", text) if space.recipe.lemmatize == "en" and text not in space else text
