"""Streaming files to threads, in blocks."""

import contextlib
import io
import re
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, TypeAlias, cast

from featurealg.formats.conllu import Word, is_conllu, parse_sentences
from featurealg.formats.files import PathLike, existing, numbered_lines
from featurealg.runtime.blocks import Block, Progress, Result, map_blocks
from featurealg.runtime.errors import FormatError, InputError
from featurealg.runtime.limits import check_limit

#: Turns a file's decompressed bytes into blocks of text that are cut at white space.
Reader: TypeAlias = Callable[[IO[bytes], Path], Iterator[bytes]]
#: Bytes of text with no white space among them.
MAX_UNBROKEN_BYTES = 2**25
_BLOCK_BYTES = 2**22
_PARSED_WORD = re.compile(rb"(?m)^1(?:\t[^\t\n]+){5}\t\d+(?:\t[^\t\n]+){3}\n2\t")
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
    """Yield a text, or the words of a parse, in blocks of like size."""
    return sentence_blocks(stream, path, _as_written) if is_conllu(path) else _text_blocks(stream, path)


def sentence_blocks(stream: IO[bytes], path: Path, text_of: Callable[[list[Word]], str]) -> Iterator[bytes]:
    """Yield some text for each sentence of CoNLL-U, in blocks."""
    block = bytearray()
    for sentence in parse_sentences(numbered_lines(io.TextIOWrapper(stream, "utf-8"), path), path):
        block += text_of(sentence).encode()
        if len(block) >= _BLOCK_BYTES // 4:  # Parsing is slow, and Ctrl-C is heard between blocks.
            yield bytes(block)
            block.clear()
    yield bytes(block)


def _as_written(sentence: list[Word]) -> str:
    return "".join(word.form + " " * ("SpaceAfter=No" not in word.misc) for word in sentence if word.form != "_") + "\n"


def _text_blocks(stream: IO[bytes], path: Path) -> Iterator[bytes]:
    rest = b""
    if _PARSED_WORD.search(cast(io.BufferedReader, stream).peek()):
        raise FormatError(f"{path} looks like CoNLL-U, and would be counted as prose. Name it .conllu.")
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
