"""Two sentences to a label: by logic alone, or with slack."""

from collections.abc import Sequence
from typing import NamedTuple

from featurealg.sentences.aligning import Alignment
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.polarity import Term
from featurealg.sentences.proving import prove, refute
from featurealg.sentences.reading import Reading
from featurealg.sentences.steps import FAULT, Step
from featurealg.sentences.tree import UP

ENTAILMENT, CONTRADICTION, NEUTRAL = "entailment", "contradiction", "neutral"
_SAME = Step("the sentences say the same")
_DENIED = Step("one sentence denies what the other says")


class Finding(NamedTuple):
    label: str
    score: float
    steps: Sequence[Step]


def by_logic(premise: Reading, hypothesis: Reading, lexicon: Lexicon) -> Finding:
    """Return what can be proved. Otherwise the score says how near an alignment came."""
    if (proof := prove(premise.tree, hypothesis.tree, lexicon)) is not None:
        return Finding(ENTAILMENT, 1.0, list(dict.fromkeys(proof)) or [_SAME])
    if (proof := refute(premise.tree, hypothesis.tree, lexicon)) is not None:
        return Finding(CONTRADICTION, 0.0, [*dict.fromkeys(proof), _DENIED])
    ahead = Alignment(premise.marking, hypothesis.marking, lexicon)
    faults = [step for step in ahead.steps if step.doubt > 1]
    return Finding(NEUTRAL, _score(ahead.doubt + 1.5), faults or [Step("neither it nor its negation can be proved")])


def with_slack(premise: Reading, hypothesis: Reading, lexicon: Lexicon) -> Finding:
    """Return what an alignment supports, taking both sentences to describe one scene."""
    first, second = premise.marking, hypothesis.marking
    ahead = Alignment(first, second, lexicon)
    if ahead.doubt <= 1 and not ahead.clashes:
        return Finding(ENTAILMENT, _score(ahead.doubt), ahead.steps or [_SAME])
    if first.denials != second.denials:
        denying, saying = (premise, second) if first.denials > second.denials else (hypothesis, first)
        for denied in denying.affirmed:
            against = Alignment(saying, denied, lexicon)
            if against.doubt <= 1 and not against.clashes:
                return Finding(CONTRADICTION, 0.0, [*against.steps, _DENIED])
    if not ahead.clashes:
        return Finding(NEUTRAL, _score(ahead.doubt), ahead.steps)
    steps = [*ahead.steps, *(Step(f'"{old}" and "{new}" exclude each other') for old, new, _ in ahead.clashes)]
    if ahead.doubt <= 1 and all(_cannot_both_hold(term) for *_, term in ahead.clashes):
        return Finding(CONTRADICTION, 0.0, steps)
    return Finding(NEUTRAL, _score(ahead.doubt + FAULT), steps)


def _cannot_both_hold(term: Term) -> bool:
    return term.polarity == UP and term.asserted


def _score(doubt: float) -> float:
    return 1 / (1 + doubt)
