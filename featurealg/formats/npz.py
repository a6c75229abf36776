"""Spaces as `.npz`: scipy's own layout, plus labels and provenance."""

import dataclasses
from typing import Any

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, as_numeric, check_shape, frozen, owned_csr
from featurealg.algebra.labels import Labels, ProductLabels, make_labels
from featurealg.algebra.provenance import CorpusStatistics, read_recipe, recipe_header
from featurealg.algebra.space import Space, entropy_of, owning_space, wrap_space
from featurealg.formats.archive import load_archive, save_archive
from featurealg.formats.files import PathLike
from featurealg.formats.label_files import labels_beside
from featurealg.formats.spelling import Reading
from featurealg.runtime.blocks import Array

_STATISTICS = [field.name for field in dataclasses.fields(CorpusStatistics)]
_INDICES = {"indices", "indptr", "row", "col", "coords", "offsets"}


def write(space: Space, path: PathLike, compress: bool = False) -> None:
    matrix = space.matrix
    header = {
        "words": _described(space.words) if space.words.named else None,
        "features": _described(space.features) if space.features.named else None,
        **recipe_header(space.recipe),
    }
    arrays = {"format": b"csr", "shape": matrix.shape, "_is_array": True}
    arrays |= {name: getattr(matrix, name) for name in ("data", "indices", "indptr")}
    if space.statistics:
        arrays |= {name: getattr(space.statistics, name) for name in _STATISTICS}
    elif (entropy := entropy_of(space)) is not None:
        arrays["context_entropy"] = entropy
    save_archive(path, "space", header, arrays, compress=compress)


def read(path: PathLike, reading: Reading) -> Space:
    header, arrays = load_archive(path, "space")
    if "format" not in arrays and "indptr" in arrays and not header:
        return _read_hyperwords(path, arrays, reading)
    words = _labels(header.get("words"))
    features = words if header.get("features") == header.get("words") else _labels(header.get("features"))
    space = owning_space(_matrix(arrays), words, features, reading.negative)
    if not header:
        return space
    recipe = read_recipe(header)
    # Without statistics, a space of composed phrases still knows the entropies of its columns.
    names = _STATISTICS if _STATISTICS[0] in arrays else arrays.keys() & {"context_entropy"}
    known = {} if reading.negative == "split" else {name: _statistic(space, name, arrays[name]) for name in names}
    statistics = CorpusStatistics(**known) if _STATISTICS[0] in known else None
    return wrap_space(space.matrix, space.words, space.features, recipe, statistics, known.get("context_entropy"))


def _statistic(space: Space, name: str, values: Array) -> Array:
    length = space.shape[1] if name.startswith("context") else len(space)
    if values.shape != (length,) or not np.all((values >= 0) & (values < np.inf)):
        raise ValueError(f"its {name} does not fit its matrix")
    return frozen(np.asarray(values, np.float64))


def _read_hyperwords(path: PathLike, arrays: dict[str, Array], reading: Reading) -> Space:
    """Read the bare arrays of a matrix, which is compressed by rows unless its shape rules that out."""
    layout = "csr" if len(arrays["indptr"]) == arrays["shape"][0] + 1 else "csc"
    labels = (labels_beside(path, suffix) for suffix in (".words.vocab", ".contexts.vocab"))
    return owning_space(_matrix(arrays | {"format": np.array(layout)}), next(labels), next(labels), reading.negative)


def _described(labels: Labels) -> Any:
    """Return labels as JSON. Those of a tensor product are too many to spell out, so its factors are stored."""
    if isinstance(labels, ProductLabels):
        return {"product": [_described(labels.first), _described(labels.second)]}
    return list(labels) if labels.named else len(labels)


def _labels(described: Any) -> Any:
    if isinstance(described, dict):
        return ProductLabels(*map(_labels, described["product"]))
    if isinstance(described, int):
        return Labels(described)
    return None if described is None else make_labels(described, len(described), "labels")


def _matrix(arrays: dict[str, Array]) -> Matrix:
    """Build the matrix from what `scipy.sparse.save_npz` stores, checking the indices before scipy uses them."""
    layout: Any = arrays["format"].item()
    layout = layout.decode() if isinstance(layout, bytes) else layout
    shape, data = tuple(arrays["shape"].tolist()), as_numeric(arrays["data"])
    check_shape(shape[0], data.size)
    if any(arrays[name].dtype.kind not in "iu" for name in arrays.keys() & _INDICES):
        raise ValueError("its indices are not integers")
    # scipy's own check passes over this if the last row ends at 0.
    if (ends := arrays.get("indptr")) is not None and (ends[-1] != len(data) or np.any(ends[1:] < ends[:-1])):
        raise ValueError("its rows do not account for its entries")
    if layout == "csr" and len(shape) == 2:
        matrix = sparse.csr_array((data, arrays["indices"], arrays["indptr"]), shape=shape)
        matrix.check_format(full_check=True)
        return matrix
    if layout == "coo":
        parts = (data, arrays["coords"] if "coords" in arrays else (arrays["row"], arrays["col"]))
    else:
        parts = (data, arrays["offsets"]) if layout == "dia" else (data, arrays["indices"], arrays["indptr"])  # type: ignore[assignment]
    return owned_csr(getattr(sparse, f"{layout}_array")(parts, shape=shape))
