"""Noun phrases: names, pronouns, and what determiners and numbers say of a noun's set."""

from collections.abc import Callable

from featurealg.english import constructions, valency, words
from featurealg.english.quantities import SHARE, TIMES, Quantity
from featurealg.english.tagging import category, uses_of
from featurealg.logic.formulas import (
    SAME,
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
from featurealg.sentences import numbers
from featurealg.sentences.drafts import Aside, Assumption, Definite, Either, IfUpward, Occasion
from featurealg.sentences.modifiers import ModifierReader
from featurealg.sentences.reader import NotUnderstoodError, Phrase, as_it_is, joined, mark, role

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


class NounReader(ModifierReader):
    """A phrase's `use` says what one with no determiner stands for.

    As an "object" or the subject of an "episode" it is some of its kind, and as the subject of a "rule" it is all of
    them. As a "kind" it is known only by its words; so is any indefinite that is "unspecific".
    """

    def noun_phrase(self, at: int, use: str = "object") -> Phrase:
        conjuncts, connective = self.conjuncts(at)
        if len(conjuncts) == 1:
            return self._with_adverbs(at, use)
        denials = [self.is_denied_conjunct(each) for each in conjuncts]
        self.check_no_free_choice(connective)
        if connective == "but" and not denials[-1]:  # "All but Tom", and "not tea but coffee".
            raise NotUnderstoodError
        determiners = [
            [self.tokens[d].word for d in self.tree.below(each, "det", "predet", "poss")] for each in conjuncts
        ]
        is_shared = not any(determiners[1:]) and all(self.tokens[each].tag in ("NN", "NNS") for each in conjuncts)
        shared = constructions.DETERMINERS.get(determiners[0][0], "") if determiners[0] and is_shared else ""
        with self.within(licenses_any=self.context.licenses_any or connective == "nor"):
            phrases = [self._with_adverbs(each, use, shared * (each != at)) for each in conjuncts]
        if any(self.tree.below(each, "prep", "relcl", "acl") for each in conjuncts[1:]) and use != "object":
            if not all(determiners) and not all(phrase.force == "name" for phrase in phrases):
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

    def together(self, at: int) -> Phrase:
        """Return a phrase such as "Tom and Mary" as the name of one group."""
        span = self.tree.span(at)
        if self.turns(span) or any(self.tokens[place].word in words.QUANTIFIERS for place in span):
            raise NotUnderstoodError
        return self._named(span, is_plural=True)

    def is_a(self, at: int, term: Term) -> Formula:
        token = self.tokens[at]
        if token.word == "one" and [self.tokens[child].word for child in self.tree.children[at]] == ["of"]:
            whole = self.only(self.only(at, "prep"), "pobj")
            self.take_all([at, at + 1])
            return self._members(whole, term)
        determiners = {self.tokens[child].word for child in self.tree.below(at, "det", "predet")}
        has_number = any(self.tokens[child].quantity for child in self.tree.children[at] if child < at)
        if determiners <= {"a"} and token.tag in ("NN", "NNS") + ("NNP",) * bool(determiners) and not has_number:
            if not self.tree.below(at, "poss") and token.word not in constructions.INDEFINITES:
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
            return phrase._replace(bind=lambda body: Not(phrase.bind(body)), force="other", licenses_any=True)
        phrase, other = self._phrase(at, "episode"), self.new(THING)
        if use == "predicate" or not (phrase.is_particular or (phrase.is_bare and phrase.restrictor)):
            raise NotUnderstoodError

        def bind(body: Formula) -> Formula:
            same = Atom(SAME, (other, phrase.term))
            fits = same if phrase.is_particular else substituted(phrase.restrictor or TRUE, {phrase.term: other})
            none_else = Every((other,), substituted(body, {phrase.term: other}), fits)
            if phrase.is_particular:
                return phrase.bind(conjoined(body, none_else))
            return conjoined(none_else, self._existence(first, at, phrase.bind(body)))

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
        if self.context.antecedents is not None and phrase.force in ("name", "definite", "some"):
            self.context.antecedents.append((phrase, token.relation.startswith("nsubj")))
        return phrase

    def pronoun(self, at: int) -> Phrase:
        word = self.take(at).word
        person = constructions.PERSONAL.get(word, word)
        fitting = [each for each in self.context.antecedents or () if _can_stand_for(person, each[0])]
        if person not in constructions.THIRD_PERSON or not fitting:
            return Phrase(name(person), as_it_is, "name", person, is_plural=person in ("we", "they"))
        # In "if something chases the cat then it runs", the rule is about whatever chases.
        phrase, is_subject = fitting[0]
        if len(fitting) > 1 and not (
            is_subject and phrase.force == "some" and all(p.is_particular for p, _ in fitting[1:])
        ):
            if len({each.term for each, _ in fitting}) > 1:
                raise NotUnderstoodError
        return self._again(phrase)

    def _again(self, phrase: Phrase) -> Phrase:
        return phrase if phrase.is_particular else phrase._replace(bind=as_it_is, force="name", restrictor=None)

    def _is_name(self, at: int) -> bool:
        token = self.tokens[at]
        determiners = [self.tokens[child].word for child in self.tree.below(at, "det", "predet", "poss")]
        counts = [child for child in self.tree.below(at, "nummod") if child < at]
        after = [self.tokens[child].quantity for child in self.tree.below(at, "nummod") if child > at]
        is_label = any(quantity is None or quantity.sign == "=" for quantity in after)
        if token.tag == "NNPS" and "NNS" in uses_of(token.word, False) and not self.tree.below(at, "compound"):
            return False
        return (token.tag[:3] == "NNP" or is_label) and determiners in ([], ["the"]) and not counts

    def _name(self, at: int, span: list[int]) -> Phrase:
        """A name holds every word that might be part of it, so that West Virginia is not Virginia."""
        asides = [
            child
            for child in self.tree.below(at, "appos", "relcl")
            if self.tokens[self.tree.span(child)[0] - 1].word == ","
        ]
        apart = {place for child in asides + self.tree.below(at, "case") for place in self.tree.span(child)}
        self.take_all(articles := self.tree.below(at, "det"))
        own = [place for place in span if place not in apart and place not in articles]
        if self.turns(own) or (self.tree.below(at, "appos") and not asides and self.tokens[own[-1]].tag[0] != "N"):
            raise NotUnderstoodError
        phrase = self._named(own)
        facts = [self._aside(child, phrase.term) for child in asides]
        return phrase._replace(bind=lambda body: conjoined(*facts, body)) if facts else phrase

    def _aside(self, at: int, term: Term) -> Formula:
        span, is_clause = self.tree.span(at), self.tokens[at].relation == "relcl"
        if not is_clause and (self.turns(span) or self.tokens[at].tag[:3] == "NNP"):  # "Paris, Texas".
            raise NotUnderstoodError
        with self.within(licenses_any=False, modality=""):
            formula = self.attempt(span, lambda: (self.relative_clause if is_clause else self.is_a)(at, term), term)
        if free_variables(formula) - {term}:
            raise NotUnderstoodError
        return Aside(formula)

    def _named(self, places: list[int], *, is_plural: bool = False, is_kind: bool = False) -> Phrase:
        text = self.opaque(places).symbol.word
        is_subject = any(self.tokens[place].relation.startswith("nsubj") for place in places)
        if places[0] == 0 or (is_subject and is_kind):  # A capital at the start does not tell a name from a noun.
            text = text[:1].upper() + text[1:]
        return Phrase(name(text), as_it_is, "name", "" if not is_kind else text, is_plural=is_plural, is_bare=is_kind)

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
        own = [place for place in span if place not in self.read]
        if portion := self._portion(at, kind, counts):
            return self._phrase(portion, "episode" if use != "object" else use)._replace(is_bare=False)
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
        phrase = self._quantified(at, phrase, kind or "", counts, own)
        if is_flat and (kind in ("", "a", "some") or counts):
            return self._as_kind(phrase, span)
        is_bounded = any((self.tokens[child].quantity or ("=",))[0] != "=" for child in counts)
        is_one = (kind in ("", "a") and not is_bounded) or token.word[:4] == "some"
        return self._as_subject(phrase, own) if use == "episode" and is_one else phrase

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
        # Who is eating a piece of a cake is eating a cake, though who ate one did not eat a cake.
        is_ongoing = any(token.word == "being" or (token.tag == "VBG" and token.head < 0) for token in self.tokens)
        is_portion = self.tokens[at].word in valency.PORTIONS or (
            is_ongoing and self.tokens[at].word in ("piece", "slice")
        )
        if not is_portion or kind != "a" or counts or len(children) != 1:
            return 0
        wholes = self.tree.below(children[0], "pobj")
        if (
            self.tokens[children[0]].word != "of"
            or len(wholes) != 1
            or self.tree.below(wholes[0], "det", "poss", "conj")
        ):
            return 0
        self.take_all([at, children[0]])
        return wholes[0]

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
            restrictor = conjoined(restrictor, IfUpward(mark("not just one", term)))
        is_rule = (
            any(token.word in words.MODALS for token in self.tokens)
            or bool(self.tree.below(at, "relcl"))
            or self.tokens[at].word[:3] == "any"
            or self.context.is_embedded
        )

        def bind(body: Formula) -> Formula:
            several = IfUpward(mark("not just one", term)) if kind == "most" else TRUE
            formula = QUANTIFIERS[kind](term, restrictor, conjoined(several, body), text)
            if kind != "every" or self.context.modality:
                return formula
            some = Some(term, conjoined(restrictor, IfUpward(mark("not just one", term))))
            exists = Assumption(Occasion.EXISTENCE, f"there is such a thing as {self.quoted(own)}", ("rule",) * is_rule)
            return conjoined(formula, Either(exists, some))

        return phrase._replace(bind=bind, force=_FORCES.get(kind, "other"), licenses_any=kind in ("no", "few"))

    def _counted(self, quantity: Quantity, at: int, phrase: Phrase) -> Phrase:
        restrictor = phrase.restrictor or TRUE
        if quantity.number >= 2:
            restrictor = conjoined(restrictor, IfUpward(mark("not just one", phrase.term)))
        count = numbers.counted(quantity, phrase.term, at, self.quoted([at]))
        if quantity[:2] == ("=", 1):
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
            restrictor = conjoined(restrictor, IfUpward(mark("not just one", term)))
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


def _can_stand_for(pronoun: str, phrase: Phrase) -> bool:
    is_person = category(phrase.lemma) == "noun.person"
    is_name = phrase.force == "name" and not phrase.lemma
    if pronoun == "they":
        return phrase.is_plural or (is_person and phrase.force == "some")
    return not phrase.is_plural and (is_name or (is_person if pronoun != "it" else not is_person))
