"""A versioned `.npz` of arrays and a JSON header, without pickle. Spaces and models are stored in it."""

import json
import math
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import IO, Any

import numpy as np

from featurealg.formats.files import PathLike, existing, split_suffix, writable, write_bytes
from featurealg.runtime.blocks import Array, map_blocks
from featurealg.runtime.errors import FeatureAlgError, FormatError, InputError, LimitError
from featurealg.runtime.limits import MAX_ARCHIVE_BYTES, MAX_NONZEROS, check_limit

#: The newest format version of each kind. Every older one must still open.
VERSIONS = {"space": 1, "entailer": 2, "answer ranker": 1, "index": 2, "hypernym ranker": 1, "relation model": 1}
HEADER = "featurealg"
#: How a stored index begins.
MAPPED_START = b"\x89featurealg"
_MOST_END_BYTES = 22 + 2**16  # The end record and its comment.
_MOST_EXPANSION = {zipfile.ZIP_STORED: 1, zipfile.ZIP_DEFLATED: 1032}


def save_archive(
    path: PathLike, kind: str, header: Mapping[str, Any], arrays: Mapping[str, Any], *, compress: bool = False
) -> None:
    """Write arrays and a header atomically."""
    if split_suffix(path)[2]:
        raise FormatError(f"{path}: a {kind} is saved as a zip archive, so end its name with .npz.")
    _check_same_kind(path, kind)
    text = json.dumps({"kind": kind, "version": VERSIONS[kind], **header}, ensure_ascii=False)
    members = {name: np.asarray(array) for name, array in arrays.items()}
    members[HEADER] = np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)
    if any(array.dtype.hasobject for array in members.values()):
        raise InputError(f"this {kind} holds Python objects, which cannot be saved without pickle.")
    with write_bytes(path) as file:
        (np.savez_compressed if compress else np.savez)(file, **members)  # type: ignore[arg-type]


def _check_same_kind(path: PathLike, kind: str) -> None:
    """Raise if `path` holds something else, such as the space or the table that a model was made from."""
    target = writable(path)
    if not (target.exists() and target.stat().st_size):
        return
    with open(target, "rb") as file:
        start = file.read(len(MAPPED_START))
    found = kind if start.startswith(b"PK") or (kind == "space" and start != MAPPED_START) else None
    # One that is too damaged to tell may be replaced.
    with suppress(Exception), zipfile.ZipFile(target) as archive:
        members = {member.filename: member for member in archive.infolist()}
        own = members.get(f"{HEADER}.npy")
        found = json.loads(_read(archive, own).tobytes())["kind"] if own else "space"
    if found != kind:
        raise FormatError(f"{path} is not a stored {kind}, and would be lost. Choose another name, or remove it.")


def load_archive(path: PathLike, kind: str) -> tuple[dict[str, Any], dict[str, Array]]:
    """Return the header and arrays of an archive of `kind`. A plain scipy file counts as a space with no header."""
    with open(existing(path), "rb") as file, damage_reported(path), zipfile.ZipFile(file) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_limit(f"{path}: its unpacked bytes", size, MAX_ARCHIVE_BYTES, "Split it by rows.")
        members = {member.filename.removesuffix(".npy"): member for member in archive.infolist()}
        _check_directory(file, list(members.values()))
        header = json.loads(_read(archive, members.pop(HEADER)).tobytes()) if HEADER in members else {}
        found = header.get("kind", "space")
        if found != kind:
            raise FormatError(f"{path} holds {_a(found) if header else 'plain arrays'}, not {_a(kind)}.")
        if header and header["version"] not in range(1, VERSIONS[kind] + 1):
            raise FormatError(
                f"{path} has format version {header['version']}, and this featurealg reads up to "
                f"{VERSIONS[kind]}. It comes from a newer release: upgrade featurealg."
            )
        arrays = map_blocks(lambda member: _read(archive, member), list(members.values()), None if size > 2**26 else 1)
        return header, dict(zip(members, arrays, strict=True))


def _check_directory(file: IO[bytes], members: list[zipfile.ZipInfo]) -> None:
    """No checksum covers a zip's directory, and zipfile does not notice if one entry swallows the next."""
    length = file.seek(0, os.SEEK_END)
    file.seek(max(0, length - _MOST_END_BYTES))
    end_record = file.read().rpartition(b"PK\x05\x06")[2]
    if int.from_bytes(end_record[6:8], "little") not in (len(members), 0xFFFF):
        raise ValueError("some of its arrays are missing from its directory")
    for member in members:
        most = _MOST_EXPANSION.get(member.compress_type, MAX_ARCHIVE_BYTES) * min(member.compress_size, length)
        if member.file_size > most:
            raise ValueError(f"{member.filename} is not the size that it claims")


def _a(kind: str) -> str:
    return f"{'an' if kind[:1] in 'aeiou' else 'a'} {kind}"


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Array:
    with archive.open(member) as stream:
        first = np.lib.format.read_magic(stream) == (1, 0)
        shape, _, dtype = (np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0)(
            stream
        )
        if dtype.hasobject:
            raise ValueError(f"{member.filename} is pickled, and unpickling could run code")
        # numpy would allocate whatever the header claims.
        if math.prod(shape) * dtype.itemsize != member.file_size - stream.tell():
            raise ValueError(f"{member.filename} is not the size that it claims")
        check_limit(f"the values in {member.filename}", math.prod(shape), MAX_NONZEROS, "Split it by rows.")
        stream.seek(0)
        return np.lib.format.read_array(stream, allow_pickle=False)


@contextmanager
def damage_reported(path: PathLike) -> Iterator[None]:
    """Turn whatever goes wrong in making sense of a file into a `ValueError` that names it."""
    try:
        yield
    except FeatureAlgError as error:
        if str(path) in str(error):
            raise
        own = isinstance(error, FormatError | LimitError) or type(error) is not InputError
        raise (type(error) if own else FormatError)(f"{path}: {error}") from error
    except (PermissionError, MemoryError, ImportError, Warning):
        raise
    except Exception as error:  # Each parser and each compression library has exceptions of its own.
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise FormatError(f"{path} is cut off, damaged or of another format: {cause}. Save it again.") from error
