"""Bytes to word numbers, at the speed of a kernel.

A kernel splits text at white space and numbers the distinct chunks, such as `(Dogs,`. Python then tokenizes
each distinct chunk once, so there is no second tokenizer to keep in step.
"""

import itertools
import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, kernel, prefetch

#: The word number of a sentence end.
BREAK = 0
_CHUNK_END = 1
_HASHED = np.uint64(2**63)


class Lexicon:
    """The words seen so far, shared by the threads that read one corpus.

    `tokenize` returns the tokens of a text, with "" for each sentence end and "\\n" for each line end.
    """

    def __init__(self, tokenize: Callable[[str], list[str]]) -> None:
        self._tokenize = tokenize
        self._numbers: dict[str, int] = defaultdict(itertools.count(2).__next__, {"": BREAK, "\n": _CHUNK_END})
        self._table = np.zeros((2**12, 2), np.uint64)  # A chunk's key and its number; 0 is free.
        self._text = np.empty(2**16, np.uint8)  # Each distinct chunk, followed by a line end.
        self._text_starts = np.zeros(2**11 + 2, np.int64)
        self._chunks = 1  # Chunk 0 is the line end.
        self._words = np.array([BREAK], np.int32)  # The words of each distinct chunk.
        self._word_starts = np.array([0, 1], np.int64)
        self._lock = threading.Lock()

    @property
    def words(self) -> list[str]:
        """The words by number. The first two are not words."""
        return list(self._numbers)

    def encode(self, block: bytes) -> Array:
        """Return the word numbers of a text that is cut at white space."""
        text = np.frombuffer(block + b" ", np.uint8)
        keys, chunks = np.empty(len(text) + 1, np.uint64), np.empty(len(text) + 1, np.int32)
        n = _split.for_steps(2 * len(text))(text, keys, chunks)
        keys, chunks = keys[:n], chunks[:n]
        with self._lock:
            self._number_chunks(text, keys, chunks)
            words, starts = self._words, self._word_starts
        numbers = np.empty(len(text), np.int32)  # A token or a sentence end takes at least a byte.
        return numbers[: _expand.for_steps(3 * n)(chunks, starts, words, numbers)]

    def _number_chunks(self, text: Array, keys: Array, chunks: Array) -> None:
        known, at = self._chunks, 0
        self._text = with_room(self._text, self._text_starts[known] + len(text))
        while True:
            intern = _intern.for_steps(15 * (len(keys) - at))
            at, self._chunks = intern(text, keys, chunks, at, self._table, self._text, self._text_starts, self._chunks)
            if at == len(keys):
                break
            larger = np.zeros((2 * len(self._table), 2), np.uint64)
            _rehash.for_steps(4 * len(self._table))(self._table, larger)
            self._table, self._text_starts = larger, with_room(self._text_starts, len(larger) // 2 + 2)
        if self._chunks > known:
            fresh = self._text[self._text_starts[known] : self._text_starts[self._chunks]].tobytes().decode()
            numbers = np.fromiter(map(self._numbers.__getitem__, self._tokenize(fresh)), np.int32)
            ends = np.flatnonzero(numbers == _CHUNK_END)
            filled, words = self._word_starts[known], numbers[numbers != _CHUNK_END]
            self._word_starts = with_room(self._word_starts, self._chunks + 1)
            self._word_starts[known + 1 : self._chunks + 1] = filled + ends - np.arange(len(ends))
            self._words = with_room(self._words, filled + len(words))
            self._words[filled : filled + len(words)] = words


def with_room(array: Array, size: int) -> Array:
    """Return the array if it has `size` places, or else a copy with zeros to spare."""
    return array if len(array) >= size else np.concatenate([array, np.zeros(size, array.dtype)])


@kernel
def _split(text: Array, keys: Array, places: Array) -> int:
    """Find where each chunk starts, and its key: its bytes if they fit, or else their hash. A line end's key is 0."""
    n = at = np.uint64(0)
    one = np.uint64(1)
    while at < len(text):
        start, packed, code = at, np.uint64(0), np.uint64(0xCBF29CE484222325)
        while text[at] > 32:
            packed = packed << np.uint64(8) | np.uint64(text[at])
            code = (code ^ np.uint64(text[at])) * np.uint64(0x100000001B3)
            at += one
        keys[n], places[n] = packed if at - start < 8 else code | _HASHED, start
        n += np.uint64(at > start)
        keys[n] = 0
        n += np.uint64(text[at] == 10 or text[at] == 13)
        at += one
    return int(n)


@device
def _slot(key: np.uint64, table: Array) -> Any:
    mixed = (key ^ key >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed >> np.uint64(32) & np.uint64(len(table) - 1)


@kernel
def _intern(
    text: Array, keys: Array, places: Array, first: int, table: Array, stored: Array, starts: Array, known: int
) -> tuple[int, int]:
    """Replace `places[first:]` by the chunks' numbers, until they end or the table is half full."""
    mask = np.uint64(len(table) - 1)
    for at in range(first, len(keys)):
        if 2 * known >= len(table):
            return at, known
        prefetch(table, 2 * np.int64(_slot(keys[min(at + 16, len(keys) - 1)], table)))
        key, number = keys[at], np.uint64(0)
        slot = _slot(key, table)
        while key:
            number = table[slot, 1]
            if number == 0:
                chunk, copy, length = text[places[at] :], stored[starts[known] :], 0
                while chunk[length] > 32:
                    copy[length] = chunk[length]
                    length += 1
                copy[length], starts[known + 1] = 10, starts[known] + length + 1
                number = np.uint64(known)
                table[slot, 0], table[slot, 1] = key, number
                known += 1
                break
            if table[slot, 0] == key and (key < _HASHED or _spells(stored[starts[number] :], text[places[at] :])):
                break
            slot = (slot + np.uint64(1)) & mask
        places[at] = number
    return len(keys), known


@device
def _spells(stored: Array, text: Array) -> bool:
    at = np.uint64(0)
    while text[at] > 32 and stored[at] == text[at]:
        at += np.uint64(1)
    return bool(text[at] <= 32 and stored[at] == 10)


@kernel
def _rehash(table: Array, larger: Array) -> None:
    for old in range(len(table)):
        if table[old, 1]:
            slot = _slot(table[old, 0], larger)
            while larger[slot, 1]:
                slot = (slot + np.uint64(1)) & np.uint64(len(larger) - 1)
            larger[slot, 0], larger[slot, 1] = table[old, 0], table[old, 1]


@kernel
def _expand(chunks: Array, starts: Array, words: Array, numbers: Array) -> int:
    n = 0
    for at, chunk in enumerate(chunks):
        prefetch(starts, np.int64(chunks[min(at + 32, len(chunks) - 1)]))
        prefetch(words, starts[chunks[min(at + 16, len(chunks) - 1)]])
        for word in range(starts[chunk], starts[chunk + 1]):
            numbers[n] = words[word]
            n += 1
    return n
