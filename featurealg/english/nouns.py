"""What kind of thing a noun names, by WordNet."""

import functools
import itertools
import re

from featurealg.algebra.taxonomy import reachable
from featurealg.english.morphology import is_lemma, parts_of_speech, usual_part_of_speech
from featurealg.english.senses import senses_of
from featurealg.english.wordnet import open_wordnet
from featurealg.english.words import FUNCTION_WORDS, MATERIALS, NON_SUBSECTIVE

#: A word that is a verb in this share of its uses is taken for one.
_SURELY = 0.8
#: What cannot be made of stone or paper and still be itself.
_IMITATED = ("organism.n.01", "flower.n.02", "fruit.n.01", "body_part.n.01", "gun.n.01", "aircraft.n.01")


@functools.lru_cache(2**12)
def is_kind_of(noun: str, *kinds: str) -> bool:
    """Return whether a noun's commonest sense lies at or below one of some senses, named like "color.n.01"."""
    senses = senses_of(open_wordnet())
    first = next((sense for sense in senses.readings(noun) if senses.category(sense).startswith("noun")), None)
    above = () if first is None else reachable(first, senses.parents)
    return any(sense in above for kind in kinds for sense in senses.senses(kind, ""))


def is_color(word: str) -> bool:
    senses = senses_of(open_wordnet())
    colors = senses.senses("color.n.01", "")
    return any(
        not colors.keys().isdisjoint(reachable(sense, senses.parents)) for sense in senses.lemma_senses(word, "n")
    )


def has_likenesses(noun: str) -> bool:
    """Return whether a material before a noun names only a likeness: a stone lion, a paper flower, a rubber duck."""
    return is_kind_of(noun, *_IMITATED)


def hedging_modifier(text: str) -> str | None:
    """Return a word of a phrase that may keep its noun from holding: "toy" gun, "potential" winner, "stone" lion."""
    words: list[str] = re.findall(r"\w+(?:-\w+)*", text.lower())
    for word, following in itertools.pairwise(words):
        if word in MATERIALS and has_likenesses(following):
            return word
        if following not in FUNCTION_WORDS and not NON_SUBSECTIVE.isdisjoint([word, word.rpartition("-")[2]]):
            # In "model predict outcome" the word is a subject, and in "elect president" a verb.
            is_subject = usual_part_of_speech(word) == "n" and parts_of_speech(following).get("v", 0) > _SURELY
            if not is_subject and not (is_lemma(word, "v") and parts_of_speech(word)["v"] > _SURELY):
                return word
    return None
