import gzip

import pytest

import featurealg as fa

OBO = """\
format-version: 1.2

[Term]
id: T:1
name: Machine fault

[Term]
id: T:2
name: Overheating ! a comment
synonym: "Running \\"hot\\"" EXACT []
synonym: "Warmth" RELATED []
synonym: "Trouble" EXACT []
is_a: T:1 {source="manual"} ! Machine fault
relationship: part_of T:3

[Term]
id: T:3
name: Leak
synonym: "Trouble" EXACT []
is_a: OTHER:9
is_a: T:4

[Term]
id: T:4
name: Old fault
is_a: T:1
is_obsolete: true

[Term]
id: T:5
name: Leaks
is_a: T:1

[Typedef]
id: part_of
name: part of
is_a: overlaps
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("faults.obo", OBO.encode()),
        ("faults.OBO", OBO.replace("\n", "\r\n").encode("utf-8-sig")),
        ("faults.obo", OBO.replace("\n\n", "\n").encode()),
        ("faults.obo", OBO.replace("\n", "\n\n  ").encode()),
        ("faults.obo.gz", gzip.compress(OBO.encode())),
    ],
    ids=["plain", "from Windows", "no blank lines", "many", "compressed"],
)
def test_an_ontology_gives_names_exact_synonyms_and_is_a(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    kinds = fa.Taxonomy.read(tmp_path / name)
    assert [kinds.broader(word) for word in ("overheating", 'running "hot"', "T:2", "leaks")] == [["Machine fault"]] * 4
    assert (kinds.broader("leak"), kinds.senses("trouble")) == (["OTHER:9"], ["Overheating", "Leak"])
    assert not any(word in kinds for word in ("warmth", "old fault", "T:4", "part of"))


def test_terms_of_one_name_stay_apart(tmp_path):
    (tmp_path / "two.obo").write_text(OBO.replace("name: Leaks", "name: leak"))
    kinds = fa.Taxonomy.read(tmp_path / "two.obo")
    assert kinds.senses("leak") == ["Leak (T:3)", "leak (T:5)"] and not kinds["T:3"] <= kinds["machine fault"]


def test_another_taxonomy_can_name_a_term_by_its_synonym(tmp_path):
    (tmp_path / "faults.obo").write_text(OBO)
    kinds = fa.Taxonomy.read(tmp_path / "faults.obo") | fa.Taxonomy([("meltdown", "T:2")])
    assert kinds["meltdown"] <= kinds["machine fault"]


@pytest.mark.parametrize("text", ["", "dog,animal\n", "[Term]\nname: no id\nis_a: T:1\n"])
def test_what_is_no_ontology_is_refused(tmp_path, text):
    (tmp_path / "bad.obo").write_text(text)
    with pytest.raises(fa.FormatError, match=r"bad\.obo"):
        fa.Taxonomy.read(tmp_path / "bad.obo")
