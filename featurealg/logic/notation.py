"""Formulas, written as expressions of sets.

`subject(A)` is the subjects of the events in A, and `object⁻¹(B)` the events whose object is in B: both are
restricted unions.
"""

from collections.abc import Sequence

from featurealg.logic.formulas import (
    OPAQUE,
    SAME,
    Amount,
    And,
    Atom,
    Count,
    Every,
    Exceeds,
    Formula,
    Most,
    Not,
    Or,
    Some,
    Symbol,
    Term,
    conjoined,
    conjuncts,
    free_variables,
    is_name,
)


def symbol_text(symbol: Symbol) -> str:
    word = f"“{symbol.word}”" if symbol.kind == OPAQUE else symbol.word
    notes = [*(note for note in symbol.form.split() if note != "transitive"), *(f"“{tag}”" for tag in symbol.tags)]
    return f"{word}[{', '.join(notes)}]" if notes else word


def formula_text(formula: Formula) -> str:
    return _Writer().claim(formula)


def _joined(sign: str, texts: Sequence[str]) -> str:
    return texts[0] if len(texts) == 1 else f" {sign} ".join(map(_bracketed, texts))


def _bracketed(text: str) -> str:
    depth = 0
    for letter in text:
        depth += (letter in "({[“") - (letter in ")}]”")
        if depth == 0 and letter in "∩∪∧∨→":
            return f"({text})"
    return text


class _Writer:
    def __init__(self) -> None:
        self._letters: dict[Term, str] = {}

    def claim(self, formula: Formula) -> str:
        match formula:
            case Atom():
                return self._atom(formula)
            case And(()):
                return "true"
            case And(parts):
                return _joined("∧", [self.claim(part) for part in parts])
            case Or(parts):
                return _joined("∨", [self.claim(part) for part in parts])
            case Not(Some(variable, body)):
                return f"{self._set(variable, body)} = ∅"
            case Not(body):
                return f"¬({self.claim(body)})"
            case Some(variable, body):
                return f"{self._set(variable, body)} ≠ ∅"
            case Count(variable, body, size, vague):
                return f"|{self._set(variable, body)}| ≥ {vague[0] if vague else size.low[0]}"
            case Most(variable, restrictor, body):
                return f"|{self._set(variable, conjoined(restrictor, body))}| > |{self._set(variable, restrictor)}| / 2"
            case Every((), restrictor, body):
                return _joined("→", [self.claim(restrictor), self.claim(body)])
            case Every((variable,), restrictor, body):
                return f"{self._set(variable, restrictor)} ⊆ {self._set(variable, body)}"
            case Every(variables, restrictor, body):
                both = f"({', '.join(map(self._term, variables))})"
                return f"{{{both} : {self.claim(restrictor)}}} ⊆ {{{both} : {self.claim(body)}}}"
        raise TypeError(f"{type(formula).__name__} cannot be written.")

    def _atom(self, atom: Atom) -> str:
        args, word = list(map(self._term, atom.args)), self._word(atom)
        if isinstance(atom, Amount):
            return f"{word}({args[0]}) {atom.range}"
        if isinstance(atom, Exceeds):
            return f"{word}({args[0]}) > {word}({args[1]})"
        if atom.symbol == SAME:
            return " = ".join(args)
        return word if not args else f"{args[0]} ∈ {word}" if len(args) == 1 else f"({', '.join(args)}) ∈ {word}"

    def _word(self, atom: Atom) -> str:
        return symbol_text(atom.symbol) + (f"@{self._term(atom.at)}" if atom.at else "")

    def _term(self, term: Term) -> str:
        if is_name(term):
            return f"“{term[1:-1]}”" if " " in term else term[1:-1]
        if term not in self._letters:
            earlier = sum(other[0] == term[0] for other in self._letters)
            self._letters[term] = term[0] + "′" * earlier
        return self._letters[term]

    def _set(self, variable: Term, formula: Formula) -> str:
        inner: set[Term] = set()
        waiting, parts = list(conjuncts(formula)), []
        while waiting:
            if isinstance(part := waiting.pop(0), Some):
                inner.add(part.variable)
                waiting[:0] = conjuncts(part.body)
            else:
                parts.append(part)
        text = self._linked(variable, parts, inner)
        return text if not parts else f"{{{self._term(variable)} : {self.claim(formula)}}}"

    def _linked(self, variable: Term, parts: list[Formula], inner: set[Term]) -> str:
        """Take from `parts` all that bear on a variable through a tree of roles, and return its set."""
        own = [part for part in parts if free_variables(part) & (inner | {variable}) == {variable}]
        parts[:] = [part for part in parts if part not in own]
        texts = [self._simple(variable, part) for part in own]
        for link in [part for part in parts if type(part) is Atom and len(part.args) == 2]:
            is_first = link.args[0] == variable
            other = link.args[is_first]
            if link in parts and variable in link.args and other in inner and link.at not in inner:
                parts.remove(link)
                # A circle of roles is no expression of sets: the part that closes it is left over.
                rest = [part for part in parts if variable not in free_variables(part)]
                closing = [part for part in parts if part not in rest]
                texts.append(f"{self._word(link)}{'⁻¹' * is_first}({self._linked(other, rest, inner)})")
                parts[:] = closing + rest
        return _joined("∩", texts or ["all"])

    def _simple(self, variable: Term, formula: Formula) -> str:
        if type(formula) is Atom and formula.symbol != SAME and formula.at != variable:
            if formula.args == (variable,):
                return self._word(formula)
            if len(formula.args) == 2 and formula.args.count(variable) == 1:
                first = formula.args[0] == variable
                return f"{self._word(formula)}{'⁻¹' * first}{{{self._term(formula.args[first])}}}"
        if isinstance(formula, Not):
            return "¬" + _bracketed(self._set(variable, formula.body))
        if isinstance(formula, Or):
            return _joined("∪", [self._set(variable, part) for part in formula.any])
        return f"{{{self._term(variable)} : {self.claim(formula)}}}"
