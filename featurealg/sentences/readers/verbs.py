"""What a verb says of its subject: an event with its roles and its clause."""

from featurealg.english import constructions, valency, words
from featurealg.english.morphology import is_lemma
from featurealg.english.quantities import base_unit
from featurealg.english.senses_in_use import SAYINGS
from featurealg.english.tagging import category, is_animate
from featurealg.logic.formulas import (
    EVENT,
    SITUATION,
    VERB,
    Every,
    Formula,
    Not,
    Some,
    Symbol,
    conjoined,
)
from featurealg.sentences.drafts import At, IfUpward
from featurealg.sentences.readers import numbers
from featurealg.sentences.readers.adjuncts import AdjunctReader, Aspect, Event
from featurealg.sentences.readers.reader import NotUnderstoodError, Phrase, as_it_is, dated, mark, role

_SEEKING = constructions.phrase_set("want need seek require desire request demand")


class VerbReader(AdjunctReader):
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
        nouns = [place for child in children for place in (child, *self.tree.below(child, "pobj"))]
        if any((lemma, self.tokens[noun].lemma) in SAYINGS for noun in nouns):
            raise NotUnderstoodError
        particles = [self.take(child).word for child in children if self.tokens[child].relation == "prt"]
        objects = [child for child in children if self.tokens[child].relation == "dobj"]
        clauses = [child for child in children if self.tokens[child].relation in ("xcomp", "ccomp")]
        if len(objects) > 1 or len(clauses) > 1 or (has_gap and (objects or clauses or aspect.is_passive)):
            raise NotUnderstoodError
        receivers = [c for c in children if self.tokens[c].relation == "dative" and not self.tree.below(c, "pobj")]
        if receivers and not (objects or clauses or has_gap or aspect.is_passive):
            raise NotUnderstoodError
        word = " ".join([lemma, *particles])
        shared = [] if children or has_gap or aspect.is_passive else self._shared_object(at, word)
        is_transitive = bool(objects or aspect.is_passive or has_gap or shared)
        form = [aspect.tense + "-ongoing" * aspect.is_ongoing] * bool(aspect.tense) + ["transitive"] * is_transitive
        places = (at, *(child for child in children if self.tokens[child].relation == "prt"))
        event = Event(Symbol(word, VERB, " ".join(form + ["with-clause"] * bool(clauses))), self.new(EVENT), places)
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
            for child in shared:
                before = set(self.read)
                self._by_object(event, child, aspect)
                self.read = before  # Its own verb reads it again.
            for child in children:
                if child not in self.read and not (clauses and child in objects):
                    self._complete(event, at, child, subject, aspect)
            if clauses:
                self._by_clause(event, clauses[0], subject, objects[0] if objects else None, aspect)
        finally:
            self.context = outer
        return event.claim()

    def _shared_object(self, at: int, word: str) -> list[int]:
        """In "edits and removes files", return the place of the files, which are edited too."""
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
        return objects[:1] * (not is_alone)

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
                outcome = done if valency.IMPLICATIVE[lemma] > 0 else Not(done)
                if lemma in valency.OF_MEMORY:
                    return conjoined(outcome, self.opaque([at, *self.tree.span(child)], subject.term))
                situation = self.new(SITUATION)
                effort = conjoined(role(f"{lemma} to", situation, subject.term), At(outcome, situation))
                return conjoined(outcome, IfUpward(Some(situation, effort)))  # Who does not go has not failed to.
        if aspect.is_passive or aspect.is_ongoing:
            return None
        measure = token.quantity if lemma in numbers.MEASURING and not self.tree.children[child] else None
        if measure and measure.unit and (lemma != "take" or base_unit(measure.unit)[0] in ("second", "month")):
            self.take(child)
            said = numbers.amount(measure, subject.term, child, numbers.MEASURING[lemma])
            return dated(said, subject.term, aspect.tense)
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
        elif token.relation == "agent" and aspect.is_passive and token.word == "by" and self._can_act(at, event):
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

    def _can_act(self, by: int, event: Event) -> bool:
        """Return whether "by" can give who did it, and not when, where or by how much."""
        noun = self.tokens[self.only(by, "pobj")]
        kind = category(noun.lemma.lower())
        is_place = kind in ("noun.location", "noun.object") and noun.tag != "NNP" and noun.lemma not in valency.PEOPLED
        is_site = is_place and category(event.symbol.word, "v") not in ("verb.change", "verb.contact", "verb.stative")
        is_measure = kind in ("noun.time", "noun.quantity", "noun.relation")
        return not (self._is_time(by) or is_site or is_measure)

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

    def _bare_use(self, at: int, aspect: Aspect) -> str:
        return "object" if aspect.is_episode or self.tokens[at].tag != "NN" else "kind"

    def _by_object(self, event: Event, at: int, aspect: Aspect) -> None:
        word = event.symbol.word
        kind = category(word, "v")
        is_whole = any(self.tokens[c].word == "and" for c in self.tree.below(at, "cc")) and word in valency.COLLECTIVE
        is_generic = (
            kind in valency.WITH_GENERIC_OBJECT
            and word not in valency.OBJECT_IS_OPTIONAL
            and (kind == "verb.emotion" or not aspect.is_episode)
        )
        is_produce = kind == "verb.change" and category(self.tokens[at].lemma) in ("noun.food", "noun.plant")
        use = "kind" if (is_generic and not is_produce) or not kind else "object"
        # "Gives up" and "rules out" take away, and no list of such verbs is ever complete.
        is_physical = {kind, category(word.split()[0], "v")} & valency.MEETS_OBJECT
        is_making = category(word.split()[0], "v") in ("verb.change", "verb.creation")
        is_figurative = " " in word and not (is_physical or is_making)
        if self.tokens[at].word in words.REFLEXIVES | words.RECIPROCALS and not self.tree.children[at]:
            return event.change(self.take(at).word)
        if self.tokens[at - 1].word == "the" and is_lemma(f"{word} the {self.tokens[at].word}", "v"):
            return event.change(self.take_all(self.tree.span(at)))  # "Kicks the bucket".
        if (word in valency.WITH_OPAQUE_OBJECT or is_figurative) and word not in _SEEKING:
            use = "unspecific"
        has_participle = any(self.tokens[child].tag in ("VBG", "VBN") for child in self.tree.below(at, "acl"))
        is_loose = word in valency.WITH_OPAQUE_OBJECT | {"have", "get"}
        if has_participle and (is_loose or (kind not in valency.MEETS_OBJECT and self._is_particular(at))):
            raise NotUnderstoodError  # "Wants the door locked by noon".
        phrase = self.together(at) if is_whole else self.noun_phrase(at, use)
        is_drawn = word in ("draw", "sketch") and is_animate(phrase.lemma)
        if (word in _SEEKING or is_drawn) and phrase.force in ("some", "counted"):
            event.facts.append(self.unreal(phrase.bind(role("object", event.term, phrase.term))))
        else:
            self._add(event, "object", phrase)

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
            if word in valency.WITH_OPAQUE_OBJECT | words.NON_FACTIVE_VERBS or (
                not is_finite and object_ is None and word in ("quit", "stop")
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
