import collections
import gzip
import itertools
import re
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import featurealg as fa
from featurealg.formats.conllu import parse_sentences


@pytest.fixture
def read(tmp_path):
    def read_text(text, name="a.conllu", **options):
        (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return fa.read_clauses(tmp_path / name, **options)

    return read_text


def conllu(*words):
    """Return a sentence from words given as "ID form lemma tag head relation"."""
    lines = ("\t".join([*cells[:4], "_", "_", *cells[4:], "_", "_"]) for cells in map(str.split, words))
    return "# text = a sentence\n" + "\n".join(lines) + "\n\n"


ACTIVE = conllu(
    "1 Big big ADJ 2 amod", "2 Dogs dog NOUN 3 nsubj", "3 chased chase VERB 0 root", "4 cats cat NOUN 3 obj"
)
UD_PASSIVE = conllu(
    "1-2 Cats're _ _ _ _",
    "1 Cats cat NOUN 3 nsubj:pass",
    "2 're be AUX 3 aux:pass",
    "3 chased chase VERB 0 root",
    "3.1 bitten bite VERB _ _",
    "4 by by ADP 5 case",
    "5 dogs dog NOUN 3 obl:agent",
)
SPACY_PASSIVE = conllu(
    "1 Cats cat NOUN 2 nsubjpass", "2 chased chase VERB 0 ROOT", "3 by by ADP 2 agent", "4 dogs dog NOUN 3 pobj"
)


@pytest.mark.parametrize(
    "text",
    [
        ACTIVE,
        ACTIVE.replace("\tobj", "\tdobj").replace("\n", "\r\n"),
        ACTIVE.rstrip() + "\n5\t.\t.\tPUNCT\t_\t_\t3\tpunct\t_\t_",
        UD_PASSIVE.replace("nsubj:pass", "nsubjpass").replace("obl:agent", "nmod:agent"),
        ACTIVE.replace("Big\tbig", "  \t  "),
        ACTIVE.replace("NOUN", "_").replace("VERB", "_"),
        "\ufeff" + UD_PASSIVE,
        SPACY_PASSIVE,
    ],
)
def test_every_way_of_parsing_gives_one_clause(read, text):
    assert read(text, "a.conllu") == [("dog", "chase", "cat", 1)]


def test_sentences_are_summed(read):
    assert read(ACTIVE + UD_PASSIVE + SPACY_PASSIVE, "a.conllu.gz") == [("dog", "chase", "cat", 3)]


def test_only_nouns_of_verbs_are_arguments(read):
    pronoun = conllu("1 It it PRON 2 nsubj", "2 saw see VERB 0 root", "3 Rex _ PROPN 2 obj")
    copula = conllu("1 Dogs dog NOUN 3 nsubj", "2 are be AUX 3 cop", "3 pets pet NOUN 0 root")
    assert read(pronoun + copula, "a.conllu") == [("", "see", "rex", 1)]


def test_adjectives_and_word_forms(read, tmp_path, pets):
    assert read(ACTIVE, "a.conllu", adjectives=True) == [("", "big", "dog", 1)]
    assert read(ACTIVE, "a.conllu", lemmas=False) == [("dogs", "chased", "cats", 1)]
    model = fa.VerbModel(pets, tmp_path / "a.conllu", "relational", pattern="an")
    assert model(["big", "cat"]) == pets["dog"] * pets["cat"]


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (ACTIVE.replace("\tchase\t", "\t"), "line 10 .*has 9"),
        (ACTIVE.replace("\t", " "), "line 8 .*has 1"),
        (ACTIVE.replace("3\tnsubj", "x\tnsubj"), "line 9 .*head"),
        (ACTIVE.replace("3\tnsubj", "9\tnsubj"), "line 9 .*the head is 9"),
        (ACTIVE.replace("3\tnsubj", "1\tnsubj"), "line 8 .*never to a root"),
        (ACTIVE.replace("2\tDogs", "two\tDogs"), "line 9 .*not a valid ID"),
        (ACTIVE.rstrip() + "\n" + ACTIVE, "line 13 .*blank line ends"),
    ],
)
def test_a_broken_conllu_line_is_named_by_number(read, broken, message):
    with pytest.raises(fa.FormatError, match=f"a.conllu, {message}"):
        read(ACTIVE + broken, "a.conllu")


