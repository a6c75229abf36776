"""Make featurealg/data/entailer.npz: an entailer for the starter, fitted on pairs from WordNet and the corpus.

The evaluation sets are read only to keep their pairs out of the training.
"""

import dataclasses
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

import featurealg as fa
from bench.common import corpus_space, parser
from featurealg.algebra.labels import Names
from featurealg.algebra.space import wrap_space
from featurealg.corpus.lemmas import Spelling
from featurealg.corpus.tokens import tokenize
from featurealg.english.wordnet import Synset, open_wordnet
from featurealg.entailer.network import reduce_words
from featurealg.formats.pairs import PairTable, iter_pairs
from featurealg.formats.spaces import DATA
from featurealg.learning.models import LinearModel

EVERYDAY = Path(__file__).parent / "everyday_pairs.tsv"
#: A sense counts as a word's own if it is the first, or has this share of the tagged uses.
SENSE_SHARE = 0.25
#: Nearly every noun entails these, and few people would say so.
VACUOUS = {"entity", "abstraction", "object", "whole", "unit", "thing", "relation", "attribute", "matter", "be"}
PAIRS_PER_HYPERNYM = 600
SWITCHED_SHARE = 0.55
#: How many words of each kind are drawn for each word, on average.
NEGATIVES_PER_WORD = {"co-hyponym": 3, "antonym": 2, "part": 4, "associate": 0.2, "random": 0.2}
CLAUSES, NOUN_PHRASES, DIMENSIONS = 2500, 1200, 160
#: Word pairs for measuring, and word pairs that are seen only within phrases, so that those are as hard as new ones.
HELD_OUT, FOR_PHRASES = 1500, 6000


class Example(NamedTuple):
    """Either the premise entails the hypothesis and not the reverse, or neither entails the other."""

    premise: str
    hypothesis: str
    entails: bool
    kind: str


class Lexicon:
    """What WordNet says of the starter's words, each in its main part of speech and its main senses."""

    def __init__(self, space: fa.Space) -> None:
        self.wordnet, self.space = open_wordnet(), space
        self.part: dict[str, str] = {}
        self.senses: dict[str, list[Synset]] = {}
        self.words_of: dict[Synset, list[str]] = defaultdict(list)
        self.all_senses: dict[str, set[Synset]] = {}
        for word in space.words:
            counts = {pos: self.wordnet.tagged_counts(word, pos) for pos in "nvar"}
            pos = max(counts, key=lambda pos: (sum(counts[pos]), len(counts[pos])))
            if counts[pos] and len(word) > 2:
                uses = zip(self.wordnet.synsets(word, pos), counts[pos], strict=True)
                least = max(1, SENSE_SHARE * sum(counts[pos]))
                self.part[word] = pos
                self.senses[word] = [sense for at, (sense, n) in enumerate(uses) if at == 0 or n >= least]
                self.all_senses[word] = {sense for part in "nva" for sense in self.wordnet.synsets(word, part)}
                for sense in self.senses[word]:
                    self.words_of[sense].append(word)
        self.above = {
            word: senses.union(*map(self.wordnet.ancestors, senses)) for word, senses in self.all_senses.items()
        }

    def words(self, senses: list[Synset]) -> list[str]:
        return list(dict.fromkeys(word for sense in senses for word in self.words_of.get(sense, ())))

    def step(self, senses: list[Synset], *relations: str) -> list[Synset]:
        return [found for sense in senses for name in relations for found in self.wordnet.related(sense, name)]

    def may_entail(self, premise: str, hypothesis: str) -> bool:
        return not self.above[premise].isdisjoint(self.all_senses[hypothesis])

    def hypernyms(self, word: str) -> list[str]:
        found = self.words([above for sense in self.senses[word] for above in self.wordnet.ancestors(sense)])
        return [other for other in found if other not in VACUOUS and not self.may_entail(other, word)]

    def others(self, word: str) -> dict[str, list[str]]:
        """Return, by kind, related words that neither entail this one nor follow from it in any sense."""
        senses, vector = self.senses[word], self.space[word]
        parents = self.step(senses, "hypernyms", "instance_hypernyms")
        cousins = self.step(self.step(self.step(parents, "hypernyms"), "hyponyms"), "hyponyms")
        kinds = {
            "co-hyponym": self.words(self.step(parents, "hyponyms", "instance_hyponyms")) or self.words(cousins),
            "antonym": self.words(self.step(senses, "antonyms")),
            "part": self.words(self.step(senses, "meronyms", "holonyms")),
            "associate": [other for other in vector.support.labels if other in self.part],
        }
        return {kind: [other for other in words if self.apart(word, other)] for kind, words in kinds.items()}

    def apart(self, word: str, other: str) -> bool:
        return not (self.may_entail(word, other) or self.may_entail(other, word))


