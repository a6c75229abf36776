"""Clauses, alone or joined by "and" and "or"."""

from featurealg.english import constructions, valency
from featurealg.english.tokens import Tree
from featurealg.logic.formulas import (
    OPAQUE,
    Formula,
    Not,
    Term,
    atoms,
    conjoined,
)
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.readers.predicates import SUBJECTS
from featurealg.sentences.readers.reader import NotUnderstoodError, Phrase, as_it_is, dated, joined
from featurealg.sentences.readers.subjects import SubjectReader


class ClauseReader(SubjectReader):
    def __init__(self, tree: Tree, lexicon: Lexicon) -> None:
        super().__init__(tree, lexicon)
        #: The subjects that were read ahead of their clauses, by place.
        self._subjects: dict[int, Phrase] = {}

    def relative_clause(self, at: int, term: Term) -> Formula:
        subjects = self.tree.below(at, *SUBJECTS)
        pronouns = [place for place in self.tree.span(at)[:2] if self.tokens[place].tag in ("WDT", "WP")]
        with self.within(gap=term, is_embedded=True, modality=""):
            if not subjects and self.tokens[self.tokens[at].head].word in ("whoever", "whatever"):
                return self.predicate(at, Phrase(term, as_it_is, "name"), is_finite=True)
            if len(subjects) == 1 and subjects == pronouns[:1]:
                return self.predicate(at, self.noun_phrase(subjects[0]), is_finite=True)
            if len(subjects) != 1 or self.tree.below(at, "conj"):
                raise NotUnderstoodError
            return self._simple([at], "", has_gap=not pronouns)

    def _joined_verbs(self, at: int) -> list[int]:
        verbs = [at]
        for verb in verbs:
            verbs += self.tree.below(verb, "conj")
        return sorted(verbs)

    def _coordinated(self, verbs: list[int]) -> Formula:
        """Read verbs that are joined: each that has a subject opens a clause, and the rest share the last one's."""
        groups: list[list[int]] = []
        for verb in verbs:
            if not groups or self.tree.below(verb, *SUBJECTS):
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
        if not self.tree.below(verbs[0], *SUBJECTS) or self._has_fronted(verbs[0]):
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
        [subject, *_] = self.tree.below(verb, *SUBJECTS)
        return any(child < subject for child in self.unread(verb))

    def _simple(self, verbs: list[int], connective: str, has_gap: bool = False) -> Formula:
        verb, subjects = verbs[0], self.tree.below(verbs[0], *SUBJECTS)
        if not subjects:
            return self._order(verbs, connective)
        if self.tokens[subjects[0]].word == "there" and len(verbs) == 1:
            return self._there(verb, subjects)
        if (inverted := self._inverted(verb, subjects)) is not None and len(verbs) == 1:
            return inverted
        auxiliaries = self.tree.below(verb, "aux", "auxpass")
        if len(subjects) > 1 or subjects[0] > min([verb, *auxiliaries]):
            raise NotUnderstoodError
        if (truth := self._truth(verb, subjects[0])) is not None and len(verbs) == 1:
            return truth
        if len(verbs) == 1 and (cleft := self._cleft(verb, subjects[0])) is not None:
            return cleft
        if self.tokens[subjects[0]].tag == "VBG" and not self.turns(span := self.tree.span(subjects[0])):
            return self._verbs(verbs, connective, self._named(span), None)  # "Smoking in bed is dangerous".
        if self.tokens[subjects[0]].relation not in ("nsubj", "nsubjpass"):
            raise NotUnderstoodError
        subject = self._subjects.get(subjects[0]) or self._subject(subjects[0], verbs)
        return self._verbs(verbs, connective, subject, None, has_gap)

    def _inverted(self, verb: int, subjects: list[int]) -> Formula | None:
        """Read "under the bed is a box"."""
        children, word = self.unread(verb), self.tokens[verb].word
        if len(children) != 2 or children[1:] != subjects or not children[0] < verb < subjects[0]:
            return None
        if word not in ("is", "are", "was", "were") or self.tokens[children[0]].word not in constructions.PLACES:
            return None
        if any(self.tokens[at].lemma in valency.FANCIES | valency.LIKENESSES for at in self.tree.span(children[0])):
            return None
        self.take(verb)
        phrase = self.noun_phrase(subjects[0])
        return phrase.bind(dated(self.related(children[0], phrase.term), phrase.term, "past" * (word[0] == "w")))

    def _cleft(self, verb: int, subject: int) -> Formula | None:
        """ "It was Bo who won" says that Bo won, and more that is kept word for word."""
        names = self.tree.below(verb, "attr")
        if self.tokens[subject].word != "it" or self.unread(verb) != [subject, *names] or len(names) != 1:
            return None
        clauses = [child for child in self.unread(names[0]) if child > names[0]]
        if self.tokens[verb].lemma != "be" or self.tokens[names[0]].tag != "NNP" or len(clauses) != 1:
            return None
        span = self.tree.span(clauses[0])
        if self.tokens[clauses[0]].relation != "relcl" or self.tokens[span[0]].word not in ("who", "that"):
            return None
        if any(self.tokens[child].tag != "NNP" for child in self.tree.children[names[0]] if child < names[0]):
            return None
        whole = [place for place in self.tree.span(verb) if place not in self.read]
        phrase = self._name(names[0], list(range(verb + 1, span[0])))
        said = phrase.bind(self.relative_clause(clauses[0], phrase.term))
        self.check_read(span)
        return conjoined(said, self.opaque(whole))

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
            places = [c for c in self.unread(verb) if self.tokens[c].relation != "conj" and not self.skips(c)]
            if not all(child > verb and self.tree.below(child, "pobj") for child in places):
                raise NotUnderstoodError
            formula = phrase.bind(conjoined(*(self.related(child, phrase.term) for child in places)))
        if (
            any(
                token.lemma in valency.FANCIES | valency.LIKENESSES and token.relation == "pobj"
                for token in self.tokens[verb:]
            )
            and places
        ):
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
