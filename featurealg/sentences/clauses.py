"""Clauses and sentences: subjects, tense, modals, negation, "and", "or" and "if"."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from featurealg.english import constructions, valency, words
from featurealg.english.tagging import category, is_common_noun
from featurealg.english.tokens import Tree
from featurealg.logic.formulas import (
    ADVERB,
    EVENT,
    OPAQUE,
    SCALE,
    SITUATION,
    THING,
    TRUE,
    And,
    Atom,
    Every,
    Exceeds,
    Formula,
    Not,
    Some,
    Symbol,
    Term,
    atoms,
    bound_by,
    conjoined,
    free_variables,
    is_name,
    name,
    substituted,
    walk,
    with_atoms,
)
from featurealg.sentences.drafts import Assumption, At, Definite, Either, Occasion
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.reader import NotUnderstoodError, Phrase, as_it_is, dated, joined, role
from featurealg.sentences.verbs import Aspect, VerbReader

_SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj", "csubjpass")
_FINITE = ("VBZ", "VBP", "VBD", "MD")
#: "Cannot" denies that one can, but "must not" does not deny that one must.
_DENIED_FROM_OUTSIDE = ("can", "could", "may", "need")
_OF_HABIT = constructions.phrase_set("often sometimes usually frequently regularly rarely seldom")
_POINTING = frozenset(word for word, person in constructions.PERSONAL.items() if person in constructions.THIRD_PERSON)


class Operators(NamedTuple):
    """What the auxiliaries of a verb, and any "not" among them, say."""

    aspect: Aspect
    modality: str = ""
    #: "not", "rarely", or "".
    denial: str = ""
    denies_modal: bool = False
    is_finite: bool = False


class Said(NamedTuple):
    """What a verb said of its subject, which "so did Bill" says of another."""

    formula: Formula
    subject: Term
    tense: str


def draft_of(tree: Tree, lexicon: Lexicon, said: Said | None = None) -> tuple[Formula, Said | None]:
    """Return the meaning of a sentence, and what its last verb said. Each token is read, or is kept word for word."""
    reader = ClauseReader(tree, lexicon, said)
    everything = list(range(len(tree.tokens)))

    def whole() -> Formula:
        if len(tree.roots) != 1 or any(token.word == "?" for token in tree.tokens):
            raise NotUnderstoodError
        formula = reader.sentence(tree.roots[0])
        if free_variables(formula):
            raise NotUnderstoodError
        return formula

    draft = reader.attempt(everything, whole)
    is_read = not isinstance(draft, Atom) or draft.symbol.kind != OPAQUE
    return draft, reader.said if is_read else None


class ClauseReader(VerbReader):
    def __init__(self, tree: Tree, lexicon: Lexicon, said: Said | None) -> None:
        super().__init__(tree, lexicon, "" if said is None else "0")
        self.said = said
        #: The subjects that were read ahead of their clauses, by place.
        self._subjects: dict[int, Phrase] = {}

    def sentence(self, root: int) -> Formula:
        if self.tokens[0].word in ("and", "but") and self.tokens[0].relation == "cc":
            self.take(0)
        return self._with_subordinate(root)

    def clause(self, at: int) -> Formula:
        span = [place for place in self.tree.span(at) if place not in self.read]
        return self.attempt(span, lambda: self._with_subordinate(at))

    def relative_clause(self, at: int, term: Term) -> Formula:
        subjects = self.tree.below(at, *_SUBJECTS)
        pronouns = [place for place in self.tree.span(at)[:2] if self.tokens[place].tag in ("WDT", "WP")]
        with self.within(gap=term, is_embedded=True, modality=""):
            if not subjects and self.tokens[self.tokens[at].head].word in ("whoever", "whatever"):
                return self.predicate(at, Phrase(term, as_it_is, "name"), is_finite=True)
            if len(subjects) == 1 and subjects == pronouns[:1]:
                return self.predicate(at, self.noun_phrase(subjects[0]), is_finite=True)
            if len(subjects) != 1 or self.tree.below(at, "conj"):
                raise NotUnderstoodError
            return self._simple([at], "", has_gap=not pronouns)

    def predicate(self, at: int, subject: Phrase, tense: str = "", is_finite: bool = False) -> Formula:
        verbs, connective = self.conjuncts(at)
        if any(self.tree.below(verb, *_SUBJECTS) for verb in verbs[is_finite:]):
            raise NotUnderstoodError
        return self._verbs(verbs, connective, subject._replace(bind=as_it_is), None if is_finite else tense)

    def _with_subordinate(self, at: int) -> Formula:
        verbs = self._joined_verbs(at)
        found = [
            (child, kind) for verb in verbs for child in self.tree.below(verb, "advcl") if (kind := self._opener(child))
        ]
        if not found:
            return self._coordinated(verbs)
        (clause, (opener, kind)), *others = found
        span = self.tree.span(clause)
        if others or verbs[0] < span[0] < verbs[-1]:
            raise NotUnderstoodError
        self.take(opener)
        self.take_all(
            child
            for child in self.tree.below(verbs[0], "advmod")
            if self.tokens[child].word == "then" and span[-1] < child < verbs[0]
        )
        is_past = all(self._is_past(verb) for verb in (clause, *verbs))
        if kind in ("if", "unless", "only if", "iff") or (kind == "when" and not is_past):
            return self._conditional(verbs, clause, kind)
        return self._two_facts(at, verbs, clause, kind, is_past)

    def _two_facts(self, at: int, verbs: list[int], clause: int, kind: str, is_past: bool) -> Formula:
        """Read clauses that are joined by "because", "although" or a word of time."""
        span = self.tree.span(clause)
        rest = [place for place in self.tree.span(at) if place not in span]
        spelled = {self.tokens[place].word for place in rest}
        if kind != "although" and clause > at and spelled & (words.NEGATIONS | words.NEAR_NEGATIONS | {"few"}):
            raise NotUnderstoodError  # "Did not leave because it rained".
        if kind not in ("although", "because"):
            is_scene = kind == "while" and (self.tokens[0].word == "a" or self.tokens[at].tag == "VBG")
            if not (is_past or is_scene) or spelled & {"always", "usually", "often", "sometimes", "would"}:
                raise NotUnderstoodError  # "The alarm sounds after the door opens" may be a rule.
        if clause < at:
            other, main = self.clause(clause), self._coordinated(verbs)
        else:
            main, other = self._hidden(clause, verbs), self.clause(clause)
        if kind in ("after", "before") and all(
            self.tokens[verb].tag == "VBD" and self.tokens[verb].lemma not in ("be", "do") for verb in (at, clause)
        ):
            events = [name(self.tree.words(places).casefold()) for places in (rest, span[1:])]
            order = Exceeds(Symbol("late", SCALE), tuple(events if kind == "after" else events[::-1]))
            return conjoined(main, other if kind == "after" else TRUE, order)
        if kind in ("because", "before", "after"):
            link = Atom(Symbol(self.tree.words(self.tree.span(at)), OPAQUE), ())
            return conjoined(main, TRUE if kind == "before" else other, link)
        first, second = self.new(SITUATION), self.new(SITUATION)
        link_both = conjoined(role(kind, first, second), At(main, first), At(other, second))
        return conjoined(main, other, Some(first, Some(second, link_both)))

    def _opener(self, clause: int) -> tuple[int, str] | None:
        first = self.tree.span(clause)[0]
        kind = constructions.SUBORDINATORS.get(self.tokens[first].word)
        is_own = self.tokens[first].head == clause and bool(self.tree.below(clause, *_SUBJECTS))
        return (first, kind) if kind and is_own and clause not in self.read else None

    def _is_past(self, verb: int) -> bool:
        return any(self.tokens[place].tag == "VBD" for place in (verb, *self.tree.below(verb, "aux", "auxpass")))

    def _conditional(self, verbs: list[int], clause: int, kind: str) -> Formula:
        antecedents: list[tuple[Phrase, bool]] = []
        with self.within(is_embedded=True, antecedents=antecedents):
            over: Callable[[Formula], Formula] = as_it_is
            if clause < verbs[0]:
                condition, main = self._condition(clause), self._hidden(clause, verbs)
            else:
                over = self._over_the_rule(verbs, antecedents)
                main, condition = self._hidden(clause, verbs), self._condition(clause)
        texts = [text for atom in atoms([condition, main]) for text in _kept_words(atom.symbol)]
        if any(word in _POINTING for text in texts for word in text.split()) and over is not as_it_is:
            raise NotUnderstoodError
        shared = sorted(free_variables(main) - free_variables(condition)) if clause < verbs[0] else []
        shared = sorted(
            {*shared, *(v for v in free_variables(condition) if clause < verbs[0] and v != self.context.gap)}
        )
        if (shared and kind not in ("if", "when")) or self._points_blindly(texts, condition, main):
            raise NotUnderstoodError
        for variable in shared:
            condition = without_binder(condition, variable)
        if kind == "iff":
            return over(conjoined(Every((), condition, main), Every((), main, condition)))
        if kind == "only if":
            return over(Every((), main, condition))
        return over(Every(tuple(shared), Not(condition) if kind == "unless" else condition, main))

    def _points_blindly(self, texts: list[str], condition: Formula, main: Formula) -> bool:
        """Return whether a pronoun in a rule may stand for something that was not read."""
        has_pronoun = any(word in _POINTING for text in texts for word in text.split())
        first = next(
            at
            for at, token in enumerate(self.tokens)
            if token.relation == "mark" or token.word in constructions.SUBORDINATORS
        )
        earlier = self.tree.span(self.tokens[0].head) if first == 0 else range(len(self.tokens))
        has_indefinite = any(self.tokens[at].word in {*constructions.INDEFINITES, "a", "any"} for at in earlier)
        is_unresolved = any(
            term[1:-1] in constructions.THIRD_PERSON for atom in atoms([condition, main]) for term in atom.args
        )
        return (has_pronoun or (is_unresolved and bool(texts))) and has_indefinite

    def _condition(self, clause: int) -> Formula:
        with self.within(licenses_any=True):
            return self.clause(clause)

    def _hidden(self, clause: int, verbs: list[int]) -> Formula:
        """Read the main clauses as if a subordinate one were not there."""
        span = self.tree.span(clause)
        unread = [place for place in span if place not in self.read]
        self.read.update(unread)
        formula = self._coordinated(verbs)
        self.read.difference_update(unread)
        return formula

    def _over_the_rule(self, verbs: list[int], antecedents: list[tuple[Phrase, bool]]) -> Callable[[Formula], Formula]:
        """In "a user is locked out if he fails twice", the subject takes scope over the whole rule."""
        subjects = [child for verb in verbs for child in self.tree.below(verb, *_SUBJECTS)]
        if len(subjects) != 1 or self.tokens[subjects[0]].relation == "expl" or self._is_particular(subjects[0]):
            return as_it_is
        phrase = self.noun_phrase(subjects[0], "rule" if self.tokens[subjects[0]].tag == "NNS" else "object")
        is_general = phrase.force in ("every", "no") or self._is_pointed_at(verbs)
        if phrase.restrictor is None or phrase.force not in ("every", "no", "some") or not is_general:
            self._subjects[subjects[0]] = phrase
            return as_it_is
        restrictor, term = phrase.restrictor, phrase.term
        antecedents[:] = [(phrase._replace(force="some", is_plural=phrase.is_plural), True)]
        self._subjects[subjects[0]] = phrase._replace(bind=Not if phrase.force == "no" else as_it_is, force="name")
        return lambda rule: Every((term,), restrictor, rule)

    def _is_pointed_at(self, verbs: list[int]) -> bool:
        return any(token.word in _POINTING for token in self.tokens[verbs[-1] :])

    def _joined_verbs(self, at: int) -> list[int]:
        verbs = [at]
        for verb in verbs:
            verbs += self.tree.below(verb, "conj")
        return sorted(verbs)

    def _coordinated(self, verbs: list[int]) -> Formula:
        """Read verbs that are joined: each that has a subject opens a clause, and the rest share the last one's."""
        groups: list[list[int]] = []
        for verb in verbs:
            if not groups or self.tree.below(verb, *_SUBJECTS):
                groups.append([])
            groups[-1].append(verb)
        joints = [child for verb in verbs for child in self.tree.below(verb, "cc") if child not in self.read]
        openings = [child for verb in verbs for child in self.tree.below(verb, "preconj")]

        def connective(group: list[int]) -> str:
            inner = [joint for joint in joints if group[0] < joint < group[-1]]
            own = [opening for opening in openings if len(groups) == 1]
            return self.connective(inner, own) if len(group) > 1 else ""

        if len(groups) == 1:
            return self._simple(verbs, connective(verbs))
        outer = [joint for joint in joints if not any(group[0] < joint < group[-1] for group in groups)]
        if not openings and self.tokens[0].word == "either":
            openings = [0]
        kind = self.connective(outer, openings)
        # In "police say that he fled, and she died", the police may say both.
        if any(self.tree.below(verb, "ccomp") for group in groups[:-1] for verb in group):
            raise NotUnderstoodError
        if not self.tree.below(verbs[0], *_SUBJECTS) or self._has_fronted(verbs[0]):
            raise NotUnderstoodError
        parts = [self._simple(groups[0], connective(groups[0]))]
        for group in groups[1:]:
            span = self._own_places(group, verbs)
            parts.append(self.attempt(span, lambda group=group: self._simple(group, connective(group))))  # type: ignore[misc]
            if kind == "but" and any(atom.symbol.kind == OPAQUE and not atom.args for atom in atoms(parts[-1:])):
                raise NotUnderstoodError  # "He won, but only in his dreams".
        return joined(kind, parts)

    def _own_places(self, group: list[int], verbs: list[int]) -> list[int]:
        others = {place for verb in verbs if verb > group[-1] for place in self.tree.span(verb)}
        places = {place for verb in group for place in self.tree.span(verb)}
        return sorted(place for place in places - others if place not in self.read)

    def _has_fronted(self, verb: int) -> bool:
        [subject, *_] = self.tree.below(verb, *_SUBJECTS)
        return any(child < subject for child in self.unread(verb))

    def _simple(self, verbs: list[int], connective: str, has_gap: bool = False) -> Formula:
        verb, subjects = verbs[0], self.tree.below(verbs[0], *_SUBJECTS)
        if not subjects:
            return self._order(verbs, connective)
        if self.tokens[subjects[0]].word == "there" and len(verbs) == 1:
            return self._there(verb, subjects)
        auxiliaries = self.tree.below(verb, "aux", "auxpass")
        if len(subjects) == 1 and len(verbs) == 1 and is_elliptical(self.tree, verb):
            return self._elided(verb, subjects[0])
        if len(subjects) > 1 or subjects[0] > min([verb, *auxiliaries]):
            raise NotUnderstoodError
        if (truth := self._truth(verb, subjects[0])) is not None and len(verbs) == 1:
            return truth
        if self.tokens[subjects[0]].tag == "VBG" and not self.turns(span := self.tree.span(subjects[0])):
            return self._verbs(verbs, connective, self._named(span), None)  # "Smoking in bed is dangerous".
        if self.tokens[subjects[0]].relation not in ("nsubj", "nsubjpass"):
            raise NotUnderstoodError
        subject = self._subjects.get(subjects[0]) or self._subject(subjects[0], verbs)
        return self._verbs(verbs, connective, subject, None, has_gap)

    def _elided(self, verb: int, subject: int) -> Formula:
        said, tense = self.said, "past" * (self.take(verb).word == "did")
        if said is None or said.tense != tense:
            raise NotUnderstoodError
        phrase = self.noun_phrase(subject, "episode")
        is_denied = "not" in self.take_all(self.tree.below(verb, "neg", "advmod"))
        again = with_atoms(
            substituted(said.formula, {said.subject: phrase.term}), lambda atom: replace(atom, places=())
        )
        return phrase.bind(Not(again) if is_denied else again)

    def _order(self, verbs: list[int], connective: str) -> Formula:
        is_main = self.tokens[verbs[0]].head < 0
        if (
            not is_main
            or self.tokens[verbs[0]].tag != "VB"
            or self.tokens[verbs[0]].lemma in ("let", "suppose", "assume", "imagine")
        ):
            raise NotUnderstoodError
        with self.within(modality="all required"):
            return self.modal("all asked", self._verbs(verbs, connective, Phrase('"you"', as_it_is, "name", "you"), ""))

    def _there(self, verb: int, subjects: list[int]) -> Formula:
        nouns = subjects[1:] + self.tree.below(verb, "attr")
        if self.take(verb).lemma != "be" or len(nouns) != 1 or nouns[0] < verb:
            raise NotUnderstoodError
        self.take(subjects[0])
        operators = self._operators(verb, None)
        tense, is_denied = operators.aspect.tense, bool(operators.denial)
        with self.within(licenses_any=self.context.licenses_any or is_denied, modality=operators.modality):
            phrase = self.noun_phrase(nouns[0])
            if phrase.force in ("every", "name", "definite"):
                raise NotUnderstoodError
            places = [child for child in self.unread(verb) if not self.skips(child)]
            if not all(child > verb and self.tree.below(child, "pobj") for child in places):
                raise NotUnderstoodError
            formula = phrase.bind(conjoined(*(self.related(child, phrase.term) for child in places)))
        if any(
            token.lemma in valency.FANCIES | valency.LIKENESSES and token.relation == "pobj"
            for token in self.tokens[verb:]
        ):
            if places:
                raise NotUnderstoodError
        if tense and not self.tree.below(nouns[0], "acl", "relcl"):
            if self.tree.below(nouns[0], "conj"):
                raise NotUnderstoodError
            formula = dated(formula, phrase.term, tense)
        return self._under(operators, formula)

    def _truth(self, verb: int, subject: int) -> Formula | None:
        """Read "it is false that"."""
        adjectives = self.tree.below(verb, "acomp")
        if self.tokens[subject].word != "it" or self.tokens[verb].lemma != "be" or len(adjectives) != 1:
            return None
        word = self.tokens[adjectives[0]].word
        clauses = self.tree.below(verb, "ccomp", "csubj") + self.tree.below(adjectives[0], "ccomp")
        if len(clauses) != 1 or (word not in valency.TRUTH_VALUES and word not in valency.VERIDICAL):
            return None
        if [self.take(child).word for child in self.tree.below(clauses[0], "mark")] != ["that"]:
            raise NotUnderstoodError
        self.take_all([verb, subject, *adjectives])
        operators = self._operators(verb, None)
        with self.within(is_embedded=True, licenses_any=True if word != "true" else self.context.licenses_any):
            said = self.clause(clauses[0])
        if word in valency.VERIDICAL:
            said = conjoined(said, self.opaque([*adjectives, *self.tree.span(clauses[0])]))
        return self._under(operators, Not(said) if valency.TRUTH_VALUES.get(word, 1) < 0 else said)

    def _subject(self, at: int, verbs: list[int]) -> Phrase:
        verb, token = verbs[0], self.tokens[at]
        rest = [
            self.tokens[place]
            for each in verbs
            for place in self.tree.span(each)
            if place > at and place not in self.tree.span(at)
        ]
        if any(self.tokens[child].word == "and" for child in self.tree.below(at, "cc")) and self._is_collective(
            verb, rest
        ):
            if not self.tree.below(at, "preconj") and not any(each.word in ("both", "each") for each in rest):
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
        is_general = not is_past and not is_of_kind and not set(modals) & {"will", "would", "might", "could"}
        return self.noun_phrase(
            at, "rule" if is_general and not self._is_condition() else "object" if self._is_condition() else "kind"
        )

    def _is_condition(self) -> bool:
        return self.context.antecedents is not None and self.context.licenses_any

    def _determined_subject(self, at: int, verb: int, modals: list[str]) -> Phrase:
        is_indefinite = [self.tokens[child].word for child in self.tree.below(at, "det")] == ["a"]
        if is_indefinite and set(modals) - {"will"} and not self._is_condition():  # "A doctor must sign": any, or one?
            return self.noun_phrase(at, "unspecific")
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

    def _is_collective(self, verb: int, rest: Sequence) -> bool:  # type: ignore[type-arg]
        is_one = any(self.tokens[child].tag == "NN" for child in self.tree.below(verb, "attr"))
        is_mutual = self.tokens[verb].lemma in valency.COLLECTIVE and not self.tree.below(verb, "dobj")
        is_joint = self.tokens[verb].lemma in valency.JOINT and any(
            (self.tokens[c].tag == "NN" and self._is_particular(c)) or self.tokens[verb].lemma in valency.COLLECTIVE
            for c in self.tree.below(verb, "dobj")
        )
        is_counted = any(token.quantity and token.quantity.unit not in ("date", "time of day") for token in rest)
        has_sign = any(
            t.word in ("each other", "one another") or (t.lemma in valency.COLLECTIVE and t.tag[0] != "V") for t in rest
        )
        return (
            is_one
            or is_mutual
            or is_joint
            or is_counted
            or has_sign
            or self.tokens[verb].lemma in ("marry", "relate", "divorce")
        )

    def _verbs(
        self, verbs: list[int], connective: str, subject: Phrase, tense: str | None, has_gap: bool = False
    ) -> Formula:
        """Return what some joined verbs say of their subject. With a `tense`, they have none of their own."""
        groups: list[tuple[Operators, list[int]]] = []
        for verb in verbs:
            token, has_own = self.tokens[verb], bool(self.tree.below(verb, "aux", "auxpass"))
            is_like_last = bool(groups) and _form(token.tag) == _form(self.tokens[groups[-1][1][0]].tag)
            is_under_last = is_like_last and not has_own and bool(self.tree.below(groups[-1][1][0], "aux", "auxpass"))
            if is_under_last and not self.tree.below(verb, "neg"):
                groups[-1][1].append(verb)
            elif is_under_last:
                raise NotUnderstoodError
            else:
                groups.append((self._operators(verb, tense), [verb]))
        if any(operators.is_finite != (tense is None) for operators, _ in groups) and not self._is_order(verbs[0]):
            raise NotUnderstoodError
        if 1 < len(groups) < len(verbs) and connective not in ("and", "but"):
            raise NotUnderstoodError
        operators = groups[0][0]
        if subject.force == "no" and operators.modality.startswith("all") and len(groups) == 1 and subject.restrictor:
            # "No user shall" says of each user that they shall not.
            restrictor, term = subject.restrictor, subject.term
            if operators.denial:
                raise NotUnderstoodError
            groups[0] = operators._replace(denial="not"), groups[0][1]
            subject = subject._replace(bind=lambda body: Every((term,), restrictor, body))
        with self.within(licenses_any=self.context.licenses_any or subject.licenses_any or connective == "nor"):
            parts = [self._group(operators, group, connective, subject, has_gap) for operators, group in groups]
        said = joined(connective, parts) if len(parts) > 1 else parts[0]
        is_in_scene = (
            operators.aspect.is_ongoing and not self.context.is_embedded and subject.force in ("some", "definite")
        )
        if is_in_scene and isinstance(said, Not) and subject.restrictor and self.tokens[0].word in ("a", "the"):
            assumption = Assumption(Occasion.ANY_SUBJECT, "both sentences speak of the same subject")
            return Either(
                assumption, Not(Some(subject.term, conjoined(subject.restrictor, said.body))), subject.bind(said)
            )
        return subject.bind(said)

    def _is_order(self, verb: int) -> bool:
        return self.tokens[verb].head < 0 and not self.tree.below(verb, *_SUBJECTS)

    def _group(
        self, operators: Operators, verbs: list[int], connective: str, subject: Phrase, has_gap: bool
    ) -> Formula:
        if operators.denial and len(verbs) > 1 and connective == "but":
            raise NotUnderstoodError
        licenses = self.context.licenses_any or bool(operators.denial)
        parts, apart = [], list[Formula]()
        with self.within(licenses_any=licenses, modality=operators.modality or self.context.modality):
            self.check_no_free_choice(connective * (len(verbs) > 1))
            for verb in verbs:
                if self.tokens[verb].lemma != "be":
                    parts.append(self.event(verb, subject, operators.aspect, has_gap))
                    self._note(verb, parts[-1], subject, operators, len(verbs))
                elif (able := self._able(verb, subject, operators.aspect)) is not None:
                    parts.append(able)
                elif has_gap or operators.aspect.is_ongoing:
                    raise NotUnderstoodError
                else:
                    said, later = self.copular(verb, subject, operators.aspect.tense)
                    parts.append(said)
                    apart += [] if later is None else [later]
        if apart and operators.modality:
            raise NotUnderstoodError
        return conjoined(self._under(operators, joined(connective, parts) if len(parts) > 1 else parts[0]), *apart)

    def _note(self, verb: int, formula: Formula, subject: Phrase, operators: Operators, verbs: int) -> None:
        """Remember a verb phrase for "so did Bill", unless that could mean more than one thing."""
        later = [self.tokens[at] for at in self.own_span(verb) if at > verb]
        is_plain = verbs == 1 and not operators.modality and operators.aspect[1:] == (False, False)
        is_clear = not any(token.word in _POINTING or token.relation == "ccomp" for token in later)
        is_closed = free_variables(formula) <= {subject.term}
        is_own = not is_name(subject.term) or sum(subject.term in atom.args for atom in atoms([formula])) == 1
        is_shared = self.tokens[verb].relation == "conj" and not self.tree.below(verb, *_SUBJECTS)
        if self.tokens[verb].relation in ("relcl", "acl", "xcomp"):
            return
        is_safe = is_plain and is_clear and is_closed and is_own and not is_shared
        self.said = Said(formula, subject.term, operators.aspect.tense) if is_safe else None

    def _able(self, verb: int, subject: Phrase, aspect: Aspect) -> Formula | None:
        adjectives = self.tree.below(verb, "acomp")
        if len(adjectives) != 1 or self.tokens[adjectives[0]].word not in ("able", "unable"):
            return None
        clauses = self.tree.below(adjectives[0], "xcomp")
        if len(clauses) != 1:
            return None
        self.take_all([verb, *adjectives])
        is_denied = self.tokens[adjectives[0]].word == "unable"
        with self.within(licenses_any=self.context.licenses_any or is_denied):
            can = self.modal_infinitive(valency.MODALITIES["able"], clauses[0], subject, aspect.tense)
        return Not(can) if is_denied else can

    def _operators(self, verb: int, tense: str | None) -> Operators:
        token = self.tokens[verb]
        auxiliaries = self.tree.below(verb, "aux", "auxpass") + [
            c for c in self.tree.below(verb, "mark") if self.tokens[c].word == "to"
        ]
        spelled = [self.take(child) for child in sorted(auxiliaries)]
        lemmas = [each.word if each.word in words.MODALS else each.lemma for each in spelled if each.word != "to"]
        lemmas = ["be" if lemma == "get" else lemma for lemma in lemmas]
        modals = [lemma for lemma in lemmas if lemma in words.MODALS | {"need"}]
        if (
            len(modals) > 1
            or not set(lemmas) <= {*modals, "be", "have", "do"}
            or any(each.word == "'d" for each in spelled)
        ):
            raise NotUnderstoodError
        first = next((each for each in spelled if each.word != "to"), token)
        is_participle = token.tag in ("VBN", "VBD") and token.lemma != "be"
        is_passive = is_participle and ("be" in lemmas or (tense is not None and "have" not in lemmas))
        is_ongoing = token.tag == "VBG" or any(each.word == "being" for each in spelled)
        is_past = (first.tag == "VBD" and not modals and not (is_passive and first is token)) or "have" in lemmas
        is_finite = bool(modals) or (
            first.tag in _FINITE + ("VB",) and not any(each.word == "to" for each in spelled) and tense is None
        )
        if is_passive and any(each.word == "'s" for each in spelled) and self.tree.below(verb, "dobj"):
            raise NotUnderstoodError
        if token.tag == "VBG" and tense is not None and (token.relation not in ("acl", "conj") or tense == "meanwhile"):
            is_ongoing = False
        aspect = Aspect("past" if is_past else tense or "", is_ongoing, is_passive)
        denials = [c for c in self.unread(verb) if self.tokens[c].word in constructions.DENIALS | constructions.RARELY]
        denials = [
            c
            for c in denials
            if c < verb or (token.lemma == "be" and self.tokens[c - 1].word not in constructions.CONNECTIVES)
        ]
        modality = valency.MODALITIES[modals[0]] if modals else ""
        if modals == ["may"] and (token.lemma == "be" or is_past or is_ongoing):  # "May be at home" gives no leave.
            modals, modality = ["might"], valency.MODALITIES["might"]
        if not denials:
            return Operators(aspect, modality, is_finite=is_finite)
        earlier = [c for c in self.unread(verb) if c < denials[0] and self.tokens[c].relation == "advmod"]
        opens = not spelled and denials[0] < verb and self.tokens[denials[0]].word == "not" and tense is None
        if (
            len(denials) > 1
            or opens
            or any(self.tokens[c].word not in constructions.EXPLETIVES | {"still"} for c in earlier)
        ):
            raise NotUnderstoodError
        word = self.take(denials[0]).word
        denial = "rarely" if word in constructions.RARELY else "not"
        if word == "hardly" and modals != ["can"]:
            raise NotUnderstoodError
        if word == "no longer":
            denial = f"no longer {self.tree.words(self.own_span(verb))}"
        self.take_all(c for c in earlier if self.tokens[c].word == "still")
        is_outside = bool(modals) and modals[0] in _DENIED_FROM_OUTSIDE
        return Operators(aspect, modality, denial, is_outside, is_finite)

    def _under(self, operators: Operators, body: Formula) -> Formula:
        if operators.denial == "rarely":
            body = _often(body)
        if operators.denial and not operators.denies_modal:
            body = Not(body)
        if operators.modality:
            body = self.modal(operators.modality, body)
        body = Not(body) if operators.denies_modal else body
        was_so = [Atom(Symbol(operators.denial, OPAQUE), ())] * operators.denial.startswith("no longer")
        return conjoined(body, *was_so)


