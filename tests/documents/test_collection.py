import pickle

import pytest

import featurealg as fa
from featurealg.documents import auditing
from featurealg.sentences import reading


def names(passages):
    return [passage.document for passage in passages]


def pairs(frame):
    return list(zip(frame["first"], frame["second"], frame.relation, strict=True))


class Model:
    """Gives each pair the same probabilities, and remembers what it was asked."""

    def __init__(self, *probabilities):
        self.probabilities, self.asked = probabilities, []

    def __call__(self, pairs):
        self.asked += pairs
        return [self.probabilities] * len(pairs)


def test_a_proof_names_its_passage():
    finding = fa.Documents({"pets": "Cats purr.\n\nA brown poodle\nbarked.", "shop": "A bell rang."}).check(
        "A dog barked"
    )
    assert isinstance(finding, fa.Judgment)
    assert (finding.label, finding.basis, finding.outcome) == ("entailment", "proof", "supported")
    assert finding.evidence == (fa.Passage("pets", 3, "A brown poodle barked."),)


def test_a_contradiction():
    finding = fa.Documents(["Guests shall not delete files.", "Guests may read files."]).check(
        "Guests must delete files."
    )
    assert (finding.label, names(finding.opposing), finding.supporting) == ("contradiction", [0], ())


def test_without_a_judgment_the_closest_passages_are_given():
    documents = fa.Documents(["Zinc rusts.", "The pump is old.", "The pump in the cellar is old.", "Pumps hum."])
    finding = documents.check("The pump in the cellar leaks.", k=2)
    assert (finding.label, finding.basis, finding.outcome) == ("neutral", "none", "open")
    assert (names(finding.evidence)[0], len(finding.evidence)) == (2, 2)
    assert documents.check("Zorbs frobnicate.").evidence == fa.Documents([]).check("Zinc rusts.").evidence == ()


def test_a_proof_chains_documents_and_is_given_whole():
    texts = {
        "a": "Rex is a poodle.",
        "b": "Tom is a cat.",
        "c": "Every dog is a guard.",
        "d": "Every guard needs a badge.",
    }
    finding = fa.Documents(texts).check("Rex needs a badge.", k=1)
    assert (finding.label, sorted(names(finding.evidence))) == ("entailment", ["a", "c", "d"])
    assert fa.Documents(texts).check("Tom needs a badge.").label == "neutral"


@pytest.mark.parametrize(
    ("texts", "supporting", "opposing"),
    [
        (["Rex barks.", "Rex does not bark."], [0], [1]),
        (["Rex barks.", "Rex is a cat.", "No cat barks."], [0], [1, 2]),
        (["Rex is a pet.", "Every pet barks.", "Rex is a cat.", "No cat barks."], [0, 1], [2, 3]),
        (["Rex is a pet.", "Every pet barks.", "Rex is not a pet."], [0, 1], [2]),
    ],
)
def test_both_sides_of_a_disagreement_are_shown(texts, supporting, opposing):
    finding = fa.Documents(texts).check("Rex barks.", k=1)
    assert (finding.label, finding.outcome) == ("neutral", "disputed")
    assert (sorted(names(finding.supporting)), sorted(names(finding.opposing))) == (supporting, opposing)
    assert sorted(finding.conflict) == sorted(passage.text for passage in finding.evidence) == sorted(texts)


def test_a_conflict_elsewhere_does_not_block_a_proof():
    finding = fa.Documents(["Rex is a pet.", "Every pet barks.", "Rex is old.", "Rex is not old."]).check("Rex barks.")
    assert (finding.label, sorted(names(finding.evidence))) == ("entailment", [0, 1])


def test_a_quotation_is_entailed_however_odd():
    pytest.importorskip("en_core_web_sm")
    odd = "Of 12 (± 3; cf. ibid.) none — or so ≥ half said — were, p < .05, it."
    finding = fa.Documents([f"Zinc rusts. {odd}", odd]).check(odd)
    assert (finding.label, sorted(names(finding.evidence))) == ("entailment", [0, 1])


def test_what_cannot_be_read_is_named():
    endless = "Rex barks" + " and barks" * 300 + "."
    documents = fa.Documents([endless, "Rex does not bark at night."])
    assert documents.check(endless).outcome == "supported"
    assert documents.check(f"Old {endless}").basis == documents.check(" ").basis == "unread"
    assert documents.check("Rex barks.").steps[1].startswith("0:1 cannot be read: ")
    with pytest.warns(fa.FeatureAlgWarning, match="1 of the sentences .* 0:1"):
        fa.Documents([endless, "Rex barks."]).audit()


