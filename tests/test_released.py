"""What each release promised is still there. `python -m tests.test_released` prints what is promised now."""

import dataclasses
import importlib
import inspect
import json
from pathlib import Path

import pytest
import typer

from featurealg import cli

RELEASES = sorted((Path(__file__).parent / "stored").glob("surface-*.json"))
#: Users were never meant to make these themselves.
MADE_BY_THE_LIBRARY = {"Explanation", "Links", "Measure", "laws.Law", "laws.Result", "laws.Report"}
MADE_BY_THE_LIBRARY |= {"evaluation.Report", "evaluation.Result"}


def parameters(value):
    """Return the parameters that go by position, and then the others by name, each with its default."""
    try:
        listed = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return None
    simple = str | int | float | tuple | None
    spelled = [(p, f"{p.name}={p.default!r}" if isinstance(p.default, simple) else p.name) for p in listed]
    by_name = [text for p, text in spelled if p.kind == p.KEYWORD_ONLY]
    return [[text for p, text in spelled if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)], by_name]


def surface():
    found = {}
    for prefix in ("", "evaluation.", "laws.", "qa.", "strategies."):
        module = importlib.import_module(f"featurealg.{prefix}".rstrip("."))
        for name in module.__all__:
            value = getattr(module, name)
            found[prefix + name] = None if prefix + name in MADE_BY_THE_LIBRARY else parameters(value)
            for member in dir(value) if inspect.isclass(value) else ():
                owner = next(kind for kind in value.__mro__ if member in vars(kind) or kind is object)
                if member[0] != "_" and owner.__module__.startswith("featurealg"):
                    found[f"{prefix}{name}.{member}"] = parameters(getattr(value, member))
            for field in dataclasses.fields(value) if dataclasses.is_dataclass(value) else ():
                found |= {f"{prefix}{name}.{field.name}": None} if field.name[0] != "_" else {}
    waiting = [("featurealg", typer.main.get_command(cli._app([])))]
    for name, command in waiting:
        waiting += [(f"{name} {word}", each) for word, each in getattr(command, "commands", {}).items()]
        found[name] = [[], [flag for each in command.params for flag in each.opts if flag.startswith("-")]]
    return found


def accepts(now, promised):
    """A parameter may gain a default, or trade its default for None and work the value out."""

    def same(old, new):
        name = old.partition("=")[0]
        return new in (old, f"{name}=None") or new.startswith(f"{old}=")

    by_position = len(now[0]) >= len(promised[0]) and all(map(same, promised[0], now[0]))
    return by_position and all(any(same(old, new) for new in now[0] + now[1]) for old in promised[1])


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_released_names_arguments_and_flags_remain(release):
    now, lost = surface(), []
    for name, promised in json.loads(release.read_text()).items():
        if name not in now or (promised and name not in MADE_BY_THE_LIBRARY and not accepts(now[name], promised)):
            lost.append(name)
    assert lost == []


if __name__ == "__main__":
    print("{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in surface().items()) + "\n}")
