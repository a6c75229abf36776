"""Ranking a question's candidate sentences by how far each entails it."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple, Self, cast

import numpy as np

from featurealg.algebra.space import Space, check_space, fingerprint
from featurealg.formats.archive import damage_reported, load_archive, save_archive
from featurealg.formats.files import PathLike
from featurealg.learning.classifiers import LEARNERS, check_learner
from featurealg.learning.models import Model, pack_model, unpack_model
from featurealg.qa.asking import Asked
from featurealg.qa.components import Sentence
from featurealg.qa.explanation import AnswerExplanation, Reason
from featurealg.qa.features import FEATURES, match_features
from featurealg.qa.inclusion import WordVectors
from featurealg.qa.learning import fit_answers, fixed_model, relative
from featurealg.qa.lexicon import Lexicon, UnsparingWordNet, unsparing_wordnet
from featurealg.qa.matching import Match
from featurealg.qa.parsing import parse
from featurealg.qa.question_types import QuestionClassifier
from featurealg.qa.questions import Parsed, Question, check_questions
from featurealg.runtime.blocks import Array, Progress, map_blocks
from featurealg.runtime.checks import check_choice, check_integer
from featurealg.runtime.errors import InputError

_KIND = "answer ranker"
#: What a loaded ranker would fit again, if it was saved with an estimator for its learner.
_NEAREST_NAME = {"linear": "logistic", "graph": "graph"}


class _Compared(NamedTuple):
    """The matches and features of a question's distinct candidates, and the row of each candidate among them."""

    matches: list[Match]
    features: Array
    rows: Array


