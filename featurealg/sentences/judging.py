"""Two sentences to a label: by logic alone, or with slack."""

from collections.abc import Sequence
from typing import NamedTuple

from featurealg.sentences import english
from featurealg.sentences.aligning import Alignment
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.polarity import Marking, Term
from featurealg.sentences.proving import prove, refute
from featurealg.sentences.reading import Reading
from featurealg.sentences.steps import FAULT, Step
from featurealg.sentences.surface import says_the_same
from featurealg.sentences.tree import SUBJECT, UP, VERB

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
        return _proved(proof)
    if (proof := refute(premise.tree, hypothesis.tree, lexicon)) is not None:
        return _refuted(proof)
    ahead = Alignment(premise.marking, hypothesis.marking, lexicon)
    faults = [step for step in ahead.steps if step.doubt > 1]
    return Finding(NEUTRAL, _score(ahead.doubt + 1.5), faults or [Step("neither it nor its negation can be proved")])


def with_slack(premise: Reading, hypothesis: Reading, lexicon: Lexicon) -> Finding:
    """Return what an alignment supports, taking both sentences to describe one scene."""
    first, second = premise.marking, hypothesis.marking
    ahead = Alignment(first, second, lexicon)
    if ahead.doubt <= 1 and not ahead.clashes:
        return Finding(ENTAILMENT, _score(ahead.doubt), ahead.steps or [_SAME])
    # A proof finds what an alignment of words cannot, such as that "not every" is "some not".
    has_logic = ahead.is_complete and first.denials and second.denials
    if has_logic and (proof := prove(premise.tree, hypothesis.tree, lexicon)) is not None:
        return _proved(proof)
    if first.denials != second.denials:
        denying, saying = (premise, second) if first.denials > second.denials else (hypothesis, first)
        is_one_scene = _is_one_scene(denying.marking, saying)
        if is_one_scene and first.denials + second.denials == 1 and says_the_same(first.forms, second.forms):
            return Finding(CONTRADICTION, 0.0, [_DENIED])
        for denied in denying.affirmed if is_one_scene else ():
            against = Alignment(saying, denied, lexicon)
            if against.doubt <= 1 and not against.clashes:
                return Finding(CONTRADICTION, 0.0, [*against.steps, _DENIED])
        if _has_universal(first, second) and (proof := refute(premise.tree, hypothesis.tree, lexicon)) is not None:
            return _refuted(proof)
    if not ahead.clashes:
        return Finding(NEUTRAL, _score(ahead.doubt), ahead.steps)
    steps = [*ahead.steps, *(Step(f'"{old}" and "{new}" exclude each other') for old, new, _ in ahead.clashes)]
    if (
        ahead.doubt <= 1
        and len(ahead.clashes) == 1
        and all(_is_said_of_one(term, second) for *_, term in ahead.clashes)
    ):
        return Finding(CONTRADICTION, 0.0, steps)
    return Finding(NEUTRAL, _score(ahead.doubt + FAULT), steps)


def _proved(proof: Sequence[Step]) -> Finding:
    return Finding(ENTAILMENT, 1.0, list(dict.fromkeys(proof)) or [_SAME])


def _refuted(proof: Sequence[Step]) -> Finding:
    return Finding(CONTRADICTION, 0.0, [*dict.fromkeys(proof), _DENIED])


def _has_universal(*sides: Marking) -> bool:
    return any(term.quantifier == "every" for side in sides for term in side.terms)


def _is_one_scene(denying: Marking, saying: Marking) -> bool:
    if not (denying.forms and saying.forms) or any(form.endswith("ing") for form in denying.forms):
        return True
    return denying.forms[0] not in english.PARTIAL or saying.forms[0] not in english.PARTIAL


def _is_said_of_one(term: Term, hypothesis: Marking) -> bool:
    """Return whether opposites are said of one thing. A big dog and a small dog may well be two."""
    if term.polarity != UP or not term.asserted:
        return False
    if term.kind is not VERB:
        return bool(term.hosts) and term.hosts[0].word == "be"
    subjects = [link.dependent for link in term.below if link.role is SUBJECT]
    definite = {other.word for other in hypothesis.terms if other.quantifier == "the"}
    return any(subject.quantifier == "the" and subject.word in definite for subject in subjects)


def _score(doubt: float) -> float:
    return 1 / (1 + doubt)
