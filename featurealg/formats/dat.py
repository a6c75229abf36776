"""A set on each line, with white space between its members, as in the FIMI repository. Line 1 is the row "1"."""

from collections.abc import Iterator

from featurealg.algebra.space import Space, owning_space
from featurealg.formats.files import PathLike, bad_line, line_blocks, write_texts
from featurealg.formats.members import members_of, read_members
from featurealg.formats.spelling import Reading, spelled
from featurealg.runtime.errors import FormatError

_LAYOUT = "A .dat file has a set on each line, with spaces between its members."


def read(path: PathLike, reading: Reading) -> Space:
    matrix, members = read_members(_sets(path))
    if not members:
        raise FormatError(f"{path} is empty. {_LAYOUT}")
    return owning_space(matrix, map(str, range(1, matrix.shape[0] + 1)), members, reading.negative)


def _sets(path: PathLike) -> Iterator[list[bytes]]:
    """Yield the members of each line. A blank line is an empty set, but for those with which the file ends."""
    n_blank = 0
    for first, block in line_blocks(path, warn_if_cut=False):
        has_commas = b"," in block or b";" in block
        for number, line in enumerate(block.split(b"\n")[:-1], first):
            if has_commas and (b"," in line or b";" in line):
                raise bad_line(path, number, line, f"a comma or semicolon may part members, or lie in one. {_LAYOUT}")
            if not line:
                n_blank += 1
                continue
            for _ in range(n_blank):
                yield []
            n_blank = 0
            yield line.split()


def write(space: Space, path: PathLike) -> None:
    rule = "a member is not empty, and has no white space, comma or semicolon"
    features = spelled(path, space.features, r"[\s,;\0\ufeff]|\A\Z", rule)
    # An empty set is a space, so that it is read even at the end of the file.
    write_texts({path: (f"{' '.join(members) or ' '}\n" for members in members_of(space, features, path))})
