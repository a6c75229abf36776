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
        "n,word1,word2,y\n" + re.sub(r"(?m)^(?=.)", "1,", CLEAN),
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


def test_a_comma_among_cells_between_spaces_is_text(saved):
    assert read_pairs(saved("word1  word2\n dog animal \n1,000 number\n")).pairs == [
        ("dog", "animal"),
        ("1,000", "number"),
    ]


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
        ("a,b,maybe\nc,d,T\n", "line 1: cannot tell"),
        ("a,b,T\nc,d\n", "line 2: the row has no label"),
        ("a,b\nc,d,T\n", "line 1: the row has no label"),
        ("a,b,T\n\nc\n", "line 3: the row is short"),
        ("a,b,T\n,d,F\n", "line 2: column 1 is empty"),
        ("dog animal,T\ncat car,F\n", "line 1: cannot tell"),
        ("hypothesis,label\nanimal,true\n", "line 1: cannot tell"),
        ("word,Score\ndog,4.5\n", "line 1: cannot tell"),
        ("dog animal T\n", "line 1: cannot tell"),
        ("premise,hypothesis\na,b\nc,d,e\n", "line 3: the row has 3 cells"),
        ("a,b,T\nc,d,T\nbig, red car,car,T\n", "line 3: "),
        ('word1,word2,note\na,b,"good\nc,d,\ne,f,5"\n', "line 2: a quote runs on"),
        ('word1, word2, note\na, b, "good\ne, f, 5"\n', "line 2: a quote runs on"),
        ("word1 word2\nred car vehicle\n", "line 2: the row has 3 cells"),
        ("a,b,neutral\nc,d,1\n", "line 2: cannot read the label '1'"),
        ('[\n{"premise": "a", "hypothesis": "b"}\n]', "line 1: .*one object on each line"),
        ('{"a": "b"}', "line 1: cannot tell which column is the premise"),
        ('{"premise": "a", "hypothesis": "b"}\n{"premise": "a", "hyp', "line 2: this is cut off"),
        ('a,b,T\n"c,d,T\ne,f,T\n', "line 2: a cell begins with a quote"),
        ('a,b,T\n"c,d,T\ne",f,T\n', "line 2: a quote runs on"),
        ("a,b;c\nd;e,f\n", "commas or by semicolons"),
        ("a,b\npremise,hypothesis\nc,d\n", "line 1: this could be a title or a row"),
        ("premise,word1,hypothesis\na,b,c\n", "could be the premise column"),
        ("premise,hypothesis,score\na,b,nan\n", "line 2: cannot read the score 'nan'"),
        ('premise,hypothesis,score\na,b,"1,200"\n', "line 2: .*thousands or decimals"),
        ("premise,hypothesis,fold\na,b,\n", "line 2: the row has no fold"),
        ("premise,hypothesis\n", "holds no pairs"),
        ("\n\n", "is empty"),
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


@pytest.mark.parametrize("text", ["7,1\n8,0", "correct,true", "correct,true\ndog,animal"])
def test_a_hypothesis_may_look_like_a_label(tmp_path, text):
    (path := tmp_path / "pairs.csv").write_text(text)
    assert read_pairs(path).pairs == [tuple(line.split(",")) for line in text.splitlines()]


def test_a_short_last_row_without_a_line_end_is_named(saved):
    with pytest.warns(fa.FeatureAlgWarning, match="line 3: .* may be cut off"):
        assert len(read_pairs(saved("word1,word2,relation\ndog,animal,hyper\ncat,ca"))) == 2


