import json
import math
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import featurealg as fa
from featurealg.search import evidence, joiner
from tests.generate import widened

RANDOM = fa.Space(np.random.default_rng(0).random((600, 30)).clip(0.8) - 0.8)
SETS = st.lists(st.sets(st.sampled_from("abcdefg")), min_size=1, max_size=6)


def space_of(sets):
    return fa.Space.from_dict({str(number): sorted(members) for number, members in enumerate(sets)})


@pytest.mark.parametrize("weight", [1, 0.1, 1 / 3, 0.7, 1e-300])
def test_eight_of_ten_features_reach_point_eight(weight):
    space = fa.Space(weight * np.array([[1] * 10, [1] * 8 + [0] * 2]))
    assert len(fa.join(space, threshold=0.8)) == 2
    assert len(fa.join(space, threshold=0.8 + 1e-10)) == 1


def test_two_spaces_are_matched_by_label_and_unseen_features_count_against():
    new = fa.Space.from_dict({"pug": ["fur", "bark"], "robot": ["beep", "bark"], "dog": ["bark", "fur"]})
    known = fa.Space.from_dict({"cat": ["purr"], "dog": ["bark", "fur"]})
    links = fa.join(new, known, threshold=0.5)
    assert list(links) == [("pug", "dog", 1), ("robot", "dog", 0.5), ("dog", "dog", 1)]
    assert links.to_frame().to_dict("list") == {
        "premise": ["pug", "robot", "dog"],
        "hypothesis": ["dog"] * 3,
        "score": [1, 0.5, 1],
    }
    assert list(pickle.loads(pickle.dumps(links))) == list(links) and "3 pairs" in repr(links)
    assert len(fa.join(known, known, threshold=1)) == 2


def test_an_empty_row_is_in_no_pair():
    assert list(fa.join([[0, 0], [1, 0], [0, 1]], threshold=0)) == [("1", "2", 0), ("2", "1", 0)]
    for a, b in ((np.ones((0, 2)), None), (np.ones((0, 2)), np.ones((2, 2))), (np.ones((2, 2)), np.ones((0, 2)))):
        assert fa.join(a, b, threshold=0).to_frame(evidence=True).shape == (0, 8)
    assert len(fa.join(np.ones((2, 0)), threshold=1)) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"threshold": 90}, "threshold for weeds_prec .* from 0 to 1; got 90"),
        ({"threshold": 0.5, "measure": "neg_kl"}, "threshold for neg_kl"),
        ({"threshold": np.nan}, "threshold"),
        ({"threshold": 1, "b": "apinc"}, "write measure="),
        ({"threshold": 1, "b": pd.DataFrame({"item": [1]})}, "from_long"),
        ({"threshold": 1, "b": np.ones((2, 2))}, "label|width"),
        ({"threshold": 1, "b": fa.Space.from_dict({"pug": ["BARK"]})}, "share no feature.* 'bark'.* 'BARK'"),
        ({"threshold": 1, "once": True}, "weeds_prec may depend on their order.* jaccard"),
        ({"threshold": 1, "once": True, "measure": "jaccard", "b": np.ones((2, 2))}, "within one space"),
        ({"threshold": 1, "threads": 0}, "threads"),
        ({"threshold": 1, "alpha": 1}, "no option"),
    ],
)
def test_bad_input(pets, arguments, message):
    with pytest.raises(fa.InputError, match=message):
        fa.join(pets, **arguments)


def test_a_result_past_the_limit_is_refused_early_but_can_be_streamed(monkeypatch, tmp_path):
    done = []
    with pytest.raises(fa.LimitError, match=r"about 10,000,000,000 pairs .* join_to_file.* reduce"):
        fa.join(np.ones((100_000, 1)), threshold=1, threads=1, progress=lambda rows, _: done.append(rows))
    assert max(done) < 100
    monkeypatch.setattr(joiner, "MAX_LINKS", 89)
    with pytest.raises(fa.LimitError, match="limit of 89"):
        fa.join(np.ones((10, 1)), threshold=1)
    assert fa.join_to_file(tmp_path / "all.csv", np.ones((10, 1)), threshold=1) == 90