def test_text_that_was_not_parsed_is_refused(read):
    with pytest.raises(fa.FormatError, match="needs dependency labels"):
        read(conllu("1 Dogs dog NOUN _ _", "2 bark bark VERB _ _"), "a.conllu")


@pytest.mark.parametrize("columns", ["_\t{}", "{}\t_"])
def test_penn_tags_stand_in_for_universal_ones(read, columns):
    def penn(*words):
        return re.sub(r"\t([A-Z]+)\t_", lambda tag: "\t" + columns.format(tag[1]), conllu(*words))

    text = penn("1 She she PRP 2 nsubj", "2 eats eat VBZ 0 root", "3 it it PRP 2 dobj")
    text += penn("1 Rex Rex NNP 3 nsubj", "2 is be VBZ 3 cop", "3 dog dog NN 0 root")
    text += penn("1 Rex Rex NNP 2 nsubj", "2 is be VBZ 0 root", "3 dog dog NN 2 attr")
    assert read(text + penn("1 Dogs dog NNS 2 nsubj", "2 bark bark VBP 0 root")) == [("dog", "bark", "", 1)]


def test_files_joined_end_to_end_may_each_have_a_byte_order_mark(read):
    assert read(("\ufeff" + ACTIVE) * 2) == [("dog", "chase", "cat", 2)]


@st.composite
def parses(draw):
    """Return sentences as lists of (form, head), in which each head comes earlier in some order of the words."""
    sentences = []
    for size in draw(st.lists(st.integers(1, 12), min_size=1, max_size=3)):
        order = draw(st.permutations(range(1, size + 1)))
        heads = {word: draw(st.sampled_from(order[:at] or [0])) for at, word in enumerate(order)}
        sentences.append([(draw(st.sampled_from(["a", "é", "#", "1", "b c"])), heads[word]) for word in sorted(order)])
    return sentences


def lines_of(sentences):
    rows = ([f"{at}\t{form}\t_\tX\t_\t_\t{head}\tdep\t_\t_" for at, (form, head) in enumerate(s, 1)] for s in sentences)
    return [line for lines in rows for line in (*lines, "")]


def parsed(lines):
    """Return the sentences, or None if they are refused or warned of."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            return [[(word.form, word.head) for word in s] for s in parse_sentences(enumerate(lines, 1), "text")]
        except (fa.FormatError, fa.FeatureAlgWarning):
            return None


@given(parses(), st.data())
def test_a_cut_is_noticed_unless_it_falls_between_sentences(sentences, data):
    text = "\n".join(lines_of(sentences)) + "\n"
    assert parsed(text.splitlines()) == sentences
    kept = text[: data.draw(st.integers(0, len(text)))]
    assert parsed(kept.splitlines()) == (sentences[: kept.count("\n\n")] if kept[-2:] in ("\n\n", "") else None)


@given(parses(), st.data())
def test_a_repeated_or_moved_word_is_refused(sentences, data):
    lines = lines_of(sentences)
    at = data.draw(st.sampled_from([at for at, line in enumerate(lines) if line]))
    assert parsed([*lines[: at + 1], *lines[at:]]) is None
    if lines[at + 1]:
        assert parsed([*lines[:at], lines[at + 1], lines[at], *lines[at + 2 :]]) is None


@given(parses(), st.data())
def test_a_flipped_bit_is_refused_or_stays_within_its_word(sentences, data):
    text = "\n".join(lines_of(sentences)) + "\n"
    at, bit = data.draw(st.integers(0, len(text) - 1)), data.draw(st.integers(0, 6))
    found = parsed((text[:at] + chr(ord(text[at]) ^ 1 << bit) + text[at + 1 :]).split("\n")[:-1])
    if found is not None:
        before, after = (collections.Counter(itertools.chain(*side)) for side in (sentences, found))
        assert (before - after).total() <= 1 and (after - before).total() <= 1
