import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import featurealg as fa
from tests.generate import widened

SETS = fa.Space.from_dict({"p53": ["TP53", "MDM2"], "repair": ["TP53", "MDM2", "ATM"], "other": ["ATM"], "none": []})
QUERIES = st.recursive(
    st.sampled_from("abcd"),
    lambda parts: (
        st.builds("!{}".format, parts)
        | st.builds("({})".format, parts)
        | st.builds("{}{}{}".format, parts, st.sampled_from(["&", "|", " & ", "\n| "]), parts)
    ),
)


@given(st.lists(st.lists(st.booleans(), min_size=4, max_size=4), min_size=1, max_size=8), QUERIES)
def test_it_agrees_with_pythons_own_logic(rows, query):
    space = fa.Space(np.array(rows), [f"r{number}" for number in range(len(rows))], list("abcd"))
    python = "(" + query.replace("!", " not ").replace("&", " and ").replace("|", " or ") + ")"
    expected = [
        word for word, row in zip(space, rows, strict=True) if eval(python, dict(zip("abcd", row, strict=True)))
    ]
    assert fa.find(space, query) == expected


@given(st.text(), st.sampled_from("'\""))
def test_any_label_can_be_quoted(label, quote):
    space = fa.Space([[1, 0], [0, 1]], ["has", "lacks"], [label, label + "x"])
    quoted = quote + label.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote
    assert fa.find(space, quoted) == ["has"] and fa.find(space, f"!{quoted}") == ["lacks"]


@pytest.mark.parametrize("label", ["HLA-A", "HP:0001250", "5'UTR", "39", "1.10", "and", "C++", "a\\b", "β[1]"])
def test_ordinary_labels_need_no_quotes(label):
    assert fa.find(fa.Space.from_dict({"has": [label], "lacks": ["x"]}), f"({label})&!x") == ["has"]


def test_any_depth_and_any_width():
    assert fa.find(SETS, "(" * 5000 + "!" * 5001 + "ATM" + ")" * 5000) == ["p53", "none"]
    space = fa.Space(widened(np.eye(2), 2**50))
    assert fa.find(space, str(space.matrix.indices[1])) == ["1"]


@pytest.mark.parametrize("slip", ["TP35", "tp53"])
def test_an_unknown_feature_is_an_error_even_where_it_would_not_matter(slip):
    with pytest.raises(fa.UnknownWordError, match=f"unknown feature '{slip}'. Did you mean 'TP53'"):
        fa.find(SETS, f"ATM | !ATM | {slip}")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("", "ends where a feature"),
        ("TP53 &", "character 7.* ends where"),
        ("TP53 && ATM", "character 7.* feature before &"),
        ("TP53 AND ATM", "before 'AND'. Write & for and"),
        ("TP53 !ATM", "before '!'"),
        ("(TP53", "character 1.* not closed"),
        ("TP53)", "not opened"),
        ("()", r"feature before \)"),
        ("TP53 | 'ATM", "character 8.* quote is not closed"),
        ("__import__('os').getcwd()", "expected & or |"),
        ({"TP53"}, "a query is text"),
    ],
)
def test_a_malformed_query_says_where(query, message):
    with pytest.raises(fa.InputError, match=message):
        fa.find(SETS, query)
