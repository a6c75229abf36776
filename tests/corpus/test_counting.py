"""`count` against a plain loop over sentences."""

import math
import os
import pickle
import re
import resource
from collections import Counter

import numpy as np
import pytest
import simplemma
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

import featurealg as fa
from featurealg.corpus import accumulator, reading, transcript
from featurealg.corpus.splitting import split_lines
from featurealg.corpus.tokens import tokenize
from featurealg.formats import files


def plain_count(text, window=5, min_count=1, lemma=str):
    """Return the words, most frequent first, and the count of each pair of them."""
    sentences = re.split(r"""[\r\n]|[.!?]["')]*(?=\s)""", text.lower())
    sentences = [[lemma(token) for token in re.findall(r"\w+(?:'\w+)*", sentence)] for sentence in sentences]
    frequency = Counter(word for sentence in sentences for word in sentence)
    pairs = Counter(
        (word, context)
        for sentence in sentences
        for i, word in enumerate(sentence)
        for j, context in enumerate(sentence)
        if 0 < abs(i - j) <= (window or math.inf) and min(frequency[word], frequency[context]) >= min_count
    )
    return sorted((w for w in frequency if frequency[w] >= min_count), key=lambda w: (-frequency[w], w)), dict(pairs)


def cells(space):
    assert list(space.words) == list(space.features)
    assert fa.Space(space.matrix).matrix.indices.tolist() == space.matrix.indices.tolist()  # It is canonical.
    return list(space.words), {(space.words[i], space.words[j]): n for (i, j), n in space.matrix.todok().items()}


def prose(n, seed=0):
    rng = np.random.default_rng(seed)
    gaps = rng.choice([" ", ", ", ". ", "\n", " (", "?) ", "-"], n, p=[0.76, *[0.04] * 6])
    return "".join(f"{'wW'[rank % 2]}{rank // 2}{gap}" for rank, gap in zip(rng.zipf(1.2, n), gaps, strict=True))


@pytest.fixture(scope="module")
def count(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "text.txt"

    def count_text(text, **options):
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return fa.count(path, **{"min_count": 1, **options})

    return count_text


@given(
    st.text("abBé7'.!?,\")   \t\n\r\xa0", max_size=80),
    st.sampled_from([1, 2, 5, 10**30, None]),
    st.integers(1, 3),
)
def test_any_text_is_counted_as_the_plain_loop_counts_it(count, text, window, min_count):
    words, pairs = plain_count(text, window, min_count)
    if pairs:
        assert cells(count(text, window=window, min_count=min_count)) == (words, pairs)
    else:
        with pytest.raises(fa.InputError, match=r"empty|no two kept words"):
            count(text, window=window, min_count=min_count)


def test_a_dropped_word_keeps_its_place(count):
    text = "a rare b\na b"
    assert cells(count(text, window=1, min_count=2))[1] == {("a", "b"): 1, ("b", "a"): 1}
    assert cells(count(text, window=2, min_count=2))[1] == {("a", "b"): 2, ("b", "a"): 2}


def test_a_word_is_its_own_context_from_both_sides(count):
    assert cells(count("no no no", window=1))[1] == {("no", "no"): 4}


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_threads_blocks_batches_and_files_change_nothing(tmp_path, monkeypatch, threads):
    monkeypatch.setattr(reading, "_BLOCK_BYTES", 1000)
    monkeypatch.setattr(accumulator, "_BATCH_TOKENS", 700)
    monkeypatch.setattr(transcript, "_BYTES_IN_MEMORY", 5000)
    texts = [prose(12_000), "", prose(3000, 1) + "w1", "w2 " + prose(50, 2)]
    assert len(set(texts[0].split())) > 2**11  # The table of chunks has to grow.
    paths = [tmp_path / f"{at}.txt" for at in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    steps = []
    space = fa.count(iter(paths), window=3, min_count=2, threads=threads, progress=lambda *step: steps.append(step))
    assert cells(space) == plain_count("\n".join(texts), 3, 2)
    assert steps == sorted(steps) and steps[-1][0] == steps[-1][1] > 0


def test_long_words_that_differ_in_one_place_stay_apart(count):
    text = " ".join(
        "x" * before + middle + "x" * after for before in range(12) for middle in "xé" for after in range(12)
    )
    assert cells(count(text)) == plain_count(text)


def test_a_full_temporary_folder_is_named_with_the_remedy(tmp_path, monkeypatch, count):
    count("a b")  # Kernels are cached on the disk, too.
    monkeypatch.setattr(transcript, "_BYTES_IN_MEMORY", 10)
    (tmp_path / "text").write_text("a b " * 1000)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match="set TMPDIR"):
            fa.count(tmp_path / "text")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_transcript_is_replayed_without_its_files_and_a_copy_reads_them(tmp_path):
    (path := tmp_path / "text").write_text("a b. B")
    original = transcript.Transcript([path], reading.running_text, split_lines)
    assert original.record() == {"a": 1, "b": 1, "B": 1}
    for source in (pickle.loads(pickle.dumps(original)), original):
        assert np.concatenate(list(source.replay("abB".index))).tolist() == [0, 1, -1, 2, -1]
        path.unlink(missing_ok=True)


def test_lemmas_are_counted_together_and_read_again_in_phrases(count):
    text = "Dogs bark at mice. The dog barked!\nA mouse was barking; dogs are not."
    space = count(text, min_count=2, lemmatize="en")
    assert cells(space) == plain_count(text, 5, 2, lambda token: simplemma.lemmatize(token, "en").lower())
    assert list(space.words) == ["bark", "dog", "be", "mouse"]
    assert space.statistics.frequency.tolist() == [3, 3, 2, 2]
    assert (space.recipe.lemmatize, space.recipe.window, space.recipe.min_count) == ("en", 5, 2)
    assert list(fa.read_phrase(space, "Dogs barked.")) == ["dog", "bark"]


def test_statistics_are_those_of_the_raw_counts(count):
    space = count(prose(3000), min_count=3)
    dense = space.matrix.toarray()
    entropy = np.array([-sum(p * math.log(p) for p in row[row > 0] / row.sum()) for row in dense])
    lmi = fa.lmi(space).matrix.toarray()
    few = [row for row in range(len(space)) if 0 < np.count_nonzero(lmi[row]) <= 50]
    statistics = fa.ppmi(space).statistics
    assert statistics.context_total.tolist() == dense.sum(0).tolist()
    assert statistics.entropy == pytest.approx(entropy) and statistics.context_entropy == pytest.approx(entropy)
    assert few and statistics.generality[few] == pytest.approx([np.median(entropy[lmi[row] > 0]) for row in few])


@pytest.mark.parametrize("suffix", files.COMPRESSIONS)
def test_compressed_files_are_read_whole_or_refused(tmp_path, suffix):
    path, text = tmp_path / f"text{suffix}", prose(2000)
    with xopen(path, "wt", threads=0) as stream:
        stream.write(text)
    assert cells(fa.count(path)) == plain_count(text, 5, 5)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(fa.FormatError, match=rf"text\{suffix} is cut off"):
        fa.count(path)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffthe café isn't open.\r\n\r\nshe knows\r\n",
        "The CAFE\u0301 isn’t open\rShe knows",
        "“the\xa0café isn't\topen.” she knows…",
    ],
)
def test_text_as_editors_save_it(count, text):
    assert cells(count(text)) == plain_count("the café isn't open\nshe knows")


