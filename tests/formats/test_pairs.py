import gzip
import io
import json
import re
import sys

import numpy as np
import pytest

import featurealg as fa
from featurealg.formats.pairs import PairTable, iter_pairs, read_pairs, write_pairs

PAIRS = [("dog", "animal"), ("null", "nan"), ("red car", "café")]
CLEAN = "dog,animal,T\nnull,nan,F\nred car,café,T\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="pairs.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        "\ufeff" + CLEAN,
        re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
        re.sub(r"(?m)^(?=.)", ",", CLEAN),
        "\ufeffPremise,HYPOTHESIS,Label\n" + CLEAN,
        "Word 1,word_2,gold\n" + CLEAN,
        "word1,word2,y\n" + CLEAN,
        "No,premise,hypothesis,label\n" + re.sub(r"(?m)^(?=.)", "1,", CLEAN),
        re.sub(r"(?m)^(?=.)", "\ufeffpremise,hypothesis,label\n", CLEAN),
        "narrow,broad,label\n" + CLEAN,
        "word1,word2,labels\n" + CLEAN,
        CLEAN.replace("T", "1E+00").replace("F", "0.00E+00"),
        "premise|hypothesis|label\n" + CLEAN.replace(",", "|"),
        "# made, by, hand\n" * 30 + "# premise,hypothesis,label\npremise,hypothesis,label\n" + CLEAN,
        "1\tdog\tanimal\n0\tnull\tnan\n1\tred car\tcafé\n",
        'premise\thypothesis\tlabel\tnote\ndog\tanimal\tT\t"good\nnull\tnan\tF\t\nred car\tcafé\tT\t5"\n',
        "".join(json.dumps({"premise": u, "hypothesis": v, "label": u != "null"}) + "\n" for u, v in PAIRS),
        "My pairs, second batch\n\npremise,hypothesis,label\n" + CLEAN,
        "sep=;\npremise;hypothesis;label\n" + CLEAN.replace(",", ";"),
        "premise,hypothesis,label\ndog,animal,yes\npremise,hypothesis,label\nnull,nan,No\nred car,café,1.0\n",
        'id,label,hypothesis,premise,note\n1,TRUE,animal,dog,"a,\nb"\n2,0,nan,null\n3,true,café,red car,\n',
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(saved, text):
    table = read_pairs(saved(text))
    assert (table.pairs, table.labels.tolist()) == (PAIRS, [True, False, True])
    assert [(row.premise, row.hypothesis) for row in iter_pairs(saved(text))] == PAIRS


def test_compressed_files_and_standard_input(saved, monkeypatch):
    assert read_pairs(saved(gzip.compress(CLEAN.encode()), "pairs.csv.gz")).pairs == PAIRS
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(("\ufeff" + CLEAN).encode())))
    assert read_pairs("-").pairs == PAIRS


def test_a_title_without_a_header_is_skipped_aloud(saved):
    with pytest.warns(fa.FeatureAlgWarning, match="line 1: 'My pairs' is not a row"):
        assert read_pairs(saved("My pairs,,\n" + CLEAN)).pairs == PAIRS


def test_lines_count_titles_blanks_and_cells_of_several_lines(saved):
    text = 'Title\n\npremise,hypothesis,note\na,b,"x\ny"\n\nc,d,\n' + "e,f,\n" * 30
    assert read_pairs(saved(text)).lines.tolist() == [4, *range(7, 38)]


def test_a_spreadsheet_cell_may_hold_a_line_break(saved):
    assert read_pairs(saved('word1,word2\n"Yes, it\nis.",It is.\n')).pairs == [("Yes, it\nis.", "It is.")]


def test_an_inch_mark_does_not_turn_quoting_into_text(saved):
    assert read_pairs(saved('"a, b"\tc\n5" nail\tnail\n')).pairs == [("a, b", "c"), ('5" nail', "nail")]


def test_column_names_can_be_words(saved):
    assert read_pairs(saved("premise,hypothesis,F\ndog,animal,T\n")).pairs[0] == ("premise", "hypothesis")
    assert read_pairs(saved("premise,hypothesis,y\ndog,animal,n\n")).labels.tolist() == [True, False]


def test_commas_in_tab_separated_phrases_are_text(saved):
    assert read_pairs(saved("big, red car\tcar\nold, tired dog\tdog\n")).pairs[0] == ("big, red car", "car")


