"""Verbs that share a subject, under their tense, modal and negation."""

from typing import NamedTuple

from featurealg.english import constructions, valency, words
from featurealg.logic.formulas import (
    ADVERB,
    EVENT,
    OPAQUE,
    THING,
    And,
    Atom,
    Every,
    Formula,
    Not,
    Some,
    Symbol,
    conjoined,
)
from featurealg.sentences.drafts import Assumption, Definite, Either, Occasion
from featurealg.sentences.readers.adjuncts import Aspect
from featurealg.sentences.readers.reader import NotUnderstoodError, Phrase, as_it_is, joined
from featurealg.sentences.readers.verbs import VerbReader

SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj", "csubjpass")
_FINITE = ("VBZ", "VBP", "VBD", "MD")
#: "Cannot" denies that one can, but "must not" does not deny that one must.
_DENIED_FROM_OUTSIDE = ("can", "could", "may", "need")


class Operators(NamedTuple):
    """What the auxiliaries of a verb, and any "not" among them, say."""

    aspect: Aspect
    modality: str = ""
    #: "not", "rarely", or "".
    denial: str = ""
    denies_modal: bool = False
    is_finite: bool = False


class PredicateReader(VerbReader):
    def predicate(self, at: int, subject: Phrase, tense: str = "", is_finite: bool = False) -> Formula:
        verbs, connective = self.conjuncts(at)
        if any(self.tree.below(verb, *SUBJECTS) for verb in verbs[is_finite:]):
            raise NotUnderstoodError
        return self._verbs(verbs, connective, subject._replace(bind=as_it_is), None if is_finite else tense)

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
        return self.tokens[verb].head < 0 and not self.tree.below(verb, *SUBJECTS)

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
            first.tag in (*_FINITE, "VB") and not any(each.word == "to" for each in spelled) and tense is None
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


def _form(tag: str) -> str:
    return {"VBP": "VB", "VBD": "VBN"}.get(tag, tag)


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
