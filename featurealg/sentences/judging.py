"""From read sentences to a judgment: which prover is asked, and what is said if none finds anything."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from featurealg.logic.formulas import SAME, Exceeds, atoms
from featurealg.sentences.background import owner_facts
from featurealg.sentences.discourse import without_retracted
from featurealg.sentences.grounds import Grounds, Proof, kept_word_for_word, quoted, unsupported
from featurealg.sentences.judgment import (
    CONTRADICTION,
    COUNTEREXAMPLE,
    ENTAILMENT,
    LABELS,
    MODEL,
    NEUTRAL,
    NONE,
    PROOF,
    UNREAD,
    Judgment,
)
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.pairs import is_overreach, prove_pair, same_words
from featurealg.sentences.paraphrases import PARAPHRASED
from featurealg.sentences.problems import Conflict, Counterexample, Problem
from featurealg.sentences.reading import Sentence, Side, flat

#: The score of a proof with assumptions, and the most that a hypothesis gets for its words alone.
_ASSUMED_SCORE, _MOST_UNPROVED_SCORE = 0.9, 0.45


class Detail(NamedTuple):
    """How much of a judgment is worked out."""

    grounds: bool
    counterexamples: bool


class Case:
    """Some premises and a hypothesis."""

    def __init__(self, premises: Side, hypothesis: Side) -> None:
        self.premises, self.claims = flat(premises), flat(hypothesis)
        self._texts = [readable for text in premises if (readable := [each for each in text if not each.fault])]
        self._readable = flat(self._texts)
        self.is_repeated = [each.wording for each in self.premises] == [each.wording for each in self.claims]
        self._is_too_hard = False
        #: Set where a counterexample was found.
        self.refutation: Counterexample | None = None

    def judged(self, lexicon: Lexicon, strict: bool, detail: Detail) -> Judgment:
        judgment = self._judged(lexicon, strict, detail)
        if not detail.grounds:
            return judgment
        unread = [
            f"a premise is left out, since {each.fault}" for each in self.premises if each.fault and self._readable
        ]
        # A sentence that was never parsed is shown as it stands.
        shown = (
            " ".join(s.marked() if s.parse else s.text for s in side if not s.fault)
            for side in (self.premises, self.claims)
        )
        premise, hypothesis = shown
        return dataclasses.replace(judgment, premise=premise, hypothesis=hypothesis, steps=(*judgment.steps, *unread))

    def _judged(self, lexicon: Lexicon, strict: bool, detail: Detail) -> Judgment:
        faults = [f"the hypothesis cannot be read: {each.fault}" for each in self.claims if each.fault]
        faults = [f"the premise cannot be read: {self.premises[0].fault}"] * (not self._readable) + faults
        if faults:
            return Judgment(NEUTRAL, 0.0, tuple(faults[:2]), basis=UNREAD)
        if self.is_repeated:
            return _proved(ENTAILMENT, [same_words(each) for each in self.premises], detail)
        self._texts = list(map(without_retracted, self._texts))
        self._readable = flat(self._texts)
        results = [self._result(claim, lexicon, strict) for claim in self.claims]
        proofs = [result for result in results if isinstance(result, Proof)]
        if conflict := next((result for result in results if isinstance(result, Conflict)), None):
            texts = tuple(sentence.text for sentence in conflict.sentences)
            step = f"the premises contradict each other, and so prove nothing: {', '.join(map(quoted, texts))}"
            return Judgment(NEUTRAL, 0.0, (step,), conflict=texts)
        if denials := [proof for proof in proofs if proof.label == CONTRADICTION]:
            return _proved(CONTRADICTION, denials[:1], detail)
        if len(proofs) == len(results):
            return _proved(ENTAILMENT, proofs, detail)
        return self._unproved(self.claims[results.index(None)], lexicon, strict, detail)

    def _result(self, claim: Sentence, lexicon: Lexicon, strict: bool) -> Proof | Conflict | None:
        premises = self._readable
        if len(premises) == 1:
            proof = prove_pair(premises[0], claim, lexicon, strict)
            if proof or not _needs_solver(premises[0], claim, lexicon):
                return proof
        problem = Problem(self._texts, claim, lexicon, strict)
        is_idle = is_overreach(premises, claim) or (
            bool(claim.box.denials) and _is_rule_of_new_words(premises, claim, lexicon)
        )
        result = problem.solved([CONTRADICTION] if is_idle else [ENTAILMENT, CONTRADICTION])
        self._is_too_hard |= problem.is_too_hard
        if len(premises) == 1 or isinstance(result, Conflict):
            return result
        if result:
            return result._replace(grounds=lambda: _plainest(result, claim, lexicon))
        # What only two sentences side by side can show, such as that they differ in one "not".
        near = [each for each in premises if 2 * len(set(each.wording) & set(claim.wording)) >= len(set(claim.wording))]
        proofs = [proof for each in near if (proof := prove_pair(each, claim, lexicon, strict, is_alone=False))]
        return proofs[0] if len({proof.label for proof in proofs}) == 1 else None

    def _unproved(self, claim: Sentence, lexicon: Lexicon, strict: bool, detail: Detail) -> Judgment:
        lacking, words = unsupported(self._readable, claim, lexicon)
        score = _MOST_UNPROVED_SCORE * (words + 1 - len(lacking)) / (words + 1)
        if (
            detail.counterexamples
            and not lacking
            and not self._is_too_hard
            and len(self._readable) == len(self.premises)
        ):
            self.refutation = Problem(self._texts, claim, lexicon, strict).counterexample()
        if self.refutation:
            world = self.refutation.world.pared(self.refutation.formulas) if detail.grounds else None
            step = f"the premise{'s hold' if len(self.premises) > 1 else ' holds'} and the hypothesis fails in a world"
            facts = "; ".join(str(world).splitlines())
            return Judgment(
                NEUTRAL, score, (f"{step} where just this is true: {facts}",), basis=COUNTEREXAMPLE, world=world
            )
        steps = ["the solver reached its limit" if self._is_too_hard else "no proof was found either way"]
        if detail.grounds:
            steps += [f"nothing in the premise is tied to {', '.join(map(quoted, lacking[:8]))}"] * bool(lacking)
            steps += ["a premise is left out, since its text does not stand by it"] * (
                sum(not each.fault for each in self.premises) > len(self._readable)
            )
            kept = [text for each in (*self._readable, claim) for text in kept_word_for_word(each.strict)]
            steps += [f"kept word for word: {quoted(text)}" for text in list(dict.fromkeys(kept))[:4]]
        is_unread = any(each.fault for each in self.premises)
        return Judgment(NEUTRAL, score, tuple(steps), basis=UNREAD if is_unread else NONE)

    def is_for_model(self, judgment: Judgment) -> bool:
        """Return whether logic left the answer open."""
        if self.refutation:
            return not self.refutation.is_open
        return judgment.basis == NONE and not judgment.conflict

    def texts(self) -> tuple[str, str]:
        return " ".join(each.text for each in self.premises), " ".join(each.text for each in self.claims)

    def by_model(self, judgment: Judgment, name: str, chances: Sequence[float]) -> Judgment:
        """Return a model's answer. It cannot be "entailment" where there is a counterexample."""
        if chances[0] != chances[0]:
            return dataclasses.replace(judgment, steps=(*judgment.steps, f"the model {name} gives no answer"))
        chance, label = max(zip(chances, LABELS, strict=True), key=lambda pair: pair[0])
        if self.refutation and label != CONTRADICTION:
            return judgment
        score = max(chances[0], 0.5) * _ASSUMED_SCORE + 0.05 if label == ENTAILMENT else min(chances[0], 0.49)
        step = f"there is no proof; the model {name} says {label}, with probability {chance:.2f}"
        return dataclasses.replace(
            judgment, label=label, score=min(score, 0.89), steps=(step,), basis=MODEL, world=None
        )


