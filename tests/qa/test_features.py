import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import featurealg as fa
from featurealg import qa


def columns(ranker, text, *candidates):
    return dict(zip(qa.FEATURES, ranker.features(qa.Question(text, candidates)).T.tolist(), strict=True))


@pytest.mark.parametrize(
    ("text", "statement", "copula"),
    [
        ("When did Nixon die?", "Nixon did die [NUM:date]", False),
        ("when did nixon die", "nixon did die [NUM:date]", False),
        ("WHEN DID NIXON DIE?", "nixon did die [NUM:date]", False),
        ("Who purchased Merrill Lynch?", "[HUM:ind] purchased Merrill Lynch", False),
        ("Can you tell me who wrote Emma?", "[HUM:ind] wrote Emma", False),
        ("Whom did Marie Curie marry?", "Marie Curie did marry [HUM:ind]", False),
        ("Where was Marie Curie born?", "Marie Curie was born [LOC:other]", False),
        ("In what year did the bridge open?", "the bridge did open in [NUM:date] year", False),
        ("How many moons does Mars have?", "Mars does have [NUM:count] moons", False),
        ("Did Austen write Emma?", "Austen did write Emma [ENTY:other]", False),
        ("What is the capital of France?", "the capital of France is [LOC:city]", True),
        ("What's the capital of France?", "the capital of France is [LOC:city]", True),
        ("Why is the sky blue?", "the sky is blue [DESC:reason]", True),
        ("Horus is the god of what?", "Horus is the god of [ENTY:other]", True),
        ("Name the longest river in Peru.", "the longest river in Peru is [LOC:other]", True),
    ],
)
def test_the_affirmed_question(fixed, text, statement, copula):
    assert fixed.explain(qa.Question(text, ["No."])).affirmed == statement
    assert columns(fixed, text, "No.")["copula"] == [copula]


def test_qtcf_tells_the_fine_type_from_the_coarse(fixed):
    found = columns(fixed, "When did Nixon die?", "Nixon died in 1994.", "Nixon had 2 daughters.", "Nixon died.")
    assert found["qtcf"] == [1, 0.5, 0]
    assert found["preposition"] == [1, 0, 0]


def test_a_name_from_the_question_is_no_answer(fixed):
    found = columns(fixed, "Who succeeded Nixon?", "Gerald Ford took over.", "Richard Nixon resigned.")
    assert found["qtcf"] == [1, 0]


def test_a_kind_of_the_focus_noun_is_an_answer(fixed):
    assert columns(fixed, "What sport does she play?", "She plays tennis.", "She plays the flute.")["qtcf"] == [1, 0]


@pytest.mark.parametrize(
    ("text", "sentence", "answers"),
    [
        ("Which submarine sank?", "They raised the submarine Zorblax.", ("Zorblax",)),
        ("What film did she make?", 'She made "Quiet Harbor" there.', ("Quiet Harbor",)),
        ("What is the acronym for it?", "Peter Lund calls it EER.", ("EER",)),
        ("When was it built?", "It was built in the 11th century, and sold this century.", ("the 11th century",)),
        ("How long did it last?", "It began in 1970 and lasted nine months.", ("nine months",)),
    ],
)
def test_answers_that_the_entity_tagger_does_not_mark(fixed, text, sentence, answers):
    assert columns(fixed, text, sentence)["qtcf"] == [1]
    assert fixed.explain(qa.Question(text, [sentence])).answers == answers


def test_qcomp_grades_exact_contained_and_related_matches(fixed):
    found = columns(
        fixed,
        "When did Ford purchase the factory in Ohio?",
        "Ford purchased the factory in Ohio.",
        "Henry Ford bought the old factory.",
        "The factory ruined Ford.",
        "Rain fell.",
    )
    assert found["subject"] == [1, 0.9, 0.75, 0]
    assert found["head"] == [1, 0.5, 0, 0]
    assert found["object"] == [1, 0.9, 0.75, 0]
    assert (found["modifier_1"], found["modifier_2"]) == ([1, 0, 0, 0], [0, 0, 0, 0])


