"""What a bag of words cannot see. An entailer abstains on such pairs, since its scores would be confident and wrong.

The word lists are English. A single word is always judged as a word, even "not".
"""

import itertools
import re
from typing import NamedTuple

import numpy as np

from featurealg.algebra.space import Space
from featurealg.entailer.matches import Sides
from featurealg.phrases.lookup import Text, negations
from featurealg.runtime.blocks import Array

ADVICE = "fa.Reasoner reads the grammar of sentences."


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: Words that turn or block entailment wherever they stand: "all dogs bark" does not entail "all animals bark".
_ANYWHERE = {
    "a quantifier": _words("all every each any most few fewer fewest only both exactly everyone everybody everything")
    | _words("anyone anybody anything less least except"),
    '"or"': _words("or either"),
    "a condition": _words("if unless whether whenever"),
    "a negation": _words("hardly scarcely barely rarely seldom"),
    "a hedge": _words("perhaps maybe possibly probably allegedly supposedly reportedly almost might could would"),
}
#: Adjectives after which the noun need not hold.
_PRIVATIVE = _words("fake former alleged counterfeit imaginary fictional fictitious supposed pretend phony")
#: Affixes that the tokenizer parts from their word, which then seems to be included: "non-toxic", "sugar-free".
_PREFIXES, _SUFFIXES = _words("non un anti ex pseudo quasi semi mock faux"), _words("free proof like")
_MODALS = _words("may can must should")
#: Verbs that do not vouch for what follows them.
_NON_FACTIVE = _words(
    "deny doubt refuse fail pretend claim say believe think suppose imagine dream hope wish want try attempt plan "
    "intend promise expect suspect fear allege assume seem appear forget avoid prevent forbid prohibit stop lack "
    "decline neglect hesitate threaten suggest"
)
_BE = _words("am is are was were be been being get gets got")
_PARTICIPLE = re.compile(r"\w{2,}ed|\w+(?:aken|iven|itten|oken|olen|osen|aten|idden|own|awn|ought|aught)|\w{2,}orn")
_IRREGULAR = _words("hit cut hurt put shot fed led held kept lost made met paid sent sold told seen sung built won")
#: Words that set what follows apart from the main claim: "the owner of a dog barks" does not say that a dog does.
_LINKS = _words("that which who whom whose of by with near behind beside from to for about against than before after")
_ARTICLES = _words("a an the")


class _Reading(NamedTuple):
    """A side's words without articles, and what hides its meaning whatever the other side is."""

    words: list[str]
    hidden: str | None = None


def blind_spots(space: Space, texts: list[Text] | None, sides: Sides) -> Array:
    """Return for each pair why it cannot be judged, or None. `sides.phrases` holds the rows of `texts`."""
    reasons, (rows, starts), lengths = np.full(len(sides.left), None, object), sides.phrases, sides.phrases.lengths
    at = np.flatnonzero(np.maximum(lengths[sides.left], lengths[sides.right]) > 1)
    if texts is None or not len(at):
        return reasons
    left, right = sides.left[at].tolist(), sides.right[at].tolist()
    labels = {row: space.words[row] for row in np.unique(rows).tolist()}
    lemmas, bounds = [labels[row] for row in rows.tolist()], starts.tolist()
    readings = {n: _read(str(texts[n]), lemmas[bounds[n] : bounds[n + 1]]) for n in {*left, *right}}
    unseen = (_unseen(readings[u], readings[v]) for u, v in zip(left, right, strict=True))
    reasons[at] = [what and f"match scores cannot see what {what} does" for what in unseen]
    return reasons


def _read(text: str, lemmas: list[str]) -> _Reading:
    words = [word for word in lemmas if word not in _ARTICLES]
    if negations(text):
        return _Reading(words, "a negation")
    # Lemmas lose what marks a passive, and turn "most" into "much".
    typed = re.findall(r"\w+", text.lower())
    for what, signs in _ANYWHERE.items():
        if not signs.isdisjoint(typed):
            return _Reading(words, what)
    if not _PREFIXES.isdisjoint(typed[:-1]) or not _SUFFIXES.isdisjoint(re.findall(r"(?<=\w-)\w+", text.lower())):
        return _Reading(words, "an affix")
    if not _PRIVATIVE.isdisjoint(typed[:-1]) or not _MODALS.isdisjoint(typed[1:-1]):
        return _Reading(words, "a hedge")
    for first, second in itertools.pairwise(word for word in typed if not word.endswith("ly")):
        if (first in _BE and _is_participle(second)) or (second == "by" and _is_participle(first)):
            return _Reading(words, "a passive")
    return _Reading(words, "a non-factive verb" if _takes_clause(words, typed) else None)


def _takes_clause(words: list[str], typed: list[str]) -> bool:
    """Return whether a non-factive verb has more than a plain object. "plan allows change" has no such verb."""
    for at in (at for at, word in enumerate(words[:-1]) if word in _NON_FACTIVE):
        rest = words[at + 1 :]
        if rest[0] in ("to", "that") or (at if len(rest) > 1 else typed[-1].endswith("ing")):
            return True
    return False


def _is_participle(word: str) -> bool:
    return word in _IRREGULAR or bool(_PARTICIPLE.fullmatch(word))


def _unseen(first: _Reading, second: _Reading) -> str | None:
    if first == second:
        return None
    if hidden := first.hidden or second.hidden:
        return hidden
    u, v = first.words, second.words
    if len(u) != len(v) and not _NON_FACTIVE.isdisjoint(u[1:-1] + v[1:-1]):
        return "a non-factive verb"
    shared = {word for word in set(u).intersection(v) if u.count(word) == v.count(word) == 1}
    if sorted(u) == sorted(v) or [word for word in u if word in shared] != [word for word in v if word in shared]:
        return "word order"
    return "a word's role" if _unlinked(u, v) or _unlinked(v, u) else None


def _unlinked(words: list[str], others: list[str]) -> bool:
    """Return whether the other side keeps a word that follows a link here, and drops the link."""
    links = (at for at, word in enumerate(words) if at and word in _LINKS and word not in others)
    return any(not set(words[at + 1 :]).isdisjoint(others) for at in links)
