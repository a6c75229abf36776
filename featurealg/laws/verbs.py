"""The features of each verb model, in terms of the subjects Sᵢ and objects Oᵢ that the verb was seen with."""

# ruff: noqa: E741 (O is the paper's name for the objects)

import numpy as np
from scipy import optimize

from featurealg.algebra.composition import compose, contract
from featurealg.algebra.labels import Names
from featurealg.algebra.space import Space, wrap_space
from featurealg.algebra.support import Support, restricted_union
from featurealg.algebra.vector import Vector, features_of, stack
from featurealg.algebra.weighting import normalize
from featurealg.laws import cases
from featurealg.laws.notation import ANY_SIGN, Words, array, close, dense_rows, features, meets, of_any_sign, union, vec
from featurealg.laws.record import Chapter, Claim
from featurealg.phrases.least_squares import LeastSquaresModel
from featurealg.phrases.verbs import KINDS, VerbModel, needs_clauses
from featurealg.runtime.blocks import Array

CHAPTER = Chapter("Verb models")
law, refuted = CHAPTER.law, CHAPTER.refuted
intransitive = cases.joined(cases.arguments(1), cases.words(1))
transitive = cases.joined(cases.arguments(2), cases.words(2))


def _space(rows: dict[str, Vector]) -> Space:
    vectors = list(rows.values())
    return wrap_space(stack(vectors), Names(rows), features_of(vectors[0]))


def phrase(kind: str, pattern: str, S: Words, O: Words, s: Vector, o: Vector, verb: Vector | None = None) -> Vector:
    """Return what `VerbModel` makes of a phrase whose verb was seen with each Sᵢ and Oᵢ, mixing `verb` in if given."""
    rows = {f"{role}{i}": noun for role, nouns in (("S", S), ("O", O)) for i, noun in enumerate(nouns)}
    space = _space(rows | {"s": s, "o": o} | ({} if verb is None else {"v": verb}))
    seen = [(f"S{i}" if S else "", "v", f"O{i}" if O else "", 1) for i in range(max(len(S), len(O)))]
    return VerbModel(space, seen, kind, pattern=pattern, mix_verb=verb is not None)(list(pattern.replace("an", "vo")))


def sv(kind: str, S: Words, s: Vector) -> Vector:
    return phrase(kind, "sv", S, [], s, s)


def vo(kind: str, O: Words, o: Vector, pattern: str = "vo") -> Vector:
    return phrase(kind, pattern, [], O, o, o)


def svo(kind: str, S: Words, O: Words, s: Vector, o: Vector) -> Vector:
    return phrase(kind, "svo", S, O, s, o)


def _gated(nouns: Words, gates: Words, argument: Vector) -> Support:
    """Return ⋃{F(nouns[i]) : F(gates[i]) meets F(argument)}."""
    return restricted_union([noun.support for noun in nouns], [meets(gate, argument) for gate in gates])


def _fits(nouns: Words, argument: Vector) -> bool:
    return any(meets(noun, argument) for noun in nouns)


def _both_fit(S: Words, O: Words, s: Vector, o: Vector) -> bool:
    return any(meets(Si, s) and meets(Oi, o) for Si, Oi in zip(S, O, strict=True))


def _gives_features(kind: str) -> Claim:
    return lambda *case: svo(kind, *case).support


@law("F(sv) = ⋃F(Sᵢ) ∩ F(s)", "§4.3", intransitive, matters=_fits)
def relational_sv(S: Words, s: Vector) -> bool:
    return sv("relational", S, s).support == union(Si.support for Si in S) & s.support


@law("F(vo) = F(an) = ⋃F(Oᵢ) ∩ F(o)", "§4.3", intransitive, matters=_fits)
def relational_vo(O: Words, o: Vector) -> bool:
    expected = union(Oi.support for Oi in O) & o.support
    return vo("relational", O, o).support == vo("relational", O, o, "an").support == expected


@law("F(svo) = ⋃(F(Sᵢ) ∩ F(s)) × (F(Oᵢ) ∩ F(o))", "§4.3", cases.narrow(transitive, 40), matters=_both_fit)
def relational_svo(S: Words, O: Words, s: Vector, o: Vector) -> bool:
    products = ((Si.support & s.support).product(Oi.support & o.support) for Si, Oi in zip(S, O, strict=True))
    return svo("relational", S, O, s, o).support == union(products)