class AnswerRanker:
    """Rank sentences by how far each entails the affirmed question, after Celikyilmaz, Thint and Huang 2009.

    A score compares a candidate with the others of its question, whatever their order. Raw text is parsed by spaCy.

    Parameters
    ----------
    space : Space
        English words. It gives the inclusion features and each word's rarity, which is highest for an unknown word.
        Without frequencies, a row's total weight stands in.
    question_types : str or path, optional
        A training file for the `QuestionClassifier`. Without one, rules give the type.
    learner : str or scikit-learn classifier
        "logistic", "svm", "graph" (the hybrid graph), "summary" (its summary), or any classifier.
        "fixed" is a weighted sum of features that needs no fitting, and "logistic" learns corrections to it.
        If copula questions or the others lack right or wrong examples, one graph serves both.
    wordnet : bool, optional
        False leaves WordNet out.

    Examples
    --------
    >>> import featurealg as fa, pytest
    >>> _ = pytest.importorskip("en_core_web_sm")
    >>> question = Question("When did Nixon die?", ["Nixon visited China.", "Nixon died in 1994."])
    >>> int(AnswerRanker(fa.starter(), learner="fixed").decision_function(question).argmax())
    1
    """

    def __init__(
        self,
        space: Space,
        question_types: PathLike | None = None,
        *,
        learner: Any = "logistic",
        wordnet: bool | None = None,
    ) -> None:
        if isinstance(learner, str):
            check_choice("learner", learner, (*LEARNERS, "fixed"))
        else:
            check_learner(learner)
        self.space, self.learner = check_space(space), learner
        self._types = QuestionClassifier(question_types, wordnet=wordnet)
        self._lexicon, self._vectors = Lexicon(space, self._types._wordnet), WordVectors(space)
        self._model: Model | None = fixed_model() if learner == "fixed" else None
        #: The questions whose labels the last `fit` learned from, in lowercase. They are saved too.
        self.training_questions: frozenset[str] = frozenset()

    def fit(
        self,
        questions: Iterable[Question],
        unlabeled: Iterable[Question] | None = None,
        *,
        progress: Progress | None = None,
    ) -> Self:
        """Learn from the labeled candidates of `questions`.

        The graph and its summary also use the candidates that have no label, and those of `unlabeled`, whose
        labels are ignored. `progress` is called with the work done and the work in all.
        """
        known, extra = check_questions(questions), check_questions(() if unlabeled is None else unlabeled)
        if self.learner == "fixed":
            raise InputError("the fixed weights cannot be fitted. Choose another learner, such as 'logistic'.")
        labels = [label for question in known for label in question.labels]
        if not {True, False} <= set(labels):
            raise InputError(
                f"fitting needs right and wrong answers; got {labels.count(True):,} right and {labels.count(False):,} "
                "wrong. Add labels, or rank with the learner 'fixed', which needs none."
            )
        if isinstance(self.learner, str) and self.learner not in ("graph", "summary"):
            extra = []
        tables = map_blocks(self._points, known + extra, 1, progress)
        given = [question.labels for question in known] + [(None,) * len(question.candidates) for question in extra]
        self._model = fit_answers(self.learner, tables, given)
        self.training_questions = frozenset(_key(q) for q in known if any(label is not None for label in q.labels))
        return self

    def was_fitted_on(self, question: Question) -> bool:
        """Return whether `fit` learned from this question, so that it says nothing of the ranker's quality."""
        return _key(question) in self.training_questions

    def decision_function(self, question: Question) -> Array:
        """Return a score for each candidate, in the order given. Higher is a better answer."""
        model, points = self._fitted(), self._points(question)
        return model.decision_function(points) if len(points) else np.zeros(0)

    def features(self, question: Question) -> Array:
        """Return the match features, each from 0 to 1: a row for each candidate, and a column for each of FEATURES."""
        _, features, rows = self._compare(question)
        return np.asarray(features[rows])

    def explain(self, question: Question, candidate: int | None = None) -> AnswerExplanation:
        """Show why a candidate, by default the best, has its score."""
        model, (matches, features, rows) = self._fitted(), self._compare(question)
        if check_integer("candidate", 0 if candidate is None else candidate, 0) >= len(rows):
            raise InputError(f"there is no candidate {candidate or 0}: the question has {len(rows)}, counted from 0.")
        points = relative(features)
        scores = model.decision_function(points)
        if candidate is None:
            candidate = rows.tolist().index(scores.argmax())
        row = rows[candidate]
        ordinary = np.where(np.eye(len(FEATURES), dtype=bool), points.mean(axis=0), points[row])
        effects = scores[row] - model.decision_function(ordinary)
        reasons = map(Reason, FEATURES, features[row].tolist(), features.mean(axis=0).tolist(), effects.tolist())
        shared, related, missing = matches[row].question_words()
        return AnswerExplanation(
            int(candidate),
            str(question.candidates[candidate]),
            float(scores[row]),
            1 + int((scores[rows] > scores[row]).sum()),
            matches[row].asked.affirmed.text,
            matches[row].best_answers(),
            shared,
            related,
            missing,
            tuple(sorted((r for r in reasons if r.feature != "copula"), key=lambda reason: -abs(reason.effect))),
        )

    def save(self, path: PathLike) -> None:
        """Write the ranker and its question classifier, without the space, to an `.npz` file. No pickle is used."""
        learner, arrays = pack_model(self._fitted())
        types, type_arrays = self._types._state()
        header = {
            "space": fingerprint(self.space),
            "counted": self.space.statistics is not None,
            "wordnet": self._lexicon.wordnet is not None,
            "spares_nouns": not isinstance(self._lexicon.wordnet, UnsparingWordNet),
            "features": list(FEATURES),
            "learner_name": self.learner if isinstance(self.learner, str) else _NEAREST_NAME[learner["kind"]],
            "learner": learner,
            "types": types,
            "training_questions": sorted(self.training_questions),
        }
        save_archive(path, _KIND, header, arrays | type_arrays, compress=True)

    @classmethod
    def load(cls, path: PathLike, space: Space) -> Self:
        """Read a saved ranker. It needs the space that it was fitted with."""
        check_space(space)
        header, arrays = load_archive(path, _KIND)
        with damage_reported(path):
            if header["space"] != fingerprint(space):
                raise InputError(f"{path} was fitted with another space. Give that space, or fit again with this one.")
            if header["counted"] != (space.statistics is not None):
                raise InputError(
                    f"{path} was fitted with another space: only one of the two has word frequencies, which only "
                    ".npz keeps. Give that space, or fit again with this one."
                )
            if header["features"] != list(FEATURES):
                raise ValueError("it lists other features")
            self = cls(space, learner=header["learner_name"], wordnet=bool(header["wordnet"]))
            if header["wordnet"] and not header.get("spares_nouns"):
                self._types._wordnet = self._lexicon.wordnet = unsparing_wordnet()
            self._types._restore(header["types"], arrays)
            self._model = unpack_model(header["learner"], arrays, len(FEATURES))
            self.training_questions = frozenset(map(str, header.get("training_questions", ())))
        return self

    def __repr__(self) -> str:
        return f"<AnswerRanker, {'fitted' if self._model else 'not fitted'}, on {len(self.space):,} words>"

    def _fitted(self) -> Model:
        if self._model is None:
            raise InputError("this AnswerRanker is not fitted. Call fit(questions), or make it with learner='fixed'.")
        return self._model

    def _points(self, question: Question) -> Array:
        _, features, rows = self._compare(question)
        return np.asarray(relative(features)[rows])

    def _compare(self, question: Question) -> _Compared:
        [question] = parse([question])
        asked = Asked(cast(Parsed, question.text).parse, self._types.classify(question.text), self._lexicon)
        parses = [cast(Parsed, candidate).parse for candidate in question.candidates]
        # In an order of their own, so that not even rounding depends on the file's. A repeat does not vote twice.
        distinct = {tree: row for row, tree in enumerate(sorted(set(parses)))}
        matches = [Match(asked, Sentence(tree, self._lexicon), self._lexicon) for tree in distinct]
        rows = np.array([distinct[tree] for tree in parses], np.int64)
        return _Compared(matches, match_features(asked, matches, self._vectors), rows)


def _key(question: Question) -> str:
    return " ".join(re.findall(r"\w+", question.text.casefold()))
