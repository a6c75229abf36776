"""A small grammar of plain English, tried before the statistical parser.

That parser takes many verbs for nouns in short sentences, such as "every dog barks", which are those that logic is
asked about. This one is exact on them, needs no model, and gives up on whatever it does not know.
"""

from collections.abc import Iterator, Sequence

from featurealg.english import constructions as closed
from featurealg.english import valency, words
from featurealg.english.chart import Piece, Pieces, agrees, extended, rule
from featurealg.english.morphology import is_lemma
from featurealg.english.noun_grammar import NounGrammar, with_subject
from featurealg.english.quantities import TIMES
from featurealg.english.tagging import category, is_animate, is_common_noun, is_shade
from featurealg.english.tokens import Token

_MOST_TOKENS = 28
#: A parse is kept if it costs no more than this, and so much for each token.
_BASE_COST, _TOKEN_COST = 3.0, 0.3
_FINITE = ("VBZ", "VBP", "VBD")
_TAGS_OF_FORM = {"finite": _FINITE, "passive": ("VBN",), "order": ("VB",)}
_BEFORE_VERBS = words.MODALS | closed.phrase_set("never no_longer either neither both")
_TIME_DETERMINERS = closed.phrase_set("every each last next this all")


def parse_plain(tokens: Sequence[Token]) -> list[Token] | None:
    """Return the tokens with their tags, heads and relations, or None if the grammar does not cover them."""
    length = len(tokens) - (tokens[-1].word in (".", "!"))
    if not 0 < length <= _MOST_TOKENS or not (grammar := SentenceGrammar(tokens[:length])).knows_every_word():
        return None
    best = min((piece for piece in grammar.sentence(0) if piece.end == length), key=lambda p: p.cost, default=None)
    if best is None or best.cost > _BASE_COST + _TOKEN_COST * length:
        return None
    parsed = [token.parsed(token.word, ".", "punct", best.at) for token in tokens]
    waiting = [("ROOT", best, -1)]
    for relation, piece, head in waiting:
        parsed[piece.at] = tokens[piece.at].parsed(piece.lemma, piece.tag, relation, head)
        waiting += [(label, dependent, piece.at) for label, dependent in piece.dependents]
    return parsed


