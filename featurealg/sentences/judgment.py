"""What a reasoner answers."""

from dataclasses import dataclass

from featurealg.logic.worlds import World

ENTAILMENT, CONTRADICTION, NEUTRAL = LABELS = ("entailment", "contradiction", "neutral")
PROOF, COUNTEREXAMPLE, MODEL, NONE, UNREAD = "proof", "counterexample", "model", "none", "unread"


@dataclass(frozen=True)
class Judgment:
    """What a reasoner makes of some premises and a hypothesis, and on what grounds.

    Attributes
    ----------
    label : str
        "entailment", "contradiction" or "neutral".
    score : float
        From 0 to 1, and at least 0.5 just for "entailment". It ranks answers, and is no probability.
    steps : tuple of str
        The grounds, in plain English.
    premise, hypothesis : str
        The sentences with each word's polarity: ↑ upward, ↓ downward or = flat.
    basis : str
        "proof"; "counterexample"; "model"; "none" if no grounds were found; or "unread" if a sentence was empty, too
        long or no valid parse.
    used : tuple of str
        The sentences of the premises that the proof needs.
    assumptions : tuple of str
        What the proof takes for granted. A strict reasoner takes nothing.
    world : World or None
        With "counterexample", a world in which the premises hold and the hypothesis fails.
    conflict : tuple of str
        Sentences of the premises that contradict each other. Such premises prove nothing.
    """

    label: str
    score: float
    steps: tuple[str, ...]
    premise: str = ""
    hypothesis: str = ""
    basis: str = NONE
    used: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    world: World | None = None
    conflict: tuple[str, ...] = ()
