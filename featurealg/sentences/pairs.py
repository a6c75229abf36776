"""One premise and one hypothesis: a proof by edits, first with no assumption and then with those of the default."""

import functools
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from featurealg.english import constructions
from featurealg.english.tagging import category, is_animate
from featurealg.logic.boxes import Box, box_of
from featurealg.logic.edits import Link, TooHardError, refute
from featurealg.logic.formulas import ADJECTIVE, NOUN, SCALE, VERB, Not, Symbol, is_name
from featurealg.sentences.additions import without_additions
from featurealg.sentences.assuming import Policy
from featurealg.sentences.attachment import built_like, lowered
from featurealg.sentences.background import Fact, modal_facts, name_facts, opposition
from featurealg.sentences.contrasts import contrast
from featurealg.sentences.drafts import Assumption, Occasion, Settled
from featurealg.sentences.grounds import HYPOTHESIS, Grounds, Proof, edit_steps
from featurealg.sentences.judgment import CONTRADICTION, ENTAILMENT
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.paraphrases import PARAPHRASED, paraphrase_facts
from featurealg.sentences.reading import Sentence

_BUILT_ALIKE = "the two sentences are built alike, though they were parsed differently"
_GENERAL = constructions.phrase_set("or every all each any no anyone everyone whoever")


class _Words(NamedTuple):
    """A lexicon, as the search for edits asks it."""

    lexicon: Lexicon
    is_strict: bool

    def includes(self, narrow: Symbol, broad: Symbol) -> bool:
        inclusion = self.lexicon.link(narrow, broad)
        return inclusion is not None and not (self.is_strict and inclusion.assumption)

    def excludes(self, first: Symbol, second: Symbol) -> bool:
        return not self.is_strict and self.lexicon.opposed(first, second)


class _Found(NamedTuple):
    settled: list[Settled]
    facts: list[Fact]
    links: list[Link]


def same_words(premise: Sentence) -> Proof:
    return Proof(ENTAILMENT, True, lambda: Grounds([premise], ["the sentences are the same, word for word"]))


def prove_pair(
    premise: Sentence, hypothesis: Sentence, lexicon: Lexicon, strict: bool, is_alone: bool = True
) -> Proof | None:
    """Return a proof that one sentence entails or contradicts another. Unless it `is_alone`, more is said around it."""
    if premise.wording == hypothesis.wording and not premise.earlier:
        return same_words(premise)
    for is_strict in (True, False)[: 2 - strict]:
        if proof := _by_edits([premise, hypothesis], lexicon, is_strict, is_alone):
            return proof
    if strict:
        return None
    if proof := contrast(premise, hypothesis, lexicon, is_alone) or _with_additions(
        premise, hypothesis, lexicon, is_alone
    ):
        return proof
    for first, second, why in _other_parses(premise, hypothesis):
        if proof := _by_edits([first, second], lexicon, False, is_alone, (premise, why)):
            return proof
    return None


def _other_parses(premise: Sentence, hypothesis: Sentence) -> Iterator[tuple[Sentence, Sentence, str]]:
    shared = set(premise.wording) & set(hypothesis.wording)
    if len(shared) + 3 < min(len(set(premise.wording)), len(set(hypothesis.wording))):
        return
    if tree := built_like(premise.tree, hypothesis.tree):
        yield premise, hypothesis.with_tree(tree), _BUILT_ALIKE
    if tree := built_like(hypothesis.tree, premise.tree):
        yield premise.with_tree(tree), hypothesis, _BUILT_ALIKE
    trees = lowered(premise.tree), lowered(hypothesis.tree)
    if any(trees):
        first, second = (
            each.with_tree(tree) if tree else each for each, tree in zip((premise, hypothesis), trees, strict=True)
        )
        yield first, second, 'a phrase after "by" and its noun goes with that noun'


