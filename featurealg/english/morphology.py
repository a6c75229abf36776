"""The forms of English words, by WordNet's rules and exceptions. A part of speech is "n", "v", "a" or "r"."""

import functools
import re
from typing import Literal

from featurealg.english.wordnet import open_wordnet
from featurealg.english.words import word_set

Degree = Literal["comparative", "superlative"]
_REMEMBERED = 2**16
#: The degrees that no ending shows, or that WordNet's exceptions lack.
_IRREGULAR_DEGREES: dict[str, tuple[str, Degree]] = {
    "better": ("good", "comparative"),
    "best": ("good", "superlative"),
    "worse": ("bad", "comparative"),
    "worst": ("bad", "superlative"),
    "more": ("much", "comparative"),
    "most": ("much", "superlative"),
    "less": ("little", "comparative"),
    "least": ("little", "superlative"),
    "farther": ("far", "comparative"),
    "farthest": ("far", "superlative"),
    "further": ("far", "comparative"),
    "furthest": ("far", "superlative"),
    "sooner": ("soon", "comparative"),
    "soonest": ("soon", "superlative"),
    "elder": ("old", "comparative"),
    "eldest": ("old", "superlative"),
}
#: Adjectives that only look like the degrees of others.
_NO_DEGREES = word_set("inner outer upper utter offer former latter proper sheer tender modest earnest honest")
_PARTICIPLE = re.compile(r"\w{2,}ed|\w+(?:aken|iven|itten|oken|olen|osen|aten|idden|own|awn|ought|aught)|\w{2,}orn")
_IRREGULAR_PARTICIPLES = word_set(
    "hit cut hurt put shot fed led held kept lost made met paid sent sold told seen sung built won"
)
#: A final consonant after one short vowel, which an ending would have doubled.
_DOUBLES = re.compile(r"[^aeiou][aeiou][^aeiouwxy]$")
#: How the endings of words that WordNet lacks are undone. The first that fits is taken.
_GUESSES = {
    "n": [(r"(?<=..[^aeiou])ies$", "y"), (r"(?<=ss|sh|ch|zz)es$|(?<=x)es$", ""), (r"(?<=.[^sui])s$", "")],
    "v": [
        (r"(?<=.[^aeiou])ie[sd]$", "y"),
        (r"(?<=ss|sh|ch|zz)es$|(?<=x)es$|(?<=.[^su])s$", ""),
        (r"(?<=[^aeiou][aeiou])([bdgmnprt])\1(?:ed|ing)$", r"\1"),
        (r"([^aeiourlw]l|[^aeiou]at|[aeiouy][sz]|[cuv])(?:ed|ing)$", r"\1e"),
        (r"(?<=...)(?:ed|ing)$", ""),
    ],
    "a": [(r"(?<=.[^aeiou])i(?:er|est)$", "y"), (r"(?<=...)(?:er|est)$", "")],
    "r": [],
}


def is_participle(word: str) -> bool:
    """Return whether a lowercase word looks like a past participle. No dictionary is asked."""
    return word in _IRREGULAR_PARTICIPLES or bool(_PARTICIPLE.fullmatch(word))


@functools.lru_cache(_REMEMBERED)
def parts_of_speech(word: str) -> dict[str, float]:
    """Return the share of each part of speech that a word, as it is written, can be. An unknown word has none."""
    wordnet = open_wordnet()
    uses = {
        pos: max(wordnet.uses(base, pos) + 1 for base in bases) for pos in "nvar" if (bases := base_forms(word, pos))
    }
    return {pos: count / sum(uses.values()) for pos, count in uses.items()}


def usual_part_of_speech(word: str) -> str:
    """Return a word's commonest part of speech, or "" if WordNet lacks it."""
    shares = parts_of_speech(word)
    return max(shares, key=shares.__getitem__, default="")


def is_lemma(word: str, pos: str) -> bool:
    """Return whether WordNet has a word as it stands."""
    return open_wordnet().has(word, pos)


def base_forms(word: str, pos: str) -> list[str]:
    """Return the lemmas that a word may be a form of, in lowercase, starting with the word itself if it is one.

    >>> base_forms("saw", "v"), base_forms("field mice", "n"), base_forms("boss", "n")
    (['saw', 'see'], ['field mouse'], ['boss'])
    """
    return [base.replace("_", " ") for base in open_wordnet().morphy(word, pos)]


@functools.lru_cache(_REMEMBERED)
def base_form(word: str, pos: str) -> str:
    """Return the likeliest lemma of a word that is known to be inflected. It is guessed, if WordNet has none.

    >>> [base_form(word, "v") for word in ("saw", "singing", "hoping", "zorbled")], base_form("glasses", "n")
    (['see', 'sing', 'hope', 'zorble'], 'glass')
    """
    word, wordnet = word.lower(), open_wordnet()
    bases = base_forms(word, pos)
    others = [base for base in bases if base != word]
    if word in wordnet.exceptions(word, pos) or (bases and not others):
        return word
    if not others:
        rules = (rule for rule in _GUESSES[pos] if re.search(rule[0], word))
        return next((re.sub(ending, base, word) for ending, base in rules), word)
    # "hoping" is not from "hop", which would give "hopping".
    regular = [base for base in others if not (word in (f"{base}ed", f"{base}ing") and _DOUBLES.search(base))]
    # A noun may be its own plural: "species" is not from "specie".
    unchanged = [word] if pos == "n" and word in bases else []
    return max([*(regular or others), *unchanged], key=lambda base: wordnet.uses(base, pos))


@functools.lru_cache(_REMEMBERED)
def degree(word: str) -> tuple[str, Degree] | None:
    """Return the adjective or adverb of which a word can be the comparative or superlative, and which; or None.

    >>> degree("richer"), degree("worst"), degree("clever")
    (('rich', 'comparative'), ('bad', 'superlative'), None)
    """
    word = word.lower()
    if word in _IRREGULAR_DEGREES:
        return _IRREGULAR_DEGREES[word]
    bases = [base for pos in "ar" for base in base_forms(word, pos) if base != word]
    if not bases or word in _NO_DEGREES or not word.endswith(("er", "est")):
        return None
    base = max(bases, key=lambda base: open_wordnet().uses(base, "a"))
    return base, "comparative" if word.endswith("er") else "superlative"
