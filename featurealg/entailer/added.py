"""The measures and operators that a user adds to an entailer's match scores."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.operators import OPERATORS, Operator
from featurealg.algebra.space import Space
from featurealg.entailer.matches import KINDS, Sides, aligned_words
from featurealg.formats.files import PathLike
from featurealg.measures.record import Measure
from featurealg.measures.table import MEASURES, as_measure
from featurealg.phrases.lookup import Text, check_compose
from featurealg.phrases.numbering import Pairs
from featurealg.phrases.scoring import Scoring, score_and_size
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError

_UNDER_OPERATORS = ("weeds_prec", "clarke_de")
_DIRECTIONS = ("forward", "backward")
#: Scores are taken as arcsinh(score), so that a few huge ones do not drown the rest. Infinities count as this.
_LARGEST = 1e6


class Added(NamedTuple):
    """Measures, which are taken word by word, and operators, under which phrases are measured."""

    measures: tuple[Measure, ...] = ()
    operators: tuple[Operator, ...] = ()

    @property
    def names(self) -> list[str]:
        """The name of each column of `scores`."""
        variants = [(measure.name, "word by word") for measure in self.measures]
        variants += [(operator.name, measure.name) for operator in self.operators for measure in self._composed]
        return [f"{kind}: {direction} {variant}" for kind, variant in variants for direction in _DIRECTIONS]

    @property
    def shown(self) -> list[str]:
        """The one score that is shown for each kind."""
        first = {name.partition(":")[0]: name for name in reversed(self.names)}
        return list(first.values())

    @property
    def _composed(self) -> list[Measure]:
        return [*map(as_measure, _UNDER_OPERATORS), *self.measures]

    def scores(self, space: Space, sides: Sides, threads: int | None) -> Array:
        """Return a row for each pair."""

        def both_ways(pairs: Pairs, how: Scoring) -> list[Array]:
            texts, left, right = pairs
            both = Pairs(texts, np.concatenate([left, right]), np.concatenate([right, left]))
            scores = score_and_size(space, both, how, threads).scores
            return np.split(np.arcsinh(np.clip(scores, -_LARGEST, _LARGEST)), 2)

        columns = [np.empty((len(sides.left), 0))]
        if self.measures:
            u, v, counts = aligned_words(space, sides, threads)
            pair = np.repeat(np.arange(len(counts)), counts)
            for measure in self.measures:
                columns += [np.bincount(pair, way) / counts for way in both_ways(Pairs(None, u, v), Scoring(measure))]
        if self.operators:
            pairs = as_texts(space, sides)
            for operator in self.operators:
                for measure in self._composed:
                    columns += both_ways(pairs, Scoring(measure, operator))
        return np.column_stack(columns)

    def header(self) -> dict[str, list[dict[str, Any]]]:
        """Return their names, and whether a name alone identifies each."""
        return {
            field: [{"name": item.name, "built_in": table.get(item.name) is item} for item in items]
            for field, items, table in zip(self._fields, self, (MEASURES, OPERATORS), strict=True)
        }


def check_added(measures: Any, operators: Any) -> Added:
    """Return the records that a user's lists stand for. One name or function is a list of one."""

    def listed(given: Any) -> Iterable[Any]:
        return () if given is None else given if np.iterable(given) and not isinstance(given, str) else [given]

    added = Added(tuple(map(as_measure, listed(measures))), tuple(filter(None, map(check_compose, listed(operators)))))
    names = [item.name for items in added for item in items]
    for name in names:
        if name in KINDS or names.count(name) > 1 or ":" in name:
            raise InputError(
                f"an entailer tells its scores apart by name, and {name!r} is taken or holds a colon. Leave it out, "
                "or name it with fa.measure(function, name=...) or fa.operator(function, name=...)."
            )
    return added


def match_added(path: PathLike, stored: Mapping[str, Any], given: Added) -> Added:
    """Return what a saved entailer was fitted with, from the built-in ones and those given."""
    found = []
    for field, items in given._asdict().items():
        wanted = {entry["name"]: entry["built_in"] for entry in stored.get(field, ())}
        offered = {name: name for name, built_in in wanted.items() if built_in} | {item.name: item for item in items}
        if offered.keys() != wanted.keys():
            own = ", ".join(name for name, built_in in wanted.items() if not built_in)
            raise InputError(
                f"{path} was fitted with the {field} {own}, whose code is not in the file. Give just those: "
                f"Entailer.load(path, space, {field}=[{own}])."
                if own
                else f"{path} was fitted without your {field}. Leave {field}= out, or fit again."
            )
        found.append([offered[name] for name in wanted])
    return check_added(*found)


def as_texts(space: Space, sides: Sides) -> Pairs:
    """Return pairs of known phrases as their words, joined by spaces."""
    used, places = np.unique(np.concatenate([sides.left, sides.right]), return_inverse=True)
    rows, starts = sides.phrases
    texts: list[Text] = [" ".join(space.words[row] for row in rows[starts[at] : starts[at + 1]]) for at in used]
    return Pairs(texts, *np.split(places, 2))
