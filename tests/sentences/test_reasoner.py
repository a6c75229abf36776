import itertools
import pickle
import subprocess
import sys
import types

import pandas as pd
import pytest

import featurealg as fa
from featurealg.english import parsing, spacy_model
from featurealg.logic import solver

E, C, N = "entailment", "contradiction", "neutral"
BY_LOGIC = [
    ("A poodle barks", "A dog barks", E),
    ("A dog barks", "A poodle barks", N),
    ("No dog barks", "No poodle barks loudly", E),
    ("No poodle barks", "No dog barks", N),
    ("Every dog hunts", "Every poodle hunts", E),
    ("Every poodle hunts", "Every dog hunts", N),
    ("Most dogs bark.", "Most poodles bark.", N),
    ("Most dogs chase cats.", "Most dogs follow animals.", E),
    ("Exactly two dogs bark.", "Exactly two animals bark.", N),
    ("At least three poodles bark.", "At least two dogs bark.", E),
    ("Fewer than three dogs bark.", "At most two poodles bark.", E),
    ("No man left without a poodle.", "No man left without a dog.", E),
    ("A dog chases a cat", "A cat chases a dog", N),
    ("A dog chased a cat.", "A cat was followed by a dog.", E),
    ("A dog chased a cat.", "A dog was chased by a cat.", N),
    ("The dog that the cat chased barks.", "The cat chased a dog.", E),
    ("A dog barks or howls.", "A dog barks.", N),
    ("If a dog barks, the cat runs.", "If a poodle barks, the cat runs.", E),
    ("If a dog barks, the cat runs.", "The cat runs.", N),
    ("She bought a fake gun.", "She bought a gun.", N),
    ("He denied that the dog barked.", "The dog barked.", N),
    ("He knows that the dog barked.", "The dog barked.", E),
    ("She refused to buy a dog.", "She refused to buy a poodle.", E),
    ("Not every dog barks.", "Some dog does not bark.", E),
    ("There is no dog sleeping.", "A poodle is sleeping.", C),
    ("Every dog barks.", "Some poodle does not bark.", C),
    ("Some dogs bark.", "Some dogs do not bark.", N),
    ("It is false that the king died.", "The king died.", C),
    ("It is likely that the king died.", "The king died.", N),
    ("It is clear that the king died.", "The king died.", E),
    ("She speaks French but not German.", "She speaks German.", C),
    ("The study found 0 errors.", "The study found errors.", C),
    ("Rex is a poodle. Every dog barks.", "Rex barks.", E),
    ("Guests are users. Admins can delete files.", "Guests can delete files.", N),
    ("Guests are users. Users can delete files.", "Guests can delete files.", E),
    ("If something is big then it is heavy. The box is big.", "The box is heavy.", E),
    ("If something is big then it is heavy. The box is heavy.", "The box is big.", N),
    ("Dogs cannot fly.", "Poodles cannot fly.", E),
    ("Poodles cannot fly.", "Dogs cannot fly.", N),
    ("It took 200 ms.", "It took less than half a second.", E),
    ("The dose is 500 mg.", "The dose is 0.5 g.", E),
    ("The dose is 500 mg.", "The dose is 50 mg.", C),
    ("The lease was signed in 2021.", "The lease was signed after 2019.", E),
    ("The lease was signed on 3 May 2021.", "The lease was signed in May 2021.", E),
    ("Ann is taller than Bo. Bo is taller than Cy.", "Ann is taller than Cy.", E),
    ("Ann is taller than Bo.", "Ann is tall.", N),
    ("Ann is 30 years old. Bo is 20 years old.", "Bo is older than Ann.", C),
    ("The pump shall stop.", "The pump must stop.", E),
    ("The pump must stop.", "The pump may stop.", E),
    ("The pump shall stop.", "The pump shall not stop.", C),
    ("The pump shall stop.", "The pump may not stop.", C),
    ("Ann must pay.", "Ann pays.", N),
    ("Ann swam. So did Bo.", "Bo swam.", E),
    ("Only admins can reset passwords. Bo can reset passwords.", "Bo is an admin.", E),
]


