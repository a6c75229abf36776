"""Reading `evaluate`'s arguments, each of which may be one thing, a list, or a dict of names."""

import dataclasses
import itertools
import numbers
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import numpy as np

from featurealg.algebra.operators import Operator, takes_words
from featurealg.algebra.space import Space, check_space
from featurealg.formats.files import PathLike, split_suffix
from featurealg.formats.pairs import PairTable, read_pairs
from featurealg.measures.requests import check_options
from featurealg.measures.table import as_measure
from featurealg.phrases.scoring import Scoring
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError

#: What `pick` returns if a dict has nothing for a gold set or a space.
ABSENT: Any = object()


def names_of_files(paths: Iterable[PathLike]) -> list[str]:
    """Return short names for files: without their folders and suffixes, unless two would then be the same."""
    whole = [os.fspath(path) for path in paths]
    if len(set(whole)) < len(whole):
        raise InputError(f"{max(whole, key=whole.count)} is given twice. Give each once, or a dict of names.")
    short = ["stdin" if path == "-" else split_suffix(path)[0].name for path in whole]
    return [name if short.count(name) == 1 else path for name, path in zip(short, whole, strict=True)]


def named_spaces(spaces: Any) -> dict[str | None, Space]:
    """Return the spaces by name. One that is alone has none, so that its systems have short names."""
    if isinstance(spaces, list | tuple) and spaces and all(isinstance(each, Space) for each in spaces):
        spaces = {f"space{number}": each for number, each in enumerate(spaces, 1)}
    if isinstance(spaces, Mapping) and spaces:
        return {str(name): check_space(each) for name, each in spaces.items()}
    return {None: check_space(spaces)}


def gold_sets(pairs: Any, labels: Any) -> dict[str | None, PairTable]:
    """Read every gold set. One that is not in a list or a dict has no name."""
    if _is_list_of_gold_sets(pairs):
        sources = [each.source if isinstance(each, PairTable) else each for each in pairs]
        sources = [f"set{at}" if source == PairTable.source else source for at, source in enumerate(sources, 1)]
        pairs = dict(zip(names_of_files(sources), pairs, strict=True))
    if not (isinstance(pairs, Mapping) and pairs and all(isinstance(name, str) for name in pairs)):
        return {None: _table(pairs, labels, PairTable.source)}
    if labels is not None:
        raise InputError("labels go with one list of pairs. For several gold sets, give a PairTable for each.")
    return {name: _table(each, None, name) for name, each in pairs.items()}


def _is_list_of_gold_sets(pairs: Any) -> bool:
    if not isinstance(pairs, list | tuple) or not all(isinstance(e, str | os.PathLike | PairTable) for e in pairs):
        return False
    # Bare words are one pair that lacks its list, and are refused as that.
    return any(not isinstance(each, str) or "." in each or os.path.exists(each) for each in pairs)


def _table(pairs: Any, labels: Any, name: str) -> PairTable:
    if isinstance(pairs, str | os.PathLike):
        pairs = read_pairs(pairs)
    elif not isinstance(pairs, PairTable):
        if not isinstance(pairs, Iterable):
            raise InputError(f"pairs must be a path, a PairTable or a list of (premise, hypothesis); got {pairs!r}.")
        # They stay as they are until `number_pairs` reads them.
        return Listed(pairs if isinstance(pairs, Collection) else list(pairs), labels, source=name)
    table: PairTable = pairs if pairs.source != PairTable.source else dataclasses.replace(pairs, source=name)
    return table if labels is None else dataclasses.replace(table, labels=labels)


class Listed(PairTable):
    """Pairs that a user typed. Unlike a published file's, their words carry no tags."""

    def untagged(self, vocabulary: Any = ()) -> PairTable:
        return self


def named(what: str, given: Any, name_of: Callable[[Any], Any]) -> dict[Any, Any]:
    """Return one thing, a list of them, or a dict of them, by name."""
    if isinstance(given, Mapping):
        return dict(given)
    several = isinstance(given, Iterable) and not isinstance(given, str) and not hasattr(given, "decision_function")
    found: dict[Any, Any] = {}
    for each in given if several else [given]:
        if found.setdefault(name_of(each), each) != each:
            raise InputError(f"two {what} are called {name_of(each)!r}. Give a dict, with a name for each.")
    return found


def name_of(system: Any) -> Any:
    """Return what a composition or a scorer is called in the table."""
    if system is None or isinstance(system, str):
        return system
    if getattr(system, "__name__", None) == "decision_function":
        system = getattr(system, "__self__", system)
    if isinstance(system, Operator) and not takes_words(system):
        return system.name
    return getattr(system, "kind", None) or getattr(system, "__name__", type(system).__name__)


def scorings(measure: Any, normalize: str | None, options: Mapping[str, Any]) -> dict[str, Scoring]:
    """Return how to score under each measure. An option goes to those that have it, or else is refused."""
    measures = {name: as_measure(each) for name, each in named("measures", measure, _measure_name).items()}
    unused = set(options).difference(*(each.options for each in measures.values()))
    found = {}
    for name, each in measures.items():
        own = {key: value for key, value in options.items() if key in each.options or key in unused}
        for key in own:
            if re.search(rf"[( ]{re.escape(key)}=", each.name):
                raise InputError(f"{key} is set twice, in {each.name} and for all measures. Leave out one.")
        swept = {key: own.pop(key) for key in list(own) if _is_sweep(each.options.get(key), own[key])}
        for values in itertools.product(*swept.values()):
            setting = each.with_options(**dict(zip(swept, values, strict=True)))
            check_options(setting, normalize, own)
            shown = ", ".join(f"{key}={value}" for key, value in zip(swept, values, strict=True))
            title = setting.name if name == each.name else f"{name}({shown})" if swept else name
            found[title] = Scoring(setting, None, "nan", normalize, own)
    return found


def _is_sweep(default: Any, given: Any) -> bool:
    """Say whether several values are given for an option that takes one number."""
    return isinstance(default, numbers.Real) and np.ndim(given) == 1 and len(given) > 0


def _measure_name(measure: Any) -> str:
    if hasattr(measure, "decision_function"):
        raise InputError(f"{measure!r} is an estimator, not a measure. Give it in scorers.")
    return as_measure(measure).name


def pick(given: Any, name: str | None, names: Collection[str | None]) -> Any:
    """Return the entry for a gold set or a space, if `given` is a dict by their names; or else `given`."""
    if isinstance(given, Mapping) and all(key in names for key in given):
        return given.get(name, ABSENT)
    return given


def check_picked(given: Any, names: Iterable[str | None]) -> None:
    """Raise if a dict is left after `pick`, since then it has a key that names nothing."""
    if isinstance(given, Mapping):
        known = [name for name in names if name is not None]
        for key in given:
            check_choice("gold set or space", key, known or ["(none has a name)"])
        raise InputError(f"the keys {list(given)} mix gold sets and spaces. Nest them, with the gold sets outside.")
