"""A corpus as token numbers in a temporary file, so that its text is decompressed and split only once."""

import contextlib
import tempfile
import threading
import weakref
from collections.abc import Callable, Generator, Iterator, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from featurealg.corpus.lexicon import Lexicon, with_room
from featurealg.corpus.reading import Reader, corpus_files, deal
from featurealg.formats.files import PathLike, open_bytes
from featurealg.runtime.blocks import Array, Progress

_BYTES_IN_MEMORY = 2**24
#: The number of a file, and of a block within it.
_Place = tuple[int, int]


class _Recording(NamedTuple):
    spool: IO[bytes]
    extents: dict[_Place, tuple[int, int]]  # Where each block starts in the spool, and its size.
    tokens: list[str]


class Transcript:
    """The tokens of some files. A copy that is sent to another worker has no recording, and reads the files."""

    def __init__(self, files: Sequence[PathLike], read: Reader, tokenize: Callable[[str], list[str]]) -> None:
        self._files, self._read, self._tokenize = files, read, tokenize
        self._recording: _Recording | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._files, self._read, self._tokenize)

    def record(self, threads: int = 1, progress: Progress | None = None) -> dict[str, int]:
        """Read the files, and return each distinct token's frequency."""
        spool = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115 (it outlives this call)
        weakref.finalize(self, _discard, spool)
        lexicon, writing = Lexicon(self._tokenize), threading.Lock()
        extents: dict[_Place, tuple[int, int]] = {}

        def keep(blocks: Iterator[tuple[_Place, bytes]]) -> Array:
            seen = np.zeros(0, np.int64)
            for place, block in blocks:
                numbers = lexicon.encode(block)
                with writing:
                    extents[place] = spool.tell(), _append(spool, numbers)
                seen = with_room(seen, numbers.max(initial=0) + 1)
                np.add.at(seen, numbers, 1)
            return seen

        tallies = deal(self._streams(progress), keep, threads)
        tokens = lexicon.words
        totals = np.sum([with_room(seen, len(tokens))[: len(tokens)] for seen in tallies], axis=0)
        self._recording = _Recording(spool, extents, tokens[2:])
        return dict(zip(tokens[2:], totals[2:].tolist(), strict=True))

    def _streams(self, progress: Progress | None) -> list[Generator[tuple[_Place, bytes], None, None]]:
        files = corpus_files(self._files)
        positions, total, reporting = [0] * len(files), sum(file.stat().st_size for file in files), threading.Lock()

        def blocks(file: int, path: Path) -> Generator[tuple[_Place, bytes], None, None]:
            with open_bytes(path) as (stream, raw):
                for number, block in enumerate(self._read(stream, path)):
                    if progress and total:
                        with reporting:
                            positions[file] = raw.tell()
                            progress(sum(positions), total)
                    yield (file, number), block

        return [blocks(file, path) for file, path in enumerate(files)]

    def replay(self, code_of: Callable[[str], int], progress: Progress | None = None) -> Iterator[Array]:
        """Yield the code of each token in order, and -1 for each sentence end. A block may end inside a sentence."""
        if self._recording is None:  # Another worker made it.
            self.record()
        assert self._recording
        spool, extents, tokens = self._recording
        codes = np.array([-1, -1, *map(code_of, tokens)], np.int32)
        for done, place in enumerate(sorted(extents), 1):
            if progress:
                progress(done, len(extents))
            start, size = extents[place]
            spool.seek(start)
            yield codes[np.frombuffer(spool.read(size), np.int32)]


def _discard(spool: IO[bytes]) -> None:
    with contextlib.suppress(OSError):  # On a full disk, closing tries the failed write again.
        spool.close()


def _append(spool: IO[bytes], numbers: Array) -> int:
    try:
        spool.write(numbers.data)
        spool.flush()
    except OSError as error:
        remedy = "Counting keeps 4 bytes for each word there; set TMPDIR to a folder with room"
        raise OSError(error.errno, f"{error.strerror}. {remedy}", tempfile.gettempdir()) from error
    return numbers.nbytes