def test_the_layouts_of_the_word_benchmarks(saved):
    graded = read_pairs(saved("word1;word2;pos;label;score;fold\na;b;N;cohyp;0,5;Dev\nc;d;V;hyp-1;5;test\n"))
    assert graded.labels is None
    assert (graded.grades.tolist(), graded.folds.tolist()) == ([0.5, 5], ["val", "test"])
    assert graded.relations.tolist() == ["cohyp", "hyp-1"]
    three_way = read_pairs(saved("word1\tword2\trelation\tlabel\na\tb\thyper\t1\nc\td\tother\t0\ne\tf\trhyper\t-1\n"))
    assert (three_way.labels.tolist(), three_way.converse.tolist()) == ([True, False, False], [False, False, True])
    assert read_pairs(saved("a,b,1\nc,d,-1\n")).converse is None


def test_tags_go_only_if_every_word_has_one_and_the_space_has_none(saved):
    tagged = read_pairs(saved("queen-n\tt-shirt-n\tFalse\trandom\n"))
    assert tagged.untagged().pairs == [("queen", "t-shirt")]
    assert tagged.untagged({"queen-n"}).pairs == [("queen-n", "t-shirt-n")]
    assert PairTable([("vitamin-a", "vitamin")]).untagged().pairs == [("vitamin-a", "vitamin")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,T\nc,d,maybe\n", "line 2: cannot read the label 'maybe'"),
        ("a,b,maybe\nc,d,T\n", "line 1: cannot read the label 'maybe'"),
        ("a,b,T\nc,d\n", "line 2: the row has no label"),
        ("a,b\nc,d,T\n", "line 1: the row has no label"),
        ("a,b,T\n\nc\n", "line 3: the row is short"),
        ("a,b,T\n,d,F\n", "line 2: the row is short"),
        ("dog animal,T\ncat car,F\n", "line 1: the row is short: the second column holds labels"),
        ("hypothesis,label\nanimal,true\n", "line 1: the row is short: the second column holds labels"),
        ("word,Score\ndog,4.5\n", "line 1: the row is short: the second column holds labels or scores"),
        ("dog animal T\n", "line 1: the row is short"),
        ("premise,hypothesis\na,b\nc,d,e\n", "line 3: the row has 3 cells"),
        ("a,b,T\nc,d,T\nbig, red car,car,T\n", "line 3: "),
        ('word1,word2,note\na,b,"good\nc,d,\ne,f,5"\n', "line 2: a quote runs on"),
        ('word1, word2, note\na, b, "good\ne, f, 5"\n', "line 2: a quote runs on"),
        ("word1 word2\nred car vehicle\n", "line 2: the row has 3 cells"),
        ("a,b,neutral\nc,d,1\n", "line 2: cannot read the label '1'"),
        ('[\n{"premise": "a", "hypothesis": "b"}\n]', "line 1: .*one object on each line"),
        ('{"a": "b"}', "line 1: expected a premise"),
        ('{"premise": "a", "hypothesis": "b"}\n{"premise": "a", "hyp', "line 2: this is cut off"),
        ('a,b,T\n"c,d,T\ne,f,T\n', "line 2: cannot split the row"),
        ('a,b,T\n"c,d,T\ne",f,T\n', "line 2: a quote runs on"),
        ("a,b;c\nd;e,f\n", "commas or by semicolons"),
        ("a,b\npremise,hypothesis\nc,d\n", "line 1: this could be a title or a row"),
        ("premise,word1,hypothesis\na,b,c\n", "could be the premise column"),
        ("premise,hypothesis,score\na,b,nan\n", "line 2: cannot read the score 'nan'"),
        ("premise,hypothesis,fold\na,b,\n", "line 2: the row has no fold"),
        ("premise,hypothesis\n", "holds no pairs"),
        ("\n\n", "holds no pairs"),
        (CLEAN.encode("latin-1"), "not UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (b"a\0,\0b\0", "not UTF-8"),
    ],
)
def test_bad_files_are_named_with_the_cause(saved, text, message):
    with pytest.raises(fa.FormatError, match=rf"pairs\.csv.*{message}"):
        read_pairs(saved(text))


