"""Patterns that name a word's kind, after Hearst (1992), and the English table of them."""

import itertools
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from featurealg.corpus.splitting import fold_case, split_lines_with_marks
from featurealg.runtime.checks import check_number
from featurealg.runtime.errors import InputError
from featurealg.runtime.limits import check_limit

#: The runs of tokens that may stand in one place.
Wordings: TypeAlias = list[tuple[str, ...]]
_SLOT = re.compile(r"(?P<subject>\^?)(?P<side>[XY])(?P<plural>s?)")
_MOST_WORDINGS, _MOST_ITEMS = 10_000, 30


class Side(NamedTuple):
    """What a template asks of the phrases in one of its two slots."""

    narrower: bool
    plural: bool
    subject: bool


class Form(NamedTuple):
    """A template, taken apart."""

    before: Wordings
    left: Side
    cue: Wordings
    right: Side
    after: Wordings


@dataclass(frozen=True)
class Pattern:
    """A way of saying that X is a kind of Y, for `count(contexts="patterns")`.

    Parameters
    ----------
    template : str
        Words and marks with spaces between them, and the slots `X` (narrower) and `Y` (broader), which take noun
        phrases or lists of them. `a|an` is either word, and `also?` is optional. `Ys` must be plural, and `^X`, in
        the first slot, must be the subject of what follows.
    weight : float
        What one match adds to the count.

    Examples
    --------
    >>> Pattern("Ys ,? such as X")
    Pattern(template='Ys ,? such as X', weight=1)
    """

    template: str
    weight: float = 1

    def __post_init__(self) -> None:
        if not isinstance(self.template, str):
            raise InputError(f"a pattern is a template such as 'Y such as X'; got {self.template!r}.")
        check_number("a pattern's weight", self.weight, 1e-6, 1e6)
        form_of(self)


def form_of(pattern: Pattern) -> Form:
    """Take a template apart, or say what is wrong with it."""
    items, named = re.sub(r"\b([XY]s?),", r"\1 ,", pattern.template).split(), f"the pattern {pattern.template!r}"
    check_limit(f"the words of {named}", len(items), _MOST_ITEMS, "Shorten it.")
    slots = {at: found for at, item in enumerate(items) if (found := _SLOT.fullmatch(item))}
    if sorted(slot["side"] for slot in slots.values()) != ["X", "Y"]:
        raise InputError(f"{named} needs one X (narrower) and one Y (broader), as in 'Y such as X'.")
    left, right = (Side(slot["side"] == "X", bool(slot["plural"]), bool(slot["subject"])) for slot in slots.values())
    first, second = slots
    before, cue, after = (
        _wordings(run, named) for run in (items[:first], items[first + 1 : second], items[second + 1 :])
    )
    if () in cue:
        raise InputError(f"{named} needs a word or a mark between X and Y that is not optional.")
    if right.subject:
        raise InputError(f"{named} has ^ on its second slot. Only the first can be a subject.")
    return Form(before, left, cue, right, after)


def _wordings(items: Sequence[str], named: str) -> Wordings:
    choices = [[*item.removesuffix("?").split("|"), *[""] * item.endswith("?")] for item in items]
    check_limit(f"the wordings of {named}", math.prod(map(len, choices)), _MOST_WORDINGS, "Split it in two.")
    spelled = (split_lines_with_marks(fold_case(" ".join(words)) + " ") for words in itertools.product(*choices))
    wordings = list(dict.fromkeys(map(tuple, spelled)))
    if any("" in wording for wording in wordings):
        raise InputError(f"{named} holds the end of a sentence, which no pattern crosses. Take out its . or !.")
    return wordings


def as_patterns(given: Iterable[Pattern | str]) -> tuple[Pattern, ...]:
    """Return a user's patterns or templates as a table."""
    if isinstance(given, str | dict) or not isinstance(given, Iterable) or not (listed := list(given)):
        raise InputError(f"patterns is a list of Patterns or templates, such as ['Y such as X']; got {given!r}.")
    return tuple(pattern if isinstance(pattern, Pattern) else Pattern(pattern) for pattern in listed)


#: The English patterns. The less sure ones count for less.
PATTERNS = (
    Pattern("Y ,|(? such as X"),
    Pattern("such Ys as X"),
    Pattern("X ,? and|or many|some|several|various|most|all|any? other|similar|related Y"),
    Pattern("X ,? as well as other Y"),
    Pattern("Y other than X"),
    Pattern("like|unlike most|many|all|other Ys , X"),
    Pattern("Ys ,|(? including|especially|particularly|notably|namely X"),
    Pattern("Ys ,|( mainly|mostly|usually|chiefly|primarily X"),
    Pattern("Ys ,|( for example|instance ,? X"),
    Pattern("Y , usually|typically|often|especially a|an X"),
    Pattern("^X is|was also|now|usually|often|generally|typically? considered? a|an|any Y"),
    Pattern("^X are Ys"),
    Pattern("^X refers|refer to Y"),
    Pattern("^X is|was one of the Ys", 1 / 2),
    Pattern("^X is|was the Y", 1 / 2),
    Pattern("Ys ,|(? like X", 1 / 2),
    Pattern("Ys include X", 1 / 2),
    Pattern("Y is|are|,|(? called|named|termed X", 1 / 2),
    Pattern("Y is|are|,|(? known as X", 1 / 2),
    Pattern("Ys :|( X", 1 / 2),
    Pattern("X ,? which is a|an Y", 1 / 4),
    Pattern("X ,|( a|an Y ,|)|that|which|of", 1 / 4),
)
