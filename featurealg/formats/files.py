"""Opening plain or compressed files, and writing them whole or not at all."""

import codecs
import importlib
import io
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

import numpy as np

from featurealg.formats.guard import PathLike as PathLike
from featurealg.formats.guard import existing as existing
from featurealg.formats.guard import staged
from featurealg.formats.guard import writable as writable
from featurealg.runtime.errors import FeatureAlgWarning, FormatError
from featurealg.runtime.limits import MAX_LINE_BYTES, check_limit

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")


def split_suffix(path: PathLike) -> tuple[Path, str, str]:
    """Return a path without its suffixes, the suffix of its format, and that of its compression or ""."""
    name = Path(path)
    compression = name.suffix.lower() if name.suffix.lower() in COMPRESSIONS else ""
    name = name.with_suffix("") if compression else name
    return name.with_suffix("") if name.suffix else name, name.suffix.lower(), compression


class _Decompressed(io.RawIOBase):
    """A stream whose failures name the file. Each compression library has exceptions of its own."""

    def __init__(self, stream: Any, path: PathLike) -> None:
        self._stream, self._path = stream, path

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return int(self._stream.readinto(buffer))
        except Exception as error:
            raise FormatError(f"{self._path} is cut off or damaged ({error}). Copy or make it again.") from error


@contextmanager
def open_bytes(path: PathLike) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Yield a file's decompressed bytes, and the file itself, whose position shows the progress."""
    from xopen import xopen

    with open(existing(path), "rb") as raw, xopen(raw, "rb", threads=0) as stream:
        if split_suffix(path)[2] and Path(raw.name).is_file() and not os.path.getsize(raw.name):  # gzip would pass it.
            raise FormatError(f"{path} is cut off: it is empty. Copy or make it again.")
        try:
            yield io.BufferedReader(_Decompressed(stream, path), 2**16), raw
        except UnicodeDecodeError as error:
            near = bytes(error.object[max(0, error.start - 12) : error.end + 12])
            raise FormatError(f"{path} is not UTF-8 text (near {near!r}). Save it as UTF-8.") from error


@contextmanager
def open_text(path: PathLike, *, encoding: str = "utf-8-sig", newline: str | None = None) -> Iterator[IO[str]]:
    """Yield a plain or compressed file as text."""
    with open_bytes(path) as (stream, _):
        yield io.TextIOWrapper(stream, encoding, newline=newline)


def numbered_lines(stream: IO[str], path: PathLike) -> Iterator[tuple[int, str]]:
    """Yield each line's number and its text without the line end."""
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), ""), 1):
        if len(line) > MAX_LINE_BYTES:
            check_limit(f"{path}, line {number}: its length", len(line), MAX_LINE_BYTES, "Break it into lines.")
        yield number, line.rstrip("\r\n")


def text_blocks(stream: IO[bytes], path: PathLike, size: int) -> Iterator[bytes]:
    """Yield the stream of `open_bytes` in blocks of whole lines, checked to be UTF-8 text."""
    while block := stream.read(size):
        if b"\0" in block:
            raise FormatError(f"{path} is not UTF-8: it holds NUL bytes, so it is binary or UTF-16. Save it as UTF-8.")
        rest = stream.readline(MAX_LINE_BYTES + 1)
        check_limit(f"{path}: the length of one line", len(rest), MAX_LINE_BYTES, "Break the text into lines.")
        block += rest
        if not block.isascii():
            block.decode()
        yield block


def count_bytes(text: bytes, character: str) -> int:
    """Count an ASCII character, seven times as fast as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(character)))


def with_lf(text: bytes) -> bytes:
    """Return text with every line end as LF."""
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def line_blocks(path: PathLike, size: int = 2**22, *, warn_if_cut: bool = True) -> Iterator[tuple[int, bytes]]:
    """Yield a text file in blocks of whole lines that end in LF, each with the number of its first line."""
    number = 1
    with open_bytes(path) as (stream, _):
        for block in text_blocks(stream, path, size):
            block = with_lf(block)
            unended = not block[-1:].isspace()
            yield number, block.removeprefix(codecs.BOM_UTF8 * (number == 1)) + b"\n" * (not block.endswith(b"\n"))
            number += count_bytes(block, "\n")
            if unended and warn_if_cut:  # What is left of a number or a label is another one.
                message = f"{path}, line {number}: it has no line end, so the file may be cut off. If not, add one."
                warnings.warn(message, FeatureAlgWarning, stacklevel=2)


def filled_lines(first: int, block: bytes) -> list[tuple[int, bytes]]:
    """Return the lines of a block that are not blank, numbered and stripped."""
    return [(number, line) for number, line in enumerate(map(bytes.strip, block.split(b"\n")), first) if line]


def bad_line(path: PathLike, number: int, line: bytes, fault: str) -> FormatError:
    """Return the error for one line of a file."""
    text = line[:240].decode(errors="ignore").strip()
    return FormatError(f"{path}, line {number} ({text[:60] + '...' * (len(text) > 60)!r}): {fault}")


@contextmanager
def _created(path: PathLike, partial: Path) -> Iterator[IO[bytes]]:
    compression = split_suffix(path)[2]
    with open(partial, "wb") as raw:
        with _compressing(raw, compression) if compression else nullcontext(raw) as stream:
            yield stream
        raw.flush()
        os.fsync(raw.fileno())


def _compressing(raw: IO[bytes], compression: str) -> Any:
    if compression == ".zst":  # Its checksum is optional, and xopen cannot ask for it.
        zstd = importlib.import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
        return zstd.open(raw, "wb", options={zstd.CompressionParameter.checksum_flag: 1})
    from xopen import xopen

    return xopen(raw, "wb", threads=0, format=compression[1:])


@contextmanager
def write_bytes(path: PathLike) -> Iterator[IO[bytes]]:
    """Yield a file, compressed as its suffix says, that takes the place of `path` only once it is whole."""
    with staged(path) as partial, _created(path, partial) as stream:
        yield stream


def write_texts(texts: Mapping[PathLike, Iterable[str]]) -> None:
    """Write several files from their pieces of text. None takes its place until all are whole."""
    with ExitStack() as renames:
        for path, pieces in texts.items():
            with _created(path, renames.enter_context(staged(path))) as stream:
                for piece in pieces:
                    stream.write(piece.encode())


@contextmanager
def write_text(path: PathLike) -> Iterator[IO[str]]:
    """Like `write_bytes`, for UTF-8 text with line ends as written."""
    with write_bytes(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8", newline="")
        yield text
        text.detach()
