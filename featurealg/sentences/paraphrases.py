"""The few ways in which English says one thing with a preposition or with a verb. Each is an assumption."""

from collections.abc import Iterator, Sequence

from featurealg.english import constructions, words
from featurealg.english.nouns import is_color
from featurealg.english.tagging import category
from featurealg.logic.formulas import (
    ADJECTIVE,
    ADVERB,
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

_POSTURES = constructions.phrase_set("sit stand lie perch kneel")
_PASTIMES = constructions.phrase_set("sleep rest wait play")
#: The words that a hypothesis may have though its premise does not.
PARAPHRASED = constructions.phrase_set("wear have make person")
_X, _Y, _Z, _E = "x0", "x1", "x2", "e0"
_MADE_OF = Symbol("make", VERB, "transitive", ("of",))
_IMPLYING = {
    **dict.fromkeys(
        ("outdoors", "outside"),
        constructions.phrase_set("garden yard backyard park field meadow lawn beach street sidewalk forest mountain"),
    ),
    **dict.fromkeys(("indoors", "inside"), constructions.phrase_set("room kitchen bedroom office classroom")),
    "young": constructions.phrase_set("baby toddler puppy kitten"),
}
#: Of a motion that is going on, the second is often said for the first.
_LOOSELY = {"into": "in", "onto": "on", "off": "from"}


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
                for place in sorted(of_things & constructions.PLACES):
                    now = [] if symbol.word in _POSTURES or tense else [mark("ongoing", _E)]
                    done = conjoined(Atom(symbol, (_E,)), *now, role("subject", _E, _X), role(place, _E, _Y))
                    rule = Every((_X, _Y, _E), done, Atom(Symbol(place, ROLE, tense), (_X, _Y)))
                    yield Fact(rule, assumption=f'to {symbol.word} "{place}" a place is to be there')
        elif symbol in apart and symbol.kind == VERB and symbol.word in ("wear", "have") and not tense:
            yield from _of_having(symbol, of_things, symbols, lexicon)
        elif symbol in apart and _MADE_OF in apart and (stuff := _stuff_in(symbol)):
            yield from _of_stuff(symbol, stuff)
        elif symbol in apart and symbol.form == "modifier" and not has_container:
            for word in sorted(of_things & {"of", "for"}):
                phrase = conjoined(role(word, _X, _Y), Atom(Symbol(symbol.word, NOUN), (_Y,)))
                assumption = f'a "{symbol.word}" thing is one "{word}" {symbol.word}'
                yield Fact(Every((_X, _Y), phrase, Atom(symbol, (_X,))), assumption=assumption)
                yield Fact(Every((_X,), Atom(symbol, (_X,)), Some(_Y, phrase)), assumption=assumption)
    of_events = {symbol.word for symbol, sort in sides[1] if symbol.kind == ROLE and sort == "e"}
    for place in sorted(of_things & of_events & constructions.PLACES - {"at"}):
        there = conjoined(mark("ongoing", _E), role("subject", _E, _X), role(place, _X, _Y))
        yield Fact(
            Every((_X, _Y, _E), there, role(place, _E, _Y)), assumption=f'"{place}" also says where the action is'
        )
    for exact, loose in _LOOSELY.items():
        if Symbol(exact, ROLE) in apart and loose in of_events:
            rule = Every((_Y, _E), conjoined(mark("ongoing", _E), role(exact, _E, _Y)), role(loose, _E, _Y))
            yield Fact(rule, assumption=f'"{loose}" is said for "{exact}"')
    yield from _of_what_nouns_imply(symbols, apart)
    if Symbol("in", ROLE) in symbols:
        yield from _of_clothes(symbols, apart, lexicon)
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


def _stuff_in(symbol: Symbol) -> str:
    """Return the stuff that "plastic", "wooden" or "rope bridge" names, or ""."""
    if symbol.kind == ADJECTIVE:
        return {"wooden": "wood"}.get(symbol.word, symbol.word) * (symbol.word in words.MATERIALS)
    first = symbol.word.split()[0] if symbol.kind == NOUN and (symbol.form == "modifier" or " " in symbol.word) else ""
    return first * (category(first) in ("noun.substance", "noun.object", "noun.artifact", "noun.plant"))


def _of_stuff(modifier: Symbol, stuff: str) -> Iterator[Fact]:
    made = conjoined(
        Atom(_MADE_OF, (_E,)), role("object", _E, _X), Atom(Symbol(stuff, NOUN), (_Y,)), role("of", _E, _Y)
    )
    heads = [Atom(Symbol(head, NOUN), (_X,)) for head in modifier.word.split()[1:] if not modifier.form]
    assumption = f'a "{stuff}" thing is one that is made of {stuff}'
    yield Fact(Every((_X, _Y, _E), conjoined(made, *heads), Atom(modifier, (_X,))), assumption=assumption)
    if not heads:  # A paper clip is not made of paper.
        yield Fact(Every((_X,), Atom(modifier, (_X,)), Some(_Y, Some(_E, made))), assumption=assumption)


def _of_clothes(symbols: set[Symbol], apart: set[Symbol], lexicon: Lexicon) -> Iterator[Fact]:
    """Who is in a blue coat is with a coat, and is in blue."""
    colors = sorted(each.word for each in apart if each.kind == NOUN and Symbol(each.word, ADJECTIVE) in apart)
    for noun in sorted(s for s in symbols if s.kind == NOUN and not s.form and lexicon.can_be(s.word, "clothing")):
        worn = conjoined(role("in", _X, _Y), Atom(noun, (_Y,)))
        if Symbol("with", ROLE) in apart:
            yield Fact(Every((_X, _Y), worn, role("with", _X, _Y)), assumption=f'"in" a {noun.word} is "with" it')
        for color in filter(is_color, colors):
            dressed = Some(_Z, conjoined(role("in", _X, _Z), Atom(Symbol(color, NOUN), (_Z,))))
            rule = Every((_X, _Y), conjoined(worn, Atom(Symbol(color, ADJECTIVE), (_Y,))), dressed)
            yield Fact(rule, assumption=f'to be in a {color} {noun.word} is to be "in {color}"')


def _of_what_nouns_imply(symbols: set[Symbol], apart: set[Symbol]) -> Iterator[Fact]:
    """What is done in a garden is done outdoors, and a toddler is young."""
    nouns = sorted(each for each in symbols if each.kind == NOUN and each[2:] == ("", ()))
    for word in sorted(each for each in apart if each.kind in (ADVERB, ADJECTIVE) and not each.tags):
        for noun in (noun for noun in nouns if noun.word in _IMPLYING.get(word.word, ())):
            assumption = f'"{noun.word}" implies "{word.word}"'
            if word.word == "young":
                yield Fact(Every((_X,), Atom(noun, (_X,)), Atom(word, (_X,))), assumption=assumption)
            for place in ("in", "on", "at") if word.kind == ADVERB else ():
                there = conjoined(role(place, _E, _Y), Atom(noun, (_Y,)))
                yield Fact(Every((_Y, _E), there, Atom(word, (_E,))), assumption=assumption)
