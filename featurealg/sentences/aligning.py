"""The default reasoner: words are paired one by one, and each departure from a proof adds some doubt.

A parser that errs breaks a proof. Here a wrong attachment costs little, while a wrong polarity or role rules a pair out.
"""

from collections.abc import Sequence

from featurealg.sentences import english
from featurealg.sentences.lexicon import NEVER, Lexicon
from featurealg.sentences.links import FAULT, link_doubt
from featurealg.sentences.polarity import Term, asserts, is_guard
from featurealg.sentences.proving import implies
from featurealg.sentences.steps import Step, added, dropped, replaced
from featurealg.sentences.tree import (
    ADJECTIVE,
    ADVERB,
    CLAUSE,
    COMPLEMENT,
    DOWN,
    FLAT,
    MODIFIER,
    NEGATION,
    NOUN,
    OBJECT,
    OBLIQUE,
    OPERATOR,
    PARTICLE,
    RELATIVE,
    SUBJECT,
    UP,
    VERB,
)

_SLIGHT = 0.3
# With more new words than this a pair is far from following, so they are not looked up.
_MOST_REPLACED = 3


class Alignment:
    """How a premise's terms pair with a hypothesis's, and the steps between them."""

    def __init__(
        self, premise: Sequence[Term], hypothesis: Sequence[Term], lexicon: Lexicon, edit: bool = False
    ) -> None:
        self._premise, self._hypothesis, self._lexicon = premise, hypothesis, lexicon
        #: Each term's partner on the other side.
        self._partner: dict[Term, Term] = {}
        self._pairs: list[tuple[Term, Term]] = []
        #: Modifiers that belong to a paired entry of several words, as "wind" does to "wind instrument".
        self._covered: set[Term] = set()
        self.steps: list[Step] = []
        #: The pairs of words that exclude one another.
        self.clashes: list[tuple[Term, Term]] = []
        self._pair_same_words()
        missing = [term for term in hypothesis if term not in self._partner and term.polarity == UP]
        missing += [term for term in premise if term not in self._partner and term.polarity == DOWN]
        if len(missing) <= _MOST_REPLACED + 2:
            self._pair_related_words()
        self._check_unpaired()
        self.doubt = sum(step.doubt for step in self.steps)
        if self.doubt <= FAULT:
            self._check_pairs(edit and self._is_local())
            self.doubt = sum(step.doubt for step in self.steps)

    def _join(self, first: Term, second: Term) -> None:
        self._pairs.append((first, second))
        self._partner.setdefault(first, second)
        self._partner.setdefault(second, first)

    def _pair_same_words(self) -> None:
        by_word: dict[str, list[Term]] = {}
        for term in self._premise:
            by_word.setdefault(term.word, []).append(term)
        wanted = [term for term in self._hypothesis if term.word in by_word]
        if len({term.word for term in wanted}) == len(wanted) and len(by_word) == len(self._premise):
            for term in wanted:
                self._join(by_word[term.word][0], term)
            return
        options = [(first, second) for second in wanted for first in by_word[second.word]]
        for first, second in sorted(options, key=lambda pair: -_likeness(*pair)):
            if first not in self._partner and second not in self._partner:
                self._join(first, second)

    def _pair_related_words(self) -> None:
        partner, options = self._partner, []
        spare = [term for term in self._premise if term not in partner and term.tree.role is not OPERATOR]
        new = [term for term in self._hypothesis if term not in partner and term.tree.role is not OPERATOR]
        for second in new:
            for first in spare:
                if first.polarity == second.polarity or _likeness(first, second) > 1:
                    doubt, covered = self._word_doubt(first, second)
                    if doubt < FAULT:
                        options.append((doubt - _likeness(first, second) / 4, doubt, first, second, covered))
        for _, doubt, first, second, covered in sorted(options, key=lambda option: option[0]):
            if first not in partner and second not in partner:
                self._replace(first, second, doubt, covered)
        # One word may answer for several: "people" for "a man and a woman", and "animal" for "dog or cat".
        for second in new:
            if second not in partner and second.polarity == UP:
                self._pair_again([(first, second) for first in self._premise if first in partner])
        for first in spare:
            if first not in partner and (first.polarity == DOWN or first.choice):
                self._pair_again([(first, second) for second in self._hypothesis if second in partner])
        for second in new:
            for first in spare:
                if first not in partner and second not in partner and self._opposed(first, second):
                    self._join(first, second)
                    self.clashes.append((first, second))

    def _pair_again(self, options: list[tuple[Term, Term]]) -> None:
        for first, second in options:
            taken, free = (first, second) if first in self._partner else (second, first)
            rival = self._partner[taken]
            if first.kind is second.kind and (free.kind is not NOUN or free.choice or taken.word != rival.word):
                doubt = 0.0 if first.word == second.word else self._word_doubt(first, second)[0]
                if doubt < 1 and (free.kind is not NOUN or free.choice):
                    self._replace(first, second, doubt + _SLIGHT * (not free.choice), [])
                    return

    def _replace(self, first: Term, second: Term, doubt: float, covered: list[Term]) -> None:
        self._join(first, second)
        self._covered.update(covered)
        names = (_entry(term) if any(c.parent is term for c in covered) else term.word for term in (first, second))
        self.steps.append(replaced(next(names), next(names), first.polarity, doubt))

    def _word_doubt(self, first: Term, second: Term) -> tuple[float, list[Term]]:
        """Return the doubt of replacing one word by another, and the modifiers that are replaced with them."""
        best: tuple[float, list[Term]] = NEVER, []
        if _stem(first.word) == _stem(second.word) and first.kind is not second.kind:
            return 0.1, []
        doubt = self._lexicon.doubt
        for old, old_part in self._spellings(first):
            for new, new_part in self._spellings(second):
                up = doubt(old, first.kind, new, second.kind) if first.polarity != DOWN else 0.0
                down = doubt(new, second.kind, old, first.kind) if first.polarity != UP else 0.0
                if max(up, down) < best[0] + _SLIGHT * bool(old_part or new_part):
                    best = max(up, down), old_part + new_part
        return best

    def _spellings(self, term: Term) -> list[tuple[str, list[Term]]]:
        """Return a word, and the entry that it makes with the word beside it if there is one."""
        part = _entry_part(term) if term.below else None
        if part is None or not self._lexicon.senses(_entry(term), term.kind):
            return [(term.word, [])]
        return [(term.word, []), (_entry(term), [part])]

    def _opposed(self, first: Term, second: Term) -> bool:
        if frozenset((first.word, second.word)) in english.OPPOSITE_MARKERS:
            return True
        return first.kind is second.kind is not NOUN and self._lexicon.opposed(first.word, second.word, first.kind)

    def _check_unpaired(self) -> None:
        partner = self._partner
        holding: set[Term] = set()  # The terms with a paired one below them.
        for term in partner:
            above = term.parent
            while above is not None and above not in holding:
                holding.add(above)
                above = above.parent
        self._holding = holding
        for terms, way, step in ((self._premise, UP, dropped), (self._hypothesis, DOWN, added)):
            for term in terms:
                if term in partner or term in self._covered:
                    continue
                parent = term.parent
                if parent is None or parent in partner or parent in holding or term in holding:
                    doubt, polarity = self._unpaired_doubt(term, way, term in holding)
                    if doubt or term.kind is not NEGATION and term.word != "be":
                        words = term.word if term in holding else str(term.tree)
                        self.steps.append(step(words, polarity, doubt))

    def _unpaired_doubt(self, term: Term, way: int, holds: bool) -> tuple[float, int]:
        """Return the doubt of a word with no partner, which is none at the polarity `way`; and its polarity."""
        tree, partner = term.tree, self._partner
        polarity = term.polarity if holds or term.parent is None else term.site
        if term.kind is NEGATION:
            return 0.0, polarity  # It shows in the polarities of the words in its scope.
        if term.choice and any(
            other in partner or other in self._holding for other in term.choice if other is not term
        ):
            polarity = -term.polarity
        elif is_guard(tree) and (term.parent in partner or term.parent in self._holding):
            return FAULT, polarity
        if holds and any(self._embeds(term, link.dependent) for link in term.below if link.role in _CLAUSES):
            return FAULT, polarity
        if polarity == way:
            return 0.0, polarity
        if term.word == "be" and holds and not any(link.role is OBJECT for link in term.below):
            return 0.0, polarity
        if tree.role is PARTICLE or (term.word in english.COLLECTIVES and tree.role is MODIFIER):
            return _SLIGHT, polarity
        if holds and term.kind is VERB and self._is_said_by_marker(term):
            return _SLIGHT, polarity
        return FAULT + (0 if holds else 0.5 * len(tree.children)), polarity

    def _embeds(self, term: Term, clause: Term) -> bool:
        """Return whether a clause that is not asserted under a term is found on the other side."""
        is_kept = clause in self._partner or (clause in self._holding and clause.word == "be")
        return is_kept and not asserts(term.tree, clause.tree)

    def _is_said_by_marker(self, verb: Term) -> bool:
        """Return whether the other side has "in a hat" for "wears a hat"."""
        markers = english.SAID_BY_MARKER.get(verb.word, ())
        objects = [self._partner.get(link.dependent) for link in verb.below if link.role is OBJECT]
        return any(link.marker in markers for noun in objects if noun for link in noun.above)

    def _is_local(self) -> bool:
        """Return whether only whole phrases came or went, and none that bears on the rest."""
        unpaired = [term for term in (*self._premise, *self._hypothesis) if term not in self._partner]
        return not any(
            term in self._holding or (term.kind is NEGATION and term.parent in self._partner) for term in unpaired
        )

    def _check_pairs(self, is_local: bool) -> None:
        for first, second in self._pairs:
            if first.kind is NEGATION:
                continue
            if step := _determiner_step(first, second, is_local):
                self.steps.append(step)
            if is_local:
                continue
            if (first.negated != second.negated or not _agree(first, second)) and first.quantifier != "the":
                self.steps.append(Step(f'"{first.word}" changes its polarity', FAULT))
                return
            for narrow, broad in _orders(first, second):
                if (
                    narrow.choice
                    and not broad.choice
                    and any(self._partner.get(t, broad) is not broad for t in narrow.choice)
                ):
                    self.steps.append(Step(f'"{narrow.word}" is only one of the alternatives', FAULT))
                if (
                    broad.asserted
                    and not narrow.asserted
                    and broad.kind is VERB
                    and broad is second
                    and not narrow.choice
                ):
                    self.steps.append(Step(f'"{narrow.word}" is not asserted', FAULT))
                for link in broad.below:
                    if (
                        dependent := self._partner.get(link.dependent)
                    ) is not None and link.dependent not in self._covered:
                        doubt = link_doubt(link, narrow, dependent)
                        if doubt is None:
                            self.clashes.append((narrow, broad))
                        elif doubt:
                            self.steps.append(
                                Step(f'"{dependent.word}" has another role toward "{narrow.word}"', doubt)
                            )


