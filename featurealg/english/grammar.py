"""A small grammar of plain English, tried before the statistical parser.

That parser takes many verbs for nouns in short sentences, such as "every dog barks", which are those that logic is
asked about. This one is exact on them, needs no model, and gives up on whatever it does not know.
"""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from featurealg.english import constructions as closed
from featurealg.english import valency, words
from featurealg.english.morphology import is_lemma
from featurealg.english.nouns import is_color, is_kind_of
from featurealg.english.quantities import TIMES
from featurealg.english.tagging import category, is_animate, is_common_noun, uses_of
from featurealg.english.tokens import Token

_MOST_TOKENS = 28
#: A parse is kept if it costs no more than this, and so much for each token.
_BASE_COST, _TOKEN_COST = 3.0, 0.3
_FINITE = ("VBZ", "VBP", "VBD")
_SUBJECT_PRONOUNS = closed.phrase_set("i you he she it we they this that")
_OBJECT_PRONOUNS = (
    closed.phrase_set("me you him her it us them this that") | words.REFLEXIVES | {"each other", "one another"}
)
_SINGULAR_DETERMINERS = closed.phrase_set("a a_single another every each this that every_single neither")
_PLURAL_DETERMINERS = closed.phrase_set("these those both several many few a_few numerous various multiple")
_AFTER_NOUNS = closed.phrase_set("asleep awake alive available present absent missing")
_BEFORE_GERUNDS = closed.phrase_set("without before after by")
_MAY_BE_PEOPLE = ("", "noun.group", "noun.Tops")
_TIME_DETERMINERS = closed.phrase_set("every each last next this all")


class Piece(NamedTuple):
    """A phrase that ends before the token `end`: its head, and the phrases that hang on that."""

    end: int
    cost: float
    at: int
    tag: str
    lemma: str
    dependents: tuple[tuple[str, "Piece"], ...] = ()
    #: Its number, or the number that it asks of its subject: "one", "many", or "" for either.
    number: str = ""
    has_gap: bool = False

    def taking(self, relation: str, other: "Piece", cost: float = 0) -> "Piece":
        dependents = (*self.dependents, (relation, other))
        end, total = max(self.end, other.end), self.cost + other.cost + cost
        return Piece(end, total, self.at, self.tag, self.lemma, dependents, self.number, self.has_gap)

    def has(self, *relations: str) -> bool:
        return any(relation in relations for relation, _ in self.dependents)


Pieces: TypeAlias = list[Piece]


def parse_plain(tokens: Sequence[Token]) -> list[Token] | None:
    """Return the tokens with their tags, heads and relations, or None if the grammar does not cover them."""
    length = len(tokens) - (tokens[-1].word in (".", "!"))
    if not 0 < length <= _MOST_TOKENS or not (grammar := _Sentences(tokens[:length])).knows_every_word():
        return None
    best = min((piece for piece in grammar.sentence(0) if piece.end == length), key=lambda p: p.cost, default=None)
    if best is None or best.cost > _BASE_COST + _TOKEN_COST * length:
        return None
    parsed = [token._replace(lemma=token.word, tag=".", relation="punct", head=best.at) for token in tokens]
    waiting = [("ROOT", best, -1)]
    for relation, piece, head in waiting:
        parsed[piece.at] = parsed[piece.at]._replace(lemma=piece.lemma, tag=piece.tag, relation=relation, head=head)
        waiting += [(label, dependent, piece.at) for label, dependent in piece.dependents]
    return parsed


def rule(find: Callable[..., Iterable[Piece]]) -> Callable[..., Pieces]:
    """Make a rule run once at each place, and keep the cheapest of the phrases that are alike from outside."""

    @functools.wraps(find)
    def remembered(self: "_Words", *arguments: Any) -> Pieces:
        key = find, arguments
        if key not in self.found:
            self.found[key] = _cheapest(find(self, *arguments)) if arguments[0] < len(self.tokens) else []
        return self.found[key]

    return remembered


def _cheapest(pieces: Iterable[Piece]) -> Pieces:
    best: dict[tuple[Any, ...], Piece] = {}
    for piece in pieces:
        key = piece.end, piece.tag, piece.number, piece.has_gap
        if key not in best or piece.cost < best[key].cost:
            best[key] = piece
    return list(best.values())


