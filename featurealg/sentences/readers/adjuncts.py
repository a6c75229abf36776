"""Phrases and adverbs on a verb: which only say more of its event, and which may change it."""

from collections.abc import Callable
from typing import NamedTuple

from featurealg.english import constructions, valency
from featurealg.english.morphology import is_lemma
from featurealg.english.quantities import DATE, TIMES
from featurealg.english.tagging import category, is_animate, lemma_of, usual_categories
from featurealg.logic.formulas import (
    ADVERB,
    EVENT,
    SCALE,
    Atom,
    Exceeds,
    Formula,
    Not,
    Some,
    Symbol,
    Term,
    conjoined,
    substituted,
)
from featurealg.sentences.drafts import Assumption, Occasion
from featurealg.sentences.readers.copulas import CopulaReader
from featurealg.sentences.readers.modifiers import CONCRETE
from featurealg.sentences.readers.reader import Modified, NotUnderstoodError, Phrase, role

_OCCASIONS = ("noun.time", "noun.event", "noun.act", "noun.phenomenon", "noun.shape")
#: After "must", these say where to or by what means. The rest may say when the rule applies.
_OF_MEANS = constructions.phrase_set("to into onto from with by through")
#: What is stored or made somewhere is stored or made. What is respected somewhere need not be respected.
_OF_HANDLING = ("verb.contact", "verb.possession", "verb.creation", "verb.motion", "verb.consumption", "verb.body")
_OF_STANDING = ("verb.stative", "verb.social", "verb.change", "verb.consumption", "verb.contact")
#: These speak of the time until now already, so "yet" adds nothing.
_UNTIL_NOW = ("has not", "have not")
#: Nothing is inferred about what follows these.
_KEPT_WHOLE = constructions.phrase_set("against as like per of")


class Aspect(NamedTuple):
    tense: str = ""
    is_ongoing: bool = False
    is_passive: bool = False

    @property
    def is_episode(self) -> bool:
        return bool(self.tense) or self.is_ongoing


class Event(Modified):
    """A verb's set, with the phrases that take scope over it, the widest first."""

    def __init__(self, symbol: Symbol, term: Term, places: tuple[int, ...]) -> None:
        super().__init__(symbol, term, places)
        self.scopes: list[Callable[[Formula], Formula]] = []

    def add(self, word: str, phrase: Phrase, places: tuple[int, ...] = ()) -> None:
        self.facts.append(role(word, self.term, phrase.term, places=places))
        self.scopes.append(phrase.bind)

    def claim(self) -> Formula:
        formula: Formula = Some(self.term, self.formula())
        for bind in reversed(self.scopes):
            formula = bind(formula)
        return formula


