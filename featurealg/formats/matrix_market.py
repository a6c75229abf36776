"""Matrix Market, through scipy. The format has no labels, so ours are written as comments, which others skip."""

import io
import json
import re

import scipy.io
from scipy import sparse

from featurealg.algebra.canonical import check_shape, owned_csr
from featurealg.algebra.space import Space, owning_space
from featurealg.formats.files import PathLike, bad_line, line_blocks, write_bytes
from featurealg.formats.label_files import labels_beside
from featurealg.formats.spelling import NUMBER, NUMBER_REMEDY, Reading, miscounted, spelled
from featurealg.runtime.errors import FormatError

_MARK = "featurealg labels 1"
_BLANK = re.compile(rb"\n[ \t]*+(?=\n)")
_NO_COMMENT = re.compile(rb"(?m)^[ \t]*+[^%\s]")
_HEADER = re.compile(rb"\s*+%%MatrixMarket.*\n(?:[ \t]*+(?:%.*)?\n)*+(.*\n)", re.IGNORECASE)


def read(path: PathLike, reading: Reading) -> Space:
    blocks, head = (block for _, block in line_blocks(path)), []
    for block in blocks:
        head.append(block)
        if _NO_COMMENT.search(block):
            break
    header = _HEADER.match(b"".join(head))
    if not header:
        raise FormatError(
            f"{path} does not begin with a line such as '%%MatrixMarket matrix coordinate real general' and then "
            "its size. Add them, or copy the file again."
        )
    entries, fields = _promised(path, header[0])
    text = b"".join([*head, *blocks])
    _check_entries(path, text, header.end(), entries, fields)
    matrix = owned_csr(scipy.io.mmread(io.BytesIO(text.lstrip()), spmatrix=False))
    return owning_space(matrix, *_labels(path, header[0]), reading.negative)


def _promised(path: PathLike, header: bytes) -> tuple[int, dict[str, bytes]]:
    """Return the number of entries that a header calls for, and the pattern of each of their fields."""
    rows, columns, entries, layout, field, symmetry = scipy.io.mminfo(io.BytesIO(header.lstrip()))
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
    return entries, fields


def _check_entries(path: PathLike, text: bytes, start: int, entries: int, fields: dict[str, bytes]) -> None:
    """scipy allocates what the header claims, reads `2,5` as 2, and can crash on a line that is not well formed."""
    entry = rb"[ \t]++".join(fields.values())
    well_formed = re.compile(rb"(?:[ \t]*+(?:%b)?+[ \t]*+\n)*+" % entry).match(text, start)
    if well_formed and (at := well_formed.end()) < len(text):
        fault = f"its first line calls for {', '.join(fields)}, separated by spaces. {NUMBER_REMEDY}"
        raise bad_line(path, text.count(b"\n", 0, at) + 1, text[at : text.index(b"\n", at)], fault)
    found = text.count(b"\n", start) - len(_BLANK.findall(text, start - 1))
    if found != entries:
        raise miscounted(path, entries, found)


def reads_label_files(path: PathLike) -> bool:
    """Say whether a file lacks labels of its own."""
    return f"\n%{_MARK}".encode() not in next(line_blocks(path, 2**12, warn_if_cut=False), (1, b""))[1]


def _labels(path: PathLike, header: bytes) -> tuple[list[str] | None, list[str] | None]:
    def commented(axis: bytes) -> list[str] | None:
        return [json.loads(label) for label in re.findall(rb"(?m)^%%%b (.*)" % axis, header)] or None

    if f"\n%{_MARK}".encode() in header:
        return commented(b"row"), commented(b"column")
    return labels_beside(path, ".rows"), labels_beside(path, ".cols")


def write(space: Space, path: PathLike) -> None:
    comments = [_MARK]
    for name, axis in (("row", space.words), ("column", space.features)):
        if axis.named:
            comments += [f"{name} {json.dumps(label)}" for label in spelled(path, axis)]
    text = io.BytesIO()  # scipy seeks, which a compressed file cannot.
    scipy.io.mmwrite(text, sparse.coo_array(space.matrix), "\n".join(comments), symmetry="general")
    with write_bytes(path) as stream:
        stream.write(text.getbuffer())
