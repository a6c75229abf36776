"""A corpus as word numbers in a temporary file, so that its text is decompressed and split only once."""

import tempfile
import threading
import weakref
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import IO, Any

import numpy as np

from featurealg.corpus.lexicon import Lexicon, with_room
from featurealg.corpus.reading import corpus_files, deal, read_corpus
from featurealg.formats.files import PathLike
from featurealg.runtime.blocks import Array, Progress, Result

_BYTES_IN_MEMORY = 2**24


class Transcript:
    """The words of some files. A copy that is sent to another worker has no recording, and reads the files."""

    def __init__(self, files: Sequence[PathLike]) -> None:
        self._files = files
        self._recording: tuple[IO[bytes], list[int], list[str]] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._files,)

    def record(self, threads: int = 1, progress: Progress | None = None) -> Iterator[tuple[str, int]]:
        """Read the files, and return each distinct token with its frequency."""
        spool, sizes = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY), []  # noqa: SIM115 (it outlives this call)
        weakref.finalize(self, spool.close)
        lexicon, writing = Lexicon(), threading.Lock()

        def keep(blocks: Iterator[Array]) -> Array:
            seen = np.zeros(0, np.int64)
            for numbers in blocks:
                with writing:
                    sizes.append(_append(spool, numbers))
                seen = with_room(seen, numbers.max() + 1)
                np.add.at(seen, numbers, 1)
            return seen

        tallies = read_corpus(corpus_files(self._files), lexicon, None, keep, threads, progress)
        tokens = lexicon.words
        totals = np.sum([with_room(seen, len(tokens))[: len(tokens)] for seen in tallies], axis=0)
        self._recording = spool, sizes, tokens[2:]
        return zip(tokens[2:], totals[2:].tolist(), strict=True)

    def replay(
        self,
        row_of: Callable[[str], int],
        consume: Callable[[Iterator[Array]], Result],
        threads: int = 1,
        progress: Progress | None = None,
    ) -> list[Result]:
        """Return what `read_corpus` would, and let go of the recording."""
        recording, self._recording = self._recording, None
        if recording is None:  # Another worker made it.
            return read_corpus(corpus_files(self._files), Lexicon(), row_of, consume, threads, progress)
        spool, sizes, tokens = recording
        rows = np.array([-1, -1, *map(row_of, tokens)], np.int32)

        def blocks() -> Generator[bytes, None, None]:
            for done, size in enumerate(sizes, 1):
                if progress:
                    progress(done, len(sizes))
                yield spool.read(size)

        with spool:
            spool.seek(0)
            return deal([blocks()], lambda block: rows[np.frombuffer(block, np.int32)], consume, threads)


def _append(spool: IO[bytes], numbers: Array) -> int:
    try:
        spool.write(numbers.data)
        spool.flush()
    except OSError as error:
        remedy = "Counting keeps 4 bytes for each word there; set TMPDIR to a folder with room"
        raise OSError(error.errno, f"{error.strerror}. {remedy}", tempfile.gettempdir()) from error
    return numbers.nbytes
