"""The role that each English word can have in a noun phrase, guessed without a tagger."""

import re
from collections import Counter
from enum import IntEnum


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


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CLOSED_CLASSES = {
    Role.COMMA: ",",
    Role.CONJUNCTION: "and or & /",
    Role.DETERMINER: "a an the its their his her our your my some many several various certain most all any each every "
    "another both numerous",
    Role.PREPOSITION: "in on at by for from with without within into onto to about above across against along among "
    "amongst around behind below beneath beside between beyond during except inside near off outside over per through "
    "throughout toward towards under upon via as like than including",
    Role.OF: "of",
    Role.OPENING: "( [",
    Role.CLOSING: ") ]",
    Role.HYPHEN: "-",
    Role.QUOTE: "\" ' “ ” ‘ « »",
    Role.OTHER: "i you he she it we they me him us them this that these those there here who whom whose which what "
    "when where why how whether if because although though while whereas since until unless after before but nor so "
    "yet not no never neither either none nothing something anything everything someone anyone everyone others other "
    "such am is are was were be been being has have had having do does did can could may might must shall should will "
    "would cannot also then thus however therefore now still just only even too often sometimes usually always "
    "already again ever once etc e g eg ie up down out itself themselves himself herself one ones rather instead "
    "together especially particularly notably mainly mostly namely perhaps become becomes became include includes",
}
FUNCTION_WORDS = {word: role for role, words in _CLOSED_CLASSES.items() for word in words.split()}
_KIND_NOUNS = _words(
    "kind kinds type types sort sorts form forms species genus genera variety varieties breed breeds class classes "
    "example examples style styles subspecies piece pieces"
)
_IRREGULAR_PLURALS = _words("people men women children feet teeth mice geese cattle bacteria fungi media")
#: Participles, adverbs and adjectives that follow a noun, as in "a fish native to Asia".
_AFTER_NOUNS = _words(
    "made found known born built held grown written taken given seen sold kept worn shown drawn spoken sung led won "
    "began came took gave went got grew brought eaten ate very more less quite well native similar able capable "
    "famous common due close responsible popular"
)
#: A small corpus cannot show that these are verbs.
_PLAIN_VERBS = _words(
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
    return 10 * sum(frequency[word] for word in FUNCTION_WORDS) >= frequency.total()


def role_of(token: str, uses: int, alone: int) -> Role:
    """Return the role of a word that was a whole noun phrase in `alone` of its `uses`."""
    word = token.lower()
    if word in FUNCTION_WORDS:
        return FUNCTION_WORDS[word]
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
