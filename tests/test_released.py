"""What the first release promised is still there. `python -m tests.test_released` prints what is promised now."""

import importlib
import inspect
import json
from pathlib import Path

import typer

from featurealg import cli

RELEASED = Path(__file__).parent / "stored" / "surface-1.json"
#: Users were never meant to make these themselves.
MADE_BY_THE_LIBRARY = ("Explanation", "laws.Law", "laws.Result", "laws.Report", "evaluation.Report")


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


def test_released_names_arguments_and_flags_remain():
    now, lost = surface(), []
    for name, promised in json.loads(RELEASED.read_text()).items():
        if name not in now or (promised and not accepts(now[name], promised)):
            lost.append(name)
    assert lost == []


if __name__ == "__main__":
    print("{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in surface().items()) + "\n}")