def _extended(pieces: Iterable[Piece], step: Callable[[Piece], Iterable[Piece]]) -> Iterator[Piece]:
    """Yield the pieces, and all that any number of steps makes of them."""
    while pieces := _cheapest(pieces):
        yield from pieces
        pieces = [longer for piece in pieces for longer in step(piece)]


def _agrees(first: str, second: str) -> bool:
    return not first or not second or first == second


class _Words:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.found = tokens, dict[Any, Pieces]()
        self.spelled = [*(token.word for token in tokens), "", "", ""]
        self.uses = [{} if token.quantity else uses_of(token.word, at == 0) for at, token in enumerate(tokens)]

    def knows_every_word(self) -> bool:
        return all(
            uses or token.quantity or token.word in closed.RESERVED or token.word in (",", "'")
            for token, uses in zip(self.tokens, self.uses, strict=True)
        )

    def word(self, at: int, choices: Any, tag: str) -> Pieces:
        return [Piece(at + 1, 0, at, tag, self.spelled[at])] if self.spelled[at] in choices else []

    def tagged(self, at: int, *tags: str) -> Pieces:
        uses = self.uses[at] if at < len(self.uses) else {}
        return [Piece(at + 1, uses[tag].cost, at, tag, uses[tag].lemma) for tag in tags if tag in uses]

    def quantity(self, at: int) -> Pieces:
        return [Piece(at + 1, 0, at, "CD", self.spelled[at])] if self.spelled[at] and self.tokens[at].quantity else []

    def unit(self, at: int) -> str:
        quantity = self.tokens[at].quantity
        return quantity.unit if quantity else ""

    def past_comma(self, at: int) -> int:
        return at + (self.spelled[at] == ",")

    def coordinated(self, at: int, conjunct: Callable[[int], Pieces], cost: float) -> Iterator[Piece]:
        """Yield one phrase, or a list such as "A, B and C", "either A or B" or "A but not B"."""
        opening = self.word(at, ("either", "neither", "both"), "CC")
        firsts = conjunct(at)
        yield from firsts
        firsts = firsts + [each.taking("preconj", word, -0.2) for word in opening for each in conjunct(at + 1)]
        for first in _extended(firsts, lambda piece: self._listed(piece, conjunct)):
            for word in self.word(self.past_comma(first.end), closed.CONNECTIVES, "CC"):
                joined = first.taking("cc", word)
                for last in conjunct(word.end):
                    is_noun_too = last.tag[0] == "V" and not last.dependents and "NN" in self.uses[last.at]
                    yield joined.taking("conj", last, cost + is_noun_too * first.has("dobj"))
                    for again in self.word(self.past_comma(last.end), (word.lemma,), "CC"):
                        for more in conjunct(again.end):
                            yield joined.taking("conj", last).taking("cc", again).taking("conj", more, 2 * cost)
                for denial in self.word(word.end, ("not",), "RB"):
                    for last in conjunct(denial.end):
                        yield joined.taking("conj", last.taking("neg", denial), cost)

    def _listed(self, piece: Piece, conjunct: Callable[[int], Pieces]) -> Pieces:
        return [piece.taking("conj", each, 0.2) for each in conjunct(piece.end + 1) if self.spelled[piece.end] == ","]


