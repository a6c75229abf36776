"""What a bag of words cannot see. An entailer abstains on such pairs, since its scores would be confident and wrong.

The word lists are English. A single word is always judged as a word, even "not".
"""

import itertools
import re
from typing import NamedTuple

import numpy as np

from featurealg.algebra.space import Space
from featurealg.english import words as english
from featurealg.english.morphology import is_participle
from featurealg.english.nouns import hedging_modifier
from featurealg.english.words import negations
from featurealg.entailer.matches import Sides
from featurealg.phrases.lookup import Text
from featurealg.runtime.blocks import Array

ADVICE = "fa.Reasoner reads the grammar of sentences."
UNSEEN = "match scores cannot see what"
#: Words that turn or block entailment wherever they stand: "all dogs bark" does not entail "all animals bark".
_ANYWHERE = {
    "a quantifier": english.NOT_UPWARD,
    '"or"': english.DISJUNCTIONS,
    "a condition": english.CONDITIONALS,
    "a negation": english.NEAR_NEGATIONS,
    "a hedge": english.HEDGES | english.REMOTE_MODALS,
}
#: These are nouns too, so they count only inside a phrase.
_MODALS = english.MODALS - english.REMOTE_MODALS - {"will", "shall"}
_PASSIVE_AUXILIARIES = english.BE | english.GET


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
    reasons[at] = [_reason(readings[u], readings[v]) for u, v in zip(left, right, strict=True)]
    return reasons


def blind_spot(texts: tuple[str, str], lemmas: tuple[list[str], list[str]]) -> str | None:
    """Return why one pair cannot be judged word by word, or None."""
    return _reason(*map(_read, texts, lemmas)) if max(map(len, lemmas)) > 1 else None


def doubtful_modifier(texts: tuple[str, str]) -> str | None:
    """Return why a verdict, which is warier than a score, cannot pass over a modifier; or None."""
    return f"{UNSEEN} a hedge does" if any(map(hedging_modifier, texts)) else None


def _reason(first: _Reading, second: _Reading) -> str | None:
    what = _unseen(first, second)
    return what and f"{UNSEEN} {what} does"


def _read(text: str, lemmas: list[str]) -> _Reading:
    words = [word for word in lemmas if word not in english.ARTICLES]
    if negations(text):
        return _Reading(words, "a negation")
    # Lemmas lose what marks a passive, and turn "most" into "much".
    typed = re.findall(r"\w+", text.lower())
    for what, signs in _ANYWHERE.items():
        if not signs.isdisjoint(typed):
            return _Reading(words, what)
    if not english.DENYING_PREFIXES.isdisjoint(typed[:-1]) or not english.DENYING_SUFFIXES.isdisjoint(
        re.findall(r"(?<=\w-)\w+", text.lower())
    ):
        return _Reading(words, "an affix")
    if not english.NEVER_SUBSECTIVE.isdisjoint([*typed[:-1], *text.lower().split()[:-1]]) or not _MODALS.isdisjoint(
        typed[1:-1]
    ):
        return _Reading(words, "a hedge")
    for first, second in itertools.pairwise(word for word in typed if not word.endswith("ly")):
        if (first in _PASSIVE_AUXILIARIES and is_participle(second)) or (second == "by" and is_participle(first)):
            return _Reading(words, "a passive")
    return _Reading(words, "a non-factive verb" if _takes_clause(words, typed) else None)


def _takes_clause(words: list[str], typed: list[str]) -> bool:
    """Return whether a non-factive verb has more than a plain object. "plan allows change" has no such verb."""
    for at in (at for at, word in enumerate(words[:-1]) if word in english.NON_FACTIVE_VERBS):
        rest = words[at + 1 :]
        if rest[0] in ("to", "that") or (at if len(rest) > 1 else typed[-1].endswith("ing")):
            return True
    return False


def _unseen(first: _Reading, second: _Reading) -> str | None:
    if first == second:
        return None
    if hidden := first.hidden or second.hidden:
        return hidden
    u, v = first.words, second.words
    if len(u) != len(v) and not english.NON_FACTIVE_VERBS.isdisjoint(u[1:-1] + v[1:-1]):
        return "a non-factive verb"
    shared = {word for word in set(u).intersection(v) if u.count(word) == v.count(word) == 1}
    if sorted(u) == sorted(v) or [word for word in u if word in shared] != [word for word in v if word in shared]:
        return "word order"
    return "a word's role" if _unlinked(u, v) or _unlinked(v, u) else None


def _unlinked(words: list[str], others: list[str]) -> bool:
    """Return whether the other side keeps a word that follows a link here, and drops the link."""
    links = (at for at, word in enumerate(words) if at and word in english.LINKS and word not in others)
    return any(not set(words[at + 1 :]).isdisjoint(others) for at in links)
