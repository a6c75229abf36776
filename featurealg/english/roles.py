"""The role that each English word can have in a noun phrase, guessed without a tagger."""

import re
from collections import Counter
from enum import IntEnum

from featurealg.english import words as english
from featurealg.english.words import word_set


class Role(IntEnum):
    """The roles from `NAME` on are those of content words."""

    END = 0  # Of a sentence.
    OTHER = 1
    COMMA = 2
    CONJUNCTION = 3
    DETERMINER = 4
    PREPOSITION = 5
    OF = 6
    OPENING = 7
    CLOSING = 8
    HYPHEN = 9
    QUOTE = 10
    NAME = 11
    NOUN = 12
    KIND = 13  # In "a kind of fish", the head is "fish".
    PLURAL = 14
    ADJECTIVE = 15
    VERB = 16  # Or an adverb. Either may come before a noun, but ends its phrase after one.


#: These open a clause or follow a verb as often as they open a phrase.
_NO_PREPOSITIONS = word_set("before after since until up down out")
#: These can be adjectives, as in "a few fish".
_AMOUNTS = word_set("few fewer fewest much less least")
_ADVERBS = word_set(
    "thus however therefore now still just only even too often sometimes usually always already again ever once rather "
    "instead together especially particularly notably mainly mostly namely perhaps here"
)
_OTHERS = word_set("others other such one ones having etc e g eg ie become becomes became include includes")
#: A word that is in several classes has the last one's role.
_CLOSED_CLASSES = {
    Role.OTHER: (english.FUNCTION_WORDS - _AMOUNTS) | _ADVERBS | _OTHERS,
    Role.COMMA: word_set(","),
    Role.CONJUNCTION: word_set("and or & /"),
    Role.DETERMINER: (english.DETERMINERS | english.QUANTIFIERS | {"certain"})
    - (english.DEMONSTRATIVES | english.NEGATIONS | english.DISJUNCTIONS | _AMOUNTS),
    Role.PREPOSITION: english.PREPOSITIONS - _NO_PREPOSITIONS,
    Role.OF: word_set("of"),
    Role.OPENING: word_set("( ["),
    Role.CLOSING: word_set(") ]"),
    Role.HYPHEN: word_set("-"),
    Role.QUOTE: word_set("\" ' “ ” ‘ « »"),
}
#: The role of each word that is no content word.
CLOSED_ROLES = {word: role for role, words in _CLOSED_CLASSES.items() for word in sorted(words)}
_KIND_NOUNS = word_set(
    "kind kinds type types sort sorts form forms species genus genera variety varieties breed breeds class classes "
    "example examples style styles subspecies piece pieces"
)
_IRREGULAR_PLURALS = word_set("people men women children feet teeth mice geese cattle bacteria fungi media")
#: Participles, adverbs and adjectives that follow a noun, as in "a fish native to Asia".
_AFTER_NOUNS = word_set(
    "made found known born built held grown written taken given seen sold kept worn shown drawn spoken sung led won "
    "began came took gave went got grew brought eaten ate very more less quite well native similar able capable "
    "famous common due close responsible popular"
)
#: A small corpus cannot show that these are verbs.
_PLAIN_VERBS = word_set(
    "live eat swim grow make give take get come see know find keep bring begin appear occur exist contain provide "
    "produce require allow tend seem remain depend belong consist prefer thrive feed sing sleep bloom breathe sit "
    "speak write read say tell think want need help"
)
_PLURAL = re.compile(r"..+[^su'i]s")
_VERB = re.compile(r"..+[^e]ed|...+ly|.*n't")
_GERUND = re.compile(r".*[aeiouy].*ing")
_ADJECTIVE = re.compile(r".*\d.*|...+(?:ous|ful|less|ical|[ai]ble)")
#: A noun is a whole phrase, as in "the salmon is", in at least this share of its uses.
_NOUN_SHARE = 0.04
#: So many uses weigh as much as a word's ending does.
_PRIOR_USES = 20


def is_english(frequency: Counter[str]) -> bool:
    """Function words are nearly half of English prose, and few of them are words of another language."""
    return 10 * sum(frequency[word] for word in CLOSED_ROLES) >= frequency.total()


def role_of(token: str, uses: int, alone: int) -> Role:
    """Return the role of a word that was a whole noun phrase in `alone` of its `uses`."""
    word = token.lower()
    if word in CLOSED_ROLES:
        return CLOSED_ROLES[word]
    if word in _KIND_NOUNS:
        return Role.KIND
    if word in _AFTER_NOUNS:
        return Role.VERB
    verb, adjective = word.removesuffix("s") in _PLAIN_VERBS or _VERB.fullmatch(word), _ADJECTIVE.fullmatch(word)
    prior = 0 if verb or adjective else 2 * _NOUN_SHARE
    if word[0].isdigit() or word.endswith("'s"):
        return Role.ADJECTIVE
    if (alone + prior * _PRIOR_USES) / (uses + _PRIOR_USES) >= _NOUN_SHARE:
        if word in _IRREGULAR_PLURALS or _PLURAL.fullmatch(word):
            return Role.PLURAL
        return Role.NOUN if token == word else Role.NAME
    if token != word and not verb:
        return Role.NAME
    return Role.VERB if verb or _GERUND.fullmatch(word) or _PLURAL.fullmatch(word) else Role.ADJECTIVE
