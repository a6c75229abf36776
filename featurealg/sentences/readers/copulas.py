"""What "is" says of its subject: an adjective, a noun, a place, a measure or a comparison."""

from featurealg.english import constructions, valency, words
from featurealg.english.morphology import degree, is_lemma
from featurealg.english.quantities import TIMES
from featurealg.english.tagging import is_animate, uses_of
from featurealg.logic.formulas import (
    ADJECTIVE,
    EVENT,
    SCALE,
    VERB,
    Atom,
    Exceeds,
    Formula,
    Not,
    Some,
    Symbol,
    conjoined,
)
from featurealg.sentences.drafts import Assumption, Either, Occasion
from featurealg.sentences.readers import numbers
from featurealg.sentences.readers.nouns import NounReader
from featurealg.sentences.readers.reader import Modified, NotUnderstoodError, Phrase, dated, joined, role

#: Adverbs of time that leave "is" true when they go.
_STILL_TRUE = constructions.phrase_set("now currently still already always")
_PREDICATES = constructions.CIRCUMSTANTIAL_ADVERBS | constructions.STATES
_MARGINS = constructions.phrase_set("much far slightly even considerably significantly a_lot")


class CopulaReader(NounReader):
    def copular(self, verb: int, subject: Phrase, tense: str) -> tuple[Formula, Formula | None]:
        """Return what "is" says; and apart from that, any later conjuncts that have a "not" of their own."""
        self.take(verb)
        children = [child for child in self.unread(verb) if self.tokens[child].relation not in ("conj", "cc")]
        main = next((c for c in children if c > verb and self.tokens[c].relation in ("acomp", "attr")), None)
        if main is None:
            main = next((c for c in children if c > verb and self._is_place(c)), None)
        if main is None:
            raise NotUnderstoodError
        adjuncts = [child for child in children if child != main and not self.skips(child)]
        if any(child < verb for child in adjuncts):
            raise NotUnderstoodError
        conjuncts, connective = self.conjuncts(main)
        denials = [self.is_denied_conjunct(each) for each in conjuncts]
        is_under_not = any(
            self.tokens[child].word in constructions.DENIALS for child in self.tree.children[verb] if child < main
        )
        if is_under_not and any(denials) and connective != "and":
            raise NotUnderstoodError
        if adjuncts and len(conjuncts) > 1:
            raise NotUnderstoodError
        said = [self._one_predicate(each, subject, adjuncts, tense) for each in conjuncts]
        said = [
            dated(Not(part) if is_denied else part, subject.term, tense)
            for part, is_denied in zip(said, denials, strict=True)
        ]
        if is_under_not and (any(denials) or connective == "but"):  # "Is not red and not big", "is not red but big".
            return said[0], conjoined(*said[1:])
        return joined(connective, said), None

    def skips(self, at: int) -> bool:
        """Take a word that adds nothing."""
        if self.tokens[at].word not in constructions.EXPLETIVES or self.tree.children[at]:
            return False
        self.take(at)
        return True

    def _is_place(self, at: int) -> bool:
        token = self.tokens[at]
        return bool(self.tree.below(at, "pobj")) or token.word in _PREDICATES - _STILL_TRUE

    def _one_predicate(self, at: int, subject: Phrase, adjuncts: list[int], tense: str) -> Formula:
        token, term = self.tokens[at], subject.term
        if token.tag[0] == "J" or (token.tag[:2] == "VB" and token.relation != "attr") or token.tag == "RBR":
            return self._adjectival(at, subject, adjuncts, tense)
        if token.quantity and token.quantity.unit not in TIMES and not self.unread(at):
            is_age = (is_animate(subject.lemma) or not subject.lemma) and token.quantity.unit in ("", "year")
            said: Formula = numbers.amount(self.take(at).quantity or token.quantity, term, at, "old" * is_age)
        elif self.tree.below(at, "pobj"):
            said = self._related_by_one(at, term)
        elif token.word in _PREDICATES:
            said = Atom(Symbol(self.take(at).word, ADJECTIVE), (term,), places=(at,))
        else:
            said = self.is_a(at, term)
        return self._with_adjuncts(said, at, subject, adjuncts)

    def _with_adjuncts(self, said: Formula, at: int, subject: Phrase, adjuncts: list[int]) -> Formula:
        """ "Is a crime in Texas" is another set than "is a crime", but under a denial it is taken as a part of it."""
        places = sorted(place for child in adjuncts for place in self.tree.span(child))
        if not places:
            return said
        if all(self.tokens[place].word in _STILL_TRUE for place in places):
            return conjoined(said, *(self.opaque([place], subject.term) for place in places))
        if self.turns(places) or not all(self._is_adjunct(child) for child in adjuncts):
            raise NotUnderstoodError
        assumption = Assumption(Occasion.IF_DENIED, f"{self.quoted(places)} only narrows {self.quoted([at])}")
        narrowed = conjoined(said, *(self.opaque(self.tree.span(child), subject.term) for child in adjuncts))
        return Either(assumption, narrowed, self.opaque(sorted([*self.own_span(at), *places]), subject.term))

    def _is_adjunct(self, at: int) -> bool:
        token = self.tokens[at]
        is_adverb = token.word in constructions.CIRCUMSTANTIAL_ADVERBS | constructions.FREQUENCIES
        return is_adverb or token.word in constructions.PREPOSITIONS or token.relation in ("npadvmod", "xcomp")

    def _adjectival(self, at: int, subject: Phrase, adjuncts: list[int], tense: str) -> Formula:
        word, term = self.tokens[at].word.lower(), subject.term
        dependents = [c for c in self.unread(at) if self.tokens[c].relation not in ("conj", "cc", "preconj")]
        if word in constructions.RESERVED or not word[0].isalnum():
            raise NotUnderstoodError
        if (compared := self._compared(at, subject, dependents)) is not None:
            return self._with_adjuncts(compared, at, subject, adjuncts)
        measures = [self.tokens[child].quantity for child in dependents]
        if len(measures) == 1 and measures[0] and numbers.has_measures(word):
            self.take_all([at, *dependents])
            return self._with_adjuncts(numbers.amount(measures[0], term, dependents[0], word), at, subject, adjuncts)
        if not dependents and not adjuncts and (verb := uses_of(word, False).get("VBN")) and verb.lemma != word:
            # "Is closed" must mean the same whether a parser takes it for an adjective or for a passive.
            event = self.new(EVENT)
            self.take(at)
            form = " ".join(filter(None, (tense, "transitive")))
            done = Atom(Symbol(verb.lemma, VERB, form), (event,), places=(at,))
            return Some(event, conjoined(done, role("object", event, term)))
        before = [child for child in dependents if child < at]
        later = [child for child in dependents if child > at] + adjuncts
        if before and not later and (graded := self.graded(at, term)) is not None:
            return graded
        head = Modified(Symbol(self.take(at).word.lower(), ADJECTIVE), term, (at,))
        for child in before + later:
            span, token = self.tree.span(child), self.tokens[child]
            if token.word in _STILL_TRUE and len(span) == 1:
                head.facts.append(self.opaque(span, term))
            elif token.word in constructions.INTENSIFIERS and child < at and len(span) == 1:
                head.facts.append(Atom(Symbol(f"{self.take(child).word} {word}", ADJECTIVE), (term,), places=(child,)))
            elif child in adjuncts and not self._is_adjunct(child):
                raise NotUnderstoodError
            elif child < at and len(span) == 1 and token.word in constructions.HIGH_DEGREES:
                self.hedge(head, span)
            elif child < at or word in valency.OF_ABSENCE or word in words.NON_SUBSECTIVE or degree(word):
                head.change(self.opaque(span, term).symbol.word)
            elif self.tree.below(child, "pobj"):
                self.hedge(head, span, lambda child=child: self.related(child, term))  # type: ignore[misc]
            else:
                self.hedge(head, span)
        return head.formula()

    def _compared(self, at: int, subject: Phrase, dependents: list[int]) -> Formula | None:
        """Read "taller than Bo", "less happy than Bo" or "as tall as Bo"."""
        by_how_much = [
            each for each in dependents[:1] if self.tokens[each].word in _MARGINS and not self.tree.children[each]
        ]
        found = self.comparison(at, dependents[len(by_how_much) :])
        if found is None:
            return None
        compared = self.exceeds(found[0], found[1], subject, found[2], at)
        if by_how_much and not self._is_particular(self.only(found[2], "pobj")):
            raise NotUnderstoodError
        return conjoined(compared, *[self.opaque(self.own_span(at), subject.term) for _ in by_how_much])

    def comparison(self, at: int, dependents: list[int]) -> tuple[str, str, int] | None:
        """Return the scale of a graded word, how the subject stands on it, and the place of "than"."""
        word = self.tokens[at].word.lower()
        spelled = [self.tokens[child].word for child in dependents]
        graded = degree(word)
        if not dependents or len(self.tree.below(dependents[-1], "pobj")) != 1:
            return None
        if word in ("more", "less", "fewer") and spelled == ["than"]:
            scale, sign = "", ">" if word == "more" else "<"
        elif graded and graded[1] == "comparative" and spelled == ["than"]:
            scale, sign = graded[0], ">"
        elif spelled in (["more", "than"], ["less", "than"], ["as", "as"]) and not graded:
            scale, sign = word, {"more": ">", "less": "<", "as": ">="}[spelled[0]]
        else:
            return None
        self.take_all([at, *dependents])
        return scale, sign, dependents[-1]

    def exceeds(self, scale: str, sign: str, subject: Phrase, than: int, at: int) -> Formula:
        if scale in numbers.REVERSED:
            scale, sign = numbers.REVERSED[scale], sign.translate(str.maketrans("<>", "><"))
        standard = self.only(than, "pobj")
        if (quantity := self.tokens[standard].quantity) and not self.tree.children[standard]:
            if not numbers.has_measures(scale):
                raise NotUnderstoodError
            self.take(standard)
            return numbers.amount(quantity, subject.term, standard, scale, sign)
        is_bare_plural = self.tokens[standard].tag == "NNS" and is_lemma(self.tokens[standard].lemma, "n")
        if (
            self.tokens[standard].tag == "NN"
            and not self.tree.children[standard]
            and self.tokens[standard].word not in constructions.INDEFINITES
        ):
            other = self._named([standard])
        else:
            other = self.noun_phrase(standard, "rule" if is_bare_plural else "unspecific")
        if self.tree.below(standard, "conj") and any(
            self.tokens[c].word == "or" for c in self.tree.below(standard, "cc")
        ):
            raise NotUnderstoodError  # "Taller than Ann or Bo" may mean both.
        terms = (subject.term, other.term) if sign in (">", "<=") else (other.term, subject.term)
        higher = Exceeds(Symbol(scale, SCALE), terms, places=(at,))
        return other.bind(Not(higher) if "=" in sign else higher)
