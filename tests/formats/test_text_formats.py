"""Files as other tools write them."""

import gzip
import json

import pytest
import scipy.io

import featurealg as fa
from featurealg.formats import dissect, files

REAL = "%%MatrixMarket matrix coordinate real general\n"


@pytest.fixture
def load(tmp_path):
    def load_text(suffix, text, **beside):
        for name, content in {suffix: text, **beside}.items():
            (tmp_path / f"space.{name}").write_bytes(content.encode())
        space = fa.load(tmp_path / f"space.{suffix}")
        return list(space.words), list(space.features), space.matrix.toarray().tolist()

    return load_text


@pytest.mark.parametrize("block", [3, 1000])
def test_sm_numbers_labels_as_they_appear_and_sums_repeats(load, monkeypatch, block):
    monkeypatch.setattr(dissect, "_BLOCK_BYTES", block)
    monkeypatch.setattr(dissect, "_BLOCKS_PER_TABLE", 1)
    text = 'null\tnan\t1.500000\n\n\n\n\n  007  "  2 \nnull 7 1e1\nnull nan +1\n'
    assert load("sm", text) == (["null", "007"], ["nan", '"', "7"], [[2.5, 0, 10], [0, 2, 0]])
    with pytest.raises(fa.FormatError, match=r"line 9 .*got 4"):
        load("sm", text + "a b 1 2\n")


def test_sm_takes_its_order_from_rows_and_cols(load):
    loaded = load("sm", "a x 1\nb y 2\n", rows="b\t17\nempty\t0\na\t3\n", cols="y\nx\ny\n")
    assert loaded == (["b", "empty", "a"], ["y", "x"], [[2, 0], [0, 0], [0, 1]])


def test_sm_entries_that_are_not_listed_are_left_out_aloud(load):
    with pytest.warns(fa.FeatureAlgWarning, match=r"1 of 2 entries were left out; .*space\.cols does not list 'x'"):
        assert load("sm", "a x 1\nb y 2\n", cols="y\n") == (["a", "b"], ["y"], [[0], [2]])
    with pytest.raises(fa.FormatError, match="no entry is left"):
        load("sm", "a x 1\n", cols="y\n")


def test_a_compressed_sm_finds_plain_labels(tmp_path):
    (tmp_path / "core.v1.sm.gz").write_bytes(gzip.compress(b"a x 1\n"))
    (tmp_path / "core.v1.rows").write_text("b\na\n")
    assert fa.load(tmp_path / "core.v1.sm.gz").words == ["b", "a"]


def test_sm_is_written_as_dissect_reads_it(tmp_path):
    fa.save(fa.Space([[2, 0.1], [0, 0]], ["a", "b"], ["x", "y"]), tmp_path / "space.sm")
    written = {file.suffix: file.read_text() for file in tmp_path.iterdir()}
    assert written == {".sm": "a\tx\t2\na\ty\t0.1\n", ".rows": "a\nb\n", ".cols": "x\ny\n"}


@pytest.mark.parametrize("header", ["", "5 2\n"])
@pytest.mark.parametrize("gap", [" ", "\t", "  "])
def test_vec_labels_may_hold_spaces_or_be_numbers(load, header, gap):
    words = ["new york", "1984", ". . .", "\xa0", "7 up"]
    text = header + "".join(f"{word}{gap}{at}{gap}5e-1 \n" for at, word in enumerate(words))
    assert load("vec", text) == (words, ["0", "1"], [[at, 0.5] for at in range(5)])


@pytest.mark.parametrize(
    ("suffix", "text", "message", "words"),
    [
        ("vec", "2 2\nroute 66 2 3\ncat 5 6\n", "line 2: the header says 2 numbers", ["route 66", "cat"]),
        ("vec", "dog 1 12", "line 1: it has no line end", ["dog"]),
        ("sm", "dog bark 1\ndog fur 12", "line 2: it has no line end", ["dog"]),
        ("mtx", REAL + "1 1 1\n1 1 1.2345678", "line 3: it has no line end", ["0"]),
    ],
)
def test_what_may_have_been_misread_is_named(load, suffix, text, message, words):
    with pytest.warns(fa.FeatureAlgWarning, match=message):
        assert load(suffix, text)[0] == words


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("vec", "2 2\ndog 1 2 3\ncat 4 5 6\n", "line 2: the header says 2 numbers"),
        ("txt", "dog bark 1\ncat purr 2\n", r"name the file \.sm"),
        ("txt", "0.5 1.0\n0.25 2.0\n", "have no labels"),
    ],
)
def test_another_layout_is_not_read_as_word2vec(load, suffix, text, message):
    with pytest.raises(fa.FormatError, match=message):
        load(suffix, text)


@pytest.mark.filterwarnings("error")
def test_our_vec_shows_where_a_label_ends(tmp_path):
    fa.save(fa.Space([[1, 2]], ["route 66"]), tmp_path / "space.vec")
    assert fa.load(tmp_path / "space.vec").words == ["route 66"]


