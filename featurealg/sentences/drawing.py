"""Sentences for property tests. Each is drawn as a structure, and spelled out as text and as a parse."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

from hypothesis import strategies as st

from featurealg.english.taxonomy import Taxonomy

NOUNS, ADJECTIVES = ("dog", "pet", "animal"), ("brown", "furry")
INTRANSITIVE, TRANSITIVE = ("bark", "jump"), ("pull", "lift")
SORTS = (NOUNS, ADJECTIVES, INTRANSITIVE, TRANSITIVE)
NAMES = ("Rex", "Fido")
SINGULAR = ("some", "every", "no")
DETERMINERS = (
    *SINGULAR,
    "most",
    "several",
    "at least two",
    "at most one",
    "exactly two",
    "two",
    "fewer than three",
    "all",
    "",
)


class Noun(NamedTuple):
    """A name, or a noun with its determiner. With none, it is a plural subject that speaks of all."""

    word: str
    determiner: str = ""
    adjective: str = ""
    relative: "Verb | None" = None

    @property
    def is_plural(self) -> bool:
        return self.word in NOUNS and self.determiner not in (*SINGULAR, "at most one")


class Verb(NamedTuple):
    """What is said of a subject: a verb, "is" with an adjective or a noun, or a passive with its agent."""

    word: str
    is_denied: bool = False
    other: Noun | None = None
    is_passive: bool = False
    #: "and" or "or", and a second verb.
    more: "tuple[str, Verb] | None" = None


class Clause(NamedTuple):
    """A subject and a verb. With a `condition` it is a rule, about a thing that meets it if the subject is "it"."""

    subject: Noun
    verb: Verb
    condition: "Clause | None" = None


class _Word(NamedTuple):
    form: str
    tag: str
    relation: str
    before: tuple["_Word", ...] = ()
    after: tuple["_Word", ...] = ()

    def lines(self, start: int, head: int) -> Iterator[tuple[int, "_Word", int]]:
        own = start + sum(word.size for word in self.before)
        for word in self.before:
            yield from word.lines(start, own)
            start += word.size
        yield own, self, head
        start += 1
        for word in self.after:
            yield from word.lines(start, own)
            start += word.size

    @property
    def size(self) -> int:
        return 1 + sum(word.size for word in self.before + self.after)


class Drawn(str):
    """The text of some drawn clauses, which also knows them and its parse."""

    __slots__ = ("clauses",)
    clauses: tuple[Clause, ...]

    def __new__(cls, *clauses: Clause) -> Self:
        texts = (" ".join(word.form for _, word, _ in _clause(each, "root").lines(1, 0)) for each in clauses)
        drawn = super().__new__(cls, " ".join(f"{text[0].upper()}{text[1:]}." for text in texts))
        drawn.clauses = clauses
        return drawn

    def __reduce__(self) -> tuple[Any, ...]:
        return Drawn, self.clauses

    def conllu(self) -> str:
        """Return its parse, in Universal Dependencies."""
        blocks = []
        for clause in self.clauses:
            lines = list(_clause(clause, "root").lines(1, 0))
            forms = [word.form.capitalize() if at == 1 else word.form for at, word, _ in lines]
            cells = [(at, forms[at - 1], "_", w.tag, "_", "_", head, w.relation, "_", "_") for at, w, head in lines]
            blocks.append("".join("\t".join(map(str, row)) + "\n" for row in cells))
        return "\n".join(blocks)


def _noun(noun: Noun, relation: str, *opening: _Word) -> _Word:
    if noun.word not in NOUNS:
        return _Word(noun.word, "PROPN" if noun.word in NAMES else "PRON", relation, opening)
    *bounds, last = noun.determiner.split() or [""]
    is_number = last in ("one", "two", "three")
    words = [_Word(last, "NUM", "nummod", tuple(_Word(each, "ADV", "advmod") for each in bounds))] * is_number
    words += [_Word(last, "DET", "det")] * bool(last and not is_number)
    words += [_Word(noun.adjective, "ADJ", "amod")] * bool(noun.adjective)
    clause = (
        (_verb(noun.relative, "acl:relcl", noun.is_plural, lambda r: _Word("which", "PRON", r)),)
        if noun.relative
        else ()
    )
    return _Word(noun.word + "s" * noun.is_plural, "NOUN", relation, (*opening, *words), clause)


def _verb(verb: Verb, relation: str, is_plural: bool, subject: Any, *opening: _Word) -> _Word:
    before = [*opening, *([subject("nsubj:pass" if verb.is_passive else "nsubj")] if subject else [])]
    after, denial = list[_Word](), [_Word("not", "PART", "advmod")] * verb.is_denied
    if verb.is_passive or verb.word in NOUNS + ADJECTIVES:
        before += [_Word("are" if is_plural else "is", "AUX", "aux:pass" if verb.is_passive else "cop"), *denial]
        is_noun = verb.word in NOUNS
        before += [_Word("an" if verb.word[0] == "a" else "a", "DET", "det")] * (is_noun and not is_plural)
        form = verb.word + ("ed" if verb.is_passive else "s" * (is_noun and is_plural))
        tag = "VERB" if verb.is_passive else "NOUN" if is_noun else "ADJ"
    else:
        before += [_Word("do" if is_plural else "does", "AUX", "aux"), *denial] * verb.is_denied
        form, tag = verb.word + "s" * (not is_plural and not verb.is_denied), "VERB"
    if verb.other:
        by = [_Word("by", "ADP", "case")] * verb.is_passive
        after.append(_noun(verb.other, "obl:agent" if by else "obj", *by))
    if verb.more:
        after.append(_verb(verb.more[1], "conj", is_plural, None, _Word(verb.more[0], "CCONJ", "cc")))
    return _Word(form, tag, relation, tuple(before), tuple(after))


def _clause(clause: Clause, relation: str, *opening: _Word) -> _Word:
    if clause.condition:
        opening = _clause(clause.condition, "advcl", _Word("if", "SCONJ", "mark")), _Word("then", "ADV", "advmod")
    return _verb(clause.verb, relation, clause.subject.is_plural, lambda r: _noun(clause.subject, r), *opening)


class SentencePair(NamedTuple):
    taxonomy: Taxonomy
    premise: Drawn
    hypothesis: Drawn


@st.composite
def sentence_pairs(draw: st.DrawFn) -> SentencePair:
    """Draw (taxonomy, premise, hypothesis), where the hypothesis is the premise after one or two edits.

    The sentences are text. They nest quantifiers, numbers, "not", "and", "or", "if", adjectives, passives and relative
    clauses, and need no statistical parser.
    """
    premise = hypothesis = draw(clauses())
    for _ in range(draw(st.sampled_from([1, 1, 1, 2]))):
        hypothesis = draw(st.sampled_from(list(edits(hypothesis))))
    if draw(st.booleans()):
        premise, hypothesis = hypothesis, premise
    return SentencePair(draw(taxonomies()), Drawn(premise), Drawn(hypothesis))


@st.composite
def taxonomies(draw: st.DrawFn) -> Taxonomy:
    """Draw a taxonomy of the words of the sentences. It may have a cycle."""
    edges = [edge for sort in SORTS for edge in itertools.pairwise(draw(st.permutations(sort)))]
    if draw(st.integers(0, 3)) == 3:  # One edge goes, and another comes.
        choices = [edge for sort in SORTS for edge in itertools.permutations(sort, 2)]
        edges[draw(st.integers(0, len(edges) - 1))] = draw(st.sampled_from(choices))
    return Taxonomy([*((word, word) for sort in SORTS for word in sort), *edges])


def built(kind: Any, *fields: st.SearchStrategy[Any]) -> st.SearchStrategy[Any]:
    """Unlike `st.builds`, leave a named tuple's later fields at their defaults."""
    return st.tuples(*fields).map(lambda values: kind(*values))


