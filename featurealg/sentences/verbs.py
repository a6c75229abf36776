"""What a verb says of its subject: an event with its roles, under any modal and negation."""

from collections.abc import Callable
from typing import NamedTuple

from featurealg.english import constructions, valency, words
from featurealg.english.morphology import is_lemma
from featurealg.english.quantities import DATE, TIMES, base_unit
from featurealg.english.tagging import category, is_animate, usual_categories
from featurealg.logic.formulas import (
    ADVERB,
    EVENT,
    SCALE,
    SITUATION,
    VERB,
    Atom,
    Every,
    Exceeds,
    Formula,
    Not,
    Some,
    Symbol,
    Term,
    conjoined,
    substituted,
)
from featurealg.sentences import numbers
from featurealg.sentences.copulas import CopulaReader
from featurealg.sentences.drafts import Assumption, At, IfUpward, Occasion
from featurealg.sentences.modifiers import CONCRETE
from featurealg.sentences.reader import Modified, NotUnderstoodError, Phrase, as_it_is, dated, mark, role

_OCCASIONS = ("noun.time", "noun.event", "noun.act", "noun.phenomenon", "noun.shape")
_SEEKING = constructions.phrase_set("want need seek require desire request demand")
#: After "must", these say where to or by what means. The rest may say when the rule applies.
_OF_MEANS = constructions.phrase_set("to into onto from with by through")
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


