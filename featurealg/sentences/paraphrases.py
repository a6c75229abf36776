"""The few ways in which English says one thing with a preposition or with a verb. Each is an assumption."""

from collections.abc import Iterator, Sequence

from featurealg.english import constructions
from featurealg.english.tagging import category
from featurealg.logic.formulas import (
    ADJECTIVE,
    NOUN,
    ROLE,
    VERB,
    Atom,
    Every,
    Exceeds,
    Formula,
    Some,
    Symbol,
    atoms,
    conjoined,
    sort_of,
)
from featurealg.sentences.background import Fact
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.readers.reader import mark, role

_PLACES = constructions.phrase_set("in on at near under behind between outside in_front_of")
_POSTURES = constructions.phrase_set("sit stand lie perch kneel")
_PASTIMES = constructions.phrase_set("sleep rest wait play")
#: The words that a hypothesis may have though its premise does not.
PARAPHRASED = constructions.phrase_set("wear have make person")
_X, _Y, _E = "x0", "x1", "e0"


def paraphrase_facts(given: Sequence[Formula], wanted: Formula, lexicon: Lexicon) -> Iterator[Fact]:
    """Yield those that lead from a word of some formulas to a word of another, or back."""
    sides = [
        {(atom.symbol, sort_of(atom.args[0])) for atom in atoms(each) if atom.args and not atom.at}
        for each in (given, [wanted])
    ]
    symbols = {symbol for side in sides for symbol, _ in side}
    apart = {symbol for symbol, _ in sides[0] ^ sides[1]}
    of_things = {symbol.word for symbol, sort in sides[0] ^ sides[1] if symbol.kind == ROLE and sort != "e"}
    # A glass of wine is no wine glass.
    has_container = any(
        (symbol.kind == NOUN and lexicon.can_be(symbol.word, "container")) or symbol.word == "glass"
        for symbol in symbols
    )
    for symbol in sorted(symbols):
        tense = symbol.form.removesuffix("transitive").strip().removesuffix("-ongoing")
        if symbol.kind == VERB and not symbol.tags and not symbol.form.endswith("transitive"):
            if symbol.word in _POSTURES | _PASTIMES or category(symbol.word, "v") == "verb.motion":
                for place in sorted(of_things & _PLACES):
                    now = [] if symbol.word in _POSTURES or tense else [mark("ongoing", _E)]
                    done = conjoined(Atom(symbol, (_E,)), *now, role("subject", _E, _X), role(place, _E, _Y))
                    rule = Every((_X, _Y, _E), done, Atom(Symbol(place, ROLE, tense), (_X, _Y)))
                    yield Fact(rule, assumption=f'to {symbol.word} "{place}" a place is to be there')
        elif symbol in apart and symbol.kind == VERB and symbol.word in ("wear", "have") and not tense:
            yield from _of_having(symbol, of_things, symbols, lexicon)
        elif symbol in apart and symbol.form == "modifier" and Symbol("make", VERB, "transitive", ("of",)) in apart:
            yield from _of_stuff(symbol)
        elif symbol in apart and symbol.form == "modifier" and not has_container:
            for word in sorted(of_things & {"of", "for"}):
                phrase = conjoined(role(word, _X, _Y), Atom(Symbol(symbol.word, NOUN), (_Y,)))
                assumption = f'a "{symbol.word}" thing is one "{word}" {symbol.word}'
                yield Fact(Every((_X, _Y), phrase, Atom(symbol, (_X,))), assumption=assumption)
                yield Fact(Every((_X,), Atom(symbol, (_X,)), Some(_Y, phrase)), assumption=assumption)
    of_events = {symbol.word for symbol, sort in sides[1] if symbol.kind == ROLE and sort == "e"}
    for place in sorted(of_things & of_events & _PLACES - {"at"}):
        there = conjoined(mark("ongoing", _E), role("subject", _E, _X), role(place, _X, _Y))
        yield Fact(
            Every((_X, _Y, _E), there, role(place, _E, _Y)), assumption=f'"{place}" also says where the action is'
        )
    for scale in sorted({atom.symbol for atom in atoms(given) if isinstance(atom, Exceeds) and not atom.at}):
        if (adjective := Symbol(scale.word, ADJECTIVE, scale.form)) in symbols:
            rule = Every((_X, _Y), conjoined(Exceeds(scale, (_X, _Y)), Atom(adjective, (_Y,))), Atom(adjective, (_X,)))
            yield Fact(rule, assumption=f'"{scale.word}" has the same standard throughout')


def _of_having(verb: Symbol, roles: set[str], symbols: set[Symbol], lexicon: Lexicon) -> Iterator[Fact]:
    event = conjoined(Atom(verb, (_E,)), role("subject", _E, _X), role("object", _E, _Y))
    if verb.word == "have" and "of" in roles:
        owns = Some(_E, conjoined(Atom(verb, (_E,)), role("subject", _E, _X), role("object", _E, _Y)))
        yield Fact(
            Every((_X, _Y), conjoined(mark("owned", _Y), role("of", _Y, _X)), owns),
            assumption="a possessive says who has a thing",
        )
    for word in sorted(roles & ({"in", "with"} if verb.word == "wear" else {"with"})):
        assumption = f'to {verb.word} a thing is to be "{word}" it'
        yield Fact(Every((_X, _Y, _E), event, role(word, _X, _Y)), assumption=assumption)
        nouns = sorted(each for each in symbols if each.kind == NOUN and not each.form)
        for noun in nouns:
            if lexicon.can_be(noun.word, "clothing" if verb.word == "wear" else "body part"):
                done = Some(_E, conjoined(event, *[mark("ongoing", _E)] * (verb.word == "wear")))
                yield Fact(
                    Every((_X, _Y), conjoined(role(word, _X, _Y), Atom(noun, (_Y,))), done), assumption=assumption
                )


def _of_stuff(modifier: Symbol) -> Iterator[Fact]:
    if category(modifier.word) in ("noun.substance", "noun.object", "noun.artifact", "noun.plant"):
        stuff = conjoined(Atom(Symbol(modifier.word, NOUN), (_Y,)), role("of", _E, _Y))
        made = conjoined(Atom(Symbol("make", VERB, "transitive", ("of",)), (_E,)), role("object", _E, _X), stuff)
        assumption = f'a "{modifier.word}" thing is one that is made of {modifier.word}'
        yield Fact(Every((_X, _Y, _E), made, Atom(modifier, (_X,))), assumption=assumption)
        whole = Some(_Y, Some(_E, made))
        yield Fact(Every((_X,), Atom(modifier, (_X,)), whole), assumption=assumption)
