"""The noun phrases of the plain grammar. A cost says which of two parses is the less usual."""

from collections.abc import Callable, Iterator

from featurealg.english import constructions as closed
from featurealg.english import valency, words
from featurealg.english.chart import Chart, Piece, Pieces, agrees, extended, rule
from featurealg.english.morphology import is_lemma
from featurealg.english.nouns import is_color, is_kind_of
from featurealg.english.tagging import category, is_animate

_SUBJECT_PRONOUNS = closed.phrase_set("i you he she it we they this that")
_OBJECT_PRONOUNS = closed.phrase_set("me you him her it us them this that") | words.REFLEXIVES | words.RECIPROCALS
_SINGULAR_DETERMINERS = closed.phrase_set("a a_single another every each this that every_single neither")
_PLURAL_DETERMINERS = closed.phrase_set("these those both several many few a_few numerous various multiple")
_AFTER_NOUNS = closed.phrase_set("asleep awake alive available present absent missing")
_BEFORE_GERUNDS = closed.phrase_set("without before after by")
_AFTER_WHOLE_PHRASES = words.MODALS | closed.phrase_set("is are was were do does did and or")
_MAY_BE_PEOPLE = ("", "noun.group", "noun.Tops")


class NounGrammar(Chart):
    verb_phrases: Callable[..., Pieces]
    infinitive: Callable[..., Pieces]
    predicate: Callable[..., Pieces]

    @rule
    def noun_phrases(self, at: int, is_subject: bool) -> Iterator[Piece]:
        for piece in self.coordinated(at, lambda place: self.noun_phrase(place, is_subject), 0.3):
            is_sum = any(relation == "cc" and each.lemma == "and" for relation, each in piece.dependents)
            is_shared = piece.has("det") and any(r == "conj" and not each.has("det") for r, each in piece.dependents)
            yield piece._replace(number="many" if is_sum and not is_shared else "") if piece.has("conj") else piece

    @rule
    def noun_phrase(self, at: int, is_subject: bool) -> Iterator[Piece]:
        for pronoun in self.word(at, _SUBJECT_PRONOUNS if is_subject else _OBJECT_PRONOUNS, "PRP"):
            number = "many" if pronoun.lemma in ("you", "we", "they") else "" if pronoun.lemma == "i" else "one"
            yield pronoun._replace(number=number, cost=0.5 * (pronoun.lemma in ("this", "that", "her")))
        for piece in extended(self.determined(at), self._postmodified):
            yield piece._replace(number="") if piece.lemma in valency.PORTIONS and piece.has("prep") else piece
        for word in self.word(at, ("only", "not") if is_subject else ("only",), "RB"):
            for piece in self.noun_phrase(at + 1, is_subject):
                yield piece.taking("advmod" if word.lemma == "only" else "neg", word, 0.2)

    @rule
    def determined(self, at: int) -> Iterator[Piece]:
        pieces = list(self._counted(at, True))
        for word in self.word(at, ("whoever", "whatever"), "NN"):
            pieces += [
                word.taking("relcl", c)._replace(number="one") for c in self.verb_phrases(at + 1, "finite", False)
            ]
        for word in self.word(at, closed.INDEFINITES.keys() - {"whoever", "whatever"}, "NN"):
            pieces.append(word._replace(number="one"))
            pieces += [pieces[-1].taking("amod", adjective, 0.5) for adjective in self.tagged(at + 1, "JJ")]
        pieces += [piece._replace(cost=0 if self.unit(at) else 1) for piece in self.quantity(at)]
        for word in self.word(at, words.POSSESSIVES, "PRP$"):
            pieces += [piece.taking("poss", word) for piece in self._counted(at + 1, False)]
        for word in self.word(at, closed.DETERMINERS, "DT"):
            number = "one" * (word.lemma in _SINGULAR_DETERMINERS) or "many" * (word.lemma in _PLURAL_DETERMINERS)
            cost = 1.0 * (word.lemma in ("neither", "both"))
            pieces += [p.taking("det", word, cost) for p in self._counted(at + 1, False) if agrees(number, p.number)]
            if word.lemma.endswith(" of") or word.lemma in ("all", "both"):
                whole = [piece for piece in self.determined(at + 1) if piece.has("det", "poss")]
                pieces += [piece.taking("predet", word)._replace(number="") for piece in whole]
        return extended(pieces, self._possessing)

    def _counted(self, at: int, is_bare: bool) -> Iterator[Piece]:
        for piece in self.nominal(at):
            is_odd = is_bare and piece.tag == "NN" and is_animate(piece.lemma)
            yield piece._replace(cost=piece.cost + 1.5 * is_odd + 0.3 * (is_bare and piece.tag == "NN"))
        for number in self.quantity(at):
            yield from (piece.taking("nummod", number) for piece in self.nominal(at + 1))

    def _possessing(self, owner: Piece) -> Iterator[Piece]:
        for sign in self.word(owner.end, ("'s", "'"), "POS"):
            yield from (piece.taking("poss", owner.taking("case", sign)) for piece in self._counted(sign.end, False))

    @rule
    def nominal(self, at: int) -> Iterator[Piece]:
        if at and "JJ" in self.uses[at - 1]:
            yield from (piece._replace(cost=1, number="one") for piece in self.word(at, ("one",), "NN"))
        before = self.spelled[at - 1] if at else ""
        if self.spelled[at] == "can" and (before in words.ARTICLES or is_lemma(f"{before} can", "n")):
            yield Piece(at + 1, 1, at, "NN", "can", number="one")
        for noun in self.tagged(at, "NN", "NNS", "NNP"):
            is_gerund = noun.tag == "NN" and "VBG" in self.uses[at]
            head = noun._replace(number="many" if noun.tag == "NNS" else "one", cost=noun.cost + 0.8 * is_gerund)
            yield head
            for label in self.quantity(at + 1) if noun.tag != "NNS" else ():
                yield head.taking("nummod", label, 1.5)
            for rest in self.nominal(at + 1):
                is_name = noun.tag == rest.tag == "NNP" and rest.at == at + 1
                is_listed = rest.at == at + 1 and is_lemma(f"{self.spelled[at]} {rest.lemma}", "n")
                cost = (
                    0.1 - min(rest.cost, 1)
                    if is_listed
                    else 0.1
                    if is_name
                    else 3
                    if noun.tag == "NNS" or rest.has("amod")
                    else 1.2
                )
                if rest.lemma in words.DENYING_SUFFIXES or (rest.at == at + 1 and rest.cost > 2.3 and not is_listed):
                    continue  # "Is cancer free" has no noun "free".
                yield rest.taking("compound", noun, cost + 1.5 * (noun.tag == "NNP" and at == 0 and not is_name))
        for modifier in self.coordinated(at, self._attribute, 0.2):
            for rest in self.nominal(self.past_comma(modifier.end)):
                is_adverb = (
                    self.spelled[rest.at] in closed.CIRCUMSTANTIAL_ADVERBS and category(rest.lemma) == "noun.time"
                )
                if (rest.has("amod") or self.spelled[modifier.end] != ",") and not is_adverb:
                    yield rest.taking("amod", modifier, 1.6 * (rest.tag == "NNP" and at == 0))

    @rule
    def _attribute(self, at: int) -> Iterator[Piece]:
        yield from (piece._replace(cost=min(piece.cost, 0.7)) for piece in self.tagged(at, "JJ", "JJR", "JJS"))
        yield from (
            piece._replace(cost=piece.cost + 1.3) for piece in self.tagged(at, "VBN", "VBG") if piece.lemma != "be"
        )
        for adverb in self.tagged(at, "RB") + self.word(at, ("more", "most", "less", "least"), "RB"):
            yield from (piece.taking("advmod", adverb, 0.5) for piece in self.tagged(at + 1, "JJ", "VBN"))

    def _postmodified(self, noun: Piece) -> Iterator[Piece]:
        at = noun.end
        if not self.spelled[at] or self.spelled[at] in _AFTER_WHOLE_PHRASES:
            return
        # A later phrase is likelier to go with the nearest noun.
        far = 0.1 * noun.has("prep") + 0.5 * noun.has("relcl", "acl")
        is_name = noun.tag == "NNP" and not noun.has("det")
        for phrase in self.prepositional(at, False):
            if phrase.lemma != "of" or not noun.has("prep", "relcl", "acl"):
                other = phrase.dependents[0][1].lemma
                is_worn = (
                    phrase.lemma in ("in", "with")
                    and is_animate(noun.lemma)
                    and (is_kind_of(other, "clothing.n.01") or is_color(other))
                )
                yield noun.taking("prep", phrase, far + (0 if phrase.lemma == "of" or is_worn else 0.5 + is_name))
        is_agent = is_animate(noun.lemma) or noun.lemma in closed.INDEFINITES or is_name
        for clause in self.relative(self.past_comma(at)):
            opening = self.spelled[self.past_comma(at)]
            if agrees(noun.number, clause.number) and (opening in closed.RELATIVES or self.spelled[at] != ","):
                cost = (
                    far
                    + 0.3
                    + (opening == "who" and not is_agent) * (0.5 if category(noun.lemma) in _MAY_BE_PEOPLE else 9)
                )
                end = self.past_comma(clause.end) if self.spelled[at] == "," else clause.end
                yield noun.taking("relcl", clause._replace(end=end), cost)
        for clause in self.verb_phrases(at, "VBG", False):
            yield noun.taking("acl", clause, far + 0.6 + 0.6 * (not is_agent) + is_name)
        for denial in self.word(at, ("not",), "RB"):
            yield from (
                noun.taking("acl", c.taking("neg", denial), far + 1) for c in self.verb_phrases(at + 1, "VBG", False)
            )
        for clause in self.verb_phrases(at, "passive", False):
            if clause.has("prep", "agent") and not is_name:
                yield noun.taking("acl", clause, far + 1.2)
        for clause in self.infinitive(at) if noun.lemma in valency.TAKES_INFINITIVE else ():
            yield noun.taking("acl", clause, far)
        for adjective in self.predicate(at) if self.spelled[at] and not is_name else ():
            if adjective.tag == "JJ" and (adjective.has("prep") or adjective.lemma in _AFTER_NOUNS):
                yield noun.taking("amod", adjective, far + 1.0)
        for measure in self.quantity(at):
            if self.tokens[at].word.split()[0] in ("over", "under", "above", "below"):
                yield noun.taking("npadvmod", measure, far + 0.8)
        for apposed in self.determined(at + 1) if self.spelled[at] == "," and not noun.has("appos") else ():
            for whole in extended([apposed], self._postmodified) if is_name or apposed.tag == "NNP" else ():
                if self.spelled[whole.end] in (",", ""):
                    yield noun.taking("appos", whole._replace(end=self.past_comma(whole.end)), 0.9)

    @rule
    def relative(self, at: int) -> Iterator[Piece]:
        pronouns = self.word(at, closed.RELATIVES, "WDT")
        for pronoun in pronouns:
            yield from (with_subject(piece, pronoun) for piece in self.verb_phrases(at + 1, "finite", False))
        start = at + len(pronouns)
        if pronouns or self.spelled[at] in _SUBJECT_PRONOUNS or self.spelled[at] == "the":
            for subject in self.word(start, _SUBJECT_PRONOUNS, "PRP") + self.determined(start):
                for piece in self.verb_phrases(subject.end, "finite", True):
                    if agrees(subject.number, piece.number):
                        clause = with_subject(piece, subject)._replace(number="")
                        yield clause.taking("dobj", pronouns[0]) if pronouns else clause._replace(cost=clause.cost + 2)

    @rule
    def prepositional(self, at: int, is_of_verb: bool) -> Iterator[Piece]:
        for word in self.word(at, closed.PREPOSITIONS, "IN"):
            cost = 1.0 * (word.lemma in ("like", "as", "past")) + 1.5 * (is_of_verb and word.lemma == "of")
            verbs = self.tagged(at + 1, "VB") if word.lemma == "to" else []
            for noun in self.noun_phrases(at + 1, False):
                is_verb = bool(verbs) and verbs[0].cost < 0.2 and noun.tag == "NN" and not noun.has("det", "poss")
                yield word.taking("pobj", noun, cost + 4 * is_verb)
            for clause in self.verb_phrases(at + 1, "VBG", False):
                yield word.taking("pcomp", clause, cost + (0 if word.lemma in _BEFORE_GERUNDS else 1))


def with_subject(verb: Piece, subject: Piece) -> Piece:
    return verb.taking("nsubjpass" if verb.has("auxpass") else "nsubj", subject)
