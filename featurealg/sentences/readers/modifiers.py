"""The set that a noun and its modifiers stand for. A modifier is an intersection only if its kind and place say so."""

from featurealg.english import constructions, valency, words
from featurealg.english.morphology import degree, is_lemma
from featurealg.english.quantities import SHARE, TIMES
from featurealg.english.tagging import category, is_animate, is_capitalized, is_shade, uses_of
from featurealg.logic.formulas import (
    ADJECTIVE,
    EVENT,
    NOUN,
    OPAQUE,
    SITUATION,
    VERB,
    Atom,
    Formula,
    Not,
    Some,
    Symbol,
    Term,
    conjoined,
)
from featurealg.sentences.drafts import Assumption, At, Either, Occasion
from featurealg.sentences.lexicon import OTHER_SENSE
from featurealg.sentences.readers import numbers
from featurealg.sentences.readers.reader import Modified, NotUnderstoodError, Phrase, Reader, joined, mark, role

CONCRETE = constructions.phrase_set(
    "noun.animal noun.artifact noun.body noun.food noun.group noun.location noun.object noun.person noun.plant "
    "noun.substance noun.Tops"
)
_PHYSICAL = constructions.phrase_set(
    "verb.body verb.change verb.competition verb.consumption verb.contact verb.creation verb.motion"
)
_ANY_KIND = ("thing", "person")
#: These hold a claim, so that "that" after them need open no relative clause.
_CLAIMS = constructions.phrase_set(
    "rumor rumour claim belief idea report story hope fear theory suggestion possibility allegation lie myth fact "
    "news chance risk evidence assumption hypothesis view notion impression feeling promise way reason time day place"
)


