"""A set on each line, with white space between its members, as in the FIMI repository. Line 1 is the row "1"."""

from collections.abc import Iterator

from featurealg.algebra.space import Space, owning_space
from featurealg.formats.files import PathLike, bad_line, write_texts
from featurealg.formats.members import members_of, read_members, text_lines
from featurealg.formats.spelling import Reading, spelled
from featurealg.runtime.errors import FormatError

_LAYOUT = "A .dat file has a set on each line, with spaces between its members."


def read(path: PathLike, reading: Reading) -> Space:
    matrix, members = read_members(_sets(path))
    if not members:
        raise FormatError(f"{path} is empty. {_LAYOUT}")
    return owning_space(matrix, map(str, range(1, matrix.shape[0] + 1)), members, reading.negative)


def _sets(path: PathLike) -> Iterator[list[str]]:
    """Yield the members of each line. A blank line is an empty set, but for those with which the file ends."""
    last = 0
    for number, line in text_lines(path):
        if "," in line or ";" in line:
            fault = f"a comma or semicolon may stand between members, or within one. {_LAYOUT}"
            raise bad_line(path, number, line.encode(), fault)
        if number > last + 1:
            yield from [[]] * (number - last - 1)
        yield line.split()
        last = number


def write(space: Space, path: PathLike) -> None:
    rule = "a member is not empty, and has no white space, comma or semicolon"
    features = spelled(path, space.features, r"[\s,;\0\ufeff]|\A\Z", rule)
    if not space.support_sizes[-1]:
        raise FormatError(f"{path}: this format cannot end with an empty set. Drop it, or save as .gmt or .npz.")
    write_texts({path: (" ".join(members) + "\n" for members in members_of(space, features, path))})
