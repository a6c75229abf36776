"""Users' own Python objects, named on the command line as `module:name` or `file.py:name`."""

import importlib
import os
import sys
from pathlib import Path
from typing import Any

from featurealg.formats.files import existing
from featurealg.runtime.checks import did_you_mean
from featurealg.runtime.errors import InputError


def names_object(text: str) -> bool:
    """Return whether an argument names a Python object, and not something built in."""
    return ":" in text


def import_object(text: str) -> Any:
    """Import a module, from the current folder too, and return what it calls `name`."""
    source, _, name = text.rpartition(":")
    if not source or not name:
        raise InputError(f"cannot import {text!r}. Write module:name or file.py:name, as in mine.py:overlap.")
    file = existing(source).resolve() if source.endswith(".py") else None
    # The folder stays on the path, since a function may import its neighbors when it runs.
    sys.path.insert(0, os.fspath(file.parent) if file else os.getcwd())
    try:
        module = importlib.import_module(file.stem if file else source)
    except Exception as error:
        raise InputError(f"cannot import {source}: {type(error).__name__}: {error}") from error
    if file and Path(getattr(module, "__file__", None) or "").resolve() != file:
        raise InputError(f"cannot import {source}, as another module is called {file.stem}. Rename the file.")
    if not hasattr(module, name):
        raise InputError(f"{source} does not define {name!r}.{did_you_mean(name, vars(module))}")
    return getattr(module, name)


def name_or_object(text: str) -> Any:
    """Return the object that an argument names, or else the argument, as the name of something built in."""
    return import_object(text) if names_object(text) else text