@pytest.mark.parametrize("strict", [False, True])
def test_what_follows_by_logic_is_found_in_both_modes(kinds, strict):
    judgments = fa.Reasoner(taxonomy=kinds, strict=strict).judge_all([case[:2] for case in BY_LOGIC])
    found = [(*case[:2], each.label, each.assumptions) for case, each in zip(BY_LOGIC, judgments, strict=True)]
    assert found == [(*case, ()) for case in BY_LOGIC]


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label", "assumed"),
    [
        ("A man is running", "A man is not running", C, 'the same "man"'),
        ("The dog is happy.", "The dog is unhappy.", C, "nothing is both"),
        ("A man is wearing a hat and smiling", "A man in a hat is smiling", E, "to wear"),
        ("The black dog barked.", "The dog barked.", E, '"the dog"'),
        ("Bo has three cats.", "Bo has five cats.", C, "is exact"),
        ("Every dog barks.", "Some dog barks.", E, "there is such a thing"),
        ("Bo bought a kitchen chair.", "Bo bought a chair.", E, "is a kind of"),
        ("Bo found a quarter.", "Bo found a coin.", E, "less common sense"),
        ("Bo visited Paris.", "Bo visited a city.", E, "the taxonomy lists"),
        ("The drug is not safe.", "The drug is not safe for adults.", E, "only narrows"),
        ("Bo rang a bell. It was loud.", "A bell was loud.", E, '"it" is'),
    ],
)
def test_the_default_names_what_it_assumes(reasoner, premise, hypothesis, label, assumed):
    judgment = reasoner.judge(premise, hypothesis)
    assert judgment.label == label and [assumed in each for each in judgment.assumptions] == [True]
    assert fa.Reasoner(strict=True).judge(premise, hypothesis).label == N


def test_a_proof_by_edits_shows_polarities_and_steps(kinds):
    judgment = fa.Reasoner(taxonomy=kinds).judge("Every dog barks loudly", "Every poodle barks")
    assert (judgment.premise, judgment.hypothesis) == ("Every dog↓ barks↑ loudly↑.", "Every poodle↓ barks↑.")
    assert (judgment.score, judgment.basis, judgment.used) == (1, "proof", ("Every dog barks loudly",))
    narrowed = '"dog" narrows to "poodle" at a downward position: poodle → dog'
    assert judgment.steps == (narrowed, 'drop "loudly" at an upward position')


@pytest.mark.parametrize("join", [list, " ".join])
def test_only_the_premises_that_are_needed_are_used(reasoner, join):
    premises = ["Cats purr.", "Rex is a poodle.", "Bo is tall.", "Every dog barks."]
    assert reasoner.judge(join(premises), "Rex barks.").used == ("Rex is a poodle.", "Every dog barks.")


def test_premises_that_conflict_prove_nothing(reasoner):
    judgment = reasoner.judge("Ann left. Bo sang. Ann did not leave.", "Bo sang.")
    assert (judgment.label, judgment.conflict) == (N, ("Ann left.", "Ann did not leave."))
    assert reasoner.judge("Ann left and Ann did not leave.", "Ann left and sang.").label == N


def test_every_sentence_of_a_hypothesis_must_follow(reasoner):
    hypotheses = ["Bo sang. Ann left.", "Bo sang. Cy left.", "Cy left. Bo did not sing."]
    assert list(reasoner.predict([("Ann left. Bo sang.", each) for each in hypotheses])) == [E, N, C]


def test_a_counterexample_is_a_small_world(reasoner):
    judgment = reasoner.judge("A dog chases a cat", "A cat chases a dog")
    world = judgment.world
    assert judgment.basis == "counterexample" and len(world.members) == 3 and not world["dog"] & world["cat"]
    assert reasoner.meaning("A dog chases a cat").holds(world) and not reasoner.meaning("A cat chases a dog").holds(
        world
    )