class VerbReader(CopulaReader):
    def clause(self, at: int) -> Formula:
        raise NotImplementedError

    def modal(self, modality: str, body: Formula) -> Formula:
        force, kind = modality.split(" ", 1)
        situation = self.new(SITUATION)
        where, there = mark(kind, situation), At(body, situation)
        return Every((situation,), where, there) if force == "all" else Some(situation, conjoined(where, there))

    def event(self, at: int, subject: Phrase, aspect: Aspect, has_gap: bool = False) -> Formula:
        """Return what a main verb says. Its auxiliaries, its "not" and its subject are read already."""
        lemma = self.take(at).lemma.lower()
        if self.tokens[at].tag[:2] != "VB" or lemma in constructions.RESERVED - {"have", "do"}:
            raise NotUnderstoodError
        children = [c for c in self.unread(at) if self.tokens[c].relation not in ("conj", "cc") and not self.skips(c)]
        if not has_gap and (special := self._without_event(at, lemma, subject, aspect, children)) is not None:
            return special
        particles = [self.take(child).word for child in children if self.tokens[child].relation == "prt"]
        objects = [child for child in children if self.tokens[child].relation == "dobj"]
        clauses = [child for child in children if self.tokens[child].relation in ("xcomp", "ccomp")]
        if len(objects) > 1 or len(clauses) > 1 or (has_gap and (objects or clauses or aspect.is_passive)):
            raise NotUnderstoodError
        word = " ".join([lemma, *particles])
        is_transitive = bool(objects or aspect.is_passive or has_gap)
        form = [aspect.tense + "-ongoing" * aspect.is_ongoing] * bool(aspect.tense) + ["transitive"] * is_transitive
        places = (at, *(child for child in children if self.tokens[child].relation == "prt"))
        event = Event(Symbol(word, VERB, " ".join(form + ["with-clause"] * bool(clauses))), self.new(EVENT), places)
        if not objects and not children and (shared := self._shared_object(at, word)):
            event.change(self.tree.words(shared))
        if aspect.is_ongoing and not aspect.tense:
            event.facts.append(mark("ongoing", event.term))
        if not (lemma in valency.WEATHER and subject.lemma == "it"):
            own = "subject" if not aspect.is_passive else "to" if objects and lemma in valency.GIVING else "object"
            if objects and own == "object":  # "Was elected president".
                raise NotUnderstoodError
            event.facts.append(role(own, event.term, subject.term))
        if has_gap:
            event.facts.append(role("object", event.term, self.context.gap))
        outer = self.context
        try:
            for child in children:
                if child not in self.read and not (clauses and child in objects):
                    self._complete(event, at, child, subject, aspect)
            if clauses:
                self._by_clause(event, clauses[0], subject, objects[0] if objects else None, aspect)
        finally:
            self.context = outer
        return event.claim()

    def _shared_object(self, at: int, word: str) -> list[int]:
        """In "edits and removes files", return the places of the files, which may be edited too."""
        first = self.tokens[at].head if self.tokens[at].relation == "conj" else at
        later = [
            place
            for place in self.tree.span(first)
            if place > at and self.tokens[place].relation == "conj" and self.tokens[place].tag == self.tokens[at].tag
        ]
        is_alone = (
            word in valency.OBJECT_IS_OPTIONAL
            or category(word, "v") in ("verb.motion", "verb.body", "verb.stative")
            or word in ("sit", "stand", "lie")
        )
        objects = [
            child
            for verb in later
            for child in self.tree.below(verb, "dobj")
            if not self.tree.below(verb, "aux", "nsubj")
        ]
        return self.tree.span(objects[0]) if objects and not is_alone else []

    def _without_event(
        self, at: int, lemma: str, subject: Phrase, aspect: Aspect, children: list[int]
    ) -> Formula | None:
        """Read "has to go", "fails to go", "weighs 5 kg" and "runs faster than Bo"."""
        if len(children) != 1:
            return None
        [child] = children
        token = self.tokens[child]
        if token.relation == "xcomp" and self._is_infinitive(child):
            is_modal = lemma in ("have", "need", "ought") or (lemma == "go" and aspect.is_ongoing)
            if (is_modal and not aspect.is_passive) or (
                aspect.is_passive and lemma in valency.MODALITIES and lemma not in ("have", "need", "go")
            ):
                return self.modal_infinitive(valency.MODALITIES[lemma], child, subject, aspect.tense)
            if lemma in valency.IMPLICATIVE and not aspect.is_passive and not aspect.is_ongoing:
                with self.within(licenses_any=self.context.licenses_any or valency.IMPLICATIVE[lemma] < 0):
                    done = self.predicate(child, subject, aspect.tense)
                effort = IfUpward(mark(f"{lemma} to", subject.term))  # Who does not go has not failed to.
                return conjoined(done if valency.IMPLICATIVE[lemma] > 0 else Not(done), effort)
        if aspect.is_passive or aspect.is_ongoing:
            return None
        if token.quantity and token.quantity.unit and lemma in numbers.MEASURING and not self.tree.children[child]:
            if lemma != "take" or base_unit(token.quantity.unit)[0] in ("second", "month"):
                self.take(child)
                return dated(
                    numbers.amount(token.quantity, subject.term, child, numbers.MEASURING[lemma]),
                    subject.term,
                    aspect.tense,
                )
        graded, noun = child, ""
        if token.relation == "dobj" and token.tag[0] == "N" and self.tree.children[child]:  # "More money than Bo".
            graded, *rest = self.tree.children[child]
            if self.tokens[graded].word not in ("more", "less", "fewer") or self.tree.children[graded]:
                return None
            found, noun = self.comparison(graded, rest), token.lemma
        else:
            found = self.comparison(child, self.tree.children[child])
        if found is None or (category(lemma, "v") == "verb.emotion" and not noun):
            return None
        self.take(child)
        scale = " ".join(filter(None, (lemma, found[0], noun)))
        compared = self.exceeds(numbers.MEASURING.get(scale, scale), found[1], subject, found[2], graded)
        return dated(compared, subject.term, aspect.tense)

    def modal_infinitive(self, modality: str, at: int, subject: Phrase, tense: str) -> Formula:
        with self.within(modality=modality):
            return self.modal(modality + "-then" * bool(tense), self.predicate(at, subject))

    def _is_infinitive(self, at: int) -> bool:
        is_marked = any(self.tokens[child].word == "to" for child in self.tree.below(at, "aux", "mark"))
        return is_marked and not self.tree.below(at, "nsubj", "nsubjpass")

    def _complete(self, event: Event, verb: int, at: int, subject: Phrase, aspect: Aspect) -> None:
        token, span = self.tokens[at], self.tree.span(at)
        is_set_off = span[0] > verb and self.tokens[span[0] - 1].word == ","
        if token.relation in ("xcomp", "ccomp"):
            return
        if is_set_off and token.word != "without":
            raise NotUnderstoodError
        if token.relation == "dobj":
            self._by_object(event, at, aspect)
        elif token.relation == "agent" and aspect.is_passive and token.word == "by" and not self._is_time(at):
            agent = self.only(at, "pobj")
            self.take(at)
            is_rule = not aspect.is_episode and self.tokens[agent].tag == "NNS"
            self._add(event, "subject", self.noun_phrase(agent, "kind" if is_rule else self._bare_use(agent, aspect)))
        elif token.relation == "dative" and token.word not in ("to", "for"):
            phrase = self.noun_phrase(at)
            self._add(event, "to" if event.symbol.word in valency.GIVING else "for", phrase)
        elif token.word in constructions.PREPOSITIONS and self.tree.below(at, "pobj", "pcomp"):
            self._by_phrase(event, verb, at, subject, aspect)
        elif token.relation in ("acomp", "oprd") and at > verb and not self.turns(span):
            event.change(self.opaque(span, event.term).symbol.word)
        elif token.relation == "advmod" or (token.relation == "npadvmod" and len(span) == 1 and not token.quantity):
            self._by_adverb(event, verb, at, aspect)
        elif token.relation == "npadvmod" and at > verb and not self.turns(span):
            self._by_time(event, at, aspect)
        elif token.relation == "advcl" and at > verb and self._is_purpose_or_participle(at):
            if aspect.is_episode and category(event.symbol.word, "v") in ("verb.motion", "verb.contact"):
                event.facts.append(self.opaque(span, event.term))
            else:
                self.hedge(event, span)
        else:
            raise NotUnderstoodError

    def _is_purpose_or_participle(self, at: int) -> bool:
        token = self.tokens[at]
        is_participle = token.tag == "VBG" and not self.tree.below(at, "mark", "nsubj", "aux")
        is_condition = token.word in constructions.RESERVED or token.lemma in (
            "provide",
            "assume",
            "depend",
            "accord",
            "pend",
        )
        return (self._is_infinitive(at) or is_participle) and not is_condition and not self.turns(self.tree.span(at))

    def _is_time(self, preposition: int) -> bool:
        quantities = [self.tokens[child].quantity for child in self.tree.below(preposition, "pobj")]
        return any(quantity and quantity.unit in TIMES for quantity in quantities)

    def _bare_use(self, at: int, aspect: Aspect) -> str:
        return "object" if aspect.is_episode or self.tokens[at].tag != "NN" else "kind"

    def _add(self, event: Event, word: str, phrase: Phrase, places: tuple[int, ...] = ()) -> None:
        event.add(word, phrase, places)
        if phrase.licenses_any:
            self.context = self.context._replace(licenses_any=True)

    def _by_object(self, event: Event, at: int, aspect: Aspect) -> None:
        word = event.symbol.word
        kind = category(word, "v")
        is_whole = any(self.tokens[c].word == "and" for c in self.tree.below(at, "cc")) and word in valency.COLLECTIVE
        is_generic = kind in valency.WITH_GENERIC_OBJECT and (kind == "verb.emotion" or not aspect.is_episode)
        is_produce = kind == "verb.change" and category(self.tokens[at].lemma) in ("noun.food", "noun.plant")
        use = "kind" if (is_generic and not is_produce) or not kind else "object"
        # "Gives up" and "rules out" take away, and no list of such verbs is ever complete.
        is_figurative = " " in word and category(word.split()[0], "v") not in valency.MEETS_OBJECT | {
            "verb.change",
            "verb.creation",
        }
        if self.tokens[at - 1].word == "the" and is_lemma(f"{word} the {self.tokens[at].word}", "v"):
            return event.change(self.take_all(self.tree.span(at)))  # "Kicks the bucket".
        if (word in valency.WITH_OPAQUE_OBJECT or is_figurative) and word not in _SEEKING:
            use = "unspecific"
        has_participle = any(self.tokens[child].tag in ("VBG", "VBN") for child in self.tree.below(at, "acl"))
        if has_participle and (word in valency.WITH_OPAQUE_OBJECT or kind not in valency.MEETS_OBJECT):
            if self._is_particular(at) or word in valency.WITH_OPAQUE_OBJECT | {"have", "get"}:
                raise NotUnderstoodError  # "Wants the door locked by noon".
        phrase = self.together(at) if is_whole else self.noun_phrase(at, use)
        is_drawn = word in ("draw", "sketch") and is_animate(phrase.lemma)
        if (word in _SEEKING or is_drawn) and phrase.force in ("some", "counted"):
            event.facts.append(self.unreal(phrase.bind(role("object", event.term, phrase.term))))
        else:
            self._add(event, "object", phrase)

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
        is_circumstance = self._is_circumstance(event, at, objects[0], subject, aspect)
        if at < verb and (
            not is_circumstance or self.turns(span) or word not in ("in", "on", "at", "during", "after", "before")
        ):
            raise NotUnderstoodError
        if word in ("before", "after") and self._is_rival(event, verb, objects[0]):
            return self._by_rival(event, at, objects[0], subject)
        is_made = (event.symbol.word, word) == ("make", "of")
        force = "" if is_made else self._force(objects[0])
        is_kind = force == "bare" and (not aspect.is_episode or word == "from")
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
            event.hedges.append((assumption, constructions.CIRCUMSTANCES.get(word, word)))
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
        if token.lemma in valency.LIKENESSES | valency.FANCIES and word in (
            "in",
            "on",
            "at",
            "from",
            "inside",
            "during",
        ):
            return (
                token.lemma in ("head", "book", "paper") and word == "on" and bool(self.tree.below(noun, "det", "poss"))
            )
        if word == "to" and verb in valency.GIVING:
            return True
        if word == "with" and verb in valency.NEEDS_WITH:
            return False
        if self.context.modality.endswith(("required", "advised")):
            is_indefinite = any(self.tokens[child].word == "a" for child in self.tree.below(noun, "det"))
            is_means = word in _OF_MEANS or (word == "in" and is_indefinite and kind == "noun.artifact")
            is_deadline = word in ("within", "in") and bool(token.quantity)
            return self.context.modality.startswith("all") and (
                is_deadline or (is_means and (kind in CONCRETE or is_person))
            )
        is_episode = aspect.is_episode or self.context.modality.endswith("future")
        if word not in constructions.CIRCUMSTANCES:
            is_duration = word == "for" and bool(token.quantity)
            is_favor = word == "for" and is_person and self._is_particular(noun) and "transitive" in event.symbol.form
            is_topic = word == "about" and category(verb, "v") == "verb.communication"
            return is_episode and (is_duration or is_favor or is_topic or word == "without")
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
            is_manner = word in ("with", "by") and kind != "noun.state"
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
        return is_person or kind in CONCRETE

    def _by_adverb(self, event: Event, verb: int, at: int, aspect: Aspect) -> None:
        span, word = self.tree.span(at), self.tokens[at].word
        degrees = [self.tokens[place].word for place in span if place != at]
        is_known = word in constructions.CIRCUMSTANTIAL_ADVERBS | constructions.FREQUENCIES
        is_in_place = at > verb or (aspect.is_ongoing and at == verb - 1)
        is_manner = word.endswith("ly") and word not in constructions.LIMITING_ADVERBS and is_lemma(word, "r")
        if word in ("anymore", "again", "yet") and self.context.licenses_any and not degrees:
            return event.change(self.take(at).word)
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

    def _by_clause(self, event: Event, at: int, subject: Phrase, object_: int | None, aspect: Aspect) -> None:
        word, span = event.symbol.word, self.tree.span(at)
        marks = [self.tokens[child].word for child in self.tree.below(at, "mark") if self.tokens[child].word != "to"]
        is_finite = self.tokens[at].relation == "ccomp" and not self._is_infinitive(at)
        if marks not in ([], ["that"]) or span[0] < event.places[0] or self.tokens[span[0] - 1].word == ",":
            raise NotUnderstoodError
        if is_finite and not marks and word not in valency.TAKES_CLAUSE:
            raise NotUnderstoodError
        sign = valency.ATTITUDES.get(word, 0)
        if is_finite and word in valency.FACTIVE | valency.VERIDICAL and not aspect.is_passive and self._is_tensed(at):
            sign = 1
        doer, is_bare = subject, not self._is_infinitive(at) and not is_finite and self.tokens[at].tag == "VB"
        is_witnessed = is_bare and object_ is not None and word in valency.WITNESSING and aspect == Aspect("past")
        if object_ is not None:
            other = self.noun_phrase(object_, "object" if is_witnessed else "unspecific")
            self._add(event, "object", other)
            doer = subject if word == "promise" else other

        def content() -> Formula:
            self.take_all(self.tree.below(at, "mark"))
            with self.within(is_embedded=True, modality="", licenses_any=self.context.licenses_any or sign < 0):
                return self.clause(at) if is_finite else self.predicate(at, doer._replace(bind=as_it_is))

        def in_each_situation(said: Formula) -> Formula:
            situation = self.new(SITUATION)
            about = role("that" if is_finite else "to do", event.term, situation)
            return Every((situation,), about, At(Not(said) if sign < 0 else said, situation))

        if is_witnessed:
            event.facts += [in_each_situation(content()), self._again_in_the_past(at, doer)]
            return
        if not sign:
            if self.turns(span):
                raise NotUnderstoodError
            if (
                word in valency.WITH_OPAQUE_OBJECT | words.NON_FACTIVE_VERBS
                or (not is_finite
                and object_ is None
                and word in ("quit", "stop"))
            ):
                event.change(self.opaque(span, event.term).symbol.word)
            else:
                self.hedge(event, span, lambda: in_each_situation(content()))
            return
        said = self.attempt(span, content, *([] if is_finite else [doer.term]))
        event.facts.append(in_each_situation(said))
        if word not in valency.ATTITUDES:
            event.facts.append(said)
        if word == "regret":  # What is regretted may be just what makes it narrower.
            event.change(self.tree.words(span))

    def _again_in_the_past(self, at: int, doer: Phrase) -> Formula:
        self.read.difference_update(self.tree.span(at))
        return self.predicate(at, doer._replace(bind=as_it_is), "past")

    def _is_tensed(self, at: int) -> bool:
        heads = [at, *self.tree.below(at, "aux", "auxpass")]
        return any(self.tokens[head].tag in ("VBZ", "VBP", "VBD", "MD") for head in heads)
