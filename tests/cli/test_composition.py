import pytest

import featurealg as fa
from featurealg.cli.composition import open_composition


@pytest.fixture
def clauses(tmp_path):
    path = tmp_path / "clauses.tsv"
    path.write_text("dog\tchase\tcat\t2\n\tfurry\tcat\t1\n")
    return path


@pytest.mark.parametrize("name", [None, "add", "tensor"])
def test_operators_pass_through(pets, name):
    assert open_composition(pets, name) == name


@pytest.mark.parametrize(
    ("name", "phrases", "pattern"),
    [
        ("copy-subject", [], "svo"),
        ("projective", ["dog chase cat", "animal follow animal"], "svo"),
        ("relational", ["furry dog", "dog"], "an"),
    ],
)
def test_the_pattern_is_inferred_where_only_one_fits(pets, clauses, name, phrases, pattern):
    model = open_composition(pets, name, clauses, phrases=phrases)
    assert (model.kind, model.pattern) == (name.replace("-", "_"), pattern)


@pytest.mark.parametrize("phrases", [[], ["dog chase", "cat chase"], ["dog chase", "dog chase cat"]])
def test_otherwise_it_is_asked_for(pets, clauses, phrases):
    with pytest.raises(fa.InputError, match="Give --pattern"):
        open_composition(pets, "projective", clauses, phrases=phrases)


def test_each_model_gets_its_options(pets, clauses, tmp_path):
    mixed = open_composition(pets, "relational", clauses, "sv", mix_verb=True)
    assert mixed(["cat", "chase"]) == 2 * pets["dog"] * pets["cat"] * pets["chase"]
    assert open_composition(pets, "verb_only", pattern="vo")(["chase", "cat"]) == pets["chase"]
    fa.save(fa.Space(pets.matrix[:1], ["dog chase"], pets.features), tmp_path / "holistic.npz")
    fitted = open_composition(pets, "least_squares", pattern="sv", holistic=tmp_path / "holistic.npz")
    assert fitted(["dog", "chase"]).weights == pytest.approx(pets["dog"].weights * 14 / 15)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("projective", {"pattern": "sv"}, "needs --clauses"),
        ("least_squares", {"pattern": "sv"}, "needs --holistic"),
        ("add", {"mix_verb": True}, "--mix-verb does nothing with --compose add"),
        (None, {"pattern": "sv"}, "--pattern does nothing without --compose"),
        ("projective", {"clauses": "c.tsv", "holistic": "h.npz"}, "--holistic does nothing"),
        ("copy_object", {"clauses": "c.tsv", "pattern": "vo"}, "not defined for the pattern vo"),
        ("multiplyy", {}, "Did you mean 'multiply'.*least_squares"),
    ],
)
def test_options_that_do_not_go_together_are_refused(pets, name, options, message):
    with pytest.raises(fa.InputError, match=message):
        open_composition(pets, name, **options)