def _sometimes(values: st.SearchStrategy[Any], otherwise: Any = None) -> st.SearchStrategy[Any]:
    return st.integers(0, 3).flatmap(lambda roll: values if roll == 3 else st.just(otherwise))


def _nouns(determiners: tuple[str, ...], may_nest: bool) -> st.SearchStrategy[Noun]:
    relatives = _sometimes(_verbs(has_object=False)) if may_nest else st.none()
    adjectives = _sometimes(st.sampled_from(ADJECTIVES), "")
    common = built(Noun, st.sampled_from(NOUNS), st.sampled_from(determiners), adjectives, relatives)
    return st.one_of(common, common, st.sampled_from(NAMES).map(Noun))


def _verbs(has_object: bool = True, may_join: bool = False) -> st.SearchStrategy[Verb]:
    denials = _sometimes(st.just(True), False)
    verbs = built(Verb, st.sampled_from(INTRANSITIVE + ADJECTIVES + NOUNS[:1] + INTRANSITIVE), denials)
    if has_object:
        verbs |= built(Verb, st.sampled_from(TRANSITIVE), denials, _nouns(DETERMINERS[:-1], False), denials)
    if not may_join:
        return verbs
    # Only after a plain verb is it clear what a second one is joined to.
    second = st.tuples(st.sampled_from(["and", "or"]), verbs)
    return st.one_of(
        verbs, verbs, built(Verb, st.sampled_from(INTRANSITIVE), st.just(False), st.none(), st.just(False), second)
    )


def plain_clauses() -> st.SearchStrategy[Clause]:
    return built(Clause, _nouns(DETERMINERS, True), _verbs(may_join=True))


def facts() -> st.SearchStrategy[Clause]:
    return built(Clause, st.sampled_from(NAMES).map(Noun), _verbs(has_object=False))


def rules() -> st.SearchStrategy[Clause]:
    about_all = built(Clause, st.just(Noun("something")), _verbs(has_object=False))
    return built(Clause, st.just(Noun("it")), _verbs(), about_all) | built(
        Clause, st.just(Noun("Rex")), _verbs(), facts()
    )


def clauses() -> st.SearchStrategy[Clause]:
    return st.one_of(plain_clauses(), plain_clauses(), plain_clauses(), rules())


def edits(part: Any) -> Iterator[Any]:
    """Yield a clause, a noun or a verb with one thing in it changed."""
    for field, value in part._asdict().items():
        if isinstance(value, Noun | Verb | Clause):
            yield from (part._replace(**{field: edited}) for edited in edits(value))
    if isinstance(part, Clause):
        return
    sort = next((sort for sort in SORTS if part.word in sort), ())
    yield from (part._replace(word=word) for word in sort if word != part.word)
    if isinstance(part, Verb):
        yield part._replace(more=None) if part.more else part._replace(is_denied=not part.is_denied)
    elif part.word in NOUNS:
        yield part._replace(adjective="" if part.adjective else ADJECTIVES[0])
        yield (
            part._replace(relative=None)
            if part.relative
            else part._replace(determiner=SINGULAR[len(part.determiner) % 2])
        )
