import gzip
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import featurealg as fa

GMT = "p53\tR-1\tTP53\tMDM2\nDNA repair, late\t\tATM\tTP53\tNA\nnone\tR-3\n"
SETS = {"p53": {"TP53", "MDM2"}, "DNA repair, late": {"ATM", "TP53", "NA"}, "none": set()}


def sets_in(space):
    assert set(space.matrix.data) <= {1}
    return {word: {space.features[at] for at in space.matrix[[row]].indices} for row, word in enumerate(space)}


@pytest.fixture
def load(tmp_path):
    def load_text(name, text, **options):
        (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return sets_in(fa.load(tmp_path / name, **options))

    return load_text


@pytest.mark.parametrize(
    "text",
    [
        GMT,
        GMT.rstrip(),
        "\ufeff" + GMT.replace("\n", "\r\n"),
        GMT.replace("\n", "\r"),
        GMT.replace("\n", "\t\t\n\t\t\t\n\n"),
        GMT.replace("\t", " \t\xa0"),
        GMT.replace("MDM2", "MDM2\t\tMDM2"),
        GMT.replace("DNA repair, late", '"DNA repair, late"').replace("ATM", '"ATM"'),
        GMT.replace("R-1", '"an open quote'),
    ],
)
def test_gene_sets_as_people_save_them(load, text):
    assert load("sets.gmt", text) == load("sets.GMT.gz", text) == SETS


@pytest.mark.parametrize("text", ["1 2\n\n007 1\n", "1 2 \r\n\r\n007\t1  1", "\ufeff 1 2\n \n007\xa01\n\n  \n"])
def test_a_basket_is_named_by_its_line(load, text):
    assert load("sets.dat", text) == load("sets.dat.gz", text) == {"1": {"1", "2"}, "2": set(), "3": {"007", "1"}}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.gmt", "", "no members"),
        ("a.gmt", "a\tx\nb\ty\n", "no members"),
        ("a.gmt", GMT + "b R-4 ATM\n", "line 4 .* no tab"),
        ("a.gmt", GMT + "\tR-4\tATM\n", "line 4 .* no name"),
        ("a.gmt", GMT + "p53\t\tATM\n", "line 4: 'p53' is repeated from line 1"),
        ("a.gmt", "name\tdescription\tgenes\n" + GMT, "header"),
        ("a.dat", "\n\n", "empty"),
        ("a.dat", "tea\nwhole milk,rolls\n", "line 2 .* comma"),
        ("a.dat", "1 2\0", "binary"),
    ],
)
def test_what_is_in_doubt_is_refused(load, name, text, message):
    with pytest.raises(fa.FormatError, match=message):
        load(name, text)


def test_the_first_of_a_repeated_name_can_be_kept(load):
    assert load("a.gmt", GMT + "p53\t\tATM\n", repeats="first") == SETS


def test_a_file_that_seems_meant_in_another_layout_is_pointed_out(load):
    with pytest.warns(fa.FeatureAlgWarning, match="descriptions, such as 'ATM', are also members"):
        load("a.gmt", "a\tTP53\tATM\nb\tATM\tTP53\n")
    with pytest.warns(fa.FeatureAlgWarning, match="'TP53,MDM2' looks like several"):
        load("a.gmt", "a\t\tTP53,MDM2\nb\t\tATM\n")


LABELS = st.text('ab"\\#= ,\t\n\x85é', max_size=3) | st.text("abc1", min_size=1, max_size=2)


@pytest.mark.filterwarnings("ignore:.*looks like several")
@pytest.mark.parametrize("name", ["a.gmt", "a.dat.zst"])
@given(st.dictionaries(LABELS, st.sets(LABELS, max_size=3), max_size=3))
def test_what_is_written_reads_back_the_same_or_is_refused(name, sets):
    with tempfile.TemporaryDirectory() as folder:
        try:
            fa.save(fa.Space.from_dict({word: sorted(members) for word, members in sets.items()}), Path(folder, name))
        except fa.FormatError:
            labels = set(sets).union(*sets.values())
            plain = sets and all(sets.values()) and all(map(str.isalnum, labels))
            assert not plain and not list(Path(folder).iterdir())
        else:
            read = sets_in(fa.load(Path(folder, name)))
            assert read == sets if "gmt" in name else list(read.values()) == list(sets.values())


@pytest.mark.parametrize("name", ["a.gmt", "a.dat"])
def test_weights_are_not_dropped_in_silence(pets, tmp_path, name):
    with pytest.raises(fa.FormatError, match="has weights"):
        fa.save(pets, tmp_path / name)
    fa.save(fa.Space(pets.matrix > 0, pets.words, pets.features), tmp_path / name)
    assert fa.load(tmp_path / name).matrix.nnz == pets.matrix.nnz
