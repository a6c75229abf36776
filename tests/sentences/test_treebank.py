import pytest

import featurealg as fa
from featurealg.sentences.reading import read_all


def parse(words):
    """Return CoNLL-U for words written as form/lemma/UPOS/head/relation."""
    rows = (word.split("/") for word in words.split())
    lines = ("\t".join([str(at), *row[:3], "_", "_", *row[3:], "_", "_"]) for at, row in enumerate(rows, 1))
    return "# text = ...\n" + "\n".join(lines) + "\n\n"


ACTIVE = parse("A/a/DET/2/det poodle/poodle/NOUN/3/nsubj chased/chase/VERB/0/root a/a/DET/5/det cat/cat/NOUN/3/obj")
UD_PASSIVE = parse(
    "A/a/DET/2/det cat/cat/NOUN/4/nsubj:pass was/be/AUX/4/aux:pass chased/chase/VERB/0/root by/by/ADP/7/case "
    "a/a/DET/7/det dog/dog/NOUN/4/obl"
)
SPACY_PASSIVE = parse(
    "A/a/DET/2/det cat/cat/NOUN/4/nsubjpass was/be/AUX/4/auxpass chased/chase/VERB/0/ROOT by/by/ADP/4/agent "
    "a/a/DET/7/det dog/dog/NOUN/5/pobj"
)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("passive", [UD_PASSIVE, SPACY_PASSIVE, UD_PASSIVE.replace("\n", "\r\n")])
def test_both_label_sets_give_roles(kinds, passive, strict):
    reasoner = fa.Reasoner(taxonomy=kinds, strict=strict)
    swapped = ACTIVE.replace("poodle", "x").replace("cat", "poodle").replace("\tx", "\tcat")
    assert list(reasoner.predict([(ACTIVE, passive), (swapped, passive)])) == ["entailment", "neutral"]


@pytest.mark.parametrize(
    ("words", "tree"),
    [
        (
            "No/no/DET/2/det dog/dog/NOUN/5/nsubj is/be/AUX/5/cop a/a/DET/5/det cat/cat/NOUN/0/root",
            "no dog be some cat",
        ),
        (
            "It/it/PRON/6/nsubj is/be/AUX/6/cop not/not/PART/6/advmod in/in/ADP/6/case a/a/DET/6/det box/_/NOUN/0/root",
            "the it not be in some box",
        ),
        (
            "Dogs/dog/NOUN/2/nsubj bark/bark/VERB/0/root or/or/CCONJ/4/cc howl/howl/VERB/2/conj",
            "some dog (bark or howl)",
        ),
        (
            "There/there/PRON/2/expl is/be/VERB/0/root no/no/DET/4/det dog/dog/NOUN/2/nsubj barking/bark/VERB/4/acl",
            "no dog bark",
        ),
        (
            "Dogs/_/_/5/nsubj that/_/_/3/nsubj bite/_/_/1/acl:relcl never/_/_/5/advmod barked/_/_/0/root",
            "some dog [bite] never bark",
        ),
    ],
)
def test_universal_dependencies_come_to_one_form(words, tree):
    assert str(read_all([parse(words)])[0].tree) == tree


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (parse("a/a/X/2/dep b/b/X/1/dep"), "root"),
        (parse("a/a/X/7/dep"), "head"),
        (parse("a/a/X/_/_"), "head"),
        (parse("a/a/X/x/dep"), "not CoNLL-U"),
        (ACTIVE + ACTIVE, "2 sentences"),
    ],
)
def test_a_broken_parse_is_neutral_with_the_reason(kinds, text, reason):
    judgment = fa.Reasoner(taxonomy=kinds).judge(text, ACTIVE)
    assert judgment.label == "neutral" and reason in judgment.steps[0]
