"""The default reasoner: words are paired one by one, and each departure from a proof adds some doubt.

A parser that errs breaks a proof. Here a doubtful attachment costs little, while a wrong polarity or role rules a pair
out. Where two sentences have their words in one order, their parses need not agree.
"""

from featurealg.sentences import english
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.links import link_doubt
from featurealg.sentences.pairing import Pairing
from featurealg.sentences.polarity import Link, Marking, Term, asserts, is_guard
from featurealg.sentences.scopes import implies
from featurealg.sentences.steps import FAULT, SERIOUS, SLIGHT, Step, added, dropped, replaced
from featurealg.sentences.surface import in_one_order, one_edit
from featurealg.sentences.tree import (
    CLAUSE,
    COMPLEMENT,
    DOWN,
    FLAT,
    MODIFIER,
    NEGATION,
    NOUN,
    OBJECT,
    OBLIQUE,
    PARTICLE,
    RELATIVE,
    SUBJECT,
    UP,
    VERB,
)


class Alignment:
    """The steps from a premise to a hypothesis, and their total `doubt`."""

    def __init__(self, premise: Marking, hypothesis: Marking, lexicon: Lexicon) -> None:
        self._premise, self._hypothesis = premise, hypothesis
        self._edit = one_edit(premise.forms, hypothesis.forms)
        self._pairing = pairing = Pairing(premise, hypothesis, lexicon, self._edit)
        self._partner, self._lexicon = pairing.partner, lexicon
        self.steps = pairing.steps
        #: Words that exclude one another, with the term of the premise that they are said of.
        self.clashes = [(old.word, new.word, old) for old, new in pairing.opposites]
        #: Whether each word of the hypothesis has a partner.
        self.is_complete = not pairing.is_hopeless and all(
            t in self._partner or t.kind is NEGATION for t in hypothesis.terms
        )
        if pairing.is_hopeless:
            self.steps.append(Step(f"{pairing.missing} words have no counterpart", FAULT * pairing.missing))
        else:
            #: The unpaired terms with a paired one below them.
            self._holders = self._find_holders()
            self._free_ways: set[int] = set()
            self._check_unpaired()
            if sum([step.doubt for step in self.steps]) <= 1:
                self._check_pairs()
        self.doubt = sum([step.doubt for step in self.steps])

    def _find_holders(self) -> set[Term]:
        holders: set[Term] = set()
        for term in self._partner:
            while (host := self._host(term)) is not None and host not in self._partner and host not in holders:
                holders.add(term := host)
        return holders

    def _host(self, term: Term) -> Term | None:
        """Return what a term hangs on: of conjuncts that share it, one that is paired."""
        hosts = term.hosts
        if len(hosts) > 1:
            return next((host for host in hosts if host in self._partner), hosts[0])
        return hosts[0] if hosts else None

    def _is_kept(self, term: Term | None) -> bool:
        return term in self._partner or term in self._holders

    def _check_unpaired(self) -> None:
        for side, way, step in ((self._premise, UP, dropped), (self._hypothesis, DOWN, added)):
            for term in side.terms:
                if term in self._partner or term in self._pairing.covered or term.kind is NEGATION:
                    continue
                host = self._host(term)
                if (
                    host is None or self._is_kept(host) or host in self._pairing.covered
                ):  # The rest go with the phrase that they are in.
                    polarity = self._polarity_of_loss(term)
                    doubt = FAULT if self._bears_on_the_rest(term, host) else 0.0
                    doubt = doubt or (0.0 if polarity == way else self._doubt_of_gain(term, way))
                    if not doubt:
                        self._free_ways.add(way)
                    if doubt or term.word != "be":
                        self.steps.append(step(term.word if term in self._holders else term.tree, polarity, doubt))

    def _polarity_of_loss(self, term: Term) -> int:
        """Return UP if the sentence says less without the term, and DOWN if it says more."""
        if term.choice and any(self._is_kept(other) for other in term.choice if other is not term):
            return -term.outer
        if term.union and any(other in self._partner for other in term.union if other is not term):
            return term.outer
        host = self._host(term)
        if host is None:
            return UP
        return self._polarity_of_loss(host) if host in self._holders and host.kind is VERB else term.site

    def _bears_on_the_rest(self, term: Term, host: Term | None) -> bool:
        """Return whether something that is on both sides is not asserted because of an unpaired term."""
        if host is not None and is_guard(term.tree):
            return term.site == UP or term.word not in english.WIDENING
        if term.word in english.SEEMING and term in self._holders:
            return True
        if self._makes_idiom(term, host) or self._hides_clause(term):
            return True
        return term in self._holders and any(
            self._is_kept(link.dependent) and not asserts(term.tree, link.dependent.tree)
            for link in term.below
            if link.role in (COMPLEMENT, CLAUSE, RELATIVE) and link.dependent.word not in english.LIGHT
        )

    def _hides_clause(self, term: Term) -> bool:
        """Return whether a verb's object is a clause on the other side, as in a misread "thinks dogs bark"."""
        if term not in self._holders or term.word in english.LIGHT_VERBS or term.word == "be":
            return False
        return self._has_deed_as_object(term)

    def _has_deed_as_object(self, verb: Term) -> bool:
        partners = (self._partner.get(link.dependent) for link in verb.below if link.role is OBJECT)
        return any(partner and partner.kind is VERB for partner in partners)

    def _makes_idiom(self, term: Term, host: Term | None) -> bool:
        if host is None or term.position + 1 != host.position or host.kind is not NOUN or host not in self._partner:
            return False
        if self._lexicon.is_likeness(term.word, host.word):
            return True
        return term.kind is NOUN and self._lexicon.is_idiom(term.form or term.word, host.word)

    def _doubt_of_gain(self, term: Term, way: int) -> float:
        """Return the doubt of a word that only the side which should say less has."""
        role, holds = term.tree.role, term in self._holders
        if term.word == "be" and holds and not any(link.role is OBJECT for link in term.below):
            return 0.0
        if way == DOWN and term.site == UP and not self._pairing.is_swap:
            if role is PARTICLE and any(link.marker == term.word for link in self._links_opposite(term)):
                return 0.0
            if role is PARTICLE and term.word in english.COMPLETIVE:
                return SLIGHT
            if role is MODIFIER and term.word in english.COLLECTIVES and not term.below:
                return SLIGHT
            if role is OBLIQUE and term.tree.marker == "of" and term.form in english.POSSESSIVES:
                return SERIOUS
            if term.word in english.LIGHT and (holds or (role is MODIFIER and term.kind is VERB)):
                return SLIGHT
            if holds and self._is_said_by_marker(term):
                return SLIGHT
            if holds and term.word in english.LIGHT_VERBS and self._has_deed_as_object(term):
                return SLIGHT
            if self._is_unspoken_agent(term):
                return SLIGHT
        return FAULT + (0 if holds else len(term.below) / 2)

    def _is_unspoken_agent(self, term: Term) -> bool:
        """Return whether a term is the "someone" that "the thief was caught" leaves out."""
        if term.tree.role is not SUBJECT or term.below or english.PRONOUNS.get(term.form, ("",))[0] != "some":
            return False
        roles = {link.role for link in self._links_opposite(term)}
        return OBJECT in roles and SUBJECT not in roles

    def _links_opposite(self, term: Term) -> list[Link]:
        """Return the links below the partner of what a term hangs on."""
        return [link for host in term.hosts if host in self._partner for link in self._partner[host].below]

    def _is_said_by_marker(self, verb: Term) -> bool:
        """Return whether the other side has "in a hat" for "wears a hat"."""
        markers = english.SAID_BY_MARKER.get(verb.word, ())
        objects = [self._partner.get(link.dependent) for link in verb.below if link.role in (OBJECT, OBLIQUE)]
        return any(link.marker in markers for noun in objects if noun for link in noun.above)

    def _check_pairs(self) -> None:
        pairs = self._pairing.pairs
        is_swap = self._pairing.is_swap
        if is_swap and len(self._free_ways) == 2:  # The parses disagree on the polarity of one place.
            self.steps.append(Step("the polarity of the changed words is unclear", FAULT))
        intact = all(term.word == "be" for term in self._holders) and not any(map(self._takes_over, pairs))
        is_edit = is_swap or (intact and self._edit is not None and self._keeps_standing())
        is_parallel = is_edit or (intact and in_one_order(pairs, self._premise, self._hypothesis))
        for first, second in pairs:
            if first.kind is NEGATION:
                continue
            if (first.quantifier != second.quantifier or first.number != second.number) and not is_edit:
                self._check_determiners(first, second)
            if not is_edit and not _agree(first, second):
                self.steps.append(Step(f'"{first.word}" changes its polarity', FAULT))
                return
            orders = [(first, second)] * (first.polarity != DOWN) + [(second, first)] * (first.polarity != UP)
            for narrow, broad in orders:
                self._check_choices(narrow, broad)
                if not is_parallel:
                    self._check_links(narrow, broad)
            if not is_edit and second.kind is VERB and second.asserted and not (first.asserted or first.choice):
                self.steps.append(Step(f'"{first.word}" is not asserted', FAULT))
        if is_edit:
            for first, second in pairs:
                if first.determiner != second.determiner:
                    self._check_determiners(first, second)

    def _keeps_standing(self) -> bool:
        """Return whether the words that came or went leave the rest as it was, neither denied nor embedded."""
        for term in (*self._premise.terms, *self._hypothesis.terms):
            if term.kind is NEGATION and term not in self._partner and self._host(term) in self._partner:
                return False
        if len(self._premise.forms) <= len(self._hypothesis.forms):
            return True
        verbs = (pair for pair in self._pairing.pairs if pair[0].kind is VERB is pair[1].kind)
        return all(first.asserted or first.choice or not second.asserted for first, second in verbs)

    def _takes_over(self, pair: tuple[Term, Term]) -> bool:
        """Return whether a word has a role on one side that an unpaired word has on the other."""
        for term, other in (pair, pair[::-1]):
            role = term.tree.role
            if role is not other.tree.role and role in (SUBJECT, OBJECT) and term.hosts:
                links = self._partner.get(term.hosts[0], term).below
                if any(link.role is role and link.dependent not in self._partner for link in links):
                    return True
        return False

    def _check_choices(self, narrow: Term, broad: Term) -> None:
        others = (self._partner.get(term, broad) for term in narrow.choice)
        if not broad.choice and any(other is not broad for other in others) and not (broad.union and broad.negated):
            self.steps.append(Step(f'"{narrow.word}" is only one of the alternatives', FAULT))

    def _check_links(self, narrow: Term, broad: Term) -> None:
        for link in broad.below:
            dependent = self._partner.get(link.dependent)
            if dependent is None:
                continue
            doubt, opposite = link_doubt(link, narrow, dependent)
            if opposite:
                self.clashes.append((opposite, link.marker, narrow))
            elif doubt:
                self.steps.append(Step(f'"{dependent.word}" has another role toward "{narrow.word}"', doubt))

    def _check_determiners(self, first: Term, second: Term) -> None:
        old, new = (first.quantifier or "some", first.number), (second.quantifier or "some", second.number)
        if old == new or {old[0], new[0]} == {"some", "the"}:
            return
        narrow, broad = (old, new) if first.force == UP else (new, old)
        doubt = FAULT
        if first.force != FLAT and implies(*narrow, *broad):
            doubt = 0.0
        elif first.force != FLAT and _suggests(narrow, broad, first):
            doubt = SLIGHT
        self.steps.append(replaced(first.determiner, second.determiner, first.force, doubt))


def _suggests(narrow: tuple[str, float], broad: tuple[str, float], noun: Term) -> bool:
    if broad[0] == "count" and broad[1] == sum(term.number or 1 for term in noun.union):
        return True  # A man and a woman are two people.
    return broad[0] in english.QUANTIFIERS[narrow[0]].suggests and broad[1] in (0, narrow[1])


def _agree(first: Term, second: Term) -> bool:
    """Return whether two words stand under the same negations, and may move the same way."""
    if first.kind is NOUN and first.word == second.word and "the" in (first.quantifier, second.quantifier):
        return True
    if first.negated != second.negated:
        return False
    # A change of determiner, which is judged by itself, changes the polarity of its noun's modifiers.
    return first.polarity == second.polarity or (first.word == second.word and any(map(_is_counted, (first, second))))


def _is_counted(term: Term) -> bool:
    if term.quantifier not in ("", "some", "the") or term.polarity == FLAT:
        return True
    return bool(term.hosts) and term.tree.role is not SUBJECT and _is_counted(term.hosts[0])
