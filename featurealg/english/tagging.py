"""What each word can be, by WordNet and its counts of senses."""

import functools
import math
from typing import NamedTuple

from featurealg.english import constructions, words
from featurealg.english.constructions import phrase_set
from featurealg.english.morphology import base_form, base_forms, degree, is_lemma
from featurealg.english.nouns import is_color, is_kind_of
from featurealg.english.senses import senses_of
from featurealg.english.wordnet import open_wordnet

_REMEMBERED = 2**16
_UNCHANGED_IN_PLURAL = phrase_set("sheep fish deer salmon trout moose aircraft species series staff offspring")
_ONLY_PLURAL = {"people": "person", "persons": "person", "police": "police", "cattle": "cattle", "clothes": "clothes"}
_UNCHANGED_IN_PAST = phrase_set("hit put cut hurt shut set let read beat quit spread cost split bet cast burst upset")
_UNCHANGED_AS_PARTICIPLE = _UNCHANGED_IN_PAST | phrase_set("come become run overcome")
_AUXILIARY_TAGS = {
    **{word: (tag, "be") for word, tag in {"is": "VBZ", "'s": "VBZ", "are": "VBP", "am": "VBP", "be": "VB"}.items()},
    **{word: (tag, "be") for word, tag in {"was": "VBD", "were": "VBD", "been": "VBN", "being": "VBG"}.items()},
}
_ADVERBS = (
    constructions.EXPLETIVES
    | constructions.RARELY
    | constructions.FREQUENCIES
    | {"sometimes", "usually"}
    | constructions.INTENSIFIERS
    | constructions.CIRCUMSTANTIAL_ADVERBS
)
_UNCOUNTED = phrase_set("noun.substance noun.food noun.phenomenon noun.process noun.state noun.cognition noun.plant")
_SHADES = phrase_set("dark light pale bright deep navy sky royal lime olive jet blood")
_ANIMATE = ("noun.person", "noun.animal")
_TOPS = {"person": "noun.person", "animal": "noun.animal", "food": "noun.food", "plant": "noun.plant"}


class Use(NamedTuple):
    """A way to take a word. Its cost is how surprising that is, in nats."""

    cost: float
    lemma: str


@functools.lru_cache(_REMEMBERED)
def lemma_of(word: str, tag: str) -> str:
    """Return a noun's singular or a verb's base. An adjective keeps its degree."""
    if tag == "NNS" or word in _ONLY_PLURAL:
        return _singular(word) or word
    if tag[:2] == "VB" and word in _AUXILIARY_TAGS:
        return "be"
    return base_form(word, "v") if tag in ("VBZ", "VBD", "VBG", "VBN") else word


@functools.lru_cache(_REMEMBERED)
def category(lemma: str, pos: str = "n") -> str:
    """Return the file of a lemma's most common sense in WordNet, such as "noun.animal"; or "" if it has none."""
    hierarchy = senses_of(open_wordnet())
    found = next((hierarchy.category(sense) for sense in hierarchy.lemma_senses(lemma, pos)), "")
    return _TOPS.get(lemma, found) if pos == "n" else found


@functools.lru_cache(_REMEMBERED)
def usual_categories(noun: str) -> list[str]:
    """Return the file of a noun's most common sense, and then those of its other common ones."""
    hierarchy = senses_of(open_wordnet())
    return [
        category(noun),
        *(hierarchy.category(s) for s, usual in hierarchy.lemma_senses(noun, "n").items() if usual > 0.5),
    ]


def is_common_noun(word: str) -> bool:
    """Return whether a word with no article, such as "water", is likelier to be some stuff than someone's name."""
    kind = category(word)
    return bool(kind) and (kind in _UNCOUNTED or open_wordnet().uses(word, "n") > 30 or is_kind_of(word, "device.n.01"))


def is_capitalized(adjective: str) -> bool:
    """Return whether an adjective is of a place or a people, as "Irish" is."""
    return any(entry.spelling[0].isupper() for entry in open_wordnet().entries(adjective, "a")[:1])


def is_shade(word: str, color: str) -> bool:
    """Return whether two words are a shade of the second, as "dark blue" and "navy blue" are."""
    return word in _SHADES and is_color(color)


def is_animate(lemma: str) -> bool:
    return category(lemma) in _ANIMATE