@pytest.mark.parametrize("pair", [("A dog barks", "A dog howls"), ("Bo has a fake gun", "Bo has a gun")])
def test_there_is_no_counterexample_where_knowledge_may_be_lacking(reasoner, pair):
    judgment = reasoner.judge(*pair)
    assert (judgment.label, judgment.basis, judgment.world) == (N, "none", None)


def test_a_meaning_prints_as_sets(reasoner):
    assert str(reasoner.meaning("Every dog chases a cat")) == "dog ⊆ subject(chase ∩ object⁻¹(cat))"
    assert str(reasoner.meaning("No brown dog barks or howls")) == "dog ∩ brown ∩ (subject(bark) ∪ subject(howl)) = ∅"
    assert reasoner.meaning("Bo has a fake gun").opaque == ("fake gun",)
    with pytest.raises(fa.InputError, match="no words"):
        reasoner.meaning("")
    with pytest.raises(fa.InputError, match="takes a world"):
        reasoner.meaning("Bo sings").holds(None)


def test_a_solver_at_its_limit_gives_no_answer_and_the_batch_goes_on(monkeypatch):
    monkeypatch.setattr(solver, "_MOST_WORK", 1)
    hard, easy = fa.Reasoner().judge_all(
        [("Rex is a dog. Every dog barks.", "Rex barks."), ("A poodle barks", "A dog barks")]
    )
    assert (hard.label, hard.basis, hard.steps[0], easy.label) == (N, "none", "the solver reached its limit", E)


def test_the_limit_on_length_is_for_each_sentence(reasoner):
    text = " ".join(f"Box {number} is red." for number in range(300))
    assert reasoner.judge(text, "Box 217 is red.").used == ("Box 217 is red.",)


def test_a_model_takes_only_what_logic_leaves_open():
    asked = []

    def model(pairs):
        asked.extend(pairs)
        return [[0.8, 0.1, 0.1]] * len(pairs)

    pairs = [
        ("No dog barks", "A poodle barks"),
        ("A dog barks", "A poodle barks"),
        ("Bo dined", "Bo was hungry"),
        ("", "Bo ate"),
    ]
    reasoner = fa.Reasoner(model=model)
    judgments = list(reasoner.judge_all(pairs))
    assert [(j.label, j.basis) for j in judgments] == [(C, "proof"), (N, "counterexample"), (E, "model"), (N, "unread")]
    assert asked == [pairs[2]] and 0.5 <= judgments[2].score < 0.9 and list(reasoner.predict(pairs)) == [C, N, E, N]
    assert [j.basis for j in reasoner.judge_all(pairs[1:3], counterexamples=False, model=False)] == ["none", "none"]


def test_scores_are_graded_and_agree_with_labels(kinds):
    reasoner, pairs = fa.Reasoner(taxonomy=kinds), [case[:2] for case in BY_LOGIC]
    assert list(reasoner.decision_function(pairs) >= 0.5) == list(reasoner.predict(pairs) == E)
    hypotheses = ["A dog sleeps.", "A big dog sleeps.", "Three old women are singing hymns in a church."]
    first, second, third = reasoner.decision_function([("A poodle sleeps.", text) for text in hypotheses])
    assert first > 0.5 > second > third > 0


@pytest.mark.parametrize("strict", [False, True])
def test_a_space_says_which_word_is_included(pets, strict):
    pairs = [("A dog sleeps.", "An animal sleeps."), ("No dog sleeps.", "No animal sleeps.")]
    pairs += [("A dog sleeps.", "A car sleeps."), ("A poodle sleeps.", "A dog sleeps.")]
    assert list(fa.Reasoner(pets, strict=strict).predict(pairs)) == [E, N, N, N]
    both = fa.Reasoner(pets, taxonomy=fa.Taxonomy([("poodle", "dog")]), strict=strict)
    assert list(both.predict(pairs)) == [E, N, N, E]


def test_graded_inclusion_is_an_assumption():
    space, pair = (
        fa.Space.from_dict({"pup": {"fur": 9, "yip": 1}, "dog": {"fur": 5, "bark": 5}}),
        ("A pup sleeps", "A dog sleeps"),
    )
    assert (
        "90%" in fa.Reasoner(space).judge(*pair).assumptions[0]
        and fa.Reasoner(space, strict=True).judge(*pair).label == N
    )


