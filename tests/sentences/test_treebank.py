import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

import featurealg as fa


def rows(words):
    return [[*word.split("/"), "_"][:6] for word in words.split(" ")]


def parse(words):
    """Return CoNLL-U for words written as form/lemma/UPOS/head/relation, and perhaps /features."""
    lines = ([str(at), *row[:3], "_", row[5], *row[3:5], "_", "_"] for at, row in enumerate(rows(words), 1))
    return "# text = ...\n" + "".join("\t".join(line) + "\n" for line in lines) + "\n"


def doc(words):
    forms, lemmas, tags, heads, relations, features = map(list, zip(*rows(words), strict=True))
    heads = [int(head) - 1 if head != "0" else at for at, head in enumerate(heads)]
    morphs = [each.strip("_") for each in features]
    return Doc(Vocab(), forms, lemmas=lemmas, pos=tags, heads=heads, deps=relations, morphs=morphs)


ACTIVE = "A/a/DET/2/det poodle/poodle/NOUN/3/nsubj chased/chase/VERB/0/root a/a/DET/5/det cat/cat/NOUN/3/obj"
SAME = {
    "A cat was chased by a dog": [
        "A/a/DET/2/det cat/cat/NOUN/4/nsubj:pass was/be/AUX/4/aux:pass chased/chase/VERB/0/root by/by/ADP/7/case "
        "a/a/DET/7/det dog/dog/NOUN/4/obl",
        "A/a/DET/2/det cat/cat/NOUN/4/nsubjpass was/be/AUX/4/auxpass chased/chase/VERB/0/ROOT by/by/ADP/4/agent "
        "a/a/DET/7/det dog/dog/NOUN/5/pobj",
    ],
    "Bo left without a hat": [
        "Bo/Bo/PROPN/2/nsubj left/leave/VERB/0/root without/without/ADP/5/case a/a/DET/5/det hat/hat/NOUN/2/obl",
        "Bo/Bo/PROPN/2/nsubj left/leave/VERB/0/ROOT without/without/ADP/2/prep a/a/DET/5/det hat/hat/NOUN/3/pobj",
    ],
    "No dog is a cat": [
        "No/no/DET/2/det dog/dog/NOUN/5/nsubj is/be/AUX/5/cop a/a/DET/5/det cat/cat/NOUN/0/root",
        "No/no/DET/2/det dog/dog/NOUN/3/nsubj is/be/AUX/0/ROOT a/a/DET/5/det cat/cat/NOUN/3/attr",
    ],
    "It is not in a box": [
        "It/it/PRON/6/nsubj is/be/AUX/6/cop not/not/PART/6/advmod in/in/ADP/6/case a/a/DET/6/det box/_/NOUN/0/root",
    ],
    "Dogs bark or howl": ["Dogs/dog/NOUN/2/nsubj bark/bark/VERB/0/root or/or/CCONJ/4/cc howl/howl/VERB/2/conj"],
    "There is no dog barking": [
        "There/there/PRON/2/expl is/be/VERB/0/root no/no/DET/4/det dog/dog/NOUN/2/nsubj barking/bark/VERB/4/acl"
    ],
    "Ann Lee is taller than Bo": [
        "Ann/Ann/PROPN/4/nsubj Lee/Lee/PROPN/1/flat is/be/AUX/4/cop taller/tall/ADJ/0/root/Degree=Cmp "
        "than/than/ADP/6/case Bo/Bo/PROPN/4/obl"
    ],
    "Bo has a lot of cats": [
        "Bo/Bo/PROPN/2/nsubj has/have/VERB/0/root a/a/DET/4/det lot/lot/NOUN/2/obj of/of/ADP/6/case "
        "cats/cat/NOUN/4/nmod"
    ],
    "At most three dogs bark": [
        "At/at/ADP/2/case most/most/ADJ/3/nmod three/three/NUM/4/nummod dogs/dog/NOUN/5/nsubj bark/bark/VERB/0/root"
    ],
}


