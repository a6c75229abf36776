"""Several formulas at once, by Z3. Its limit is on work and not on time, so no answer depends on the clock."""

import itertools
import threading
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from featurealg.logic.boxes import Box
from featurealg.logic.formulas import GROUP, SAME, Amount, Atom, Exceeds, Symbol, Term, is_name, sort_of
from featurealg.logic.intervals import End
from featurealg.logic.worlds import Fact, World

#: Z3's units of work for one question: about a tenth of a second.
_MOST_WORK = 400_000
#: The most members of a world, and the most facts that might hold in it.
_MOST_MEMBERS, _MOST_FACTS = 40, 20_000
_SORTS = {"x": "Thing", "e": "Event", "s": "Situation", GROUP: "Group"}
_threads = threading.local()


class Solver:
    """Answers questions about which of some boxes can hold together. Each is known by its number.

    Events and situations are sorts apart from things. So a rule that gives each thing an event needs no endless world.
    """

    def __init__(self, boxes: Sequence[Box]) -> None:
        import z3

        if not hasattr(_threads, "context"):  # A context takes longer to make than most questions take to answer.
            _threads.context = z3.Context()
        self._z3, self._context = z3, _threads.context
        self._names: dict[Term, str] = {}
        self._functions: dict[tuple[Symbol, str, bool], str] = {}
        claims = [f"(declare-const p{at} Bool)(assert (=> p{at} {self._box(box)}))" for at, box in enumerate(boxes)]
        lines = [f"(declare-sort {sort} 0)" for sort in _SORTS.values()]
        lines += [f"(declare-const {own} Thing)" for own in self._names.values()]
        for (_, sorts, is_scale), own in self._functions.items():
            lines.append(f"(declare-fun {own} ({' '.join(_SORTS[s] for s in sorts)}) {'Real' if is_scale else 'Bool'})")
        self._solver = z3.SimpleSolver(ctx=self._context)
        self._solver.set("rlimit", _MOST_WORK, "ematching", False)
        self._solver.from_string("\n".join(lines + claims))
        self._switches = [z3.Bool(f"p{at}", self._context) for at in range(len(boxes))]

    def can_hold(self, numbers: Sequence[int]) -> bool | None:
        """Return whether these boxes hold together in some world, or None if the limit is reached first."""
        result = self._solver.check(*(self._switches[number] for number in numbers))
        return None if result == self._z3.unknown else bool(result == self._z3.sat)

    def conflict(self, *, least: bool = True) -> list[int]:
        """After `can_hold` said no, return boxes that cannot hold together: if `least`, ones that are all needed."""
        core = sorted(int(switch.decl().name()[1:]) for switch in self._solver.unsat_core())
        for number in reversed(core if least else []):
            if self.can_hold(rest := [other for other in core if other != number]) is False:
                core = rest
        return core

    def world(self) -> World | None:
        """After `can_hold` said yes, return its world; or None, if that is large or has groups."""
        z3, model = self._z3, self._solver.model()
        sorts = {letter: z3.DeclareSort(sort, self._context) for letter, sort in _SORTS.items()}
        needed = {letter for _, letters, _ in self._functions for letter in letters} | {"x"}
        if GROUP in needed:
            return None
        named = {term: model.eval(z3.Const(own, sorts["x"]), True) for term, own in self._names.items()}
        members: list[tuple[str, Any]] = []
        for letter in filter(needed.__contains__, _SORTS):
            found = [*(named.values() if letter == "x" else ()), *(model.get_universe(sorts[letter]) or ())]
            found = found or [model.eval(z3.Const("any", sorts[letter]), True)]
            members += [(letter, each) for each in {each.get_id(): each for each in found}.values()]
        if len(members) > _MOST_MEMBERS:
            return None
        facts: list[Fact] = []
        values: dict[Fact, Fraction] = {}
        asked = 0
        for (symbol, letters, is_scale), own in self._functions.items():
            result = z3.RealSort(self._context) if is_scale else z3.BoolSort(self._context)
            function = z3.Function(own, *(sorts[letter] for letter in letters), result)
            choices = ([at for at, (sort, _) in enumerate(members) if sort == letter] for letter in letters)
            for args in itertools.product(*choices):
                if (asked := asked + 1) > _MOST_FACTS:
                    return None
                value = model.eval(function(*(members[at][1] for at in args)), True)
                if is_scale and z3.is_rational_value(value):
                    values[symbol, args] = value.as_fraction()
                elif z3.is_true(value):
                    facts.append((symbol, args))
        number = {each.get_id(): at for at, (_, each) in enumerate(members)}
        names = {term: number[each.get_id()] for term, each in named.items()}
        return World([sort for sort, _ in members], names, facts, values)

    def _box(self, box: Box) -> str:
        parts = [*map(self._atom, box.atoms), *(f"(not {self._box(denied)})" for denied in box.denials)]
        body = f"(and true {' '.join(parts)})"
        variables = "".join(f"({variable} {_SORTS[variable[0]]})" for variable in box.variables)
        return f"(exists ({variables}) {body})" if variables else body

    def _atom(self, atom: Atom) -> str:
        terms = atom.terms
        if isinstance(atom, Amount):
            value, (low, high) = self._applied(atom.symbol, terms, True), atom.range
            bounds = [_bound(">", value, low) if atom.range.has_low else "true"]
            return f"(and {bounds[0]} {_bound('<', value, high) if atom.range.has_high else 'true'})"
        if isinstance(atom, Exceeds):
            first, second = (self._applied(atom.symbol, each, True) for each in (terms[:1] + terms[2:], terms[1:]))
            return f"(> {first} {second})"
        if atom.symbol == SAME:
            return f"(= {' '.join(map(self._term, atom.args))})"
        return self._applied(atom.symbol, terms, False)

    def _applied(self, symbol: Symbol, terms: tuple[Term, ...], is_scale: bool) -> str:
        # Users' words never reach the solver's parser: each symbol and name goes by a number.
        key = symbol, "".join(map(sort_of, terms)), is_scale
        own = self._functions.setdefault(key, f"f{len(self._functions)}")
        return f"({own} {' '.join(map(self._term, terms))})" if terms else own

    def _term(self, term: Term) -> str:
        return self._names.setdefault(term, f"c{len(self._names)}") if is_name(term) else term


def _bound(sign: str, value: str, end: End) -> str:
    number = Fraction(end[0])
    size = f"(/ {abs(number.numerator)}.0 {number.denominator}.0)"
    return f"({sign}{'' if end[1] else '='} {value} {size if number >= 0 else f'(- {size})'})"
