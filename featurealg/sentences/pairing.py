"""Which word of a hypothesis answers to which word of a premise."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from featurealg.sentences import english, vocabulary
from featurealg.sentences.lexicon import NEVER, Lexicon
from featurealg.sentences.polarity import Marking, Term
from featurealg.sentences.steps import FAULT, SLIGHT, Step, replaced
from featurealg.sentences.surface import Edit
from featurealg.sentences.tree import DOWN, FLAT, MODIFIER, NOUN, OBJECT, OPERATOR, PARTICLE, SUBJECT, UP

# With more new words than this a pair is far from following, so they are not looked up.
_MOST_NEW_WORDS = 3


class _Entry(NamedTuple):
    """A word, or the entry that it makes with a neighbor, as "instrument" does with "wind"."""

    text: str
    neighbor: Term | None = None


class Pairing:
    """Pairs of a premise's and a hypothesis's terms: the same words first, then included ones, then opposites."""

    def __init__(self, premise: Marking, hypothesis: Marking, lexicon: Lexicon, edit: Edit | None) -> None:
        self._premise, self._hypothesis, self._lexicon = premise.terms, hypothesis.terms, lexicon
        #: Whether the sentences differ only in a few plain words at one place.
        self.is_swap = edit is not None and edit.replaces
        self.pairs: list[tuple[Term, Term]] = []
        #: Each paired term's partner on the other side.
        self.partner: dict[Term, Term] = {}
        #: Terms that need no partner, such as the neighbors within paired entries.
        self.covered: set[Term] = set()
        self.opposites: list[tuple[Term, Term]] = []
        self.steps: list[Step] = []
        if edit:
            self._pair_by_place(edit, len(premise.forms), len(hypothesis.forms))
            if edit.replaces:
                self._pair_whole_edit(*(_edited(side, edit) for side in (premise, hypothesis)))
        self._pair_same_words()
        spare, new = self._unpaired(premise.terms), self._unpaired(hypothesis.terms)
        #: How many words need a partner and are not found as they are.
        self.missing = sum(term.polarity == DOWN for term in spare) + sum(term.polarity == UP for term in new)
        self.is_hopeless = self.missing > _MOST_NEW_WORDS and len(self.pairs) < 2 * self.missing
        if not self.is_hopeless and (spare or new):
            self._pair_included_words(spare, new)
            self._pair_twice(self._unpaired(spare), self._unpaired(new))
            self._pair_opposites(self._unpaired(spare), self._unpaired(new))

    def _unpaired(self, terms: Sequence[Term]) -> list[Term]:
        return [t for t in terms if t not in self.partner and t.tree.role is not OPERATOR and t not in self.covered]

    def _join(self, first: Term, second: Term) -> None:
        self.pairs.append((first, second))
        self.partner.setdefault(first, second)
        self.partner.setdefault(second, first)

    def _pair_by_place(self, edit: Edit, length: int, other_length: int) -> None:
        """Pair the words around an edit, even where the parser made a term of only one."""
        places = {term.position: term for term in self._premise if not edit.start <= term.position < length - edit.end}
        self.covered.update(term for term in self._premise if term.position in places)
        for second in self._hypothesis:
            place = second.position
            if not edit.start <= place < other_length - edit.end:
                self.covered.add(second)
                first = places.get(place if place < edit.start else place + length - other_length)
                if first is not None and ("-" in first.word) == ("-" in second.word):
                    self._join(first, second)
                elif first is not None:
                    self.covered -= {first, second}
        self.covered -= self.partner.keys()
        if not edit.replaces:
            self.covered = {term for term in self.covered if not term.below}

    def _pair_whole_edit(self, old: list[Term], new: list[Term]) -> None:
        """Pair entries of any length, such as "hand" and "external body part"."""
        if old and new and len(old) + len(new) > 2:
            first, second = (next((t for t in side if not set(t.hosts) & set(side)), side[-1]) for side in (old, new))
            texts = [" ".join(term.form for term in side) for side in (old, new)]
            way = _way(first, second)
            narrow, broad = texts[::-1] if way == DOWN else texts
            if way != FLAT and (doubt := self._lexicon.doubt(narrow, NOUN, broad, NOUN)) <= 1:
                self._join(first, second)
                self.covered.update({*old, *new} - {first, second})
                self.steps.append(replaced(texts[0], texts[1], way, doubt))

    def _pair_same_words(self) -> None:
        by_word: dict[str, list[Term]] = {}
        for term in self._premise:
            if term not in self.partner:
                by_word.setdefault(term.word, []).append(term)
        options = [(first, second) for second in self._hypothesis for first in by_word.get(second.word, ())]
        if len({second.word for _, second in options}) < len(options):
            options.sort(key=lambda pair: -_likeness(*pair))
        for first, second in options:
            if first not in self.partner and second not in self.partner:
                self._join(first, second)

    def _pair_included_words(self, spare: list[Term], new: list[Term]) -> None:
        options = []
        for second in new:
            for first in spare:
                if first.form == second.form and first.form:  # One word that the tagger took in two ways.
                    options.append((-9.0, 0.0, first, second, _Entry(first.word), _Entry(first.word)))
                elif "be" in (first.word, second.word) or not self._may_match(first, second):
                    continue
                elif first.polarity == second.polarity or self.is_swap or _likeness(first, second) > 1:
                    doubt, old, entry = self._least_doubt(first, second)
                    if doubt < FAULT:
                        options.append((doubt - _likeness(first, second) / 4, doubt, first, second, old, entry))
        for _, doubt, first, second, old, entry in sorted(options, key=lambda option: option[0]):
            if first not in self.partner and second not in self.partner and self.covered.isdisjoint((first, second)):
                self._join(first, second)
                self.covered.update(e.neighbor for e in (old, entry) if e.neighbor and e.neighbor not in self.partner)
                if old.text != entry.text:
                    self.steps.append(replaced(old.text, entry.text, _way(first, second), doubt))

    def _may_match(self, first: Term, second: Term) -> bool:
        """Rule out at a glance most pairs of words that need no looking up."""
        if first.kind is second.kind or self.is_swap or first.word[:3] == second.word[:3]:
            return True
        return first.tree.role is second.tree.role is MODIFIER

    def _pair_twice(self, spare: list[Term], new: list[Term]) -> None:
        """One word may answer for several: "animal" for "a dog or a cat", and "sits" for "sits ... and sits"."""
        if not any(term.choice or term.kind is not NOUN for term in (*spare, *new)):
            return
        for free in (*spare, *new):
            is_new = free in new
            if not free.choice and (free.kind is NOUN or free.polarity != (UP if is_new else DOWN)):
                continue
            for first, second in self.pairs:
                rival, taken = (second, first) if is_new else (first, second)
                if (free.word == taken.word and free.negated == taken.negated) or (
                    rival in free.choice and free.kind is taken.kind and not free.tree.children
                ):
                    pair = (taken, free) if is_new else (free, taken)
                    doubt = 0.0 if free.word == taken.word else self._least_doubt(*pair)[0]
                    if doubt <= SLIGHT and free.polarity == (DOWN if is_new else UP) if free.choice else not doubt:
                        self._join(*pair)
                        break

    def _pair_opposites(self, spare: list[Term], new: list[Term]) -> None:
        for second in new:
            for first in spare:
                if first in self.partner or second in self.partner:
                    continue
                if frozenset((first.word, second.word)) in english.OPPOSITE_MARKERS or (
                    first.kind is second.kind is not NOUN and self._lexicon.opposed(first.word, second.word, first.kind)
                ):
                    self._join(first, second)
                    self.opposites.append((first, second))

    def _least_doubt(self, first: Term, second: Term) -> tuple[float, _Entry, _Entry]:
        """Return the doubt of putting one word for another, and the entries that make it least."""
        best = NEVER, _Entry(first.word), _Entry(second.word)
        doubt_of, way, kinds = self._lexicon.doubt, _way(first, second), (first.kind, second.kind)
        if NOUN in kinds and (
            self.is_swap or first.tree.role is second.tree.role is MODIFIER
        ):  # Words in one place are of one kind, whatever the tagger says.
            kinds = NOUN, NOUN
        for old in self._entries(first):
            for new in self._entries(second):
                if old.text.replace(" ", "").replace("-", "") == new.text.replace(" ", "").replace("-", ""):
                    return 0.0, old, new
                doubt = doubt_of(old.text, kinds[0], new.text, kinds[1]) if way != DOWN else 0.0
                if way != UP and doubt < NEVER:
                    doubt = max(doubt, doubt_of(new.text, kinds[1], old.text, kinds[0]))
                if doubt < best[0] + SLIGHT * bool(old.neighbor or new.neighbor):
                    best = doubt, old, new
        if best[0] > SLIGHT and way == UP and self._is_named_for_deed(first, second):
            return SLIGHT, *best[1:]
        return best

    def _is_named_for_deed(self, doer: Term, name: Term) -> bool:
        """Return whether the premise makes someone a "surfer" or a "biker", by what they are doing."""
        if not (name.kind is NOUN is doer.kind and name.word.endswith(vocabulary.AGENT_ENDINGS)):
            return False
        verbs = [link.head for link in doer.above if link.role is SUBJECT and link.head.form.endswith("ing")]
        verbs = [verb for verb in verbs if verb.asserted and not verb.negated]
        means = [link.dependent for link in doer.below if link.marker == "on"]
        means += [
            link.dependent for v in verbs if v.word in vocabulary.PRACTICES for link in v.below if link.role is OBJECT
        ]
        stems = [
            stem for term in (*verbs, *means) for stem in (term.word.removesuffix("e"), term.form.removesuffix("ing"))
        ]
        is_named = any(name.word == stem + ending for stem in stems for ending in vocabulary.AGENT_ENDINGS)
        return is_named and self._lexicon.includes(doer.word, english.PERSON, NOUN)

    def _entries(self, term: Term) -> Iterator[_Entry]:
        yield _Entry(term.word)
        if self.is_swap and term.kind is NOUN and term.form != term.word:
            yield _Entry(term.form)  # Such as "clothes" or "glasses".
        for link in term.below:
            neighbor = link.dependent
            if link.role is PARTICLE:
                yield _Entry(f"{term.word} {neighbor.word}", neighbor)
            elif link.marker == "of" and neighbor.position == term.position + 2 and not neighbor.below:
                yield _Entry(f"{term.word} of {neighbor.word}", neighbor)
            elif link.role is MODIFIER and neighbor.position == term.position - 1 and term.kind is NOUN:
                yield _Entry(f"{neighbor.form or neighbor.word} {term.word}", neighbor)


def _edited(side: Marking, edit: Edit) -> list[Term]:
    terms = [term for term in side.terms if edit.start <= term.position < len(side.forms) - edit.end]
    return sorted(terms, key=lambda term: term.position)


def _way(first: Term, second: Term) -> int:
    """Return the polarity of a place. A parser more often cuts a negation's scope short than widens it."""
    return second.polarity if first.polarity == UP and second.negated else first.polarity


def _likeness(first: Term, second: Term) -> float:
    """Return how alike the places of two words are."""
    above, other = first.hosts, second.hosts
    below = {link.dependent.word for link in first.below}
    return (
        (first.tree.role is second.tree.role)
        + (first.tree.marker == second.tree.marker) / 2
        + (first.polarity == second.polarity) / 2
        + 1.5 * bool(above and other and above[0].word == other[0].word)
        + bool(above and other and above[0].tree.role is other[0].tree.role) / 4
        + sum([link.dependent.word in below for link in second.below])
        - abs(first.position - second.position) / 100
    )
