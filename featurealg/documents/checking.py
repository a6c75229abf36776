"""Checking claims: inclusion proposes sentences, the reasoner judges them, and their judgments are put together."""

import dataclasses
import functools
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from featurealg.documents.chains import Chains
from featurealg.documents.findings import OUTCOMES, SAME_WORDS, Finding, Passage
from featurealg.documents.retrieval import ITSELF, NOT_AT_ALL, Match, SentenceIndex, best
from featurealg.english.splitting import sentence_spans
from featurealg.sentences.judgment import CONTRADICTION, ENTAILMENT, MODEL, NEUTRAL, NONE, PROOF, UNREAD, Judgment
from featurealg.sentences.model import LABELS
from featurealg.sentences.reasoner import Reasoner

#: Sentences that logic tries alone for a claim, besides the closest: those that hold its words, and those whose
#: words it holds, as "Dogs bark" for "Big dogs bark".
_CANDIDATES = 20
_LEAST_INCLUSION, _LEAST_INCLUSION_OF_CLOSEST = 0.75, 0.5
#: The closest sentences that may be judged, whatever `k` is, so that the label does not depend on it.
_CLOSEST = 5
#: A model may oppose a claim with a sentence that holds this much of it; or, if it is sure, with the closest.
_INCLUSION_TO_OPPOSE, _SURE = 0.7, 0.9
_CONFLICTS_PER_CHAIN = 4


class _Vote(NamedTuple):
    """A judgment of a claim, and the sentences that it rests on."""

    label: str
    judgment: Judgment
    rows: list[int]


@dataclasses.dataclass
class _Case:
    """One sentence of a claim, on its way to a finding."""

    claim: str
    closest: list[int]
    #: How much of the claim each of the closest holds, by weight; and the very closest, by count of terms.
    covered: list[float]
    shared: float
    candidates: list[int]
    chains: list[list[int]]
    votes: list[_Vote] = dataclasses.field(default_factory=list)
    unread: list[int] = dataclasses.field(default_factory=list)
    undecided: Judgment | None = None


