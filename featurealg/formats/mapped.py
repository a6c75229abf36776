"""A versioned file of arrays that are mapped into memory and not copied. Every byte of it is checked when it opens.

It is `_LEAD`, a JSON header that lists the arrays, and then each array in little-endian order. An array's
checksum is the CRC-32 of the XXH3 digests of its stretches, so that threads can share the work.
"""

import json
import math
import mmap
import struct
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import xxhash

from featurealg.algebra.canonical import assemble
from featurealg.algebra.labels import Labels, Names
from featurealg.algebra.packed import PackedNames, packed
from featurealg.algebra.provenance import CorpusStatistics, read_recipe, recipe_header
from featurealg.algebra.space import Space, entropy_of, wrap_space
from featurealg.formats.archive import MAPPED_START, VERSIONS, damage_reported
from featurealg.formats.files import PathLike, existing, split_suffix, writable, write_bytes
from featurealg.formats.npz import _STATISTICS, _described, _labels
from featurealg.runtime.blocks import Array, map_blocks, slices
from featurealg.runtime.errors import FormatError

_MAGIC = MAPPED_START + b"\r\n\x1a\n\0"
_LEAD = struct.Struct("<16sQI")  # The magic, and the header's length and CRC.
_ALIGNMENT = 64
_PAGE, _STRETCH = 2**12, 2**23


def save_mapped(path: PathLike, kind: str, header: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
    """Write arrays and a header atomically."""
    if split_suffix(path)[2]:
        raise FormatError(f"{path}: a stored {kind} is mapped into memory, so it cannot be compressed. Rename it.")
    if (target := writable(path)).exists() and target.stat().st_size:
        with open(target, "rb") as old:  # It may be the space or the table that this was made from.
            if old.read(len(_MAGIC)) != _MAGIC:
                raise FormatError(
                    f"{path} is not a stored {kind}, and would be lost. Choose another name, or remove it."
                )
    plain = {name: np.ascontiguousarray(array, array.dtype.newbyteorder("<")) for name, array in arrays.items()}
    listed = [
        {"name": name, "type": array.dtype.str, "shape": array.shape, "checksum": checksum}
        for (name, array), checksum in zip(
            plain.items(), _checksums(list(plain.values()), xxhash.xxh3_128_digest), strict=True
        )
    ]
    text = json.dumps({"kind": kind, "version": VERSIONS[kind], **header, "arrays": listed}).encode()
    with write_bytes(path) as file:
        file.write(_LEAD.pack(_MAGIC, len(text), zlib.crc32(text)) + text)
        for array in plain.values():
            file.write(bytes(-file.tell() % _ALIGNMENT))
            for stretch in slices(array.nbytes, _STRETCH):
                file.write(_bytes(array)[stretch].data)


def load_mapped(path: PathLike, kind: str) -> tuple[dict[str, Any], dict[str, Array]]:
    """Return the header and the read-only arrays of a file of `kind`."""
    with open(existing(path), "rb") as file, damage_reported(path):
        magic, length, checksum = _LEAD.unpack(file.read(_LEAD.size).ljust(_LEAD.size))
        if magic != _MAGIC:
            raise FormatError(f"{path} is not a stored {kind}, or its start is damaged. A space opens with load.")
        whole = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        end = _LEAD.size + length
        if end > len(whole) or zlib.crc32(whole[_LEAD.size : end]) != checksum:
            raise ValueError("its header fails its checksum")
        header = json.loads(whole[_LEAD.size : end])
        if header["kind"] != kind or header["version"] not in range(1, VERSIONS[kind] + 1):
            raise FormatError(
                f"{path} has {header['kind']!r} format version {header['version']}, and this featurealg reads {kind!r} "
                f"up to {VERSIONS[kind]}. It comes from a newer release: upgrade featurealg."
            )
        arrays = {}
        for entry in header["arrays"]:
            start, dtype, size = end + -end % _ALIGNMENT, np.dtype(entry["type"]), math.prod(entry["shape"])
            if any(whole[end:start]) or (end := start + size * dtype.itemsize) > len(whole):
                raise ValueError(f"its {entry['name']} is not whole")
            arrays[entry["name"]] = np.frombuffer(whole, dtype, size, start).reshape(entry["shape"])
        if end < len(whole):
            raise ValueError("it goes on past its last array")
        digest = _page_sums if header["version"] == 1 else xxhash.xxh3_128_digest
        for entry, checksum in zip(header["arrays"], _checksums(list(arrays.values()), digest), strict=True):
            if checksum != entry["checksum"]:
                raise ValueError(f"its {entry['name']} fails its checksum")
        return header, arrays


def _bytes(array: Array) -> Array:
    return array.reshape(-1).view(np.uint8)


def _checksums(arrays: list[Array], digest: Callable[[Any], bytes]) -> list[int]:
    stretches = [
        (at, _bytes(array)[part]) for at, array in enumerate(arrays) for part in slices(array.nbytes, _STRETCH)
    ]
    large = sum(array.nbytes for array in arrays) > 2 * _STRETCH
    digests, checksums = map_blocks(digest, [data for _, data in stretches], None if large else 1), [0] * len(arrays)
    for (at, _), each in zip(stretches, digests, strict=True):
        checksums[at] = zlib.crc32(each, checksums[at])
    return checksums


def _page_sums(data: Array) -> bytes:
    """Return version 1's digest: the sum of each page's 64-bit words, in whatever order, and any last bytes."""
    paged = len(data) - len(data) % _PAGE
    sums = data[:paged].view("<u8").reshape(-1, _PAGE // 8).sum(axis=1, dtype=np.uint64)
    return bytes(sums.astype("<u8").tobytes() + data[paged:].tobytes())


def space_entries(space: Space) -> tuple[dict[str, Any], dict[str, Array]]:
    """Return the header and arrays that hold all that a space knows."""
    matrix, header = space.matrix, recipe_header(space.recipe)
    arrays = {"weights": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
    for axis, labels in {"words": space.words, "features": space.features}.items():
        if isinstance(labels, Names):
            arrays[axis], arrays[f"{axis}_marks"] = packed(labels)
        else:
            header[axis] = _described(labels)
    if space.statistics:
        arrays |= {name: getattr(space.statistics, name) for name in _STATISTICS}
    elif (entropy := entropy_of(space)) is not None:
        arrays["context_entropy"] = entropy
    return header, arrays


def mapped_space(header: Mapping[str, Any], arrays: Mapping[str, Array]) -> Space:
    """Return the space that `space_entries` was given, without a pass over its arrays."""

    def labels(axis: str) -> Labels:
        return PackedNames(arrays[axis], arrays[f"{axis}_marks"]) if axis in arrays else _labels(header[axis])

    words, features = labels("words"), labels("features")
    matrix = assemble(arrays["weights"], arrays["indices"], arrays["indptr"], len(features))
    statistics = CorpusStatistics(*(arrays[name] for name in _STATISTICS)) if _STATISTICS[0] in arrays else None
    return wrap_space(matrix, words, features, read_recipe(header), statistics, arrays.get("context_entropy"))
