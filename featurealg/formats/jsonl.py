"""JSON Lines: a map of features to weights on each line, written as in Anserini's collections of sparse vectors."""

import array
import itertools
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import check_shape
from featurealg.algebra.space import Space, owning_space
from featurealg.formats.files import PathLike, bad_line, filled_lines, line_blocks, write_texts
from featurealg.formats.spelling import Reading, first_rows, rows_of, spelled
from featurealg.runtime.errors import FormatError

_LABEL_KEYS = ("word", "id", "_id", "qid", "label")
_VECTOR_KEYS = ("vector", "features", "weights")
_EXAMPLE = 'Write each row on one line, as in {"id": "dog", "vector": {"bark": 2}}.'


def read(path: PathLike, reading: Reading) -> Space:
    features: dict[str, int] = defaultdict(itertools.count().__next__)
    words: list[Any] = []
    columns, weights, indptr = array.array("q"), array.array("d"), [0]
    numbers = array.array("q")
    decode = json.JSONDecoder(object_pairs_hook=_without_repeats).decode
    for block in line_blocks(path, warn_if_cut=False):
        for number, line in filled_lines(*block):
            try:
                word, vector, declared = _row(decode(line.decode()))
                if words and (word is None) != (words[0] is None):
                    raise ValueError("some rows have a label and some have none")
                for feature in declared:
                    features[feature]
                weights.extend(vector.values())
            except (TypeError, OverflowError):
                raise bad_line(path, number, line, f"the weights must all be numbers. {_EXAMPLE}") from None
            except ValueError as error:
                fault = f"not JSON: {error.msg}" if isinstance(error, json.JSONDecodeError) else error
                raise bad_line(path, number, line, f"{fault}. {_EXAMPLE}") from None
            columns.extend(map(features.__getitem__, vector))
            words.append(word)
            numbers.append(number)
            indptr.append(len(weights))
        check_shape(len(words), len(weights))
    if not words:
        raise FormatError(f"{path} is empty. {_EXAMPLE}")
    matrix = sparse.csr_array((np.asarray(weights), np.asarray(columns), indptr), shape=(len(words), len(features)))
    if words[0] is not None and (kept := first_rows(path, words, numbers, reading.repeats)):
        matrix, words = matrix[kept], [words[row] for row in kept]
    return owning_space(matrix, None if words[0] is None else words, features, reading.negative)


def _without_repeats(items: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(items)
    if len(found) < len(items):
        raise ValueError(f"the key {Counter(key for key, _ in items).most_common(1)[0][0]!r} is repeated")
    return found


def _row(record: Any) -> tuple[str | None, dict[str, Any], list[str]]:
    """Return a line's label, its weights, and the features that it declares."""
    if not isinstance(record, dict):
        raise ValueError("expected an object")
    maps = [key for key, value in record.items() if isinstance(value, dict)]
    if not maps:
        return None, record, []
    if len(record) == 1:
        return maps[0], record[maps[0]], []
    vector = next((record[key] for key in _VECTOR_KEYS if key in maps), None)
    label = next((record[key] for key in _LABEL_KEYS if key in record), None)
    if vector is None or type(label) not in (str, int):
        raise ValueError("expected an id and a vector")
    return str(label), vector, record.get("columns", [])


def write(space: Space, path: PathLike) -> None:
    words, features = spelled(path, space.words), spelled(path, space.features)
    # Features are numbered as they first appear. If that would lose or reorder any, the first line lists them.
    reached = np.maximum.accumulate(np.append(-1, space.matrix.indices))
    in_order = reached[-1] == len(features) - 1 and np.diff(reached).max(initial=0) <= 1

    def lines() -> Iterator[str]:
        declared = {} if in_order else {"columns": features}
        for word, (columns, weights) in zip(words, rows_of(space), strict=True):
            vector = dict(zip(map(features.__getitem__, columns), weights, strict=True))
            yield json.dumps({"id": word, "vector": vector, **declared}, ensure_ascii=False) + "\n"
            declared = {}

    write_texts({path: lines()})