@pytest.mark.filterwarnings("error")
def test_glove_and_gensim_under_their_own_suffixes(load, tmp_path):
    assert load("txt", "the 0.5 1\n, 2 0\n") == (["the", ","], ["0", "1"], [[0.5, 1], [2, 0]])
    assert load("mm", REAL + "1 2 1".ljust(50) + "\n1 2 3.0\n")[2] == [[0, 3]]
    with pytest.raises(fa.FormatError, match=r"saved in that format as \.vec"):
        fa.save(fa.Space([[1]]), tmp_path / "space.txt")


def test_labels_between_tabs_may_hold_spaces(load):
    text = "b1\twhole milk\t1\t\n\n1E+00 \tyogurt\t2\n"
    assert load("sm", text) == (["b1", "1E+00"], ["whole milk", "yogurt"], [[1, 0], [0, 2]])
    loaded = load("sm", text, rows="1E+00 7\nb1 3\n", cols="yogurt\t2\nwhole milk\t1\nsour cream\n")
    assert loaded == (["1E+00", "b1"], ["yogurt", "whole milk", "sour cream"], [[2, 0, 0], [0, 1, 0]])


@pytest.mark.parametrize(
    ("name", "text"), [("a.vec", "3 1\na 1\nb 2\na 3\n"), ("a.jsonl", '\n{"a":{"x":1}}\n{"b":{"x":2}}\n{"a":{"x":3}}')]
)
def test_a_repeated_word_is_named_by_line_and_the_first_can_be_kept(run, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert "line 4: 'a' is repeated from line 2" in run("convert", tmp_path / name, tmp_path / "b.npz").err
    run("convert", tmp_path / name, tmp_path / "b.npz", "--repeats", "first")
    assert fa.load(tmp_path / "b.npz").matrix.toarray().tolist() == [[1], [2]]


def test_an_empty_sm_beside_its_labels_is_not_taken_for_zeros_in_silence(load, tmp_path):
    with pytest.warns(fa.FeatureAlgWarning, match="is empty"):
        assert load("sm", "", rows="a\n", cols="x\n")[2] == [[0]]
    with pytest.raises(fa.FormatError, match="cut off"):
        load("sm.gz", "")


def test_a_vec_of_many_blocks(load, monkeypatch):
    monkeypatch.setattr(files.line_blocks, "__defaults__", (2,))
    assert load("vec", "\n\n\n\n2 1\n\n\n\na 1\nb 2") == (["a", "b"], ["0"], [[1], [2]])


def test_vec_says_that_it_drops_the_names_of_features(tmp_path):
    with pytest.warns(fa.FeatureAlgWarning, match="no names for features"):
        fa.save(fa.Space([[2, 0, 0.5]], ["a b"], ["x", "y", "z"]), tmp_path / "space.vec")
    assert (tmp_path / "space.vec").read_text() == "1 3\na b 2 0 0.5\n"


@pytest.mark.parametrize(
    ("text", "dense"),
    [
        (REAL + "% a comment\n%\n 2 2 3\n 1  2 1.5e+00\n1 2 1\n2\t1\t.5 ", [[0, 2.5], [0.5, 0]]),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n", [[0, 1], [1, 1]]),
        ("%%MatrixMarket MATRIX Coordinate Integer General\n1 2 1\n1 2 7\n", [[0, 7]]),
        ("%%MatrixMarket matrix array real general\n2 2\n1\n2\n3\n4\n", [[1, 3], [2, 4]]),
        ("%%MatrixMarket matrix array integer symmetric\n2 2\n1\n2\n3\n", [[1, 2], [2, 3]]),
    ],
)
def test_the_kinds_of_matrix_market(load, text, dense):
    assert load("mtx", text)[2] == dense


def test_an_mtx_from_elsewhere_takes_labels_from_beside_it_and_ours_does_not(load, tmp_path):
    assert load("mtx", REAL + "1 1 1\n1 1 2\n", rows="red car\n", cols="fast\n") == (["red car"], ["fast"], [[2]])
    fa.save(fa.Space([[3]]), tmp_path / "space.mtx")
    assert fa.load(tmp_path / "space.mtx").words == ["0"]


def test_scipy_opens_our_mtx(tmp_path, pets):
    fa.save(pets, tmp_path / "space.mtx")
    assert (scipy.io.mmread(tmp_path / "space.mtx", spmatrix=False) != pets.matrix).nnz == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"id": "a", "contents": "", "vector": {"id": 2}}\n{"id": 7, "vector": {"y": 0.5, "id": 1}}', ["a", "7"]),
        ('{"word": "a", "id": 3, "features": {"id": 2}}\n{"weights": {"y": 0.5, "id": 1}, "label": "b"}', ["a", "b"]),
        ('{"vector": {"id": 2}}\n{"b": {"y": 0.5, "id": 1}}', ["vector", "b"]),
        ('{"id": 2}\n{"y": 0.5, "id": 1}', ["0", "1"]),
    ],
)
def test_the_shapes_of_json_lines(load, text, words):
    assert load("jsonl", text) == (words, ["id", "y"], [[2, 0], [1, 0.5]])