class AdjunctReader(CopulaReader):
    def _is_time(self, preposition: int) -> bool:
        quantities = [self.tokens[child].quantity for child in self.tree.below(preposition, "pobj")]
        return any(quantity and quantity.unit in TIMES for quantity in quantities)

    def _add(self, event: Event, word: str, phrase: Phrase, places: tuple[int, ...] = ()) -> None:
        event.add(word, phrase, places)
        if phrase.licenses_any:
            self.context = self.context._replace(licenses_any=True)

    def _by_phrase(self, event: Event, verb: int, at: int, subject: Phrase, aspect: Aspect) -> None:
        span, word = self.tree.span(at), self.tokens[at].word
        objects = self.tree.below(at, "pobj")
        if self.tree.below(at, "pcomp"):
            if at < verb:
                raise NotUnderstoodError
            if word == "without" and aspect.is_episode:
                clause = self.only(at, "pcomp")
                self.take(at)
                with self.within(licenses_any=True):
                    denied = self.attempt(self.tree.span(clause), lambda: self._gerund(clause, subject), subject.term)
                return event.facts.append(Not(denied))
            return self.hedge(event, span)
        ranks = {self.tokens[child].word for child in self.tree.children[objects[0]]} & valency.RANKING
        if ranks and self.tokens[objects[0]].word == "time":
            raise NotUnderstoodError  # Who flew alone for the first time may have flown before.
        is_circumstance = self._is_circumstance(event, at, objects[0], subject, aspect)
        if at < verb and (
            not is_circumstance or self.turns(span) or word not in ("in", "on", "at", "during", "after", "before")
        ):
            raise NotUnderstoodError
        if word in ("before", "after") and self._is_rival(event, verb, objects[0]):
            return self._by_rival(event, at, objects[0], subject)
        is_made = (event.symbol.word, word) == ("make", "of")
        force = "" if is_made else self._force(objects[0])
        is_kind = force == "bare" and (not aspect.is_episode or word in ("from", "out of", "off"))
        if (
            force == "wide"
            and word in constructions.CIRCUMSTANCES
            and word != "with"
            and not self.tree.below(at, "conj")
        ):
            if not is_circumstance:
                event.change(word)
            self.take(at)
            self._add(event, constructions.CIRCUMSTANCES[word], self.noun_phrase(objects[0]), (at,))
        elif is_circumstance:
            event.facts.append(self.attempt(span, lambda: self.related(at, event.term), event.term))
        elif word != "without" and (is_kind or (word in _KEPT_WHOLE and not is_made) or self.turns(span)):
            self.hedge(event, span, lambda: self.related(at, event.term))
        else:
            # What follows the preposition can be reasoned about, though the phrase cannot be dropped.
            assumption = Assumption(
                Occasion.IF_DENIED, f'a phrase with "{word}" only narrows {self.quoted(event.places)}'
            )
            tag = "at a time" if self._is_time(at) else constructions.CIRCUMSTANCES.get(word, word)
            event.hedges.append((assumption, tag))
            event.facts.append(self.attempt(span, lambda: self.related(at, event.term), event.term))
        return None

    def _is_rival(self, event: Event, verb: int, noun: int) -> bool:
        """Return whether "before Bo" must be "before Bo did"."""
        token = self.tokens[noun]
        is_someone = (token.tag == "NNP" and category(token.word) != "noun.time") or is_animate(token.lemma)
        is_alone = len(event.facts) == 1 and len(self.unread(verb)) == 1 and event.symbol.form.split()[:1] == ["past"]
        return (
            is_someone
            and is_alone
            and self._is_particular(noun)
            and event.symbol.word not in valency.WITH_BEFORE_OR_AFTER
        )

    def _by_rival(self, event: Event, at: int, noun: int, subject: Phrase) -> None:
        rival, other = self.noun_phrase(noun), self.new(EVENT)
        alike = substituted(event.formula(), {event.term: other, subject.term: rival.term})
        terms = (event.term, other) if self.take(at).word == "after" else (other, event.term)
        event.facts.append(rival.bind(Some(other, conjoined(alike, Exceeds(Symbol(DATE, SCALE), terms, places=(at,))))))

    def _gerund(self, at: int, subject: Phrase) -> Formula:
        """Return "buying a hat" as a thing that is done at the time, and so not as "bought a hat"."""
        with self.within(is_embedded=True):
            return self.predicate(at, subject, "meanwhile")

    def _force(self, at: int) -> str:
        """Return "wide" for a phrase that must take scope over its event, and "bare" for one with no determiner."""
        token = self.tokens[at]
        openers = [constructions.DETERMINERS.get(self.tokens[c].word) for c in self.tree.below(at, "det", "predet")]
        kind = openers[0] if openers else constructions.INDEFINITES.get(token.word, ("",))[0]
        counts = [self.tokens[child].quantity for child in self.tree.below(at, "nummod") if child < at]
        if kind in ("every", "no", "few", "most", "almost every") or (kind == "any" and not self.context.licenses_any):
            return "wide"
        if any(
            count and not count.unit and (count.sign not in ("=", ">", ">=") or not count.number) for count in counts
        ):
            return "wide"
        return "bare" if not kind and not counts and not self._is_particular(at) else ""

    def _is_circumstance(self, event: Event, at: int, noun: int, subject: Phrase, aspect: Aspect) -> bool:
        """Return whether a phrase gives a place, a time or a means, so that its verb is true without it."""
        word, token, verb = self.tokens[at].word, self.tokens[noun], event.symbol.word
        kinds = usual_categories(token.lemma.lower())
        kind = "name" if token.tag[:3] == "NNP" else next((each for each in kinds if each in CONCRETE), kinds[0])
        is_person = token.tag in ("NNP", "PRP") or is_animate(token.lemma) or token.word in constructions.INDEFINITES
        if any(self.tokens[child].word in ("always", "invariably") for child in self.tree.children[event.places[0]]):
            return False  # Who always wears gloves at work need not always wear them.
        wholes = [self.tokens[each] for of in self.tree.below(noun, "prep") for each in self.tree.below(of, "pobj")]
        if word == "in" and any(each.lemma in valency.FANCIES for each in wholes):
            return False
        is_abstract = not is_person and not token.quantity and kind not in (*CONCRETE, "noun.time", "noun.event")
        if is_abstract and word != "in" and "transitive" not in event.symbol.form and is_lemma(f"{verb} {word}", "v"):
            return False  # "Arrived at a verdict".
        if token.lemma in valency.LIKENESSES | valency.FANCIES and word in (
            "in",
            "on",
            "at",
            "from",
            "inside",
            "during",
        ):
            return (token.word == "stage" and aspect.is_ongoing) or (
                token.lemma in ("head", "book", "paper") and word == "on" and bool(self.tree.below(noun, "det", "poss"))
            )
        if word == "to" and verb in valency.GIVING:
            return True
        if verb in valency.RULING or (word == "with" and verb in valency.NEEDS_WITH):
            return False
        is_indefinite = any(self.tokens[child].word == "a" for child in self.tree.below(noun, "det"))
        if self.context.modality.endswith(("required", "advised")):
            is_means = word in _OF_MEANS or (word == "in" and is_indefinite and kind == "noun.artifact")
            is_deadline = word in ("within", "in") and bool(token.quantity)
            return self.context.modality.startswith("all") and (
                is_deadline or (is_means and (kind in CONCRETE or is_person))
            )
        is_episode = aspect.is_episode or self.context.modality.endswith("future")
        if word not in constructions.CIRCUMSTANCES:
            is_counted_time = kind == "noun.time" and bool(self.tree.below(noun, "nummod"))
            is_duration = word == "for" and (bool(token.quantity) or is_counted_time)
            is_done = "transitive" in event.symbol.form or category(verb, "v") == "verb.motion"
            is_purpose = word == "for" and is_done and verb not in valency.NEEDS_FOR
            is_topic = word == "about" and category(verb, "v") == "verb.communication"
            return is_episode and (is_duration or is_purpose or is_topic or word == "without")
        if is_person and word in ("into", "across", "after", "over", "on") and is_lemma(f"{verb} {word}", "v"):
            return False  # "Ran into Mary".
        if (
            word in ("out of", "off", "up", "over")
            and self._force(noun) == "bare"
            and is_lemma(f"{verb} {word.split()[0]}", "v")
        ):
            return False  # "Ran out of flour".
        if word in ("from", "out of") and verb in valency.WITH_OPAQUE_OBJECT | valency.KEEPING_FROM:
            return False
        if is_episode:
            is_manner = word in ("with", "by") and (
                kind != "noun.state" or (is_indefinite and "transitive" in event.symbol.form)
            )
            if word in ("to", "into", "through") and kind in _OCCASIONS and not token.quantity:
                return token.lemma in ("meeting", "party", "concert", "work", "wedding", "conference", "piece")
            return (
                bool(token.quantity)
                or is_person
                or kind in CONCRETE
                or kind in _OCCASIONS
                or is_manner
                or kind == "noun.relation"
            )
        if self._force(noun) == "bare" or (subject.is_bare and (kind == "name" or kind in _OCCASIONS)):
            return False
        return (is_person or kind in CONCRETE) and not self._limits_state(event, at, noun, subject, aspect)

    def _limits_state(self, event: Event, at: int, noun: int, subject: Phrase, aspect: Aspect) -> bool:
        """Return whether a phrase in the simple present says how far a state reaches, as in "closed on Sundays"."""
        token, verb = self.tokens[noun], event.symbol.word
        kind = category(verb, "v")
        if verb in valency.WITH_OPAQUE_OBJECT:
            return True
        if self.tokens[at].word in ("with", "by"):
            return False
        if not aspect.is_passive:  # "Fails on Windows".
            is_thing = (
                bool(subject.lemma) and subject.lemma not in constructions.PERSONAL and not is_animate(subject.lemma)
            )
            return is_thing and token.tag == "NNP" and "transitive" not in event.symbol.form and kind in _OF_STANDING
        is_time = category(lemma_of(token.word.lower(), "NNS")) == "noun.time"
        return is_time or kind not in _OF_HANDLING or (self.tokens[at].word == "to" and verb in ("close", "open"))

    def _by_adverb(self, event: Event, verb: int, at: int, aspect: Aspect) -> None:
        span, word = self.tree.span(at), self.tokens[at].word
        degrees = [self.tokens[place].word for place in span if place != at]
        is_known = word in constructions.CIRCUMSTANTIAL_ADVERBS | constructions.FREQUENCIES
        is_in_place = at > verb or (aspect.is_ongoing and at == verb - 1)
        is_adverb = is_lemma(word, "r") or (aspect.is_ongoing and is_lemma(word[:-2].removesuffix("al"), "a"))
        is_manner = word.endswith("ly") and word not in constructions.LIMITING_ADVERBS and is_adverb
        if word == "yet" and not degrees and self.tree.words(self.tree.below(verb, "aux", "neg")) in _UNTIL_NOW:
            self.take(at)
            return None
        if word in ("anymore", "again", "yet") and self.context.licenses_any and not degrees:
            return self.hedge(event, span) if word == "yet" else event.change(self.take(at).word)
        if word in constructions.OF_THE_SUBJECT and aspect.is_passive and not degrees:
            return event.change(f"{self.take(at).word}, on its own part")
        if word in ("sometimes", "usually", "twice", "once") and not degrees and at > 0:
            return (
                event.change(self.take(at).word) if word != "sometimes" else event.facts.append(self._adverb(at, event))
            )
        if not (
            is_known or (is_manner and (is_in_place or at == verb - 1))
        ) or not constructions.INTENSIFIERS.issuperset(degrees):
            raise NotUnderstoodError
        is_permitted = self.context.modality == "some required"
        if is_permitted or not (is_known or is_in_place):
            return self.hedge(event, span)
        event.facts.append(self._adverb(at, event))
        event.facts += [Atom(Symbol("often", ADVERB), (event.term,))] * (word in constructions.FREQUENCIES - {"often"})
        event.facts += [Atom(Symbol(self.take_all(span), ADVERB), (event.term,), places=tuple(span))] * bool(degrees)
        return None

    def _adverb(self, at: int, event: Event) -> Atom:
        return Atom(Symbol(self.take(at).word, ADVERB), (event.term,), places=(at,))

    def _by_time(self, event: Event, at: int, aspect: Aspect) -> None:
        span, token = self.tree.span(at), self.tokens[at]
        is_time = category(token.lemma.lower()) == "noun.time" or token.tag == "NNP"
        if aspect.is_episode and is_time and self.tokens[span[0]].word in ("last", "this", "that", "next"):
            event.facts.append(self.opaque(span, event.term))
        elif is_time or token.quantity:
            self.hedge(event, span)
        else:
            raise NotUnderstoodError
