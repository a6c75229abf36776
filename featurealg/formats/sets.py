"""Opening whatever file holds sets: a space, a stored index or a long table."""

import os
import re
from typing import Any

from featurealg.algebra.space import Space, read_from
from featurealg.formats.archive import MAPPED_START, damage_reported
from featurealg.formats.files import PathLike, existing, split_suffix
from featurealg.formats.spaces import load, names_a_space
from featurealg.formats.text_file import open_text_file
from featurealg.runtime.errors import InputError

#: The first line of a space whose suffix is also one of long tables.
_FIRST_LINES = {
    ".txt": r".*[ \t][-+.\deE]+\s+[-+.\deE]+|[^\t,; ]+ [-+.\deE]+",
    ".jsonl": r'.*:\s*\{.*|(?!.*(?::\s*"|"item"\s*:.*"tag"|"tag"\s*:.*"item")).*',
    ".dat": r"(?!(?i:item\W+tag|tag\W+item)).*",
}


def read_sets(path: PathLike, *, repeats: Any, negative: Any, **columns: Any) -> Space:
    """Read a file by its kind. `columns` are the arguments of `Space.from_long` that only a long table takes."""
    given = [name for name, value in columns.items() if value] + ["repeats"] * (repeats == "add")
    if is_long_table(path, bool(given)):
        return Space.from_long(path, **columns, repeats=repeats, negative=negative)
    if given:
        raise InputError(f"--{given[0]} is for a long table, and {path} is read as a space. Leave it out.")
    if not is_index(path):
        return load(path, negative=negative, repeats="raise" if repeats == "once" else repeats)
    from featurealg.formats.mapped import load_mapped, mapped_space

    with damage_reported(path):
        return read_from(mapped_space(*load_mapped(path, "index")), path)


def is_index(path: PathLike) -> bool:
    """Say whether a file is a stored index, whatever its name."""
    if not os.path.isfile(os.path.expanduser(path)):  # A pipe cannot be looked into.
        return False
    with open(existing(path), "rb") as file:
        return file.read(len(MAPPED_START)) == MAPPED_START


def is_long_table(path: PathLike, columns_named: bool) -> bool:
    """Say whether a file is a long table, by its suffix or, if spaces share that, by its first line."""
    if is_index(path):
        return False
    if (first_line := _FIRST_LINES.get(split_suffix(path)[1])) is None:
        return not names_a_space(path)
    with open_text_file(path) as file:
        return columns_named or not re.fullmatch(first_line, file.first_line)
