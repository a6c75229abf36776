"""A hypothesis that is its premise with more modifiers, each at a downward position.

Only the premise has to be read. What is added is one opaque part, which is assumed to narrow the word that it joins.
"""

from collections.abc import Sequence
from typing import NamedTuple

from featurealg.english import constructions, valency, words
from featurealg.english.tagging import uses_of
from featurealg.english.tokens import Token, Tree, text_of
from featurealg.logic.formulas import DOWN, OPAQUE, Atom, walk
from featurealg.sentences.attachment import differences, with_words
from featurealg.sentences.drafts import Assumption, Occasion, settle
from featurealg.sentences.grounds import Grounds, quoted
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.readers.reader import TURNING
from featurealg.sentences.reading import Sentence

_CHANGING = words.NON_SUBSECTIVE - {"possible", "potential"} | valency.DIMINISHING | valency.RANKING
_HARMLESS = constructions.phrase_set("and , any a the very really more such") | words.POSSESSIVES
_OPENING = (
    (constructions.PREPOSITIONS - constructions.phrase_set("until before as since out off up down"))
    | constructions.CIRCUMSTANTIAL_ADVERBS
    | constructions.EXPLETIVES
    | constructions.phrase_set("who which that and")
) - {"again", "before", "anymore", "yet"}
#: Who is in no city is in the center of none, and who drinks no poison drinks no bottle of it.
_PARTS = valency.PORTIONS | constructions.phrase_set(
    "piece slice kind sort type part center middle edge end top morning evening bottle cup glass bowl drop bit game"
)


class Addition(NamedTuple):
    tokens: Sequence[Token]
    #: Its place in the longer sentence, and that of the token after it in the shorter.
    start: int
    at: int


def without_additions(premise: Sentence, hypothesis: Sentence, lexicon: Lexicon) -> tuple[Sentence, Grounds] | None:
    """Return the hypothesis without what it adds to the premise, if it follows from that; and on what grounds."""
    short, long = (_without_stop(each.tree.tokens) for each in (premise, hypothesis))
    changes = [change for change in differences(short, long) if change[0] != "equal"]
    kept, additions = list(long), list[Addition]()
    for _, at, until, start, end in changes:
        extra = (end - start) - (until - at)
        if extra < 0:
            return None
        # Where a word is also replaced, it is taken to be the last.
        additions += [Addition(long[start : start + extra], start, at)] * bool(extra)
    for addition in reversed(additions):
        del kept[addition.start : addition.start + len(addition.tokens)]
    tree = with_words(premise.tree, kept) if additions else None
    if tree is None:
        return None
    shorter = premise if [t.word for t in kept] == [t.word for t in short] else hypothesis.with_tree(tree)
    polarities, steps, assumptions = _polarities(shorter), [], []
    for addition in additions:
        heads = _noun_after(tree, addition, lexicon) or _heads_before(tree, addition, hypothesis.tree)
        if not heads or any(polarities.get(head) != DOWN for head in heads):
            return None
        said = quoted(text_of(addition.tokens).strip(" ,"))
        steps.append(f"add {said} at a downward position")
        assumptions.append(f'{said} only narrows "{tree.tokens[heads[0]].text}"')
    return shorter, Grounds([], steps, assumptions)


def _without_stop(tokens: Sequence[Token]) -> Sequence[Token]:
    return tokens[:-1] if tokens[-1].word in (".", "!") else tokens


def _polarities(sentence: Sentence) -> dict[int, int]:
    """Return the polarity of each word, and of the place of each name and of each noun in an opaque phrase."""

    def assumes(assumption: Assumption, polarity: int) -> bool:
        return polarity == DOWN and assumption.occasion in (Occasion.IF_DENIED, Occasion.DEFINITE)

    settled, tree = settle(sentence.draft, assumes), sentence.tree
    polarities = dict(settled.polarities)
    for part, polarity in walk(settled.formula):
        if isinstance(part, Atom) and part.symbol.kind == OPAQUE and len(part.args) == 1 and len(part.places) == 2:
            modifier, noun = part.places
            is_former = tree.tokens[modifier].word in words.NON_SUBSECTIVE and tree.tokens[modifier].head == noun
            polarities |= {noun: polarity} if is_former else {}
    for at, token in enumerate(tree.tokens):
        if token.tag == "NNP" and token.relation in ("dobj", "pobj") and token.head in polarities:
            polarities[at] = polarities[token.head]
    return polarities