@pytest.mark.parametrize(
    "text",
    [
        "id\ttext\tclaim\n1\tA dog barks.\tAn animal barks.\n",
        "1\tA dog barks.\tAn animal barks.\n2\tA cat naps.\tA pet naps.\n",
        "q1\tA dog barks.\tAn animal barks.\n",
        "r-1,A dog barks.\nr-2,A cat naps.\n",
        "id,text,label\n1,A dog barks.,1\n",
        "word,kind\ndog,animal\n",
        "source,target\ndog,animal\n",
        "breed,category\npug,dog\n",
        "Pet,Ilk\npug,dog\noak,tree\n",
        "s1,s2\npug,dog\noak,tree\n",
        "before,after\nA dog barks.,An animal barks.\n",
        "old,new\nDogs bark.,Animals bark.\n",
        "left_side,right_side\npug,dog\n",
        "dog,cat,coord\n",
        "text,claim,entailment\nA dog barks.,It barks.,entailment\n",
        "no,text,claim\n1,dog,animal\n",
    ],
)
def test_columns_are_not_guessed(saved, text):
    first = re.split("[,\t]", text)[0]
    for read in (read_pairs, lambda path: list(iter_pairs(path))):
        with pytest.raises(fa.FormatError, match=f"line 1: .*'{first}'.*--premise COLUMN --hypothesis COLUMN"):
            read(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "a,b\nc,d",
        "Paris,city\noak,tree\npug,dog",
        "boy,child\noak,tree",
        "b12,vitamin",
        "Pugs,Dogs\ndogs,pets\noak,tree",
    ],
)
def test_a_first_row_like_the_others_is_a_pair(saved, text):
    assert read_pairs(saved(text)).pairs == [tuple(line.split(",")) for line in text.splitlines()]


def test_columns_can_be_named_or_numbered(saved):
    rows = "7\tA dog barks.\tAn animal barks.\tyes\n8\tA cat naps.\tA dog naps.\tno\n"
    for header, names in [("id\ttext\tclaim\tok\n", ("text", "claim", "ok")), ("", (2, 3, 4))]:
        table = read_pairs(saved(header + rows), premise=names[0], hypothesis=names[1], label=names[2])
        assert table.true_pairs().pairs == [("A dog barks.", "An animal barks.")]
    with pytest.raises(fa.FormatError, match=r"no column is named 'clam'. Did you mean 'claim'"):
        read_pairs(saved("id\ttext\tclaim\tok\n" + rows), premise="text", hypothesis="clam")


@pytest.mark.parametrize(
    ("header", "options"),
    [("word1,word2,relation\n", {}), ("word1,word2,class\n", {"label": "class"}), ("", {})],
)
def test_relations_are_true_only_if_named(saved, header, options):
    path = saved(header + "dog,cat,coord\ndog,animal,HYPER\n")
    assert read_pairs(path, true=["hyper"], **options).labels.tolist() == [False, True]
    with pytest.raises(fa.InputError, match=r"no row has the relation 'hyp'. It has 'coord', 'HYPER'"):
        read_pairs(path, true="hyp", **options)
    with pytest.raises(fa.FormatError, match="--true" if header else "cannot tell"):
        read_pairs(path).true_pairs()


def test_only_a_plain_list_is_all_true(saved):
    assert len(read_pairs(saved("id,word1,word2,note\n1,dog,animal,fine\n")).true_pairs()) == 1
    path = saved("u,v,is_hyper\ndog,animal,1\ncat,car,0\n")
    with pytest.raises(fa.FormatError, match="'is_hyper' may say which pairs are true"):
        read_pairs(path, premise="u", hypothesis="v").true_pairs()
    assert len(read_pairs(path, premise="u", hypothesis="v", where="is_hyper=1").true_pairs()) == 1


def test_numbered_labels_are_named_in_order(saved):
    path = saved("premise,hypothesis,label\na,b,2\nc,d,0\ne,f,-1\ng,h,1.0\n")
    with pytest.raises(fa.FormatError, match="--labels entailment,neutral,contradiction"):
        read_pairs(path)
    with pytest.warns(fa.FeatureAlgWarning, match="line 4: .*left out: 1"):
        table = read_pairs(path, labels="contradiction,entailment,neutral")
    assert table.classes.tolist() == ["neutral", "contradiction", "entailment"]
    two = read_pairs(saved("a,b,0\nc,d,1\n"), labels=["entailment", "not_entailment"])
    assert two.labels.tolist() == [True, False]


def test_a_key_may_first_appear_late(saved):
    def lines(last):
        return '{"premise": "a", "hypothesis": "b"}\n' * 30 + json.dumps({"premise": "c", "hypothesis": "d", **last})

    assert read_pairs(saved(lines({"relation": "hyper"}))).relations.tolist() == [""] * 30 + ["hyper"]
    with pytest.raises(fa.FormatError, match="line 1: the row has no label"):
        read_pairs(saved(lines({"label": False})))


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
