"""Users' dicts, frames and documents, as a matrix with the labels of its rows and columns."""

import contextlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import as_numeric
from featurealg.algebra.labels import label_of
from featurealg.runtime.errors import InputError


class Labeled(NamedTuple):
    """A matrix, not yet checked, and whatever labels came with it."""

    matrix: Any
    words: Iterable[str] | None
    features: Iterable[str] | None


def read_dict(rows: Any) -> Labeled:
    """Read each word's map of features to weights, or its tags."""
    if not hasattr(rows, "items"):
        raise InputError(
            f"from_dict takes a mapping from each word to its features, as in {{'dog': ['bark']}}; got a "
            f"{type(rows).__name__}. For a list of sets, pass {{str(n): tags for n, tags in enumerate(sets)}}."
        )
    features: dict[str, int] = {}
    columns: list[int] = []
    weights: list[Any] = []
    words, indptr = [], [0]
    for word, row in rows.items():
        if isinstance(row, str | bytes) or not isinstance(row, Iterable):
            raise InputError(f"the row of {word!r} is {row!r}. Give a dict of weights or a list of tags.")
        if not hasattr(row, "items"):
            row = dict.fromkeys(sorted(row, key=str) if isinstance(row, set | frozenset) else row, 1)
        for feature, weight in row.items():
            if not isinstance(weight, int | float | np.integer | np.floating | np.bool_):
                raise InputError(f"row {word!r}, feature {feature!r} is {weight!r}. Weights must be numbers.")
            columns.append(features.setdefault(feature, len(features)))
            weights.append(weight)
        words.append(word)
        indptr.append(len(columns))
    arrays = (as_numeric(weights).astype(np.float64), np.array(columns, np.int64), indptr)
    return Labeled(sparse.csr_array(arrays, shape=(len(words), len(features))), words, features)


def foreign_frame(values: Any) -> Any:
    """Return a frame of another library than pandas, such as polars or Arrow, in narwhals' terms; or else None."""
    if (
        not hasattr(type(values), "columns")
        or hasattr(type(values), "iloc")
        or type(values).__module__.startswith("featurealg")
    ):
        return None
    import narwhals

    try:
        frame = narwhals.from_native(values, pass_through=True)
    except narwhals.exceptions.DuplicateError as error:
        raise InputError(f"two columns have the same name. Rename one. {error}") from None
    frame = frame.collect() if isinstance(frame, narwhals.LazyFrame) else frame
    return frame if isinstance(frame, narwhals.DataFrame) else None


def as_pandas(values: Any) -> Any:
    """Return a frame of any library as one of pandas, and anything else as it is."""
    if (frame := foreign_frame(values)) is None:
        return values
    import pandas as pd

    return pd.DataFrame({name: frame[name].to_numpy() for name in frame.columns})


def read_frame(frame: Any) -> Labeled:
    """Read a dense or sparse frame."""
    frame = as_pandas(frame)
    if not hasattr(frame, "columns") or not hasattr(frame, "iloc"):
        raise InputError(f"from_frame takes a DataFrame; got a {type(frame).__name__}.")
    for name, dtype in frame.dtypes.items():
        if dtype.kind not in "biuf":
            raise InputError(
                f"column {name!r} holds {dtype}, not numbers. If it names the rows, use set_index; "
                "for a line for each word and feature, use Space.from_long."
            )
    # A sparse column's gaps are zeros if it is filled with 0, or with pandas' own default of NaN.
    fills = [getattr(dtype, "fill_value", 1) for dtype in frame.dtypes]
    is_sparse = fills and all(fill == 0 or fill != fill for fill in fills)
    matrix = _sparse_columns(frame) if is_sparse else frame.to_numpy(np.float64, na_value=np.nan)
    return Labeled(matrix, map(label_of, frame.index), map(label_of, frame.columns))


def _sparse_columns(frame: Any) -> Any:
    arrays = [column.array for _, column in frame.items()]
    weights = np.concatenate([array.sp_values.astype(np.float64) for array in arrays])
    rows = np.concatenate([array.sp_index.indices for array in arrays])
    return sparse.csc_array((weights, rows, np.cumsum([0, *(array.npoints for array in arrays)])), shape=frame.shape)


def read_documents(vectorizer: Any, documents: Any, words: Iterable[str] | None) -> Labeled:
    """Read documents with a scikit-learn vectorizer, which is fitted on them if it has to be."""
    from sklearn.exceptions import NotFittedError

    if isinstance(documents, str | bytes) or hasattr(documents, "columns") or not isinstance(documents, Iterable):
        raise InputError(
            f"documents are a list of texts, one column of a frame, or a mapping from each name to its text; "
            f"got a {type(documents).__name__}."
        )
    if isinstance(documents, Mapping):
        documents, words = documents.values(), list(documents) if words is None else words
    documents, features = list(documents), None
    try:
        matrix = vectorizer.transform(documents)
    except (NotFittedError, AttributeError):
        matrix = vectorizer.fit_transform(documents)
    with contextlib.suppress(AttributeError):  # Hashed features have no names.
        features = vectorizer.get_feature_names_out()
    return Labeled(matrix, words, features)


def _pandas_columns(values: Any) -> Any:
    """Return the labels that a DataFrame or a Series gives to the features, and None for anything else."""
    values = as_pandas(values)
    return values.axes[-1] if hasattr(values, "iloc") else None


def named_columns(values: Any) -> list[str] | None:
    """Return the features that a DataFrame or a Series names, so that they are not matched by position."""
    columns = _pandas_columns(values)
    if columns is None or not columns.is_unique or not all(isinstance(name, str) for name in columns):
        return None
    return list(columns)


def by_name(u: Any, v: Any) -> tuple[Any, Any]:
    """Return two sides, with the columns of the second in the order of the first if both name theirs."""
    u, v = (as_pandas(u),) * 2 if u is v else (as_pandas(u), as_pandas(v))
    first, second = _pandas_columns(u), _pandas_columns(v)
    if first is None or second is None or first.equals(second):
        return u, v
    if not (first.is_unique and second.is_unique and set(first) == set(second)):
        raise InputError(
            f"the two sides have different columns, {list(first[:5])} and {list(second[:5])}. To match them by name, "
            "use pandas' a.align(b, axis=1, fill_value=0); by position, pass .to_numpy() of each."
        )
    return u, v.loc[first] if v.ndim == 1 else v.loc[:, first]
