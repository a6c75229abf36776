"""What determiners and numbers say of a noun's set."""

from collections.abc import Callable

from featurealg.english import constructions, valency, words
from featurealg.english.quantities import Quantity
from featurealg.logic.formulas import (
    ONE_OF_SEVERAL,
    THING,
    TRUE,
    Atom,
    Count,
    Every,
    Formula,
    Most,
    Not,
    Some,
    Term,
    conjoined,
    free_variables,
    name,
    substituted,
)
from featurealg.logic.intervals import Interval
from featurealg.sentences.drafts import Assumption, Definite, Either, IfUpward, Occasion
from featurealg.sentences.readers import numbers
from featurealg.sentences.readers.names import NameReader
from featurealg.sentences.readers.reader import NotUnderstoodError, Phrase, as_it_is, mark, role

#: What each determiner says of the set of its noun (a) and that of the rest of its clause (b).
QUANTIFIERS: dict[str, Callable[[Term, Formula, Formula, str], Formula]] = {
    "some": lambda x, a, b, _: Some(x, conjoined(a, b)),
    "every": lambda x, a, b, _: Every((x,), a, b),
    "no": lambda x, a, b, _: Not(Some(x, conjoined(a, b))),
    "several": lambda x, a, b, _: Count(x, conjoined(a, b), Interval.of(">=", 2), ("several",)),
    "many": lambda x, a, b, _: Count(x, conjoined(a, b), Interval.of(">=", 2), ("many", "several")),
    "few": lambda x, a, b, noun: Not(QUANTIFIERS["many"](x, a, b, noun)),
    "most": lambda x, a, b, noun: Most(x, a, b, noun),
}
_FORCES = {"some": "some", "several": "some", "many": "some", "every": "every", "no": "no"}