_CLAUSES = (COMPLEMENT, CLAUSE, RELATIVE)


def _orders(first: Term, second: Term) -> list[tuple[Term, Term]]:
    """Return a pair as (narrow, broad), both ways at a flat position."""
    if first.polarity == FLAT:
        return [(first, second), (second, first)]
    return [(first, second) if first.polarity == UP else (second, first)]


def _agree(first: Term, second: Term) -> bool:
    if first.polarity == second.polarity:
        return True
    # A change of determiner, which is judged by itself, changes the polarity of its noun's modifiers.
    return any(_requantified_above(term) for term in (first, second)) and first.word == second.word


def _requantified_above(term: Term | None) -> bool:
    while term is not None:
        if term.quantifier not in ("", "some", "the") or (term.polarity == FLAT and term.kind is VERB):
            return True
        term = term.parent
    return False


def _determiner_step(first: Term, second: Term, is_local: bool) -> Step | None:
    old, new = (first.quantifier or "some", first.number), (second.quantifier or "some", second.number)
    if old == new or {old[0], new[0]} == {"some", "the"}:
        return None
    narrow, broad = (old, new) if first.force == UP else (new, old)
    doubt = FAULT
    if first.force != FLAT and implies(*narrow, *broad):
        doubt = 0.0
    elif first.force != FLAT and broad[0] in english.QUANTIFIERS[narrow[0]].suggests and broad[1] in (0, narrow[1]):
        doubt = _SLIGHT
    names = (f"{name} {number:g}" if number else name for name, number in (old, new))
    return replaced(next(names), next(names), first.force, doubt)


def _likeness(first: Term, second: Term) -> float:
    """Return how alike the places of two words are."""
    above, other = first.parent, second.parent
    below = {link.dependent.word for link in first.below}
    return (
        (first.tree.role is second.tree.role)
        + (first.tree.marker == second.tree.marker) / 2
        + (first.polarity == second.polarity) / 2
        + (above is not None and other is not None and above.word == other.word)
        + sum(link.dependent.word in below for link in second.below)
        - abs(first.position - second.position) / 100
    )


def _entry_part(term: Term) -> Term | None:
    for link in term.below:
        part = link.dependent
        if link.role is PARTICLE or (
            link.role is MODIFIER and part.position == term.position - 1 and term.kind is NOUN
        ):
            return part
    return None


def _entry(term: Term) -> str:
    part = _entry_part(term)
    assert part is not None
    return f"{term.word} {part.word}" if part.tree.role is PARTICLE else f"{part.word} {term.word}"


def _stem(word: str) -> str:
    for ending in ("ing", "ed", "ly", "es", "s", "e"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            word = word.removesuffix(ending)
            return word[:-1] if word[-1] == word[-2] else word
    return word
