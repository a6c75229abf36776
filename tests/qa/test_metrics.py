import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from featurealg import qa


def question(*labels):
    return qa.Question("Why?", [f"Reason {at}." for at in range(len(labels))], labels)


def of_one_order(labels):
    ranks = [rank for rank, right in enumerate(labels, 1) if right]
    return 1 / ranks[0], np.mean([hit / rank for hit, rank in enumerate(ranks, 1)]), ranks[0] == 1, ranks[0] <= 5


def test_figures_worked_by_hand():
    quality = qa.evaluate([question(0, 1, 0, 1), question(0, 0, 0, 0, 0, 1)], [[4, 3, 2, 1], [6, 5, 4, 3, 2, 1]])
    assert quality == pytest.approx(((1 / 2 + 1 / 6) / 2, (1 / 2 + 1 / 6) / 2, 0, 0.5, 2, 0))


@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=1, max_size=7).filter(lambda r: r[0][1]))
def test_ties_are_averaged_over_every_order(rows):
    ties = [[right for score, right in rows if score == level] for level in (2, 1, 0)]
    orders = (itertools.chain(*order) for order in itertools.product(*map(itertools.permutations, ties)))
    scores, labels = zip(*rows, strict=True)
    quality = qa.evaluate([question(*labels)], [scores], count="answered")
    assert quality[:4] == pytest.approx(np.mean([of_one_order(order) for order in orders], axis=0))


@pytest.mark.parametrize(("count", "mrr", "counted"), [("both", 0.5, 1), ("answered", 0.75, 2), ("all", 0.5, 3)])
def test_which_questions_are_counted(count, mrr, counted):
    questions = [question(0, 1), question(1, 1), question(0, 0), question(None, None)]
    quality = qa.evaluate(questions, [[2, 1]] * 4, count=count)
    assert (quality.mrr, quality.counted, quality.skipped) == (mrr, counted, 4 - counted)


def test_unlabeled_candidates_take_no_rank():
    assert qa.evaluate([question(None, 1, 0)], [[3, 2, 1]]).mrr == 1


@pytest.mark.parametrize(
    ("labels", "scores", "message"),
    [
        ((1, 0), [], "0 lists of scores for 1 questions"),
        ((1, 0), [[1]], "needs 2 scores"),
        ((1, 0), [[1, np.nan]], "no NaN"),
        ((1, 0), [["high", "low"]], "numbers"),
        ((1, 0), None, "numbers"),
        ((0, 0), [[1, 2]], "no question has a right and a wrong candidate"),
    ],
)
def test_bad_scores(labels, scores, message):
    with pytest.raises(ValueError, match=message):
        qa.evaluate([question(*labels)], scores)
