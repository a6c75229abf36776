"""What is true apart from the premises: the inclusions between words, and a few facts about names and modals."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from featurealg.english import constructions, valency
from featurealg.english.tagging import category, is_animate, is_common_noun
from featurealg.english.tokens import Tree
from featurealg.logic.formulas import (
    DOWN,
    MARK,
    NOUN,
    SAME,
    SCALE,
    WORDS,
    Atom,
    Every,
    Exceeds,
    Formula,
    Not,
    Some,
    Symbol,
    Term,
    atoms,
    is_name,
    name,
    sort_of,
    walk,
)
from featurealg.sentences.lexicon import Inclusion, Lexicon

_PERSON = Symbol("person", NOUN)
_MODAL_KINDS = {"asked", *(modality.split()[1] for modality in valency.MODALITIES.values())}
_PEOPLE = constructions.phrase_set("I you he she we")


class Fact(NamedTuple):
    formula: Formula
    #: How a proof that uses it says so, or "".
    step: str = ""
    #: What it takes for granted, or "".
    assumption: str = ""


def inclusion_text(narrow: str, broad: str, inclusion: Inclusion) -> str:
    if not inclusion.chain:
        return f'the features of "{narrow}" lie within those of "{broad}"'
    return " → ".join(inclusion.chain)


def modal_facts(formulas: Sequence[Formula]) -> list[Fact]:
    """There is some way to do all that is required, so "must" gives "may"."""
    found = {atom.symbol for atom in atoms(formulas) if atom.symbol.kind == MARK and not atom.at}
    kinds = sorted(symbol for symbol in found if symbol.word.removesuffix("-then") in _MODAL_KINDS)
    return [Fact(Some("s", Atom(symbol, ("s",)))) for symbol in kinds]


def name_facts(formulas: Sequence[Formula], lexicon: Lexicon, says_someone: bool) -> Iterator[Fact]:
    """Yield what names are taken to name. With `says_someone`, a rule about "someone" covers animals too."""
    found = atoms(formulas)
    nouns = sorted({atom.symbol for atom in found if atom.symbol.kind == NOUN and atom.symbol[2:] == ("", ())})
    kinds: dict[Term, set[str]] = defaultdict(set)
    for atom in found:
        for term in filter(is_name, atom.args):
            kinds[term] |= {atom.symbol.word} if atom.symbol.kind == NOUN else set()
    is_rule = any(
        isinstance(part, Atom) and part.symbol == _PERSON and sign == DOWN
        for each in formulas[:-1]
        for part, sign in walk(each)
    )
    for term in kinds:  # A capital at the start of a sentence says nothing.
        lower = f'"{term[1].lower()}{term[2:]}'
        if lower != term and lower in kinds and not lexicon.is_listed_name(term[1:-1]):
            yield Fact(Atom(SAME, (term, lower)), assumption=f"{term} is {lower}")
    for term, own in kinds.items():
        text, is_animal = term[1:-1], any(category(word) == "noun.animal" for word in own)
        is_proper = text[0].isupper() and text not in _PEOPLE
        is_personal = is_proper and not is_common_noun(text.lower()) and (is_rule or not lexicon.is_listed_name(text))
        if _PERSON in nouns and (is_rule and says_someone if is_animal else text in _PEOPLE or is_personal):
            yield Fact(Atom(_PERSON, (term,)), assumption=f"{term} counts as someone")
        for noun in nouns if is_proper else ():
            if lexicon.names_one(text, noun.word):
                yield Fact(Atom(noun, (term,)), assumption=f"{term} is the {noun.word} that the taxonomy lists")


def owner_facts(tree: Tree) -> Iterator[Fact]:
    """In "Ann lost her key", with no one else in the sentence, the key is taken to be Ann's."""
    named = [token for token in tree.tokens if token.tag in ("NNP", "PRP") or is_animate(token.lemma)]
    owners = {
        constructions.PERSONAL[token.word]
        for token in tree.tokens
        if token.tag == "PRP$" and token.word in ("his", "her")
    }
    if len(named) == len(owners) == 1 and named[0] is tree.tokens[0] and named[0].tag == "NNP":
        person, term = owners.pop(), name(named[0].text)
        yield Fact(Atom(SAME, (name(person), term)), assumption=f'"{person}" is {term}')


def word_facts(formulas: Sequence[Formula], lexicon: Lexicon) -> Iterator[tuple[Fact, set[Symbol]]]:
    """Yield each inclusion or opposition between two words of some formulas, with those two."""
    alike: dict[tuple[str, str], dict[Symbol, None]] = defaultdict(dict)
    for atom in atoms(formulas):
        if atom.symbol.kind in WORDS or isinstance(atom, Exceeds):
            alike[atom.symbol.kind, "".join(map(sort_of, atom.terms))][atom.symbol] = None
    for (kind, sorts), symbols in alike.items():
        variables = tuple(f"{sort}{at}" for at, sort in enumerate(sorts))
        size = 2 if kind == SCALE else 1
        args, at = variables[:size], "".join(variables[size:])
        for first, second in itertools.permutations(symbols, 2):
            if inclusion := lexicon.link(first, second):
                rule = Every(variables, Atom(first, args, at), Atom(second, args, at))
                step = (
                    f'"{first.word}" lies within "{second.word}": {inclusion_text(first.word, second.word, inclusion)}'
                )
                yield Fact(rule, step * (first.word != second.word), inclusion.assumption), {first, second}
            elif kind == SCALE and lexicon.opposed(first, second):
                rule = Every(variables, Exceeds(first, args, at), Exceeds(second, args[::-1], at))
                yield Fact(rule, f'to be more "{first.word}" is to be less "{second.word}"'), {first, second}
            elif first < second and lexicon.opposed(first, second):
                rule = Every(variables, Atom(first, args, at), Not(Atom(second, args, at)))
                yield Fact(rule, assumption=opposition(first.word, second.word)), {first, second}


def opposition(first: str, second: str) -> str:
    return f'nothing is both "{first}" and "{second}"'
