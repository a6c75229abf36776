"""Write, damage, read: the same data comes back, or an error or a warning of ours, as far as the format can show it."""

import itertools
import json
import warnings
from collections.abc import Callable
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import featurealg as fa
from featurealg import qa
from featurealg.formats.columns import Column, read_table
from featurealg.formats.files import COMPRESSIONS, write_text
from featurealg.formats.pairs import PairTable, read_pairs, write_pairs
from featurealg.formats.tables import csv_table

SPACE = fa.Space([[12345.678, 0, 2], [0, 0.5, 0], [1, 1e-9, 30]], ["dog", "café", "7"], ["x", "y", "z"])
ROWS = [("dog", "a, b", 1), ('say "x"', "-ism", 0), ("null", "café", 1)]
BLOCK = "<{0}>\nWho\tcame\nWP\tVBD\nSUB\tROOT\n2\t0\n-\t-\n</{0}>\n"
TRECQA = f"<QApairs id='1'>\n{''.join(map(BLOCK.format, ['question', 'positive', 'negative']))}</QApairs>"


class Format(NamedTuple):
    write: Callable
    #: It returns a list with an item for each row.
    read: Callable
    #: Whether the file says how many rows it has.
    counted: bool = False


def save_space(path):
    with warnings.catch_warnings(action="ignore"):
        fa.save(SPACE, path)


def space_entries(path):
    space = fa.load(path)
    cells = space.matrix.tocoo()
    return sorted((space.words[i], space.features[j], w) for i, j, w in zip(*cells.coords, cells.data, strict=True))


def saved(text):
    def write(path):
        with write_text(path) as stream:
            stream.write(text + "\n")

    return write


def pair_rows(path):
    table = read_pairs(path)
    return [(*pair, table.labels is not None and table.labels[at]) for at, pair in enumerate(table.pairs)]


def question_rows(path):
    return [(q.text, *answer) for q in qa.read(path) for answer in zip(q.candidates, q.labels, strict=True)]


def long_rows(path):
    table = read_table(path, [Column(name, name, number=name == "weight") for name in ("item", "tag", "weight")])
    return list(zip(table["item"], table["tag"], table["weight"], strict=True))


def json_lines(*keys):
    return saved("\n".join(json.dumps(dict(zip(keys, row, strict=True))) for row in ROWS))


TEXT = {
    "space.sm": Format(save_space, space_entries),
    "space.vec": Format(save_space, space_entries, counted=True),
    "space.mtx": Format(save_space, space_entries, counted=True),
    "space.jsonl": Format(save_space, space_entries),
    "pairs.csv": Format(lambda path: write_pairs(PairTable([r[:2] for r in ROWS], [1, 0, 1]), path), pair_rows),
    "pairs.jsonl": Format(json_lines("sentence1", "sentence2", "label"), pair_rows),
    "questions.tsv": Format(saved(csv_table(["question", "sentence", "label"], ROWS, "\t")), question_rows),
    "questions.jsonl": Format(json_lines("question", "sentence", "label"), question_rows),
    "questions.xml": Format(saved(TRECQA), question_rows),
    "clauses.tsv": Format(saved("subject\tverb\tobject\tcount\ndog\tbark\t\t12\n\teat\tfig\t3"), fa.read_clauses),
    "long.csv": Format(saved(csv_table(["item", "tag", "weight"], ROWS)), long_rows),
}
SEALED = {"space.npz": Format(save_space, space_entries)} | {
    name + compression: TEXT[name] for name, compression in zip(TEXT, itertools.cycle(COMPRESSIONS))
}


@st.composite
def damaged(draw, whole):
    start, stop = sorted(draw(st.integers(0, len(whole) - 1)) for _ in range(2))
    head, middle, tail = whole[:start], whole[start:stop], whole[stop:]
    flipped = head + bytes([whole[start] ^ 1 << draw(st.integers(0, 7))]) + whole[start + 1 :]
    return draw(st.sampled_from([head, flipped, head + middle * 2 + tail, head + tail + middle, head + tail]))


def read_in_silence(form, path, content):
    """Return what is read, or None if an error or a warning of ours says that something is wrong."""
    path.write_bytes(content)
    with warnings.catch_warnings(action="error", category=fa.FeatureAlgWarning):
        try:
            return form.read(path)
        except (fa.FeatureAlgError, fa.FeatureAlgWarning) as error:
            assert path.name in str(error)
    return None


def written(form, path):
    form.write(path)
    return path.read_bytes(), form.read(path)


@pytest.mark.parametrize("name", [*SEALED, *TEXT])
def test_any_damage_shows_under_a_checksum_and_none_causes_a_foreign_error(tmp_path, name):
    form = (SEALED | TEXT)[name]
    whole, rows = written(form, tmp_path / name)

    @given(damaged(whole))
    def check(content):
        found = read_in_silence(form, tmp_path / name, content)
        assert name in TEXT or found in (None, rows)

    check()


@pytest.mark.parametrize("name", TEXT)
def test_plain_text_cut_anywhere_gives_no_row_that_it_did_not_have(tmp_path, name):
    form = TEXT[name]
    whole, rows = written(form, tmp_path / name)
    # Many tables are saved without a last line end, so one that is cut within a row's last cell looks whole.
    is_table = name.endswith("sv")
    for length in range(whole.index(b"\n") if is_table else 0, len(whole)):
        if (found := read_in_silence(form, tmp_path / name, whole[:length])) is None:
            continue
        if is_table and found:
            assert (found[:-1], found[-1][:2]) == (rows[: len(found) - 1], rows[len(found) - 1][:2])
        else:
            assert found == rows if form.counted else set(found) <= set(rows)


@pytest.mark.parametrize("name", ["space.sm", "space.vec", "space.mtx", "space.jsonl"])
@settings(max_examples=15)
@given(data=st.data())
def test_a_space_whose_entries_are_reordered_is_the_same_and_a_repeat_shows(tmp_path, name, data):
    form = TEXT[name]
    whole, rows = written(form, tmp_path / name)
    lines = whole.splitlines(keepends=True)
    head, last = lines[:-2], data.draw(st.permutations(lines[-2:]))
    assert read_in_silence(form, tmp_path / name, b"".join(head + last)) == rows
    if name != "space.sm":  # There, repeats add by definition.
        at = data.draw(st.integers(0, len(lines) - 1))
        assert read_in_silence(form, tmp_path / name, b"".join(lines[: at + 1] + lines[at:])) in (None, rows)


ODD = ["-ism", "'-ism", "''=1", "'", "' +", "premise", "hypothesis", '"', '"a"', "a\tb", "a,b;c", "# a", "{", "1", "T"]
TEXTS = st.sampled_from(ODD) | st.text(min_size=1, max_size=4)


@pytest.mark.parametrize("name", ["pairs.csv", "pairs.tsv"])
@given(rows=st.lists(st.tuples(TEXTS, TEXTS, st.sampled_from(ODD)), min_size=1, max_size=4), related=st.booleans())
def test_written_pairs_read_back_the_same_or_the_writer_says_why_not(tmp_path, name, rows, related):
    relations = [row[2] for row in rows] if related else None
    table = PairTable([row[:2] for row in rows], relations=relations)
    with warnings.catch_warnings(action="error"):
        try:
            write_pairs(table, tmp_path / name)
        except (fa.FormatError, fa.FeatureAlgWarning):
            assert any(text != text.strip() or not text.isprintable() for pair in table.pairs for text in pair)
            return
    with warnings.catch_warnings(action="ignore"):
        again = read_pairs(tmp_path / name)
    assert (again.pairs, again.relations.tolist() if related else None) == (table.pairs, relations)
