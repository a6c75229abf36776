"""What a space remembers of the corpus that it was counted from."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

import numpy as np

from featurealg.algebra.canonical import frozen
from featurealg.runtime.blocks import Array

#: The edition of the rules by which `count` turns words into labels.
SPELLING = 2


@dataclass(frozen=True)
class Recipe:
    """How a space was made, so that a typed phrase can be read as its corpus was.

    Attributes
    ----------
    tokenizer : str or None
        "words" for a counted space. None means that phrases are only split at spaces.
    lemmatize : str or None
        The language of the lemmas.
    window : int or None
        Words on each side that were counted as context; None for the whole sentence.
    min_count : int or None
    steps : tuple of str
        What has been done since counting, such as `("ppmi",)`.
    contexts : str
        What a counted space's features are: "window", "patterns" or "dependency". Only the first has a `window`.
    patterns : tuple of (str, float)
        The template and weight of each pattern that was counted.
    spelling : int
        The edition of the rules that turn text into labels. A space is always read by the rules that counted it.
    respelled : tuple of (str, str)
        Labels that those rules got wrong, each with the label that now stands in its place.
    """

    tokenizer: str | None = None
    lemmatize: str | None = None
    window: int | None = None
    min_count: int | None = None
    steps: tuple[str, ...] = ()
    contexts: str = "window"
    patterns: tuple[tuple[str, float], ...] = field(default=(), repr=False)
    spelling: int = SPELLING
    respelled: tuple[tuple[str, str], ...] = field(default=(), repr=False)


#: What a stored recipe means by leaving these out. They lie beside it in a header, where any release passes over them.
_UNSTATED: dict[str, Any] = {"contexts": "window", "patterns": (), "spelling": 1, "respelled": ()}


def recipe_header(recipe: Recipe) -> dict[str, Any]:
    """Return the entries of a file's header that hold a recipe."""
    stated = asdict(recipe)
    return {"counting": {name: stated.pop(name) for name in _UNSTATED}, "recipe": stated}


def read_recipe(header: Mapping[str, Any]) -> Recipe:
    """Return the recipe that `recipe_header` stored."""
    no_text_was_read = {} if header["recipe"]["tokenizer"] else {"spelling": SPELLING}
    stated: dict[str, Any] = _UNSTATED | no_text_was_read | {**header["recipe"], **header.get("counting", {})}
    for name in ("patterns", "respelled"):
        stated[name] = tuple((first, second) for first, second in stated[name])
    stated["steps"] = tuple(stated["steps"])
    return Recipe(**stated)


@dataclass(frozen=True, eq=False)
class CorpusStatistics:
    """Figures from the raw counts, which weighting and pruning leave as they are.

    Attributes
    ----------
    frequency : array of shape (words,)
        How often each word occurs.
    entropy : array of shape (words,)
        The entropy of each word's contexts, in nats.
    generality : array of shape (words,)
        SLQS generality: the median entropy of the word's top 50 contexts by LMI.
    context_entropy : array of shape (features,)
        The entropy of the words around each context.
    context_total : array of shape (features,)
        Each context's sum over the raw counts.
    """

    frequency: Array
    entropy: Array
    generality: Array
    context_entropy: Array
    context_total: Array

    def __post_init__(self) -> None:
        for figure in fields(self):
            object.__setattr__(self, figure.name, frozen(np.asarray(getattr(self, figure.name), np.float64)))

    def _take(self, rows: Array | slice, columns: Array | slice) -> "CorpusStatistics":
        per_word = (self.frequency[rows], self.entropy[rows], self.generality[rows])
        return CorpusStatistics(*per_word, self.context_entropy[columns], self.context_total[columns])
