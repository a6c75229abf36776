import pytest

import featurealg as fa
from featurealg.corpus import accumulator, reading


def conllu(words):
    """Return a sentence from words given as "form lemma head relation", with ";" between them."""
    rows = enumerate(map(str.split, words.split(";")), 1)
    lines = (
        f"{at}\t{form}\t{lemma}\t_\t_\t_\t{head}\t{relation}\t_\t_\n" for at, (form, lemma, head, relation) in rows
    )
    return "# sent_id = 1\n" + "".join(lines).replace("~", " ") + "\n"


UD = conllu(
    "Big big 2 amod; Dogs dog 3 nsubj; saw see 0 root; cats _ 3 obj; in in 6 case; New~York _ 3 obl; . . 3 punct"
)
SPACY = conllu(
    "Big big 2 amod; Dogs dog 3 nsubj; saw see 0 ROOT; cats _ 3 dobj; in in 3 prep; New~York _ 5 pobj; . . 3 punct"
)
CONTEXTS = {
    "big": {"dog/amod-1"},
    "dog": {"big/amod", "see/nsubj-1"},
    "see": {"dog/nsubj", "cat/obj", "new york/prep_in"},
    "cat": {"see/obj-1"},
    "in": set(),
    "new york": {"see/prep_in-1"},
}


@pytest.fixture
def count(tmp_path):
    def count_text(text, name="parsed.conllu", **options):
        (tmp_path / name).write_text(text, "utf-8")
        return fa.count(tmp_path / name, **{"contexts": "dependency", "min_count": 1, "lemmatize": "en", **options})

    return count_text


def contexts(space):
    return {word: set(space[word].support.labels) for word in space}


@pytest.mark.parametrize("text", [UD, SPACY, "\ufeff" + UD.replace("\n", "\r\n")])
def test_either_scheme_gives_each_word_its_head_and_dependents(count, text):
    space = count(text)
    assert contexts(space) == CONTEXTS and set(space.matrix.data) == set(space.statistics.frequency) == {1}
    assert (space.recipe.contexts, space.recipe.window) == ("dependency", None)
    assert fa.read_phrase(space, "Dogs") == ["dog"] and fa.read_phrase(space, "New York") == ["new york"]


def test_without_a_language_the_forms_are_counted(count):
    assert contexts(count(UD, lemmatize=None))["dogs"] == {"big/amod", "saw/nsubj-1"}


def test_rare_words_and_rare_contexts_are_dropped(count):
    space = count(
        conllu("dog dog 2 nsubj; bark bark 0 root") * 2 + UD + conllu("dog dog 2 obj; bark bark 0 root"), min_count=2
    )
    assert contexts(space) == {"dog": {"bark/nsubj-1"}, "bark": {"dog/nsubj"}}
    assert space.statistics.frequency.tolist() == [4, 3]


def test_blocks_batches_and_threads_change_nothing(count, monkeypatch):
    monkeypatch.setattr(reading, "_BLOCK_BYTES", 1000)
    monkeypatch.setattr(accumulator, "_BATCH_PAIRS", 51)
    space = count((UD + SPACY) * 20, threads=3)
    assert contexts(space) == CONTEXTS and set(space.matrix.data) == {40}


def test_the_other_sources_count_the_words_of_a_parse(count):
    windows, prose = count(UD, contexts="window"), count("Big Dogs saw cats in New York.", "a.txt", contexts="window")
    assert windows.words == prose.words and (windows.matrix != prose.matrix).nnz == 0
    text = conllu("Pets _ _ _; such _ _ _; as _ _ _; cats _ _ _")
    assert contexts(count(text, contexts="patterns"))["cat"] == {"pet"}
    with pytest.raises(fa.FormatError, match="looks like CoNLL-U"):
        count(UD, "parsed.txt", contexts="window")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Dogs bark.\n", {}, "line 1 is not CoNLL-U.*parsed first"),
        (conllu("Dogs _ _ _; bark _ _ _"), {}, "has a head and a relation"),
        (UD + conllu("see see 0 root"), {"min_count": 2}, "no dependency context occurs 2 times"),
        ("", {}, "corpus is empty"),
    ],
)
def test_bad_input_is_named(count, text, options, message):
    with pytest.raises(fa.InputError, match=message):
        count(text, **options)
