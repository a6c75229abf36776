"""A hypothesis that is its premise with more modifiers, each at a downward position.

Only the premise has to be read. What is added is one opaque part, which is assumed to narrow the word that it joins.
"""

import difflib
from collections.abc import Sequence

from featurealg.english import constructions, valency, words
from featurealg.english.morphology import degree
from featurealg.english.tagging import uses_of
from featurealg.english.tokens import Token, Tree, text_of
from featurealg.logic.formulas import DOWN
from featurealg.sentences.drafts import Assumption, Occasion, settle
from featurealg.sentences.grounds import Grounds, Proof, quoted
from featurealg.sentences.judgment import ENTAILMENT
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.reader import TURNING
from featurealg.sentences.reading import Sentence

_CHANGING = words.NON_SUBSECTIVE - {"possible", "potential"} | valency.DIMINISHING | valency.RANKING
_HARMLESS = constructions.phrase_set("and , any very really")
_OPENING = (
    (constructions.PREPOSITIONS - constructions.phrase_set("until before as like since out off up down"))
    | constructions.CIRCUMSTANTIAL_ADVERBS
    | constructions.EXPLETIVES
    | constructions.phrase_set("who which that and")
) - {"anymore", "again", "yet"}


def by_additions(premise: Sentence, hypothesis: Sentence, lexicon: Lexicon) -> Proof | None:
    short, long = (_without_stop(each.tree.tokens) for each in (premise, hypothesis))
    if len(short) >= len(long):
        return None
    matcher = difflib.SequenceMatcher(None, *([token.word for token in each] for each in (short, long)), autojunk=False)
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    if any(kind != "insert" for kind, *_ in changes):
        return None
    polarities, steps, assumptions = settle(premise.draft, _if_denied).polarities, [], []
    for _, at, _, start, end in changes:
        added = [token for token in long[start:end]]
        heads = _noun_after(premise.tree, at, added, lexicon) or _heads_before(premise.tree, at, added, hypothesis.tree, start)
        if not heads or any(polarities.get(head) != DOWN for head in heads):
            return None
        said = quoted(text_of(added).strip(" ,"))
        steps.append(f"add {said} at a downward position")
        assumptions.append(f'{said} only narrows "{short[heads[0]].text}"')
    return Proof(ENTAILMENT, False, lambda: Grounds([premise], steps, assumptions))


def _without_stop(tokens: Sequence[Token]) -> Sequence[Token]:
    return tokens[:-1] if tokens[-1].word in (".", "!") else tokens


def _if_denied(assumption: Assumption, polarity: int) -> bool:
    return polarity == DOWN and assumption.occasion in (Occasion.IF_DENIED, Occasion.DEFINITE)


def _noun_after(tree: Tree, at: int, added: list[Token], lexicon: Lexicon) -> list[int]:
    """Return the noun that some words would stand before as its modifiers."""
    if at >= len(tree.tokens) or (at and tree.tokens[at - 1].tag == "NNP"):
        return []
    noun = tree.tokens[at].head if tree.tokens[at].relation in ("amod", "compound") else at
    token = tree.tokens[noun]
    if token.tag not in ("NN", "NNS") or token.word in constructions.INDEFINITES or any(t.word in TURNING for t in added):
        return []
    for each in added:
        word = each.word.lower()
        is_content = any(tag in ("JJ", "NN", "NNS", "NNP", "VBN", "VBG", "RB") for tag in uses_of(each.word, False))
        if not (is_content or word in _HARMLESS) or word in _CHANGING or degree(word) or word.split("-")[0] in words.DENYING_PREFIXES:
            return []
        if lexicon.is_likeness(word, token.lemma):
            return []
    entry = f"{added[-1].word.lower()} {token.lemma}"
    is_idiom = lexicon.is_entry(entry, token.lemma, added[-1].tag[0] == "J") and not lexicon.is_kind_of_its_head(entry, token.lemma)
    return [] if is_idiom or added[-1].word in ("and", ",") else [noun]


def _heads_before(tree: Tree, at: int, added: list[Token], longer: Tree, start: int) -> list[int]:
    """Return the words that a phrase may modify if it follows them, the nearest first."""
    added = [token for token in added if token.word != ","]
    if not at or not added or any(token.word in TURNING - {"or"} or token.word in constructions.SUBORDINATORS for token in added):
        return []
    first = added[0]
    is_participle = first.tag in ("VBG", "VBN") and first.relation == "acl"
    is_clause = longer.tokens[start].relation == "nsubj" and longer.tokens[longer.tokens[start].head].relation == "relcl"
    if not (first.word in _OPENING or is_participle or is_clause) or (first.word in constructions.PARTICLES and len(added) == 1):
        return []
    if any(token.lemma in valency.FANCIES | valency.LIKENESSES for token in added) or (first.word == "and" and any(t.relation.startswith("nsubj") for t in added)):
        return []
    last = tree.tokens[at - 1]
    if last.tag[0] not in "NVJRP" or last.word in valency.OF_ABSENCE | valency.NEGATIVE_NOUNS or last.relation in ("amod", "compound", "aux", "neg"):
        return []
    heads, head = [], at - 1
    while 0 <= head < at and not (heads and tree.tokens[heads[-1]].tag[0] == "V"):
        token = tree.tokens[head]
        heads += [head] * (token.tag in ("NN", "NNS", "JJ") or (token.tag[0] == "V" and token.lemma != "be"))
        head = token.head
    # After a noun, a relative clause or "of" can be only the noun's.
    return heads[:1] if (first.word in ("of", "who", "which", "that") or is_clause) and last.tag in ("NN", "NNS") else heads