class _Nouns(_Words):
    verb_phrases: Callable[..., Pieces]
    infinitive: Callable[..., Pieces]
    _predicate: Callable[..., Pieces]

    @rule
    def noun_phrases(self, at: int, is_subject: bool) -> Iterator[Piece]:
        for piece in self.coordinated(at, lambda place: self.noun_phrase(place, is_subject), 0.3):
            is_sum = any(relation == "cc" and each.lemma == "and" for relation, each in piece.dependents)
            is_shared = piece.has("det") and any(r == "conj" and not each.has("det") for r, each in piece.dependents)
            yield piece._replace(number="many" if is_sum and not is_shared else "") if piece.has("conj") else piece

    @rule
    def noun_phrase(self, at: int, is_subject: bool) -> Iterator[Piece]:
        for pronoun in self.word(at, _SUBJECT_PRONOUNS if is_subject else _OBJECT_PRONOUNS, "PRP"):
            number = "many" if pronoun.lemma in ("you", "we", "they") else "" if pronoun.lemma == "i" else "one"
            yield pronoun._replace(number=number, cost=0.5 * (pronoun.lemma in ("this", "that", "her")))
        for piece in _extended(self.determined(at), self._postmodified):
            yield piece._replace(number="") if piece.lemma in valency.PORTIONS and piece.has("prep") else piece
        for word in self.word(at, ("only", "not") if is_subject else ("only",), "RB"):
            for piece in self.noun_phrase(at + 1, is_subject):
                yield piece.taking("advmod" if word.lemma == "only" else "neg", word, 0.2)

    @rule
    def determined(self, at: int) -> Iterator[Piece]:
        pieces = list(self._counted(at, True))
        for word in self.word(at, ("whoever", "whatever"), "NN"):
            pieces += [
                word.taking("relcl", c)._replace(number="one") for c in self.verb_phrases(at + 1, "finite", False)
            ]
        for word in self.word(at, closed.INDEFINITES.keys() - {"whoever", "whatever"}, "NN"):
            pieces.append(word._replace(number="one"))
            pieces += [pieces[-1].taking("amod", adjective, 0.5) for adjective in self.tagged(at + 1, "JJ")]
        pieces += [piece._replace(cost=0 if self.unit(at) else 1) for piece in self.quantity(at)]
        for word in self.word(at, words.POSSESSIVES, "PRP$"):
            pieces += [piece.taking("poss", word) for piece in self._counted(at + 1, False)]
        for word in self.word(at, closed.DETERMINERS, "DT"):
            number = "one" * (word.lemma in _SINGULAR_DETERMINERS) or "many" * (word.lemma in _PLURAL_DETERMINERS)
            cost = 1.0 * (word.lemma in ("neither", "both"))
            pieces += [p.taking("det", word, cost) for p in self._counted(at + 1, False) if _agrees(number, p.number)]
            if word.lemma.endswith(" of") or word.lemma in ("all", "both"):
                whole = [piece for piece in self.determined(at + 1) if piece.has("det", "poss")]
                pieces += [piece.taking("predet", word)._replace(number="") for piece in whole]
        return _extended(pieces, self._possessing)

    def _counted(self, at: int, is_bare: bool) -> Iterator[Piece]:
        for piece in self.nominal(at):
            is_odd = is_bare and piece.tag == "NN" and is_animate(piece.lemma)
            yield piece._replace(cost=piece.cost + 1.5 * is_odd + 0.3 * (is_bare and piece.tag == "NN"))
        for number in self.quantity(at):
            yield from (piece.taking("nummod", number) for piece in self.nominal(at + 1))

    def _possessing(self, owner: Piece) -> Iterator[Piece]:
        for sign in self.word(owner.end, ("'s", "'"), "POS"):
            yield from (piece.taking("poss", owner.taking("case", sign)) for piece in self._counted(sign.end, False))

    @rule
    def nominal(self, at: int) -> Iterator[Piece]:
        if at and "JJ" in self.uses[at - 1]:
            yield from (piece._replace(cost=1, number="one") for piece in self.word(at, ("one",), "NN"))
        for noun in self.tagged(at, "NN", "NNS", "NNP"):
            is_gerund = noun.tag == "NN" and "VBG" in self.uses[at]
            head = noun._replace(number="many" if noun.tag == "NNS" else "one", cost=noun.cost + 0.8 * is_gerund)
            yield head
            for label in self.quantity(at + 1) if noun.tag != "NNS" else ():
                yield head.taking("nummod", label, 1.5)
            for rest in self.nominal(at + 1):
                is_name = noun.tag == rest.tag == "NNP" and rest.at == at + 1
                is_listed = rest.at == at + 1 and is_lemma(f"{self.spelled[at]} {rest.lemma}", "n")
                cost = (
                    0.1 - min(rest.cost, 1)
                    if is_listed
                    else 0.1
                    if is_name
                    else 3
                    if noun.tag == "NNS" or rest.has("amod")
                    else 1.2
                )
                if rest.lemma in words.DENYING_SUFFIXES or (rest.at == at + 1 and rest.cost > 2.3 and not is_listed):
                    continue  # "Is cancer free" has no noun "free".
                yield rest.taking("compound", noun, cost + 1.5 * (noun.tag == "NNP" and at == 0 and not is_name))
        for modifier in self.coordinated(at, self._attribute, 0.2):
            for rest in self.nominal(self.past_comma(modifier.end)):
                is_adverb = (
                    self.spelled[rest.at] in closed.CIRCUMSTANTIAL_ADVERBS and category(rest.lemma) == "noun.time"
                )
                if (rest.has("amod") or self.spelled[modifier.end] != ",") and not is_adverb:
                    yield rest.taking("amod", modifier, 1.6 * (rest.tag == "NNP" and at == 0))

    @rule
    def _attribute(self, at: int) -> Iterator[Piece]:
        yield from (piece._replace(cost=min(piece.cost, 0.7)) for piece in self.tagged(at, "JJ", "JJR", "JJS"))
        yield from (
            piece._replace(cost=piece.cost + 1.3) for piece in self.tagged(at, "VBN", "VBG") if piece.lemma != "be"
        )
        for adverb in self.tagged(at, "RB") + self.word(at, ("more", "most", "less", "least"), "RB"):
            yield from (piece.taking("advmod", adverb, 0.5) for piece in self.tagged(at + 1, "JJ", "VBN"))

    def _postmodified(self, noun: Piece) -> Iterator[Piece]:
        at = noun.end
        # A later phrase is likelier to go with the nearest noun.
        far = 0.1 * noun.has("prep") + 0.5 * noun.has("relcl", "acl")
        is_name = noun.tag == "NNP" and not noun.has("det")
        for phrase in self.prepositional(at, False):
            if phrase.lemma != "of" or not noun.has("prep", "relcl", "acl"):
                other = phrase.dependents[0][1].lemma
                is_worn = (
                    phrase.lemma in ("in", "with")
                    and is_animate(noun.lemma)
                    and (is_kind_of(other, "clothing.n.01") or is_color(other))
                )
                yield noun.taking("prep", phrase, far + (0 if phrase.lemma == "of" or is_worn else 0.5 + is_name))
        is_agent = is_animate(noun.lemma) or noun.lemma in closed.INDEFINITES or is_name
        for clause in self.relative(self.past_comma(at)):
            opening = self.spelled[self.past_comma(at)]
            if _agrees(noun.number, clause.number) and (opening in closed.RELATIVES or self.spelled[at] != ","):
                cost = (
                    far
                    + 0.3
                    + (opening == "who" and not is_agent) * (0.5 if category(noun.lemma) in _MAY_BE_PEOPLE else 9)
                )
                end = self.past_comma(clause.end) if self.spelled[at] == "," else clause.end
                yield noun.taking("relcl", clause._replace(end=end), cost)
        for clause in self.verb_phrases(at, "VBG", False):
            yield noun.taking("acl", clause, far + 0.6 + 0.6 * (not is_agent) + is_name)
        for denial in self.word(at, ("not",), "RB"):
            yield from (
                noun.taking("acl", c.taking("neg", denial), far + 1) for c in self.verb_phrases(at + 1, "VBG", False)
            )
        for clause in self.verb_phrases(at, "passive", False):
            if clause.has("prep", "agent") and not is_name:
                yield noun.taking("acl", clause, far + 1.2)
        for clause in self.infinitive(at) if noun.lemma in valency.TAKES_INFINITIVE else ():
            yield noun.taking("acl", clause, far)
        for adjective in self._predicate(at) if self.spelled[at] and not is_name else ():
            if adjective.tag == "JJ" and (adjective.has("prep") or adjective.lemma in _AFTER_NOUNS):
                yield noun.taking("amod", adjective, far + 1.0)
        for measure in self.quantity(at):
            if self.tokens[at].word.split()[0] in ("over", "under", "above", "below"):
                yield noun.taking("npadvmod", measure, far + 0.8)
        for other in self.determined(at + 1) if self.spelled[at] == "," and not noun.has("appos") else ():
            for whole in _extended([other], self._postmodified) if is_name or other.tag == "NNP" else ():
                if self.spelled[whole.end] in (",", ""):
                    yield noun.taking("appos", whole._replace(end=self.past_comma(whole.end)), 0.9)

    @rule
    def relative(self, at: int) -> Iterator[Piece]:
        pronouns = self.word(at, closed.RELATIVES, "WDT")
        for pronoun in pronouns:
            yield from (_with_subject(piece, pronoun) for piece in self.verb_phrases(at + 1, "finite", False))
        start = at + len(pronouns)
        if pronouns or self.spelled[at] in _SUBJECT_PRONOUNS or self.spelled[at] == "the":
            for subject in self.word(start, _SUBJECT_PRONOUNS, "PRP") + self.determined(start):
                for piece in self.verb_phrases(subject.end, "finite", True):
                    if _agrees(subject.number, piece.number):
                        clause = _with_subject(piece, subject)._replace(number="")
                        yield clause.taking("dobj", pronouns[0]) if pronouns else clause._replace(cost=clause.cost + 2)

    @rule
    def prepositional(self, at: int, is_of_verb: bool) -> Iterator[Piece]:
        for word in self.word(at, closed.PREPOSITIONS, "IN"):
            cost = 1.0 * (word.lemma in ("like", "as", "past")) + 1.5 * (is_of_verb and word.lemma == "of")
            verbs = self.tagged(at + 1, "VB") if word.lemma == "to" else []
            for noun in self.noun_phrases(at + 1, False):
                is_verb = bool(verbs) and verbs[0].cost < 0.2 and noun.tag == "NN" and not noun.has("det", "poss")
                yield word.taking("pobj", noun, cost + 4 * is_verb)
            for clause in self.verb_phrases(at + 1, "VBG", False):
                yield word.taking("pcomp", clause, cost + (0 if word.lemma in _BEFORE_GERUNDS else 1))


