import itertools
import pickle

import pytest

import featurealg as fa
from featurealg.corpus import accumulator, reading
from featurealg.corpus.templates import PATTERNS, Pattern
from featurealg.runtime import jit


@pytest.fixture(scope="module")
def count(tmp_path_factory):
    path = tmp_path_factory.mktemp("patterns") / "text.txt"

    def count_text(text, **options):
        path.write_text(text, "utf-8")
        return fa.count(path, **{"contexts": "patterns", "min_count": 1, "lemmatize": "en", **options})

    return count_text


def links(space):
    return {f"{space.words[i]}>{space.features[j]}": n for (i, j), n in space.matrix.todok().items()}


SENTENCES = {
    "Animals such as dogs, cats and horses live here.": "dog>animal cat>animal horse>animal",
    "We saw large fish, such as the salmon, the trout, or the cod, in rivers.": "salmon>fish trout>fish cod>fish",
    "Fish such as salmon swim upstream.": "salmon>fish",
    "Birds such as crows and owls, and rain came.": "crow>bird owl>bird",
    "Trees of the north, including pines (1) and firs, need light.": "pine>tree fir>tree",
    "He plays such instruments as the flute.": "flute>instrument",
    "They sell apples, pears, and other fruit.": "apple>fruit pear>fruit",
    "Tools, including hammers, were found.": "hammer>tool",
    "The emu (Dromaius) is a very famous, flightless bird native to Australia.": "emu>bird",
    "A trout is a kind of fish found in streams.": "trout>fish",
    'The "oboe", also called hautboy, is a double-reed instrument.': "oboe>instrument",
    "Whales are mammals.": "whale>mammal",
    "Rex is a singer and actor.": "rex>singer rex>actor",
}
NO_PATTERNS = [
    "A whale is not a fish.",
    "It is a problem.",
    "The roof of the house is a mess.",
    "The weather is nice.",
    "We like animals. Such as dogs.",
    "Animals such as\ndogs",
    "Dogs and other dogs.",
    "Clothes such as t-shirts.",
    "such as",
]


@pytest.mark.parametrize("sentence", SENTENCES)
def test_the_heads_of_listed_phrases_are_linked(count, sentence):
    assert set(links(count(sentence))) == set(SENTENCES[sentence].split())


@pytest.mark.parametrize("sentence", NO_PATTERNS)
def test_text_with_no_pattern_is_warned_of(count, sentence):
    with pytest.warns(fa.FeatureAlgWarning, match="no pattern") as caught:
        assert not links(count(sentence))
    assert caught[0].filename == __file__


def test_a_plain_match_counts_one_and_a_doubtful_one_less(count):
    text = "Animals such as lions and sea otters. A lion is an animal. Animals like frogs."
    assert links(count(text)) == {"lion>animal": 2, "otter>animal": 0.5, "frog>animal": 0.5}


def test_the_corpus_shows_which_words_are_not_nouns(count):
    sentence = "Metals such as iron corrode.\n"
    assert set(links(count(sentence))) == {"corrode>metal"}
    assert set(links(count(sentence + "They corrode.\n" * 40))) == {"iron>metal"}


def test_the_words_are_those_of_window_counts(count):
    text = "\n".join([*SENTENCES, *NO_PATTERNS] * 2) + " wolves"
    patterns, windows = count(text, min_count=2), count(text, min_count=2, contexts="window")
    assert patterns.words == patterns.features == windows.words
    assert patterns.statistics.frequency.tolist() == windows.statistics.frequency.tolist()


@pytest.mark.parametrize("end", [".\n", ";"])
def test_blocks_batches_and_threads_change_nothing(count, monkeypatch, end):
    text = " ".join(sentence[:-1] + end for sentence in list(SENTENCES) * 70)
    whole = links(count(text))
    monkeypatch.setattr(reading, "_BLOCK_BYTES", 4999)
    monkeypatch.setattr(accumulator, "_BATCH_TOKENS", 2000)
    assert links(count(text, threads=3)) == whole and whole["dog>animal"] == 70


def test_users_replace_the_table_and_the_space_remembers_it(count, tmp_path):
    text = "Viele Tiere wie Hunde, Katzen leben hier. Der Lachs ist ein Fisch im Meer."
    space = count(text, patterns=["Y wie X", Pattern("X ist ein|eine Y", 0.25)], lemmatize="de")
    assert links(space) == {"hund>tier": 1, "katze>tier": 1, "lachs>fisch": 0.25}
    fa.save(space, tmp_path / "space.npz")
    recipe = fa.load(tmp_path / "space.npz").recipe
    assert recipe == space.recipe == pickle.loads(pickle.dumps(recipe))
    assert (recipe.contexts, recipe.patterns) == ("patterns", (("Y wie X", 1), ("X ist ein|eine Y", 0.25)))
    assert pickle.loads(pickle.dumps(PATTERNS)) == PATTERNS
    with pytest.raises(fa.InputError, match="window contexts"):
        fa.count_phrases(tmp_path / "space.npz", ["hund"], space)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"patterns": "Y such as X"}, "a list"),
        ({"patterns": []}, "a list"),
        ({"patterns": [3]}, "a template"),
        ({"patterns": ["Y such as Y"]}, "one X"),
        ({"patterns": ["X ,? Y"]}, "between X and Y"),
        ({"patterns": ["Y e.g. X"]}, "end of a sentence"),
        ({"patterns": ["Y like ^X"]}, "second slot"),
        ({"patterns": ["Y " + "a|b|c " * 20 + "X"]}, "past the limit"),
        ({"patterns": ["Y like X"], "contexts": "window"}, "use no patterns"),
        ({"window": 2}, "have no window"),
        ({"contexts": "pattern"}, "Did you mean 'patterns'"),
    ],
)
def test_bad_options_are_named(count, options, message):
    with pytest.raises(fa.InputError, match=message):
        count("a b", **options)


@pytest.mark.parametrize("contexts", ["window", "patterns"])
def test_counts_are_the_same_compiled_or_not(tmp_path, contexts):
    names = ["".join(letters) for letters in itertools.product("bcdfghklmnp", repeat=3)][:1100]
    lines = [f"The tools such as {name}ers, saws and other {name}ots are in the box." for name in names]
    (tmp_path / "text.txt").write_text("\n".join(lines))
    spaces = []
    for policy in ("never", "always"):
        with jit.compiling(policy):
            spaces.append(fa.count([tmp_path / "text.txt"], contexts=contexts, min_count=1))
    assert spaces[0].words == spaces[1].words and spaces[0].matrix.nnz > 1000
    assert (spaces[0].matrix != spaces[1].matrix).nnz == 0
