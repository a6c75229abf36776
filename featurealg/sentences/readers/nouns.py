"""Noun phrases, alone or joined, and with "only" or "not"."""

from featurealg.english import constructions, words
from featurealg.english.morphology import is_lemma
from featurealg.english.quantities import SHARE, TIMES, Quantity
from featurealg.logic.formulas import (
    ONE_OF_SEVERAL,
    SAME,
    THING,
    TRUE,
    Atom,
    Every,
    Formula,
    Not,
    Some,
    Term,
    conjoined,
    substituted,
)
from featurealg.sentences.drafts import Assumption, Either, Occasion
from featurealg.sentences.readers import numbers
from featurealg.sentences.readers.quantifiers import QuantifierReader
from featurealg.sentences.readers.reader import NotUnderstoodError, Phrase, as_it_is, joined


class NounReader(QuantifierReader):
    """A phrase's `use` says what one with no determiner stands for.

    As an "object" or the subject of an "episode" it is some of its kind, and as the subject of a "rule" it is all of
    them. As a "kind" it is known only by its words; so is any indefinite that is "unspecific".
    """

    def noun_phrase(self, at: int, use: str = "object") -> Phrase:
        conjuncts, connective = self.conjuncts(at)
        if len(conjuncts) == 1:
            return self._with_adverbs(at, use)
        if is_lemma(self.tree.words(range(conjuncts[0], conjuncts[-1] + 1)).lower(), "n"):  # "Bed and breakfast".
            return self._named(self.tree.span(at))
        denials = [self.is_denied_conjunct(each) for each in conjuncts]
        self.check_no_free_choice(connective)
        is_none = any(self.tokens[child].word == "no" for child in self.tree.below(conjuncts[-1], "det"))
        if connective == "but" and not denials[-1] and not is_none:  # "All but Tom", and "not tea but coffee".
            raise NotUnderstoodError
        determiners = [
            [self.tokens[d].word for d in self.tree.below(each, "det", "predet", "poss")] for each in conjuncts
        ]
        is_shared = not any(determiners[1:]) and all(self.tokens[each].tag in ("NN", "NNS") for each in conjuncts)
        shared = constructions.DETERMINERS.get(determiners[0][0], "") if determiners[0] and is_shared else ""
        with self.within(licenses_any=self.context.licenses_any or connective == "nor"):
            phrases = [self._with_adverbs(each, use, shared * (each != at)) for each in conjuncts]
        ends_in_phrase = any(self.tree.below(each, "prep", "relcl", "acl") for each in conjuncts[1:])
        if ends_in_phrase and use != "object" and not all(determiners) and any(p.force != "name" for p in phrases):
            raise NotUnderstoodError  # In "boys and girls who cheat", the boys may cheat too.
        if connective == "or" and all(phrase.force in ("every", "no") for phrase in phrases):
            connective = "and" if is_shared else connective  # "No dog or cat".
        term, forces = self.new(THING), {phrase.force for phrase in phrases}

        def bind(body: Formula) -> Formula:
            parts = [phrase.bind(substituted(body, {term: phrase.term})) for phrase in phrases]
            return joined(
                connective, [Not(part) if is_denied else part for part, is_denied in zip(parts, denials, strict=True)]
            )

        is_plain = (
            forces <= {"name", "definite", "some", "counted", "kind"} and connective != "nor" and not any(denials)
        )
        licenses = connective == "nor" or all(phrase.licenses_any for phrase in phrases)
        is_bare = all(phrase.is_bare for phrase in phrases)
        return Phrase(term, bind, "some" if is_plain else "other", phrases[0].lemma, None, True, is_bare, licenses)

    def is_a(self, at: int, term: Term) -> Formula:
        token = self.tokens[at]
        if token.word == "one" and [self.tokens[child].word for child in self.tree.children[at]] == ["of"]:
            whole = self.only(self.only(at, "prep"), "pobj")
            self.take_all([at, at + 1])
            return self._members(whole, term)
        determiners = {self.tokens[child].word for child in self.tree.below(at, "det", "predet")}
        has_number = any(self.tokens[child].quantity for child in self.tree.children[at] if child < at)
        is_common = (
            token.tag in ("NN", "NNS") + ("NNP",) * bool(determiners) and token.word not in constructions.INDEFINITES
        )
        if is_common and determiners <= {"a"} and not has_number and not self.tree.below(at, "poss"):
            self.take_all(self.tree.below(at, "det"))
            return self.nominal(at, term, [place for place in self.own_span(at) if place not in self.read])
        phrase = self._with_adverbs(at, "predicate")
        if phrase.force not in ("name", "definite", "some", "no") or has_number:
            raise NotUnderstoodError
        return phrase.bind(Atom(SAME, (term, phrase.term))) if phrase.restrictor is None else self._fits(phrase, term)

    def _fits(self, phrase: Phrase, term: Term) -> Formula:
        assert phrase.restrictor is not None
        fits = substituted(phrase.restrictor, {phrase.term: term})
        if phrase.force == "definite":
            return conjoined(fits, phrase.bind(Atom(SAME, (term, phrase.term))))
        return Not(fits) if phrase.force == "no" else fits

    def _with_adverbs(self, at: int, use: str, shared: str = "") -> Phrase:
        """Read "only" or "not" before a phrase, wherever in it the parser hung that."""
        first = next((place for place in self.own_span(at) if place not in self.read), at)
        word = self.tokens[first].word
        if first != at and word in constructions.EXPLETIVES:
            self.take(first)
        if first == at or word not in ("only", "not"):
            return self._phrase(at, use, shared)
        self.take(first)
        following = constructions.DETERMINERS.get(self.tokens[first + 1].word)
        if word == "not":
            if use in ("object", "unspecific", "kind") or (following or self.tokens[at].word[:5]) not in (
                "every",
                "many",
                "a",
            ):
                raise NotUnderstoodError
            phrase = self._phrase(at, "episode")
            return self._denied(first, at, phrase)
        phrase, other = self._phrase(at, "episode"), self.new(THING)
        if use == "predicate" or not (phrase.is_particular or (phrase.is_bare and phrase.restrictor)):
            raise NotUnderstoodError

        def bind(body: Formula) -> Formula:
            none_else = Every((other,), substituted(body, {phrase.term: other}), phrase.covers(other))
            if phrase.is_particular:
                return phrase.bind(conjoined(body, none_else))
            return conjoined(none_else, self._existence(first, at, phrase.bind(body)))

        return phrase._replace(bind=bind, force="other", licenses_any=True)

    def _denied(self, first: int, at: int, phrase: Phrase) -> Phrase:
        """If not all birds fly, "some birds" do not, though there be only one such."""

        def bind(body: Formula) -> Formula:
            if phrase.force != "every" or not phrase.is_plural:
                return Not(phrase.bind(body))
            failing = conjoined(phrase.restrictor or TRUE, Atom(ONE_OF_SEVERAL, (phrase.term,)), Not(body))
            return conjoined(Not(phrase.bind(body)), self._existence(first, at, Some(phrase.term, failing)))

        return phrase._replace(bind=bind, force="other", licenses_any=True)

    def _existence(self, first: int, at: int, formula: Formula) -> Formula:
        said = self.quoted(place for place in self.own_span(at) if place >= first)
        return Either(Assumption(Occasion.EXISTENCE, f"there is such a thing as {said} speaks of"), formula)

    def _phrase(self, at: int, use: str, shared: str = "") -> Phrase:
        token, span = self.tokens[at], [place for place in self.own_span(at) if place not in self.read]
        if token.word in constructions.RELATIVES and token.tag[0] == "W":
            if not self.context.gap:
                raise NotUnderstoodError
            self.take(at)
            return Phrase(self.context.gap, as_it_is, "name")
        if token.word in constructions.PERSONAL or token.word in words.DEMONSTRATIVES:
            return self.pronoun(at)
        if token.word == "one" and self.tokens[span[0]].word in ("the", "this", "that"):
            phrase = self._named(span)
        elif token.quantity:
            phrase = self._quantity(at, token.quantity, use, span)
        elif self._is_name(at):
            phrase = self._name(at, span)
        elif token.tag[:2] == "NN" or token.word in constructions.INDEFINITES:
            phrase = self._common(at, use, span, shared)
        else:
            raise NotUnderstoodError
        is_stuff = (
            phrase.is_bare
            and token.tag == "NN"
            and token.relation == "pobj"
            and token.word not in constructions.INDEFINITES
        )
        if self.context.antecedents is not None and phrase.force in ("name", "definite", "some") and not is_stuff:
            self.context.antecedents.append((phrase, token.relation.startswith("nsubj")))
        return phrase

    def _quantity(self, at: int, quantity: Quantity, use: str, span: list[int]) -> Phrase:
        wholes = [child for child in self.tree.below(at, "prep") if self.tokens[child].word == "of"]
        is_limit = self.context.modality.startswith("some") and use != "limit"
        if quantity.sign == "about" or quantity.unit in TIMES or is_limit or use in ("kind", "unspecific"):
            return self._named(span)._replace(force="other")
        term, said = self.new(THING), self.quoted([at])
        self.take(at)
        if not quantity.unit and wholes:
            self.take(wholes[0])
            whole = self.only(wholes[0], "pobj")
            restrictor = self._members(whole, term)
            return self._counted(quantity, at, Phrase(term, as_it_is, "some", self.tokens[whole].lemma, restrictor))
        if not quantity.unit and use not in ("object", "predicate"):
            raise NotUnderstoodError
        whole_of = conjoined(*(self._of_what(child, term, quantity) for child in wholes))
        if use in ("measure", "limit") or not quantity.unit:
            size = numbers.amount(quantity, term, at, sign="<=" * (use == "limit"))
            return Phrase(term, lambda body: Some(term, conjoined(size, whole_of, body)), "some")
        if quantity.unit == SHARE and quantity.sign == "=":
            quantity = quantity._replace(sign="exactly")
        bind = numbers.measured(quantity, term, at, said)
        return Phrase(
            term, lambda body: bind(conjoined(whole_of, body)), "some" if quantity.sign in ("=", ">", ">=") else "other"
        )

    def _of_what(self, at: int, term: Term, quantity: Quantity) -> Formula:
        return self.opaque(self.tree.span(at), term) if quantity.unit == SHARE else self.related(at, term)