@pytest.mark.parametrize("name", ["pairs.csv", "pairs.tsv.gz", "pairs.parquet"])
@pytest.mark.parametrize("threshold", [0.7, 1])
def test_a_file_holds_the_same_pairs(tmp_path, name, threshold):
    if "parquet" in name:
        pytest.importorskip("pyarrow")
    space, path = fa.Space(np.eye(3)) if threshold == 1 else RANDOM, tmp_path / name
    expected = fa.join(space, threshold=threshold).to_frame()
    assert fa.join_to_file(path, space, threshold=threshold, threads=2) == len(expected)
    how = {"sep": "\t" if "tsv" in name else ",", "dtype": expected.dtypes.to_dict()}
    written = pd.read_parquet(path) if "parquet" in name else pd.read_csv(path, **how)
    pd.testing.assert_frame_equal(written, expected, rtol=1e-14, atol=0)


def test_progress_is_reported_and_an_interrupt_leaves_no_file(tmp_path):
    def interrupt(done, total):
        assert 0 < done < total
        raise KeyboardInterrupt

    calls = []
    fa.join(RANDOM, threshold=0, threads=1, progress=lambda *call: calls.append(call))
    assert len(calls) > 1 and calls == sorted(calls) and calls[-1][0] == calls[-1][1]
    with pytest.raises(KeyboardInterrupt):
        fa.join_to_file(tmp_path / "pairs.csv", RANDOM, threshold=0, threads=1, progress=interrupt)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["tags.csv", "link.csv"])
@pytest.mark.parametrize("with_evidence", [False, True])
def test_the_source_table_is_not_replaced(tmp_path, name, with_evidence):
    (source := tmp_path / "tags.csv").write_text(text := "premise,hypothesis\na,x\nb,x\n")
    (tmp_path / "link.csv").symlink_to(source)
    space = fa.Space.from_long(source, "premise", "hypothesis")
    with pytest.raises(fa.InputError, match="would be lost"):
        fa.join_to_file(tmp_path / name, space, threshold=1, evidence=with_evidence)
    assert source.read_text() == text


@given(SETS, st.sampled_from(["jaccard", "cosine", "lin"]), st.sampled_from([0, 0.5, 1]))
def test_once_lists_half_of_the_pairs(sets, measure, threshold):
    both, once = (list(fa.join(space_of(sets), None, measure, threshold=threshold, once=once)) for once in (0, 1))
    assert once == [link for link in both if link[0] < link[1]] and 2 * len(once) == len(both)


@given(SETS, SETS)
def test_evidence_is_what_sets_and_counting_give(firsts, seconds):
    firsts, seconds = [*firsts, {"a"}], [*seconds, {"a"}]
    n = len(set().union(*firsts, *seconds))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evidence, "_CELLS", 20)
        frame = fa.join(space_of(firsts), space_of(seconds), threshold=0).to_frame(evidence=True)
    assert len(frame) == sum(map(bool, firsts)) * sum(map(bool, seconds))
    for link in frame.itertuples():
        a, b = firsts[int(link.premise)], seconds[int(link.hypothesis)]
        assert (link.premise_size, link.hypothesis_size, link.shared) == (len(a), len(b), len(a & b))
        assert sorted(link.missing) == sorted(a - b)
        ways = sum(math.comb(len(b), k) * math.comb(n - len(b), len(a) - k) for k in range(len(a & b), len(a) + 1))
        assert link.p == pytest.approx(ways / math.comb(n, len(a)), rel=1e-9)


def test_evidence_counts_features_whatever_their_weights_and_the_width():
    space = fa.Space(widened(np.array([[9.0, 1, 0], [2, 0, 3]]), 2**40))
    (link,) = fa.join(space, threshold=0.9).to_frame(evidence=True).itertuples()
    assert (link.score, link.shared, link.missing) == (0.9, 1, [str(space.matrix.indices[1])])
    assert link.p == pytest.approx(4 / 2**40, rel=1e-6, abs=0)


@pytest.mark.parametrize("shared", [1, 150, 200, 260, 700])
def test_p_is_right_far_into_either_tail(shared):
    dense = np.zeros((2, 20_000))
    dense[0, :2000] = dense[1, 2000 - shared : 4000 - shared] = 1
    expected = pytest.approx(stats.hypergeom.sf(shared - 1, 20_000, 2000, 2000), rel=1e-8, abs=0)
    assert fa.join(dense, threshold=0).to_frame(evidence=True).p.tolist() == [expected] * 2


def test_a_file_can_hold_the_evidence_of_each_pair_once(pets, tmp_path):
    how = {"measure": "jaccard", "threshold": 0.3, "once": True}
    expected = fa.join(pets, **how).to_frame(evidence=True).to_dict("records")
    assert fa.join_to_file(tmp_path / "pairs.json", pets, evidence=True, **how) == len(expected) > 0
    assert json.loads((tmp_path / "pairs.json").read_text()) == expected