def _noun_after(tree: Tree, addition: Addition, lexicon: Lexicon) -> list[int]:
    """Return the noun that some words would stand before as its modifiers."""
    added, _, at = addition
    if at >= len(tree.tokens) or (at and tree.tokens[at - 1].tag == "NNP" and tree.tokens[at - 1].head == at):
        return []
    noun = tree.tokens[at].head if tree.tokens[at].relation in ("amod", "compound", "det") else at
    token, spelled = tree.tokens[noun], [each.word for each in added]
    if token.tag[:2] != "NN" or token.word in constructions.INDEFINITES or not TURNING.isdisjoint(spelled):
        return []
    if spelled[-1] == "of" and len(added) > 1 and spelled[-2] in _PARTS:
        spelled = spelled[:-2]
    elif spelled[-1] in ("and", ",") or tree.tokens[at].relation == "det":
        return []
    if not all(word in _HARMLESS or _only_narrows(word, token, lexicon) for word in spelled):
        return []
    entry = f"{added[-1].word.lower()} {token.lemma}"
    is_entry = lexicon.is_entry(entry, token.lemma, added[-1].tag[0] == "J")
    return [] if is_entry and not lexicon.is_kind_of_its_head(entry, token.lemma) else [noun]


def _only_narrows(word: str, noun: Token, lexicon: Lexicon) -> bool:
    tags = uses_of(word, False).keys()
    if noun.tag == "NNP" and not (word.islower() and "JJ" in tags):  # West Virginia is no part of Virginia.
        return False
    is_changing = word.lower() in _CHANGING or word.split("-")[0] in words.DENYING_PREFIXES or "JJS" in tags
    return bool(tags - {"VB", "VBP", "VBZ"}) and not is_changing and not lexicon.is_likeness(word, noun.lemma)


def _heads_before(tree: Tree, addition: Addition, longer: Tree) -> list[int]:
    """Return the words that a phrase may modify if it follows them, the nearest first."""
    added, at = [token for token in addition.tokens if token.word != ","], addition.at
    if not at or not added or not _is_modifier(added):
        return []
    first, last = added[0], tree.tokens[at - 1]
    is_clause = first.relation == "nsubj" and longer.tokens[first.head].relation == "relcl"
    is_participle = first.tag in ("VBG", "VBN") and first.relation == "acl"
    is_purpose = first.word == "to" and first.relation == "aux"
    is_manner = first.tag == "RB" and first.word.endswith("ly") and first.word not in constructions.LIMITING_ADVERBS
    if not (first.word in _OPENING or is_participle or is_clause or is_purpose or is_manner):
        return []
    if last.word in valency.OF_ABSENCE | valency.NEGATIVE_NOUNS or last.relation in (
        "amod",
        "compound",
        "aux",
        "neg",
        "det",
        "poss",
        "prep",
    ):
        return []
    heads, head = list[int](), at - 1
    while 0 <= head < at and not (heads and tree.tokens[heads[-1]].tag[0] == "V"):
        token = tree.tokens[head]
        heads += [head] * (token.tag in ("NN", "NNS", "JJ") or (token.tag[0] == "V" and token.lemma != "be"))
        head = token.head
    if first.word == "and" and (
        not heads or (tree.tokens[heads[-1]].tag[0] not in "VJ" and tree.tokens[heads[-1]].relation != "attr")
    ):
        return []  # "All boys and girls" are more than all boys.
    # After a noun, a relative clause or "of" can be only the noun's; and so can any phrase after "without" and a noun.
    is_own = (
        first.word in ("of", "who", "which", "that")
        or is_clause
        or (tree.tokens[last.head].word == "without" and first.word != "and")
    )
    return heads[:1] if is_own and last.tag in ("NN", "NNS") else heads


def _is_modifier(added: Sequence[Token]) -> bool:
    """Return whether a phrase has nothing that could make it a condition, a fiction, a particle or a clause."""
    if len(added) == 1 and added[0].word in constructions.PARTICLES:
        return False
    if added[0].word == "and" and any(token.relation.startswith("nsubj") for token in added):
        return False
    return not any(
        token.word in TURNING
        or token.word in constructions.SUBORDINATORS
        or token.lemma in valency.FANCIES | valency.LIKENESSES
        for token in added
    )
