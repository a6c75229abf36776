"""Names and pronouns."""

from featurealg.english import constructions, words
from featurealg.english.tagging import category, uses_of
from featurealg.logic.formulas import (
    Formula,
    Term,
    conjoined,
    free_variables,
    name,
)
from featurealg.sentences.drafts import Aside
from featurealg.sentences.readers.modifiers import ModifierReader
from featurealg.sentences.readers.reader import NotUnderstoodError, Phrase, as_it_is


class NameReader(ModifierReader):
    def together(self, at: int) -> Phrase:
        """Return a phrase such as "Tom and Mary" as the name of one group."""
        span = self.tree.span(at)
        if self.turns(span) or any(self.tokens[place].word in words.QUANTIFIERS for place in span):
            raise NotUnderstoodError
        return self._named(span, is_plural=True)

    def pronoun(self, at: int) -> Phrase:
        word = self.take(at).word
        person = constructions.PERSONAL.get(word, word)
        fitting = [each for each in self.context.antecedents or () if _can_stand_for(person, each[0])]
        if person not in constructions.THIRD_PERSON or not fitting:
            return Phrase(name(person), as_it_is, "name", person, is_plural=person in ("we", "they"))
        # In "if something chases the cat then it runs", the rule is about whatever chases.
        phrase, is_subject = fitting[0]
        if (
            len(fitting) > 1
            and not (is_subject and phrase.force == "some" and all(p.is_particular for p, _ in fitting[1:]))
            and len({each.term for each, _ in fitting}) > 1
        ):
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
        has_other_name = bool(self.tree.below(at, "appos")) and not asides
        if not own or self.turns(own) or (has_other_name and self.tokens[own[-1]].tag[0] != "N"):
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


def _can_stand_for(pronoun: str, phrase: Phrase) -> bool:
    is_person = category(phrase.lemma) == "noun.person"
    is_name = phrase.force == "name" and not phrase.lemma
    if pronoun == "they":
        return phrase.is_plural or (is_person and phrase.force == "some")
    return not phrase.is_plural and (is_name or (is_person if pronoun != "it" else not is_person))
