"""Why a sentence has its place in a ranking."""

from dataclasses import dataclass
from typing import NamedTuple

from featurealg.runtime.display import printable, text_table

_SHOWN = 8


class Reason(NamedTuple):
    """A feature's value, its mean over the candidates, and how far the score would fall if the value were that mean."""

    feature: str
    value: float
    mean: float
    effect: float


@dataclass(frozen=True)
class AnswerExplanation:
    """What a candidate shares with its question, and which features moved its score. Print it for a summary.

    Attributes
    ----------
    candidate : int
        Its position among the question's candidates.
    sentence : str
    score : float
    rank : int
        1 plus the number of candidates that score higher.
    affirmed : str
        The question as a statement, with its type in the answer's place.
    answers : tuple of str
        The phrases that best fit that type.
    shared, related, missing : tuple of str
        The question's lemmas that the sentence has, has a relative of, and lacks.
    reasons : tuple of (feature, value, mean, effect)
        Every match feature, the largest effect first.
    """

    candidate: int
    sentence: str
    score: float
    rank: int
    affirmed: str
    answers: tuple[str, ...]
    shared: tuple[str, ...]
    related: tuple[str, ...]
    missing: tuple[str, ...]
    reasons: tuple[Reason, ...]

    def __str__(self) -> str:
        lists = {"Of that type": self.answers, "Shared": self.shared, "Related": self.related, "Missing": self.missing}
        lines = [f"Rank {self.rank}: {self.sentence}", f"To entail: {self.affirmed}"]
        lines += [f"{title}: {', '.join(items)}" for title, items in lists.items() if items]
        moved = [reason for reason in self.reasons[:_SHOWN] if abs(reason.effect) > 1e-9]
        return "\n".join([*map(printable, lines), *([text_table(Reason._fields, moved)] if moved else [])])