@refuted("F(sv) = ⋃F(Sᵢ) ∩ F(s)", "§4.3", (array([1], [-1]), array(1)), instead=relational_sv, given=ANY_SIGN)
def signed_relational_sv(S: Array, s: Array) -> bool:
    return features(S.sum(axis=0) * s) == features(S.any(axis=0)) & features(s)


@law("s × Σ Sᵢ ⊗ Sᵢ = Σ⟨Sᵢ, s⟩Sᵢ, and vo alike", "Eq 17-19", cases.narrow(intransitive), matters=_fits)
def projective_is_a_matrix(S: Words, s: Vector) -> bool:
    product = contract(dense_rows(S).T @ dense_rows(S), s)
    return close(sv("projective", S, s), product) and close(vo("projective", S, s), product)


def _cube(S: Array, O: Array) -> Array:
    return np.asarray(np.einsum("ni,nj,nk->ijk", S, (S + O) / 2, O))


@law(
    "s × (Σ Sᵢ ⊗ (Sᵢ + Oᵢ)/2 ⊗ Oᵢ) × o = Σ⟨Sᵢ, s⟩⟨Oᵢ, o⟩(Sᵢ + Oᵢ)/2",
    "Eq 20",
    cases.narrow(transitive),
    matters=_both_fit,
)
def projective_is_a_cube(S: Words, O: Words, s: Vector, o: Vector) -> bool:
    return close(svo("projective", S, O, s, o), contract(_cube(dense_rows(S), dense_rows(O)), s, o))


@law("the matrix and the cube give those sums", "Eq 17-20", cases.signed(transitive), given=ANY_SIGN)
def signed_projective_is_a_tensor(subjects: list[Array], objects: list[Array], s: Array, o: Array) -> bool:
    S, O = np.array(subjects), np.array(objects)
    by_matrix, by_cube = of_any_sign(contract, S.T @ S, s), of_any_sign(contract, _cube(S, O), s, o)
    return np.array_equal(by_matrix, (S @ s) @ S) and np.array_equal(by_cube, ((S @ s) * (O @ o)) @ (S + O) / 2)


@law("F(sv) = ⋃{F(Sᵢ) : Sᵢ meets s}", "§4.3", intransitive, matters=_fits)
def projective_sv(S: Words, s: Vector) -> bool:
    return sv("projective", S, s).support == _gated(S, S, s)


@refuted("F(sv) = ⋃{F(Sᵢ) : Sᵢ meets o}", "§4.3", ([vec(1)], vec(0), vec(1)), instead=projective_sv)
def projective_sv_as_printed(S: Words, s: Vector, o: Vector) -> bool:
    return sv("projective", S, s).support == _gated(S, S, o)


@law("F(vo) = F(an) = ⋃{F(Oᵢ) : Oᵢ meets o}", "§4.3", intransitive, matters=_fits)
def projective_vo(O: Words, o: Vector) -> bool:
    return vo("projective", O, o).support == vo("projective", O, o, "an").support == _gated(O, O, o)


@law("F(svo) = ⋃{F(Sᵢ) ∪ F(Oᵢ) : Sᵢ meets s and Oᵢ meets o}", "§4.3", transitive, matters=_both_fit)
def projective_svo(S: Words, O: Words, s: Vector, o: Vector) -> bool:
    both = [Si.support | Oi.support for Si, Oi in zip(S, O, strict=True)]
    gates = [meets(Si, s) and meets(Oi, o) for Si, Oi in zip(S, O, strict=True)]
    return svo("projective", S, O, s, o).support == restricted_union(both, gates)


@refuted(
    "F(svo) = ⋃{F(Sᵢ) ∪ F(Oᵢ) : Sᵢ meets s and Oᵢ meets o}",
    "§4.3",
    (array([1]), array([-1]), array(1), array(1)),
    instead=projective_svo,
    given=ANY_SIGN,
)
def signed_projective_svo(S: Array, O: Array, s: Array, o: Array) -> bool:
    gates = (S * s).any(axis=1) & (O * o).any(axis=1)
    return features(np.einsum("i,ijk,k->j", s, _cube(S, O), o)) == features(np.vstack([S[gates], O[gates]]).any(axis=0))


@law("relational F(sv) ⊆ projective F(sv) ⊆ ⋃F(Sᵢ)", "§4.3", intransitive, matters=_fits)
def relational_lies_within_projective(S: Words, s: Vector) -> bool:
    return sv("relational", S, s).support <= sv("projective", S, s).support <= union(Si.support for Si in S)


