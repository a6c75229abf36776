"""The guard on every write: it replaces no input, and a file takes its name only once it is whole."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from featurealg.runtime.errors import InputError, MissingFileError

PathLike: TypeAlias = str | os.PathLike[str]
_PARTIAL = re.compile(r"\.[0-9a-f]{12}\.partial")
#: What the running command reads, by device and inode. It is global, as files are read on other threads too.
_inputs: dict[tuple[int, int], str] | None = None


@contextmanager
def guarding(on: bool = True) -> Iterator[None]:
    """Within this, no file that has been read can be written, under any of its names.

    Commands run in it. A program does not, as it may mean to load a file, change it and save it again.
    """
    global _inputs
    before, _inputs = _inputs, {} if on else None
    try:
        yield
    finally:
        _inputs = before


def is_guarding() -> bool:
    return _inputs is not None


def _identity(file: Path | int) -> tuple[int, int] | None:
    """Return what all the names of a regular file have in common. A number is a descriptor."""
    if not os.path.isfile(file):
        return None
    status = os.stat(file)
    return status.st_dev, status.st_ino


def protect(file: Path | int, name: PathLike) -> None:
    """Note that the running command reads a file."""
    if _inputs is not None and (identity := _identity(file)):
        _inputs.setdefault(identity, os.fspath(name))


def check_not_input(file: Path | int, name: PathLike) -> None:
    """Raise if the running command reads a file that is about to be written."""
    if _inputs and (identity := _identity(file)) and (source := _inputs.get(identity)):
        alias = "" if source == os.fspath(name) else f" ({source})"
        raise InputError(f"{name} is also an input{alias}, and would be lost. Give the output another name.")


def check_not_among(path: PathLike, sources: Iterable[str]) -> None:
    """Raise if results are about to replace one of the files that they were made from, under any name."""
    if (target := _identity(_as_path(path))) and target in (_identity(Path(file)) for file in sources):
        raise InputError(f"{path} is also an input, and would be lost. Give the output another name.")


def _as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file; got a {type(path).__name__}.")
    return Path(os.path.expanduser(path))


def existing(path: PathLike) -> Path:
    """Return the path of a file that is there, to be read."""
    found = _as_path(path)
    if not found.exists():
        raise MissingFileError(f"{path}: no such file. Check the path.")
    if found.is_dir():
        raise InputError(f"{path} is a folder. Name a file in it.")
    protect(found, path)
    return found


def writable(path: PathLike) -> Path:
    """Return the real path of a file to be written, if its folder is there and it is no input."""
    target = Path(os.path.realpath(_as_path(path)))
    if not target.parent.is_dir():
        raise MissingFileError(f"{path}: the folder {target.parent} does not exist. Create it first.")
    if os.path.lexists(target) and not target.is_file():
        raise InputError(f"{path} is a folder or a device. Name a file to write.")
    check_not_input(target, path)
    return target


@contextmanager
def staged(path: PathLike) -> Iterator[Path]:
    """Yield an empty file to write to, which takes the place of `path` if nothing goes wrong."""
    target = writable(path)
    _clear_partials(target.parent)
    try:
        with _partial_in(target.parent) as partial:
            yield partial
            if target.exists():
                shutil.copymode(target, partial)
            os.replace(partial, target)
    except OSError as error:
        if error.errno and (error.filename is None or _PARTIAL.fullmatch(os.path.basename(error.filename))):
            error.filename = os.fspath(path)
        raise


if sys.platform == "win32":

    def _lock(descriptor: int, wait: bool) -> bool:
        return False

else:
    import fcntl

    def _lock(descriptor: int, wait: bool) -> bool:
        """Try to lock a file until it is closed, or its process dies. Some network disks have no locks."""
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            return True
        return False


@contextmanager
def _partial_in(folder: Path) -> Iterator[Path]:
    """Yield a new hidden file, whose lock tells other writers that it is in use."""
    while True:
        partial = folder / f".{secrets.token_hex(6)}.partial"
        with open(partial, "xb") as held:
            try:
                if not _lock(held.fileno(), wait=True):
                    held.close()  # Windows cannot rename an open file.
                if partial.exists():  # Or another writer cleared it before it was locked.
                    yield partial
                    return
            finally:
                partial.unlink(missing_ok=True)


def _clear_partials(folder: Path) -> None:
    """Remove what writers left when they were killed."""
    with suppress(OSError):
        for name in filter(_PARTIAL.fullmatch, os.listdir(folder)):
            with suppress(OSError), open(folder / name, "r+b") as file:
                if _lock(file.fileno(), wait=False):
                    os.unlink(folder / name)