def hypernym_examples(lexicon: Lexicon, chance: random.Random) -> Iterator[Example]:
    below = defaultdict(list)
    for word in lexicon.part:
        for hypernym in lexicon.hypernyms(word):
            below[hypernym].append(word)
    for hypernym, narrower in below.items():
        for word in chance.sample(narrower, min(len(narrower), PAIRS_PER_HYPERNYM)):
            yield Example(word, hypernym, True, "hypernym")


def negative_examples(lexicon: Lexicon, entailing: list[Example], chance: random.Random) -> Iterator[Example]:
    # Without switched pairs, a model learns that "animal" follows from anything.
    for example in chance.sample(entailing, round(SWITCHED_SHARE * len(entailing))):
        if lexicon.apart(other := chance.choice(entailing).premise, example.hypothesis):
            yield Example(other, example.hypothesis, False, "switched")
    words = list(lexicon.part)
    of_part = {pos: [word for word in words if lexicon.part[word] == pos] for pos in "nvar"}
    for example in entailing:
        if lexicon.apart(other := chance.choice(of_part[lexicon.part[example.hypothesis]]), example.hypothesis):
            yield Example(other, example.hypothesis, False, "switched")
    for word in words:
        offered = lexicon.others(word) | {"random": [w for w in [chance.choice(words)] if lexicon.apart(word, w)]}
        for kind, mean in NEGATIVES_PER_WORD.items():
            for other in chance.sample(offered[kind], min(len(offered[kind]), int(mean + chance.random()))):
                yield Example(word, other, False, kind)