def _with_additions(premise: Sentence, hypothesis: Sentence, lexicon: Lexicon, is_alone: bool) -> Proof | None:
    found = without_additions(premise, hypothesis, lexicon)
    if found is None:
        return None
    shorter, added = found
    proof = None if shorter is premise else _by_edits([premise, shorter], lexicon, False, is_alone)
    if shorter is not premise and (proof is None or proof.label != ENTAILMENT):
        return None

    def grounds() -> Grounds:
        _, steps, assumptions = proof.grounds() if proof else Grounds([], [])
        return Grounds([premise], [*steps, *added.steps], [*assumptions, *added.assumptions])

    return Proof(ENTAILMENT, False, grounds)


def is_overreach(premises: Sequence[Sentence], hypothesis: Sentence) -> bool:
    """Return whether a hypothesis claims a rule that logic would grant too cheaply: "Tom left" is no ground for one."""

    def has_rule(sentence: Sentence) -> bool:
        kinds = (constructions.SUBORDINATORS.get(token.word) for token in sentence.tree.tokens)
        return any(kind in ("if", "when", "unless", "only if", "iff") for kind in kinds)

    def is_general(sentence: Sentence) -> bool:
        tokens = sentence.tree.tokens
        return has_rule(sentence) or any(t.word in _GENERAL or (t.tag, t.relation) == ("NNS", "nsubj") for t in tokens)

    return (
        (has_rule(hypothesis) and not any(map(is_general, premises)))
        or _overstates(premises, hypothesis)
        or _forbids(premises, hypothesis)
    )


def _forbids(premises: Sequence[Sentence], hypothesis: Sentence) -> bool:
    """Return whether "must not" would be drawn from "the drug may not work", which forbids nothing."""
    tree, spelled = premises[0].tree, " ".join(premises[0].wording)
    subjects = [tree.tokens[at] for at in tree.below(tree.roots[0], "nsubj")]
    is_thing = any(
        each.tag in ("NN", "NNS") and not is_animate(each.lemma) and category(each.lemma) != "noun.group"
        for each in subjects
    )
    return len(premises) == 1 and is_thing and "may not" in spelled and "must" in hypothesis.wording


def _overstates(premises: Sequence[Sentence], hypothesis: Sentence) -> bool:
    """Return whether a hypothesis says "every" where its one premise, such as "mosquitoes carry malaria", does not."""
    first, tree = premises[0].tree.tokens[0], hypothesis.tree
    says_every = constructions.DETERMINERS.get(tree.tokens[0].word) == "every"
    is_rule = any(token.word in ("must", "may", "should") for token in tree.tokens) or tree.below(tree.roots[0], "attr")
    is_bare = first.tag in ("NNS", "JJ", "NN") and first.word not in constructions.INDEFINITES
    return len(premises) == 1 and says_every and is_bare and not is_rule


def _by_edits(
    pair: list[Sentence], lexicon: Lexicon, is_strict: bool, is_alone: bool, reread: tuple[Sentence, str] | None = None
) -> Proof | None:
    asked = {assumption.occasion for each in pair for assumption, _, _ in each.strict.asked}
    tries = [(ENTAILMENT, False)] * _may_follow(pair, lexicon) + [(CONTRADICTION, False)] * _may_conflict(pair, lexicon)
    tries += [(CONTRADICTION, True)] * (len(tries) > 0 and is_alone and not is_strict and Occasion.ANY_SUBJECT in asked)
    for label, any_subject in tries:
        search = _Search(pair, label, lexicon, None if is_strict else Policy(pair, label, is_alone, any_subject))
        if (found := search.run()) and not (label == ENTAILMENT and is_overreach(pair[:1], pair[1])):
            return Proof(label, is_strict, functools.partial(search.grounds, found, reread))
    return None


def _is_given(box: Box, sentences: Sequence[Sentence], lexicon: Lexicon) -> bool:
    """Return whether each noun and verb of a box has a word of some sentences within it. Most pairs stop here."""
    needed = [atom for atom in box.atoms if atom.symbol.kind in (NOUN, VERB)]
    # Under a denial, "the poodle" need not be known to be one.
    for word, kind, *_ in (atom.symbol for atom in needed if not (box.denials and is_name(atom.args[0]))):
        words = (other.word for each in sentences for other in each.symbols if other.kind == kind)
        is_tied = word in PARAPHRASED or any(other == word or lexicon.inclusion(other, word, kind) for other in words)
        # A name may be one of a kind, and an opaque part may be read under an assumption.
        if not is_tied and not any(word in each.wording or (kind == NOUN and each.has_name) for each in sentences):
            return False
    return True


