"""What a taxonomy says of two words, and of two phrases word by word."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from featurealg.algebra.taxonomy import Hierarchy
from featurealg.corpus.splitting import without_punctuation
from featurealg.english import words as english
from featurealg.english.morphology import base_forms, usual_part_of_speech
from featurealg.english.nouns import is_color
from featurealg.english.relations import CLEAR, ENTAILING, Link, Word, degree_of, links, read_word
from featurealg.entailer.blind_spots import blind_spot, doubtful_modifier

_MIRROR = {"narrower": "broader", "broader": "narrower"}
#: The words in one entry of a taxonomy that is found inside a phrase.
_LONGEST_ENTRY = 4


class Ruling(NamedTuple):
    """A taxonomy's word on a pair.

    With a `relation`, that is the verdict; "unsure" comes with a `reason`. Without one the corpus decides, but can
    only make entailments of the relations that are `open`.
    """

    relation: str | None = None
    chains: tuple[str, ...] = ()
    open: tuple[str, ...] = ()
    reason: str | None = None

    def mirrored(self) -> "Ruling":
        relation = self.relation and _MIRROR.get(self.relation, self.relation)
        return self._replace(relation=relation, open=tuple(_MIRROR.get(name, name) for name in self.open))


def read_words(hierarchy: Hierarchy, text: str, other: str = "") -> list[Word]:
    """Return a text as the taxonomy's entries and the words that it lacks, without articles.

    A capital marks a name only if the `other` text has none.
    """
    named = other.islower()
    if (whole := read_word(hierarchy, " ".join(text.split()), capital_is_meant=named)).doubts:
        return [whole]
    tokens = [token for token in map(without_punctuation, text.split()) if token]
    words: list[Word] = []
    start = 0
    while start < len(tokens):
        if tokens[start].lower() in english.ARTICLES and start + 1 < len(tokens):
            start += 1
            continue
        for end in dict.fromkeys([len(tokens), *range(min(len(tokens), start + _LONGEST_ENTRY), start, -1)]):
            word = read_word(hierarchy, " ".join(tokens[start:end]), capital_is_meant=named)
            if end == start + 1 or (word.doubts and ((not words and end == len(tokens)) or _is_idiom(hierarchy, word))):
                break
        words.append(word)
        start = end
    return words


def _is_idiom(hierarchy: Hierarchy, entry: Word) -> bool:
    """Return whether an entry inside a phrase is a noun that is no kind of its last word, as "guinea pig" is."""
    files = set(map(hierarchy.category, entry.doubts))
    if "" in files:  # A user's own term.
        return True
    if not all(file.startswith("noun") for file in files) or usual_part_of_speech(entry.text.split()[-1]) == "v":
        return False
    found = links(hierarchy, entry, read_word(hierarchy, entry.text.split()[-1]))
    return not any(link.relation in ENTAILING and link.doubt <= CLEAR for link in found)


def ruling(hierarchy: Hierarchy, premise: str, hypothesis: str, suggested: str | None) -> Ruling:
    """Return what a taxonomy makes of a pair. `suggested` is the relation that a corpus finds, if there is one."""
    ruled = _on_entries(hierarchy, premise, hypothesis, suggested)
    # Whole entries are as the taxonomy links them: a "low blood pressure" may well be a "high risk".
    is_listed = ruled.relation in ENTAILING and all(
        len(read_words(hierarchy, text)) == 1 for text in (premise, hypothesis)
    )
    if ruled.relation in ("unsure", "opposites") or is_listed:
        return ruled
    # An entry can hide an opposite: WordNet has "dry land" as a synonym of "land", which "wet land" entails.
    first, second = ([read_word(hierarchy, part) for part in _parts(text)] for text in (premise, hypothesis))
    opposed = _Aligner(hierarchy, None).opposed(first, second) if max(len(first), len(second)) > 1 else ()
    if not opposed:
        return ruled
    differing = sum(not _are_same(*pair) for pair in zip(first, second, strict=False))
    return Ruling("opposites" if len(first) == len(second) and differing == 1 else "unrelated", opposed)


def _parts(text: str) -> list[str]:
    parts = map(without_punctuation, text.replace("-", " ").split())
    return [part for part in parts if part and part.lower() not in english.ARTICLES]


def _on_entries(hierarchy: Hierarchy, premise: str, hypothesis: str, suggested: str | None) -> Ruling:
    first, second = read_words(hierarchy, premise, hypothesis), read_words(hierarchy, hypothesis, premise)
    if not (first and second):
        return Ruling(open=ENTAILING)
    if len(first) < len(second):
        return _on_entries(hierarchy, hypothesis, premise, _MIRROR.get(suggested or "", suggested)).mirrored()
    if len(first) > 1:
        return _on_phrases(hierarchy, (premise, hypothesis), first, second, suggested)
    # A corpus finds the lion in "sea lion" whatever that means.
    is_phrase = any(len(_parts(word.text)) > 1 for word in (*first, *second))
    return _Aligner(hierarchy, None if is_phrase else suggested).on_words(first[0], second[0])


def _on_phrases(
    hierarchy: Hierarchy, texts: tuple[str, str], first: list[Word], second: list[Word], suggested: str | None
) -> Ruling:
    lemmas = [_lemma(word) for word in first], [_lemma(word) for word in second]
    if reason := blind_spot(texts, lemmas) or doubtful_modifier(texts):
        return Ruling("unsure", reason=reason)
    aligner = _Aligner(hierarchy, suggested)
    return aligner.in_place(first, second) if len(first) == len(second) else aligner.within(first, second)


class _Aligner:
    def __init__(self, hierarchy: Hierarchy, suggested: str | None) -> None:
        self.hierarchy, self.suggested = hierarchy, suggested

    def link(self, first: Word, second: Word) -> Link | None:
        """Return the likeliest link, if it is clear or the corpus agrees with it."""
        for best in links(self.hierarchy, first, second)[:1]:
            agreed = self.suggested in ENTAILING and best.relation in (self.suggested, "equivalent")
            if best.doubt <= CLEAR or agreed:
                return best
        return None

    def on_words(self, first: Word, second: Word) -> Ruling:
        if link := self.link(first, second):
            return Ruling(link.relation, (link.chain,))
        return Ruling() if _is_known(first) and _is_known(second) else Ruling(open=ENTAILING)

    def opposed(self, first: Sequence[Word], second: Sequence[Word]) -> tuple[str, ...]:
        """Return the opposites among the words that stand in one place, or that only one side has."""
        if len(first) == len(second):
            pairs = list(zip(first, second, strict=True))
        else:
            pairs = list(itertools.product(_lacking_in(first, second), _lacking_in(second, first)))
        found = (self.link(*pair) for pair in pairs if not _are_same(*pair))
        return tuple(link.chain for link in found if link and link.relation == "opposites")

    def in_place(self, first: Sequence[Word], second: Sequence[Word]) -> Ruling:
        """Judge phrases of one length: each word must follow from the one in its place."""
        rulings = {
            at: self._step(*pair) for at, pair in enumerate(zip(first, second, strict=True)) if not _are_same(*pair)
        }
        chains = tuple(chain for step in rulings.values() for chain in step.chains)
        found = {step.relation for step in rulings.values() if not step.open} - {"equivalent"}
        if len(found) > 1 or not found <= set(ENTAILING):
            return Ruling("unrelated", chains) if None not in found else Ruling()
        relation = next(iter(found), "equivalent")
        if any(step.open for step in rulings.values()):
            return Ruling(open=(relation,) if found and relation else ENTAILING)
        changed = [at for at, step in rulings.items() if step.relation != "equivalent"]
        if reason := self._unsafe(first, changed):
            return Ruling("unsure", chains, reason=reason)
        return Ruling(relation, chains)

    def within(self, longer: Sequence[Word], shorter: Sequence[Word]) -> Ruling:
        """Judge phrases of two lengths: each word of the shorter must follow from one of the longer, in order."""
        if len(shorter) == 1 and not _are_same(longer[-1], shorter[0]) and not _lacking_in(shorter, longer):
            return Ruling()  # An iPhone case is no iPhone, whether or not the taxonomy knows of those.
        steps, end = {}, len(longer)
        for word in reversed(shorter):
            # A lone noun is matched with the head: a car factory is no car.
            places = [end - 1] if len(shorter) == 1 else range(end - 1, -1, -1)
            offered = {
                at: Ruling("equivalent") if _are_same(longer[at], word) else self._step(longer[at], word)
                for at in places
            }
            fitting = [at for at, step in offered.items() if step.relation in ("narrower", "equivalent")]
            fitting += [at for at, step in offered.items() if step.open]
            if not fitting:
                return Ruling(open=() if all(map(_is_known, (*longer, *shorter))) else ("broader",))
            end = fitting[0]
            steps[end] = offered[end]
        chains = tuple(chain for _, step in sorted(steps.items()) for chain in step.chains)
        changed = [at for at, step in steps.items() if step.relation == "narrower"]
        dropped = [at for at in range(len(longer)) if at not in steps]
        if reason := self._unsafe(
            [w if at in steps else Word("", {}) for at, w in enumerate(longer)], changed + dropped
        ):
            return Ruling("unsure", chains, reason=reason)
        only_adjectives = all(usual_part_of_speech(longer[at].text) == "a" and at < max(steps) for at in dropped)
        is_proved = only_adjectives and not any(step.open for step in steps.values())
        if is_proved and (chains or self.suggested is None):
            return Ruling("narrower", chains)
        return Ruling(open=("narrower",))

    def _step(self, first: Word, second: Word) -> Ruling:
        """Inside a phrase, "in" is no inch and "he" no gas."""
        if first.text.lower() in english.FUNCTION_WORDS or second.text.lower() in english.FUNCTION_WORDS:
            return Ruling()
        return self.on_words(first, second)

    def _unsafe(self, words: Sequence[Word], changed: Sequence[int]) -> str | None:
        """Return why a phrase need not entail one with broader words at these places, or None."""
        for at in changed:
            if verb := next((word for word in words[:at] if _is_downward_verb(word)), None):
                return f"after {verb.text!r}, a broader word need not follow"
            if at and words[at].text and self._is_relative(words[at - 1]):
                return f"what counts as {words[at - 1].text!r} depends on its noun"
        return None

    def _is_relative(self, word: Word) -> bool:
        """A big mouse is no big animal, but a white mouse is a white one."""
        if degree_of(word.text):
            return True
        if not word.doubts or usual_part_of_speech(word.text) != "a" or is_color(word.text.lower()):
            return False
        return any(self.hierarchy.attributes(sense) for sense, doubt in word.doubts.items() if doubt < 1)


def _is_known(word: Word) -> bool:
    """Function words are a closed class, so none is a kind of another word that a taxonomy has yet to learn of."""
    return bool(word.doubts or degree_of(word.text)) or word.text.lower() in english.FUNCTION_WORDS


def _is_downward_verb(word: Word) -> bool:
    return not english.DOWNWARD_VERBS.isdisjoint(base_forms(word.text, "v"))


def _forms(word: Word) -> set[str]:
    text = word.text.lower()
    return {text} if text in english.FUNCTION_WORDS else {text, *base_forms(text, "n"), *base_forms(text, "v")}


def _are_same(first: Word, second: Word) -> bool:
    return not _forms(first).isdisjoint(_forms(second))


def _lacking_in(words: Sequence[Word], others: Sequence[Word]) -> list[Word]:
    return [word for word in words if not any(_are_same(word, other) for other in others)]


def _lemma(word: Word) -> str:
    text = word.text.lower()
    bases = [] if text in english.FUNCTION_WORDS else base_forms(text, usual_part_of_speech(text) or "n")
    return bases[-1] if bases else text
