"""Bytes to word numbers, at the speed of a kernel.

A kernel splits text at white space and numbers the distinct chunks, such as `(Dogs,`. Python then tokenizes
each distinct chunk once, so there is no second tokenizer to keep in step.
"""

import itertools
import threading
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from featurealg.corpus.tokens import tokenize_lines
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, kernel

#: The word number of a sentence end.
BREAK = 0
_CHUNK_END = 1


class Lexicon:
    """The words seen so far, shared by the threads that read one corpus."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(itertools.count(2).__next__, {"": BREAK, "\n": _CHUNK_END})
        self._table = np.zeros(2**12, np.uint64)  # A chunk's hash above its number; 0 is free.
        self._text = np.empty(2**16, np.uint8)  # Each distinct chunk, followed by a line end.
        self._text_starts = np.zeros(2**11 + 2, np.int64)
        self._chunks = 1  # Chunk 0 is the line end.
        self._words = np.array([BREAK], np.int32)  # The words of each distinct chunk.
        self._word_starts = np.array([0, 1], np.int64)
        self._rows = np.array([-1, -1], np.int32)
        self._lock = threading.Lock()

    @property
    def words(self) -> list[str]:
        """The words by number. The first two are not words."""
        return list(self._numbers)

    def encode(self, block: bytes, row_of: Callable[[str], int] | None = None) -> Array:
        """Return the word numbers of whole lines or, with `row_of`, their rows and -1 for each sentence end."""
        text = np.frombuffer(block + b"\n", np.uint8)
        with self._lock:
            chunks = self._number_chunks(text)
            if row_of and len(self._rows) < len(self._numbers):
                new = itertools.islice(self._numbers, len(self._rows), None)
                self._rows = np.append(self._rows, np.fromiter(map(row_of, new), np.int32))
            words, starts, rows = self._words, self._word_starts, self._rows
        numbers = np.empty(len(text), np.int32)  # A word or a sentence end takes at least a byte.
        numbers = numbers[: _expand(chunks, starts, words, numbers)]
        return rows[numbers] if row_of else numbers

    def _number_chunks(self, text: Array) -> Array:
        known, chunks = self._chunks, np.empty(len(text), np.int32)
        self._text = _with_room(self._text, self._text_starts[known] + len(text))
        at = n = 0
        while True:
            at, n, self._chunks = _intern(text, at, chunks, n, self._table, self._text, self._text_starts, self._chunks)
            if at == len(text):
                break
            larger = np.zeros(2 * len(self._table), np.uint64)
            _rehash(self._table, larger)
            self._table, self._text_starts = larger, _with_room(self._text_starts, len(larger) // 2 + 2)
        if self._chunks > known:
            fresh = self._text[self._text_starts[known] : self._text_starts[self._chunks]].tobytes().decode()
            numbers = np.fromiter(map(self._numbers.__getitem__, tokenize_lines(fresh)), np.int32)
            ends = np.flatnonzero(numbers == _CHUNK_END)
            self._word_starts = np.append(self._word_starts, len(self._words) + ends - np.arange(len(ends)))
            self._words = np.append(self._words, numbers[numbers != _CHUNK_END])
        return chunks[:n]


def _with_room(array: Array, size: int) -> Array:
    return array if len(array) >= size else np.concatenate([array, np.zeros(size, array.dtype)])


@kernel
def _intern(
    text: Array, at: int, chunks: Array, n: int, table: Array, stored: Array, starts: Array, known: int
) -> tuple[int, int, int]:
    """Append the chunk numbers of `text[at:]` to `chunks[:n]`, until the text ends or the table is half full."""
    mask = np.uint64(len(table) - 1)
    while at < len(text) and 2 * known < len(table):
        if text[at] <= 32:
            chunks[n] = 0
            n += text[at] == 10 or text[at] == 13
            at += 1
            continue
        rest, length, code = text[at:], np.uint64(0), np.uint64(0xCBF29CE484222325)
        while rest[length] > 32:
            code = (code ^ np.uint64(rest[length])) * np.uint64(0x100000001B3)
            length += np.uint64(1)
        chunk = rest[:length]
        code = (code * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)
        slot = code & mask
        while True:
            number = np.uint32(table[slot] & np.uint64(0xFFFFFFFF))
            if number == 0:
                number, copy = np.uint32(known), stored[starts[known] :]
                for byte in range(len(chunk)):
                    copy[byte] = chunk[byte]
                copy[len(chunk)] = 10
                starts[known + 1] = starts[known] + len(chunk) + 1
                table[slot] = code << np.uint64(32) | np.uint64(number)
                known += 1
                break
            if table[slot] >> np.uint64(32) == code and _spells(stored[starts[number] :], chunk):
                break
            slot = (slot + np.uint64(1)) & mask
        chunks[n] = number
        n += 1
        at += len(chunk)
    return at, n, known


@device
def _spells(stored: Array, chunk: Array) -> bool:
    for byte in range(len(chunk)):
        if stored[byte] != chunk[byte]:
            return False
    return bool(stored[len(chunk)] == 10)


@kernel
def _rehash(table: Array, larger: Array) -> None:
    mask = np.uint64(len(larger) - 1)
    for entry in table:
        if entry:
            slot = (entry >> np.uint64(32)) & mask
            while larger[slot]:
                slot = (slot + np.uint64(1)) & mask
            larger[slot] = entry


@kernel
def _expand(chunks: Array, starts: Array, words: Array, numbers: Array) -> int:
    n = 0
    for chunk in chunks:
        for word in range(starts[chunk], starts[chunk + 1]):
            numbers[n] = words[word]
            n += 1
    return n
