"""Compiled kernels on disk. A stale, damaged or unwritable file costs a compile, and nothing else.

numba's own cache watches only the kernel's file, though helpers from other files are compiled into the kernel; it
trusts whatever it reads; and it cannot be asked what it holds without importing numba. Here each kernel has one
file for each signature, named by a digest of its sources, with no index for two processes to race over.
"""

import contextlib
import functools
import hashlib
import os
import re
import tempfile
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_BESIDE_SOURCE = _ROOT / "featurealg" / "__pycache__"
_IMPORT = re.compile(rb"^from (featurealg[\w.]*) import (\([^)]*|.*)", re.MULTILINE)
_DIGEST_BYTES = hashlib.sha256().digest_size


def folders() -> list[Path]:
    """Return where kernels are looked for. New ones go to the first that can be written."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, "featurealg")]
    return [_BESIDE_SOURCE, Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "featurealg")]


def writable_folder() -> Path | None:
    """Return where new kernels go, if anywhere."""
    for folder in folders():
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=folder):
                return folder
    return None


def holds(name: str, module: str) -> bool:
    """Say whether a kernel was stored from today's sources, for any signature."""
    start = stem(name, module)
    for folder in folders() if start else ():
        with contextlib.suppress(OSError):
            if any(file.startswith(start) for file in os.listdir(folder)):
                return True
    return False


def read(name: str, module: str, variant: str) -> bytes | None:
    """Return what `write` was given, if it is there and whole."""
    file = _file(name, module, variant)
    for folder in folders() if file else ():
        with contextlib.suppress(OSError):
            stored = (folder / file).read_bytes()
            if stored[:_DIGEST_BYTES] == _seal(file, stored[_DIGEST_BYTES:]):
                return stored[_DIGEST_BYTES:]
    return None


def write(name: str, module: str, variant: str, payload: bytes) -> None:
    """Store one variant of a kernel, if any folder takes it."""
    file = _file(name, module, variant)
    if not (folder := file and writable_folder()):
        return
    with contextlib.suppress(OSError), tempfile.TemporaryDirectory(dir=folder) as scratch:
        Path(scratch, "kernel").write_bytes(_seal(file, payload) + payload)
        os.replace(Path(scratch, "kernel"), folder / file)
        # Other folders may serve other installs, whose kernels are not stale.
        for other in folder.glob(f"{name}-*.nbc") if folder == _BESIDE_SOURCE else ():
            if not other.name.startswith(stem(name, module)):
                other.unlink()


def _seal(file: str, payload: bytes) -> bytes:
    return hashlib.sha256(file.encode() + payload).digest()


def _file(name: str, module: str, variant: str) -> str:
    start = stem(name, module)
    return start and f"{start}{hashlib.sha256(variant.encode()).hexdigest()[:16]}.nbc"


@functools.cache
def stem(name: str, module: str) -> str:
    """Return how a kernel's files begin, or "" if its source is not at hand to tell a stale one by."""
    if "<locals>" in name or not module.startswith("featurealg."):
        return ""
    digests: dict[str, bytes] = {}
    waiting = [module, "featurealg.runtime.compiler"]
    try:
        while waiting:
            if (module := waiting.pop()) not in digests:
                digests[module], imported = _read(module)
                waiting += imported
    except OSError:
        return ""
    return f"{name}-{hashlib.sha256(b''.join(sorted(digests.values()))).hexdigest()[:16]}-"


def _source(module: str) -> Path:
    return _ROOT.joinpath(*module.split(".")).with_suffix(".py")


@functools.cache
def _read(module: str) -> tuple[bytes, list[str]]:
    """Return the digest of one module, and the modules that it imports at its top."""
    source = _source(module).read_bytes()
    imported = []
    for origin, names in _IMPORT.findall(source):
        if _ROOT.joinpath(*origin.decode().split(".")).is_dir():
            named = (f"{origin.decode()}.{name}" for name in re.findall(r"\w+", names.decode()))
            imported += [name for name in named if _source(name).is_file()]
        else:
            imported.append(origin.decode())
    return hashlib.sha256(module.encode() + source).digest(), imported
