"""Every small case is tried before any is drawn, and the report says so."""

import itertools
import re

import pytest

import featurealg as fa
from featurealg import laws


def rows(*vectors):
    return tuple(tuple(vector.to_numpy().tolist()) for vector in vectors)


def test_the_cases_tried_are_those_that_the_report_names_each_once():
    seen = []
    report = laws.check(laws=laws.law(lambda u, v: seen.append(rows(u, v)) is None), examples=20)
    [result] = report.values()
    named = {
        pair
        for weights, widest in re.findall(r"\{(.*?)\} to width (\d)", result.exhausted)
        for width in range(1, int(widest) + 1)
        for pair in itertools.product(itertools.product(map(int, weights.split(",")), repeat=width), repeat=2)
    }
    assert sorted(seen[: result.small]) == sorted(named) and len(named) == 1257
    assert (result.drawn, result.cases) == (20, len(seen))
    assert f"[1] {result.exhausted}" in str(report) and result.exhausted in str(result)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_fault_in_one_small_case_is_found_without_drawing(seed):
    def slips(u, v):
        return u if rows(u, v) == ((0, 2, 1), (2, 0, 2)) else u | v

    result = laws.check(operator=slips, names="unites", seed=seed, examples=1)["unites"]
    assert rows(*result.counterexample.values()) == ((0, 2, 1), (2, 0, 2))
    assert (result.drawn, result.exhausted) == (0, "")


def test_a_spaces_rows_are_not_mixed_with_made_up_ones(pets):
    result = laws.check(pets, names="addition_unites", examples=5)["addition_unites"]
    assert (result.small, result.drawn, result.exhausted) == (0, 5, "")


def test_full_scores_that_do_not_chain_are_found():
    def overlap(u, v):
        return len(u.support & v.support) / min(len(u.support), len(v.support))

    result = laws.check(measure=overlap, names="transitive")["transitive"]
    assert rows(*result.counterexample.values()) == ((1, 0), (1, 1), (0, 1))


def test_a_mean_is_not_associative():
    result = laws.check(operator=lambda u, v: (u + v) / 2, names="associative")["associative"]
    assert result.terms == (fa.Vector([0.5]), fa.Vector([0.25]))