def _proved(label: str, proofs: list[Proof], detail: Detail) -> Judgment:
    score = 0.0 if label == CONTRADICTION else 1.0 if all(proof.is_strict for proof in proofs) else _ASSUMED_SCORE
    grounds = [proof.grounds() for proof in proofs] if detail.grounds else []
    return Judgment(
        label,
        score,
        tuple(dict.fromkeys(step for each in grounds for step in each.steps)),
        basis=PROOF,
        used=tuple(dict.fromkeys(s.text for each in grounds for used in each.used for s in (used.earlier, used) if s)),
        assumptions=tuple(dict.fromkeys(text for each in grounds for text in each.assumptions)),
    )


def _plainest(proof: Proof, claim: Sentence, lexicon: Lexicon) -> Grounds:
    """Where one premise is enough, its edits say more than the solver does."""
    grounds = proof.grounds()
    single = prove_pair(grounds.used[0], claim, lexicon, proof.is_strict, False) if len(grounds.used) == 1 else None
    return single.grounds() if single and single.label == proof.label else grounds


def _needs_solver(premise: Sentence, claim: Sentence, lexicon: Lexicon) -> bool:
    """Edits neither chain rules nor know of order and identity."""
    found = atoms([premise.strict.formula, claim.strict.formula])
    is_beyond_edits = len(premise.box.denials) > 1 or any(isinstance(a, Exceeds) or a.symbol == SAME for a in found)
    is_beyond_edits |= "of" in {atom.symbol.word for atom in found} and any(owner_facts(premise.tree))
    return is_beyond_edits and PARAPHRASED.issuperset(unsupported([premise], claim, lexicon)[0])


def _is_rule_of_new_words(premises: list[Sentence], claim: Sentence, lexicon: Lexicon) -> bool:
    """From "it does not rain", logic gives "if it rains, pigs fly". Nobody would call that an answer."""
    has_condition = any(token.relation == "advcl" for token in claim.tree.tokens)
    return has_condition and bool(unsupported(premises, claim, lexicon)[0])
