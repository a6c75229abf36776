"""What a subject speaks of: one thing, some of a kind, all of it, the kind itself, or a group."""

from collections.abc import Sequence

from featurealg.english import constructions, valency, words
from featurealg.english.tagging import category, is_animate, is_common_noun
from featurealg.english.tokens import Token
from featurealg.logic.formulas import (
    TRUE,
    Every,
)
from featurealg.sentences.drafts import Assumption, Either, Occasion
from featurealg.sentences.readers.predicates import PredicateReader
from featurealg.sentences.readers.reader import Phrase

_OF_HABIT = constructions.phrase_set("often sometimes usually frequently regularly rarely seldom")


class SubjectReader(PredicateReader):
    def _subject(self, at: int, verbs: list[int]) -> Phrase:
        verb, token = verbs[0], self.tokens[at]
        rest = [
            self.tokens[place]
            for each in verbs
            for place in self.tree.span(each)
            if place > at and place not in self.tree.span(at)
        ]
        if (
            any(self.tokens[child].word == "and" for child in self.tree.below(at, "cc"))
            and self._is_collective(verb, rest)
            and not self.tree.below(at, "preconj")
            and not any(each.word in ("both", "each") for each in rest)
        ):
            return self.together(at)
        auxiliaries = [self.tokens[child] for child in self.tree.below(verb, "aux", "auxpass")]
        modals = [each.word for each in auxiliaries if each.word in words.MODALS]
        first = (auxiliaries or [self.tokens[verb]])[0]
        is_ongoing = self.tokens[verb].tag == "VBG" or any(each.word == "being" for each in auxiliaries)
        is_copular = self.tokens[verb].lemma == "be"
        is_place = is_copular and not self.tree.below(verb, "acomp", "attr")
        is_past = first.tag == "VBD" or (first.lemma == "have" and bool(auxiliaries))
        is_episode = (
            is_ongoing or is_place or (is_past and not modals and not is_copular and self.tokens[verb].lemma != "have")
        )
        is_mass = (
            token.tag == "NN"
            and not self.tree.below(at, "det", "predet", "nummod")
            and token.word not in constructions.INDEFINITES
        )
        if is_mass:
            is_stuff = is_common_noun(token.word) and (is_ongoing or (token.relation == "nsubjpass" and is_past))
            return self.noun_phrase(at, "episode" if is_stuff else "kind")
        if is_episode:
            return self.noun_phrase(at, "episode")
        is_of_kind = (
            any(each.lemma in valency.OF_KINDS for each in rest if each.head == verb)
            or self.tokens[verb].lemma in valency.OF_KINDS
        )
        if token.tag != "NNS" or self.tree.below(at, "det", "predet", "nummod"):
            return self._determined_subject(at, verb, modals)
        is_of_kind |= any(self.tokens[child].word in _OF_HABIT for child in self.tree.children[verb])
        is_of_kind |= not modals and self._is_of_some(verb, rest)
        is_general = not is_past and not is_of_kind and not set(modals) & {"will", "would", "might", "could"}
        return self.noun_phrase(
            at, "rule" if is_general and not self._is_condition() else "object" if self._is_condition() else "kind"
        )

    def _is_of_some(self, verb: int, rest: Sequence[Token]) -> bool:
        """ "Sharks attack people" and "mice live in our attic" are true of a few."""
        is_here = any(token.word in ("my", "our", "your", "this", "here") for token in rest)
        has_place = any(self.tokens[child].word in constructions.PLACES for child in self.tree.below(verb, "prep"))
        is_located = is_here and has_place and not self.tree.below(verb, "dobj", "acomp", "attr")
        return is_located or self.tokens[verb].lemma in valency.OF_HARM

    def _is_condition(self) -> bool:
        return self.context.antecedents is not None and self.context.licenses_any

    def _determined_subject(self, at: int, verb: int, modals: list[str]) -> Phrase:
        is_indefinite = [self.tokens[child].word for child in self.tree.below(at, "det")] == ["a"]
        if is_indefinite and set(modals) - {"will"} and not self._is_condition():  # "A doctor must sign": any, or one?
            return self.noun_phrase(at, "unspecific")
        is_state = self.tokens[verb].word in ("has", "needs", "requires", "costs") or (
            self.tokens[verb].word == "is" and bool(self.tree.below(verb, "acomp"))
        )
        is_restricted = bool(self.tree.below(at, "prep", "acl", "relcl")) and not is_animate(self.tokens[at].lemma)
        if is_indefinite and is_state and is_restricted and not self._is_condition():
            return self.noun_phrase(at, "unspecific")  # "A contract that is forced is void" is a rule.
        phrase = self.noun_phrase(at, "episode")
        nouns = self.tree.below(verb, "attr")
        is_definition = self.tokens[verb].word == "is" and any(
            self.tokens[c].word == "a" for n in nouns for c in self.tree.below(n, "det")
        )
        if not (is_indefinite and is_definition) or self.context.is_embedded or category(phrase.lemma) == "noun.person":
            return phrase
        assumption = Assumption(Occasion.ALWAYS, f"{self.quoted(self.tree.span(at))} stands for any")
        restrictor = phrase.restrictor or TRUE
        if phrase.force != "some" or phrase.restrictor is None:
            return phrase
        return phrase._replace(
            bind=lambda body: Either(assumption, Every((phrase.term,), restrictor, body), phrase.bind(body))
        )

    def _is_collective(self, verb: int, rest: Sequence[Token]) -> bool:
        is_one = any(self.tokens[child].tag == "NN" for child in self.tree.below(verb, "attr"))
        is_mutual = self.tokens[verb].lemma in valency.COLLECTIVE and not self.tree.below(verb, "dobj")
        is_joint = self.tokens[verb].lemma in valency.JOINT and any(
            (self.tokens[c].tag == "NN" and self._is_particular(c)) or self.tokens[verb].lemma in valency.COLLECTIVE
            for c in self.tree.below(verb, "dobj")
        )
        is_counted = any(token.quantity and token.quantity.unit not in ("date", "time of day") for token in rest)
        is_counted |= any(token.word in ("all of", "most of", "half", "whole", "entire") for token in rest)
        has_sign = any(t.word in words.RECIPROCALS or (t.lemma in valency.COLLECTIVE and t.tag[0] != "V") for t in rest)
        return (
            is_one
            or is_mutual
            or is_joint
            or is_counted
            or has_sign
            or self.tokens[verb].lemma in ("marry", "relate", "divorce")
        )
