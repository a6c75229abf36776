"""Any number of premises and a hypothesis, put to the solver: for a proof, or for a counterexample."""

import itertools
from collections.abc import Collection, Sequence
from typing import NamedTuple

from featurealg.logic.boxes import box_of
from featurealg.logic.formulas import (
    MARK,
    NOUN,
    OPAQUE,
    ROLE,
    SAME,
    Atom,
    Count,
    Every,
    Formula,
    Most,
    Not,
    Some,
    Symbol,
    atoms,
    conjoined,
    is_name,
    walk,
)
from featurealg.logic.solver import Solver
from featurealg.logic.worlds import World
from featurealg.sentences.assuming import Policy
from featurealg.sentences.background import Fact, modal_facts, name_facts, owner_facts, word_facts
from featurealg.sentences.discourse import Discourse
from featurealg.sentences.drafts import Assumption
from featurealg.sentences.grounds import Grounds, Proof, quoted
from featurealg.sentences.judgment import CONTRADICTION, ENTAILMENT
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.paraphrases import paraphrase_facts
from featurealg.sentences.reading import Sentence, Side, flat

#: A counterexample lists its things one by one, so it is sought only for counts up to this.
_MOST_COUNTED = 6


class Conflict(NamedTuple):
    """Premises that contradict each other."""

    sentences: list[Sentence]


class Counterexample(NamedTuple):
    world: World
    #: What is true in it, with the negation of the hypothesis.
    formulas: list[Formula]
    #: Whether the hypothesis is true in another world of the premises.
    is_open: bool


class _Question(NamedTuple):
    """The premises, then the background, and last what is to be refuted."""

    premises: list[Formula]
    facts: list[Fact]
    hypothesis: Formula
    assumptions: list[list[Assumption]]

    @property
    def given(self) -> list[Formula]:
        return [*self.premises, *(fact.formula for fact in self.facts)]