@functools.lru_cache(_REMEMBERED)
def uses_of(word: str, is_opening: bool) -> dict[str, Use]:
    """Return the tags that a word can have as a noun, name, verb, adjective or adverb."""
    if word in _AUXILIARY_TAGS:
        return {_AUXILIARY_TAGS[word][0]: Use(0, "be")}
    if word in words.HAVE | words.DO:
        return {tag: Use(0, lemma) for tag, lemma in _verb_forms(word) if lemma in ("have", "do")}
    if word in constructions.RESERVED:
        return {"RB": Use(0.5 * (word in constructions.PREPOSITIONS), word)} if word in _ADVERBS else {}
    if not word[0].isalnum():
        return {}
    if not word.islower():
        uses = {"NNP": Use(0, word)} | ({"JJ": Use(0.5, word)} if is_lemma(word, "a") else {})
        is_people = (
            word.endswith("s") and category(_singular(word.lower())) == "noun.person" and is_lemma(word[:-1], "a")
        )
        return uses | ({"NNS": Use(-0.1, word[:-1].lower())} if is_people else {})
    uses = _known_uses(word) or _guessed_uses(word)
    if is_opening:
        is_plural = "NNS" in uses and not _is_name(word)
        # "Move" and "Cheapest" are no one's name.
        is_order = "VB" in uses and uses["VB"].cost < 0.15 and "NN" in uses
        uses |= {"NN": uses["NN"]._replace(cost=4)} if is_order else {}
        uses["NNP"] = Use(
            4
            if is_order or "JJS" in uses
            else 1.8
            if is_plural
            else 1.5
            if is_lemma(word, "a") or word in _ADVERBS
            else 0,
            word,
        )
    return uses


def _known_uses(word: str) -> dict[str, Use]:
    wordnet = open_wordnet()
    found = [(tag, lemma, "v") for tag, lemma in _verb_forms(word)]
    if (singular := _singular(word)) and is_lemma(singular, "n"):
        found.append(("NNS", singular, "n"))
    if is_lemma(word, "n") and word not in _ONLY_PLURAL and not (singular and singular != word and _is_used(singular)):
        found.append(("NN", word, "n"))
    if graded := degree(word):
        found.append(("JJR" if graded[1] == "comparative" else "JJS", graded[0], "a"))
    elif is_lemma(word, "a"):
        found.append(("JJ", word, "a"))
    if word in _ADVERBS or (word.endswith("ly") and is_lemma(word, "r")):
        found.append(("RB", word, "r"))
    counts = {(lemma, pos): wordnet.uses(lemma, pos) + 1 for _, lemma, pos in found}
    total, uses = sum(counts.values()), dict[str, Use]()
    for tag, lemma, pos in sorted(found, key=lambda use: counts[use[1:]]):
        uses[tag] = Use(min(math.log(total / counts[lemma, pos]) / 2, 2.5), word if pos == "a" else lemma)
    return uses


def _is_used(noun: str) -> bool:
    """ "Dogs" is a plural though WordNet lists it too; "gas" is none, though it lists "Ga"."""
    return len(noun) > 2 and is_lemma(noun, "n")


def _guessed_uses(word: str) -> dict[str, Use]:
    singular = _singular(word)
    uses = {"NNS": Use(0.3, singular)} if singular else {"NN": Use(0.3, word), "JJ": Use(0.6, word)}
    if word.endswith("ly"):
        uses["RB"] = Use(0, word)
    for ending, tags in {"s": ("VBZ",), "ed": ("VBD", "VBN"), "ing": ("VBG",)}.items():
        uses |= dict.fromkeys(tags if word.endswith(ending) else (), Use(1.5, base_form(word, "v")))
    return uses


def _is_name(word: str) -> bool:
    """Return whether WordNet has a word as a name, as it has "James", and never saw it as a plural."""
    wordnet = open_wordnet()
    return (
        any(entry.spelling.istitle() for entry in wordnet.entries(word, "n")) and wordnet.uses(_singular(word), "n") < 3
    )


def _singular(word: str) -> str:
    """Return the noun of which a word can be the plural, or ""."""
    if word in _ONLY_PLURAL or word in _UNCHANGED_IN_PLURAL:
        return _ONLY_PLURAL.get(word, word)
    if word.endswith("uses") and not base_forms(word, "n"):
        return word[:-2]
    singular = base_form(word, "n")
    return singular if singular != word else ""


def _verb_forms(word: str) -> list[tuple[str, str]]:
    forms = [(tag, word) for tag in ("VB", "VBP") if is_lemma(word, "v")]
    forms += [("VBD", word)] * (word in _UNCHANGED_IN_PAST) + [("VBN", word)] * (word in _UNCHANGED_AS_PARTICIPLE)
    lemma = base_form(word, "v")
    if lemma != word and is_lemma(lemma, "v"):
        is_only_participle = word.endswith(("en", "wn", "one", "orn")) and not word.endswith("ed")
        tags = ["VBG"] if word.endswith("ing") else ["VBZ"] if word.endswith("s") else ["VBN"]
        forms += [(tag, lemma) for tag in tags + ["VBD"] * (tags == ["VBN"] and not is_only_participle)]
    return forms