@pytest.mark.parametrize("text", SAME)
def test_text_docs_and_conllu_give_one_meaning(reasoner, text):
    meaning = reasoner.meaning(text)
    given = [each for words in SAME[text] for each in (parse(words), parse(words).replace("\n", "\r\n"), doc(words))]
    assert not meaning.opaque and [reasoner.meaning(each) for each in given] == [meaning] * len(given)


@pytest.mark.parametrize("form", [parse, doc])
@pytest.mark.parametrize(
    ("words", "hypothesis"),
    [
        ("Bo/Bo/PROPN/4/nsubj is/be/AUX/4/cop allegedly/allegedly/ADV/4/advmod rich/rich/ADJ/0/root", "Bo is rich"),
        (
            "Bo/Bo/PROPN/5/nsubj is/be/AUX/5/cop hardly/hardly/ADV/5/advmod a/a/DET/5/det poet/poet/NOUN/0/root",
            "Bo is a poet",
        ),
        (
            "Bo/Bo/PROPN/2/nsubj walked/walk/VERB/0/root rather/rather/ADV/5/cc than/than/ADP/3/fixed "
            "ran/run/VERB/2/conj",
            "Bo ran",
        ),
        (
            "Bo/Bo/PROPN/2/nsubj smiled/smile/VERB/0/root as/as/SCONJ/6/mark if/if/SCONJ/3/fixed Cy/Cy/PROPN/6/nsubj "
            "won/win/VERB/2/advcl",
            "Cy won",
        ),
        (
            "Bo/Bo/PROPN/2/nsubj met/meet/VERB/0/root a/a/DET/4/det man/man/NOUN/2/obj who/who/PRON/7/obl "
            "Cy/Cy/PROPN/7/nsubj voted/vote/VERB/4/acl:relcl against/against/ADP/5/case",
            "Cy voted for a man",
        ),
        (
            "The/the/DET/2/det myth/myth/NOUN/6/nsubj:outer is/be/AUX/6/cop that/that/SCONJ/6/mark Bo/Bo/PROPN/6/nsubj "
            "won/win/VERB/0/root",
            "Bo won",
        ),
        ("Bo/Bo/PROPN/3/nsubj is/be/AUX/3/cop richer/rich/ADJ/0/root/Degree=Cmp", "Bo is rich"),
    ],
    ids=range(7),
)
def test_what_a_parse_hedges_does_not_follow(reasoner, form, words, hypothesis):
    assert reasoner.judge(form(words), hypothesis).label == "neutral"


def test_white_space_in_a_doc_means_nothing(reasoner):
    words = "At/at/ADP/2/advmod most/most/ADJ/4/advmod \n/_/SPACE/2/dep three/three/NUM/5/nummod dogs/dog/NOUN/6/nsubj"
    assert reasoner.meaning(doc(f"{words} bark/bark/VERB/0/ROOT")) == reasoner.meaning("At most three dogs bark")


def test_a_parse_may_hold_several_premises(reasoner):
    judgment = reasoner.judge(parse(ACTIVE) + parse(SAME["No dog is a cat"][0]), "A dog chased an animal")
    assert (judgment.label, judgment.used) == ("entailment", ("A poodle chased a cat",))


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (parse("a/a/X/2/dep b/b/X/1/dep"), "root"),
        (parse("a/a/X/7/dep"), "head"),
        (parse("a/a/X/_/_"), "head"),
        (parse("a/a/X/x/dep"), "not CoNLL-U"),
        (Doc(Vocab(), ["Bo", "won"]), "no parse"),
    ],
    ids=range(5),
)
def test_a_broken_parse_is_unread_with_the_reason(reasoner, given, reason):
    judgment = reasoner.judge(given, parse(ACTIVE))
    assert judgment.basis == "unread" and reason in judgment.steps[0]


def test_a_span_is_taken_as_spacy_parsed_it(parser):
    from featurealg.english.spacy_model import pipeline

    span = list(pipeline()("It rained. A non-smoker bought a poodle.").sents)[1]
    labels = fa.Reasoner().predict([(span, "A non-smoker bought a dog."), (span, "A smoker bought a poodle.")])
    assert list(labels) == ["entailment", "neutral"]
