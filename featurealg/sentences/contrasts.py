"""Two sentences that are the same but for a "not", a number or an opposite.

What they share is one opaque part, so it need not be understood. That they contradict each other then rests on their
being about one case, which is an assumption. Nothing here ever gives "entailment".
"""

from collections.abc import Sequence

from featurealg.english import constructions, valency, words
from featurealg.english.morphology import base_form
from featurealg.english.quantities import TIMES, base_unit
from featurealg.english.senses_in_use import OPPOSITE_PREPOSITIONS
from featurealg.english.tokens import Token, Tree, text_of
from featurealg.logic.formulas import ADJECTIVE, ADVERB, VERB
from featurealg.sentences.grounds import Grounds, Proof
from featurealg.sentences.judgment import CONTRADICTION
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.readers.numbers import range_of, when
from featurealg.sentences.readers.reader import NotUnderstoodError
from featurealg.sentences.reading import Sentence

#: With one of these, a sentence and its contrast may each be true of something else.
_PARTIAL = constructions.phrase_set(
    "some some_of several several_of many many_of few few_of a_few a_lot_of sometimes often or either might could ?"
)
_NOT_ASSERTING = words.NEGATIONS | words.NEAR_NEGATIONS | words.HEDGES | words.CONDITIONALS
_NOT_ASSERTING |= constructions.phrase_set("may might could or either sometimes ?")
_OPENS_CLAUSE = words.WH_WORDS | words.CONDITIONALS | {"that", *constructions.SUBORDINATORS} - {"as", "after", "before"}
_KINDS = {"V": VERB, "J": ADJECTIVE, "R": ADVERB}


def contrast(premise: Sentence, hypothesis: Sentence, lexicon: Lexicon, is_alone: bool) -> Proof | None:
    trees = premise.tree, hypothesis.tree
    first, second = ([t for t in tree.tokens if t is not tree.tokens[-1] or t.word not in ".!"] for tree in trees)
    if abs(len(first) - len(second)) > 4 or (not is_alone and _is_indefinite(trees[0])):
        return None
    step = _denial(trees[0], first, second) or _denial(trees[1], second, first)
    differing = [at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a.word != b.word]
    if not step and len(first) == len(second) and len(differing) == 1 and all(map(_asserts, trees)):
        if _is_partial(first[: differing[0]], _PARTIAL):
            return None
        step = _other_number(trees, differing[0]) or _opposite(trees, differing[0], lexicon)
    is_adjacent = len(first) == len(second) and len(differing) == 2 and differing[1] == differing[0] + 1
    if not step and is_adjacent and all(map(_asserts, trees)) and not _is_partial(first[: differing[0]], _PARTIAL):
        step = _other_time(trees, differing[1])
    if not step:
        return None
    steps = [f"the sentences are the same, but {step}"]
    return Proof(
        CONTRADICTION,
        False,
        lambda: Grounds([premise], steps, ["both sentences speak of the same case, and it arises"]),
    )


def _is_indefinite(tree: Tree) -> bool:
    return tree.tokens[0].word in ("a", "someone", "something") and not any(t.word == "must" for t in tree.tokens)


def _denial(tree: Tree, plain: Sequence[Token], denied: Sequence[Token]) -> str:
    """Say where the second sentence denies the main verb of the first, if that is all that it does."""
    places, at, other = list[int](), 0, 0
    while at < len(plain) and other < len(denied):
        word, ahead = plain[at].word, [token.word for token in denied[other : other + 3]] + ["", ""]
        is_denied = ahead[1] in constructions.DENIALS and (at + 1 == len(plain) or plain[at + 1].word != ahead[1])
        if is_denied and word in words.AUXILIARIES and (word == ahead[0] or {word, ahead[0]} <= {"must", "may"}):
            places, other = [*places, at], other + 2
        elif is_denied and word != ahead[0] and ahead[0] in words.DO and _is_form(word, ahead[0], ahead[2]):
            places, other = [*places, at], other + 3
        elif word == ahead[0]:
            other += 1
        else:
            return ""
        at += 1
    if (at, other) != (len(plain), len(denied)) or not places or not _is_main(tree, places[0]):
        return ""
    verb = plain[places[0]]
    if any(plain[place].word != verb.word or verb.word not in ("must", "should") for place in places[1:]):
        return ""
    before, following = plain[: places[0] + 2], plain[min(places[0] + 1, len(plain) - 1)].word
    if verb.word in ("must", "should"):
        is_open = _is_partial(_since_comma(before[:-2]), _PARTIAL - {"or", "either"})
    else:
        head = verb.head if verb.relation in ("aux", "auxpass") else places[0]
        is_open = _is_partial(before[:-1], _PARTIAL) or following in ("sometimes", "often")
        is_open |= any(tree.tokens[child].word == "or" for child in tree.below(head, "cc"))
    if is_open or plain[-1].word == "?" or (verb.word == "may" and following in ("be", "have")):
        return ""
    return f'one denies "{verb.text}"'


