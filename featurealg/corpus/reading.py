"""Streaming text files to threads, in blocks of whole lines."""

import contextlib
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from pathlib import Path

from featurealg.corpus.lexicon import Lexicon
from featurealg.formats.files import PathLike, existing, open_bytes, text_blocks
from featurealg.runtime.blocks import Array, Progress, Result, map_blocks
from featurealg.runtime.errors import InputError

_BLOCK_BYTES = 2**22


def corpus_files(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    """Return one path or several as a list of regular files."""
    listed = paths if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    files = list(map(existing, listed))
    if not files:
        raise InputError("the corpus is empty: no files were given. Name at least one text file.")
    for file in files:
        if not file.is_file():
            raise InputError(
                f"{file} is a pipe or a device, and counting needs files whose size is known. Save it to one."
            )
    return files


def _blocks(path: Path, advance: Callable[[int], None]) -> Generator[bytes, None, None]:
    with open_bytes(path) as (stream, raw):
        position = 0
        for block in text_blocks(stream, path, _BLOCK_BYTES):
            advance(raw.tell() - position)
            position = raw.tell()
            yield block


def read_corpus(
    files: Sequence[Path],
    lexicon: Lexicon,
    row_of: Callable[[str], int] | None,
    consume: Callable[[Iterator[Array]], Result],
    threads: int,
    progress: Progress | None,
) -> list[Result]:
    """Give each thread's `consume` a share of the encoded blocks, and return what each makes of it."""
    total, done = sum(file.stat().st_size for file in files), 0
    counting = threading.Lock()

    def advance(size: int) -> None:
        nonlocal done
        with counting:
            done += size
            if progress:
                progress(done, total)

    streams = [_blocks(file, advance) for file in files]
    return deal(streams, lambda block: lexicon.encode(block, row_of), consume, threads)


def deal(
    streams: Sequence[Generator[bytes, None, None]],
    encode: Callable[[bytes], Array],
    consume: Callable[[Iterator[Array]], Result],
    threads: int,
) -> list[Result]:
    """Do the work of `read_corpus` on any streams of blocks."""
    sources = [(blocks, threading.Lock()) for blocks in streams]
    unclaimed, failed = iter(sources), threading.Event()

    def share() -> Iterator[Array]:
        # A thread decompresses files of its own while there are any, and then helps with the others'.
        for queue in (unclaimed, sources):
            for blocks, lock in queue:
                while not failed.is_set():
                    with lock:
                        block = next(blocks, None)
                    if block is None:
                        break
                    yield encode(block)

    def work(_: int) -> Result:
        try:
            return consume(share())
        except BaseException:
            failed.set()
            raise

    with contextlib.ExitStack() as stack:
        for blocks, _ in sources:
            stack.callback(blocks.close)
        return map_blocks(work, range(threads), threads, stop=failed)
