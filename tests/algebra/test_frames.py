"""Frames of other libraries than pandas, and sets of members."""

import pandas as pd
import pytest

import featurealg as fa
from featurealg.algebra.matching import check_overlap
from featurealg.algebra.sides import iter_sides
from featurealg.algebra.space import as_vector_of


@pytest.fixture(params=["pyarrow.table", "polars.DataFrame", "polars.LazyFrame"])
def frame(request):
    module, name = request.param.split(".")
    return getattr(pytest.importorskip(module), name)


def test_columns_are_matched_by_name(frame):
    u, v = frame({"a": [1], "b": [0]}), {"b": [0], "a": [1]}
    for other in (frame(v), pd.DataFrame(v)):
        assert fa.score(u, other, "inclusion").tolist() == [1]
        assert fa.pairwise(other, u, "inclusion").tolist() == [[1]]
    assert fa.Space(u).features == fa.Space.from_frame(u).features == ["a", "b"]
    with pytest.raises(fa.InputError, match="different columns"):
        fa.score(u, frame({"a": [1], "c": [0]}))


def test_long_tables_and_pairs(frame):
    table = frame({"tag": [2**62 + 1, None], "item": ["a", "b"]})
    assert fa.Space.from_long(table, where={"item": "a"}).features == [str(2**62 + 1)]
    assert list(iter_sides(frame({"u": ["dog"], "v": ["animal"]}))) == [("dog", "animal")]
    with pytest.raises(fa.InputError, match="the premise comes first"):
        list(iter_sides(frame({"hypothesis": ["animal"], "premise": ["dog"]})))


def test_a_set_keeps_the_members_that_the_space_lacks(pets):
    assert as_vector_of(pets, {"fur", "scales"}).top() == [("fur", 1), ("scales", 1)]
    with pytest.raises(fa.UnknownWordError, match="Did you mean 'fur'"):
        as_vector_of(pets, {"FUR"})


def test_spaces_that_share_no_feature_are_shown(pets):
    check_overlap(pets.features, fa.Space.from_dict({"a": ["fur", "scales"]}).features)
    with pytest.raises(fa.InputError, match=r"One has 'bark', 'fur'.*the other has 'Fur'"):
        check_overlap(pets.features, fa.Space.from_dict({"a": ["Fur"]}).features)