class Checker:
    def __init__(self, passages: Sequence[Passage], index: SentenceIndex, reasoner: Reasoner) -> None:
        self._passages, self._index, self._reasoner = passages, index, reasoner
        self._texts = [passage.text for passage in passages]
        self._copies: dict[str, list[int]] = {}
        for row, text in enumerate(self._texts):
            self._copies.setdefault(text, []).append(row)
        self._is_first_copy = np.zeros(len(passages), bool)
        self._is_first_copy[[rows[0] for rows in self._copies.values()]] = True

    @functools.cached_property
    def _chains(self) -> Chains:
        return Chains(self._index, self._texts, self._is_first_copy)

    def check(self, claims: Sequence[str], k: int) -> list[Finding]:
        """Return the finding of each claim. Their sentences are parsed together."""
        grouped = [[self._case(sentence, k) for sentence in self._sentences(claim)] for claim in claims]
        cases = [case for group in grouped for case in group]
        self._judge_alone(cases)
        self._reasoner.read({self._texts[row]: None for case in cases for rows in case.chains for row in rows})
        for case in cases:
            decided = {row for vote in case.votes for row in vote.rows}
            for rows in case.chains:
                case.votes += self._judge_chain(case.claim, [row for row in rows if row not in decided])
        if self._reasoner.model is not None:
            self._ask_model([case for case in cases if not case.votes])
        return [
            _conjunction(claim, [self._finding(case, k) for case in group])
            for claim, group in zip(claims, grouped, strict=True)
        ]

    def _sentences(self, claim: str) -> list[str]:
        spans = [] if claim in self._copies else sentence_spans(claim)
        return [claim[start:end] for start, end in spans] or [claim]

    def _case(self, claim: str, k: int) -> _Case:
        match = self._index.match(claim)
        quoted = [row for text in (claim, f"{claim}.", claim.removesuffix(".")) for row in self._copies.get(text, ())]
        match.rank[quoted] = np.inf
        closest = best(match.rank, max(k, _CLOSEST), match.rank > 0)
        candidates = self._distinct([*quoted, *self._included(match, closest[:_CLOSEST])])
        shared = np.count_nonzero(match.gaps[:, closest[:1]] < NOT_AT_ALL) / max(len(match.terms), 1)
        chains = self._chains.premises(claim, match, quoted)
        return _Case(claim, closest, match.covered[closest].tolist(), float(shared), candidates, chains)

    def _included(self, match: Match, closest: list[int]) -> Iterable[int]:
        # A space relates words that the index does not.
        needed = 0 if self._reasoner.space is not None or not match.terms else _LEAST_INCLUSION_OF_CLOSEST
        yield from (row for row in closest if max(match.covered[row], match.covering[row]) >= needed)
        # Among thousands of sentences, some hold any claim through vague relatives alone. So a long claim must have
        # words of its own in them.
        terms, exact = len(match.terms), np.count_nonzero(match.gaps == ITSELF, axis=0)
        for inclusion, least in ((match.covered, terms // 2), (match.covering, terms // 3)):
            is_candidate = self._is_first_copy & (inclusion >= _LEAST_INCLUSION) & (exact >= least * (terms > 3))
            yield from best(match.rank + inclusion, _CANDIDATES, is_candidate)

    def _distinct(self, rows: Iterable[int]) -> list[int]:
        return list(dict.fromkeys(self._copies[self._texts[row]][0] for row in rows))

    def _judge_alone(self, cases: list[_Case]) -> None:
        asked = [(case, row) for case in cases for row in case.candidates]
        pairs = [(self._texts[row], case.claim) for case, row in asked]
        for (case, row), judgment in zip(asked, self._by_logic(pairs), strict=True):
            if judgment.basis == UNREAD and self._texts[row] == case.claim:
                judgment = Judgment(ENTAILMENT, 1.0, (SAME_WORDS,), basis=PROOF, used=(case.claim,))
            if judgment.label != NEUTRAL:
                case.votes.append(_Vote(judgment.label, judgment, [row]))
            elif judgment.basis == UNREAD:
                case.unread.append(row)

    def _by_logic(self, pairs: Iterable[tuple[str | list[str], str]]) -> list[Judgment]:
        # A world that refutes a few sentences says nothing of the others, so none is looked for.
        return list(self._reasoner.judge_all(pairs, counterexamples=False, model=False))

    def _judge_chain(self, claim: str, rows: list[int]) -> list[_Vote]:
        """Judge a claim by several sentences. Where they contradict each other, judge it by each consistent part."""
        for _ in range(_CONFLICTS_PER_CHAIN):
            if len(rows) < 2:
                break
            (whole,) = self._by_parts(claim, [rows])
            if not whole.judgment.conflict:
                return [whole] * (whole.label != NEUTRAL)
            conflict = self._rows_of(whole.judgment.conflict, rows)
            parts = self._by_parts(claim, [[row for row in rows if row != left_out] for left_out in conflict])
            if votes := [vote for vote in parts if vote.label != NEUTRAL]:
                if len({vote.label for vote in votes}) > 1:
                    return votes
                if untouched := [vote for vote in votes if set(vote.rows).isdisjoint(conflict)]:
                    return untouched[:1]
                # The proof needs a sentence that others deny.
                other_side = CONTRADICTION if votes[0].label == ENTAILMENT else ENTAILMENT
                denying = [row for row in conflict if row not in votes[0].rows]
                return [votes[0], _Vote(other_side, whole.judgment, denying)]
            rows = [row for row in rows if row not in conflict]
        return []

    def _by_parts(self, claim: str, parts: list[list[int]]) -> list[_Vote]:
        judgments = self._by_logic([([self._texts[row] for row in rows], claim) for rows in parts])
        return [
            _Vote(judgment.label, judgment, self._rows_of(judgment.used, rows))
            for judgment, rows in zip(judgments, parts, strict=True)
        ]

    def _rows_of(self, sentences: Sequence[str], among: list[int]) -> list[int]:
        """Return the rows of the sentences that a judgment names. The reasoner may have split one further."""
        found = []
        for sentence in sentences:
            same = [row for row in among if self._texts[row] == sentence]
            found += same or [row for row in among if sentence in self._texts[row]][:1]
        return list(dict.fromkeys(found))

    def _ask_model(self, cases: list[_Case]) -> None:
        asked = [(case, *close) for case in cases for close in zip(case.closest[:_CLOSEST], case.covered, strict=False)]
        judgments = self._reasoner.judge_all((self._texts[row], case.claim) for case, row, _ in asked)
        for (case, row, covered), judgment in zip(asked, judgments, strict=True):
            if judgment.label == ENTAILMENT or (judgment.label == CONTRADICTION and self._opposes(case, row, covered)):
                case.votes.append(_Vote(judgment.label, judgment, [row]))
            elif judgment.basis == MODEL and judgment.label == NEUTRAL:
                case.undecided = case.undecided or judgment

    def _opposes(self, case: _Case, row: int, covered: float) -> bool:
        """Return whether to believe a model's "contradiction". Models say that of unrelated scenes too."""
        if covered >= _INCLUSION_TO_OPPOSE:
            return True
        if row != case.closest[0] or case.shared < 0.5 or self._reasoner.model is None:
            return False
        (chances,) = self._reasoner.model([(self._texts[row], case.claim)])
        return bool(chances[LABELS.index(CONTRADICTION)] >= _SURE)

    def _finding(self, case: _Case, k: int) -> Finding:
        # The proof that assumes least stands first. The sort is stable, so closeness settles the rest.
        votes = sorted(case.votes, key=lambda vote: (len(vote.judgment.assumptions), len(vote.rows)))
        sides = [[vote for vote in votes if vote.label == label] for label in (ENTAILMENT, CONTRADICTION)]
        supporting, opposing = (self._evidence(side, k) for side in sides)
        if supporting and opposing:
            judgment = self._dispute(sides[0][0], sides[1][0])
        else:
            judgment = votes[0].judgment if votes else case.undecided or self._no_judgment(case)
        firsts = [len(side[0].rows) if side else 0 for side in sides]
        # Each side's first proof is shown whole, however small k is.
        ordered = [*supporting[: firsts[0]], *opposing[: firsts[1]], *supporting, *opposing]
        evidence = tuple(dict.fromkeys(ordered))[: max(k, sum(firsts))]
        return Finding(
            **{field.name: getattr(judgment, field.name) for field in dataclasses.fields(Judgment)},
            claim=case.claim,
            evidence=evidence or tuple(self._passages[row] for row in case.closest[:k]),
            supporting=supporting,
            opposing=opposing,
        )

    def _evidence(self, votes: list[_Vote], k: int) -> tuple[Passage, ...]:
        """Return the first proof's sentences and, while there are fewer than k, other whole proofs and copies."""
        rows: dict[int, None] = {}
        copies = [[copy] for vote in votes if len(vote.rows) == 1 for copy in self._copies[self._texts[vote.rows[0]]]]
        for proof in [*(vote.rows for vote in votes), *copies]:
            if not rows or len(rows.keys() | proof) <= k:
                rows.update(dict.fromkeys(proof))
        return tuple(self._passages[row] for row in rows)

    def _dispute(self, supporting: _Vote, opposing: _Vote) -> Judgment:
        steps = [
            f"{side}: {step}"
            for side, vote in (("for", supporting), ("against", opposing))
            for step in vote.judgment.steps
        ]
        return Judgment(
            label=NEUTRAL,
            score=0.0,
            steps=("the documents disagree", *steps),
            basis=MODEL if supporting.judgment.basis == MODEL else NONE,
            assumptions=tuple(dict.fromkeys([*supporting.judgment.assumptions, *opposing.judgment.assumptions])),
            conflict=tuple(dict.fromkeys(self._texts[row] for row in (*supporting.rows, *opposing.rows))),
        )

    def _no_judgment(self, case: _Case) -> Judgment:
        if fault := why_unread(case.claim, self._reasoner):
            return Judgment(NEUTRAL, 0.0, (f"the claim cannot be read: {fault}",), basis=UNREAD)
        steps = ["no proof was found either way" if case.closest else "no passage shares a word with the claim"]
        for row in case.unread:
            steps.append(f"{self._passages[row].place} cannot be read: {why_unread(self._texts[row], self._reasoner)}")
        return Judgment(NEUTRAL, 0.0, tuple(steps))


def why_unread(text: str, reasoner: Reasoner) -> str:
    """Return why the reasoner cannot read a text, or "". To judge a text by itself takes no parse."""
    (judgment,) = reasoner.judge_all([(text, text)], counterexamples=False, model=False)
    return judgment.steps[0].partition(": ")[2] if judgment.basis == UNREAD else ""


def _conjunction(claim: str, findings: list[Finding]) -> Finding:
    """Return the finding of a claim of several sentences: it fails with any of them, and holds if all do."""
    if len(findings) == 1:
        return findings[0]
    for outcome in OUTCOMES[:-1]:
        for finding in findings:
            if finding.outcome == outcome:
                return dataclasses.replace(finding, claim=claim, steps=(f'on "{finding.claim}":', *finding.steps))
    merged: dict[str, Any] = {
        name: tuple(dict.fromkeys(item for finding in findings for item in getattr(finding, name)))
        for name in ("steps", "used", "assumptions", "evidence", "supporting")
    }
    weakest = min(findings, key=lambda finding: (finding.basis == PROOF, finding.score))
    return dataclasses.replace(weakest, claim=claim, premise="", hypothesis="", **merged)