class SentenceGrammar(NounGrammar):
    @rule
    def sentence(self, at: int) -> Iterator[Piece]:
        mains = self.clauses(at) + [p._replace(cost=p.cost + 2) for p in self.verb_phrases(at, "order", False)]
        yield from mains
        for word in self.word(at, ("and", "but"), "CC") if at == 0 else ():
            yield from (main.taking("cc", word) for main in self.sentence(1))
        for main in mains:
            yield from (main.taking("advcl", clause) for clause in self.subordinate(self.past_comma(main.end)))
        for clause in self.subordinate(at):
            start = self.past_comma(clause.end)
            then = self.word(start, ("then",), "RB")
            for main in self.clauses(start + len(then)) + self.verb_phrases(start + len(then), "order", False):
                whole = main.taking("advcl", clause, 1.0 * (start == clause.end and not then))
                yield whole.taking("advmod", then[0]) if then else whole

    @rule
    def subordinate(self, at: int) -> Iterator[Piece]:
        for word in self.word(at, closed.SUBORDINATORS, "IN"):
            yield from (clause.taking("mark", word, 0.2) for clause in self.clauses(at + 1))

    @rule
    def clauses(self, at: int) -> Iterator[Piece]:
        yield from self.coordinated(at, self.clause, 0.3)
        for first in self.clause(at):  # "He left, they say" is no list of two facts.
            for rest in self.clauses(first.end + 1) if self.spelled[first.end] == "," else ():
                if rest.lemma not in valency.TAKES_CLAUSE and rest.has("dobj", "attr", "acomp") and not rest.has("cc"):
                    yield first.taking("cc", Piece(first.end + 1, 0, first.end, "CC", "and")).taking("conj", rest, 1.5)

    @rule
    def clause(self, at: int) -> Iterator[Piece]:
        for subject in self.noun_phrases(at, True):
            # In "butter is being cut", the capital is no sign of a name.
            is_stuff = (
                subject.tag == "NNP"
                and subject.at == 0
                and self.spelled[2] == "being"
                and is_common_noun(subject.lemma)
            )
            for verb in self.verb_phrases(subject.end, "finite", False):
                if agrees(subject.number, verb.number):
                    yield with_subject(verb, subject._replace(tag="NN") if is_stuff else subject)._replace(number="")
        for there in self.word(at, ("there",), "EX"):
            for verb in (piece for piece in self.tagged(at + 1, *_FINITE) if piece.lemma == "be"):
                for denied in [verb, *(verb.taking("neg", word) for word in self.word(at + 2, ("not",), "RB"))]:
                    for noun in self.noun_phrases(denied.end, False):
                        yield denied.taking("expl", there).taking("attr", noun)
        for place in self.prepositional(at, True) if at == 0 and self.spelled[0] in closed.PLACES else ():
            for verb in (piece for piece in self.tagged(place.end, *_FINITE) if piece.lemma == "be"):
                for noun in self.noun_phrases(verb.end, False):  # "Under the bed is a box".
                    yield with_subject(verb.taking("prep", place, 0.5), noun)
        for opening in self.prepositional(at, True) + self.tagged(at, "RB") if at == 0 else ():
            relation = "advmod" if opening.tag == "RB" else "prep"
            cost = 0.3 if self.spelled[opening.end] == "," else 1.0
            yield from (clause.taking(relation, opening, cost) for clause in self.clause(self.past_comma(opening.end)))

    @rule
    def verb_phrases(self, at: int, form: str, has_gap: bool) -> Iterator[Piece]:
        """`form` is a tag, "finite", "passive", or "order" for an imperative."""
        is_opened = "RB" in self.uses[at] or self.spelled[at] in _BEFORE_VERBS
        if not is_opened and self.uses[at].keys().isdisjoint(_TAGS_OF_FORM.get(form, (form,))):
            return iter(())
        if has_gap:
            return iter(self.verb_phrase(at, form, True))
        return self.coordinated(at, lambda place: self.verb_phrase(place, form, False), 0.3)

    @rule
    def verb_phrase(self, at: int, form: str, has_gap: bool) -> Iterator[Piece]:
        for adverb in self.tagged(at, "RB") + self.word(at, ("never", "no longer"), "RB"):
            relation = "neg" if adverb.lemma in closed.DENIALS else "advmod"
            yield from (piece.taking(relation, adverb, 0.3) for piece in self.verb_phrase(at + 1, form, has_gap))
        for modal in self.word(at, words.MODALS if form == "finite" else (), "MD"):
            yield from self._after_auxiliary(modal, "aux", "VB", has_gap)
        for verb in self.tagged(at, *_TAGS_OF_FORM.get(form, (form,))):
            word = self.spelled[at]
            number = "one" * (verb.tag == "VBZ" or word == "was") or "many" * (verb.tag == "VBP" or word == "were")
            verb = verb._replace(number="" if word == "am" else number)
            if verb.lemma == "do" and form in ("finite", "order"):
                yield from self._after_auxiliary(verb, "aux", "VB", has_gap)
            if verb.lemma == "have" and form != "passive":
                yield from self._after_auxiliary(verb, "aux", "VBN", has_gap)
            if verb.lemma == "get" and form != "passive":
                yield from self._after_auxiliary(verb._replace(cost=0.8), "auxpass", "passive", has_gap)
            if verb.lemma != "be":
                yield from self._completed(verb, form == "passive", has_gap)
            elif form != "passive":
                yield from self._after_auxiliary(verb, "aux", "VBG", has_gap)
                yield from self._after_auxiliary(verb._replace(cost=0.2), "auxpass", "passive", has_gap)
                yield from () if has_gap else self._copular(verb)

    def _after_auxiliary(self, auxiliary: Piece, relation: str, form: str, has_gap: bool) -> Iterator[Piece]:
        for opening in self._denied(auxiliary):
            for verb in self.verb_phrases(opening.end, form, has_gap):
                for label, word in opening.dependents:
                    verb = verb.taking(label, word)
                # The phrase is known by its main verb, and agrees as its first auxiliary does.
                yield verb.taking(relation, auxiliary)._replace(number=auxiliary.number)

    def _denied(self, verb: Piece) -> Iterator[Piece]:
        yield verb
        for each in [verb, *(verb.taking("advmod", word) for word in self.word(verb.end, closed.EXPLETIVES, "RB"))]:
            yield from (each.taking("neg", word) for word in self.word(each.end, ("not",), "RB"))

    def _copular(self, verb: Piece) -> Iterator[Piece]:
        pieces = []
        for opening in self._denied(verb):
            adverbs = self.tagged(opening.end, "RB") + self.word(opening.end, ("never", "no longer"), "RB")
            for start in [
                opening,
                *(opening.taking("neg" if a.lemma in closed.DENIALS else "advmod", a, 0.6) for a in adverbs),
            ]:
                for piece in self.coordinated(start.end, self.predicate, 0.2):
                    relation = {"J": "acomp", "I": "prep", "R": "advmod"}.get(piece.tag[0], "attr")
                    pieces.append(start.taking(relation, piece))
        return extended(pieces, lambda piece: self._adjuncts(piece, 0.6))

    @rule
    def predicate(self, at: int) -> Iterator[Piece]:
        for noun in self.noun_phrase(at, False):
            is_bare = noun.tag == "NN" and not noun.has("det", "poss")
            # In "is dead tired", nobody is dead.
            yield noun._replace(cost=noun.cost + 0.4 + is_bare * (4 if "JJ" in self.uses[noun.at] else noun.at == at))
        yield from self.prepositional(at, False)
        yield from (p._replace(cost=0.5) for p in self.tagged(at, "RB") if p.lemma in closed.CIRCUMSTANTIAL_ADVERBS)
        yield from (piece._replace(cost=1) for piece in self.word(at, closed.STATES, "RB"))
        for adjective in self.graded(at, "JJ"):
            # "Is broken" and "is running" are read as verbs, so that they meet "was broken by" and "is running to".
            is_verbal = not {"VBN", "VBG"}.isdisjoint(self.uses[adjective.at]) and not adjective.has("advmod")
            is_joined = self.spelled[at - 1] in closed.CONNECTIVES and "VBN" in self.uses[adjective.at]
            adjective = adjective._replace(cost=adjective.cost + is_verbal * (0.5 if is_joined else 2.0))
            yield adjective
            yield from (adjective.taking("prep", phrase, 0.2) for phrase in self.prepositional(adjective.end, False))
            yield from (adjective.taking("xcomp", clause) for clause in self.infinitive(adjective.end))
            yield from (adjective.taking("ccomp", clause) for clause in self.that_clause(adjective.end, False))

    @rule
    def graded(self, at: int, tag: str) -> Iterator[Piece]:
        """An adjective or an adverb, with its degree and what it is compared with."""
        plain = [piece._replace(cost=min(piece.cost, 0.3)) for piece in self.tagged(at, tag, "JJR")]
        degrees = self.word(at, closed.INTENSIFIERS | {"more", "less", "as", "too", "so", "quite", "much"}, "RB")
        for degree in degrees or [each for each in self.tagged(at, "RB") if tag == "JJ" or each.lemma.endswith("ly")]:
            plain += [piece.taking("advmod", degree, 0.2) for piece in self.tagged(at + 1, tag, "JJR")]
        for color in (
            self.tagged(at + 1, "JJ") if tag == "JJ" and is_shade(self.spelled[at], self.spelled[at + 1]) else ()
        ):
            plain.append(color.taking("advmod", Piece(at + 1, 0, at, "RB", self.spelled[at])))
        for measure in self.quantity(at) if tag == "JJ" else ():
            plain += [piece.taking("npadvmod", measure) for piece in self.tagged(at + 1, "JJ", "JJR")]
        yield from plain
        for piece in plain:
            for word in self.word(piece.end, ("as",) if self.spelled[at] == "as" else ("than",), "IN"):
                yield from (piece.taking("prep", word.taking("pobj", n)) for n in self.noun_phrases(word.end, False))

    def _completed(self, verb: Piece, is_passive: bool, has_gap: bool) -> Iterator[Piece]:
        lemma = verb.lemma
        starts = [verb, *self._with_particle(verb, is_passive)]
        pieces = [] if is_passive and has_gap else list(starts)
        for start in starts if not has_gap and (not is_passive or lemma in valency.GIVING) else ():
            for noun in self.noun_phrases(start.end, False):
                pieces.append(with_object := start.taking("dobj", noun, 0.5 * is_passive))
                pieces += self._with_particle(with_object, False) if start is verb else []
                if lemma in valency.GIVING | valency.PROVIDING and not is_passive:
                    is_receiver = noun.tag in ("PRP", "NNP") or is_animate(noun.lemma) or lemma == "give"
                    given = start.taking("dative", noun, 0.3 if is_receiver else 1.5)
                    pieces += [given.taking("dobj", other) for other in self.noun_phrases(noun.end, False)]
                if lemma in valency.TAKES_OBJECT_AND_TO:
                    pieces += [with_object.taking("xcomp", clause) for clause in self.infinitive(noun.end)]
                if lemma in valency.TAKES_BARE_VERB:
                    for bare in self.verb_phrases(noun.end, "VB", False):
                        is_noun_too = not bare.dependents and "NN" in self.uses[bare.at] and bare.cost > 0.3
                        pieces.append(with_object.taking("xcomp", bare, 0.8 + 2 * is_noun_too))
        for more in self.word(verb.end, ("more", "less", "fewer") if not has_gap else (), "JJR"):
            for measure in [more, *(noun.taking("amod", more) for noun in self.tagged(more.end, "NN", "NNS"))]:
                for word in self.word(measure.end, ("than",), "IN"):
                    compared = [
                        measure.taking("prep", word.taking("pobj", n)) for n in self.noun_phrases(word.end, False)
                    ]
                    pieces += [verb.taking("advmod" if measure is more else "dobj", each) for each in compared]
        if not has_gap:
            pieces += [verb.taking("xcomp", clause, 0.2) for clause in self.infinitive(verb.end)]
            pieces += [verb.taking("ccomp", c) for c in self.that_clause(verb.end, lemma in valency.TAKES_CLAUSE)]
            if lemma in valency.LINKING:
                pieces += [verb.taking("acomp", each, 0.1) for each in self.graded(verb.end, "JJ")]
            if lemma in valency.TAKES_GERUND:
                pieces += [verb.taking("xcomp", clause) for clause in self.verb_phrases(verb.end, "VBG", False)]
        return extended(pieces, lambda piece: self._adjuncts(piece, 0.2, is_passive))

    def _with_particle(self, verb: Piece, is_passive: bool) -> Pieces:
        """A word such as "up" is a particle if WordNet has it with the verb, or if no noun follows."""
        word = self.spelled[verb.end]
        is_listed = word in closed.PARTICLES and is_lemma(f"{verb.lemma} {word}", "v")
        is_sure = (
            is_listed and word in ("up", "out", "off", "away", "back") and category(verb.lemma, "v") != "verb.motion"
        )
        is_sure |= is_listed and verb.lemma == "put" and not is_passive and not verb.dependents  # It needs an object.
        return [
            verb.taking("prt", each, 0.1 if is_sure else 0.9) for each in self.word(verb.end, closed.PARTICLES, "RP")
        ]

    def _adjuncts(self, verb: Piece, cost: float, is_passive: bool = False) -> Iterator[Piece]:
        at = verb.end
        if not self.spelled[at] or verb.has("xcomp", "ccomp"):  # What follows a clause goes with that clause.
            return
        for phrase in self.coordinated(at, lambda place: self.prepositional(place, True), 0.4):
            is_time = phrase.dependents[0][0] == "pobj" and self.unit(phrase.dependents[0][1].at) in TIMES
            is_agent = is_passive and phrase.lemma == "by" and not is_time and not verb.has("agent")
            yield verb.taking("agent" if is_agent else "prep", phrase, cost)
        for adverb in self.graded(at, "RB"):
            if adverb.tag == "RB" or adverb.has("prep"):
                yield verb.taking("advmod", adverb, cost)
        for word in self.word(at, _TIME_DETERMINERS, "DT"):
            times = [noun for noun in self.tagged(at + 1, "NN", "NNP") if category(noun.lemma) == "noun.time"]
            for time in times + self.quantity(at + 1):
                yield verb.taking("npadvmod", time._replace(cost=0).taking("det", word), -0.1)

    @rule
    def infinitive(self, at: int) -> Iterator[Piece]:
        for word in self.word(at, ("to",), "TO"):
            yield from (piece.taking("aux", word) for piece in self.verb_phrases(at + 1, "VB", False))

    @rule
    def that_clause(self, at: int, may_be_bare: bool) -> Iterator[Piece]:
        for word in self.word(at, ("that",), "IN"):
            yield from (clause.taking("mark", word) for clause in self.clauses(at + 1))
        yield from (clause._replace(cost=clause.cost + 0.3) for clause in self.clauses(at) if may_be_bare)
