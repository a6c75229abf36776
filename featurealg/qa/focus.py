"""What a question asks for: its wh-phrase and focus noun. Taggers are poor at questions, so only words are used."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from featurealg.english.wordnet import WordNet
from featurealg.english.words import (
    AUXILIARIES,
    BE,
    COMMON_FUNCTION_WORDS,
    DETERMINERS,
    EMPTY_NOUNS,
    IMPERATIVES,
    QUESTION_ADVERBS,
    WH_WORDS,
    word_set,
)

_TOKEN = re.compile(r"(?:\w\.){2,}|\w+(?=n't)|n't|'s\b|\w+(?:[-&]\w+)*|``|''|\S")
_WH = "|".join(sorted(WH_WORDS))
_REQUEST = re.compile(rf"(?i)^(?:(?:please|(?:can|could|do) you|tell me|know|explain|i wonder)[\s,]+)+(?=(?:{_WH})\b)")
_CONTRACTED = re.compile(rf"(?i)^({_WH})(?: ?')?s\b")
_WITHIN_PHRASES = word_set("`` '' \" - . / ( ) &")
_PAST_VERBS = word_set(
    "won wrote made sang took gave became began led built sold said ran flew held lost met got came went drew sank "
    "shot found stole threw spoke taught bought brought fought left saw wore fell hit beat known born written"
)


class Focus(NamedTuple):
    """`wh` is the wh-word, as in "what" or "how many", and its phrase is words[start:stop]. `noun` may be ""."""

    wh: str
    start: int
    stop: int
    noun: str


def plain_question(text: str) -> str:
    """Return "what is it?" for "CAN YOU TELL ME WHAT'S IT?": the rules expect a direct question in ordinary case."""
    text = text.replace("’", "'").strip()
    direct = _REQUEST.sub("", text.lower() if text.isupper() and " " in text else text)
    return _CONTRACTED.sub(r"\1 is", direct)


def split_words(text: str) -> list[str]:
    """Return the words and punctuation of a question, split as treebanks split them."""
    return _TOKEN.findall(plain_question(text))


def find_focus(tokens: Sequence[str], wordnet: WordNet | None) -> Focus:
    """Return the focus of "What kind of animal is an agouti ?", which is "animal"."""
    lower = [token.lower() for token in tokens]
    asked = (at for at, word in enumerate(lower) if word in WH_WORDS or (at == 0 and word in IMPERATIVES))
    start = next(asked, None)
    if start is None:
        return Focus("", 0, 0, "")
    wh, after = lower[start], start + 1
    following = lower[after] if after < len(lower) else ""
    if wh == "how" and following.isalpha() and following not in COMMON_FUNCTION_WORDS:
        stop, noun = _noun_phrase(tokens, after + 1, wordnet) if following in ("many", "much") else (after + 1, "")
        return Focus(f"how {following}", start, stop, noun)
    if wh in ("when", "where", "why", "how"):
        return Focus(wh, start, after, "")
    if wh in IMPERATIVES or following in BE:
        return Focus(wh, start, after, _noun_phrase(tokens, after + (following in BE), wordnet, owned=True)[1])
    if wh in ("who", "whom") or following in AUXILIARIES:
        return Focus(wh, start, after, "")
    return Focus(wh, start, *_noun_phrase(tokens, after, wordnet))


def _noun_phrase(tokens: Sequence[str], start: int, wordnet: WordNet | None, owned: bool = False) -> tuple[int, str]:
    """Return the end and the head of the noun phrase at `start`. With `owned`, the head follows any possessive."""
    noun = ""
    for at in range(start, len(tokens)):
        word = tokens[at].lower()
        following = tokens[at + 1].lower() if at + 1 < len(tokens) else "?"
        if (word in ("'s", "'") and owned) or (word == "of" and (not noun or noun in EMPTY_NOUNS)):
            noun = ""
        elif (word in DETERMINERS and not noun) or word in _WITHIN_PHRASES or _joins_names(tokens, at):
            continue
        elif (
            (word in COMMON_FUNCTION_WORDS and tokens[at] != "US")
            or not word[0].isalnum()
            or (tokens[at].islower() and (noun or at == start) and _is_verb(word, noun, following, wordnet))
        ):
            return at, noun
        elif not (noun and (word.endswith("ly") or word in QUESTION_ADVERBS)):
            # In "what boxer Ali", the name is in apposition.
            noun = noun if tokens[at].istitle() and noun and tokens[at - 1].islower() and not owned else word
    return len(tokens), noun


def _joins_names(tokens: Sequence[str], at: int) -> bool:
    return tokens[at] == "and" and at + 1 < len(tokens) and tokens[at - 1].istitle() and tokens[at + 1].istitle()


def is_past(word: str) -> bool:
    """Return whether a word looks like a past tense or participle."""
    return word in _PAST_VERBS or (len(word) > 3 and word.endswith("ed") and not word.endswith("eed"))


def _is_verb(word: str, noun: str, following: str, wordnet: WordNet | None) -> bool:
    if following in AUXILIARIES or following == "of":
        return False
    if is_past(word):
        return bool(noun) or following in COMMON_FUNCTION_WORDS or not following.isalpha()
    if word.endswith("s") and noun and following in DETERMINERS:
        return True
    if wordnet is None:  # A plural is seldom followed by another noun.
        return re.search(r"[^siu]s$", noun) is not None and noun != "sports" and following != "?"
    if not (word.endswith("s") or noun.endswith("s") or word not in wordnet.morphy(word, "v")):
        return False
    verb, other = (
        sum(1 + wordnet.uses(base, pos) for pos in parts for base in wordnet.morphy(word, pos)) for parts in ("v", "na")
    )
    return verb > other and not word.endswith("ing")
