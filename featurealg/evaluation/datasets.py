"""Building phrase pairs from clauses, after Kartsaklis and Sadrzadeh (2016, section 6.1) and Baroni et al. (2012)."""

import functools
import itertools
import os
from collections import Counter
from collections.abc import Container, Iterable
from typing import TypeAlias

import numpy as np

from featurealg.english.wordnet import WordNet, open_wordnet
from featurealg.formats.clauses import read_clauses
from featurealg.formats.files import PathLike
from featurealg.formats.pairs import PairTable
from featurealg.runtime.checks import check_choice, check_integer, check_number
from featurealg.runtime.errors import InputError

Clauses: TypeAlias = Iterable[tuple[str, str, str, float]] | PathLike
Phrase: TypeAlias = tuple[str, ...]
#: The cells of a clause that each pattern's phrase is made of.
_CELLS = {"sv": (0, 1), "vo": (1, 2), "svo": (0, 1, 2), "an": (1, 2)}


def wordnet_pairs(
    clauses: Clauses,
    pattern: str,
    *,
    vocabulary: Container[str] | None = None,
    min_verb_count: float = 20,
    max_verb_count: float | None = None,
    max_noun_uses: int = 3,
    max_depth: int = 3,
    limit: int | None = None,
    wordnet: PathLike | None = None,
) -> PairTable:
    """Pair attested phrases in which each word of the second is a WordNet hypernym of its match in the first.

    Premises are taken most frequent first, and each once. Its hypothesis is the most frequent phrase made of a direct
    hypernym of the verb's main sense, and hypernyms of the nouns' main senses. Senses are not told apart, so the
    pairs are candidates: read them, and discard the nonsense.

    Parameters
    ----------
    clauses : iterable of (subject, verb, object, count), or path
    pattern : {"sv", "vo", "svo"}
    vocabulary : Space or set of str, optional
        Use only these words.
    min_verb_count, max_verb_count : float
        Bounds on how often a premise's verb occurs in the clauses.
    max_noun_uses : int
        The most premises that a noun may be in.
    max_depth : int
        The most steps from a noun up to its hypernym.
    limit : int, optional
        The most positives.
    wordnet : path, optional
        WordNet's folder. By default, the copy inside the package.

    Returns
    -------
    PairTable
        Each positive, followed by its mirror as a negative.
    """
    check_choice("pattern", pattern, ("sv", "vo", "svo"))
    least = check_number("min_verb_count", min_verb_count, 0)
    most = np.inf if max_verb_count is None else check_number("max_verb_count", max_verb_count, least)
    check_integer("max_noun_uses", max_noun_uses)
    check_integer("max_depth", max_depth)
    wanted = None if limit is None else check_integer("limit", limit)
    hypernyms = functools.cache(functools.partial(_hypernyms, open_wordnet(wordnet)))
    counts, verb_counts = _count(clauses, pattern, vocabulary)
    uses, pairs = Counter[str](), dict[Phrase, Phrase]()
    for premise in counts:
        words = dict(zip(pattern, premise, strict=True))
        nouns = {word for role, word in words.items() if role != "v"}
        if not least <= verb_counts[words["v"]] <= most or any(uses[noun] >= max_noun_uses for noun in nouns):
            continue
        options = (hypernyms(w, "v", 1) if role == "v" else hypernyms(w, "n", max_depth) for role, w in words.items())
        seen = [phrase for phrase in itertools.product(*options) if phrase in counts and pairs.get(phrase) != premise]
        if seen:
            pairs[premise] = max(seen, key=counts.__getitem__)
            uses.update(nouns)
            if len(pairs) == wanted:
                break
    if not pairs:
        raise InputError(
            f"none of the {len(counts):,} {pattern} phrases has an attested phrase of hypernyms. "
            "Give more clauses, in English lemmas, or lower min_verb_count."
        )
    positives = [(" ".join(premise), " ".join(hypothesis)) for premise, hypothesis in pairs.items()]
    return _interleaved(positives, [(v, u) for u, v in positives], "reversed")


