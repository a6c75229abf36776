"""Two sentences to a label: by logic alone, or with slack."""

from collections.abc import Sequence
from typing import NamedTuple

from featurealg.sentences import english
from featurealg.sentences.aligning import Alignment
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.proving import prove, refute
from featurealg.sentences.reading import Reading
from featurealg.sentences.steps import Step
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
    ahead = Alignment(premise.marking.terms, hypothesis.marking.terms, lexicon)
    faults = [step for step in ahead.steps if step.doubt > 1]
    return Finding(NEUTRAL, _score(ahead.doubt + 1.5), faults or [Step("neither it nor its negation can be proved")])


def with_slack(premise: Reading, hypothesis: Reading, lexicon: Lexicon) -> Finding:
    """Return what an alignment supports, taking both sentences to describe one scene."""
    first, second = premise.marking, hypothesis.marking
    ahead = Alignment(first.terms, second.terms, lexicon, _is_one_edit(premise.words, hypothesis.words))
    if ahead.doubt <= 1 and not ahead.clashes:
        return Finding(ENTAILMENT, _score(ahead.doubt), ahead.steps or [_SAME])
    if first.denials != second.denials:
        denying, saying = (premise, hypothesis) if first.denials > second.denials else (hypothesis, premise)
        against = Alignment(saying.marking.terms, denying.affirmed.terms, lexicon)
        if against.doubt <= 1 and not against.clashes:
            return Finding(CONTRADICTION, 0.0, [*against.steps, _DENIED])
    if ahead.clashes:
        steps = [Step(f'"{old.word}" and "{new.word}" exclude each other') for old, new in ahead.clashes]
        if ahead.doubt <= 1 and all(old.polarity == UP and old.asserted for old, _ in ahead.clashes):
            return Finding(CONTRADICTION, 0.0, [*ahead.steps, *steps])
        return Finding(NEUTRAL, _score(ahead.doubt + 2), [*ahead.steps, *steps])
    return Finding(NEUTRAL, _score(ahead.doubt), ahead.steps)


def _score(doubt: float) -> float:
    return 1 / (1 + doubt)


def _is_one_edit(first: list[str], second: list[str]) -> bool:
    """Return whether words were only put in at one place, or a few plain ones put in place of others."""
    shortest, start, end = min(len(first), len(second)), 0, 0
    while start < shortest and first[start] == second[start]:
        start += 1
    while end < shortest - start and first[-1 - end] == second[-1 - end]:
        end += 1
    old, new = first[start : len(first) - end], second[start : len(second) - end]
    if not (old and new):
        return bool(first and second)
    return len(old) + len(new) <= 5 and set(old).isdisjoint(new) and english.GRAMMAR.isdisjoint(old + new)