def _is_partial(tokens: Sequence[Token], partial: frozenset[str]) -> bool:
    return any(t.word in partial or (t.quantity and not t.quantity.unit and t.quantity.sign != "=") for t in tokens)


def _since_comma(tokens: Sequence[Token]) -> Sequence[Token]:
    return tokens[max((at + 1 for at, token in enumerate(tokens) if token.word == ","), default=0) :]


def _is_form(word: str, auxiliary: str, base: str) -> bool:
    if auxiliary == "do":
        return word == base
    return word != base and base_form(word, "v") == base and word.endswith("s") == (auxiliary == "does")


def _is_main(tree: Tree, at: int) -> bool:
    token = tree.tokens[at]
    verb = token.head if token.relation in ("aux", "auxpass") else at
    while verb >= 0 and tree.tokens[verb].relation == "conj":
        verb = tree.tokens[verb].head
    if verb < 0 or tree.tokens[verb].head < 0:
        return True
    # Long requirements are often misparsed; but "must" is rare in a clause that no word opens.
    own = _since_comma(tree.tokens[:at])
    is_opened = any(t.word in _OPENS_CLAUSE or (t.tag[0] == "V" and t.lemma in valency.TAKES_CLAUSE) for t in own)
    return token.word in ("must", "should") and not is_opened


def _asserts(tree: Tree) -> bool:
    return not any(token.word in _NOT_ASSERTING for token in tree.tokens)


def _other_number(trees: Sequence[Tree], at: int) -> str:
    tokens = [tree.tokens[at] for tree in trees]
    first, second = (token.quantity for token in tokens)
    if (
        not first
        or not second
        or "about" in (first.sign, second.sign)
        or base_unit(first.unit)[0] != base_unit(second.unit)[0]
    ):
        return ""
    if first.unit in TIMES:
        return _other_time(trees, at)
    tree = trees[0] if first.sign == "=" else trees[1]
    head, root = tree.tokens[at].head, tree.roots[0]
    is_label = not first.unit and tree.tokens[at].relation == "nummod" and head < at
    # "Drivers over 70 must take a test" leaves room for another rule.
    is_general = any(
        tree.tokens[s].tag == "NNS" and s < at and tree.tokens[0].word != "the"
        for s in tree.below(root, "nsubj", "nsubjpass")
    )
    is_setting = 0 < at < root and (is_general or tree.tokens[0].word in ("every", "all", "each", "any", "for"))
    is_possible = any(token.word in ("can", "when") for token in tree.tokens[:at]) and tree.tokens[0].tag != "NNP"
    if is_label or is_setting or is_possible or range_of(first).meets(range_of(second)):
        return ""
    return f'"{tokens[0].text}" rules out "{tokens[1].text}"'


def _other_time(trees: Sequence[Tree], at: int) -> str:
    """A time after the verb is taken to date one event. In "in 2019 sales rose", it only sets the scene."""
    times = []
    for tree in trees:
        quantity, verb = tree.tokens[at].quantity, tree.tokens[at - 1].head
        if not quantity or quantity.unit not in TIMES or not 0 <= verb < at or not _is_main(tree, verb):
            return ""
        try:
            times.append(when(tree.tokens[at - 1].word, quantity, "", ()))
        except NotUnderstoodError:
            return ""
    if times[0].symbol != times[1].symbol or times[0].range.meets(times[1].range):
        return ""
    return " rules out ".join(f'"{text_of(tree.tokens[at - 1 : at + 1])}"' for tree in trees)


def _opposite(trees: Sequence[Tree], at: int, lexicon: Lexicon) -> str:
    first, second = (tree.tokens[at] for tree in trees)
    if any(token.word in ("can", "when") for token in trees[0].tokens):
        return ""
    is_on_verb = (
        first.relation in ("acomp", "prt", "prep", "advmod") and 0 <= first.head < at and _is_main(trees[0], first.head)
    )
    if not is_on_verb and not (
        first.tag[0] == "V" and (first.tag == second.tag or second.tag == "JJ") and _is_main(trees[0], at)
    ):
        return ""
    is_state = (
        at > 0 and trees[0].tokens[at - 1].lemma == "be" and lexicon.are_opposites(first.word, second.word, ADJECTIVE)
    )
    spelled = frozenset(constructions.CIRCUMSTANCES.get(token.word, token.word) for token in (first, second))
    kind = _KINDS.get(first.tag[0], "")
    is_opposite = (
        bool(kind) and first.tag[0] == second.tag[0] and lexicon.are_opposites(first.lemma, second.lemma, kind)
    )
    return f'"{first.text}" is the opposite of "{second.text}"' * (
        spelled in OPPOSITE_PREPOSITIONS or is_opposite or is_state
    )
