"""Whole sentences, with their clauses of condition, cause and time."""

from collections.abc import Callable

from featurealg.english import constructions, words
from featurealg.english.tokens import Tree
from featurealg.logic.formulas import (
    OPAQUE,
    SCALE,
    SITUATION,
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
    name,
    walk,
)
from featurealg.sentences.drafts import At, Definite
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.readers.clauses import ClauseReader
from featurealg.sentences.readers.predicates import SUBJECTS
from featurealg.sentences.readers.reader import TURNING, NotUnderstoodError, Phrase, as_it_is, role


def draft_of(tree: Tree, lexicon: Lexicon) -> Formula:
    """Return the meaning of a sentence. Each of its tokens is read, or else is kept word for word."""
    reader = SentenceReader(tree, lexicon)
    everything = list(range(len(tree.tokens)))

    def whole() -> Formula:
        if len(tree.roots) != 1 or any(token.word == "?" for token in tree.tokens):
            raise NotUnderstoodError
        formula = reader.sentence(tree.roots[0])
        if free_variables(formula):
            raise NotUnderstoodError
        return formula

    return reader.attempt(everything, whole)


class SentenceReader(ClauseReader):
    def sentence(self, root: int) -> Formula:
        if self.tokens[0].word in ("and", "but") and self.tokens[0].relation == "cc":
            self.take(0)
        return self._framed(root)

    def clause(self, at: int) -> Formula:
        span = [place for place in self.tree.span(at) if place not in self.read]
        return self.attempt(span, lambda: self._framed(at))

    def _framed(self, at: int) -> Formula:
        """What is probably so, or so according to Ann, holds in a situation that is known only by those words."""
        frames = [child for child in self.unread(at) if child < at and self._is_frame(child)]
        if len(frames) != 1 or self.tree.below(at, "conj"):
            return self._with_subordinate(at)
        situation = self.new(SITUATION)
        frame = self.opaque(self.tree.span(frames[0]), situation)
        if self.tokens[frames[0]].relation == "advmod" and self._is_under_operator(frames[0], at):
            raise NotUnderstoodError
        return Some(situation, conjoined(frame, At(self._with_subordinate(at), situation)))

    def _is_frame(self, at: int) -> bool:
        token, span = self.tokens[at], self.tree.span(at)
        if token.relation == "advmod":
            return token.word in constructions.OF_LIKELIHOOD and len(span) == 1
        is_set_off = span == list(range(len(span))) and self.tokens[len(span)].word == ","
        is_plain = not self.turns(span[1:]) and words.QUANTIFIERS.isdisjoint(self.tokens[place].word for place in span)
        return token.word in ("according to", "for") and is_set_off and is_plain

    def _is_under_operator(self, adverb: int, verb: int) -> bool:
        """In "no dog probably barks" and "if it rains, Bo probably stays", the adverb does not govern the whole."""
        before = [self.tokens[place].word for place in self.tree.span(verb) if place < adverb]
        is_conditional = bool(self.tree.below(verb, "advcl"))
        return is_conditional or any(word in TURNING or word in words.QUANTIFIERS for word in before)

    def _with_subordinate(self, at: int) -> Formula:
        verbs = self._joined_verbs(at)
        found = [
            (child, opening)
            for verb in verbs
            for child in self.tree.below(verb, "advcl")
            if (opening := self._opener(child))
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
        is_once = all(
            self.tokens[verb].tag in ("VBD", "VB") and self.tokens[verb].lemma != "be" for verb in (at, clause)
        )
        if kind in ("after", "before") and is_once:
            events = [self._event_name(places) for places in (rest, span[1:])]
            order = Exceeds(Symbol("late", SCALE), tuple(events if kind == "after" else events[::-1]))
            return conjoined(main, other if kind == "after" else TRUE, order)
        if kind in ("because", "before", "after"):
            link = Atom(Symbol(self.tree.words(self.tree.span(at)), OPAQUE), ())
            return conjoined(main, TRUE if kind == "before" else other, link)
        first, second = self.new(SITUATION), self.new(SITUATION)
        link_both = conjoined(role(kind, first, second), At(main, first), At(other, second))
        return conjoined(main, other, Some(first, Some(second, link_both)))

    def _event_name(self, places: list[int]) -> Term:
        tokens = [self.tokens[at] for at in places if self.tokens[at].relation not in ("aux", "punct")]
        return name(
            " ".join(token.lemma if token.relation in ("ROOT", "advcl") else token.word for token in tokens).casefold()
        )

    def _opener(self, clause: int) -> tuple[int, str] | None:
        first = self.tree.span(clause)[0]
        kind = constructions.SUBORDINATORS.get(self.tokens[first].word)
        is_own = self.tokens[first].head == clause and bool(self.tree.below(clause, *SUBJECTS))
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
        if any(word in constructions.POINTING for text in texts for word in text.split()) and over is not as_it_is:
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
        has_pronoun = any(word in constructions.POINTING for text in texts for word in text.split())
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
        subjects = [child for verb in verbs for child in self.tree.below(verb, *SUBJECTS)]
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
        return any(token.word in constructions.POINTING for token in self.tokens[verbs[-1] :])


def _kept_words(symbol: Symbol) -> list[str]:
    return [*symbol.tags, *([symbol.word] if symbol.kind == OPAQUE else [])]


def without_binder(formula: Formula, variable: Term) -> Formula:
    """Return a condition in which "someone" is free, so that the rule can be about anyone."""
    if isinstance(formula, Some) and formula.variable == variable:
        return formula.body
    if isinstance(formula, And | Some | Definite):
        return formula.rebuilt([without_binder(part, variable) for part, _ in formula.parts()])
    if any(variable in bound_by(part) for part, _ in walk(formula)):
        raise NotUnderstoodError
    return formula