class QuantifierReader(NameReader):
    def _phrase(self, at: int, use: str, shared: str = "") -> Phrase:
        raise NotImplementedError

    def _members(self, at: int, term: Term) -> Formula:
        """Return the set that "of the dogs" or "of them" picks from."""
        if self.tree.below(at, "conj") or self.tokens[at].quantity:
            raise NotUnderstoodError
        if self.tokens[at].word in constructions.PERSONAL:
            return role("among", term, self.pronoun(at).term)
        if any(constructions.DETERMINERS.get(self.take(child).word) != "the" for child in self.tree.below(at, "det")):
            raise NotUnderstoodError
        return self._restrictor(at, term, self.own_span(at))

    def _restrictor(self, at: int, term: Term, span: list[int], tense: str = "") -> Formula:
        owners = []
        for owner in self.tree.below(at, "poss"):
            self.take_all(self.tree.below(owner, "case"))
            phrase = self.noun_phrase(owner)
            if not phrase.is_particular and not (phrase.force == "some" and not phrase.is_plural):
                raise NotUnderstoodError
            owners.append(phrase.bind(conjoined(role("of", term, phrase.term), IfUpward(mark("owned", term)))))
            self.check_read(self.tree.span(owner))
        return conjoined(self.nominal(at, term, [place for place in span if place not in self.read], tense), *owners)

    def _common(self, at: int, use: str, span: list[int], shared: str) -> Phrase:
        token, term = self.tokens[at], self.new(THING)
        openers = self.tree.below(at, "predet", "det")
        openers += [
            child for child in self.tree.below(at, "amod") if self.tokens[child].word in constructions.DETERMINERS
        ]
        kinds = [constructions.DETERMINERS.get(self.tokens[child].word) for child in sorted(openers)]
        if None in kinds or len(kinds) > 2 or kinds[1:] not in ([], ["the"]):
            raise NotUnderstoodError
        kind = kinds[0] if kinds else constructions.INDEFINITES.get(token.word, (shared,))[0]
        if (
            openers
            and self.tokens[min(openers)].word.endswith(" of")
            and token.tag == "NN"
            and (kinds[1:] or self.tree.below(at, "poss"))
        ):
            raise NotUnderstoodError  # "Most of the book" counts no books.
        is_owned = bool(self.tree.below(at, "poss"))
        counts = [child for child in self.tree.children[at] if child < at and _is_count(self.tokens[child].quantity)]
        self.take_all([*openers, *self.tree.below(at, "case")])
        excepted = self._excepted(at) if kind in ("every", "no") and not counts else None
        own = [place for place in span if place not in self.read]
        if portion := self._portion(at, kind, counts):
            return self._portioned(at, portion, use)
        if kind in ("the", "both") or (is_owned and not kind):
            return self._definite(at, own, self.tokens[openers[0]].word if openers else "the")
        is_indefinite = kind in ("", "a") or (kind in ("some", "any") and use != "rule")
        is_flat = (use == "kind" and not kind and not counts) or (use in ("unspecific", "role") and is_indefinite)
        if (counts and self.context.modality.startswith("some") and use == "object") or kind == "almost every":
            is_flat, use = kind != "almost every", "unspecific"
        if counts and (kind or len(counts) > 1):
            raise NotUnderstoodError
        self.take_all(counts)
        if kind == "any":
            kind = "some" if self.context.licenses_any else "every"
        elif not kind and not counts and use == "rule":
            kind = "every"
        with self.within(licenses_any=self.context.licenses_any or kind in ("every", "no", "few")):
            if kind not in ("", "a", "some") and any(
                self._is_set_off(child) for child in self.tree.below(at, "relcl", "appos")
            ):
                raise NotUnderstoodError
            restrictor = self._restrictor(at, term, own, self._tense_of_there(at))
        if any(self.tokens[opener].word == "another" for opener in openers):
            restrictor = conjoined(restrictor, mark("another", term))
        is_plural = token.tag in ("NNS", "NNPS")
        lemma = constructions.INDEFINITES.get(token.word, ("", token.lemma.lower()))[1]
        phrase = Phrase(term, as_it_is, "some", lemma, restrictor, is_plural, not openers and not counts and not shared)
        if excepted:
            return self._with_exception(phrase, kind or "", excepted, own)
        phrase = self._quantified(at, phrase, kind or "", counts, own)
        if is_flat and (kind in ("", "a", "some") or counts):
            return self._as_kind(phrase, span)
        is_bounded = any((self.tokens[child].quantity or ("=",))[0] != "=" for child in counts)
        is_one = (kind in ("", "a") and not is_bounded) or token.word[:4] == "some"
        return self._as_subject(phrase, own) if use == "episode" and is_one else phrase

    def _excepted(self, at: int) -> Phrase | None:
        """Read "except Bo" or "except managers" at the end of a phrase."""
        last = max(self.unread(at), default=at)
        nouns = self.tree.below(last, "pobj")
        if last <= at or self.tokens[last].word not in ("except", "except for") or len(nouns) != 1:
            return None
        self.take(last)
        phrase = self.noun_phrase(nouns[0])
        self.check_read(self.tree.span(last))
        is_one = phrase.is_particular and not phrase.is_plural
        if not (is_one or (phrase.is_bare and phrase.is_plural and phrase.restrictor)):
            raise NotUnderstoodError
        return phrase

    def _with_exception(self, phrase: Phrase, kind: str, excepted: Phrase, own: list[int]) -> Phrase:
        """The rule holds of the others, and fails for at least one of the excepted."""
        term, restrictor = phrase.term, phrase.restrictor or TRUE
        is_excepted = excepted.covers(term)

        def bind(body: Formula) -> Formula:
            rule = QUANTIFIERS[kind](term, conjoined(restrictor, Not(is_excepted)), body, self.tree.words(own))
            breach = Some(term, conjoined(restrictor, is_excepted, Not(body) if kind == "every" else body))
            return excepted.bind(conjoined(rule, breach)) if excepted.is_particular else conjoined(rule, breach)

        return phrase._replace(bind=bind, force="other", licenses_any=kind == "no")

    def _tense_of_there(self, at: int) -> str:
        verb = self.tokens[at].head
        is_there = verb >= 0 and bool(self.tree.below(verb, "expl"))
        return "past" * (is_there and self.tokens[verb].tag == "VBD")

    def _is_set_off(self, at: int) -> bool:
        return self.tokens[self.tree.span(at)[0] - 1].word == ","

    def _portion(self, at: int, kind: str | None, counts: list[int]) -> int:
        """In "a group of dogs", return the place of the dogs."""
        children, verb = self.unread(at), self.tokens[at].head
        if self.tokens[at].relation == "nsubj" and (
            self.tokens[verb].lemma == "be" or self.tokens[verb].lemma in numbers.MEASURING
        ):
            return 0  # A group may be large though no one in it is.
        while verb >= 0 and self.tokens[verb].tag[0] != "V":
            verb = self.tokens[verb].head
        group = [verb, *self.tree.below(verb, "auxpass")] if verb >= 0 else []
        is_ongoing, word = any(self.tokens[each].tag == "VBG" for each in group), self.tokens[at].word
        is_consumed = verb >= 0 and self.tokens[verb].lemma in ("eat", "drink", "pour", "sip")
        is_portion = (
            word in valency.PORTIONS
            or (is_ongoing and word in ("piece", "slice"))  # Who ate a piece of a cake did not eat a cake.
            or (is_consumed and word in valency.SERVINGS and self.tokens[at].relation in ("dobj", "nsubjpass"))
        )
        *sizes, last = children or [at]
        is_plain = all(self.tokens[size].word in valency.OF_SIZE and not self.tree.children[size] for size in sizes)
        wholes = self.tree.below(last, "pobj")
        if not is_portion or not is_plain or counts or not (kind == "a" or (kind == "the" and is_ongoing)):
            return 0
        if self.tokens[last].word != "of" or len(wholes) != 1 or self.tree.below(wholes[0], "det", "poss", "conj"):
            return 0
        self.take(last)
        return wholes[0]

    def _portioned(self, at: int, whole: int, use: str) -> Phrase:
        """A large herd of deer is some deer. A word as vague as "group" adds nothing to them."""
        sizes, word = self.unread(at), self.take(at).word
        phrase = self._phrase(whole, "episode" if use != "object" else use)
        names = [
            *[word] * (word not in ("group", "bunch", "cluster", "piece")),
            *(f"{self.take(s).word} {word}" for s in sizes),
        ]
        facts = [mark(f"of a {each}", phrase.term) for each in names]
        return phrase._replace(bind=lambda body: phrase.bind(conjoined(*facts, body)), is_bare=False)

    def _quantified(self, at: int, phrase: Phrase, kind: str, counts: list[int], own: list[int]) -> Phrase:
        term, restrictor, text = phrase.term, phrase.restrictor or TRUE, self.tree.words(own)
        if counts:
            quantity = self.tokens[counts[0]].quantity
            assert quantity is not None
            return self._counted(quantity, counts[0], phrase)
        if kind == "almost every":
            return phrase._replace(bind=lambda body: Most(term, restrictor, body, f"by far {text}"), force="other")
        kind = "some" if kind in ("", "a") else kind
        if kind in ("some", "several", "many") and phrase.is_plural:
            restrictor = conjoined(restrictor, IfUpward(Atom(ONE_OF_SEVERAL, (term,))))
        is_rule = (
            any(token.word in words.MODALS for token in self.tokens)
            or bool(self.tree.below(at, "relcl"))
            or self.tokens[at].word[:3] == "any"
            or self.context.is_embedded
        )

        def bind(body: Formula) -> Formula:
            several = IfUpward(Atom(ONE_OF_SEVERAL, (term,))) if kind == "most" else TRUE
            formula = QUANTIFIERS[kind](term, restrictor, conjoined(several, body), text)
            if kind != "every" or self.context.modality:
                return formula
            some = Some(term, conjoined(restrictor, IfUpward(Atom(ONE_OF_SEVERAL, (term,)))))
            exists = Assumption(Occasion.EXISTENCE, f"there is such a thing as {self.quoted(own)}", ("rule",) * is_rule)
            return conjoined(formula, Either(exists, some))

        return phrase._replace(bind=bind, force=_FORCES.get(kind, "other"), licenses_any=kind in ("no", "few"))

    def _counted(self, quantity: Quantity, at: int, phrase: Phrase) -> Phrase:
        restrictor = phrase.restrictor or TRUE
        if quantity.number >= 2:
            restrictor = conjoined(restrictor, IfUpward(Atom(ONE_OF_SEVERAL, (phrase.term,))))
        count = numbers.counted(quantity, phrase.term, at, self.quoted([at]))
        if quantity.sign == "=" and quantity.number == 1:
            one = Assumption(Occasion.ONE_IS_A, f'{self.quoted([at])} means "a"')
            exactly, count = count, lambda body: Either(one, Some(phrase.term, body), exactly(body))
        is_upward = quantity.sign in ("=", ">", ">=") and bool(quantity.number or quantity.sign == ">")
        return phrase._replace(
            bind=lambda body: count(conjoined(restrictor, body)),
            force="counted" if is_upward else "other",
            licenses_any=not is_upward,
        )

    def _as_kind(self, phrase: Phrase, span: list[int]) -> Phrase:
        """Who likes poodles need not like dogs; but who does not like dogs is taken not to like poodles."""
        if free_variables(phrase.restrictor or TRUE) - {phrase.term}:
            raise NotUnderstoodError
        kind = self._named(span, is_plural=phrase.is_plural, is_kind=True)
        assumption = Assumption(Occasion.IF_DENIED, f"what is denied of {self.quoted(span)} is denied of each")

        def bind(body: Formula) -> Formula:
            return Either(assumption, phrase.bind(body), substituted(body, {phrase.term: kind.term}))

        return phrase._replace(bind=bind, force="kind")

    def _as_subject(self, phrase: Phrase, own: list[int]) -> Phrase:
        if self.context.is_embedded or phrase.force not in ("some", "counted") or phrase.restrictor is None:
            return phrase
        called, restrictor = name(f"the {self.tree.words(own)}"), phrase.restrictor
        one = Assumption(Occasion.ONE_SUBJECT, f"both sentences speak of the same {self.quoted(own)}", (called,))
        return phrase._replace(
            bind=lambda body: Either(one, Definite(phrase.term, restrictor, body, called, "same"), phrase.bind(body))
        )

    def _definite(self, at: int, own: list[int], determiner: str) -> Phrase:
        token, term = self.tokens[at], self.new(THING)
        for earlier, _ in self.context.antecedents or () if own == [at] else ():
            if earlier.force == "some" and earlier.lemma == token.lemma:  # "If a user fails, the user is locked out".
                self.take(at)
                return self._again(earlier)
        asides = [child for child in self.tree.below(at, "relcl", "appos") if self._is_set_off(child)]
        apart = {place for child in asides for place in self.tree.span(child)}
        own = [place for place in own if place not in apart]
        counts = [
            child for child in self.tree.below(at, "nummod") if child < at and _is_count(self.tokens[child].quantity)
        ]
        sizes = [self.opaque([child], term) for child in counts]
        with self.within(licenses_any=False, modality=""):
            restrictor = conjoined(self._restrictor(at, term, own), *sizes)
        is_plural = token.tag in ("NNS", "NNPS")
        if is_plural:
            restrictor = conjoined(restrictor, IfUpward(Atom(ONE_OF_SEVERAL, (term,))))
        text = f"{determiner} " * (not self.tree.below(at, "poss")) + self.tree.words(own)
        facts = [self._aside(child, term) for child in asides]
        if free_variables(restrictor) - {term}:
            if facts:
                raise NotUnderstoodError
            restrictor = conjoined(restrictor, mark(f"the {token.word}", term))
            return Phrase(term, lambda body: Some(term, conjoined(restrictor, body)), "other", token.lemma)
        kind = determiner + " plural" * is_plural if not facts else "same"

        def bind(body: Formula) -> Formula:
            return Definite(
                term, conjoined(restrictor, *(fact.parts()[0][0] for fact in facts)), body, name(text), kind
            )

        return Phrase(term, bind, "definite", token.lemma.lower(), restrictor, is_plural)


def _is_count(quantity: Quantity | None) -> bool:
    return quantity is not None and not quantity.unit