@pytest.mark.parametrize("text", ["हिन्दी भाषा", "Ελληνικός ΛΟΓΟΣ", "İstanbul'da straße", "null nan"])
def test_a_corpus_and_a_typed_phrase_have_the_same_words(count, text):
    assert len(tokenize(text)) == 2 and set(count(text).words) == set(tokenize(text))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "corpus is empty: no words in .*text.txt"),
        ("\n ... \n", {}, "corpus is empty"),
        ("a b a", {"min_count": 3}, "'a', occurs 2. Lower min_count"),
        ("a\nb\n", {}, "no two kept words"),
        ("café au lait".encode("latin-1"), {}, "text.txt is not UTF-8"),
        ("a b".encode("utf-16"), {}, "text.txt .*UTF-16"),
        ("a b", {"window": 0}, "window"),
        ("a b", {"window": 1.5}, "window"),
        ("a b", {"min_count": 0}, "min_count"),
        ("a b", {"threads": 0}, "threads"),
        ("a b", {"lemmatize": "english"}, "no lemmas for the language 'english'"),
        ("a b", {"lemmatize": True}, "no lemmas"),
        ("a b", {"lemmatize": ["en"]}, "no lemmas"),
    ],
)
def test_bad_input_is_named(count, text, options, message):
    with pytest.raises(fa.InputError, match=message):
        count(text, **options)


def test_bad_paths_are_refused_before_any_file_is_read(tmp_path):
    (good := tmp_path / "good.txt").write_text("a b")
    os.mkfifo(tmp_path / "pipe")
    for paths, error, message in [
        ([good, tmp_path / "gone.txt"], FileNotFoundError, "gone.txt: no such file"),
        ([good, tmp_path], fa.InputError, "is a folder"),
        ([good, tmp_path / "pipe"], fa.InputError, "is a pipe"),
        ([], fa.InputError, "no files"),
        ([["a", "b"]], fa.InputError, "path of a file"),
        (None, fa.InputError, "path of a file"),
    ]:
        with pytest.raises(error, match=message):
            fa.count(paths, progress=lambda *_: pytest.fail("a file was read"))


@pytest.mark.parametrize("window", [1, 4, 300, None])
@pytest.mark.parametrize("block", [3, 50, 1000])
def test_a_line_of_any_length_is_read_in_blocks_and_loses_no_context(count, monkeypatch, window, block):
    monkeypatch.setattr(reading, "_BLOCK_BYTES", block)
    monkeypatch.setattr(accumulator, "_BATCH_PAIRS", 5000)
    text = re.sub(r"[.?\n]", " é ", prose(350)) + ". " + prose(100, 1)
    assert cells(count(text, window=window, min_count=2, threads=2)) == plain_count(text, window, 2)


def test_text_with_no_white_space_is_refused_past_the_limit(count, monkeypatch):
    monkeypatch.setattr(reading, "MAX_UNBROKEN_BYTES", 10)
    with pytest.raises(fa.LimitError, match="no white space"):
        count("word," * 5)


@pytest.mark.parametrize("window", [None, 10**6])
def test_a_window_of_a_whole_book_is_refused(count, window):
    with pytest.raises(fa.LimitError, match=r"words in one window.*full stop"):
        count("a b " * 200_000, window=window)