def is_elliptical(tree: Tree, verb: int) -> bool:
    """Return whether a verb is the "did" of "Bill did too", "Bill did not" or "so did Bill"."""
    others = [
        tree.tokens[at]
        for at in tree.children[verb]
        if tree.tokens[at].relation not in ("nsubj", "punct", "cc", "mark", "advcl")
    ]
    return tree.tokens[verb].word in words.DO and [each.word for each in others if each.word != "then"] in (
        ["too"],
        ["as well"],
        ["so"],
        ["not"],
    )


def _form(tag: str) -> str:
    return {"VBP": "VB", "VBD": "VBN"}.get(tag, tag)


def _kept_words(symbol: Symbol) -> list[str]:
    return [*symbol.tags, *([symbol.word] if symbol.kind == OPAQUE else [])]


def _often(formula: Formula) -> Formula:
    """Return a formula in which the main event happens often."""
    if isinstance(formula, Some) and formula.variable[0] == EVENT:
        return Some(formula.variable, conjoined(formula.body, Atom(Symbol("often", ADVERB), (formula.variable,))))
    if isinstance(formula, Some) and formula.variable[0] == THING and isinstance(formula.body, And):
        return Some(formula.variable, conjoined(*formula.body.all[:-1], _often(formula.body.all[-1])))
    if isinstance(formula, Definite):
        return formula.rebuilt([formula.restrictor, _often(formula.body)])
    if isinstance(formula, Either):
        return formula.rebuilt([_often(formula.assumed), _often(formula.plain)])
    raise NotUnderstoodError


def without_binder(formula: Formula, variable: Term) -> Formula:
    """Return a condition in which "someone" is free, so that the rule can be about anyone."""
    if isinstance(formula, Some) and formula.variable == variable:
        return formula.body
    if isinstance(formula, And | Some | Definite):
        return formula.rebuilt([without_binder(part, variable) for part, _ in formula.parts()])
    if any(variable in bound_by(part) for part, _ in walk(formula)):
        raise NotUnderstoodError
    return formula
