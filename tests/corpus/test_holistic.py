import random
from collections import Counter

import pytest

import featurealg as fa


def counted(tmp_path, text, phrases, *, least=1, threads=1, **options):
    path = tmp_path / "corpus.txt"
    path.write_text(text)
    words = fa.count(path, **{"min_count": 1, **options})
    return words, fa.count_phrases(path, phrases, words, min_count=least, threads=threads)


def by_hand(sentences, phrase, window):
    n, contexts = len(phrase), Counter()
    reach = 99 if window is None else window - n + 1
    for words in sentences:
        for at in range(len(words)):
            if words[at : at + n] == phrase:
                contexts.update(words[max(0, at - reach) : at] + words[at + n : at + n + reach])
    return contexts


@pytest.mark.parametrize("window", [3, 5, None])
@pytest.mark.parametrize("threads", [1, 2])
def test_counts_equal_a_count_by_hand(tmp_path, window, threads):
    draw = random.Random(window)
    sentences = [draw.choices("abcd", k=draw.randint(1, 9)) for _ in range(150)]
    phrases = ["a b", "a a", "a b c", "a a a", "d", "b a"]
    text = "\n".join(map(" ".join, sentences))
    words, holistic = counted(tmp_path, text, phrases, window=window, threads=threads)
    assert (holistic.words, holistic.features) == (phrases, words.features)
    for phrase in phrases:
        assert dict(holistic[phrase].top()) == by_hand(sentences, phrase.split(), window)
        assert all(holistic[phrase] <= words[word] for word in phrase.split())
    assert holistic["d"] == words["d"]


def test_a_phrase_stops_at_a_sentence_end_and_may_end_the_file(tmp_path):
    _, holistic = counted(tmp_path, "a red. car b\nc red\ncar d. e red car", ["red car", "red car a"])
    assert (holistic.words, holistic["red car"].top(), holistic.statistics.frequency) == (["red car"], [("e", 1)], [1])


def test_phrases_are_read_as_the_corpus_was(tmp_path):
    _, holistic = counted(tmp_path, "Dogs barked loudly", ["Dogs bark", "dog barks"], lemmatize="en")
    assert holistic.words == ["dog bark"] and len(holistic[0].support) == 1


def test_a_dropped_word_keeps_its_place_and_may_be_in_a_phrase(tmp_path):
    _, holistic = counted(tmp_path, "a rare b c a b c", ["a b", "rare b"], min_count=2, window=2)
    assert [dict(holistic[phrase].top()) for phrase in holistic] == [{"c": 2}, {"a": 1, "c": 1}]


def test_rare_phrases_get_no_row(tmp_path):
    assert counted(tmp_path, "a b c a b", ["b c", "a b"], least=2)[1].words == ["a b"]


def test_a_space_with_chosen_contexts_gives_the_features(tmp_path):
    words, _ = counted(tmp_path, "a b c d a", ["a b"])
    holistic = fa.count_phrases(tmp_path / "corpus.txt", ["a b"], fa.ppmi(words).select(features=["d", "a"]))
    assert holistic.matrix.toarray().tolist() == [[1, 1]]


@pytest.mark.parametrize(
    ("phrases", "message"),
    [("a b", "a list of phrases"), ([], "1 to 2 words"), (["a b c"], "1 to 2 words"), (["b a"], "none of the phrases")],
)
def test_bad_phrases_are_refused(tmp_path, phrases, message):
    with pytest.raises(fa.InputError, match=message):
        counted(tmp_path, "a b c", phrases, window=2)


def test_the_space_must_have_been_counted(pets):
    with pytest.raises(fa.InputError, match="a space made by count"):
        fa.count_phrases("corpus.txt", ["dog bark"], pets)
