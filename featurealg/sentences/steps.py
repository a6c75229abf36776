"""The steps that lead from a premise to a hypothesis."""

from typing import NamedTuple

from featurealg.sentences.tree import DOWN, FLAT, UP

_POSITIONS: dict[int, str] = {UP: "an upward", DOWN: "a downward", FLAT: "a flat"}
_RELATIONS: dict[int, str] = {UP: "⊑", DOWN: "⊒", FLAT: "≡"}


class Step(NamedTuple):
    """A difference between two sentences, and how far it is from being allowed: 0 is sound, and over 1 rules it out."""

    text: str
    doubt: float = 0.0

    def __str__(self) -> str:
        return self.text + (", which does not follow" if self.doubt > 1 else "")


def replaced(premise: str, hypothesis: str, polarity: int, doubt: float = 0.0) -> Step:
    relation = _RELATIONS[polarity] if doubt <= 1 else "to"
    return Step(f"{premise} {relation} {hypothesis} at {_POSITIONS[polarity]} position", doubt)


def dropped(words: str, polarity: int, doubt: float = 0.0) -> Step:
    return Step(f'drop "{words}" at {_POSITIONS[polarity]} position', doubt)


def added(words: str, polarity: int, doubt: float = 0.0) -> Step:
    return Step(f'add "{words}" at {_POSITIONS[polarity]} position', doubt)