@refuted(
    "F(s) ∩ F(verb) ⊆ projective F(sv) ⊆ F(s) ∪ F(verb)",
    "§4.3",
    ([vec(0)], vec(1), vec(1)),
    instead=relational_lies_within_projective,
)
def tensors_lie_between(S: Words, s: Vector, verb: Vector) -> bool:
    return s.support & verb.support <= sv("projective", S, s).support <= s.support | verb.support


@law("F(svo) = F(s) ∩ ⋃{F(Sᵢ) : Oᵢ meets o}", "", transitive, matters=_gives_features("copy_subject"))
def copy_subject_svo(S: Words, O: Words, s: Vector, o: Vector) -> bool:
    return svo("copy_subject", S, O, s, o).support == s.support & _gated(S, O, o)


@law("F(svo) = F(o) ∩ ⋃{F(Oᵢ) : Sᵢ meets s}", "", transitive, matters=_gives_features("copy_object"))
def copy_object_svo(S: Words, O: Words, s: Vector, o: Vector) -> bool:
    return svo("copy_object", S, O, s, o).support == o.support & _gated(O, S, s)


@law("F(svo) = F(copy-subject) ∪ F(copy-object)", "", transitive, matters=_gives_features("frobenius_add"))
def frobenius_add_svo(S: Words, O: Words, s: Vector, o: Vector) -> bool:
    return svo("frobenius_add", S, O, s, o).support == (s.support & _gated(S, O, o)) | (o.support & _gated(O, S, s))


@law("F(svo) = F(copy-subject) ∩ F(copy-object)", "", transitive, matters=_gives_features("frobenius_multiply"))
def frobenius_multiply_svo(S: Words, O: Words, s: Vector, o: Vector) -> bool:
    return svo("frobenius_multiply", S, O, s, o).support == s.support & _gated(S, O, o) & o.support & _gated(O, S, s)


def unfitted(kind: str, pattern: str, s: Vector, verb: Vector, o: Vector) -> Vector:
    model = VerbModel(_space({"s": s, "v": verb, "o": o}), None, kind, pattern=pattern)
    return model(list(pattern))


@law(
    "F(svo) = (F(s) ∩ F(verb)) × (F(o) ∩ F(verb)), and F(sv) = F(s) ∩ F(verb)",
    "",
    cases.narrow(cases.words(3), 100),
    matters=lambda s, verb, o: meets(s, verb) and meets(o, verb),
)
def kronecker_svo(s: Vector, verb: Vector, o: Vector) -> bool:
    subject, object_ = s.support & verb.support, o.support & verb.support
    found = [unfitted("kronecker", pattern, s, verb, o).support for pattern in ("svo", "sv", "vo")]
    return found == [subject.product(object_), subject, object_]


@law("svo = (s ⊗ o) ⊙ (verb ⊗ verb)", "", cases.narrow(cases.words(3), 100))
def kronecker_is_a_square(s: Vector, verb: Vector, o: Vector) -> bool:
    expected = compose([s, o], "tensor") * compose([verb, verb], "tensor")
    return close(unfitted("kronecker", "svo", s, verb, o), expected)


@law("sv = vo = svo = verb", "§6.2", cases.words(3))
def verb_only_is_the_verb(s: Vector, verb: Vector, o: Vector) -> bool:
    return all(unfitted("verb_only", pattern, s, verb, o) == verb for pattern in ("sv", "vo", "svo"))


#: Every (kind, pattern) that is fitted on clauses. `phrase` gives each clause a subject, which rules out an.
MODELS = [(kind, pattern) for kind in KINDS for pattern in KINDS[kind] if needs_clauses(kind) and pattern != "an"]
_MIXABLE = [model for model in MODELS if model != ("relational", "svo")]


@law(
    "F(mixed phrase) = F(verb) ∩ F(phrase)",
    "§6.2, §8",
    cases.joined(cases.one_of(*_MIXABLE), transitive, cases.words(1)),
    given="the verb scales the output axis",
    matters=lambda model, *case: phrase(*model, *case).support,
)
def mixing_intersects(model: tuple[str, str], S: Words, O: Words, s: Vector, o: Vector, verb: Vector) -> bool:
    return phrase(*model, S, O, s, o, verb).support == verb.support & phrase(*model, S, O, s, o).support


@refuted(
    "(verb ⊙ T) × o = verb ⊙ (T × o)",
    "§6.2",
    ([vec(1, 1)], vec(0, 1), vec(0, 1)),
    instead=mixing_intersects,
    given="the verb scales the last axis, as in numpy",
)
def mixing_takes_any_axis(O: Words, o: Vector, verb: Vector) -> bool:
    return close(contract(verb.to_numpy() * (dense_rows(O).T @ dense_rows(O)), o), verb * vo("projective", O, o))


