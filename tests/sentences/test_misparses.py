"""A parser can give any tree, so no shape of one may stop a batch."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

import featurealg as fa
from tests.sentences.stored_parses import PATH

PARSES = [line.split("\t") for line in PATH.read_text("utf-8").splitlines()]
WORDS = sorted(
    {
        (word, cell.split("/")[0])
        for text, parse in PARSES
        if len(text[:-1].split()) == len(parse.split()) - 1
        for word, cell in zip(text[:-1].split(), parse.split(), strict=False)
    }
)
SMALL_WORDS = [("not", "RB"), ("only", "RB"), ("and", "CC"), ("if", "IN"), ("for", "IN"), ("every", "DT"), (",", ",")]
SMALL_WORDS += [("is", "VBZ"), ("than", "IN"), ("3", "CD"), ("that", "WDT"), ("it", "PRP"), ("must", "MD")]
RELATIONS = sorted({cell.split("/")[-1] for _, parse in PARSES for cell in parse.split()} - {"root"})


def conllu(words, heads, relations):
    rows = enumerate(zip(words, heads, relations, strict=True), 1)
    return "".join(f"{at}\t{w}\t_\t_\t{tag}\t_\t{head}\t{to}\t_\t_\n" for at, ((w, tag), head, to) in rows) + "\n"


@st.composite
def trees(draw):
    words = draw(st.lists(st.sampled_from(WORDS) | st.sampled_from(SMALL_WORDS), min_size=1, max_size=8))
    order, heads = draw(st.permutations(range(len(words)))), [0] * len(words)
    for placed, at in enumerate(order[1:], 1):
        heads[at] = 1 + draw(st.sampled_from(order[:placed]))
    return conllu(words, heads, [draw(st.sampled_from(RELATIONS)) if head else "ROOT" for head in heads])


#: The first phrase reaches over its verb, to the last word.
CROSSED = conllu([("For", "IN"), ("runs", "VBZ"), ("dogs", "NNS")], [2, 0, 1], ["prep", "ROOT", "pobj"])
COMMA_AS_NAME = conllu([("Stay", "VB"), ("in", "IN"), (",", "NNP")], [0, 1, 2], ["ROOT", "prep", "pobj"])


@settings(max_examples=150)
@given(trees(), trees())
@example(CROSSED, COMMA_AS_NAME)
def test_any_tree_is_judged(first, second):
    itself, other = fa.Reasoner().judge_all([(first, first), (first, second)])
    assert itself.label == "entailment" or itself.basis == "unread"
    assert other.steps
