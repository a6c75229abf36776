"""The steps that lead from a premise to a hypothesis."""

from typing import NamedTuple

from featurealg.sentences.tree import DOWN, FLAT, UP, Tree

#: Doubts add up, and a sentence follows if they come to at most 1: a fault rules it out, as do two serious ones.
SLIGHT, SERIOUS, FAULT = 0.3, 0.6, 2.0
_POSITIONS: dict[int, str] = {UP: "an upward", DOWN: "a downward", FLAT: "a flat"}
_RELATIONS: dict[int, str] = {UP: "⊑", DOWN: "⊒", FLAT: "≡"}


class Step(NamedTuple):
    """A difference between two sentences. It is put into words only when it is shown."""

    wording: str
    doubt: float = 0.0
    words: tuple[str | Tree, ...] = ()

    def __str__(self) -> str:
        text = self.wording.format(*self.words) if self.words else self.wording
        return text + (", which does not follow" if self.doubt > 1 else "")


def replaced(premise: str, hypothesis: str, polarity: int, doubt: float = 0.0) -> Step:
    return Step(
        "{} {} {} at {} position",
        doubt,
        (premise, _RELATIONS[polarity] if doubt <= 1 else "to", hypothesis, _POSITIONS[polarity]),
    )


def dropped(phrase: str | Tree, polarity: int, doubt: float = 0.0) -> Step:
    return Step('drop "{}" at {} position', doubt, (phrase, _POSITIONS[polarity]))


def added(phrase: str | Tree, polarity: int, doubt: float = 0.0) -> Step:
    return Step('add "{}" at {} position', doubt, (phrase, _POSITIONS[polarity]))