def test_jsonl_is_written_plainly(tmp_path):
    fa.save(fa.Space.from_dict({"dog": {"bark": 2}}), tmp_path / "space.jsonl")
    assert json.loads((tmp_path / "space.jsonl").read_text()) == {"id": "dog", "vector": {"bark": 2}}


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("sm", "a x 1\nb y\n", "line 2 .*got 2"),
        ("sm", "a x\nb y\n", "line 1 .*got 2"),
        ("sm", "a x 1\nred car\ty\t2\n", "line 2 .*got 4.*cannot hold spaces"),
        ("sm", "a x 1 2\nb y 3 4\n", "line 1 .*got 4"),
        ("sm", "a\tx\t1\nb\t\t2\n", "line 2 .*got 2"),
        ("sm", "a,x,1\n", "line 1 .*got 1"),
        ("sm", "a x 1\n\nb y 2,5\n", "line 3 .*decimal point"),
        ("sm", "word feature weight\na x 1\n", "line 1 .*no header"),
        ("sm", "a x nan\n", "finite"),
        ("sm", "a x True\n", "not a finite number"),
        ("sm", "a x inf\n", "finite"),
        ("sm", "a x 1e308\na x 1e308\n", "finite"),
        ("vec", "3 2\na 1 2\nb 3 4\n", "promises 3 .* it holds 2"),
        ("vec", "1 2\na 1 2\nb 3 4\n", "promises 1 .* it holds 2"),
        ("vec", "2 2\na 1 2\nb 3\n", "line 3 .*ends in 1 numbers, and the header says 2"),
        ("vec", "a 1 2\nb 3\n", "line 2 .*the first line has 2"),
        ("vec", "a 1 2\nroute 66 1 2\n", "line 2 .*If a label ends in a number"),
        ("vec", "route 66 1 2\na 1 2\n", "line 2 .*If a label ends in a number"),
        ("vec", "a 0,5 1,5\n", "line 1 .*decimal point"),
        ("vec", "a 0,5 1\nb 0,5 2\n", "line 1 .*decimal point"),
        ("vec", "a 1 2\na 3 4\n", "'a' is repeated"),
        ("vec", "a 1 nan\n", "finite"),
        ("vec", f"1 {10**30}\na 1\n", "line 2 "),
        ("vec", f"{10**12} 1\na 1\n", "past the limit"),
        ("mtx", "1 1 1\n1 1 2\n", "does not begin with"),
        ("mtx", REAL + "1 1 1\n1 1 2,5\n", "line 3 .*decimal point"),
        ("mtx", REAL + "1 1 1\n1 1 1e", "line 3 "),
        ("mtx", REAL + "1 1 1\n1 1 2 3\n", "line 3 "),
        ("mtx", REAL.replace("real", "integer") + "1 1 1\n1 1 2.5\n", "line 3 .*a whole number"),
        ("mtx", REAL.replace("real", "complex") + "1 1 1\n1 1 2 3\n", "complex"),
        ("mtx", REAL + "1 1 1\n1 2 2\n", "out of bounds"),
        ("mtx", REAL + "1 1 1\n0 1 2\n", "out of bounds"),
        ("mtx", REAL + "2 2 1\n1 1 2\n2 2 2\n", "promises 1 .*holds 2"),
        ("mtx", REAL + f"9 9 {10**9}\n1 1 2\n", "holds 1. If it is cut off"),
        ("mtx", REAL + f"{10**12} 1 1\n1 1 2\n", "past the limit"),
        ("mtx", "%%MatrixMarket matrix array real general\n40000 40000\n1\n", "holds 1. If it is cut off"),
        ("mtx", "%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n\n", "promises 3 .*holds 2"),
        ("mtx", "%%MatrixMarket matrix array real symmetric\n1 2\n1\n2\n", "not square"),
        ("mtx", "%%MatrixMarket matrix array real general\n0 2\n", "no rows"),
        ("jsonl", '{"a": 1}\n{"a": ', "line 2 .*not JSON"),
        ("jsonl", '[{"a": 1}]', "expected an object"),
        ("jsonl", '{"a": "1"}', "must all be numbers"),
        ("jsonl", '{"a": null}', "must all be numbers"),
        ("jsonl", '{"id": "a", "vector": [1, 2]}', "must all be numbers"),
        ("jsonl", '{"a": NaN}', "finite"),
        ("jsonl", '{"a": 1, "a": 2}', "'a' is repeated"),
        ("jsonl", '{"id": "a", "embedding": {"x": 1}}', "expected an id and a vector"),
        ("jsonl", '{"a": {"x": 1}}\n{"x": 1}', "line 2 .*some rows have a label"),
        ("jsonl", '{"a": {"x": 1}}\n{"a": {"y": 1}}', "'a' is repeated"),
    ],
)
def test_bad_files_are_named_with_the_cause(load, suffix, text, message):
    with pytest.raises(fa.InputError, match=rf"space\.{suffix}.*{message}"):
        load(suffix, text)


def test_a_line_past_the_limit_is_refused(load, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_BYTES", 10)
    monkeypatch.setattr(dissect, "_BLOCK_BYTES", 4)
    with pytest.raises(fa.LimitError, match="length of one line"):
        load("sm", "a" * 20 + " x 1\n")