def test_lexsem_counts_shared_lemmas(fixed):
    found = columns(fixed, "Why do dogs chase cats?", "A dog chased a cat.", "Cats chase mice.", "Dogs chase cars.")
    assert found["unigrams"] == pytest.approx([1, 2 / 3, 2 / 3])
    assert (found["bigrams"], found["nouns"], found["verbs"]) == ([1, 0, 0.5], [1, 0.5, 0.5], [1, 1, 1])


def test_wordnet_gives_synonyms_causes_and_entailments(fixed):
    without = qa.AnswerRanker(fa.starter(), wordnet=False)
    for feature, text, sentence in [
        ("synonyms", "Who purchased it?", "Ford bought it."),
        ("verb_links", "When did Nixon die?", "A stroke killed Nixon."),
        ("verb_links", "Where did Nixon sleep?", "Nixon snored loudly."),
    ]:
        assert [columns(ranker, text, sentence)[feature] for ranker in (fixed, without)] == [[1], [0]]


def test_inclusion_features_equal_the_measures(spacy_model, pets):
    found = columns(qa.AnswerRanker(pets), "Why do animals follow?", "The dog chased a car.")
    rows = dict(zip(pets.words, pets.matrix.toarray(), strict=True))

    def share(premise, hypothesis):
        u, v = (sum(rows[word] for word in phrase.split()) for phrase in (premise, hypothesis))
        return u[v > 0].sum() / u.sum()

    assert found["question_in_sentence"] == pytest.approx([share("animal follow", "dog chase car")])
    assert found["sentence_in_question"] == pytest.approx([share("dog chase car", "animal follow")])
    assert found["subject_inclusion"] == found["head_inclusion"] == [1]
    best = [
        max(fa.score(pets[word], pets[asked], "bal_apinc") for word in ("dog", "chase", "car"))
        for asked in ("animal", "follow")
    ]
    rarities = np.log1p([17 / 17, 17 / 6])  # Without counts, by the rows' total weights.
    assert found["word_entailment"] == pytest.approx([np.average(best, weights=rarities)])


def test_a_rare_word_weighs_more_and_an_unknown_name_most(fixed):
    name, rare, common = columns(fixed, "Who gave Zorblax a violin?", "Zorblax left.", "A violin broke.", "We gave.")[
        "rarity_overlap"
    ]
    assert name > rare > common > 0 and name + rare + common == pytest.approx(1)


def test_accents_hyphens_and_case_do_not_hide_a_word(fixed):
    assert columns(fixed, "what is el nino hale-bopp", "El Niño is not Hale Bopp.")["unigrams"] == [1]


def test_typography_changes_no_feature(fixed):
    texts = "Who owns Zoë's café?", "Zoë's café isn't sold to Peter Lund.", "Her café's roof fell in 1994."
    for typed in lambda t: unicodedata.normalize("NFD", t), lambda t: t.replace("'", "’").replace(" ", "\xa0"):
        assert columns(fixed, *map(typed, texts)) == columns(fixed, *texts)


def test_a_pronoun_stands_in_for_the_name(fixed):
    found = columns(fixed, "When did Nixon die?", "He died in 1994.", "Ford died in 2006.")
    assert found["pronoun"][0] > found["pronoun"][1] == 0


def test_candidates_that_agree_support_each_other_but_a_repeat_does_not(fixed):
    texts = "Nixon died in 1994.", "In 1994, Nixon died.", "Nixon died in 1950.", "Nixon died in 1950."
    first, second, *others = columns(fixed, "When did Nixon die?", *texts)["answer_agreement"]
    assert first == second > 0 and others == [0, 0]


ODD_WORDS = "who What how many is did 's the of Name me tell ? . , `` ( 1994 US Zorblax died dog 北京 🙂 \ud800 _ -"
ODD_TEXT = st.lists(st.sampled_from(ODD_WORDS.split()), min_size=1, max_size=7).map(" ".join)


@given(ODD_TEXT, st.lists(ODD_TEXT, min_size=1, max_size=3))
def test_any_text_gives_features_from_0_to_1(fixed, text, candidates):
    features = fixed.features(qa.Question(text, candidates))
    assert features.shape == (len(candidates), len(qa.FEATURES)) and ((features >= 0) & (features <= 1)).all()
