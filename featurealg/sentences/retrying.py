"""Which parses to doubt, and what to try in their place.

A small parser takes many verbs for nouns, as in "every eagle hunts". It does well once plain words stand in for them.
"""

import itertools
from collections.abc import Iterator
from typing import TypeAlias

from featurealg.sentences import english
from featurealg.sentences.morphology import base, is_known
from featurealg.sentences.tree import Token

#: The tag that each of some words is guessed to have, by its place.
Guess: TypeAlias = dict[int, str]
# The stand-ins. A past tense does for any finite verb, since it agrees with every subject and is never a noun.
_WITH_OBJECT = {"VBZ": "took", "VBP": "took", "VBD": "took", "VBG": "enjoying"}
_WITHOUT_OBJECT = {"VBZ": "came", "VBP": "came", "VBD": "came", "VBG": "smiling"}
_NOUNS = {"NN": "woman", "NNS": "women"}
_FINITE = ("VBZ", "VBP", "VBD", "MD")
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_BEFORE_NOUNS = ("DT", "IN", "TO", "PRP$", "POS", "CD", "HYPH", "MD")
_OPENS_OBJECT = ("DT", "NN", "JJ", "PRP", "CD")
_NOT_VERBAL = ("amod", "compound", "attr", "acomp", "pobj", "dobj")
_AUXILIARIES = ("be", "have", "do", "not", "n't")
_ARTICLES = ("a", "an", "the", "every")
_TRIES = 3
# Longer sentences give the parser enough context, and the guesses too many choices.
_MOST_TOKENS = 24


def guesses(tokens: list[Token]) -> list[Guess]:
    """Return other ways to read a sentence, the likeliest first; or none, if its parse is plausible."""
    if participles := [at for at, token in enumerate(tokens) if token.text[-3:] == "ing" and _is_missed(tokens, at)]:
        subjects = [at - 1 for at in participles if tokens[0].lemma == "there" and _is_only_noun(tokens[at - 1])]
        return [{at: "NNS" if _is_plural(tokens[at]) else "NN" for at in subjects} | dict.fromkeys(participles, "VBG")]
    if len(tokens) > _MOST_TOKENS or not _is_doubtful(tokens):
        return []
    forms = dict(_finite_forms(tokens))
    sure = {at: tag for at, tag in forms.items() if _is_surely_verb(tokens, at)}
    others = sorted(forms.keys() - sure.keys(), key=lambda at: -_likelihood(tokens, at))[: 2 * _TRIES]
    auxiliaries = sum(
        token.tag in _FINITE and at not in forms for at, token in enumerate(tokens) if not _follows_article(tokens, at)
    )
    lacking = max(_clauses(tokens) - len(sure) - auxiliaries, 0)
    choices = (
        more
        for count in (lacking, lacking + 1, lacking - 1)
        if count >= 0
        for more in itertools.combinations(others, count)
    )
    found = (sure | {at: forms[at] for at in more} for more in choices)
    return [_nouns(tokens, verbs) | verbs for verbs in itertools.islice(filter(None, found), _TRIES)]


def with_stand_ins(tokens: list[Token], guess: Guess) -> list[str]:
    """Return the words of a sentence, with one that no parser mistakes for each that is guessed at."""
    words = [token.text for token in tokens]
    for at, tag in guess.items():
        following = guess.get(at + 1) or (tokens[at + 1].tag if at + 1 < len(tokens) else "")
        has_object = following.startswith(_OPENS_OBJECT) or following in _FINITE
        words[at] = _NOUNS.get(tag) or (_WITH_OBJECT if has_object else _WITHOUT_OBJECT)[tag]
    return words


def bears_out(tokens: list[Token], guess: Guess) -> bool:
    """Return whether a second parse is plausible, and has each guessed word in the part that was guessed."""
    if any(tokens[at].tag[0] != tag[0] for at, tag in guess.items()):
        return False
    return "VBG" in guess.values() or (
        not _is_doubtful(tokens) and all(_agrees(tokens, *item) for item in guess.items())
    )


def _is_missed(tokens: list[Token], at: int) -> bool:
    """Return whether a word in "-ing" stands where a verb would, and was not taken for one."""
    token, before = tokens[at], tokens[at - 1]
    if not at or (token.tag == "VBG" and token.relation not in _NOT_VERBAL):
        return False
    if base(token.text, "verb") == token.text and (is_known(token.text, "noun") or token.tag[0] == "N"):
        return False
    if (token.tag, token.relation) == ("JJ", "acomp") and token.text in english.STATES:
        return False
    if before.tag == "RB" and at > 1:
        before = tokens[at - 2]
    is_existential, is_first = tokens[0].lemma == "there", all(other.tag != "VBG" for other in tokens[:at])
    if before.lemma == "be":
        return not is_existential
    if before.tag == "CC":
        return not is_first
    modifies = token.relation in ("amod", "compound")
    return (
        is_existential
        and is_first
        and (before.tag[:2] == "NN" or (before.tag[:2] == "JJ" and (not modifies or _is_only_noun(before))))
    )


def _is_only_noun(token: Token) -> bool:
    return token.tag[:2] in ("NN", "JJ") and is_known(token.lemma, "noun") and not is_known(token.lemma, "adj")