def _least_squares(X: Words, Y: Words, x: Vector, ridge: float) -> Vector:
    space = _space({f"X{i}": Xi for i, Xi in enumerate(X)} | {"x": x})
    holistic = _space({f"X{i} v": Yi for i, Yi in enumerate(Y)})
    return LeastSquaresModel(space, holistic, pattern="sv", ridge=ridge)(["x", "v"])


def _unit_length(X: Words, Y: Words, x: Vector) -> tuple[Words, Words, Vector]:
    return [normalize(Xi) for Xi in X], [normalize(Yi) for Yi in Y], normalize(x)


regressions = cases.changed(cases.narrow(cases.joined(cases.arguments(2), cases.words(1))), _unit_length)


@law(
    "Yᵀ(XXᵀ + λI)⁻¹Xx = YᵀX(XᵀX + λI)⁻¹x",
    "§6.2",
    cases.joined(regressions, cases.one_of(1.0, 0.01, 30.0)),
    given="λ > 0; both clipped at 0",
    matters=lambda *case: _least_squares(*case).support,
)
def ridge_has_a_dual_form(X: Words, Y: Words, x: Vector, ridge: float) -> bool:
    inputs, outputs = dense_rows(X), dense_rows(Y)
    primal = outputs.T @ inputs @ np.linalg.solve(inputs.T @ inputs + ridge * np.eye(x.width), x.to_numpy())
    return np.allclose(_least_squares(X, Y, x, ridge).to_numpy(), np.maximum(primal, 0), rtol=0, atol=1e-9)


@refuted("XᵀX has an inverse", "§6.2", ([vec(1, 1)],), instead=ridge_has_a_dual_form)
def least_squares_is_defined(X: Words) -> bool:
    return bool(np.linalg.matrix_rank(dense_rows(X).T @ dense_rows(X)) == X[0].width)


def _nonnegative_fit(X: Words, Y: Words) -> Array:
    return np.array([optimize.nnls(dense_rows(X), y)[0] for y in dense_rows(Y).T])


@law(
    "F(Wx) = ⋃{F(Wᵢ) : i ∈ F(x)}",
    "§6.2, Eq 15",
    regressions,
    given="W is fitted by non-negative least squares",
    matters=lambda X, Y, x: np.any(_nonnegative_fit(X, Y) @ x.to_numpy()),
)
def nonnegative_fit_unites_columns(X: Words, Y: Words, x: Vector) -> bool:
    W = _nonnegative_fit(X, Y)
    return contract(W, x).support == features(W[:, x.support.columns].any(axis=1))


def _plain_fit(X: Words, Y: Words) -> Array:
    return np.asarray(np.linalg.lstsq(dense_rows(X), dense_rows(Y))[0].T.round(12))


_SIGNED_FIT = ([vec(1, 0), vec(1, 1)], [vec(1, 0), vec(0, 0)])


@refuted("W = YᵀX(XᵀX)⁻¹ ≥ 0", "§6.2", _SIGNED_FIT, instead=nonnegative_fit_unites_columns)
def least_squares_is_nonnegative(X: Words, Y: Words) -> bool:
    return bool(np.all(_plain_fit(X, Y) >= 0))


@refuted(
    "F(Wx) = ⋃{F(Wᵢ) : i ∈ F(x)}",
    "§6.2, Eq 15",
    (*_SIGNED_FIT, vec(1, 1)),
    instead=nonnegative_fit_unites_columns,
    given="W is fitted by least squares",
)
def least_squares_unites_columns(X: Words, Y: Words, x: Vector) -> bool:
    return _least_squares(X, Y, x, 0).support == features(_plain_fit(X, Y)[:, x.support.columns].any(axis=1))


#: The laws of each model, by its name.
LAWS_OF_MODEL = {
    "relational": [relational_sv, relational_vo, relational_svo],
    "projective": [projective_is_a_matrix, projective_is_a_cube, projective_sv, projective_vo, projective_svo],
    "copy_subject": [copy_subject_svo],
    "copy_object": [copy_object_svo],
    "frobenius_add": [frobenius_add_svo],
    "frobenius_multiply": [frobenius_multiply_svo],
    "kronecker": [kronecker_svo, kronecker_is_a_square],
    "verb_only": [verb_only_is_the_verb],
    "least_squares": [ridge_has_a_dual_form],
}
