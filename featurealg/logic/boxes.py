"""Formulas in the one normal form that both provers take: nested boxes, as in Peirce's existential graphs.

A box says that there are values of its variables for which its atoms hold and none of its denials does. So an even
depth is an upward position, and an odd depth a downward one.
"""

import itertools
from dataclasses import dataclass, field, replace

from featurealg.logic.formulas import (
    GROUP,
    MARK,
    SAME,
    SCALE,
    Amount,
    And,
    Atom,
    Count,
    Every,
    Formula,
    Most,
    Not,
    Or,
    Some,
    Symbol,
    Term,
    conjoined,
    free_variables,
)

_MEMBER, SIZE = Symbol("member", MARK), Symbol("size", SCALE)


@dataclass(slots=True, eq=False)
class Box:
    variables: list[Term] = field(default_factory=list)
    atoms: list[Atom] = field(default_factory=list)
    denials: list["Box"] = field(default_factory=list)

    def all_atoms(self) -> list[Atom]:
        return [*self.atoms, *(atom for denial in self.denials for atom in denial.all_atoms())]


def box_of(formula: Formula, *, enumerated: bool = False) -> Box:
    """Return the box of a formula, in which no variable is bound twice.

    A count becomes a group with a size, so "a million" costs no more than "two". Whatever is proved of groups holds of
    counts, but a model of groups may be no world: to find a world, counts are `enumerated` thing by thing.
    """
    box = Box()
    _Boxer(enumerated).add(box, formula, {})
    return box


class _Boxer:
    def __init__(self, enumerated: bool) -> None:
        self._enumerated, self._numbers = enumerated, itertools.count()

    def add(self, box: Box, formula: Formula, names: dict[Term, Term]) -> None:
        if isinstance(formula, And):
            for part in formula.all:
                self.add(box, part, names)
        elif isinstance(formula, Atom):
            args, at = tuple(map(names.get, formula.args, formula.args)), names.get(formula.at, formula.at)
            is_plain = type(formula) is Atom  # Making one is several times as fast as `replace`.
            box.atoms.append(
                Atom(formula.symbol, args, at, formula.places) if is_plain else replace(formula, args=args, at=at)
            )
        else:
            self._add_logical(box, formula, names)

    def _add_logical(self, box: Box, formula: Formula, names: dict[Term, Term]) -> None:
        match formula:
            case Some(variable, body):
                self.add(box, body, names | {variable: self._new(box, variable)})
            case Not(body):
                self.add(denied := Box(), body, names)
                _deny(box, denied)
            case Or(parts):
                self.add(box, Not(conjoined(*map(Not, parts))), names)
            case Every(variables, restrictor, body):
                exception = Box()
                inner = names | {variable: self._new(exception, variable) for variable in variables}
                self.add(exception, conjoined(restrictor, Not(body)), inner)
                _deny(box, exception)
            case Count(variable, body, size) if self._enumerated:
                chosen = [self._new(box, variable) for _ in range(int(size.low[0]))]
                box.denials += [Box(atoms=[Atom(SAME, pair)]) for pair in itertools.combinations(chosen, 2)]
                for thing in chosen:
                    self.add(box, body, names | {variable: thing})
            case Count(variable, body, size, vague, places):
                marks = [Atom(Symbol(word, MARK), (GROUP,), places=places) for word in vague]
                self.add(box, _group(variable, body, Amount(SIZE, (GROUP,), "", places, size), *marks), names)
            case Most(variable, restrictor, body, called):
                outer = sorted(free_variables(restrictor) - {variable})
                majority = Atom(Symbol(f"most {called}", MARK), (GROUP, *outer))
                self.add(box, _group(variable, conjoined(restrictor, body), majority), names)
            case _:
                raise TypeError(f"{type(formula).__name__} has no box.")

    def _new(self, box: Box, like: Term) -> Term:
        box.variables.append(f"{like[0]}{next(self._numbers)}")
        return box.variables[-1]


def _group(variable: Term, body: Formula, *facts: Formula) -> Formula:
    member = Atom(_MEMBER, (GROUP, variable))
    return Some(GROUP, conjoined(*facts, Some(variable, member), Every((variable,), member, body)))


def _deny(box: Box, denied: Box) -> None:
    if denied.variables or len(denied.atoms) + len(denied.denials) != 1:
        box.denials.append(denied)
    elif denied.denials:  # Two negations cancel.
        [inner] = denied.denials
        box.variables += inner.variables
        box.atoms += inner.atoms
        box.denials += inner.denials
    elif isinstance(amount := denied.atoms[0], Amount) and amount.range.has_low != amount.range.has_high:
        box.atoms.append(replace(amount, range=amount.range.below() if amount.range.has_low else amount.range.above()))
    else:
        box.denials.append(denied)
