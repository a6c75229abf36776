"""Whether a few words are a sentence or only a phrase, told without a parser and whatever their punctuation."""

import re

from featurealg.english import words as english
from featurealg.english.morphology import base_forms, is_lemma, parts_of_speech, usual_part_of_speech
from featurealg.english.nouns import is_kind_of

#: A word that is a verb in at least this share of its uses is taken for one after a subject.
_VERB_SHARE = 0.25
_CONTRACTION = re.compile(r"\w+n't|\w+'(?:re|ve|ll|d|m)|(?:he|she|it|that|there)'s")
#: Words whose effect no vector of a phrase can hold.
_LOGICAL = english.NOT_UPWARD | english.NEGATIONS | english.CONDITIONALS | english.INDEFINITE_PRONOUNS | {"or", "some"}
_FINITE_AUXILIARIES = (english.BE | english.DO | english.HAVE) - {"be", "been", "being", "do", "have", "'s", "'re"}


def typed_words(text: str) -> list[str]:
    return re.findall(r"\w+(?:['-]\w+)*", text.lower().replace("’", "'"))


def has_grammar(words: list[str]) -> bool:
    """Return whether some words hold a finite auxiliary, or are three or more and hold a word of logic."""
    if any(word in _FINITE_AUXILIARIES for word in words[1:]) or any(map(_CONTRACTION.fullmatch, words)):
        return True
    return len(words) > 2 and not _LOGICAL.isdisjoint(words)


def has_finite_verb(words: list[str]) -> bool:
    """Return whether a subject is followed by a verb that agrees with it.

    >>> [has_finite_verb(typed_words(text)) for text in ("The team won", "dogs bark", "dog chase cat", "the red cars")]
    [True, True, False, False]
    """
    words = [word for word in words if not (word.endswith("ly") and usual_part_of_speech(word) == "r")]
    return any(_is_finite(words, at) for at in range(1, len(words)) if _can_end_subject(words[at - 1], at == 1))


def is_noun_phrase(words: list[str]) -> bool:
    """Return whether some words are plainly adjectives and one noun, as in "the big old red car"."""
    modifiers = words[1:-1] if words[0] in english.DETERMINERS else words[:-1]
    return all(usual_part_of_speech(word) == "a" for word in modifiers) and "n" in parts_of_speech(words[-1])


def _can_end_subject(word: str, is_first: bool) -> bool:
    if word in english.FUNCTION_WORDS:
        return word in english.SUBJECT_PRONOUNS | english.INDEFINITE_PRONOUNS or (is_first and word == "there")
    shares = parts_of_speech(word)
    return not shares or ("n" in shares and shares.get("a", 0) < 0.7)


def _is_finite(words: list[str], at: int) -> bool:
    subject, word, following = words[at - 1], words[at], words[at + 1 : at + 2]
    if word in english.MODALS:
        return bool(following) and is_lemma(following[0], "v")
    if word in english.FUNCTION_WORDS - {"do", "have", "like"} or (word.endswith("ing") and not is_lemma(word, "v")):
        return False
    shares = parts_of_speech(word)
    if not shares:
        return word.endswith("ed")
    if "v" not in shares:
        return False
    if subject in english.FUNCTION_WORDS or not english.DETERMINERS.isdisjoint(following):
        return True
    is_plural = subject == "people" or any(base != subject for base in base_forms(subject, "n"))
    is_inflected = any(base != word for base in base_forms(word, "v"))
    # "A dog barks" cannot be about barks, since they would have no "a".
    if word.endswith("s") and is_inflected and words[0] in ("a", "an", "every", "each", "this", "that"):
        return True
    if is_inflected or is_plural:
        is_marked = is_plural or words[0] in english.DETERMINERS  # "The dog barks" and "dogs bark", but "dog toys"
        return shares["v"] >= _VERB_SHARE or (is_plural != is_inflected and _is_animate(subject) and is_marked)
    return words[0] in english.DETERMINERS and shares["v"] >= 1 - _VERB_SHARE  # "The boss quit"


def _is_animate(noun: str) -> bool:
    return is_kind_of(noun, "animal.n.01", "person.n.01")