class ModifierReader(Reader):
    def noun_phrase(self, at: int, use: str = "object") -> Phrase:
        raise NotImplementedError

    def predicate(self, at: int, subject: Phrase, tense: str = "") -> Formula:
        """Return what a verb with no subject of its own, and those joined to it, say of one."""
        raise NotImplementedError

    def relative_clause(self, at: int, term: Term) -> Formula:
        raise NotImplementedError

    def nominal(self, at: int, term: Term, places: list[int], tense: str = "") -> Formula:
        """Return the set of a noun with the dependents among `places`, which hold no determiner."""
        dependents = [child for child in self.unread(at) if child in places]
        before = [place for child in dependents if child < at for place in self.tree.span(child)]
        spelled = {self.tokens[place].word for place in before}
        if self._ranks(before) or (spelled & words.NON_SUBSECTIVE and not self._entry(at, dependents)[1]):
            return self._unanalyzed(at, term, places, spelled)
        try:
            head = self._head(at, term, dependents)
            for child in dependents:
                if child not in self.read:
                    self._modify(head, at, child, tense)
            self.check_read(places)
        except NotUnderstoodError:
            inner = {place for child in self.tree.below(at, "relcl", "acl") for place in self.tree.span(child)}
            if self.turns(place for place in places if place not in inner):
                raise
            return self.opaque(places, term)
        return head.formula()

    def _ranks(self, places: list[int]) -> bool:
        tokens = [self.tokens[at] for at in places]
        return any(t.tag in ("JJS", "RBS") or t.word in valency.RANKING or t.word in ("most", "least") for t in tokens)

    def _unanalyzed(self, at: int, term: Term, places: list[int], modifiers: set[str]) -> Formula:
        """The tallest boy in town is a boy, and a toy gun is a toy. Nothing else follows."""
        lemma, facts = self.tokens[at].lemma.lower(), []
        if not modifiers & (words.NON_SUBSECTIVE | valency.DIMINISHING) and not self.turns(places):
            facts = [Atom(Symbol(lemma, NOUN), (term,))] * (len(modifiers) == 1 or "most" in modifiers)
        elif modifiers == {"toy"}:
            facts = [Atom(Symbol("toy", NOUN), (term,))]
        return conjoined(self.opaque(places, term), *facts)

    def _entry(self, at: int, dependents: list[int]) -> tuple[str, list[int]]:
        """Return the longest entry of the taxonomy that ends in a noun, and the modifiers that are part of it."""
        lemma = self.tokens[at].lemma.lower()
        for start in (at - 2, at - 1):
            parts = list(range(start, at))
            spans = {place for child in dependents if child in parts for place in self.tree.span(child)}
            if start >= 0 and spans == set(parts):
                entry = " ".join([*(self.tokens[place].word.lower() for place in parts), lemma])
                if self.lexicon.is_entry(entry, lemma, self.tokens[at - 1].tag[0] == "J"):
                    return entry, parts
                if (
                    len(parts) == 1
                    and self.tokens[start].tag in ("NN", "JJ")
                    and is_lemma(self.tokens[start].word, "n")
                ):  # "Bird cage" and "ping pong".
                    for joint in ("", "-"):
                        if self.lexicon.is_entry(entry.replace(" ", joint), lemma, False):
                            return entry.replace(" ", joint), parts
        return lemma, []

    def _head(self, at: int, term: Term, dependents: list[int]) -> Modified:
        token = self.take(at)
        if token.word in constructions.INDEFINITES:
            return Modified(Symbol(constructions.INDEFINITES[token.word][1], NOUN), term, (at,))
        if (token.word in constructions.RESERVED and token.word != "can") or not token.word[0].isalnum():
            raise NotUnderstoodError
        entry, parts = self._entry(at, dependents)
        self.take_all(parts)
        head = Modified(Symbol(entry, NOUN), term, (*parts, at))
        if parts and self.lexicon.is_kind_of_its_head(entry, token.lemma.lower()):
            form = "" if self.lexicon.keeps_its_head(entry, token.lemma.lower()) else OTHER_SENSE
            head.facts.append(Atom(Symbol(token.lemma.lower(), NOUN, form), (term,), places=(at,)))
        return head

    def _modify(self, head: Modified, noun: int, at: int, tense: str) -> None:
        token, span = self.tokens[at], self.tree.span(at)
        if token.quantity:
            self._by_number(head, noun, at)
        elif token.relation in ("amod", "compound", "nmod") and (at < noun or token.relation == "amod"):
            self._by_word(head, at)
        elif token.relation == "prep" and at > noun:
            self._by_preposition(head, at)
        elif token.relation == "relcl" and not self._may_be_claim(noun, at):
            head.facts.append(self.attempt(span, lambda: self.relative_clause(at, head.term), head.term))
        elif (
            token.relation == "acl" and token.tag in ("VBG", "VBN") and not self.tree.below(at, "aux", "mark", "nsubj")
        ):
            subject = Phrase(head.term, lambda body: body, "name", head.symbol.word)
            with self.within(is_embedded=True, modality=""):
                head.facts.append(self.attempt(span, lambda: self.predicate(at, subject, tense), head.term))
        elif token.relation in ("acl", "relcl"):
            self.hedge(head, span)
        elif token.relation == "appos" and self.tokens[span[0] - 1].word == "," and not self.turns(span):
            head.facts.append(self.attempt(span, lambda: self.is_a(at, head.term), head.term))
        else:
            raise NotUnderstoodError

    def is_a(self, at: int, term: Term) -> Formula:
        """Return that a term is what a noun phrase says."""
        raise NotImplementedError

    def _may_be_claim(self, noun: int, verb: int) -> bool:
        subjects = self.tree.below(verb, "nsubj", "nsubjpass")
        is_own = all(self.tokens[subject].word in constructions.RELATIVES for subject in subjects)
        return any(self.tokens[child].word == "to" for child in self.tree.below(verb, "aux")) or (
            self.tokens[noun].lemma in _CLAIMS and not is_own
        )

    def _by_number(self, head: Modified, noun: int, at: int) -> None:
        quantity = self.tokens[at].quantity
        assert quantity is not None
        if quantity.unit == SHARE or self.tree.children[at]:
            raise NotUnderstoodError
        if at > noun and quantity.sign != "=":  # "Orders over $50".
            scale = "old" * (is_animate(head.symbol.word) and quantity.unit in ("", "year"))
            head.facts.append(numbers.amount(quantity, head.term, at, scale))
            self.take(at)
        else:
            head.change(self.take(at).word)

    def _by_word(self, head: Modified, at: int) -> None:
        span = self.tree.span(at)
        conjuncts, connective = self.conjuncts(at)
        if len(conjuncts) > 1:
            parts = []
            for each in conjuncts:
                is_denied, alone = self.is_denied_conjunct(each), Modified(head.symbol, head.term, head.places)
                self._by_one_word(alone, each, [place for place in self.own_span(each) if place not in self.read])
                if alone.hedges or alone.symbol != head.symbol:
                    return self.hedge(head, span)
                parts.append(Not(conjoined(*alone.facts)) if is_denied else conjoined(*alone.facts))
            return head.facts.append(joined(connective, parts))
        return self._by_one_word(head, at, span)

    def _by_one_word(self, head: Modified, at: int, span: list[int]) -> None:
        token, noun = self.tokens[at], head.symbol.word
        word = token.word.lower()
        uses = uses_of(word, False)
        pieces = word.split("-")
        is_likeness = self.lexicon.is_likeness(word, noun)
        is_scant = (
            word == "little"
            and self.tokens[head.places[-1]].tag == "NN"
            and not self.tree.below(head.places[-1], "det", "poss")
        )
        is_learner = word in valency.NOT_YET and category(noun) == "noun.person"
        is_imitation = noun in valency.IMITATED_FOODS and category(word) in ("noun.food", "noun.plant")
        if (
            is_likeness
            or is_scant
            or is_learner
            or is_imitation
            or word in constructions.RESERVED
            or pieces[0] in words.NON_SUBSECTIVE - {"non", "half"}
        ):
            head.change(self.take_all(span))
        elif word in valency.DIMINISHING or token.tag in ("JJR", "RBR") or degree(word):
            self.hedge(head, span)
        elif token.tag[0] != "N" and (participle := self._participle(at, head, span)) is not None:
            head.facts.append(participle)
        elif is_lemma(word, "a") and (token.tag[0] == "J" or category(word, "n") in ("", "noun.attribute")):
            if (adjective := self.graded(at, head.term, noun)) is not None and self.read.issuperset(span):
                head.facts.append(adjective)
            else:
                self.hedge(head, span)
        elif (
            token.tag[0] == "N" and is_lemma(token.lemma.lower(), "n") and not self.turns(span)
        ) or token.tag == "NNP":
            self._by_noun(head, at, span)
        elif "JJ" in uses and (noun in _ANY_KIND or word.endswith("less")) and len(span) == 1:
            head.facts.append(self._adjective(at, head.term))
        else:
            self.hedge(head, span)

    def _by_noun(self, head: Modified, at: int, span: list[int]) -> None:
        said = self.quoted([*span, *head.places])
        assumption = Assumption(Occasion.ALWAYS, f"{said} is a kind of {self.quoted(head.places)}")
        is_word = len(span) == 1 and self.tokens[at].tag != "NNP"
        word = self.tokens[at].lemma if is_word else self.tree.words(span).lower()
        head.hedges.append((assumption, word))
        kind = Atom(Symbol(word, NOUN, "modifier"), (head.term,), places=tuple(span))
        head.facts.append(Either(assumption, kind))
        self.take_all(span)

    def _participle(self, at: int, head: Modified, span: list[int]) -> Formula | None:
        """Return the event of "a barking dog" or "a broken cup"; or None, if the word is no such participle."""
        word, noun = self.tokens[at].word, head.symbol.word
        uses, event = uses_of(word, False), self.new(EVENT)
        if len(span) > 1 or category(noun) not in CONCRETE:
            return None
        if "VBG" in uses and is_animate(noun) and (self.tokens[at].tag == "VBG" or not is_lemma(word, "a")):
            facts = [Atom(Symbol(uses["VBG"].lemma, VERB), (event,), places=(at,)), mark("ongoing", event)]
            facts.append(role("subject", event, head.term))
        elif (
            "VBN" in uses
            and word != "left"
            and word != uses["VBN"].lemma
            and category(uses["VBN"].lemma, "v") in _PHYSICAL
        ):
            facts = [
                Atom(Symbol(uses["VBN"].lemma, VERB, "transitive"), (event,), places=(at,)),
                role("object", event, head.term),
            ]
        else:
            return None
        self.take(at)
        return Some(event, conjoined(*facts))

    def _adjective(self, at: int, term: Term, form: str = "") -> Atom:
        return Atom(Symbol(self.take(at).word.lower(), ADJECTIVE, form), (term,), places=(at,))

    def graded(self, at: int, term: Term, noun: str = "") -> Formula | None:
        """Return the set of an adjective with any "very" on it; or None, if it has another degree."""
        adverbs = [child for child in self.unread(at) if self.tokens[child].relation == "advmod"]
        strengthening = constructions.INTENSIFIERS | constructions.EXPLETIVES
        strengthening |= {self.tokens[c].word for c in adverbs if is_shade(self.tokens[c].word, self.tokens[at].word)}
        if any(self.tokens[child].word not in strengthening or self.tree.children[child] for child in adverbs):
            return None
        word, facts = self.tokens[at].word.lower(), list[Formula]()
        for child in adverbs:
            if self.take(child).word not in constructions.EXPLETIVES:
                facts.append(Atom(Symbol(f"{self.tokens[child].word} {word}", ADJECTIVE), (term,), places=(child,)))
        adjective: Formula = self._adjective(at, term)
        # A formidable opponent need not be a formidable person.
        is_of_role = (
            category(noun) == "noun.person" and noun not in valency.PLAIN_PEOPLE and word not in valency.ABSOLUTE
        )
        if noun and (word in valency.RELATIVE or (is_of_role and not is_capitalized(word))):
            text = f'"{word}" has the same standard throughout'
            own = Atom(Symbol(word, ADJECTIVE, tags=(f"as {noun}",)), (term,), places=(at,))
            assumption = Assumption(Occasion.ONE_STANDARD, text, (word, noun))
            adjective = Either(assumption, adjective, adjective if noun in _ANY_KIND else own)
        return conjoined(adjective, *facts)

    def _by_preposition(self, head: Modified, at: int) -> None:
        span, word, noun = self.tree.span(at), self.tokens[at].word, head.symbol.word
        objects = self.tree.below(at, "pobj")
        is_concrete = category(noun) in CONCRETE or not is_lemma(noun, "n") or noun in _ANY_KIND
        is_known = word in constructions.CIRCUMSTANCES or word in ("of", "without", "for", "about")
        if not objects or not is_known or (noun in valency.NEGATIVE_NOUNS and word in ("of", "on", "to")):
            self.hedge(head, span)
        elif noun in valency.LIKENESSES and word == "of":
            head.facts.append(self.unreal(self.attempt(span, lambda: self.related(at, head.term), head.term)))
        elif self.tokens[objects[0]].lemma in valency.LIKENESSES | valency.FANCIES and word in ("in", "on", "from"):
            self.hedge(head, span, lambda: self.related(at, head.term))
        elif is_concrete or (noun not in valency.NEGATIVE_NOUNS and self._is_particular(objects[0])):
            head.facts.append(self.attempt(span, lambda: self.related(at, head.term), head.term))
        elif noun in valency.NEGATIVE_NOUNS:
            self.hedge(head, span)
        else:
            # A risk of fire is a risk, but what follows from "fire" is known only under a denial.
            assumption = Assumption(Occasion.IF_DENIED, f"{self.quoted(span)} only narrows {self.quoted(head.places)}")
            inner = self.attempt(span, lambda: self.related(at, head.term), head.term)
            head.facts.append(Either(assumption, inner, Atom(Symbol(self.tree.words(span), OPAQUE), (head.term,))))

    def unreal(self, formula: Formula) -> Formula:
        """Return what is said of a thing that is sought or shown, and so need not exist."""
        situation = self.new(SITUATION)
        return Some(situation, At(formula, situation))

    def _is_particular(self, at: int) -> bool:
        determiners = [self.tokens[child].word for child in self.tree.below(at, "det")]
        token = self.tokens[at]
        return (
            token.tag in ("NNP", "PRP")
            or bool(token.quantity or self.tree.below(at, "poss"))
            or determiners in (["the"], ["this"], ["that"])
        )

    def related(self, at: int, term: Term) -> Formula:
        """Return what a prepositional phrase, and any that are joined to it, say of a thing or an event."""
        conjuncts, connective = self.conjuncts(at)
        parts = []
        for each in conjuncts:
            is_denied, part = self.is_denied_conjunct(each), self._related_by_one(each, term)
            parts.append(Not(part) if is_denied else part)
        return joined(connective, parts)

    def _related_by_one(self, at: int, term: Term) -> Formula:
        word, objects = self.take(at).word, self.tree.below(at, "pobj")
        if len(objects) != 1 or word not in constructions.PREPOSITIONS:
            raise NotUnderstoodError
        quantity = self.tokens[objects[0]].quantity
        if quantity and quantity.unit in TIMES:
            self.take(objects[0])
            return numbers.when(word, quantity, term, (at, objects[0]))
        if word == "within" and quantity and quantity.unit and quantity.sign == "=":
            use = "limit"
        else:
            use = "measure" if quantity and quantity.unit else "object"
        with self.within(licenses_any=self.context.licenses_any or word == "without"):
            noun = self.noun_phrase(objects[0], use)
        word = constructions.CIRCUMSTANCES.get(word, word)
        formula = noun.bind(
            role({"without": "with", "far from": "near"}.get(word, word), term, noun.term, places=(at,))
        )
        if word in ("for", "about", "against", "like", "as") and not noun.is_particular and use == "object":
            return self.unreal(formula)
        return Not(formula) if word in ("without", "far from") else formula