def _is_doubtful(tokens: list[Token]) -> bool:
    """Return whether a parse lacks a main clause, or a verb for each of its clauses."""
    roots = [at for at, token in enumerate(tokens) if token.head < 0]
    if len(roots) != 1:
        return len(roots) > 1 and not any(token.text in ".!?" for token in tokens[:-1])
    root = roots[0]
    if any(_is_out_of_place(tokens, at) for at in range(len(tokens))):
        return True
    if not tokens[root].tag.startswith(("V", "MD")):
        return True
    subject = next((at for at, t in enumerate(tokens) if t.head == root and t.relation in _SUBJECTS), None)
    if subject is None:
        return tokens[root].tag != "VB"
    before = tokens[subject - 1]
    if subject + 1 == root and before.head == subject and _is_plural(before):  # "Dogs chase" cats.
        return True
    return sum([token.tag in _FINITE for token in tokens]) < _clauses(tokens)


def _is_out_of_place(tokens: list[Token], at: int) -> bool:
    """Return whether a verb stands where a noun must, or the reverse."""
    text, _, tag, relation, head = tokens[at]
    if tag in _FINITE:
        return _follows_article(tokens, at) or relation in ("nsubj", "dobj", "pobj", "compound")
    if tag[:2] not in ("NN", "JJ"):
        return False
    if relation == "conj" and tag[0] == "N" and tokens[head].tag[0] == "V":
        return True
    return (relation != "amod" or text[-2:] != "ed") and _is_surely_verb(tokens, at)


def _clauses(tokens: list[Token]) -> int:
    """Return how many finite verbs a sentence needs, at least."""
    return 1 + sum(
        token.lemma in english.OPEN_CLAUSES
        or (token.lemma, token.relation) == ("that", "mark")
        or (token.lemma == "that" and token.relation != "det" and at > 0 and tokens[at - 1].tag[0] == "N")
        for at, token in enumerate(tokens)
    )


def _follows_article(tokens: list[Token], at: int) -> bool:
    return at > 0 and tokens[at - 1].lemma in _ARTICLES


def _is_surely_verb(tokens: list[Token], at: int) -> bool:
    """Return whether a word follows a noun, and can only be a verb."""
    word = tokens[at].text
    if not at or word[-3:] == "ing" or is_known(base(word, "noun"), "noun") or base(word, "verb") == word:
        return False
    follows = tokens[at - 1].tag.startswith(("N", "PRP", "W", "VBD", "VBZ")) or tokens[at - 1].relation == "nsubj"
    return follows and is_known(base(word, "verb"), "verb")


def _likelihood(tokens: list[Token], at: int) -> int:
    before, after = tokens[at - 1], tokens[min(at + 1, len(tokens) - 1)]
    agrees = before.tag[0] != "N" or _is_plural(before) == (base(tokens[at].text, "verb") == tokens[at].text)
    follows_subject = (
        before.tag.startswith(("N", "PRP", "W")) or before.lemma == "that" or _follows_article(tokens, at - 1)
    )
    ends_phrase = after.tag[:2] not in ("NN", "VB") or _is_plural(before)
    return 2 * agrees + 2 * follows_subject + ends_phrase + (tokens[at].tag in _FINITE)


def _finite_forms(tokens: list[Token]) -> Iterator[tuple[int, str]]:
    """Yield the place and tag of each word that could be a finite verb, but for auxiliaries."""
    for at in range(1, len(tokens)):
        token, before = tokens[at], tokens[at - 1]
        lemma = base(token.text, "verb")
        if not is_known(lemma, "verb") or token.text[-3:] == "ing" or token.tag in _BEFORE_NOUNS:
            continue
        is_auxiliary = lemma in _AUXILIARIES and token.relation.startswith("aux")
        if lemma == "be" or is_auxiliary or before.lemma in _AUXILIARIES:
            continue
        if before.tag in _BEFORE_NOUNS and before.lemma not in ("one", "that"):
            continue
        if lemma == token.text:
            yield at, "VBD" if lemma in english.UNCHANGED_IN_PAST else "VBP"
        elif token.text.endswith("s"):
            yield at, "VBZ"
        elif [after.text for after in tokens[at + 1 : at + 2]] != ["by"]:
            yield at, "VBD"


def _nouns(tokens: list[Token], verbs: Guess) -> Guess:
    """Return the words that must be nouns if some others are the verbs."""

    def is_noun(at: int, token: Token) -> bool:
        if at in verbs or token.lemma == "be" or not is_known(base(token.text.lower(), "noun"), "noun"):
            return False
        if token.tag in _FINITE and (at - 1 in verbs or _follows_article(tokens, at)):
            return True
        opens_phrase = at == 0 or _follows_article(tokens, at)
        return at + 1 in verbs and (token.tag[0] == "N" or (opens_phrase and token.tag[0] in "VJ"))

    return {at: "NNS" if _is_plural(token) else "NN" for at, token in enumerate(tokens) if is_noun(at, token)}


def _is_plural(token: Token) -> bool:
    word = token.text.lower()
    if token.tag == "PRP":
        return word not in ("he", "she", "it")
    if word in english.UNCHANGED_IN_PLURAL and token.text[0].isupper():  # With no article before it.
        return True
    singular = base(word, "noun")
    return token.tag in ("NNS", "NNPS") or (singular != word and word[-2:] != "ss" and is_known(singular, "noun"))


def _agrees(tokens: list[Token], verb: int, tag: str) -> bool:
    subject = next((at for at, t in enumerate(tokens) if t.head == verb and t.relation == "nsubj"), None)
    if subject is None or tag not in ("VBZ", "VBP") or tokens[subject].tag[0] not in "NP":
        return True
    is_joined = any(token.head == subject and token.relation == "conj" for token in tokens)
    return is_joined or _is_plural(tokens[subject]) == (tag == "VBP")
