import pytest

import featurealg as fa


def test_a_passive_has_the_vector_of_its_active(pets):
    expected = fa.compose([pets["dog"], pets["chase"], pets["cat"]], "tensor")
    assert fa.sentence_vector(pets, "A dog chased the cat.", "tensor") == expected
    assert fa.sentence_vector(pets, "The cat was chased by a dog.", "tensor") == expected
    assert fa.sentence_vector(pets, "The cat chased a dog.", "tensor") != expected


def test_an_operator_follows_the_tree(pets):
    mix = fa.operator(lambda u, v: u + 2 * v)
    expected = mix(mix(pets["dog"], pets["follow"]), mix(pets["cat"], pets["car"]))
    assert fa.sentence_vector(pets, "The dog followed the cat car.", mix) == expected


def test_inclusion_lifts_to_the_sentence(pets):
    u, v = (fa.sentence_vector(pets, text, "multiply") for text in ("A dog chases a cat", "An animal follows a cat"))
    assert u.support and fa.score(u, v, "weeds_prec") == 1


def test_a_verb_model_gets_the_main_clause(pets):
    model = fa.VerbModel(pets, [("dog", "chase", "cat", 1)], "copy_subject", pattern="svo")
    assert fa.sentence_vector(pets, "The old cat was chased by a dog.", model) == model(["dog", "chase", "cat"])
    with pytest.raises(fa.InputError, match="no single object"):
        fa.sentence_vector(pets, "A dog sleeps.", model)


def test_unknown_words_raise_or_are_skipped(pets):
    with pytest.raises(fa.UnknownWordError, match="sleep"):
        fa.sentence_vector(pets, "A dog sleeps.")
    assert fa.sentence_vector(pets, "A dog sleeps.", missing="skip") == pets["dog"]
    with pytest.raises(fa.InputError, match="no words"):
        fa.sentence_vector(pets, "")
