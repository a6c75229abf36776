"""The text format of word2vec and GloVe: a label and all its numbers on each line, under an optional header."""

import array
import itertools
import re
import warnings
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, check_shape, tidy
from featurealg.algebra.labels import Names
from featurealg.algebra.space import Space, owning_space
from featurealg.formats.files import PathLike, bad_line, filled_lines, line_blocks, write_texts
from featurealg.formats.spelling import (
    NUMBER,
    NUMBER_REMEDY,
    Reading,
    first_rows,
    miscounted,
    number_texts,
    rows_of,
    spelled,
)
from featurealg.runtime.errors import FeatureAlgWarning, FormatError
from featurealg.runtime.limits import MAX_DENSE_CELLS, check_limit

_is_number = re.compile(NUMBER).fullmatch


def read(path: PathLike, reading: Reading) -> Space:
    blocks = filter(None, itertools.starmap(filled_lines, line_blocks(path)))
    head = next(blocks, None)
    empty = FormatError(f"{path} is empty. Give a label and its numbers on each line.")
    if head is None:
        raise empty
    if header := re.fullmatch(rb"(\d+)\s+(\d+)", head[0][1]):
        declared, width = map(int, header.groups())
        check_shape(declared, 0)
        del head[0]
    else:
        declared, width = None, _width(path, *head[0])
    words: list[str] = []
    parts, nonzeros, numbers = [], 0, array.array("q")
    for lines in filter(None, itertools.chain([head], blocks)):
        labels, matrix = _rows(path, lines, width, declared is not None)
        # Block by block, so that signed embeddings are refused at once.
        parts.append(tidy(matrix, Names(labels), reading.negative))
        words += labels
        numbers.extend(number for number, _ in lines)
        check_shape(len(words), nonzeros := nonzeros + parts[-1].nnz)
    if declared is not None and declared != len(words):
        raise miscounted(path, declared, len(words))
    if not words:
        raise empty
    _refuse_other_layouts(path, words, width, declared is not None)
    matrix = sparse.vstack(parts, format="csr")
    if kept := first_rows(path, words, numbers, reading.repeats):
        matrix, words = matrix[kept], [words[row] for row in kept]
    return owning_space(matrix, words, None)


def _refuse_other_layouts(path: PathLike, words: list[str], width: int, declared: bool) -> None:
    if declared:
        return
    if width == 1 and all(len(word.split()) == 2 for word in words):
        doubt = "If each line is a word, a feature and a weight, name the file .sm."
    elif all(_is_number(word.encode()) and "." in word for word in words):
        doubt = "If the rows have no labels, read them with numpy.loadtxt and pass that to Space."
    else:
        return
    remedy = f"If these are the labels, add the first line `{len(words)} {width}`."
    raise FormatError(f"{path}: its labels are all like {words[0]!r}. {doubt} {remedy}")


def _ends_in_number(label: bytes) -> bool:
    return len(parts := label.split()) > 1 and bool(_is_number(parts[-1].replace(b",", b".")))


def _width(path: PathLike, number: int, line: bytes) -> int:
    width = len(list(itertools.takewhile(_is_number, line.split()[:0:-1])))
    if not width:
        raise bad_line(path, number, line, f"expected a label and its numbers, separated by spaces. {NUMBER_REMEDY}")
    return width


def _rows(path: PathLike, lines: list[tuple[int, bytes]], width: int, declared: bool) -> tuple[list[str], Matrix]:
    source = "the header says" if declared else "the first line has"
    remedy = "" if declared else " If a label ends in a number, add a first line with the counts of rows and columns."
    labels, rows, doubtful = [], [], []
    for number, line in lines:
        label, *fields = line.rsplit(None, min(width, len(line)))
        ambiguous = _ends_in_number(label)
        # A tab before the numbers, and none among them, shows where the label ends.
        if ambiguous and declared and not line.find(b"\t") == len(label) == line.rfind(b"\t"):
            doubtful.append((number, label.decode()))
        ambiguous = ambiguous and not declared
        try:
            rows.append(np.array(fields, np.float64))
        except ValueError:
            ambiguous = True
        if ambiguous or len(fields) != width:
            fault = f"it ends in {_width(path, number, line):,} numbers, and {source} {width:,}."
            raise bad_line(path, number, line, f"{fault} {NUMBER_REMEDY}{remedy}")
        labels.append(label.decode())
    for number, word in doubtful[:1]:
        message = (
            f"{path}, line {number}: the header says {width:,} numbers, so the label was read as {word[:60]!r}. "
            "If that is wrong, correct the header or the line; if it is right, put a tab after the label."
        )
        if len(doubtful) == len(lines) > 1:  # One such label may be "route 66"; if all are, the header is wrong.
            raise FormatError(message)
        warnings.warn(message, FeatureAlgWarning, stacklevel=4)
    return labels, sparse.csr_array(np.array(rows))


def write(space: Space, path: PathLike) -> None:
    rule = "labels are not empty, hold no line end or NUL, and have no space at either end"
    words, width = spelled(path, space.words, r"(?a)^$|^\s|\s$|[\n\r\0]", rule), space.shape[1]
    remedy = "This format spells out every zero, so save as .npz, .sm, .mtx or .jsonl."
    check_limit(f"{path}: cells to write", len(words) * width, MAX_DENSE_CELLS, remedy)
    if space.features.named:
        message = f"{path}: this format has no names for features, so they are numbered. Every other format keeps them."
        warnings.warn(message, FeatureAlgWarning, stacklevel=3)

    def lines() -> Iterator[str]:
        yield f"{len(words)} {width}\n"
        for word, (columns, weights) in zip(words, rows_of(space), strict=True):
            cells = ["0"] * width
            for column, weight in zip(columns, number_texts(weights), strict=True):
                cells[column] = weight
            gap = "\t" if _ends_in_number(word.encode()) else " "
            yield f"{word}{gap}{' '.join(cells)}\n"

    write_texts({path: lines()})