def test_names_degrees_and_plurals_meet_the_right_senses(reasoner):
    pairs = [
        ("Bo visited Turkey.", "Bo visited a bird."),
        ("Bo is richer.", "Bo is rich."),
        ("Bo met John.", "Bo met a room."),
    ]
    assert list(reasoner.predict(pairs)) == [N, N, N]
    assert fa.Reasoner(taxonomy=fa.Taxonomy([("Poodles", "Dogs")])).judge("A poodle barks", "A dog barks").label == E


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        *((blank, "no words") for blank in ("", " ?! ", None, pd.NA, float("nan"), [])),
        *((long, "limit") for long in ("dog " * 200, "a" * 10**5, "A dog barks" + "!" * 8000)),
    ],
    ids=range(9),
)
def test_a_sentence_that_cannot_be_read_does_not_stop_a_batch(reasoner, sentence, reason):
    bad, good = reasoner.judge_all([(sentence, "A dog barks"), ("A poodle barks", "A dog barks")])
    assert (bad.label, bad.score, bad.basis, good.label) == (N, 0, "unread", E) and reason in bad.steps[0]


def test_an_unreadable_premise_is_left_out_and_named(reasoner):
    judgment = reasoner.judge(["dog " * 200, "A poodle barks"], "A dog barks")
    assert judgment.label == E and "left out" in judgment.steps[-1]


def test_any_sentence_entails_itself_with_no_parse(reasoner):
    text = "Colorless ideas (n = 4), if ever green, sleep — don't they?"
    assert reasoner.judge(text, text.replace("don't", "do not")).label == E


@pytest.mark.parametrize("pairs", ["ab", ("A dog barks", "A cat barks"), [("a", "b", "c")], [(1, 2)], 3])
def test_what_is_not_pairs_is_refused(reasoner, pairs):
    with pytest.raises(fa.InputError, match=r"pair|sentence"):
        reasoner.predict(pairs)


@pytest.mark.parametrize("kind", [bytes, frozenset, types.MappingProxyType])
def test_two_things_in_no_order_are_no_pair(reasoner, kind):
    with pytest.raises(fa.InputError, match="pairs must be"):
        reasoner.predict([kind({1: "A dog barks", 2: "A cat barks"})])


def test_a_frame_must_have_its_premise_first(reasoner):
    frame = pd.DataFrame({"hypothesis": ["A dog barks", None], "premise": ["A poodle barks"] * 2})
    with pytest.raises(fa.InputError, match="premise comes first"):
        reasoner.predict(frame)
    assert list(reasoner.predict(frame[["premise", "hypothesis"]])) == [E, N]


def test_strict_is_true_or_false():
    with pytest.raises(fa.InputError, match="True or False"):
        fa.Reasoner(strict="no")


def test_an_endless_stream_is_judged_as_it_comes(reasoner):
    assert (
        next(reasoner.judge_all(itertools.repeat(("A poodle barks", "A dog barks")), counterexamples=False)).label == E
    )


def test_it_can_be_pickled():
    reasoner = pickle.loads(pickle.dumps(fa.Reasoner(strict=True)))
    judgments = list(reasoner.judge_all([("An eagle hunts", "A bird hunts"), ("A bird hunts", "An eagle hunts")]))
    assert [each.label for each in judgments] == [E, N] and pickle.loads(pickle.dumps(judgments)) == judgments


def test_a_plain_pair_loads_no_parser_solver_or_compiler():
    script = "import sys, featurealg as fa; fa.Reasoner().judge('No dog barks', 'No poodle barks'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"spacy", "z3", "numba", "pint"}.isdisjoint(loaded)


def test_without_spacy_a_hard_sentence_gets_the_install_command(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(parsing, "pipeline", spacy_model.pipeline.__wrapped__)
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(fa.MissingDependencyError, match="spacy download"):
        fa.Reasoner().judge("Does a dog bark?", "A cat barks")
