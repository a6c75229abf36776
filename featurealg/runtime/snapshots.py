"""Copying a user's function together with the values that it reads.

Python looks up a global when a function runs, numba when it compiles, and pickle when it sends the function away.
Functions made in a loop would then give one result here and another there.
"""

import contextlib
import dis
import sys
from collections.abc import Callable, Iterator
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

#: Given a value that a function reads and a way to copy further functions, it returns what to keep.
Keep = Callable[[Any, Callable[[Any], Any]], Any]
_LIBRARIES = {*sys.stdlib_module_names, "numpy", "numba", "scipy", "featurealg"}


class _Globals(dict[str, Any]):
    """Kept values. Any other name, such as a helper's that is defined further down, is looked up when it is used."""

    def __init__(self, live: dict[str, Any]) -> None:
        super().__init__({name: live[name] for name in ("__name__", "__builtins__") if name in live})
        self._live = live

    def __missing__(self, name: str) -> Any:
        return self._live[name]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self._live


def snapshot(function: Any, keep: Keep | None = None) -> Any:
    """Return a function whose global and enclosing names, and those of helpers in its module, stay as they are now.

    A name that the function itself assigns to stays shared. Any other kind of callable is returned as it is.
    """
    return _Copier(keep).function(function) if isinstance(function, FunctionType) else function


class _Copier:
    def __init__(self, keep: Keep | None) -> None:
        self._keep = keep
        self._copies: dict[FunctionType, FunctionType] = {}

    def function(self, original: FunctionType) -> FunctionType:
        if original in self._copies:
            return self._copies[original]
        code, live = original.__code__, original.__globals__
        names: dict[str, set[str]] = {}
        for step in _instructions(code):
            if isinstance(step.argval, str):
                names.setdefault(step.opname, set()).add(step.argval)
        attributes = names.get("LOAD_ATTR", set()) | names.get("LOAD_METHOD", set())
        shared = dict(zip(code.co_freevars, original.__closure__ or (), strict=True))
        cells = {name: cell if name in names.get("STORE_DEREF", ()) else CellType() for name, cell in shared.items()}
        kept = live if "STORE_GLOBAL" in names else _Globals(live)
        for name, cell in shared.items():
            try:
                cell.cell_contents  # noqa: B018
            except ValueError:  # It is assigned further down.
                cells[name] = cell
        made = self._copies[original] = FunctionType(code, kept, None, original.__defaults__, (*cells.values(),))
        for detail in ("__kwdefaults__", "__name__", "__qualname__", "__doc__", "__module__", "__dict__"):
            setattr(made, detail, getattr(original, detail))
        for name in names.get("LOAD_GLOBAL", ()) if kept is not live else ():
            with contextlib.suppress(KeyError):
                kept[name] = self._value(live[name], live, attributes)
        for name, cell in cells.items():
            if cell is not shared[name]:
                cell.cell_contents = self._value(shared[name].cell_contents, live, attributes)
        return made

    def _value(self, value: Any, home: dict[str, Any], attributes: set[str]) -> Any:
        if isinstance(value, FunctionType) and value.__globals__ is home:
            return self.function(value)
        if self._keep is None:
            return value
        if isinstance(value, ModuleType) and value.__name__.partition(".")[0] not in _LIBRARIES:
            copy = ModuleType(f"{value.__name__} as it was")  # As in `settings.ALPHA`.
            for name in attributes & vars(value).keys():
                setattr(copy, name, self._value(vars(value)[name], home, attributes - {name}))
            return copy
        return self._keep(value, self.function)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