def _may_follow(pair: list[Sentence], lexicon: Lexicon) -> bool:
    return _is_given(pair[1].box, pair[:1], lexicon)


def _may_conflict(pair: list[Sentence], lexicon: Lexicon) -> bool:
    for own, other in (pair, pair[::-1]):
        for denied in own.box.denials:
            if denied.denials:
                return True
            # Two sentences that only deny never conflict.
            has_verb = any(atom.symbol.kind == VERB and atom.symbol.word not in PARAPHRASED for atom in denied.atoms)
            is_met = VERB in other.asserted if has_verb else bool(other.asserted)
            if is_met and (not denied.variables or _is_given(denied, [other], lexicon)):
                return True
    first, second = (
        [atom.symbol for atom in each.box.atoms if atom.symbol.kind in (ADJECTIVE, SCALE)] for each in pair
    )
    return any((a == b and a.kind == SCALE) or lexicon.opposed(a, b) for a in first for b in second)


class _Search:
    def __init__(self, pair: list[Sentence], label: str, lexicon: Lexicon, policy: Policy | None) -> None:
        self._pair, self._label, self._lexicon, self._policy = pair, label, lexicon, policy

    def run(self, without: Collection[Assumption] = ()) -> _Found | None:
        policy, words = self._policy, _Words(self._lexicon, self._policy is None)
        settled = [policy.settled(at, without) if policy else each.strict for at, each in enumerate(self._pair)]
        formulas = [each.formula for each in settled]
        facts = modal_facts(formulas)
        if policy:
            facts += name_facts(formulas, self._lexicon, False)
            facts += paraphrase_facts(formulas[:1], formulas[1], self._lexicon)
        boxes = [self._box(at, each) for at, each in enumerate(settled)] + [box_of(fact.formula) for fact in facts]
        try:
            links = refute(boxes, words)
            # A sentence that contradicts itself shows nothing about another.
            alone = ([box, *boxes[2:]] for box in boxes[: 1 + (self._label == CONTRADICTION)])
            if links is None or any(refute(each, words) is not None for each in alone):
                return None
        except TooHardError:
            return None
        return _Found(settled, facts, links)

    def _box(self, at: int, settled: Settled) -> Box:
        sentence, is_denied = self._pair[at], at == HYPOTHESIS and self._label == ENTAILMENT
        if settled is sentence.strict:
            return sentence.denial if is_denied else sentence.box
        return box_of(Not(settled.formula) if is_denied else settled.formula)

    def grounds(self, found: _Found, reread: tuple[Sentence, str] | None) -> Grounds:
        needless: list[Assumption] = []
        tried: set[Assumption] = set()
        while assumption := next((each for each in _made(found) if each not in tried), None):
            tried.add(assumption)
            if smaller := self.run([*needless, assumption]):
                needless, found = [*needless, assumption], smaller
        assumptions = [assumption.text for assumption in _made(found)] + list(reread[1:] if reread else ())
        for link in found.links:
            first, second = link.fact.symbol, link.goal.symbol
            sources = (link.fact_source, link.goal_source)
            assumptions += [found.facts[source - 2].assumption for source in sources if source > HYPOTHESIS]
            if link.opposed and first != second:
                assumptions.append(opposition(first.word, second.word))
            elif first != second and (inclusion := self._lexicon.link(first, second)):
                assumptions.append(inclusion.assumption)
        steps = edit_steps(self._label, self._pair, found.settled, found.links, self._lexicon)
        return Grounds([reread[0] if reread else self._pair[0]], steps, list(dict.fromkeys(filter(None, assumptions))))


def _made(found: _Found) -> list[Assumption]:
    return list(dict.fromkeys(each for settled in found.settled for each, _, is_made in settled.asked if is_made))