def _with_subject(verb: Piece, subject: Piece) -> Piece:
    return verb.taking("nsubjpass" if verb.has("auxpass") else "nsubj", subject)


class _Sentences(_Nouns):
    @rule
    def sentence(self, at: int) -> Iterator[Piece]:
        mains = self.clauses(at) + [p._replace(cost=p.cost + 2) for p in self.verb_phrases(at, "order", False)]
        yield from mains
        for word in self.word(at, ("and", "but"), "CC") if at == 0 else ():
            yield from (main.taking("cc", word) for main in self.sentence(1))
        for main in mains:
            yield from (main.taking("advcl", clause) for clause in self.subordinate(self.past_comma(main.end)))
        for clause in self.subordinate(at):
            start = self.past_comma(clause.end)
            then = self.word(start, ("then",), "RB")
            for main in self.clauses(start + len(then)) + self.verb_phrases(start + len(then), "order", False):
                whole = main.taking("advcl", clause, 1.0 * (start == clause.end and not then))
                yield whole.taking("advmod", then[0]) if then else whole

    @rule
    def subordinate(self, at: int) -> Iterator[Piece]:
        for word in self.word(at, closed.SUBORDINATORS, "IN"):
            yield from (clause.taking("mark", word, 0.2) for clause in self.clauses(at + 1))

    @rule
    def clauses(self, at: int) -> Iterator[Piece]:
        yield from self.coordinated(at, self.clause, 0.3)
        for first in self.clause(at):  # "He left, they say" is no list of two facts.
            for rest in self.clauses(first.end + 1) if self.spelled[first.end] == "," else ():
                if rest.lemma not in valency.TAKES_CLAUSE and rest.has("dobj", "attr", "acomp") and not rest.has("cc"):
                    yield first.taking("cc", Piece(first.end + 1, 0, first.end, "CC", "and")).taking("conj", rest, 1.5)

    @rule
    def clause(self, at: int) -> Iterator[Piece]:
        for subject in self.noun_phrases(at, True):
            # In "butter is being cut", the capital is no sign of a name.
            is_stuff = (
                subject.tag == "NNP"
                and subject.at == 0
                and self.spelled[2] == "being"
                and is_common_noun(subject.lemma)
            )
            for verb in self.verb_phrases(subject.end, "finite", False):
                if _agrees(subject.number, verb.number):
                    yield _with_subject(verb, subject._replace(tag="NN") if is_stuff else subject)._replace(number="")
        yield from self._elliptical(at)
        for there in self.word(at, ("there",), "EX"):
            for verb in (piece for piece in self.tagged(at + 1, *_FINITE) if piece.lemma == "be"):
                for denied in [verb, *(verb.taking("neg", word) for word in self.word(at + 2, ("not",), "RB"))]:
                    for noun in self.noun_phrases(denied.end, False):
                        yield denied.taking("expl", there).taking("attr", noun)
        for opening in self.prepositional(at, True) + self.tagged(at, "RB") if at == 0 else ():
            relation = "advmod" if opening.tag == "RB" else "prep"
            cost = 0.3 if self.spelled[opening.end] == "," else 1.0
            yield from (clause.taking(relation, opening, cost) for clause in self.clause(self.past_comma(opening.end)))

    def _elliptical(self, at: int) -> Iterator[Piece]:
        """Yield "Bill did too", "Bill did not" or "so did Bill"."""

        def auxiliaries(place: int) -> Pieces:
            return [verb for verb in self.tagged(place, *_FINITE) if verb.lemma == "do"]

        for so in self.word(at, ("so",), "RB"):
            for verb in auxiliaries(at + 1):
                yield from (verb.taking("advmod", so).taking("nsubj", noun) for noun in self.noun_phrases(at + 2, True))
        for subject in self.noun_phrases(at, True):
            for verb in auxiliaries(subject.end):
                for word in self.word(verb.end, ("too", "as well", "not"), "RB"):
                    yield verb.taking("nsubj", subject).taking("neg" if word.lemma == "not" else "advmod", word)

    @rule
    def verb_phrases(self, at: int, form: str, has_gap: bool) -> Iterator[Piece]:
        """`form` is a tag, "finite", "passive", or "order" for an imperative."""
        if has_gap:
            return iter(self.verb_phrase(at, form, True))
        return self.coordinated(at, lambda place: self.verb_phrase(place, form, False), 0.3)

    @rule
    def verb_phrase(self, at: int, form: str, has_gap: bool) -> Iterator[Piece]:
        for adverb in self.tagged(at, "RB") + self.word(at, ("never", "no longer"), "RB"):
            relation = "neg" if adverb.lemma in closed.DENIALS else "advmod"
            yield from (piece.taking(relation, adverb, 0.3) for piece in self.verb_phrase(at + 1, form, has_gap))
        for modal in self.word(at, words.MODALS if form == "finite" else (), "MD"):
            yield from self._after_auxiliary(modal, "aux", "VB", has_gap)
        tags = {"finite": _FINITE, "passive": ("VBN",), "order": ("VB",)}.get(form, (form,))
        for verb in self.tagged(at, *tags):
            word = self.spelled[at]
            number = "one" * (verb.tag == "VBZ" or word == "was") or "many" * (verb.tag == "VBP" or word == "were")
            verb = verb._replace(number="" if word == "am" else number)
            if verb.lemma == "do" and form in ("finite", "order"):
                yield from self._after_auxiliary(verb, "aux", "VB", has_gap)
            if verb.lemma == "have" and form != "passive":
                yield from self._after_auxiliary(verb, "aux", "VBN", has_gap)
            if verb.lemma == "get" and form != "passive":
                yield from self._after_auxiliary(verb._replace(cost=0.8), "auxpass", "passive", has_gap)
            if verb.lemma != "be":
                yield from self._completed(verb, form == "passive", has_gap)
            elif form != "passive":
                yield from self._after_auxiliary(verb, "aux", "VBG", has_gap)
                yield from self._after_auxiliary(verb._replace(cost=0.2), "auxpass", "passive", has_gap)
                yield from () if has_gap else self._copular(verb)

    def _after_auxiliary(self, auxiliary: Piece, relation: str, form: str, has_gap: bool) -> Iterator[Piece]:
        for opening in self._denied(auxiliary):
            for verb in self.verb_phrases(opening.end, form, has_gap):
                for label, word in opening.dependents:
                    verb = verb.taking(label, word)
                # The phrase is known by its main verb, and agrees as its first auxiliary does.
                yield verb.taking(relation, auxiliary)._replace(number=auxiliary.number)

    def _denied(self, verb: Piece) -> Iterator[Piece]:
        yield verb
        for each in [verb, *(verb.taking("advmod", word) for word in self.word(verb.end, closed.EXPLETIVES, "RB"))]:
            yield from (each.taking("neg", word) for word in self.word(each.end, ("not",), "RB"))

    def _copular(self, verb: Piece) -> Iterator[Piece]:
        pieces = []
        for opening in self._denied(verb):
            adverbs = self.tagged(opening.end, "RB") + self.word(opening.end, ("never", "no longer"), "RB")
            for start in [
                opening,
                *(opening.taking("neg" if a.lemma in closed.DENIALS else "advmod", a, 0.6) for a in adverbs),
            ]:
                for piece in self.coordinated(start.end, self._predicate, 0.2):
                    relation = {"J": "acomp", "I": "prep", "R": "advmod"}.get(piece.tag[0], "attr")
                    pieces.append(start.taking(relation, piece))
        return _extended(pieces, lambda piece: self._adjuncts(piece, 0.6))

    @rule
    def _predicate(self, at: int) -> Iterator[Piece]:
        yield from (
            piece._replace(cost=piece.cost + 0.4 + (piece.tag == "NN" and piece.at == at))
            for piece in self.noun_phrase(at, False)
        )
        yield from self.prepositional(at, False)
        yield from (p._replace(cost=0.5) for p in self.tagged(at, "RB") if p.lemma in closed.CIRCUMSTANTIAL_ADVERBS)
        for adjective in self.graded(at, "JJ"):
            # "Is broken" and "is running" are read as verbs, so that they meet "was broken by" and "is running to".
            is_verbal = not {"VBN", "VBG"}.isdisjoint(self.uses[adjective.at]) and not adjective.has("advmod")
            adjective = adjective._replace(cost=adjective.cost + 2.0 * is_verbal)
            yield adjective
            yield from (adjective.taking("prep", phrase, 0.2) for phrase in self.prepositional(adjective.end, False))
            yield from (adjective.taking("xcomp", clause) for clause in self.infinitive(adjective.end))
            yield from (adjective.taking("ccomp", clause) for clause in self.that_clause(adjective.end, False))

    @rule
    def graded(self, at: int, tag: str) -> Iterator[Piece]:
        """An adjective or an adverb, with its degree and what it is compared with."""
        plain = [piece._replace(cost=min(piece.cost, 0.3)) for piece in self.tagged(at, tag, "JJR")]
        degrees = self.word(at, closed.INTENSIFIERS | {"more", "less", "as", "too", "so", "quite", "much"}, "RB")
        for degree in degrees or self.tagged(at, "RB"):
            plain += [piece.taking("advmod", degree, 0.2) for piece in self.tagged(at + 1, tag, "JJR")]
        for measure in self.quantity(at) if tag == "JJ" else ():
            plain += [piece.taking("npadvmod", measure) for piece in self.tagged(at + 1, "JJ", "JJR")]
        yield from plain
        for piece in plain:
            for word in self.word(piece.end, ("as",) if self.spelled[at] == "as" else ("than",), "IN"):
                yield from (piece.taking("prep", word.taking("pobj", n)) for n in self.noun_phrases(word.end, False))

    def _completed(self, verb: Piece, is_passive: bool, has_gap: bool) -> Iterator[Piece]:
        lemma = verb.lemma
        starts = [verb, *self._with_particle(verb)]
        pieces = [] if is_passive and has_gap else list(starts)
        for start in starts if not has_gap and (not is_passive or lemma in valency.GIVING) else ():
            for noun in self.noun_phrases(start.end, False):
                pieces.append(with_object := start.taking("dobj", noun, 0.5 * is_passive))
                pieces += self._with_particle(with_object) if start is verb else []
                if lemma in valency.GIVING | valency.PROVIDING and not is_passive:
                    is_receiver = noun.tag in ("PRP", "NNP") or is_animate(noun.lemma) or lemma == "give"
                    given = start.taking("dative", noun, 0.3 if is_receiver else 1.5)
                    pieces += [given.taking("dobj", other) for other in self.noun_phrases(noun.end, False)]
                if lemma in valency.TAKES_OBJECT_AND_TO:
                    pieces += [with_object.taking("xcomp", clause) for clause in self.infinitive(noun.end)]
                if lemma in valency.TAKES_BARE_VERB:
                    pieces += [with_object.taking("xcomp", c, 0.8) for c in self.verb_phrases(noun.end, "VB", False)]
        for more in self.word(verb.end, ("more", "less", "fewer") if not has_gap else (), "JJR"):
            for measure in [more, *(noun.taking("amod", more) for noun in self.tagged(more.end, "NN", "NNS"))]:
                for word in self.word(measure.end, ("than",), "IN"):
                    compared = [
                        measure.taking("prep", word.taking("pobj", n)) for n in self.noun_phrases(word.end, False)
                    ]
                    pieces += [verb.taking("advmod" if measure is more else "dobj", each) for each in compared]
        if not has_gap:
            pieces += [verb.taking("xcomp", clause, 0.2) for clause in self.infinitive(verb.end)]
            pieces += [verb.taking("ccomp", c) for c in self.that_clause(verb.end, lemma in valency.TAKES_CLAUSE)]
            if lemma in valency.LINKING:
                pieces += [verb.taking("acomp", each, 0.1) for each in self.graded(verb.end, "JJ")]
            if lemma in valency.TAKES_GERUND:
                pieces += [verb.taking("xcomp", clause) for clause in self.verb_phrases(verb.end, "VBG", False)]
        return _extended(pieces, lambda piece: self._adjuncts(piece, 0.2, is_passive))

    def _with_particle(self, verb: Piece) -> Pieces:
        """A word such as "up" is a particle if WordNet has it with the verb, or if no noun follows."""
        word = self.spelled[verb.end]
        is_listed = word in closed.PARTICLES and is_lemma(f"{verb.lemma} {word}", "v")
        is_sure = (
            is_listed and word in ("up", "out", "off", "away", "back") and category(verb.lemma, "v") != "verb.motion"
        )
        return [
            verb.taking("prt", each, 0.1 if is_sure else 0.9) for each in self.word(verb.end, closed.PARTICLES, "RP")
        ]

    def _adjuncts(self, verb: Piece, cost: float, is_passive: bool = False) -> Iterator[Piece]:
        at = verb.end
        if verb.has("xcomp", "ccomp"):  # What follows a clause goes with that clause.
            return
        for phrase in self.coordinated(at, lambda place: self.prepositional(place, True), 0.4):
            is_time = phrase.dependents[0][0] == "pobj" and self.unit(phrase.dependents[0][1].at) in TIMES
            is_agent = is_passive and phrase.lemma == "by" and not is_time and not verb.has("agent")
            yield verb.taking("agent" if is_agent else "prep", phrase, cost)
        for adverb in self.graded(at, "RB"):
            if adverb.tag == "RB" or adverb.has("prep"):
                yield verb.taking("advmod", adverb, cost)
        for word in self.word(at, _TIME_DETERMINERS, "DT"):
            times = [noun for noun in self.tagged(at + 1, "NN", "NNP") if category(noun.lemma) == "noun.time"]
            for time in times + self.quantity(at + 1):
                yield verb.taking("npadvmod", time._replace(cost=0).taking("det", word), -0.1)

    @rule
    def infinitive(self, at: int) -> Iterator[Piece]:
        for word in self.word(at, ("to",), "TO"):
            yield from (piece.taking("aux", word) for piece in self.verb_phrases(at + 1, "VB", False))

    @rule
    def that_clause(self, at: int, may_be_bare: bool) -> Iterator[Piece]:
        for word in self.word(at, ("that",), "IN"):
            yield from (clause.taking("mark", word) for clause in self.clauses(at + 1))
        yield from (clause._replace(cost=clause.cost + 0.3) for clause in self.clauses(at) if may_be_bare)