def phrase_examples(data: Path, lexicon: Lexicon, words: list[Example], chance: random.Random) -> Iterator[Example]:
    """Change some words of attested phrases, by the word pairs."""
    partners: dict[str, dict[str, list[str]]] = {way: defaultdict(list) for way in ("up", "down", "aside")}
    for premise, hypothesis, entails, _ in words:
        if lexicon.part[premise] == lexicon.part[hypothesis]:
            partners["up" if entails else "aside"][premise].append(hypothesis)
            partners["down" if entails else "aside"][hypothesis].append(premise)

    def variants(phrase: list[str], way: str) -> tuple[str, str]:
        """Return the phrase with some words moved up or down, and with at least one of those moved aside instead."""
        places = chance.sample(range(len(phrase)), chance.randint(1, len(phrase)))
        moved, astray = phrase.copy(), phrase.copy()
        for at in places:
            moved[at] = astray[at] = chance.choice(partners[way][phrase[at]])
            if at == places[0] or chance.random() < 0.7:
                astray[at] = chance.choice(partners["aside"][phrase[at]])
        return " ".join(moved), " ".join(astray)

    clauses = [
        [word for word in clause[:3] if word]
        for clause in fa.read_clauses(data / "parsed" / "clauses.tsv.xz")
        if all(not word or lexicon.part.get(word) == pos for word, pos in zip(clause[:3], "nvn", strict=True))
    ]
    # The attested side is as often the broader as the narrower, or being attested would give the direction away.
    for way in ("up", "down"):
        movable = {word for word in partners[way] if word in partners["aside"]}
        usable = [clause for clause in clauses if len(clause) > 1 and movable.issuperset(clause)]
        for clause in chance.choices(usable, k=CLAUSES // 2):
            text, (moved, astray) = " ".join(clause), variants(clause, way)
            yield Example(*((text, moved) if way == "up" else (moved, text)), True, "clause")
            yield Example(text, astray, False, "clause")
    nouns = [word for word in partners["up"] if lexicon.part[word] == "n" and word in partners["aside"]]
    for noun in chance.choices(nouns, k=NOUN_PHRASES):
        if adjectives := [word for word in lexicon.space[noun].support.labels if lexicon.part.get(word) == "a"]:
            phrase, (moved, astray) = f"{chance.choice(adjectives)} {noun}", variants([noun], "up")
            yield Example(phrase, chance.choice([noun, moved]), True, "adjective-noun")
            yield Example(phrase, astray, False, "adjective-noun")


def evaluation_pairs(data: Path, space: fa.Space) -> set[frozenset[str]]:
    files = [EVERYDAY, *sorted(data.glob("words/*.tsv")), *sorted(data.glob("phrases/*.tsv"))]
    tables = (PairTable([(row.premise, row.hypothesis) for row in iter_pairs(file)]) for file in files)
    texts = {pair for table in tables for pair in table.untagged().pairs}
    # As the starter's corpus was read. One pair more or less changes all that is drawn after it.
    label = Spelling("en", 1).label
    read = {text: " ".join(w if w in space else label(w) for w in tokenize(text)) for text in set().union(*texts)}
    return {frozenset(map(read.get, pair)) for pair in texts}


def starter_as_counted() -> fa.Space:
    """Return the starter without the corrections to its labels, which would change what is drawn."""
    space = fa.starter()
    counted = {new: old for old, new in space.recipe.respelled}
    labels = Names(counted.get(word, word) for word in space.words)
    return wrap_space(space.matrix, labels, labels, dataclasses.replace(space.recipe, respelled=()), space.statistics)


def examples(data: Path) -> tuple[list[Example], list[Example]]:
    """Return distinct pairs to fit on, and word pairs left out. None is in an evaluation set, in either order."""
    space, chance = starter_as_counted(), random.Random(0)
    lexicon, taken = Lexicon(space), evaluation_pairs(data, space)

    def fresh(offered: Iterator[Example]) -> Iterator[Example]:
        for example in offered:
            if example.premise != example.hypothesis and (key := frozenset(example[:2])) not in taken:
                taken.add(key)
                yield example

    entailing = list(fresh(hypernym_examples(lexicon, chance)))
    words = entailing + list(fresh(negative_examples(lexicon, entailing, chance)))
    chance.shuffle(words)
    held, for_phrases, words = words[:HELD_OUT], words[HELD_OUT:][:FOR_PHRASES], words[HELD_OUT + FOR_PHRASES :]
    return words + list(fresh(phrase_examples(data, lexicon, for_phrases, chance))), held + for_phrases


class StarterEntailer(fa.Entailer):
    """Takes the network's coordinates from the corpus space, since the starter keeps only each word's top contexts."""

    def __init__(self, corpus: fa.Space) -> None:
        # A strong penalty keeps like measures from taking large weights of opposite sign, which make poor evidence.
        super().__init__(fa.starter(), LogisticRegression(C=5e-4, solver="newton-cholesky"), dimensions=DIMENSIONS)
        self.corpus = corpus

    def _coordinates(self, dimensions: int) -> np.ndarray:
        frequent = np.argsort(-self.corpus.statistics.context_total, kind="stable")[: len(self.space)]
        return reduce_words(self.corpus.select(self.space.words, frequent), dimensions)

    def fit_examples(self, chosen: list[Example]) -> None:
        """Fit on both orders of each pair, and set the odds for a world in which half of all pairs are unrelated."""
        entails = np.array([example.entails for example in chosen])
        pairs = [example[:2] for example in chosen] + [example[1::-1] for example in chosen]
        fitted = self.fit(pairs, np.pad(entails, (0, len(chosen))))._state()
        intercept = fitted.log_odds.intercept + np.log((~entails).sum() / entails.sum())
        self._fitted = fitted._replace(log_odds=LinearModel(fitted.log_odds.weights, float(intercept)))


def main(data: Path) -> None:
    chosen, entailer, path = examples(data)[0], StarterEntailer(corpus_space(data)), DATA / "entailer.npz"
    print(f"{len(chosen):,} pairs, each in both orders: {dict(Counter(example.kind for example in chosen))}")
    entailer.fit_examples(chosen)
    entailer.training_pairs = None  # They would double the file, and none is in an evaluation set.
    entailer.save(path)
    print(f"Wrote {path}, {path.stat().st_size / 1e3:,.0f} kB")


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