def test_every_sentence_of_a_claim_must_hold():
    documents = fa.Documents(["Rex barks.", "Tom does not purr.", "Ann sings."])
    findings = list(documents.check_all(["Rex barks. Ann sings.", "Rex barks. Tom purrs.", "Rex barks. Bo skis."]))
    assert [finding.outcome for finding in findings] == ["supported", "contradicted", "open"]
    assert names(findings[0].evidence) == [0, 2]


def test_a_reasoner_without_a_taxonomy(pets):
    documents = fa.Documents(["A dog barks."], reasoner=fa.Reasoner(pets))
    assert documents.check("An animal barks.").label == "entailment"


def test_documents_can_be_sent_to_another_process():
    documents = fa.Documents(["Rex is a poodle.", "Dogs bark."])
    finding = documents.check("Rex barks.")
    assert pickle.loads(pickle.dumps(documents)).check("Rex barks.") == finding
    assert len(finding.supporting) == 2


def test_only_candidates_are_parsed(monkeypatch):
    parsed, parse_all = [], reading.parse_all
    monkeypatch.setattr(reading, "parse_all", lambda sentences: parsed.extend(sentences) or parse_all(sentences))
    documents = fa.Documents([*(f"Zinc sheet {number} rusts." for number in range(100)), "A small poodle howled."])
    assert not parsed
    assert documents.check("A dog howled.").label == "entailment"
    assert 1 <= len(parsed) <= 10


def test_the_model_is_asked_only_what_logic_leaves_open():
    model = Model(0.8, 0.1, 0.1)
    documents = fa.Documents(["Rex is a poodle.", "The firm made a profit."], reasoner=fa.Reasoner(model=model))
    assert (documents.check("Rex is a dog.").basis, model.asked) == ("proof", [])
    finding = documents.check("The firm is thriving.")
    assert (finding.label, finding.basis, names(finding.evidence)[0]) == ("entailment", "model", 1)


def test_a_model_cannot_oppose_a_claim_with_an_unrelated_passage():
    documents = fa.Documents(["The firm made a profit."], reasoner=fa.Reasoner(model=Model(0.02, 0.96, 0.02)))
    assert documents.check("The firm zorbled every quux in Paris.").label == "neutral"
    assert documents.check("The firm's profit was zero.").label == "contradiction"
    assert documents.check("The firm zorbled.").label == "contradiction"
    documents.reasoner.model.function.probabilities = (0.1, 0.8, 0.1)
    assert documents.check("The firm zorbled.").label == "neutral"


RULES = {
    "R1": "The system shall log errors.",
    "R2": "The system must log errors.",
    "R3": "The system shall encrypt backups. The valve shall be blue.",
    "R4": "The system shall not encrypt backups.",
    "R5": "A dog guards the gate.",
    "R6": "A big poodle guards the gate.",
    "R7": "The valve shall be blue.",
}


def test_an_audit():
    calls = []
    frame = fa.Documents(RULES).audit(progress=lambda *call: calls.append(call))
    assert pairs(frame) == [
        ("R3", "R4", "contradicts"),
        ("R1", "R2", "same"),
        ("R3", "R7", "same"),
        ("R6", "R5", "entails"),
    ]
    assert (frame.first_text[0], frame.second_text[0]) == ("The system shall encrypt backups.", RULES["R4"])
    assert set(frame.basis) == {"proof"}
    assert calls[-1][0] == calls[-1][1] > 0


@pytest.mark.parametrize("texts", [[], ["Zinc rusts."], ["None", "None"], ["We are here.", "They are here."]])
def test_an_audit_that_finds_nothing_has_its_columns(texts):
    frame = fa.Documents(texts).audit()
    assert (len(frame), tuple(frame.columns)) == (0, auditing.COLUMNS)


def test_copies_are_all_paired_unless_they_are_many(monkeypatch):
    documents = fa.Documents(["Rex barks."] * 3 + ["Rex does not bark."])
    assert len(documents.audit()) == 6
    monkeypatch.setattr(auditing, "MAX_PARTNERS", 2)
    assert [pair[:2] for pair in pairs(documents.audit()) if pair[2] == "same"] == [(0, 1), (0, 2)]


def test_an_audit_with_a_model_says_which_pairs_rest_on_it():
    texts = [RULES["R1"], RULES["R2"], "The clerk signed the zorb.", "The clerk zorbed the sign."]
    model = Model(0.8, 0.1, 0.1)
    frame = fa.Documents(texts, reasoner=fa.Reasoner(model=model)).audit()
    assert (pairs(frame), list(frame.basis)) == ([(0, 1, "same"), (2, 3, "same")], ["proof", "model"])
    assert sorted(model.asked) == sorted([tuple(texts[2:]), tuple(texts[:1:-1])])