@pytest.mark.parametrize("name", ["out.csv", "out.tsv.gz"])
def test_written_pairs_read_back(tmp_path, name):
    columns = {"labels": [True, False, False], "converse": [False, True, False], "grades": [0.1, -2, 3]}
    table = PairTable([("a, b", 'say "c"'), ("d\te", "f;g"), ("null", "nan")], folds=["val", "test", "test"], **columns)
    write_pairs(table, tmp_path / name)
    again = read_pairs(tmp_path / name)
    assert again.pairs == table.pairs
    for column in (*columns, "folds"):
        assert np.array_equal(getattr(again, column), getattr(table, column))


@pytest.mark.parametrize("columns", [{"labels": [True]}, {"labels": ["F", "T"]}, {"grades": [1, np.nan]}])
def test_a_table_checks_its_columns(columns):
    with pytest.raises(fa.InputError, match=next(iter(columns))):
        PairTable([("a", "b"), ("c", "d")], **columns)


@pytest.mark.parametrize("text", ["7,1\n8,0", "tag,label\ndog,animal", "correct,true", "correct,true\ndog,animal"])
def test_a_hypothesis_may_look_like_a_label(tmp_path, text):
    (path := tmp_path / "pairs.csv").write_text(text)
    assert read_pairs(path).pairs == [tuple(line.split(",")) for line in text.splitlines()]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word1,word2,is_hyper\ndog,animal,1\ncat,car,0\n", "the column 'is_hyper' looks like labels"),
        ("word1,word2,relation\ndog,animal,True\ncat,car,False\n", "the column 'relation' looks like labels"),
        ("word1,word2,label,my label\ndog,animal,1,ok\ncat,car,0,bad\n", "the column 'my label' looks like labels"),
        ("dog,animal,1,hyper,0\ncat,car,0,other,1\n", "column 5 looks like labels"),
        ("source,target\ndog,animal\n", "'source target' was read as a pair"),
        ("word1,word2,relation\ndog,animal,hyper\ncat,ca", "line 3: .* may be cut off"),
    ],
)
def test_what_may_have_been_misread_is_named(saved, text, message):
    with pytest.warns(fa.FeatureAlgWarning, match=message):
        assert len(read_pairs(saved(text))) == 2


def test_hyperlex_as_published(saved):
    table = read_pairs(
        saved(
            "WORD1 WORD2 POS TYPE AVG_SCORE AVG_SCORE_0_10 STD SCORES..\n"
            "oak tree N hyp-1 5.5 9.17 0.5 6 5 6 5\nrun sit V ant 0.25 0.42 0.43 0 0 - 1 \n"
        )
    )
    assert (table.pairs, table.grades.tolist()) == ([("oak", "tree"), ("run", "sit")], [5.5, 0.25])
    assert (table.relations.tolist(), table.pos.tolist(), table.labels) == (["hyp-1", "ant"], ["N", "V"], None)


SENTENCES = [('"No" dog barks.', "No pug barks, ever.", "entailment"), ("A dog runs.", "None do.", "contradiction")]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("header", "row", "relations"),
    [
        ("pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment\n", "7\t{}\t{}\t4.5\t{}\n", None),
        ("pairID\tgenre\tsentence1\tsentence2\tlabel1\tgold_label\n", "7\tup\t{}\t{}\tneutral\t{}\n", ["up", "up"]),
        ("", "{}\t{}\t{}\n", None),
    ],
)
def test_sentence_pairs_keep_their_three_way_label(saved, header, row, relations):
    table = read_pairs(saved(header + "".join(row.format(u, v, label.upper()) for u, v, label in SENTENCES)))
    write_pairs(table, path := saved(""))
    for read in (table, read_pairs(path)):
        assert [(*pair, label) for pair, label in zip(read.pairs, read.classes, strict=True)] == SENTENCES
        assert read.labels.tolist() == [True, False] and read.grades is None
        assert relations == (None if read.relations is None else read.relations.tolist())


def test_snli_pairs_without_a_gold_label_are_left_out_aloud(saved):
    keys = ("sentence1", "sentence2", "gold_label", "annotator_labels")
    rows = [dict(zip(keys, (*row, ["neutral"]), strict=True)) for row in [("a", "b", "-"), *SENTENCES]]
    with pytest.warns(fa.FeatureAlgWarning, match="line 1: .*left out: 1"):
        table = read_pairs(saved("\n".join(map(json.dumps, rows))))
    assert (table.classes.tolist(), table.lines.tolist()) == (["entailment", "contradiction"], [2, 3])
