"""Streaming files to threads, in blocks."""

import contextlib
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, TypeAlias

from featurealg.formats.files import PathLike, existing
from featurealg.runtime.blocks import Block, Progress, Result, map_blocks
from featurealg.runtime.errors import FormatError, InputError
from featurealg.runtime.limits import check_limit

#: Turns a file's decompressed bytes into blocks of text that are cut at white space.
Reader: TypeAlias = Callable[[IO[bytes], Path], Iterator[bytes]]
#: Bytes of text with no white space among them.
MAX_UNBROKEN_BYTES = 2**25
_BLOCK_BYTES = 2**22
_NOT_SPACE = bytes(range(33, 256))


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


def running_text(stream: IO[bytes], path: Path) -> Iterator[bytes]:
    """Yield a text file in blocks of like size, however long its lines are."""
    rest = b""
    while fresh := stream.read(_BLOCK_BYTES):
        if b"\0" in fresh:
            raise FormatError(f"{path} holds NUL bytes, so it is binary or UTF-16. Save it as UTF-8 text.")
        text = rest + fresh
        block = text.rstrip(_NOT_SPACE)
        rest = text[len(block) :]
        check_limit(f"{path}: bytes with no white space", len(rest), MAX_UNBROKEN_BYTES, "Put spaces between words.")
        block.decode()
        yield block
    rest.decode()
    yield rest + b"\n"


def half_of(progress: Progress | None, half: int) -> Progress | None:
    """Return the progress of the first (0) or second (1) of two passes."""
    return None if progress is None else lambda done, total: progress(500 * half + 500 * done // total, 1000)


def deal(
    streams: Sequence[Generator[Block, None, None]], consume: Callable[[Iterator[Block]], Result], threads: int
) -> list[Result]:
    """Give each thread's `consume` a share of the blocks, and return what each makes of it."""
    sources = [(blocks, threading.Lock()) for blocks in streams]
    unclaimed, failed = iter(sources), threading.Event()

    def share() -> Iterator[Block]:
        # A thread decompresses files of its own while there are any, and then helps with the others'.
        for queue in (unclaimed, sources):
            for blocks, lock in queue:
                while not failed.is_set():
                    with lock:
                        block = next(blocks, None)
                    if block is None:
                        break
                    yield block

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
