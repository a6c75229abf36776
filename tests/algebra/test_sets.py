"""Operations on whole spaces, against dictionaries."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import featurealg as fa

TABLES = st.dictionaries(st.sampled_from("abcde"), st.dictionaries(st.sampled_from("uvwxyz"), st.integers(1, 3)))


def table(space):
    assert (fa.Space(space.matrix.toarray()).matrix.indices == space.matrix.indices).all()
    assert space.matrix.data.all()
    return {word: dict(space[word].top(100)) for word in space}


@given(TABLES, TABLES)
def test_spaces_are_matched_by_label(x, y):
    a, b = fa.Space.from_dict(x), fa.Space.from_dict(y)
    either = {word: (x.get(word, {}), y.get(word, {})) for word in x | y}
    assert table(a | b) == {w: {f: max(u.get(f, 0), v.get(f, 0)) for f in u | v} for w, (u, v) in either.items()}
    assert table(a & b) == {w: {f: min(x[w][f], y[w][f]) for f in x[w] if f in y[w]} for w in x if w in y}
    assert table(a.without(b)) == {w: {f: x[w][f] for f in x[w] if f not in either[w][1]} for w in x}
    first, second = fa.align(a, b)
    assert (table(first), table(second)) == (x, y) and first.features == second.features
    others = {word.upper(): row for word, row in y.items()}
    assert list(table(fa.concat([a, fa.Space.from_dict(others)])).items()) == list((x | others).items())
    assert table(a.T) == {f: {w: x[w][f] for w in x if f in x[w]} for f in a.features}


def test_unnamed_axes_match_by_position_at_any_width():
    wide = fa.Space(sparse.csr_array(([2.0, 5.0], [1, 10**10], [0, 1, 2]), shape=(2, 10**11)))
    narrow = fa.Space([[1, 3]])
    assert (wide | narrow).shape == (2, 10**11) and (wide | narrow).matrix.data.tolist() == [1, 3, 5]
    assert (wide & narrow).matrix.toarray().tolist() == [[0, 2]]
    assert wide.without(narrow).matrix.data.tolist() == [5]
    assert narrow.without(wide).matrix.toarray().tolist() == [[1, 0]]
    assert fa.concat([narrow, wide]).words == ["0", "1", "2"]
    assert (narrow & narrow.select(features=[1])).matrix.toarray().tolist() == [[3]]
    with pytest.raises(fa.LimitError):
        _ = wide.T


def test_what_could_be_matched_two_ways_is_refused(pets):
    with pytest.raises(fa.InputError, match="matched by label"):
        pets | fa.Space(pets.matrix)
    with pytest.raises(fa.InputError, match="'dog' is in two"):
        fa.concat([pets, pets.select(["dog"])])
    with pytest.raises(fa.InputError, match="list of one or more"):
        fa.concat(pets)


def test_vectors_are_aligned():
    u, v = fa.align(fa.Vector([1, 3], ["a", "b"]), fa.Vector([2, 5], ["c", "b"]))
    assert fa.score(u, v, "weeds_prec") == 0.75


@pytest.mark.parametrize("how", ["max", "add", "min", "weighted_add"])
def test_groups_compose_their_words(how):
    space = fa.Space(np.random.default_rng(0).integers(0, 200, (700, 5)))
    groups = {row: ["all", "odd"] if row % 2 else "all" for row in range(1, 700)} | {0: "first"}
    grouped = space.group(groups, how)
    assert grouped.words == ["all", "odd", "first"]
    for name, rows in [("all", range(1, 700)), ("odd", range(1, 700, 2)), ("first", [0])]:
        assert grouped[name] == fa.compose([space[row] for row in rows], how)


def test_bad_groups_are_refused(pets):
    assert len(pets.group({})) == 0
    for groups, message in [({"dgo": "pet"}, "Did you mean 'dog'"), ({"dog": 1}, "strings"), (["dog"], "must map")]:
        with pytest.raises(fa.InputError, match=message):
            pets.group(groups)


def test_statistics_follow_while_they_are_true(tmp_path):
    spaces = []
    for text in ("dogs bark at cats. cats purr at dogs and mice.", "cats eat mice. mice eat cheese at night."):
        (tmp_path / "text.txt").write_text(text)
        spaces.append(fa.count(tmp_path / "text.txt", min_count=1))
    space, other = spaces
    parts = space.select(["dogs", "bark"]), space.select(["mice", "cats"], ["purr", "at"])
    for joined in (fa.concat(parts), parts[0] | parts[1]):
        assert joined.statistics.frequency.tolist() == [2, 1, 1, 2] and joined.recipe.window == space.recipe.window
    assert (space | other).statistics is None and (space | other).recipe.steps == ("union",)
    assert space.without(other).statistics is space.T.statistics is space.statistics
    assert space.T.T.recipe == space.recipe and parts[0].T.statistics is None
    pair = [("cats", "mice")]
    assert fa.score_pairs(fa.align(space, other)[1], pair, "slqs") == fa.score_pairs(other, pair, "slqs")
    expected = fa.score(space["dogs"], space["at"], "slqs")
    for kept in (space.group({"dogs": "0", "at": "1"}), fa.compose_phrases(space, ["dogs", "at"], "add")):
        for copied in (pickle.loads(pickle.dumps(kept)), kept.select(["1", "0"], space.features[::-1])):
            assert fa.score_pairs(copied, [("0", "1")], "slqs") == expected


def test_vectors_saved_before_the_starter_s_labels_were_corrected_still_mix_with_it():
    starter = fa.starter()
    formerly = {new: old for old, new in starter.recipe.respelled}
    old = fa.Space(
        starter.select(["animal"]).matrix, ["animal"], [formerly.get(name, name) for name in starter.features]
    )
    assert old.features != starter.features
    assert fa.score(starter["dog"], old["animal"]) == fa.score(starter["dog"], starter["animal"])
    assert (old | starter.select(["dog"])).shape == (2, starter.shape[1])
    assert fa.Index(starter).broader(old, "weeds_prec", k=1).scores.tolist() == [[1]]
