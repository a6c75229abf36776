"""Each rule of English, with a pair that needs it and one that it must not reach. The labels are model-labelled."""

import gc

import pytest

import featurealg as fa

E, C, N = "entailment", "contradiction", "neutral"
IN_BOTH_MODES = {
    "recipient as subject": [
        ("Anna gave Peter a book", "Peter was given a book by Anna", E),
        ("Peter was given a book by Anna", "Anna was given a book by Peter", N),
        ("No student was given a poodle", "No student was given a dog", N),
    ],
    "fancies and fictions": [
        ("In my dream the king died", "The king died", N),
        ("In the movie, a shark eats a man", "A shark eats a man", N),
        ("He acted in a film", "He acted", E),
    ],
    "inverted condition": [("We would be sad had it happened that the king died", "The king died", N)],
    "as long as": [("As long as the sun shines, the kids play", "The kids play", N)],
    "condition as root": [("If you and marco are well, paulo and i are well", "You and marco are well", N)],
    "idiom": [("A man eats a hot dog", "A man eats an animal", N), ("A man eats a hot dog", "A man eats a dog", N)],
    "likeness": [("The child hugs a stuffed bear", "The child hugs a bear", N), ("A stone fell", "A rock fell", E)],
    "superlative": [("The eldest son left", "The eldest relative left", N)],
    "negated owner": [("No girl's dog barks", "No girl's poodle barks", E)],
    "at all": [("I can't swim at all", "I can't swim", E), ("He looked at all poodles", "He looked at all dogs", N)],
    "imagined": [("She imagined a dog running", "A dog is running", N)],
    "admitted": [("The man admitted that he stole the car", "He stole the car", E)],
    "particle with an object": [("Three men are jumping off a tall wall", "Three men are jumping off a wall", E)],
    "verb under a relative": [
        ("A pilot that is helping a nurse is leaving", "A nurse is leaving", N),
        ("A pilot that is helping a nurse is leaving", "A pilot is leaving", E),
        ("A tiger that Rose is calling is leaving", "Rose is calling a tiger", E),
    ],
    "passive as adjective": [("Some milk is being hungrily drunk by a cat", "A cat is drinking milk", E)],
    "noun as adjective": [("There is no kitten drinking milk", "A kitten is drinking fresh milk", C)],
    "participle as noun": [("A man is emptying a container made of plastic", "A man is emptying a container", E)],
    "symbols": [
        ("The x is < 5.", "The x is > 5.", N),
        ("The x is < 5.", "The x is 5.", N),
        ("He paid $5.", "He paid €5.", N),
        ("He paid $5 for a poodle.", "He paid $5 for a dog.", E),
        ("Prices rose.", "Prices rose 5%.", N),
        ("It is 5 degrees.", "It is -5 degrees.", N),
        ("Tom & Ann left.", "Ann left.", E),
    ],
    "listed subjects": [("A man, a woman and two girls are walking on the beach", "A woman is walking", E)],
}
BY_DEFAULT = {
    "verb under a preposition": [
        ("There is no man with a hard hat dancing", "A man is wearing a hard hat and dancing", C),
        ("A girl, who is little, with blond hair is smiling and sitting on a swing", "A little girl is smiling", E),
    ],
    "seen doing": [("I don't want to make new friends", "I don't want to make new friends distracting me", E)],
    "apposition": [("My neighbor, a pilot, bought a boat", "A pilot bought a boat", E)],
    "unspoken agent": [
        ("The thief was caught", "Someone caught the thief", E),
        ("The thief was caught", "A guard caught the thief", N),
    ],
    "clause as noun": [("Sue thinks dogs bark", "Dogs bark", N), ("I wish a dog bit the man", "A dog bit the man", N)],
    "light verb": [("A girl is cheering", "Some cheers are being performed by a girl", E)],
    "epithet": [("A woman saw a pig", "A woman saw a policeman", N), ("A lemur eats", "A primate eats", E)],
    "misleading sense": [("A boy is running", "A man is running", N)],
    "named for a deed": [
        ("A man is riding a bike", "A biker is riding a bike", E),
        ("A man is selling a bike", "A biker is selling a bike", N),
    ],
    "weaker preposition": [
        ("People are sitting against a wall", "People are sitting near a wall", E),
        ("People are sitting near a wall", "People are sitting against a wall", N),
    ],
    "parts": [("A man is standing on the edge of a cliff", "A man is standing on a cliff", E)],
    "looking at": [("A man is watching the sunset", "A man is looking at the sunset", E)],
    "not both": [("Tom doesn't like chess", "Tom doesn't like chess and poker", E)],
    "one verb twice": [("A stranger that didn't speak English spoke to me", "A stranger spoke to me", E)],
}


@pytest.fixture(scope="module")
def reasoners(parser, wordnet):
    return {strict: fa.Reasoner(taxonomy=wordnet, strict=strict) for strict in (False, True)}


@pytest.mark.parametrize(
    ("rule", "strict"), [*((rule, False) for rule in IN_BOTH_MODES | BY_DEFAULT), *((r, True) for r in IN_BOTH_MODES)]
)
def test_a_rule(reasoners, rule, strict):
    cases = (IN_BOTH_MODES | BY_DEFAULT)[rule]
    assert [(*case[:2], reasoners[strict].judge(*case[:2]).label) for case in cases] == cases


def test_the_collector_is_on_between_judgments_and_after_an_error(reasoners):
    next(reasoners[False].judge_all([("A dog barks", "A cat barks")] * 2))
    assert gc.isenabled()
    with pytest.raises(fa.InputError):
        reasoners[False].judge(1, 2)
    assert gc.isenabled()