class Problem:
    def __init__(self, texts: Side, hypothesis: Sentence, lexicon: Lexicon, strict: bool) -> None:
        self._premises, self._hypothesis, self._lexicon, self._strict = flat(texts), hypothesis, lexicon, strict
        self._discourse, self._sentences = Discourse(texts), [*self._premises, hypothesis]
        #: Whether the solver reached its limit.
        self.is_too_hard = False

    def solved(self, labels: Sequence[str]) -> Proof | Conflict | None:
        """Return a proof of one of some labels, with as little assumed as will do."""
        question = self._question(None, False)
        solver, given = self._solver(question)
        if (is_consistent := solver.can_hold(given)) is False:
            return Conflict([self._premises[at] for at in solver.conflict() if at < len(self._premises)])
        if is_consistent is None:
            self.is_too_hard = True
            return None
        seen = [(label, question[:3]) for label in labels]
        for label in labels:
            if self._refutes(solver, given, label):
                return self._proof(label, None, False)
        for guesses, label in itertools.product((False, True), labels) if not self._strict else ():
            policy = Policy(self._sentences, label, len(self._premises) == 1)
            other = self._question(policy, guesses)
            if (label, other[:3]) in seen:
                continue
            seen.append((label, other[:3]))
            if other[:3] != question[:3]:
                question, (solver, given) = other, self._solver(other)
            if self._refutes(solver, given, label) and solver.can_hold(given):
                return self._proof(label, policy, guesses)
        return None

    def _solver(self, question: _Question) -> tuple[Solver, list[int]]:
        formulas = [*question.given, Not(question.hypothesis), question.hypothesis]
        return Solver([box_of(formula) for formula in formulas]), list(range(len(formulas) - 2))

    def _refutes(self, solver: Solver, given: list[int], label: str) -> bool:
        goal = len(given) + (label == CONTRADICTION)
        answer = solver.can_hold([*given, goal])
        self.is_too_hard |= answer is None
        # What is true or false by itself owes nothing to the premises.
        background = given[len(self._premises) :]
        return answer is False and solver.can_hold([*background, goal]) is not False

    def _question(self, policy: Policy | None, guesses: bool, without: Collection[Assumption] = ()) -> _Question:
        """With `guesses`, a word of the hypothesis may have a rarer sense, or an opposite."""
        settled = [policy.settled(at, without) if policy else each.strict for at, each in enumerate(self._sentences)]
        premises, referents = self._discourse.apart([each.formula for each in settled[:-1]])
        formulas = [*premises, settled[-1].formula]
        facts = modal_facts(formulas)
        if policy:
            says_someone = any("someone" in each.wording or "somebody" in each.wording for each in self._premises)
            facts += [*referents, *name_facts(formulas, self._lexicon, says_someone)]
            facts += owner_facts(self._premises[0].tree) if len(self._premises) == 1 else ()
            facts += paraphrase_facts(premises, formulas[-1], self._lexicon)
        asked = {atom.symbol for atom in atoms(formulas[-1:])}
        for fact, symbols in word_facts(formulas, self._lexicon):
            if not fact.assumption or (guesses and symbols & asked):
                facts.append(fact)
        made = [[assumption for assumption, _, is_made in each.asked if is_made] for each in settled]
        return _Question(premises, facts, formulas[-1], made)

    def _proof(self, label: str, policy: Policy | None, guesses: bool) -> Proof:
        def needed(without: list[Assumption]) -> tuple[_Question, list[int]] | None:
            question = self._question(policy, guesses, without)
            solver, given = self._solver(question)
            is_refuted = solver.can_hold([*given, len(given) + (label == CONTRADICTION)]) is False
            return (question, [at for at in solver.conflict() if at in given]) if is_refuted else None

        def grounds() -> Grounds:
            count, needless = len(self._premises), list[Assumption]()
            whole = self._question(policy, guesses)
            question, core = needed([]) or (whole, list(range(len(whole.given))))

            def made() -> list[Assumption]:
                places = [*(at for at in core if at < count), count]
                return list(dict.fromkeys(each for at in places for each in question.assumptions[at]))

            for assumption in made():
                if smaller := needed([*needless, assumption]):
                    needless, (question, core) = [*needless, assumption], smaller
            used = [self._premises[at] for at in core if at < count]
            facts = [question.facts[at - count] for at in core if at >= count]
            steps = [f"given: {quoted(sentence.text)}" for sentence in used] + [f.step for f in facts if f.step]
            steps.append(f"the hypothesis is {'true' if label == ENTAILMENT else 'false'} wherever that holds")
            assumptions = [*(each.text for each in made()), *(fact.assumption for fact in facts if fact.assumption)]
            return Grounds(used, steps, assumptions)

        return Proof(label, policy is None, grounds)

    def counterexample(self) -> Counterexample | None:
        """If all was understood, return a world that refutes the hypothesis with and without the assumptions."""
        plain = self._question(None, False)
        policy = None if self._strict else Policy(self._sentences, ENTAILMENT, len(self._premises) == 1)
        question = self._question(policy, True) if policy else plain
        if not self._is_understood(question) or plain.premises != [each.strict.formula for each in self._premises]:
            return None
        denials = [Not(plain.hypothesis), Not(question.hypothesis)]
        formulas = list(dict.fromkeys([*plain.given, *question.given, *denials]))
        natural = conjoined(*self._kept_apart(formulas))
        solver = Solver([box_of(formula, enumerated=True) for formula in (*formulas, natural, question.hypothesis)])
        numbers = list(range(len(formulas)))
        if not (solver.can_hold([*numbers, len(formulas)]) or solver.can_hold(numbers)):
            return None
        world = solver.world()
        if world is None or not all(map(world.verifies, formulas)):
            return None
        given = [at for at, formula in enumerate(formulas) if formula not in denials]
        return Counterexample(world, formulas, bool(solver.can_hold([*given, len(formulas) + 1])))

    def _is_understood(self, question: _Question) -> bool:
        formulas = [*question.premises, question.hypothesis]
        parts = [part for formula in formulas for part, _ in walk(formula)]
        # In a world "many" is two or more. That is fair only if it meets no other count.
        counts = {part.vague for part in parts if isinstance(part, Count)}
        for part in parts:
            if isinstance(part, Most) or (
                isinstance(part, Count) and (len(counts) > 1 or part.size.low[0] > _MOST_COUNTED)
            ):
                return False
            if isinstance(part, Atom) and (part.symbol.kind == OPAQUE or part.symbol.tags):
                return False
        had = atoms(question.given)
        symbols, names = {atom.symbol for atom in had}, {term for atom in had for term in atom.args}
        wanted = atoms([question.hypothesis])
        is_named = all(term in names for atom in wanted for term in atom.args if is_name(term))
        own = {atom.symbol for atom in atoms(question.premises)}
        return is_named and all(
            atom.symbol.kind == MARK
            or atom.symbol in own
            or (atom.symbol in symbols and self._is_tied(atom.symbol, own))
            for atom in wanted
        )

    def _is_tied(self, symbol: Symbol, others: set[Symbol]) -> bool:
        return any(self._lexicon.are_tied(symbol, other) for other in others)

    def _kept_apart(self, formulas: list[Formula]) -> list[Formula]:
        """A world is easier to read if two names, or two unrelated nouns, are not of one thing, nor two deeds one."""
        found = atoms(formulas)
        names = sorted({term for atom in found for term in atom.args if is_name(term)})
        nouns = sorted({atom.symbol for atom in found if atom.symbol.kind == NOUN and not atom.symbol.form})
        apart: list[Formula] = [Not(Atom(SAME, pair)) for pair in itertools.combinations(names, 2)]
        for first, second in itertools.combinations(nouns, 2) if len(self._premises) < 4 else ():
            if not self._lexicon.are_tied(first, second):
                apart.append(Not(Some("x", conjoined(Atom(first, ("x",)), Atom(second, ("x",))))))
        for role in sorted(
            {atom.symbol for atom in found if atom.symbol.word in ("subject", "object") and atom.symbol.kind == ROLE}
        ):
            apart.append(
                Every(
                    ("e", "x0", "x1"),
                    conjoined(Atom(role, ("e", "x0")), Atom(role, ("e", "x1"))),
                    Atom(SAME, ("x0", "x1")),
                )
            )
        return apart
