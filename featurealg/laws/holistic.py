"""Holistic vectors against their words. A case is a corpus, with the phrases "x y" and "p q" and features a and b."""

import functools
import tempfile
from pathlib import Path

from hypothesis import strategies as st

from featurealg.algebra.composition import compose
from featurealg.algebra.space import Space
from featurealg.algebra.vector import Vector
from featurealg.algebra.weighting import ppmi
from featurealg.corpus.counting import count
from featurealg.corpus.holistic import count_phrases
from featurealg.laws import cases
from featurealg.laws.notation import implies, within
from featurealg.laws.record import Chapter

CHAPTER = Chapter("Holistic vectors")
law, refuted = CHAPTER.law, CHAPTER.refuted
Corpus = tuple[str, ...]
_CONTEXTS = ("a", "b")


@functools.lru_cache(4)
def _counted(corpus: Corpus, window: int | None) -> tuple[Space, Space]:
    """Return the counts of the words and of the phrases."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus.txt")
        path.write_text("\n".join(corpus))
        words = count(path, window=window, min_count=1, threads=1)
        if window == 1:  # Too short to hold a phrase.
            return words, words.select([])
        phrases = ["x y", "p q", *["x y p"] * (window != 2)]
        return words, count_phrases(path, phrases, words, threads=1)


def _contexts(space: Space) -> dict[str, Vector]:
    """Return each row on the features a and b, and an empty vector for a phrase that does not occur."""
    kept = space.select(features=[feature for feature in _CONTEXTS if feature in space.features])
    return dict.fromkeys(("x y", "p q"), Vector([0] * kept.shape[1])) | {word: kept[word] for word in kept}


def _vectors(corpus: Corpus, window: int | None = None) -> dict[str, Vector]:
    words, phrases = _counted(corpus, window)
    return _contexts(words) | _contexts(phrases)


def _corpora(*pieces: str, always: str) -> cases.Cases:
    sentence = st.lists(st.sampled_from([*_CONTEXTS, *pieces]), min_size=1, max_size=5).map(" ".join)
    return lambda _: st.lists(sentence, max_size=4).map(lambda corpus: ((always, *corpus),))


def _seen_with_context(corpus: Corpus, window: int | None = None) -> bool:
    return len(corpus) > 1 and bool(_vectors(corpus, window)["x y"].support)


_WINDOWS = cases.one_of(None, 2, 3, 4)
_RAW = "raw counts; n words see the sentence, or a window of w − n + 1"


@law(
    "xy ≤ min(x, y), so F(xy) ⊆ F(x) ∩ F(y)",
    "§4.2",
    cases.joined(_corpora("x y", "x y p", "x", "y", "p", always="x y a"), _WINDOWS),
    given=_RAW,
    matters=_seen_with_context,
)
def phrase_counts_lie_below_words(corpus: Corpus, window: int | None) -> bool:
    words, phrases = _counted(corpus, window)
    return all(phrases[phrase] <= compose([words[word] for word in phrase.split()], "min") for phrase in phrases)


@refuted(
    "F(xy) ⊆ F(x) ∩ F(y)",
    "§4.2",
    (("x y a",), 1),
    instead=phrase_counts_lie_below_words,
    given="phrase and words see the same window",
)
def phrase_lies_within_words_in_one_window(corpus: Corpus, window: int) -> bool:
    words, phrase = _vectors(corpus, window), _vectors(corpus, window + 1)["x y"]
    return within(phrase, words["x"] * words["y"])


@refuted(
    "F(xy) ⊆ F(x) ∩ F(y)",
    "§4.2",
    (("x y a", "x b"),),
    instead=phrase_counts_lie_below_words,
    given="PPMI over the features a and b",
)
def phrase_lies_within_words_after_ppmi(corpus: Corpus) -> bool:
    counts, phrases = (space.select(features=_CONTEXTS) for space in _counted(corpus, None))
    words = _contexts(ppmi(counts))
    return within(_contexts(ppmi(phrases, background=counts))["x y"], words["x"] * words["y"])


def _equals_intersection(corpus: Corpus, window: int | None = None) -> bool:
    v = _vectors(corpus, window)
    return v["x y"].support == v["x"].support & v["y"].support


def _never_apart(corpus: Corpus) -> bool:
    return all({"x", "y"}.isdisjoint(sentence.replace("x y", "").split()) for sentence in corpus)


@law(
    "F(xy) = F(x) ∩ F(y) ⇔ each shared feature was seen with the phrase",
    "§4.2",
    _corpora("x y", "x", "y", "x b y", always="x y a"),
    given="sentence contexts",
    side=_equals_intersection,
    matters=_seen_with_context,
)
def equality_means_seen_with_phrase(corpus: Corpus) -> bool:
    def seen_with(text: str) -> set[str]:
        return {word for sentence in corpus if text in sentence for word in sentence.split() if word in _CONTEXTS}

    return _equals_intersection(corpus) == (seen_with("x") & seen_with("y") <= seen_with("x y"))


@law(
    "x and y occur only as xy ⇒ F(xy) = F(x) ∩ F(y)",
    "§4.2",
    _corpora("x y", "p", always="x y a"),
    given="sentence contexts",
    when=_never_apart,
    matters=_seen_with_context,
)
def inseparable_words_give_equality(corpus: Corpus) -> bool:
    return _equals_intersection(corpus)


@refuted(
    "x and y occur only as xy ⇒ F(xy) = F(x) ∩ F(y)",
    "§4.2",
    (("x y a b", "b a x y"), 2),
    instead=inseparable_words_give_equality,
    given="window contexts",
)
def inseparable_words_give_equality_in_windows(corpus: Corpus, window: int) -> bool:
    return implies(_never_apart(corpus), _equals_intersection(corpus, window))


@refuted("F(xy) = F(x) ∩ F(y) ⇒ x and y never part", "§4.2", (("x y a", "x"),), instead=equality_means_seen_with_phrase)
def equality_needs_inseparable_words(corpus: Corpus) -> bool:
    return implies(_equals_intersection(corpus), _never_apart(corpus))


@refuted(
    "x and y always share a sentence ⇒ F(xy) = F(x) ∩ F(y)",
    "§4.2",
    (("x a y", "x y b"),),
    instead=inseparable_words_give_equality,
)
def sharing_sentences_gives_equality(corpus: Corpus) -> bool:
    return implies(all(("x" in sentence) == ("y" in sentence) for sentence in corpus), _equals_intersection(corpus))


def _with_broader_phrase(corpus: Corpus, window: int | None) -> cases.Case:
    """Repeat each sentence with p q for x y, so that p q has every context of x y."""
    return (*corpus, *(sentence.replace("x y", "p q") for sentence in corpus if "x y" in sentence)), window


@law(
    "F(xy) ⊆ F(pq) ⇒ F(xy) ⊆ F(p) ∩ F(q)",
    "§4.2",
    cases.changed(cases.joined(_corpora("x y", "p q", "p", "x", always="x y a"), _WINDOWS), _with_broader_phrase),
    given=_RAW,
    when=lambda corpus, window: within(*map(_vectors(corpus, window).__getitem__, ("x y", "p q"))),
    matters=lambda corpus, _: len(corpus) > 2,
)
def holistic_entailment_reaches_words(corpus: Corpus, window: int | None) -> bool:
    v = _vectors(corpus, window)
    return within(v["x y"], v["p"] * v["q"])


@refuted(
    "x ⊑ p and y ⊑ q ⇒ F(xy) ⊆ F(pq)", "§4.2", (("x y a", "p a", "q a"),), instead=holistic_entailment_reaches_words
)
def inclusion_lifts_to_holistic_vectors(corpus: Corpus) -> bool:
    v = _vectors(corpus)
    return implies(within(v["x"], v["p"]) and within(v["y"], v["q"]), within(v["x y"], v["p q"]))


@refuted(
    "F(xy) ⊆ F(pq) ⇒ x ⊙ y ⊑ p ⊙ q",
    "§4.2",
    (("x a", "y a", "x y b", "p q b"),),
    instead=holistic_entailment_reaches_words,
)
def multiplication_preserves_holistic_entailment(corpus: Corpus) -> bool:
    v = _vectors(corpus)
    return implies(within(v["x y"], v["p q"]), within(v["x"] * v["y"], v["p"] * v["q"]))
