"""Matrix Market, through scipy. The format has no labels, so ours are written as comments, which others skip."""

import io
import json
import re

import scipy.io
from scipy import sparse

from featurealg.algebra.canonical import Negative, check_shape, owned_csr
from featurealg.algebra.space import Space, owning_space
from featurealg.formats.files import PathLike, bad_line, line_blocks, write_bytes
from featurealg.formats.label_files import find_beside, label_lines
from featurealg.formats.spelling import NUMBER, NUMBER_REMEDY, miscounted, spelled
from featurealg.runtime.errors import FormatError

_MARK = "featurealg labels 1"
_BLANK = re.compile(rb"\n[ \t]*+(?=\n)")
_HEADER = re.compile(rb"\s*+%%MatrixMarket.*\n(?:[ \t]*+(?:%.*)?\n)*+(.*\n)", re.IGNORECASE)


def read(path: PathLike, negative: Negative) -> Space:
    text = b"".join(block for _, block in line_blocks(path))
    header = _HEADER.match(text)
    if not header:
        raise FormatError(
            f"{path} does not begin with a line such as '%%MatrixMarket matrix coordinate real general' and then "
            "its size. Add them, or copy the file again."
        )
    _check_entries(path, text, header)
    matrix = owned_csr(scipy.io.mmread(io.BytesIO(text.lstrip()), spmatrix=False))
    return owning_space(matrix, *_labels(path, header[0]), negative)


def _check_entries(path: PathLike, text: bytes, header: re.Match[bytes]) -> None:
    """scipy allocates what the header claims, reads `2,5` as 2, and can crash on a line that is not well formed."""
    rows, columns, entries, layout, field, symmetry = scipy.io.mminfo(io.BytesIO(header[0].lstrip()))
    if field == "complex":
        raise FormatError(f"{path} holds complex numbers. Inclusion needs real weights.")
    if not (rows and columns):
        raise FormatError(f"{path} has no rows or no columns. Check its size line.")
    if symmetry != "general" and rows != columns:
        raise FormatError(f"{path} is called {symmetry}, but is not square. Correct its first line.")
    if layout == "array":
        entries = {"general": rows * columns, "skew-symmetric": rows * (rows - 1) // 2}.get(
            symmetry, rows * (rows + 1) // 2
        )
    check_shape(rows, entries)
    fields = {"a row": rb"\d++", "a column": rb"\d++"} if layout == "coordinate" else {}
    if field != "pattern":
        fields |= {"a whole number": rb"-?+\d++"} if "integer" in field else {"a number": NUMBER}
    entry = rb"[ \t]++".join(fields.values())
    well_formed = re.compile(rb"(?:[ \t]*+(?:%b)?+[ \t]*+\n)*+" % entry).match(text, header.end())
    if well_formed and (at := well_formed.end()) < len(text):
        fault = f"its first line calls for {', '.join(fields)}, separated by spaces. {NUMBER_REMEDY}"
        raise bad_line(path, text.count(b"\n", 0, at) + 1, text[at : text.index(b"\n", at)], fault)
    found = text.count(b"\n", header.end()) - len(_BLANK.findall(text, header.end() - 1))
    if found != entries:
        raise miscounted(path, entries, found)


def reads_label_files(path: PathLike) -> bool:
    """Say whether a file lacks labels of its own."""
    return f"\n%{_MARK}".encode() not in next(line_blocks(path, 2**12), (1, b""))[1]


def _labels(path: PathLike, header: bytes) -> tuple[list[str] | None, list[str] | None]:
    def commented(axis: bytes) -> list[str] | None:
        return [json.loads(label) for label in re.findall(rb"(?m)^%%%b (.*)" % axis, header)] or None

    def listed(suffix: str) -> list[str] | None:
        file = find_beside(path, suffix)
        return [line.decode() for line in label_lines(file)] if file else None

    if f"\n%{_MARK}".encode() in header:
        return commented(b"row"), commented(b"column")
    return listed(".rows"), listed(".cols")


def write(space: Space, path: PathLike) -> None:
    comments = [_MARK]
    for name, axis in (("row", space.words), ("column", space.features)):
        if axis.named:
            comments += [f"{name} {json.dumps(label)}" for label in spelled(path, axis)]
    text = io.BytesIO()  # scipy seeks, which a compressed file cannot.
    scipy.io.mmwrite(text, sparse.coo_array(space.matrix), "\n".join(comments), symmetry="general")
    with write_bytes(path) as stream:
        stream.write(text.getbuffer())