def adjective_noun_pairs(
    clauses: Clauses,
    *,
    vocabulary: Container[str] | None = None,
    max_noun_uses: int = 3,
    limit: int | None = None,
    seed: int = 0,
) -> PairTable:
    """Pair adjective-noun phrases, most frequent first, with their own noun and with another phrase's.

    Parameters
    ----------
    clauses : iterable of ("", adjective, noun, count), or path
        From a .conllu file, the adjectives are read.
    vocabulary, max_noun_uses, limit
        As in `wordnet_pairs`.
    seed : int

    Returns
    -------
    PairTable
        Each positive, followed by its negative. The negatives' nouns are a permutation of the positives', except
        that a phrase that would keep one of its own words draws again.

    Examples
    --------
    >>> adjective_noun_pairs([("", "red", "car", 5), ("", "old", "dog", 2)]).pairs
    [('red car', 'car'), ('red car', 'dog'), ('old dog', 'dog'), ('old dog', 'car')]
    """
    check_integer("max_noun_uses", max_noun_uses)
    wanted = None if limit is None else check_integer("limit", limit)
    random, uses, phrases = np.random.default_rng(check_integer("seed", seed, 0)), Counter[str](), list[Phrase]()
    for adjective, noun in _count(clauses, "an", vocabulary)[0]:
        if uses[noun] < max_noun_uses and len(phrases) != wanted:
            uses[noun] += 1
            phrases.append((adjective, noun))
    nouns, negatives = [noun for _, noun in phrases], []
    if not phrases or any(uses.keys() <= set(phrase) for phrase in phrases):
        raise InputError(f"the phrases have {len(uses)} different nouns, too few to draw negatives from. Give more.")
    for phrase, other in zip(phrases, random.permutation(len(nouns)).tolist(), strict=True):
        while nouns[other] in phrase:
            other = random.integers(len(nouns))
        negatives.append((" ".join(phrase), nouns[other]))
    return _interleaved([(" ".join(phrase), phrase[1]) for phrase in phrases], negatives, "shuffled")


def _count(
    clauses: Clauses, pattern: str, vocabulary: Container[str] | None
) -> tuple[dict[Phrase, float], dict[str, float]]:
    """Return the count of each phrase of the pattern, most frequent first, and of each verb."""
    if isinstance(clauses, str | os.PathLike):
        clauses = read_clauses(clauses, adjectives=pattern == "an")
    phrases: dict[Phrase, float] = {}
    verbs: dict[str, float] = {}
    for clause in clauses:
        if isinstance(clause, str) or len(clause) != 4:
            raise InputError(f"a clause is (subject, verb, object, count), with '' for a gap; got {clause!r}.")
        words, count = clause[:3], check_number("a clause's count", clause[3], 0)
        if pattern == "an" and words[0]:
            raise InputError(f"{clause!r} has a subject. Give ('', adjective, noun, count), or a .conllu file.")
        verbs[words[1]] = verbs.get(words[1], 0) + count
        phrase = tuple(words[at] for at in _CELLS[pattern])
        # A word with a space in it would not be read back as one word.
        if count and all(word and " " not in word and (vocabulary is None or word in vocabulary) for word in phrase):
            phrases[phrase] = phrases.get(phrase, 0) + count
    return dict(sorted(phrases.items(), key=lambda item: (-item[1], item[0]))), verbs


def _hypernyms(wordnet: WordNet, word: str, pos: str, depth: int) -> list[str]:
    """Return the words above a word's main sense, the nearest first."""
    found = []
    for sense in wordnet.synsets(word, pos)[:1]:
        above = (synset for synset, steps in wordnet.ancestors(sense).items() if steps <= depth)
        found += [lemma.lower() for synset in above for lemma in synset.lemmas]
    return [lemma for lemma in dict.fromkeys(found) if lemma != word]


def _interleaved(positives: list[tuple[str, str]], negatives: list[tuple[str, str]], kind: str) -> PairTable:
    return PairTable(
        [pair for both in zip(positives, negatives, strict=True) for pair in both],
        labels=np.tile([True, False], len(positives)),
        relations=np.tile(["entails", kind], len(positives)),
        groups=np.repeat(np.arange(len(positives)), 2).astype(str),
    )
