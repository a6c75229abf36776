"""Ranking the answers to a question by entailment: question sets, question types, match features and metrics."""

from featurealg.qa.explanation import AnswerExplanation
from featurealg.qa.features import FEATURES
from featurealg.qa.metrics import Quality, evaluate
from featurealg.qa.parsing import parse
from featurealg.qa.question_types import QuestionClassifier, QuestionType
from featurealg.qa.questions import Question
from featurealg.qa.ranker import AnswerRanker
from featurealg.qa.reading import read

__all__ = [
    "FEATURES",
    "AnswerExplanation",
    "AnswerRanker",
    "Quality",
    "Question",
    "QuestionClassifier",
    "QuestionType",
    "evaluate",
    "parse",
    "read",
]
